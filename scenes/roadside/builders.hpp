#pragma once

// The steps of `place_objects`, each in a file of its own. They leave objects unnamed and
// unbounded.

#include <span>

#include "crashreel/scenes/roadside/windows.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

struct Pavement;

/// Pavement and its lines. Roads are taken together, since those that meet make a junction.
Pavement pavement_of(std::span<const RoadSpec> roads, Traffic traffic, Notes& notes);

SiteObject build_solid(const Ground& ground, const SolidSpec& solid, WindowBuilder& windows);

/// The roads say which way it faces, if its spec does not.
SiteObject build_barrier(const Ground& ground, const BarrierSpec& barrier,
                         std::span<const RoadSpec> roads);

SiteObject build_ramp(const Ground& ground, const RampSpec& ramp);

}  // namespace crashreel
