// The velocity at a row is the slope of a parabola through three rows. They are the row and its
// neighbours, unless the acceleration changes abruptly among those and is steady to one side, as in
// an essentially non-oscillatory (ENO) scheme. No parabola reaches across an impact.

#include "crashreel/scenes/motion/differences.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

namespace crashreel {
namespace {

// In m/s². An acceleration that changes by more from row to row is not steady.
constexpr double steady_roughness = 5;

/// The motion at one row, as the rows to one side of it give it.
struct SideMotion {
  Knot row{};
  Vec2 acceleration = Vec2::Zero();
  double roughness = 0;  ///< How much the acceleration differs one row further away.

  [[nodiscard]] Knot at(double time) const {
    const double span = time - row.time;
    return {.time = time,
            .position = row.position + span * (row.velocity + span / 2 * acceleration),
            .velocity = row.velocity + span * acceleration};
  }
};

/// The rows from `first` to `last`, which have no impact among them.
struct SmoothRows {
  const Samples& samples;
  std::size_t first = 0;
  std::size_t last = 0;

  /// Zero at the ends and beyond them, where a row less than 0 has wrapped round to.
  [[nodiscard]] Vec2 acceleration(std::size_t row) const {
    if (row <= first || row >= last) return Vec2::Zero();
    return 2 * (samples.chord(row) - samples.chord(row - 1)) /
           (samples.time[row + 1] - samples.time[row - 1]);
  }

  [[nodiscard]] SideMotion side(std::size_t row, bool before) const {
    const std::size_t leg = before ? row - 1 : row;
    const Vec2 near = acceleration(before ? row - 1 : row + 1);
    const Vec2 far = acceleration(before ? row - 2 : row + 2);
    const Vec2 chord = samples.chord(leg);
    const Vec2 velocity = chord + (before ? 0.5 : -0.5) * samples.step(leg) * near;
    return {{.time = samples.time[row], .position = samples.point(row), .velocity = velocity},
            near,
            (near - far).norm()};
  }

  [[nodiscard]] Vec2 velocity_at_end(std::size_t row) const {
    if (first == last) return Vec2::Zero();
    const Vec2 velocity = side(row, row == last).row.velocity;
    const bool turns_back = velocity.dot(samples.chord(row == last ? row - 1 : row)) <= 0;
    return turns_back ? Vec2::Zero() : velocity;
  }

  /// Fritsch and Carlson's bound of three times the slower chord keeps the curve from overshooting
  /// a stop. It does not apply where the vehicle does turn back.
  [[nodiscard]] Vec2 bounded(std::size_t row, const Vec2& velocity, const Vec2& in,
                             const Vec2& out) const {
    const bool slowing = out.squaredNorm() < in.squaredNorm();
    const double bound = 9 * (slowing ? out : in).squaredNorm();
    const double square = velocity.squaredNorm();
    if (square <= bound) return velocity;
    const std::size_t beyond = slowing ? row + 1 : row - 2;
    const bool turns_back =
        beyond >= first && beyond < last && samples.chord(beyond).dot(velocity) < -0.2 * square;
    return turns_back ? velocity : Vec2(velocity * std::sqrt(bound / square));
  }

  [[nodiscard]] Vec2 velocity(std::size_t row, double noise) const {
    if (row == first || row == last) return velocity_at_end(row);
    const Vec2 in = samples.chord(row - 1);
    const Vec2 out = samples.chord(row);
    const double span = samples.time[row + 1] - samples.time[row - 1];
    const Vec2 central = in + (out - in) * (samples.step(row - 1) / span);
    const double negligible = 0.02 + 40 * noise / span;
    if ((out - in).squaredNorm() < negligible * negligible) return bounded(row, central, in, out);

    const Vec2 own = acceleration(row);
    const SideMotion before = side(row, true);
    const SideMotion after = side(row, false);
    const auto [roughness, greater_change] =
        std::minmax({(own - before.acceleration).norm(), (own - after.acceleration).norm()});
    Vec2 sum = Vec2::Zero();
    double steady_sides = 0;
    for (const auto& [motion, rows] : {std::pair(&before, row - first), {&after, last - row}}) {
      // A pulse that has barely begun at this row is far stronger at the next.
      const bool at_onset = 4 * (own - motion->acceleration).norm() < greater_change;
      if (rows < 2 || motion->roughness > steady_roughness) continue;
      if ((at_onset ? 2 : 6) * motion->roughness >= roughness) continue;
      sum += motion->row.velocity;
      ++steady_sides;
    }
    const bool one_sided = steady_sides > 0 && roughness * span > 2 * negligible;
    return bounded(row, one_sided ? Vec2(sum / steady_sides) : central, in, out);
  }
};

struct SharpImpact {
  Knot in{};
  Knot out{};
  double misfit = 0;
};

/// An impact between `row` and the next: where the motions before and after meet, if they differ
/// by more than tyres could do in the time. Needs another row on each side.
std::optional<SharpImpact> impact_after(const SmoothRows& rows, std::size_t row, double noise) {
  const Samples& samples = rows.samples;
  if (row + 2 > rows.last) return {};
  if ((samples.chord(row + 1) - samples.chord(row - 1)).squaredNorm() < 1) return {};
  const SideMotion before = SmoothRows{samples, rows.first, row}.side(row, true);
  const SideMotion after = SmoothRows{samples, row + 1, rows.last}.side(row + 1, false);
  const double from = samples.time[row];
  const double to = samples.time[row + 1];
  const double step = to - from;
  double time = (from + to) / 2;
  double change = 0;
  for (int round = 0; round < 4; ++round) {
    const Vec2 closing = before.at(time).velocity - after.at(time).velocity;
    change = closing.norm();
    if (change < least_impact(step)) return {};
    const Vec2 gap = after.at(time).position - before.at(time).position;
    time = std::clamp(time + gap.dot(closing) / (change * change), from, to);
  }
  const double margin = std::min(time - from, to - time);
  if (margin < 1e-3 * step + 6 * noise / change) time = time - from < to - time ? from : to;

  SharpImpact impact{before.at(time), after.at(time)};
  const Vec2 gap = impact.out.position - impact.in.position;
  const double steady = std::max(hardest_tyre_acceleration, change / step / 16);
  // A pulse that has begun by this row is better drawn as a pulse.
  const double tolerated =
      std::max(std::min(change / step / 30, steady_roughness), 16 * noise / (step * step));
  // Between rows that are too far apart to draw one, what tyres could do is braking.
  const bool may_be_braking = step > 0.04 && before.acceleration.norm() < hardest_tyre_acceleration;
  const bool begun = step < 0.25 && before.roughness > tolerated && !may_be_braking;
  // A longer step beside this one leaves more time for driving to make the change.
  double widest =
      std::clamp(std::max(samples.step(row - 1), samples.step(row + 1)), step, 2 * step);
  // A side of only two rows gives just the velocity at their middle, which leaves more still.
  if (row - 1 == rows.first) widest += samples.step(row - 1) / 2;
  if (row + 2 == rows.last) widest += samples.step(row + 1) / 2;
  const double doubt = (before.roughness + after.roughness) * step;
  if (begun || change < least_impact(widest) + doubt ||
      std::max(before.acceleration.norm(), after.acceleration.norm()) > steady ||
      gap.norm() > (0.03 * change + 2 * step) * step + 10 * noise) {
    return {};
  }
  impact.out.position = impact.in.position += gap * (time - from) / step;
  impact.misfit = before.roughness + after.roughness + gap.norm() / (step * step);
  return impact;
}

}  // namespace

void add_knots_by_differences(const Samples& samples, double noise, std::vector<Knot>& knots) {
  SmoothRows rest{samples, 0, samples.size() - 1};
  double impact_time = -HUGE_VAL;
  const auto add_rows_up_to = [&](std::size_t last, double next_impact_time) {
    const SmoothRows rows{samples, rest.first, last};
    for (std::size_t row = rows.first; row <= last; ++row) {
      const double time = samples.time[row];
      if (time == impact_time || time == next_impact_time) continue;
      knots.push_back(
          {.time = time, .position = samples.point(row), .velocity = rows.velocity(row, noise)});
    }
  };
  for (std::size_t row = 1; row < rest.last; ++row) {
    std::optional<SharpImpact> impact = impact_after(rest, row, noise);
    if (!impact) continue;
    // One that is close to a row can be seen from both sides of it.
    const std::optional<SharpImpact> next = impact_after(rest, row + 1, noise);
    if (next && next->misfit < impact->misfit) {
      impact = next;
      ++row;
    }
    add_rows_up_to(row, impact->in.time);
    // The two sides of a pulse that takes time do not quite meet. That gap is no change of speed.
    if (impact->in.time > samples.time[row]) knots.back().onward = Join::linear;
    if (impact->in.time < samples.time[row + 1]) impact->out.onward = Join::linear;
    knots.insert(knots.end(), {impact->in, impact->out});
    impact_time = impact->in.time;
    rest.first = ++row;
  }
  add_rows_up_to(rest.last, HUGE_VAL);
}

}  // namespace crashreel
