#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"

namespace crashreel {

/// Places translucent boxes in a frame's corners, clear of each other, for widgets to draw in.
/// Sizes are in whole pixels, to keep edges sharp.
struct OverlayLayout {
  OverlayLayout(Size size, bool paper)
      : drawing{.size = Vec2(size.width, size.height)},
        em(std::min(std::max(std::min(size.height / 40.0, size.width / 52.0), 9.0),
                    std::min(size.width / 22.0, size.height / 8.0))),
        margin(std::round(0.8 * em)),
        padding(std::round(0.55 * em)),
        row(std::max(1.0, std::round(1.35 * em))),
        on_paper(paper),
        ink(paper ? black : white) {}

  [[nodiscard]] Text text(std::string words, bool bold = false) const {
    return {.text = std::move(words), .size = em, .color = ink, .bold = bold};
  }

  /// A vehicle's or a signal's name, cut short if it is long.
  [[nodiscard]] Text name(std::string words) const {
    return text(wrapped(text(std::move(words)), 12 * em, 1).front());
  }

  [[nodiscard]] Text number(std::string words) const {
    Text figures = text(std::move(words));
    figures.align = Align::right;
    figures.tabular = true;
    return figures;
  }

  /// Adds a box in one corner of `within`, or further from the top or bottom if that is taken.
  /// `corner` is (0, 0) for the top left and (1, 1) for the bottom right. Returns the left end of
  /// its first baseline, or nothing if the frame has no room for it. `step` is from one baseline to
  /// the next, if that is not `row`.
  std::optional<Vec2> add(const Box2& within, const Vec2& corner, double width, std::size_t rows,
                          std::optional<double> step = {}) {
    const double height = row + (static_cast<double>(rows) - 1) * step.value_or(row);
    const Vec2 size(std::ceil(width) + 2 * padding, height + 2 * rim());
    const Box2 room = padded(within, -margin);
    Box2 box = box_at(room.min() + (room.sizes() - size).cwiseProduct(corner), size);
    const auto crowds = [&](const Box2& other) { return padded(other, rim()).intersects(box); };
    while (std::ranges::any_of(taken, crowds)) box.translate(Vec2(0, 1 - 2 * corner.y()));
    if (!within.contains(box)) return {};
    taken.push_back(box);
    drawing.marks.emplace_back(Shape{.paths = {box_path(box, 0.25 * em)},
                                     .fill = on_paper ? white : rgb(0x10151c),
                                     .opacity = on_paper ? 0.9F : 0.62F});
    return box.min() + Vec2(padding, rim() + std::round((row + cap_height * em) / 2));
  }

  /// Adds a box that holds one line of text.
  void add_line(const Box2& within, const Vec2& corner, std::string words) {
    const Text line = text(std::move(words));
    if (const auto at = add(within, corner, width_of(line), 1)) write(line, *at);
  }

  void write(Text words, const Vec2& at) {
    words.at = at;
    drawing.marks.emplace_back(std::move(words));
  }

  [[nodiscard]] double rim() const { return std::round(0.2 * em); }
  /// The radius of a vehicle's tag.
  [[nodiscard]] double tag() const { return 0.56 * em; }
  [[nodiscard]] Box2 frame() const { return {Vec2::Zero(), drawing.size}; }

  Drawing drawing;
  double em;
  double margin;
  double padding;
  double row;
  bool on_paper;
  Color ink;
  std::vector<Box2> taken{};
  std::vector<Box2> tags{};  ///< They move, so the corners' boxes pay them no heed.
};

}  // namespace crashreel
