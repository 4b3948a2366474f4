#include "crashreel/scenes/events/contacts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <tuple>
#include <utility>

#include "crashreel/scenes/motion/path_run.hpp"
#include "crashreel/scenes/motion/samples.hpp"

namespace crashreel {
namespace {

// The time between the rows on either side of an instant.
double row_step(const Motion& motion, double time) {
  const std::span<const double> times = motion.times();
  if (times.size() < 2) return 0;
  const auto next = std::lower_bound(times.begin() + 1, times.end() - 1, time);
  return *next - *(next - 1);
}

// Where positions are good, a change of velocity with the bodies well apart was an impact with
// something else. A path that is taken from a diagram is no more exact than a noisy track.
bool is_rough(const Motion& motion) {
  return motion.from_satellites() || motion.position_noise() > look_ahead / 4 ||
         (motion.path_run() != nullptr && motion.path_run()->runs_out);
}

// A blow from something else may throw the vehicle at what it then touches.
bool may_be_from_other(const Vec3& change, double time, const Closing& closing) {
  return time > closing.apart.from && angle_between(in_plan(change), closing.away) < radians(120);
}

Vec3 change_at(const Motion& motion, double impact) {
  return motion.velocity_after(impact) - motion.nearest(impact).velocity;
}

// The last break in velocity, if the bodies stay close from then until they touch.
std::optional<double> earlier_break(const Motion& motion, const Closing& closing) {
  constexpr int samples = 9;
  const auto next = std::ranges::lower_bound(motion.impacts(), closing.apart.to);
  if (next == motion.impacts().begin()) return std::nullopt;
  const double impact = next[-1];
  if (!may_be_from_other(change_at(motion, impact), impact, closing)) return std::nullopt;
  int close = 0;
  for (int sample = 0; sample < samples; ++sample) {
    const double time = std::lerp(impact, closing.apart.to, static_cast<double>(sample) / samples);
    if (closing.gap(time) < look_ahead) ++close;
  }
  return close >= (is_rough(motion) ? 2 : 5) ? std::optional(impact) : std::nullopt;
}

// Goes back from `time` while the fitted velocity changes faster than tyres could change it,
// and the bodies are close.
double start_of_pulse(const Motion& motion, double time, const Closing& closing) {
  constexpr int steps = 48;
  const double step = 1.5 * std::max(row_step(motion, time), 0.04) / steps;
  for (int k = 0; k < steps; ++k, time -= step) {
    const Vec3 change = motion.nearest(time).velocity - motion.nearest(time - step).velocity;
    if (in_plan(change).norm() < hardest_tyre_acceleration * step || !motion.at(time - step) ||
        !may_be_from_other(change, time - step, closing) ||
        closing.gap(time - step) >= look_ahead) {
      break;
    }
  }
  return time;
}

}  // namespace

Vec2 travel_direction(const Pose& pose, const Vec3& velocity) {
  return in_plan(velocity).norm() > 0.1 ? in_plan(velocity) : in_plan(pose.rotation.col(0));
}

double angle_between(const Vec2& a, const Vec2& b) {
  return std::atan2(std::abs(cross(a, b)), a.dot(b));
}

bool resolves_contact(const Motion& motion, double time) {
  return motion.position_noise() == 0 && row_step(motion, time) <= pulse_resolving_step;
}

std::span<const double> impacts_near(const Motion& motion, const Interval& interval) {
  const auto reach = [&](double time) { return std::max(row_step(motion, time), 0.1); };
  const std::span<const double> impacts = motion.impacts();
  return {std::ranges::lower_bound(impacts, interval.from - reach(interval.from)),
          std::ranges::upper_bound(impacts, interval.to + reach(interval.to))};
}

std::optional<double> time_of_blow(const Jolt& jolt, const Motion& motion,
                                   const std::function<Vec3(double)>& separation) {
  constexpr double least_push = 1;
  const auto [from, to] = jolt.during;
  const int steps = to > from ? 4 : 0;
  double time = from;
  Vec3 least = separation(from);
  for (int step = 1; step <= steps; ++step) {
    const double later = std::lerp(from, to, static_cast<double>(step) / steps);
    const Vec3 way = separation(later);
    if (way.norm() < least.norm()) std::tie(time, least) = std::pair(later, way);
  }
  const double gap = least.norm();
  if (gap <= touching || gap >= look_ahead) return std::nullopt;
  const double push = jolt.change.dot(in_plan(least)) / gap;
  // Friction turns a blow from the normal, but not by 60°.
  if (push < std::max(least_push, jolt.change.norm() / 2)) return std::nullopt;
  // A path that is drawn from row to row cuts the corner that the blow made.
  const double error = push * row_step(motion, time) / 2 + 3 * motion.position_noise();
  return gap < error ? std::optional(time) : std::nullopt;
}

std::vector<Interval> find_touches(std::span<const SearchSpan> spans,
                                   const std::function<double(double)>& gap,
                                   std::span<const double> blows) {
  std::vector<Interval> touches = closed_intervals(spans, gap);
  for (const double blow : blows) touches.push_back({blow, blow});
  std::ranges::stable_sort(touches, {}, &Interval::from);
  return merge_intervals(touches, collision_pause);
}

double impact_time(const Motion& motion, const Closing& closing) {
  const double first_touch = closing.apart.to;
  const std::span<const double> near = impacts_near(motion, {first_touch, first_touch});
  const auto begins_it = std::ranges::find_if(near, [&](double impact) {
    return impact < first_touch && may_be_from_other(change_at(motion, impact), impact, closing) &&
           (is_rough(motion) || closing.gap(impact) < look_ahead);
  });
  const double time = begins_it != near.end() ? *begins_it : first_touch;
  if (resolves_contact(motion, first_touch)) return time;
  const double start = start_of_pulse(motion, time, closing);
  if (start < first_touch || !near.empty()) return start;
  if (motion.position_noise() == 0 && row_step(motion, first_touch) <= sparse_step) return start;
  // Errors of position can hold the bodies just apart until long after they have met.
  return earlier_break(motion, closing).value_or(first_touch);
}

bool leaves_angle_uncertain(const Motion& motion, double time,
                            const std::function<double(double)>& gap) {
  constexpr double tolerated_turn = radians(2);
  constexpr double least_speed = 2;
  constexpr double longest_look = 1;
  constexpr double step = 0.02;
  const double row = row_step(motion, time);
  if (motion.path_run() != nullptr || (motion.position_noise() < 0.005 && row < 0.03)) return false;
  const Vec2 way = in_plan(motion.nearest(time).velocity);
  double close_from = time;
  for (double back = step; back < longest_look && way.norm() > least_speed; back += step) {
    const std::optional<Pose> pose = motion.at(time - back);
    if (!pose || close_from - (time - back) > row + step) break;
    if (gap(time - back) < look_ahead) close_from = time - back;
    const Vec2 earlier = in_plan(pose->velocity);
    if (earlier.norm() > least_speed && angle_between(earlier, way) > tolerated_turn) return true;
  }
  return false;
}

bool shows_impact(const Motion& motion, const Interval& interval) {
  constexpr double most_grip = 1.1 * gravity;
  constexpr double most_drive = 0.6 * gravity;
  constexpr double least_break = 3;
  const auto velocity = [&](double time) { return in_plan(motion.nearest(time).velocity); };
  const double window = std::max(row_step(motion, interval.from), 0.2);
  const double noise = 3 * motion.position_noise() / window;
  for (const double impact : impacts_near(motion, interval)) {
    const double change = (in_plan(motion.velocity_after(impact)) - velocity(impact)).norm();
    if (change > least_break) return true;
  }
  const int steps = static_cast<int>(std::min(4 * (interval.to - interval.from) / window, 1e5)) + 8;
  for (int step = 0; step <= steps; ++step) {
    const double time = std::lerp(interval.from - 1.5 * window, interval.to + window / 2,
                                  static_cast<double>(step) / steps);
    const Vec2 before = velocity(time);
    const Vec2 after = velocity(time + window);
    if ((after - before).norm() > most_grip * window + noise ||
        after.norm() - before.norm() > most_drive * window + noise) {
      return true;
    }
  }
  return false;
}

}  // namespace crashreel
