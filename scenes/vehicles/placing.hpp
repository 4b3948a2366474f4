#pragma once

#include "crashreel/scenes/scene.hpp"

namespace crashreel {

inline constexpr float ghost_opacity = 0.6F;

/// Adds the body and its lamps, then its wheels and other moving parts, unless the vehicle is
/// absent at `time`. `dusk` says whether lamps are lit by default.
void place_vehicle(const Scene& scene, int index, double time, bool dusk, Moment& moment);

}  // namespace crashreel
