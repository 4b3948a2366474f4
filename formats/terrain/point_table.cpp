#include <fmt/core.h>

#include <algorithm>
#include <array>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"
#include "crashreel/formats/terrain/point_columns.hpp"
#include "crashreel/formats/terrain/survey.hpp"

namespace crashreel {
namespace {

using ColumnNames = std::array<std::string_view, 3>;

// Earlier names win, so that a table with both Easting and X takes the one that cannot mislead.
constexpr std::string_view height_names =
    "elevation elev z height level rl altitude alt el h orthoheight orthometricheight ht "
    "zcoord zcoordinate pointz positionz gridelevation";
constexpr ColumnNames plan_names{
    "easting east eastings grideasting e x xcoord xcoordinate pointx positionx",
    "northing north northings gridnorthing n y ycoord ycoordinate pointy positiony", height_names};
constexpr ColumnNames degree_names{"longitude lon long lng", "latitude lat", height_names};

constexpr const char* order_cure =
    "Give the columns with --order, such as PNEZD (point, northing, easting, height, description), "
    "PENZD or XYZ; in a deck, [terrain] order.";

std::optional<PointColumns> columns_named(const Table& table, const ColumnNames& names) {
  PointColumns columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const std::optional<std::size_t> found = find_any_column(table, names[axis]);
    if (!found) return {};
    columns[axis] = *found;
  }
  return columns;
}

PointColumns columns_in_order(const std::string& order, const Table& table) {
  const std::string letters = folded(order);
  PointColumns columns{};
  for (std::size_t axis = 0; axis < 3; ++axis) {
    const char* const either = std::array{"ex", "ny", "zh"}[axis];
    columns[axis] = letters.find_first_of(either);
    if (columns[axis] == letters.npos || columns[axis] != letters.find_last_of(either)) {
      throw Error(
          {table.file},
          fmt::format("the order {} must have one each of E or X, N or Y, and Z", excerpt(order)),
          order_cure);
    }
  }
  if (std::ranges::max(columns) >= table.width) {
    throw Error({table.file, table.body_line},
                fmt::format("the order {} needs more than these {} columns", order, table.width),
                order_cure);
  }
  return columns;
}

PointColumns choose_columns(const Table& table, const std::string& order, Survey& survey) {
  const std::optional<PointColumns> named = named_point_columns(table, survey.units);
  const auto name_of = [&](std::size_t axis) { return table.headings[(*named)[axis]].name; };
  if (!order.empty()) {
    const PointColumns columns = columns_in_order(order, table);
    // Many countries call the northing X, so only a header that says "north" cannot be overruled.
    if (named && *named != columns && folded(name_of(1)).starts_with('n')) {
      throw Error({table.file, table.header_line},
                  fmt::format("the order {} contradicts this header", order),
                  "Leave out the order, or correct the header.");
    }
    survey.kind += " in the order " + order;
    return columns;
  }
  if (named) {
    survey.kind += fmt::format(" with {} east and {} north", name_of(0), name_of(1));
    return *named;
  }
  if (!table.headings.empty()) {
    throw Error(
        {table.file, table.header_line},
        "the header does not name an easting (or x), a northing (or y) and an elevation (or z)",
        order_cure);
  }
  if (table.width < 3 || (table.width > 3 && extension_of(table.file) != ".xyz")) {
    throw Error({table.file, table.body_line},
                "there is no header to say which columns are northing, easting and height",
                order_cure);
  }
  survey.note(0,
              "there is no header, so the columns were taken as easting, northing and height; "
              "if the northing is first, use --order NEZ");
  return {0, 1, 2};
}

bool counts_upward(const std::vector<double>& numbers) {
  return numbers.size() > 20 && std::ranges::adjacent_find(numbers, [](double a, double b) {
                                  return b != a + 1;
                                }) == numbers.end();
}

}  // namespace

std::optional<PointColumns> named_point_columns(const Table& table, MapUnits& units) {
  if (const auto named = columns_named(table, plan_names)) return named;
  const auto named = columns_named(table, degree_names);
  units.degrees = named.has_value();
  return named;
}

void read_column_units(const Table& table, const PointColumns& columns, MapUnits& units) {
  for (const TextLine& line : table.preamble) read_unit_comment(line.text, units);
  if (table.headings.empty()) return;
  const auto unit_of = [&](std::size_t axis) {
    return unit_factor(Quantity::length, table.headings[columns[axis]].unit);
  };
  if (unit_of(0) && unit_of(1) && unit_of(0) != unit_of(1)) {
    throw Error({table.file, table.header_line}, "easting and northing are in different units",
                "Export both in one unit.");
  }
  if (unit_of(0) || unit_of(1)) units.plan = unit_of(0) ? unit_of(0) : unit_of(1);
  if (unit_of(2)) units.height = unit_of(2);
}

void read_point_table(std::string_view text, const std::string& order, Survey& survey) {
  survey.kind = "point table";
  Table table = parse_table(text, survey.file);
  for (Heading& heading : table.headings) heading = with_unit_apart(heading, Quantity::length);
  const PointColumns columns = choose_columns(table, order, survey);
  read_column_units(table, columns, survey.units);

  Rows rows = read_rows(table, {{columns[0]}, {columns[1]}, {columns[2]}});
  if (std::ranges::any_of(rows.columns, counts_upward, &Column::numbers)) {
    survey.note(0, "a coordinate goes up by 1 from row to row, like point numbers; check --order");
  }
  survey.make_room(rows.lines.size());
  for (std::size_t i = 0; i < rows.lines.size(); ++i) {
    survey.points.emplace_back(rows.columns[0].numbers[i], rows.columns[1].numbers[i],
                               rows.columns[2].numbers[i]);
  }
  survey.lines = std::move(rows.lines);
}

}  // namespace crashreel
