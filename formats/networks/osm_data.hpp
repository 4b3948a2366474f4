#pragma once

// The elements of an OpenStreetMap extract, from XML or PBF.

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <utility>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

struct OsmTags {
  std::vector<std::pair<std::string, std::string>> list{};

  /// Empty if there is no such tag.
  [[nodiscard]] std::string_view operator[](std::string_view key) const;
  /// Whether the tag has one of the values, which are separated by spaces.
  [[nodiscard]] bool is(std::string_view key, std::string_view values) const;
  /// Whether it is there, and is not "no".
  [[nodiscard]] bool has(std::string_view key) const;
  /// None unless it is a number in the range. Of several, such as "2;3", the first counts.
  [[nodiscard]] std::optional<double> number(std::string_view key, double least, double most) const;
  /// The same in metres, from "7", "7.5 m", "7,5", "24 ft" or "24'6\"".
  [[nodiscard]] std::optional<double> length(std::string_view key, double least, double most) const;
};

/// `line` is 0 in a PBF file.
struct OsmElement {
  std::int64_t id = 0;
  OsmTags tags{};
  std::uint32_t line = 0;
};

struct OsmNode : OsmElement {
  Vec2 place = Vec2::Zero();  ///< Longitude and latitude as read, and then metres.
};

struct OsmWay : OsmElement {
  std::vector<std::int64_t> nodes{};
};

struct OsmMultipolygon : OsmElement {
  std::vector<std::int64_t> outer_ways{};
  std::vector<std::int64_t> inner_ways{};
};

/// Each element is kept once, in the file's order.
struct OsmData {
  std::string file{};
  std::vector<OsmNode> nodes{};
  std::vector<OsmWay> ways{};
  std::vector<OsmMultipolygon> multipolygons{};

  /// These throw past the limits, and for a place that is not on the earth.
  void add(OsmNode node);
  void add(OsmWay way);
  void add(OsmMultipolygon multipolygon);

  /// Null for one that the extract leaves out.
  [[nodiscard]] const OsmNode* node(std::int64_t id) const;
  [[nodiscard]] const OsmWay* way(std::int64_t id) const;
  [[nodiscard]] Source source_of(const OsmElement& element) const { return {file, element.line}; }

  std::unordered_map<std::int64_t, std::size_t> node_index{};
  std::unordered_map<std::int64_t, std::size_t> way_index{};
  std::size_t references = 0;  ///< From ways to nodes, and from multipolygons to ways.
};

/// Reads XML or PBF. Throws `Error`.
OsmData read_osm_data(std::string_view bytes, const std::string& file);

/// In the osmium module. It is given the bytes, and never a path.
extern "C" void crashreel_read_pbf(std::string_view bytes, OsmData& data);

}  // namespace crashreel
