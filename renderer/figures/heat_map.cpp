#include "crashreel/renderer/figures/heat_map.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/axis.hpp"
#include "crashreel/renderer/figures/typography.hpp"

namespace crashreel {
namespace {

// It darkens evenly, so that it reads in greyscale.
constexpr std::array ramp_stops{rgb(0xfbf3c0), rgb(0xa9d8a0), rgb(0x4aa9b0), rgb(0x2b66a3),
                                rgb(0x1c2a63)};
constexpr double color_bar_room = 56;
constexpr double heat_map_foot = 24;

struct ValueRange {
  double least = HUGE_VAL;
  double greatest = -HUGE_VAL;

  [[nodiscard]] double fraction(double value) const {
    return greatest > least ? (value - least) / (greatest - least) : 0.5;
  }
};

Text turned_title(const std::string& words, const Vec2& at, double length) {
  Text text = shortened(label_text(words, at, Align::centre), length);
  text.angle = pi / 2;
  return text;
}

void add_color_bar(Drawing& part, const HeatMap& map, const ValueRange& range, const Box2& bar) {
  part.marks.emplace_back(
      Gradient{bar, bar.corner(Box2::TopLeft), bar.min(), {ramp_stops.begin(), ramp_stops.end()}});
  Shape frame = stroked({box_path(bar)}, frame_pen);
  if (range.greatest > range.least) {
    const double step = tick_step(range.greatest - range.least, bar.sizes().y() / 16);
    for (const Tick& tick : ticks_between(range.least, range.greatest, step)) {
      const Vec2 at = bar.max() - Vec2(0, range.fraction(tick.value) * bar.sizes().y());
      frame.paths.push_back(line_path(at, at + Vec2(2, 0)));
      part.marks.emplace_back(label_text(tick.label, at + Vec2(4, 2.4)));
    }
  }
  part.marks.emplace_back(frame);
  part.marks.emplace_back(
      turned_title(map.value_title, {part.size.x() - 2, bar.center().y()}, bar.sizes().y()));
}

void add_heat_cell(Drawing& part, const HeatMap::Cell& cell, const ValueRange& range,
                   const Box2& box) {
  const Color fill = cell.value ? color_along(ramp_stops, range.fraction(*cell.value)) : white;
  part.marks.emplace_back(
      Shape{{box_path(box)}, fill, Stroke{cell.value ? white : faint_ink, 0.5}});
  Text text = label_text(cell.words, box.center() + Vec2(0, 2.4), Align::centre);
  text.color = !cell.value ? muted_ink : luma_of(fill) < 0.55F ? white : text_ink;
  if (width_of(text) + 3 < box.sizes().x() && box.sizes().y() > label_size + 1) {
    part.marks.emplace_back(text);
  }
}

double widest_label(const std::vector<std::string>& labels) {
  double widest = 0;
  for (const std::string& label : labels) widest = std::max(widest, width_of(label_text(label)));
  return widest;
}

/// Where labels are too close, only every so many are set.
std::size_t label_stride(double needed, double cell) {
  return static_cast<std::size_t>(std::ceil(needed / cell));
}

}  // namespace

Drawing heat_map_part(const HeatMap& map, const Room& room) {
  ValueRange range;
  for (const HeatMap::Cell& cell : map.cells) {
    if (!cell.value) continue;
    range = {std::min(range.least, *cell.value), std::max(range.greatest, *cell.value)};
  }
  const Drawing remark = paragraph(fine_text(map.remark), room.width, 3);
  const double row_labels = std::min(widest_label(map.rows), room.width / 4);
  const Vec2 corner(row_labels + 16, 3);
  const Vec2 counts(map.columns.size(), map.rows.size());
  const double width = room.width - corner.x() - color_bar_room;
  const double height = room.height
                            ? *room.height - corner.y() - heat_map_foot - remark.size.y() - 2
                            : std::clamp(0.6 * width * counts.y() / counts.x(), 70.0, 0.62 * width);
  const Vec2 cell = Vec2(width, height).cwiseQuotient(counts);
  const double bottom = corner.y() + height;

  Drawing part{.size = {room.width, bottom + heat_map_foot}};
  for (std::size_t i = 0; i < map.cells.size(); ++i) {
    const std::size_t row = map.rows.size() - 1 - i / map.columns.size();
    const Vec2 at = corner + cell.cwiseProduct(Vec2(i % map.columns.size(), row));
    add_heat_cell(part, map.cells[i], range, box_at(at, cell));
  }
  const double column_labels = std::min(widest_label(map.columns), std::max(cell.x() - 4, 40.0));
  for (std::size_t i = 0; i < map.columns.size(); i += label_stride(column_labels + 4, cell.x())) {
    const Vec2 at(corner.x() + (static_cast<double>(i) + 0.5) * cell.x(), bottom + 9);
    part.marks.emplace_back(
        shortened(label_text(map.columns[i], at, Align::centre), column_labels + 0.01));
  }
  for (std::size_t i = 0; i < map.rows.size(); i += label_stride(label_size + 2, cell.y())) {
    const Vec2 at(corner.x() - 4, bottom - (static_cast<double>(i) + 0.5) * cell.y() + 2.4);
    part.marks.emplace_back(
        shortened(label_text(map.rows[i], at, Align::right), row_labels + 0.01));
  }
  part.marks.emplace_back(shortened(
      label_text(map.x_title, {corner.x() + width / 2, bottom + 20}, Align::centre), width));
  part.marks.emplace_back(turned_title(map.y_title, {7, corner.y() + height / 2}, height));
  add_color_bar(part, map, range, box_at({corner.x() + width + 8, corner.y()}, {8, height}));
  stack(part, remark, 2);
  return part;
}

Drawing color_key_part(const ColorKey& key, double width) {
  std::vector<KeyItem> items{{key.title + ":"}};
  for (const auto& [words, color] : key.entries) {
    items.push_back(
        {words, {.size = {9, 0}, .marks = {Shape{{box_path(box_at({0, -3}, {9, 6}))}, color}}}});
  }
  return key_of(items, width);
}

}  // namespace crashreel
