#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "crashreel/scenes/events/contacts.hpp"
#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/events/crossings.hpp"
#include "crashreel/scenes/events/finders.hpp"
#include "crashreel/scenes/events/site_faces.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

double angle_to_line(const Vec2& way, const Vec2& line) {
  const double angle = angle_between(way, line);
  return std::min(angle, pi - angle);
}

bool follows_from(double crossing, const Interval& touch) {
  return crossing >= touch.from && crossing <= touch.to + collision_pause;
}

// One vehicle against one object.
struct Encounter {
  const SiteFaces* faces;
  const VehicleTrack* track;
  const SiteObject* object;

  struct Nearest {
    double distance = look_ahead;
    // Of the touched face that it is closing on fastest, or else from the nearest point.
    Vec3 normal = Vec3::Zero();
    // Of the touched faces, or else of the nearest, in body axes, if they were asked for.
    Box3 contacts{};
  };

  // A solid's top is ground, and so is its edge to a vehicle that is driving off it.
  [[nodiscard]] bool can_be_hit(const Face& face, const Vec3& normal, const Pose& pose) const {
    if (object->kind != ObjectKind::solid) return true;
    if (normal.z() > 0.5 || normal.dot(pose.position - face[0]) < 0) return false;
    const double top = std::max({face[0].z(), face[1].z(), face[2].z()});
    return pose.position.z() < top || normal.dot(pose.velocity) < 0;
  }

  [[nodiscard]] Nearest nearest(double time, bool with_contacts = false) const {
    const Pose pose = track->pose(time);
    const BodyShape& shape = *track->shape;
    const Transform to_body = pose.to_world().inverse();
    const Box3 body = shape.bounds.transformed(pose.to_world());
    Nearest best;
    double fastest = -HUGE_VAL;
    for (const Face& face : faces->faces_near(
             *object, {body.min().array() - look_ahead, body.max().array() + look_ahead}, time)) {
      const Face local{to_body * face[0], to_body * face[1], to_body * face[2]};
      const Box3 box = Box3(local[0]).extend(local[1]).extend(local[2]);
      if (box.exteriorDistance(shape.bounds) > std::max(best.distance, touching)) continue;
      const Vec3 normal = normal_of(face);
      const double closing = -normal.dot(pose.velocity);
      if (!with_contacts && best.distance <= touching && closing <= fastest) continue;
      if (!can_be_hit(face, normal, pose)) continue;
      const Vec3 separation = hull_separation(shape.envelope, local);
      const double distance = separation.norm();
      if (distance > std::max(best.distance, touching)) continue;
      if (best.distance > touching) best = {distance, pose.rotation * separation.normalized()};
      if (with_contacts) best.contacts.extend(touching_point(shape.envelope, local));
      if (distance <= touching && closing > fastest) {
        fastest = closing;
        best.normal = normal;
      }
    }
    return best;
  }

  [[nodiscard]] double angle_at(double time, const Vec3& velocity, const Vec3& normal) const {
    const Pose pose = track->pose(time);
    const Vec2 way = travel_direction(pose, velocity);
    if (object->kind == ObjectKind::barrier) {
      // The leg that counts is the one beside the end of the vehicle that is nearer the barrier.
      const Vec2 centre = in_plan(pose.position);
      const Vec3 toward = at_height(nearest_leg(object->path, centre).point - centre, 0);
      const Vec3& corner =
          furthest_along(track->shape->envelope, pose.rotation.transpose() * toward);
      return angle_to_line(way,
                           nearest_leg(object->path, in_plan(pose.to_world() * corner)).direction);
    }
    if (object->kind == ObjectKind::prop) return angle_between(way, in_plan(pose.rotation.col(0)));
    return pi / 2 - angle_to_line(way, in_plan(normal));
  }

  [[nodiscard]] double gap(double time) const { return contact_gap(nearest(time).distance); }

  // Errors of position can part the bodies while the vehicle is still heading in, before it is
  // turned.
  [[nodiscard]] double exit_time(double last_touch, const Vec3& normal) const {
    constexpr int steps = 50;
    const Motion& motion = track->vehicle->motion;
    for (int step = 0; step <= steps && !resolves_contact(motion, last_touch); ++step) {
      const double time = last_touch + collision_pause * step / steps;
      if (motion.at(time) && -normal.dot(motion.velocity_after(time)) <= closing_speed) return time;
    }
    return last_touch;
  }

  void add_exit(Event& event, double last_touch) const {
    const Motion& motion = track->vehicle->motion;
    const Vec3 normal = nearest(last_touch - 2e-6).normal;
    const double time = exit_time(last_touch, at_height(in_plan(normal).normalized(), 0));
    const Vec3 velocity = motion.velocity_after(time);
    event.exit_time = time;
    event.exit_speed = velocity.norm();
    event.exit_angle = angle_at(time, velocity, normal);
  }

  // `passes` are the times at which the centre of gravity passes the barrier's line.
  void add_events(std::vector<Event>& events, std::span<const SearchSpan> spans,
                  std::span<const double> passes, std::span<const double> blows) const {
    const Motion& motion = track->vehicle->motion;
    const auto gap_at = [&](double time) { return gap(time); };
    const std::vector<Interval> touches = find_touches(spans, gap_at, blows);
    const std::vector<double> crossings = net_crossings(passes, touches);
    std::vector<Interval> collisions;
    double parted = -HUGE_VAL;
    for (const Interval& touch : touches) {
      const Nearest first = nearest(touch.from, true);
      const Pose touching_pose = track->pose(touch.from);
      const Vec3 contact = touching_pose.to_world() * first.contacts.center();
      const double time = impact_time(motion, {{std::exchange(parted, touch.to), touch.from},
                                               in_plan(touching_pose.position - contact),
                                               gap_at});
      const Pose pose = track->pose(time);
      if (track->appears_at(touch.from) && -first.normal.dot(pose.velocity) < closing_speed)
        continue;
      if (motion.from_satellites() && !shows_impact(motion, touch)) {
        events.push_back({touch.from, track->index, EventKind::close_pass, object->name});
        continue;
      }
      collisions.push_back(touch);
      Event event{time,         track->index,         EventKind::collision,
                  object->name, pose.velocity.norm(), angle_at(time, pose.velocity, first.normal)};
      event.contact = contact;
      event.with_cone = object->cone;
      event.angle_uncertain = leaves_angle_uncertain(motion, time, gap_at);
      const auto ends_it = [&](double crossing) { return follows_from(crossing, touch); };
      if (object->kind == ObjectKind::barrier && !track->vanishes_at(touch.to) &&
          std::ranges::none_of(crossings, ends_it)) {
        add_exit(event, touch.to);
      }
      events.push_back(std::move(event));
    }
    for (const double time : crossings) {
      // A satellite track may stray over a barrier that the vehicle never touched.
      const auto causes_it = [&](const Interval& touch) { return follows_from(time, touch); };
      if (motion.from_satellites() && std::ranges::none_of(collisions, causes_it)) continue;
      events.push_back({time, track->index, EventKind::crossing, object->name});
    }
  }
};

// Only the nearest object can have dealt a blow, so a rail shields the pole behind it.
std::map<const SiteObject*, std::vector<double>> blows_on(const VehicleTrack& track,
                                                          const SiteFaces& faces) {
  const auto nearest_at = [&](double time) {
    const Vec3 center = track.pose(time).position;
    const double reach = track.shape->radius + look_ahead;
    std::pair<const SiteObject*, Vec3> nearest{nullptr, Vec3::Constant(look_ahead)};
    for (const SiteObject* object :
         faces.objects_near({center.array() - reach, center.array() + reach})) {
      const Encounter::Nearest own = Encounter{&faces, &track, object}.nearest(time);
      if (!object->cone && own.distance < std::min(nearest.second.norm(), look_ahead))
        nearest = {object, own.distance * own.normal};
    }
    return nearest;
  };
  const auto separation = [&](double time) { return nearest_at(time).second; };
  std::map<const SiteObject*, std::vector<double>> blows;
  for (const Jolt& jolt : track.jolts) {
    if (const auto time = time_of_blow(jolt, track.vehicle->motion, separation))
      blows[nearest_at(*time).first].push_back(*time);
  }
  return blows;
}

}  // namespace

std::vector<Event> object_events(const Site& site, std::span<const VehicleTrack> tracks) {
  const SiteFaces faces(site, {ObjectKind::solid, ObjectKind::barrier, ObjectKind::prop});
  const BarrierLines lines(site, faces);
  return for_each_track(tracks, [&](const VehicleTrack& track) {
    // The objects all lie in one array, so these are in the site's order.
    std::map<const SiteObject*, std::vector<SearchSpan>> spans;
    for (const SweptBounds& bounds : track.swept) {
      for (const SiteObject* object : faces.objects_near(bounds.box)) {
        spans[object].push_back(bounds.span());
      }
    }
    std::map<const SiteObject*, std::vector<double>> passes = lines.passes(track);
    for (const auto& [barrier, times] : passes) spans.try_emplace(barrier);
    std::map<const SiteObject*, std::vector<double>> blows = blows_on(track, faces);
    std::vector<Event> events;
    for (const auto& [object, near] : spans) {
      Encounter{&faces, &track, object}.add_events(events, near, passes[object], blows[object]);
    }
    return events;
  });
}

}  // namespace crashreel
