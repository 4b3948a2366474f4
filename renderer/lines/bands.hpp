#pragma once

#include <map>
#include <optional>
#include <span>
#include <vector>

#include "crashreel/renderer/lines/links.hpp"
#include "crashreel/renderer/lines/pieces.hpp"

namespace crashreel::lines {

/// How many of the layers between a band's own and the base are painted under it too. Two fills
/// that only abut let a hairline of the background through, and overlapping ones do not.
enum class Underlay : std::uint8_t {
  none,  ///< For paint that is not opaque.
  next,  ///< The base and the next one, which keeps the outer edge soft.
  all
};

struct Band {
  int level = 0;
  Color color{};
  std::vector<Path> paths{};
};

/// Turns a value that varies over pieces of the picture into a few flat fills. Sides that
/// two pieces of a fill share cancel, also where the corners of one lie along a side of the other.
class Bands {
 public:
  /// A value's level is the number of `thresholds`, which rise, that it reaches.
  explicit Bands(std::vector<double> thresholds = {});
  /// Thresholds `step` apart over the range from 0 to 2, with 1 in the middle of a band.
  static Bands every(double step);

  /// The z of each corner is its value. A band's colour is the mean over what falls in it of
  /// `unit_color` times the value.
  void add(const Piece& piece, Color unit_color = black);
  /// A region of one value.
  void add(std::span<const Link> links, double value = 1, Color unit_color = black);

  /// In painting order: the base, which is the widest band, then outward from it.
  [[nodiscard]] std::vector<Band> layers(Underlay underlay, double tolerance);
  /// From the lowest level up, each band with all those above it.
  [[nodiscard]] std::vector<Band> stack(double tolerance);
  /// Of all the bands together.
  [[nodiscard]] std::vector<Path> outline(double tolerance);

 private:
  struct Side {
    Link link{};  ///< From the lesser grid point.
    std::int16_t level = 0;
    bool backward = false;

    bool operator==(const Side&) const = default;
    bool operator<(const Side& other) const {
      if (link.from.rank() != other.link.from.rank())
        return link.from.rank() < other.link.from.rank();
      if (link.to.rank() != other.link.to.rank()) return link.to.rank() < other.link.to.rank();
      return level != other.level ? level < other.level : !backward && other.backward;
    }
    [[nodiscard]] Side opposite() const { return {link, level, !backward}; }
    [[nodiscard]] Link directed() const { return backward ? reversed(link) : link; }
  };
  struct BandTotal {
    double area = 0;
    Vec3 paint = Vec3::Zero();
  };

  [[nodiscard]] int level_of(double value) const;
  static Side side_along(const Link& link, int level);
  /// Leaves the sides sorted.
  void cancel_opposites();
  void split_at_grid_points();
  void add_side(const Link& link, int level);
  void add_band(const Piece& piece, int level, Color unit_color);
  std::vector<Band> layers_from(int base, Underlay underlay, double tolerance);

  std::vector<double> thresholds_;
  std::vector<Side> sides_;
  /// Once there are many, new sides wait here by hash, and most soon meet their opposites.
  std::vector<std::optional<Side>> recent_;
  std::map<int, BandTotal> tallies_;
};

}  // namespace crashreel::lines
