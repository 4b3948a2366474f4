#include "crashreel/scenes/events/intervals.hpp"

#include <algorithm>
#include <cmath>

namespace crashreel {
namespace {

constexpr double least_advance = 0.02;
// Bounds the work where a tape's speed is absurd.
constexpr double most_steps_a_span = 5000;

}  // namespace

double change_between(double before, double after, const std::function<bool(double)>& changed) {
  while (after - before > 1e-6) {
    const double middle = before + (after - before) / 2;
    if (middle == before || middle == after) break;
    (changed(middle) ? after : before) = middle;
  }
  return after;
}

std::vector<Interval> closed_intervals(std::span<const SearchSpan> spans,
                                       const std::function<double(double)>& gap) {
  std::vector<Interval> intervals;
  double time = -HUGE_VAL;
  double width = 0;
  for (const SearchSpan& span : spans) {
    // Most spans start where the last one ended.
    if (span.from != time) width = gap(span.from);
    time = span.from;
    if (width <= 0) intervals.push_back({time, span.to});
    while (time < span.to) {
      const bool closed = width <= 0;
      const double step = std::max(std::max(std::abs(width), least_advance) / span.speed,
                                   (span.to - span.from) / most_steps_a_span);
      const double next = std::clamp(time + step, std::nextafter(time, span.to), span.to);
      width = gap(next);
      if ((width <= 0) != closed) {
        const double change =
            change_between(time, next, [&](double when) { return (gap(when) <= 0) != closed; });
        if (closed) {
          intervals.back().to = change;
        } else {
          intervals.push_back({change, span.to});
        }
      }
      time = next;
    }
  }
  return merge_intervals(intervals, 0);
}

std::vector<Interval> merge_intervals(std::span<const Interval> intervals, double pause) {
  std::vector<Interval> joined;
  for (const Interval& interval : intervals) {
    if (!joined.empty() && interval.from - joined.back().to <= pause) {
      joined.back().to = std::max(joined.back().to, interval.to);
    } else {
      joined.push_back(interval);
    }
  }
  return joined;
}

}  // namespace crashreel
