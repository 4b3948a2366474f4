#pragma once

#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::clouds {

/// Some of the points of one block.
struct Selection {
  const CloudBlock* block = nullptr;
  std::vector<bool> chosen{};
  std::size_t count = 0;
};

struct PartedPoints {
  std::vector<Selection> on_ground{};
  std::vector<Selection> standing{};
  /// The spacing of a scan that is too sparse to show any surface, whose points are all drawn as
  /// dots. It is 0 for any other scan.
  double dot_spacing = 0;
};

/// Separates the points that lie on the site's ground from those that stand above it. If the ground
/// is not shown, or the points are to be dots, all of them stand. Only blocks that reach the window
/// are taken.
PartedPoints part_at_ground(const Site& site, const Box2& window);
PartedPoints part_at_ground(const Site& site);

/// The ground's height under the points of one block, from a small grid where they are many.
class HeightsUnder {
 public:
  HeightsUnder(const CloudBlock& block, const Ground& ground);

  [[nodiscard]] double at(const Vec3& place) const;

 private:
  static constexpr int cells = 8;
  const Ground& ground_;
  Vec2 corner_;
  Vec2 cells_per_metre_;
  std::vector<double> heights_;
};

}  // namespace crashreel::clouds
