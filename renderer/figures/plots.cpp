#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/axis.hpp"
#include "crashreel/renderer/figures/curves.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/labels.hpp"
#include "crashreel/renderer/figures/numbers.hpp"

namespace crashreel {
namespace {

constexpr double chart_heading = 15;
constexpr double level_axis_height = 22;
constexpr double event_row = 8.5;
const Stroke event_pen{rgb(0x7a828b), 0.4, {1.5, 1.8}};

/// The clock's times, or a channel's values, at the two ends of the axis, and where those are on
/// the page.
struct LevelAxis {
  double first = 0;
  double last = 0;
  double left = 0;
  double right = 0;
  std::string title = "Time (s)";

  [[nodiscard]] double x_of(double time) const {
    return std::lerp(left, right, (time - first) / (last - first));
  }
  [[nodiscard]] std::vector<Tick> ticks() const { return ticks_along(first, last, right - left); }
};

ValueAxis upright_axis(const Chart& chart, double height) {
  const Box2 bounds = chart.bounds();
  return value_axis(chart.y, bounds.min().y(), bounds.max().y(),
                    std::clamp(height / 10.5, 2.0, 7.0));
}

std::string axis_title(const ShownChannel& channel) {
  return channel.unit.empty() ? channel.title : fmt::format("{} ({})", channel.title, channel.unit);
}

/// Such as "0.62 g at 1.25 s".
std::string peak_words(const Chart& chart, const Vec2& peak, double duration) {
  const std::string where = chart.x ? chart.x->with_unit(peak.x(), chart.x->decimals_for(peak.x()))
                                    : with_decimals(peak.x(), duration < 1 ? 3 : 2) + " s";
  return fmt::format("{} at {}", chart.y.with_unit(peak.y(), chart.y.decimals_for(peak.y())),
                     where);
}

/// Every peak has a circle, and its value where that covers no curve. Returns the label of the
/// greatest if it found no such place.
std::optional<Text> mark_peaks(Drawing& part, const Chart& chart, const Eigen::Affine2d& to_page,
                               double duration, Labeller& labeller) {
  if (chart.y.held) return std::nullopt;
  std::vector<const Curve*> curves;
  for (const Curve& curve : chart.curves) curves.push_back(&curve);
  std::ranges::stable_sort(curves, {},
                           [](const Curve* curve) { return -std::abs(curve->peak.y()); });
  if (curves.size() > most_named_vehicles) curves.resize(1);
  std::optional<Text> homeless;
  for (const Curve* curve : curves) {
    const int decimals = chart.y.decimals_for(curve->peak.y());
    if (with_decimals(curve->peak.y(), decimals) == with_decimals(0, decimals)) continue;
    Text label = label_text(peak_words(chart, curve->peak, duration));
    label.size = fine_size;
    if (chart.curves.size() > 1) label.color = curve->pen.color * 0.8F;
    const Path ring = circle_path(to_page * curve->peak, 1.7);
    part.marks.emplace_back(Shape{{ring}, white, Stroke{curve->pen.color, 0.8}});
    const bool greatest = curve == curves.front();
    const bool heading_is_full = greatest && !chart.key.empty();
    if (!labeller.add_beside({label}, ring, {1, 0}, !heading_is_full) && greatest &&
        !heading_is_full)
      homeless = label;
  }
  return homeless;
}

void add_chart(Drawing& part, const Chart& chart, const LevelAxis& axis, double top, double height,
               const std::vector<double>& event_times) {
  const Box2 frame(Vec2(axis.left, top + chart_heading), Vec2(axis.right, top + height));
  Text heading = label_text(axis_title(chart.y), frame.min() - Vec2(0, 3.5));
  heading.bold = true;
  Text caveat = fine_text(chart.y_qualifiers, heading.at);
  heading = shortened(heading, std::max(frame.sizes().x() - width_of(caveat) - 4, 30.0));
  caveat.at.x() = bounds_of(heading).max().x() + 4;
  part.marks.emplace_back(heading);
  if (!caveat.text.empty()) part.marks.emplace_back(caveat);
  const double heading_end = bounds_of(caveat.text.empty() ? heading : caveat).max().x();
  if (!chart.key.empty()) {
    const double left = heading_end + 8;
    const Drawing key = line_key(chart.key, 300);
    const double width = bounds_of(std::get<Text>(key.marks.back())).max().x();
    const double zoom = std::min(fine_size / label_size, (axis.right - left) / width);
    place(part, key, {axis.right - width * zoom, heading.at.y() - 7.8 * zoom}, zoom);
  }

  const auto [low, high, ticks] = upright_axis(chart, frame.sizes().y());
  const double rim = 0.06 * frame.sizes().y();
  const Vec2 scale(frame.sizes().x() / (axis.last - axis.first),
                   -(frame.sizes().y() - 2 * rim) / (high - low));
  const Eigen::Affine2d to_page = Eigen::Translation2d(axis.left, frame.max().y() - rim) *
                                  Eigen::Scaling(scale) * Eigen::Translation2d(-axis.first, -low);
  const auto upright = [&](double time) {
    return line_path({axis.x_of(time), frame.min().y()}, {axis.x_of(time), frame.max().y()});
  };
  Shape grid = stroked({}, {faint_ink, 0.4});
  for (const Tick& tick : axis.ticks()) grid.paths.push_back(upright(tick.value));
  for (const auto& [value, label] : ticks) {
    const double y = (to_page * Vec2(0, value)).y();
    grid.paths.push_back(line_path({axis.left, y}, {axis.right, y}));
    part.marks.emplace_back(fine_text(label, {axis.left - 3, y + 2.2}, Align::right));
  }
  part.marks.emplace_back(grid);
  Shape events = stroked({}, event_pen);
  for (const double time : event_times) events.paths.push_back(upright(time));
  part.marks.emplace_back(events);
  part.marks.emplace_back(stroked({box_path(frame)}, frame_pen));

  Labeller labeller(frame);
  Drawing data;
  for (const Curve& curve : chart.curves) {
    const Shape line = stroked(transformed(curve.pieces, to_page), curve.pen);
    labeller.avoid(line);
    data.marks.emplace_back(line);
  }
  if (auto peak = mark_peaks(data, chart, to_page, axis.last - axis.first, labeller)) {
    peak->at = {axis.right, heading.at.y()};
    peak->align = Align::right;
    part.marks.emplace_back(shortened(*peak, axis.right - heading_end - 4));
  }
  // Labels go under the curves, and so hide none of them.
  labeller.draw_on(part);
  place(part, data, Vec2::Zero());
}

void add_level_axis(Drawing& part, const LevelAxis& axis, double y) {
  Shape marks = stroked({}, frame_pen);
  for (const auto& [value, label] : axis.ticks()) {
    const double x = axis.x_of(value);
    marks.paths.push_back(line_path({x, y}, {x, y + 2.5}));
    const Text text = fine_text(label, {x, y + 9.5}, Align::centre);
    const Box2 bounds = bounds_of(text);
    if (bounds.min().x() >= 0 && bounds.max().x() <= part.size.x()) part.marks.emplace_back(text);
  }
  part.marks.emplace_back(marks);
  part.marks.emplace_back(
      label_text(axis.title, {(axis.left + axis.right) / 2, y + 19}, Align::centre));
}

/// Events' names, each beside the top of a line that comes down to the time axis.
struct EventFlags {
  Drawing drawing{};
  std::vector<double> times{};
};

EventFlags event_flags(const FigureContext& context, const LevelAxis& axis) {
  constexpr int most_rows = 5;
  const std::vector<Event> events = main_events(context);
  EventFlags flags;
  std::vector<Box2> taken;
  std::vector<Text> names;
  Drawing hanging;
  // From the last back, so that a flag passes over later ones and no pole crosses a name.
  for (auto event = events.rbegin(); event != events.rend(); ++event) {
    if (!is_worth_marking(context.scene, *event)) continue;
    const double x = axis.x_of(event->time - context.display.zero);
    Text text = shortened(fine_text(event_caption(context.scene, *event), {x + 1.8, -3}),
                          event->from_start ? 135 : 90);
    if (bounds_of(text).max().x() > axis.right) {
      text.at.x() = x - 1.8;
      text.align = Align::right;
    }
    const auto repeats = [&](const Text& other) {
      return other.text == text.text && (std::abs(other.at.x() - text.at.x()) < 6 ||
                                         context.scene.vehicles.size() > most_named_vehicles);
    };
    flags.times.push_back(event->time - context.display.zero);
    if (std::ranges::any_of(names, repeats)) continue;
    names.push_back(text);
    const auto blocked = [&](const Box2& box) {
      return box.intersects(padded(bounds_of(text), 1));
    };
    int row = 0;
    for (; row < most_rows && std::ranges::any_of(taken, blocked); ++row) text.at.y() -= event_row;
    if (row == most_rows) {
      flags.times.pop_back();
      continue;
    }
    const Path pole = line_path({x, 0}, {x, text.at.y() - cap_height * fine_size});
    taken.push_back(bounds_of(text));
    taken.push_back(bounds_of({pole}));
    hanging.marks.emplace_back(stroked({pole}, {event_pen.color, event_pen.width}));
    hanging.marks.emplace_back(text);
    flags.drawing.size.y() = std::max(flags.drawing.size.y(), (row + 1) * event_row + 1);
  }
  place(flags.drawing, hanging, {0, flags.drawing.size.y()});
  return flags;
}

/// The axis along the foot of a chart of one channel against another.
LevelAxis channel_axis(const Chart& chart, const LevelAxis& time_axis) {
  const Box2 bounds = chart.bounds();
  const ValueAxis values = value_axis(*chart.x, bounds.min().x(), bounds.max().x(), 10);
  const double rim = 0.02 * (values.high - values.low);
  return {values.low - rim, values.high + rim, time_axis.left, time_axis.right,
          axis_title(*chart.x) + (chart.x_qualifiers.empty() ? "" : ", " + chart.x_qualifiers)};
}

Drawing chart_column(const FigureContext& context, std::span<const Chart> charts, std::size_t rows,
                     const Room& room, double indent) {
  const double half_instant = context.end > context.start ? 0 : 0.5;
  const LevelAxis axis{context.start - context.display.zero - half_instant,
                       context.end - context.display.zero + half_instant, indent, room.width - 6};
  // Charts against time that follow each other share one axis, and the events' flags above them.
  const auto opens_group = [&](std::size_t i) {
    return i == 0 || i == charts.size() || charts[i].x || charts[i - 1].x;
  };
  const auto weight = [](const Chart& chart) { return chart.x ? 2.0 : 1.0; };
  const EventFlags flags = event_flags(context, axis);
  double fixed = 0;
  auto shares = static_cast<double>(rows - charts.size());
  for (std::size_t i = 0; i < charts.size(); ++i) {
    if (opens_group(i)) fixed += level_axis_height + (charts[i].x ? 0 : flags.drawing.size.y());
    shares += weight(charts[i]);
  }
  const double natural = (room.width < 300 ? 68 : 80) * (shares < 2 ? 2 : 1);
  const double each = room.height ? (*room.height - fixed) / shares : natural;
  if (each < chart_heading + 18) {
    throw Error("the plots do not fit on this page",
                "Choose fewer `figure.plots`, or a larger `figure.paper`.");
  }
  Drawing column{.size = {room.width, 0}};
  double& y = column.size.y();
  for (std::size_t i = 0; i < charts.size(); ++i) {
    const Chart& chart = charts[i];
    if (opens_group(i) && !chart.x) {
      place(column, flags.drawing, {0, y});
      y += flags.drawing.size.y();
    }
    const LevelAxis own = chart.x ? channel_axis(chart, axis) : axis;
    add_chart(column, chart, own, y, each * weight(chart),
              chart.x ? std::vector<double>() : flags.times);
    y += each * weight(chart);
    if (!opens_group(i + 1)) continue;
    add_level_axis(column, own, y);
    y += level_axis_height;
  }
  return column;
}

std::string plots_footnote(const FigureContext& context, const std::vector<Chart>& charts,
                           const std::vector<std::string>& omitted) {
  const auto any_chart = [&](auto test) {
    return std::ranges::any_of(charts, [&](const Chart& chart) {
      return test(chart.y, chart.y_qualifiers) || (chart.x && test(*chart.x, chart.x_qualifiers));
    });
  };
  const auto has_word = [](const std::string& words, const char* word) {
    return words.find(word) != words.npos;
  };
  const auto any_vehicle = [&](auto test) {
    return std::ranges::any_of(context.scene.vehicles, test);
  };
  std::string note = sign_convention(context.display);
  if (any_chart([](const auto& channel, const auto&) {
        return channel.title.starts_with("Suspension");
      })) {
    note += context.display.sae_axes ? " Suspension is positive in rebound."
                                     : " Suspension is positive in compression.";
  }
  note += " Circles mark peaks.";
  for (const auto& [angle, source] :
       {std::pair("roll", "ground"), {"pitch", "ground"}, {"yaw", "path"}}) {
    const std::string name = angle;
    if (any_chart([&](const auto& channel, const auto& words) {
          return channel.name.starts_with(name) && has_word(words, "not recorded");
        })) {
      note += fmt::format(" Unrecorded {} is taken from the {}.", name, source);
    }
  }
  if (any_vehicle([](const Vehicle& vehicle) { return !vehicle.motion.impacts().empty(); }) &&
      any_chart([&](const auto& channel, const auto& words) {
        return channel.unit == "g" && has_word(words, "derived");
      })) {
    note +=
        " At an impact, a derived acceleration is a mean between rows: the true peak may be "
        "higher.";
  }
  if (any_chart([&](const auto&, const auto& words) { return has_word(words, "CFC"); })) {
    note += " CFC is the channel frequency class of SAE J211-1.";
  }
  if (omitted.empty()) return note;
  return fmt::format("{} Not recorded, or zero throughout: {}.", note, fmt::join(omitted, ", "));
}

}  // namespace

Drawing plots_part(FigureContext& context, const Room& room) {
  constexpr double gap = 5;
  std::vector<std::string> omitted;
  const std::vector<Chart> charts = charts_of(context, room.width, omitted);
  Drawing part;
  if (context.scene.vehicles.size() > 1) part = line_key(vehicle_key(context.scene), room.width);
  Drawing footnote;
  // The runs of a study are meant to differ, and the first is no reference.
  const bool is_study = context.settings.color_key.has_value();
  for (const std::string& sentence : is_study ? Notes() : comparisons(context.scene, charts)) {
    context.notes.push_back(sentence);
    if (!context.bare) stack(footnote, paragraph(label_text(sentence), room.width, 30), 2);
  }
  if (!context.bare)
    stack(footnote, paragraph(fine_text(plots_footnote(context, charts, omitted)), room.width, 8),
          3);

  Room each = room;
  std::size_t columns = 1;
  const auto rows = [&] { return (charts.size() + columns - 1) / columns; };
  if (room.height) {
    *each.height -= part.size.y() + footnote.size.y() + 2 * gap;
    const auto cramped = [&] { return (*each.height - 50) / static_cast<double>(rows()) < 66; };
    while (cramped() && rows() > 1 && room.width / static_cast<double>(columns + 1) > 170)
      ++columns;
  }
  each.width = (room.width + gap) / static_cast<double>(columns) - gap;

  double indent = 0;
  for (const Chart& chart : charts) {
    for (const double height : {0.0, 45.0, 1000.0}) {
      for (const Tick& tick : upright_axis(chart, height).ticks) {
        indent = std::max(indent, width_of(fine_text(tick.label)) + 4);
      }
    }
  }
  Drawing body;
  for (std::size_t first = 0; first < charts.size(); first += rows()) {
    const auto own = std::span(charts).subspan(first, std::min(rows(), charts.size() - first));
    const Drawing column = chart_column(context, own, rows(), each, indent);
    place(body, column, {first == 0 ? 0 : body.size.x(), 0});
    body.size = {body.size.x() + each.width + gap, std::max(body.size.y(), column.size.y())};
  }
  body.size.x() = room.width;
  stack(part, body, gap);
  stack(part, footnote, gap);
  return part;
}

}  // namespace crashreel
