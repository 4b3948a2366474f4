#include "crashreel/renderer/compositor/overlay.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <iterator>

#include "crashreel/renderer/compositor/arrows.hpp"
#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/renderer/compositor/overlay_layout.hpp"
#include "crashreel/renderer/compositor/signal_legend.hpp"
#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/tags.hpp"
#include "crashreel/scenes/events/arrival.hpp"

namespace crashreel {
namespace {

Text notice_text(const OverlayLayout& layout, const std::string& words) {
  Text text = layout.text(words);
  text.size *= 0.85;
  text.align = Align::right;
  return text;
}

double notices_width(const OverlayLayout& layout, const std::vector<std::string>& lines) {
  double widest = 0;
  for (const std::string& words : lines) {
    widest = std::max(widest, width_of(notice_text(layout, words)));
  }
  return widest;
}

/// As many notices on each line as fit in `width`. One that is wider takes several.
std::vector<std::string> packed_notices(const OverlayLayout& layout,
                                        const std::vector<std::string>& notices, double width) {
  constexpr std::size_t most_lines = 4;
  std::vector<std::string> lines;
  for (const std::string& words : notices) {
    if (!lines.empty() && width_of(notice_text(layout, lines.back() + "; " + words)) <= width) {
      lines.back() += "; " + words;
    } else {
      std::ranges::move(wrapped(notice_text(layout, words), width, most_lines),
                        std::back_inserter(lines));
    }
  }
  return lines;
}

/// A few notices have a line each. More, or any that are given a `width`, are set close.
void add_notices(OverlayLayout& layout, std::vector<std::string> lines,
                 std::optional<double> width) {
  constexpr std::size_t few = 3;
  if (lines.empty()) return;
  const bool close = width || lines.size() > few;
  if (close) lines = packed_notices(layout, lines, width.value_or(notices_width(layout, lines)));
  const double step = close ? std::round(0.82 * layout.row) : layout.row;
  const double widest = notices_width(layout, lines);
  auto at = layout.add(layout.frame(), {1, 0}, widest, lines.size(), step);
  for (std::size_t i = 0; at && i < lines.size(); ++i, at->y() += step)
    layout.write(notice_text(layout, lines[i]), *at + Vec2(widest, -std::round(0.05 * layout.em)));
}

void add_title(OverlayLayout& layout, const std::string& title, double width) {
  if (title.empty()) return;
  const std::vector<std::string> lines = wrapped(layout.text(title, true), width, 2);
  double widest = 0;
  for (const auto& line : lines) widest = std::max(widest, width_of(layout.text(line, true)));
  auto at = layout.add(layout.frame(), {0, 0}, widest, lines.size());
  for (std::size_t i = 0; at && i < lines.size(); ++i, at->y() += layout.row) {
    layout.write(layout.text(lines[i], true), *at);
  }
}

/// They stand side by side, or in a narrow frame one above the other.
void add_title_and_notices(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  Notices shown = state.panes.empty() ? notices_of(scene, state.time, state.style) : Notices();
  for (const Pane& pane : state.panes) {
    if (!pane.film_only) shown.merge(notices_in_view(scene, state.time, pane.view, state.style));
  }
  if (state.as_vectors) shown.merge(notices_of_vectors(scene, state.style));
  const std::optional<double> uncertain = state.uncertain_speeds_from;
  if (uncertain && state.time >= *uncertain) shown.merge(notices_of_uncertain_impact());
  std::vector<std::string> lines = words_for(shown);
  for (std::string& words : lines) words = spelled(words, state.display);

  // Room is kept for all that may appear later, so that the title never changes its lines.
  shown.merge(notices_of(scene, scene.end(), state.style));
  if (uncertain) shown.merge(notices_of_uncertain_impact());
  const double kept =
      shown.empty() ? 0 : notices_width(layout, words_for(shown)) + 3 * layout.padding;
  const double room = state.size.width - 2 * (layout.margin + layout.padding) - 1;
  if (kept > 0.62 * room) {
    add_title(layout, scene.title, room);
    add_notices(layout, std::move(lines), room);
  } else {
    add_notices(layout, std::move(lines), std::nullopt);
    add_title(layout, scene.title, room - kept);
  }
}

/// A vehicle that is absent has a dash.
Text speed_of(const OverlayLayout& layout, const Vehicle& vehicle, const OverlayState& state) {
  const auto pose = vehicle.motion.at(state.time);
  return layout.number(pose ? in_unit(pose->velocity.norm(), speed_unit(state.display), 0) : "–");
}

double speed_width(const OverlayLayout& layout, const Display& display) {
  return width_of(layout.number(fmt::format("000 {}", speed_unit(display).name)));
}

/// Each number ends at a place that does not depend on its value, so nothing moves as it counts.
void add_clock(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  if (scene.vehicles.empty()) return;
  const auto clock = [&](double time) {
    const int decimals = scene.end() - scene.start() < 100 ? 3 : 2;
    return layout.number(in_unit(time - state.display.zero, {"s"}, decimals));
  };
  const double clock_width = std::max(
      {width_of(clock(scene.start())), width_of(clock(scene.end())), width_of(clock(state.time))});
  const bool alone = scene.vehicles.size() == 1;
  const double width = clock_width + (alone ? layout.em + speed_width(layout, state.display) : 0);
  if (const auto at = layout.add(layout.frame(), {0, 1}, width, 1)) {
    layout.write(clock(state.time), *at + Vec2(clock_width, 0));
    if (alone) layout.write(speed_of(layout, scene.vehicles[0], state), *at + Vec2(width, 0));
  }
}

bool has_legend(const Scene& scene) {
  return scene.vehicles.size() > 1 && scene.vehicles.size() <= 12;
}

Color ink_in(Style style, const Vehicle& vehicle) {
  return style == Style::shaded || vehicle.color_given ? vehicle.color : black;
}

bool needs_letters(const Scene& scene, Style style) {
  const auto shares_its_ink = [&](const Vehicle& one) {
    return std::ranges::any_of(scene.vehicles, [&](const Vehicle& other) {
      return &one != &other && ink_in(style, one) == ink_in(style, other);
    });
  };
  return style != Style::shaded && has_legend(scene) &&
         std::ranges::any_of(scene.vehicles, shares_its_ink);
}

void add_vehicle_letters(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  if (!needs_letters(scene, state.style)) return;
  for (const Pane& pane : state.panes) {
    if (pane.film_only) continue;
    std::ranges::copy(add_tags_in_view(layout.drawing, pane.area(), scene, state.time, pane.view,
                                       state.style, layout.tag()),
                      std::back_inserter(layout.tags));
  }
}

void add_legend(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  if (!has_legend(scene)) return;
  const bool lettered = needs_letters(scene, state.style);
  const std::size_t count = scene.vehicles.size();
  std::vector<Text> names;
  double widest = 0;
  for (const Vehicle& vehicle : scene.vehicles) {
    names.push_back(layout.name(legend_name(vehicle)));
    widest = std::max(widest, width_of(names.back()));
  }
  const double swatch = std::round(cap_height * layout.em);
  const double indent = (lettered ? 2 * layout.tag() : swatch) + layout.padding;
  const double width = indent + widest + layout.padding + speed_width(layout, state.display);
  auto at = layout.add(layout.frame(), {0, 1}, width, count);
  for (std::size_t i = 0; at && i < count; ++i, at->y() += layout.row) {
    const Vehicle& vehicle = scene.vehicles[i];
    if (lettered) {
      add_tag(layout.drawing, scene, i, state.style, *at + Vec2(layout.tag(), -swatch / 2),
              layout.tag());
    } else {
      const Color own = ink_in(state.style, vehicle);
      const Color color = layout.on_paper ? ink_on_paper(own) : own;
      layout.drawing.marks.emplace_back(
          Shape{.paths = {box_path(box_at(*at - Vec2(0, swatch), {swatch, swatch}))},
                .fill = vehicle.ghost ? mix(color, white, 0.55F) : color,
                .stroke = Stroke{layout.ink, layout.em / 22}});
    }
    layout.write(names[i], *at + Vec2(indent, 0));
    layout.write(speed_of(layout, vehicle, state), *at + Vec2(width, 0));
  }
}

void add_arrow_key(OverlayLayout& layout, const Scene& /*scene*/, const OverlayState& state) {
  if (state.arrows != nullptr) state.arrows->add_key(layout);
}

void add_playback_rate(OverlayLayout& layout, const Scene& /*scene*/, const OverlayState& state) {
  if (state.playback_speed == 1) return;
  layout.add_line(layout.frame(), {0, 1}, fmt::format("{:.3g}× speed", state.playback_speed));
}

void add_pane_scale(OverlayLayout& layout, const Box2& pane, double metres_across,
                    const Display& display) {
  const ShownUnit unit = length_unit(display);
  const double length = round_below(metres_across / 6 / unit.size);
  const double bar = length * unit.size / metres_across * pane.sizes().x();
  const Text label = layout.text(fmt::format("{:g} {}", length, unit.name));
  const auto at = layout.add(pane, {1, 1}, bar + layout.padding + width_of(label), 1);
  if (!at) return;
  const Vec2 tick(0, -0.5 * layout.em);
  const Vec2 end = *at + Vec2(bar, 0);
  layout.drawing.marks.emplace_back(Shape{.paths = {{{*at + tick, *at, end, end + tick}}},
                                          .stroke = Stroke{layout.ink, layout.em / 12}});
  layout.write(label, end + Vec2(layout.padding, 0));
}

void add_pane_captions(OverlayLayout& layout, const Scene& /*scene*/, const OverlayState& state) {
  for (const Pane& pane : state.panes) {
    const Box2 area = pane.area();
    if (const auto width = pane.view.orthographic_width) {
      add_pane_scale(layout, area, *width, state.display);
    }
    if (pane.no_film) layout.add_line(area, {1, 1}, no_film_words);
    if (state.panes.size() < 2) continue;
    layout.add_line(area, {1, 1},
                    wrapped(layout.text(pane.camera), area.sizes().x() / 2, 1).front());
  }
}

void add_pane_dividers(OverlayLayout& layout, const Scene& /*scene*/, const OverlayState& state) {
  if (state.panes.size() < 2) return;
  Shape dividers{.stroke = Stroke{layout.ink, 2 * std::max(1.0, std::round(layout.em / 27))}};
  for (const Pane& pane : state.panes) {
    const Vec2 corner(pane.left, pane.top);
    const auto [width, height] = pane.view.size;
    if (pane.left > 0) dividers.paths.push_back(line_path(corner, corner + Vec2(0, height)));
    if (pane.top > 0) dividers.paths.push_back(line_path(corner, corner + Vec2(width, 0)));
  }
  layout.drawing.marks.emplace_back(std::move(dividers));
}

/// Each widget decides for itself whether it has anything to show. Earlier ones are drawn
/// underneath and get the places nearest the corners. The playback rate is last, because it comes
/// and goes with slow motion and must move nothing else.
constexpr std::array overlay_widgets{add_pane_dividers,     add_vehicle_letters, add_clock,
                                     add_title_and_notices, add_legend,          add_signal_legend,
                                     add_countdown,         add_pane_captions,   add_arrow_key,
                                     add_playback_rate};

}  // namespace

Drawing overlay(const Scene& scene, const OverlayState& state) {
  OverlayLayout layout(state.size, state.on_paper);
  if (!state.bare) {
    for (const auto add_widget : overlay_widgets) add_widget(layout, scene, state);
  }
  Drawing whole{.size = layout.drawing.size};
  for (const Pane& pane : state.panes) {
    if (state.arrows != nullptr) state.arrows->draw(state.time, pane, whole);
  }
  std::ranges::copy(layout.tags, std::back_inserter(layout.taken));
  for (const Annotator& annotator : state.annotators)
    annotator.draw(whole, state.time, layout.taken);
  std::ranges::move(layout.drawing.marks, std::back_inserter(whole.marks));
  return whole;
}

}  // namespace crashreel
