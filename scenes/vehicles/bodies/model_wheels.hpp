#pragma once

// Finds the wheels of a vehicle's own model, which is finished, with x forward and z up.

#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

struct FoundWheel {
  Box3 tyre{};   ///< Of both, if they are twins.
  int side = 0;  ///< 1 on the left, -1 on the right, and 0 on a two-wheeler.
  std::vector<std::uint32_t> faces{};

  [[nodiscard]] double radius() const { return tyre.sizes().z() / 2; }
};

/// A tyre is a connected piece, or a part that is named as a wheel, that is round from the side and
/// stands on the ground. Whatever lies wholly within it, such as a rim or a nut, goes with it.
std::vector<FoundWheel> find_wheels(const Mesh& model, bool two_wheeler);

/// Whether it touches the ground only at small patches toward each end, as one does whose wheels
/// are part of its body.
bool stands_on_joined_wheels(const Mesh& model);

}  // namespace crashreel
