#pragma once

#include <vector>

#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// What a vehicle and all its parts cover when seen from above, in world axes, to about 1 cm.
std::vector<Path> silhouette_of(const Scene& scene, std::size_t vehicle, double time);

}  // namespace crashreel
