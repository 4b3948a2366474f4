#include "crashreel/scenes/events/arrival.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <utility>

#include "crashreel/scenes/events/body_shape.hpp"
#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/events/vehicle_track.hpp"
#include "crashreel/scenes/motion/path_run.hpp"

namespace crashreel {
namespace {

// A touch within this many seconds of a path's end is the impact that ends it.
constexpr double same_arrival = 0.02;

/// The vehicle that this one could have met, and the gap to it. Null if none is within 10 m.
std::pair<const Vehicle*, double> nearest_vehicle(const Scene& scene, const Vehicle& vehicle,
                                                  double time) {
  std::pair<const Vehicle*, double> nearest{nullptr, 10};
  const Pose own = vehicle.motion.nearest(time);
  for (const Vehicle& other : scene.vehicles) {
    const std::optional<Pose> pose = other.motion.at(time);
    if (&other == &vehicle || !pose || !can_meet(vehicle, other) || other.motion.start() >= time ||
        (pose->position - own.position).norm() > 50) {
      continue;
    }
    const double gap = gap_between(body_shape(vehicle), own, body_shape(other), *pose);
    if (gap < nearest.second) nearest = {&other, gap};
  }
  return nearest;
}

}  // namespace

double gap_between(const BodyShape& first, const Pose& first_pose, const BodyShape& second,
                   const Pose& second_pose) {
  const Transform to_first = first_pose.to_world().inverse() * second_pose.to_world();
  std::vector<Vec3> points = second.envelope;
  for (Vec3& point : points) point = to_first * point;
  return hull_distance(first.envelope, points);
}

std::size_t leading_unit(const Scene& scene, std::size_t vehicle) {
  while (scene.vehicles[vehicle].hitch) vehicle = scene.vehicles[vehicle].hitch->tower;
  return vehicle;
}

Arrival arrival_of(const Scene& scene, std::size_t vehicle, std::span<const Event> events) {
  const Motion& motion = scene.vehicles[vehicle].motion;
  const auto impact = std::ranges::find_if(events, [&](const Event& event) {
    return leading_unit(scene, event.vehicle) == leading_unit(scene, vehicle) &&
           event.kind == EventKind::collision && !event.with_cone;
  });
  const PathRun* run = motion.path_run();
  // What it touches on its way to rest is not what ended its path.
  if (impact != events.end() &&
      (run == nullptr || !run->runs_out || impact->time <= run->arrival + same_arrival)) {
    return {impact->time, true};
  }
  return {run != nullptr ? run->arrival : motion.end()};
}

Notes arrival_notes(const Scene& scene) {
  Notes notes;
  std::optional<std::vector<Event>> collisions;
  for (std::size_t index = 0; index < scene.vehicles.size() && notes.size() < 4; ++index) {
    const Vehicle& vehicle = scene.vehicles[index];
    const PathRun* run = vehicle.motion.path_run();
    if (run == nullptr || !run->runs_out || run->arrival <= vehicle.motion.start()) continue;
    if (!collisions) collisions = find_events(scene, EventKind::collision);
    const auto [time, is_impact] = arrival_of(scene, index, *collisions);
    if (is_impact && time < run->arrival - same_arrival) {
      notes.push_back(
          fmt::format("{} first touches something at {:.2f} s, {:.2f} m before the end of its path",
                      vehicle.name, time,
                      vehicle.motion.distance_at(run->arrival) - vehicle.motion.distance_at(time)));
    } else if (const auto [other, gap] = nearest_vehicle(scene, vehicle, run->arrival);
               !is_impact && other != nullptr) {
      notes.push_back(fmt::format(
          "{} arrives at {:g} s but is then {:.{}f} m from {}, so no collision is found there; end "
          "the paths where the bodies first touch",
          vehicle.name, run->arrival, gap, gap < 0.01 ? 4 : 2, other->name));
    }
  }
  return notes;
}

std::string legend_name(const Vehicle& vehicle) {
  const PathRun* run = vehicle.motion.path_run();
  const bool unsaid =
      run != nullptr && run->retiming && vehicle.name.find("what-if") == std::string::npos;
  return unsaid ? "what-if: " + vehicle.name : vehicle.name;
}

std::optional<std::size_t> original_of(const Scene& scene, std::size_t vehicle) {
  const PathRun* run = scene.vehicles[vehicle].motion.path_run();
  if (run == nullptr || !run->retiming) return std::nullopt;
  const auto found = std::ranges::find(scene.vehicles, run->retiming->original, &Vehicle::name);
  if (found == scene.vehicles.end()) return std::nullopt;
  return static_cast<std::size_t>(found - scene.vehicles.begin());
}

}  // namespace crashreel
