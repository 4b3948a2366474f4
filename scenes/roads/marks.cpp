#include "crashreel/scenes/roads/marks.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "crashreel/scenes/geometry/plan_line.hpp"
#include "crashreel/scenes/geometry/simplify.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

enum class MarkPlace : std::uint8_t { hidden, ground, deck };

using MarkLine = std::vector<Vec3>;

MarkLine without_repeats(MarkLine line) {
  const auto same = [](const Vec3& a, const Vec3& b) { return in_plan(a - b).norm() < 1e-4; };
  line.erase(std::unique(line.begin(), line.end(), same), line.end());
  return line;
}

std::vector<MarkLine> painted_stretches(const RoadMark& mark) {
  constexpr double shortest_period = 0.1;
  const MarkLine line = without_repeats(mark.points);
  if (line.size() < 2 || !(mark.width > 0)) return {};
  const auto [on, off] = mark.dash.value_or(std::array{0.0, 0.0});
  if (!(on > 0 && off > 0 && on + off >= shortest_period)) return {line};
  const std::vector<double> distances = chainages(plan_of(line));
  const auto point_at = [&](const PathPlace& place) -> Vec3 {
    return line[place.leg] + (line[place.leg + 1] - line[place.leg]) * place.share;
  };
  std::vector<MarkLine> dashes;
  for (int i = 0; i * (on + off) < distances.back(); ++i) {
    const PathPlace from = place_at(distances, i * (on + off));
    const PathPlace to = place_at(distances, i * (on + off) + on);
    MarkLine dash{point_at(from)};
    for (std::size_t leg = from.leg; leg < to.leg; ++leg) dash.push_back(line[leg + 1]);
    dash.push_back(point_at(to));
    dash = without_repeats(std::move(dash));
    if (dash.size() > 1) dashes.push_back(std::move(dash));
  }
  return dashes;
}

class MarkSorter {
 public:
  MarkSorter(const RoadSurface& surface, const Pavement& ground, const Pavement& decks)
      : surface_(surface),
        ground_edge_(sides_of(ground.driving)),
        deck_edge_(sides_of(decks.driving)),
        carriageway_edge_(sides_of(ground.carriageway)) {
    std::vector<Box3> boxes;
    for (const RoadCell& cell : surface.cells()) {
      if (cell.deck) boxes.push_back(cell.bounds());
    }
    decks_ = BoxTree(boxes);
  }

  [[nodiscard]] RoadMarks marks_of(const NetworkRoad& road) const {
    RoadMarks marks;
    for (const RoadMark& mark : road.marks) {
      for (const MarkLine& line : painted_stretches(mark)) {
        add_line(marks, mark, line, !road.junction.empty());
      }
    }
    for (const PaintedShape& shape : road.shapes) {
      if (shape.outline.size() < 3) continue;
      if (near_deck(shape.outline) && on_deck(shape.outline.front())) {
        marks.shapes_on_decks.push_back(shape);
      } else {
        marks.on_ground.push_back(decal_of(shape));
      }
    }
    return marks;
  }

 private:
  [[nodiscard]] bool near_deck(std::span<const Vec3> points) const {
    Box3 box;
    for (const Vec3& point : points) box.extend(point);
    return !decks_.meeting({box.min().array() - 0.5, box.max().array() + 0.5}).empty();
  }

  [[nodiscard]] bool on_deck(const Vec3& point) const {
    const std::vector<CellPoint> points = surface_.near(in_plan(point), 0.3);
    const auto nearest = std::ranges::min_element(points, {}, [&](const CellPoint& other) {
      return other.distance + std::abs(other.height - point.z());
    });
    return nearest != points.end() && nearest->cell->deck;
  }

  [[nodiscard]] MarkPlace place_of(const Vec3& point, bool by_deck, bool in_junction) const {
    constexpr double along_edge = 0.2;
    const bool deck = by_deck && on_deck(point);
    if (in_junction &&
        (deck ? deck_edge_ : ground_edge_).nearest(in_plan(point)).distance > along_edge) {
      return MarkPlace::hidden;
    }
    return deck ? MarkPlace::deck : MarkPlace::ground;
  }

  void add_line(RoadMarks& marks, const RoadMark& mark, const MarkLine& line,
                bool in_junction) const {
    const bool by_deck = near_deck(line);
    const bool is_curb = mark.color == curb_color;
    if (!by_deck && !in_junction && !is_curb) {
      return marks.on_ground.push_back(decal_of(RoadMark{line, mark.width, {}, mark.color}));
    }
    constexpr double step = 0.5;
    std::vector<std::pair<MarkPlace, MarkLine>> runs;
    for (std::size_t i = 1; i < line.size(); ++i) {
      const Vec3 leg = line[i] - line[i - 1];
      const double steps = std::ceil(leg.norm() / step);
      for (int k = 0; k < steps; ++k) {
        const auto at = [&](double share) -> Vec3 { return line[i - 1] + leg * (share / steps); };
        MarkPlace place = place_of(at(k + 0.5), by_deck, in_junction && !is_curb);
        // Where two roads overlap at a corner, each one's kerb runs on into the other.
        if (is_curb && place == MarkPlace::ground &&
            carriageway_edge_.nearest(in_plan(at(k + 0.5))).distance > 0.15 + mark.width / 2) {
          place = MarkPlace::hidden;
        }
        if (runs.empty() || runs.back().first != place) runs.push_back({place, {at(k)}});
        runs.back().second.push_back(at(k + 1));
      }
    }
    for (const auto& [place, run] : runs) {
      // A line that only touches the junction's edge on its way across leaves a stub.
      const bool stub = in_junction && runs.size() > 1 && (run.back() - run.front()).norm() < 2.5;
      if (place == MarkPlace::hidden || stub) continue;
      RoadMark piece{{}, mark.width, {}, mark.color};
      if (place == MarkPlace::ground) {
        piece.points = run;
        marks.on_ground.push_back(decal_of(piece));
      } else {
        for (std::size_t i = 0; i + 1 < run.size(); i += 3) piece.points.push_back(run[i]);
        piece.points.push_back(run.back());
        marks.lines_on_decks.push_back(std::move(piece));
      }
    }
  }

  const RoadSurface& surface_;
  RimTree ground_edge_;
  RimTree deck_edge_;
  RimTree carriageway_edge_;
  BoxTree decks_;
};

}  // namespace

Decal decal_of(const RoadMark& line) {
  const std::vector<Vec2> plan = plan_of(line.points);
  std::vector<Vec2> kept;
  for (const std::size_t i : simplified(plan, 0.002)) kept.push_back(plan[i]);
  return {band_beside(kept, -line.width / 2, line.width / 2), line.color, Layer::marking, 1,
          line.color == curb_color ? SurfaceKind::concrete : SurfaceKind::paint};
}

Decal decal_of(const PaintedShape& shape) {
  Ring outline = plan_of(shape.outline);
  if (signed_area(outline) < 0) std::ranges::reverse(outline);
  return {{std::move(outline)}, shape.color, Layer::marking, 1, SurfaceKind::paint};
}

RoadMarks marks_of(std::span<const RoadNetwork* const> networks, const RoadSurface& surface,
                   const Pavement& ground, const Pavement& decks) {
  const MarkSorter sorter(surface, ground, decks);
  RoadMarks all;
  for (const RoadNetwork* network : networks) {
    std::vector<RoadMarks> each(network->roads.size());
    tbb::parallel_for(std::size_t{0}, each.size(),
                      [&](std::size_t i) { each[i] = sorter.marks_of(network->roads[i]); });
    for (RoadMarks& marks : each) {
      std::ranges::move(marks.on_ground, std::back_inserter(all.on_ground));
      std::ranges::move(marks.lines_on_decks, std::back_inserter(all.lines_on_decks));
      std::ranges::move(marks.shapes_on_decks, std::back_inserter(all.shapes_on_decks));
    }
  }
  // The renderers lay each run of one colour as one coat.
  std::ranges::stable_sort(all.on_ground, {}, [](const Decal& decal) {
    return std::array{decal.color.red, decal.color.green, decal.color.blue};
  });
  return all;
}

}  // namespace crashreel
