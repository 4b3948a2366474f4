#include "crashreel/scenes/motion/strays.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/scenes/motion/samples.hpp"
#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

constexpr double nearest_stray = 0.26;
constexpr std::size_t most_strays_together = 3;

/// How far `row` lies from an even motion through two other rows.
double offset_from(const Samples& samples, std::size_t row, std::size_t from, std::size_t to) {
  const double share =
      (samples.time[row] - samples.time[from]) / (samples.time[to] - samples.time[from]);
  const Vec2 start = samples.point(from);
  return (samples.point(row) - start - share * (samples.point(to) - start)).norm();
}

/// How far tyres could take it from that motion.
double reach_from(const Samples& samples, std::size_t row, std::size_t from, std::size_t to) {
  const double time = samples.time[row];
  return nearest_stray + hardest_tyre_acceleration / 2 *
                             std::abs((time - samples.time[from]) * (samples.time[to] - time));
}

/// The median offset of the rows around those from `from` to `to`.
double usual_offset(const Samples& samples, std::size_t from, std::size_t to) {
  constexpr std::size_t each_side = 16;
  std::vector<double> offsets{0};
  const std::size_t end = std::min(to + each_side, samples.size() - 1);
  for (std::size_t row = std::max(from, each_side + 1) - each_side; row < end; ++row) {
    if (row < from || row > to) offsets.push_back(offset_from(samples, row, row - 1, row + 1));
  }
  return median(std::move(offsets));
}

/// Whether all the rows between `from` and `to` are strays.
bool are_strays_between(const Samples& samples, std::size_t from, std::size_t to) {
  double least = HUGE_VAL;
  for (std::size_t row = from + 1; row < to; ++row) {
    const double offset = offset_from(samples, row, from, to);
    if (offset < reach_from(samples, row, from, to)) return false;
    least = std::min(least, offset);
  }
  // A vehicle that rebounds or is moved does not go on as before.
  const auto is_in_line = [&](std::size_t row) {
    return row >= samples.size() || offset_from(samples, row, from, to) < least / 3;
  };
  return is_in_line(from - 1) && is_in_line(to + 1) && least > 8 * usual_offset(samples, from, to);
}

/// At an end of the tape a stray looks like an impact, so only a receiver's are taken for strays,
/// and only if they would make the end's step faster and in another direction.
bool is_stray_end(const Samples& samples, std::size_t end, std::size_t next, std::size_t third,
                  std::size_t fourth) {
  const double offset = offset_from(samples, end, next, third);
  const Vec2 own = samples.chord(std::min(end, next));
  const Vec2 beside = samples.chord(std::min(next, third));
  return own.norm() > beside.norm() && own.dot(beside) < 0.9 * own.norm() * beside.norm() &&
         offset > reach_from(samples, end, next, third) &&
         offset > 8 * offset_from(samples, fourth, next, third) &&
         offset > 16 * usual_offset(samples, std::min(end, next), std::max(end, next));
}

std::vector<std::size_t> stray_rows(const Tape& tape) {
  const Samples samples{tape.time, tape["x"], tape["y"]};
  const std::size_t last = samples.size() - 1;
  std::vector<std::size_t> strays;
  // In a very short tape, such as one of key poses, every row is meant.
  if (last < 6) return strays;
  std::size_t from = 0;
  if (tape.from_satellites && is_stray_end(samples, 0, 1, 2, 3)) strays.push_back(from++);
  for (; from + 2 <= last; ++from) {
    if (from > 0 && offset_from(samples, from, from - 1, from + 1) < nearest_stray / 4) continue;
    const std::size_t furthest = std::min(from + 1 + most_strays_together, last);
    for (std::size_t to = from + 2; to <= furthest; ++to) {
      if (!are_strays_between(samples, from, to)) continue;
      while (from + 1 < to) strays.push_back(++from);
      break;
    }
  }
  if (tape.from_satellites && is_stray_end(samples, last, last - 1, last - 2, last - 3)) {
    strays.push_back(last);
  }
  return strays;
}

}  // namespace

void leave_out_strays(Tape& tape) {
  const std::vector<std::size_t> strays = stray_rows(tape);
  if (strays.empty()) return;
  std::vector<std::size_t> kept;
  for (std::size_t row = 0; row < tape.time.size(); ++row) {
    if (!std::ranges::binary_search(strays, row)) kept.push_back(row);
  }
  Tape rest = rows_of(tape, kept);
  for (const std::size_t row : strays) rest.stray_times.push_back(tape.time[row]);
  for (const std::size_t row : tape.breaks) {
    const auto moved = static_cast<std::size_t>(std::ranges::lower_bound(kept, row) - kept.begin());
    const std::size_t previous = rest.breaks.empty() ? 0 : rest.breaks.back();
    if (moved > previous && moved < kept.size()) rest.breaks.push_back(moved);
  }
  tape = std::move(rest);
}

}  // namespace crashreel
