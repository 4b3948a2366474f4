#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// The fixed paint, without the wash beyond a survey. A site has a grid only if it has no paint of
/// its own.
inline std::span<const Decal> paint_or_grid(const Site& site) {
  return site.grid_spacing > 0 ? site.pad : site.decals;
}

/// From the bottom up, by layer. But an area that the pavement would hide, such as a stain, comes
/// after the pavement and before the markings.
std::vector<const Decal*> in_painting_order(std::span<const Decal> decals);

}  // namespace crashreel
