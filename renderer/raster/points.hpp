#pragma once

// The scanned points of one picture.

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel::raster {

struct FramePoints {};

inline FramePoints prepare_points(const Frame& /*frame*/, const Site& /*site*/,
                                  const Projector& /*projector*/, Quality /*quality*/) {
  return {};
}

}  // namespace crashreel::raster
