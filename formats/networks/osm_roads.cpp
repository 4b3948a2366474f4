// The surface and paint of each street of an extract.

#include <algorithm>
#include <set>
#include <string>
#include <utility>

#include "crashreel/formats/networks/osm.hpp"
#include "crashreel/formats/networks/osm_streets.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

constexpr double osm_crossing_width = 3;

void pave_street(const Street& street, NetworkRoad& road) {
  const StreetSection& section = street.section;
  // Streets overlap a little end to end, so that rounding opens no crack between them.
  const double overlap = section.kind == StreetSection::Kind::road ? 0.02 : section.width / 4;
  const CenterLine line = lengthened(street.line, overlap);
  const double half = section.width / 2;
  const CenterLine left = shifted_left(line, half);
  const CenterLine right = shifted_left(line, -half);
  if (section.sidewalks[0]) {
    road.lanes.push_back(
        {Paving::sidewalk, shifted_left(line, half + osm_sidewalk_width), left, sidewalk_rise});
  }
  const Paving paving = section.kind == StreetSection::Kind::footway    ? Paving::sidewalk
                        : section.kind == StreetSection::Kind::cycleway ? Paving::cycle
                                                                        : Paving::driving;
  road.lanes.push_back(
      {paving, left, right,
       section.kind == StreetSection::Kind::footway && !section.color ? sidewalk_rise : 0,
       section.color});
  if (section.sidewalks[1]) {
    road.lanes.push_back(
        {Paving::sidewalk, right, shifted_left(line, -half - osm_sidewalk_width), sidewalk_rise});
  }
}

/// Whether a crossing is a zebra. None if it has no paint.
std::optional<bool> crossing_is_zebra(const OsmTags& tags) {
  const std::string_view markings = tags["crossing:markings"];
  if (markings == "no" || markings == "surface") return {};
  if (markings.starts_with("zebra") || markings.starts_with("ladder") ||
      tags["crossing_ref"] == "zebra")
    return true;
  if (!markings.empty() && markings != "yes") return false;
  if (tags["crossing"] == "traffic_signals") return false;
  if (markings == "yes" || tags.is("crossing", "zebra marked uncontrolled")) return true;
  return {};
}

class StreetPainter {
 public:
  StreetPainter(const Street& street, Traffic traffic, NetworkRoad& road)
      : street_(street),
        section_(street.section),
        traffic_(traffic),
        road_(road),
        length_(length_in_plan(street.line)),
        gaps_{{-1, street.setbacks[0]}, {length_ - street.setbacks[1], length_ + 1}},
        stops_{length_ - street.setbacks[1], length_ - street.setbacks[0]} {}

  /// `crossings` holds those that are painted already, since two streets may share one.
  void paint(std::set<const OsmNode*>& crossings) {
    double distance = 0;
    for (std::size_t i = 0; i < street_.nodes.size(); ++i) {
      const OsmNode* node = street_.nodes[i];
      if (i > 0) distance += (node->place - street_.nodes[i - 1]->place).norm();
      const std::optional<bool> zebra = crossing_is_zebra(node->tags);
      if (zebra && crossings.insert(node).second) paint_crossing(distance, *zebra);
      if (node->tags.is("highway", "traffic_signals stop give_way"))
        paint_holding_lines(i, distance, zebra.has_value());
    }
    for (std::size_t way = 0; way < 2; ++way) paint_arrows(way);
    paint_lines();
  }

 private:
  // The street up to `distance` for traffic going forward (0) or backward (1).
  [[nodiscard]] CenterLine approach(std::size_t way, double distance) const {
    CenterLine line = street_.line;
    if (way == 1) std::ranges::reverse(line);
    return part_between(line, 0, distance);
  }

  // How far to its own left the leftmost lane of that traffic reaches.
  [[nodiscard]] double left_edge(std::size_t way) const {
    const double half = section_.width / 2 - section_.margin;
    return traffic_ == Traffic::left ? half : section_.lanes[way] * section_.lane_width() - half;
  }

  void paint_crossing(double distance, bool zebra) {
    const LinePlace at = place_along(street_.line, distance);
    const double half = section_.width / 2 - 0.2;
    add_crossing(road_, {at.moved(0, half), at.moved(0, -half)}, osm_crossing_width, zebra,
                 traffic_);
    gaps_.emplace_back(distance - osm_crossing_width / 2 - 0.5,
                       distance + osm_crossing_width / 2 + 0.5);
  }

  void paint_holding_lines(std::size_t index, double distance, bool at_crossing) {
    const OsmTags& tags = street_.nodes[index]->tags;
    const std::string_view said = tags.has("traffic_signals:direction")
                                      ? tags["traffic_signals:direction"]
                                      : tags["direction"];
    for (std::size_t way = 0; way < 2; ++way) {
      double along = way == 0 ? distance : length_ - distance;
      const bool at_end = index == (way == 0 ? street_.nodes.size() - 1 : 0);
      // With no direction given, it is for the traffic that is nearing a junction.
      const bool faces = said == "forward" ? way == 0
                         : said == "backward"
                             ? way == 1
                             : said == "both" || at_crossing || section_.lanes[1 - way] == 0 ||
                                   along > length_ / 2;
      if (!faces || section_.lanes[way] == 0) continue;
      if (at_end) along -= street_.setbacks[1 - way];
      if (at_crossing) along -= osm_crossing_width / 2 + 1.5;
      const CenterLine line = approach(way, along);
      if (line.empty()) continue;
      add_holding_line(road_, line, left_edge(way),
                       left_edge(way) - section_.lanes[way] * section_.lane_width(),
                       tags["highway"] != "give_way", traffic_);
      if (length_ - along > 25 || along >= stops_[way]) continue;
      stops_[way] = along;
      const bool into_junction = street_.setbacks[1 - way] > 0;
      if (into_junction)
        gaps_.push_back(way == 0 ? Vec2(along, length_) : Vec2(0, length_ - along));
    }
  }

  void paint_arrows(std::size_t way) {
    const OsmTags& tags = street_.way->tags;
    const std::int64_t last = way == 0 ? street_.way->nodes.back() : street_.way->nodes.front();
    if ((way == 0 ? street_.nodes.back() : street_.nodes.front())->id != last) return;
    std::string_view turns = tags[way == 0 ? "turn:lanes:forward" : "turn:lanes:backward"];
    if (turns.empty() && section_.lanes[1 - way] == 0) turns = tags["turn:lanes"];
    const CenterLine line = approach(way, stops_[way]);
    if (line.empty() || std::ranges::count(turns, '|') + 1 != section_.lanes[way]) return;
    for (int lane = 0; lane < section_.lanes[way]; ++lane) {
      const std::size_t end = std::min(turns.find('|'), turns.size());
      Turns found;
      for (const std::string_view turn : words_of(turns.substr(0, end), ";")) {
        if (turn.starts_with("merge")) continue;
        found.left |= turn.ends_with("left");
        found.ahead |= turn == "through";
        found.right |= turn.ends_with("right");
      }
      turns.remove_prefix(std::min(end + 1, turns.size()));
      add_lane_arrow(road_,
                     shifted_left(line, left_edge(way) - (lane + 0.5) * section_.lane_width()),
                     found, traffic_);
    }
  }

  void paint_lines() {
    std::ranges::sort(gaps_, {}, [](const Vec2& gap) { return gap.x(); });
    double from = 0;
    for (const Vec2& gap : gaps_) {
      if (gap.x() > from + 0.5)
        paint_stretch(part_between(street_.line, from, std::min(gap.x(), length_)));
      from = std::max(from, gap.y());
    }
  }

  void paint_stretch(const CenterLine& line) {
    if (line.empty()) return;
    const double half = section_.width / 2 - section_.margin;
    const int count = section_.lane_count();
    const int on_left = section_.lanes[traffic_ == Traffic::left ? 0 : 1];
    for (int i = 0; i <= count; ++i) {
      const bool edge = i == 0 || i == count;
      if (!(edge ? section_.edge_lines : section_.lane_lines)) continue;
      const bool divides = count > 2 && (i == on_left || i == on_left + section_.middle_lanes);
      add_line_mark(road_, shifted_left(line, half - i * section_.lane_width()), !edge && !divides);
    }
  }

  const Street& street_;
  const StreetSection& section_;
  Traffic traffic_;
  NetworkRoad& road_;
  double length_;
  std::vector<Vec2> gaps_;       ///< The stretches that have no lines, from and to.
  std::array<double, 2> stops_;  ///< How far each way's traffic goes before it must stop or turn.
};

}  // namespace

void add_osm_roads(const OsmData& data, Traffic traffic, NetworkFile& file) {
  using enum StreetSection::Kind;
  std::vector<Street> streets = osm_streets(data, file.network);
  const std::size_t junctions = add_osm_junctions(streets, data, file.network);
  std::set<const OsmNode*> crossings;
  std::set<const OsmWay*> roads;
  std::set<const OsmWay*> paths;
  std::set<const OsmWay*> tracks;
  std::set<const OsmWay*> bridges;
  for (const Street& street : streets) {
    const StreetSection::Kind kind = street.section.kind;
    (kind == road ? roads : kind >= railway ? tracks : paths).insert(street.way);
    if (street.section.bridge) bridges.insert(street.way);
    NetworkRoad built = kind >= railway ? railway_track(street.line) : NetworkRoad();
    built.bridge = street.section.bridge;
    built.source = data.source_of(*street.way);
    if (kind < railway) pave_street(street, built);
    if (kind == road) StreetPainter(street, traffic, built).paint(crossings);
    file.network.roads.push_back(std::move(built));
  }
  file.counts = {{"road", roads.size()},     {"junction", junctions},
                 {"path", paths.size()},     {"crossing", crossings.size()},
                 {"railway", tracks.size()}, {"bridge", bridges.size()}};
}

}  // namespace crashreel
