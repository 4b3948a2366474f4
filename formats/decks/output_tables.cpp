#include "crashreel/formats/decks/output_tables.hpp"

#include <fmt/core.h>

#include <cmath>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/roadside/checks.hpp"

namespace crashreel {
namespace {

constexpr int longest_side = 16384;
constexpr std::size_t most_instants = 400;
constexpr std::size_t most_plots = 100;
constexpr std::size_t most_panels = 12;
/// Slow motion at one instant starts this long before it and ends this long after.
constexpr double slow_margin = 0.5;

double positive(const Value& value) {
  if (value.number() <= 0) value.reject("above zero", "Give a positive number.");
  return value.number();
}

double frame_rate(const Value& value) {
  if (positive(value) < 0.0001) value.reject("at least 0.0001", "Raise --speed for fewer frames.");
  return value.number();
}

Size read_size(const Value& value) {
  const std::string text = value.kind == Value::Kind::list && value.items.size() == 2
                               ? fmt::format("{}x{}", value.items[0].text(), value.items[1].text())
                               : value.text();
  std::vector<double> sides;
  for (const std::string_view word : words_of(text, "xX")) {
    sides.push_back(parse_number(word).value_or(0));
  }
  const auto is_count = [](double side) { return side >= 1 && side == std::floor(side); };
  if (sides.size() != 2 || !is_count(sides[0]) || !is_count(sides[1])) {
    value.reject("a width and a height in pixels", "Write it as 1920x1080.");
  }
  if (sides[0] > longest_side || sides[1] > longest_side) {
    throw Error(value.source(), fmt::format("the size {} is too large", text),
                fmt::format("Each side may be up to {} pixels.", longest_side));
  }
  return {static_cast<int>(sides[0]), static_cast<int>(sides[1])};
}

SlowMotion read_slow_motion(const Fields& fields, const SceneLookup& lookup) {
  const Value& when = fields.required("slow");
  const std::vector<Value> ends = when.list_of(1, 2, "an instant or [from, to]");
  const double margin = ends.size() == 1 ? slow_margin : 0;
  SlowMotion slow{.from = lookup.time(ends.front()) - margin,
                  .to = lookup.time(ends.back()) + margin};
  if (slow.to <= slow.from) when.reject("[from, to]", "Put the earlier time first.");
  fields.read("slow_speed", slow.speed, positive);
  return slow;
}

void check_span(const Fields& fields, const OutputSettings& output, const Scene& scene) {
  const double from = output.from.value_or(scene.start());
  const double to = output.to.value_or(scene.end());
  if (from <= to || (scene.vehicles.empty() && !(output.from && output.to))) return;
  throw Error(
      fields.required(output.from ? "from" : "to").source(),
      fmt::format("the start, {:.10g} s, is after the end, {:.10g} s", from, to),
      fmt::format("The tapes run from {:.10g} s to {:.10g} s.", scene.start(), scene.end()));
}

/// 200, or "1:200".
double read_scale(const Value& value) {
  const std::string text = value.text();
  const std::vector<std::string_view> parts = words_of(text, ":");
  const auto part = [&](std::size_t index) { return parse_number(parts[index]).value_or(0); };
  const double scale = parts.size() == 1 ? part(0) : parts.size() == 2 ? part(1) / part(0) : 0;
  if (!(scale >= 1 && scale <= 1e7)) {
    value.reject("from 1:1 to 1:10000000", "Write it as 1:200.");
  }
  return scale;
}

/// "cfc60", "CFC 60" or 60.
std::optional<double> read_filter(const Value& value) {
  std::string text = value.text();
  if (folded(text) == "none") return std::nullopt;
  if (folded(text.substr(0, 3)) == "cfc") text.erase(0, text.find_first_not_of(" _-", 3));
  const double cfc = parse_number(text).value_or(0);
  if (!(cfc >= 0.01 && cfc <= 1e5)) {
    value.reject("a channel frequency class", "Write it as cfc60, cfc180 or cfc1000.");
  }
  return cfc;
}

std::vector<std::string> read_channel_list(const Value& value, std::size_t most) {
  if (value.list().size() > most)
    value.reject(fmt::format("at most {} names", most), "Name fewer.");
  return each(value, &Value::text);
}

void read_plan_keys(const Fields& fields, FigureSettings& figure) {
  fields.read("swept", figure.swept, &Value::boolean);
  if (const Value* stretch = fields["stretch"]) figure.stretch = stretch->number_in(1, 100);
  const Value* rotate = fields["rotate"];
  if (rotate == nullptr) return;
  if (rotate->is_number()) {
    figure.rotate = radians(rotate->number_in(-360, 360));
  } else if (folded(rotate->text()) == "auto") {
    figure.rotate_to_fit = true;
  } else {
    rotate->reject("auto or an angle", "Give degrees anticlockwise; 0 keeps +y up the page.");
  }
}

std::string printed_text(const Value& value) {
  constexpr std::size_t longest = 1000;
  if (value.text().size() > longest) {
    throw Error(value.source(), fmt::format("this text is longer than {} bytes", longest),
                "Shorten it, or give `notes` as a list of paragraphs.");
  }
  return value.text();
}

void read_user_text(const Fields& fields, FigureSettings& figure) {
  if (const Value* rows = fields["row"]) {
    for (const Value& table : as_list(*rows).list_of(0, 100, "at most 100 rows")) {
      const Fields row(table, "[[figure.row]]", {"label", "value"});
      figure.rows.push_back(
          {printed_text(row.required("label")), printed_text(row.required("value"))});
    }
  }
  if (const Value* notes = fields["notes"]) {
    for (const Value& note : as_list(*notes).list_of(0, 20, "at most 20 paragraphs")) {
      figure.notes.push_back(printed_text(note));
    }
  }
}

// One point, a list of them, or text in which semicolons separate them.
std::vector<Vec3> read_probes(const Value& given) {
  constexpr std::size_t most_probes = 10'000;
  Value list = as_list(given);
  if (given.kind == Value::Kind::text) {
    list.items.clear();
    for (const std::string_view point : words_of(given.written, ";")) {
      list.items.push_back(
          {given.kind, given.key, std::string(point), 0, {}, given.origin, given.line});
    }
  } else if (!list.items.empty() && list.items.front().is_number()) {
    list.items = {given};
  }
  std::vector<Vec3> probes;
  for (const Value& point : list.list_of(0, most_probes, "at most 10000 points")) {
    probes.push_back(point.point_in_space());
    check_point({in_plan(probes.back()), probes.back().z()}, point.source());
  }
  return probes;
}

}  // namespace

OutputSettings read_untimed_output(const Fields& fields) {
  OutputSettings output;
  fields.read("size", output.size, read_size);
  fields.choose<Style>("style", output.style, std::array{"shaded", "hidden-line", "wireframe"});
  fields.choose<Quality>("quality", output.quality, std::array{"draft", "standard", "best"});
  fields.choose<LongGaps>("gaps", output.gaps, std::array{"skip", "keep"});
  fields.read("bare", output.bare, &Value::boolean);
  fields.choose<DisplayUnits>("display_units", output.display.units, display_unit_names);
  fields.choose<bool>("display_axes", output.display.sae_axes, std::array{"iso", "sae"});
  fields.read("filter", output.display.filter, read_filter);
  if (const Value* panels = fields["panels"])
    output.panels = read_channel_list(*panels, most_panels);
  fields.read("probes", output.probes, read_probes);
  fields.read("fps", output.fps, frame_rate);
  fields.read("speed", output.speed, positive);
  return output;
}

OutputSettings read_output(const Fields& fields, const SceneLookup& lookup) {
  const auto time = [&](const Value& when) { return lookup.time(when); };
  OutputSettings output = read_untimed_output(fields);
  fields.read("time", output.time, time);
  fields.read("from", output.from, time);
  fields.read("to", output.to, time);
  fields.read("countdown", output.display.countdown, time);
  fields.read("zero", output.display.zero, time);
  if (fields["slow"] || fields["slow_speed"]) output.slow = read_slow_motion(fields, lookup);
  check_span(fields, output, lookup.scene);
  return output;
}

FigureSettings read_figure_table(const Value& table, const SceneLookup& lookup) {
  const Fields fields(
      table, "[figure]",
      {"times", "every", "count", "paper", "orientation", "dpi", "scale", "contour_interval",
       "north", "swept", "rotate", "stretch", "row", "notes", "plots"});
  FigureSettings figure;
  if (const Value* instants = fields.one_of({"times", "every", "count"})) {
    if (instants->key == "every") figure.every = positive(*instants);
    if (instants->key == "count") figure.count = instants->count_in(1, most_instants);
    if (instants->key == "times") {
      for (const Value& when : instants->list_of(1, most_instants, "from 1 to 400 instants")) {
        figure.times.push_back(lookup.time(when));
      }
    }
  }
  fields.choose<Paper>("paper", figure.paper, paper_names);
  fields.choose<Orientation>("orientation", figure.orientation, orientation_names);
  if (const Value* dpi = fields["dpi"]) figure.dpi = dpi->number_in(10, 2400);
  fields.read("scale", figure.scale, read_scale);
  if (const Value* interval = fields["contour_interval"]) {
    figure.contour_interval = positive(*interval) * interval->origin->conventions.unit;
  }
  figure.north = lookup.scene.site->light.north;
  fields.read("north", figure.north, &Value::bearing);
  read_plan_keys(fields, figure);
  read_user_text(fields, figure);
  if (const Value* plots = fields["plots"]) {
    figure.plots = read_channel_list(*plots, most_plots);
  }
  return figure;
}

}  // namespace crashreel
