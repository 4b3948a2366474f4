// The short way through most tiles: ground whose light and mottling change slowly is worked out at
// a few points, and blended between them.
#if defined(CRASHREEL_RASTER_SMOOTH_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#undef CRASHREEL_RASTER_SMOOTH_GROUND_INL
#else
#define CRASHREEL_RASTER_SMOOTH_GROUND_INL
#endif

#include <optional>

#include "crashreel/renderer/raster/coated_ground-inl.hpp"
#include "crashreel/renderer/raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

inline Facing worst_facing(const Tile& tile) {
  Facing worst = Facing::toward;
  for (const GroundPrimitive* primitive : tile.ground) worst = std::max(worst, primitive->facing);
  return worst;
}

inline bool may_be_unbroken(const Frame& frame, const Tile& tile) {
  return !frame.over_backdrop && !tile.ground.empty() && worst_facing(tile) == Facing::toward;
}

/// How many times its own reach smooth ground may stray from a point of the sparse grid.
constexpr float smooth_slack = 2;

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
  float change = 0;
  for (int first = 0; first < places.points; first += sparse_grid.points())
    change = std::max(change, std::abs(depth[first] - depth[first + sparse_grid.points() - 1]));
  return change * (frame.lighting.haze + frame.lighting.extinction) < 0.1F;
}

/// Finds the ground of tiles that lie side by side, on the sparse grid. It is empty unless the
/// points can stand for the depth between them. `slack` is as for `GroundBounds`.
HWY_INLINE std::optional<GroundExtent> find_sparse_ground(const Frame& frame,
                                                          std::span<const Tile> tiles, float slack,
                                                          SparseGround& sparse) {
  if (!scan_sparse_ground(frame, tiles, sparse.hits)) return std::nullopt;
  Grid grid = sparse_grid;
  grid.tiles = static_cast<int>(tiles.size());
  locate_ground(frame, tiles.front(), grid, true, sparse.hits, sparse.places);
  if (!haze_is_even(frame, sparse.places)) return std::nullopt;
  GroundBounds bounds;
  bounds.add(sparse.hits, sparse.places, slack);
  return bounds.extent();
}

HWY_INLINE void put_pixels(const Canvas& canvas, int pixel, Ints value) {
  Pixel* const place = canvas.row(pixel / tile_width) + pixel % tile_width;
  hn::StoreU(value, ints, reinterpret_cast<std::int32_t*>(place));
}

/// Lights tiles that have no detail on the sparse grid, and blends their pixels from that. Fine
/// texture goes over the finished levels.
HWY_NOINLINE inline void paint_plain_ground(const Frame& frame, std::span<const Tile> tiles,
                                            const TilePaint& paint, const TileLight& light,
                                            const PlaceBox& box, SparseGround& sparse,
                                            const Canvas canvas) {
  ColorBuffer levels;
  find_mottle(frame.ground_look, sparse.places, sparse.pattern.mottle);
  shade_ground(frame, tiles.front(), paint, light, sparse.hits, sparse.places, sparse.pattern,
               levels);

  SurfaceKind kind = frame.ground_look.surface;
  float strength = 1;
  for (const Coats* found : {&paint.decals, &paint.marks}) {
    for (const Coat& coat : found->coats) {
      if (coat.covers_all()) kind = coat.surface;
      strength = coat.covers_all() ? 1 : strength * (1 - coat.opacity);
    }
  }
  const SurfaceTexture* const texture =
      may_be_textured(frame.ground_look, box) ? texture_of(kind) : nullptr;

  for (int tile = 0; tile < std::ssize(tiles); ++tile) {
    const Canvas part = canvas.part(tile * tile_width, 0, {tile_width, tile_height});
    if (texture != nullptr) {
      find_texels(frame, sparse.hits, sparse.places, tile * sparse_grid.points(),
                  (tile + 1) * sparse_grid.points(), sparse.pattern);
    }
    if (!sparse.pattern.is_textured()) {
      fill_in_pixels(
          levels, [&](int pixel, Ints value) HWY_ATTR { put_pixels(part, pixel, value); }, tile);
      continue;
    }
    GroundPattern pattern;
    widen_texels(sparse.pattern, pattern);
    TileBuffer<float> change;
    find_texture(*texture, pattern, change);
    const auto put = [&](int pixel, const Colors& own) HWY_ATTR {
      put_pixels(part, pixel, packed_levels(textured(own, change[pixel] * all(strength))));
    };
    fill_in(levels, put, tile);
  }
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
  if (!may_be_unbroken(frame, tile)) return false;
  const bool smooth = is_lit_smoothly(frame, tile);
  SparseGround sparse;
  const auto extent = find_sparse_ground(frame, {&tile, 1}, smooth ? smooth_slack : 7, sparse);
  if (!extent) return false;
  const TilePaint paint = paint_within(frame, tile, *extent);
  const TileLight light = light_within(frame, tile, *extent);
  if (smooth && !paint.has_detail && light.even()) {
    paint_plain_ground(frame, {&tile, 1}, paint, light, extent->box, sparse, canvas);
    if (front.needs_depth) scan_ground(frame, tile, {}, hits);
    return true;
  }
  find_pattern(frame, sparse.hits, sparse.places, sparse.pattern);
  ColorBuffer levels;
  const bool even = light.even() && (smooth || (light.lamps.empty() && faces_sun(frame, sparse)));
  const bool only_coats = even && light.lamps.empty() && frame.aerial == nullptr && !paint.scanned;
  const bool whole =
      only_coats ? shade_coated_ground(frame, tile, paint, light, sparse, smooth, front.needs_depth,
                                       hits, levels)
                 : shade_each_pixel(frame, tile, paint, light, sparse, even, front, hits, levels);
  for (int pixel = 0; whole && pixel < tile_pixels; pixel += lanes)
    put_pixels(canvas, pixel, packed_levels(levels[pixel]));
  return whole;
}

/// Paints smooth tiles that lie side by side, if they share their paint and their daylight. One
/// search for paint and shadows then serves all, and the processor overlaps their arithmetic.
inline bool paint_plain_strip(const Frame& frame, std::span<const Tile> tiles,
                              const Canvas& canvas) {
  SparseGround sparse;
  const auto extent = find_sparse_ground(frame, tiles, smooth_slack, sparse);
  if (!extent) return false;
  const TilePaint paint = paint_within(frame, tiles.front(), *extent);
  if (paint.has_detail) return false;
  const TileLight light = light_within(frame, tiles.front(), *extent);
  // Lamps cost more than a copy from the cache would.
  if (!light.even() || !light.lamps.empty()) return false;
  paint_plain_ground(frame, tiles, paint, light, extent->box, sparse, canvas);
  return true;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
