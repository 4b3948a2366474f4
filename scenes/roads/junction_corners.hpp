#pragma once

#include "crashreel/scenes/roads/network.hpp"

namespace crashreel {

/// Makes a sidewalk of each lane in a junction that has no stated use and carries on from one.
void continue_sidewalks(RoadNetwork& network);

/// Many files give a junction nothing but its driving lanes, so the shoulders and sidewalks of its
/// roads stop short. These are the roads that carry them round each such junction's corners, and
/// pave what lies between.
RoadNetwork junction_corners(const RoadNetwork& network);

}  // namespace crashreel
