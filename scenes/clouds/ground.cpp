#include "crashreel/scenes/clouds/ground.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "crashreel/scenes/clouds/ground_filter.hpp"
#include "crashreel/scenes/clouds/ground_grid.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {
namespace {

constexpr double finest_ground_cell = 0.5;
constexpr double most_ground_cells = 1e6;
// A dense scan is sampled to about this many points along a cell's side.
constexpr double samples_across_cell = 6;
// Ground reaches this far above the lowest points of a cell and of its neighbours.
constexpr float ground_band = 0.15F;
// Points within this height above the band show that something stands there.
constexpr float clutter_band = 2;
// Points within this height of their median are averaged.
constexpr double level_band = 0.04;
constexpr int tile_side = GroundTile::side;

bool has_classified_ground(const Cloud& cloud) {
  return std::ranges::any_of(cloud.blocks(), [](const CloudBlock& block) {
    return std::ranges::any_of(block.points, [](cloud_grid::Packed point) {
      return static_cast<PointClass>(cloud_grid::class_of(point)) == PointClass::ground;
    });
  });
}

double count_of_points(std::span<const std::shared_ptr<const Cloud>> clouds) {
  double count = 0;
  for (const auto& cloud : clouds) count += static_cast<double>(cloud->size());
  return count;
}

// The area of the squares that have points. They are made large enough to hold several each.
double scanned_area(std::span<const std::shared_ptr<const Cloud>> clouds) {
  const double count = count_of_points(clouds);
  for (GroundGrid columns{4}; true; columns.cell_size *= 2) {
    std::vector<CellIndex> filled;
    for (const auto& cloud : clouds) {
      for (const CloudBlock& block : cloud->blocks()) {
        filled.push_back(columns.cell_of(block.bounds.center()));
      }
    }
    std::ranges::sort(filled);
    const auto used = static_cast<double>(std::ranges::unique(filled).begin() - filled.begin());
    if (count >= 8 * used || used <= 4) return used * columns.cell_size * columns.cell_size;
  }
}

// Wide enough to hold about four points.
double ground_cell_size(std::span<const std::shared_ptr<const Cloud>> clouds) {
  const double cells = std::min(count_of_points(clouds) / 4, most_ground_cells);
  return std::max(finest_ground_cell, std::sqrt(scanned_area(clouds) / cells));
}

void add_to_tiles(const Cloud& cloud, bool classified, GroundGrid& grid) {
  for (const CloudBlock& block : cloud.blocks()) {
    const CellIndex low = GroundGrid::corner_of(grid.cell_of(block.bounds.min()));
    const CellIndex high = grid.cell_of(block.bounds.max());
    for (std::int64_t y = low[1]; y <= high[1]; y += tile_side) {
      for (std::int64_t x = low[0]; x <= high[0]; x += tile_side) {
        GroundTile& tile = grid.tiles[{x, y}];
        tile.first = {x, y};
        (classified ? tile.classified : tile.unclassified).push_back(&block);
      }
    }
  }
}

// Calls `visit(x, y, place)` for each sampled point that may be ground. x and y count half cells.
template <class Visit>
void sample_tile(const GroundGrid& grid, const GroundTile& tile, double ceiling,
                 const Visit& visit) {
  const auto sample = [&](const CloudBlock& block, bool classified) {
    if (block.bounds.min().z() > ceiling) return;
    // Points are in Morton order, so every nth of them is an even sample.
    const double ratio = grid.cell_size / samples_across_cell / std::max(block.spacing(), 1e-3);
    const auto stride = static_cast<std::size_t>(
        std::clamp(ratio * ratio, 1.0, static_cast<double>(block.size()) / 16 + 1));
    for (std::size_t i = 0; i < block.size(); i += stride) {
      const CloudPoint point = block[i];
      if (point.kind != (classified ? PointClass::ground : PointClass::unclassified)) continue;
      const CellIndex half = grid.cell_of(2 * point.place);
      const std::int64_t x = half[0] - 2 * tile.first[0];
      const std::int64_t y = half[1] - 2 * tile.first[1];
      if (x < 0 || y < 0 || x / 2 >= tile_side || y / 2 >= tile_side) continue;
      visit(x, y, point.place);
    }
  };
  for (const CloudBlock* block : tile.classified) sample(*block, true);
  for (const CloudBlock* block : tile.unclassified) sample(*block, false);
}

Eigen::ArrayXXf empty_cells(Eigen::Index rows = tile_side, Eigen::Index columns = tile_side) {
  return Eigen::ArrayXXf::Constant(rows, columns, HUGE_VALF);
}

void find_lowest(const GroundGrid& grid, GroundTile& tile) {
  std::vector<std::vector<float>> cells(GroundTile::cells);
  sample_tile(grid, tile, HUGE_VAL, [&](auto x, auto y, const Vec3& place) {
    cells[static_cast<std::size_t>(y / 2 * tile_side + x / 2)].push_back(
        static_cast<float>(place.z()));
  });
  tile.lowest = tile.supported = empty_cells();
  const auto close = static_cast<float>(0.05 + 0.1 * grid.cell_size);
  for (std::size_t i = 0; i < cells.size(); ++i) {
    std::vector<float>& heights = cells[i];
    if (heights.empty()) continue;
    std::ranges::sort(heights);
    const auto supporters = std::min<std::ptrdiff_t>(std::ssize(heights) / 6, 3);
    auto supported = heights.begin();
    while (heights.end() - supported > supporters && supported[supporters] - *supported > close)
      ++supported;
    if (heights.end() - supported <= supporters) supported = heights.begin();
    // No ray passes through a solid surface, so what lies under one is noise.
    const auto level =
        std::upper_bound(supported, heights.end(), *supported + 2 * close) - supported;
    const bool solid = 2 * level > std::ssize(heights);
    tile.supported(static_cast<Eigen::Index>(i)) = *supported;
    tile.lowest(static_cast<Eigen::Index>(i)) = solid ? *supported : heights.front();
  }
}

// Filters some tiles as one raster, with the tiles around them.
void filter_tiles(const GroundGrid& grid, const std::vector<GroundTile*>& tiles) {
  using CellBox = Eigen::AlignedBox<std::int64_t, 2>;
  using Cell = CellBox::VectorType;
  const auto first_of = [](const GroundTile& tile) { return Cell(tile.first[0], tile.first[1]); };
  CellBox core;
  for (const GroundTile* tile : tiles) core.extend(first_of(*tile));
  const auto margin = tile_side * static_cast<std::int64_t>(
                                      std::ceil(widest_ground_window / grid.cell_size / tile_side));
  std::vector<const GroundTile*> near;
  CellBox all;
  for (auto y = core.min().y() - margin; y <= core.max().y() + margin; y += tile_side) {
    for (auto x = core.min().x() - margin; x <= core.max().x() + margin; x += tile_side) {
      if (const GroundTile* tile = grid.tile_of({x, y}, *tiles.front())) {
        near.push_back(tile);
        all.extend(first_of(*tile));
      }
    }
  }
  const auto part_of = [&](Eigen::ArrayXXf& raster, const GroundTile& tile) {
    const Cell at = first_of(tile) - all.min();
    return raster.block(at.x(), at.y(), tile_side, tile_side);
  };
  LowestHeights heights;
  heights.lowest = heights.supported =
      empty_cells(all.sizes().x() + tile_side, all.sizes().y() + tile_side);
  for (const GroundTile* tile : near) {
    part_of(heights.lowest, *tile) = tile->lowest;
    part_of(heights.supported, *tile) = tile->supported;
  }
  Eigen::ArrayXXf ground = filter_ground(heights, grid.cell_size);
  for (GroundTile* tile : tiles) {
    tile->ground = tile->unclassified.empty() ? tile->supported : part_of(ground, *tile).eval();
  }
}

void filter_grid(GroundGrid& grid) {
  std::map<CellIndex, std::vector<GroundTile*>> regions;
  for (auto& [first, tile] : grid.tiles) {
    regions[GroundGrid::corner_of(first, std::int64_t{16} * tile_side)].push_back(&tile);
  }
  tbb::parallel_for_each(regions, [&](const auto& region) { filter_tiles(grid, region.second); });
}

// The top of the ground in each cell. On a slope or at a kerb it is the next cell's lowest point.
Eigen::ArrayXXf ground_tops(const GroundGrid& grid, const GroundTile& tile) {
  Eigen::ArrayXXf tops = Eigen::ArrayXXf::Constant(tile_side, tile_side, -HUGE_VALF);
  const auto steepest = static_cast<float>(1.5 * grid.cell_size);
  for (int y = 0; y < tile_side; ++y) {
    for (int x = 0; x < tile_side; ++x) {
      if (tile.ground(x, y) == HUGE_VALF) continue;
      float rise = 0;
      for (int i = 0; i < 9; ++i) {
        const CellIndex cell{tile.first[0] + x - 1 + i % 3, tile.first[1] + y - 1 + i / 3};
        const GroundTile* holder = grid.tile_of(cell, tile);
        if (holder == nullptr) continue;
        const float step =
            std::abs(holder->ground(cell[0] - holder->first[0], cell[1] - holder->first[1]) -
                     tile.ground(x, y));
        if (step < steepest) rise = std::max(rise, step);
      }
      tops(x, y) = tile.ground(x, y) + rise + ground_band;
    }
  }
  return tops;
}

// The mean of the points that are near the median height. On a slope it still lies on the ground.
Vec3 robust_mean(std::vector<Vec3>& points) {
  const auto middle = points.begin() + (std::ssize(points) - 1) / 2;
  std::ranges::nth_element(points, middle, {}, [](const Vec3& point) { return point.z(); });
  Vec3 sum = Vec3::Zero();
  int count = 0;
  for (const Vec3& point : points) {
    if (std::abs(point.z() - middle->z()) >= level_band) continue;
    sum += point - *middle;
    ++count;
  }
  return *middle + sum / count;
}

struct CellQuarter {
  std::vector<Vec3> ground{};
  std::size_t clutter = 0;
  std::optional<Vec3> clear_mean{};  // If little stands in it.

  void find_clear_mean(double highest) {
    if (ground.size() <= clutter) return;
    const Vec3 mean = robust_mean(ground);
    const auto level = std::ranges::count_if(
        ground, [&](const Vec3& point) { return std::abs(point.z() - mean.z()) < level_band; });
    if (mean.z() <= highest && std::cmp_greater(level, clutter)) clear_mean = mean;
  }
};

// The foot of a wall or a wheel is within the band too, and would raise the ground. So where
// something stands, only points that are level with a clear quarter beside it count.
std::optional<Vec3> quarter_mean(const std::vector<CellQuarter>& quarters, int x, int y) {
  constexpr int side = 2 * tile_side;
  const auto at = [&](int column, int row) -> const CellQuarter& {
    const auto index = std::clamp(row, 0, side - 1) * side + std::clamp(column, 0, side - 1);
    return quarters[static_cast<std::size_t>(index)];
  };
  if (at(x, y).clear_mean || at(x, y).ground.empty()) return at(x, y).clear_mean;
  for (int i = 0; i < 9; ++i) {
    const std::optional<Vec3>& beside = at(x - 1 + i % 3, y - 1 + i / 3).clear_mean;
    if (!beside) continue;
    std::vector<Vec3> level = at(x, y).ground;
    std::erase_if(level,
                  [&](const Vec3& point) { return std::abs(point.z() - beside->z()) > 0.02; });
    if (!level.empty()) return robust_mean(level);
  }
  return {};
}

void average_ground(const GroundGrid& grid, GroundTile& tile) {
  std::vector<CellQuarter> quarters(4 * GroundTile::cells);
  const Eigen::ArrayXXf tops = ground_tops(grid, tile);
  Eigen::ArrayXX<bool> cluttered = Eigen::ArrayXX<bool>::Zero(tile_side, tile_side);
  const double ceiling = tile.unclassified.empty() ? HUGE_VAL : tops.maxCoeff() + clutter_band;
  sample_tile(grid, tile, ceiling, [&](auto column, auto row, const Vec3& place) {
    CellQuarter& quarter = quarters[static_cast<std::size_t>(row * 2 * tile_side + column)];
    const auto x = column / 2;
    const auto y = row / 2;
    const bool too_low = place.z() < tile.ground(x, y) - ground_band;
    if (tile.unclassified.empty() || (!too_low && place.z() <= tops(x, y))) {
      quarter.ground.push_back(place);
    } else if (!too_low && place.z() < tops(x, y) + clutter_band) {
      ++quarter.clutter;
      cluttered(x, y) = true;
    }
  });
  for (int i = 0; i < std::ssize(quarters); ++i) {
    const int x = i % (2 * tile_side) / 2;
    const int y = i / (2 * tile_side) / 2;
    // A few leaves at a shrub's edge may be all that a quarter has, so the band is narrower there.
    const double top = cluttered(x, y) ? tops(x, y) - ground_band + level_band : HUGE_VAL;
    quarters[static_cast<std::size_t>(i)].find_clear_mean(top);
  }
  for (int cell = 0; cell < tile_side * tile_side; ++cell) {
    tile.first_mean.push_back(static_cast<std::uint16_t>(tile.means.size()));
    for (int i = 0; i < 4; ++i) {
      const auto mean =
          quarter_mean(quarters, cell % tile_side * 2 + i % 2, cell / tile_side * 2 + i / 2);
      if (mean) tile.means.push_back(*mean);
    }
  }
  tile.first_mean.push_back(static_cast<std::uint16_t>(tile.means.size()));
}

}  // namespace

double plan_spacing(std::span<const std::shared_ptr<const Cloud>> clouds) {
  return std::sqrt(scanned_area(clouds) / std::max(count_of_points(clouds), 1.0));
}

ScanGround find_ground(std::span<const std::shared_ptr<const Cloud>> clouds) {
  ScanGround found;
  GroundGrid grid{ground_cell_size(clouds)};
  for (const auto& cloud : clouds) {
    const bool classified = has_classified_ground(*cloud);
    found.filtered |= !classified && cloud->size() > 0;
    add_to_tiles(*cloud, classified, grid);
  }
  tbb::parallel_for_each(grid.tiles, [&](auto& entry) {
    if (found.filtered) {
      find_lowest(grid, entry.second);
    } else {
      entry.second.ground = empty_cells();
    }
  });
  if (found.filtered) filter_grid(grid);
  tbb::parallel_for_each(grid.tiles, [&](auto& entry) { average_ground(grid, entry.second); });
  found.points = thinned_ground(grid);
  return found;
}

bool is_bare_ground(const Cloud& cloud, const ScanGround& found) {
  constexpr std::size_t fewest_to_filter = 64;
  Tin tin = delaunay(found.points);
  if (tin.triangles.empty() || cloud.size() < fewest_to_filter) return true;
  const Ground ground(std::move(tin));
  const Box2 area(in_plan(ground.bounds().min()), in_plan(ground.bounds().max()));
  return std::ranges::all_of(cloud.blocks(), [&](const CloudBlock& block) {
    for (std::size_t i = 0; i < block.size(); ++i) {
      const Vec3 place = block[i].place;
      // Beyond the ground that was found, it may slope in any way.
      const double slack = 0.3 + area.exteriorDistance(in_plan(place)) / 2;
      if (std::abs(place.z() - ground.height(in_plan(place))) > slack) return false;
    }
    return true;
  });
}

}  // namespace crashreel
