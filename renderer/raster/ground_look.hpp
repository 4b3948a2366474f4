#pragma once

#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::raster {

/// Its patterns are fixed to the site, and are the same wherever the site's origin is.
GroundLook ground_look_of(const Site& site, const View& view, Quality quality);

}  // namespace crashreel::raster
