#include "crashreel/scenes/clouds/ground_filter.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

namespace crashreel {
namespace {

using HeightRaster = Eigen::ArrayXXf;
using RasterIndex = Eigen::Index;

constexpr float no_height = HUGE_VALF;
constexpr float smrf_slope = 0.15F;  // The paper's default.
constexpr float ground_roughness = 0.1F;

float height_or_none(const HeightRaster& raster, RasterIndex x, RasterIndex y) {
  return x >= 0 && y >= 0 && x < raster.rows() && y < raster.cols() ? raster(x, y) : no_height;
}

// Given each cell's least value within `from` cells, finds its least within `to`.
void widen_minimum(HeightRaster& raster, RasterIndex from, RasterIndex to) {
  for (HeightRaster before; from < to;) {
    const RasterIndex step = std::min(from + 1, to - from);
    if (const RasterIndex rows = raster.rows() - step; rows > 0) {
      before = raster;
      raster.topRows(rows) = raster.topRows(rows).min(before.bottomRows(rows));
      raster.bottomRows(rows) = raster.bottomRows(rows).min(before.topRows(rows));
    }
    if (const RasterIndex columns = raster.cols() - step; columns > 0) {
      before = raster;
      raster.leftCols(columns) = raster.leftCols(columns).min(before.rightCols(columns));
      raster.rightCols(columns) = raster.rightCols(columns).min(before.leftCols(columns));
    }
    from += step;
  }
}

// Empties the cells that an opening lowers by more than `allowance` and `slope` times its radius.
HeightRaster without_peaks(const HeightRaster& heights, float cell, double widest, float allowance,
                           float slope) {
  const Eigen::ArrayXX<bool> filled = heights < no_height;
  HeightRaster kept = heights;
  HeightRaster eroded = heights;
  HeightRaster last = heights;
  for (RasterIndex radius = 0; radius < 2 || static_cast<double>(radius) * cell < widest;) {
    const RasterIndex next = radius + std::max<RasterIndex>(1, radius / 4);
    widen_minimum(eroded, std::exchange(radius, next), next);
    // Only windows about a filled cell count, or a roof at the scan's edge would fit one.
    HeightRaster opened = filled.select(-eroded, no_height);
    widen_minimum(opened, 0, radius);
    opened = -opened;
    const float most = allowance + slope * cell * static_cast<float>(radius);
    kept = (filled && last - opened > most).select(no_height, kept);
    last = std::move(opened);
  }
  return kept;
}

struct Agreement {
  int filled = 0;
  int agreeing = 0;
};

// Of the other cells within `reach`.
Agreement agreement_at(const HeightRaster& raster, RasterIndex x, RasterIndex y, int reach,
                       float rise_per_cell) {
  Agreement found;
  for (int down = -reach; down <= reach; ++down) {
    for (int across = -reach; across <= reach; ++across) {
      const float other = height_or_none(raster, x + across, y + down);
      if (other == no_height || (across == 0 && down == 0)) continue;
      const auto cells = static_cast<float>(std::max(std::abs(across), std::abs(down)));
      ++found.filled;
      if (std::abs(other - raster(x, y)) <= ground_roughness + rise_per_cell * cells) {
        ++found.agreeing;
      }
    }
  }
  return found;
}

template <class Visit>
void for_each_filled(const HeightRaster& raster, const Visit& visit) {
  for (RasterIndex y = 0; y < raster.cols(); ++y) {
    for (RasterIndex x = 0; x < raster.rows(); ++x) {
      if (raster(x, y) < no_height) visit(x, y);
    }
  }
}

HeightRaster without_low_outliers(const LowestHeights& heights, float cell) {
  HeightRaster chosen = heights.supported;
  // A lone return under a canopy is ground if those of the cells around it are at its height.
  for_each_filled(chosen, [&](RasterIndex x, RasterIndex y) {
    if (heights.lowest(x, y) == heights.supported(x, y)) return;
    const Agreement around = agreement_at(heights.lowest, x, y, 2, smrf_slope * cell);
    if (3 * around.agreeing > around.filled) chosen(x, y) = heights.lowest(x, y);
  });
  HeightRaster kept = chosen;
  for_each_filled(chosen, [&](RasterIndex x, RasterIndex y) {
    if (agreement_at(chosen, x, y, 1, smrf_slope * cell).agreeing >= 3) return;
    const Agreement around = agreement_at(chosen, x, y, 3, smrf_slope * cell);
    if (around.agreeing < std::clamp((around.filled + 2) / 4, 1, 3)) kept(x, y) = no_height;
  });
  return kept;
}

constexpr std::array<std::array<RasterIndex, 2>, 8> raster_directions{
    {{1, 0}, {1, 1}, {0, 1}, {-1, 1}, {-1, 0}, {-1, -1}, {0, -1}, {1, -1}}};

bool continues_ground(const HeightRaster& ground, RasterIndex x, RasterIndex y, float height,
                      float cell) {
  const auto continues = [&](const std::array<RasterIndex, 2>& way) {
    const float near = height_or_none(ground, x + way[0], y + way[1]);
    const float far = height_or_none(ground, x + 2 * way[0], y + 2 * way[1]);
    if (near == no_height || far == no_height) return false;
    // The slope may go on as it was, or level off. It may not be steeper than 45°.
    const float rise = std::clamp(near - far, -cell, cell);
    const float slack = 0.04F + 0.04F * cell + 0.2F * std::abs(rise);
    return height > near + std::min(rise, 0.0F) - slack &&
           height < near + std::max(rise, 0.0F) + slack;
  };
  return std::ranges::count_if(raster_directions, continues) >= 2;
}

void grow_ground(HeightRaster& ground, const HeightRaster& heights, float cell) {
  std::vector<std::array<RasterIndex, 2>> waiting;
  const auto consider = [&](RasterIndex x, RasterIndex y) {
    if (height_or_none(heights, x, y) < no_height && ground(x, y) == no_height) {
      waiting.push_back({x, y});
    }
  };
  for_each_filled(heights, consider);
  while (!waiting.empty()) {
    const auto [x, y] = waiting.back();
    waiting.pop_back();
    if (ground(x, y) < no_height || !continues_ground(ground, x, y, heights(x, y), cell)) continue;
    ground(x, y) = heights(x, y);
    for (const auto& [across, down] : raster_directions) consider(x + across, y + down);
  }
}

HeightRaster upside_down(const HeightRaster& raster) {
  return (raster < no_height).select(-raster, no_height);
}

}  // namespace

Eigen::ArrayXXf filter_ground(const LowestHeights& heights, double cell_size) {
  const auto cell = static_cast<float>(cell_size);
  const HeightRaster lowest = without_low_outliers(heights, cell);
  HeightRaster ground =
      without_peaks(lowest, cell, widest_ground_window, ground_roughness, smrf_slope);
  // A puddle mirrors what is above it, as a small and sheer pit.
  ground = upside_down(without_peaks(upside_down(ground), cell, 2, 0.5F, 1));
  grow_ground(ground, heights.supported, cell);
  return ground;
}

}  // namespace crashreel
