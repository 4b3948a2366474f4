// Noise is measured block by block, in two ways. Random noise shows in how far each row lies from
// the cubic through its neighbours. Rounding may leave most rows on that cubic, and shows as single
// steps in the position, or as a grid that the values keep to.

#include "crashreel/scenes/motion/noise.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>

namespace crashreel {
namespace {

constexpr std::size_t fewest_rows_to_judge = 12;
// Errors in m/s: the one that is aimed at, and the one above which the positions are smoothed.
constexpr double negligible_speed = 0.005;
constexpr double tolerable_speed = 0.015;
constexpr double longest_plain_step = 0.01;
constexpr double coarsest_rounding = 0.26;

/// The miss of the cubic through four neighbours, scaled to the size of white noise in one row.
Vec2 miss_of_cubic(const Samples& samples, std::size_t row, std::size_t stride) {
  const std::array<std::size_t, 4> others{row - 2 * stride, row - stride, row + stride,
                                          row + 2 * stride};
  Vec2 miss = Vec2::Zero();
  double gain = 1;
  for (const std::size_t i : others) {
    double above = 1;
    double below = 1;
    for (const std::size_t j : others) {
      if (j == i) continue;
      above *= samples.time[row] - samples.time[j];
      below *= samples.time[i] - samples.time[j];
    }
    const double weight = above / below;
    miss += weight * (samples.point(i) - samples.point(row));
    gain += weight * weight;
  }
  return miss / std::sqrt(gain);
}

/// The standard deviation of the misses in their worst direction, less outliers such as impacts.
/// Those spoil a larger share of a few rows.
double scatter_in(const Samples& samples, std::size_t first, std::size_t end, std::size_t stride) {
  constexpr std::size_t most = 32;
  first = std::max(first, 2 * stride);
  end = std::min(end, samples.size() - 2 * stride);
  const std::size_t count = std::min(most, end - first);
  std::array<Vec2, most> misses;
  std::array<double, most> squares{};
  for (std::size_t k = 0; k < count; ++k) {
    misses[k] = miss_of_cubic(samples, first + k * (end - first) / count, stride);
    squares[k] = misses[k].squaredNorm();
  }
  const std::span<double> used(squares.data(), count);
  const auto typical = used.begin() + static_cast<std::ptrdiff_t>(count / (count < 20 ? 3 : 2));
  std::ranges::nth_element(used, typical);
  Eigen::Matrix2d sum = Eigen::Matrix2d::Zero();
  double kept = 0;
  for (const Vec2& miss : std::span(misses).first(count)) {
    if (miss.squaredNorm() > 25 * *typical) continue;
    sum += miss * miss.transpose();
    ++kept;
  }
  const double greater_eigenvalue =
      sum.trace() / 2 + std::hypot((sum(0, 0) - sum(1, 1)) / 2, sum(0, 1));
  return std::sqrt(greater_eigenvalue / kept);
}

/// The scatter, unless it is the vehicle's own motion.
double random_noise_in(const Samples& samples, std::size_t first, std::size_t end) {
  const double scatter = scatter_in(samples, first, end, 1);
  if (scatter < negligible_speed * longest_plain_step) return scatter;
  const double step =
      (samples.time[end - 1] - samples.time[first]) / static_cast<double>(end - 1 - first);
  const bool sparse = step > sparse_step;
  // Among a few distant rows, manoeuvres cannot be told from noise.
  if (sparse && end - first < 2 * fewest_rows_to_judge) return 0;
  const bool beyond_driving = scatter > (sparse ? 0.4 : 40) * step * step;
  // Noise is the same over every second row. A smooth motion misses by up to 16 times as much.
  return beyond_driving || scatter_in(samples, first, end, 2) < 2.2 * scatter ? scatter : 0;
}

/// The largest step, or step and return, after which the velocity is exactly what it was.
double rounding_step_in(const Samples& samples, std::size_t first, std::size_t end) {
  first = std::max<std::size_t>(first, 1);
  end = std::min(end, samples.size() - 2);
  double largest = 0;
  Vec2 before = samples.chord(first - 1);
  Vec2 own = samples.chord(first);
  for (std::size_t row = first; row < end; ++row) {
    const Vec2 after = samples.chord(row + 1);
    const double excess = (own - before).squaredNorm();
    const double left_over =
        std::min((after - before).squaredNorm(), (own + after - 2 * before).squaredNorm());
    if (left_over < 1e-8 * excess) {
      const double size = std::sqrt(excess) * samples.step(row);
      if (size < coarsest_rounding) largest = std::max(largest, size);
    }
    before = own;
    own = after;
  }
  return largest;
}

/// The grid that one coordinate keeps to in these rows, if they zigzag by its steps as rounded
/// values do, and if it is coarser than the `known` one. Otherwise `known`. A fixed number of
/// digits makes it ten times coarser at a power of ten.
double coarser_grid(std::span<const double> values, double known) {
  double grid = coarsest_rounding;
  double largest = 0;
  double previous = 0;
  int zigzags = 0;
  for (std::size_t i = 3; i < values.size(); ++i) {
    const double third = values[i] - values[i - 3] - 3 * (values[i - 1] - values[i - 2]);
    if (std::abs(third) < 1e-6) continue;
    grid = std::min(grid, std::abs(third));
    if (grid <= 1.001 * known) return known;
    largest = std::max(largest, std::abs(third));
    zigzags += third * previous < 0 ? 1 : 0;
    previous = third;
  }
  if (zigzags < 2 || grid == coarsest_rounding || largest > 4.5 * grid) return known;
  const auto on_grid = [&](double value) {
    // The same as std::remainder, which is several times slower.
    const double change = value - values[0];
    return std::abs(std::fma(-std::rint(change / grid), grid, change)) < 1e-4 * grid;
  };
  return std::ranges::all_of(values, on_grid) ? grid : known;
}

double coarsest_grid_in(const Samples& samples, std::size_t first, std::size_t end) {
  constexpr std::size_t rows = 10;
  double coarsest = 0;
  for (std::size_t row = first; row + rows <= end; row += 1 + (end - first) / 64) {
    coarsest = coarser_grid(samples.x.subspan(row, rows), coarsest);
    if (!samples.y.empty()) coarsest = coarser_grid(samples.y.subspan(row, rows), coarsest);
  }
  return coarsest;
}

/// Of their squares, over up to about 10,000 rows.
double sum_of_misses(const Samples& samples) {
  double sum = 0;
  for (std::size_t row = 2; row + 2 < samples.size(); row += (samples.size() / 10'000) | 1U) {
    sum += miss_of_cubic(samples, row, 1).squaredNorm();
  }
  return sum;
}

/// The least-squares line through the times against a count of frames, if it passes within half a
/// frame of each.
std::vector<double> line_through_times(std::span<const double> times, bool with_dropped_frames) {
  const auto count = static_cast<Eigen::Index>(times.size());
  const Eigen::Map<const Eigen::ArrayXd> recorded(times.data(), count);
  const double step = (times.back() - times.front()) / static_cast<double>(count - 1);
  std::vector<double> even(times.size());
  Eigen::Map<Eigen::ArrayXd> frames(even.data(), count);
  for (Eigen::Index row = 1; row < count; ++row) {
    const double passed = std::round((recorded[row] - recorded[row - 1]) / step);
    frames[row] = frames[row - 1] + (with_dropped_frames ? std::max(passed, 1.0) : 1);
  }
  frames -= frames.mean();
  const double middle = recorded.mean();
  const double period = (frames * (recorded - middle)).sum() / frames.square().sum();
  frames = middle + period * frames;
  return (frames - recorded).abs().maxCoeff() < period / 2 ? even : std::vector<double>();
}

}  // namespace

PositionNoise::PositionNoise(const Samples& samples) : block_rows_(samples.size()), blocks_(1) {
  const std::size_t count = samples.size();
  if (count < fewest_rows_to_judge) return;
  const double step = samples.mean_step();
  const auto wanted = static_cast<std::size_t>(std::clamp(0.25 / step, 96.0, 1e9));
  const std::size_t blocks = std::max<std::size_t>(count / wanted, 1);
  block_rows_ = (count + blocks - 1) / blocks;
  std::vector<double> measured((count + block_rows_ - 1) / block_rows_);
  std::vector<double> roundings(measured.size());
  tbb::parallel_for(std::size_t{0}, measured.size(), [&](std::size_t block) {
    const std::size_t first = std::min(block * block_rows_, count - block_rows_);
    roundings[block] = std::max(rounding_step_in(samples, first, first + block_rows_),
                                coarsest_grid_in(samples, first, first + block_rows_));
    measured[block] = std::max(random_noise_in(samples, first, first + block_rows_),
                               roundings[block] / std::sqrt(12.0));
  });
  for (const double noise : measured) level_ += noise * noise;
  level_ = std::sqrt(level_ / static_cast<double>(measured.size()));

  blocks_.assign(measured.size(), level_);
  for (std::size_t block = 0; block < measured.size(); ++block) {
    const std::size_t end = std::min(block + 2, measured.size());
    for (std::size_t near = std::max<std::size_t>(block, 1) - 1; near < end; ++near) {
      // Rounding errors do not average out where they change slowly, so their bound is used.
      blocks_[block] = std::max({blocks_[block], measured[near], roundings[near] / 2});
    }
  }

  std::ranges::sort(measured);
  const double worst =
      std::max(measured[measured.size() * 4 / 5], std::ranges::max(roundings) / 14);
  needs_smoothing_ =
      worst > std::max(tolerable_speed * std::max(step, longest_plain_step), 0.1 * step * step);
  // In a clean tape the larger estimates are of crashes, not of noise.
  if (!needs_smoothing_) level_ = measured[(measured.size() - 1) / 2];
  least_step_ = std::min(worst / negligible_speed, longest_plain_step);
}

std::vector<double> even_times(const Samples& samples) {
  if (samples.size() < fewest_rows_to_judge) return {};
  const double step = samples.mean_step();
  const auto uneven = [&](double a, double b) { return std::abs(b - a - step) > 1e-4 * step; };
  if (std::ranges::adjacent_find(samples.time, uneven) == samples.time.end()) return {};
  for (const bool with_dropped_frames : {false, true}) {
    std::vector<double> even = line_through_times(samples.time, with_dropped_frames);
    if (even.empty()) continue;
    if (sum_of_misses({even, samples.x, samples.y}) < 0.95 * sum_of_misses(samples)) return even;
  }
  return {};
}

}  // namespace crashreel
