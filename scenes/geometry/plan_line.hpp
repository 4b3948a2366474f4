#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// The points without their heights.
inline std::vector<Vec2> plan_of(std::span<const Vec3> line) {
  std::vector<Vec2> plan(line.size());
  std::ranges::transform(line, plan.begin(), in_plan);
  return plan;
}

}  // namespace crashreel
