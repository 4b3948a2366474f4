#include "crashreel/renderer/look.hpp"

#include <algorithm>
#include <cmath>

namespace crashreel {
namespace {

using Direction = Eigen::Vector3f;

float unit_clamp(float value) { return std::min(std::max(value, 0.0F), 1.0F); }

Color diffuse(const Light& light, Color color, const Direction& normal, const Direction& to_eye) {
  const float skyward = 0.5F + 0.5F * normal.z();
  // Some light comes from the camera, so that an underside or a side in shade keeps its form.
  const float ambient = 0.40F + 0.24F * skyward + 0.19F * std::abs(normal.dot(to_eye));
  const float direct = 0.38F * std::max(normal.dot(light.sun), 0.0F);
  return {color.red * (ambient * 0.98F + direct * 1.04F), color.green * (ambient + direct),
          color.blue * (ambient * 1.04F + direct * 0.94F)};
}

// What a mirror would show. The horizon is soft, since colours are blended across triangles.
Color surroundings(const Light& light, const Direction& mirrored) {
  constexpr Color land = rgb(0x3c403a);
  return mix(land, sky_color(light, mirrored.z() * 0.6F), unit_clamp(0.5F + 3.5F * mirrored.z()));
}

// `reflectance` is the share that is mirrored when seen square on; it grows toward a graze.
Color glossy(const Light& light, Color base, float reflectance, float glint,
             const Direction& normal, const Direction& to_eye) {
  const float facing = normal.dot(to_eye);
  const Direction mirrored = 2 * facing * normal - to_eye;
  const float graze = 1 - unit_clamp(facing);
  const float mirror_share = reflectance + 0.42F * graze * graze * graze * graze;
  float highlight = std::max(mirrored.dot(light.sun), 0.0F);
  for (int squarings = 0; squarings < 4; ++squarings) highlight *= highlight;
  return mix(mix(base, surroundings(light, mirrored), mirror_share), white, glint * highlight);
}

}  // namespace

std::vector<std::array<Direction, 3>> ground_normals(const Site& site) {
  const Tin& tin = site.ground.surface();
  if (!tin.has_curbs) return corner_normals(tin.points, tin.triangles, crease_angle_of(site));
  // A triangle counts by its width, so that a kerb's thin face cannot tint the road beside it.
  std::vector<Vec3> sums(tin.points.size(), Vec3(0, 0, 1e-12));
  for (const Triangle& triangle : tin.triangles) {
    const Vec3 normal = area_normal(tin.points, triangle);
    double longest = 1e-9;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 side = tin.points[triangle[(i + 1) % 3]] - tin.points[triangle[i]];
      longest = std::max(longest, side.norm());
    }
    const double weight = std::pow(std::min(normal.z() / longest, 1.0), 2);
    for (const std::uint32_t point : triangle) sums[point] += weight * normal.normalized();
  }
  const double least_cosine = std::cos(radians(site.ground_from_roads ? 30 : 22));
  std::vector<std::array<Direction, 3>> normals;
  for (const Triangle& triangle : tin.triangles) {
    const Vec3 own = area_normal(tin.points, triangle).normalized();
    std::array<Direction, 3>& corners = normals.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3 smooth = sums[triangle[i]].normalized();
      corners[i] = (smooth.dot(own) > least_cosine ? smooth : own).cast<float>();
    }
  }
  return normals;
}

float haze_density(const View& view, const Site& site) {
  if (view.orthographic_width) return 0;
  const double height = std::max(0.0, view.at.z() - site.ground.height(in_plan(view.at)));
  return static_cast<float>(std::min(1.0, 50 / view.focal_mm) / (1 + height / 30)) / 1500;
}

Color sky_color(const Light& /*light*/, float rise) {
  const float above = std::max(rise, 0.0F);
  return mix(horizon_color, zenith_color, 1.25F * above / (above + 0.25F));
}

float ground_light(const Light& light, const Direction& normal) {
  // A lower sun than the real one, and a loss with steepness, let gentle slopes be seen.
  const float toward_sun = normal.x() * light.sun.x() + normal.y() * light.sun.y();
  const float steepness = normal.head<2>().norm();
  const float change = 1.5F * toward_sun - 0.08F * steepness - 0.3F * (1 - normal.z());
  return 1 + change / (1 + std::abs(change));
}

Color shade(const Light& light, const Material& material, const Direction& normal,
            const Direction& to_eye) {
  Color color = diffuse(light, material.color, normal, to_eye);
  switch (material.finish) {
    default:
      break;
    case Finish::paint:
      color = glossy(light, color, 0.05F, 0.34F, normal, to_eye);
      break;
    case Finish::glass:
      color = glossy(light, color, 0.20F, 0.40F, normal, to_eye);
      break;
    case Finish::metal:
      color = glossy(light, color, 0.16F, 0.30F, normal, to_eye);
      break;
    case Finish::lamp:
      color = material.color;
      break;
  }
  return {unit_clamp(color.red), unit_clamp(color.green), unit_clamp(color.blue)};
}

}  // namespace crashreel
