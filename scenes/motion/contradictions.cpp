#include "crashreel/scenes/motion/contradictions.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>
#include <vector>

#include "crashreel/scenes/motion/noise.hpp"
#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

/// The rows from `first` to `last` of a tape.
struct PathSegment {
  const Tape* tape = nullptr;
  std::size_t first = 0;
  std::size_t last = 0;
  Vec2 chord = Vec2::Zero();

  [[nodiscard]] double duration() const { return tape->time[last] - tape->time[first]; }
  [[nodiscard]] double speed() const { return chord.norm() / duration(); }
  [[nodiscard]] double course() const { return std::atan2(chord.y(), chord.x()); }

  [[nodiscard]] double integral(const Series& series) const {
    double sum = 0;
    for (std::size_t row = first; row < last; ++row) {
      sum += (series[row] + series[row + 1]) / 2 * (tape->time[row + 1] - tape->time[row]);
    }
    return sum;
  }
};

using PathSegments = std::span<const PathSegment>;

/// Most angles are within half a turn already, and std::remainder is slow.
double signed_angle(double angle) {
  return std::abs(angle) <= pi ? angle : std::remainder(angle, 2 * pi);
}

double plain_mean(const Series& values) {
  return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

/// Long enough that noise in the positions turns a segment by only a few degrees.
double least_segment_length(const Tape& tape) {
  const auto kink = [](const Series& s, std::size_t i) { return s[i - 1] - 2 * s[i] + s[i + 1]; };
  Series kinks{0};
  for (std::size_t row = 1; row + 1 < tape["x"].size(); row += tape["x"].size() / 200 + 1) {
    kinks.push_back(std::hypot(kink(tape["x"], row), kink(tape["y"], row)));
  }
  return std::clamp(std::max(3 * tape.drift, 15 * quantile(kinks, 0.3)), 2.0, 20.0);
}

void add_path_segments(const Tape& tape, std::vector<PathSegment>& segments) {
  constexpr std::size_t enough = 20'000;
  if (segments.size() >= enough) return;
  const double least = least_segment_length(tape);
  auto next_break = tape.breaks.begin();
  for (std::size_t first = 0, row = 1; row < tape.time.size() && segments.size() < enough; ++row) {
    if (next_break != tape.breaks.end() && *next_break == row) {
      ++next_break;
      first = row;
    }
    const Vec2 chord(tape["x"][row] - tape["x"][first], tape["y"][row] - tape["y"][first]);
    if (chord.squaredNorm() < least * least) continue;
    segments.push_back({&tape, first, row, chord});
    first = row;
  }
}

/// Those on which a vehicle that runs on wheels is upright.
std::vector<PathSegment> segments_with_yaw(std::span<const Tape> tapes) {
  std::vector<PathSegment> segments;
  for (const Tape& tape : tapes) {
    if (!tape["yaw"].empty() && has_wheels(tape.dimensions.type)) {
      add_path_segments(tape, segments);
    }
  }
  std::erase_if(segments, [](const PathSegment& segment) {
    const auto tilted = [&](const Series& angles) {
      return !angles.empty() && std::abs(signed_angle(angles[segment.last])) > radians(60);
    };
    return tilted((*segment.tape)["roll"]) || tilted((*segment.tape)["pitch"]);
  });
  return segments;
}

/// From the path to the body's heading, half way along the segment.
double yaw_off_path(const PathSegment& segment, const YawChange& change = {},
                    bool from_bearing = false) {
  const auto yaw_at = [&](std::size_t row) {
    const double yaw = (*segment.tape)["yaw"][row];
    const double value = (from_bearing ? pi / 2 - yaw : yaw) * change.scale;
    const double turned = change.sign ? -value : value;
    return (from_bearing != change.compass ? pi / 2 - turned : turned) + change.offset;
  };
  const double start = yaw_at(segment.first);
  return signed_angle(start + signed_angle(yaw_at(segment.last) - start) / 2 - segment.course());
}

struct YawMisfits {
  Series angles{};  ///< Between the path and the body's axis, so reversing counts as a fit.
  bool mostly_forward = false;
};

YawMisfits yaw_misfits(PathSegments segments, const YawChange& change, bool from_bearing) {
  YawMisfits misfits;
  std::size_t forward = 0;
  for (const PathSegment& segment : segments) {
    const double angle = std::abs(yaw_off_path(segment, change, from_bearing));
    misfits.angles.push_back(std::min(angle, pi - angle));
    if (angle < pi / 2) ++forward;
  }
  misfits.mostly_forward = 2 * forward > segments.size();
  return misfits;
}

/// The simplest come first.
std::vector<YawChange> simple_yaw_changes(const YawColumn& column) {
  Series scales{1};
  if (column.in_degrees) scales.push_back(degrees(1));
  if (column.in_radians) scales.push_back(radians(1));
  std::vector<YawChange> changes;
  for (const double scale : scales) {
    changes.push_back({.scale = scale});
    changes.push_back({.sign = true, .scale = scale});
    changes.push_back({.compass = true, .scale = scale});
    if (column.bearing) changes.push_back({.sign = true, .compass = true, .scale = scale});
  }
  return changes;
}

/// Calls `test` with each run of segments that is just over `length` long, and then two, four and
/// eight times that, until it is true. Noisy positions need the longer runs.
template <typename Test>
bool any_stretch_of(PathSegments segments, double length, Test test) {
  for (const double wanted : {length, 2 * length, 4 * length, 8 * length}) {
    for (std::size_t first = 0; first < segments.size(); ++first) {
      double covered = 0;
      std::size_t end = first;
      while (end < segments.size() && covered < wanted) covered += segments[end++].chord.norm();
      if (covered < wanted) break;
      if (test(segments.subspan(first, end - first))) return true;
    }
  }
  return false;
}

// In m/s². Tyres that slide sideways slow a vehicle by more than the first, even on ice, and one
// that rolls freely at speed slows by more than the second.
constexpr double least_sliding_drag = 0.3;
constexpr double least_rolling_drag = 0.15;

/// Judges whether one vehicle holds its speed, allowing for the noise in its positions.
class SpeedHolding {
 public:
  explicit SpeedHolding(const Tape& tape) {
    const auto opening = [](const Series& all) {
      return std::span(all).first(std::min<std::size_t>(all.size(), 500));
    };
    noise_ = PositionNoise({opening(tape.time), opening(tape["x"]), opening(tape["y"])}).level();
  }

  /// Whether it surely slows by less than `drag`, by a parabola through its distance and time.
  [[nodiscard]] bool over(PathSegments stretch, double drag = least_sliding_drag) const {
    constexpr std::size_t most_rows = 400;
    constexpr double standard_errors = 2.5;
    if (stretch.size() < 2) return false;
    const Tape& tape = *stretch.front().tape;
    const std::size_t stride = (stretch.back().last - stretch.front().first) / most_rows + 1;
    Mat3 moments = Mat3::Zero();
    Vec3 sums = Vec3::Zero();
    double distance = 0;
    double time = 0;
    const auto add = [&](double since, double along) {
      const Vec3 terms(1, time + since, (time + since) * (time + since) / 2);
      moments += terms * terms.transpose();
      sums += (distance + along) * terms;
    };
    for (const PathSegment& segment : stretch) {
      const Vec2 start = in_plan(position_in(tape, segment.first));
      const Vec2 way = segment.chord.normalized();
      for (std::size_t row = segment.first; row < segment.last; row += stride) {
        add(tape.time[row] - tape.time[segment.first],
            way.dot(in_plan(position_in(tape, row)) - start));
      }
      distance += segment.chord.norm();
      time += segment.duration();
    }
    add(0, 0);
    const Vec3 weights = moments.inverse().row(2);
    return standard_errors * noise_ * std::sqrt(weights.z()) - weights.dot(sums) < drag;
  }

  /// Whether it opens with at least `length` at an even speed.
  [[nodiscard]] bool from_start(PathSegments segments, double length,
                                double drag = least_sliding_drag) const {
    constexpr std::size_t most_segments = 100;
    double covered = 0;
    double time = 0;
    for (std::size_t i = 0; i < std::min(segments.size(), most_segments); ++i) {
      time += segments[i].duration();
      if (std::abs(segments[i].speed() - segments[0].speed()) > drag * time) return false;
      covered += segments[i].chord.norm();
      if (covered >= length && over(segments.first(i + 1), drag)) return true;
    }
    return false;
  }

 private:
  double noise_ = 0;
};

bool rolls_over(const Tape& tape) {
  return std::ranges::any_of(
      tape["roll"], [](double roll) { return std::abs(signed_angle(roll)) > radians(60); });
}

struct PathTurns {
  double left = 0;
  double right = 0;

  [[nodiscard]] double most() const { return std::max(left, right); }
};

/// The greatest change of course each way.
PathTurns path_turns(PathSegments segments) {
  PathTurns turns;
  double course = 0;
  double least = 0;
  double greatest = 0;
  for (std::size_t i = 1; i < segments.size(); ++i) {
    course += signed_angle(segments[i].course() - segments[i - 1].course());
    least = std::min(least, course);
    greatest = std::max(greatest, course);
    turns = {std::max(turns.left, course - least), std::max(turns.right, greatest - course)};
  }
  return turns;
}

// In m/s. Reverse gear is seldom driven beyond the first, and cannot reach the second.
constexpr double fast_reverse = 12.5;
constexpr double fastest_reverse = 20;

/// Whether it holds over `speed` for 100 m, as no vehicle that rolls backward from a spin does.
bool cruises_above(double speed, PathSegments segments, const SpeedHolding& holding) {
  return any_stretch_of(segments, 100, [&](PathSegments stretch) {
    return stretch.back().speed() > speed && holding.over(stretch, least_rolling_drag);
  });
}

bool reverse_is_unreal(PathSegments segments, const SpeedHolding& holding) {
  return cruises_above(fast_reverse, segments, holding) ||
         (segments[0].speed() > fastest_reverse &&
          holding.from_start(segments, 10, least_rolling_drag));
}

/// Whether no steady drift, crabbed test trolley or reversing vehicle could hold this angle.
bool offset_is_unreal(PathSegments segments, double offset, const SpeedHolding& holding) {
  if (std::abs(offset) > radians(165)) return cruises_above(fastest_reverse, segments, holding);
  const auto holds_speed_turning_under = [&](double angle) {
    return any_stretch_of(segments, 25, [&](PathSegments stretch) {
      return holding.over(stretch) && path_turns(stretch).most() < angle;
    });
  };
  if (std::abs(std::abs(offset) - pi / 2) < radians(10))
    return holds_speed_turning_under(radians(90));
  const PathTurns turns = path_turns(segments);
  return std::abs(offset) > radians(10) && turns.most() > radians(20) &&
         (std::min(turns.left, turns.right) > radians(20) || holds_speed_turning_under(radians(3)));
}

/// Of one vehicle's segments, or of the first of them if it is an `approach`.
std::optional<YawContradiction> contradiction_along(PathSegments segments, bool approach,
                                                    const YawColumn& column) {
  const auto misfit_of = [](const YawMisfits& m) { return quantile(m.angles, 0.9); };
  const YawMisfits recorded = yaw_misfits(segments, {}, column.bearing);
  const double misfit = misfit_of(recorded);
  if (misfit < radians(4) && recorded.mostly_forward) return {};

  Vec2 mean = Vec2::Zero();
  double greatest_yaw = 0;
  for (const PathSegment& segment : segments) {
    const double angle = yaw_off_path(segment);
    mean += Vec2(std::cos(angle), -std::sin(angle));
    greatest_yaw = std::max(greatest_yaw, std::abs((*segment.tape)["yaw"][segment.last]));
  }
  const double offset = std::atan2(mean.y(), mean.x());
  // Pole and rollover tests carry a vehicle sideways, at up to 50 km/h.
  const bool broadside = std::abs(std::abs(offset) - pi / 2) < radians(10);
  const bool tripped = broadside && rolls_over(*segments[0].tape);
  const SpeedHolding holding(*segments[0].tape);
  const bool rolling_up = approach && holding.from_start(segments, broadside ? 10 : 6) &&
                          (!broadside || segments[0].speed() > 15);
  const bool steady = rolling_up || any_stretch_of(segments, 25, [&](PathSegments stretch) {
                        return holding.over(stretch);
                      });
  if (approach && !steady) return {};

  std::vector<YawChange> changes;
  const bool reversing = misfit < radians(4);
  if (!reversing || segments[0].speed() > fast_reverse) changes = simple_yaw_changes(column);
  if ((rolling_up && broadside) || offset_is_unreal(segments, offset, holding))
    changes.push_back({.offset = offset});

  std::optional<YawContradiction> found;
  double to_beat =
      reversing ? std::min(radians(4), 2 * misfit + radians(1)) : std::min(radians(12), misfit / 4);
  for (const YawChange& change : changes) {
    const YawMisfits changed = yaw_misfits(segments, change, column.bearing);
    const double left = misfit_of(changed);
    if (!changed.mostly_forward || left >= to_beat) continue;
    std::vector<PathSegment> fitted;
    for (std::size_t i = 0; i < segments.size(); ++i) {
      if (changed.angles[i] <= left) fitted.push_back(segments[i]);
    }
    const double turn = path_turns(fitted).most();
    // Any spin would fit a nearly straight path once it was shrunk to a few degrees.
    const bool no_spin = greatest_yaw > 16 * pi || (greatest_yaw > 4 * pi && steady);
    if (change.scale < 1 && !(no_spin && left < std::max(turn / 8, radians(2.5)))) continue;
    const bool follows_turns = turn > std::max(radians(5), 5 * left);
    // Wheels that roll backward follow the path as closely as they would forward.
    const bool crabs = steady && misfit > radians(2) && left < misfit / 4;
    const bool certain = reversing ? crabs || reverse_is_unreal(segments, holding)
                                   : (steady && !tripped) || follows_turns;
    found = {change, segments[0].tape->source, reversing ? pi : misfit, {}, certain};
    if (!follows_turns && change.offset == 0 && change.scale == 1) found->or_offset = offset;
    to_beat = left / 2 - radians(0.1);
  }
  return found;
}

/// Whether a yaw that was read as degrees wraps round as one in radians does: it leaps between the
/// ends of a range of 2π, and turns on as before.
bool wraps_as_radians(const Tape& tape, bool from_bearing) {
  const Series& yaw = tape["yaw"];
  if (yaw.size() < 4) return false;
  const auto written = [&](double angle) { return degrees(from_bearing ? pi / 2 - angle : angle); };
  const auto [least, greatest] = std::ranges::minmax(yaw);
  const double furthest = std::max(std::abs(written(least)), std::abs(written(greatest)));
  if (degrees(greatest - least) > 2 * pi + 0.01 || furthest > 2 * pi + 0.01) return false;
  const auto step = [&](std::size_t row) { return degrees(yaw[row + 1] - yaw[row]); };
  for (std::size_t row = 1; row + 2 < yaw.size(); ++row) {
    if (std::abs(step(row)) < 5.5) continue;
    const double turn = signed_angle(step(row));
    const auto as_before = [&](double other) {
      return std::abs(other - turn) < std::abs(turn) / 3;
    };
    if (as_before(step(row - 1)) && as_before(step(row + 1))) return true;
  }
  return false;
}

}  // namespace

std::optional<YawContradiction> yaw_contradiction(std::span<const Tape> tapes,
                                                  const YawColumn& column) {
  const std::vector<PathSegment> all = segments_with_yaw(tapes);
  const auto helps_overall = [&](const YawChange& change) {
    const YawMisfits recorded = yaw_misfits(all, {}, column.bearing);
    const Series changed = yaw_misfits(all, change, column.bearing).angles;
    const auto fits = [](double angle) { return angle < radians(3); };
    return !recorded.mostly_forward || plain_mean(changed) < plain_mean(recorded.angles) ||
           std::ranges::count_if(changed, fits) > std::ranges::count_if(recorded.angles, fits);
  };
  std::optional<YawContradiction> doubtful;
  constexpr int most_tries = 100;
  int tries = 0;
  for (auto first = all.begin(), end = first; first != all.end(); first = end) {
    end = std::find_if(first, all.end(), [&](const auto& s) { return s.tape != first->tape; });
    const PathSegments own(first, end);
    // A real spin may follow the approach, so that is also judged alone.
    for (std::size_t count = own.size(); count >= 3; count = count * 3 / 4) {
      const std::optional<YawContradiction> found =
          contradiction_along(own.first(count), count < own.size(), column);
      if (!found || ++tries > most_tries || !helps_overall(found->change)) continue;
      if (found->certain) return found;
      if (count == own.size()) doubtful = found;
    }
    if (column.in_degrees && wraps_as_radians(*first->tape, column.bearing)) {
      const double misfit = quantile(yaw_misfits(own, {}, column.bearing).angles, 0.9);
      return YawContradiction{{.scale = degrees(1)}, first->tape->source, misfit};
    }
  }
  return doubtful;
}

std::optional<YawFit> best_yaw_reading(std::span<const Tape> tapes, const YawColumn& column) {
  const std::vector<PathSegment> segments = segments_with_yaw(tapes);
  if (segments.empty()) return {};
  YawFit best{.mean_misfit = pi};
  for (const YawChange& change : simple_yaw_changes(column)) {
    const YawMisfits misfits = yaw_misfits(segments, change, column.bearing);
    const double mean = plain_mean(misfits.angles);
    const bool follows = misfits.mostly_forward && quantile(misfits.angles, 0.25) < radians(6);
    if (follows && mean < 0.9 * best.mean_misfit - radians(0.02)) best = {change, mean, true};
  }
  return best;
}

bool steer_is_impossible(const Tape& tape) {
  // Some programs write a small angle to the right as nearly a full turn.
  const auto beyond = [](double steer) { return std::abs(signed_angle(steer)) > greatest_steer; };
  return !is_person(tape.dimensions.type) && std::ranges::any_of(tape["steer"], beyond);
}

std::optional<double> speed_contradiction(std::span<const Tape> tapes) {
  std::vector<PathSegment> segments;
  for (const Tape& tape : tapes) {
    if (!tape["speed"].empty()) add_path_segments(tape, segments);
  }
  Series ratios;
  std::size_t high = 0;
  std::size_t low = 0;
  for (const PathSegment& segment : segments) {
    const Series& z = (*segment.tape)["z"];
    const double rise = z.empty() ? 0 : z[segment.last] - z[segment.first];
    const double distance = segment.integral((*segment.tape)["speed"]);
    ratios.push_back(distance / segment.chord.norm());
    // Over seconds the vehicle may go round a corner that the chord cuts, and among a few rows
    // one may hold an impact.
    const double margin = segment.duration() > 2.5 || segments.size() < 4 ? 1.35 : 1.08;
    const double rounding = 0.15 * segment.duration();  // Of a speed in whole km/h.
    if (distance - rounding > margin * std::hypot(segment.chord.norm(), rise)) ++high;
    if (distance + rounding < segment.chord.norm() / margin) ++low;
  }
  if (ratios.empty() || 5 * std::max(high, low) < 4 * ratios.size()) return {};
  return median(ratios);
}

bool speed_is_lengthwise(const Tape& tape) {
  if (tape["speed"].empty()) return false;
  double off_whole = 0;
  double off_lengthwise = 0;
  for (const PathSegment& segment : segments_with_yaw({&tape, 1})) {
    const double share = std::abs(std::cos(yaw_off_path(segment)));
    if (share > std::cos(radians(10))) continue;
    const double ratio = segment.integral(tape["speed"]) / segment.chord.norm();
    off_whole += std::abs(ratio - 1);
    off_lengthwise += std::abs(ratio - share);
  }
  return off_lengthwise < off_whole / 3;
}

bool velocity_is_in_world_axes(const Tape& tape) {
  std::vector<PathSegment> segments;
  add_path_segments(tape, segments);
  double length = 0;
  double off_world = 0;
  double off_body = 0;
  for (const PathSegment& segment : segments) {
    const Vec2 moved(segment.integral(tape["vx"]), segment.integral(tape["vy"]));
    const double yaw = segment.course() + (tape["yaw"].empty() ? 0 : yaw_off_path(segment));
    length += segment.chord.norm();
    off_world += (moved - segment.chord).norm();
    off_body += (Eigen::Rotation2Dd(yaw) * moved - segment.chord).norm();
  }
  return off_world < 0.05 * length && off_world <= off_body + 1e-6 * length;
}

}  // namespace crashreel
