#pragma once

// The lamps of one picture, prepared for the tile kernel.

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel::raster {

struct FrameLamps {};

/// The frame already has its shadows and its objects.
inline FrameLamps prepare_lamps(const Frame& /*frame*/, const Site& /*site*/,
                                const Moment& /*moment*/, const Projector& /*projector*/) {
  return {};
}

/// False only if no lamp that moves or changes lights any place in the box.
inline bool moving_lamps_reach(const Frame& /*frame*/, const PlaceBox& /*box*/) { return false; }

}  // namespace crashreel::raster
