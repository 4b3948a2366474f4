#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/approaches.hpp"
#include "crashreel/renderer/figures/axis.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/labels.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/typography.hpp"
#include "crashreel/scenes/events/arrival.hpp"

namespace crashreel {
namespace {

constexpr double diagram_indent = 22;
constexpr double diagram_heading = 15;
constexpr double band_height = 19;
constexpr double band_bar = 8.5;
constexpr double diagram_foot = 22;

/// A frame on the page, with the scene's time along it and a quantity in SI units up it.
struct DiagramFrame {
  Box2 page{};
  Box2 values{};

  [[nodiscard]] Vec2 at(double time, double value) const {
    const Vec2 share = (Vec2(time, value) - values.min()).cwiseQuotient(values.sizes());
    return page.min() + Vec2(share.x(), 1 - share.y()).cwiseProduct(page.sizes());
  }
  [[nodiscard]] Path upright(double time) const {
    return line_path(at(time, values.min().y()), at(time, values.max().y()));
  }
  [[nodiscard]] Path level(double value) const {
    return line_path(at(values.min().x(), value), at(values.max().x(), value));
  }
};

class TimeDistanceDiagram {
 public:
  explicit TimeDistanceDiagram(FigureContext& context)
      : context_(context),
        events_(find_events(context.scene)),
        approaches_(approaches_of(context, events_)),
        bands_(time_bands(context, approaches_, events_)),
        start_(context.start),
        end_(std::max(context.end, context.start + 0.01)) {}

  [[nodiscard]] Drawing key(double width) const {
    std::vector<KeyEntry> entries;
    for (const VehicleApproach& approach : approaches_) {
      entries.push_back({legend_name(context_.scene.vehicles[approach.vehicle]), pen_of(approach)});
    }
    return line_key(entries, width);
  }

  [[nodiscard]] Drawing findings(double width) const;
  [[nodiscard]] Drawing charts(const Room& room) const;

 private:
  /// Only a copy is dashed. A vehicle whose ink is like an earlier one's is dotted.
  [[nodiscard]] Stroke pen_of(const VehicleApproach& approach) const {
    const Stroke pen = vehicle_pen(context_.scene, approach.vehicle);
    const auto before = static_cast<std::size_t>(&approach - approaches_.data());
    const auto alike = [&](const VehicleApproach& other) {
      return other.is_copy == approach.is_copy;
    };
    const auto rank =
        static_cast<double>(std::ranges::count_if(std::span(approaches_).first(before), alike));
    const auto same_ink = [&](const VehicleApproach& other) {
      const Color ink = vehicle_pen(context_.scene, other.vehicle).color;
      return !other.is_copy &&
             std::max({std::abs(ink.red - pen.color.red), std::abs(ink.green - pen.color.green),
                       std::abs(ink.blue - pen.color.blue)}) < 0.12F;
    };
    const auto twins = std::ranges::count_if(std::span(approaches_).first(before), same_ink);
    if (!approach.is_copy && twins > 0)
      return {pen.color, 1.2, {0.1, 1.2 + static_cast<double>(twins)}};
    if (!approach.is_copy) return {pen.color, rank == 0 ? 1.5 : 1};
    return {pen.color, 1, {5 / (1 + rank * rank), 2.5}};
  }

  /// One line for each visit, with a point on each side of an impact.
  template <class Value>
  [[nodiscard]] std::vector<Path> curve(const VehicleApproach& approach, Value value) const {
    const double step = (end_ - start_) / 1000;
    const std::span<const double> impacts = approach.motion->impacts();
    std::vector<Path> lines;
    for (const std::span<const double> visit : approach.motion->visits()) {
      const double from = std::max(visit.front(), start_);
      const double to = std::min(visit.back(), end_);
      if (from > to) continue;
      std::vector<double> times{to};
      for (int i = 0; from + i * step < to; ++i) times.push_back(from + i * step);
      for (const double impact : impacts) {
        if (impact >= from && impact + 1e-6 < to)
          times.insert(times.end(), {impact, impact + 1e-6});
      }
      std::ranges::sort(times);
      Path& line = lines.emplace_back();
      for (const double time : times) line.points.emplace_back(time, value(time));
    }
    return lines;
  }

  [[nodiscard]] std::vector<Tick> time_ticks(const DiagramFrame& frame) const {
    const double zero = context_.display.zero;
    std::vector<Tick> ticks = ticks_along(start_ - zero, end_ - zero, frame.page.sizes().x());
    for (Tick& tick : ticks) tick.value += zero;
    return ticks;
  }

  void add_band(Drawing& part, const TimeBand& band, const DiagramFrame& frame) const;
  void add_frame(Drawing& part, const DiagramFrame& frame, const std::string& heading,
                 const ShownUnit& unit) const;
  void add_curves(Drawing& part, const DiagramFrame& frame,
                  const std::vector<std::vector<Path>>& curves, Labeller& labeller) const;
  void mark_moments(Drawing& part, const DiagramFrame& frame, Labeller& labeller) const;
  void add_distances(Drawing& part, const Box2& page) const;
  void add_speeds(Drawing& part, const Box2& page) const;

  const FigureContext& context_;
  std::vector<Event> events_;
  std::vector<VehicleApproach> approaches_;
  std::vector<TimeBand> bands_;
  double start_;
  double end_;
};

void TimeDistanceDiagram::add_band(Drawing& part, const TimeBand& band,
                                   const DiagramFrame& frame) const {
  part.marks.emplace_back(
      shortened(fine_text(band.label, frame.page.min() - Vec2(0, 2)), frame.page.sizes().x()));
  for (const auto& [from, to, color, words] : band.parts) {
    if (std::min(to, end_) <= std::max(from, start_)) continue;
    const Box2 bar(frame.at(std::max(from, start_), 1), frame.at(std::min(to, end_), 0));
    part.marks.emplace_back(Shape{{box_path(bar)}, color, Stroke{frame_pen.color, 0.3}});
    Text text = fine_text(words, bar.center() + Vec2(0, cap_height * fine_size / 2), Align::centre);
    text.color = luma_of(color) < 0.5F ? white : text_ink;
    Text timed = text;
    timed.text += fmt::format(" from {} s", with_decimals(from - context_.display.zero, 2));
    if (from > start_ + 1e-6 && !words.ends_with("start") &&
        width_of(timed) < bar.sizes().x() - 4) {
      text = timed;
    }
    if (width_of(text) < bar.sizes().x() - 2) part.marks.emplace_back(text);
  }
}

void TimeDistanceDiagram::add_frame(Drawing& part, const DiagramFrame& frame,
                                    const std::string& heading, const ShownUnit& unit) const {
  Text title =
      label_text(fmt::format("{} ({})", heading, unit.name), frame.page.min() - Vec2(0, 3.5));
  title.bold = true;
  part.marks.emplace_back(shortened(title, frame.page.sizes().x()));
  Shape grid = stroked({}, {faint_ink, 0.4});
  for (const Tick& tick : time_ticks(frame)) grid.paths.push_back(frame.upright(tick.value));
  const double low = frame.values.min().y() / unit.size;
  const double high = frame.values.max().y() / unit.size;
  const double step = tick_step(high - low, std::clamp(frame.page.sizes().y() / 11, 2.0, 16.0));
  for (const auto& [value, label] : ticks_between(low, high, step)) {
    grid.paths.push_back(frame.level(value * unit.size));
    part.marks.emplace_back(
        fine_text(label, grid.paths.back().points[0] + Vec2(-3, 2.2), Align::right));
  }
  part.marks.emplace_back(grid);
  Shape impacts = stroked({frame.level(0)}, {muted_ink, 0.5});
  for (const VehicleApproach& approach : approaches_) {
    if (!approach.is_impact || approach.arrival < start_ || approach.arrival > end_) continue;
    impacts.paths.push_back(frame.upright(approach.arrival));
  }
  part.marks.emplace_back(impacts);
  part.marks.emplace_back(stroked({box_path(frame.page)}, frame_pen));
}

void TimeDistanceDiagram::add_curves(Drawing& part, const DiagramFrame& frame,
                                     const std::vector<std::vector<Path>>& curves,
                                     Labeller& labeller) const {
  for (std::size_t i = 0; i < curves.size(); ++i) {
    std::vector<Path> lines = curves[i];
    for (Path& line : lines) {
      for (Vec2& point : line.points) point = frame.at(point.x(), point.y());
    }
    const Shape shape =
        stroked(lines_within(lines, padded(frame.page, 0.01)), pen_of(approaches_[i]));
    labeller.avoid(shape);
    part.marks.emplace_back(shape);
  }
}

void TimeDistanceDiagram::mark_moments(Drawing& part, const DiagramFrame& frame,
                                       Labeller& labeller) const {
  const ShownUnit length = length_unit(context_.display);
  const auto mark = [&](const VehicleApproach& approach, double time,
                        const std::vector<std::string>& lines) {
    const Vec2 point = frame.at(time, approach.distance_left(time));
    if (!padded(frame.page, 0.01).contains(point)) return;
    const Color ink = pen_of(approach).color;
    const Path ring = circle_path(point, 2);
    part.marks.emplace_back(Shape{{ring}, white, Stroke{ink, 0.9}});
    std::vector<Text> texts;
    for (const std::string& line : lines) texts.emplace_back(fine_text(line)).color = ink * 0.8F;
    labeller.add_beside(texts, ring, Vec2(1, -1).normalized());
  };
  const auto state_at = [&](const VehicleApproach& approach, double time) {
    return fmt::format(
        "{} s, {} to go, {}", with_decimals(time - context_.display.zero, 2),
        in_unit(approach.distance_left(time), length, 1),
        in_unit(approach.motion->nearest(time).velocity.norm(), speed_unit(context_.display), 1));
  };
  const std::vector<Event> main = main_events(context_);
  for (const VehicleApproach& approach : approaches_) {
    if (!approach.is_copy) continue;
    if (const auto outcome = outcome_of(context_, approach)) {
      mark(approach, outcome->time, {"what-if " + outcome->words});
    }
  }
  for (const VehicleApproach& approach : approaches_) {
    for (const Event& event : main) {
      const bool tells = event.kind == EventKind::stop_line || event.kind == EventKind::rollover ||
                         (event.kind == EventKind::sighted && !event.from_start && event.sight &&
                          event.sight->time_to_collision);
      if (event.vehicle != approach.vehicle || !tells) continue;
      const auto same_for_original = [&](const Event& other) {
        return other.vehicle == original_of(context_.scene, approach.vehicle) &&
               other.kind == event.kind && std::abs(other.time - event.time) < 0.005;
      };
      if (std::ranges::any_of(main, same_for_original)) continue;
      mark(approach, event.time,
           {(approach.is_copy ? "what-if: " : "") + event_words(event),
            state_at(approach, event.time)});
    }
  }
}

void TimeDistanceDiagram::add_distances(Drawing& part, const Box2& page) const {
  std::vector<std::vector<Path>> curves;
  Box2 bounds(Vec2(start_, 0));
  for (const VehicleApproach& approach : approaches_) {
    curves.push_back(curve(approach, [&](double time) { return approach.distance_left(time); }));
    bounds.extend(bounds_of(curves.back()));
  }
  // What follows the impact is given less room than the approach.
  const double high = std::max(bounds.max().y(), 1.0);
  const double low =
      bounds.max().y() > 1 ? std::max(bounds.min().y(), -0.3 * high) : bounds.min().y();
  const double rim = 0.04 * (high - low);
  const DiagramFrame frame{page, {Vec2(start_, low - rim), Vec2(end_, high + rim)}};
  const auto impacts = std::ranges::count_if(approaches_, &VehicleApproach::is_impact);
  add_frame(part, frame,
            impacts == std::ssize(approaches_) ? "Distance to impact"
            : impacts == 0                     ? "Distance to the end of the path"
                                               : "Distance to impact, or to the end of the path",
            length_unit(context_.display));
  Labeller labeller(page);
  Drawing data;
  add_curves(data, frame, curves, labeller);
  mark_moments(data, frame, labeller);
  // Names on the lines tell them apart in a print without colour.
  for (const VehicleApproach& approach : approaches_) {
    const double from = std::max(start_, approach.motion->start());
    // A copy is named where it has parted from its original.
    const bool retimed = approach.is_copy && approach.distance_left(approach.arrival) > 0.1;
    const double until = std::min(end_, approach.arrival);
    const double time = !approach.is_copy ? std::lerp(from, until, 0.12)
                        : retimed         ? std::lerp(from, until, 0.8)
                                          : std::lerp(until, end_, 0.6);
    if (time < from || !approach.motion->at(time)) continue;
    Text name = shortened(fine_text(context_.scene.vehicles[approach.vehicle].name), 110);
    name.color = pen_of(approach).color * 0.8F;
    name.bold = true;
    labeller.add_beside({name}, circle_path(frame.at(time, approach.distance_left(time)), 0.5),
                        Vec2(approach.is_copy ? 1 : -1, approach.is_copy ? -1 : 1).normalized(),
                        true);
  }
  labeller.draw_on(part);
  place(part, data, Vec2::Zero());
}

void TimeDistanceDiagram::add_speeds(Drawing& part, const Box2& page) const {
  std::vector<std::vector<Path>> curves;
  double high = 1;
  for (const VehicleApproach& approach : approaches_) {
    curves.push_back(curve(
        approach, [&](double time) { return approach.motion->nearest(time).velocity.norm(); }));
    high = std::max(high, bounds_of(curves.back()).max().y());
  }
  const DiagramFrame frame{page, {Vec2(start_, -0.04 * high), Vec2(end_, 1.12 * high)}};
  const ShownUnit unit = speed_unit(context_.display);
  add_frame(part, frame, "Speed", unit);
  Labeller labeller(page);
  Drawing data;
  add_curves(data, frame, curves, labeller);
  for (const VehicleApproach& approach : approaches_) {
    const double time = approach.arrival;
    if (!approach.is_impact || approach.is_copy || time < start_ || time > end_) continue;
    const double speed = approach.motion->nearest(time).velocity.norm();
    const Color ink = pen_of(approach).color;
    const Path ring = circle_path(frame.at(time, speed), 2);
    data.marks.emplace_back(Shape{{ring}, white, Stroke{ink, 0.9}});
    Text label = fine_text(in_unit(speed, unit, 1) + " at impact");
    label.color = ink * 0.8F;
    labeller.add_beside({label}, ring, Vec2(1, -1).normalized());
  }
  labeller.draw_on(part);
  place(part, data, Vec2::Zero());

  Shape marks = stroked({}, frame_pen);
  for (const auto& [time, label] : time_ticks(frame)) {
    const Vec2 foot = frame.upright(time).points[0];
    marks.paths.push_back(line_path(foot, foot + Vec2(0, 2.5)));
    const Text text = fine_text(label, foot + Vec2(0, 9.5), Align::centre);
    if (bounds_of(text).max().x() <= part.size.x()) part.marks.emplace_back(text);
  }
  part.marks.emplace_back(marks);
  part.marks.emplace_back(
      label_text("Time (s)", {page.center().x(), page.max().y() + 19}, Align::centre));
}

Drawing TimeDistanceDiagram::charts(const Room& room) const {
  const double bands = band_height * static_cast<double>(bands_.size());
  const double fixed = bands + 2 * diagram_heading + diagram_foot;
  const double free = room.height ? *room.height - fixed : std::max(0.55 * room.width, 200.0);
  if (free < 80) {
    throw Error("the time-distance diagram does not fit on this page",
                "Choose a larger `figure.paper`, or a larger size.");
  }
  Drawing part{.size = {room.width, fixed + free}};
  const auto across = [&](double top, double height) {
    return Box2(Vec2(diagram_indent, top), Vec2(room.width - 6, top + height));
  };
  double top = 0;
  for (const TimeBand& band : bands_) {
    top += band_height;
    add_band(part, band, {across(top - band_bar, band_bar), {Vec2(start_, 0), Vec2(end_, 1)}});
  }
  const Box2 distances = across(top + diagram_heading, 0.72 * free);
  add_distances(part, distances);
  add_speeds(part, across(distances.max().y() + diagram_heading, 0.28 * free));
  return part;
}

Drawing TimeDistanceDiagram::findings(double width) const {
  constexpr std::size_t most_sentences = 12;
  const Scene& scene = context_.scene;
  const auto index_of = [&](const std::string& name) {
    return static_cast<std::size_t>(std::ranges::find(scene.vehicles, name, &Vehicle::name) -
                                    scene.vehicles.begin());
  };
  const auto shown = [&](std::size_t vehicle) {
    return std::ranges::count(approaches_, vehicle, &VehicleApproach::vehicle) > 0;
  };
  const auto is_copied = [&](std::size_t vehicle) {
    return std::ranges::any_of(approaches_, [&](const VehicleApproach& approach) {
      return original_of(scene, approach.vehicle) == vehicle;
    });
  };
  std::vector<std::string> sentences;
  for (const VehicleApproach& approach : approaches_) {
    if (approach.is_copy) sentences.push_back(retiming_sentence(context_, approach));
  }
  for (const Event& event : events_) {
    if (event.kind != EventKind::closest || sentences.size() >= most_sentences) continue;
    const std::size_t other = leading_unit(scene, index_of(event.object));
    // Where both are copied, the copies are measured against each other, and only once.
    const bool repeats = is_copied(other) || (original_of(scene, other) && other < event.vehicle);
    if (shown(other) && !repeats) sentences.push_back(closest_sentence(context_, event));
  }
  Drawing part{.size = {width, 0}};
  for (const std::string& sentence : sentences)
    stack(part, paragraph(label_text(sentence), width, 3), 0);
  if (context_.bare) return part;
  const Text footnote = fine_text(
      "Each distance is along that vehicle's own path, and is negative after the point that it is "
      "measured to. Lines of sight are direct, and do not count mirrors.");
  stack(part, paragraph(footnote, width, 4), 3);
  return part;
}

}  // namespace

Drawing time_distance_part(FigureContext& context, const Room& room) {
  constexpr double gap = 4;
  const TimeDistanceDiagram diagram(context);
  Drawing part = diagram.key(room.width);
  const Drawing findings = diagram.findings(room.width);
  Room inner = room;
  if (inner.height) *inner.height -= part.size.y() + findings.size.y() + 2 * gap;
  stack(part, diagram.charts(inner), gap);
  stack(part, findings, gap);
  return part;
}

}  // namespace crashreel
