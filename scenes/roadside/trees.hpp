#pragma once

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Trees come in this many heights for each doubling, so that a wood shares a few meshes.
inline constexpr int tree_sizes_an_octave = 32;

/// A finished broadleaf tree, which stands on the origin. Neighbouring sizes differ in shape.
Mesh tree_mesh(double height, Color foliage);

}  // namespace crashreel
