// The short way through most tiles: ground whose light and mottling change slowly is worked out at
// a few points, and blended between them.
#if defined(CRASHREEL_RASTER_SMOOTH_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#undef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#else
#define CRASHREEL_RASTER_SMOOTH_GROUND_INL
#endif

#include "crashreel/renderer/raster/landscape-inl.hpp"
#include "crashreel/renderer/raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

inline Facing worst_facing(const Tile& tile) {
  Facing worst = Facing::toward;
  for (const GroundPrimitive* primitive : tile.ground) worst = std::max(worst, primitive->facing);
  return worst;
}

inline bool crosses_tile(const Crease& crease, const Primitive& primitive, const Tile& tile) {
  const Slope& distance = crease.distance;
  const float middle =
      distance.at_corner +
      distance.per_x * static_cast<float>(tile.left - primitive.left + tile_width / 2.0) +
      distance.per_y * static_cast<float>(tile.top - primitive.top + tile_height / 2.0);
  return 2 * std::abs(middle) <
         std::abs(distance.per_x) * tile_width + std::abs(distance.per_y) * tile_height + 3;
}

inline bool is_lit_smoothly(const Frame& frame, const Tile& tile) {
  constexpr std::size_t few_primitives = 14;
  if (tile.ground.size() > few_primitives) return false;
  for (const GroundPrimitive* primitive : tile.ground) {
    for (const Crease& crease : creases_of(frame, *primitive)) {
      if (crosses_tile(crease, *primitive, tile)) return false;
    }
  }
  return true;
}

/// Just under the horizon, haze thickens too quickly to be blended.
inline bool haze_is_even(const Frame& frame, const GroundPlaces& places) {
  const float* const depth = places.depth.values;
  return std::abs(depth[0] - depth[sparse_grid.points() - 1]) *
             (frame.lighting.haze + frame.lighting.extinction) <
         0.1F;
}

/// Paints a whole tile of ground that has no crest, and is false for any other. If the
/// foreground needs depth, `hits` then has every pixel.
inline bool paint_unbroken_ground(const Frame& frame, const Tile& tile, GroundHits& hits,
                                  const Foreground& front, const Canvas canvas) {
  if (frame.over_backdrop || tile.ground.empty() || worst_facing(tile) != Facing::toward ||
      !scan_sparse_ground(frame, tile, hits)) {
    return false;
  }
  const auto put = [&](int pixel, Ints value) HWY_ATTR {
    Pixel* const place = canvas.row(pixel / tile_width) + pixel % tile_width;
    hn::StoreU(value, ints, reinterpret_cast<std::int32_t*>(place));
  };
  GroundPlaces places;
  locate_ground(frame, tile, sparse_grid, true, hits, places);
  if (!haze_is_even(frame, places)) return false;
  GroundPattern sparse_pattern;
  find_pattern(frame, hits, places, sparse_pattern);
  const bool smooth = is_lit_smoothly(frame, tile);
  GroundBounds bounds;
  bounds.add(hits, places, smooth ? 1.5F : 4);
  const TilePaint paint = paint_within(frame, tile, bounds);
  const TileLight light = light_within(frame, tile, bounds.box());

  ColorBuffer colors;
  const bool has_detail = paint.has_detail;
  if (smooth && !has_detail && light.even()) {
    shade_ground(frame, tile, paint, light, hits, places, sparse_pattern, colors);
    fill_in_ground(frame, paint, sparse_pattern, colors, put);
    if (front.needs_depth) scan_ground(frame, tile, {}, hits);
    return true;
  }
  // Light that is even is found at the few points too, whatever the paint.
  const bool even = light.even() && (smooth || light.lamps.empty());
  GroundLight falling;
  if (even) {
    GroundLight sparse;
    find_ground_light(frame, light, hits, places, sparse);
    widen_ground_light(sparse, falling);
  }
  if (!scan_ground(frame, tile, {}, hits)) return false;
  locate_ground(frame, tile, {}, has_detail, hits, places);
  front.hide(hits);
  GroundPattern pattern;
  widen_pattern(sparse_pattern, pattern);
  if (even) {
    TileBuffer<float> painted;
    color_ground(frame, paint, places, pattern, colors, hits.light,
                 falling.has_lamps ? &painted : nullptr);
    if (falling.has_lamps) add_paint_shine(hits, painted, tile_pixels, falling);
    light_ground(frame, tile, falling, hits, places, colors);
  } else {
    shade_ground(frame, tile, paint, light, hits, places, pattern, colors);
  }
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) put(pixel, packed_levels(colors[pixel]));
  return true;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
