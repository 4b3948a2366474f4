#include "crashreel/formats/terrain/terrain_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/conversion.hpp"
#include "crashreel/formats/terrain/other_formats.hpp"
#include "crashreel/formats/terrain/scan_survey.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/formats/terrain/voids.hpp"
#include "crashreel/formats/terrain/warnings.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/terrain/facets.hpp"

namespace crashreel {
namespace {

// The format is chosen by its signature where it has one, since ".asc" and ".txt" may be anything.
Survey survey_in(std::string_view bytes, const std::filesystem::path& path,
                 const TerrainOptions& options) {
  const std::string extension = extension_of(path);
  Survey survey{.file = path.string()};
  if (bytes.empty()) throw Error({survey.file}, "the file is empty", "Copy or export it again.");
  if (is_ply(bytes)) {
    read_ply(bytes, survey);
  } else if (extension == ".tif" || extension == ".tiff") {
    read_geotiff(bytes, survey);
  } else if (extension == ".xml" || without_byte_order_mark(bytes).starts_with('<')) {
    read_landxml(bytes, options.surface, survey);
  } else if (extension == ".dxf" || extension == ".dwg") {
    read_dxf_survey(options, survey);
  } else if (extension == ".obj") {
    read_obj(bytes, survey);
  } else if (is_esri_grid(bytes)) {
    read_esri_grid(bytes, survey);
  } else {
    read_point_table(bytes, options.order, survey);
  }
  if (survey.faces.empty()) drop_void_points(survey);
  return survey;
}

Survey read_survey_file(const std::filesystem::path& path, const TerrainOptions& options) {
  const InputFile file(path, options.named_at);
  try {
    return survey_in(file.bytes(), path, options);
  } catch (const Error&) {
    // The extension is checked only after reading fails, since a table of points or an ESRI grid
    // may have any name.
    if (!is_esri_grid(file.bytes())) refuse_other_survey_format(path, "terrain");
    throw;
  }
}

// Breaklines are in the terrain's units and coordinate system, unless their file states its own.
void convert_breaklines(Survey& lines, const TerrainOptions& options, const Terrain& terrain) {
  // Drawings often state the wrong unit, so a unit given for the terrain overrides theirs too.
  if (lines.units_may_be_overruled && options.unit) lines.units.plan = options.unit;
  const bool to_metres = options.fallback_unit.has_value();
  if (terrain.converted && !terrain.stated.degrees && lines.units.system.empty()) {
    lines.units = terrain.stated;
  }
  Terrain own;
  convert_survey(
      lines, {.fallback_unit = to_metres ? terrain.unit : std::nullopt, .map = terrain.map}, own);
  if (to_metres || lines.units_may_be_overruled || !own.unit || !terrain.unit) return;
  const double plan = *own.unit / *terrain.unit;
  const Vec3 scale(
      plan, plan,
      own.height_unit.value_or(*own.unit) / terrain.height_unit.value_or(*terrain.unit));
  for (Breakline& line : lines.breaklines) {
    for (Vec3& point : line) point = point.cwiseProduct(scale);
  }
}

void note_if_astray(Survey& lines, const std::vector<Vec3>& surveyed) {
  const Box2 survey = plan_box(surveyed);
  Box2 reach;
  for (const Breakline& line : lines.breaklines) reach.extend(plan_box(line));
  if (survey.isEmpty() || survey.intersects(reach)) return;
  lines.note(0, "every line lies off the survey; check that both have the same units and origin");
}

std::vector<Breakline> given_breaklines(const std::vector<Vec3>& surveyed,
                                        const TerrainOptions& options, Terrain& terrain) {
  std::vector<Breakline> lines = options.breaklines;
  for (const std::filesystem::path& path : options.breakline_files) {
    Survey survey = read_survey_file(path, {.unit = options.unit, .named_at = options.named_at});
    if (survey.breaklines.empty()) {
      throw Error({survey.file}, "there are no lines in this file of breaklines",
                  "Give a DXF drawing of polylines, or LandXML with breaklines.");
    }
    convert_breaklines(survey, options, terrain);
    note_if_astray(survey, surveyed);
    const bool has_heights = std::ranges::any_of(survey.breaklines, [](const Breakline& line) {
      return std::ranges::any_of(line, [](const Vec3& point) { return point.z() != 0; });
    });
    for (Breakline& line : survey.breaklines) {
      for (Vec3& point : line) point.z() = has_heights ? point.z() : std::nan("");
      lines.push_back(std::move(line));
    }
    terrain.files.push_back(path);
    terrain.notes.insert(terrain.notes.end(), survey.notes.begin(), survey.notes.end());
  }
  return lines;
}

Tin keep_faces(Survey& survey, const Vec3& scale) {
  merge_repeats(survey, scale);
  Tin tin = make_tin(std::move(survey.points), std::move(survey.faces), {survey.file});
  if (survey.gridded) return tin;
  Vec3 facing = Vec3::Zero();
  for (std::size_t face = 0; face < tin.triangles.size(); ++face)
    facing += facet_normal(tin, face).cwiseAbs();
  if (facing.y() > 3 * facing.z()) {
    survey.note(0, "most faces look along y, so the mesh may have y up; export it with z up");
  }
  return tin;
}

Tin triangulate_points(Survey& survey, const Vec3& scale, TinMethod method) {
  survey.faces = std::vector<Triangle>();
  // The breaklines' points join the survey's, so that they are checked in the same way.
  for (const Breakline& line : survey.breaklines) {
    for (const Vec3& point : line) {
      if (std::isnan(point.z())) continue;
      survey.gridded = false;
      survey.lines.resize(survey.points.size());
      survey.add_point(point, 0);
    }
  }
  merge_repeats(survey, scale);
  return (method == TinMethod::greedy ? greedy : delaunay)(std::move(survey.points),
                                                           survey.breaklines, {survey.file});
}

std::string terrain_summary(const Survey& survey, const Terrain& terrain,
                            const std::string& method) {
  std::string units = "units " + (terrain.unit ? length_unit_name(*terrain.unit) : "not stated");
  if (terrain.height_unit) units += ", height units " + length_unit_name(*terrain.height_unit);
  return located({survey.file},
                 fmt::format("{}, {}: {} points, {} {} triangles", survey.kind, units,
                             terrain.tin.points.size(), terrain.tin.triangles.size(), method));
}

// `converted_by` is given for a survey that has been converted already.
Terrain terrain_of(Survey survey, const TerrainOptions& options, Terrain terrain,
                   const std::optional<Vec3>& converted_by = {}) {
  const Vec3 scale = converted_by ? *converted_by : convert_survey(survey, options, terrain);
  const std::vector<Breakline> given = given_breaklines(survey.points, options, terrain);
  const bool own_faces = !survey.faces.empty() && !options.method && given.empty();
  if (!survey.faces.empty() && !own_faces && !survey.gridded) {
    survey.note(0, "the file's own faces were set aside, and its points triangulated again");
  }
  survey.breaklines.insert(survey.breaklines.end(), given.begin(), given.end());
  const TinMethod method = options.method.value_or(TinMethod::delaunay);
  terrain.tin = own_faces ? keep_faces(survey, scale) : triangulate_points(survey, scale, method);
  if (terrain.tin.triangles.empty()) {
    throw Error(
        survey.in_metres ? options.named_at : Source{survey.file},
        fmt::format("the terrain's {} points make no triangle in plan", terrain.tin.points.size()),
        "Give at least three points that are not in one line, with x east, y north and z up.");
  }

  const bool mixed = !options.fallback_unit && terrain.unit && terrain.height_unit;
  note_lone_points(terrain.tin, scale, mixed ? *terrain.height_unit / *terrain.unit : 1, survey);
  const char* const made = own_faces                     ? "given"
                           : method == TinMethod::greedy ? "greedy"
                                                         : "Delaunay";
  survey.notes.insert(survey.notes.begin(), terrain_summary(survey, terrain, made));
  terrain.notes.insert(terrain.notes.begin(), survey.notes.begin(), survey.notes.end());
  terrain.files.insert(terrain.files.end(), survey.side_files.begin(), survey.side_files.end());
  return terrain;
}

}  // namespace

TinMethod tin_method(const std::string& name, const Source& source) {
  if (folded(name) == "delaunay") return TinMethod::delaunay;
  if (folded(name) == "greedy") return TinMethod::greedy;
  throw Error(source, excerpt(name) + " is not a method of triangulation",
              "Use delaunay or greedy.");
}

Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options) {
  if (is_scan(path, !options.order.empty())) {
    ScanSurvey scan = read_scan_survey(path, options);
    return terrain_of(std::move(scan.survey), options, std::move(scan.terrain), scan.scale);
  }
  return terrain_of(read_survey_file(path, options), options, {.files = {path}});
}

Terrain terrain_from_points(std::vector<Vec3> points, const TerrainOptions& options) {
  Survey survey{.file = options.named_at.file,
                .kind = "terrain points",
                .points = std::move(points),
                .in_metres = true};
  // The units still say what files of breaklines are in.
  TerrainOptions with_unit = options;
  with_unit.fallback_unit = options.fallback_unit.value_or(1);
  return terrain_of(std::move(survey), with_unit, {});
}

}  // namespace crashreel
