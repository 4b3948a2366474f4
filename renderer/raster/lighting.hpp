#pragma once

#include <array>

#include "crashreel/scenes/image.hpp"

namespace crashreel::raster {

/// A `Daylight` and the air, as the kernels need them. Every colour is a linear display value: a
/// luminance times the exposure, where an illuminance counts as the luminance it gives to white.
struct Lighting {
  std::array<float, 3> to_sun{0, 0, 1};
  std::array<float, 3> sun_disc{0, 0, 1};  ///< The same, but never raised.
  bool sun_shines = false;
  Color sun{};
  Color sky{};
  Color bounce{};
  Color zenith{};
  Color horizon{};
  Color afterglow{};
  Color aureole{};
  float exposure = 1;  ///< For the light of lamps.
  /// Fog leaves exp(-extinction * distance) of a colour, and haze 1 / (1 + (haze * distance)²).
  float extinction = 0;
  float haze = 0;
};

}  // namespace crashreel::raster
