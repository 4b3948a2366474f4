#include "crashreel/renderer/raster/ground_primitives.hpp"

#include <algorithm>

#include "crashreel/renderer/look.hpp"
#include "crashreel/scenes/terrain/facets.hpp"

namespace crashreel::raster {
namespace {

constexpr float least_visible_step = 0.012F;

// The distance in pixels from the picture of a line, positive on the side of `inner`. It needs no
// clipping, since it comes from the plane through the line and the eye.
Slope distance_from(const Projector& projector, const Primitive& primitive, const Vec3& from,
                    const Vec3& to, const Vec3& inner) {
  const auto lifted = [&](const Vec3& point) {
    return projector.orthographic ? at_height(in_plan(point), 1) : point;
  };
  Vec3 line = lifted(from).cross(lifted(to));
  line *= std::copysign(1 / (line.head<2>().norm() + 1e-30), line.dot(lifted(inner)));
  const Vec2 corner = Vec2(primitive.left + 0.5, primitive.top + 0.5) - projector.centre;
  return {static_cast<float>(line.head<2>().dot(corner) + line.z() * projector.scale),
          static_cast<float>(line.x()), static_cast<float>(line.y())};
}

// About the most that the triangle measures across, in pixels.
double thickness_of(const ScreenTriangle& vertices, const Primitive& primitive) {
  const double twice_area = cross(vertices[1]->picture - vertices[0]->picture,
                                  vertices[2]->picture - vertices[0]->picture);
  return std::abs(twice_area) /
         std::max(primitive.right - primitive.left + 1, primitive.bottom - primitive.top + 1);
}

// On a crest, a triangle seen edge on is thinner than a pixel, and its plane runs on far beyond it.
// Paint from there would flicker on the crest. So the step is held to the triangle's mean
// thickness, or to twice that of level ground, since small triangles have neighbours.
Float2 inverse_depth_step(const Slope& slope, double thickness, const Projector& projector,
                          const Vec3& corner, double eye_height) {
  if (thickness >= 2 || projector.orthographic) return {slope.per_x, slope.per_y};
  const double steepest = std::max({std::abs(slope.per_x), std::abs(slope.per_y), 1e-30F});
  const double drop = std::max({-projector.rotation.col(2).dot(corner), eye_height, near_depth});
  const auto share =
      static_cast<float>(std::clamp(2 / (projector.scale * drop * steepest), thickness / 2, 1.0));
  return {slope.per_x * share, slope.per_y * share};
}

void add_ground_triangle(Frame& frame, const Projector& projector, const ScreenTriangle& triangle,
                         const Float3& light, const Float3& steps, double eye_height) {
  const bool turned_away = !faces_eye(projector, triangle);
  const CornerValues values{Eigen::Array4f::Constant(light[0]), Eigen::Array4f::Constant(light[1]),
                            Eigen::Array4f::Constant(light[2])};
  set_up_triangle(
      projector, frame.size, triangle, values,
      [&](const Primitive& outline, const ScreenTriangle& vertices, const CornerValues& lights) {
        GroundPrimitive& primitive = frame.ground.emplace_back(GroundPrimitive{outline});
        const SlopeFit fit(vertices[0]->picture, vertices[1]->picture, vertices[2]->picture,
                           primitive);
        const auto weighted = [&](std::size_t i) {
          return lights[i].x() * (projector.orthographic ? 1 : vertices[i]->inverse_depth);
        };
        const auto [far, near] = std::minmax(
            {vertices[0]->inverse_depth, vertices[1]->inverse_depth, vertices[2]->inverse_depth});
        const auto [dim, bright] = std::minmax({light[0], light[1], light[2]});
        primitive.inverse_depth =
            fit(vertices[0]->inverse_depth, vertices[1]->inverse_depth, vertices[2]->inverse_depth);
        primitive.inverse_depth_range = {static_cast<float>(far), static_cast<float>(near)};
        const double thickness = thickness_of(vertices, primitive);
        primitive.inverse_depth_step = inverse_depth_step(
            primitive.inverse_depth, thickness, projector, vertices[0]->camera, eye_height);
        primitive.light = fit(weighted(0), weighted(1), weighted(2));
        primitive.light_range = {dim, bright};
        if (turned_away) primitive.facing = thickness < 4 ? Facing::away_and_thin : Facing::away;
        primitive.first_crease = static_cast<std::uint32_t>(frame.creases.size());
        for (std::size_t i = 0; i < 3; ++i) {
          if (std::abs(steps[i]) < least_visible_step) continue;
          frame.creases.push_back(
              {distance_from(projector, primitive, triangle[i]->camera,
                             triangle[(i + 1) % 3]->camera, triangle[(i + 2) % 3]->camera),
               steps[i]});
          ++primitive.crease_count;
        }
      });
}

}  // namespace

LitGround::LitGround(const Site& site) : ground_(site.ground) {
  if (!is_lit_by_slope(site)) {
    point_light_.assign(ground_.surface().points.size(), 1);
  } else if (is_dense(ground_)) {
    light_points(site.light);
  } else {
    light_corners(site);
  }
}

void LitGround::light_points(const Light& light) {
  const Tin& surface = ground_.surface();
  std::vector<Eigen::Vector3f> sums(surface.points.size(), Eigen::Vector3f(0, 0, 1e-6F));
  for (std::size_t face = 0; face < surface.triangles.size(); ++face) {
    const Eigen::Vector3f normal = facet_normal(surface, face).normalized().cast<float>();
    for (const std::uint32_t point : surface.triangles[face]) sums[point] += normal;
  }
  point_light_.reserve(sums.size());
  for (const Eigen::Vector3f& sum : sums)
    point_light_.push_back(ground_light(light, sum.normalized()));
}

void LitGround::light_corners(const Site& site) {
  const Light& light = site.light;
  const Tin& surface = ground_.surface();
  for (const auto& normals : ground_normals(site)) {
    corner_light_.push_back({ground_light(light, normals[0]), ground_light(light, normals[1]),
                             ground_light(light, normals[2])});
  }
  const auto light_at = [&](std::size_t face, std::uint32_t point) {
    const Triangle& triangle = surface.triangles[face];
    return corner_light_[face][static_cast<std::size_t>(std::ranges::find(triangle, point) -
                                                        triangle.begin())];
  };
  edge_steps_.resize(surface.triangles.size());
  for (std::size_t face = 0; face < surface.triangles.size(); ++face) {
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t other = surface.neighbours[face][side];
      if (other == no_face) continue;
      for (const std::size_t end : {side, (side + 1) % 3}) {
        edge_steps_[face][side] +=
            (light_at(other, surface.triangles[face][end]) - corner_light_[face][end]) / 2;
      }
    }
  }
}

void LitGround::add_to(Frame& frame, const Projector& projector,
                       std::span<const GroundPatch* const> patches) const {
  const double eye_height = projector.eye.z() - ground_.height(in_plan(projector.eye));
  // An orthographic picture can start inside the ground wherever its eye is.
  frame.from_below = projector.orthographic || eye_height < near_depth;
  std::vector<ScreenVertex> vertices;
  std::vector<float> lights;
  for (const GroundPatch* patch : patches) {
    vertices.clear();
    for (const Vec3& place : patch->places)
      vertices.push_back(vertex_at(projector, projector.to_camera(place)));
    lights.clear();
    if (!point_light_.empty()) {
      for (const std::uint32_t point : patch->points) lights.push_back(point_light_[point]);
    }
    for (std::size_t i = 0; i < patch->triangles.size(); ++i) {
      const auto [a, b, c] = patch->triangles[i];
      const ScreenTriangle triangle{&vertices[a], &vertices[b], &vertices[c]};
      if (all_outside(triangle)) continue;
      if (lights.empty()) {
        add_ground_triangle(frame, projector, triangle, corner_light_[patch->faces[i]],
                            edge_steps_[patch->faces[i]], eye_height);
      } else {
        add_ground_triangle(frame, projector, triangle, {lights[a], lights[b], lights[c]}, {},
                            eye_height);
      }
    }
  }
}

}  // namespace crashreel::raster
