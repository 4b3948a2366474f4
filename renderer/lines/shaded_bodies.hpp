#pragma once

#include <vector>

#include "crashreel/renderer/lines/stage.hpp"
#include "crashreel/renderer/raster/shadow_site.hpp"

namespace crashreel::lines {

/// Paints the drawn bodies over the ground, one object or vehicle at a time and roughly from far to
/// near. Whatever is painted earlier but lies nearer is cut out of what comes later, so the order
/// is exact even where things pass through each other. Faces that cannot be seen are left out.
void add_bodies(std::vector<Mark>& marks, const Stage& stage,
                const raster::SiteShadows& site_shadows);

}  // namespace crashreel::lines
