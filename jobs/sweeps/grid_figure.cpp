// A heat map of any table with a row for each run, such as a sweep's results.csv.

#include <fmt/format.h>

#include <algorithm>
#include <map>

#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/tables/csv_line.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/jobs/figure_file.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/jobs/sweeps/measures.hpp"
#include "crashreel/jobs/sweeps/parameter_values.hpp"
#include "crashreel/jobs/sweeps/sweep.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/heat_map.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_grid_values = 200;

std::size_t grid_column(const Table& table, const std::string& name, const std::string& flag) {
  std::vector<std::string> names;
  for (const Heading& heading : table.headings) names.push_back(heading.name);
  if (name.empty()) {
    throw Error(fmt::format("a grid needs {}", flag),
                fmt::format("Name one of the columns {}.", listed(first_few(names, 12), "or")));
  }
  if (const auto column = find_column(table, name)) return *column;
  // A measure with no unit, such as max(brake), looks like a name with its unit in brackets.
  for (std::size_t column = 0; column < names.size(); ++column) {
    if (folded(names[column] + table.headings[column].unit) == folded(name)) return column;
  }
  throw Error({flag}, fmt::format("{} has no column {}", table.file, excerpt(name)),
              spelling_cure(name, names));
}

ParameterValues grid_axis(const Table& table, const Column& cells, const Heading& heading) {
  ParameterValues axis(cells.texts, table.decimal_mark);
  if (axis.labels().empty() || axis.labels().size() > most_grid_values) {
    throw Error({table.file},
                fmt::format("{} has {} different values, and a grid takes from 1 to {}",
                            excerpt(heading.name), axis.labels().size(), most_grid_values),
                "Choose a parameter that the study steps through.");
  }
  return axis;
}

HeatMap heat_map_of(const GridRequest& request) {
  const Table table = open_table(request.table, {}, Header::first_row);
  const std::array columns{grid_column(table, request.x, "--x"),
                           grid_column(table, request.y, "--y"),
                           grid_column(table, request.value, "--value")};
  std::vector<ColumnRequest> wanted;
  for (const std::size_t column : columns) wanted.push_back({column, Cell::text});
  const std::optional<std::size_t> status = find_column(table, "status");
  if (status) wanted.push_back({*status, Cell::text});
  const std::optional<std::size_t> uncertain =
      find_column(table, uncertainty_column(table.headings[columns[2]].name));
  if (uncertain) wanted.push_back({*uncertain, Cell::text});
  const Rows rows = read_rows(table, wanted);
  const ParameterValues x = grid_axis(table, rows.columns[0], table.headings[columns[0]]);
  const ParameterValues y = grid_axis(table, rows.columns[1], table.headings[columns[1]]);

  const auto title = [&](std::size_t axis) {
    return heading_text(table.headings[columns[axis]].name, table.headings[columns[axis]].unit);
  };
  HeatMap map{title(0), title(1), title(2), x.labels(), y.labels()};
  map.cells.resize(map.columns.size() * map.rows.size());
  bool differing = false;
  for (std::size_t row = 0; row < rows.lines.size(); ++row) {
    const auto column = x.index_of(rows.columns[0].texts[row]);
    const auto line = y.index_of(rows.columns[1].texts[row]);
    if (!column || !line) continue;
    const std::string_view text = rows.columns[2].texts[row];
    const std::optional<double> value = parse_number(text, table.decimal_mark);
    if (!value && !text.empty()) {
      throw Error({table.file, rows.lines[row]}, excerpt(text) + " is not a number",
                  "Give --value a column of numbers.");
    }
    HeatMap::Cell& cell = map.cells[*line * map.columns.size() + *column];
    differing |= ++cell.runs > 1 && value != cell.value;
    if (cell.runs > 1 && value <= cell.value) continue;
    const std::string_view state = status ? rows.columns[3].texts[row] : "";
    cell.value = value;
    cell.words = value ? text : state == "failed" || state == "missing" ? state : "none";
    if (uncertain && rows.columns.back().texts[row] == "yes") cell.words += '?';
  }
  if (std::ranges::none_of(map.cells,
                           [](const HeatMap::Cell& cell) { return cell.value.has_value(); })) {
    throw Error({table.file}, fmt::format("no run has a value of {}", excerpt(request.value)),
                "Give --value another column.");
  }
  if (differing) map.remark = "Where runs share a cell, it shows the greatest of their values. ";
  if (std::ranges::any_of(map.cells, [](const auto& cell) { return cell.words.ends_with('?'); }))
    map.remark += "A value with a question mark is uncertain: its rows are too sparse or noisy. ";
  if (std::ranges::count(map.cells, std::size_t{0}, &HeatMap::Cell::runs) > 0) {
    map.remark += "A blank cell has no run.";
  }
  return map;
}

}  // namespace

void write_grid(const GridRequest& request, const std::filesystem::path& output) {
  const FigureType type{.name = "grid", .landscape = true};
  check_page_extension(type, output);
  refuse_to_replace(output, std::span(&request.table, 1));
  const HeatMap map = heat_map_of(request);
  Deck deck = load_deck({}, request.settings);
  const Studio studio(deck.scene.site);
  const FigurePage page =
      page_around(type, figure_request(deck, studio, output),
                  [&](FigureContext&, const Room& room) { return heat_map_part(map, room); });
  deck.files = {request.table};
  deck.settings.insert(
      deck.settings.end(),
      {{"figure.x", request.x}, {"figure.y", request.y}, {"figure.value", request.value}});
  write_page(page, output, provenance(deck));
}

}  // namespace crashreel
