#include "crashreel/formats/networks/opendrive.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <utility>

#include "crashreel/formats/networks/opendrive_lanes.hpp"
#include "crashreel/formats/networks/opendrive_roadside.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/roads/junction_corners.hpp"

namespace crashreel {
namespace opendrive {
namespace {

/// Empty if it names no projection, as CARLA's does not. Heights are never converted, so a geoid
/// grid, which may not be installed, is dropped.
std::string system_of(std::string_view reference) {
  reference = trimmed(reference);
  if (!reference.starts_with('+')) return std::string(reference);
  std::vector<std::string_view> words = words_of(reference, " \t\r\n");
  std::erase_if(words, [](std::string_view word) {
    return word.starts_with("+geoidgrids") || word.starts_with("+vunits");
  });
  const bool projects = std::ranges::any_of(words, [](std::string_view word) {
    return word.starts_with("+proj=") || word.starts_with("+init=");
  });
  return projects ? fmt::format("{}", fmt::join(words, " ")) : "";
}

void read_header(Document& file, Node header, NetworkFile& result) {
  const auto major = file.optional(header, "revMajor");
  const auto minor = file.optional(header, "revMinor");
  result.format = major && minor ? fmt::format("OpenDRIVE {:g}.{:g}", *major, *minor) : "OpenDRIVE";
  if (major.value_or(1) != 1) {
    file.refuse(header, result.format + " is not read", "Export it as version 1.4 to 1.8.");
  }
  result.crs = system_of(header.child("geoReference").text().get());
  const Node offset = header.child("offset");
  Vec2 shift(file.or_zero(offset, "x"), file.or_zero(offset, "y"));
  // The standard adds the offset, but netconvert writes one to subtract. No UTM easting is
  // negative.
  if (shift.x() < -1e5 && result.crs.find("+proj=utm") != std::string::npos) shift = -shift;
  result.to_crs = Eigen::Translation2d(shift) * Eigen::Rotation2Dd(file.or_zero(offset, "hdg"));
}

/// Editors write an elevation of 0 for a road that was never given one.
bool states_heights(const Road& road) {
  const auto is_zero = [](const Cubic& cubic) {
    return cubic.a == 0 && cubic.b == 0 && cubic.c == 0 && cubic.d == 0;
  };
  return !road.shape.is_flat() || !std::ranges::all_of(road.elevation, is_zero) ||
         !std::ranges::all_of(road.superelevation, is_zero);
}

std::vector<Road> read_roads(Document& file) {
  std::vector<Road> roads;
  for (const Node node : file.root().children("road")) roads.push_back(read_road(file, node));
  if (const Node include = file.root().child("include")) {
    file.refuse(include, "an <include> of another file is not read",
                "Export the network as one file, or give each file as an input.");
  }
  return roads;
}

NetworkFile read_document(Document& file) {
  NetworkFile result;
  read_header(file, file.root().child("header"), result);
  const std::vector<Road> roads = read_roads(file);

  RoadNetwork& network = result.network;
  network.has_heights = std::ranges::any_of(roads, states_heights);
  std::map<std::string_view, const Road*> by_id;
  for (const Road& road : roads) {
    by_id.emplace(text_of(road.node, "id"), &road);
    add_lanes(file, road, network);
  }
  if (std::ranges::all_of(network.roads,
                          [](const NetworkRoad& road) { return road.lanes.empty(); })) {
    file.refuse(file.root(), "the network has no lane with a width and a length",
                "Export it again, with its roads.");
  }
  continue_sidewalks(network);
  result.left_hand_traffic = 2 * std::ranges::count_if(roads, keeps_left) > std::ssize(roads);

  std::vector<Mast> masts;
  for (const Road& road : roads) {
    Roadside roadside{file, road, result, {.source = file.source_of(road.node)}};
    add_objects(roadside);
    add_signals(roadside, by_id, masts);
    if (road.node.child("surface").child("CRG")) roadside.leave_out("OpenCRG surface");
    const NetworkRoad& paint = roadside.paint;
    if (!paint.marks.empty() || !paint.shapes.empty() || !paint.areas.empty()) {
      network.roads.push_back(std::move(roadside.paint));
    }
  }
  add_masts(masts, result);
  if (file.dashes_assumed) {
    network.assumed =
        masts.empty() ? "dash lengths illustrative" : "dash lengths and signal masts illustrative";
  } else if (!masts.empty()) {
    network.assumed = "signal masts illustrative";
  }
  std::size_t junctions = 0;
  for (const Node junction : file.root().children("junction")) {
    ++junctions;
    if (junction.child("elevationGrid")) ++network.not_drawn["junction elevation grid"];
  }
  const SiteLayout& layout = result.layout;
  result.counts = {{"road", roads.size()},
                   {"junction", junctions},
                   {"signal", layout.signals.size()},
                   {"barrier", layout.barriers.size()},
                   {"object", layout.props.size() + layout.models.size() + layout.solids.size() +
                                  layout.lamps.size()}};
  return result;
}

}  // namespace
}  // namespace opendrive

NetworkFile read_opendrive(std::string_view text, const std::filesystem::path& path,
                           const NetworkOptions& /*options*/) {
  opendrive::Document file(text, path.string());
  return opendrive::read_document(file);
}

}  // namespace crashreel
