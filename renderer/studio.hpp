#pragma once

// Turns one moment, seen in one view, into pixels or a vector drawing, with no overlay. The
// settings of pictures and figures are here too. For the whole picture of a deck, see `Screen`.

#include <array>
#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <variant>
#include <vector>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/scene.hpp"
#include "crashreel/scenes/space.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

/// Metres and km/h; feet and mph, with American spelling; or metres and mph.
enum class DisplayUnits : std::uint8_t { si, us, uk };
inline constexpr std::array display_unit_names{"si", "us", "uk"};

/// How numbers are shown in overlays and figures.
struct Display {
  DisplayUnits units = DisplayUnits::si;
  bool sae_axes = false;  ///< SAE J670 signs (z down), in place of ISO 8855 (z up).
  double zero = 0;        ///< The time from which clocks count.
  /// The SAE J211 channel frequency class at which accelerations, rates and forces are filtered.
  std::optional<double> filter{};
  /// The overlay shows the time and each vehicle's distance that are left until this time.
  std::optional<double> countdown{};

  [[nodiscard]] bool us_units() const { return units == DisplayUnits::us; }
};

enum class FigureKind : std::uint8_t {
  strobe,
  sequence,
  plan,
  plots,
  summary,
  time_distance,
  test_sheet
};

// Each list of names is in the order of its enumeration.

/// `column` and `page` are a journal's widths, as tall as the figure needs; the rest are sheets.
enum class Paper : std::uint8_t { column, page, a4, a3, a2, a1, letter, tabloid };
inline constexpr std::array paper_names{"column", "page", "a4",     "a3",
                                        "a2",     "a1",   "letter", "tabloid"};

enum class Orientation : std::uint8_t { portrait, landscape };
inline constexpr std::array orientation_names{"portrait", "landscape"};

/// A line of the user's own in a figure's table.
struct FigureRow {
  std::string label{};
  std::string value{};
};

/// What the colours of overlaid runs stand for.
struct ColorKey {
  std::string title{};  ///< Such as "speed [km/h]".
  std::vector<std::pair<std::string, Color>> entries{};
};

/// The `[figure]` table, with events resolved to times. Whatever is empty suits the figure's
/// content. Size, style, time span and display units are those of `[output]`.
struct FigureSettings {
  std::vector<double> times{};         ///< The instants; or
  std::optional<double> every{};       ///< the seconds between them; or
  std::optional<std::size_t> count{};  ///< how many, evenly spaced.

  std::optional<Paper> paper{};
  std::optional<Orientation> orientation{};
  std::optional<double> dpi{};  ///< Of a PNG.
  std::optional<ColorKey> color_key{};

  std::optional<double> scale{};             ///< Of a plan: 200 for 1:200.
  std::optional<double> contour_interval{};  ///< Of a plan.
  double north = pi / 2;                     ///< Anticlockwise from +x.
  bool swept = false;  ///< A plan shows the ground that each vehicle's body passes over.
  /// How far a plan is turned anticlockwise. By default only a long run is turned, along the page.
  std::optional<double> rotate{};
  bool rotate_to_fit = false;  ///< Any run is turned along the page.
  double stretch = 1;          ///< How many times a plan is enlarged up the page.
  std::vector<FigureRow> rows{};
  std::vector<std::string> notes{};  ///< Paragraphs under the figure.
  /// Each is a channel, or "y:x" for one against another, or "suspension" or "height".
  std::vector<std::string> plots{};
};

enum class Style : std::uint8_t { shaded, hidden_line, wireframe };

enum class Quality : std::uint8_t { draft, standard, best };

/// How a view is turned into a picture.
struct Treatment {
  Style style = Style::shaded;
  Quality quality = Quality::standard;
  /// Only what moves, with its shadow, and no background: the site still hides, but is not drawn.
  bool over_backdrop = false;
  /// Multiplies the width of every line, for a picture that will be printed small.
  double line_scale = 1;
};

/// Takes a picture's rows from `top` down while they are still in the cache, and may paint on
/// them. They come in order, on the calling thread, and `top` is even.
using TakeRows = std::function<void(int top, const Canvas& rows)>;

using Destination = std::variant<Canvas, TakeRows>;

/// Makes pictures of one site, in any style. What a style needs of the site is prepared on first
/// use and kept. Copies share it, and any thread may ask for a picture at any time.
///
///     const Studio studio(scene.site);
///     Image image(view.size);
///     studio.paint(moment_at(scene, 2.5), view, {}, image.canvas());
class Studio {
 public:
  explicit Studio(std::shared_ptr<const Site> site);

  /// The canvas has the view's size. With `over_backdrop` it already holds the backdrop.
  void paint(const Moment& moment, const View& view, const Treatment& treatment,
             const Canvas& canvas) const;

  /// The shaded picture, a few rows at a time, on one core, for a caller that has
  /// other pictures for the rest and need not keep this one whole.
  void paint_rows(const Moment& moment, const View& view, Quality quality,
                  const TakeRows& take) const;

  /// What vectors cannot show, such as night or a scan, comes as one bitmap.
  [[nodiscard]] Drawing draw(const Moment& moment, const View& view,
                             const Treatment& treatment) const;

 private:
  struct Renderers;
  std::shared_ptr<Renderers> renderers_;
};

}  // namespace crashreel
#pragma GCC visibility pop
