#pragma once

#include <span>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// The shortest way from the convex hull of the second set of points to that of the first, to
/// 0.1 mm. It is zero where they overlap. Flat and straight sets are allowed. The method is
/// Gilbert, Johnson and Keerthi's.
Vec3 hull_separation(std::span<const Vec3> first, std::span<const Vec3> second);

inline double hull_distance(std::span<const Vec3> first, std::span<const Vec3> second) {
  return hull_separation(first, second).norm();
}

/// Where two hulls that are just short of each other are about to touch: the middle of the patch,
/// if they meet along an edge or a face. If they overlap, the middle of what their bounds share.
Vec3 touching_point(std::span<const Vec3> first, std::span<const Vec3> second);

/// The point of the set that lies furthest in a direction.
const Vec3& furthest_along(std::span<const Vec3> points, const Vec3& direction);

}  // namespace crashreel
