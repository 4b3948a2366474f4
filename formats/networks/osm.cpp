#include "crashreel/formats/networks/osm.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "crashreel/formats/networks/center_lines.hpp"
#include "crashreel/formats/terrain/local_map.hpp"

namespace crashreel {
namespace {

constexpr double widest_extract = 100'000;

/// Of the roads and buildings, or else of every node. Rivers and borders run far off any site.
Box2 extract_bounds(const OsmData& data) {
  Box2 bounds;
  for (const OsmWay& way : data.ways) {
    if (!way.tags.has("highway") && !way.tags.has("building")) continue;
    for (const std::int64_t id : way.nodes) {
      if (const OsmNode* node = data.node(id)) bounds.extend(node->place);
    }
  }
  if (!bounds.isEmpty()) return bounds;
  for (const OsmNode& node : data.nodes) bounds.extend(node.place);
  return bounds;
}

/// West, south, east and north of lands that keep left, drawn to take in none that keeps right.
constexpr auto left_hand_lands = std::to_array<std::array<double, 4>>({
    {-11, 49.89, 1, 61},       // Britain and Ireland
    {1, 51, 1.8, 53.5},        // Kent and East Anglia
    {14.1, 35.7, 14.7, 36.2},  // Malta
    {32.2, 34.5, 34.7, 35.8},  // Cyprus
    {129.6, 30, 146, 40.5},    // Japan
    {139.3, 40.5, 145.4, 45.6},
    {112, -44, 154, -10},  // Australia
    {166, -48, 179, -34},  // New Zealand
    {68, 5, 92, 27},       // India, Bangladesh and Sri Lanka
    {72, 27, 81, 30},
    {95, -11, 119, 7},       // Indonesia, Malaysia and Singapore
    {99.7, 7, 102.2, 17.4},  // Thailand
    {11, -35, 41, -18.1},    // Southern Africa
    {31, -18.1, 40.9, 3.3},  // East Africa
});

// From the direction of its roundabouts, or else from where the extract is.
Traffic side_of_traffic(const OsmData& data, const Vec2& middle_degrees) {
  double clockwise = 0;
  for (const OsmWay& way : data.ways) {
    if (way.tags["junction"] != "roundabout") continue;
    for (std::size_t i = 2; i < way.nodes.size(); ++i) {
      const std::array at{data.node(way.nodes[i - 2]), data.node(way.nodes[i - 1]),
                          data.node(way.nodes[i])};
      if (std::ranges::count(at, nullptr) > 0) continue;
      clockwise -= cross((at[1]->place - at[0]->place).normalized(),
                         (at[2]->place - at[1]->place).normalized());
    }
  }
  if (std::abs(clockwise) > 2) return clockwise > 0 ? Traffic::left : Traffic::right;
  const bool keeps_left = std::ranges::any_of(left_hand_lands, [&](const auto& land) {
    return Box2(Vec2(land[0], land[1]), Vec2(land[2], land[3])).contains(middle_degrees);
  });
  return keeps_left ? Traffic::left : Traffic::right;
}

}  // namespace

NetworkFile read_openstreetmap(std::string_view bytes, const std::filesystem::path& path,
                               const NetworkOptions& options) {
  OsmData data = read_osm_data(bytes, path.string());
  const Box2 bounds = extract_bounds(data);
  const Vec2 middle = bounds.isEmpty() ? Vec2(0, 0) : Vec2(bounds.center());
  const LocalMap map(middle);
  if (!bounds.isEmpty() &&
      (bounds.sizes().x() > 20 ||
       (map(bounds.max()).place - map(bounds.min()).place).cwiseAbs().maxCoeff() >
           widest_extract)) {
    throw Error({data.file}, "the extract is wider than the limit of 100 km",
                "Cut it down to the site, as with osmium extract --bbox.");
  }
  for (std::size_t i = 0; i < data.nodes.size(); ++i) {
    OsmNode& node = data.nodes[i];
    const bool near = std::abs(node.place.x() - middle.x()) < 20;
    if (near) node.place = map(node.place).place;
    // A node this far off counts as one that the extract left out.
    if (near && node.place.norm() < widest_extract) continue;
    data.node_index.erase(node.id);
    node.tags = {};
  }

  const Traffic traffic = options.traffic ? *options.traffic : side_of_traffic(data, middle);
  NetworkFile file{.network = {.has_heights = false,
                               .credit = osm_credit,
                               .assumed = "road widths, markings and heights illustrative"},
                   .origin_degrees = middle,
                   .left_hand_traffic = traffic == Traffic::left,
                   .format = "OpenStreetMap"};
  add_osm_roads(data, traffic, file);
  add_osm_features(data, file);
  const SiteLayout& layout = file.layout;
  if (file.network.roads.empty() && layout.solids.empty() && layout.props.empty() &&
      layout.areas.empty()) {
    throw Error({data.file}, "the extract has no roads, buildings, trees or water to draw",
                "Export the ways with their nodes. In Overpass, put (._;>;); before out.");
  }
  return file;
}

}  // namespace crashreel
