#include "crashreel/formats/clouds/scan_columns.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/terrain/point_columns.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_unnamed_columns = 32;

// How far three columns are from grey, or nothing if they cannot be colours. Red, green and blue
// go together, which tells "r g b intensity" from "intensity r g b".
std::optional<double> colorfulness(std::span<const Column, 3> columns) {
  bool whole = true;
  bool normals = true;
  double most = 0;
  double apart = 0;
  for (std::size_t row = 0; row < columns[0].numbers.size(); ++row) {
    const Vec3 color(columns[0].numbers[row], columns[1].numbers[row], columns[2].numbers[row]);
    if (color.hasNaN()) continue;
    if (color.minCoeff() < 0) return {};
    whole = whole && (color.array() == color.array().round()).all();
    normals = normals && std::abs(color.norm() - 1) < 0.01;
    most = std::max(most, color.maxCoeff());
    apart += (color.maxCoeff() - color.minCoeff()) / std::max(color.maxCoeff(), 1e-9);
  }
  if (normals || most > (whole ? 65535 : 1)) return {};
  return apart;
}

ScanColumns columns_by_numbers(const Table& table) {
  const std::vector<Column> numbers = first_numbers(table);
  ScanColumns columns;
  double least = HUGE_VAL;
  for (std::size_t first = 3; first + 3 <= numbers.size(); ++first) {
    const auto found = colorfulness(std::span(numbers).subspan(first).first<3>());
    if (!found || *found >= least) continue;
    least = *found;
    columns.color = {first, first + 1, first + 2};
  }
  // Three columns after x, y and z that are no colours are normals.
  if (table.width > 3 && table.width != 6) {
    columns.intensity = columns.color && (*columns.color)[0] == 3 ? 6 : 3;
  }
  return columns;
}

}  // namespace

std::vector<Column> first_numbers(const Table& table) {
  Table top = table;
  top.body = top.body.substr(0, top.body.find('\n', 20'000));
  top.even_rows = false;
  std::vector<ColumnRequest> all;
  for (std::size_t i = 0; i < std::min(table.width, most_unnamed_columns); ++i) {
    all.push_back({i, Cell::lenient_number});
  }
  return read_rows(top, all).columns;
}

ScanColumns scan_columns(const Table& table, MapUnits& units) {
  const std::optional<PointColumns> named = named_point_columns(table, units);
  if (table.width < 3 || (!named && !table.headings.empty())) {
    throw Error({table.file, table.headings.empty() ? table.body_line : table.header_line},
                "there are no columns of x, y and z",
                "Save the scan as x y z, or as x y z r g b, with a point on each line.");
  }
  ScanColumns columns = named ? ScanColumns{.place = *named} : columns_by_numbers(table);
  read_column_units(table, columns.place, units);
  if (!named) return columns;
  const auto red = find_any_column(table, "red r rf");
  const auto green = find_any_column(table, "green g gf");
  const auto blue = find_any_column(table, "blue b bf");
  if (red && green && blue) columns.color = {*red, *green, *blue};
  columns.intensity = find_any_column(table, "intensity scalarintensity reflectance");
  columns.las_class = find_any_column(table, "classification scalarclassification class");
  return columns;
}

std::vector<ScanPoint> points_in(const Table& table, const ScanColumns& columns,
                                 const TextPart& part) {
  Table piece = table;
  piece.body = part.text;
  piece.body_line = part.first_line;
  piece.even_rows = true;
  std::vector<ColumnRequest> wanted;
  const auto ask = [&](std::size_t column, Cell cell) {
    wanted.push_back({column, cell});
    return wanted.size() - 1;
  };
  for (const std::size_t column : columns.place) ask(column, Cell::optional_number);
  if (columns.color) {
    for (const std::size_t column : *columns.color) ask(column, Cell::number);
  }
  const std::size_t intensity =
      columns.intensity ? ask(*columns.intensity, Cell::lenient_number) : 0;
  const std::size_t kind = columns.las_class ? ask(*columns.las_class, Cell::lenient_number) : 0;

  const Rows rows = read_rows(piece, wanted);
  std::vector<ScanPoint> points;
  points.reserve(rows.lines.size());
  for (std::size_t row = 0; row < rows.lines.size(); ++row) {
    const auto at = [&](std::size_t column) { return rows.columns[column].numbers[row]; };
    ScanPoint point{.place = {at(0), at(1), at(2)}};
    if (point.place.hasNaN()) continue;
    if (columns.color) point.color = {as_level(at(3)), as_level(at(4)), as_level(at(5))};
    if (intensity > 0) point.intensity = as_level(at(intensity));
    if (kind > 0) point.las_class = as_class(at(kind));
    points.push_back(point);
  }
  return points;
}

}  // namespace crashreel
