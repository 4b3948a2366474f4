#pragma once

// How light becomes colour in the shaded style, for pixels and vectors alike.

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

inline constexpr Color zenith_color = rgb(0x6f9fd8);
inline constexpr Color horizon_color = rgb(0xdde7ee);
inline constexpr Color shadow_tint{0.50F, 0.53F, 0.60F};

/// Sparse ground is lit smoothly across gentler folds than this.
inline constexpr double break_of_slope = radians(11);

/// The gentlest fold of sparse ground that shows as an edge. Inferred ground has no real ones.
inline double crease_angle_of(const Site& site) {
  return site.ground_inferred ? pi : break_of_slope;
}

/// The unit normals that light sparse ground, at each triangle's corners.
std::vector<std::array<Eigen::Vector3f, 3>> ground_normals(const Site& site);

/// Haze takes the share `h·depth / (1 + h·depth)` of a colour, for this h. It thins as the lens
/// gets longer or higher, so that a distant subject is as clear as a near one, and is 0 in plans.
float haze_density(const View& view, const Site& site);

/// The sky in a direction whose unit vector has the z component `rise`.
Color sky_color(const Light& light, float rise);

/// What the ground's colour is multiplied by where it has this unit normal; 1 when level.
float ground_light(const Light& light, const Eigen::Vector3f& normal);

/// A surface's colour. Both vectors are unit, in world axes.
Color shade(const Light& light, const Material& material, const Eigen::Vector3f& normal,
            const Eigen::Vector3f& to_eye);

}  // namespace crashreel
