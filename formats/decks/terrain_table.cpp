#include <fmt/core.h>

#include <algorithm>
#include <limits>

#include "crashreel/formats/clouds/cloud_file.hpp"
#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/decks/surface_keys.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/aerial_file.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"

namespace crashreel {
namespace {

Vec3 breakline_point(const Value& value) {
  const SitePoint point = value.point();
  return at_height(point.place, point.z.value_or(std::numeric_limits<double>::quiet_NaN()));
}

TerrainOptions terrain_options(const Fields& fields, const Value& data) {
  TerrainOptions options{.fallback_unit = data.origin->conventions.unit, .named_at = data.source()};
  fields.read("units", options.unit, &Value::unit);
  fields.read("crs", options.crs, read_crs);
  fields.read("order", options.order, &Value::text);
  fields.read("surface", options.surface, &Value::text);
  if (const Value* method = fields["method"]) {
    options.method = tin_method(method->text(), method->source());
  }
  if (const Value* breaklines = fields["breaklines"]) {
    for (const Value& line : as_list(*breaklines).items) {
      if (line.kind == Value::Kind::text) {
        options.breakline_files.push_back(line.path());
      } else {
        options.breaklines.push_back(each(line, breakline_point));
      }
    }
  }
  return options;
}

/// Empty if the table names no data.
std::optional<Terrain> read_survey(const Fields& fields, SiteDraft& site) {
  const Value* data = fields.one_of({"file", "points"});
  if (data == nullptr) {
    for (const char* key : {"order", "surface", "method", "breaklines"}) {
      if (const Value* idle = fields[key]) {
        throw Error(idle->source(), fmt::format("there is no terrain for {} to apply to", key),
                    "Give [terrain] a file or points.");
      }
    }
    return std::nullopt;
  }
  TerrainOptions options = terrain_options(fields, *data);
  options.map = site.map;
  options.progress = site.progress;
  if (data->key == "points") {
    std::vector<Vec3> points = each(*data, &Value::point_in_space);
    if (options.unit) {
      for (Vec3& point : points) point *= *options.unit / *options.fallback_unit;
    }
    return terrain_from_points(std::move(points), options);
  }
  if (!site.units_stated && !options.unit && !options.crs) {
    throw Error(data->source(), "nothing states the terrain's units",
                "Add --set terrain.units=m (or ft, us-ft or in).");
  }
  Terrain terrain = read_terrain(data->path(), options);
  site.spec.ground_filtered = terrain.filtered;
  if (terrain.has_other_points && site.spec.ground_shown) {
    const CloudFile others =
        read_cloud(data->path(), {.reading = options, .above = Ground(terrain.tin)});
    if (others.cloud) {
      site.spec.layout.clouds.push_back(others.cloud);
      terrain.notes.push_back(others.placed.notes.front());
    }
  }
  return terrain;
}

// Roads and areas call `surface` what the terrain calls `cover`.
void refuse_cover_as_surface(const Fields& fields) {
  const Value* surface = fields["surface"];
  if (surface == nullptr || std::ranges::count(surface_names, surface->text()) == 0) return;
  const Value* file = fields["file"];
  if (file != nullptr && folded(file->text()).find("xml") != std::string::npos) return;
  throw Error(
      surface->source(), "the terrain's `surface` names one of a LandXML file's surfaces",
      fmt::format(R"(For what the ground is made of, give cover = "{}".)", surface->text()));
}

// Keys that say how to triangulate ask for the mesh's points alone.
bool is_terrain_photographed(const Fields& fields) {
  const Value* data = fields.one_of({"file", "points"});
  return data != nullptr && data->key == "file" && fields["method"] == nullptr &&
         fields["breaklines"] == nullptr && is_colored_mesh(data->path(), data->source());
}

}  // namespace

void read_terrain_table(const Value& table, SiteDraft& site) {
  const Fields fields(
      table, "[terrain]",
      {"name", "file", "points", "units", "order", "surface", "method", "breaklines", "image",
       "crs", "image_crs", "color", "cover", "show", "up", "offset"});
  refuse_cover_as_surface(fields);
  read_surface(fields, "cover", site.spec.ground_surface, site.spec.ground_color);
  fields.read("show", site.spec.ground_shown, &Value::boolean);
  const bool photographed = is_terrain_photographed(fields);
  for (const char* key : {"up", "offset"}) {
    refuse_without(fields, key, photographed, "a textured or coloured mesh");
  }
  if (photographed) read_terrain_mesh(table, site);
  std::optional<Terrain> survey = photographed ? std::nullopt : read_survey(fields, site);
  if (survey) {
    site.log.add(*survey);
    site.survey = {survey->tin.points.size(), survey->tin.triangles.size(), bounds_of(survey->tin)};
    site.spec.terrain = std::move(survey->tin);
    site.map = survey->map;
  }
  if (const Value* image = fields["image"]) {
    AerialOptions options{.fallback_unit = image->origin->conventions.unit,
                          .map = site.map,
                          .survey = site.survey.bounds,
                          .named_at = image->source()};
    fields.read("units", options.fallback_unit, &Value::unit);
    if (survey && survey->unit) options.fallback_unit = *survey->unit;
    if (survey && survey->converted) options.terrain_system = survey->stated;
    if (!survey) fields.read("crs", options.crs, read_crs);
    fields.read("image_crs", options.crs, read_crs);
    const AerialFile file = read_aerial_image(image->path(), options);
    site.log.add(file);
    site.spec.aerial = file.aerial;
    site.map = file.map;
  }
}

}  // namespace crashreel
