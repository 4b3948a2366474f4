#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel {

/// The mean distance between points in plan, over the area that was scanned, in metres.
double plan_spacing(std::span<const std::shared_ptr<const Cloud>> clouds);

struct ScanGround {
  std::vector<Vec3> points{};  ///< Averaged and thinned, to be triangulated.
  bool filtered = false;       ///< Some scan had no points classed as ground.
};

/// The ground under scans of one site: their classified points, or else those that the filter of
/// ground_filter.hpp finds. Time and memory grow with the area that is scanned.
ScanGround find_ground(std::span<const std::shared_ptr<const Cloud>> clouds);

/// Whether the scan holds nothing but that ground, or has too few points to tell.
bool is_bare_ground(const Cloud& cloud, const ScanGround& found);

}  // namespace crashreel
