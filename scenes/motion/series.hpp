#pragma once

// Arithmetic on values at rising times.

#include <algorithm>
#include <cstddef>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "crashreel/scenes/motion/motion.hpp"

namespace crashreel {

/// The value that `share` of them do not exceed. Requires at least one.
double quantile(std::vector<double> values, double share);
inline double median(std::vector<double> values) { return quantile(std::move(values), 0.5); }

/// The median time between samples, from a few thousand of them. Needs two.
double usual_step(std::span<const double> time);

/// The index of the first item whose time is not before `time`, which must lie after the first
/// item's and not after the last's. The search widens from where even steps would put it.
template <class Item, class TimeOf = std::identity>
std::size_t first_index_from(const std::vector<Item>& items, double time, TimeOf time_of = {}) {
  const auto at = [&](std::size_t index) -> double { return std::invoke(time_of, items[index]); };
  const std::size_t last = items.size() - 1;
  const double share = (time - at(0)) / (at(last) - at(0));
  auto low = static_cast<std::size_t>(share * static_cast<double>(last));
  std::size_t high = low;
  for (std::size_t reach = 1; at(low) >= time; reach *= 4) {
    high = low;
    low -= std::min(low, reach);
  }
  for (std::size_t reach = 1; at(high) < time; reach *= 4) {
    low = high;
    high = std::min(high + reach, last);
  }
  const std::span<const Item> between = std::span(items).subspan(low, high - low);
  return low + static_cast<std::size_t>(std::ranges::lower_bound(between, time, {}, time_of) -
                                        between.begin());
}

/// The values at other rising times: linear between samples, and level beyond the ends.
std::vector<double> resampled(std::span<const double> time, std::span<const double> values,
                              std::span<const double> at);

/// The samples that are numbers.
TimeSeries without_blanks(std::span<const double> time, std::span<const double> values);

/// How far a curve is from a reference, as fractions. All are 0 for equal curves.
struct SpragueGeers {
  double magnitude = 0;  ///< Positive if the curve is the larger.
  double phase = 0;      ///< 1 for opposite signs.
  double combined = 0;
};

/// The measures of Sprague and Geers (2004), over the time that both cover. Empty if there is none,
/// or if either is 0 throughout it.
std::optional<SpragueGeers> sprague_geers(const TimeSeries& reference, const TimeSeries& curve);

}  // namespace crashreel
