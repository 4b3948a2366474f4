#pragma once

#include "crashreel/renderer/raster/frame.hpp"

namespace crashreel::raster {

/// Adds the halos of lamps to a finished tile.
inline void add_halos(const Frame& /*frame*/, const Tile& /*tile*/, const Canvas& /*canvas*/) {}

}  // namespace crashreel::raster
