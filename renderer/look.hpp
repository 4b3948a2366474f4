#pragma once

// How light becomes colour in the shaded style, for pixels and vectors alike.

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/raster/lighting.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// Sparse ground is lit smoothly across gentler folds than this.
inline constexpr double break_of_slope = radians(11);

/// The gentlest fold of sparse ground that shows as an edge. Inferred ground has no real ones.
inline double crease_angle_of(const Site& site) {
  return site.ground_inferred ? pi : break_of_slope;
}

/// The unit normals that light sparse ground, at each triangle's corners.
std::vector<std::array<Eigen::Vector3f, 3>> ground_normals(const Site& site);

/// With no haze.
raster::Lighting lighting_of(const Light& light);
/// With the fog, or else the haze, that this view has. An orthographic view has neither.
raster::Lighting lighting_of(const Site& site, const View& view);

/// A surface's colour once its light has crossed the air. `place` is from the eye, in world axes.
Color through_air(const raster::Lighting& lighting, Color color, const Eigen::Vector3f& place);

/// The sky toward a unit vector. Below the horizon it is the colour of the air.
Color sky_color(const raster::Lighting& lighting, const Eigen::Vector3f& toward);

/// What the ground's colour is multiplied by where it has this unit normal; 1 when level.
float ground_light(const Light& light, const Eigen::Vector3f& normal);

/// The ground's colour, where `relief` is from `ground_light`. `sun_seen` is 0 in shadow.
Color shade_ground(const raster::Lighting& lighting, Color color, float relief, float sun_seen = 1);

/// A surface's colour. Both vectors are unit, in world axes.
Color shade(const raster::Lighting& lighting, const Material& material,
            const Eigen::Vector3f& normal, const Eigen::Vector3f& to_eye, float sun_seen = 1);

}  // namespace crashreel
