#include "crashreel/scenes/motion/trajectory.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <utility>

#include "crashreel/scenes/motion/differences.hpp"
#include "crashreel/scenes/motion/path_run.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/motion/smoothing.hpp"

namespace crashreel {
namespace {

/// Calls `visit(samples, noise, recorded_times)` for each unbroken part of the tape.
template <typename Visit>
RecordingErrors for_each_visit(const Tape& tape, Coordinates coordinates, Visit visit) {
  RecordingErrors errors;
  for (std::size_t k = 0, first = 0; k <= tape.breaks.size(); ++k) {
    const std::size_t end = k < tape.breaks.size() ? tape.breaks[k] : tape.time.size();
    const auto part = [&](const Series& all) { return std::span(all).subspan(first, end - first); };
    Samples samples = coordinates == Coordinates::plan
                          ? Samples{part(tape.time), part(tape["x"]), part(tape["y"])}
                          : Samples{part(tape.time), part(tape["z"])};
    const Series even = even_times(samples);
    if (!even.empty()) samples.time = even;
    const PositionNoise noise(samples);
    errors.rounded_times = errors.rounded_times || !even.empty();
    if (noise.needs_smoothing()) errors.noise = std::max(errors.noise, noise.level());
    visit(samples, noise, part(tape.time));
    first = end;
  }
  return errors;
}

bool has_no_heights_to_fit(const Tape& tape, Coordinates coordinates) {
  return coordinates == Coordinates::height &&
         std::ranges::adjacent_find(tape["z"], std::not_equal_to()) == tape["z"].end();
}

Knot coasted_to(const Knot& knot, double time) {
  return {time, Join::linear, knot.position + (time - knot.time) * knot.velocity, knot.velocity};
}

/// A cubic, except where that would overshoot both velocities because they change mostly near one
/// end. There the change follows a power of the time instead.
Knot between_knots(const Knot& from, const Knot& to, double time) {
  const double duration = to.time - from.time;
  const double share = (time - from.time) / duration;
  const Vec2 chord = (to.position - from.position) / duration;
  Vec2 change = to.velocity - from.velocity;
  // Between distant rows, a change across the path is steering, which is gradual.
  Vec2 steering = Vec2::Zero();
  if (duration >= 0.4) steering = change - change.dot(chord.normalized()) * chord.normalized();
  change -= steering;
  const Vec2 excess = chord - from.velocity - steering / 2;
  double mean = 0.5;  // Of the share of the change that has been made.
  double made = share;
  double integral = share * share / 2;
  if (from.onward == Join::curve && change.squaredNorm() > 4 * duration * duration) {
    const double wanted = std::clamp(excess.dot(change) / change.squaredNorm(), 0.005, 0.995);
    if (wanted < 1.0 / 3) {
      mean = wanted;
      made = std::pow(share, 1 / mean - 1);
      integral = mean * share * made;
    } else if (wanted > 2.0 / 3) {
      mean = wanted;
      made = 1 - std::pow(1 - share, 1 / (1 - mean) - 1);
      integral = share - (1 - mean) * (1 - (1 - share) * (1 - made));
    }
  }
  const Vec2 rest = excess - mean * change;
  const double bulge = from.onward == Join::curve ? 6 * share * (1 - share) : 0;
  return {.time = time,
          .position = from.position +
                      duration * (share * (from.velocity + share / 2 * steering) +
                                  integral * change + share * share * (3 - 2 * share) * rest),
          .velocity = from.velocity + share * steering + made * change + bulge * rest};
}

/// From the first knot until `time`, along chords that are short enough to follow the curve.
double length_of_leg(const Knot& from, const Knot& to, double time) {
  if (from.onward == Join::none || time <= from.time) return 0;
  if (from.velocity.isZero(0) && to.velocity.isZero(0) && from.onward == Join::linear) return 0;
  const int parts = to.time - from.time > 0.15 ? 8 : 1;
  double length = 0;
  Vec2 last = from.position;
  for (int part = 1; part <= parts; ++part) {
    const double next = std::lerp(from.time, time, static_cast<double>(part) / parts);
    const Vec2 place = next == to.time ? to.position : between_knots(from, to, next).position;
    length += (place - last).norm();
    last = place;
  }
  return length;
}

}  // namespace

RecordingErrors recording_errors(const Tape& tape, Coordinates coordinates) {
  if (has_no_heights_to_fit(tape, coordinates)) return {};
  return for_each_visit(tape, coordinates, [](const auto&...) {});
}

Trajectory::Trajectory(const Tape& tape, Coordinates coordinates) {
  if (coordinates == Coordinates::plan && tape.path_run) {
    *this = Trajectory(tape.path_run->knots);
    return;
  }
  if (has_no_heights_to_fit(tape, coordinates)) {
    knots_.push_back({.position = {tape["z"].empty() ? 0 : tape["z"][0], 0}});
    return;
  }
  // Pages that are reserved and never written cost nothing.
  knots_.reserve(tape.time.size() + tape.time.size() / 16 + 4);
  const auto fit = [&](const Samples& samples, const PositionNoise& noise,
                       std::span<const double> recorded) {
    const auto first = static_cast<std::ptrdiff_t>(knots_.size());
    add_visit(samples, noise);
    // Averaged or corrected times may fall short of the recorded ones.
    if (const Knot start = *(knots_.begin() + first); start.time > recorded.front()) {
      knots_.insert(knots_.begin() + first, coasted_to(start, recorded.front()));
    }
    if (knots_.back().time < recorded.back()) {
      knots_.back().onward = Join::linear;
      knots_.push_back(coasted_to(knots_.back(), recorded.back()));
    }
    knots_.back().onward = Join::none;
  };
  const RecordingErrors errors = for_each_visit(tape, coordinates, fit);
  noise_ = errors.noise;
  if (errors.noise > 0 || errors.rounded_times) passes_through_rows_ = false;
  find_impacts();
}

Trajectory::Trajectory(std::vector<Knot> knots) : knots_(std::move(knots)) { find_impacts(); }

void Trajectory::find_impacts() {
  for (std::size_t k = 1; k < knots_.size(); ++k) {
    if (knots_[k].time == knots_[k - 1].time) impacts_.push_back(knots_[k].time);
  }
}

void Trajectory::add_visit(const Samples& samples, const PositionNoise& noise) {
  if (noise.needs_smoothing()) {
    add_knots_by_smoothing(samples, noise, knots_);
    return;
  }
  const double step = noise.least_step();
  const auto too_close = [&](double a, double b) { return b - a < 0.9 * step; };
  if (std::ranges::adjacent_find(samples.time, too_close) == samples.time.end()) {
    add_knots_by_differences(samples, noise.level(), knots_);
    return;
  }
  Series time;
  Series x;
  Series y;
  for (std::size_t row = 0; row < samples.size(); ++row) {
    const double now = samples.time[row];
    const bool is_end = row == 0 || row + 1 == samples.size();
    if (!is_end && (too_close(time.back(), now) || too_close(now, samples.time.back()))) continue;
    time.push_back(now);
    x.push_back(samples.point(row).x());
    y.push_back(samples.point(row).y());
  }
  add_knots_by_differences({time, x, y}, noise.level(), knots_);
  passes_through_rows_ = false;
}

/// The first knot at or after `time`, or the last.
std::size_t Trajectory::first_knot_from(double time) const {
  if (!(time > knots_.front().time)) return 0;
  if (time >= knots_.back().time) return knots_.size() - 1;
  return first_index_from(knots_, time, &Knot::time);
}

Knot Trajectory::at(double time, Approach approach) const {
  const std::size_t k = first_knot_from(time - same_instant);
  if (k > 0 && knots_[k].time > time + same_instant) {
    return between_knots(knots_[k - 1], knots_[k], time);
  }
  const bool at_impact = k + 1 < knots_.size() && knots_[k + 1].time == knots_[k].time;
  return knots_[at_impact && approach == Approach::coming_out ? k + 1 : k];
}

Series Trajectory::odometer() const {
  Series distances(knots_.size());
  for (std::size_t k = 1; k < knots_.size(); ++k) {
    distances[k] = distances[k - 1] + length_of_leg(knots_[k - 1], knots_[k], knots_[k].time);
  }
  return distances;
}

double Trajectory::distance_at(double time, const Series& odometer) const {
  const std::size_t k = first_knot_from(time);
  if (k == 0 || time >= knots_[k].time) return odometer[k];
  return odometer[k - 1] + length_of_leg(knots_[k - 1], knots_[k], time);
}

}  // namespace crashreel
