#include "crashreel/formats/tapes/typed_grid.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <span>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

using TypedCells = std::vector<std::string>;

constexpr std::size_t most_lines_above_header = 100;

/// Stands for two blanks or more, which part cells that hold single ones.
constexpr char wide_gap = '\v';

/// Between blanks, what is in brackets belongs to the cell before it.
TypedCells typed_cells(std::string_view line, char separator) {
  if (separator == wide_gap) {
    const std::vector<std::string_view> cells = split_at_wide_gaps(line);
    return {cells.begin(), cells.end()};
  }
  TypedCells cells;
  for (const std::string_view cell : split_cells(line, separator)) {
    if (separator == ' ' && !cells.empty() && cell.find_first_of("[(") == 0) {
      cells.back().append(" ").append(cell);
    } else {
      cells.push_back(unescaped(cell));
    }
  }
  for (std::string& cell : cells) std::ranges::replace(cell, '\t', ' ');
  return cells;
}

/// Rows under aligned headings are often typed with single blanks.
TypedCells typed_row(std::string_view line, char separator, std::size_t width) {
  TypedCells cells = typed_cells(line, separator);
  if (separator == wide_gap && cells.size() != width) cells = typed_cells(line, ' ');
  while (cells.size() > width && cells.back().empty()) cells.pop_back();
  return cells;
}

/// A report's headings hold commas, as "Speed, Vehicle Indicated" does, and may be typed unquoted.
TypedCells headings_with_commas(std::string_view line) {
  TypedCells cells;
  for (std::size_t start = 0, at = 0; at <= line.size(); ++at) {
    if (at < line.size() && (line[at] != ',' || line.substr(at).starts_with(", "))) continue;
    cells.emplace_back(trimmed(line.substr(start, at - start)));
    start = at + 1;
  }
  return cells;
}

void drop_empty_end(TypedCells& cells) {
  while (!cells.empty() && cells.back().empty()) cells.pop_back();
}

/// Notes and units hold no number.
bool is_typed_note(const TypedCells& cells) {
  return std::ranges::none_of(cells,
                              [](const auto& cell) { return typed_number(cell).has_value(); });
}

void note_uneven_row(TypedGrid& grid, const Source& source, std::size_t count, std::size_t width) {
  if (grid.fault) return;
  grid.fault.emplace(source, fmt::format("the row has {} cells, but {} are expected", count, width),
                     "Write N/A where there is no value, and part the cells with tabs or commas.");
}

std::optional<TypedGrid> grid_down(std::span<const TextLine> lines, TypedCells headings,
                                   std::size_t time, char separator, const std::string& file) {
  TypedGrid grid{.header_line = lines[0].number, .time = time};
  for (std::string& heading : headings) grid.columns.push_back({std::move(heading)});
  const std::size_t width = grid.columns.size();
  for (const TextLine& line : lines.subspan(1)) {
    const TypedCells cells = typed_row(line.text, separator, width);
    if (grid.columns[0].cells.empty() && is_typed_note(cells)) {
      // One row of units may come between the headings and the numbers.
      if (&line != &lines[1] || cells.size() > width) return {};
      for (std::size_t i = 0; i < cells.size(); ++i) {
        const bool bare = !cells[i].empty() && cells[i].find_first_of("[(") != 0;
        grid.columns[i].heading += bare ? " (" + cells[i] + ")" : " " + cells[i];
      }
    } else if (!is_typed_note(cells)) {
      if (cells.size() != width) note_uneven_row(grid, {file, line.number}, cells.size(), width);
      for (std::size_t i = 0; i < width; ++i) {
        grid.columns[i].cells.push_back(
            {i < cells.size() ? cells[i] : "", static_cast<std::uint32_t>(line.number)});
      }
    }
  }
  // A title may hold the word "time" too, and a clock's times are not for this reader.
  const std::vector<TypedGrid::Cell>& times = grid.columns[time].cells;
  const auto timed = std::ranges::count_if(
      times, [](const auto& cell) { return typed_number(cell.text).has_value(); });
  return 2 * timed > std::ssize(times) ? std::optional(std::move(grid)) : std::nullopt;
}

TypedGrid grid_across(std::span<const TextLine> lines, std::size_t width, char separator,
                      const std::string& file) {
  TypedGrid grid{.header_line = lines[0].number};
  for (const TextLine& line : lines) {
    TypedCells cells = typed_row(line.text, separator, width);
    if (cells.size() < 2) continue;
    // The heading may itself hold the separator.
    while (cells.size() > width && !typed_number(cells[1])) {
      cells[0] += (separator == ',' ? ", " : " ") + cells[1];
      cells.erase(cells.begin() + 1);
    }
    if (cells.size() != width) note_uneven_row(grid, {file, line.number}, cells.size(), width);
    cells.resize(width);
    TypedGrid::Column& column = grid.columns.emplace_back(TypedGrid::Column{cells[0]});
    for (std::size_t i = 1; i < width; ++i) {
      column.cells.push_back({cells[i], static_cast<std::uint32_t>(line.number)});
    }
  }
  return grid;
}

std::optional<TypedGrid> grid_from(std::span<const TextLine> lines, char separator,
                                   const std::string& file,
                                   const std::function<bool(std::string_view)>& is_time) {
  TypedCells headings = typed_cells(lines[0].text, separator);
  drop_empty_end(headings);
  if (headings.size() < 2 || lines.size() < 2) return std::nullopt;
  const auto is_number = [](const std::string& cell) { return typed_number(cell).has_value(); };
  if (is_number(headings[1]) && is_number(headings.back())) {
    if (headings.size() < 3 || !is_time(headings[0])) return std::nullopt;
    return grid_across(lines, headings.size(), separator, file);
  }
  // Words with a number among them are a title, such as "Pre-Crash Data -5 to 0 sec".
  if (separator == ' ' && std::ranges::any_of(headings, is_number)) return std::nullopt;
  if (separator == ',') {
    const std::size_t width = typed_cells(lines[1].text, ',').size();
    TypedCells whole = headings_with_commas(lines[0].text);
    if (headings.size() > width && whole.size() == width) headings = std::move(whole);
  }
  const auto time =
      static_cast<std::size_t>(std::ranges::find_if(headings, is_time) - headings.begin());
  if (time == headings.size()) return std::nullopt;
  return grid_down(lines, std::move(headings), time, separator, file);
}

}  // namespace

std::optional<TypedNumber> typed_number(std::string_view cell) {
  const auto is_plain = [](std::string_view text) {
    return parse_number(text, '.') || parse_number(text, ',');
  };
  cell = trimmed(cell.substr(0, cell.find_first_of("[(")));
  if (is_plain(cell)) return TypedNumber{cell};
  const std::size_t end = cell.find_last_of("0123456789") + 1;
  const TypedNumber parts{cell.substr(0, end), trimmed(cell.substr(end))};
  // After a digit with no blank, one letter is more likely a slip than a unit.
  const bool slip = parts.unit.size() == 1 && parts.unit != "%" && cell[end] != ' ';
  const bool known = parts.unit == "%" || unit_named(parts.unit);
  return is_plain(parts.digits) && known && !slip ? std::optional(parts) : std::nullopt;
}

std::optional<TypedGrid> typed_grid(std::string_view text, const std::string& file,
                                    const std::function<bool(std::string_view)>& is_time) {
  text = without_byte_order_mark(text);
  std::vector<TextLine> rows;
  std::vector<TextLine> comments;
  const char ending = text.find('\n') == text.npos ? '\r' : '\n';
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::size_t end = std::min(text.find(ending), text.size() - 1) + 1;
    std::string_view whole = text.substr(0, end);
    text.remove_prefix(end);
    const std::string_view line = take_line(whole);
    (is_row(line) ? rows : comments).push_back({line, number});
  }
  for (std::size_t first = 0; first < std::min(rows.size(), most_lines_above_header); ++first) {
    for (const char separator : {'\t', ';', '|', ',', wide_gap, ' '}) {
      std::optional<TypedGrid> grid =
          grid_from(std::span(rows).subspan(first), separator, file, is_time);
      if (!grid) continue;
      std::erase_if(comments,
                    [&](const TextLine& line) { return line.number > grid->header_line; });
      grid->preamble = std::move(comments);
      return grid;
    }
  }
  return std::nullopt;
}

}  // namespace crashreel
