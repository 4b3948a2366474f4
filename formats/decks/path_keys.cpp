#include "crashreel/formats/decks/path_keys.hpp"

#include <fmt/core.h>

#include <set>

#include "crashreel/formats/decks/tape_keys.hpp"
#include "crashreel/scenes/building/path_tapes.hpp"
#include "crashreel/scenes/events/named_times.hpp"

namespace crashreel {
namespace {

void refuse_keys(const Fields& vehicle, const std::vector<std::string>& keys, const char* fault,
                 const char* cure) {
  for (const std::string& key : keys) {
    if (const Value* given = vehicle[key]) {
      throw Error(given->source(), fmt::format("{} {}", key, fault), cure);
    }
  }
}

bool names_event(const Value* time) { return time != nullptr && !time->time().event.empty(); }

double arrival_among(const Scene& others, const Value& arrive) {
  const TimeSpec time = arrive.time();
  try {
    return resolve_time(others, time.event, time.source);
  } catch (const Error&) {
    arrive.reject("seconds, or an event that happens without this vehicle",
                  "Its own events are found from the motion that `arrive` sets. Leave `arrive` out "
                  "to arrive at the last speed's time.");
  }
}

/// A vehicle with poses has its impact as its path ends.
double pose_time(const Value& value, const VehicleSpec& vehicle) {
  const TimeSpec time = value.time();
  if (time.event.empty()) return time.seconds;
  std::string_view event = time.event;
  if (event.starts_with(vehicle.name + '.')) event.remove_prefix(vehicle.name.size() + 1);
  const std::optional<double> since = seconds_after_collision(event);
  if (!since || vehicle.tapes.empty() || vehicle.tapes.front().time.empty()) {
    value.reject("seconds, or a time after this vehicle's collision",
                 R"(Write it as in 1.5 or "collision+1.5".)");
  }
  return vehicle.path->arrive.value_or(vehicle.tapes.front().time.back()) + *since;
}

PoseSpec read_run_out_pose(const Value& table, const VehicleSpec& vehicle) {
  const Fields fields(table, "then", {"time", "at", "heading", "roll"});
  PoseSpec pose{.time = pose_time(fields.required("time"), vehicle),
                .at = fields.required("at").place(),
                .source = fields.source()};
  fields.read("heading", pose.heading, &Value::bearing);
  if (const Value* roll = fields["roll"]) pose.roll = radians(roll->number_in(-180, 180));
  return pose;
}

}  // namespace

std::vector<std::string> path_keys() {
  return {"path", "radius", "arrive", "then", "speeds", "copy_of", "retime"};
}

bool has_motion_without_tape(const Value& vehicle) {
  return vehicle.find("speeds") != nullptr || vehicle.find("copy_of") != nullptr;
}

std::optional<PathSpec> read_path(const Fields& vehicle) {
  const Value* points = vehicle["path"];
  if (points == nullptr) {
    refuse_keys(
        vehicle, {"speeds", "radius", "arrive", "then"}, "needs a path",
        "Add the points that the vehicle passed through, as in path = [[-100, 0], [0, 0]].");
    return std::nullopt;
  }
  refuse_keys(vehicle, {"offset", "heading", "yaw_offset", "start", "hitch"},
              "does not apply to a vehicle on a path",
              "Remove it: the path places and turns the vehicle.");
  if (vehicle["tape"] != nullptr) {
    refuse_keys(vehicle, {"speeds"}, "stands for a tape, and the vehicle has one",
                "Remove one of the two.");
  }
  PathSpec path{.points = each(*points, &Value::place), .source = points->source()};
  vehicle.read("radius", path.radius, &Value::length);
  if (const Value* arrive = vehicle["arrive"]; arrive != nullptr && !names_event(arrive))
    path.arrive = arrive->time().seconds;
  return path;
}

void read_run_out(const Value& table, VehicleSpec& vehicle) {
  const Value* then = table.find("then");
  if (then == nullptr) return;
  vehicle.path.value().then =
      each(*then, [&](const Value& pose) { return read_run_out_pose(pose, vehicle); });
}

void time_arrivals_by_events(std::span<const Value> tables, SceneSpec& spec) {
  std::set<std::size_t> waiting;
  for (std::size_t index = 0; index < tables.size(); ++index) {
    if (names_event(tables[index].find("arrive"))) waiting.insert(index);
  }
  if (waiting.empty()) return;
  const Scene others = scene_without_copies(spec, waiting);
  for (const std::size_t index : waiting) {
    VehicleSpec& vehicle = spec.vehicles[index];
    vehicle.path.value().arrive = arrival_among(others, *tables[index].find("arrive"));
    read_run_out(tables[index], vehicle);
  }
}

std::optional<CopySpec> read_copy(const Fields& vehicle) {
  const Value* original = vehicle["copy_of"];
  if (original == nullptr) {
    refuse_keys(vehicle, {"retime"}, "applies only to a copy",
                "Put it in a [[vehicle]] of its own, with copy_of = \"NAME\".");
    return std::nullopt;
  }
  std::vector<std::string> of_original = tape_keys();
  of_original.insert(of_original.end(), {"tape", "path", "speeds", "radius", "arrive", "then",
                                         "start", "sensor", "hitch"});
  refuse_keys(vehicle, of_original, "does not apply to a copy, which takes it from its original",
              "Remove it.");
  CopySpec copy{.of = original->text(), .source = original->source()};
  if (const Value* retime = vehicle["retime"]) {
    const Fields fields(*retime, "retime", {"from", "speed_limit", "brake_at", "deceleration"});
    copy.source = retime->source();
    fields.read("from", copy.from, &Value::time);
    fields.read("speed_limit", copy.speed_limit, &Value::speed);
    fields.read("brake_at", copy.brake_at, &Value::time);
    fields.read("deceleration", copy.deceleration, &Value::acceleration);
  }
  return copy;
}

Tape tape_of_speeds(const Value& speeds, TapeOptions options, TapeOrigin& origin) {
  options.positions_optional = true;
  Series times;
  Series values;
  for (const Value& row : speeds.list_of(1, 1'000'000, "[[time, speed], ...]")) {
    const std::vector<Value> cells = row.list_of(2, 2, "a list of [time, speed]");
    const double time = cells[0].number_in(-1e10, 1e10);
    if (!times.empty() && time <= times.back()) {
      throw Error(row.source(),
                  fmt::format("the times of speeds must rise, but {:g} s follows {:g} s", time,
                              times.back()),
                  "Write each as [time, speed], in order of time.");
    }
    times.push_back(time);
    values.push_back(cells[1].speed());
  }
  Tape tape =
      read_tape_columns({{"time [s]", times}, {"speed [m/s]", values}}, "vehicle", options, origin)
          .tapes.front();
  tape.source = speeds.source();
  return tape;
}

}  // namespace crashreel
