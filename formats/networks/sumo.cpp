// The surfaces and paint of a SUMO network. SUMO gives each lane's centre line to 1 cm, so the
// pieces overlap a little where they meet.

#include "crashreel/formats/networks/sumo.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <unordered_map>
#include <utility>

#include "crashreel/scenes/geometry/distances.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"

namespace crashreel {
namespace {

constexpr double lane_overlap = 0.03;
constexpr double edge_line_speed = 19;
constexpr double gutter_width = 0.3;

using EdgeFunction = SumoEdge::Function;

bool is_paved(const SumoLane& lane) { return lane.use <= LaneUse::closed && lane.shape.size() > 1; }

// A town street with no sidewalk gets a flat gutter, so that it has a finished edge.
bool has_gutter(const SumoLane& lane) {
  return is_paved(lane) && lane.is_driven() && lane.speed <= edge_line_speed;
}

Paving paving_for(LaneUse use) {
  return use == LaneUse::foot     ? Paving::sidewalk
         : use == LaneUse::cycle  ? Paving::cycle
         : use == LaneUse::closed ? Paving::shoulder
                                  : Paving::driving;
}

class SumoRoads {
 public:
  SumoRoads(const SumoDocument& document, RoadNetwork& network)
      : document_(document),
        network_(network),
        inward_(document.traffic == Traffic::right ? 1 : -1) {
    for (const SumoEdge& edge : document.edges) {
      at_junction_[edge.from].push_back(&edge);
      if (edge.function != EdgeFunction::normal) continue;
      at_junction_[edge.to].push_back(&edge);
      between_[{edge.from, edge.to}].push_back(&edge);
    }
  }

  void add_edge(const SumoEdge& edge) {
    NetworkRoad road{.source = {document_.file, edge.line}};
    if (edge.function == EdgeFunction::connector) ++network_.not_drawn["district connector"];
    const SumoLane& first = edge.lanes[0];
    if (edge.function == EdgeFunction::crossing && first.shape.size() > 1) {
      add_crossing(road, first.shape, std::max(first.width - 1.4, 0.5), first.has_priority,
                   document_.traffic);
    }
    if (edge.function <= EdgeFunction::internal) add_tracks(edge);
    if (edge.function == EdgeFunction::normal) {
      add_lanes(edge, road);
      add_lane_lines(edge, road);
      add_approach_paint(edge, road);
    }
    if (!road.lanes.empty() || !road.shapes.empty()) network_.roads.push_back(std::move(road));
  }

  void add_junction(const SumoJunction& junction) {
    NetworkRoad road{.junction = std::string(junction.id),
                     .source = {document_.file, junction.line}};
    std::optional<Paving> paving;
    std::vector<Polygon> corners;
    const std::vector<const SumoEdge*>& edges = at_junction_[junction.id];
    for (const SumoEdge* edge : edges) {
      for (const SumoLane& lane : edge->lanes) {
        if (edge->function == EdgeFunction::normal && is_paved(lane)) {
          paving = std::max(paving.value_or(Paving::verge), paving_for(lane.use));
        } else if (edge->function == EdgeFunction::walking_area && lane.shape.size() > 2) {
          for (Polygon& corner : with_overlap(lane.shape)) {
            road.areas.push_back(
                {Paving::sidewalk, at_heights_of(lane.shape, corner.outline), sidewalk_rise});
            corners.push_back(std::move(corner));
          }
        }
      }
    }
    std::vector<Polygon> middle;
    if (paving && junction.shape.size() > 2) {
      // The junction's shape takes in its walking areas.
      middle = without(with_overlap(junction.shape), united(corners));
      middle = grown(grown(middle, -0.05, Corners::mitred), 0.05, Corners::mitred);
      for (const Polygon& part : middle) {
        road.areas.push_back({*paving, at_heights_of(junction.shape, part.outline),
                              paving == Paving::sidewalk ? sidewalk_rise : 0});
      }
    }
    for (const SumoEdge* edge : edges) {
      if (edge->function != EdgeFunction::internal) continue;
      for (const SumoLane& lane : edge->lanes) add_way_across(lane, middle, road);
    }
    const auto in_town = [](const SumoEdge* edge) {
      return edge->function == EdgeFunction::normal && has_gutter(edge->lanes[0]);
    };
    if (corners.empty() && std::ranges::any_of(edges, in_town)) add_gutters(road);
    if (!road.areas.empty()) network_.roads.push_back(std::move(road));
  }

 private:
  static std::vector<Polygon> with_overlap(const std::vector<Vec3>& outline) {
    return grown_outline(plan_of(outline), lane_overlap);
  }

  static void add_gutters(NetworkRoad& junction) {
    for (const PavedArea& area : std::vector(junction.areas)) {
      for (const Polygon& wider : grown_outline(plan_of(area.outline), gutter_width)) {
        junction.areas.push_back({Paving::curb, at_heights_of(area.outline, wider.outline)});
      }
    }
  }

  // A turn at a dead end, or across a junction with no area, leaves the junction's shape.
  static void add_way_across(const SumoLane& lane, const std::vector<Polygon>& junction,
                             NetworkRoad& road) {
    if (!is_paved(lane) || !lane.is_driven()) return;
    const auto is_inside = [&](const Vec3& point) {
      return std::ranges::any_of(junction, [&](const Polygon& part) {
        return signed_distance(part, in_plan(point)) < 0.05;
      });
    };
    if (std::ranges::all_of(lane.shape, is_inside)) return;
    const CenterLine line =
        part_between(lane.shape, -lane_overlap, length_in_plan(lane.shape) + lane_overlap);
    for (const Polygon& part : strip(plan_of(line), lane.width)) {
      road.areas.push_back({Paving::driving, at_heights_of(line, part.outline)});
    }
  }

  void add_tracks(const SumoEdge& edge) {
    for (const SumoLane& lane : edge.lanes) {
      if (lane.use == LaneUse::water && edge.function == EdgeFunction::normal) {
        ++network_.not_drawn["waterway lane"];
      }
      if (lane.use != LaneUse::rail || lane.shape.size() < 2) continue;
      network_.roads.push_back(railway_track(lane.shape));
      network_.roads.back().source = {document_.file, edge.line};
    }
  }

  void add_lanes(const SumoEdge& edge, NetworkRoad& road) const {
    for (const SumoLane& lane : edge.lanes) {
      if (!is_paved(lane)) continue;
      const CenterLine line = lengthened(lane.shape, lane_overlap);
      const double half = lane.width / 2 + lane_overlap;
      road.lanes.push_back({.paving = paving_for(lane.use),
                            .left = shifted_left(line, half),
                            .right = shifted_left(line, -half),
                            .raised = lane.use == LaneUse::foot ? sidewalk_rise : 0});
    }
    if (inward_ > 0) std::ranges::reverse(road.lanes);
    for (std::size_t i = 1; i < road.lanes.size(); ++i) {
      share_edge(road.lanes[i - 1].right, road.lanes[i].left);
    }
    const bool outer = has_gutter(edge.lanes.front());
    const bool inner = has_gutter(edge.lanes.back()) && opposite_of(edge) == nullptr;
    if (inward_ > 0 ? inner : outer) {
      const CenterLine side = road.lanes.front().left;
      road.lanes.insert(road.lanes.begin(),
                        Lane{Paving::curb, shifted_left(side, gutter_width), side});
    }
    if (inward_ > 0 ? outer : inner) {
      const CenterLine side = road.lanes.back().right;
      road.lanes.push_back({Paving::curb, side, shifted_left(side, -gutter_width)});
    }
  }

  static void share_edge(std::vector<Vec3>& one, std::vector<Vec3>& other) {
    const auto close = [](const Vec3& a, const Vec3& b) { return (a - b).norm() < 0.3; };
    if (!std::ranges::equal(one, other, close)) return;
    for (std::size_t i = 0; i < one.size(); ++i) one[i] = other[i] = (one[i] + other[i]) / 2;
  }

  [[nodiscard]] CenterLine inner_edge(const SumoLane& lane, double inset = 0) const {
    return shifted_left(lane.shape, inward_ * (lane.width / 2 - inset));
  }

  // The edge that runs the other way along this one's inner side.
  [[nodiscard]] const SumoEdge* opposite_of(const SumoEdge& edge) const {
    const auto found = between_.find({edge.to, edge.from});
    if (found == between_.end()) return nullptr;
    const CenterLine own = inner_edge(edge.lanes.back());
    const Vec2 middle = in_plan(place_along(own, length_in_plan(own) / 2).point);
    for (const SumoEdge* other : found->second) {
      if (other == &edge || !is_paved(other->lanes.back())) continue;
      const CenterLine line = inner_edge(other->lanes.back());
      for (std::size_t i = 1; i < line.size(); ++i) {
        if (squared_distance_to_segment(middle, in_plan(line[i - 1]), in_plan(line[i])) < 0.25) {
          return other;
        }
      }
    }
    return nullptr;
  }

  void add_lane_lines(const SumoEdge& edge, NetworkRoad& road) const {
    const auto is_marked = [](const SumoLane& lane) {
      return is_paved(lane) && lane.use != LaneUse::foot;
    };
    for (std::size_t i = 1; i < edge.lanes.size(); ++i) {
      const SumoLane& outer = edge.lanes[i - 1];
      const SumoLane& inner = edge.lanes[i];
      if (!is_marked(outer) || !is_marked(inner)) continue;
      const bool open = outer.may_change_inward || inner.may_change_outward;
      add_line_mark(road, inner_edge(outer), open && outer.use == inner.use);
    }
    const SumoLane& kerbside = edge.lanes.front();
    if (is_paved(kerbside) && kerbside.is_driven() && kerbside.speed > edge_line_speed) {
      add_line_mark(road, inner_edge(kerbside, kerbside.width - 0.2), false);
    }
    const SumoLane& innermost = edge.lanes.back();
    if (!is_paved(innermost) || !innermost.is_driven()) return;
    const SumoEdge* opposite = opposite_of(edge);
    if (opposite == nullptr && innermost.speed > edge_line_speed) {
      add_line_mark(road, inner_edge(innermost, 0.2), false);
    } else if (opposite != nullptr && edge.id < opposite->id) {
      const auto driven = [](const SumoEdge& one) {
        return std::ranges::count_if(one.lanes, &SumoLane::is_driven);
      };
      add_line_mark(road, inner_edge(innermost), driven(edge) + driven(*opposite) <= 2);
    }
  }

  void add_approach_paint(const SumoEdge& edge, NetworkRoad& road) const {
    std::string priorities;
    std::string directions;
    for (const SumoLane& lane : edge.lanes) {
      for (const SumoLink& link : lane.links) {
        if (!lane.is_driven() || link.direction == 't' || link.direction == 'T') continue;
        priorities += link.signal.empty() ? link.priority : 'o';
        directions += link.direction;
      }
    }
    if (priorities.empty()) return;
    const bool stops = priorities.find_first_not_of("sw") == priorities.npos;
    const bool gives_way = priorities.find_first_not_of('m') == priorities.npos;
    const bool has_choice = std::ranges::count_if(edge.lanes, &SumoLane::is_driven) > 1 &&
                            directions.find_first_not_of(directions[0]) != directions.npos;
    for (const SumoLane& lane : edge.lanes) {
      if (!is_paved(lane) || !lane.is_driven()) continue;
      const CenterLine line = up_to_stop_line(lane);
      if (stops || gives_way) {
        add_holding_line(road, line, lane.width / 2 - 0.1, 0.1 - lane.width / 2, stops,
                         document_.traffic);
      }
      Turns turns;
      for (const SumoLink& link : lane.links) {
        turns.left |= link.direction == 'l' || link.direction == 'L';
        turns.ahead |= link.direction == 's';
        turns.right |= link.direction == 'r' || link.direction == 'R';
      }
      if (has_choice) add_lane_arrow(road, line, turns, document_.traffic);
    }
  }

  const SumoDocument& document_;
  RoadNetwork& network_;
  double inward_;  ///< 1 if the road's middle is on the left of its lanes, else -1.
  std::unordered_map<std::string_view, std::vector<const SumoEdge*>> at_junction_{};
  std::map<std::pair<std::string_view, std::string_view>, std::vector<const SumoEdge*>> between_{};
};

void read_sumo_location(XmlFile& xml, NetworkFile& file) {
  const pugi::xml_node location = xml.root().child("location");
  const std::string_view system = location.attribute("projParameter").value();
  // "!" is no projection, and "-" is a rough one of SUMO's own.
  if (system.find_first_of("+:[") == system.npos) return;
  file.crs = system;
  for (const Vec3& offset : sumo_points(xml, location, "netOffset")) {
    file.to_crs = Eigen::Translation2d(-in_plan(offset));
  }
}

// netconvert names each edge's type after the OpenStreetMap tag that it came from.
bool is_from_openstreetmap(pugi::xml_node root) {
  return std::ranges::any_of(root.children("edge"), [](pugi::xml_node edge) {
    return std::string_view(edge.attribute("type").value()).starts_with("highway.");
  });
}

}  // namespace

NetworkFile read_sumo_network(std::string_view bytes, const std::filesystem::path& path,
                              const NetworkOptions& options) {
  XmlFile xml(bytes, {path.string(), 1}, "net");
  const SumoDocument document = read_sumo_document(xml);
  NetworkFile file{.left_hand_traffic = document.traffic == Traffic::left,
                   .format = "SUMO network"};
  file.network.has_heights = document.has_heights;
  file.network.assumed = "road markings illustrative";
  if (is_from_openstreetmap(xml.root())) file.network.credit = osm_credit;
  read_sumo_location(xml, file);

  SumoRoads roads(document, file.network);
  std::map<EdgeFunction, std::size_t> edges;
  std::size_t lanes = 0;
  for (const SumoEdge& edge : document.edges) {
    roads.add_edge(edge);
    ++edges[edge.function];
    if (edge.function == EdgeFunction::normal) lanes += edge.lanes.size();
  }
  for (const SumoJunction& junction : document.junctions) roads.add_junction(junction);
  trim_overlapped_marks(file.network);
  file.counts = {{"edge", edges[EdgeFunction::normal]},
                 {"lane", lanes},
                 {"junction", document.junctions.size()},
                 {"crossing", edges[EdgeFunction::crossing]}};
  add_sumo_signals(xml, document, options, file);
  if (!file.layout.signals.empty())
    file.network.assumed = "road markings and signal posts illustrative";
  return file;
}

}  // namespace crashreel
