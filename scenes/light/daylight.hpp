#pragma once

// The natural light of a scene in photometric units, and the exposure that shows it. A matte
// surface of reflectance `albedo` with the unit normal n has the luminance, in cd/m²,
//
//     albedo / π * (sun * max(n·to_sun, 0) + sky * (1 + n.z) / 2 + bounce * (1 - n.z) / 2)
//
// and a luminance times `exposure` is a linear display value, in which 1 is white. In the default
// light, a level surface is shown in its own colour.

#include <Eigen/Core>

#include "crashreel/scenes/light/srgb.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

struct Daylight {
  /// Unit. It never points below 1° of elevation, so it is safe to divide by its z.
  Eigen::Vector3f to_sun = Eigen::Vector3f::UnitZ();
  bool sun_shines = false;  ///< If not, `sun` is 0 and there are no sun shadows to draw.
  Rgb sun = Rgb::Zero();    ///< Lux on a surface that faces it.
  /// Lux on a level surface. It includes a fill that keeps shadows and the night legible.
  Rgb sky = Rgb::Zero();
  Rgb bounce = Rgb::Zero();  ///< Lux on a surface that faces down, from the ground.

  /// The true lux on a level surface, without that fill, for numbers that are reported.
  double level_sun_lux = 0;
  double level_sky_lux = 0;

  /// The terms of the sky's luminance, in cd/m².
  Rgb zenith = Rgb::Zero();
  Rgb horizon = Rgb::Zero();    ///< Also the colour of haze and of fog.
  Rgb afterglow = Rgb::Zero();  ///< Added low in the sky, on the sun's side.
  Rgb aureole = Rgb::Zero();    ///< Added close round the sun.

  /// Fog leaves the share exp(-extinction * distance) of a luminance, and makes up the rest with
  /// `horizon`. It is 0 unless a visibility is given.
  float extinction = 0;
  float exposure = 1;
  bool lamps_lit = false;  ///< From sunset to sunrise, and in fog.
  bool dim = false;        ///< Dusk, night or fog, whose exposure is illustrative.
};

/// Takes about a microsecond, so it may be called for each frame but not for each triangle.
Daylight daylight_of(const Light& light);

/// As meteorologists define it. With a greater visibility, it is mist.
inline bool is_foggy(const Light& light) { return light.visibility && *light.visibility < 1000; }

/// Lux on an unshaded level surface.
inline Rgb level_illuminance(const Daylight& day) { return day.sky + day.sun * day.to_sun.z(); }

}  // namespace crashreel
