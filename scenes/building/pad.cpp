#include "crashreel/scenes/building/pad.hpp"

#include <cmath>

namespace crashreel {
namespace {

constexpr double pad_margin = 60;
/// Beyond this many squares, the grid is made coarser.
constexpr double most_pad_squares = 40'000;
constexpr double most_pad_lines = 4000;
constexpr int widest_pad_spacing = 625;
constexpr Color pad_color = rgb(0x7b7d80);
constexpr Color pad_line_color = rgb(0x9a9c9e);

Decal pad_rectangle(const Vec2& low, const Vec2& high, Color color, Layer layer) {
  return {{{low, {high.x(), low.y()}, high, {low.x(), high.y()}}}, color, layer};
}

}  // namespace

void lay_pad(Site& site, const Box2& driven) {
  const Vec2 size = driven.sizes().array() + 2 * pad_margin;
  int spacing = 5;
  while (size.prod() > most_pad_squares * spacing * spacing ||
         size.sum() > most_pad_lines * spacing) {
    spacing *= 5;
    if (spacing > widest_pad_spacing) return;
  }
  const Vec2 low = ((driven.min().array() - pad_margin) / spacing).floor() * spacing;
  const Vec2 high = ((driven.max().array() + pad_margin) / spacing).ceil() * spacing;
  site.grid_spacing = spacing;
  site.pad = {pad_rectangle(low, high, pad_color, Layer::area)};
  site.pad[0].surface = SurfaceKind::asphalt;
  for (const int axis : {0, 1}) {
    const Vec2 across = Vec2::Unit(axis);
    const Vec2 half_width = across * 0.008 * spacing;
    const Vec2 along = (high - low).cwiseProduct(Vec2::Unit(1 - axis));
    for (int line = 0; line <= std::lround((high - low)[axis] / spacing); ++line) {
      const Vec2 start = low + across * line * spacing;
      site.pad.push_back(pad_rectangle(start - half_width, start + along + half_width,
                                       pad_line_color, Layer::marking));
    }
  }
}

}  // namespace crashreel
