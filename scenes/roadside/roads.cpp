#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <set>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roads/pavement.hpp"
#include "crashreel/scenes/roadside/builders.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/markings.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

constexpr double line_width = 0.12;
constexpr std::array<double, 2> lane_dash{3, 9};
constexpr int most_lanes = 20;
constexpr double median_margin = 0.25;  // Between an inner edge line and the kerb.

struct Road {
  const RoadSpec* spec = nullptr;
  std::vector<Vec2> centre{};
  int lanes = 0;
  double width = 0;  // Between the edge lines.
  double shoulder = 0;
  Region paved{};
  Region travelled{};  // It runs on past the pavement's ends, so that no edge line closes them.
  Region unpainted{};  // Where its centre and lane lines give way to another road.
};

void append(Region& region, Region more) { std::ranges::move(more, std::back_inserter(region)); }

Box3 box_around(const Region& region) {
  Box3 box;
  for (const Polygon& polygon : region) box.extend(box_at_zero(polygon.outline));
  return box;
}

bool covers(const Region& region, const Vec2& point) {
  return std::ranges::any_of(region, [&](const Polygon& part) { return contains(part, point); });
}

// A road's end, and a point a little way back from it.
std::array<std::array<Vec2, 2>, 2> ends_of(const Road& road) {
  const auto& line = road.centre;
  return {{{line.front(), line[1]}, {line.back(), line[line.size() - 2]}}};
}

// Lines are painted on no other road, unless they are asked for.
bool is_sealed(const RoadSpec& spec) {
  return spec.surface < SurfaceKind::gravel || spec.surface == SurfaceKind::paint;
}

Road laid_road(const RoadSpec& spec, Notes& notes) {
  const auto [along, against] = spec.lanes_each_way.value_or(std::array{spec.lanes, 0});
  const int lanes = along + against;
  if (std::min(along, against) < 0 || lanes < 1 || lanes > most_lanes) {
    throw Error(spec.source, fmt::format("the road has {} lanes", lanes),
                fmt::format("Give from 1 to {}, counting both directions.", most_lanes));
  }
  check_length(spec.lane_width, 0.5, 100, "lane_width", spec.source);
  check_length(spec.shoulder, 0, 100, "shoulder", spec.source);
  check_length(spec.radius.value_or(0), 0, 1e5, "radius", spec.source);
  check_length(spec.corner_radius, 0, 100, "corner_radius", spec.source);
  check_length(spec.sidewalk, 0, 100, "sidewalk", spec.source);
  if (spec.median != 0) {
    check_length(spec.median, 0.8, 100, "median", spec.source);
    if (lanes == 1 || (spec.lanes_each_way && along * against == 0)) {
      throw Error(spec.source, "the road has a median, but lanes in only one direction",
                  "Give lanes each way, such as lanes = [2, 2], or remove the median.");
    }
  }

  RoundedPath centre = rounded(checked_path(spec.path, spec.source), spec.radius);
  if (centre.tightening < 0.99) {
    notes.push_back(located(
        spec.source, fmt::format("a corner of this road is drawn at {:.0f}% of its `radius`, since "
                                 "its legs are too short for that arc; lengthen them",
                                 100 * centre.tightening)));
  }
  Road road{&spec, std::move(centre.points), lanes, lanes * spec.lane_width + spec.median,
            std::max(spec.shoulder, line_width / 2)};
  road.paved = strip(road.centre, road.width + 2 * road.shoulder);
  std::vector<Vec2> longer = road.centre;
  if (longer.front() != longer.back()) {
    const auto [first, last] = ends_of(road);
    longer.front() += (first[0] - first[1]).normalized() * line_width;
    longer.back() += (last[0] - last[1]).normalized() * line_width;
  }
  road.travelled = strip(longer, road.width);
  return road;
}

// What rounds the inside corners between two regions. It is sought only near where they overlap,
// lest it pave the median of roads that run side by side.
Region fillets(Region both, const Region& other, const Region& overlap, double radius) {
  if (radius < 0.01) return {};
  append(both, other);
  const Region near = shared_by(united(both), grown(overlap, 6 * radius, Corners::mitred));
  const Region closed = grown(grown(near, radius, Corners::round), -radius, Corners::round);
  return shared_by(closed, grown(overlap, 3 * radius, Corners::mitred));
}

// What junctions add to the roads' own strips.
struct Joints {
  Region paved{};
  Region travelled{};
  Region sidewalks{};  // With the pavement between them.
};

// Roads that end at one point are joined around the outside of the bend.
void join_ends(const Road& a, const Road& b, Joints& joints) {
  const double width = std::min(a.width, b.width);
  const double paved = std::min(a.width + 2 * a.shoulder, b.width + 2 * b.shoulder);
  for (const auto& [end, before] : ends_of(a)) {
    for (const auto& [start, after] : ends_of(b)) {
      if ((end - start).norm() > 0.01) continue;
      const std::array<Vec2, 3> bend{before, end, after};
      append(joints.paved, strip(bend, paved));
      append(joints.travelled, strip(bend, width));
      const double sidewalk = std::min(a.spec->sidewalk, b.spec->sidewalk);
      if (sidewalk > 0) append(joints.sidewalks, strip(bend, paved + 2 * sidewalk));
    }
  }
}

void join_roads(Road& a, Road& b, Joints& joints) {
  join_ends(a, b, joints);
  const double radius = std::min(a.spec->corner_radius, b.spec->corner_radius);
  const double lane_radius = radius + std::min(a.shoulder, b.shoulder);
  for (const Polygon& piece : shared_by(a.travelled, b.travelled)) {
    const Region overlap{piece};
    if (signed_area(piece.outline) < 0.01) continue;
    const Region mouth = grown(overlap, lane_radius, Corners::mitred);
    const auto ends_here = [&](const Road& road) {
      return road.centre.front() != road.centre.back() &&
             (covers(mouth, road.centre.front()) || covers(mouth, road.centre.back()));
    };
    // A road keeps its lines past one that ends on it.
    if (!ends_here(b)) append(a.unpainted, mouth);
    if (!ends_here(a)) append(b.unpainted, mouth);
    const Region corners = fillets(a.paved, b.paved, mouth, radius);
    const double sidewalk = std::min(a.spec->sidewalk, b.spec->sidewalk);
    if (sidewalk > 0) append(joints.sidewalks, grown(corners, sidewalk, Corners::round));
    append(joints.paved, corners);
    append(joints.travelled, fillets(a.travelled, b.travelled, overlap, lane_radius));
  }
}

struct Crossing {
  Vec2 place = Vec2::Zero();
  double angle = 0;  // From one road's line to the other's, between 0 and a half turn.
};

// Where two centre lines cross or touch, if they do so in one place only.
std::optional<Crossing> only_crossing(const Road& a, const Road& b) {
  constexpr std::size_t most_pairs = 4000;
  constexpr double slack = 1e-6;
  std::optional<Crossing> found;
  if (a.centre.size() * b.centre.size() > most_pairs) return {};
  for (std::size_t i = 1; i < a.centre.size(); ++i) {
    for (std::size_t k = 1; k < b.centre.size(); ++k) {
      const Vec2 own = a.centre[i] - a.centre[i - 1];
      const Vec2 other = b.centre[k] - b.centre[k - 1];
      const Vec2 gap = b.centre[k - 1] - a.centre[i - 1];
      const Vec2 shares = Vec2(cross(gap, other), cross(gap, own)) / cross(own, other);
      if (!((shares.array() - 0.5).abs() <= 0.5 + slack).all()) continue;
      const Vec2 place = a.centre[i - 1] + own * shares.x();
      if (found && (found->place - place).norm() > 0.01) return {};
      found = {place, std::fmod(std::atan2(cross(own, other), own.dot(other)) + pi, pi)};
    }
  }
  return found;
}

// The roads that one must be joined to. Where many cross it at one place, only those next to it in
// direction make corners that show.
std::vector<std::size_t> partners_of(std::span<const Road> roads, std::size_t index,
                                     std::span<const std::uint32_t> near) {
  constexpr std::size_t most_at_a_place = 6;
  constexpr std::ptrdiff_t kept_each_side = 2;
  std::vector<std::size_t> partners;
  std::map<std::array<double, 2>, std::vector<std::pair<double, std::size_t>>> places;
  for (const std::uint32_t other : near) {
    if (other == index) continue;
    if (const auto crossing = only_crossing(roads[index], roads[other])) {
      const Vec2 square = (crossing->place / roads[index].width).array().round();
      places[{square.x(), square.y()}].emplace_back(crossing->angle, other);
    } else {
      partners.push_back(other);
    }
  }
  for (auto& [place, others] : places) {
    std::ranges::sort(others);
    if (others.size() > most_at_a_place) {
      others.erase(others.begin() + kept_each_side, others.end() - kept_each_side);
    }
    for (const auto& [angle, other] : others) partners.push_back(other);
  }
  return partners;
}

Joints join_all(std::vector<Road>& roads) {
  std::vector<Box3> boxes;
  for (const Road& road : roads) boxes.push_back(box_around(road.travelled));
  const BoxTree tree(boxes);
  std::set<std::pair<std::size_t, std::size_t>> pairs;
  for (std::size_t i = 0; i < roads.size(); ++i) {
    for (const std::size_t other : partners_of(roads, i, tree.meeting(boxes[i]))) {
      pairs.emplace(std::min(i, other), std::max(i, other));
    }
  }
  Joints joints;
  for (const auto& [first, second] : pairs) join_roads(roads[first], roads[second], joints);
  return joints;
}

Pavement pavement_of(const std::vector<Road>& roads, Joints joints) {
  for (const Road& road : roads) {
    append(joints.paved, road.paved);
    append(joints.travelled, road.travelled);
    if (road.spec->sidewalk == 0) continue;
    append(joints.sidewalks,
           strip(road.centre, road.width + 2 * (road.shoulder + road.spec->sidewalk)));
  }
  Pavement pavement{.driving = united(joints.travelled), .carriageway = united(joints.paved)};
  const Region& paved = pavement.carriageway;
  const Region& travelled = pavement.driving;
  std::vector<Decal>& decals = pavement.decals;
  pavement.raised = without(united(joints.sidewalks), paved);
  add_paint(decals, pavement.raised, paving_color(Paving::sidewalk), Layer::shoulder,
            SurfaceKind::concrete);
  const auto pave = [&](const Region& region, const RoadSpec& spec) {
    add_paint(decals, region, mix(spec.color, white, 0.07F), Layer::shoulder, spec.surface);
    add_paint(decals, shared_by(travelled, region), spec.color, Layer::road, spec.surface);
  };
  const Road& first = roads.front();
  pave(paved, *first.spec);
  Region sealed = is_sealed(*first.spec) ? paved : Region{};
  for (const Road& road : roads) {
    if (road.spec->color == first.spec->color && road.spec->surface == first.spec->surface)
      continue;
    const Region own = without(road.paved, first.paved);
    pave(own, *road.spec);
    if (!is_sealed(*road.spec)) {
      sealed = without(sealed, own);
    } else if (!is_sealed(*first.spec)) {
      append(sealed, own);
      sealed = united(sealed);
    }
  }
  const Region edges = without(grown(travelled, line_width / 2, Corners::mitred),
                               grown(travelled, -line_width / 2, Corners::mitred));
  add_paint(decals, shared_by(edges, sealed), road_paint, Layer::marking, SurfaceKind::paint);
  return pavement;
}

RoadLine centre_line_of(const Road& road) {
  const RoadSpec& spec = *road.spec;
  if (spec.center_line != RoadLine::automatic) return spec.center_line;
  if (!is_sealed(spec) || (road.lanes % 2 == 1 && !spec.lanes_each_way)) return RoadLine::none;
  return road.lanes == 2 ? RoadLine::dashed : RoadLine::double_solid;
}

// How many lanes lie left of the line between the directions. None if there is no such line.
std::optional<int> lanes_on_left(const Road& road, Traffic traffic) {
  const RoadSpec& spec = *road.spec;
  // A spare lane runs along the path.
  const auto [along, against] =
      spec.lanes_each_way.value_or(std::array{road.lanes - road.lanes / 2, road.lanes / 2});
  const bool two_way = spec.lanes_each_way ? along * against > 0
                                           : road.lanes % 2 == 0 || spec.median > 0 ||
                                                 centre_line_of(road) != RoadLine::none;
  if (!two_way) return {};
  return traffic == Traffic::left ? along : against;
}

// Returns its median's islands, which stop short of the roads that cross it.
Region paint_lane_lines(std::vector<Decal>& decals, const Road& road, Traffic traffic) {
  const RoadSpec& spec = *road.spec;
  const Region gaps = united(road.unpainted);
  std::vector<Box3> gap_boxes;
  for (const Polygon& gap : gaps) gap_boxes.push_back(box_around({gap}));
  const BoxTree gap_tree(gap_boxes);
  const auto add_line = [&](double offset, bool dashed, Color color) {
    const auto dash = dashed ? std::optional(lane_dash) : std::nullopt;
    for (Polygon& piece : line_paint(parallel_to(road.centre, offset), line_width, dash)) {
      const Region whole{std::move(piece)};
      Region cutters;
      for (const std::uint32_t i : gap_tree.meeting(box_around(whole))) cutters.push_back(gaps[i]);
      add_paint(decals, cutters.empty() ? whole : without(whole, cutters), color, Layer::marking,
                SurfaceKind::paint);
    }
  };
  const RoadLine centre = centre_line_of(road);
  const Color centre_color =
      spec.center_color.value_or(traffic == Traffic::left ? road_paint : rgb(0xe6bd3a));
  const std::optional<int> on_left = lanes_on_left(road, traffic);
  Region islands;
  for (int lane = 1; lane < std::max(road.lanes, 2); ++lane) {
    const double offset = road.lanes == 1 ? 0 : road.width / 2 - lane * spec.lane_width;
    if (!on_left || (lane != *on_left && road.lanes > 1)) {
      if (road.lanes > 1 && is_sealed(spec))
        add_line(offset - (lane > on_left ? spec.median : 0), true, road_paint);
    } else if (spec.median > 0) {
      add_line(offset, false, centre_color);
      add_line(offset - spec.median, false, centre_color);
      const double width = spec.median - 2 * median_margin;
      islands = without(strip(parallel_to(road.centre, offset - spec.median / 2), width), gaps);
      islands = grown(grown(islands, -0.48 * width, Corners::round), 0.48 * width, Corners::round);
    } else if (centre == RoadLine::double_solid) {
      add_line(offset + line_width, false, centre_color);
      add_line(offset - line_width, false, centre_color);
    } else if (centre != RoadLine::none) {
      add_line(offset, centre == RoadLine::dashed, centre_color);
    }
  }
  return islands;
}

}  // namespace

Pavement pavement_of(std::span<const RoadSpec> specs, Traffic traffic, Notes& notes) {
  if (specs.empty()) return {};
  std::vector<Road> roads;
  for (const RoadSpec& spec : specs) roads.push_back(laid_road(spec, notes));
  Pavement pavement = pavement_of(roads, join_all(roads));
  Region islands;
  for (const Road& road : roads) append(islands, paint_lane_lines(pavement.decals, road, traffic));
  if (!islands.empty()) {
    islands = united(islands);
    add_paint(pavement.decals, islands, paving_color(Paving::sidewalk), Layer::road,
              SurfaceKind::concrete);
    pavement.carriageway = without(pavement.carriageway, islands);
    append(pavement.raised, std::move(islands));
  }
  std::ranges::move(curb_decals(pavement.carriageway, pavement.raised),
                    std::back_inserter(pavement.decals));
  return pavement;
}

}  // namespace crashreel
