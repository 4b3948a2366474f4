#include "crashreel/formats/tables/cells.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel {

std::string_view take_line(std::string_view& text) {
  const std::size_t end = text.find('\n');
  std::string_view line = text.substr(0, end);
  text.remove_prefix(end == text.npos ? text.size() : end + 1);
  while (line.ends_with('\r')) line.remove_suffix(1);
  return line;
}

std::optional<std::string_view> comment_in(std::string_view line) {
  line = trimmed(line);
  // A spreadsheet quotes a comment that holds its separator.
  if (line.starts_with('"')) line.remove_prefix(1);
  if (!line.starts_with('#') && !line.starts_with('%') && !line.starts_with("//")) return {};
  for (const std::string_view fault : {"#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?"}) {
    if (line.starts_with(fault)) return {};
  }
  return trimmed(line.substr(std::min(line.find_first_not_of("#%/"), line.size())));
}

bool is_row(std::string_view line) {
  if (!line.empty() && line.front() >= '0' && line.front() <= '9') return true;
  return line.find_first_not_of(" \t,;|\"-=_+*:`\x1a") != line.npos && !comment_in(line);
}

bool ends_within_quotes(std::string_view line) {
  return line.starts_with('"') && std::ranges::count(line, '"') % 2 == 1;
}

CellCursor::CellCursor(std::string_view line, char separator)
    : at_(line.data()), end_(line.data() + line.size()), separator_(separator) {
  skip_blanks();
}

void CellCursor::skip_blanks() {
  while (at_ != end_ && (*at_ == ' ' || (*at_ == '\t' && separator_ != '\t'))) ++at_;
}

void CellCursor::leave_cell() {
  done_ = at_ == end_;
  if (done_) return;
  ++at_;
  skip_blanks();
  if (separator_ == ' ') done_ = at_ == end_;
}

std::string_view CellCursor::next() {
  const char* const start = at_;
  const char* closing = nullptr;
  if (at_ != end_ && *at_ == '"') {
    closing = std::find(at_ + 1, end_, '"');
    while (end_ - closing > 1 && closing[1] == '"') closing = std::find(closing + 2, end_, '"');
    if (closing == end_) closing = nullptr;
  }
  if (closing != nullptr) at_ = closing + 1;
  const char also = separator_ == ' ' ? '\t' : separator_;
  while (at_ != end_ && *at_ != separator_ && *at_ != also) ++at_;
  const bool quoted = closing != nullptr && trimmed({closing + 1, at_}).empty();
  const std::string_view cell =
      quoted ? std::string_view(start + 1, closing) : std::string_view(start, at_);
  leave_cell();
  return trimmed(cell);
}

bool CellCursor::next_plain_number(double& value) {
  const auto [stop, fault] = std::from_chars(at_, end_, value);
  if (fault != std::errc() || !std::isfinite(value)) return false;
  if (stop != end_ && *stop != separator_) return false;
  at_ = stop;
  leave_cell();
  return true;
}

std::vector<std::string_view> split_cells(std::string_view line, char separator) {
  std::vector<std::string_view> cells;
  for (CellCursor cursor(line, separator); !cursor.done() && cells.size() <= max_table_columns;) {
    cells.push_back(cursor.next());
  }
  return cells;
}

std::vector<std::string_view> split_at_wide_gaps(std::string_view line) {
  std::vector<std::string_view> cells;
  while (!(line = trimmed(line)).empty()) {
    line.remove_prefix(cells.emplace_back(line.substr(0, line.find("  "))).size());
  }
  return cells;
}

std::vector<std::string_view> first_row_of(const Table& table) {
  std::string_view body = table.body;
  return split_cells(take_line(body), table.separator);
}

std::optional<std::size_t> find_any_column(const Table& table, std::string_view names) {
  for (const std::string_view name : words_of(names)) {
    if (const auto found = find_column(table, name)) return found;
  }
  return {};
}

std::string column_name(const Table& table, std::size_t index) {
  const std::string name = index < table.headings.size() ? table.headings[index].name : "";
  const bool plain =
      name.size() <= 100 && !name.starts_with('-') &&
      name.find_first_not_of("0123456789") != name.npos &&
      std::ranges::all_of(name, [](char byte) { return byte >= ' ' && byte <= '~'; });
  return plain && find_column(table, name) == index ? name : std::to_string(index + 1);
}

Source top_of(const Table& table) {
  return {table.file, table.headings.empty() ? table.body_line : table.header_line};
}

std::string unescaped(std::string_view cell) {
  std::string text;
  for (std::size_t i = 0; i < cell.size(); ++i) {
    text += cell[i];
    if (cell.substr(i).starts_with("\"\"")) ++i;
  }
  return text;
}

bool is_missing(std::string_view cell) {
  const std::string word = folded(cell);
  return word.empty() || word == "nan" || word == "na" || word == "null" || word == "none";
}

Heading parse_heading(std::string_view text) {
  text = trimmed(text);
  for (const std::string_view pair : {"[]", "()", "{}"}) {
    const std::size_t open = text.rfind(pair[0]);
    if (!text.ends_with(pair[1]) || open == text.npos) continue;
    return {unescaped(trimmed(text.substr(0, open))),
            std::string(trimmed(text.substr(open + 1, text.size() - open - 2)))};
  }
  return {unescaped(text), ""};
}

Heading with_unit_apart(const Heading& heading, std::optional<Quantity> quantity) {
  if (!folded(heading.unit).empty()) return heading;
  const std::string& name = heading.name;
  // A unit of speed may itself contain a separator, as in "speed_km_h".
  std::size_t joint = name.size();
  for (int words = 1; quantity && words <= (quantity >= Quantity::speed ? 2 : 1); ++words) {
    if (joint == 0 || (joint = name.find_last_of("_/ ", joint - 1)) == name.npos) break;
    std::string ending = name.substr(joint + 1);
    std::ranges::replace(ending, '_', '/');
    if (unit_factor(*quantity, ending)) return {name.substr(0, joint), ending};
  }
  return {heading.name, ""};
}

}  // namespace crashreel
