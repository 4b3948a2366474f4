#include "crashreel/scenes/building/path_tapes.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <set>

#include "crashreel/scenes/events/arrival.hpp"
#include "crashreel/scenes/motion/path_tape.hpp"
#include "crashreel/scenes/motion/what_if.hpp"

namespace crashreel {
namespace {

void follow_paths(SceneSpec& spec, Notes& notes) {
  for (VehicleSpec& vehicle : spec.vehicles) {
    if (!vehicle.path) continue;
    if (vehicle.tapes.size() != 1 || vehicle.copy) {
      throw Error(vehicle.path->source, "a path needs the speeds of exactly one vehicle",
                  "Give it one tape, and choose among several in a file with `ids`.");
    }
    Tape& tape = vehicle.tapes.front();
    tape = tape_along_path(tape, *vehicle.path, vehicle_names({&vehicle, 1}).front(), notes);
    vehicle.path.reset();
  }
}

double end_of_tapes(const SceneSpec& spec) {
  double end = -HUGE_VAL;
  for (const VehicleSpec& vehicle : spec.vehicles) {
    for (const Tape& tape : vehicle.tapes) {
      if (!tape.time.empty()) end = std::max(end, tape.time.back());
    }
  }
  return end;
}

WhatIf what_if_of(const CopySpec& copy, const Scene& actual, std::span<const Event> collisions) {
  const auto original = std::ranges::find(actual.vehicles, copy.of, &Vehicle::name);
  if (original == actual.vehicles.end()) {
    std::vector<std::string> names;
    for (const Vehicle& vehicle : actual.vehicles) {
      if (names.size() < 20) names.push_back(vehicle.name);
    }
    throw Error(copy.source, fmt::format("there is no vehicle \"{}\" to copy", copy.of),
                fmt::format("Name one that is not itself a copy{}{}.", names.empty() ? "" : ": ",
                            fmt::join(names, ", ")));
  }
  const auto seconds = [&](const TimeSpec& time) {
    return time.event.empty() ? time.seconds : resolve_time(actual, time.event, time.source);
  };
  Retiming retiming{.original = copy.of,
                    .from = copy.from ? seconds(*copy.from) : original->motion.start(),
                    .speed_limit = copy.speed_limit,
                    .deceleration = copy.deceleration};
  if (copy.brake_at) retiming.brake_at = seconds(*copy.brake_at);
  const auto index = static_cast<std::size_t>(original - actual.vehicles.begin());
  // A path that was given is followed to its end, even where the bodies touch before that.
  const PathRun* run = original->motion.path_run();
  return {*original, run != nullptr ? run->arrival : arrival_of(actual, index, collisions).time,
          std::move(retiming), copy.source};
}

/// A copy is measured against what the others did, which includes being hit by its original.
void note_uncopied_partners(const std::set<std::string>& copied, const Scene& actual,
                            std::span<const Event> collisions, Notes& notes) {
  std::set<std::string> noted;
  for (const Event& event : collisions) {
    const std::string& name = actual.vehicles[event.vehicle].name;
    // A thrown rider, who appears at the impact, has no way to carry on.
    if (actual.vehicles[event.vehicle].motion.start() > event.time - 0.25) continue;
    if (!copied.contains(event.object) || copied.contains(name) || !noted.insert(name).second)
      continue;
    notes.push_back(fmt::format(
        "a copy of {0} is measured against {1} as it really moved, impact included; to see {1} "
        "carry on unhit, add a vehicle with copy_of = \"{1}\"",
        event.object, name));
  }
}

void add_copies(SceneSpec& spec, Notes& notes) {
  const Scene actual = scene_without_copies(spec);
  const std::vector<Event> collisions = find_events(actual, EventKind::collision);
  std::vector<std::pair<VehicleSpec*, WhatIf>> copies;
  std::set<std::string> copied;
  double end = actual.end();
  for (VehicleSpec& vehicle : spec.vehicles) {
    if (!vehicle.copy) continue;
    copies.emplace_back(&vehicle, what_if_of(*vehicle.copy, actual, collisions));
    copied.insert(vehicle.copy->of);
    end = std::max(end, copies.back().second.end());
  }
  for (auto& [vehicle, what_if] : copies) {
    vehicle->tapes = {what_if.tape_until(end)};
    vehicle->tapes.front().name = copy_name(vehicle->copy->of);
    vehicle->ghost = true;
    vehicle->tyre_marks = false;
    const auto original = std::ranges::find(actual.vehicles, vehicle->copy->of, &Vehicle::name);
    if (!vehicle->model) vehicle->model = original->model;
    vehicle->copy.reset();
  }
  note_uncopied_partners(copied, actual, collisions, notes);
}

}  // namespace

std::string copy_name(const std::string& original) { return original + " what-if"; }

Scene scene_without_copies(const SceneSpec& spec, const std::set<std::size_t>& left_out) {
  SceneSpec actual{.site = spec.site, .compare = spec.compare};
  std::set<std::string> absent;
  for (std::size_t index = 0; index < spec.vehicles.size(); ++index) {
    const VehicleSpec& vehicle = spec.vehicles[index];
    if (vehicle.copy || left_out.contains(index) ||
        (vehicle.hitch && absent.contains(vehicle.hitch->tower))) {
      std::ranges::copy(vehicle_names({&vehicle, 1}), std::inserter(absent, absent.end()));
      if (vehicle.copy && vehicle.name.empty()) absent.insert(copy_name(vehicle.copy->of));
      continue;
    }
    VehicleSpec& kept = actual.vehicles.emplace_back(vehicle);
    kept.crush.clear();
    if (std::ranges::any_of(kept.tapes, &Tape::integrated)) kept.start.reset();
  }
  return build_scene(std::move(actual)).scene;
}

void add_path_tapes(SceneSpec& spec, Notes& notes) {
  follow_paths(spec, notes);
  const auto is_copy = [](const VehicleSpec& vehicle) { return vehicle.copy.has_value(); };
  if (std::ranges::any_of(spec.vehicles, is_copy)) add_copies(spec, notes);
  const double end = end_of_tapes(spec);
  for (VehicleSpec& vehicle : spec.vehicles) {
    for (Tape& tape : vehicle.tapes) stay_at_rest(tape, end);
  }
}

}  // namespace crashreel
