#include "crashreel/renderer/look.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

using Direction = Eigen::Vector3f;

// It thins as the lens gets longer or higher, so that a distant subject is as clear as a near one.
float haze_density(const View& view, const Site& site) {
  const double height = std::max(0.0, view.at.z() - site.ground.height(in_plan(view.at)));
  return static_cast<float>(std::min(1.0, 50 / view.focal_mm) / (1 + height / 30)) / 1100;
}

}  // namespace

std::vector<std::array<Direction, 3>> ground_normals(const Site& site) {
  const Tin& tin = site.ground.surface();
  if (!tin.has_curbs) return corner_normals(tin.points, tin.triangles, crease_angle_of(site));
  // A triangle counts by its width, so that a kerb's thin face cannot tint the road beside it.
  std::vector<Vec3> sums(tin.points.size(), Vec3(0, 0, 1e-12));
  // At a road's edge, the road takes no light from a bank beside it or under a bridge. Among a
  // survey's breaklines, a road's edges cannot be told.
  std::vector<Vec3> road_sums = sums;
  std::vector<bool> on_edge(tin.points.size());
  for (const auto& [from, to] : tin.breaks) on_edge[from] = on_edge[to] = site.ground_from_roads;
  const auto may_be_road = [](const Vec3& normal) { return normal.z() > 0.985; };  // Under 10°.
  for (const Triangle& triangle : tin.triangles) {
    const Vec3 normal = area_normal(tin.points, triangle);
    double longest = 1e-9;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 side = tin.points[triangle[(i + 1) % 3]] - tin.points[triangle[i]];
      longest = std::max(longest, side.norm());
    }
    const double weight = std::pow(std::min(normal.z() / longest, 1.0), 2);
    const Vec3 unit = normal.normalized();
    for (const std::uint32_t point : triangle) {
      sums[point] += weight * unit;
      if (may_be_road(unit)) road_sums[point] += weight * unit;
    }
  }
  const double least_cosine = std::cos(radians(site.ground_from_roads ? 30 : 22));
  std::vector<std::array<Direction, 3>> normals;
  for (const Triangle& triangle : tin.triangles) {
    const Vec3 own = area_normal(tin.points, triangle).normalized();
    std::array<Direction, 3>& corners = normals.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      const bool road_edge = on_edge[triangle[i]] && may_be_road(own);
      const Vec3 smooth = (road_edge ? road_sums : sums)[triangle[i]].normalized();
      corners[i] = (smooth.dot(own) > least_cosine ? smooth : own).cast<float>();
    }
  }
  return normals;
}

raster::Lighting lighting_of(const Light& light) {
  const Daylight day = daylight_of(light);
  const auto exposed = [&](const Rgb& luminance) {
    return Color{luminance[0] * day.exposure, luminance[1] * day.exposure,
                 luminance[2] * day.exposure};
  };
  constexpr auto to_white = static_cast<float>(1 / pi);
  return {.to_sun = {day.to_sun.x(), day.to_sun.y(), day.to_sun.z()},
          .sun_disc = {light.sun.x(), light.sun.y(), light.sun.z()},
          .sun_shines = day.sun_shines,
          .sun = exposed(day.sun * to_white),
          .sky = exposed(day.sky * to_white),
          .bounce = exposed(day.bounce * to_white),
          .zenith = exposed(day.zenith),
          .horizon = exposed(day.horizon),
          .afterglow = exposed(day.afterglow),
          .aureole = exposed(day.aureole),
          .exposure = day.exposure,
          .extinction = day.extinction};
}

raster::Lighting lighting_of(const Site& site, const View& view) {
  raster::Lighting lighting = lighting_of(site.light);
  if (view.orthographic_width) {
    lighting.extinction = 0;
  } else if (lighting.extinction == 0) {
    lighting.haze = haze_density(view, site);
  }
  return lighting;
}

float ground_light(const Light& light, const Direction& normal) {
  // A lower sun than the real one, and a loss with steepness, let gentle slopes be seen.
  const float toward_sun = normal.x() * light.sun.x() + normal.y() * light.sun.y();
  const float steepness = normal.head<2>().norm();
  const float change = 1.5F * toward_sun - 0.08F * steepness - 0.3F * (1 - normal.z());
  return 1 + change / (1 + std::abs(change));
}

}  // namespace crashreel
