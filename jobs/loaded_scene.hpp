#pragma once

// Inputs that are read once, and then shown in many ways. Each call takes more settings, which are
// added to those of the scene. The Python package is a thin layer over this.
//
//     const LoadedScene scene({"site.toml", "run.csv"}, {flag_setting("camera", {"chase"})});
//     scene.render("run.mp4");
//     const RgbImage frame = scene.frame({flag_setting("time", {"collision"})}, notes);

#include <cstdint>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

/// The setting that one of the command's flags makes, such as "look-at". Throws `Error`.
Setting flag_setting(const std::string& flag, const DeckValue& value);

/// The setting that `--set` makes of any deck key.
Setting key_setting(const std::string& key, const DeckValue& value);

/// The variation that `--vary` makes of a key and a list of its values.
Setting variation_of(const std::string& key, const DeckValue& values);

/// Messages name a setting by its deck key in backquotes. This names the flag that sets it.
std::string with_flags(std::string message);

/// By the name that the command uses, such as "test-sheet". Throws `Error`.
FigureKind figure_kind_named(const std::string& name);

/// What `inspect --json` prints for a file that crashreel wrote. Throws `Error`.
std::string provenance_json(const std::filesystem::path& output);

/// Rows from the top, with a byte each of red, green and blue.
struct RgbImage {
  Size size{};
  std::unique_ptr<std::uint8_t[]> bytes{};
};

/// Any thread may call it at any time. The scene is built again only for settings that change it,
/// and the site only for those that change the site. Once an input has changed on disk, whatever
/// would read it again or record its digest throws `Error`.
class LoadedScene {
 public:
  /// Throws `Error`. A table with no positions is accepted, and is then good only for plots.
  explicit LoadedScene(std::vector<Input> inputs, std::vector<Setting> settings = {},
                       const Progress& progress = {});

  /// With no further settings.
  [[nodiscard]] const Deck& deck() const;

  // These do as the functions of render.hpp do.
  Notes render(const std::filesystem::path& output, const std::vector<Setting>& more = {},
               const Progress& progress = {}) const;
  Notes write_figure(FigureKind kind, const std::filesystem::path& output,
                     const std::vector<Setting>& more = {}) const;
  [[nodiscard]] std::string inspect_json(const std::vector<Setting>& more, Notes& notes) const;

  /// The pixels of a still. It is quickest when only the time differs from the last call.
  [[nodiscard]] RgbImage frame(const std::vector<Setting>& more, Notes& notes) const;

  /// "time", and then every channel of a vehicle at the times of its tape, in the units of
  /// `inspect_json`. The name may be empty if there is only one vehicle.
  [[nodiscard]] std::vector<NamedSeries> channels(const std::string& vehicle) const;

 private:
  class State;
  std::shared_ptr<State> state_;
};

}  // namespace crashreel
#pragma GCC visibility pop
