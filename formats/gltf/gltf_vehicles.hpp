#pragma once

#include <cstddef>
#include <span>
#include <utility>

#include "crashreel/formats/gltf/gltf_site.hpp"

namespace crashreel {

/// The first frame within the span of a vehicle's tape, and one past the last.
std::pair<std::size_t, std::size_t> frames_of(const Vehicle& vehicle,
                                              std::span<const double> times);

/// Adds a top-level node at the vehicle's centre of gravity, with its body, wheels and other moving
/// parts under it. A vehicle that is in no frame gets none.
void add_vehicle_nodes(GltfContext& context, std::size_t index);

}  // namespace crashreel
