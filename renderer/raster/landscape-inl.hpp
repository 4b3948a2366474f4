// What lies behind every object: the ground and the sky, or a backdrop.
#if defined(CRASHREEL_RASTER_LANDSCAPE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LANDSCAPE_INL
#undef CRASHREEL_RASTER_LANDSCAPE_INL
#else
#define CRASHREEL_RASTER_LANDSCAPE_INL
#endif

#include "crashreel/renderer/raster/ground_color-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Unit vectors along the lines of sight. `x` and `y` count pixels from the picture's corner.
HWY_INLINE Points sight_lines(const Frame& frame, Floats x, Floats y) {
  if (frame.orthographic) return all(frame.ahead);
  return normalized(places_at(frame, off_axis(frame, x, y), all(1.0F)));
}

/// How far the sun's glow reaches from its disc, in radians.
constexpr float glow_radius = 0.2F;

inline bool is_near_sun(const Frame& frame, const Tile& tile) {
  if (!frame.lighting.sun_shines || frame.orthographic) return false;
  const Points middle = sight_lines(frame, all(static_cast<float>(tile.left + tile_width / 2.0)),
                                    all(static_cast<float>(tile.top + tile_height / 2.0)));
  const float reach = glow_radius + tile_width * frame.pixel_size;
  return hn::GetLane(dot(middle, all(frame.lighting.sun_disc))) > 1 - reach * reach / 2;
}

inline void paint_sky_with_sun(const Frame& frame, const Tile& tile, PixelBuffer& pixels) {
  constexpr float disc_radius = 0.00465F;
  constexpr Grid grid;
  const Points sun = all(frame.lighting.sun_disc);
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const Points toward =
        sight_lines(frame, all(static_cast<float>(tile.left)) + in_pixels(grid.x(pixel)),
                    all(static_cast<float>(tile.top)) + in_pixels(grid.y(pixel)));
    const Points off{toward.x - sun.x, toward.y - sun.y, toward.z - sun.z};
    const Floats square = dot(off, off);
    const Floats disc = between(
        (all(disc_radius) - hn::Sqrt(square)) * all(1 / frame.pixel_size) + all(0.5F), 0, 1);
    const Floats fade =
        hn::Max(all(1.0F) - square * all(1 / (glow_radius * glow_radius)), all(0.0F));
    const Floats glow = fade * fade * all(4e-4F) / (square + all(1.5e-4F));
    pixels.set(pixel,
               packed_levels(displayed(sky_toward(frame.lighting, toward) +
                                       scaled(all(frame.lighting.sun), disc * all(30.0F) + glow))));
  }
}

inline void paint_sky(const Frame& frame, const Tile& tile, PixelBuffer& pixels) {
  if (is_near_sun(frame, tile)) return paint_sky_with_sun(frame, tile, pixels);
  ColorBuffer levels;
  for (int point = 0; point < sparse_grid.points(); point += lanes) {
    const Points toward =
        sight_lines(frame, all(static_cast<float>(tile.left)) + in_pixels(sparse_grid.x(point)),
                    all(static_cast<float>(tile.top)) + in_pixels(sparse_grid.y(point)));
    levels.set(point, displayed(sky_toward(frame.lighting, toward)));
  }
  fill_in(levels,
          [&](int pixel, const Colors& sky) HWY_ATTR { pixels.set(pixel, packed_levels(sky)); });
}

/// With the normal of the plane that the inverse depth lies in.
HWY_INLINE SurfacePoints ground_points(const Frame& frame, const GroundHits& hits,
                                       const GroundPlaces& places, int point) {
  const Points place = places[point];
  const Floats per_area = all(1 / (frame.pixel_size * frame.pixel_size));
  const Floats right = hits.inverse_depth_per_x[point] * per_area;
  const Floats down = hits.inverse_depth_per_y[point] * per_area;
  const Points across{right * all(frame.right[0]) + down * all(frame.down[0]),
                      right * all(frame.right[1]) + down * all(frame.down[1]),
                      right * all(frame.right[2]) + down * all(frame.down[2])};
  const Floats ahead =
      frame.orthographic ? all(1.0F) : (all(1.0F) - dot(across, place)) / places.depth[point];
  const Points away{across.x + ahead * all(frame.ahead[0]), across.y + ahead * all(frame.ahead[1]),
                    across.z + ahead * all(frame.ahead[2])};
  return surface_points(frame, place, normalized(scaled(away, all(-1.0F))));
}

/// The ground's finished levels at each point of the grid.
inline void shade_ground(const Frame& frame, const TilePaint& paint, const TileLight& light,
                         const GroundHits& hits, const GroundPlaces& places,
                         const GroundPattern& pattern, ColorBuffer& colors) {
  TileBuffer<float> painted;
  const bool has_lamps = !light.lamps.empty();
  color_ground(frame, paint, places, pattern, colors, has_lamps ? &painted : nullptr);
  for (int point = 0; point < places.points; point += lanes) {
    colors.set(point, lit_ground_levels(frame, light, ground_points(frame, hits, places, point),
                                        colors[point], hits.light[point],
                                        has_lamps ? painted[point] : all(0.0F)));
  }
}

/// At one sample of every pixel.
inline void locate_pixels(const Frame& frame, const Tile& tile, Sample sample, float filter_width,
                          const GroundHits& hits, GroundPlaces& places) {
  locate_ground(frame, tile, {sample, filter_width}, true, hits, places);
}

/// Where the grid has hits, replaces the sky or the backdrop that `pixels` holds.
inline void paint_ground(const Frame& frame, const TilePaint& paint, const TileLight& light,
                         const GroundHits& hits, const GroundPlaces& places, PixelBuffer& pixels) {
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
    shade_ground(frame, paint, light, hits, places, pattern, colors);
  }
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const auto ground = hn::RebindMask(ints, hits.inverse_depth[pixel] > all(nowhere));
    pixels.set(pixel, hn::IfThenElse(ground, packed_levels(colors[pixel]), pixels[pixel]));
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
