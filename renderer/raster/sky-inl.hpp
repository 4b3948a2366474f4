// The sky, and the sun in it.
#if defined(CRASHREEL_RASTER_SKY_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SKY_INL
#undef CRASHREEL_RASTER_SKY_INL
#else
#define CRASHREEL_RASTER_SKY_INL
#endif

#include "crashreel/renderer/raster/exposure-inl.hpp"
#include "crashreel/renderer/raster/grid-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Unit vectors along the lines of sight. `x` and `y` count pixels from the picture's corner.
HWY_INLINE Points sight_lines(const Frame& frame, Floats x, Floats y) {
  if (frame.orthographic) return all(frame.ahead);
  return normalized(places_at(frame, off_axis(frame, x, y), all(1.0F)));
}

/// How far the sun's glow reaches from its disc, in radians.
constexpr float glow_radius = 0.2F;

/// The sky's sRGB levels. The tone curve keeps the hue here, since `displayed` fills red, green and
/// blue in turn, and so would ring a low sun with yellow.
HWY_INLINE Colors sky_levels(const Colors& light) {
  const Colors shown =
      with_hue_of(light, {toned(light.red), toned(light.green), toned(light.blue)});
  return {encoded(shown.red), encoded(shown.green), encoded(shown.blue)};
}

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
    pixels.set(pixel, packed_levels(
                          sky_levels(sky_toward(frame.lighting, toward) +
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
    levels.set(point, sky_levels(sky_toward(frame.lighting, toward)));
  }
  fill_in_pixels(levels, [&](int pixel, Ints sky) HWY_ATTR { pixels.set(pixel, sky); });
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
