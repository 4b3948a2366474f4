#pragma once

// Boxes around points. With no points, each is empty.

#include <span>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

inline Box2 bounding_box(std::span<const Vec2> points) {
  Box2 box;
  for (const Vec2& point : points) box.extend(point);
  return box;
}

inline Box3 bounding_box(std::span<const Vec3> points) {
  Box3 box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

inline Box2 plan_box(std::span<const Vec3> points) {
  Box2 box;
  for (const Vec3& point : points) box.extend(in_plan(point));
  return box;
}

/// At the height 0, for a `BoxTree` of things in plan.
inline Box3 box_at_zero(std::span<const Vec2> points) {
  Box3 box;
  for (const Vec2& point : points) box.extend(at_height(point, 0));
  return box;
}

}  // namespace crashreel
