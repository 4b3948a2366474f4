#pragma once

// The square cells in plan on which a scan's ground is worked out. They are kept in tiles, and only
// where there are points, so a long road or a stray point far away costs no empty cells.

#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel {

using CellIndex = std::array<std::int64_t, 2>;

struct GroundTile {
  static constexpr int side = 32;
  static constexpr auto cells = static_cast<std::size_t>(side) * side;

  CellIndex first{};  ///< Its south-west cell.
  std::vector<const CloudBlock*> classified{};
  std::vector<const CloudBlock*> unclassified{};
  /// By cell, as in `LowestHeights`; and then the lowest height of each cell that is ground.
  Eigen::ArrayXXf lowest{};
  Eigen::ArrayXXf supported{};
  Eigen::ArrayXXf ground{};
  /// The ground's mean point in each quarter of a cell that has any, with the cells row by row.
  std::vector<Vec3> means{};
  std::vector<std::uint16_t> first_mean{};  ///< Of each cell, and one past the last.
};

struct GroundGrid {
  double cell_size = 0;
  std::map<CellIndex, GroundTile> tiles{};  ///< By their first cells.

  [[nodiscard]] CellIndex cell_of(const Vec3& place) const {
    return {static_cast<std::int64_t>(std::floor(place.x() / cell_size)),
            static_cast<std::int64_t>(std::floor(place.y() / cell_size))};
  }

  /// The first cell of the square that holds `cell`. Its side is a power of two.
  static CellIndex corner_of(const CellIndex& cell, std::int64_t side = GroundTile::side) {
    return {cell[0] & -side, cell[1] & -side};
  }

  /// The tile that holds a cell, or null. `near` is tried first.
  [[nodiscard]] const GroundTile* tile_of(const CellIndex& cell, const GroundTile& near) const {
    if (corner_of(cell) == near.first) return &near;
    const auto found = tiles.find(corner_of(cell));
    return found != tiles.end() ? &found->second : nullptr;
  }
};

/// The grid's mean points, with one in place of many wherever they lie in a plane to within their
/// noise. Kerbs, ditches and the rim keep their points.
std::vector<Vec3> thinned_ground(const GroundGrid& grid);

}  // namespace crashreel
