// Models in a deck: objects, drawings, and photographed meshes of the whole site.

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/decks/photographed_models.hpp"
#include "crashreel/formats/models/mesh_import.hpp"
#include "crashreel/formats/models/model_place.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/roadside/models.hpp"

namespace crashreel {
namespace {

// A model that is modelled by hand seldom has both this many faces and a colour for every point.
constexpr std::size_t fewest_photographed_faces = 50'000;
constexpr double least_site_length = 20;

std::optional<UpAxis> up_axis_of(const Value* up) {
  if (up == nullptr) return {};
  return up->choice<UpAxis>(std::array{"y", "z"});
}

Vec3 model_offset(const Value& offset) {
  const std::vector<Value> parts = offset.list_of(2, 3, "[x, y] or [x, y, z]");
  return {parts[0].number(), parts[1].number(), parts.size() > 2 ? parts[2].number() : 0};
}

bool has_varied_colors(const Mesh& mesh) {
  return !mesh.textures.empty() || !mesh.corner_colors.empty();
}

// The mean of the faces' normals. It points up on a site, and is zero on a closed shape.
Vec3 mean_normal(const Mesh& mesh) {
  Vec3 sum = Vec3::Zero();
  double area = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = area_normal(mesh.points, triangle);
    sum += normal;
    area += normal.norm();
  }
  return area > 0 ? Vec3(sum / area) : sum;
}

// Programs disagree on which axis is up, but a site's ground shows it.
UpAxis up_axis_of_site(ImportedMesh& imported, const std::filesystem::path& path) {
  const Vec3 facing = mean_normal(imported.mesh).cwiseAbs();
  const Vec3 size = imported.mesh.bounds.sizes();
  const bool y_up = facing.y() > std::max(0.2, 3 * facing.z()) && size.y() < size.z();
  const bool z_up = facing.z() > std::max(0.2, 3 * facing.y()) && size.z() < size.y();
  const UpAxis usual = usual_up_axis(path);
  if (usual == UpAxis::y ? !z_up : !y_up) return usual;
  imported.notes.push_back(
      located({path.string()},
              fmt::format("its ground faces along {}, so that is taken as up", y_up ? 'y' : 'z')));
  return y_up ? UpAxis::y : UpAxis::z;
}

// `ground` is whether the deck asks it to be the ground.
SiteModel read_site_model(const Fields& fields, bool ground, ReadLog& log) {
  const Value& file = fields.required("file");
  const bool placed = fields["at"] != nullptr;
  ImportedMesh imported = import_model(file.path(), file.source());
  Mesh& mesh = imported.mesh;
  ModelPlace place;
  if (!placed && fields["offset"] == nullptr && !mesh.triangles.empty()) {
    place = read_model_place(file.path());
  }
  if (!place.offset && !placed) place.offset = imported.offset;
  fields.read("offset", place.offset, model_offset);
  const bool on_map = !placed && (place.offset || mesh.bounds.center().norm() > 1e4);
  bool photographed =
      ground || (has_varied_colors(mesh) &&
                 (imported.unlit || on_map || mesh.triangles.size() >= fewest_photographed_faces));
  fields.read("photographed", photographed, &Value::boolean);
  photographed = (photographed || ground) && !mesh.triangles.empty() && fields["color"] == nullptr;

  std::optional<UpAxis> up = up_axis_of(fields["up"]);
  if (!up && photographed && (ground || !placed)) up = up_axis_of_site(imported, file.path());
  const Eigen::Affine3d turn =
      upright_turn(up.value_or(usual_up_axis(file.path())), on_map || (photographed && !placed));
  transform_model(mesh, Eigen::Translation3d(place.offset.value_or(Vec3::Zero())) * turn);
  // Programs write glTF in a grid's feet too, though the format says metres.
  if (on_map && usual_up_axis(file.path()) == UpAxis::y) imported.unit.reset();
  SiteModel read{finish_model(std::move(imported), photographed), place.units,
                 place.origin_degrees};
  if (!read.file.unit && usual_up_axis(file.path()) == UpAxis::y && fields["crs"] == nullptr) {
    read.file.unit = place.units.plan.value_or(1);
  }
  log.add(read.file);
  log.add(place);
  return read;
}

// With no `at`, its points are on the grid that the deck or a side file names.
void put_model_on_map(const Fields& fields, const SiteModel& read, SiteDraft& site) {
  ModelSpec& model = site.spec.layout.models.back();
  const Value* crs = fields["crs"];
  const MapUnits units = crs != nullptr ? read_crs(*crs) : read.units;
  const std::optional<double> grid_unit = fields["at"] == nullptr ? units.plan : std::nullopt;
  double unit =
      read.file.unit.value_or(grid_unit.value_or(fields.required("file").origin->conventions.unit));
  fields.read("units", unit, &Value::unit);
  model.scale *= unit;
  if (crs == nullptr && read.origin_degrees) {
    place_model_on_map({.origin_degrees = read.origin_degrees, .source = model.source}, nullptr,
                       site);
  }
  if (units.system.empty()) return;
  const Value* at = fields["at"];
  if (at == nullptr && units.degrees) {
    throw Error(crs != nullptr ? crs->source() : model.source,
                "a model's own points cannot be in degrees",
                "Give it at = [longitude, latitude], or name the grid that it is drawn on.");
  }
  place_model_on_map(
      frame_of(units, at != nullptr ? units.plan.value_or(1) : model.scale, model.source), at,
      site);
}

// The keys that change how a file is read. Models that agree in them share one mesh.
std::string model_cache_key(const Fields& fields, bool ground) {
  std::string key =
      fmt::format("{} {} {}", fields["at"] != nullptr, fields["color"] != nullptr, ground);
  for (const char* name : {"up", "offset", "photographed", "crs"}) {
    key += ';';
    if (fields[name] == nullptr) continue;
    for (const Value& part : fields[name]->list()) {
      key += fmt::format("{} {},", part.written, part.amount);
    }
  }
  return key;
}

void add_model(const Fields& fields, ModelSpec model, std::optional<bool> ground, SiteDraft& site) {
  const Value& file = fields.required("file");
  SiteModel& read = site.models[{file.path(), model_cache_key(fields, ground == true)}];
  if (!read.file.mesh) read = read_site_model(fields, ground == true, site.log);
  model.mesh = read.file.mesh;
  model.source = fields.source();
  std::vector<ModelSpec>& models = site.spec.layout.models;
  models.push_back(std::move(model));
  put_model_on_map(fields, read, site);

  ModelSpec& added = models.back();
  const Mesh& mesh = *added.mesh;
  if (!is_photographed(mesh)) return;
  check_model(added);
  const bool placed = fields["at"] != nullptr;
  const bool is_site = !placed && !added.appears && std::abs(mean_normal(mesh).z()) > 0.15 &&
                       in_plan(mesh.bounds.sizes()).maxCoeff() * added.scale >= least_site_length;
  if (!placed || ground == true) added.at.z = added.at.z.value_or(0);
  if (ground.value_or(is_site)) {
    site.ground_models.push_back(models.size() - 1);
    site.ground_model_file = file.path().string();
  }
  if (!std::exchange(site.has_photographed_models, true)) {
    // It queues itself a second time, so that it runs after the steps that later tables queue.
    site.waiting_for_map.emplace_back(
        [](SiteDraft& later) { later.waiting_for_map.emplace_back(cut_photographed_models); });
  }
}

}  // namespace

void read_placed_model(const Value& table, SiteDraft& site) {
  const Fields fields(table, "[[model]]",
                      {"file", "at", "heading", "scale", "up", "crs", "units", "offset",
                       "photographed", "ground", "name", "label", "color", "appears"});
  ModelSpec model;
  std::optional<bool> ground;
  fields.read("name", model.name, &Value::text);
  fields.read("at", model.at, &Value::point);
  fields.read("heading", model.heading, &Value::bearing);
  fields.read("scale", model.scale, &Value::number);
  fields.read("color", model.color, &Value::color);
  fields.read("appears", model.appears, &Value::time);
  fields.read("ground", ground, &Value::boolean);
  for (const char* key : {"color", "appears"}) {
    refuse_without(fields, key, ground != true, "a model that is not the ground");
  }
  add_model(fields, std::move(model), ground, site);
}

void read_terrain_mesh(const Value& table, SiteDraft& site) {
  // The terrain's other keys do not concern the mesh.
  Value own = table;
  const std::vector<std::string> keys{"file", "units", "crs", "up", "offset"};
  std::erase_if(own.items,
                [&](const Value& item) { return std::ranges::count(keys, item.key) == 0; });
  add_model({own, "[terrain]", keys}, {}, true, site);
}

ModelFile read_vehicle_model(const Value& file, const Value* up, const Value* front, ReadLog& log) {
  std::optional<Vec3> way;
  if (front != nullptr) {
    const std::string text = front->text();
    const std::size_t axis = std::string_view("xyz").find(folded(text));
    if (axis > 2 || folded(text).size() != 1) {
      front->reject("an axis, such as \"x\" or \"-y\"", "Name the one that the model faces along.");
    }
    way = Vec3::Unit(static_cast<Eigen::Index>(axis)) * (text.starts_with('-') ? -1 : 1);
  }
  ModelFile model = read_model(file.path(), file.source(), up_axis_of(up), way);
  log.add(model);
  return model;
}

}  // namespace crashreel
