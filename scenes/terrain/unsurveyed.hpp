#pragma once

#include <vector>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// A translucent grey wash over the terrain's apron, so that made-up land is not taken for the
/// survey. The decals form one coat, which lies where their rings wind a positive number of times:
/// the first reaches past the horizon and has the survey as its holes, and the rest are its gaps.
std::vector<Decal> wash_beyond_survey(const Ground& terrain, Color ground_color);

}  // namespace crashreel
