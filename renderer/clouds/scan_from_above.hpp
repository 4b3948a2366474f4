#pragma once

#include "crashreel/scenes/site.hpp"

namespace crashreel::clouds {

/// Both are premultiplied, and alpha is 0 where nothing was scanned.
struct PlanImages {
  Image ground{};
  Image standing{};
};

/// A site's scans as the background of a plan, without the trees, wires and roofs that overhang
/// scanned ground. `to_site` takes the image's pixels to x and y, with its axes still at right
/// angles.
PlanImages scan_from_above(const Site& site, const Eigen::Affine2d& to_site, Size size);

}  // namespace crashreel::clouds
