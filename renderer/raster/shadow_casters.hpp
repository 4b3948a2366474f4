#pragma once

// What casts shadows, prepared for the tile kernel.

#include "crashreel/renderer/projection/detail.hpp"
#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel::raster {

struct FrameShadows {};

class SiteShadows {
 public:
  explicit SiteShadows(const Site& /*site*/) {}

  [[nodiscard]] FrameShadows in_frame(const Frame& /*frame*/, const Moment& /*moment*/,
                                      const Projector& /*projector*/,
                                      const ErrorBounds& /*bounds*/) const {
    return {};
  }
};

/// False only if nothing that moves changes the light anywhere in the box.
inline bool moving_shadows_reach(const Frame& /*frame*/, const PlaceBox& /*box*/) { return false; }

}  // namespace crashreel::raster
