// NMEA 0183: a receiver writes several sentences for each fix, such as
// $GPRMC,100000.00,A,4800.00000,N,01100.00000,E,38.877,0.0,010524,,,A*62
// Those that have the same time of day make one row.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <charconv>
#include <chrono>
#include <cmath>
#include <iterator>
#include <optional>
#include <utility>
#include <vector>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/line_counter.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/clock.hpp"
#include "crashreel/formats/tapes/readers.hpp"

namespace crashreel {
namespace {

/// The place of the next "$" that five capitals and a comma follow.
std::size_t find_sentence(std::string_view text, std::size_t from) {
  const auto capital = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  for (from = text.find('$', from); from != text.npos; from = text.find('$', from + 1)) {
    const std::string_view address = text.substr(from + 1, 6);
    if (address.size() == 6 && address[5] == ',' &&
        std::ranges::all_of(address.substr(0, 5), capital)) {
      break;
    }
  }
  return from;
}

/// Whether the two digits that start `rest` after a "*" are the exclusive or of the body's bytes.
bool checksum_holds(std::string_view body, std::string_view rest) {
  if (rest.size() < 3 || rest[0] != '*') return false;
  unsigned sum = 0;
  if (std::from_chars(rest.data() + 1, rest.data() + 3, sum, 16).ptr != rest.data() + 3)
    return false;
  for (const char byte : body) sum ^= static_cast<unsigned char>(byte);
  return sum == 0;
}

class Sentence {
 public:
  Sentence(std::string_view body, const Source& source) : source_(source) {
    for (std::string_view& field : fields_) {
      field = body.substr(0, body.find(','));
      body.remove_prefix(std::min(field.size() + 1, body.size()));
    }
  }

  /// Such as "RMC", whatever the talker. Empty for a maker's own sentence.
  [[nodiscard]] std::string_view kind() const {
    return fields_[0].starts_with('P') ? "" : fields_[0].substr(2);
  }
  std::string_view operator[](std::size_t field) const { return fields_[field]; }

  /// NaN if the field is empty.
  [[nodiscard]] double number(std::size_t field) const {
    if (fields_[field].empty()) return no_value;
    const std::optional<double> value = parse_number(fields_[field]);
    if (!value || std::abs(*value) > 1e9) reject(field, "a number");
    return *value;
  }

  /// Written as hhmmss.ss.
  [[nodiscard]] double time_of_day(std::size_t field) const {
    const double packed = number(field);
    if (packed < 0 || packed >= 240'001) reject(field, "a time of day");
    return unpacked_clock(packed);
  }

  /// Written as degrees and minutes, ddmm.mmm, with the hemisphere in the next field.
  [[nodiscard]] double angle(std::size_t field, std::string_view hemispheres) const {
    const double packed = number(field);
    if (std::isnan(packed)) return packed;
    const double whole = std::floor(packed / 100);
    if (packed < 0 || packed - 100 * whole > 60) reject(field, "degrees and minutes");
    const std::string_view side = fields_[field + 1];
    if (side.size() != 1 || hemispheres.find(side) == side.npos) reject(field + 1, "a hemisphere");
    return radians(whole + (packed - 100 * whole) / 60) * (side[0] == hemispheres[0] ? 1 : -1);
  }

  /// In days from 1970. NaN for a date that does not exist, as before a receiver has learnt it.
  static double days_to(double day, double month, double year) {
    if (!(day >= 1 && day <= 31 && month >= 1 && month <= 12 && year >= 1980 && year < 3000))
      return no_value;
    const std::chrono::year_month_day date{std::chrono::year(static_cast<int>(year)),
                                           std::chrono::month(static_cast<unsigned>(month)),
                                           std::chrono::day(static_cast<unsigned>(day))};
    if (!date.ok()) return no_value;
    return static_cast<double>(std::chrono::sys_days(date).time_since_epoch().count());
  }

 private:
  [[noreturn]] void reject(std::size_t field, std::string_view wanted) const {
    throw Error(source_,
                fmt::format("field {} of this {} sentence is {}, which is not {}", field, kind(),
                            excerpt(fields_[field]), wanted),
                "Use the log as the receiver wrote it.");
  }

  const Source& source_;
  std::array<std::string_view, 13> fields_{};
};

struct NmeaFix {
  double time = 0;  ///< From midnight.
  std::uint32_t line = 0;
  double day = no_value;
  double latitude = no_value;
  double longitude = no_value;
  double altitude = no_value;
  double speed = no_value;
  bool is_void = false;
};

constexpr double knot = 1852.0 / 3600;

void add_sentence(const Sentence& sentence, std::size_t line, std::vector<NmeaFix>& fixes) {
  const std::string_view kind = sentence.kind();
  // It has no time, and belongs to the fix before it.
  if (kind == "VTG" && !fixes.empty() && sentence[6] == "N" && std::isnan(fixes.back().speed)) {
    fixes.back().speed = knot * sentence.number(5);
  }
  if (kind != "RMC" && kind != "GGA" && kind != "GNS" && kind != "GLL" && kind != "ZDA") return;
  const double time = sentence.time_of_day(kind == "GLL" ? 5 : 1);
  if (std::isnan(time)) return;
  if (fixes.empty() || fixes.back().time != time) {
    fixes.push_back({time, static_cast<std::uint32_t>(line)});
  }
  NmeaFix& fix = fixes.back();
  if (kind == "ZDA") {
    fix.day = Sentence::days_to(sentence.number(2), sentence.number(3), sentence.number(4));
    return;
  }
  const bool valid = kind == "RMC"   ? sentence[2] == "A" && sentence[12] != "N"
                     : kind == "GGA" ? sentence.number(6) > 0
                     : kind == "GNS" ? sentence[6].find_first_not_of('N') != kind.npos
                                     : sentence[6] != "V";
  fix.is_void = fix.is_void || !valid;
  if (!valid) return;
  const std::size_t first = kind == "RMC" ? 3 : kind == "GLL" ? 1 : 2;
  // GGA may have more digits than the others.
  if (kind == "GGA" || std::isnan(fix.latitude)) {
    fix.latitude = sentence.angle(first, "NS");
    fix.longitude = sentence.angle(first + 2, "EW");
  }
  if (kind == "GGA" || kind == "GNS") fix.altitude = sentence.number(9);
  if (kind != "RMC") return;
  fix.speed = knot * sentence.number(7);
  const double date = sentence.number(9);
  const double year = std::fmod(date, 100);
  fix.day = Sentence::days_to(std::floor(date / 10'000), std::fmod(std::floor(date / 100), 100),
                              year + (year < 80 ? 2000 : 1900));
}

/// A fix with no date of its own follows on from the last that has one, or leads up to the first.
void time_fixes(const std::vector<NmeaFix>& fixes, TapeRecord& record) {
  Series& times = record.channels["time"];
  for (const NmeaFix& fix : fixes) times.push_back(fix.time);
  carry_over_midnight(times);
  const auto has_date = [](const NmeaFix& fix) { return !std::isnan(fix.day); };
  const auto first = std::ranges::find_if(fixes, has_date);
  record.dated = first != fixes.end();
  if (!record.dated) return;
  const auto offset_at = [&](std::size_t row) {
    return seconds_in_day * (fixes[row].day - std::floor(times[row] / seconds_in_day));
  };
  double offset = offset_at(static_cast<std::size_t>(first - fixes.begin()));
  for (std::size_t row = 0; row < fixes.size(); ++row) {
    if (has_date(fixes[row])) offset = offset_at(row);
    times[row] += offset;
  }
}

}  // namespace

bool is_nmea(std::string_view text, const std::string& file) {
  text = without_byte_order_mark(text.substr(0, 1 << 16));
  const std::size_t first = find_sentence(text, 0);
  if (first == text.npos) return false;
  const std::string_view before = text.substr(0, first);
  // Phones and binary protocols put many messages of their own between the sentences.
  if (extension_of(file) == ".nmea" || before.ends_with("NMEA,") || before.find('\0') != text.npos)
    return true;
  // A logger may put its own time before each, but a table with a column of them has a header.
  const bool on_first_line = before.find('\n') == text.npos;
  if (on_first_line ? comment_in(before).has_value() : !before.ends_with('\n')) return false;
  return 4 * std::ranges::count(text, '$') >= std::ranges::count(text, '\n');
}

TapeRecord read_nmea_record(std::string_view text, const std::string& file,
                            const TapeOptions& options) {
  // Early receivers wrote no checksums. Among others, a sentence without one has been cut short.
  const bool checked = text.find('*') != text.npos;
  std::vector<NmeaFix> fixes;
  std::size_t failed = 0;
  LineCounter lines(text);
  Source source{file, 1};
  for (std::size_t at = find_sentence(text, 0); at != text.npos; at = find_sentence(text, at + 1)) {
    const std::size_t end = std::min(text.find_first_of("*$\r\n", at + 1), text.size());
    const std::string_view body = text.substr(at + 1, end - at - 1);
    source.line = lines.line_at(static_cast<std::ptrdiff_t>(at));
    if (checked ? checksum_holds(body, text.substr(end)) : end < text.size() && text[end] != '$') {
      add_sentence(Sentence(body, source), source.line, fixes);
    } else {
      ++failed;
    }
  }
  const std::size_t without_fix = std::erase_if(fixes, [](const NmeaFix& fix) {
    return fix.is_void || std::isnan(fix.latitude) || std::isnan(fix.longitude);
  });
  if (fixes.empty()) {
    throw Error(source, fmt::format("no sentence has a position ({} fail their checksum)", failed),
                "Give a log with RMC, GGA, GNS or GLL sentences, made with a satellite fix.");
  }

  TapeRecord record{
      .file = file, .dialect = &nmea_dialect, .vehicles = {{}}, .unit_names = {"deg", "m"}};
  time_fixes(fixes, record);
  for (const auto& [name, member] : {std::pair{"latitude", &NmeaFix::latitude},
                                     {"longitude", &NmeaFix::longitude},
                                     {"altitude", &NmeaFix::altitude},
                                     {"speed", &NmeaFix::speed}}) {
    std::ranges::transform(fixes, std::back_inserter(record.channels[name]), member);
  }
  std::ranges::transform(fixes, std::back_inserter(record.lines), &NmeaFix::line);
  if (failed > 0)
    record.remarks.push_back(fmt::format("sentences left out for a bad checksum: {}", failed));
  if (without_fix > 0)
    record.remarks.push_back(fmt::format("times left out for want of a fix: {}", without_fix));
  map_track_heights(options, record);
  return record;
}

}  // namespace crashreel
