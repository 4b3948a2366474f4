#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "crashreel/scenes/events/contacts.hpp"
#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/events/finders.hpp"

namespace crashreel {
namespace {

// Roads that cross at different levels are further apart than this.
constexpr double least_overpass = 4;

// Two vehicles that may touch.
struct VehiclePair {
  const VehicleTrack* first;
  const VehicleTrack* second;

  // From the second's body axes to the first's.
  [[nodiscard]] Transform relative(double time) const {
    return first->pose(time).to_world().inverse() * second->pose(time).to_world();
  }

  [[nodiscard]] std::vector<Vec3> second_envelope(const Transform& to_first) const {
    std::vector<Vec3> points = second->shape->envelope;
    for (Vec3& point : points) point = to_first * point;
    return points;
  }

  // A quick test that finds most pairs which lie well inside each other.
  [[nodiscard]] bool cores_overlap(const Transform& to_first) const {
    const Box3& own = first->shape->core;
    const Box3& other = second->shape->core;
    if (own.isEmpty() || other.isEmpty()) return false;
    const Vec3 nearest = (to_first * other.center()).cwiseMax(own.min()).cwiseMin(own.max());
    return other.contains(to_first.inverse() * nearest);
  }

  [[nodiscard]] double gap(double time) const {
    const Transform to_first = relative(time);
    const double apart =
        second->shape->bounds.transformed(to_first).exteriorDistance(first->shape->bounds);
    if (apart > look_ahead / 2) return apart;
    if (cores_overlap(to_first)) return contact_gap(0);
    return contact_gap(hull_distance(first->shape->envelope, second_envelope(to_first)));
  }

  // As a trailer does on its tractor.
  [[nodiscard]] bool touches_from_the_start(double time) const {
    if (!first->appears_at(time) && !second->appears_at(time)) return false;
    const Pose a = first->pose(time);
    const Pose b = second->pose(time);
    return (a.velocity - b.velocity).dot((b.position - a.position).normalized()) < closing_speed;
  }

  [[nodiscard]] Meeting::Kind kind_of(const Interval& touch) const {
    const Motion& a = first->vehicle->motion;
    const Motion& b = second->vehicle->motion;
    const std::optional<double> height_a = a.altitude_at(touch.from);
    const std::optional<double> height_b = b.altitude_at(touch.from);
    // Two receivers can disagree by a bridge's height, so an impact on both outweighs it.
    if (height_a && height_b && std::abs(*height_a - *height_b) > least_overpass) {
      return shows_impact(a, touch) && shows_impact(b, touch) ? Meeting::Kind::collision
                                                              : Meeting::Kind::overpass;
    }
    const bool exact = !a.from_satellites() && !b.from_satellites();
    return exact || shows_impact(a, touch) || shows_impact(b, touch) ? Meeting::Kind::collision
                                                                     : Meeting::Kind::close_pass;
  }

  // The first's jolts that the second dealt it, and felt too, with the two just apart.
  [[nodiscard]] std::vector<double> blows_on_first(const Interval& near) const {
    const auto separation = [&](double time) -> Vec3 {
      return first->pose(time).rotation *
             hull_separation(first->shape->envelope, second_envelope(relative(time)));
    };
    std::vector<double> blows;
    auto jolt = std::ranges::lower_bound(first->jolts, near.from, {},
                                         [](const Jolt& each) { return each.during.from; });
    for (; jolt != first->jolts.end() && jolt->during.to <= near.to; ++jolt) {
      const Motion& other = second->vehicle->motion;
      if (!other.at(jolt->during.from) || !other.at(jolt->during.to)) continue;
      const auto blow = time_of_blow(*jolt, first->vehicle->motion, separation);
      if (blow && shows_impact(other, jolt->during)) blows.push_back(*blow);
    }
    return blows;
  }

  void add_meetings(std::vector<Meeting>& meetings, std::span<const SearchSpan> spans) const {
    const auto gap_at = [&](double time) { return gap(time); };
    const Interval near{spans.front().from, spans.back().to};
    std::vector<double> blows = blows_on_first(near);
    std::ranges::copy(VehiclePair{second, first}.blows_on_first(near), std::back_inserter(blows));
    double parted = -HUGE_VAL;
    for (const Interval& touch : find_touches(spans, gap_at, blows)) {
      const Interval apart{std::exchange(parted, touch.to), touch.from};
      if (touches_from_the_start(touch.from)) continue;
      Meeting meeting{first->index, second->index, touch.from, kind_of(touch)};
      if (meeting.kind == Meeting::Kind::collision) {
        const Vec2 away =
            in_plan(first->pose(touch.from).position - second->pose(touch.from).position);
        meeting.time = std::min(impact_time(first->vehicle->motion, {apart, away, gap_at}),
                                impact_time(second->vehicle->motion, {apart, -away, gap_at}));
        meeting.angle_uncertain =
            leaves_angle_uncertain(first->vehicle->motion, meeting.time, gap_at) ||
            leaves_angle_uncertain(second->vehicle->motion, meeting.time, gap_at);
        meeting.contact =
            first->pose(touch.from).to_world() *
            touching_point(first->shape->envelope, second_envelope(relative(touch.from)));
      }
      meetings.push_back(meeting);
    }
  }
};

}  // namespace

std::vector<Meeting> find_meetings(std::span<const VehicleTrack> tracks,
                                   const TrafficIndex& traffic) {
  std::vector<std::vector<Meeting>> found(tracks.size());
  tbb::parallel_for(std::size_t{0}, tracks.size(), [&](std::size_t index) {
    const VehicleTrack& first = tracks[index];
    if (first.vehicle->ghost) return;
    std::map<std::size_t, std::vector<SearchSpan>> spans;
    for (const SweptBounds& bounds : first.swept) {
      for (const auto& [other, its_bounds] : traffic.near(bounds.box, {bounds.from, bounds.to})) {
        if (other->index <= index || !have_events(*first.vehicle, *other->vehicle)) continue;
        const SearchSpan span = span_between(bounds, *its_bounds);
        if (span.from < span.to) spans[other->index].push_back(span);
      }
    }
    for (const auto& [other, near] : spans) {
      VehiclePair{&first, &tracks[other]}.add_meetings(found[index], near);
    }
  });
  std::vector<Meeting> meetings;
  for (const auto& some : found) meetings.insert(meetings.end(), some.begin(), some.end());
  return meetings;
}

std::vector<Event> meeting_events(std::span<const VehicleTrack> tracks,
                                  std::span<const Meeting> meetings) {
  std::vector<Event> events;
  for (const Meeting& meeting : meetings) {
    if (meeting.kind == Meeting::Kind::overpass) continue;
    const auto add = [&](const VehicleTrack& own, const VehicleTrack& other) {
      Event event{meeting.time, own.index, EventKind::close_pass, other.vehicle->name};
      if (meeting.kind == Meeting::Kind::collision) {
        const Pose a = own.pose(meeting.time);
        const Pose b = other.pose(meeting.time);
        event.kind = EventKind::collision;
        event.speed = a.velocity.norm();
        event.angle =
            angle_between(travel_direction(a, a.velocity), travel_direction(b, b.velocity));
        event.contact = meeting.contact;
        event.angle_uncertain = meeting.angle_uncertain;
      }
      events.push_back(std::move(event));
    };
    add(tracks[meeting.first], tracks[meeting.second]);
    add(tracks[meeting.second], tracks[meeting.first]);
  }
  return events;
}

}  // namespace crashreel
