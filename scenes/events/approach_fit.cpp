// A second estimate of an impact speed, which the rows after the impact cannot blur. The approach
// is taken to be a steady speed and then an even deceleration. Each start and strength of braking
// gives a speed by least squares, and counts by its likelihood.

#include "crashreel/scenes/events/approach_fit.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <vector>

#include "crashreel/scenes/events/contacts.hpp"
#include "crashreel/scenes/motion/trajectory.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_approach_rows = 200;
constexpr int braking_starts = 15;
constexpr std::array decelerations{-2.0, 2.0, 4.0, 6.0, 8.0, 10.0};
// In metres. No real approach follows the model more closely.
constexpr double least_approach_scatter = 0.02;

struct ApproachRows {
  Eigen::ArrayXd before{};    ///< Seconds before the impact.
  Eigen::ArrayXd distance{};  ///< As recorded, along the path.
};

/// The rows since the vehicle appeared or last hit something, up to five steps and 0.5 s back.
ApproachRows approach_rows(const Motion& motion, double time) {
  const std::span<const double> times = motion.times();
  const auto end = std::ranges::lower_bound(times, time - same_instant);
  if (end - times.begin() < 2) return {};
  double from = time - 0.5 - 5 * (end[-1] - end[-2]);
  const auto impact = std::ranges::lower_bound(motion.impacts(), time - same_instant);
  if (impact != motion.impacts().begin()) from = std::max(from, impact[-1]);
  for (const std::span<const double> visit : motion.visits()) {
    if (visit.front() <= time) from = std::max(from, visit.front());
  }
  const std::span<const double> window(std::lower_bound(times.begin(), end, from), end);
  const std::size_t stride = window.size() / most_approach_rows + 1;
  const auto count = static_cast<Eigen::Index>(window.size() / stride);
  ApproachRows rows{Eigen::ArrayXd(count), Eigen::ArrayXd(count)};
  for (Eigen::Index i = 0; i < count; ++i) {
    const double when = window[window.size() - 1 - static_cast<std::size_t>(i) * stride];
    const Pose fitted = motion.smoothed(when);
    const Vec2 scatter = in_plan(motion.nearest(when).position - fitted.position);
    rows.before[i] = time - when;
    rows.distance[i] = motion.distance_at(when) +
                       scatter.dot(travel_direction(fitted, fitted.velocity).normalized());
  }
  return rows;
}

struct ApproachModel {
  double prior = 0;
  double speed = 0;
  double squared_misses = 0;
};

ApproachModel fit_approach(const ApproachRows& rows, double braking_time, double deceleration,
                           double prior) {
  const Eigen::ArrayXd braked = rows.before.min(braking_time);
  // With the braking taken out, the distance is a straight line in time.
  Eigen::ArrayXd distance = rows.distance + deceleration * braked * (rows.before - braked / 2);
  distance -= distance.mean();
  const Eigen::ArrayXd before = rows.before - rows.before.mean();
  const double speed = -(before * distance).sum() / before.square().sum();
  return {prior, std::max(speed, 0.0), (distance + speed * before).square().sum()};
}

}  // namespace

double chance_of_other_speed(const Motion& motion, double time, double tolerance) {
  const ApproachRows rows = approach_rows(motion, time);
  if (rows.before.size() < 2) return 0;
  // A steady speed is as likely as all the other models together.
  std::vector<ApproachModel> models{fit_approach(rows, 0, 0, 1)};
  for (int start = 1; start <= braking_starts; ++start) {
    for (const double deceleration : decelerations) {
      models.push_back(fit_approach(rows, rows.before.maxCoeff() * start / braking_starts,
                                    deceleration, 1.0 / (braking_starts * decelerations.size())));
    }
  }
  // A short tape's noise is not measured, but shows in what the best model leaves.
  const double least = std::ranges::min(models, {}, &ApproachModel::squared_misses).squared_misses;
  const auto freedom = static_cast<double>(std::max<Eigen::Index>(rows.before.size() - 3, 1));
  const double scatter =
      std::max({motion.position_noise(), std::sqrt(least / freedom), least_approach_scatter});
  const double speed_error = scatter / (rows.before - rows.before.mean()).matrix().norm();

  const double own = in_plan(motion.nearest(time).velocity).norm();
  double all = 0;
  double other = 0;
  for (const ApproachModel& model : models) {
    const double weight =
        model.prior * std::exp((least - model.squared_misses) / (2 * scatter * scatter));
    const double room = tolerance - std::abs(model.speed - own);
    all += weight;
    other += weight * std::erfc(room / (std::sqrt(2.0) * speed_error)) / 2;
  }
  return other / all;
}

}  // namespace crashreel
