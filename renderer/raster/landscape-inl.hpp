// What lies behind every object: the ground and the sky, or a backdrop.
#if defined(CRASHREEL_RASTER_LANDSCAPE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LANDSCAPE_INL
#undef CRASHREEL_RASTER_LANDSCAPE_INL
#else
#define CRASHREEL_RASTER_LANDSCAPE_INL
#endif

#include "crashreel/renderer/raster/ground_color-inl.hpp"
#include "crashreel/renderer/raster/ground_lighting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// The ground's finished levels at each point of the grid.
inline void shade_ground(const Frame& frame, const Tile& tile, const TilePaint& paint,
                         const TileLight& light, GroundHits& hits, const GroundPlaces& places,
                         const GroundPattern& pattern, ColorBuffer& colors) {
  TileBuffer<float> painted;
  color_ground(frame, paint, places, pattern, colors, hits.light,
               light.lamps.empty() ? nullptr : &painted);
  GroundLight falling;
  find_ground_light(frame, light, hits, places, falling);
  if (falling.has_lamps) add_paint_shine(hits, painted, places.points, falling);
  light_ground(frame, tile, falling, hits, places, colors);
}

/// At the middle of every pixel.
inline void locate_pixels(const Frame& frame, const Tile& tile, const GroundHits& hits,
                          GroundPlaces& places) {
  locate_ground(frame, tile, {}, true, hits, places);
}

/// Where the grid has hits, replaces the sky or the backdrop that `pixels` holds.
inline void paint_ground(const Frame& frame, const Tile& tile, const TilePaint& paint,
                         const TileLight& light, GroundHits& hits, const GroundPlaces& places,
                         PixelBuffer& pixels) {
  ColorBuffer colors;
  GroundPattern pattern;
  if (frame.over_backdrop) {
    pattern.mottle.fill(0);
    for (int pixel = 0; pixel < tile_pixels; pixel += lanes)
      colors.set(pixel, unpacked(pixels[pixel]));
    SurfaceColors(frame, places, pattern).lay(paint.marks, 0, colors, nullptr);
    for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
      colors.set(pixel,
                 shadowed_backdrop_levels(frame, light, ground_points(frame, hits, places, pixel),
                                          colors[pixel]));
    }
  } else {
    find_pattern(frame, hits, places, pattern);
    shade_ground(frame, tile, paint, light, hits, places, pattern, colors);
  }
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const auto ground = hn::RebindMask(ints, hits.inverse_depth[pixel] > all(nowhere));
    pixels.set(pixel, hn::IfThenElse(ground, packed_levels(colors[pixel]), pixels[pixel]));
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
