#include "crashreel/scenes/roadside/markings.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "crashreel/scenes/geometry/lettering.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/geometry/plan_transform.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

using Shapes = std::vector<Polygon>;

constexpr double most_dashes_in_marking = 200'000;
constexpr double usual_arrow_length = 4;
constexpr double arrow_shaft_width = 0.18;

void append_shapes(Shapes& paint, Shapes more) {
  std::ranges::move(more, std::back_inserter(paint));
}

void check_dashes(std::span<const Vec2> path, const std::array<double, 2>& dash,
                  const Source& source) {
  const auto [on, off] = dash;
  check_length(on, 0.001, 1e5, "a dash", source);
  check_length(off, 0, 1e5, "the gap between dashes", source);
  if (chainages(path).back() / (on + off) > most_dashes_in_marking) {
    throw Error(source, fmt::format("the marking has over {} dashes", most_dashes_in_marking),
                "Lengthen dash = [on, off], or check the deck's units.");
  }
}

Shapes dashed_paint(std::span<const Vec2> path, double width, const std::array<double, 2>& dash,
                    const Source& source) {
  check_dashes(path, dash, source);
  return line_paint(path, width, dash);
}

// The nearest to `dash` that starts and ends the path with a whole one.
std::array<double, 2> fitted_dash(std::span<const Vec2> path, double on, double off) {
  const double length = chainages(path).back();
  const double count = std::max(std::round((length + off) / (on + off)), 1.0);
  const double scale = length / (count * (on + off) - off);
  return {on * scale, off * scale};
}

// Where traffic keeps left, two broken lines. Elsewhere, a row of triangles that point at the
// driver.
Shapes give_way_paint(const MarkingSpec& marking, std::span<const Vec2> path, Traffic traffic) {
  Shapes paint;
  if (traffic == Traffic::left) {
    for (const double offset : {-0.1, -0.6}) {
      const std::vector<Vec2> line = parallel_to(path, offset);
      if (line.size() < 2) continue;
      append_shapes(
          paint, dashed_paint(line, marking.width.value_or(0.2),
                              marking.dash.value_or(fitted_dash(line, 0.6, 0.3)), marking.source));
    }
    return paint;
  }
  const std::array dash = marking.dash.value_or(fitted_dash(path, 0.5, 0.2));
  check_dashes(path, dash, marking.source);
  for (const auto& base : dashes_of(path, dash[0], dash[1])) {
    const Vec2 tip = (base.front() + base.back()) / 2 -
                     (base.back() - base.front()).unitOrthogonal() * marking.width.value_or(0.75);
    paint.push_back({{base.back(), base.front(), tip}});
  }
  return paint;
}

// Arrows are drawn 4 m long from the origin along x. Their heads are long, since a driver sees the
// road foreshortened.
Shapes ahead_arrow() {
  Shapes paint = strip(std::array{Vec2(0, 0), Vec2(2.8, 0)}, arrow_shaft_width);
  paint.push_back({{{2.7, -0.36}, {4, 0}, {2.7, 0.36}}});
  return paint;
}

// `side` is 1 for left, and the head's far corner is at `reach`.
Shapes turn_arrow(double side, double reach) {
  const double bend = reach - 1.5;
  const double half = arrow_shaft_width / 2;
  Ring ring{{0, -half},         {bend + 0.1, -half}, {bend + 0.95, 0.5},
            {reach, 0.5},       {bend + 0.85, 1},    {bend - 0.2, 0.5},
            {bend + 0.35, 0.5}, {bend - 0.25, half}, {0, half}};
  for (Vec2& point : ring) point.y() *= side;
  return grown_outline(ring, 0);
}

Shapes u_turn_arrow(double side) {
  std::vector<Vec2> path{{0, -0.45 * side}};
  for (int i = 0; i <= 12; ++i) {
    path.emplace_back(3.1 + 0.8 * std::sin(pi * i / 12), -0.45 * side * std::cos(pi * i / 12));
  }
  path.emplace_back(2.3, 0.45 * side);
  Shapes paint = strip(path, arrow_shaft_width);
  append_shapes(paint,
                grown_outline({{2.4, 0.1 * side}, {2.4, 0.8 * side}, {1.1, 0.45 * side}}, 0));
  return paint;
}

Shapes merge_arrow(double side) {
  std::vector<Vec2> path;
  for (int i = 0; i <= 8; ++i) path.emplace_back(0.36 * i, side * (0.6 * i * i / 64 - 0.45));
  Shapes paint = strip(path, arrow_shaft_width);
  append_shapes(paint,
                grown_outline({{2.9, -0.26 * side}, {4, 0.62 * side}, {2.6, 0.46 * side}}, 0));
  return paint;
}

Shapes arrow_paint(MarkingKind kind, Traffic traffic) {
  using enum MarkingKind;
  const auto is_among = [&](std::initializer_list<MarkingKind> kinds) {
    return std::ranges::find(kinds, kind) != kinds.end();
  };
  if (kind == arrow_u_turn) return united(u_turn_arrow(traffic == Traffic::right ? 1 : -1));
  if (is_among({arrow_merge_left, arrow_merge_right}))
    return united(merge_arrow(kind == arrow_merge_left ? 1 : -1));
  const bool ahead = is_among({arrow, arrow_ahead_left, arrow_ahead_right, arrow_all});
  Shapes paint = ahead ? ahead_arrow() : Shapes();
  const double reach = ahead ? 2.5 : usual_arrow_length;
  if (is_among({arrow_left, arrow_ahead_left, arrow_left_right, arrow_all}))
    append_shapes(paint, turn_arrow(1, reach));
  if (is_among({arrow_right, arrow_ahead_right, arrow_left_right, arrow_all}))
    append_shapes(paint, turn_arrow(-1, reach));
  return united(paint);
}

// An arrow or text, from the path's first point to its last.
Shapes symbol_paint(const MarkingSpec& marking, std::span<const Vec2> path, Traffic traffic) {
  const Vec2 run = path.back() - path.front();
  const double length = run.norm();
  check_length(length, 0.1, 100, "the length of an arrow or of text", marking.source);
  const Eigen::Affine2d to_site = Eigen::Translation2d(path.front()) *
                                  Eigen::Rotation2Dd(std::atan2(run.y(), run.x())) *
                                  Eigen::Scaling(1.0);
  if (marking.kind != MarkingKind::text) {
    const double scale = length / usual_arrow_length;
    return transformed(arrow_paint(marking.kind, traffic),
                       to_site * Eigen::Scaling(scale, std::min(scale, 1.25)));
  }
  // Letters on a road are drawn out to about three times their height, to read from a car.
  constexpr double drawn_out = 3;
  const double half = marking.width.value_or(2.6) / 2;
  const Box2 room(Vec2(-half, 0), Vec2(half, length / drawn_out));
  return transformed(lettering(marking.text, room, 2.5, marking.source),
                     to_site * Eigen::Rotation2Dd(-pi / 2) * Eigen::Scaling(1.0, drawn_out));
}

}  // namespace

std::vector<Polygon> line_paint(std::span<const Vec2> line, double width,
                                const std::optional<std::array<double, 2>>& dash) {
  if (line.size() < 2) return {};
  if (!dash || (*dash)[1] == 0) return strip(line, width, Corners::mitred);
  Shapes paint;
  for (const auto& piece : dashes_of(line, (*dash)[0], (*dash)[1])) {
    append_shapes(paint, strip(piece, width, Corners::mitred));
  }
  return paint;
}

std::vector<Polygon> marking_shapes(const MarkingSpec& marking, Traffic traffic) {
  const std::vector<Vec2> path = checked_path(marking.path, marking.source);
  if (marking.width) check_length(*marking.width, 0.001, 1000, "width", marking.source);
  if (marking.kind == MarkingKind::line) {
    const double width = marking.width.value_or(0.12);
    return marking.dash ? dashed_paint(path, width, *marking.dash, marking.source)
                        : line_paint(path, width, {});
  }
  if (marking.kind == MarkingKind::crosswalk) {
    return dashed_paint(path, marking.width.value_or(3),
                        marking.dash.value_or(fitted_dash(path, 0.5, 0.5)), marking.source);
  }
  if (marking.kind == MarkingKind::give_way) return give_way_paint(marking, path, traffic);
  return symbol_paint(marking, path, traffic);
}

std::vector<Decal> marking_decals(const MarkingSpec& marking, Traffic traffic) {
  std::vector<Decal> decals;
  for (Polygon& shape : marking_shapes(marking, traffic)) {
    decals.push_back({std::move(shape), marking.color, Layer::marking, 1, SurfaceKind::paint});
  }
  return decals;
}

}  // namespace crashreel
