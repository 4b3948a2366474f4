#include <fmt/format.h>

#include <nlohmann/json.hpp>

#include "crashreel/cli/command.hpp"
#include "crashreel/cli/progress_bar.hpp"
#include "crashreel/formats/files/output_file.hpp"
#include "crashreel/formats/networks/network_file.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"
#include "crashreel/jobs/provenance.hpp"
#include "crashreel/scenes/roads/road_heights.hpp"
#include "crashreel/scenes/terrain/heights.hpp"

namespace crashreel {
namespace {

std::vector<Vec2> height_places(const Arguments& arguments) {
  std::vector<Vec2> places;
  for (const std::string& text : arguments.values("height")) {
    const std::vector<std::string_view> words = words_of(text, ",");
    const auto x = words.size() == 2 ? parse_number(words[0]) : std::nullopt;
    const auto y = x ? parse_number(words[1]) : std::nullopt;
    if (!y) {
      throw Error({"--height"}, excerpt(text) + " is not a place",
                  "Give the easting and the northing, as in --height 120.5,-40.");
    }
    places.emplace_back(*x, *y);
  }
  return places;
}

TerrainOptions terrain_flags(const Arguments& arguments) {
  TerrainOptions options{.order = arguments.value("order").value_or(""),
                         .surface = arguments.value("surface").value_or("")};
  if (const auto method = arguments.value("method"))
    options.method = tin_method(*method, {"--method"});
  for (const std::string& file : arguments.values("breaklines"))
    options.breakline_files.emplace_back(file);
  if (const auto name = arguments.value("units")) {
    options.unit = unit_factor(Quantity::length, name->substr(0, name->find(',')));
    if (!options.unit) {
      throw Error({"--units"}, excerpt(*name) + " is not a unit of length",
                  fmt::format("Use {}.", unit_names(Quantity::length)));
    }
  }
  return options;
}

std::string terrain_provenance(const Arguments& arguments, const Terrain& terrain) {
  Deck record{.files = terrain.files};
  for (const std::string key : {"method", "order", "surface", "units"}) {
    if (const auto value = arguments.value(key))
      record.settings.push_back({"terrain." + key, *value});
  }
  return provenance(record);
}

/// What the command says of a survey or a network.
struct SurfaceFacts {
  std::vector<std::pair<std::string, std::size_t>> counts{};  ///< By singular nouns.
  Box3 bounds{};
  std::vector<std::optional<double>> heights{};
};

void print_terrain_json(const SurfaceFacts& surface) {
  const auto triple = [](const Vec3& point) { return std::array{point.x(), point.y(), point.z()}; };
  nlohmann::ordered_json facts;
  for (const auto& [noun, count] : surface.counts) facts[noun + "s"] = count;
  facts["bounds"] = std::array{triple(surface.bounds.min()), triple(surface.bounds.max())};
  facts["heights"] = nlohmann::ordered_json::array();
  for (const std::optional<double>& height : surface.heights) {
    facts["heights"].push_back(height ? nlohmann::ordered_json(*height) : nlohmann::ordered_json());
  }
  fmt::print("{}\n", facts.dump());
}

void print_terrain_text(const SurfaceFacts& surface, const std::vector<Vec2>& places) {
  std::vector<std::string> counts;
  for (const auto& [noun, count] : surface.counts) {
    counts.push_back(fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s"));
  }
  fmt::print("{}\n", fmt::join(counts, ", "));
  int axis = 0;
  for (const char* name : {"x (east) ", "y (north)", "z (up)   "}) {
    fmt::print("{} {:.3f} to {:.3f}\n", name, surface.bounds.min()[axis],
               surface.bounds.max()[axis]);
    ++axis;
  }
  for (std::size_t i = 0; i < places.size(); ++i) {
    fmt::print("height at {},{}: {}\n", places[i].x(), places[i].y(),
               surface.heights[i] ? fmt::format("{:.4f}", *surface.heights[i]) : "outside");
  }
}

SurfaceFacts facts_of_survey(const std::filesystem::path& file, const Arguments& arguments,
                             const std::vector<Vec2>& places) {
  ProgressBar bar = reading_bar();
  TerrainOptions options = terrain_flags(arguments);
  options.progress = bar.reporter();
  const Terrain terrain = read_terrain(file, options);
  bar.wipe();
  print_notes(terrain.notes);
  if (const auto output = arguments.value("output")) {
    refuse_to_replace(*output, terrain.files);
    write_terrain(terrain, *output, terrain_provenance(arguments, terrain));
  }
  const Tin& tin = terrain.tin;
  return {{{"point", tin.points.size()},
           {"edge", count_edges(tin)},
           {"triangle", tin.triangles.size()}},
          bounds_of(tin),
          heights_on(tin, places)};
}

SurfaceFacts facts_of_network(const std::filesystem::path& path, const Arguments& arguments,
                              const std::vector<Vec2>& places) {
  for (const std::string flag : {"output", "method", "order", "breaklines", "surface", "units"}) {
    if (arguments.has(flag)) {
      throw Error(
          {"--" + flag}, "this is for a survey, and not for a road network",
          "Leave it out. To save a network's roads, use: crashreel figure plan -o plan.dxf");
    }
  }
  const NetworkFile file = read_network(path);
  print_notes(file.notes);
  SurfaceFacts facts{.counts = file.counts, .heights = highest_road_heights(file.network, places)};
  const auto extend = [&](const std::vector<Vec3>& points, double raised) {
    for (const Vec3& point : points) facts.bounds.extend(point + Vec3(0, 0, raised));
  };
  for (const NetworkRoad& road : file.network.roads) {
    for (const PavedArea& area : road.areas) extend(area.outline, area.raised);
    for (const Lane& lane : road.lanes) {
      extend(lane.left, lane.raised);
      extend(lane.right, lane.raised);
    }
  }
  return facts;
}

int run_terrain(const Arguments& arguments) {
  const std::vector<std::filesystem::path> inputs = arguments.inputs();
  if (inputs.size() > 1) {
    throw Error(fmt::format("terrain takes one file, not {}", inputs.size()),
                "Give each place its own --height, and a file of lines with --breaklines.");
  }
  const std::vector<Vec2> places = height_places(arguments);
  const SurfaceFacts facts = network_format(inputs[0])
                                 ? facts_of_network(inputs[0], arguments, places)
                                 : facts_of_survey(inputs[0], arguments, places);
  if (arguments.has("json")) {
    print_terrain_json(facts);
  } else {
    print_terrain_text(facts, places);
  }
  return 0;
}

}  // namespace

Command terrain_command() {
  return {
      .name = "terrain",
      .usage = "FILE",
      .summary = "Check, query or save the triangulation of a survey",
      .examples = {"crashreel terrain survey.csv --height 120,-35",
                   "crashreel terrain points.txt --order PNEZD --units us-ft -o surface.xml"},
      .description =
          "Reads a point table, LandXML, an ESRI ASCII grid, GeoTIFF, OBJ, PLY, DXF or a laser "
          "scan, and "
          "prints its counts and bounds. Suspect points are reported with their lines.\n"
          "It answers and saves in the file's own coordinates: x east, y north and z up.\n"
          "Given a road network, it prints the height of the highest road at each place.",
      .options = {{"height", "X,Y", "Print the height at this place."},
                  {"method", "delaunay|greedy",
                   "How to triangulate the points. The default is the file's own faces, or else "
                   "delaunay."},
                  {"order", "PNEZD", "The columns of a point file that has no header."},
                  {"breaklines", "FILE",
                   "A DXF or LandXML file of lines that triangles may not cross."},
                  {"surface", "NAME", "Which surface of a LandXML file to read."},
                  {"units", "LENGTH", "The unit to record in the output, if the file states none."},
                  output_option("Save the triangulation as OBJ (.obj) or LandXML (.xml)."),
                  {"json", "", "Print JSON."}},
      .run = run_terrain};
}

}  // namespace crashreel
