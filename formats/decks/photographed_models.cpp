#include "crashreel/formats/decks/photographed_models.hpp"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "crashreel/scenes/clouds/ground.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/mesh_levels.hpp"
#include "crashreel/scenes/terrain/mesh_ground.hpp"

namespace crashreel {
namespace {

Eigen::Affine3d model_to_world(const ModelSpec& model) {
  return placement(at_height(model.at.place, model.at.z.value_or(0)),
                   attitude(0, 0, model.heading)) *
         Eigen::Scaling(model.scale);
}

// The pieces of a mesh that stands at its own coordinates get an origin near them.
void cut_model(ModelSpec& model, std::span<const std::uint32_t> faces,
               const std::vector<bool>& near_ground = {}) {
  const MeshPtr mesh = std::exchange(model.mesh, nullptr);
  Vec3 origin = Vec3::Zero();
  if (model.at.z) {
    origin = mesh->bounds.center();
    const Vec3 at = model_to_world(model) * origin;
    model.at = {in_plan(at), at.z()};
  }
  model.pieces = cut_into_pieces(
      *mesh, faces, Eigen::Scaling(std::exchange(model.scale, 1)) * Eigen::Translation3d(-origin),
      near_ground);
}

std::vector<std::uint32_t> faces_off_ground(const Mesh& mesh, const std::vector<bool>& on_ground) {
  std::vector<std::uint32_t> faces;
  for (std::uint32_t face = 0; face < mesh.triangles.size(); ++face) {
    if (on_ground.empty() || !on_ground[face]) faces.push_back(face);
  }
  // Pictures learn from the pieces that a texture is missing.
  if (faces.empty() && has_missing_texture(mesh)) faces.push_back(0);
  return faces;
}

// Finds the ground under the site's meshes if it has none, and lays their photograph on it.
void lay_on_ground(std::vector<SiteMesh>& meshes, const Source& source, SiteDraft& site) {
  const Tin rough =
      site.spec.terrain
          ? *site.spec.terrain
          : delaunay(find_ground(std::array{surface_samples(meshes)}).points, {}, source);
  if (!rough.triangles.empty()) {
    const Ground ground(rough);
    for (SiteMesh& mesh : meshes) mark_ground_faces(mesh, ground);
  }
  if (!site.spec.terrain) take_found_ground(fit_ground_faces(meshes, source), true, source, site);
  if (!site.spec.terrain) return;
  if (std::ranges::none_of(meshes, [](const SiteMesh& mesh) {
        return std::ranges::count(mesh.on_ground, true) > 0;
      })) {
    site.log.notes.push_back(located(
        source, "the mesh lies nowhere on the terrain; check that both have one origin and datum"));
  } else if (!site.spec.aerial) {
    site.spec.aerial = std::make_shared<AerialImage>(orthophoto(meshes));
  }
}

}  // namespace

void cut_photographed_models(SiteDraft& site) {
  site.models.clear();
  std::vector<ModelSpec>& models = site.spec.layout.models;
  std::vector<SiteMesh> meshes;
  for (const std::size_t index : site.ground_models) {
    SiteMesh& mesh = meshes.emplace_back(SiteMesh{models[index].mesh, models[index].mesh->points});
    const Eigen::Affine3d to_world = model_to_world(models[index]);
    for (Vec3& point : mesh.points) point = to_world * point;
  }
  if (!meshes.empty()) lay_on_ground(meshes, {site.ground_model_file}, site);
  for (std::size_t i = 0; i < meshes.size(); ++i) {
    const SiteMesh mesh = std::move(meshes[i]);
    cut_model(models[site.ground_models[i]], faces_off_ground(*mesh.mesh, mesh.on_ground),
              mesh.near_ground);
  }
  for (ModelSpec& model : models) {
    if (model.mesh && is_photographed(*model.mesh))
      cut_model(model, faces_off_ground(*model.mesh, {}));
  }
  std::erase_if(models, [](const ModelSpec& model) { return !model.mesh && model.pieces.empty(); });
}

}  // namespace crashreel
