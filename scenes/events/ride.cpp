#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <string_view>

#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/events/finders.hpp"
#include "crashreel/scenes/events/surfaces.hpp"
#include "crashreel/scenes/motion/footing.hpp"
#include "crashreel/scenes/motion/sampling.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

constexpr double off_the_ground = 0.02;
constexpr double lowest_flight = 0.05;
constexpr double shortest_flight = 0.1;
constexpr double shortest_landing = 0.05;

constexpr double scraping_gap = 0.005;
constexpr double scraping_pause = 0.3;
// A point of the body may be this far into a ramp or a solid's top and still be on it.
constexpr double deepest_scrape = 0.25;

constexpr double righted = 0.5;  // The z of the up axis at 60°.

constexpr double resting_speed = 0.1;
constexpr double moving_speed = 0.5;
constexpr double shortest_rest = 1;

// How a vehicle stands at one instant.
struct Stance {
  double time = 0;
  double wheel_gap = 0;  // Of the lowest wheel, if the vehicle can leave the ground.
  double body_gap = HUGE_VAL;
  const SiteObject* under_body = nullptr;
  double up = 1;
  double speed = 0;
  Vec3 nose = Vec3::Zero();  // One metre ahead, which moves when it spins on the spot.
};

using StanceTest = bool (*)(const Stance&);

// One unbroken visit of one vehicle.
class Ride {
 public:
  Ride(const Surfaces& surfaces, const VehicleTrack& track, std::span<const double> times,
       bool may_fly, bool may_scrape)
      : surfaces_(&surfaces), track_(&track), may_fly_(may_fly), may_scrape_(may_scrape) {
    rows_.resize(times.size());
    tbb::parallel_for(std::size_t{0}, times.size(),
                      [&](std::size_t i) { rows_[i] = at(times[i]); });
  }

  [[nodiscard]] double start() const { return rows_.front().time; }
  [[nodiscard]] double end() const { return rows_.back().time; }

  [[nodiscard]] const Motion& motion() const { return track_->vehicle->motion; }

  [[nodiscard]] Stance at(double time) const {
    const Pose pose = motion().smoothed(time);
    Stance stance{.time = time,
                  .up = pose.rotation(2, 2),
                  .speed = pose.velocity.norm(),
                  .nose = pose.position + pose.rotation.col(0)};
    if (may_fly_) {
      stance.wheel_gap = surfaces_->least_clearance(track_->vehicle->dimensions, pose, time).gap;
    }
    if (!may_scrape_) return stance;
    // Someone on their feet touches the ground with nothing else, even at a kerb.
    if (pose.wheels.empty() && stance.up > righted) return stance;
    // A lean that was derived from the path is no evidence of a scrape.
    if (is_two_wheeler(track_->vehicle->dimensions.type) && stance.up > righted &&
        !motion().angles_recorded()[0] && !motion().angles_recorded()[1]) {
      return stance;
    }
    const BodyShape& shape = *track_->shape;
    std::span<const Vec3> points = shape.shell;
    const Vec2 place = in_plan(pose.position);
    if (surfaces_->level({place.array() - shape.radius, place.array() + shape.radius})) {
      points = {&furthest_along(points, -pose.rotation.row(2).transpose()), 1};
    }
    for (const Vec3& local : points) {
      const Vec3 point = pose.position + pose.rotation * local;
      const Support support = surfaces_->under(point + deepest_scrape * Vec3::UnitZ(), time);
      if (support.gap_to(point) >= stance.body_gap) continue;
      stance.body_gap = support.gap_to(point);
      stance.under_body = support.object;
    }
    // A person or a two-wheeler that is lying down is on the ground, whatever its feet or tyres do.
    if (balances(track_->vehicle->dimensions.type)) {
      stance.wheel_gap = std::min(stance.wheel_gap, stance.body_gap);
    }
    return stance;
  }

  [[nodiscard]] std::span<const Stance> rows(double from, double to) const {
    return {std::ranges::lower_bound(rows_, from, {}, &Stance::time),
            std::ranges::upper_bound(rows_, to, {}, &Stance::time)};
  }

  [[nodiscard]] std::vector<Interval> intervals(StanceTest holds) const {
    std::vector<Interval> found;
    if (holds(rows_.front())) found.push_back({start(), end()});
    for (std::size_t i = 1; i < rows_.size(); ++i) {
      const bool now = holds(rows_[i]);
      if (now == holds(rows_[i - 1])) continue;
      const double change = change_between(rows_[i - 1].time, rows_[i].time,
                                           [&](double time) { return holds(at(time)) == now; });
      if (now) {
        found.push_back({change, end()});
      } else {
        found.back().to = change;
      }
    }
    return found;
  }

  [[nodiscard]] bool ever(double from, double to, StanceTest holds) const {
    return std::ranges::any_of(rows(from, to), holds);
  }

  [[nodiscard]] Event event(double time, EventKind kind, const SiteObject* object = nullptr) const {
    return {time, track_->index, kind, object != nullptr ? object->name : ""};
  }

  // What the lowest wheel is over.
  [[nodiscard]] const SiteObject* landing_place(double time) const {
    const Pose pose = track_->pose(time);
    return surfaces_
        ->under(surfaces_->least_clearance(track_->vehicle->dimensions, pose, time).center, time)
        .object;
  }

 private:
  const Surfaces* surfaces_;
  const VehicleTrack* track_;
  bool may_fly_;
  bool may_scrape_;
  std::vector<Stance> rows_;
};

// Heights that drift, or ground that lies too low, leave a gap under the wheels with no fall.
bool falls_or_tips(const Ride& ride, const Interval& flight) {
  constexpr double window = 0.05;
  const auto rows = static_cast<double>(ride.rows(flight.from, flight.to).size());
  const double step = std::max(window, (flight.to - flight.from) / (4 * rows + 50));
  for (double since = 0; since + window <= flight.to - flight.from; since += step) {
    const Pose pose = ride.motion().nearest(flight.from + since);
    const Pose soon = ride.motion().nearest(flight.from + since + window);
    if (pose.rotation(2, 2) < righted || falls_freely(pose, soon, window)) return true;
  }
  return false;
}

bool is_filled_in(const Vehicle& vehicle, std::string_view name) {
  return origin_of_channel(vehicle.motion, name) == ChannelOrigin::filled_in;
}

bool follows_the_ground(const Vehicle& vehicle) {
  return is_filled_in(vehicle, "z") && is_filled_in(vehicle, "roll") &&
         is_filled_in(vehicle, "pitch");
}

// Without recorded heights, a step in the ground or a person's fall would pass for a flight.
bool can_leave_the_ground(const Vehicle& vehicle) {
  return balances(vehicle.dimensions.type) ? !is_filled_in(vehicle, "z")
                                           : !follows_the_ground(vehicle);
}

void add_flights(std::vector<Event>& events, const Ride& ride) {
  auto flights = ride.intervals([](const Stance& now) { return now.wheel_gap > off_the_ground; });
  std::erase_if(flights, [&](const Interval& flight) {
    return flight.to - flight.from < shortest_flight ||
           !ride.ever(flight.from, flight.to,
                      [](const Stance& now) { return now.wheel_gap > lowest_flight; });
  });
  for (const auto& [from, to] : merge_intervals(flights, shortest_landing)) {
    if (!falls_or_tips(ride, {from, to})) continue;
    if (from > ride.start()) events.push_back(ride.event(from, EventKind::airborne));
    if (to < ride.end()) {
      events.push_back(ride.event(to, EventKind::landing, ride.landing_place(to)));
    }
  }
}

void add_body_contacts(std::vector<Event>& events, const Ride& ride) {
  const auto scrapes =
      ride.intervals([](const Stance& now) { return now.body_gap <= scraping_gap; });
  double last_touch = -HUGE_VAL;
  for (const auto& [from, to] : merge_intervals(scrapes, scraping_pause)) {
    // A body that rocks on the ground has not left it.
    const bool was_clear =
        ride.ever(last_touch, from, [](const Stance& now) { return now.body_gap > lowest_flight; });
    if (was_clear) {
      events.push_back(ride.event(from, EventKind::body_contact, ride.at(from).under_body));
    }
    last_touch = to;
  }
}

void add_rollovers(std::vector<Event>& events, const Ride& ride) {
  double last_over = ride.start();
  bool first = true;
  for (const auto& [from, to] : ride.intervals([](const Stance& now) { return now.up < 0; })) {
    const bool came_back =
        first || ride.ever(last_over, from, [](const Stance& now) { return now.up > righted; });
    if (came_back && from > ride.start()) events.push_back(ride.event(from, EventKind::rollover));
    last_over = to;
    first = false;
  }
}

bool stays_still(const Ride& ride, double from) {
  const auto rows = ride.rows(from, from + shortest_rest);
  // Where the positions are noisy, the yaw is likely to be too.
  const double noise = 5 * ride.motion().position_noise();
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const double limit = moving_speed * (rows[i].time - rows[i - 1].time) + noise;
    if (rows[i].speed > moving_speed || (rows[i].nose - rows[i - 1].nose).norm() > limit) {
      return false;
    }
  }
  // A tape that ends sooner must end at rest.
  return from + shortest_rest <= ride.end() || rows.back().speed < resting_speed;
}

void add_rests(std::vector<Event>& events, const Ride& ride) {
  double checked = ride.start();
  bool moved = false;
  for (const Interval& slow :
       ride.intervals([](const Stance& now) { return now.speed < resting_speed; })) {
    moved = moved || ride.ever(checked, slow.from,
                               [](const Stance& now) { return now.speed > moving_speed; });
    checked = slow.from;
    if (!moved) continue;
    // It may go on spinning after its centre has stopped.
    for (double time = slow.from; moved && time <= slow.to;
         time += std::max(0.02, (time - slow.from) / 50)) {
      moved = !stays_still(ride, time);
      if (!moved) events.push_back(ride.event(time, EventKind::rest));
    }
  }
}

}  // namespace

std::vector<Event> ride_events(const Site& site, std::span<const VehicleTrack> tracks) {
  const Surfaces surfaces(site);
  return for_each_track(tracks, [&](const VehicleTrack& track) {
    std::vector<Event> events;
    const bool may_fly = can_leave_the_ground(*track.vehicle);
    // A pose that was filled in, touching ground that was inferred, is evidence of nothing.
    const bool may_scrape =
        !site.ground_inferred || !site.objects.empty() || !follows_the_ground(*track.vehicle);
    for (const std::vector<double>& visit : track.visits) {
      // Only rest is then left to find, which lasts far longer than a flight or a scrape.
      const bool only_rests = !may_fly && !may_scrape;
      const Ride ride(surfaces, track, thinned_times(visit, only_rests ? shortest_rest / 10 : 0),
                      may_fly, may_scrape);
      if (may_fly) add_flights(events, ride);
      add_body_contacts(events, ride);
      // One who balances only falls over, which is a body contact.
      if (!balances(track.vehicle->dimensions.type)) add_rollovers(events, ride);
      add_rests(events, ride);
    }
    return events;
  });
}

}  // namespace crashreel
