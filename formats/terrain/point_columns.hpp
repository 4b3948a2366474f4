#pragma once

// The columns of a table of points, for surveys and scans alike.

#include <array>
#include <cstddef>
#include <optional>

#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/terrain/map_units.hpp"

namespace crashreel {

/// The columns of east, north and height.
using PointColumns = std::array<std::size_t, 3>;

/// Those that the header names, if it does. Sets whether they are in degrees.
std::optional<PointColumns> named_point_columns(const Table& table, MapUnits& units);

/// From the columns' headings, and from comments above them.
void read_column_units(const Table& table, const PointColumns& columns, MapUnits& units);

}  // namespace crashreel
