#include "crashreel/formats/tables/csv_line.hpp"

#include <fmt/format.h>

#include <boost/algorithm/string/replace.hpp>
#include <utility>

#include "crashreel/formats/tables/number.hpp"

namespace crashreel {
namespace {

std::string csv_cell(std::string text) {
  // A spreadsheet would run text that starts like a formula.
  if (text.find_first_of("=+-@\t\r") == 0 && !parse_number(text)) text.insert(0, "'");
  if (text.find_first_of(",;\"\r\n") == std::string::npos) return text;
  return '"' + boost::replace_all_copy(text, "\"", "\"\"") + '"';
}

}  // namespace

std::string csv_line(std::vector<std::string> cells) {
  for (std::string& cell : cells) cell = csv_cell(std::move(cell));
  return fmt::format("{}\n", fmt::join(cells, ","));
}

std::string heading_text(const std::string& name, const std::string& unit) {
  return unit.empty() ? name : fmt::format("{} [{}]", name, unit);
}

}  // namespace crashreel
