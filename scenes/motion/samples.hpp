#pragma once

// What the steps of fitting a trajectory take and give.

#include <cstddef>
#include <cstdint>
#include <span>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// Recorded positions with no break in the track: in plan, or heights with an empty `y`.
struct Samples {
  std::span<const double> time{};
  std::span<const double> x{};
  std::span<const double> y{};

  [[nodiscard]] std::size_t size() const { return time.size(); }
  [[nodiscard]] Vec2 point(std::size_t row) const { return {x[row], y.empty() ? 0 : y[row]}; }
  /// The time from `row` to the next.
  [[nodiscard]] double step(std::size_t row) const { return time[row + 1] - time[row]; }
  /// The mean velocity from `row` to the next.
  [[nodiscard]] Vec2 chord(std::size_t row) const {
    return (point(row + 1) - point(row)) / step(row);
  }
  /// Needs two rows.
  [[nodiscard]] double mean_step() const {
    return (time.back() - time.front()) / static_cast<double>(size() - 1);
  }
};

/// How a trajectory goes from one knot to the next.
enum class Join : std::uint8_t {
  curve,   ///< The velocity is the derivative of the position.
  linear,  ///< Each is interpolated by itself, since the positions need not agree with it.
  none,    ///< The track breaks.
};

/// A point of a trajectory. An impact is two knots at one time: going in, and coming out.
struct Knot {
  double time = 0;
  Join onward = Join::curve;
  Vec2 position = Vec2::Zero();
  Vec2 velocity = Vec2::Zero();
};

/// In m/s². Anything harder takes a collision.
inline constexpr double hardest_tyre_acceleration = 12;

/// In seconds. Among rows that are further apart, noise is hard to tell from driving.
inline constexpr double sparse_step = 0.15;

/// Rows that are closer than this show a crash pulse as it is.
inline constexpr double pulse_resolving_step = 0.015;

/// The least change of velocity within one step between rows that counts as an impact.
inline double least_impact(double step) { return 1 + hardest_tyre_acceleration * step / 2; }

}  // namespace crashreel
