#pragma once

#include <cstdint>
#include <functional>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Sprays of leaves, each a small triangle in a shade of the foliage that it lies on.
struct Leaves {
  double size = 0;   ///< From the middle of one to its corners.
  double cover = 0;  ///< The share of the foliage's area that they add up to.
  double lift = 0;   ///< The farthest that a corner stands off the face that it lies on.
  std::uint32_t seed = 1;
  /// Whether one may have its middle here. By default, anywhere.
  std::function<bool(const Vec3& middle)> allowed{};
};

/// Scatters leaves over the faces of a finished mesh that have `Finish::foliage`. They have no
/// edges, so line styles draw only the mass beneath them.
void add_leaves(Mesh& mesh, const Leaves& leaves);

}  // namespace crashreel
