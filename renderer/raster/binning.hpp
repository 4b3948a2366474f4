#pragma once

#include "crashreel/renderer/raster/stencils.hpp"
#include "crashreel/renderer/raster/tile_cache.hpp"
#include "crashreel/renderer/raster/triangle_setup.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel::raster {

struct GroundPaint {
  const Stencils& decals;
  const Stencils& marks;
};

/// Sorts the frame's primitives into tiles and paints them, a row of tiles at a time. The cache
/// may be null.
void paint_tiles(const Frame& frame, const Projector& projector, const GroundPaint& paint,
                 TileCache* cache, const Destination& destination);

}  // namespace crashreel::raster
