#include "crashreel/renderer/raster/ground_look.hpp"

#include <cmath>

#include "crashreel/renderer/raster/surface_textures.hpp"

namespace crashreel::raster {
namespace {

// A place that moves with the site.
Vec2 anchor_of(const Site& site) {
  if (!site.ground.bounds().isEmpty()) return in_plan(site.ground.bounds().min());
  if (!site.pad.empty()) return site.pad[0].polygon.outline[0];
  if (!site.decals.empty()) return site.decals[0].polygon.outline[0];
  for (const SiteObject& object : site.objects) {
    if (!object.parts.empty()) return in_plan(object.parts.front().bounds().min());
  }
  return in_plan(site.ground.surface().points.front());
}

Lattice lattice_of(const Vec2& eye_from_anchor, double cell, double angle) {
  const Eigen::Matrix2d turn = Eigen::Rotation2Dd(angle).toRotationMatrix() / cell;
  const Vec2 origin = turn * eye_from_anchor;
  // The lattice repeats, so only the remainder matters, and it fits a float.
  const auto wrapped = [](double cells) {
    return static_cast<float>(std::remainder(cells, lattice_period));
  };
  return {{wrapped(origin.x()), wrapped(origin.y())},
          {static_cast<float>(turn(0, 0)), static_cast<float>(turn(1, 0))},
          static_cast<float>(1 / cell)};
}

// Fine texture all over a moving picture adds two thirds to a movie's size, so it is usually kept
// to the ground near the camera.
float texture_range_of(const View& view, Quality quality) {
  if (quality == Quality::draft) return 1e-6F;
  return quality == Quality::best || view.orthographic_width ? 1e9F : 20;
}

}  // namespace

GroundLook ground_look_of(const Site& site, const View& view, Quality quality) {
  static_assert(lattice_period % (1 << surface_side_bits) == 0);
  const Vec2 from_anchor = in_plan(view.at) - anchor_of(site);
  return {.color = site.ground_color,
          .surface = site.ground_surface,
          .mottle = {{{lattice_of(from_anchor, 17, 0.5), 0.065F},
                      {lattice_of(from_anchor, 3.7, 1.7), 0.04F},
                      {lattice_of(from_anchor, 0.8, 2.6), 0.04F}}},
          .texels = lattice_of(from_anchor, surface_texel, 0.37),
          .texture_range = texture_range_of(view, quality)};
}

}  // namespace crashreel::raster
