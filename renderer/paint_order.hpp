#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// From the bottom up, by layer. But an area that the pavement would hide, such as a stain, comes
/// after the pavement and before the markings.
std::vector<const Decal*> in_painting_order(std::span<const Decal> decals);

}  // namespace crashreel
