#include "crashreel/scenes/roads/surface.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

namespace crashreel {
namespace {

CellPoint nearest_on_triangle(const std::array<Vec3, 3>& corners, const Vec2& place) {
  Vec3 normal = (corners[1] - corners[0]).cross(corners[2] - corners[0]);
  const double turn = normal.z() < 0 ? -1 : 1;
  normal *= turn;
  bool inside = normal.z() > 1e-9;
  CellPoint nearest{.distance = HUGE_VAL, .normal = inside ? normal.normalized() : Vec3::UnitZ()};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 side = corners[(i + 1) % 3] - corners[i];
    const Vec2 offset = place - in_plan(corners[i]);
    inside = inside && turn * cross(in_plan(side), offset) >= 0;
    const double share = std::clamp(
        offset.dot(in_plan(side)) / std::max(in_plan(side).squaredNorm(), 1e-18), 0.0, 1.0);
    const double distance = (offset - in_plan(side) * share).norm();
    if (distance >= nearest.distance) continue;
    nearest.distance = distance;
    nearest.height = corners[i].z() + side.z() * share;
  }
  if (inside) {
    nearest.distance = 0;
    nearest.height = corners[0].z() - in_plan(normal).dot(place - in_plan(corners[0])) / normal.z();
  }
  return nearest;
}

CellPoint nearest_on_cell(const RoadCell& cell, const Vec2& place) {
  const auto& [a, b, c, d] = cell.corners;
  CellPoint nearest = nearest_on_triangle({a, b, c}, place);
  if (nearest.distance > 0 && c != d) {
    const CellPoint other = nearest_on_triangle({a, c, d}, place);
    if (other.distance < nearest.distance) nearest = other;
  }
  nearest.cell = &cell;
  return nearest;
}

struct DrivenHeights {
  std::vector<double> heights{};
  double roughness = 0;
};

DrivenHeights drive_from(const Ground& ground, std::span<const Vec2> path, double height) {
  constexpr double longest_step = 2;
  constexpr double most_steps = 500;
  constexpr double highest_climb = 1.2;
  DrivenHeights driven{{height}};
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 leg = path[i] - path[i - 1];
    const double steps = std::min(std::ceil(leg.norm() / longest_step), most_steps);
    for (int step = 1; step <= steps; ++step) {
      const Vec3 above = at_height(path[i - 1] + leg * (step / steps), height + highest_climb);
      const double next = surface_below(ground, above).surface.height;
      driven.roughness += std::pow(next - std::exchange(height, next), 2);
    }
    driven.heights.push_back(height);
  }
  return driven;
}

}  // namespace

RoadSurface::RoadSurface(std::vector<RoadCell> cells) : cells_(std::move(cells)) {
  std::vector<Box3> boxes;
  boxes.reserve(cells_.size());
  for (const RoadCell& cell : cells_) bounds_.extend(boxes.emplace_back(cell.bounds()));
  tree_ = BoxTree(boxes);
}

std::vector<std::uint32_t> RoadSurface::meeting(const Box3& box) const {
  return tree_.meeting(box);
}

std::vector<CellPoint> RoadSurface::near(const Vec2& place, double reach) const {
  const Vec2 margin = Vec2::Constant(reach);
  std::vector<CellPoint> points;
  for (const std::uint32_t index : meeting({at_height(place - margin, bounds_.min().z()),
                                            at_height(place + margin, bounds_.max().z())})) {
    const CellPoint point = nearest_on_cell(cells_[index], place);
    if (point.distance <= reach) points.push_back(point);
  }
  return points;
}

std::optional<CellPoint> RoadSurface::highest(const Vec2& place, double ceiling) const {
  const std::vector<CellPoint> points = near(place);
  const auto rank = [](const CellPoint& point) {
    // The file's own flush sidewalk gives truer heights than a corner that was made up over it.
    const bool flush = point.cell->paving == Paving::sidewalk && !point.cell->is_raised();
    const bool paved = point.cell->is_carriageway() || (flush && !point.cell->made_up);
    return std::tuple(point.distance, !paved, point.cell->made_up, !point.cell->is_carriageway(),
                      point.cell->paving != Paving::driving);
  };
  std::optional<CellPoint> best;
  for (const CellPoint& point : points) {
    const auto covers = [&](const CellPoint& other) {
      return std::abs(other.height - point.height) < least_headroom && rank(other) < rank(point);
    };
    if (point.height > ceiling || std::ranges::any_of(points, covers)) continue;
    if (!best || point.height > best->height) best = point;
  }
  return best;
}

void RoadSurface::make_deck(std::size_t cell, bool spans) {
  cells_[cell].deck = true;
  cells_[cell].spans |= spans;
}

SurfaceBelow surface_below(const Ground& ground, const Vec3& point) {
  const SurfacePoint terrain = ground.at(in_plan(point));
  if (ground.decks() == nullptr) return {terrain};
  const auto deck = ground.decks()->highest(in_plan(point), point.z());
  if (!deck || deck->height <= terrain.height) return {terrain};
  return {{deck->height, deck->normal}, true};
}

std::vector<double> heights_driven(const Ground& ground, std::span<const Vec2> path) {
  DrivenHeights best = drive_from(ground, path, ground.height(path.front()));
  for (SurfaceBelow start = surface_below(ground, at_height(path.front(), HUGE_VAL)); start.on_deck;
       start = surface_below(ground, at_height(path.front(), start.surface.height - 1))) {
    DrivenHeights driven = drive_from(ground, path, start.surface.height);
    if (driven.roughness < best.roughness) best = std::move(driven);
  }
  return best.heights;
}

}  // namespace crashreel
