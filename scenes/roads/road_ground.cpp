#include "crashreel/scenes/roads/road_ground.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <tuple>
#include <unordered_set>

#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/geometry/simplify.hpp"
#include "crashreel/scenes/terrain/facets.hpp"
#include "crashreel/scenes/terrain/level_ground.hpp"

namespace crashreel {
namespace {

constexpr double side_slope = 0.5;
constexpr double level_verge = 1;
constexpr double ground_margin = 40;

// The region's rings, simplified, each with its first point repeated at its end.
std::vector<Ring> rings_of(const Region& region) {
  std::vector<Ring> rings;
  const auto add = [&](Ring ring) {
    ring.push_back(ring.front());
    Ring kept;
    for (const std::size_t i : simplified(ring, 0.003)) kept.push_back(ring[i]);
    if (kept.size() > 3) rings.push_back(std::move(kept));
  };
  for (const Polygon& polygon : region) {
    add(polygon.outline);
    std::ranges::for_each(polygon.holes, add);
  }
  return rings;
}

std::vector<Ring> inner_rings(const Region& region) {
  std::vector<Ring> rings;
  for (const Polygon& part : region) {
    std::ranges::move(rings_of(grown({&part, 1}, -lane_overlap, Corners::mitred)),
                      std::back_inserter(rings));
  }
  return rings;
}

struct RoadLevel {
  double height = 0;
  bool sloping = false;
  bool shared = false;  // By lanes that overlap.
};

// The mean of the nearest cells on the ground that are of this tier.
std::optional<RoadLevel> road_level(const RoadSurface& surface, const Vec2& place, int tier) {
  std::vector<CellPoint> points = surface.near(place, 0.08);
  std::erase_if(points, [&](const CellPoint& point) {
    return !point.cell->shapes_ground() || point.cell->tier() != tier;
  });
  if (points.empty()) return {};
  const auto rank = [](const CellPoint& point) {
    return std::tuple(point.distance, point.cell->made_up, point.cell->paving != Paving::driving);
  };
  const CellPoint best = std::ranges::min(points, {}, rank);
  RoadLevel level;
  double count = 0;
  for (const CellPoint& point : points) {
    level.sloping |= point.normal.z() < 1 - 1e-7;
    level.shared |= point.cell->road != best.cell->road;
    if (rank(point) != rank(best)) continue;
    level.height += (point.height - level.height) / ++count;
  }
  return level;
}

Breakline edge_line(const Ring& ring, const RoadSurface& surface, int tier) {
  constexpr double step = 2.5;
  Breakline line;
  std::vector<bool> needed;
  for (std::size_t i = 1; i < ring.size(); ++i) {
    const Vec2 side = ring[i] - ring[i - 1];
    const double steps = std::ceil(side.norm() / step);
    for (int k = 0; k < steps; ++k) {
      const Vec2 place = ring[i - 1] + side * (k / steps);
      const std::optional<RoadLevel> level = road_level(surface, place, tier);
      if (!level) continue;
      line.push_back(at_height(place, level->height));
      needed.push_back(k == 0 || level->sloping);
    }
  }
  Breakline kept;
  for (std::size_t i = 0; i < line.size(); ++i) {
    const auto differs = [&](std::size_t other) {
      return std::abs(line[other % line.size()].z() - line[i].z()) > 1e-4;
    };
    if (needed[i] || differs(i + 1) || differs(i + line.size() - 1)) kept.push_back(line[i]);
  }
  if (!kept.empty()) kept.push_back(kept.front());
  return kept;
}

std::vector<Breakline> edge_lines(const Region& region, const RoadSurface& surface, int tier) {
  const std::vector<Ring> rings = inner_rings(region);
  std::vector<Breakline> lines(rings.size());
  tbb::parallel_for(std::size_t{0}, rings.size(),
                    [&](std::size_t i) { lines[i] = edge_line(rings[i], surface, tier); });
  return lines;
}

// Where a cell's heights matter: its middle, and its sides where the cross-section bends or steps.
std::vector<Vec2> key_places(const RoadCell& cell, const RoadCell* on_left, bool last) {
  std::vector<Vec2> places;
  for (std::size_t end = 0; end < (last ? 2U : 1U); ++end) {
    const Vec3& left = cell.corners[3 * end];
    const Vec3 across = cell.corners[1 + end] - left;
    places.push_back(in_plan(left + across / 2));
    if (on_left == nullptr || in_plan(across).norm() < 0.2) continue;
    const Vec3& next = on_left->corners[1 + end];
    const Vec3 before = next - on_left->corners[3 * end];
    if (std::abs(next.z() - left.z()) > 0.01) {
      const Vec2 inset = in_plan(across).normalized() * 0.03;
      places.insert(places.end(), {in_plan(left) + inset, in_plan(left) - inset});
    } else if (std::abs(before.normalized().z() - across.normalized().z()) > 0.003) {
      places.push_back(in_plan(left));
    }
  }
  return places;
}

struct InnerPoint {
  Vec3 point = Vec3::Zero();
  bool shared = false;
};

std::vector<InnerPoint> points_of_run(const RoadCells& roads, std::size_t run, const RimTree& rim) {
  const std::span<const RoadCell> cells = roads.of(roads.runs[run]);
  const bool beside = run > 0 && roads.abreast(roads.runs[run - 1], roads.runs[run]);
  const auto is_level = [&](std::size_t i) { return cells[i].bounds().sizes().z() < 1e-4; };
  std::vector<InnerPoint> points;
  for (std::size_t i = 0; i < cells.size(); ++i) {
    const bool last = i + 1 == cells.size() || cells[i + 1].deck;
    const RoadCell* on_left = beside ? &roads.of(roads.runs[run - 1])[i] : nullptr;
    const bool step = on_left != nullptr && on_left->tier() == cells[i].tier() &&
                      on_left->corners[1].z() != cells[i].corners[0].z();
    if (!cells[i].shapes_ground() || (i > 0 && !last && !step && is_level(i) && is_level(i - 1)))
      continue;
    std::vector<Vec2> places = key_places(cells[i], on_left, last);
    // Extra points near a lane's ends keep the roads that it meets from bending its surface.
    if (i < 3 || i + 3 >= cells.size()) places.push_back(in_plan(cells[i].middle()));
    for (const Vec2& place : places) {
      const NearestRim nearest = rim.nearest(place);
      if (nearest.distance < 0.2) continue;
      if (const auto level = road_level(roads.surface, place, cells[i].tier())) {
        const auto covers = [](const CellPoint& other) {
          return !other.cell->deck && other.cell->is_carriageway();
        };
        const auto buries = [&](const CellPoint& other) {
          return !other.cell->deck && other.cell->tier() > cells[i].tier();
        };
        const std::vector<CellPoint> others =
            cells[i].is_carriageway() ? std::vector<CellPoint>() : roads.surface.near(place, 0);
        if (std::ranges::any_of(others, covers)) continue;
        if (std::ranges::any_of(others, buries)) continue;
        points.push_back({at_height(place, level->height), level->shared});
      }
    }
  }
  return points;
}

// Overlapping lanes seldom agree exactly, so points that would be close together are dropped. They
// would make steep slivers.
std::vector<Vec3> inner_points(const RoadCells& roads, const RimTree& rim) {
  std::vector<std::vector<InnerPoint>> each(roads.runs.size());
  tbb::parallel_for(std::size_t{0}, each.size(),
                    [&](std::size_t run) { each[run] = points_of_run(roads, run, rim); });
  constexpr double square = 0.35;
  std::unordered_set<std::int64_t> taken;
  std::vector<Vec3> points;
  for (const std::vector<InnerPoint>& of_run : each) {
    for (const auto& [point, shared] : of_run) {
      constexpr std::int64_t row = std::int64_t{1} << 31;
      const std::int64_t key =
          std::llround(point.x() / square) * row + std::llround(point.y() / square);
      bool crowded = false;
      for (std::int64_t i = 0; shared && i < 9; ++i) {
        crowded |= taken.contains(key + (i / 3 - 1) * row + i % 3 - 1);
      }
      if (crowded) continue;
      if (shared) taken.insert(key);
      points.push_back(point);
    }
  }
  return points;
}

// The cuttings and embankments beside the roads.
class Earthworks {
 public:
  Earthworks(const RimTree& rim, const RoadSurface& roads, const Ground* terrain)
      : rim_(rim), roads_(roads), terrain_(terrain) {
    std::vector<RoadCell> decks;
    std::ranges::copy_if(roads.cells(), std::back_inserter(decks),
                         [](const RoadCell& cell) { return cell.deck && !cell.draped; });
    decks_ = RoadSurface(std::move(decks));
  }

  // None on a road or at its very edge.
  [[nodiscard]] std::optional<double> height_at(const Vec2& place) const {
    const NearestRim nearest = rim_.nearest(place);
    if (nearest.surely_inside || nearest.distance < 0.4) return {};
    for (const CellPoint& point : roads_.near(place)) {
      if (point.cell->shapes_ground()) return {};
    }
    const double edge = rim_.blended_height(place, nearest);
    const double fall = side_slope * std::max(nearest.distance - level_verge, 0.0);
    double height = edge;
    if (terrain_ != nullptr) height = std::clamp(terrain_->height(place), edge - fall, edge + fall);
    const double depth = terrain_ != nullptr ? 1 : 5;
    for (const CellPoint& deck : decks_.near(place, 2 * depth)) {
      const double under = deck.height - depth + side_slope * deck.distance;
      height = std::min(height, std::max(under, edge - 0.3 - 1.4 * fall));
    }
    return height;
  }

  // Whether the terrain stays as it is there.
  [[nodiscard]] bool undisturbed(const Vec2& place) const {
    const double own = terrain_->height(place);
    const double most = std::max(own - roads_.bounds().min().z(), roads_.bounds().max().z() - own);
    const double reach = most / side_slope + level_verge + 2;
    return roads_.meeting(column(place, reach)).empty() || height_at(place) == own;
  }

  // Adds places at which to sample the land. They are closer together near the roads, wherever the
  // land there is not level.
  void scatter(const Box2& box, std::span<const RimSegment> sides,
               std::vector<Vec2>& places) const {
    constexpr double finest = 3;
    const double size = box.sizes().maxCoeff();
    const Box2 around(box.min().array() - 0.6 * size, box.max().array() + 0.6 * size);
    std::vector<RimSegment> near;
    Box3 span;
    for (const RimSegment& side : sides) {
      if (!around.intersects(Box2(in_plan(side.from)).extend(in_plan(side.to)))) continue;
      near.push_back(side);
      span.extend(side.from).extend(side.to);
    }
    if (terrain_ != nullptr && !near.empty()) {
      span.extend(at_height(box.center(), terrain_->height(box.center())));
    }
    const double relief = near.empty() ? 0 : span.sizes().z();
    const bool uneven = relief > (terrain_ != nullptr ? 0.1 : 0.25) * std::max(1.0, 10 / size);
    const bool by_deck = size > 2 * finest && !decks_.meeting(column(box.center(), size)).empty();
    if (size <= finest || !(uneven || by_deck || (!near.empty() && size > 40))) {
      // Off centre, so that rounding never decides between two triangulations.
      const double turn = static_cast<double>(places.size());
      places.emplace_back(box.center() + Vec2(std::cos(turn), std::sin(turn)) * size / 32);
      return;
    }
    const int axis = box.sizes().x() > box.sizes().y() ? 0 : 1;
    Box2 first = box;
    Box2 second = box;
    first.max()[axis] = second.min()[axis] = box.center()[axis];
    scatter(first, near, places);
    scatter(second, near, places);
  }

 private:
  [[nodiscard]] Box3 column(const Vec2& place, double reach) const {
    return {at_height(place.array() - reach, roads_.bounds().min().z()),
            at_height(place.array() + reach, roads_.bounds().max().z())};
  }

  const RimTree& rim_;
  const RoadSurface& roads_;
  const Ground* terrain_;
  RoadSurface decks_;
};

// Places just outside the lines' sharp corners, so that a step ends there and does not run on
// across the land as a sliver.
void add_corner_places(std::span<const Breakline> lines, std::vector<Vec2>& places) {
  for (const Breakline& line : lines) {
    for (std::size_t i = 0; i + 1 < line.size(); ++i) {
      const Vec2 before = in_plan(line[i] - line[i > 0 ? i - 1 : line.size() - 2]).normalized();
      const Vec2 after = in_plan(line[i + 1] - line[i]).normalized();
      if (cross(before, after) < 0.5) continue;
      places.emplace_back(in_plan(line[i]) + 0.7 * (before - after).normalized());
    }
  }
}

Box2 with_margin(const Box2& box) {
  return {box.min().array() - ground_margin, box.max().array() + ground_margin};
}

std::vector<Vec2> places_around(const Box2& box, int each_side) {
  std::vector<Vec2> places;
  for (int i = 0; i < each_side; ++i) {
    const Vec2 step = box.sizes() * i / each_side;
    places.insert(places.end(), {{box.min().x() + step.x(), box.min().y()},
                                 {box.max().x(), box.min().y() + step.y()},
                                 {box.max().x() - step.x(), box.max().y()},
                                 {box.min().x(), box.max().y() - step.y()}});
  }
  return places;
}

// Keeps the survey's points and edges wherever the earthworks leave the terrain as it was. The
// places of its other points are added to `moved`, to be given new heights.
void keep_survey(const Ground& terrain, const Earthworks& earthworks, std::vector<Vec2>& moved,
                 std::vector<Vec3>& points, std::vector<Breakline>& lines) {
  const Tin& tin = terrain.surface();
  std::vector<std::uint8_t> used(tin.points.size());
  std::vector<std::array<std::uint32_t, 2>> edges = tin.breaks;
  for (std::uint32_t face = 0; face < terrain.surveyed_triangles(); ++face) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      used[tin.triangles[face][corner]] = 1;
      if (tin.neighbours[face][corner] < face) continue;
      edges.push_back({start_of(tin, {face, corner}), end_of(tin, {face, corner})});
    }
  }
  std::vector<std::uint8_t> stays(tin.points.size());
  tbb::parallel_for(std::size_t{0}, stays.size(), [&](std::size_t i) {
    stays[i] = used[i] != 0 && earthworks.undisturbed(in_plan(tin.points[i])) ? 1 : 0;
  });
  for (std::size_t i = 0; i < stays.size(); ++i) {
    if (stays[i] != 0) points.push_back(tin.points[i]);
    if (stays[i] < used[i]) moved.push_back(in_plan(tin.points[i]));
  }
  for (const auto& [from, to] : edges) {
    const Vec3 edge = tin.points[to] - tin.points[from];
    const int steps = static_cast<int>(std::clamp(edge.norm() / 2, 1.0, 1000.0));
    bool clear = stays[from] != 0 && stays[to] != 0;
    for (int i = 1; clear && i < steps; ++i) {
      clear = earthworks.undisturbed(in_plan(tin.points[from] + edge * i / steps));
    }
    if (clear) lines.push_back({tin.points[from], tin.points[to]});
  }
}

Ground ground_through(std::vector<Vec3> points, std::span<const Breakline> lines, bool has_curbs) {
  Tin tin = delaunay(std::move(points), lines);
  tin.fills_hull = false;
  tin.has_curbs = has_curbs;
  return Ground(std::move(tin));
}

}  // namespace

Ground curbed_ground(const Region& raised, const RoadSurface& surface, const Box2& area,
                     double level) {
  const std::vector<Ring> rings = inner_rings(raised);
  if (rings.empty()) return level_ground(area, level);
  const auto first = std::ranges::find_if(surface.cells(), &RoadCell::is_raised);
  const double top = level + (first == surface.cells().end() ? curb_height : first->raised);
  std::vector<Breakline> lines;
  const auto add = [&](const Ring& ring, double height) {
    Breakline& line = lines.emplace_back();
    for (const Vec2& place : ring) line.push_back(at_height(place, height));
  };
  for (const Ring& ring : rings) add(ring, top);
  for (const Ring& ring : rings_of(raised)) add(ring, level);
  Box2 whole = area;
  for (const Ring& ring : rings) {
    for (const Vec2& place : ring) whole.extend(place);
  }
  std::vector<Vec3> points;
  for (const Vec2& place : places_around(with_margin(whole), 4)) {
    points.push_back(at_height(place, level));
  }
  return ground_through(std::move(points), lines, true);
}

Ground graded_ground(const Pavement& pavement, const RoadCells& roads, const Ground* terrain,
                     const Box2& area) {
  std::vector<Breakline> lines;
  std::vector<Breakline> tops;
  tbb::parallel_invoke(
      [&] {
        Region low = pavement.carriageway;
        if (!pavement.flush.empty()) {
          low.insert(low.end(), pavement.flush.begin(), pavement.flush.end());
          low = without(united(low), pavement.raised);
        }
        lines = edge_lines(low, roads.surface, 0);
      },
      [&] {
        for (const auto& [tier, region] : pavement.tiers) {
          std::ranges::move(edge_lines(region, roads.surface, tier), std::back_inserter(tops));
        }
      });
  std::ranges::move(tops, std::back_inserter(lines));
  std::vector<RimSegment> sides;
  for (const Breakline& line : lines) {
    for (std::size_t i = 1; i < line.size(); ++i) sides.push_back({line[i - 1], line[i]});
  }
  if (sides.empty()) {  // Every road is a bridge.
    return terrain != nullptr ? *terrain : level_ground(area, roads.surface.bounds().min().z() - 5);
  }
  const RimTree rim(sides);
  const Earthworks earthworks(rim, roads.surface, terrain);
  std::vector<Vec3> points;
  std::vector<Vec2> places;
  const Box3& reach = roads.surface.bounds();
  const Box2 box = with_margin({in_plan(reach.min()), in_plan(reach.max())});
  tbb::parallel_invoke([&] { points = inner_points(roads, rim); },
                       [&] { earthworks.scatter(box, sides, places); });
  add_corner_places(lines, places);
  if (terrain != nullptr) {
    keep_survey(*terrain, earthworks, places, points, lines);
  } else {
    std::ranges::copy(places_around(box, 16), std::back_inserter(places));
  }
  std::vector<std::optional<double>> heights(places.size());
  tbb::parallel_for(std::size_t{0}, places.size(),
                    [&](std::size_t i) { heights[i] = earthworks.height_at(places[i]); });
  for (std::size_t i = 0; i < places.size(); ++i) {
    if (heights[i]) points.push_back(at_height(places[i], *heights[i]));
  }
  return ground_through(std::move(points), lines, terrain == nullptr || !pavement.raised.empty());
}

}  // namespace crashreel
