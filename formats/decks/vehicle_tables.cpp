#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/lamp_tables.hpp"
#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/path_keys.hpp"
#include "crashreel/formats/decks/road_user_keys.hpp"
#include "crashreel/formats/decks/sensor_tables.hpp"
#include "crashreel/formats/decks/tape_keys.hpp"
#include "crashreel/scenes/building/path_tapes.hpp"

namespace crashreel {
namespace {

Fields vehicle_fields(const Value& table) {
  std::vector<std::string> keys{"name",      "label",    "tape",        "color",  "ghost",
                                "model",     "model_up", "model_front", "body",   "tyre_marks",
                                "trails",    "crush",    "start",       "sensor", "arrows",
                                "headlamps", "ies"};
  std::ranges::copy(tape_keys(), std::back_inserter(keys));
  std::ranges::copy(path_keys(), std::back_inserter(keys));
  std::ranges::copy(road_user_keys(), std::back_inserter(keys));
  Fields fields(table, "[[vehicle]]", keys);
  if (fields["tape"] == nullptr && fields["hitch"] == nullptr && !has_motion_without_tape(table)) {
    if (table.origin->is_flag && fields["units"] != nullptr) {
      throw Error(fields.source(), "this gives a tape's units, and there is no tape",
                  "For a scan, use --set cloud.units=ft. For a deck, use --set units=ft.");
    }
    throw Error(fields.source(), "a vehicle has no tape",
                "Give it tape = \"FILE\", or name a tape after the deck. On a path, `speeds` may "
                "stand for one.");
  }
  return fields;
}

MeshPtr body_of_polylines(const Value& body) {
  Mesh mesh;
  for (const Value& line : body.list_of(1, 100'000, "a list of lines")) {
    if (line.list().size() < 2) line.reject("lines of two points or more", "Add a point.");
    mesh.seams.push_back(each(line, &Value::point_in_space));
  }
  return std::make_shared<Mesh>(finish_mesh(std::move(mesh)));
}

/// All that the table says of a vehicle but what depends on its tape.
VehicleSpec read_looks(const Fields& fields, ReadLog& log) {
  VehicleSpec vehicle;
  fields.read("name", vehicle.name, &Value::text);
  fields.read("name", vehicle.source, &Value::source);
  fields.read("color", vehicle.color, &Value::color);
  fields.read("ghost", vehicle.ghost, &Value::boolean);
  fields.read("tyre_marks", vehicle.tyre_marks, &Value::boolean);
  read_headlamp_keys(fields, vehicle, log);
  if (const Value* trails = fields["trails"]) {
    for (const Value& trail : trails->list()) {
      const std::size_t kind = trail.place_in({"none", "cg", "wheels"});
      vehicle.cg_trail |= kind == 1;
      vehicle.wheel_trails |= kind == 2;
    }
  }
  if (const Value* shape = fields.one_of({"model", "body"})) {
    vehicle.model =
        shape->key == "body"
            ? body_of_polylines(*shape)
            : read_vehicle_model(*shape, fields["model_up"], fields["model_front"], log).mesh;
  }
  return vehicle;
}

/// A tape in memory is already in SI units and ISO axes.
void refuse_tape_keys(const Fields& fields) {
  for (const std::string& key : tape_keys()) {
    if (const Value* given = fields[key]) {
      throw Error(given->source(),
                  fmt::format("{} applies only to a tape that is read from a file", key),
                  "Remove it, and change the tape itself.");
    }
  }
}

TapeOptions tape_options(const Fields& fields, const SceneDraft& scene) {
  TapeOptions options = read_tape_keys(fields);
  options.positions_optional =
      scene.spec.for_plots || fields["start"] != nullptr || fields["path"] != nullptr;
  return options;
}

TapeFile tapes_in_memory(const Fields& fields, const Value& named, SceneDraft& scene) {
  const Input& input = *named.origin->tape;
  scene.log.memory_inputs.push_back({named.written, digest_of(input)});
  if (const auto* table = std::get_if<std::shared_ptr<const TapeTable>>(&input)) {
    return read_tape_columns((*table)->columns, named.written, tape_options(fields, scene),
                             scene.tape_origin);
  }
  refuse_tape_keys(fields);
  return {.tapes = {*std::get<std::shared_ptr<const Tape>>(input)}};
}

TapeFile tapes_in_file(const Fields& fields, const Value& named, SceneDraft& scene) {
  TapeFile file =
      read_tape_file(named.path(), tape_options(fields, scene), scene.tape_origin, named.source());
  scene.log.files.push_back(named.path());
  std::ranges::copy(file.other_files, std::back_inserter(scene.log.files));
  return file;
}

TapeFile read_tapes(const Fields& fields, SceneDraft& scene) {
  if (const Value* original = fields["copy_of"]) {
    return {.tapes = {{.name = copy_name(original->text())}}};
  }
  if (const Value* speeds = fields["speeds"]) {
    return {.tapes = {tape_of_speeds(*speeds, read_tape_keys(fields), scene.tape_origin)}};
  }
  const Value& named = *fields["tape"];
  TapeFile file = named.origin->tape ? tapes_in_memory(fields, named, scene)
                                     : tapes_in_file(fields, named, scene);
  if (!file.summary.empty()) scene.log.notes.push_back(file.summary);
  return file;
}

CrushSpec read_crush(const Value& table) {
  const Fields fields(table, "[[vehicle.crush]]", {"name", "side", "time", "span", "depths"});
  CrushSpec crush{.depths = each(fields.required("depths"), &Value::length),
                  .source = fields.source()};
  fields.choose<CrushSide>("side", crush.side,
                           std::array{"front", "rear", "left", "right", "roof"});
  if (const Value* time = fields["time"]) {
    const std::vector<Value> ends = time->list_of(1, 2, "[start, end]");
    crush.start = ends.front().time();
    if (ends.size() == 2) crush.end = ends.back().time();
  }
  if (const Value* span = fields["span"]) {
    const std::vector<Value> ends = span->list_of(2, 2, "[from, to]");
    const bool along_y = crush.side == CrushSide::front || crush.side == CrushSide::rear;
    const double sign = along_y && span->origin->conventions.sae ? -1 : 1;
    crush.span = {sign * ends[0].length(), sign * ends[1].length()};
  }
  return crush;
}

}  // namespace

void read_vehicle(const Value& table, SceneDraft& scene) {
  const Fields fields = vehicle_fields(table);
  VehicleSpec vehicle = read_looks(fields, scene.log);
  if (const Value* crush = fields["crush"]) vehicle.crush = each(*crush, read_crush);
  read_road_user_keys(fields, vehicle);
  if (fields["tape"] == nullptr && !has_motion_without_tape(table)) {
    vehicle.tapes = {tape_of_towed_trailer(fields)};
    return scene.spec.vehicles.push_back(std::move(vehicle));
  }
  vehicle.copy = read_copy(fields);
  vehicle.path = read_path(fields);
  TapeFile file = read_tapes(fields, scene);
  vehicle.tapes = std::move(file.tapes);
  read_run_out(table, vehicle);
  read_channel_keys(fields, vehicle, scene);
  // The picture takes the tapes' title only if they all have the same one.
  SceneSpec& spec = scene.spec;
  spec.title = spec.vehicles.empty() || spec.title == file.title ? file.title : "";
  spec.vehicles.push_back(std::move(vehicle));
}

void read_debris(const Value& table, SceneDraft& scene) {
  const Fields fields(table, "[[debris]]", {"name", "vehicle", "time", "count", "spread", "seed"});
  DebrisSpec debris{.time = fields.required("time").time(), .source = fields.source()};
  if (const Value* vehicle = fields["vehicle"])
    debris.vehicle = scene.vehicles().index_of(*vehicle);
  if (const Value* count = fields["count"]) debris.count = static_cast<std::size_t>(count->count());
  if (const Value* seed = fields["seed"]) debris.seed = seed->count_in(0, 1ULL << 53U);
  fields.read("spread", debris.spread, &Value::length);
  scene.spec.debris.push_back(std::move(debris));
}

}  // namespace crashreel
