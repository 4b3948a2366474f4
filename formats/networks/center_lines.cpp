#include "crashreel/formats/networks/center_lines.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/distances.hpp"
#include "crashreel/scenes/roadside/markings.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

Vec2 leg_in_plan(std::span<const Vec3> line, std::size_t leg) {
  return in_plan(line[leg + 1] - line[leg]);
}

// The height of the line where it is nearest to `place`.
double height_beside(std::span<const Vec3> line, const Vec2& place) {
  double least = HUGE_VAL;
  double height = line[0].z();
  for (std::size_t leg = 0; leg + 1 < line.size(); ++leg) {
    const Vec2 start = in_plan(line[leg]);
    const Vec2 nearest = nearest_on_segment(place, start, in_plan(line[leg + 1]));
    if ((nearest - place).squaredNorm() >= least) continue;
    least = (nearest - place).squaredNorm();
    const double share = (nearest - start).norm() / std::max(leg_in_plan(line, leg).norm(), 1e-9);
    height = std::lerp(line[leg].z(), line[leg + 1].z(), share);
  }
  return height;
}

// Paints a marking from one point to another, at the heights of `surface`.
void add_painted_marking(NetworkRoad& road, MarkingSpec marking, const Vec3& from, const Vec3& to,
                         std::span<const Vec3> surface, Traffic traffic) {
  if (in_plan(to - from).norm() < 0.5) return;
  marking.path = {in_plan(from), in_plan(to)};
  marking.source = road.source;
  for (const Polygon& shape : marking_shapes(marking, traffic)) {
    road.shapes.push_back({at_heights_of(surface, shape.outline)});
  }
}

}  // namespace

CenterLine without_repeats(std::span<const Vec3> points) {
  CenterLine line;
  for (const Vec3& point : points) {
    if (line.empty() || in_plan(point - line.back()).norm() > 0.01) line.push_back(point);
  }
  return line;
}

double length_in_plan(const CenterLine& line) {
  double length = 0;
  for (std::size_t leg = 0; leg + 1 < line.size(); ++leg) length += leg_in_plan(line, leg).norm();
  return length;
}

LinePlace place_along(const CenterLine& line, double distance) {
  std::size_t leg = 0;
  for (; leg + 2 < line.size() && distance > leg_in_plan(line, leg).norm(); ++leg) {
    distance -= leg_in_plan(line, leg).norm();
  }
  const Vec2 run = leg_in_plan(line, leg);
  const double share = distance / std::max(run.norm(), 1e-9);
  Vec3 point = line[leg] + share * (line[leg + 1] - line[leg]);
  point.z() = std::lerp(line[leg].z(), line[leg + 1].z(), std::clamp(share, 0.0, 1.0));
  return {point, run.norm() > 0 ? Vec2(run.normalized()) : Vec2::UnitX()};
}

CenterLine part_between(const CenterLine& line, double from, double to) {
  if (to - from < 0.05) return {};
  CenterLine part{place_along(line, from).point};
  double reached = 0;
  for (std::size_t i = 1; i + 1 < line.size(); ++i) {
    reached += leg_in_plan(line, i - 1).norm();
    if (reached > from + 0.02 && reached < to - 0.02) part.push_back(line[i]);
  }
  part.push_back(place_along(line, to).point);
  return part;
}

CenterLine lengthened(CenterLine line, double distance) {
  const Vec3 end = place_along(line, length_in_plan(line) + distance).point;
  line.front() = place_along(line, -distance).point;
  line.back() = end;
  return line;
}

CenterLine shifted_left(const CenterLine& line, double left) {
  const std::vector<Vec2> places = mitred_line(plan_of(line), left);
  CenterLine shifted = line;
  for (std::size_t i = 0; i < line.size(); ++i) shifted[i].head<2>() = places[i];
  return shifted;
}

std::optional<Vec2> crossing_shares(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d) {
  const Vec2 shares = Vec2(cross(c - a, d - c), cross(c - a, b - a)) / cross(b - a, d - c);
  return (shares.array() >= 0 && shares.array() <= 1).all() ? std::optional(shares) : std::nullopt;
}

std::vector<Vec3> at_heights_of(std::span<const Vec3> line, std::span<const Vec2> places) {
  const bool level =
      std::ranges::all_of(line, [&](const Vec3& at) { return at.z() == line[0].z(); });
  std::vector<Vec3> points;
  for (const Vec2& place : places) {
    points.push_back(at_height(place, level ? line[0].z() : height_beside(line, place)));
  }
  return points;
}

void add_line_mark(NetworkRoad& road, CenterLine line, bool dashed) {
  line = without_repeats(line);
  if (line.size() < 2) return;
  RoadMark mark{.points = std::move(line)};
  if (dashed) {
    // Half a gap at each end keeps the rhythm from one stretch of road to the next.
    const double length = length_in_plan(mark.points);
    const double period = length / std::max(std::round(length / 7), 1.0);
    if (period < 3) return;
    mark.points = part_between(mark.points, 0.3 * period, length - 0.29 * period);
    mark.dash = {0.4 * period, 0.6 * period};
  }
  road.marks.push_back(std::move(mark));
}

void add_crossing(NetworkRoad& road, const CenterLine& across, double width, bool zebra,
                  Traffic traffic) {
  if (zebra) {
    return add_painted_marking(road, {.width = width, .kind = MarkingKind::crosswalk},
                               across.front(), across.back(), across, traffic);
  }
  for (const double side : {-width / 2, width / 2}) {
    const CenterLine edge = shifted_left(across, side);
    add_painted_marking(road, {.width = 0.15, .dash = {{0.4, 0.4}}}, edge.front(), edge.back(),
                        across, traffic);
  }
}

void add_holding_line(NetworkRoad& road, const CenterLine& lane, double left, double right,
                      bool stop, Traffic traffic) {
  const LinePlace end = place_along(lane, length_in_plan(lane));
  const MarkingSpec marking =
      stop ? MarkingSpec{.width = 0.3} : MarkingSpec{.kind = MarkingKind::give_way};
  const double back = stop ? -0.15 : 0;
  add_painted_marking(road, marking, end.moved(back, left), end.moved(back, right), lane, traffic);
}

MarkingKind arrow_for(const Turns& turns) {
  using enum MarkingKind;
  if (turns.left && turns.right) return turns.ahead ? arrow_all : arrow_left_right;
  if (turns.left) return turns.ahead ? arrow_ahead_left : arrow_left;
  if (turns.right) return turns.ahead ? arrow_ahead_right : arrow_right;
  return arrow;
}

void add_lane_arrow(NetworkRoad& road, const CenterLine& lane, Turns turns, Traffic traffic) {
  const double length = length_in_plan(lane);
  if (length < 9 || !(turns.left || turns.ahead || turns.right)) return;
  add_painted_marking(road, {.kind = arrow_for(turns)}, place_along(lane, length - 8).point,
                      place_along(lane, length - 4).point, lane, traffic);
}

NetworkRoad railway_track(const CenterLine& line) {
  constexpr double half_gauge = 0.75;
  NetworkRoad track;
  track.lanes.push_back({.paving = Paving::shoulder,
                         .left = shifted_left(line, 1.8),
                         .right = shifted_left(line, -1.8),
                         .color = rgb(0x8d857a)});
  for (const double side : {-half_gauge, half_gauge}) {
    track.marks.push_back(
        {.points = shifted_left(line, side), .width = 0.08, .color = rgb(0x3b3835)});
  }
  return track;
}

PavedPlaces::PavedPlaces(const RoadNetwork& network, Paving least) {
  std::vector<Box3> boxes;
  const auto add = [&](const NetworkRoad& road, const std::vector<Vec3>& outline) {
    owners_.push_back(&road);
    pieces_.push_back({plan_of(outline)});
    boxes.push_back(bounding_box(outline));
  };
  for (const NetworkRoad& road : network.roads) {
    for (const PavedArea& area : road.areas) {
      if (area.paving >= least) add(road, area.outline);
    }
    for (const Lane& lane : road.lanes) {
      for (std::size_t i = 1; lane.paving >= least && i < lane.left.size(); ++i) {
        add(road, {lane.right[i - 1], lane.right[i], lane.left[i], lane.left[i - 1]});
      }
    }
  }
  tree_ = BoxTree(boxes);
}

bool PavedPlaces::is_clear(const Vec3& point, double margin, const NetworkRoad* ignored) const {
  const Vec3 reach(margin, margin, 3);
  return std::ranges::none_of(tree_.meeting({point - reach, point + reach}), [&](std::size_t i) {
    return owners_[i] != ignored && signed_distance(pieces_[i], in_plan(point)) < margin;
  });
}

void trim_overlapped_marks(RoadNetwork& network) {
  const PavedPlaces roads(network, Paving::shoulder);
  for (NetworkRoad& road : network.roads) {
    // Rails do run over roads.
    if (std::ranges::count(road.lanes, Paving::driving, &Lane::paving) == 0) continue;
    for (const RoadMark& mark : std::exchange(road.marks, {})) {
      const double length = length_in_plan(mark.points);
      const int steps = std::clamp(static_cast<int>(length), 1, 500);
      int first = 0;
      for (int step = 0; step <= steps; ++step) {
        const LinePlace at = place_along(mark.points, length * (step + 0.5) / steps);
        // A centre line has the opposite road on one side only.
        if (step < steps && (roads.is_clear(at.moved(0, 0.3), 0, &road) ||
                             roads.is_clear(at.moved(0, -0.3), 0, &road))) {
          continue;
        }
        CenterLine kept = part_between(mark.points, length * first / steps, length * step / steps);
        if (!kept.empty() && (step - first > 2 || step - first == steps)) {
          road.marks.push_back({std::move(kept), mark.width, mark.dash, mark.color});
        }
        first = step + 1;
      }
    }
  }
}

void remove_paint_over(RoadNetwork& network, const RoadNetwork& other) {
  const PavedPlaces roads(other, Paving::driving);
  const auto is_over = [&](const Vec3& point) { return !roads.is_clear(point, 1); };
  for (NetworkRoad& road : network.roads) {
    std::erase_if(road.marks,
                  [&](const RoadMark& mark) { return std::ranges::any_of(mark.points, is_over); });
    std::erase_if(road.shapes, [&](const PaintedShape& shape) {
      return std::ranges::any_of(shape.outline, is_over);
    });
  }
}

}  // namespace crashreel
