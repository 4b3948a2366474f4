#include "crashreel/jobs/sweeps/results_csv.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <limits>
#include <utility>

#include "crashreel/formats/tables/csv_line.hpp"
#include "crashreel/formats/tables/number.hpp"

namespace crashreel {
namespace {

std::vector<TapeColumn> text_columns(const Results& results) {
  std::vector<TapeColumn> columns;
  for (const ResultColumn& column : results.columns) {
    columns.push_back({heading_text(column.name, column.unit)});
  }
  columns.push_back({"outputs"});
  for (const ResultRow& row : results.rows) {
    for (std::size_t i = 0; i < row.cells.size(); ++i) columns[i].texts.push_back(row.cells[i]);
    std::vector<std::string> outputs;
    for (const ResultOutput& output : row.outputs) outputs.push_back(output.path);
    columns.back().texts.push_back(fmt::format("{}", fmt::join(outputs, " | ")));
  }
  return columns;
}

}  // namespace

std::string results_csv(const Results& results) {
  const std::vector<TapeColumn> columns = text_columns(results);
  std::vector<std::string> cells(columns.size());
  std::ranges::transform(columns, cells.begin(), &TapeColumn::heading);
  std::string text = csv_line(cells);
  for (std::size_t row = 0; row < results.rows.size(); ++row) {
    for (std::size_t i = 0; i < columns.size(); ++i) cells[i] = columns[i].texts[row];
    text += csv_line(cells);
  }
  return text;
}

std::vector<TapeColumn> result_columns(const Results& results) {
  std::vector<TapeColumn> columns = text_columns(results);
  for (std::size_t i = 0; i < results.columns.size(); ++i) {
    const ResultColumn& kind = results.columns[i];
    auto& [heading, numbers, texts] = columns[i];
    const auto is_filled = [](const std::string& cell) { return !cell.empty(); };
    const auto is_word = [](const std::string& cell) {
      return !cell.empty() && !parse_number(cell);
    };
    const bool measured = kind.role == ColumnRole::parameter || kind.role == ColumnRole::result;
    if (!measured || std::ranges::any_of(texts, is_word) ||
        (kind.unit.empty() && std::ranges::none_of(texts, is_filled))) {
      continue;
    }
    for (const std::string& cell : std::exchange(texts, {})) {
      numbers.push_back(parse_number(cell).value_or(std::numeric_limits<double>::quiet_NaN()));
    }
  }
  return columns;
}

}  // namespace crashreel
