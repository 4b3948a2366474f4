#include "crashreel/formats/pictures/dxf_plan.hpp"

#include <fmt/format.h>
#include <glib.h>

#include <algorithm>
#include <cmath>

#include "crashreel/formats/pictures/content_digest.hpp"
#include "crashreel/formats/pictures/provenance_reader.hpp"
#include "crashreel/formats/terrain/dxf_units.hpp"
#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"

namespace crashreel {
namespace {

struct CadLayer {
  const char* name;
  int color;  ///< Its number in AutoCAD's palette.
};

/// One for each `PlanLayer`, and then one for each `PlanLabelKind`.
constexpr std::array<CadLayer, 29> cad_layers{{
    {"AREAS", 9},           {"ROADS", 8},       {"CONTOURS", 33},   {"CONTOURS-MAJOR", 34},
    {"MARKINGS", 2},        {"SWEPT-PATHS", 4}, {"TYRE-MARKS", 8},  {"RAMPS", 32},
    {"OVERHANGS", 9},       {"SOLIDS", 7},      {"BARRIERS", 7},    {"PROPS", 7},
    {"LINES", 7},           {"ZONES", 3},       {"PATH-WHEELS", 4}, {"VEHICLES", 5},
    {"WHEELS", 8},          {"HEADINGS", 5},    {"PATH-CG", 1},     {"SIGHT-LINES", 30},
    {"EVENTS", 6},          {"CONTACTS", 1},    {"DIMENSIONS", 7},  {"LEADERS", 7},
    {"TEXT-DIMENSIONS", 7}, {"TEXT-LABELS", 7}, {"TEXT-EVENTS", 6}, {"TEXT-TIMES", 7},
    {"TEXT-NAMES", 7},
}};
constexpr std::size_t first_text_layer = static_cast<std::size_t>(PlanLayer::leader) + 1;
static_assert(cad_layers.size() == first_text_layer + 5);

/// Escapes all but plain ASCII, and the characters that start CAD's own control sequences.
std::string cad_text(const std::string& text) {
  constexpr std::size_t longest = 240;
  const std::string valid = printable(text);
  std::string out;
  for (const char* at = valid.c_str(); *at != 0 && out.size() < longest;
       at = g_utf8_find_next_char(at, nullptr)) {
    const gunichar code = g_utf8_get_char(at);
    const bool plain = code < 127 && !(code == '%' && at[1] == '%') && code != '^' && code != '\\';
    out += plain ? std::string(1, *at) : fmt::format("\\U+{:04X}", code > 0xffff ? 0xfffd : code);
  }
  return out;
}

/// The value of $INSUNITS.
int cad_unit_code(double unit) {
  for (const auto& [code, metres] : dxf_units) {
    if (std::abs(unit / metres - 1) < 1e-8) return code;
  }
  return 0;
}

struct CadWriter {
  double unit;
  std::string out{};

  template <class Value>
  void group(int code, const Value& value) {
    fmt::format_to(std::back_inserter(out), "{}\n{}\n", code, value);
  }

  void length(int code, double metres) { group(code, fmt::format("{:.4f}", metres / unit)); }

  /// `code` is that of x.
  void point(int code, const Vec2& place, double height = 0) {
    length(code, place.x());
    length(code + 10, place.y());
    length(code + 20, height);
  }

  void open(const char* kind, const char* name) {
    group(0, kind);
    group(2, name);
  }

  void entity(const char* kind, std::size_t layer) {
    group(0, kind);
    group(8, cad_layers.at(layer).name);
  }

  void header(const Box2& extent) {
    open("SECTION", "HEADER");
    group(9, "$ACADVER");
    group(1, "AC1009");
    group(9, "$INSUNITS");
    group(70, cad_unit_code(unit));
    if (!extent.isEmpty()) {
      group(9, "$EXTMIN");
      point(10, extent.min());
      group(9, "$EXTMAX");
      point(10, extent.max());
    }
    group(0, "ENDSEC");
  }

  void tables() {
    open("SECTION", "TABLES");
    open("TABLE", "LTYPE");
    group(70, 1);
    open("LTYPE", "CONTINUOUS");
    out += "70\n0\n3\nSolid line\n72\n65\n73\n0\n40\n0.0\n0\nENDTAB\n";
    open("TABLE", "LAYER");
    group(70, cad_layers.size());
    for (const auto& [name, color] : cad_layers) {
      open("LAYER", name);
      group(70, 0);
      group(62, color);
      group(6, "CONTINUOUS");
    }
    group(0, "ENDTAB");
    group(0, "ENDSEC");
  }

  void path(const Path& line, std::size_t layer, double height) {
    if (line.points.empty()) return;
    if (line.points.size() == 1) {
      entity("POINT", layer);
      point(10, line.points.front());
      return;
    }
    entity("POLYLINE", layer);
    group(66, 1);
    point(10, Vec2::Zero(), height);
    group(70, line.closed ? 1 : 0);
    for (const Vec2& corner : line.points) {
      entity("VERTEX", layer);
      point(10, corner, height);
    }
    entity("SEQEND", layer);
  }

  void label(const PlanLabel& words, double height) {
    Vec2 at = place_for_cad(words, height);
    for (const std::string& line : words.lines) {
      entity("TEXT", first_text_layer + static_cast<std::size_t>(words.kind));
      point(10, at);
      length(40, height);
      group(1, cad_text(line));
      if (words.angle != 0) group(50, fmt::format("{:.4f}", degrees(words.angle)));
      group(72, 4);  // Centred both ways on the second point.
      point(11, at);
      at.y() -= 1.6 * height;
    }
  }
};

}  // namespace

std::string encode_dxf(const PlanContent& plan, double unit, double text_height,
                       std::string_view provenance) {
  constexpr std::size_t comment_length = 200;
  CadWriter writer{unit};
  if (!provenance.empty()) writer.out = dxf_provenance_mark;
  for (std::size_t i = 0; i < provenance.size(); i += comment_length) {
    writer.group(999, provenance.substr(i, comment_length));
  }
  Box2 extent;
  for (const PlanItem& item : plan.items) extent.extend(bounds_of(item.paths));
  writer.header(extent);
  writer.tables();
  writer.open("SECTION", "ENTITIES");
  for (const PlanItem& item : plan.items) {
    for (const Path& path : item.paths) {
      writer.path(path, static_cast<std::size_t>(item.layer), item.height);
    }
  }
  for (const PlanLabel& label : plan.labels) writer.label(label, text_height);
  writer.group(0, "ENDSEC");
  writer.group(0, "EOF");
  return with_content_digest(std::move(writer.out));
}

}  // namespace crashreel
