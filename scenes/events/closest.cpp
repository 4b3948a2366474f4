#include <algorithm>
#include <cmath>

#include "crashreel/scenes/events/arrival.hpp"
#include "crashreel/scenes/events/finders.hpp"

namespace crashreel {
namespace {

struct NearestApproach {
  double time = 0;
  double distance = HUGE_VAL;
};

/// The first of the evenly spaced times at which the two bodies are nearest, while both are there.
NearestApproach nearest_among(const VehicleTrack& first, const VehicleTrack& second,
                              const Interval& interval, int steps) {
  NearestApproach nearest;
  for (int step = 0; step <= steps && nearest.distance > 0; ++step) {
    const double time = std::lerp(interval.from, interval.to, static_cast<double>(step) / steps);
    const std::optional<Pose> a = first.vehicle->motion.at(time);
    const std::optional<Pose> b = second.vehicle->motion.at(time);
    if (!a || !b) continue;
    const double reach = first.shape->radius + second.shape->radius;
    if ((a->position - b->position).norm() - reach >= nearest.distance) continue;
    const double distance = gap_between(*first.shape, *a, *second.shape, *b);
    if (distance < nearest.distance - 1e-6 || distance == 0) nearest = {time, distance};
  }
  return nearest;
}

NearestApproach nearest_approach(const VehicleTrack& first, const VehicleTrack& second) {
  const Motion& a = first.vehicle->motion;
  const Motion& b = second.vehicle->motion;
  const Interval shared{std::max(a.start(), b.start()), std::min(a.end(), b.end())};
  if (shared.from > shared.to) return {};
  double step = 0.01;
  NearestApproach nearest =
      nearest_among(first, second, shared, static_cast<int>((shared.to - shared.from) / step) + 1);
  for (int round = 0; round < 3 && std::isfinite(nearest.distance); ++round, step /= 10) {
    const NearestApproach finer =
        nearest_among(first, second, {nearest.time - step, nearest.time + step}, 20);
    if (finer.distance <= nearest.distance) nearest = finer;
  }
  return nearest;
}

}  // namespace

std::vector<Event> closest_events(const Scene& scene, std::span<const VehicleTrack> tracks) {
  return for_each_track(tracks, [&](const VehicleTrack& copy) {
    std::vector<Event> events;
    const std::optional<std::size_t> original = original_of(scene, leading_unit(scene, copy.index));
    if (!original) return events;
    for (const VehicleTrack& other : tracks) {
      // A copy starts inside its original, and inside the other copies of that.
      const std::size_t leader = leading_unit(scene, other.index);
      if (original_of(scene, leader).value_or(leader) == original) continue;
      const NearestApproach nearest = nearest_approach(copy, other);
      if (!std::isfinite(nearest.distance)) continue;
      Event& event = events.emplace_back(
          Event{nearest.time, copy.index, EventKind::closest, other.vehicle->name});
      event.distance = nearest.distance;
      event.speed = copy.pose(nearest.time).velocity.norm();
    }
    return events;
  });
}

}  // namespace crashreel
