#include "crashreel/formats/tapes/cell_forms.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/clock.hpp"

namespace crashreel {
namespace {

using ClockCells = std::span<const std::string_view>;

/// How long the column lasts when its dates are read in that order. Empty if one cannot be.
std::optional<double> duration_in_order(ClockCells cells, DateOrder order) {
  double first = HUGE_VAL;
  double last = -HUGE_VAL;
  for (const std::string_view cell : cells) {
    const std::optional<ClockTime> time = parse_clock(cell, order);
    if (!time) return {};
    first = std::min(first, time->seconds);
    last = std::max(last, time->seconds);
  }
  return last - first;
}

DateOrder order_of_dates(ClockCells cells, const std::string& format, TapeRecord& record) {
  using enum DateOrder;
  if (format.starts_with("dd") || format.starts_with("dm")) return day_first;
  if (format.starts_with("mmd") || format.starts_with("md")) return month_first;
  const std::optional<ClockTime> first = parse_clock(cells[0], day_first);
  if (!first) return month_first;
  if (!first->year_last) return day_first;
  const std::optional<double> by_day = duration_in_order(cells, day_first);
  const std::optional<double> by_month = duration_in_order(cells, month_first);
  if (!by_month || !by_day) return by_month ? month_first : day_first;
  if (std::abs(*by_day - *by_month) < 1) {
    record.date_in_doubt = parse_clock(cells[0], month_first)->seconds != first->seconds;
    return day_first;
  }
  // A run past midnight lasts a month in the wrong order.
  if (std::min(*by_day, *by_month) < 2 * seconds_in_day) {
    return *by_day < *by_month ? day_first : month_first;
  }
  throw doubtful_date(record.source(0));
}

}  // namespace

void read_clock_column(ClockCells cells, std::string_view format, TapeRecord& record) {
  const std::string letters = folded(format);
  const DateOrder order = order_of_dates(cells, letters, record);
  Series& times = record.channels["time"];
  bool has_seconds = false;
  bool has_hours = false;
  bool has_fraction = false;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    const ClockTime time = checked_clock(cells[row], record.source(row), order);
    times.push_back(time.seconds);
    record.dated = time.dated;
    has_seconds |= time.has_seconds;
    has_hours |= time.has_hours;
    has_fraction |= time.seconds != std::floor(time.seconds);
  }
  if (!has_seconds && has_hours) {
    throw Error(record.source(0),
                fmt::format("times such as {} have no seconds", excerpt(cells[0])),
                "A spreadsheet saves times as it shows them. Give the cells the format "
                "yyyy-mm-dd hh:mm:ss.000 and save again, or use the logger's own file.");
  }
  if (!has_seconds && !has_fraction && !letters.starts_with("mmss")) {
    throw Error(record.source(0),
                excerpt(cells[0]) + " may be hours and minutes, or minutes and seconds",
                "If it is minutes and seconds, head the column \"time [mm:ss]\". If not, save the "
                "times with their seconds.");
  }
  if (!record.dated) carry_over_midnight(times, has_hours ? seconds_in_day : 3600);
}

bool is_packed_clock(const Series& times) {
  const auto is_clock = [](double time) {
    return time >= 0 && time < 240'000 && std::fmod(time, 100) < 60 && std::fmod(time, 1e4) < 6000;
  };
  if (!std::ranges::all_of(times, is_clock)) return false;
  return std::ranges::adjacent_find(times, [](double time, double next) {
           return next - time > 40 && unpacked_clock(next) - unpacked_clock(time) <= 10;
         }) != times.end();
}

void unpack_clock(Series& times) {
  std::ranges::transform(times, times.begin(), unpacked_clock);
  carry_over_midnight(times);
}

Series signed_by_hemisphere(std::span<const std::string_view> cells,
                            std::span<const std::string_view> sides, char decimal_mark,
                            const TapeRecord& record) {
  constexpr std::string_view letters = "NSEWnsew";
  Series values;
  for (std::size_t row = 0; row < cells.size(); ++row) {
    std::string_view text = cells[row];
    char side = sides.empty() || sides[row].empty() ? 'N' : sides[row][0];
    if (is_missing(text)) {
      values.push_back(no_value);
      continue;
    }
    if (letters.find(text.back()) != text.npos) {
      side = text.back();
      text.remove_suffix(1);
    } else if (letters.find(text.front()) != text.npos) {
      side = text.front();
      text.remove_prefix(1);
    }
    if (text = trimmed(text); text.ends_with("°")) text.remove_suffix(2);
    const std::optional<double> value = parse_number(text, decimal_mark);
    if (!value) {
      throw Error(record.source(row), excerpt(cells[row]) + " is no latitude or longitude",
                  "Export them in decimal degrees, as -48.123456 or 48.123456S.");
    }
    const bool negative = std::string_view("SWsw").find(side) != text.npos;
    values.push_back(negative ? -std::abs(*value) : *value);
  }
  return values;
}

}  // namespace crashreel
