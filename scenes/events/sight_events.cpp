#include <algorithm>
#include <cmath>
#include <map>
#include <set>

#include "crashreel/scenes/events/finders.hpp"
#include "crashreel/scenes/events/opaque_body.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

// The pairs in a crowd grow as its square. So in one larger than this, each driver's lines are
// followed only to the first few vehicles that it meets, and only until they collide.
constexpr std::size_t most_who_all_look = 10;
constexpr std::size_t most_met = 3;
constexpr double furthest_sight = 1000;
// A line that is closed for less than this, as by a passing pole, stays open.
constexpr double shortest_closure = 0.1;
constexpr double look_interval = 0.04;
// Long tapes are looked at less often, to keep to about this many looks in all...
constexpr double most_looks = 400'000;
// ...but never in this many seconds before the two collide.
constexpr double approach = 30;
// What a rider hits within this of leaving their machine is part of the same crash.
constexpr double handover_time = 1;

// Answers whether one vehicle's driver has a line to another. Any thread may ask.
class LinesOfSight {
 public:
  LinesOfSight(const Site& site, std::span<const VehicleTrack> tracks, const TrafficIndex& traffic)
      : sight_(site), traffic_(&traffic) {
    for (const VehicleTrack& track : tracks) bodies_.try_emplace(track.shape.get());
  }

  // To any point of the other's body that is in view, or to the nearest.
  [[nodiscard]] std::optional<SightLine> line(const VehicleTrack& looker, const VehicleTrack& other,
                                              double time, bool nearest = false) const {
    const OpaqueBody& own = body_of(looker);
    const Transform from_own = looker.pose(time).to_world();
    const Transform to_own = from_own.inverse();
    const Transform from_other = other.pose(time).to_world();
    const Vec3 eye = from_own * own.eye();
    std::vector<Vec3> targets = other.shape->skin;
    for (Vec3& target : targets) target = from_other * target;
    if (nearest) {
      std::ranges::stable_sort(targets, {},
                               [&](const Vec3& point) { return (point - eye).norm(); });
    }
    std::vector<Obstacle> between = obstacles(looker, other, time, eye, from_other.translation());
    const std::optional<Vec3> seen = sight_.first_seen(eye, targets, time, [&](const Vec3& target) {
      if (own.hides_from_driver(to_own * target)) return true;
      const auto blocker = std::ranges::find_if(between, [&](const Obstacle& obstacle) {
        return obstacle.body->blocks(obstacle.to_body * eye, obstacle.to_body * target);
      });
      if (blocker == between.end()) return false;
      std::iter_swap(blocker, between.begin());  // It most likely hides the next point too.
      return true;
    });
    if (!seen) return std::nullopt;
    return SightLine{eye, *seen};
  }

 private:
  struct Obstacle {
    const OpaqueBody* body;
    Transform to_body;
  };

  [[nodiscard]] const OpaqueBody& body_of(const VehicleTrack& track) const {
    return bodies_.at(track.shape.get()).of(*track.vehicle, *track.shape);
  }

  // The third vehicles that are near the line from the eye to the other's centre.
  [[nodiscard]] std::vector<Obstacle> obstacles(const VehicleTrack& looker,
                                                const VehicleTrack& other, double time,
                                                const Vec3& eye, const Vec3& centre) const {
    const auto widened = [&](const Box3& box) {
      return Box3(box.min().array() - other.shape->radius, box.max().array() + other.shape->radius);
    };
    std::vector<Obstacle> found;
    for (const auto& [third, bounds] :
         traffic_->near(widened(Box3(eye).extend(centre)), {time, time})) {
      if (third == &looker || third == &other || !can_meet(*third->vehicle, *looker.vehicle) ||
          !can_meet(*third->vehicle, *other.vehicle) ||
          !line_meets_box(widened(bounds->box), eye, centre)) {
        continue;
      }
      found.push_back({&body_of(*third), third->pose(time).to_world().inverse()});
    }
    return found;
  }

  Sight sight_;
  const TrafficIndex* traffic_;
  std::map<const BodyShape*, Lazy<OpaqueBody>> bodies_;
};

// A vehicle to which a driver's line of sight is followed.
struct SightTarget {
  std::optional<double> collision{};  // The first between the two.
  std::vector<Interval> shared{};     // While both are present and within range.
};

using SightTargets = std::map<std::size_t, SightTarget>;

std::vector<Interval> shared_times(const VehicleTrack& first, const VehicleTrack& second,
                                   double until) {
  std::vector<Interval> shared;
  for (auto a = first.swept.begin(), b = second.swept.begin();
       a != first.swept.end() && b != second.swept.end(); ++(a->to < b->to ? a : b)) {
    const Interval both{std::max(a->from, b->from), std::min({a->to, b->to, until})};
    if (both.from < both.to && a->box.exteriorDistance(b->box) < furthest_sight) {
      shared.push_back(both);
    }
  }
  return merge_intervals(shared, 0);
}

// For each driver, by the other vehicle's index.
std::vector<SightTargets> sight_targets(std::span<const VehicleTrack> tracks,
                                        std::span<const Meeting> meetings) {
  std::vector<std::size_t> solid;
  for (const VehicleTrack& track : tracks) {
    if (!track.vehicle->ghost) solid.push_back(track.index);
  }
  const bool crowded = solid.size() > most_who_all_look;
  std::vector<Meeting> in_order(meetings.begin(), meetings.end());
  std::ranges::stable_sort(in_order, {}, &Meeting::time);
  std::vector<SightTargets> targets(tracks.size());
  std::set<std::pair<std::size_t, std::size_t>> on_other_levels;
  for (const Meeting& meeting : in_order) {
    for (const auto& [looker, other] :
         {std::pair(meeting.first, meeting.second), std::pair(meeting.second, meeting.first)}) {
      if (meeting.kind == Meeting::Kind::overpass) {
        on_other_levels.emplace(looker, other);
      } else if (!crowded || targets[looker].size() < most_met) {
        std::optional<double>& collision = targets[looker][other].collision;
        if (!collision && meeting.kind == Meeting::Kind::collision) collision = meeting.time;
      }
    }
  }
  if (crowded) solid.clear();
  for (const std::size_t looker : solid) {
    for (const std::size_t other : solid) {
      // Tracks on different levels are drawn on one, where any line between them would be false.
      if (other != looker && have_events(*tracks[looker].vehicle, *tracks[other].vehicle) &&
          !on_other_levels.contains({looker, other})) {
        targets[looker].try_emplace(other);
      }
    }
  }
  for (const VehicleTrack& looker : tracks) {
    const VehicleType type = looker.vehicle->dimensions.type;
    const Motion& motion = looker.vehicle->motion;
    // Simulators log cones and walls as boxes that never move.
    const bool fixture = type == VehicleType::box && motion.distance_at(motion.end()) < 0.01;
    if (looker.vehicle->hitch || is_towed(type) || fixture) targets[looker.index].clear();
    // A thrown rider looks for no one, and matters only to a driver who goes on to run over them.
    if (looker.vehicle->rode) targets[looker.index].clear();
    std::erase_if(targets[looker.index], [&](const auto& entry) {
      const Vehicle& other = *tracks[entry.first].vehicle;
      return other.rode && !(entry.second.collision > other.motion.start() + handover_time);
    });
    for (auto& [other, target] : targets[looker.index]) {
      target.shared = shared_times(looker, tracks[other],
                                   crowded ? target.collision.value_or(HUGE_VAL) : HUGE_VAL);
    }
  }
  return targets;
}

// When `is_open` holds within `shared`. It holds at both ends of each interval.
std::vector<Interval> open_intervals(const Interval& shared, std::optional<double> collision,
                                     double interval, const std::function<bool(double)>& is_open) {
  std::vector<Interval> found;
  bool open = is_open(shared.from);
  if (open) found.push_back(shared);
  for (double time = shared.from; time < shared.to;) {
    double next = time + interval;
    if (collision && time < *collision) {
      next = std::min(next, std::max(time + look_interval, *collision - approach));
    }
    next = std::clamp(next, std::nextafter(time, shared.to), shared.to);
    if (is_open(next) != open) {
      open = !open;
      if (open) {
        found.push_back({change_between(time, next, is_open), shared.to});
      } else {
        // Searching backward in time ends on the last open instant, not the first closed one.
        found.back().to =
            -change_between(-next, -time, [&](double back) { return is_open(-back); });
      }
    }
    time = next;
  }
  return merge_intervals(found, shortest_closure);
}

void add_sight_events(std::vector<Event>& events, const LinesOfSight& lines,
                      const VehicleTrack& looker, const VehicleTrack& other,
                      const SightTarget& target, double interval) {
  const auto add = [&](double time, EventKind kind) {
    Event event{time, looker.index, kind, other.vehicle->name};
    event.sight = lines.line(looker, other, time, true);
    if (event.sight && target.collision && *target.collision >= time) {
      event.sight->time_to_collision = *target.collision - time;
    }
    event.from_start =
        kind == EventKind::sighted && (looker.appears_at(time) || other.appears_at(time));
    events.push_back(std::move(event));
  };
  const auto is_open = [&](double time) { return lines.line(looker, other, time).has_value(); };
  for (const Interval& shared : target.shared) {
    for (const auto& [from, to] : open_intervals(shared, target.collision, interval, is_open)) {
      add(from, EventKind::sighted);
      if (to < shared.to) add(to, EventKind::hidden);
    }
  }
}

}  // namespace

std::vector<Event> sight_events(const Site& site, std::span<const VehicleTrack> tracks,
                                const TrafficIndex& traffic, std::span<const Meeting> meetings) {
  const std::vector<SightTargets> targets = sight_targets(tracks, meetings);
  double seconds = 0;
  for (const SightTargets& of_one : targets) {
    for (const auto& [other, target] : of_one) {
      for (const Interval& shared : target.shared) seconds += shared.to - shared.from;
    }
  }
  const double interval = std::max(look_interval, seconds / most_looks);
  const LinesOfSight lines(site, tracks, traffic);
  return for_each_track(tracks, [&](const VehicleTrack& looker) {
    std::vector<Event> events;
    for (const auto& [other, target] : targets[looker.index]) {
      add_sight_events(events, lines, looker, tracks[other], target, interval);
    }
    return events;
  });
}

}  // namespace crashreel
