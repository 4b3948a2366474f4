#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// How far around an outline `patch_ground` needs the scan.
inline constexpr double ground_patch_margin = 6;

struct GroundInfill {
  std::vector<CloudPoint> points{};
  std::size_t scanned = 0;  ///< How many of them are the scan's own.
};

/// What is left within outlines that are cleared down to the ground: the scan's own ground points,
/// and where it has none, made-up ones in the colours of the ground beside them.
GroundInfill patch_ground(const std::shared_ptr<const Cloud>& around,
                          std::span<const Polygon> outlines);

}  // namespace crashreel
