#include "crashreel/jobs/timeline.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <span>
#include <string>

namespace crashreel {
namespace {

// A part of the run that plays at one speed.
struct PlaybackInterval {
  double from = 0;
  double to = 0;
  double speed = 1;

  [[nodiscard]] double playing_time() const { return (to - from) / speed; }
};

constexpr double long_gap = 300;

// Clock times near 10⁹ s hold only microseconds.
double rounding_allowance(double time) { return 1e-9 + 1e-15 * std::abs(time); }

void check_within_tapes(const Scene& scene, double from, double to, const std::string& asked) {
  const double allowance = rounding_allowance(from);
  if (scene.vehicles.empty() ||
      (to >= scene.start() - allowance && from <= scene.end() + allowance))
    return;
  throw Error(fmt::format("{} is outside the tape, which runs from {:.10g} s to {:.10g} s", asked,
                          scene.start(), scene.end()),
              "Give a time within it, on the tape's own clock.");
}

std::vector<PlaybackInterval> playback_intervals(const OutputSettings& output, double from,
                                                 double to) {
  if (!output.slow) return {{from, to, output.speed}};
  const double slow_from = std::clamp(output.slow->from, from, to);
  const double slow_to = std::clamp(output.slow->to, slow_from, to);
  std::vector<PlaybackInterval> intervals{{from, slow_from, output.speed},
                                          {slow_from, slow_to, output.slow->speed}};
  if (slow_to < to) intervals.push_back({slow_to, to, output.speed});
  return intervals;
}

/// Adds the intervals in which a vehicle has regular rows, split at each long gap.
void add_recorded_times(std::span<const double> times, std::vector<PlaybackInterval>& recorded) {
  std::vector<double> steps;
  for (std::size_t row = 1; row < times.size(); row += times.size() / 500 + 1)
    steps.push_back(times[row] - times[row - 1]);
  std::ranges::sort(steps);
  const double longest = std::max(long_gap, steps.empty() ? 0 : 10 * steps[(steps.size() - 1) / 2]);
  recorded.push_back({times.front(), times.front()});
  for (const double time : times) {
    if (time - recorded.back().to > longest) recorded.push_back({time, time});
    recorded.back().to = time;
  }
}

/// The long times between `from` and `to` in which no vehicle has a row, in order.
std::vector<PlaybackInterval> long_gaps_of(const Scene& scene, double from, double to) {
  std::vector<PlaybackInterval> recorded;
  for (const Vehicle& vehicle : scene.vehicles)
    add_recorded_times(vehicle.motion.times(), recorded);
  std::ranges::sort(recorded, {}, &PlaybackInterval::from);
  std::vector<PlaybackInterval> gaps;
  double reached = scene.start();
  for (const PlaybackInterval& part : recorded) {
    const PlaybackInterval gap{std::max(reached, from), std::min(part.from, to)};
    if (gap.to - gap.from > long_gap) gaps.push_back(gap);
    reached = std::max(reached, part.to);
  }
  return gaps;
}

std::vector<PlaybackInterval> without_gaps(const std::vector<PlaybackInterval>& intervals,
                                           const std::vector<PlaybackInterval>& gaps) {
  std::vector<PlaybackInterval> kept;
  for (PlaybackInterval rest : intervals) {
    for (const PlaybackInterval& gap : gaps) {
      if (gap.to <= rest.from || gap.from >= rest.to) continue;
      if (gap.from >= rest.from) kept.push_back({rest.from, gap.from, rest.speed});
      rest.from = gap.to;
    }
    if (rest.from <= rest.to) kept.push_back(rest);
  }
  return kept;
}

/// A gap is accepted if the playback speed passes it within a minute, as in a time lapse.
void refuse_long_gaps(const std::vector<PlaybackInterval>& gaps, double speed) {
  if (gaps.empty()) return;
  const PlaybackInterval gap = std::ranges::max(gaps, {}, &PlaybackInterval::playing_time);
  const double seconds = gap.to - gap.from;
  if (seconds / speed <= 60) return;
  const std::string length = seconds < 5400 ? fmt::format("{:.0f} minutes", seconds / 60)
                                            : fmt::format("{:.3g} hours", seconds / 3600);
  throw Error(fmt::format("the movie would play a gap of {}, from {:.10g} s to {:.10g} s, in which "
                          "nothing was recorded",
                          length, gap.from, gap.to),
              "Give --gaps skip to leave such gaps out, --gaps keep to play them, or choose a part "
              "with --from and --to.");
}

}  // namespace

Instant still_instant(const Scene& scene, const OutputSettings& output) {
  const double time = output.time.value_or(output.from.value_or(scene.start()));
  check_within_tapes(scene, time, time, fmt::format("the time {:.10g} s", time));
  return {time};
}

std::vector<Instant> movie_instants(const Scene& scene, const OutputSettings& output) {
  if (output.time && !output.from && !output.to) return {still_instant(scene, output)};
  const double from = output.from.value_or(scene.start());
  const double to = output.to.value_or(std::max(from, scene.end()));
  if (to < from) {
    throw Error(
        fmt::format("the movie would end at {:.10g} s, before it starts at {:.10g} s", to, from),
        "Make --to later than --from.");
  }
  check_within_tapes(scene, from, to, fmt::format("{:.10g} s to {:.10g} s", from, to));

  std::vector<PlaybackInterval> intervals = playback_intervals(output, from, to);
  const std::vector<PlaybackInterval> gaps = long_gaps_of(scene, from, to);
  if (!output.gaps) refuse_long_gaps(gaps, output.speed);
  if (output.gaps == LongGaps::skip) intervals = without_gaps(intervals, gaps);
  double playing_time = rounding_allowance(to) / intervals.back().speed;
  for (const PlaybackInterval& interval : intervals) playing_time += interval.playing_time();
  const double count = std::floor(playing_time * output.fps) + 1;
  if (!(count <= most_frames)) {
    throw Error(
        fmt::format("that would be {:.0f} frames, and the limit is {:.0f}", count, most_frames),
        "Raise --speed, lower --fps, or choose a part with --from and --to.");
  }

  std::vector<Instant> instants;
  auto interval = intervals.begin();
  double frames_before = 0;
  for (int frame = 0; frame < count; ++frame) {
    while (interval + 1 != intervals.end() &&
           frame - frames_before >= interval->playing_time() * output.fps) {
      frames_before += interval++->playing_time() * output.fps;
    }
    const double time = interval->from + (frame - frames_before) * interval->speed / output.fps;
    instants.push_back({std::min(time, to), interval->speed});
  }
  return instants;
}

}  // namespace crashreel
