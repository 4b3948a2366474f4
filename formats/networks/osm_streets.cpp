#include "crashreel/formats/networks/osm_streets.hpp"

#include <algorithm>
#include <string>
#include <unordered_map>

#include "crashreel/scenes/roads/surface_colors.hpp"

namespace crashreel {
namespace {

using StreetKind = StreetSection::Kind;

struct HighwayClass {
  std::string_view names{};
  int rank = 0;
  int one_way_lanes = 1;
  double lane_width = 3;
  double margin = 0;
};

constexpr auto highway_classes = std::to_array<HighwayClass>({
    {"motorway", 6, 2, 3.65, 1},
    {"trunk", 5, 2, 3.5, 0.4},
    {"motorway_link trunk_link raceway", 4, 1, 3.65, 0.8},
    {"primary", 4, 1, 3.25, 0.35},
    {"secondary primary_link busway", 3, 1, 3.1, 0.35},
    {"tertiary secondary_link tertiary_link", 2, 1, 3, 0.3},
    {"residential unclassified living_street road", 1, 1, 2.7, 0.3},
    {"service track", 0, 1, 1.5, 0.3},
});

constexpr const char* unpaved_surfaces =
    "unpaved gravel fine_gravel compacted dirt earth ground sand mud grass pebblestone";

int lanes_in(const OsmTags& tags, std::string_view key, int usual) {
  return static_cast<int>(tags.number(key, 1, 20).value_or(usual));
}

void read_street_lanes(const OsmTags& tags, const HighwayClass& usual, StreetSection& section) {
  const bool implied = tags.is("junction", "roundabout circular") || tags.is("highway", "motorway");
  const bool one_way =
      tags.is("oneway", "yes true 1 -1 reverse") || (implied && tags["oneway"] != "no");
  int total = 0;
  if (one_way) {
    total = lanes_in(tags, "lanes", usual.one_way_lanes);
    section.lanes[tags.is("oneway", "-1 reverse") ? 1 : 0] = total;
  } else {
    const int forward = lanes_in(tags, "lanes:forward", 0);
    const int backward = lanes_in(tags, "lanes:backward", 0);
    section.middle_lanes = lanes_in(tags, "lanes:both_ways", 0);
    total = lanes_in(tags, "lanes",
                     std::max(forward, 1) + std::max(backward, 1) + section.middle_lanes);
    const int rest = total - section.middle_lanes;
    section.lanes[0] = std::max(forward > 0    ? forward
                                : backward > 0 ? rest - backward
                                               : (rest + 1) / 2,
                                1);
    section.lanes[1] = std::max(backward > 0 ? backward : rest - section.lanes[0], 1);
  }
  section.margin = usual.margin;
  const double lanes_width =
      std::max(total * (usual.rank == 0 && tags.has("lanes") ? 2.7 : usual.lane_width), 3.2);
  section.width =
      tags.length("width:carriageway", 1.5, 60)
          .value_or(tags.length("width", 1.5, 60).value_or(lanes_width + 2 * usual.margin));
  section.margin = std::min(section.margin, section.width / 8);
  const bool marked = tags["lane_markings"] == "yes" ||
                      (tags["lane_markings"] != "no" && !section.color &&
                       (usual.rank >= 2 || (usual.rank == 1 && tags.has("lanes"))));
  section.lane_lines = marked && total > 1 && section.lane_width() > 2.2;
  const bool in_town = tags.has("lit") || tags.has("sidewalk") || tags.has("sidewalk:both");
  section.edge_lines =
      marked && (usual.rank >= 5 || usual.margin > 0.5 || (usual.rank >= 3 && !in_town));
}

// A sidewalk that is mapped as a way of its own is drawn from that way too, and the two join.
void read_street_sidewalks(const OsmTags& tags, StreetSection& section) {
  const bool usual = tags.is("highway", "residential living_street") ||
                     (tags["lit"] == "yes" && section.rank >= 1 && section.margin < 0.4);
  for (std::size_t i = 0; i < 2; ++i) {
    const std::string side = i == 0 ? "left" : "right";
    std::string_view said = tags["sidewalk:" + side];
    if (said.empty()) said = tags["sidewalk:both"];
    if (said.empty()) said = tags["sidewalk"];
    section.sidewalks[i] =
        said.empty() ? usual && !section.color
                     : said == side || said == "both" || said == "yes" || said == "separate";
  }
}

bool is_underground(const OsmTags& tags) {
  return (tags.has("tunnel") && tags["tunnel"] != "building_passage") ||
         tags["location"] == "underground";
}

/// The runs of its nodes that the extract has, without any that repeats the one before.
std::vector<std::vector<const OsmNode*>> present_runs(const OsmData& data, const OsmWay& way) {
  std::vector<std::vector<const OsmNode*>> runs(1);
  for (const std::int64_t id : way.nodes) {
    const OsmNode* node = data.node(id);
    if (node == nullptr) {
      if (!runs.back().empty()) runs.emplace_back();
    } else if (runs.back().empty() || (runs.back().back()->place - node->place).norm() > 0.02) {
      runs.back().push_back(node);
    }
  }
  std::erase_if(runs, [](const auto& run) { return run.size() < 2; });
  return runs;
}

std::vector<Street> split_at_junctions(const std::vector<Street>& whole) {
  // Long streets are cut too, since work along one grows with the square of its points.
  constexpr std::size_t most_nodes = 500;
  std::unordered_map<const OsmNode*, int> uses;
  for (const Street& street : whole) {
    if (street.section.kind != StreetKind::road) continue;
    for (const OsmNode* node : street.nodes) ++uses[node];
  }
  std::vector<Street> streets;
  for (const Street& street : whole) {
    streets.push_back({street.way, street.section, {street.nodes[0]}});
    for (std::size_t i = 1; i < street.nodes.size(); ++i) {
      const OsmNode* node = street.nodes[i];
      streets.back().nodes.push_back(node);
      const bool meets = street.section.kind == StreetKind::road && uses[node] > 1;
      if (i + 1 < street.nodes.size() && (meets || streets.back().nodes.size() == most_nodes)) {
        streets.push_back({street.way, street.section, {node}});
      }
    }
  }
  return streets;
}

}  // namespace

std::optional<StreetSection> street_section(const OsmTags& tags) {
  if (tags["area"] == "yes" || (!tags.has("highway") && !tags.has("railway"))) return {};
  StreetSection section{.bridge = tags.has("bridge")};
  section.layer = tags.number("layer", -10, 10).value_or(section.bridge ? 1 : 0);
  if (tags.is("surface", unpaved_surfaces) ||
      (tags["highway"] == "track" && !tags.has("surface"))) {
    section.color = usual_color(SurfaceKind::gravel);
  }
  const auto* usual = std::ranges::find_if(
      highway_classes, [&](const HighwayClass& one) { return tags.is("highway", one.names); });
  if (usual != highway_classes.end()) {
    section.rank = usual->rank;
    read_street_lanes(tags, *usual, section);
    read_street_sidewalks(tags, section);
  } else if (tags.is("highway", "footway path steps bridleway pedestrian cycleway")) {
    section.kind = tags["highway"] == "cycleway" ? StreetKind::cycleway : StreetKind::footway;
    section.width = tags.length("width", 0.5, 60).value_or(tags["highway"] == "pedestrian" ? 5 : 2);
  } else if (tags.is("railway", "rail light_rail narrow_gauge subway tram")) {
    section.kind = StreetKind::railway;
  } else {
    return {};
  }
  return section;
}

std::vector<Street> osm_streets(const OsmData& data, RoadNetwork& network) {
  std::vector<Street> whole;
  for (const OsmWay& way : data.ways) {
    const std::optional<StreetSection> section = street_section(way.tags);
    if (!section) {
      if (way.tags.has("highway") && way.tags["area"] != "yes")
        ++network.not_drawn["other highway"];
    } else if (is_underground(way.tags)) {
      ++network.not_drawn["tunnel"];
    } else if (way.tags.has("indoor")) {
      ++network.not_drawn["indoor way"];
    } else {
      auto runs = present_runs(data, way);
      if (runs.empty()) ++network.not_drawn["incomplete way"];
      for (auto& run : runs) whole.push_back({&way, *section, std::move(run)});
    }
  }
  std::vector<Street> streets = split_at_junctions(whole);
  lift_bridges(streets);
  return streets;
}

}  // namespace crashreel
