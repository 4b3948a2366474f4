// The short way through most tiles: ground whose light and mottling change slowly is worked out at
// a few points, and blended between them.
#if defined(CRASHREEL_RASTER_SMOOTH_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#undef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#else
#define CRASHREEL_RASTER_SMOOTH_GROUND_INL
#endif

#include "crashreel/renderer/raster/coated_ground-inl.hpp"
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

/// Whether none of the points is turned from the sun. The shade of one that is, on the face of a
/// kerb, would be blended over the pavement beside it.
inline bool faces_sun(const Frame& frame, const SparseGround& sparse) {
  for (int point = 0; frame.lighting.sun_shines && point < sparse_grid.points(); point += lanes) {
    const Points normal = ground_points(frame, sparse.hits, sparse.places, point).normal;
    if (!hn::AllTrue(floats, share_facing_sun(frame.lighting, normal) == all(1.0F))) return false;
  }
  return true;
}

/// Finds the colour of every pixel, and its light too unless that is `even`. False if some pixel
/// shows no ground.
HWY_NOINLINE inline bool shade_each_pixel(const Frame& frame, const Tile& tile,
                                          const TilePaint& paint, const TileLight& light,
                                          const SparseGround& sparse, bool even,
                                          const Foreground& front, GroundHits& hits,
                                          ColorBuffer& levels) {
  if (!scan_ground(frame, tile, {}, hits)) return false;
  GroundPlaces places;
  locate_ground(frame, tile, {}, paint.has_detail, hits, places);
  front.hide(hits);
  GroundPattern pattern;
  widen_pattern(sparse.pattern, pattern);
  if (!even) {
    shade_ground(frame, tile, paint, light, hits, places, pattern, levels);
    return true;
  }
  GroundLight few;
  GroundLight falling;
  find_ground_light(frame, light, sparse.hits, sparse.places, few);
  widen_ground_light(few, falling);
  TileBuffer<float> painted;
  color_ground(frame, paint, places, pattern, levels, hits.light,
               falling.has_lamps ? &painted : nullptr);
  if (falling.has_lamps) add_paint_shine(hits, painted, tile_pixels, falling);
  light_ground(frame, tile, falling, hits, places, levels);
  return true;
}

/// Paints a whole tile of ground that has no crest, and is false for any other. If the
/// foreground needs depth, `hits` then has every pixel.
inline bool paint_unbroken_ground(const Frame& frame, const Tile& tile, GroundHits& hits,
                                  const Foreground& front, const Canvas canvas) {
  SparseGround sparse;
  if (frame.over_backdrop || tile.ground.empty() || worst_facing(tile) != Facing::toward ||
      !scan_sparse_ground(frame, tile, sparse.hits)) {
    return false;
  }
  const auto put = [&](int pixel, Ints value) HWY_ATTR {
    Pixel* const place = canvas.row(pixel / tile_width) + pixel % tile_width;
    hn::StoreU(value, ints, reinterpret_cast<std::int32_t*>(place));
  };
  locate_ground(frame, tile, sparse_grid, true, sparse.hits, sparse.places);
  if (!haze_is_even(frame, sparse.places)) return false;
  const bool smooth = is_lit_smoothly(frame, tile);
  GroundBounds bounds;
  bounds.add(sparse.hits, sparse.places, smooth ? 2 : 7);
  const GroundExtent extent = bounds.extent();
  find_pattern(frame, sparse.hits, sparse.places, sparse.pattern);
  const TilePaint paint = paint_within(frame, tile, extent);
  const TileLight light = light_within(frame, tile, extent);

  ColorBuffer levels;
  if (smooth && !paint.has_detail && light.even()) {
    shade_ground(frame, tile, paint, light, sparse.hits, sparse.places, sparse.pattern, levels);
    fill_in_ground(frame, paint, sparse.pattern, levels, put);
    if (front.needs_depth) scan_ground(frame, tile, {}, hits);
    return true;
  }
  const bool even = light.even() && (smooth || (light.lamps.empty() && faces_sun(frame, sparse)));
  const bool only_coats = even && light.lamps.empty() && frame.aerial == nullptr && !paint.scanned;
  const bool whole =
      only_coats ? shade_coated_ground(frame, tile, paint, light, sparse, smooth, front.needs_depth,
                                       hits, levels)
                 : shade_each_pixel(frame, tile, paint, light, sparse, even, front, hits, levels);
  for (int pixel = 0; whole && pixel < tile_pixels; pixel += lanes)
    put(pixel, packed_levels(levels[pixel]));
  return whole;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
