#include "crashreel/renderer/raster/binning.hpp"

#include <hwy/aligned_allocator.h>
#include <hwy/cache_control.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/raster/lamps.hpp"

namespace crashreel::raster {
namespace {

template <class Kind>
using Bins = std::vector<std::vector<const Kind*>>;

// The first and last columns of tiles that the primitive may touch in the band that starts at
// `top`.
std::pair<int, int> columns_touched(const Primitive& primitive, int top) {
  int first = primitive.left / tile_width;
  int last = primitive.right / tile_width;
  if (last - first < 2) return {first, last};
  for (const EdgeFunction& edge : primitive.edges) {
    if (edge.a == 0) continue;
    const std::int64_t y = std::int64_t{top + (edge.b > 0 ? tile_height : 0)} * subpixels;
    const double crossing =
        static_cast<double>(edge.b * y + edge.c) / (-1.0 * edge.a * tile_width * subpixels);
    const auto column = static_cast<int>(std::clamp(crossing + 1, 0.0, last + 2.0)) - 1;
    first = edge.a > 0 ? std::max(first, column) : first;
    last = edge.a < 0 ? std::min(last, column) : last;
  }
  return {first, last};
}

// It holds its columns, since a large mesh's primitives leave the cache before their band's turn.
template <class Kind>
struct InBand {
  const Kind* primitive = nullptr;
  std::pair<int, int> columns{};
};

template <class Kind>
using Bands = std::vector<std::vector<InBand<Kind>>>;

// The result is the calling thread's own, which keeps its memory from frame to frame.
template <class Kind>
const Bands<Kind>& sort_into_bands(const std::vector<Kind>& primitives, int count) {
  thread_local Bands<Kind> reused;
  Bands<Kind>& bands = reused;
  bands.resize(static_cast<std::size_t>(count));
  for (auto& band : bands) band.clear();
  for (std::size_t i = 0; i < primitives.size(); ++i) {
    hwy::Prefetch(&primitives[std::min(i + 24, primitives.size() - 1)].left);
    const Kind& primitive = primitives[i];
    for (int band = primitive.top / tile_height; band <= primitive.bottom / tile_height; ++band) {
      bands[static_cast<std::size_t>(band)].push_back(
          {&primitive, columns_touched(primitive, band * tile_height)});
    }
  }
  return bands;
}

template <class Kind>
void sort_into_tiles(const std::vector<InBand<Kind>>& band, std::size_t columns,
                     Bins<Kind>& tiles) {
  tiles.resize(columns);
  for (auto& tile : tiles) tile.clear();
  for (const auto& [primitive, touched] : band) {
    for (int column = touched.first; column <= touched.second; ++column)
      tiles[static_cast<std::size_t>(column)].push_back(primitive);
  }
}

// GCC drops any call of a function that only prefetches.
template <class Kind>
HWY_INLINE void prefetch(const std::vector<const Kind*>& primitives) {
  for (const Kind* primitive : primitives) {
    const auto* const bytes = reinterpret_cast<const char*>(primitive);
    for (const std::size_t offset : {std::size_t{0}, sizeof(Kind) / 2, sizeof(Kind) - 1})
      hwy::Prefetch(bytes + offset);
  }
}

}  // namespace

void paint_tiles(const Frame& frame, const Projector& projector, const GroundPaint& paint,
                 TileCache* cache, const Destination& destination) {
  const int bands = (frame.size.height + tile_height - 1) / tile_height;
  const auto columns = static_cast<std::size_t>((frame.size.width + tile_width - 1) / tile_width);
  const Bands<GroundPrimitive>& ground = sort_into_bands(frame.ground, bands);
  const Bands<ObjectPrimitive>& objects = sort_into_bands(frame.objects, bands);

  const auto paint_band = [&](int band, const Canvas& rows) {
    const int top = band * tile_height;
    thread_local std::pair<Bins<GroundPrimitive>, Bins<ObjectPrimitive>> reused_bins;
    auto& [tile_ground, tile_objects] = reused_bins;
    sort_into_tiles(ground[static_cast<std::size_t>(band)], columns, tile_ground);
    sort_into_tiles(objects[static_cast<std::size_t>(band)], columns, tile_objects);

    StencilCursor decals(paint.decals, in_plan(projector.eye));
    StencilCursor marks(paint.marks, in_plan(projector.eye));
    std::vector<Tile> tiles(columns);
    for (std::size_t column = 0; column < columns; ++column) {
      tiles[column] = {static_cast<int>(column) * tile_width,
                       top,
                       tile_ground[column],
                       tile_objects[column],
                       &decals,
                       &marks};
    }
    Strip strip;
    for (std::size_t column = 0; column < columns; ++column, --strip.tiles) {
      if (strip.tiles == 0) strip = try_strip(frame, std::span(tiles).subspan(column), rows);
      const Tile& tile = tiles[column];
      const int width = std::min(tile_width, rows.size.width - tile.left);
      const Canvas part = rows.part(tile.left, 0, {width, rows.size.height});
      if (!strip.painted) {
        if (column + 1 < columns) {
          prefetch(tile_ground[column + 1]);
          prefetch(tile_objects[column + 1]);
        }
        cache != nullptr ? cache->paint(frame, tile, part) : paint_tile(frame, tile, part);
      }
      add_halos(frame.lamps->glare, tile, part);
    }
  };
  const auto size_of = [&](int band) {
    return Size{frame.size.width, std::min(tile_height, frame.size.height - band * tile_height)};
  };
  if (const auto* canvas = std::get_if<Canvas>(&destination)) {
    tbb::parallel_for(0, bands, [&](int band) {
      paint_band(band, canvas->part(0, band * tile_height, size_of(band)));
    });
    return;
  }
  // A movie has a frame on each core already, and its primitives stay in this one's cache.
  const auto pixels = hwy::AllocateAligned<Pixel>(columns * tile_pixels);
  if (!pixels) throw std::bad_alloc();
  for (int band = 0; band < bands; ++band) {
    const Canvas rows{pixels.get(), size_of(band),
                      static_cast<std::ptrdiff_t>(columns) * tile_width};
    paint_band(band, rows);
    std::get<TakeRows>(destination)(band * tile_height, rows);
  }
}

}  // namespace crashreel::raster
