#pragma once

#include <functional>
#include <optional>
#include <vector>

#include "crashreel/scenes/motion/motion.hpp"
#include "crashreel/scenes/motion/playback.hpp"

namespace crashreel {

/// Where one of a motion's channels gets its values: from a formula, or else from a series.
struct ChannelSampler {
  ChannelInfo info{};
  double unit_size = 1;  ///< Of `info.unit`, in the units of the formula or series.
  double (*formula)(const Motion&, double time) = nullptr;
  const Series* stored = nullptr;
  /// For a series that is calculated, and not stored. Beside a formula, it gives the same values at
  /// the rows more quickly, with angles running on through whole turns.
  std::function<double(std::size_t row)> calculated{};
  const Series* own_times = nullptr;  ///< Null if the series is on the tape's rows.
  Between between = Between::linear;

  /// Empty while the vehicle is absent, and beside a row that has no value.
  [[nodiscard]] std::optional<double> at(const Motion& motion, const Playback& playback,
                                         double time) const;
  [[nodiscard]] TimeSeries whole(const Motion& motion, const Playback& playback) const;
};

/// Standard channels first. They point into `playback`.
std::vector<ChannelSampler> samplers_of(const Playback& playback);

/// Empty if the motion has no such channel.
std::optional<ChannelOrigin> origin_of_channel(const Motion& motion, std::string_view channel);
inline bool is_recorded(const Motion& motion, std::string_view channel) {
  return origin_of_channel(motion, channel) == ChannelOrigin::recorded;
}

/// Whether the tape has any values under this name. A wheel's height counts as its deflection.
bool holds_channel(const Tape& tape, std::string_view name);

/// What a tape holds under a name, without its empty cells. In SI units if the name is standard.
TimeSeries stored_series(const Tape& tape, std::string_view name);

/// Moves every series out of a tape, each with its name and its times.
std::vector<NamedSeries> take_all_series(Tape& tape);

/// Of all the rolls, pitches and yaws that give the same attitude, those nearest to `previous`.
Vec3 continued_angles(const Vec3& angles, const Vec3& previous);

}  // namespace crashreel
