#include "crashreel/formats/networks/osm_data.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>
#include <cmath>

#include "crashreel/formats/files/module.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/xml_file.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_osm_elements = 2'000'000;
constexpr std::size_t most_osm_references = 5'000'000;

std::optional<double> if_within(std::optional<double> value, double least, double most) {
  return value && *value >= least && *value <= most ? value : std::nullopt;
}

void check_osm_size(const OsmData& data, const OsmElement& last) {
  const std::size_t elements = data.nodes.size() + data.ways.size() + data.multipolygons.size();
  if (elements < most_osm_elements && data.references <= most_osm_references) return;
  throw Error(data.source_of(last),
              "the extract is over the limit of 2 million elements or 5 million references",
              "Cut it down to the site, as with osmium extract --bbox.");
}

std::int64_t osm_id(XmlFile& xml, pugi::xml_node node, const char* attribute) {
  const std::string_view text = trimmed(node.attribute(attribute).value());
  std::int64_t id = 0;
  const auto [end, fault] = std::from_chars(text.data(), text.data() + text.size(), id);
  if (fault == std::errc() && end == text.data() + text.size()) return id;
  throw Error(
      xml.source_of(node),
      fmt::format("the {}'s {} is {}, not a whole number", node.name(), attribute, excerpt(text)),
      "Download or export the extract again.");
}

OsmElement osm_element(XmlFile& xml, pugi::xml_node node) {
  OsmElement element{.id = osm_id(xml, node, "id"), .line = xml.line_of(node)};
  for (const pugi::xml_node tag : node.children("tag")) {
    element.tags.list.emplace_back(tag.attribute("k").value(), tag.attribute("v").value());
  }
  return element;
}

Vec2 osm_place(XmlFile& xml, pugi::xml_node node) {
  return {xml.number(node, "lon", node.attribute("lon").value()),
          xml.number(node, "lat", node.attribute("lat").value())};
}

void read_osm_way(XmlFile& xml, pugi::xml_node node, OsmData& data) {
  OsmWay way{osm_element(xml, node)};
  for (const pugi::xml_node point : node.children("nd")) {
    way.nodes.push_back(osm_id(xml, point, "ref"));
    // Overpass's "out geom" puts the places in the ways.
    if (point.attribute("lat")) {
      data.add(
          OsmNode{{.id = way.nodes.back(), .line = xml.line_of(point)}, osm_place(xml, point)});
    }
  }
  data.add(std::move(way));
}

void read_osm_relation(XmlFile& xml, pugi::xml_node node, OsmData& data) {
  OsmMultipolygon relation{osm_element(xml, node)};
  if (relation.tags["type"] != "multipolygon") return;
  for (const pugi::xml_node member : node.children("member")) {
    if (member.attribute("type").value() != std::string_view("way")) continue;
    const bool inner = member.attribute("role").value() == std::string_view("inner");
    (inner ? relation.inner_ways : relation.outer_ways).push_back(osm_id(xml, member, "ref"));
  }
  data.add(std::move(relation));
}

void read_osm_xml(std::string_view text, OsmData& data) {
  XmlFile xml(text, {data.file, 1}, "osm");
  for (const pugi::xml_node node : xml.root().children()) {
    // An editor keeps what its user has deleted.
    if (node.attribute("action").value() == std::string_view("delete") ||
        !node.attribute("visible").as_bool(true)) {
      continue;
    }
    const std::string_view kind = node.name();
    if (kind == "node") data.add(OsmNode{osm_element(xml, node), osm_place(xml, node)});
    if (kind == "way") read_osm_way(xml, node, data);
    if (kind == "relation") read_osm_relation(xml, node, data);
    if (kind == "remark" &&
        std::string_view(node.child_value()).find("runtime error") != text.npos) {
      throw Error(xml.source_of(node), "the server gave up before the extract was whole",
                  "Download it again, of a smaller area.");
    }
  }
}

}  // namespace

std::string_view OsmTags::operator[](std::string_view key) const {
  for (const auto& [name, value] : list) {
    if (name == key) return value;
  }
  return {};
}

bool OsmTags::is(std::string_view key, std::string_view values) const {
  const std::string_view value = (*this)[key];
  return !value.empty() && std::ranges::count(words_of(values), value) > 0;
}

bool OsmTags::has(std::string_view key) const {
  return !(*this)[key].empty() && (*this)[key] != "no";
}

std::optional<double> OsmTags::number(std::string_view key, double least, double most) const {
  const std::string_view text = (*this)[key];
  return if_within(number_with_any_mark(text.substr(0, text.find(';'))), least, most);
}

std::optional<double> OsmTags::length(std::string_view key, double least, double most) const {
  std::string_view text = (*this)[key];
  text = trimmed(text.substr(0, text.find(';')));
  const std::size_t end = std::min(text.find_first_not_of("0123456789.,"), text.size());
  std::optional<double> size = number_with_any_mark(text.substr(0, end));
  const std::string_view unit = trimmed(text.substr(end));
  if (!size) return {};
  if (unit.starts_with('\'')) {
    size =
        foot * (*size + number_with_any_mark(unit.substr(1, unit.find('"') - 1)).value_or(0) / 12);
  } else if (unit == "ft" || unit == "feet") {
    *size *= foot;
  } else if (!unit.empty() && unit != "m" && !unit.starts_with("met")) {
    return {};
  }
  return if_within(size, least, most);
}

void OsmData::add(OsmNode node) {
  check_osm_size(*this, node);
  if (!(std::abs(node.place.x()) <= 180 && std::abs(node.place.y()) <= 90)) {
    throw Error(source_of(node),
                fmt::format("node {} has no latitude and longitude on the earth", node.id),
                "Give lat from -90 to 90 and lon from -180 to 180.");
  }
  const auto [found, is_new] = node_index.emplace(node.id, nodes.size());
  if (is_new) {
    nodes.push_back(std::move(node));
  } else if (!node.tags.list.empty()) {
    // Overpass may list an element twice, once without its tags.
    nodes[found->second] = std::move(node);
  }
}

void OsmData::add(OsmWay way) {
  references += way.nodes.size();
  check_osm_size(*this, way);
  const auto [found, is_new] = way_index.emplace(way.id, ways.size());
  if (is_new) {
    ways.push_back(std::move(way));
  } else if (!way.tags.list.empty()) {
    ways[found->second] = std::move(way);
  }
}

void OsmData::add(OsmMultipolygon multipolygon) {
  references += multipolygon.outer_ways.size() + multipolygon.inner_ways.size();
  check_osm_size(*this, multipolygon);
  multipolygons.push_back(std::move(multipolygon));
}

const OsmNode* OsmData::node(std::int64_t id) const {
  const auto found = node_index.find(id);
  return found != node_index.end() ? &nodes[found->second] : nullptr;
}

const OsmWay* OsmData::way(std::int64_t id) const {
  const auto found = way_index.find(id);
  return found != way_index.end() ? &ways[found->second] : nullptr;
}

OsmData read_osm_data(std::string_view bytes, const std::string& file) {
  OsmData data{.file = file};
  // PBF starts with the length of a short header, in four bytes with the highest first.
  if (bytes.starts_with(std::string_view("\0\0", 2))) {
    module_function<decltype(crashreel_read_pbf)>("osmium", "crashreel_read_pbf")(bytes, data);
  } else if (bytes.starts_with("BZh")) {
    throw Error({file}, "the extract is packed with bzip2", "Unpack it with bunzip2.");
  } else {
    read_osm_xml(bytes, data);
  }
  return data;
}

}  // namespace crashreel
