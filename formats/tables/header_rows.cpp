#include "crashreel/formats/tables/header_rows.hpp"

#include <algorithm>
#include <set>
#include <string>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"

namespace crashreel {
namespace {

/// Returns the units in a line that holds only units. For any other line the result is empty.
std::vector<std::string> as_units(std::string_view line, char separator) {
  // Loggers write many columns in these units, which alone do not show a row of units.
  static const std::vector<std::string_view> unread =
      words_of("g n hz c f degc degf °c °f bar psi kpa mbar rpm v mv volt a nm l sats dop gear");
  std::vector<std::string> units;
  std::size_t known = 0;
  std::size_t others = 0;
  bool starts_with_name = false;
  for (const std::string_view cell : split_cells(comment_in(line).value_or(line), separator)) {
    const Heading heading = parse_heading(cell);
    units.push_back(heading.name.empty() ? heading.unit : std::string(cell));
    // A lone N or G is as likely to head a northing or a colour.
    if (unit_named(units.back()) && folded(cell) != "n" && folded(cell) != "g") {
      ++known;
    } else if (!heading.name.empty() && cell.find_first_of("/-%#") == cell.npos &&
               (units.size() == 1 || starts_with_name ||
                std::ranges::count(unread, folded(cell)) == 0)) {
      ++others;
      starts_with_name = starts_with_name || units.size() == 1;
    }
  }
  const std::size_t most_others = starts_with_name ? known / 3 : 2 * known;
  if (known == 0 || others > most_others || count_cells(line, separator).numbers > known) return {};
  return units;
}

std::size_t distinct_names(const std::vector<Heading>& headings) {
  std::set<std::string> names;
  for (const Heading& heading : headings) names.insert(heading.name + heading.unit);
  return names.size() - names.count("");
}

/// Whether the last line only annotates columns that are named above it. Such a line repeats its
/// headings, or has an empty first cell below a row of units.
bool is_row_of_notes(const std::vector<Heading>& headings, std::span<const TextLine> lines,
                     const Punctuation& punctuation) {
  const std::size_t distinct = distinct_names(headings);
  bool notes = 2 * distinct <= headings.size();
  int rows_left = 3;
  for (std::size_t i = lines.size() - 1; i-- > 0 && rows_left > 0;) {
    if (!is_row(lines[i].text)) continue;
    --rows_left;
    if (!as_units(lines[i].text, punctuation.separator).empty()) {
      notes = notes || distinct < headings.size();
    } else if (notes && distinct_names(as_header(lines[i].text, punctuation)) > distinct) {
      return true;
    }
  }
  return false;
}

}  // namespace

std::vector<Heading> headings_in(std::string_view line, char separator, std::size_t width) {
  std::vector<Heading> headings;
  if (separator != ' ') {
    for (const std::string_view cell : split_cells(line, separator)) {
      headings.push_back(parse_heading(cell));
    }
    while (!headings.empty() && headings.back().name.empty() && headings.back().unit.empty()) {
      headings.pop_back();
    }
    return headings;
  }
  for (const std::string_view cell : split_cells(line, ' ')) {
    const Heading heading = parse_heading(cell);
    const bool unit_of_last = heading.name.empty() && !headings.empty() &&
                              !headings.back().name.empty() && headings.back().unit.empty();
    if (unit_of_last) {
      headings.back().unit = heading.unit;
    } else {
      headings.push_back(heading);
    }
  }
  if (headings.size() <= width) return headings;
  std::vector<Heading> spaced;
  for (const std::string_view cell : split_at_wide_gaps(line))
    spaced.push_back(parse_heading(cell));
  return spaced.size() == width ? spaced : headings;
}

std::vector<Heading> as_header(std::string_view line, const Punctuation& punctuation) {
  const CellCounts& row = punctuation.full_row;
  const std::optional<std::string_view> comment = comment_in(line);
  if (comment && comment->find(':') != line.npos) return {};
  const std::string_view text = comment.value_or(line);
  const CellCounts counts = count_cells(text, punctuation.separator);
  if (counts.words < 2 || 4 * counts.numbers > counts.words) return {};
  std::vector<Heading> headings = headings_in(text, punctuation.separator, row.cells);
  const bool could_be_prose = comment || punctuation.separator == ' ';
  if (could_be_prose) {
    if (headings.size() < row.last_number || headings.size() > row.cells + 1) return {};
  } else if (2 * headings.size() <= row.last_number) {
    return {};
  }
  return headings;
}

std::size_t find_header(std::span<const TextLine> lines, const Punctuation& punctuation,
                        Table& table) {
  std::size_t first_row = lines.size() - 1;
  std::size_t first_headless_row = first_row;
  std::vector<std::string> units;
  std::size_t commented_header = 0;
  std::vector<Heading> commented;
  for (std::size_t i = first_row; i-- > 0 && table.headings.empty();) {
    const std::string_view line = lines[i].text;
    const bool comment = comment_in(line).has_value();
    if (!comment && !is_row(line)) continue;
    if (units.empty() && commented.empty() && i > 0) {
      units = as_units(line, table.separator);
      if (!units.empty()) continue;
    }
    std::vector<Heading> headings = as_header(line, punctuation);
    if (comment) {
      // A comment is the header only if no plain line is.
      if (commented.empty()) commented_header = lines[i].number;
      if (commented.empty()) commented = std::move(headings);
    } else if (!headings.empty()) {
      if (is_row_of_notes(headings, lines.first(i + 1), punctuation)) continue;
      table.headings = std::move(headings);
      table.header_line = lines[i].number;
    } else if (const CellCounts counts = count_cells(line, table.separator);
               counts.numbers > 0 || ends_within_quotes(line)) {
      // This is a data row with errors, which reading will report, unless it is a title.
      if (commented.empty() && units.empty()) first_row = i;
      if (counts.cells == punctuation.full_row.cells && counts.numbers >= counts.words) {
        first_headless_row = first_row;
      }
    }
  }
  if (table.headings.empty() && !commented.empty()) {
    table.headings = std::move(commented);
    table.header_line = commented_header;
  }
  for (std::size_t i = 0; i < std::min(units.size(), table.headings.size()); ++i) {
    if (table.headings[i].unit.empty()) table.headings[i].unit = units[i];
  }
  return table.headings.empty() ? first_headless_row : first_row;
}

void skip_column_numbers(Table& table) {
  const std::vector<std::string_view> cells = first_row_of(table);
  if (cells.size() < 3 || table.body_line <= table.header_line + 1 || table.headings.empty())
    return;
  const std::size_t first = cells[0].empty() ? 0 : 1;
  for (std::size_t i = 1 - first; i < std::min(cells.size(), table.width); ++i) {
    if (cells[i] != std::to_string(i + first)) return;
  }
  std::string_view rest = table.body;
  std::size_t line = table.body_line;
  std::string_view next;
  do {
    take_line(rest);
    ++line;
    next = rest.substr(0, rest.find('\n'));
  } while (!rest.empty() && !is_row(trimmed(next)));
  if (rest.empty()) return;
  // As a row of data it would be set apart from the others, or later than the next.
  const auto time = parse_number(split_cells(next, table.separator)[0], table.decimal_mark);
  if (first == 1 && line == table.body_line + 1 && !(time && *time < 1)) return;
  table.body = rest;
  table.body_line = line;
}

}  // namespace crashreel
