#include "crashreel/scenes/motion/series.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>

namespace crashreel {

double quantile(std::vector<double> values, double share) {
  const auto place = values.begin() + std::lround(share * static_cast<double>(values.size() - 1));
  std::ranges::nth_element(values, place);
  return *place;
}

double usual_step(std::span<const double> time) {
  std::vector<double> steps;
  for (std::size_t row = 1; row < time.size(); row += time.size() / 4096 * 2 + 1) {
    steps.push_back(time[row] - time[row - 1]);
  }
  return median(std::move(steps));
}

std::vector<double> resampled(std::span<const double> time, std::span<const double> values,
                              std::span<const double> at) {
  std::vector<double> result;
  result.reserve(at.size());
  std::size_t row = 0;
  for (const double now : at) {
    while (row + 1 < time.size() && time[row + 1] <= now) ++row;
    const bool between = row + 1 < time.size() && now > time[row];
    result.push_back(between ? std::lerp(values[row], values[row + 1],
                                         (now - time[row]) / (time[row + 1] - time[row]))
                             : values[row]);
  }
  return result;
}

TimeSeries without_blanks(std::span<const double> time, std::span<const double> values) {
  TimeSeries kept{{time.begin(), time.end()}, {values.begin(), values.end()}};
  auto count = static_cast<std::size_t>(
      std::ranges::find_if(values, [](double value) { return std::isnan(value); }) -
      values.begin());
  for (std::size_t row = count; row < values.size(); ++row) {
    if (std::isnan(values[row])) continue;
    kept.time[count] = time[row];
    kept.values[count++] = values[row];
  }
  kept.time.resize(count);
  kept.values.resize(count);
  return kept;
}

std::optional<SpragueGeers> sprague_geers(const TimeSeries& reference, const TimeSeries& curve) {
  if (reference.time.empty() || curve.time.empty()) return std::nullopt;
  const double from = std::max(reference.time.front(), curve.time.front());
  const double to = std::min(reference.time.back(), curve.time.back());
  std::vector<double> time;
  std::ranges::set_union(reference.time, curve.time, std::back_inserter(time));
  std::erase_if(time, [&](double now) { return now < from || now > to; });
  const std::vector<double> m = resampled(reference.time, reference.values, time);
  const std::vector<double> c = resampled(curve.time, curve.values, time);
  const auto integral = [&](const std::vector<double>& a, const std::vector<double>& b) {
    double sum = 0;
    for (std::size_t i = 1; i < time.size(); ++i) {
      sum += (a[i - 1] * b[i - 1] + a[i] * b[i]) / 2 * (time[i] - time[i - 1]);
    }
    return sum;
  };
  const double mm = integral(m, m);
  const double cc = integral(c, c);
  if (!(mm > 0 && cc > 0)) return std::nullopt;
  const double magnitude = std::sqrt(cc / mm) - 1;
  const double phase = std::acos(std::clamp(integral(m, c) / std::sqrt(mm * cc), -1.0, 1.0)) / pi;
  return SpragueGeers{magnitude, phase, std::hypot(magnitude, phase)};
}

}  // namespace crashreel
