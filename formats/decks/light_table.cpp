#include "crashreel/formats/decks/light_table.hpp"

#include <fmt/core.h>

#include <array>
#include <cmath>
#include <optional>
#include <span>

#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/terrain/local_map.hpp"
#include "crashreel/scenes/light/sun.hpp"

namespace crashreel {
namespace {

// Within this distance, two places see the sun in the same direction to about half a degree.
constexpr double same_sky_distance = 50'000;

/// Where a scene lies on the earth.
struct EarthPlace {
  Vec2 degrees = Vec2::Zero();  ///< Longitude, then latitude.
  double north = pi / 2;        ///< True north, anticlockwise from +x.
};

// For a deck on a grid that names no file: the first point that is written in it.
std::optional<Vec2> first_written_point(const Value& root) {
  for (const char* table : {"road", "area", "solid", "barrier", "marking", "vehicle"}) {
    for (const Value& item : table_or_none(root, table).items) {
      const Value* line = item.find("path") != nullptr ? item.find("path") : item.find("outline");
      if (line != nullptr && !line->items.empty()) return line->items.front().place();
    }
  }
  return {};
}

std::optional<EarthPlace> place_on_earth(const Value& root, const SceneMap& map) {
  if (!map.frame.is_known()) return {};
  const std::optional<Vec2> place = map.first_place ? map.first_place : first_written_point(root);
  if (!place) return {};
  std::array points{at_height(*place, 0)};
  change_frame(map.frame, {.degrees = true}, points);
  EarthPlace found{in_plan(points[0])};
  change_frame({.degrees = true, .source = map.frame.source}, map.frame, points,
               std::span(&found.north, 1));
  return found;
}

// Longitude, then latitude.
Vec2 read_earth_place(const Value& place) {
  const std::vector<Value> parts = place.list_of(2, 2, "[latitude, longitude]");
  Vec2 degrees(parts[1].number(), parts[0].number());
  if (std::abs(degrees.y()) > 90 || std::abs(degrees.x()) > 180) {
    throw Error(
        place.source(),
        fmt::format("latitude {}, longitude {} is not on the earth", degrees.y(), degrees.x()),
        "Give the latitude first, in decimal degrees. South and west are negative.");
  }
  return degrees;
}

Vec2 observer_degrees(const Fields& fields, const std::optional<EarthPlace>& scene, Notes& notes) {
  const Value* place = fields["place"];
  if (place == nullptr) {
    if (scene) return scene->degrees;
    throw Error(fields["when"]->source(),
                "`light.when` needs a place, and the scene's coordinates do not give one",
                "Add place = [latitude, longitude] to [light], in decimal degrees.");
  }
  Vec2 given = read_earth_place(*place);
  if (scene && !(LocalMap(scene->degrees)(given).place.norm() < same_sky_distance)) {
    notes.push_back(located(
        place->source(),
        fmt::format("the sun is that of `light.place`, but the scene's coordinates put it far from "
                    "there, at latitude {:.4f}, longitude {:.4f}",
                    scene->degrees.y(), scene->degrees.x())));
  }
  return given;
}

DateTime read_sun_time(const Value& value) {
  const DateTime when = read_date_time(value);
  const int year = static_cast<int>(when.date.year());
  if (year < first_sun_year || year > last_sun_year) {
    value.reject(fmt::format("in the years {} to {}", first_sun_year, last_sun_year),
                 "Check the year, which comes first.");
  }
  return when;
}

SunPosition read_sun_angles(const Value& sun) {
  const std::vector<Value> parts = sun.list_of(2, 2, "[bearing, elevation]");
  const double elevation = parts[1].number();
  if (std::abs(elevation) > 90) {
    throw Error(sun.source(), fmt::format("the sun's elevation cannot be {}°", elevation),
                "Give the bearing first, clockwise from north, then an elevation from -90 to 90.");
  }
  return {radians(parts[0].number_in(-360, 360)), radians(elevation)};
}

}  // namespace

bool light_waits_for_tapes(const Value& root, const SceneMap& map) {
  const Value& light = table_or_none(root, "light");
  const bool dated = light.find("when") != nullptr;
  if (!dated && light.find("sun") == nullptr) return false;
  if (map.frame.is_known()) return !map.first_place;
  return !map.offers.empty() || (dated && light.find("place") == nullptr);
}

Light read_light(const Value& root, const SceneMap& map, Notes& notes) {
  const Fields fields(table_or_none(root, "light"), "[light]",
                      {"when", "place", "sun", "sky", "visibility", "exposure"});
  Light light;
  fields.choose<Sky>("sky", light.sky, std::array{"clear", "overcast"});
  if (const Value* exposure = fields["exposure"]) light.exposure = exposure->number_in(-10, 10);
  if (const Value* visibility = fields["visibility"]) {
    light.visibility = visibility->length();
    if (*light.visibility < 1) {
      visibility->reject("a distance of 1 m or more",
                         "Give it in the deck's units, or leave it out for clear air.");
    }
  }

  const Value* source = fields.one_of({"when", "sun"});
  const std::optional<EarthPlace> scene =
      source != nullptr ? place_on_earth(root, map) : std::nullopt;
  if (scene) light.north = scene->north;
  if (const Value* north = table_or_none(root, "figure").find("north")) {
    light.north = north->bearing();
  }
  if (source == nullptr) {
    if (const Value* place = fields["place"]) {
      read_earth_place(*place);
      notes.push_back(located(place->source(), "`light.place` has no effect without `light.when`"));
    }
    return light;
  }
  light.sun_given = true;
  if (source->key == "sun") {
    light.sun = toward_sun(read_sun_angles(*source), light.north);
    return light;
  }
  const DateTime when = read_sun_time(*source);
  const Vec2 place = observer_degrees(fields, scene, notes);
  light.sun = toward_sun(sun_position(when, radians(place.y()), radians(place.x())), light.north);
  light.when = date_time_words(when);
  return light;
}

}  // namespace crashreel
