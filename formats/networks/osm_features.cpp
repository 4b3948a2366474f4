// What an extract has beside its roads.

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <functional>
#include <iterator>
#include <map>
#include <utility>

#include "crashreel/formats/networks/osm.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roads/surface_colors.hpp"

namespace crashreel {
namespace {

constexpr double osm_storey_height = 3.1;
constexpr Color osm_water_color = usual_color(SurfaceKind::water);

struct LandCover {
  std::string_view key{};
  std::string_view values{};
  Color color{};
  SurfaceKind surface = SurfaceKind::plain;
};

/// Later ones are painted over earlier ones, and water last.
constexpr auto land_covers = std::to_array<LandCover>({
    {"landuse", "commercial retail industrial construction railway", rgb(0xa9a79e)},
    {"landuse", "forest", rgb(0x6c8752), SurfaceKind::grass},
    {"natural", "wood scrub", rgb(0x6c8752), SurfaceKind::grass},
    {"leisure", "park garden pitch", rgb(0x7f9f5c), SurfaceKind::grass},
    {"landuse", "grass village_green", rgb(0x7f9f5c), SurfaceKind::grass},
    {"highway", "pedestrian footway", rgb(0xb4b2aa), SurfaceKind::concrete},
    {"highway", "service residential unclassified", rgb(0x64666a), SurfaceKind::asphalt},
    {"amenity", "parking", rgb(0x77797b), SurfaceKind::asphalt},
    {"landuse", "reservoir basin", osm_water_color, SurfaceKind::water},
    {"waterway", "riverbank dock", osm_water_color, SurfaceKind::water},
    {"natural", "water", osm_water_color, SurfaceKind::water},
});

struct OsmOutline {
  const OsmElement* element = nullptr;
  Polygon polygon{};
};

using NodeIds = std::vector<std::int64_t>;

bool is_closed(const NodeIds& ids) { return ids.size() > 3 && ids.front() == ids.back(); }

/// Empty if the extract leaves out any of them.
std::vector<Vec2> places_of_nodes(const OsmData& data, const NodeIds& ids) {
  std::vector<Vec2> places;
  for (const std::int64_t id : ids) {
    const OsmNode* node = data.node(id);
    if (node == nullptr) return {};
    if (places.empty() || (places.back() - node->place).norm() > 0.01)
      places.push_back(node->place);
  }
  return places;
}

/// None unless the ways are all there, and join end to end into rings that do not cross themselves.
std::optional<std::vector<Polygon>> joined_rings(const OsmData& data, const NodeIds& way_ids) {
  std::multimap<std::int64_t, const OsmWay*> ends;
  for (const std::int64_t id : way_ids) {
    const OsmWay* way = data.way(id);
    if (way == nullptr || way->nodes.size() < 2) return {};
    ends.insert({{way->nodes.front(), way}, {way->nodes.back(), way}});
  }
  std::vector<Polygon> rings;
  while (!ends.empty()) {
    NodeIds ids{ends.begin()->first};
    while (!is_closed(ids)) {
      const auto next = ends.find(ids.back());
      if (next == ends.end()) return {};
      const OsmWay* way = next->second;
      ends.erase(next);
      if (way->nodes.front() == ids.back()) {
        ids.insert(ids.end(), way->nodes.begin() + 1, way->nodes.end());
      } else {
        ids.insert(ids.end(), way->nodes.rbegin() + 1, way->nodes.rend());
      }
      auto other = ends.lower_bound(ids.back());
      while (other->second != way) ++other;
      ends.erase(other);
    }
    Ring ring = places_of_nodes(data, ids);
    if (ring.size() < 4) return {};
    ring.pop_back();
    if (first_flaw({ring})) return {};
    rings.push_back({std::move(ring)});
  }
  return united(rings);
}

/// Outlines that share a wall leave slivers between them, which later cuts could not handle.
std::vector<Polygon> without_slivers(std::vector<Polygon> polygons) {
  std::erase_if(polygons, [](const Polygon& polygon) {
    return std::abs(signed_area(polygon.outline)) < 1 || first_flaw(polygon);
  });
  return polygons;
}

class OsmFeatures {
 public:
  OsmFeatures(const OsmData& data, NetworkFile& file) : data_(data), file_(file) {}

  void add_all() {
    for (const OsmWay& way : data_.ways) add_way(way);
    for (const OsmMultipolygon& area : data_.multipolygons) {
      add_area(area, area.outer_ways, area.inner_ways);
    }
    for (const OsmNode& node : data_.nodes) add_node(node);
    for (auto& areas : covers_) std::ranges::move(areas, std::back_inserter(file_.layout.areas));
    add_buildings();
    file_.counts.insert(file_.counts.end(), {{"building", buildings_.size()},
                                             {"tree", trees_},
                                             {"tree row", file_.layout.props.size() - trees_},
                                             {"street lamp", file_.layout.lamps.size()},
                                             {"water feature", waters_}});
  }

 private:
  void leave_out(const char* noun) { ++file_.network.not_drawn[noun]; }

  void add_node(const OsmNode& node) {
    const OsmTags& tags = node.tags;
    if (tags["natural"] == "tree") {
      file_.layout.props.push_back(tree_of(node));
      file_.layout.props.back().at = {node.place};
      ++trees_;
    }
    if (tags["highway"] == "traffic_signals") leave_out("traffic signal");
    if (tags["highway"] == "stop" || tags.has("traffic_sign")) leave_out("sign");
    if (tags["highway"] == "street_lamp") {
      file_.layout.lamps.push_back({.at = {node.place},
                                    .height = tags.length("height", 1, 100),
                                    .source = data_.source_of(node)});
    }
    if (tags.has("barrier") && tags["barrier"] != "kerb") leave_out("barrier");
  }

  [[nodiscard]] PropSpec tree_of(const OsmElement& element) const {
    return {.kind = PropKind::tree,
            .height = element.tags.length("height", 1, 100),
            .source = data_.source_of(element)};
  }

  void add_way(const OsmWay& way) {
    const OsmTags& tags = way.tags;
    if (tags.has("barrier") && tags["barrier"] != "kerb") leave_out("barrier");
    if (tags["natural"] == "coastline") leave_out("coastline");
    const bool is_area = !tags.has("highway") || tags["area"] == "yes";
    if (is_area && !way.tags.list.empty()) add_area(way, {way.id}, {});
    const bool is_stream =
        tags.is("waterway", "river canal stream ditch drain") && !tags.has("tunnel");
    if (!is_stream && tags["natural"] != "tree_row") return;
    const std::vector<Vec2> path = places_of_nodes(data_, way.nodes);
    if (path.size() < 2) return leave_out("incomplete way");
    if (is_stream) {
      const double usual = tags.is("waterway", "river canal") ? 10 : 1.5;
      for (Polygon& band : strip(path, tags.length("width", 0.3, 1000).value_or(usual))) {
        add_cover(way, std::move(band), land_covers.size() - 1);
      }
      ++waters_;
    } else {
      PropSpec& row = file_.layout.props.emplace_back(tree_of(way));
      for (const Vec2& place : path) row.along.push_back({place});
    }
  }

  void add_cover(const OsmElement& element, Polygon polygon, std::size_t cover) {
    covers_.at(cover).push_back({.outline = std::move(polygon.outline),
                                 .holes = std::move(polygon.holes),
                                 .color = land_covers.at(cover).color,
                                 .source = data_.source_of(element),
                                 .surface = land_covers.at(cover).surface});
  }

  void add_area(const OsmElement& element, const NodeIds& outer_ways, const NodeIds& inner_ways) {
    const OsmTags& tags = element.tags;
    const bool is_part = tags.has("building:part") && !tags.has("building");
    const bool is_built = is_part || tags.has("building");
    const auto* cover = std::ranges::find_if(
        land_covers, [&](const LandCover& one) { return tags.is(one.key, one.values); });
    if (!is_built && cover == land_covers.end()) return;
    const bool buried = tags["location"] == "underground" || tags["parking"] == "underground" ||
                        (is_built && tags.number("layer", -10, -1) &&
                         !tags.has("building:levels") && !tags.has("height"));
    if (buried) return leave_out("underground structure");
    // As a solid block, it would stand in the way of what passes under it.
    const bool raised =
        tags.length("min_height", 2, 1e4) || tags.number("building:min_level", 1, 1e3);
    if (tags.is("building", "roof carport bridge") || tags["building:part"] == "roof" ||
        (is_built && !is_part && raised)) {
      return leave_out("raised roof");
    }
    const auto outer = joined_rings(data_, outer_ways);
    const auto inner = joined_rings(data_, inner_ways);
    if (!outer || !inner) return leave_out("broken outline");
    std::vector<Polygon> polygons = inner->empty() ? *outer : without(*outer, *inner);
    for (Polygon& polygon : polygons) {
      if (is_built) {
        (is_part ? parts_ : buildings_).push_back({&element, std::move(polygon)});
      } else {
        add_cover(element, std::move(polygon),
                  static_cast<std::size_t>(cover - land_covers.begin()));
      }
    }
    if (!is_built && cover->surface == SurfaceKind::water) ++waters_;
  }

  // A part has the look of its building, and takes its place.
  void add_buildings() {
    const auto box_of = [](const OsmOutline& one) { return box_at_zero(one.polygon.outline); };
    std::vector<Box3> boxes(parts_.size());
    std::ranges::transform(parts_, boxes.begin(), box_of);
    const BoxTree tree(boxes);
    for (const OsmOutline& building : buildings_) {
      std::vector<Polygon> rest{building.polygon};
      std::vector<const OsmOutline*> own;
      for (const std::uint32_t index : tree.meeting(box_of(building)))
        own.push_back(&parts_[index]);
      std::ranges::stable_sort(own, std::greater(), [](const OsmOutline* part) {
        return height_of(part->element->tags).value_or(0);
      });
      for (const OsmOutline* part : own) {
        if (!height_of(part->element->tags)) continue;
        const std::vector<Polygon> shape = grown_outline(part->polygon.outline, 0.02);
        add_solids(shared_by(rest, shape), *building.element, part->element->tags);
        rest = without_slivers(without(rest, shape));
      }
      add_solids(rest, *building.element, building.element->tags);
    }
  }

  static std::optional<double> height_of(const OsmTags& tags) {
    if (const auto height = tags.length("height", 1, 1000)) return height;
    const auto levels = tags.number("building:levels", 1, 200);
    return levels ? std::optional(*levels * osm_storey_height) : std::nullopt;
  }

  void add_solids(const std::vector<Polygon>& plans, const OsmElement& building,
                  const OsmTags& sized) {
    constexpr std::array walls{rgb(0xc4bcae), rgb(0xb9a08a), rgb(0xcfc9bd), rgb(0xb0aca6),
                               rgb(0xc2b092)};
    const bool is_shed =
        building.tags.is("building", "garage garages shed hut kiosk service greenhouse");
    const bool is_blank =
        is_shed ||
        building.tags.is("building", "warehouse industrial barn hangar silo storage_tank church");
    const double height = height_of(sized).value_or((is_shed ? 1 : 2) * osm_storey_height);
    const double levels =
        sized.number("building:levels", 1, 200).value_or(height / osm_storey_height);
    for (const Polygon& plan : without_slivers(plans)) {
      SolidSpec solid{
          .name = fmt::format("building {}", building.id),
          .holes = plan.holes,
          .height = height,
          .color = walls.at(static_cast<std::uint64_t>(building.id) % walls.size()),
          .storeys =
              is_blank ? 0 : static_cast<int>(std::min({std::round(levels), height / 2.2, 200.0})),
          .source = data_.source_of(building)};
      for (const Vec2& corner : plan.outline) solid.outline.push_back({corner});
      file_.layout.solids.push_back(std::move(solid));
    }
  }

  const OsmData& data_;
  NetworkFile& file_;
  std::array<std::vector<AreaSpec>, land_covers.size()> covers_{};
  std::vector<OsmOutline> buildings_{};
  std::vector<OsmOutline> parts_{};
  std::size_t trees_ = 0;
  std::size_t waters_ = 0;
};

}  // namespace

void add_osm_features(const OsmData& data, NetworkFile& file) { OsmFeatures(data, file).add_all(); }

}  // namespace crashreel
