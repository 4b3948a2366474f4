#pragma once

// Scanned points as an octree of splats. A node has one for each occupied cube of a grid of 16 by
// 16 by 16, with the mean place and colour of its points. Its children replace it with finer ones,
// for as long as the points are dense enough to fill them.

#include <array>
#include <cstdint>
#include <memory>
#include <vector>

#include "crashreel/renderer/clouds/ground_points.hpp"

namespace crashreel::clouds {

struct SplatNode {
  static constexpr int cubes = 16;
  /// `words` has this many spare at its end, so that a vector may be loaded from any splat.
  static constexpr std::size_t padding = 16;
  /// A radius is a byte that, shifted and added to this, is a float. It counts in cubes.
  static constexpr std::int32_t radius_bias = (127 - 8) << 23;
  static constexpr int radius_shift = 19;
  static constexpr float density_step = 1.0F / 32;

  Vec3 corner = Vec3::Zero();
  double size = 0;
  Box3 bounds{};  ///< Of its splats and of all below it, with their radii.
  std::size_t count = 0;
  /// Three runs of `count`. From its low byte up, each word holds:
  /// - x, y and z in 256ths of the node, and the radius across;
  /// - blue, green and red, and the radius along;
  /// - the axis as signed bytes, then seven bits of density and one that says it does not blend.
  std::vector<std::int32_t> words{};
  std::array<std::unique_ptr<const SplatNode>, 8> children{};  ///< 1 for x, 2 for y and 4 for z.
  bool is_leaf = true;
  /// Its splats only mark the points of a sparse scan, so they stay a few pixels wide when near.
  bool holds_dots = false;
};

/// Of the standing points, or null if there are none. It takes time in proportion to their number,
/// and is the same on any number of cores.
std::unique_ptr<const SplatNode> make_splat_tree(const PartedPoints& points, const Ground& ground);

}  // namespace crashreel::clouds
