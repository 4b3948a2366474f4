#include "crashreel/formats/tapes/clock.hpp"

#include <charconv>
#include <chrono>
#include <cmath>
#include <utility>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"

namespace crashreel {
namespace {

/// Takes a whole number and one of the `marks` that follows it.
bool take_field(std::string_view& text, std::string_view marks, unsigned& value) {
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), value);
  const auto length = static_cast<std::size_t>(end - text.data());
  if (fault != std::errc() || length > 4 || length == text.size()) return false;
  if (marks.find(*end) == marks.npos) return false;
  text.remove_prefix(length + 1);
  return true;
}

/// How far ahead of UTC a zone such as "Z", "+01:00" or "-0530" is.
std::optional<double> zone_offset(std::string_view zone) {
  const std::string digits = folded(zone);
  if (zone.empty() || digits == "z" || digits == "utc") return 0;
  if ((zone[0] != '+' && zone[0] != '-') || (digits.size() != 2 && digits.size() != 4)) return {};
  const std::optional<double> hours = parse_number(digits.substr(0, 2));
  const std::optional<double> minutes = parse_number("0" + digits.substr(2));
  if (!hours || !minutes) return {};
  return (zone[0] == '-' ? -60 : 60) * (60 * *hours + *minutes);
}

/// Takes a date, if the text starts with one. False if it is a bad one.
bool take_date(std::string_view& text, DateOrder order, ClockTime& time) {
  const std::string_view whole = text;
  unsigned year = 0;
  unsigned month = 0;
  unsigned day = 0;
  if (!take_field(text, "-/.", year)) return true;
  const std::size_t digits = whole.size() - text.size() - 1;
  if (!take_field(text, "-/.", month) || !take_field(text, "Tt ,", day)) return false;
  time.year_last = digits <= 2;
  if (time.year_last) {
    std::swap(year, day);
    if (order == DateOrder::month_first) {
      if (whole[digits] == '.') return false;  // No country writes it so.
      std::swap(month, day);
    }
    if (year < 100) year += year < 70 ? 2000 : 1900;
  }
  const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                         std::chrono::month(month), std::chrono::day(day)};
  if (year < 1000 || month > 12 || day > 31 || !date.ok()) return false;
  const auto days = std::chrono::sys_days(date).time_since_epoch().count();
  time.seconds = static_cast<double>(days) * seconds_in_day;
  time.dated = true;
  text = trimmed(text);
  return true;
}

}  // namespace

std::optional<ClockTime> parse_clock(std::string_view text, DateOrder order) {
  text = trimmed(text);
  ClockTime time;
  unsigned hours = 0;
  unsigned minutes = 0;
  if (!take_date(text, order, time) || !take_field(text, ":", hours)) return {};
  time.has_seconds = take_field(text, ":", minutes);
  const std::string_view digits = text.substr(0, text.find_first_not_of("0123456789.,"));
  const auto last = parse_number(digits, digits.find(',') == digits.npos ? '.' : ',');
  std::string_view rest = trimmed(text.substr(digits.size()));
  const std::string half = folded(rest);
  const bool twelve_hours = half.ends_with("am") || half.ends_with("pm");
  if (twelve_hours) {
    if (hours > 12) return {};
    hours = hours % 12 + (half.ends_with("pm") ? 12 : 0);
    rest = {};
  }
  const std::optional<double> zone = zone_offset(rest);
  if (!last || !zone || minutes > 59 || *last >= 61) return {};
  time.has_hours = time.has_seconds || time.dated || twelve_hours;
  const double two_fields = 60.0 * hours + (time.has_seconds ? minutes : *last);
  time.seconds += (time.has_hours ? 60 : 1) * two_fields + (time.has_seconds ? *last : 0) - *zone;
  return time;
}

ClockTime checked_clock(std::string_view text, const Source& source, DateOrder order) {
  if (const std::optional<ClockTime> time = parse_clock(text, order)) return *time;
  throw Error(source, excerpt(text) + " is not a time",
              "Write times as numbers, as 06:15:50.25 or as 2020-12-18T06:15:50.25Z.");
}

Error doubtful_date(const Source& source) {
  return {source, "the dates do not show whether the day or the month comes first",
          "Say so after the column's name, in its heading or in `columns`: \"time [dd/mm/yyyy]\" "
          "or \"time [mm/dd/yyyy]\"."};
}

double unpacked_clock(double time) {
  const double hours = std::floor(time / 10'000);
  const double minutes = std::floor(time / 100) - 100 * hours;
  return std::round((time - 6400 * hours - 40 * minutes) * 1e6) / 1e6;
}

void carry_over_midnight(Series& times, double period) {
  double carried = 0;
  for (std::size_t row = 1; row < times.size(); ++row) {
    const double step = times[row] + carried - times[row - 1];
    if (step < -0.9 * period) carried += period;
    // The next vehicle's rows may start before midnight again.
    if (step > 0.9 * period && carried > 0) carried -= period;
    times[row] += carried;
  }
}

std::optional<std::string_view> unit_since_1970(double count) {
  for (const std::string_view name : {"ms", "us", "ns"}) {
    const double seconds = count * unit_named(name)->factor;
    if (seconds >= 9e8 && seconds <= 5e9) return name;
  }
  return std::nullopt;
}

}  // namespace crashreel
