#include "crashreel/renderer/cameras/viewpoint.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

/// Beyond this, the ends of a run would be seen flat, through haze and a very long lens.
constexpr double longest_watched_run = 400;
constexpr int viewpoint_bearings = 24;

struct Viewpoint {
  Vec3 place = Vec3::Zero();
  double cost = 0;
};

/// One for each metre or so of travel, and enough for a long wait.
std::vector<double> times_to_check(const Subject& subject) {
  const Instants all = instants(subject.shot().from, subject.shot().to, 0.025, 24'000);
  const double longest_wait = std::max(0.25, (subject.shot().to - subject.shot().from) / 200);
  std::vector<double> times{all.from};
  Vec3 last = subject.centre(all.from);
  for (std::size_t index = 1; index < all.count; ++index) {
    const Vec3 centre = subject.centre(all[index]);
    if ((centre - last).norm() > 1.2 || all[index] - times.back() > longest_wait ||
        index + 1 == all.count) {
      times.push_back(all[index]);
      last = centre;
    }
  }
  return times;
}

/// A horizon shows what is level, which is worth a low view. At any distance, it is in the frame
/// when the camera is less than the frame's reach above the vehicle.
double height_cost(const Vec3& line, double radius, const ViewpointGoal& goal) {
  const double elevation = std::max(std::atan2(line.z(), in_plan(line).norm()), 1e-3);
  const double from_above = std::pow(std::log(elevation / goal.elevation), 2);
  if (!goal.wants_horizon) return from_above;
  const double from_low = 0.3 * std::pow(std::log(elevation / radians(6)), 2);
  return line.z() < 1.25 * radius ? from_low : from_above + 0.8;
}

/// How poor the picture would be if nothing were in the way.
double composition_cost(const Subject& subject, const Vec3& place, const ViewpointGoal& goal,
                        const Light& light) {
  const Instants times = instants(subject.shot().from, subject.shot().to, 0.1, 24);
  double cost = 0;
  for (std::size_t index = 0; index < times.count; ++index) {
    const Vec3 line = place - subject.centre(times[index]);
    const double bearing = std::atan2(line.y(), line.x());
    const double off_the_nose = std::remainder(bearing - subject.course(times[index]), 2 * pi);
    const double range = std::log(line.norm() / (7 * subject.radius()));
    cost += height_cost(line, subject.radius(), goal) +
            0.6 * std::pow(std::abs(off_the_nose) - radians(55), 2) +
            (range < 0 ? 4 : 0.25) * range * range + 0.7 * backlight(light, bearing);
  }
  return cost / static_cast<double>(times.count);
}

/// The partner's middle at each time that it is close, with the subject as the obstacle.
std::vector<SightTargets> partner_targets(const Subject& subject, const Vehicle* partner) {
  std::vector<SightTargets> all;
  const Instants times = instants(subject.shot().from, subject.shot().to, 0.2, 60);
  for (std::size_t index = 0; partner != nullptr && index < times.count; ++index) {
    const Pose own = subject.pose(times[index]);
    const std::optional<Pose> other = partner->motion.at(times[index]);
    if (!other || (other->position - own.position).norm() > 4 * subject.radius()) continue;
    SightTargets& targets = all.emplace_back();
    targets.marks.fill(other->to_world() * body_box(partner->dimensions).center());
    targets.vehicles = {{own.to_world().inverse(), body_box(subject.dimensions())}};
  }
  return all;
}

double eclipse_cost(const std::vector<SightTargets>& partner, const Vec3& place) {
  const auto hidden = std::ranges::count_if(
      partner, [&](const SightTargets& targets) { return hidden_by_vehicles(targets, place) > 0; });
  return 5 * static_cast<double>(hidden) / static_cast<double>(partner.size() + 1);
}

std::vector<Viewpoint> candidate_viewpoints(const Visibility& visibility, const Box3& run,
                                            const ViewpointGoal& goal) {
  const Subject& subject = visibility.subject;
  const double extent = run.diagonal().norm();
  const Vec3 late = (run.center() + subject.centre(subject.shot().to)) / 2;
  const std::vector<SightTargets> partner = partner_targets(subject, goal.partner);
  std::vector<Viewpoint> viewpoints;
  for (const double spread : {0.2, 0.4, 0.7}) {
    const double distance =
        std::max(std::hypot(spread * extent, (4 + 10 * spread) * subject.radius()),
                 (1 + spread) * visibility.least_distance);
    for (int step = 0; step < viewpoint_bearings; ++step) {
      const Vec3 foot = late + distance * direction_of(2 * pi * step / viewpoint_bearings, 0);
      const double rise = distance * std::tan(goal.elevation);
      const double low = subject.radius();
      for (const double height :
           {run.min().z() + low, run.max().z() + low, late.z() + rise, late.z() + 1.7 * rise,
            late.z() + 3 * rise, late.z() + 5.5 * rise}) {
        const Vec3 place = at_height(in_plan(foot), height);
        viewpoints.push_back(
            {place, composition_cost(subject, place, goal, visibility.scene.site->light) +
                        eclipse_cost(partner, place)});
      }
    }
  }
  std::ranges::stable_sort(viewpoints, {}, &Viewpoint::cost);
  return viewpoints;
}

/// What it adds to the cost that things are in the way; infinite once that passes `limit`.
double obstruction_cost(const Visibility& visibility, std::vector<SightTargets>& targets_by_time,
                        const Vec3& place, double limit) {
  const auto count = static_cast<double>(targets_by_time.size());
  double cost = 0;
  bool glimpsed = false;
  for (SightTargets& targets : targets_by_time) {
    const int hidden = visibility.hidden_by_site(targets, place);
    const int eclipsed = hidden_by_vehicles(targets, place);
    // Vehicles that meet must hide a corner of each other.
    const bool obstructed = hidden > 0 || eclipsed > 1;
    cost += (obstructed && !glimpsed ? 1.5 : 0) + (20 * hidden + 3 * eclipsed * eclipsed) / count;
    glimpsed = glimpsed || obstructed;
    if (hidden > 1 || eclipsed > 2 || cost >= limit ||
        (targets.centre - place).norm() <
            std::max(3 * visibility.subject.radius(), visibility.least_distance)) {
      // What defeated this place is likely to defeat the next.
      std::swap(targets, targets_by_time.front());
      return std::numeric_limits<double>::infinity();
    }
  }
  return cost;
}

}  // namespace

double backlight(const Light& light, double bearing) {
  // With no sun to be seen, the default's is used, so that night keeps the day's viewpoints.
  const Eigen::Vector3f sun = daylight_of(light).sun_shines ? light.sun : Light().sun;
  return (1 - std::cos(bearing - std::atan2(sun.y(), sun.x()))) / 2;
}

std::optional<Vec3> find_viewpoint(const Visibility& visibility, const ViewpointGoal& goal) {
  const std::vector<double> times = times_to_check(visibility.subject);
  Box3 run;
  for (const double time : times) {
    run.extend(visibility.subject.centre(time));
  }
  if (run.diagonal().norm() > longest_watched_run) {
    return std::nullopt;
  }
  std::vector<SightTargets> targets_by_time;
  for (const double time : times) {
    targets_by_time.push_back(visibility.targets_at(time));
  }
  const std::vector<Viewpoint> viewpoints = candidate_viewpoints(visibility, run, goal);
  // Past this, a camera that travels makes the better picture.
  double least = viewpoints.front().cost + 5;
  std::optional<Vec3> best;
  for (const Viewpoint& viewpoint : viewpoints) {
    if (viewpoint.cost < least && has_room(*visibility.scene.site, viewpoint.place)) {
      const double cost =
          viewpoint.cost +
          obstruction_cost(visibility, targets_by_time, viewpoint.place, least - viewpoint.cost);
      if (cost < least) {
        least = cost;
        best = viewpoint.place;
      }
    }
  }
  return best;
}

}  // namespace crashreel
