#include "crashreel/scenes/roads/cells.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/roads/junction_corners.hpp"
#include "crashreel/scenes/roads/road_heights.hpp"

namespace crashreel {
namespace {

constexpr double most_road_cells = 20'000'000;
constexpr double longest_sloping_cell = 3;
constexpr double longest_level_cell = 25;

void check_road_points(std::span<const Vec3> points, const Source& source) {
  for (const Vec3& point : points) {
    if (point.allFinite() && point.cwiseAbs().maxCoeff() < 1e8) continue;
    throw Error(source, "a point of this road is not a number, or is over 100,000 km away",
                "Check the road's geometry and units.");
  }
}

// A cliff would pile thousands of cells on one place in plan, and every search there would be slow.
void check_climb(const std::vector<Vec3>& edge, const Source& source) {
  constexpr double allowance = 50;
  double run = 0;
  double climb = 0;
  for (std::size_t i = 1; i < edge.size(); ++i) {
    run += in_plan(edge[i] - edge[i - 1]).norm();
    climb += std::abs(edge[i].z() - edge[i - 1].z());
  }
  if (climb <= run + allowance) return;
  throw Error(source, "a lane climbs and falls by more than its length",
              "Check the road's heights, and their unit.");
}

// The limit is well inside that of road objects, so a bridge's parapets are never refused.
void check_lane_height(const Lane& lane, const Source& source) {
  constexpr double furthest = 5e4;
  const auto is_far = [&](const Vec3& point) {
    return std::abs(point.z() + lane.raised) > furthest;
  };
  if (std::ranges::none_of(lane.left, is_far) && std::ranges::none_of(lane.right, is_far)) return;
  throw Error(source, "a lane is over 50 km high or deep",
              "Check the road's heights, and their unit.");
}

void check_network_road(const NetworkRoad& road) {
  for (const Lane& lane : road.lanes) {
    if (lane.left.size() != lane.right.size() || lane.left.size() < 2) {
      throw Error(road.source, "the edges of a lane do not match",
                  "Give both the same number of points, at least two.");
    }
    check_road_points(lane.left, road.source);
    check_road_points(lane.right, road.source);
    check_climb(lane.left, road.source);
    check_lane_height(lane, road.source);
  }
  for (const PavedArea& area : road.areas) check_road_points(area.outline, road.source);
  for (const RoadMark& mark : road.marks) check_road_points(mark.points, road.source);
  for (const PaintedShape& shape : road.shapes) check_road_points(shape.outline, road.source);
}

Box3 bounds_of_edges(const NetworkRoad& road) {
  Box3 bounds;
  for (const Lane& lane : road.lanes) {
    for (const Vec3& point : lane.left) bounds.extend(point);
    for (const Vec3& point : lane.right) bounds.extend(point);
  }
  for (const PavedArea& area : road.areas) {
    for (const Vec3& point : area.outline) bounds.extend(point);
  }
  return bounds;
}

class CellCutter {
 public:
  std::vector<RoadCell> cells;
  std::vector<CellRun> runs;

  void add_road(const NetworkRoad& road, RoadCell like, double longest) {
    const auto styled = [&](const auto& part) {
      like.paving = part.paving;
      like.raised = part.raised;
      like.color = part.color;
      return like;
    };
    std::vector<int> cuts;
    for (const Lane& lane : road.lanes) {
      if (cuts.size() + 1 != lane.left.size()) cuts = cuts_of(road, lane.left.size(), longest);
      add_lane(lane, styled(lane), cuts, road.source);
    }
    for (const PavedArea& area : road.areas) add_area(area, styled(area), road.source);
  }

 private:
  // Lanes with the same cross-sections are cut alike, so that they keep them.
  static std::vector<int> cuts_of(const NetworkRoad& road, std::size_t sections, double longest) {
    std::vector<int> cuts(sections - 1, 1);
    for (const Lane& lane : road.lanes) {
      for (std::size_t i = 0; lane.left.size() == sections && i < cuts.size(); ++i) {
        const double length = (lane.left[i + 1] - lane.left[i]).norm();
        cuts[i] = std::max(cuts[i], static_cast<int>(std::ceil(length / longest)));
      }
    }
    return cuts;
  }

  void add_lane(const Lane& lane, RoadCell cell, std::span<const int> cuts, const Source& source) {
    const auto narrow = [](const Vec3& a, const Vec3& b) { return in_plan(a - b).norm() < 0.005; };
    if (std::ranges::equal(lane.left, lane.right, narrow)) return;
    const std::size_t first = cells.size();
    for (std::size_t i = 0; i < cuts.size(); ++i) {
      if (static_cast<double>(cells.size()) + cuts[i] > most_road_cells) {
        throw Error(source, "the road network is too large to draw",
                    "Cut it down to the area of interest, or check its units.");
      }
      const auto on = [&](const std::vector<Vec3>& edge, int cut) -> Vec3 {
        const Vec3 point =
            cut == cuts[i] ? edge[i + 1] : Vec3(edge[i] + (edge[i + 1] - edge[i]) * cut / cuts[i]);
        return point + lane.raised * Vec3::UnitZ();
      };
      for (int cut = 0; cut < cuts[i]; ++cut) {
        cell.corners = {on(lane.left, cut), on(lane.right, cut), on(lane.right, cut + 1),
                        on(lane.left, cut + 1)};
        cells.push_back(cell);
      }
    }
    runs.push_back({first, cells.size() - first});
  }

  void add_area(const PavedArea& area, RoadCell cell, const Source& source) {
    if (area.outline.size() < 3) return;
    Polygon plan;
    Breakline rim;
    for (const Vec3& point : area.outline) {
      plan.outline.push_back(in_plan(point));
      rim.emplace_back(point + area.raised * Vec3::UnitZ());
    }
    rim.push_back(rim.front());
    const Tin tin = delaunay({}, {&rim, 1}, source);
    const std::size_t first = cells.size();
    for (const auto& [a, b, c] : tin.triangles) {
      cell.corners = {tin.points[a], tin.points[b], tin.points[c], tin.points[c]};
      if (contains(plan, in_plan(cell.middle()))) cells.push_back(cell);
    }
    if (cells.size() > first) runs.push_back({first, cells.size() - first, plan.outline});
  }
};

// How far the cell is above another road, or 0 if it passes over none.
double height_over_roads(const RoadSurface& surface, const RoadCell& cell) {
  Box3 below = cell.bounds();
  below.max().z() -= least_headroom;
  below.min().z() = surface.bounds().min().z();
  if (below.isEmpty() || surface.meeting(below).empty()) return 0;
  double clearance = 0;
  for (const Vec3& corner : cell.corners) {
    const Vec3 point = corner + (cell.middle() - corner) / 4;
    for (const CellPoint& other : surface.near(in_plan(point), 0)) {
      if (other.cell->draped != cell.draped) continue;
      clearance = std::max(clearance, point.z() - other.height);
    }
  }
  return clearance < least_headroom ? 0 : clearance;
}

// A deck runs on past the road under it, to leave room for the slopes of its abutments.
void span_crossings(RoadSurface& surface) {
  const std::vector<RoadCell>& cells = surface.cells();
  std::vector<double> clearances(cells.size());
  tbb::parallel_for(std::size_t{0}, cells.size(),
                    [&](std::size_t i) { clearances[i] = height_over_roads(surface, cells[i]); });
  for (std::size_t i = 0; i < cells.size(); ++i) {
    if (clearances[i] == 0) continue;
    const double reach = 3 + 1.5 * std::min(clearances[i], 12.0);
    const Vec3 middle = cells[i].middle();
    const Vec3 margin(reach, reach, least_headroom / 2);
    for (const std::uint32_t other : surface.meeting({middle - margin, middle + margin})) {
      if ((cells[other].middle() - middle).norm() < reach) surface.make_deck(other, true);
    }
  }
}

// A deck begins and ends across the whole width of its road, and an area is a deck as a whole.
void square_deck_ends(RoadCells& roads) {
  const std::vector<RoadCell>& cells = roads.surface.cells();
  const auto copy = [&](std::size_t from, std::size_t to) {
    if (cells[from].deck) roads.surface.make_deck(to, cells[from].spans);
  };
  const auto spread = [&](const CellRun& from, const CellRun& to) {
    if (!roads.abreast(from, to)) return;
    for (std::size_t i = 0; i < from.count; ++i) copy(from.first + i, to.first + i);
  };
  const std::vector<CellRun>& runs = roads.runs;
  for (std::size_t i = 1; i < runs.size(); ++i) spread(runs[i - 1], runs[i]);
  for (std::size_t i = runs.size(); i-- > 1;) spread(runs[i], runs[i - 1]);
  for (const CellRun& run : runs) {
    if (run.outline.empty()) continue;
    for (std::size_t i = 0; i < run.count; ++i) copy(run.first + i, run.first);
    for (std::size_t i = 0; i < run.count; ++i) copy(run.first, run.first + i);
  }
}

}  // namespace

RoadCells cells_of(std::span<const RoadNetwork* const> networks) {
  CellCutter cutter;
  std::uint32_t number = 0;
  bool corners_added = false;
  for (const RoadNetwork* network : networks) {
    Box3 whole;
    std::vector<const NetworkRoad*> all;
    for (const NetworkRoad& road : network->roads) {
      check_network_road(road);
      whole.extend(bounds_of_edges(road));
      all.push_back(&road);
    }
    const RoadNetwork corners = junction_corners(*network);
    for (const NetworkRoad& road : corners.roads) all.push_back(&road);
    corners_added |= !corners.roads.empty();
    // In a network that is draped on the ground, heights under 1 m are sidewalks, not bridges.
    const bool lifted = whole.max().z() > 1;
    for (std::size_t index = 0; index < all.size(); ++index) {
      const NetworkRoad& road = *all[index];
      const bool draped = !network->has_heights;
      const bool level = draped ? bounds_of_edges(road).max().z() < 0.01 : whole.sizes().z() < 0.01;
      const std::size_t first = cutter.cells.size();
      cutter.add_road(road,
                      {.road = number++,
                       .in_junction = !road.junction.empty(),
                       .made_up = index >= network->roads.size(),
                       .draped = draped},
                      level ? longest_level_cell : longest_sloping_cell);
      for (RoadCell& cell : std::span(cutter.cells).subspan(first)) {
        cell.deck =
            draped ? lifted && cell.middle().z() - cell.raised > 0.02 : road.bridge && !level;
        cell.spans = cell.deck && road.bridge;
      }
    }
  }
  RoadCells roads{RoadSurface(std::move(cutter.cells)), std::move(cutter.runs), corners_added};
  span_crossings(roads.surface);
  square_deck_ends(roads);
  return roads;
}

std::vector<std::optional<double>> highest_road_heights(const RoadNetwork& network,
                                                        std::span<const Vec2> places) {
  const RoadCells roads = cells_of(std::array{&network});
  std::vector<std::optional<double>> heights;
  for (const Vec2& place : places) {
    const std::optional<CellPoint> top = roads.surface.highest(place, HUGE_VAL);
    heights.push_back(top ? std::optional(top->height) : std::nullopt);
  }
  return heights;
}

}  // namespace crashreel
