#pragma once

#include <cstdint>
#include <optional>
#include <string_view>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {

inline constexpr double seconds_in_day = 86'400;

struct ClockTime {
  double seconds = 0;  ///< From 1970 in UTC if `dated`, and else from midnight.
  bool dated = false;
  bool year_last = false;
  bool has_hours = false;    ///< A third field, a date, AM or PM shows that it starts with them.
  bool has_seconds = false;  ///< It has all three fields.
};

/// Of a date that has its year last.
enum class DateOrder : std::uint8_t { day_first, month_first };

/// "06:15:50.25", ISO 8601's "2020-12-18T06:15:50.25+01:00", or a spreadsheet's "18/12/2020 6:15:50
/// AM". Two fields alone, as in "15:50.2", are minutes and seconds.
std::optional<ClockTime> parse_clock(std::string_view text, DateOrder order = DateOrder::day_first);

/// Throws where `parse_clock` gives nothing.
ClockTime checked_clock(std::string_view text, const Source& source,
                        DateOrder order = DateOrder::day_first);

/// For a date whose day and month cannot be told apart, where that matters.
Error doubtful_date(const Source& source);

/// The seconds from midnight of a time that is written as one number, hhmmss.ss.
double unpacked_clock(double time);

/// Adds a `period` each time that a clock without a date starts again.
void carry_over_midnight(Series& times, double period = seconds_in_day);

/// The unit under a second in which `count` from 1970 is a date of this century, if there is one.
std::optional<std::string_view> unit_since_1970(double count);

}  // namespace crashreel
