#include "crashreel/renderer/figures/typography.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <sstream>
#include <utility>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/scenes/events/arrival.hpp"

namespace crashreel {
namespace {

struct MarkMover {
  Vec2 corner;
  double zoom;

  void move(Vec2& point) const { point = corner + point * zoom; }
  void move(Box2& box) const {
    move(box.min());
    move(box.max());
  }

  void operator()(Shape& shape) const {
    for (Path& path : shape.paths) {
      for (Vec2& point : path.points) move(point);
    }
    if (!shape.stroke) return;
    shape.stroke->width *= zoom;
    for (double& length : shape.stroke->dash) length *= zoom;
  }
  void operator()(Gradient& gradient) const {
    move(gradient.area);
    move(gradient.from);
    move(gradient.to);
  }
  void operator()(Text& text) const {
    move(text.at);
    text.size *= zoom;
  }
  void operator()(Bitmap& bitmap) const { move(bitmap.area); }
  void operator()(Inset& inset) const { move(inset.area); }
};

}  // namespace

Text label_text(std::string words, const Vec2& at, Align align) {
  return {std::move(words), at, label_size, text_ink, align};
}

Text fine_text(std::string words, const Vec2& at, Align align) {
  return {std::move(words), at, fine_size, muted_ink, align};
}

Text shortened(Text text, double width) {
  text.text = wrapped(text, width, 1).front();
  return text;
}

std::vector<Text> lines_of(const Text& text, double width) {
  constexpr std::size_t most_lines = 1000;
  std::vector<Text> lines;
  std::istringstream parts(text.text);
  for (Text part = text; std::getline(parts, part.text);) {
    for (const std::string& words : wrapped(part, width, most_lines)) {
      lines.emplace_back(text).text = words;
    }
  }
  return lines;
}

Shape stroked(std::vector<Path> paths, Stroke pen) {
  return {.paths = std::move(paths), .stroke = std::move(pen)};
}

std::vector<double> dash_number(std::size_t index) {
  const std::array<std::vector<double>, most_named_vehicles> dashes{{{},
                                                                     {4, 2.2},
                                                                     {0.2, 1.9},
                                                                     {5, 2, 0.2, 2},
                                                                     {9, 2.6},
                                                                     {4, 2, 0.2, 2, 0.2, 2},
                                                                     {1.6, 2.4},
                                                                     {8, 2.2, 2, 2.2}}};
  return dashes[index % dashes.size()];
}

Stroke vehicle_pen(const Scene& scene, std::size_t vehicle) {
  const Color ink = dark_enough(scene.vehicles[vehicle].color);
  if (scene.vehicles.size() > most_named_vehicles) return {ink, 0.5};
  // Ghosts take the later dashes, so that the solid line is never a what-if's.
  const auto order = [&](std::size_t index) {
    return std::pair(scene.vehicles[index].ghost, index);
  };
  std::size_t rank = 0;
  for (std::size_t other = 0; other < scene.vehicles.size(); ++other) {
    if (order(other) < order(vehicle)) ++rank;
  }
  return {ink, 1, dash_number(rank)};
}

void place(Drawing& whole, const Drawing& part, const Vec2& corner, double zoom) {
  for (const Mark& mark : part.marks) {
    std::visit(MarkMover{corner, zoom}, whole.marks.emplace_back(mark));
  }
}

void stack(Drawing& whole, const Drawing& part, double gap) {
  if (part.size.y() == 0) return;
  if (whole.size.y() > 0) whole.size.y() += gap;
  place(whole, part, {0, whole.size.y()});
  whole.size = {std::max(whole.size.x(), part.size.x()), whole.size.y() + part.size.y()};
}

Drawing paragraph(Text text, double width, std::size_t most_lines) {
  Drawing block{.size = {width, 0}};
  if (text.text.empty()) return block;
  for (const std::string& line : wrapped(text, width, most_lines)) {
    text.text = line;
    text.at = {0, block.size.y() + text.size};
    block.marks.emplace_back(text);
    block.size.y() += 1.35 * text.size;
  }
  return block;
}

Drawing key_of(const std::vector<KeyItem>& items, double width) {
  constexpr double row = 1.5 * label_size;
  Drawing key{.size = {width, items.empty() ? 0 : row}};
  double left = 0;
  for (const auto& [words, sample] : items) {
    const double indent = sample.size.x() + 4;
    Text text = shortened(label_text(words), width - indent);
    if (left > 0 && left + indent + width_of(text) > width) {
      left = 0;
      key.size.y() += row;
    }
    const Vec2 middle(left, key.size.y() - row / 2);
    place(key, sample, middle);
    text.at = middle + Vec2(indent, cap_height * label_size / 2);
    key.marks.emplace_back(text);
    left += indent + width_of(text) + 12;
  }
  return key;
}

Drawing line_key(const std::vector<KeyEntry>& entries, double width) {
  constexpr double length = 20;
  std::vector<KeyItem> items;
  for (const auto& [words, pen] : entries) {
    const Path line = line_path({pen.width / 2, 0}, {length - pen.width / 2, 0});
    items.push_back({words, {.size = {length, 0}, .marks = {stroked({line}, pen)}}});
  }
  return key_of(items, width);
}

std::vector<KeyEntry> vehicle_key(const Scene& scene) {
  const std::size_t count = scene.vehicles.size();
  if (count > most_named_vehicles) return {{fmt::format("{} vehicles", count), {muted_ink, 0.5}}};
  std::vector<KeyEntry> entries;
  for (std::size_t i = 0; i < count; ++i) {
    entries.push_back({legend_name(scene.vehicles[i]), vehicle_pen(scene, i)});
  }
  return entries;
}

}  // namespace crashreel
