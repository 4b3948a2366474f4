#pragma once

// Which columns of a scan in text hold what, and how its rows become points.

#include <array>
#include <optional>
#include <vector>

#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/clouds/text_parts.hpp"
#include "crashreel/formats/tables/table.hpp"

namespace crashreel {

struct ScanColumns {
  std::array<std::size_t, 3> place{0, 1, 2};
  std::optional<std::array<std::size_t, 3>> color{};
  std::optional<std::size_t> intensity{};
  std::optional<std::size_t> las_class{};
};

/// By the header's names, or without one by the numbers in the first rows. Throws `Error`.
ScanColumns scan_columns(const Table& table, MapUnits& units);

/// The first few hundred rows of a table with no header, by column. Other cells give NaN.
std::vector<Column> first_numbers(const Table& table);

/// The points of a part of the table's body, without those that have no place.
std::vector<ScanPoint> points_in(const Table& table, const ScanColumns& columns,
                                 const TextPart& part);

}  // namespace crashreel
