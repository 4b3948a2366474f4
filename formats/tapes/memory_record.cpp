#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <boost/algorithm/string/replace.hpp>
#include <cmath>
#include <numeric>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/record.hpp"

namespace crashreel {
namespace {

std::size_t length_of(const TapeColumn& column) {
  return std::max(column.numbers.size(), column.texts.size());
}

std::string written_cell(const TapeColumn& column, std::size_t row) {
  if (column.texts.empty()) return fmt::format("{}", column.numbers[row]);
  std::string text = boost::replace_all_copy(column.texts[row], "\"", "\"\"");
  std::ranges::replace_if(
      text, [](char letter) { return letter == '\n' || letter == '\r'; }, ' ');
  return '"' + text + '"';
}

/// Writes some rows of one column as CSV and reads them back, so that text is understood, and
/// faults are reported, exactly as in a file.
Rows read_as_text(Table table, const TapeColumn& column, const ColumnRequest& request,
                  std::size_t first, std::size_t end) {
  const auto text = std::make_shared<std::string>();
  for (std::size_t row = first; row < end; ++row) {
    // The zeros keep a line from passing for an empty row.
    if (request.index > 0) text->append("0").append(request.index, ',');
    text->append(written_cell(column, row)).append(",0\n");
  }
  table.body = *text;
  table.body_line = first + 1;
  table.even_rows = false;
  Rows rows = read_rows(table, {request});
  rows.owner = std::make_shared<std::array<std::shared_ptr<const void>, 2>>(
      std::array<std::shared_ptr<const void>, 2>{rows.owner, text});
  return rows;
}

Rows rows_in_memory(const Table& table, const std::vector<TapeColumn>& columns,
                    const std::vector<ColumnRequest>& wanted) {
  const std::size_t count = length_of(columns[0]);
  const auto owners = std::make_shared<std::vector<std::shared_ptr<const void>>>();
  Rows rows{std::vector<Column>(wanted.size()), std::vector<std::uint32_t>(count), owners};
  std::iota(rows.lines.begin(), rows.lines.end(), 1U);
  tbb::parallel_for(std::size_t{0}, wanted.size(), [&](std::size_t i) {
    if (wanted[i].cell != Cell::text) rows.columns[i].numbers = columns[wanted[i].index].numbers;
  });
  for (std::size_t i = 0; i < wanted.size(); ++i) {
    const ColumnRequest& request = wanted[i];
    const TapeColumn& column = columns[request.index];
    if (request.cell == Cell::text || !column.texts.empty()) {
      Rows read = read_as_text(table, column, request, 0, count);
      rows.columns[i] = std::move(read.columns[0]);
      owners->push_back(read.owner);
      continue;
    }
    Series& numbers = rows.columns[i].numbers;
    for (std::size_t row = 0; row < count; ++row) {
      if (std::isfinite(numbers[row])) continue;
      if (request.cell == Cell::number ||
          (request.cell == Cell::optional_number && std::isinf(numbers[row]))) {
        read_as_text(table, column, request, row, row + 1);  // It throws.
      }
      numbers[row] = no_value;
    }
  }
  return rows;
}

void check_shape(const std::vector<TapeColumn>& columns, const std::string& name) {
  const std::size_t count = columns.empty() ? 0 : length_of(columns[0]);
  for (const TapeColumn& column : columns) {
    if (length_of(column) == count && (column.texts.empty() || column.numbers.empty())) continue;
    throw Error(
        {name},
        fmt::format("the columns differ in length: {} has {} rows, and {} has {}",
                    excerpt(columns[0].heading), count, excerpt(column.heading), length_of(column)),
        "Give every column one value for each row.");
  }
  if (count == 0) throw Error({name}, "there are no rows", "Give columns such as time, x and y.");
  if (count > max_table_rows || columns.size() > max_table_columns) {
    throw Error(
        {name},
        fmt::format("the limit is {} rows and {} columns", max_table_rows, max_table_columns),
        "Thin the table out, or split it.");
  }
}

}  // namespace

TapeRecord record_of_columns(const std::vector<TapeColumn>& columns, const std::string& name,
                             const TapeOptions& options) {
  check_shape(columns, name);
  Table table{.file = name, .width = columns.size()};
  // One row is written out, since the kind of each column is judged from it.
  std::string sample;
  for (const TapeColumn& column : columns) {
    table.headings.push_back(parse_heading(column.heading));
    const auto filled = std::ranges::find_if_not(column.texts, is_missing);
    sample += sample.empty() ? "" : ",";
    if (filled != column.texts.end()) {
      sample += written_cell(column, static_cast<std::size_t>(filled - column.texts.begin()));
    } else {
      sample +=
          column.texts.empty() && std::isfinite(column.numbers[0]) ? written_cell(column, 0) : "0";
    }
  }
  table.body = sample;
  TapeRecord record = record_of_table(table, options, [&](const Table& read, const auto& wanted) {
    return rows_in_memory(read, columns, wanted);
  });
  if (record.dialect->amend != nullptr) record.dialect->amend("", options, record);
  return record;
}

}  // namespace crashreel
