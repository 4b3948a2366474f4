#include "crashreel/renderer/drawing/ink.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <tuple>

#include "crashreel/renderer/drawing/cache.hpp"
#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

/// Lays an opaque pixel over another, two channels at a time. `cover` is from 0 to 255.
inline void blend(Pixel& under, Pixel over, std::uint32_t cover) {
  const auto pair = [cover](Pixel old_pair, Pixel new_pair) {
    const Pixel sum = (old_pair & 0xff00ffU) * (255 - cover) + (new_pair & 0xff00ffU) * cover;
    const Pixel rounded = sum + 0x800080U;
    return ((rounded + ((rounded >> 8U) & 0xff00ffU)) >> 8U) & 0xff00ffU;
  };
  under = pair(under, over) | pair(under >> 8U, over >> 8U) << 8U;
}

/// How much of each pixel the lines cover. It is all zero again once they are laid.
struct Coverage {
  std::vector<std::uint8_t> cover;
  /// Its first `count` are the pixels that have some cover; the rest is room.
  std::vector<std::array<std::uint16_t, 2>> touched;
  std::size_t count = 0;
};

/// Quicker than `std::lround`. It is wrong below zero, where every caller clamps.
int rounded(double value) {
  return static_cast<int>(value + 0.5);  // NOLINT(bugprone-incorrect-roundings)
}

/// Covers the pixels near a segment by the share of each that a line of this width would overlap.
/// It walks along the segment's longer axis, u, and across the line, v, at each step.
void cover_segment(Coverage& coverage, Size size, const Vec2& from, const Vec2& to, double width) {
  const Vec2 step = to - from;
  const bool steep = std::abs(step.y()) > std::abs(step.x());
  const int along = steep ? 1 : 0;
  const int across = 1 - along;
  const std::array limit{size.width, size.height};
  const double reach = width / 2 + 0.5;
  const double length = std::max(step.norm(), 1e-9);
  const Vec2 way = length > 1e-9 ? Vec2(step[along], step[across]) / length : Vec2(1, 0);
  const double slope = way.y() / way.x();
  const double spread = reach / std::abs(way.x());
  const double fullest = std::min(width, 1.0);

  const int first = std::max(0, rounded(std::min(from[along], to[along]) - reach));
  const int last = std::min(limit[along], rounded(std::max(from[along], to[along]) + reach));
  // Every step takes as many pixels, and nothing branches on their cover: both would be
  // mispredicted.
  const int breadth = std::min(static_cast<int>(std::ceil(2 * spread)), limit[across]);
  const std::size_t room =
      coverage.count + static_cast<std::size_t>(std::max(last - first, 0) * breadth);
  if (coverage.touched.size() < room) coverage.touched.resize(2 * room);
  std::uint8_t* const covers = coverage.cover.data();
  auto* touched = coverage.touched.data() + coverage.count;
  const double start_u = from[along];
  const double start_v = from[across];
  for (int u = first; u < last; ++u) {
    const double du = u + 0.5 - start_u;
    const int low = std::clamp(rounded(start_v + slope * du - spread), 0, limit[across] - breadth);
    for (int v = low; v < low + breadth; ++v) {
      const double dv = v + 0.5 - start_v;
      const double ahead = du * way.x() + dv * way.y();
      const double past = std::max(-ahead, ahead - length);
      const double aside = std::abs(dv * way.x() - du * way.y());
      const double distance = past > 0 ? std::sqrt(past * past + aside * aside) : aside;
      const int cover = std::clamp(rounded((reach - distance) * 255), 0, rounded(fullest * 255));
      const int x = steep ? v : u;
      const int y = steep ? u : v;
      std::uint8_t& held = covers[std::ptrdiff_t{y} * size.width + x];
      *touched = {static_cast<std::uint16_t>(x), static_cast<std::uint16_t>(y)};
      touched += static_cast<int>(held == 0) & static_cast<int>(cover != 0);
      held = static_cast<std::uint8_t>(std::max<int>(held, cover));
    }
  }
  coverage.count = static_cast<std::size_t>(touched - coverage.touched.data());
}

struct GlyphMask {
  Eigen::Vector2i corner = Eigen::Vector2i::Zero();  ///< From the pixel of the glyph's origin.
  Image image{};                                     ///< Only alpha counts.
};

GlyphMask mask_of(const Glyph& glyph, const Vec2& origin, double size) {
  std::vector<Path> paths = outline_of(glyph);
  const Box2 bounds = bounds_of(paths);
  if (bounds.isEmpty()) return {};
  const Vec2 corner = (bounds.min() * size + origin).array().floor();
  const Vec2 extent = (bounds.max() * size + origin - corner).array().ceil();
  paths =
      transformed(std::move(paths), Eigen::Translation2d(origin - corner) * Eigen::Scaling(size));
  Image image({static_cast<int>(extent.x()), static_cast<int>(extent.y())});
  paint({.size = extent, .marks = {Shape{std::move(paths), black}}}, image.canvas());
  return {corner.cast<int>(), std::move(image)};
}

}  // namespace

void ink_lines(const Canvas& canvas, const std::vector<Path>& paths, double width, Color color,
               float opacity) {
  thread_local Coverage kept;
  Coverage& coverage = kept;
  const auto [columns, rows] = canvas.size;
  coverage.cover.resize(std::max(coverage.cover.size(), static_cast<std::size_t>(columns * rows)));
  const Box2 near = padded({Vec2::Zero(), Vec2(columns, rows)}, width + 1);
  for (const Path& path : paths) {
    const std::size_t count = path.points.size();
    for (std::size_t i = 0; i + (path.closed ? 0 : 1) < count; ++i) {
      const auto part =
          segment_within(path.points[i], path.points[i + 1 < count ? i + 1 : 0], near);
      if (part) cover_segment(coverage, canvas.size, (*part)[0], (*part)[1], width);
    }
  }
  const Pixel ink = opaque_pixel(color);
  const auto strength = static_cast<std::uint32_t>(std::clamp(opacity, 0.0F, 1.0F) * 256);
  for (const auto& [x, y] : std::span(coverage.touched).first(coverage.count)) {
    std::uint8_t& cover = coverage.cover[static_cast<std::size_t>(std::ptrdiff_t{y} * columns + x)];
    blend(canvas.row(y)[x], ink, cover * strength >> 8U);
    cover = 0;
  }
  coverage.count = 0;
}

void ink_glyph(const Canvas& canvas, const Glyph& glyph, const Vec2& at, double size, Color color) {
  using Key = std::tuple<const Typeface*, std::uint32_t, double, double, double>;
  static SharedCache<Key, GlyphMask> masks;
  const Vec2 quarters = (at * 4).array().round() / 4;
  const Vec2 whole = quarters.array().floor();
  const Vec2 origin = quarters - whole;
  const auto mask = masks.get({glyph.typeface, glyph.id, size, origin.x(), origin.y()},
                              [&] { return mask_of(glyph, origin, size); });

  const Eigen::Vector2i corner = whole.cast<int>() + mask->corner;
  const int rows = std::min(mask->image.size.height, canvas.size.height - corner.y());
  const int columns = std::min(mask->image.size.width, canvas.size.width - corner.x());
  const Pixel ink = opaque_pixel(color);
  for (int y = std::max(0, -corner.y()); y < rows; ++y) {
    const Pixel* covers = mask->image.row(y);
    Pixel* row = canvas.row(corner.y() + y);
    for (int x = std::max(0, -corner.x()); x < columns; ++x) {
      if (covers[x] != 0) blend(row[corner.x() + x], ink, covers[x] >> 24U);
    }
  }
}

}  // namespace crashreel
