#include "crashreel/renderer/lines/bodies.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <utility>

#include "crashreel/renderer/lines/depth_map.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel::lines {
namespace {

void turn_to_camera(Body& body, std::span<const Vec3> points, const Projector& projector) {
  body.points.reserve(points.size());
  for (const Vec3& point : points) body.points.emplace_back(body.to_camera * point);
  body.facing.reserve(body.triangles.size());
  for (const Triangle& triangle : body.triangles) {
    const Vec3& first = body.points[triangle[0]];
    const Vec3 normal = area_normal(body.points, triangle);
    const Vec3 to_eye = projector.toward_eye(first);
    // A face that is edge on, as walls are in a plan, is turned away whatever the rounding.
    const double toward = normal.dot(to_eye);
    body.facing.push_back(toward > 1e-9 * normal.lpNorm<1>() * to_eye.lpNorm<1>() ? 1 : 0);
  }
}

// Leaves come last and have no edges. They are not inked, so they must not hide the lines of the
// mass that they lie on.
std::span<const Triangle> without_leaves(const Mesh& mesh) {
  std::size_t count = 0;
  for (const MeshEdge& edge : mesh.edges) {
    for (const std::uint32_t face : edge.faces) {
      if (face != no_face) count = std::max<std::size_t>(count, face + 1);
    }
  }
  return std::span(mesh.triangles).first(count);
}

// Adds the mesh if it is in view, at a level of detail within `tolerance` pixels.
void add_body(std::vector<Body>& bodies, const Placed& placed, const SiteObject* object,
              const Projector& projector, const Treatment& treatment, double tolerance) {
  Body body{.placed = &placed,
            .object = object,
            .to_camera = projector.camera_from(placed.to_world),
            .opacity = placed.opacity,
            .drawn = object == nullptr || !treatment.over_backdrop};
  if (placed.opacity <= 0) return;
  // Levels finer than 1 cm suit fills only, since their slivers would be drawn as creases.
  const double least_error = treatment.style == Style::shaded ? 0 : 0.01;
  // Each leaf is a shape in the file, so leaves wait until they are a few pixels across.
  if (treatment.style == Style::shaded && has_foliage(*placed.mesh)) tolerance *= 2;
  body.mesh = level_in_view(*placed.mesh, body.to_camera, projector, tolerance, least_error);
  if (body.mesh == nullptr) return;
  const Box3& bounds = placed.mesh->bounds;
  body.pixels_per_metre = projector.largest_scale(bounds, body.to_camera);
  body.triangles = body.mesh->triangles;
  if (treatment.style != Style::shaded && has_foliage(*body.mesh))
    body.triangles = without_leaves(*body.mesh);
  // The eye may be inside a photographed shell though all of this piece of it lies ahead.
  body.solid = body.mesh->closed && !is_photographed(*body.mesh) &&
               nearest_depth(bounds, body.to_camera) > near_depth;
  bodies.push_back(std::move(body));
}

// From the nearest back, so that no work is spent on what the nearer ones hide.
void turn_unhidden(std::vector<Body>& bodies, const Projector& projector, DepthMap& depths) {
  std::vector<std::pair<double, std::size_t>> order;
  for (std::size_t i = 0; i < bodies.size(); ++i)
    order.emplace_back(nearest_depth(bodies[i].mesh->bounds, bodies[i].to_camera), i);
  std::ranges::sort(order);
  for (const auto& [depth, index] : order) {
    Body& body = bodies[index];
    if (depths.hides(body.mesh->bounds, body.to_camera)) continue;
    turn_to_camera(body, body.mesh->points, projector);
    depths.add(body);
  }
  std::erase_if(bodies,
                [](const Body& body) { return body.points.size() < body.mesh->points.size(); });
}

}  // namespace

bool has_foliage(const Mesh& mesh) {
  return std::ranges::find(mesh.materials, Finish::foliage, &Material::finish) !=
         mesh.materials.end();
}

Extent picture_extent(const Box3& box, const Transform& to_camera, const Projector& projector) {
  Extent extent;
  for (int i = 0; i < 8; ++i) {
    const Vec3 corner = to_camera * box.corner(static_cast<Box3::CornerType>(i));
    if (corner.z() < near_depth) {
      return extent_of(
          std::array{Vec3(0, 0, -Extent::far), at_height(2 * projector.centre, Extent::far)});
    }
    extent.extend(projector.to_screen(corner));
  }
  return extent;
}

std::vector<Body> bodies_in_view(const Site& site, const Moment& moment, const Projector& projector,
                                 const Treatment& treatment, const ErrorBounds& bounds,
                                 DepthMap& depths) {
  std::vector<Body> bodies;
  for (const SiteObject& object : site.objects) {
    for (const Placed& part : object.parts)
      add_body(bodies, part, &object, projector, treatment, bounds.mesh);
  }
  for (const Placed& placed : moment.meshes)
    add_body(bodies, placed, nullptr, projector, treatment, bounds.mesh * bounds.crowd_factor);
  // Lines are cheaper to hide than faces, so they gain only in a crowd or a wood.
  constexpr std::size_t many_bodies = 300;
  if (treatment.style == Style::shaded ||
      (treatment.style == Style::hidden_line && bodies.size() > many_bodies)) {
    turn_unhidden(bodies, projector, depths);
  } else {
    tbb::parallel_for_each(bodies,
                           [&](Body& body) { turn_to_camera(body, body.mesh->points, projector); });
  }
  return bodies;
}

std::vector<Body> ground_in_view(const GroundPatches& patches, const Projector& projector,
                                 double tolerance) {
  const auto chosen = patches.choose(projector, tolerance);
  std::vector<Body> bodies(chosen.size());
  tbb::parallel_for(std::size_t{0}, bodies.size(), [&](std::size_t i) {
    bodies[i] = {.triangles = chosen[i]->triangles,
                 .surface_faces = chosen[i]->faces,
                 .to_camera = projector.camera_from()};
    turn_to_camera(bodies[i], chosen[i]->places, projector);
  });
  return bodies;
}

}  // namespace crashreel::lines
