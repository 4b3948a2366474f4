#include "crashreel/renderer/cameras/subject.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/events/arrival.hpp"

namespace crashreel {
namespace {

// Fast enough that wheel hop, at about 12 Hz, does not pass for slow motion.
constexpr double subject_step = 1.0 / 40;
constexpr std::size_t most_subject_samples = 200'000;
// A body bounces at 1 to 2 Hz.
constexpr double height_cutoff_hertz = 0.4;
constexpr double plan_cutoff_hertz = 0.7;
constexpr double course_cutoff_hertz = 0.25;
constexpr double tightest_turning_radius = 4;

double next_course(double course, const Vec3& travel, const Mat3& rotation) {
  const Vec2 step = in_plan(travel);
  const bool head_first = in_plan(rotation.col(0)).dot(step) > 0.9 * step.norm();
  const double turn =
      std::remainder(std::atan2(step.y(), step.x()) - course, head_first ? 2 * pi : pi);
  const double limit = step.norm() / tightest_turning_radius;
  return course + std::clamp(turn, -limit, limit);
}

/// Along the first motion, so that a tape which opens in a slide does not open with a swing.
double first_course(const Pose& pose) {
  const double yaw = std::atan2(pose.rotation(1, 0), pose.rotation(0, 0));
  return in_plan(pose.velocity).norm() > 5 ? std::atan2(pose.velocity.y(), pose.velocity.x()) : yaw;
}

/// Covers the time from `from` to `to` with as few of the shots as will do.
void cover(const std::vector<Shot>& choices, double from, double to, std::vector<Shot>& shots) {
  while (from < to) {
    const auto rank = [&](const Shot& shot) {
      return std::tuple(shot.to <= from, std::max(shot.from, from), -std::min(shot.to, to));
    };
    const auto best = std::ranges::min_element(choices, {}, rank);
    if (best == choices.end() || best->to <= from || best->from >= to) {
      return;
    }
    shots.push_back({best->vehicle, std::max(best->from, from), std::min(best->to, to)});
    from = best->to;
  }
}

}  // namespace

std::vector<Shot> shots_of(const Scene& scene, std::size_t vehicle) {
  std::vector<Shot> shots;
  for (const std::span<const double> times : scene.vehicles.at(vehicle).motion.visits()) {
    shots.push_back({vehicle, times.front(), times.back()});
  }
  return shots;
}

std::size_t lead_vehicle(const Scene& scene) { return original_of(scene, 0).value_or(0); }

std::vector<Shot> shots_of_scene(const Scene& scene) {
  const std::size_t lead = lead_vehicle(scene);
  const std::vector<Shot> leading = shots_of(scene, lead);
  if (leading.size() == 1 && leading[0].from <= scene.start() && leading[0].to >= scene.end()) {
    return leading;
  }
  std::vector<Shot> others;
  for (std::size_t vehicle = 0; vehicle < scene.vehicles.size(); ++vehicle) {
    if (vehicle != lead) std::ranges::copy(shots_of(scene, vehicle), std::back_inserter(others));
  }
  std::vector<Shot> shots;
  double covered = scene.start();
  for (const Shot& shot : leading) {
    cover(others, covered, shot.from, shots);
    shots.push_back(shot);
    covered = shot.to;
  }
  cover(others, covered, scene.end(), shots);
  return shots;
}

std::size_t shot_at(const std::vector<Shot>& shots, double time) {
  const auto rank = [&](const Shot& shot) {
    constexpr double rounding = 1e-9;
    return std::pair(std::max({shot.from - time, time - shot.to, rounding}), shot.vehicle);
  };
  const auto next = std::ranges::upper_bound(shots, time, {}, &Shot::from);
  const auto nearest =
      std::ranges::min_element(next - std::min<std::ptrdiff_t>(next - shots.begin(), 2),
                               next == shots.end() ? next : next + 1, {}, rank);
  return static_cast<std::size_t>(nearest - shots.begin());
}

Box3 body_box(const Dimensions& dimensions) {
  const double floor = -dimensions.ride_height();
  return {Vec3(dimensions.rear(), -dimensions.width / 2, floor),
          Vec3(dimensions.front(), dimensions.width / 2, floor + dimensions.height)};
}

std::array<Vec3, 8> corners_of(const Dimensions& dimensions, const Pose& pose) {
  const Box3 box = body_box(dimensions);
  std::array<Vec3, 8> corners;
  for (std::size_t index = 0; index < corners.size(); ++index) {
    corners[index] =
        pose.position + pose.rotation * box.corner(static_cast<Box3::CornerType>(index));
  }
  return corners;
}

Subject::Subject(const Scene& scene, const Shot& shot)
    : vehicle_(&scene.vehicles.at(shot.vehicle)), shot_(shot) {
  const Box3 box = body_box(dimensions());
  radius_ = box.min().cwiseAbs().cwiseMax(box.max().cwiseAbs()).norm();

  const Instants times = instants(shot.from, shot.to, subject_step, most_subject_samples);
  Track path{.times = times};
  Track course{.times = times};
  double azimuth = first_course(pose(shot.from));
  for (std::size_t index = 0; index < times.count; ++index) {
    const Pose now = pose(times[index]);
    if (index > 0) {
      azimuth = next_course(azimuth, now.position - path.values.back(), now.rotation);
    }
    path.values.push_back(now.position);
    course.values.emplace_back(azimuth, 0, 0);
  }
  course_ = smoothed(std::move(course), Vec3::Constant(course_cutoff_hertz));
  centre_ = smoothed(path, {plan_cutoff_hertz, plan_cutoff_hertz, height_cutoff_hertz});

  // A crash or a leap would leave the smooth path behind, so it is tethered to the true one.
  const double tether = 0.4 * radius_;
  for (std::size_t index = 0; index < times.count; ++index) {
    const Vec3 slack = centre_.values[index] - path.values[index];
    const double strain = slack.squaredNorm() / (tether * tether);
    centre_.values[index] = path.values[index] + slack / std::sqrt(std::hypot(1, strain));
  }
}

Pose Subject::pose(double time) const {
  return vehicle_->motion.nearest(std::clamp(time, shot_.from, shot_.to));
}

std::array<Vec3, 8> Subject::corners(double time) const {
  return corners_of(dimensions(), pose(time));
}

}  // namespace crashreel
