#include "crashreel/formats/decks/starter_deck.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "crashreel/formats/clouds/cloud_file.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/files/relative_path.hpp"
#include "crashreel/formats/networks/network_file.hpp"
#include "crashreel/formats/tables/table.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/units.hpp"
#include "crashreel/formats/tapes/column_advice.hpp"
#include "crashreel/formats/tapes/column_guess.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"

namespace crashreel {
namespace {

constexpr std::string_view vehicle_hints = R"(# name = "car"
# color = "#1f5fa8"
# type = "sedan"            # or hatchback, suv, pickup, van, box-truck, bus...
# units = "m,deg"           # for a tape that does not say; so are the next two
# axes = "iso"              # or "sae"
# reference = "cg"          # or center, front-axle, rear-axle, front-bumper
# rate = 25                 # rows a second, for a tape with no times
# Under `columns`, a channel takes a column's name, its unit, and perhaps a minus to flip it.
)";

bool is_survey(const std::filesystem::path& file, bool order_given) {
  static const std::set<std::string> surveys{".asc", ".dxf",  ".obj", ".ply",
                                             ".tif", ".tiff", ".xyz"};
  const InputFile input(file);
  if (surveys.contains(extension_of(file))) return true;
  if (extension_of(file) == ".xml") {
    return input.bytes().substr(0, 4096).find("LandXML") != std::string_view::npos;
  }
  try {
    const Table table = open_table(file);
    if (table.headings.empty()) return order_given && table.width <= 6;
    const auto tells_time = [](const Heading& heading) {
      const std::string name = folded(heading.name);
      return name == "t" || name == "frame" || name.find("time") != std::string::npos;
    };
    return std::ranges::none_of(table.headings, tells_time) &&
           !read_terrain(file).tin.points.empty();
  } catch (const Error&) {
    return false;
  }
}

std::vector<Setting> settings_of_table(std::vector<Setting> settings, const std::string& table) {
  std::erase_if(settings, [&](const Setting& setting) { return table_of(setting) != table; });
  return settings;
}

std::string setting_lines(const std::vector<Setting>& settings) {
  std::string lines;
  for (const Setting& setting : settings) {
    lines += fmt::format("{} = {}\n", path_of(setting).back(), toml_string(setting.value));
  }
  return lines;
}

std::string as_comment(const std::string& text) {
  std::string comment;
  for (const std::string_view line : words_of(text, "\n")) {
    const std::string literal = toml_string(line);
    const bool printable =
        std::ranges::all_of(line, [](char byte) { return byte >= ' ' && byte <= '~'; });
    comment += fmt::format("# {}\n", printable ? line : literal);
  }
  return comment;
}

/// What is known so far of the deck being written.
struct Starter {
  std::filesystem::path folder{};
  std::string unit = "m";
  Box3 reach{};  ///< Of the tapes, or else of the survey.
  std::string tables{};
  Notes notes{};

  void add_to_do(const std::string& problem) {
    tables += as_comment("TO DO: " + problem);
    notes.push_back("to do in the deck: " + problem);
  }
};

/// The deck takes the unit of a survey or a scan that states one.
void take_unit(const std::optional<double>& unit, bool unit_given, const char* of, Starter& deck) {
  for (const char* name : {"m", "ft", "us-ft", "in"}) {
    if (unit && std::abs(*unit / *unit_factor(Quantity::length, name) - 1) < 1e-7) deck.unit = name;
  }
  if (!unit && !unit_given) {
    deck.add_to_do(
        fmt::format("the {} states no units, so check the deck's, which are metres for now.", of));
  }
}

void add_survey(const std::filesystem::path& file, const std::vector<Setting>& settings,
                bool unit_given, Starter& deck) {
  deck.tables +=
      fmt::format("\n[terrain]\nfile = {}\n{}", toml_string(seen_from(deck.folder, file).string()),
                  setting_lines(settings));
  try {
    const Terrain terrain =
        read_terrain(file, {.order = settings.empty() ? "" : settings.back().value});
    take_unit(terrain.unit, unit_given, "survey", deck);
    const double unit = terrain.unit.value_or(*unit_factor(Quantity::length, deck.unit));
    deck.reach = {bounds_of(terrain.tin).min() * unit, bounds_of(terrain.tin).max() * unit};
  } catch (const Error& error) {
    deck.add_to_do(error.what());
  }
  deck.tables += "# image = \"aerial.tif\"      # a GeoTIFF, or a picture with a world file\n";
}

void add_scan(const std::filesystem::path& file, bool unit_given, Starter& deck) {
  deck.tables +=
      fmt::format("\n[[cloud]]\nfile = {}\n", toml_string(seen_from(deck.folder, file).string()));
  try {
    const CloudFile scan =
        read_cloud(file, {.reading = {.fallback_unit = unit_factor(Quantity::length, deck.unit)}});
    const bool stated = scan.placed.stated.plan || scan.placed.converted;
    take_unit(stated ? scan.placed.unit : std::nullopt, unit_given, "scan", deck);
    deck.reach.extend(scan.cloud->bounds());
  } catch (const Error& error) {
    deck.add_to_do(error.what());
  }
  deck.tables +=
      "# crop = [[x, y], [x, y]]    # two opposite corners, or an outline\n"
      "# remove = [[[x, y], [x, y], [x, y], [x, y]]]  # outlines to clear, as of parked cars\n";
}

/// The line that reads a table's heading, if it has one that agrees with the path.
std::string checked_heading_line(const std::filesystem::path& file) {
  try {
    for (const std::string& line : guessed_column_lines(open_table(file))) {
      const bool heading = line.starts_with("columns.yaw") || line.starts_with("columns.bearing");
      if (heading && line.ends_with('"')) return line + "  # checked against the path\n";
    }
  } catch (const Error&) {
    return "";  // Only a table has columns.
  }
  return "";
}

Box3 add_tape(const std::filesystem::path& file, const std::vector<Setting>& settings,
              Starter& deck) {
  deck.tables +=
      fmt::format("\n[[vehicle]]\ntape = {}\n{}",
                  toml_string(seen_from(deck.folder, file).string()), setting_lines(settings));
  Box3 reach;
  try {
    const Deck alone = load_deck({file}, settings);
    for (const Vehicle& vehicle : alone.scene.vehicles) {
      for (const double time : {vehicle.motion.start(), vehicle.motion.end()}) {
        reach.extend(vehicle.motion.nearest(time).position);
      }
    }
    const auto lacks_yaw = [](const std::string& note) {
      return note.find("yaw from the path") != note.npos && note.find("not used: ") != note.npos;
    };
    const bool axes_given = std::ranges::count(settings, "vehicle.axes", &Setting::key) > 0;
    if (!axes_given && std::ranges::any_of(alone.notes, lacks_yaw)) {
      deck.tables += checked_heading_line(file);
    }
  } catch (const UnknownColumns& unknown) {
    deck.add_to_do(fmt::format(
        "say which columns of {} hold the time, x and y: check each guess, and remove its #.\n  {}",
        file.filename().string(), unknown.guess->columns));
    for (const std::string& line : unknown.guess->lines) deck.tables += as_comment(line);
    deck.tables += "\n";
  } catch (const Error& error) {
    deck.add_to_do(error.what());
  }
  deck.tables += vehicle_hints;
  return reach;
}

/// Tables to uncomment, placed where the user's own data is.
std::string site_hints(const Starter& deck) {
  const Box3 reach = deck.reach.isEmpty() ? Box3(Vec3::Zero(), Vec3(100, 0, 0)) : deck.reach;
  const double unit = *unit_factor(Quantity::length, deck.unit);
  const auto place = [&](double x, double y) {
    return fmt::format("{:.1f}, {:.1f}", x / unit, y / unit);
  };
  const auto line = [&](double y) {
    return fmt::format("[[{}], [{}]]", place(reach.min().x() - 20, y),
                       place(reach.max().x() + 20, y));
  };
  const Vec3 middle = reach.center();
  return fmt::format(R"(
# A point of two numbers lies on the ground; one of three is absolute.
# With no terrain and no road objects, the ground is inferred from the tapes.

# [[road]]
# path = {}
# lanes = 2

# [[barrier]]
# profile = "w-beam"        # or new-jersey, f-shape, cable, curb
# path = {}

# [[prop]]
# kind = "tree"             # or pole, sign, cone
# at = [{}]

# With no camera, one pans after the first vehicle. So does a camera with no aim.
# [camera.witness]
# at = [{}, {:.1f}]
# focal = "auto"            # or millimetres on a frame 36 mm wide
)",
                     line(middle.y()), line(middle.y() + 6), place(middle.x(), middle.y() + 12),
                     place(middle.x(), reach.min().y() - 30), (reach.max().z() + 6) / unit);
}

}  // namespace

std::string starter_deck(const std::vector<std::filesystem::path>& files,
                         const std::vector<Setting>& settings, const std::filesystem::path& folder,
                         Notes& notes) {
  const std::vector<Setting> of_vehicles = settings_of_table(settings, "vehicle");
  const std::vector<Setting> of_terrain = settings_of_table(settings, "terrain");
  Starter deck{.folder = folder};
  const auto units = std::ranges::find(of_vehicles, "vehicle.units", &Setting::key);
  if (units != of_vehicles.end()) {
    for (const std::string_view name : words_of(units->value, ",")) {
      if (unit_factor(Quantity::length, name)) deck.unit = unit_named(name)->name;
    }
  }
  bool has_survey = false;
  Box3 driven;
  for (const std::filesystem::path& file : files) {
    if (is_deck(file))
      throw Error({file.string()}, "this is a deck already", "Name tapes or a survey.");
    if (network_format(file)) {
      deck.tables +=
          fmt::format("\n[[network]]\nfile = {}\n{}", toml_string(seen_from(folder, file).string()),
                      setting_lines(settings_of_table(settings, "network")));
    } else if (is_scan(file, !of_terrain.empty())) {
      add_scan(file, units != of_vehicles.end(), deck);
    } else if (!is_survey(file, !of_terrain.empty())) {
      driven.extend(add_tape(file, of_vehicles, deck));
    } else if (!std::exchange(has_survey, true)) {
      add_survey(file, of_terrain, units != of_vehicles.end(), deck);
    } else {
      throw Error({file.string()}, "this is a second survey", "A deck has one terrain; name one.");
    }
  }
  if (!driven.isEmpty()) deck.reach = driven;
  notes.insert(notes.end(), deck.notes.begin(), deck.notes.end());
  const bool compare = !settings_of_table(settings, "compare").empty();
  return fmt::format(
      "# Paths are relative to this file. Angles are degrees, anticlockwise from +x.\n"
      "# title = \"What the pictures show\"\n"
      "units = \"{}\"  # of this deck's own numbers, and of a survey that states none\n{}{}{}",
      deck.unit, compare ? "compare = true\n" : "", deck.tables, site_hints(deck));
}

}  // namespace crashreel
