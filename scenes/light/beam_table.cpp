#include "crashreel/scenes/light/beam_table.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crashreel {
namespace {

Vec3 direction_of_cell(const BeamGrid& grid, int column, int row) {
  const double u = grid.columns == 1 ? 0 : 4.0 * column / (grid.columns - 1) - 2;
  const double v = 2.0 * row / (grid.rows - 1) - 1;
  const double ahead = 1 - std::abs(u);
  const Vec2 level = Vec2(ahead / grid.across, std::copysign(1 - std::abs(ahead), u)).normalized();
  return at_height(level * (1 - std::abs(v)) / grid.up, v).normalized();
}

// The peaks must also bound `pairs`, which are rounded.
constexpr float rounding_margin = 1.01F;

std::uint32_t rounded_top_half(float value) {
  return (std::bit_cast<std::uint32_t>(value) + 0x8000U) >> 16U;
}

float share_of_sum(float part, float rest) { return part / (std::abs(part) + rest + 1e-20F); }

std::size_t cell_index(int column, int row, int rows) {
  return static_cast<std::size_t>(std::ptrdiff_t{column} * rows + row);
}

}  // namespace

BeamTable::BeamTable(const std::function<double(const Vec3&)>& candelas, const BeamGrid& grid)
    : grid_(grid) {
  Peaks level{grid.rows};
  for (int column = 0; column < grid.columns; ++column) {
    for (int row = 0; row < grid.rows; ++row) {
      const Vec3 direction = direction_of_cell(grid, column, row);
      const double value = candelas(direction);
      // Far smaller values would slow the kernel down as subnormal numbers.
      level.values.push_back(value < 1e-9 ? 0.0F : static_cast<float>(value));
      lit_bounds_.extend(direction * std::sqrt(value));
    }
  }
  if (grid.columns == 1) {
    const double radius = lit_bounds_.max().x();
    lit_bounds_.extend(Vec3(-radius, -radius, 0)).extend(Vec3(radius, radius, 0));
  }
  pairs_.resize(cell_index(grid.columns + 1, 0, grid.rows));
  for (std::size_t i = 0; i < level.values.size(); ++i) {
    const float next = level.values[std::min(i + 1, level.values.size() - 1)];
    pairs_[i] = static_cast<std::int32_t>(rounded_top_half(level.values[i]) << 16U |
                                          rounded_top_half(next));
  }
  peaks_above_.resize(static_cast<std::size_t>(grid.rows));
  float peak_above = 0;
  for (int row = grid.rows - 1; row >= 0; --row) {
    for (int column = 0; column < grid.columns; ++column)
      peak_above = std::max(peak_above, level.values[cell_index(column, row, grid.rows)]);
    peaks_above_[static_cast<std::size_t>(row)] = peak_above * rounding_margin;
  }
  peaks_.push_back(std::move(level));
  for (int columns = grid.columns; columns > 1 || peaks_.back().rows > 1;
       columns = (columns + 1) / 2) {
    const Peaks& finer = peaks_.back();
    Peaks coarser{(finer.rows + 1) / 2};
    coarser.values.resize(cell_index((columns + 1) / 2, 0, coarser.rows));
    for (int column = 0; column < columns; ++column) {
      for (int row = 0; row < finer.rows; ++row) {
        float& peak = coarser.values[cell_index(column / 2, row / 2, coarser.rows)];
        peak = std::max(peak, finer.values[cell_index(column, row, finer.rows)]);
      }
    }
    peaks_.push_back(std::move(coarser));
  }
}

[[gnu::flatten]] float BeamTable::peak_toward(const Eigen::Vector3f& low,
                                              const Eigen::Vector3f& high) const {
  const Eigen::Vector2f nearest = low.cwiseMax(-high).cwiseMax(0).head<2>();
  const Eigen::Vector2f farthest = high.cwiseMax(-low).head<2>();
  const auto rise = [&](float z, bool steepest) {
    return share_of_sum(z, grid_.up * (steepest ? nearest : farthest).norm());
  };
  const auto turn = [&](float y, bool widest) {
    return share_of_sum(y, grid_.across * (widest ? low.x() : high.x()));
  };
  // A box that is not wholly ahead is taken to lie all round.
  const bool ahead = low.x() > 0;
  const auto cells = [](float from, float to, int count) {
    const float scale = static_cast<float>(count - 1) / 2;
    return std::pair(static_cast<int>((from + 1) * scale),
                     std::min(static_cast<int>((to + 1) * scale) + 1, count - 1));
  };
  const auto [left, right] = cells(ahead ? turn(low.y(), low.y() < 0) / 2 : -1,
                                   ahead ? turn(high.y(), high.y() > 0) / 2 : 1, grid_.columns);
  const auto [bottom, top] =
      cells(rise(low.z(), low.z() < 0), rise(high.z(), high.z() > 0), grid_.rows);
  const int shift = static_cast<int>(
      std::bit_width(static_cast<unsigned>(std::max({right - left, top - bottom, 0})) / 3));
  const Peaks& level = peaks_[static_cast<std::size_t>(shift)];
  float peak = 0;
  for (int column = left >> shift; column <= right >> shift; ++column) {
    for (int row = bottom >> shift; row <= top >> shift; ++row) {
      peak = std::max(peak, level.values[cell_index(column, row, level.rows)]);
    }
  }
  return peak * rounding_margin;
}

}  // namespace crashreel
