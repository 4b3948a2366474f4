#include <fmt/core.h>

#include <cmath>

#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/decks/object_motion.hpp"
#include "crashreel/formats/decks/surface_keys.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/scenes/roads/surface_colors.hpp"
#include "crashreel/scenes/roadside/markings.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

std::vector<Vec2> places_of(const Value& line) { return each(line, &Value::place); }
std::vector<SitePoint> points_of(const Value& line) { return each(line, &Value::point); }
std::vector<Ring> rings_of(const Value& holes) { return each(holes, places_of); }
std::vector<double> lengths_of(const Value& list) { return each(list, &Value::length); }

std::array<double, 2> two_lengths(const Value& pair, const std::string& form) {
  const std::vector<Value> parts = pair.list_of(2, 2, form);
  return {parts[0].length(), parts[1].length()};
}

/// Checks the table's keys, beside those that every road object has.
Fields object_fields(const Value& table, const std::string& heading,
                     std::vector<std::string> keys) {
  keys.insert(keys.end(), {"name", "label", "color", "appears"});
  return {table, heading, keys};
}

template <class Spec>
void add_layout_object(const Fields& fields, Spec spec, std::vector<Spec>& specs) {
  if constexpr (requires { spec.name; }) fields.read("name", spec.name, &Value::text);
  fields.read("color", spec.color, &Value::color);
  fields.read("appears", spec.appears, &Value::time);
  spec.source = fields.source();
  specs.push_back(std::move(spec));
}

// An arrow or text that is placed by its middle.
std::vector<Vec2> symbol_path(const Fields& fields, MarkingKind kind) {
  const Value& at = fields.required("at");
  if (kind < MarkingKind::text) {
    throw Error(at.source(), "a line, a crosswalk or a give-way line has no `at`",
                "Give its path.");
  }
  double heading = 0;
  double length = kind == MarkingKind::text ? 2.4 : 4;
  fields.read("heading", heading, &Value::bearing);
  fields.read("length", length, &Value::length);
  const Vec2 half = Eigen::Rotation2Dd(heading) * Vec2(length / 2, 0);
  return {at.place() - half, at.place() + half};
}

// A bare number on a site that is measured in feet is a speed limit in miles an hour.
std::string sign_face(const Value& face) {
  const bool in_feet = std::abs(face.origin->conventions.unit - foot) < 1e-3;
  return face.kind == Value::Kind::number && in_feet ? face.text() + " mph" : face.text();
}

SignalChange signal_change(const Value& pair, Traffic traffic) {
  const std::vector<Value> parts =
      pair.list_of(2, 2, R"(a list of [time, state], such as [[0, "green"], [4, "amber"]])");
  const std::optional<SignalState> state = parse_signal_state(parts[1].text(), traffic);
  if (!state) {
    parts[1].reject(
        "names such as red",
        "Use red, red-amber, amber, green, dark or unknown, or one like flashing-amber, "
        "green-left or red+green-right.");
  }
  return {parts[0].time(), *state};
}

/// A width, or true for a usual one.
double strip_width(const Value& value) {
  constexpr double usual = 2;
  if (value.written == "true" || value.written == "false") return value.boolean() ? usual : 0;
  return value.length();
}

}  // namespace

void read_road(const Value& table, SiteDraft& site) {
  const Fields fields =
      object_fields(table, "[[road]]",
                    {"path", "lanes", "lane_width", "shoulder", "radius", "corner_radius",
                     "center_line", "center_color", "sidewalk", "median", "surface"});
  RoadSpec road{.path = places_of(fields.required("path"))};
  if (const Value* lanes = fields["lanes"]) {
    const std::vector<Value> counts =
        lanes->list_of(1, 2, "a number, or [along the path, against it]");
    road.lanes = counts[0].count();
    if (counts.size() == 2) road.lanes_each_way = {road.lanes, counts[1].count()};
  }
  fields.read("sidewalk", road.sidewalk, strip_width);
  fields.read("median", road.median, strip_width);
  fields.read("lane_width", road.lane_width, &Value::length);
  fields.read("shoulder", road.shoulder, &Value::length);
  fields.read("radius", road.radius, &Value::length);
  fields.read("corner_radius", road.corner_radius, &Value::length);
  fields.choose<RoadLine>("center_line", road.center_line, road_line_names);
  fields.read("center_color", road.center_color, &Value::color);
  fields.choose<SurfaceKind>("surface", road.surface, surface_names);
  road.color = usual_color(road.surface);
  add_layout_object(fields, std::move(road), site.spec.layout.roads);
}

void read_marking(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(
      table, "[[marking]]", {"path", "width", "dash", "kind", "text", "at", "heading", "length"});
  MarkingSpec marking{.kind = fields["text"] != nullptr ? MarkingKind::text : MarkingKind::line};
  fields.choose<MarkingKind>("kind", marking.kind, marking_kind_names);
  const bool is_text = marking.kind == MarkingKind::text;
  if (is_text) marking.text = fields.required("text").text();
  const Value* place = fields.one_of({"path", "at"});
  const bool by_middle = place != nullptr && place == fields["at"];
  marking.path = by_middle ? symbol_path(fields, marking.kind) : places_of(fields.required("path"));
  refuse_without(fields, "text", is_text, R"(kind = "text")");
  refuse_without(fields, "heading", by_middle, "`at`");
  refuse_without(fields, "length", by_middle, "`at`");
  fields.read("width", marking.width, &Value::length);
  if (const Value* dash = fields["dash"]) marking.dash = two_lengths(*dash, "[on, off]");
  add_layout_object(fields, std::move(marking), site.spec.layout.markings);
}

void read_area(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(table, "[[area]]", {"outline", "holes", "surface"});
  AreaSpec area{.outline = places_of(fields.required("outline"))};
  fields.read("holes", area.holes, rings_of);
  read_surface(fields, "surface", area.surface, area.color);
  add_layout_object(fields, std::move(area), site.spec.layout.areas);
}

void read_solid(const Value& table, SiteDraft& site) {
  const Fields fields =
      object_fields(table, "[[solid]]", {"outline", "holes", "height", "storeys"});
  SolidSpec solid{.outline = points_of(fields.required("outline"))};
  fields.read("storeys", solid.storeys, &Value::count);
  solid.height *= std::max(solid.storeys, 1);
  fields.read("height", solid.height, &Value::length);
  fields.read("holes", solid.holes, rings_of);
  add_layout_object(fields, std::move(solid), site.spec.layout.solids);
}

void read_barrier(const Value& table, SiteDraft& site) {
  const Fields fields =
      object_fields(table, "[[barrier]]",
                    with_barrier_motion_keys({"path", "profile", "facing", "height", "width"}));
  BarrierSpec barrier{.path = points_of(fields.required("path"))};
  if (const Value* profile = fields["profile"]; profile && profile->kind == Value::Kind::list) {
    barrier.section = each(*profile, [](const Value& corner) {
      const auto [offset, height] = two_lengths(corner, "[offset, height]");
      return Vec2(offset, height);
    });
    if (barrier.section.empty()) profile->reject("a name or a section", "Give it some corners.");
  } else {
    fields.choose<BarrierProfile>("profile", barrier.profile, barrier_profile_names);
  }
  fields.read("height", barrier.height, &Value::length);
  fields.read("width", barrier.width, &Value::length);
  fields.choose<bool>("facing", barrier.faces_left, std::array{"right", "left"});
  barrier.motion = read_barrier_motion(fields, site.log);
  add_layout_object(fields, std::move(barrier), site.spec.layout.barriers);
}

void read_ramp(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(table, "[[ramp]]", {"path", "width", "heights"});
  RampSpec ramp{.path = points_of(fields.required("path"))};
  fields.read("width", ramp.width, &Value::length);
  fields.read("heights", ramp.heights, lengths_of);
  add_layout_object(fields, std::move(ramp), site.spec.layout.ramps);
}

void read_prop(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(
      table, "[[prop]]",
      with_prop_tape_keys({"kind", "at", "heading", "height", "face", "shape", "along", "every"}));
  PropSpec prop{.kind = fields["face"] != nullptr ? PropKind::sign : PropKind::pole};
  if (const Value* place = fields.one_of({"at", "along"});
      place != nullptr && place == fields["along"]) {
    prop.along = points_of(*place);
    if (prop.along.empty()) place->reject("a path", "Give at least two points.");
    prop.every = fields.required("every").length();
  } else {
    prop.at = fields.required("at").point();
  }
  refuse_without(fields, "tape", prop.along.empty(), "`at`");
  refuse_without(fields, "every", !prop.along.empty(), "`along`");
  fields.read("face", prop.face, sign_face);
  fields.choose<SignShape>("shape", prop.shape,
                           std::array{"rectangle", "diamond", "circle", "triangle"});
  fields.choose<PropKind>("kind", prop.kind, prop_kind_names);
  fields.read("heading", prop.heading, &Value::bearing);
  fields.read("height", prop.height, &Value::length);
  prop.tape = read_prop_tape(fields, site.log);
  add_layout_object(fields, std::move(prop), site.spec.layout.props);
}

void read_signal(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(
      table, "[[signal]]", {"at", "heading", "arm", "height", "stop_line", "states", "cycle"});
  SignalSpec signal{.at = fields.required("at").point()};
  fields.read("heading", signal.heading, &Value::bearing);
  fields.read("arm", signal.arm, &Value::length);
  fields.read("height", signal.height, &Value::length);
  fields.read("stop_line", signal.stop_line, points_of);
  fields.read("cycle", signal.cycle, &Value::number);
  if (const Value* states = fields["states"]) {
    signal.states = each(
        *states, [&](const Value& pair) { return signal_change(pair, site.spec.layout.traffic); });
  }
  add_layout_object(fields, std::move(signal), site.spec.layout.signals);
}

void read_polyline(const Value& table, SiteDraft& site) {
  const Fields fields = object_fields(table, "[[polyline]]", {"points", "closed"});
  PolylineSpec line{.points = points_of(fields.required("points"))};
  fields.read("closed", line.closed, &Value::boolean);
  add_layout_object(fields, std::move(line), site.spec.layout.polylines);
}

void read_zone(const Value& table, SiteDraft& site) {
  const Fields fields(table, "[[zone]]", {"name", "label", "outline", "holes"});
  ZoneSpec zone{.outline = places_of(fields.required("outline")), .source = fields.source()};
  fields.read("name", zone.name, &Value::text);
  fields.read("holes", zone.holes, rings_of);
  site.spec.layout.zones.push_back(std::move(zone));
}

}  // namespace crashreel
