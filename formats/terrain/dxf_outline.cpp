#include "crashreel/formats/terrain/dxf_outline.hpp"

#include <fmt/compile.h>
#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/dxf_curves.hpp"
#include "crashreel/formats/terrain/dxf_units.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {
namespace {

constexpr double chord_tolerance = 0.005;  // In metres.

DxfGroup take_dxf_group(std::string_view& text, std::size_t line, const std::string& file) {
  if (text.empty())
    throw Error({file, line - 1}, "the drawing is cut short: it has no EOF", dxf_cure);
  const std::string_view word = take_line(text);
  const std::optional<double> code = parse_number(word);
  if (!code || std::abs(*code) > 9999) {
    throw Error({file, line}, excerpt(word) + " is not a DXF group code", dxf_cure);
  }
  const std::string_view value = trimmed(take_line(text));
  // GDAL would end the line at a zero byte or a carriage return, and might then hang.
  if (value.find('\0') != value.npos || value.find('\r') != value.npos) {
    throw Error({file, line + 1}, "the line holds a null or a stray carriage return", dxf_cure);
  }
  return {static_cast<int>(*code), value, line + 1};
}

std::optional<double> unit_of_insunits(double code) {
  for (const auto& [listed, metres] : dxf_units) {
    if (code == listed) return metres;
  }
  return {};
}

bool is_shaped_by_gdal(std::string_view kind) {
  static const std::vector<std::string_view> kinds =
      words_of("POINT 3DFACE LINE POLYLINE SOLID TRACE HATCH MLINE HELIX");
  return std::ranges::find(kinds, kind) != kinds.end();
}

DxfInsert insert_of(const DxfRecord& record) {
  // The rotation is about z alone, so that heights stay exact.
  Eigen::Affine3d in_plane(Eigen::Translation3d(record.point(10)));
  in_plane.linear().topLeftCorner<2, 2>() = Eigen::Rotation2Dd(radians(record.number(50))).matrix();
  return {record.name(2), record.plane_axes() * in_plane,
          Vec3(record.number(41, 1), record.number(42, 1), record.number(43, 1)),
          Vec2(record.number(70), record.number(71)).array().floor().max(1),
          Vec2(record.number(44), record.number(45))};
}

class DxfOutliner {
 public:
  explicit DxfOutliner(std::optional<double> true_unit) : true_unit_(true_unit) {}

  void add(const DxfRecord& record) {
    if (!polyline_.empty()) {
      if (record.kind == "VERTEX") return polyline_.push_back(record);
      add_curve(chords_of_polyline(polyline_[0], std::span(polyline_).subspan(1), tolerance()),
                polyline_[0]);
      polyline_.clear();
    }
    if (record.kind == "SECTION") {
      block_ = record.name(2) == "ENTITIES" ? &outline.model : nullptr;
    } else if (record.kind == "BLOCK") {
      block_ = &(outline.blocks[record.name(2)] = {record.point(10)});
    } else if (record.kind == "ENDSEC" || record.kind == "ENDBLK") {
      block_ = nullptr;
    } else if (record.kind == "VERTEX" || record.kind == "SEQEND") {
      if (in_polyface_mesh_) copy_for_shape(record);
      in_polyface_mesh_ = in_polyface_mesh_ && record.kind == "VERTEX";
    } else if (block_ != nullptr) {
      add_entity(record);
    } else if (record.kind == "$INSUNITS") {
      outline.unit = unit_of_insunits(record.number(70));
    } else if (record.kind == "LAYER") {
      const DxfLayer lit = record.number(62) < 0 ? DxfLayer::off : DxfLayer::on;
      const std::string name = record.name(2);
      (name == "0" ? outline.layer_zero : layers_[name]) =
          record.has_flag(1) ? DxfLayer::frozen : lit;
    }
  }

  DxfOutline outline{.flat_drawing = "0\nSECTION\n2\nENTITIES\n"};

 private:
  [[nodiscard]] DxfLayer layer_of(const DxfRecord& record) const {
    const std::string name = record.name(8);
    if (name.empty() || name == "0") return DxfLayer::inherited;
    const auto found = layers_.find(name);
    return found == layers_.end() ? DxfLayer::on : found->second;
  }

  [[nodiscard]] double tolerance() const {
    return chord_tolerance / true_unit_.value_or(outline.unit.value_or(1));
  }

  void add_curve(std::vector<Vec3> points, const DxfRecord& record) {
    points.erase(std::unique(points.begin(), points.end()), points.end());
    if (points.empty()) return;
    if (!std::ranges::all_of(points, [](const Vec3& point) { return point.allFinite(); }))
      throw Error({record.file, record.line}, "this curve is too large to work out", dxf_cure);
    curve_points_ += static_cast<double>(points.size());
    check_drawing_size(curve_points_, record.file, record.line);
    outline.curves.push_back({DxfShape::Form::line,
                              static_cast<std::uint32_t>(outline.entities.size() - 1),
                              std::move(points)});
  }

  void copy_for_shape(const DxfRecord& record) {
    const auto out = std::back_inserter(outline.flat_drawing);
    fmt::format_to(out, FMT_COMPILE("0\n{}\n5\n{}\n"), record.kind, outline.entities.size() - 1);
    for (const auto& [code, value, line] : record.groups) {
      // GDAL would take a coordinate that is no number for 0.
      if (code >= 10 && code <= 38) finite_number(value, record.file, line);
      // GDAL would also extrude a thickness into walls, which would be mistaken for the survey's
      // faces.
      if (code != 5 && code != 8 && code != 39)
        fmt::format_to(out, FMT_COMPILE("{}\n{}\n"), code, value);
    }
  }

  void add_entity(const DxfRecord& record) {
    in_polyface_mesh_ = false;
    const bool inserts = record.kind == "INSERT";
    const DxfLayer layer = layer_of(record);
    const bool invisible = record.number(60) != 0;
    const bool on_paper = record.number(67) != 0;
    if (invisible || on_paper || layer == DxfLayer::frozen ||
        (layer == DxfLayer::off && !inserts) || record.kind == "VIEWPORT" ||
        record.kind == "ATTDEF") {
      return;
    }
    block_->entities.push_back(outline.entities.size());
    DxfEntity& entity = outline.entities.emplace_back(DxfEntity{record.kind, record.line, layer});
    if (inserts) entity.insert = std::make_unique<DxfInsert>(insert_of(record));
    if (record.kind == "POLYLINE" && record.has_flag(16)) entity.kind = "polygon mesh";
    if (is_dxf_curve(entity.kind)) return add_curve(chords_of_curve(record, tolerance()), record);
    if (entity.kind == "POLYLINE" && !record.has_flag(64)) return polyline_.push_back(record);
    if (is_shaped_by_gdal(entity.kind)) copy_for_shape(record);
    in_polyface_mesh_ = entity.kind == "POLYLINE";
  }

  std::map<std::string, DxfLayer> layers_;
  DxfBlock* block_ = nullptr;
  bool in_polyface_mesh_ = false;
  std::vector<DxfRecord> polyline_;  // One that is being read, then its vertices.
  std::optional<double> true_unit_;
  double curve_points_ = 0;
};

}  // namespace

void check_drawing_size(double points, const std::string& file, std::size_t line) {
  if (points <= max_terrain_points) return;
  throw Error(
      {file, line},
      fmt::format("with its blocks and curves, the drawing has over {} points", max_terrain_points),
      "Export only the layers and the part of the site that are needed.");
}

DxfOutline outline_of_dxf(std::string_view text, const std::string& file,
                          std::optional<double> true_unit) {
  DxfOutliner outliner(true_unit);
  DxfRecord record{file};
  for (std::size_t line = 1; record.kind != "EOF"; line += 2) {
    const DxfGroup group = take_dxf_group(text, line, file);
    if (group.code != 0 && group.code != 9) {
      record.groups.push_back(group);
      continue;
    }
    outliner.add(record);
    record.kind = group.value;
    record.line = group.line;
    record.groups.clear();
  }
  outliner.outline.flat_drawing += "0\nENDSEC\n0\nEOF\n";
  return std::move(outliner.outline);
}

}  // namespace crashreel
