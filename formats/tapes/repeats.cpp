#include "crashreel/formats/tapes/repeats.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

namespace crashreel {
namespace {

// A position that is held for longer than this is a standstill.
constexpr double longest_hold = 0.99;

/// The distance in plan between two rows. It is 0 in a record with no positions.
class RowDistance {
 public:
  explicit RowDistance(const TapeRecord& record) {
    if (!record.channels.contains("x") || !record.channels.contains("y")) return;
    x_ = &record.channels.at("x");
    y_ = &record.channels.at("y");
  }

  double operator()(std::uint32_t a, std::uint32_t b) const {
    return x_ == nullptr ? 0 : Vec2((*x_)[a] - (*x_)[b], (*y_)[a] - (*y_)[b]).norm();
  }

 private:
  const Series* x_ = nullptr;
  const Series* y_ = nullptr;
};

}  // namespace

bool holds_positions(const RowList& rows, const TapeRecord& record) {
  constexpr double least_leap = 0.5;  // Smaller ones are smoothed as rounding is.
  const Series& time = record.channels.at("time");
  const RowDistance distance(record);
  std::size_t moves = 0;
  std::size_t leaps = 0;
  double moved = rows.size() > 1 ? distance(rows[0], rows[1]) : 0;
  for (std::size_t i = 2; i < rows.size(); ++i) {
    const double before = std::exchange(moved, distance(rows[i - 1], rows[i]));
    if (moved == 0) continue;
    ++moves;
    const double held = time[rows[i - 1]] - time[rows[i - 2]];
    const bool stood = held > 0 && held < 0.51 && before == 0;
    if (stood && moved > std::max(least_leap, 2 * held)) ++leaps;
  }
  return leaps >= 5 && 5 * leaps > moves;
}

RowList drop_repeats(RowList& rows, const TapeRecord& record, bool holds_fixes, Repeats& dropped) {
  const Series& time = record.channels.at("time");
  const RowDistance distance(record);
  if (record.dialect->unsorted)
    std::ranges::stable_sort(rows, {}, [&](auto row) { return time[row]; });
  std::array<std::size_t, 3>
      followers{};  // The rows dropped after each of the first that are kept.
  RowList timed{rows[0]};
  const std::size_t fixes_before = dropped.fixes;
  std::size_t kept = 1;
  const auto moved_to = [&](std::size_t k) { return distance(rows[k - 1], rows[k]) > 0; };
  for (std::size_t i = 1; i < rows.size(); ++i) {
    const std::uint32_t row = rows[i];
    const std::uint32_t last = rows[kept - 1];
    const double step = time[row] - time[last];
    if (step < -1e-9) {
      throw Error(
          record.source(row),
          fmt::format("time runs backwards, from {:.12g} s to {:.12g} s", time[last], time[row]),
          "Put the rows in order of time. If they hold several vehicles, name the column "
          "of ids with columns.id.");
    }
    const bool same_time = step <= 1e-9;
    if (holds_fixes && time[row] > time[timed.back()] + 1e-9) timed.push_back(row);
    bool held = holds_fixes && step < longest_hold && distance(row, last) == 0;
    if (held && i + 1 == rows.size()) {
      // The last row shows a standstill only if a new fix was due by then.
      held = kept > 1 && moved_to(kept - 1) && step < 0.999 * (time[last] - time[rows[kept - 2]]);
    }
    if (!same_time && !held) {
      rows[kept++] = row;
      continue;
    }
    ++(same_time ? dropped.times : dropped.fixes);
    if (kept <= followers.size() && (!same_time || distance(row, last) > 0)) ++followers[kept - 1];
  }
  rows.resize(kept);
  // If the log starts part of the way through a tick or a fix, its first row's time and position
  // are not of one instant.
  if (kept > 4 && followers[0] < std::min(followers[1], followers[2]) && moved_to(2) &&
      moved_to(3)) {
    ++(time[rows[1]] - time[rows[0]] < 0.999 * (time[rows[2]] - time[rows[1]]) ? dropped.fixes
                                                                               : dropped.times);
    rows.erase(rows.begin());
  }
  if (dropped.fixes == fixes_before) timed.clear();
  return timed;
}

}  // namespace crashreel
