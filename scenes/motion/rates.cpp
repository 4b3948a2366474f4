#include "crashreel/scenes/motion/rates.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <map>
#include <numeric>
#include <span>
#include <utility>

#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

// In seconds on each side.
constexpr double longest_slope_window = 0.5;

template <class Visit>
void for_rows_in_parallel(std::size_t rows, const Visit& visit) {
  constexpr std::size_t grain = 1024;
  const auto visit_all = [&](const tbb::blocked_range<std::size_t>& range) {
    for (std::size_t row = range.begin(); row < range.end(); ++row) visit(row);
  };
  const tbb::blocked_range<std::size_t> all(0, rows, grain);
  rows <= grain ? visit_all(all) : tbb::parallel_for(all, visit_all);
}

/// What the rates are the slopes of, for some rows from `first` on.
std::vector<Vec3> integrals_of(const Playback& playback, RateKind kind, std::size_t first,
                               std::size_t rows) {
  std::vector<Vec3> values(rows, Vec3::Zero());
  if (kind == RateKind::acceleration) {
    for_rows_in_parallel(rows, [&](std::size_t i) { values[i] = playback.velocity_at(first + i); });
    return values;
  }
  std::vector<Eigen::Quaterniond> attitudes(rows);
  for_rows_in_parallel(rows,
                       [&](std::size_t i) { attitudes[i] = playback.attitude_at(first + i); });
  // The turns from row to row are summed in body axes, so that no attitude is singular.
  for_rows_in_parallel(rows - 1, [&](std::size_t i) {
    const Eigen::AngleAxisd turn(attitudes[i].conjugate() * attitudes[i + 1]);
    values[i + 1] = turn.angle() * turn.axis();
  });
  std::partial_sum(values.begin(), values.end(), values.begin());
  return values;
}

/// Slopes from the means of the rows before and after each row, at a fixed cost for any window.
/// Rows count from the start of one stretch of the tape, which needs two.
class WindowSlopes {
 public:
  WindowSlopes(const Playback& playback, RateKind kind, std::size_t start, std::size_t end)
      : playback_(&playback),
        kind_(kind),
        start_(start),
        time_(std::span(playback.tape().time).subspan(start, end - start)) {}

  [[nodiscard]] std::span<const double> time() const { return time_; }

  /// Gets ready for the slopes from row `first` to row `last`, with windows of up to `half`.
  void load(std::size_t first, std::size_t last, std::size_t half) {
    const std::size_t from = window_at(first, half).first;
    const std::size_t rows = window_at(last, half).second - from;
    if (from == loaded_from_ && rows + 1 == sums_.size()) return;
    const std::vector<Vec3> values = integrals_of(*playback_, kind_, start_ + from, rows);
    loaded_from_ = from;
    sums_.resize(rows + 1);
    for (std::size_t i = 0; i < rows; ++i) {
      sums_[i + 1][time_part] = sums_[i][time_part] + (time_[from + i] - time_[from]);
      for (unsigned axis = 0; axis < 3; ++axis) {
        sums_[i + 1][axis] = sums_[i][axis] + (values[i][axis] - values[0][axis]);
      }
    }
  }

  /// Over `half` rows on each side.
  [[nodiscard]] double at(std::size_t row, std::size_t half, std::size_t axis) const {
    const std::size_t first = window_at(row, half).first - loaded_from_;
    const std::size_t end = window_at(row, half).second - loaded_from_;
    const auto rise = [&](std::size_t part) {
      return (sums_[end][part] - sums_[end - half][part]) -
             (sums_[first + half][part] - sums_[first][part]);
    };
    return static_cast<double>(rise(axis) / rise(time_part));
  }

  /// An estimate of the standard deviation of the slopes' noise. Needs over `6 * half` rows.
  [[nodiscard]] Vec3 roughness(std::size_t half) {
    const std::size_t rows = time_.size();
    const std::size_t stride = rows / 1024 * 2 + 1;
    const bool all_at_once = 6 * half > stride || sums_.size() > rows;
    if (all_at_once) load(0, rows - 1, half);
    BodySeries bends;
    for (std::size_t row = 3 * half; row + 3 * half < rows; row += stride) {
      if (!all_at_once) load(row - 2 * half, row + 2 * half, half);
      for (std::size_t axis = 0; axis < 3; ++axis) {
        bends[axis].push_back(std::abs(at(row - 2 * half, half, axis) - 2 * at(row, half, axis) +
                                       at(row + 2 * half, half, axis)));
      }
    }
    Vec3 deviations;
    for (unsigned axis = 0; axis < 3; ++axis) {
      // The upper quartile sees rounding that leaves most rows unchanged.
      const auto quartile = bends[axis].begin() + std::ssize(bends[axis]) * 3 / 4;
      std::ranges::nth_element(bends[axis], quartile);
      deviations[axis] = *quartile / (1.15 * std::sqrt(6.0));
    }
    return deviations;
  }

 private:
  static constexpr std::size_t time_part = 3;

  /// Its first row, and the row after its last. Near an end the window moves inward.
  [[nodiscard]] std::pair<std::size_t, std::size_t> window_at(std::size_t row,
                                                              std::size_t half) const {
    const std::size_t centred = row - std::min(row, half);
    if (half == 1) return {centred, std::min(row + 2, time_.size())};
    const std::size_t first = std::min(centred, time_.size() - 2 * half - 1);
    return {first, first + 2 * half + 1};
  }

  const Playback* playback_;
  RateKind kind_;
  std::size_t start_;
  std::span<const double> time_;
  std::size_t loaded_from_ = 0;
  std::vector<std::array<long double, 4>> sums_;
};

struct SlopeWindow {
  double tolerance = 0;  ///< The noise that may be left in a slope.
  double shortest = 0;   ///< In seconds on each side.
};

SlopeWindow slope_window(const Trajectory& plan, RateKind kind) {
  if (kind == RateKind::angular) return {radians(0.1)};
  // A fitted path is smooth from row to row even where it wanders, which would pass for no noise.
  return {0.03, plan.noise() > 0 ? 0.04 : plan.passes_through_rows() ? 0 : 0.01};
}

std::array<std::size_t, 3> chosen_halves(WindowSlopes& slopes, const SlopeWindow& window) {
  const double step = usual_step(slopes.time());
  const auto fits = [&](std::size_t half) { return slopes.time().size() > 8 * half; };
  std::map<std::size_t, Vec3> known;
  const auto roughness = [&](std::size_t half, unsigned axis) {
    if (!known.contains(half)) known.emplace(half, slopes.roughness(half));
    return known.at(half)[axis];
  };
  std::array<std::size_t, 3> halves{1, 1, 1};
  for (unsigned axis = 0; axis < 3; ++axis) {
    std::size_t& half = halves[axis];
    while (static_cast<double>(half) * step < window.shortest && fits(2 * half)) half *= 2;
    // Noise falls as the window widens, whereas the roughness of a true signal grows.
    for (; fits(2 * half) && 2 * static_cast<double>(half) * step <= longest_slope_window;
         half *= 2) {
      const double noise = roughness(half, axis);
      if (noise <= window.tolerance || roughness(2 * half, axis) > noise) break;
    }
  }
  return halves;
}

std::size_t row_after(const Series& time, double impact) {
  return static_cast<std::size_t>(std::ranges::upper_bound(time, impact + same_instant) -
                                  time.begin());
}

std::vector<std::size_t> stretch_starts(const Playback& playback) {
  const Series& time = playback.tape().time;
  std::vector<std::size_t> starts = playback.tape().breaks;
  for (const double impact : playback.plan().impacts()) starts.push_back(row_after(time, impact));
  starts.insert(starts.end(), {0, time.size()});
  std::ranges::sort(starts);
  starts.erase(std::unique(starts.begin(), starts.end()), starts.end());
  return starts;
}

/// A block is much longer than any window, since windows reach into the blocks beside it.
std::size_t rows_in_block(const Series& time) {
  constexpr std::size_t fewest = 8192;
  if (time.size() <= fewest) return fewest;
  const double wanted = 8 * longest_slope_window / usual_step(time);
  return static_cast<std::size_t>(
      std::clamp(wanted, static_cast<double>(fewest), static_cast<double>(time.size())));
}

/// Gives the first row after each impact a pulse whose area is the change of velocity. The series
/// start at row `first`.
void add_impact_pulses(const Playback& playback, std::size_t first, BodySeries& in_world) {
  const Series& time = playback.tape().time;
  const std::span<const double> impacts = playback.plan().impacts();
  const auto from = [&](std::size_t row) {
    return std::ranges::lower_bound(impacts, row, {},
                                    [&](double impact) { return row_after(time, impact); });
  };
  for (const double impact : std::span(from(first), from(first + in_world[0].size()))) {
    const std::size_t row = row_after(time, impact);
    const std::optional<RowShare> instant = playback.locate(impact);
    if (row == 0 || !instant) continue;
    const Vec3 change =
        playback.pose(*instant, Approach::coming_out).velocity - playback.pose(*instant).velocity;
    const double width = (time[std::min(row + 1, time.size() - 1)] - time[row - 1]) / 2;
    for (unsigned axis = 0; axis < 3; ++axis) {
      double& value = in_world[axis][row - first];
      value = (std::isnan(value) ? 0 : value) + change[axis] / width;
    }
  }
}

void turn_to_body_axes(const Playback& playback, std::size_t first, BodySeries& series) {
  for_rows_in_parallel(series[0].size(), [&](std::size_t i) {
    const Vec3 own = playback.attitude_at(first + i).conjugate() *
                     Vec3(series[0][i], series[1][i], series[2][i]);
    for (unsigned axis = 0; axis < 3; ++axis) series[axis][i] = own[axis];
  });
}

}  // namespace

Rates::Rates(const Playback& playback, RateKind kind)
    : playback_(&playback),
      kind_(kind),
      starts_(stretch_starts(playback)),
      halves_(starts_.size() - 1),
      block_rows_(rows_in_block(playback.tape().time)),
      blocks_(starts_.back() / block_rows_ + 1) {}

double Rates::at(std::size_t row, std::size_t axis) const {
  const std::size_t within = row % block_rows_;
  return blocks_[row / block_rows_].made_by([&] { return block_from(row - within); })[axis][within];
}

BodySeries Rates::block_from(std::size_t first) const {
  const std::size_t end = std::min(first + block_rows_, starts_.back());
  BodySeries series;
  series.fill(Series(end - first, std::numeric_limits<double>::quiet_NaN()));
  const auto later = std::ranges::upper_bound(starts_, first) - starts_.begin();
  for (auto stretch = static_cast<std::size_t>(later - 1); starts_[stretch] < end; ++stretch) {
    const std::size_t start = starts_[stretch];
    if (starts_[stretch + 1] - start < 2) continue;
    WindowSlopes slopes(*playback_, kind_, start, starts_[stretch + 1]);
    const std::array<std::size_t, 3>& halves = halves_[stretch].made_by(
        [&] { return chosen_halves(slopes, slope_window(playback_->plan(), kind_)); });
    const std::size_t from = std::max(first, start);
    const std::size_t to = std::min(end, starts_[stretch + 1]);
    slopes.load(from - start, to - 1 - start, std::ranges::max(halves));
    for (std::size_t axis = 0; axis < 3; ++axis) {
      for (std::size_t row = from; row < to; ++row) {
        series[axis][row - first] = slopes.at(row - start, halves[axis], axis);
      }
    }
  }
  if (kind_ == RateKind::acceleration) {
    add_impact_pulses(*playback_, first, series);
    turn_to_body_axes(*playback_, first, series);
  }
  return series;
}

}  // namespace crashreel
