// Tiles with a crest or the horizon. The ground is found at several samples of each pixel, but is
// shaded at most twice: at the pixel's middle, and on the other side of the crest.
#if defined(CRASHREEL_RASTER_CRESTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_CRESTS_INL
#undef CRASHREEL_RASTER_CRESTS_INL
#else
#define CRASHREEL_RASTER_CRESTS_INL
#endif

#include "crashreel/renderer/raster/landscape-inl.hpp"
#include "crashreel/renderer/raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

using CrestHits = std::array<GroundHits, most_crest_samples>;

/// How far a sample's ground is off the plane at its pixel's middle, in inverse depth. It is not
/// positive where the two are one surface, or where the sample shows no ground.
HWY_INLINE Floats leap_at(const GroundHits& middle, const GroundHits& hits, Sample sample,
                          int pixel) {
  const Floats per_x = middle.inverse_depth_per_x[pixel];
  const Floats per_y = middle.inverse_depth_per_y[pixel];
  const Floats own = hits.inverse_depth[pixel];
  const Floats on_plane = middle.inverse_depth[pixel] + per_x * all(in_pixels(sample.x)) +
                          per_y * all(in_pixels(sample.y));
  const Floats slack = (hn::Abs(per_x) + hn::Abs(per_y)) * all(0.2F) + hn::Abs(own) * all(1e-4F);
  return hn::IfThenElseZero(own > all(nowhere), hn::Abs(own - on_plane) - slack);
}

/// Takes for each pixel the sample with the greatest leap. False if no pixel has one.
inline bool find_other_side(std::span<const Sample> samples, const GroundHits& middle,
                            const CrestHits& hits, GroundHits& other) {
  other.clear(tile_pixels);
  bool found = false;
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    Floats greatest = all(0.0F);
    for (std::size_t i = 0; i < samples.size(); ++i) {
      const Floats leap = leap_at(middle, hits[i], samples[i], pixel);
      const Mask greater = leap > greatest;
      if (hn::AllFalse(floats, greater)) continue;
      found = true;
      greatest = hn::Max(greatest, leap);
      for (const auto part : {&GroundHits::inverse_depth, &GroundHits::inverse_depth_per_x,
                              &GroundHits::inverse_depth_per_y, &GroundHits::light}) {
        (other.*part)
            .set(pixel, hn::IfThenElse(greater, (hits[i].*part)[pixel], (other.*part)[pixel]));
      }
    }
  }
  return found;
}

/// `pixels` holds what is behind the ground. The result replaces it, or goes into the samples if
/// the foreground needs depth.
HWY_NOINLINE inline void paint_crest(const Frame& frame, const Tile& tile, const Foreground& front,
                                     PixelBuffer& pixels, SampleBuffers& buffers) {
  const std::span<const Sample> samples = frame.crest_samples;
  GroundHits middle;
  GroundHits other;
  CrestHits hits;
  scan_ground(frame, tile, {}, middle);
  for (std::size_t i = 0; i < samples.size(); ++i) scan_ground(frame, tile, samples[i], hits[i]);
  const bool has_other = find_other_side(samples, middle, hits, other);

  GroundPlaces middle_places;
  GroundPlaces other_places;
  GroundBounds bounds;
  locate_pixels(frame, tile, middle, middle_places);
  bounds.add_with_fan(middle, middle_places);
  if (has_other) {
    locate_pixels(frame, tile, other, other_places);
    bounds.add_with_fan(other, other_places);
  }
  const GroundExtent extent = bounds.extent();
  const TilePaint paint = paint_within(frame, tile, extent);
  const TileLight light = light_within(frame, tile, extent);
  PixelBuffer at_middle = pixels;
  PixelBuffer at_other = pixels;
  paint_ground(frame, tile, paint, light, middle, middle_places, at_middle);
  if (has_other) paint_ground(frame, tile, paint, light, other, other_places, at_other);

  const auto shown = [&](std::size_t i, int pixel) HWY_ATTR {
    const Floats own = hits[i].inverse_depth[pixel];
    const Mask across =
        hn::Abs(own - other.inverse_depth[pixel]) < leap_at(middle, hits[i], samples[i], pixel);
    const Ints ground =
        hn::IfThenElse(hn::RebindMask(ints, across), at_other[pixel], at_middle[pixel]);
    return hn::IfThenElse(hn::RebindMask(ints, own > all(nowhere)), ground, pixels[pixel]);
  };
  if (!front.needs_depth) {
    for (int pixel = 0; pixel < tile_pixels; pixel += lanes)
      pixels.set(pixel,
                 mean_of(samples.size(), [&](std::size_t i) HWY_ATTR { return shown(i, pixel); }));
    return;
  }
  buffers.use(every_block, frame.samples.size());
  const std::size_t run = frame.samples.size() / samples.size();
  for (std::size_t i = 0; i < samples.size(); ++i) {
    PixelBuffer colors;
    for (int pixel = 0; pixel < tile_pixels; pixel += lanes) colors.set(pixel, shown(i, pixel));
    spread_ground(frame, hits[i], colors, samples[i], i * run, (i + 1) * run, buffers);
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
