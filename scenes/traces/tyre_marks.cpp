#include "crashreel/scenes/traces/tyre_marks.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

#include "crashreel/scenes/motion/sampling.hpp"

namespace crashreel {
namespace {

constexpr double probe_step = 0.1;
constexpr int samples_a_probe = 10;
// A sparser tape cannot tell a slide from a corner.
constexpr double widest_row_gap = 0.21;
// A tyre that slides pushes on the car. Less than this is a fault of the recorded heading.
constexpr double least_acceleration = 0.15 * gravity;
constexpr double slowest_slide = 1;
constexpr double least_slip_angle = radians(8);
// The share of its speed by which a locked wheel's turning falls short.
constexpr double least_locking = 0.7;
constexpr double shortest_mark = 0.5;

// Each frame outlines anew the mark that is being laid, so a long one is laid in pieces.
constexpr std::size_t most_samples_a_piece = 1000;

// A mark starts above 1, and goes on down to this, so that it does not stutter.
constexpr double lingering_slide = 0.5;

// A heading taken from the path puts the rear wheels across their way in any tight corner.
bool can_show_slip(const Motion& motion) {
  return motion.angles_recorded()[2] && (is_recorded(motion, "yaw") || !is_recorded(motion, "x"));
}

// How hard each wheel slides, whether or not it touches anything: 1 is just enough to mark.
PerWheel<double> slides_at(const Vehicle& vehicle, double time, bool shows_slip) {
  // Where the positions are noisy, the yaw is likely to be too.
  const double instant = vehicle.motion.position_noise() > 0.005 ? 0.2 : 0.02;
  const double first = std::clamp(time + 0.01 - instant / 2, vehicle.motion.start(),
                                  std::max(vehicle.motion.start(), vehicle.motion.end() - instant));
  const Pose now = vehicle.motion.smoothed(first);
  const std::size_t count = now.wheels.size();
  PerWheel<double> slides(count);
  if (!vehicle.motion.at(first) || !vehicle.motion.at(first + instant)) return slides;
  const Pose soon = vehicle.motion.smoothed(first + instant);
  PerWheel<double> sideways(count);
  for (std::size_t i = 0; i < count; ++i) {
    const WheelPose& wheel = now.wheels[i];
    const Vec2 velocity = in_plan(soon.wheels[i].center - wheel.center) / instant;
    const Vec2 axis = in_plan(wheel.rotation.col(1) + soon.wheels[i].rotation.col(1)).normalized();
    const double across = std::abs(velocity.dot(axis));
    const double ahead = std::abs(cross(velocity, axis));
    sideways[i] =
        std::min(across / slowest_slide, across / (std::tan(least_slip_angle) * ahead + 1e-9));
    if (wheel.spin_rate) {
      const double rolling = std::abs(*wheel.spin_rate) * vehicle.dimensions.wheel_radius;
      slides[i] = std::min(ahead / slowest_slide, (1 - rolling / (ahead + 1e-9)) / least_locking);
    }
  }
  if (!shows_slip) return slides;
  // With no record of steer, a wheel that merely turns a corner would seem to slide.
  const bool steered = now.suspension.steer != 0;
  const bool pushed = (soon.velocity - now.velocity).norm() > least_acceleration * instant;
  for (std::size_t i = 0; i < count; ++i) {
    const WheelPose& wheel = now.wheels[i];
    const bool may_steer =
        wheel.axle == AxlePlace::middle || (wheel.axle == AxlePlace::front && !steered);
    const double last_axle = sideways[count - (wheel.side > 0 ? 2 : 1)];
    const double side = may_steer ? std::min(sideways[i], last_axle) : sideways[i];
    slides[i] = std::max(slides[i], pushed ? side : std::min(side, 0.99));
  }
  return slides;
}

// Whether the vehicle is shifted, and goes on as before, in this step or one beside it. That is how
// traffic simulations change lanes, and no tyre could do it.
bool is_shifted_near(const Motion& motion, double from, double to) {
  constexpr double least_jolt = 5;
  const double step = to - from;
  std::array<Vec2, 5> velocities;
  for (std::size_t i = 0; i < velocities.size(); ++i) {
    const double time = from + (static_cast<double>(i) - 2) * step;
    velocities[i] =
        in_plan(motion.smoothed(time + step).position - motion.smoothed(time).position) / step;
  }
  for (std::size_t i = 1; i + 1 < velocities.size(); ++i) {
    const double jolt = (velocities[i] - velocities[i - 1]).norm();
    if (jolt > least_jolt && (velocities[i + 1] - velocities[i - 1]).norm() < jolt / 4) return true;
  }
  return false;
}

// The lowest point of a tyre that stands on the terrain itself, not on a ramp or on its side.
std::optional<Vec3> contact_point(const Surfaces& surfaces, const WheelPose& wheel, double radius,
                                  double time) {
  const Vec3 axis = wheel.rotation.col(1);
  const auto [ground, object] = surfaces.under(wheel.center, time);
  if (object != nullptr || std::abs(axis.dot(ground.normal)) > 0.8) return {};
  const Vec3 up = (ground.normal - axis * axis.dot(ground.normal)).normalized();
  const Vec2 reach = in_plan(-up * radius);
  return at_height(in_plan(wheel.center) + reach,
                   ground.height - in_plan(ground.normal).dot(reach) / ground.normal.z());
}

void lay_marks(const Surfaces& surfaces, const Vehicle& vehicle, double time, bool shows_slip,
               std::span<PathLayer> layers) {
  const PerWheel<double> slides = slides_at(vehicle, time, shows_slip);
  const Pose pose = vehicle.motion.smoothed(time);
  const PerWheel<double> clearances = surfaces.clearances(vehicle.dimensions, pose, time);
  for (std::size_t i = 0; i < layers.size(); ++i) {
    const bool marking = !layers[i].times.empty();
    const bool rubs = slides[i] >= (marking ? lingering_slide : 1) && clearances[i] <= 0.02;
    const auto point =
        rubs ? contact_point(surfaces, pose.wheels[i], vehicle.dimensions.wheel_radius, time)
             : std::nullopt;
    if (point) {
      layers[i].add(time, *point);
      if (layers[i].times.size() == most_samples_a_piece) {
        layers[i].lift(0);
        layers[i].add(time, *point);
      }
    } else {
      layers[i].lift(shortest_mark);
    }
  }
}

}  // namespace

std::vector<LaidPath> find_tyre_marks(const Surfaces& surfaces, const Vehicle& vehicle) {
  const bool shows_slip = can_show_slip(vehicle.motion);
  if (!shows_slip && !vehicle.motion.spin_recorded()) return {};
  const std::span<const double> times = vehicle.motion.times();
  std::vector<PathLayer> layers(vehicle.motion.nearest(0).wheels.size());
  if (layers.empty()) return {};
  const auto marking = [](const PathLayer& layer) { return !layer.times.empty(); };
  // Most of most tapes has no slide, so rows are only probed until one is found.
  for (std::size_t row = 0, next = 1; next < times.size(); row = next++) {
    while (next + 1 < times.size() && times[next + 1] - times[row] <= probe_step * 1.001) ++next;
    const bool sparse = times[next] - times[row] > widest_row_gap;
    if (std::ranges::none_of(layers, marking) &&
        (sparse || std::ranges::max(slides_at(vehicle, times[next], shows_slip)) < 1)) {
      continue;
    }
    if (sparse || is_shifted_near(vehicle.motion, times[row], times[next])) {
      for (PathLayer& layer : layers) layer.lift(shortest_mark);
      continue;
    }
    for (int sample = 0; sample <= samples_a_probe; ++sample) {
      const double share = static_cast<double>(sample) / samples_a_probe;
      lay_marks(surfaces, vehicle, std::lerp(times[row], times[next], share), shows_slip, layers);
    }
  }
  std::vector<LaidPath> marks;
  for (PathLayer& layer : layers) {
    layer.lift(shortest_mark);
    std::ranges::move(layer.paths, std::back_inserter(marks));
  }
  return marks;
}

}  // namespace crashreel
