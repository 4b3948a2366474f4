#include "crashreel/formats/terrain/conversion.hpp"

#include <fmt/core.h>

#include "crashreel/formats/terrain/scene_map.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"

namespace crashreel {
namespace {

constexpr double max_map_coordinate = 1e11;
constexpr double max_degrees_wide = 20;

template <class Change>
void for_each_list(Survey& survey, const Change& change) {
  change(survey.points, true);
  for (Breakline& line : survey.breaklines) change(line, false);
}

// A coordinate system can state any number as its unit, so the number is checked.
void check_stated_units(const Survey& survey) {
  for (const std::optional<double>& unit : {survey.units.plan, survey.units.height}) {
    if (!unit || (*unit >= 1e-4 && *unit <= 1e4)) continue;
    throw Error({survey.file}, fmt::format("its coordinate system has a unit of {:g} m", *unit),
                "Correct the unit, or export the file again in metres or feet.");
  }
}

// Also replaces with 0 both -0 and numbers so small that their products would underflow.
void check_numbers(Survey& survey) {
  const bool degrees = survey.units.degrees;
  const Vec3 limit(degrees ? 360 : max_map_coordinate, degrees ? 90 : max_map_coordinate, 1e8);
  for_each_list(survey, [&](std::vector<Vec3>& points, bool has_lines) {
    for (std::size_t i = 0; i < points.size(); ++i) {
      Vec3& point = points[i];
      if (!(point.array().abs() <= limit.array()).all()) {
        throw Error(has_lines ? survey.source_of(i) : Source{survey.file},
                    fmt::format("({:g}, {:g}, {:g}) is no place on a map{}", point.x(), point.y(),
                                point.z(), degrees ? " of degrees" : ""),
                    "Correct or remove the point. In a grid, declare the no-data value.");
      }
      point = (point.array().abs() < 1e-30).select(0, point);
    }
  });
}

Box2 plan_bounds(const Survey& survey) {
  Box2 bounds = plan_box(survey.points);
  for (const Breakline& line : survey.breaklines) bounds.extend(plan_box(line));
  return bounds;
}

void apply_named_system(Survey& survey, const TerrainOptions& options) {
  MapUnits& units = survey.units;
  const MapUnits& named = *options.crs;
  if (units.degrees && named.plan) {
    throw Error(options.named_at, fmt::format("`crs` is a grid, but {} is in degrees", survey.file),
                "Move `crs` to the deck's top to make it the scene's grid.");
  }
  units.system = named.system;
  units.degrees |= named.degrees;
  if (!units.height) units.height = named.height;
  if (named.degrees ||
      (!options.unit && named.plan && (!units.plan || survey.units_may_be_overruled))) {
    units.plan = named.plan;
  }
}

void bring_survey_to_map(Survey& survey, const TerrainOptions& options, Terrain& terrain) {
  const MapUnits& units = survey.units;
  const Box2 bounds = plan_bounds(survey);
  if (bounds.isEmpty()) return;
  if (units.degrees && bounds.sizes().x() > max_degrees_wide) {
    throw Error({survey.file},
                fmt::format("the terrain spans {:.0f}° of longitude", bounds.sizes().x()),
                "Crop it to the site, and remove any point that has no fix.");
  }
  const MapFrame frame =
      frame_of(units, survey.in_metres ? 1 : terrain.unit.value_or(1), {survey.file});
  const Vec2 middle = bounds.center() * frame.unit;
  terrain.converted = terrain.map.admit(frame, middle);
  if (!terrain.converted) return;
  // All points are converted in one call, since each call sets up PROJ again.
  const std::size_t surveyed = survey.points.size();
  for (const Breakline& line : survey.breaklines)
    survey.points.insert(survey.points.end(), line.begin(), line.end());
  for (Vec3& point : survey.points) point.head<2>() *= frame.unit;
  change_frame(frame, terrain.map.frame, survey.points);
  std::size_t next = surveyed;
  for (Breakline& line : survey.breaklines) {
    for (Vec3& point : line) point = survey.points[next++];
  }
  survey.points.resize(surveyed);
  const std::string to = frame_name(terrain.map.frame);
  if (const std::optional<double> scale = false_scale(frame, middle)) {
    survey.note(0,
                fmt::format("its grid is {:.3f} times true scale here, so it was projected to {}",
                            *scale, to));
  } else {
    survey.note(
        0, units.degrees ? "degrees were projected to " + to : terrain.map.conversion_words(frame));
  }
  terrain.stated.plan = terrain.unit;
  terrain.height_unit = units.height ? units.height : units.degrees ? options.unit : terrain.unit;
  terrain.unit = 1;
}

void settle_units(Survey& survey, const TerrainOptions& options, Terrain& terrain) {
  const std::optional<double> stated = survey.units.plan;
  if (stated && options.unit && !same_unit(*stated, *options.unit)) {
    const std::string clash =
        fmt::format("says that it is in {}, not {}", length_unit_name(*stated),
                    length_unit_name(*options.unit));
    if (!survey.units_may_be_overruled) {
      throw Error(options.named_at, survey.file + " " + clash, "Leave out its `units`.");
    }
    survey.note(0, "the file " + clash + "; it was overruled");
  }
  terrain.unit = options.unit ? options.unit : stated ? stated : options.fallback_unit;
  terrain.height_unit = survey.units.height;
}

}  // namespace

Vec3 convert_survey(Survey& survey, const TerrainOptions& options, Terrain& terrain) {
  if (options.crs) apply_named_system(survey, options);
  check_stated_units(survey);
  check_numbers(survey);
  terrain.stated = survey.units;
  if (!survey.units.degrees || survey.points.empty()) settle_units(survey, options, terrain);
  terrain.map = options.map;
  bring_survey_to_map(survey, options, terrain);
  if (terrain.height_unit && same_unit(*terrain.height_unit, terrain.unit.value_or(0))) {
    terrain.height_unit.reset();
  }
  if (!options.fallback_unit) return Vec3::Ones();
  const Vec3 scale(*terrain.unit, *terrain.unit, terrain.height_unit.value_or(*terrain.unit));
  if (survey.in_metres) return scale;
  for_each_list(survey, [&](std::vector<Vec3>& points, bool) {
    for (Vec3& point : points) point = point.cwiseProduct(scale);
  });
  return scale;
}

}  // namespace crashreel
