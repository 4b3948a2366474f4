#include "crashreel/scenes/roadside/models.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <memory>

#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roadside/checks.hpp"

namespace crashreel {
namespace {

constexpr double longest_photographed_object = 8;

// Scales and shifts each level of detail, and gives it the model's colour if it has one.
MeshPtr adjusted_mesh(const MeshPtr& mesh, const ModelSpec& model, const Vec3& shift) {
  if (!mesh || (model.scale == 1 && !model.color && shift.isZero())) return mesh;
  Mesh changed = *mesh;
  const auto move = [&](Vec3& point) { point = point * model.scale - shift; };
  std::ranges::for_each(changed.points, move);
  for (auto& seam : changed.seams) std::ranges::for_each(seam, move);
  move(changed.bounds.min());
  move(changed.bounds.max());
  if (model.color) {
    for (Material& material : changed.materials) material = {*model.color, material.finish};
    changed.textures = {};
    changed.texture_coordinates = {};
    changed.corner_colors = {};
  }
  changed.coarser = adjusted_mesh(mesh->coarser, model, shift);
  changed.coarser_error *= model.scale;
  return std::make_shared<Mesh>(std::move(changed));
}

std::span<const MeshPtr> meshes_of_model(const ModelSpec& model) {
  return model.pieces.empty() ? std::span(&model.mesh, 1) : std::span(model.pieces);
}

Box3 bounds_of_model(const ModelSpec& model) {
  Box3 bounds;
  for (const MeshPtr& mesh : meshes_of_model(model)) bounds.extend(mesh->bounds);
  return bounds;
}

}  // namespace

void check_model(const ModelSpec& model) {
  if (std::ranges::count(meshes_of_model(model), nullptr) > 0) {
    throw Error(model.source, "the model has no mesh", "Give it one.");
  }
  check_point(model.at, model.source);
  if (!(model.scale > 0)) {
    throw Error(model.source, fmt::format("scale is {:g}", model.scale), "Give a number above 0.");
  }
  const Box3 bounds = bounds_of_model(model);
  check_length(bounds.sizes().maxCoeff() * model.scale, 0.001, 1e6,
               "the size of the model, once scaled,", model.source);
  check_point({in_plan(bounds.center()) * model.scale}, model.source);
}

SiteObject build_model(const Ground& ground, const ModelSpec& model) {
  // A mesh in map coordinates gets an origin of its own, for the rasteriser's floats.
  const Box3 bounds = bounds_of_model(model);
  const Vec3 centre = bounds.center() * model.scale;
  const Vec3 shift = centre.norm() > 1000 ? centre : Vec3::Zero();
  const double z = model.at.z.value_or(shift.isZero() ? ground.height(model.at.place) : 0);
  const Transform to_world =
      placement(at_height(model.at.place, z), attitude(0, 0, model.heading)) * placement(shift);
  SiteObject object{model.name, ObjectKind::model};
  for (const MeshPtr& mesh : meshes_of_model(model)) {
    object.parts.push_back({adjusted_mesh(mesh, model, shift), to_world});
  }
  const double length = in_plan(bounds.sizes()).maxCoeff() * model.scale;
  if (is_photographed(*object.parts[0].mesh) && length > longest_photographed_object) return object;
  std::vector<Vec2> plan;
  for (const Placed& part : object.parts) {
    for (const Vec3& point : part.mesh->points) plan.push_back(in_plan(to_world * point));
  }
  object.footprint = {convex_hull(plan)};
  return object;
}

bool is_photographed_site(const SiteObject& object) {
  return object.kind == ObjectKind::model && object.footprint.outline.empty() &&
         !object.parts.empty() && is_photographed(*object.parts[0].mesh);
}

}  // namespace crashreel
