#pragma once

// The halos of lamps and of a low sun, which are added to finished pixels.

#include <span>
#include <vector>

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel::raster {

/// At r pixels from its middle, a halo adds color / (1 + (r / core)²)^1.5, faded to nothing at
/// `radius`.
struct Halo {
  Float2 middle{};
  float core = 0;
  float radius = 0;
  Color color{};  ///< Linear.
};

struct Glare {
  std::vector<std::vector<Halo>> bands{};  ///< For each row of tiles. Empty if there are no halos.
};

/// Each halo is dimmed by the share of its source that the frame's primitives hide.
Glare find_glare(const Frame& frame, std::span<const Lamp* const> lamps, const Daylight& day,
                 const Projector& projector);

/// The canvas is the tile's own part of the picture.
void add_halos(const Glare& glare, const Tile& tile, const Canvas& canvas);

}  // namespace crashreel::raster
