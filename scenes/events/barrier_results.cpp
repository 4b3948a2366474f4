#include "crashreel/scenes/events/barrier_results.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/geometry/distances.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

constexpr int samples_of_contact = 200;
// A vehicle that is still in contact when its tape ends is followed no longer than this.
constexpr double longest_contact = 5;

/// How far the two sides of the barrier are to the left of its path, the lesser first.
std::array<double, 2> side_offsets(const SiteObject& barrier) {
  const std::vector<Vec2>& path = barrier.path;
  std::size_t longest = 1;
  const auto leg = [&](std::size_t i) -> Vec2 { return path[i] - path[i - 1]; };
  for (std::size_t i = 2; i < path.size(); ++i) {
    if (leg(i).squaredNorm() > leg(longest).squaredNorm()) longest = i;
  }
  const Vec2 middle = path[longest] - leg(longest) / 2;
  const Vec2 along = leg(longest).normalized();
  std::vector<double> offsets;
  for_each_corner(barrier.footprint, [&](const Vec2&, const Vec2& corner, const Vec2& next) {
    const double from = along.dot(corner - middle);
    const double to = along.dot(next - middle);
    if ((from < 0) == (to < 0)) return;
    offsets.push_back(cross(along, corner + (next - corner) * from / (from - to) - middle));
  });
  if (offsets.size() < 2) return {0, 0};
  std::ranges::sort(offsets, {}, [](double offset) { return std::abs(offset); });
  return {std::min(offsets[0], offsets[1]), std::max(offsets[0], offsets[1])};
}

/// How far the body gets beyond the barrier's line toward `back` during a contact.
double vehicle_reach(const Vehicle& vehicle, const Event& impact, const SiteObject& barrier,
                     double back) {
  const double end =
      impact.exit_time.value_or(std::min(vehicle.motion.end(), impact.time + longest_contact));
  double reach = -HUGE_VAL;
  for (int sample = 0; sample <= samples_of_contact; ++sample) {
    const double time = std::lerp(impact.time, end, 1.0 * sample / samples_of_contact);
    const Pose pose = vehicle.motion.smoothed(time);
    const StationOffset centre = station_offset(barrier.path, in_plan(pose.position));
    const Vec3 outward = pose.rotation.transpose() * at_height(back * centre.left, 0);
    const MeshPtr body = body_at(vehicle, time);
    const std::vector<Vec3>& points = body->within(0.01).points;
    if (points.empty()) continue;
    const Vec3 furthest =
        std::ranges::max(points, {}, [&](const Vec3& point) { return outward.dot(point); });
    const Vec2 place = in_plan(pose.to_world() * furthest);
    reach = std::max(reach, back * station_offset(barrier.path, place).offset);
  }
  return reach;
}

BarrierResult result_for_barrier(const Scene& scene, std::span<const Event> events,
                                 const SiteObject& barrier) {
  std::vector<const Event*> impacts;
  std::vector<std::size_t> crossers;
  for (const Event& event : events) {
    if (event.object != barrier.name) continue;
    if (event.kind == EventKind::collision) impacts.push_back(&event);
    if (event.kind == EventKind::crossing) crossers.push_back(event.vehicle);
  }
  BarrierResult result{&barrier};
  double backward = 0;
  const BarrierModel* model = barrier.barrier.get();
  if (model != nullptr) {
    const double peak = model->peak.deflection;
    result.dynamic_deflection = std::abs(peak);
    result.permanent_deflection = std::abs(model->peak_from(model->times.size() - 1).deflection);
    result.back = peak < 0 ? -1 : 1;
    backward = result.dynamic_deflection;
  }
  if (backward == 0 && !impacts.empty()) {
    const Pose pose = scene.vehicles[impacts[0]->vehicle].motion.nearest(impacts[0]->time);
    result.back = station_offset(barrier.path, in_plan(pose.position)).offset > 0 ? -1 : 1;
  }
  const auto [right, left] = side_offsets(barrier);
  result.face = result.back > 0 ? right : left;
  result.working_width = left - right + backward;
  for (const Event* impact : impacts) {
    if (std::ranges::count(crossers, impact->vehicle) > 0) continue;
    const double reach =
        vehicle_reach(scene.vehicles[impact->vehicle], *impact, barrier, result.back);
    result.working_width = std::max(result.working_width, reach - result.back * result.face);
  }
  return result;
}

}  // namespace

std::vector<BarrierResult> barrier_results(const Scene& scene, std::span<const Event> events) {
  std::vector<BarrierResult> results;
  for (const SiteObject& object : scene.site->objects) {
    if (object.kind != ObjectKind::barrier || object.path.size() < 2) continue;
    results.push_back(result_for_barrier(scene, events, object));
  }
  return results;
}

std::optional<BarrierResult> barrier_result_of(const Scene& scene, std::span<const Event> events,
                                               const Event& impact) {
  for (const SiteObject& object : scene.site->objects) {
    if (object.kind != ObjectKind::barrier || object.name != impact.object) continue;
    return result_for_barrier(scene, events, object);
  }
  return std::nullopt;
}

std::optional<ExitBox> exit_box(const Scene& scene, const Event& impact,
                                const BarrierResult& barrier) {
  if (!impact.exit_time) return std::nullopt;
  const Vehicle& vehicle = scene.vehicles[impact.vehicle];
  const Dimensions& size = vehicle.dimensions;
  const bool heavy = size.length > 7;
  ExitBox box{.length = heavy ? 20.0 : 10.0,
              .width = (heavy ? 4.4 : 2.2) + size.width + 0.16 * size.length};

  // Axes that start on the traffic face beside the exit, with x downstream and y into the traffic.
  const Pose leaving = vehicle.motion.smoothed(*impact.exit_time);
  const NearestLeg leg = nearest_leg(barrier.barrier->path, in_plan(leaving.position));
  const Vec2 left = leg.direction.unitOrthogonal();
  const Vec2 ahead =
      leg.direction.normalized() *
      (leg.direction.dot(in_plan(vehicle.motion.nearest(impact.time).velocity)) < 0 ? -1 : 1);
  const Vec2 inward = -barrier.back * left;
  const Vec2 origin = leg.point + barrier.face * left;
  const auto wheel_places = [&](double time) {
    std::vector<Vec2> places;
    for (const WheelPose& wheel : vehicle.motion.smoothed(time).wheels) {
      const Vec2 way = in_plan(wheel.center) - origin;
      places.emplace_back(ahead.dot(way), inward.dot(way));
    }
    return places;
  };

  // The box starts where a wheel's track last meets the face, or if none does, at the rear wheels.
  constexpr double step = 0.005;
  const double last = std::min(vehicle.motion.end(), *impact.exit_time + longest_contact);
  const std::vector<Vec2> at_exit = wheel_places(*impact.exit_time);
  if (at_exit.empty()) return std::nullopt;
  double start = std::ranges::min(at_exit, {}, [](const Vec2& place) { return place.x(); }).x();
  double start_time = *impact.exit_time;
  for (double time = impact.time; time < std::min(last, *impact.exit_time + 1); time += step) {
    for (const Vec2& place : wheel_places(time)) {
      if (place.y() > size.wheel_width / 2) continue;
      start = place.x();
      start_time = time;
    }
  }
  for (const Vec2& corner :
       {Vec2(0, 0), Vec2(box.length, 0), Vec2(box.length, box.width), Vec2(0, box.width)}) {
    box.outline.emplace_back(origin + (start + corner.x()) * ahead + corner.y() * inward);
  }
  for (double time = start_time; time <= last && !box.kept; time += step) {
    bool all_past = true;
    for (const Vec2& place : wheel_places(time)) {
      if (place.x() >= start + box.length) continue;
      all_past = false;
      if (place.y() + size.wheel_width / 2 > box.width) box.kept = false;
    }
    if (all_past) box.kept = true;
  }
  return box;
}

}  // namespace crashreel
