#include "crashreel/renderer/cameras/visibility.hpp"

#include <algorithm>

#include "crashreel/scenes/clouds/occlusion.hpp"
#include "crashreel/scenes/geometry/distances.hpp"

namespace crashreel {
namespace {

constexpr double neighbourhood = 45;
// Scanned points are blurs from close by.
constexpr double scan_clearance = 1.4;

bool line_meets_box(const Vec3& from, const Vec3& to, const Box3& box) {
  const Eigen::Array3d pace = (to - from).array().inverse();
  const Eigen::Array3d low = (box.min() - from).array() * pace;
  const Eigen::Array3d high = (box.max() - from).array() * pace;
  return std::max(low.min(high).maxCoeff(), 0.0) <= std::min(low.max(high).minCoeff(), 1.0);
}

}  // namespace

std::vector<Neighbour> neighbours_of(const Scene& scene, const Subject& subject) {
  const Shot& shot = subject.shot();
  std::vector<Neighbour> neighbours;
  for (std::size_t vehicle = 0; vehicle < scene.vehicles.size(); ++vehicle) {
    const Motion& motion = scene.vehicles[vehicle].motion;
    const double to = std::min(shot.to, motion.end());
    std::optional<Neighbour> found;
    for (double time = std::max(shot.from, motion.start());
         vehicle != shot.vehicle && time <= to;) {
      const double gap = (motion.nearest(time).position - subject.centre(time)).norm();
      if (gap < neighbourhood) {
        found = found.value_or(Neighbour{{vehicle, time, time}, gap});
        found->near.to = time;
        found->closest_gap = std::min(found->closest_gap, gap);
      }
      // What is far off cannot be near soon.
      constexpr double fastest_closing = 80;
      time += std::max({0.2, (gap - neighbourhood) / fastest_closing, (to - shot.from) / 20'000});
    }
    if (found) {
      neighbours.push_back(*found);
    }
  }
  return neighbours;
}

SightTargets Visibility::targets_at(double time) const {
  const Pose pose = subject.pose(time);
  const Box3 box = body_box(subject.dimensions());
  SightTargets targets{.centre = subject.centre(time)};
  const std::array<Vec2, 5> spread{{{0, 0}, {1, 1}, {1, -1}, {-1, 1}, {-1, -1}}};
  for (std::size_t index = 0; index < spread.size(); ++index) {
    const Vec3 offset = at_height(0.45 * spread[index], index == 0 ? 0.0 : -0.25);
    Vec3& mark = targets.marks[index];
    mark = pose.position + pose.rotation * (box.center() + offset.cwiseProduct(box.sizes()));
    // A corner that digs into the ground could be seen from nowhere.
    if (scene.site->ground_shown) {
      mark.z() = std::max(mark.z(), scene.site->ground.height(in_plan(mark)) + 0.25);
    }
  }
  for (const Neighbour& neighbour : neighbours) {
    const Vehicle& other = scene.vehicles[neighbour.near.vehicle];
    if (time < neighbour.near.from || time > neighbour.near.to + 0.2 || other.ghost) {
      continue;
    }
    if (const std::optional<Pose> there = other.motion.at(time)) {
      targets.vehicles.push_back({there->to_world().inverse(), body_box(other.dimensions)});
    }
  }
  return targets;
}

bool has_room(const Site& site, const Vec3& place) {
  const auto crowds = [&](const SiteObject& object) {
    // A model may be a bridge or a whole street, with room inside its footprint; a tree spreads far
    // beyond its foot.
    return object.bounds.squaredExteriorDistance(place) < camera_clearance * camera_clearance &&
           object.kind != ObjectKind::model &&
           (object.kind == ObjectKind::prop ||
            signed_distance(object.footprint, in_plan(place)) < camera_clearance);
  };
  return place.z() >= site.ground.height(in_plan(place)) + camera_clearance &&
         std::ranges::none_of(site.objects, crowds) &&
         !is_among_points(site, place, scan_clearance);
}

int Visibility::hidden_by_site(const SightTargets& targets, const Vec3& place) const {
  return static_cast<int>(std::ranges::count_if(
      targets.marks, [&](const Vec3& mark) { return !sight.clear(place, mark); }));
}

int hidden_by_vehicles(const SightTargets& targets, const Vec3& place) {
  return static_cast<int>(std::ranges::count_if(targets.marks, [&](const Vec3& mark) {
    return std::ranges::any_of(targets.vehicles, [&](const SightTargets::Obstacle& other) {
      const Vec3 target = other.to_body * mark;
      // In a collision, a corner is inside the other vehicle.
      return !other.box.contains(target) &&
             line_meets_box(other.to_body * place, target, other.box);
    });
  }));
}

}  // namespace crashreel
