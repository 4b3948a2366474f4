#include "crashreel/scenes/events/impact_speed.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/events/approach_fit.hpp"
#include "crashreel/scenes/motion/samples.hpp"
#include "crashreel/scenes/motion/sampling.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/motion/trajectory.hpp"

namespace crashreel {
namespace {

// Five rows a second are enough. Hard braking takes off under 2 m/s in this time.
constexpr double longest_unrecorded_time = 0.22;
constexpr double standing_speed = 0.1;
// A speed is uncertain if it has more than this chance of being out by this many m/s.
constexpr double tolerated_chance = 0.06;
constexpr double tolerated_speed_error = 2;
// 18 cm at five rows a second. With more noise, even the time of the impact is in doubt.
constexpr double greatest_noise_density = 0.08;

// The first row at or after that time, or the last.
std::size_t first_row_from(std::span<const double> times, double time) {
  return static_cast<std::size_t>(
      std::lower_bound(times.begin(), times.end() - 1, time - same_instant) - times.begin());
}

// The time of the row that lies some rows before another, or of the first.
double time_before(std::span<const double> times, std::size_t row, std::size_t rows) {
  return times[row - std::min(row, rows)];
}

// Whether tyres alone could not lead from the last whole step before `row` to the speed at `time`.
bool includes_part_of_impact(const Motion& motion, std::size_t row, double time) {
  const double from = time_before(motion.times(), row, 2);
  const double to = time_before(motion.times(), row, 1);
  if (to - from < pulse_resolving_step || !motion.at((from + to) / 2)) return false;
  const double before =
      is_recorded(motion, "speed")
          ? motion.nearest((from + to) / 2).velocity.norm()
          : (motion.smoothed(to).position - motion.smoothed(from).position).norm() / (to - from);
  return std::abs(motion.nearest(time).velocity.norm() - before) >
         1 + hardest_tyre_acceleration * (time - (from + to) / 2);
}

bool hides_braking(const Motion& motion, std::size_t row, double time) {
  const std::span<const double> times = motion.times();
  if (times[row] - times[row - 1] <= longest_unrecorded_time) return false;
  const auto stands = [&](double when) {
    return motion.nearest(when).velocity.norm() < standing_speed;
  };
  if (stands(time) && stands(times[row - 1]) && stands(time_before(times, row, 3))) return false;
  return time - times[row - 1] > longest_unrecorded_time || !is_recorded(motion, "speed");
}

// Sparse rows may have noise that they are too few to show.
bool has_rough_positions(const Motion& motion, double step) {
  return (motion.position_noise() > 0.005 || step > sparse_step) && !is_recorded(motion, "speed");
}

bool is_uncertain_at(const Motion& motion, double time) {
  const std::size_t row = first_row_from(motion.times(), time);
  // A path's speeds are given, and not measured from its rows.
  if (row == 0 || motion.path_run() != nullptr) return false;
  if (hides_braking(motion, row, time) || includes_part_of_impact(motion, row, time)) return true;
  const double step = motion.times()[row] - motion.times()[row - 1];
  if (!has_rough_positions(motion, step)) return false;
  return motion.position_noise() * std::sqrt(step) > greatest_noise_density ||
         chance_of_other_speed(motion, time, tolerated_speed_error) > tolerated_chance;
}

// Whether the recorded speed passes through a break in the fitted velocity with no step.
bool is_only_in_positions(const Motion& motion, double impact) {
  const double step = motion.velocity_after(impact).norm() - motion.nearest(impact).velocity.norm();
  return is_recorded(motion, "speed") && std::abs(step) < 1e-6;
}

bool has_sparse_tape(const Vehicle& vehicle) {
  const Motion& motion = vehicle.motion;
  return motion.path_run() == nullptr && motion.times().size() > 1 &&
         usual_step(motion.times()) > longest_unrecorded_time &&
         motion.distance_at(motion.end()) > 0;
}

bool may_leave_speeds_uncertain(const Vehicle& vehicle) {
  const Motion& motion = vehicle.motion;
  return has_sparse_tape(vehicle) || (motion.path_run() == nullptr && motion.times().size() > 1 &&
                                      has_rough_positions(motion, usual_step(motion.times())));
}

}  // namespace

bool impact_speed_is_uncertain(const Scene& scene, const Event& event) {
  return event.kind == EventKind::collision &&
         is_uncertain_at(scene.vehicles[event.vehicle].motion, event.time);
}

std::optional<double> uncertain_speeds_from(const Scene& scene) {
  std::optional<double> first;
  const auto consider = [&](const Motion& motion, double impact) {
    if (!is_uncertain_at(motion, impact)) return;
    const double from = time_before(motion.times(), first_row_from(motion.times(), impact), 2);
    first = std::min(from, first.value_or(from));
  };
  const bool can_collide = scene.vehicles.size() > 1 || !scene.site->objects.empty();
  if (can_collide && std::ranges::any_of(scene.vehicles, may_leave_speeds_uncertain)) {
    for (const Event& event : find_events(scene, EventKind::collision)) {
      consider(scene.vehicles[event.vehicle].motion, event.time);
    }
  }
  for (const Vehicle& vehicle : scene.vehicles) {
    if (!has_sparse_tape(vehicle)) continue;
    for (const double impact : vehicle.motion.impacts()) {
      if (!is_only_in_positions(vehicle.motion, impact)) consider(vehicle.motion, impact);
    }
  }
  return first;
}

}  // namespace crashreel
