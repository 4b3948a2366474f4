#pragma once

#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// Adds a layout's paint and objects to a site whose ground is set. Returns the notes.
inline Notes build_site(Site& site, const SiteLayout& layout) {
  Notes notes = paint_site(site, layout);
  site.ground = ground_with_roads(*site.roads, &site.ground, {});
  place_objects(site, layout);
  return notes;
}

}  // namespace crashreel
