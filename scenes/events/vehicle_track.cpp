#include "crashreel/scenes/events/vehicle_track.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/motion/samples.hpp"

namespace crashreel {
namespace {

constexpr double closest_rows = 0.0039;
constexpr double longest_sweep = 1;
constexpr double furthest_sweep = 12;

// With an allowance for the curve between samples.
double speed_bound(const Box3& velocities, double turning_speed) {
  const double fastest = velocities.min().cwiseAbs().cwiseMax(velocities.max().cwiseAbs()).norm();
  return 1.2 * (fastest + turning_speed) + 0.1;
}

// `change` is that of the velocity over the step.
void add_jolts(VehicleTrack& track, const Interval& step, const Vec3& change) {
  const Motion& motion = track.vehicle->motion;
  const std::span<const double> impacts = motion.impacts();
  const std::span<const double> within(std::ranges::lower_bound(impacts, step.from),
                                       std::ranges::lower_bound(impacts, step.to));
  for (const double impact : within) {
    track.jolts.push_back(
        {{impact, impact}, in_plan(motion.velocity_after(impact) - track.pose(impact).velocity)});
  }
  const double duration = step.to - step.from;
  if (within.empty() && duration > pulse_resolving_step &&
      in_plan(change).norm() > hardest_tyre_acceleration * duration) {
    track.jolts.push_back({step, in_plan(change)});
  }
}

void add_swept_bounds(VehicleTrack& track, std::span<const double> times) {
  double time = times.front();
  Pose pose = track.pose(time);
  SweptBounds bounds{time, time, Box3(pose.position), Box3(pose.velocity)};
  const auto close = [&] {
    const double margin = track.shape->radius + 0.3;
    bounds.box = {bounds.box.min().array() - margin, bounds.box.max().array() + margin};
    track.swept.push_back(bounds);
    bounds = {time, time, Box3(pose.position), Box3(pose.velocity)};
  };
  for (std::size_t row = 1; row < times.size(); ++row) {
    // The way curves between rows that are far apart.
    const double interval = times[row] - times[row - 1];
    const int parts = static_cast<int>(std::min(std::ceil(interval / 0.21), 16.0));
    for (int part = 1; part <= parts; ++part) {
      if (time - bounds.from >= longest_sweep || bounds.box.sizes().norm() >= furthest_sweep)
        close();
      const double next = std::lerp(times[row - 1], times[row], static_cast<double>(part) / parts);
      const Pose after = track.pose(next);
      // For a small turn, this norm is its angle times the root of 2.
      const double turn = (after.rotation - pose.rotation).norm() / std::sqrt(2);
      bounds.turning_speed =
          std::max(bounds.turning_speed, track.shape->radius * turn / (next - time));
      bounds.velocities.extend(after.velocity)
          .extend((after.position - pose.position) / (next - time));
      bounds.box.extend(after.position);
      add_jolts(track, {time, next}, after.velocity - pose.velocity);
      bounds.to = time = next;
      pose = after;
    }
  }
  close();
}

Box3 plan_and_time(const Box3& box, const Interval& interval) {
  return {at_height(in_plan(box.min()), interval.from), at_height(in_plan(box.max()), interval.to)};
}

const std::vector<double>& visit_at(const VehicleTrack& track, double time) {
  return *std::partition_point(track.visits.begin(), track.visits.end() - 1,
                               [&](const auto& visit) { return visit.back() < time; });
}

}  // namespace

std::vector<double> thinned_times(std::span<const double> times, double least_step) {
  std::vector<double> kept{times.front()};
  for (const double time : times.subspan(1)) {
    if (time - kept.back() >= least_step || time == times.back()) kept.push_back(time);
  }
  return kept;
}

SearchSpan SweptBounds::span() const { return {from, to, speed_bound(velocities, turning_speed)}; }

SearchSpan span_between(const SweptBounds& first, const SweptBounds& second) {
  const Box3 relative(first.velocities.min() - second.velocities.max(),
                      first.velocities.max() - second.velocities.min());
  return {std::max(first.from, second.from), std::min(first.to, second.to),
          speed_bound(relative, first.turning_speed + second.turning_speed)};
}

bool VehicleTrack::appears_at(double time) const { return visit_at(*this, time).front() == time; }
bool VehicleTrack::vanishes_at(double time) const { return visit_at(*this, time).back() == time; }

std::vector<VehicleTrack> vehicle_tracks(const Scene& scene) {
  std::vector<VehicleTrack> tracks;
  std::map<const VehicleShape*, Lazy<std::shared_ptr<const BodyShape>>> shapes;
  for (const Vehicle& vehicle : scene.vehicles) {
    tracks.push_back({tracks.size(), &vehicle});
    shapes.try_emplace(vehicle.shape.get());
  }
  const bool alone = tracks.size() == 1 && scene.site->objects.empty() && scene.site->zones.empty();
  tbb::parallel_for_each(tracks, [&](VehicleTrack& track) {
    const Vehicle& vehicle = *track.vehicle;
    track.shape = shapes.at(vehicle.shape.get()).made_by([&] {
      return std::make_shared<const BodyShape>(body_shape(vehicle));
    });
    for (const std::span<const double> visit : vehicle.motion.visits()) {
      track.visits.push_back(thinned_times(visit, closest_rows));
      if (!alone) add_swept_bounds(track, track.visits.back());
    }
  });
  return tracks;
}

bool can_meet(const Vehicle& first, const Vehicle& second) {
  return !first.ghost && !second.ghost &&
         (first.run == second.run || first.run == 0 || second.run == 0);
}

TrafficIndex::TrafficIndex(std::span<const VehicleTrack> tracks) {
  std::vector<Box3> boxes;
  for (const VehicleTrack& track : tracks) {
    if (track.vehicle->ghost) continue;
    for (const SweptBounds& bounds : track.swept) {
      boxes.push_back(plan_and_time(bounds.box, {bounds.from, bounds.to}));
      entries_.push_back({&track, &bounds});
    }
  }
  tree_ = BoxTree(boxes);
}

std::vector<TrafficIndex::Entry> TrafficIndex::near(const Box3& box,
                                                    const Interval& interval) const {
  std::vector<Entry> found;
  for (const std::uint32_t entry : tree_.meeting(plan_and_time(box, interval))) {
    found.push_back(entries_[entry]);
  }
  return found;
}

}  // namespace crashreel
