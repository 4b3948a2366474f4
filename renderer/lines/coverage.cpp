#include "crashreel/renderer/lines/coverage.hpp"

#include <algorithm>
#include <cstdint>
#include <limits>
#include <utility>

#include "crashreel/renderer/lines/bands.hpp"

namespace crashreel::lines {
namespace {

// Coverage is traced on cells of this many grid points.
constexpr std::int32_t traced_cell = 64;

// Where the winding number changes along a row of cells.
struct WindingStep {
  std::int32_t column = 0;
  std::int32_t change = 0;
};

// The first cell whose middle is at or past a place.
std::int32_t cell_from(std::int32_t place) { return (place + traced_cell / 2 - 1) / traced_cell; }

// The steps at which coverage starts (1) and ends (-1), from left to right.
std::vector<WindingStep> covered_ends(std::vector<WindingStep> steps) {
  std::ranges::sort(steps, {}, &WindingStep::column);
  std::vector<WindingStep> ends;
  std::int32_t winding = 0;
  for (std::size_t i = 0; i < steps.size();) {
    const bool was_covered = winding != 0;
    const std::int32_t column = steps[i].column;
    for (; i < steps.size() && steps[i].column == column; ++i) winding += steps[i].change;
    if (was_covered != (winding != 0)) ends.push_back({column, was_covered ? -1 : 1});
  }
  return ends;
}

// Adds a row's upright sides, and the level ones where it differs from the row above.
void add_row_sides(std::vector<Link>& sides, std::int32_t row, std::span<const WindingStep> above,
                   std::span<const WindingStep> own) {
  const auto corner = [](std::int32_t x, std::int32_t y) {
    return GridPoint{x * traced_cell, y * traced_cell};
  };
  std::vector<WindingStep> differences(own.begin(), own.end());
  for (const auto& [column, change] : own) {
    const Link down{corner(column, row), corner(column, row + 1)};
    sides.push_back(change > 0 ? reversed(down) : down);
  }
  for (const auto& [column, change] : above) differences.push_back({column, -change});
  std::ranges::sort(differences, {}, &WindingStep::column);
  std::int32_t difference = 0;
  for (std::size_t i = 0; i + 1 < differences.size(); ++i) {
    difference += differences[i].change;
    const Link along{corner(differences[i].column, row), corner(differences[i + 1].column, row)};
    if (difference != 0 && along.from != along.to)
      sides.push_back(difference > 0 ? along : reversed(along));
  }
}

}  // namespace

void Coverage::add(const Piece& piece) {
  if (piece.empty()) return;
  const bool backward = picture_area(piece) < 0;
  GridPoint from = grid_point(in_plan(piece.back()));
  for (const Vec3& corner : piece) {
    const GridPoint to = grid_point(in_plan(corner));
    const Link link{std::exchange(from, to), to};
    links_.push_back(backward ? reversed(link) : link);
  }
}

std::vector<Path> Coverage::outline() const {
  constexpr std::size_t few_links = 2000;
  if (links_.size() > few_links) return traced();
  Bands all;
  all.add(links_);
  return all.outline(0.1);
}

std::vector<Path> Coverage::traced() const {
  if (links_.empty()) return {};
  std::int32_t first_row = std::numeric_limits<std::int32_t>::max();
  std::int32_t last_row = 0;
  for (const Link& link : links_) {
    first_row = std::min(first_row, cell_from(std::min(link.from.y, link.to.y)));
    last_row = std::max(last_row, cell_from(std::max(link.from.y, link.to.y)));
  }
  std::vector<std::vector<WindingStep>> rows(static_cast<std::size_t>(last_row - first_row + 1));
  for (const auto& [from, to] : links_) {
    // From the top, so that a side which two shapes share crosses each row at one place.
    const bool falls = from.y < to.y;
    const GridPoint& top = falls ? from : to;
    const GridPoint& bottom = falls ? to : from;
    const double slope = 1.0 * (bottom.x - top.x) / std::max(bottom.y - top.y, 1);
    for (std::int32_t row = cell_from(top.y); row < cell_from(bottom.y); ++row) {
      const double x = top.x + slope * ((row + 0.5) * traced_cell - top.y);
      rows[static_cast<std::size_t>(row - first_row)].push_back(
          {cell_from(static_cast<std::int32_t>(x)), falls ? -1 : 1});
    }
  }
  std::vector<Link> sides;
  std::vector<WindingStep> above;
  for (std::int32_t row = first_row; row <= last_row; ++row) {
    auto own = covered_ends(std::move(rows[static_cast<std::size_t>(row - first_row)]));
    add_row_sides(sides, row, above, own);
    above = std::move(own);
  }
  return looped(std::move(sides), 1.2 * traced_cell / grid_points_per_pixel);
}

}  // namespace crashreel::lines
