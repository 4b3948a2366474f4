#include "crashreel/formats/lamps/ies_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <string>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_ies_angles = 4000;
constexpr double most_ies_candelas = 1e9;
constexpr const char* get_ies_again = "Get the file again from the lamp's maker.";

// The lines of a file's heading, and then its numbers, which may be broken into lines anywhere.
class IesText {
 public:
  explicit IesText(const std::filesystem::path& path, const Source& named_at)
      : file_(path, named_at), name_(path.string()) {
    rest_ = without_byte_order_mark(file_.bytes());
    if (rest_.starts_with("\xff\xfe") || rest_.starts_with("\xfe\xff")) {
      throw Error({name_}, "the file is in UTF-16", "Save it as plain text, in ASCII or UTF-8.");
    }
    rest_ = rest_.substr(0, rest_.find('\x1a'));  // The end of a file, in DOS.
  }

  [[nodiscard]] bool ended() const { return rest_.empty(); }
  [[nodiscard]] Source source() const { return {name_, line_}; }

  std::string_view line() {
    const std::string_view text = rest_.substr(0, rest_.find_first_of("\r\n"));
    rest_.remove_prefix(text.size());
    if (!rest_.empty()) skip_one();
    return trimmed(text);
  }

  /// Empty at the end of the file.
  std::string_view word() {
    constexpr std::string_view separators = " \t,;\r\n";
    if (rest_.find_first_not_of(separators) == std::string_view::npos) return {};
    while (separators.find(rest_.front()) != std::string_view::npos) skip_one();
    const std::string_view text = rest_.substr(0, rest_.find_first_of(separators));
    rest_.remove_prefix(text.size());
    return text;
  }

  double number(std::string_view what, double least = -1e12, double most = 1e12) {
    const std::string_view text = word();
    if (text.empty()) {
      throw Error(source(), fmt::format("the file ends where {} should be", what), get_ies_again);
    }
    const std::optional<double> value = parse_number(text);
    if (value && *value >= least && *value <= most) return *value;
    throw Error(
        source(),
        value ? fmt::format("{} is {:g}, and must be from {:g} to {:g}", what, *value, least, most)
              : fmt::format("{} is {}, which is no number", what, excerpt(text)),
        get_ies_again);
  }

  std::size_t count(std::string_view what, std::size_t most) {
    const double value = number(what, 1, static_cast<double>(most));
    if (value == std::floor(value)) return static_cast<std::size_t>(value);
    throw Error(source(), fmt::format("{} is {:g}, which is not a whole number", what, value),
                get_ies_again);
  }

  std::vector<double> angles(std::string_view what, std::size_t count, double least, double most) {
    std::vector<double> list;
    while (list.size() < count) {
      const double angle = number(what, least, most);
      if (!list.empty() && angle <= list.back()) {
        throw Error(source(),
                    fmt::format("{} of {:g}° follows one of {:g}°", what, angle, list.back()),
                    "Angles must rise. Check them against their count, on the line after TILT.");
      }
      list.push_back(angle);
    }
    return list;
  }

 private:
  void skip_one() {
    if (rest_.starts_with("\r\n")) rest_.remove_prefix(1);
    if (rest_.front() == '\n' || rest_.front() == '\r') ++line_;
    rest_.remove_prefix(1);
  }

  InputFile file_;
  std::string name_;
  std::string_view rest_;
  std::size_t line_ = 1;
};

// Some lamps give less light when they are tilted.
double read_tilt_factor(IesText& text, double tilt) {
  text.count("the lamp's orientation", 3);
  const std::size_t count = text.count("the number of tilt angles", most_ies_angles);
  const std::vector<double> angles = text.angles("a tilt angle", count, -180, 360);
  const double angle = std::clamp(std::abs(degrees(tilt)), angles.front(), angles.back());
  double result = 1;
  for (std::size_t i = 0; i < count; ++i) {
    const double factor = text.number("a tilt factor", 0, 100);
    if (i == 0) {
      result = factor;
    } else if (angle > angles[i - 1]) {
      const double share = (angle - angles[i - 1]) / (angles[i] - angles[i - 1]);
      result = std::lerp(result, factor, std::min(share, 1.0));
    }
  }
  return result;
}

// Reads up to the line of counts, and returns the tilt factor.
double read_ies_heading(IesText& text, double tilt, IesFile& result) {
  while (!text.ended()) {
    const Source source = text.source();
    const std::string_view line = text.line();
    const std::size_t equals = line.find('=');
    if (equals == std::string_view::npos || line.starts_with('[') ||
        folded(line.substr(0, equals)) != "tilt") {
      continue;
    }
    const std::string_view value = trimmed(line.substr(equals + 1));
    if (folded(value) == "none") return 1;
    if (folded(value) == "include") return read_tilt_factor(text, tilt);
    const std::filesystem::path name = std::filesystem::path(value).filename();
    result.files.push_back(result.files.front().parent_path() / name);
    IesText factors(result.files.back(), source);
    return read_tilt_factor(factors, tilt);
  }
  throw Error({text.source().file}, "the file has no TILT= line, so it is not in IES LM-63 format",
              "Give the lamp's .ies file. An EULUMDAT (.ldt) file must be converted first.");
}

void read_ies_candelas(IesText& text, double multiplier, PhotometricWeb& web) {
  const std::size_t count = web.vertical.size() * web.horizontal.size();
  while (web.candelas.size() < count) {
    // A photometer's noise may fall a little below zero.
    const double candelas = text.number("an intensity", -1, most_ies_candelas / multiplier);
    web.candelas.push_back(std::max(candelas, 0.0) * multiplier);
  }
  if (parse_number(text.word())) {
    throw Error(text.source(),
                fmt::format("there are more than the {} intensities that {} by {} angles call for",
                            count, web.vertical.size(), web.horizontal.size()),
                "Check the counts, on the line after TILT. Decimals must have points, not commas.");
  }
}

}  // namespace

IesFile read_ies(const std::filesystem::path& path, const Source& named_at, double tilt) {
  IesText text(path, named_at);
  IesFile result{.files = {path}};
  const std::string edition = folded(IesText(text).line());
  double multiplier = read_ies_heading(text, tilt, result);
  text.number("the number of lamps");
  text.number("the lumens of each lamp");
  multiplier *= text.number("the multiplier", 1e-9, 1e9);
  const std::size_t rows = text.count("the number of vertical angles", most_ies_angles);
  const std::size_t columns = text.count("the number of horizontal angles", most_ies_angles);
  PhotometricWeb& web = result.web;
  web.type = static_cast<PhotometricType>(text.count("the photometric type", 3));
  for (const char* unused : {"the type of units", "the width", "the length", "the height"}) {
    text.number(unused);
  }
  // Some writers leave a factor at 0 to say that there is none.
  const auto factor = [&](std::string_view what) {
    const double value = text.number(what, 0, 1000);
    return value > 0 ? value : 1;
  };
  multiplier *= factor("the ballast factor");
  // From 1995 on this place holds no factor, and from 2019 it says how the file was made.
  const double lamp_factor = factor("the ballast-lamp factor");
  if (edition.find("lm63") == std::string::npos || edition.ends_with("1991") ||
      edition.ends_with("1986")) {
    multiplier *= lamp_factor;
  }
  text.number("the input watts");

  const bool type_c = web.type == PhotometricType::c;
  web.vertical = text.angles("a vertical angle", rows, type_c ? 0 : -180, 180);
  web.horizontal = text.angles("a horizontal angle", columns, -180, type_c ? 360 : 180);
  if (rows == 1 || (columns == 1 && !type_c)) {
    throw Error(text.source(), "the file has only one angle, which gives no beam", get_ies_again);
  }
  read_ies_candelas(text, multiplier, web);
  if (std::ranges::max(web.candelas) == 0) {
    result.notes.push_back(located({path.string()}, "every intensity is 0, so it gives no light"));
  }
  return result;
}

}  // namespace crashreel
