#include "crashreel/formats/networks/opendrive_lanes.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "crashreel/formats/networks/opendrive_marks.hpp"
#include "crashreel/formats/networks/opendrive_sampling.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel::opendrive {
namespace {

constexpr double shortest_stretch = 1e-3;
constexpr double farthest_lane = 500;
constexpr std::size_t most_strips_a_lane = 32;
/// Editors also use the type "border" for the grass beside a road, which is wider than this.
constexpr double widest_paved_border = 3;

/// A lane's place among the points of a station.
struct LaneColumns {
  const LaneRecord* lane = nullptr;
  std::size_t strips = 1;  ///< More than one where the surface is curved across it.
  std::size_t first = 0;   ///< Its left edge.

  [[nodiscard]] std::size_t outer() const { return lane->id > 0 ? first : first + strips; }
};

/// Part of a lane section.
struct Stretch {
  const Road& road;
  const LaneSection& section;
  double from = 0;
  double to = 0;
  bool has_heights = true;
  std::vector<LaneColumns> lanes{};  ///< From left to right.
  std::size_t center = 0;            ///< The point of a station that is the centre lane's.

  [[nodiscard]] Station station_at(double s) const {
    const RoadFrame frame = road.frame_at(s);
    const double offset = value_at(road.lane_offset, s);
    Station station{s, std::vector<Vec3>(lanes.back().first + lanes.back().strips + 1),
                    frame.across};
    station.points[center] = road.point(frame, offset);
    const Vec3 level(-std::sin(frame.heading), std::cos(frame.heading), 0);
    const auto go_outward = [&](auto first, auto last, std::ptrdiff_t step) {
      double inner = offset;
      auto point = station.points.begin() + static_cast<std::ptrdiff_t>(center);
      for (; first != last; ++first) {
        const LaneColumns& columns = *first;
        const double width = road.outer_edge(*columns.lane, s, inner) - inner;
        const Vec3 edge = *point;
        for (std::size_t strip = 1; strip <= columns.strips; ++strip) {
          const double dt =
              width * static_cast<double>(strip) / static_cast<double>(columns.strips);
          point += step;
          *point = columns.lane->level ? Vec3(edge + level * dt) : road.point(frame, inner + dt);
        }
        inner += width;
      }
    };
    const auto first_right = lanes.begin() + std::ssize(*section.left);
    go_outward(std::make_reverse_iterator(first_right), lanes.rend(), -1);
    go_outward(first_right, lanes.end(), 1);
    return station;
  }
};

/// Enough for straight strips to follow the road's shape across the lane.
std::size_t strips_across(const Road& road, double s, const LaneSpan& span) {
  std::size_t strips = 1;
  for (; strips < most_strips_a_lane && !span.lane->level; strips *= 2) {
    const auto height = [&](double strip) {
      return road.shape.height(
          s, std::lerp(span.right, span.left, strip / static_cast<double>(strips)));
    };
    double worst = 0;
    for (std::size_t index = 0; index < strips; ++index) {
      const auto strip = static_cast<double>(index);
      for (const double share : {0.25, 0.5, 0.75}) {
        worst = std::max(worst, std::abs(height(strip + share) -
                                         std::lerp(height(strip), height(strip + 1), share)));
      }
    }
    if (worst <= height_tolerance) break;
  }
  return strips;
}

std::vector<double> breaks_of(const Stretch& stretch) {
  std::vector<double> breaks = stretch.road.breaks(stretch.from, stretch.to);
  add_starts(stretch.road.lane_offset, stretch.from, stretch.to, breaks);
  for (const LaneColumns& columns : stretch.lanes) {
    add_starts(columns.lane->width, stretch.from, stretch.to, breaks);
    add_starts(columns.lane->border, stretch.from, stretch.to, breaks);
  }
  return breaks;
}

void lay_out_columns(Document& file, Stretch& stretch) {
  for (const LaneRecord& lane : *stretch.section.left) stretch.lanes.push_back({&lane});
  std::ranges::reverse(stretch.lanes);
  for (const LaneRecord& lane : *stretch.section.right) stretch.lanes.push_back({&lane});
  if (!stretch.road.shape.is_flat()) {
    std::vector<double> checked = breaks_of(stretch);
    for (const double share : {0.25, 0.5, 0.75}) {
      checked.push_back(std::lerp(stretch.from, stretch.to, share));
    }
    for (const double at : checked) {
      const double s = std::min(at, stretch.to - shortest_stretch / 2);
      for (const LaneSpan& span : lanes_at(stretch.road, s)) {
        const auto columns = std::ranges::find(stretch.lanes, span.lane, &LaneColumns::lane);
        if (columns == stretch.lanes.end()) continue;
        columns->strips = std::max(columns->strips, strips_across(stretch.road, s, span));
        file.count_points(static_cast<double>(columns->strips), stretch.section.node);
      }
    }
  }
  std::size_t first = 0;
  for (LaneColumns& columns : stretch.lanes) {
    columns.first = std::exchange(first, first + columns.strips);
    if (columns.lane->id > 0) stretch.center = first;
  }
}

LaneHeight height_in(const Stretch& stretch, const LaneRecord& lane) {
  const LaneHeight* height = record_at(lane.heights, (stretch.from + stretch.to) / 2);
  if (height == nullptr) return {};
  if (stretch.has_heights) return *height;
  // In a network with no heights, any z but 0 would stand for a bridge's approach.
  const double mean = std::max((height->inner + height->outer) / 2, 0.0);
  return {height->start, mean, mean};
}

bool is_built(const LaneRecord& lane) {
  const auto shows = [](const MarkRecord& mark) { return text_of(mark.node, "type") != "none"; };
  return text_of(lane.node, "type") != "none" || std::ranges::any_of(lane.marks, shows);
}

Paving paving_of(const Stretch& stretch, const LaneRecord& lane, double width) {
  static const std::map<std::string, Paving> by_type{
      {"none", Paving::verge},       {"sidewalk", Paving::sidewalk},
      {"walking", Paving::sidewalk}, {"curb", Paving::curb},
      {"biking", Paving::cycle},     {"shoulder", Paving::shoulder},
      {"border", Paving::shoulder},  {"stop", Paving::shoulder},
      {"parking", Paving::shoulder}, {"median", Paving::shoulder},
      {"rail", Paving::shoulder},    {"restricted", Paving::shoulder}};
  const std::string type = folded(text_of(lane.node, "type"));
  if (type == "border" && width > widest_paved_border) return Paving::verge;
  const auto is_built_beyond = [&](const LaneColumns& other) {
    return other.lane->id / lane.id >= 1 && is_built(*other.lane);
  };
  // "none" is a verge, but RoadRunner also gives that type to pavement that is closed to traffic.
  if (type == "none" && std::ranges::any_of(stretch.lanes, is_built_beyond))
    return Paving::shoulder;
  const auto found = by_type.find(type);
  return found != by_type.end() ? found->second : Paving::driving;
}

void add_strips(const Stretch& stretch, const LaneColumns& columns,
                const std::vector<Station>& stations, NetworkRoad& built) {
  double widest = 0;
  for (const Station& station : stations) {
    widest = std::max(
        widest,
        (station.points[columns.first] - station.points[columns.first + columns.strips]).norm());
  }
  if (widest < 1e-3) return;
  const LaneHeight height = height_in(stretch, *columns.lane);
  const Paving paving = paving_of(stretch, *columns.lane, widest);
  const double raised = std::max(height.inner, 0.0);
  const bool unstated = text_of(columns.lane->node, "type") == "none";
  const auto edge = [&](std::size_t strip) {
    const double share = static_cast<double>(strip) / static_cast<double>(columns.strips);
    const double lift =
        std::lerp(height.inner, height.outer, columns.lane->id > 0 ? 1 - share : share) - raised;
    std::vector<Vec3> points;
    for (const Station& station : stations) {
      points.emplace_back(station.points[columns.first + strip] + Vec3(0, 0, lift));
    }
    return points;
  };
  for (std::size_t strip = 0; strip < columns.strips; ++strip) {
    built.lanes.push_back({paving, edge(strip), edge(strip + 1), raised, {}, unstated});
  }
}

// A lane that swings far aside is many times as long as its road, and would take minutes to build.
Station checked_station(Document& file, const Stretch& stretch, double s) {
  Station station = stretch.station_at(s);
  const Vec3 reference = stretch.road.point(stretch.road.frame_at(s), 0);
  for (const Vec3& point : station.points) {
    if (!(in_plan(point - reference).norm() > farthest_lane)) continue;
    file.refuse(
        stretch.section.node,
        fmt::format("at s = {:.6g} a lane is out of range, over {:g} m from its reference line", s,
                    farthest_lane),
        "Check the coefficients of the road's laneOffset and of its lanes' widths.");
  }
  return station;
}

NetworkRoad build_stretch(Document& file, Stretch stretch) {
  lay_out_columns(file, stretch);
  const std::vector<Station> stations =
      sample_stations(file, stretch.section.node, breaks_of(stretch),
                      [&](double s) { return checked_station(file, stretch, s); });
  NetworkRoad built{.junction = junction_of(stretch.road),
                    .source = file.source_of(stretch.section.node)};
  if (stations.empty()) return built;
  add_marks(file, stretch.section.center, {stations, stretch.center, 0}, built.marks);
  for (const LaneColumns& columns : stretch.lanes) {
    add_strips(stretch, columns, stations, built);
    add_marks(file, *columns.lane,
              {stations, columns.outer(), height_in(stretch, *columns.lane).outer}, built.marks);
  }
  return built;
}

void add_height_changes(const std::vector<LaneRecord>& lanes, double from, double to,
                        std::vector<double>& cuts) {
  for (const LaneRecord& lane : lanes) {
    std::vector<double> starts;
    add_starts(lane.heights, from, to, starts);
    for (const double s : starts) {
      const LaneHeight* before = record_at(lane.heights, s - shortest_stretch);
      const LaneHeight* after = record_at(lane.heights, s);
      if (before == nullptr || before->inner != after->inner || before->outer != after->outer) {
        cuts.push_back(s);
      }
    }
  }
}

struct BridgeEnd {
  double start = 0;
  bool enters = false;
};

std::vector<BridgeEnd> bridge_ends(Document& file, const Road& road) {
  std::vector<BridgeEnd> ends;
  for (const Node bridge : road.node.child("objects").children("bridge")) {
    const double s = file.required(bridge, "s");
    ends.push_back({s, true});
    ends.push_back({s + file.required(bridge, "length"), false});
  }
  std::ranges::sort(ends, {},
                    [](const BridgeEnd& end) { return std::pair(end.start, end.enters); });
  return ends;
}

}  // namespace

std::string junction_of(const Road& road) {
  const std::string_view junction = trimmed(text_of(road.node, "junction"));
  return std::string(junction == "-1" ? "" : junction);
}

void add_lanes(Document& file, const Road& road, RoadNetwork& network) {
  const std::vector<BridgeEnd> bridges = bridge_ends(file, road);
  for (const LaneSection& section : road.sections) {
    const double from = std::max(section.start, 0.0);
    const double to = std::min(
        &section == &road.sections.back() ? road.length : (&section)[1].start, road.length);
    if (to <= from || (section.left->empty() && section.right->empty())) continue;
    std::vector<double> cuts{from, to};
    add_starts(bridges, from, to, cuts);
    add_height_changes(*section.left, from, to, cuts);
    add_height_changes(*section.right, from, to, cuts);
    std::ranges::sort(cuts);
    for (std::size_t cut = 1; cut < cuts.size(); ++cut) {
      if (cuts[cut] - cuts[cut - 1] < shortest_stretch) continue;
      network.roads.push_back(
          build_stretch(file, {road, section, cuts[cut - 1], cuts[cut], network.has_heights}));
      const BridgeEnd* end = record_at(bridges, cuts[cut - 1]);
      network.roads.back().bridge = end != nullptr && end->enters;
    }
  }
}

}  // namespace crashreel::opendrive
