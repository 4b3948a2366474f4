#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/terrain/dxf.hpp"
#include "crashreel/formats/terrain/survey.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"

namespace crashreel {
namespace {

bool is_flat(const Polyline& line) {
  return std::ranges::all_of(line.points, [](const Vec3& point) { return point.z() == 0; });
}

// Plan linework lies at z = 0. If all other heights are well above or below 0, it is not a contour,
// and is dropped.
void drop_plan_linework(Dxf& dxf, Survey& survey) {
  Box3 levels = bounding_box(survey.points);
  for (const Polyline& line : dxf.lines) {
    if (!is_flat(line)) levels.extend(bounding_box(line.points));
  }
  const auto flat = std::ranges::count_if(dxf.lines, is_flat);
  const bool has_heights = levels.min().z() < 0 || levels.max().z() > 0;
  if (flat == 0 || !has_heights) return;
  const bool apart = std::max(levels.min().z(), -levels.max().z()) > 1.01 * levels.sizes().z();
  if (apart) std::erase_if(dxf.lines, is_flat);
  if (apart || dxf.faces.empty()) {
    survey.note(0, fmt::format("lines at z = 0 ({}) were {}", flat,
                               apart ? "left out, as having no heights" : "taken as contours"));
  }
}

// A few faces on a small part of the survey are a symbol, such as a pole or a manhole's cover.
void drop_symbol_faces(Dxf& dxf, Survey& survey) {
  constexpr std::size_t most_faces_of_symbols = 200;
  if (dxf.faces.empty() || dxf.faces.size() > most_faces_of_symbols) return;
  double covered = 0;
  for (const auto& [a, b, c] : dxf.faces)
    covered += std::abs(cross(in_plan(b - a), in_plan(c - a))) / 2;
  Box2 surveyed;
  for (const Vec3& point : dxf.points) {
    if (point.z() != 0) surveyed.extend(in_plan(point));
  }
  for (const Polyline& line : dxf.lines) {
    if (is_flat(line)) continue;
    for (const Vec3& point : line.points) surveyed.extend(in_plan(point));
  }
  if (surveyed.isEmpty() || covered >= 0.01 * surveyed.volume()) return;
  survey.note(0, fmt::format("faces ({}) that cover under 1% of the survey were left out",
                             dxf.faces.size()));
  dxf.faces.clear();
}

}  // namespace

void read_dxf_survey(const TerrainOptions& options, Survey& survey) {
  Dxf dxf = read_dxf(survey.file, options.named_at, options.unit);
  if (dxf.points.empty() && dxf.lines.empty() && dxf.faces.empty() && !dxf.notes.empty()) {
    throw Error(dxf.notes.front() + ", and nothing else is in the drawing",
                "Explode the surface to 3D faces before exporting it, or export it as LandXML.");
  }
  survey.kind = "DXF";
  survey.units.plan = dxf.unit;
  // A drawing keeps its template's unit unless someone changes it.
  survey.units_may_be_overruled = true;
  survey.notes = std::move(dxf.notes);
  drop_symbol_faces(dxf, survey);
  if (!dxf.faces.empty()) {
    survey.points.reserve(3 * dxf.faces.size());
    for (const auto& face : dxf.faces) {
      const auto first = static_cast<std::uint32_t>(survey.points.size());
      survey.points.insert(survey.points.end(), face.begin(), face.end());
      survey.faces.push_back({first, first + 1, first + 2});
    }
  } else {
    for (std::size_t i = 0; i < dxf.points.size(); ++i)
      survey.add_point(dxf.points[i], dxf.point_lines[i]);
  }
  drop_plan_linework(dxf, survey);
  for (Polyline& line : dxf.lines) survey.breaklines.push_back(std::move(line.points));
}

}  // namespace crashreel
