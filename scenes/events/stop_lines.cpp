#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/scenes/events/finders.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

// A front that wavers over the line, as a noisy one does while it waits, passes it only once.
constexpr double least_retreat = 1;
// More than a lorry's centre of gravity is above its road, and less than a bridge is.
constexpr double stop_line_headroom = 3;
constexpr double stop_line_step = 0.1;

// One vehicle near one signal's line.
struct StopLinePassage {
  const VehicleTrack& track;
  const Signal& signal;
  std::vector<Vec2> line{};

  // The middle of the front bumper.
  [[nodiscard]] Vec3 front(double time) const {
    return track.pose(time).to_world() * Vec3(track.vehicle->dimensions.front(), 0, 0);
  }

  // How far the front is past the line, the way that the head's traffic goes.
  [[nodiscard]] double past(double time) const {
    const Vec2 place = in_plan(front(time));
    const NearestLeg nearest = nearest_leg(line, place);
    const Vec2 normal = nearest.direction.unitOrthogonal();
    return normal.dot(place - nearest.point) *
           (normal.dot(in_plan(signal.head.linear().col(0))) < 0 ? 1 : -1);
  }

  // As against passing beyond its ends, or on another level.
  [[nodiscard]] bool on_line(double time) const {
    const Vec3 place = front(time);
    return (nearest_leg(line, in_plan(place)).point - in_plan(place)).norm() < 0.01 &&
           std::abs(place.z() - signal.stop_line.front().z()) < stop_line_headroom;
  }

  [[nodiscard]] Event event_at(double time) const {
    const SignalPhase phase = phase_at(signal, time);
    Event event{time, track.index, EventKind::stop_line, signal.name,
                track.pose(time).velocity.norm()};
    event.state = phase.state;
    if (phase.state.aspect == Aspect::unknown || std::isinf(phase.from)) return event;
    event.since = time - phase.from;
    event.from_start =
        phase_at(signal, std::nextafter(phase.from, -HUGE_VAL)).state == SignalState{};
    return event;
  }

  void add_events(std::vector<Event>& events, const Interval& near) const {
    const auto steps = static_cast<std::int64_t>(std::ceil((near.to - near.from) / stop_line_step));
    double before = near.from;
    bool behind = past(before) <= 0;
    bool has_passed = false;
    for (std::int64_t step = 1; step <= steps; ++step) {
      const double after =
          std::lerp(near.from, near.to, static_cast<double>(step) / static_cast<double>(steps));
      const double distance = past(after);
      if (behind && distance > 0 && !has_passed) {
        const double time = change_between(before, after, [&](double at) { return past(at) > 0; });
        has_passed = on_line(time) && (!signal.appears || time >= signal.appears->seconds);
        if (has_passed) events.push_back(event_at(time));
      }
      if (distance < -least_retreat) has_passed = false;
      behind = distance <= 0;
      before = after;
    }
  }
};

}  // namespace

std::vector<Event> stop_line_events(const Site& site, std::span<const VehicleTrack> tracks) {
  std::vector<const Signal*> signals;
  std::vector<Box3> boxes;
  for (const Signal& signal : site.signals) {
    if (signal.stop_line.empty()) continue;
    signals.push_back(&signal);
    Box3& box = boxes.emplace_back();
    for (const Vec3& point : signal.stop_line) box.extend(point);
  }
  if (signals.empty()) return {};
  const BoxTree tree(boxes);
  return for_each_track(tracks, [&](const VehicleTrack& track) {
    std::vector<Event> events;
    if (track.vehicle->dimensions.type == VehicleType::pedestrian) return events;
    std::map<std::uint32_t, std::vector<Interval>> nearby;
    for (const SweptBounds& bounds : track.swept) {
      for (const std::uint32_t i : tree.meeting(bounds.box))
        nearby[i].push_back({bounds.from, bounds.to});
    }
    for (const auto& [i, intervals] : nearby) {
      StopLinePassage passage{track, *signals[i]};
      for (const Vec3& point : signals[i]->stop_line) passage.line.push_back(in_plan(point));
      for (const Interval& near : merge_intervals(intervals, 0)) passage.add_events(events, near);
    }
    return events;
  });
}

}  // namespace crashreel
