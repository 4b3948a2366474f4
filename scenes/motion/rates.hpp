#pragma once

// Accelerations and angular rates, derived from a tape's poses. Each is a slope over a window that
// is as short as the noise allows, and that never reaches across an impact or a break of the track.

#include <array>
#include <cstdint>
#include <vector>

#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/motion/playback.hpp"

namespace crashreel {

/// The x, y and z of a vector in body axes, at each row.
using BodySeries = std::array<Series, 3>;

enum class RateKind : std::uint8_t {
  /// Of the centre of gravity, without gravity. An impact is spread over the row after it.
  acceleration,
  angular,
};

/// Rows are worked out in blocks on first need, so one value of a long tape costs little. Any
/// thread may ask.
class Rates {
 public:
  /// The playback must outlive it.
  Rates(const Playback& playback, RateKind kind);

  /// In body axes. NaN where a row stands alone.
  [[nodiscard]] double at(std::size_t row, std::size_t axis) const;

 private:
  [[nodiscard]] BodySeries block_from(std::size_t first) const;

  const Playback* playback_;
  RateKind kind_;
  /// The first row of each stretch between impacts and breaks, and then the number of rows.
  std::vector<std::size_t> starts_;
  /// For each stretch and axis, the rows on each side of a slope's window.
  std::vector<Lazy<std::array<std::size_t, 3>>> halves_;
  std::size_t block_rows_;
  std::vector<Lazy<BodySeries>> blocks_;
};

}  // namespace crashreel
