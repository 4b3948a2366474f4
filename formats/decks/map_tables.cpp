// The deck's coordinate systems, and the files that wait to be put on the scene's map.

#include <algorithm>
#include <array>
#include <memory>
#include <span>
#include <utility>
#include <vector>

#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace {

// A model that stands at a point keeps its true size.
void move_model_origin(ModelSpec& model, const MapFrame& frame, SceneMap& map) {
  if (!map.admit(frame, model.at.place)) return;
  std::array foot{at_height(model.at.place, 0)};
  change_frame(frame, map.frame, foot, std::span(&model.heading, 1));
  model.at.place = in_plan(foot[0]);
}

// A drawing or a mesh in map coordinates is converted point by point.
void move_model_points(ModelSpec& model, const MapFrame& frame, SceneMap& map) {
  const Mat3 to_frame = model.scale * attitude(0, 0, model.heading);
  if (!map.admit(frame, in_plan(to_frame * model.mesh->bounds.center()))) return;
  const Mesh& old = *model.mesh;
  Mesh mesh = old;
  mesh.normals.clear();
  for (const auto& seam : mesh.seams)
    mesh.points.insert(mesh.points.end(), seam.begin(), seam.end());
  for (Vec3& point : mesh.points) point = to_frame * point;
  change_frame(frame, map.frame, mesh.points);
  std::size_t next = old.points.size();
  for (auto& seam : mesh.seams) {
    for (Vec3& point : seam) point = mesh.points[next++];
  }
  mesh.points.resize(old.points.size());
  transform_model(mesh, Eigen::Affine3d::Identity());
  if (!is_photographed(mesh)) mesh = finish_mesh(std::move(mesh));
  model.mesh = std::make_shared<Mesh>(std::move(mesh));
  model.scale = 1;
  model.heading = 0;
  if (!model.mesh->triangles.empty()) model.at.z = 0;
}

}  // namespace

MapUnits read_crs(const Value& crs) { return named_system(crs.text(), crs.source()); }

void read_scene_crs(const Value& crs, SiteDraft& site) {
  const MapUnits units = read_crs(crs);
  if (units.system.empty() || units.degrees) {
    throw Error(crs.source(), "the scene's `crs` must be a map grid, in metres or feet",
                "Leave it out for a local grid, and name a file's own system in its table.");
  }
  site.map.frame = frame_of(units, *units.plan, crs.source());
  site.map.stated = true;
}

void place_model_on_map(const MapFrame& frame, const Value* at, SiteDraft& site) {
  ModelSpec& model = site.spec.layout.models.back();
  if (at != nullptr) {
    const std::vector<Value> numbers = at->list_of(2, 3, "[x, y]");
    model.at.place = frame.unit * Vec2(numbers[0].number(), numbers[1].number());
  }
  site.map.offers.push_back(frame);
  site.waiting_for_map.emplace_back([frame,
                                     move = at != nullptr ? move_model_origin : move_model_points,
                                     index = site.spec.layout.models.size() - 1](SiteDraft& draft) {
    move(draft.spec.layout.models[index], frame, draft.map);
  });
}

void offer_vehicle_grids(const Value& root, SceneMap& map) {
  for (const Value& vehicle : table_or_none(root, "vehicle").items) {
    const Value* crs = vehicle.find("crs");
    if (crs == nullptr || folded(crs->text()) == "network") continue;
    const MapUnits units = read_crs(*crs);
    map.offers.push_back(frame_of(units, units.plan.value_or(1), crs->source()));
  }
}

}  // namespace crashreel
