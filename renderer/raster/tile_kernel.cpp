// Highway compiles this file once for each instruction set, and picks one when the program runs.
// No step fuses a multiply with an add or estimates a quotient, so all give the same pixels.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crashreel/renderer/raster/tile_kernel.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "crashreel/renderer/raster/crests-inl.hpp"
#include "crashreel/renderer/raster/object_scan-inl.hpp"
#include "crashreel/renderer/raster/points-inl.hpp"
#include "crashreel/renderer/raster/smooth_ground-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

template <class Copy>
void for_each_row(const Canvas canvas, PixelBuffer& pixels, const Copy& copy) {
  const auto columns = static_cast<std::size_t>(canvas.size.width);
  for (int row = 0; row < canvas.size.height; ++row) {
    Pixel* const in_canvas = canvas.row(row);
    std::int32_t* const in_tile = pixels.values + std::ptrdiff_t{row} * tile_width;
    // With the length a constant, the usual copy is a few vector moves.
    if (columns == tile_width) {
      copy(in_canvas, in_tile, tile_width * sizeof(Pixel));
    } else {
      copy(in_canvas, in_tile, columns * sizeof(Pixel));
    }
  }
}

void paint_behind(const Frame& frame, const Tile& tile, const Canvas& canvas, PixelBuffer& behind) {
  if (!frame.over_backdrop) return paint_sky(frame, tile, behind);
  behind.fill(0);
  for_each_row(canvas, behind, [](Pixel* from, std::int32_t* to, std::size_t size) {
    std::memcpy(to, from, size);
  });
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes)
    behind.set(pixel, behind[pixel] | all(opaque));
}

// False at a crest or the horizon, where the ground needs several samples a pixel.
bool paint_at_one_sample(const Frame& frame, const Tile& tile, const Canvas& canvas,
                         const Foreground& front, GroundHits& hits, PixelBuffer& pixels) {
  if (tile.ground.empty()) {
    paint_behind(frame, tile, canvas, pixels);
    if (front.needs_depth) hits.clear(tile_pixels);
    return true;
  }
  const Facing facing = worst_facing(tile);
  if (facing == Facing::away) return false;
  if (!scan_ground(frame, tile, {}, hits)) return false;
  if (facing == Facing::away_and_thin && has_leap(hits)) return false;
  GroundPlaces places;
  locate_pixels(frame, tile, hits, places);
  GroundBounds bounds;
  bounds.add_with_fan(hits, places);
  front.hide(hits);
  if (frame.over_backdrop) paint_behind(frame, tile, canvas, pixels);
  const GroundExtent extent = bounds.extent();
  paint_ground(frame, tile, paint_within(frame, tile, extent), light_within(frame, tile, extent),
               hits, places, pixels);
  return true;
}

// Whether objects cover every sample, and are nearer than any of the ground.
bool hide_all_ground(const Tile& tile, const SampleBuffers& buffers) {
  if (buffers.in_use != every_block) return false;
  Floats farthest = buffers.farthest[0];
  for (int pixel = lanes; pixel < tile_pixels; pixel += lanes)
    farthest = hn::Min(farthest, buffers.farthest[pixel]);
  const float limit = least(farthest);
  return limit > nowhere && std::ranges::all_of(tile.ground, [&](const GroundPrimitive* primitive) {
           const auto [at_corner, per_x, per_y] = primitive->inverse_depth;
           const auto x =
               static_cast<float>(tile.left - primitive->left + (per_x > 0 ? tile_width : -1));
           const auto y =
               static_cast<float>(tile.top - primitive->top + (per_y > 0 ? tile_height : -1));
           return std::min(at_corner + per_x * x + per_y * y, primitive->inverse_depth_range[1]) <
                  limit;
         });
}

// Paints what is behind the objects: into the samples of the blocks that are in use, and into
// `pixels` for the rest. With no objects it may paint straight on the canvas, and is then true.
bool paint_landscape(const Frame& frame, const Tile& tile, const Canvas& canvas, bool has_points,
                     GroundHits& hits, PixelBuffer& pixels, SampleBuffers& buffers) {
  Foreground front{.needs_depth = has_points || !tile.objects.empty()};
  TileBuffer<float> farthest;
  if (buffers.in_use != 0 && !tile.ground.empty()) {
    farthest.fill(nowhere);
    for_each_run(buffers.in_use,
                 [&](int to, int from) { copy_run(buffers.farthest, from, farthest, to); });
    front.farthest = &farthest;
  }
  constexpr Size whole{tile_width, tile_height};
  const bool in_place = !front.needs_depth && canvas.size == whole;
  const Canvas buffer{reinterpret_cast<Pixel*>(pixels.values), whole, tile_width};
  const bool unbroken = paint_unbroken_ground(frame, tile, hits, front, in_place ? canvas : buffer);
  if (!unbroken && !paint_at_one_sample(frame, tile, canvas, front, hits, pixels)) {
    paint_behind(frame, tile, canvas, pixels);
    paint_crest(frame, tile, front, pixels, buffers);
  } else if (buffers.in_use != 0) {
    spread_ground(frame, hits, pixels, {}, 0, frame.samples.size(), buffers);
  }
  return unbroken && in_place;
}

// Most tiles are plain ground or plain sky. Samples are spent only on crests and objects. Opaque
// objects are scanned first, so that nothing that they hide is lit.
void paint_one_tile(const Frame& frame, const Tile& tile, const Canvas& canvas) {
  GroundHits hits;
  PixelBuffer pixels;
  PixelBuffer backdrop;
  PointLayer points;
  SampleBuffers buffers;
  const std::size_t count = frame.samples.size();
  const clouds::SplatTile* const splats = splats_of(frame, tile);
  const bool has_points = splats != nullptr;
  if (frame.over_backdrop && (has_points || !tile.objects.empty())) {
    paint_behind(frame, tile, canvas, pixels);
    backdrop = in_blocks(pixels);
  }
  if (has_points) paint_points(frame, tile, *splats, pixels, points);

  Objects ghosts = tile.objects;
  const Objects solid = take_with_opacity(ghosts, 1);
  if (!solid.empty()) scan_objects(frame, tile, solid, buffers);
  if (!ghosts.empty() || (has_points && buffers.in_use != 0)) buffers.use(every_block, count);
  if (hide_all_ground(tile, buffers)) {
    if (tile.notes != nullptr) tile.notes->ground_hidden = true;
  } else if (paint_landscape(frame, tile, canvas, has_points, hits, pixels, buffers)) {
    return;
  }

  if (buffers.in_use != 0) {
    if (!solid.empty()) shade_objects(frame, tile, backdrop, buffers);
    // Points have soft edges, so they go over what is opaque, and under ghosts.
    if (has_points) lay_points(points, count, buffers);
    if (!ghosts.empty()) paint_ghosts(frame, tile, ghosts, backdrop, buffers);
    resolve(buffers, count, pixels);
  } else if (has_points) {
    lay_points(points, hits, pixels);
  }
  for_each_row(canvas, pixels, [](Pixel* to, std::int32_t* from, std::size_t size) {
    std::memcpy(to, from, size);
  });
}

Strip try_first_strip(const Frame& frame, std::span<const Tile> tiles, const Canvas& rows) {
  constexpr std::size_t longest = 6;
  const auto may_join = [&](const Tile& tile) {
    return tile.objects.empty() && tile.left + tile_width <= rows.size.width &&
           may_be_unbroken(frame, tile) && is_lit_smoothly(frame, tile) &&
           splats_of(frame, tile) == nullptr;
  };
  if (frame.aerial != nullptr || rows.size.height < tile_height) return {tiles.size(), false};
  tiles = tiles.first(std::min(tiles.size(), longest));
  tiles = {tiles.begin(), std::ranges::find_if_not(tiles, may_join)};
  if (tiles.size() < 2) return {1, false};
  const Size size{static_cast<int>(tiles.size()) * tile_width, tile_height};
  return {tiles.size(), paint_plain_strip(frame, tiles, rows.part(tiles.front().left, 0, size))};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crashreel::raster {

HWY_EXPORT(paint_one_tile);
HWY_EXPORT(try_first_strip);

Strip try_strip(const Frame& frame, std::span<const Tile> tiles, const Canvas& rows) {
  return HWY_DYNAMIC_DISPATCH(try_first_strip)(frame, tiles, rows);
}

void paint_tile(const Frame& frame, const Tile& tile, const Canvas& canvas) {
  HWY_DYNAMIC_DISPATCH(paint_one_tile)(frame, tile, canvas);
}

}  // namespace crashreel::raster
#endif
