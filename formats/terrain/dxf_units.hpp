#pragma once

#include <array>
#include <utility>

#include "crashreel/formats/terrain/map_units.hpp"

namespace crashreel {

/// The values of a drawing's $INSUNITS, with their lengths in metres.
inline constexpr std::array<std::pair<int, double>, 8> dxf_units{{{1, 0.0254},
                                                                  {2, foot},
                                                                  {4, 0.001},
                                                                  {5, 0.01},
                                                                  {6, 1},
                                                                  {7, 1000},
                                                                  {10, 0.9144},
                                                                  {21, survey_foot}}};

}  // namespace crashreel
