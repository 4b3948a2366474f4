#pragma once

// Checks a file's channels against its positions. Each check compares whole segments of the path,
// a few metres long, so that noise in single rows does not matter. The tapes of one call share
// their columns, so a fault must hold for them together.

#include <optional>
#include <span>

#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {

/// How the column that gave the yaw was read.
struct YawColumn {
  bool bearing = false;
  bool in_degrees = false;  ///< So it might really be in radians.
  bool in_radians = false;
};

/// Another way to read the column that gave the yaw.
struct YawChange {
  bool sign = false;
  bool compass = false;  ///< As a compass bearing, or as a yaw if it was read as a bearing.
  double scale = 1;      ///< Over 1 for radians that were read as degrees.
  double offset = 0;     ///< To add to the yaw.
};

struct YawContradiction {
  YawChange change{};
  Source source{};
  double misfit = 0;  ///< The angle between yaw and path, which a tenth of the segments exceed.
  /// The path is straight where the change fits, so this offset fits there as well.
  std::optional<double> or_offset{};
  /// False where a real slide or reverse in a straight line would look the same.
  bool certain = true;
};

/// Empty unless yaw keeps disagreeing with the path, and a simple change would fit it. A spin, a
/// drift, a rollover and reversing are no contradictions.
std::optional<YawContradiction> yaw_contradiction(std::span<const Tape> tapes,
                                                  const YawColumn& column);

struct YawFit {
  YawChange change{};  ///< It has no offset.
  double mean_misfit = 0;
  bool follows_path = false;  ///< On a quarter of the segments at least.
};

/// The reading that best follows the path, for a column whose meaning is not known. Empty if the
/// vehicles hardly move.
std::optional<YawFit> best_yaw_reading(std::span<const Tape> tapes, const YawColumn& column);

/// More than the lock of any road vehicle.
inline constexpr double greatest_steer = radians(65);

bool steer_is_impossible(const Tape& tape);

/// The recorded speed over that of the positions, if the two disagree throughout.
std::optional<double> speed_contradiction(std::span<const Tape> tapes);

/// Whether the recorded speed is only the component along the body, as a slide reveals.
bool speed_is_lengthwise(const Tape& tape);

/// Whether the recorded velocity follows the path, and better than it would in body axes.
bool velocity_is_in_world_axes(const Tape& tape);

}  // namespace crashreel
