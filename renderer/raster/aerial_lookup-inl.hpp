// An aerial image on the ground, filtered to each pixel's footprint.
#if defined(CRASHREEL_RASTER_AERIAL_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#undef CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#else
#define CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#endif

#include "crashreel/renderer/raster/ground_places-inl.hpp"
#include "crashreel/renderer/raster/texture_filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

inline TexelLevel aerial_level(const Pyramid& pyramid, int number) {
  const auto [width, height] = pyramid.finest->size;
  const float scale = 1 / static_cast<float>(1 << number);
  return {number == 0
              ? pyramid.finest->pixels.data()
              : pyramid.coarser.data() + pyramid.level_start[static_cast<std::size_t>(number)],
          {((width - 1) >> number) + 1, ((height - 1) >> number) + 1},
          {scale, scale},
          nullptr};
}

HWY_INLINE Floats row_times(const Float3& row, Floats x, Floats y) {
  return all(row[0]) * x + all(row[1]) * y;
}

/// The image is premultiplied.
inline void lay_aerial_image(const Frame& frame, const GroundPlaces& places, ColorBuffer& colors) {
  const Pyramid& pyramid = *frame.aerial;
  const auto last_level = static_cast<std::int32_t>(pyramid.level_start.size() - 1);
  const Floats half_width = all(0.5F * static_cast<float>(pyramid.finest->size.width));
  const Floats half_height = all(0.5F * static_cast<float>(pyramid.finest->size.height));
  TapQueue queue;
  TexelSums sums[tile_pixels / lanes];
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    sums[pixel / lanes].clear();
    const Floats x =
        row_times(frame.aerial_x, places.x[pixel], places.y[pixel]) + all(frame.aerial_x[2]);
    const Floats y =
        row_times(frame.aerial_y, places.x[pixel], places.y[pixel]) + all(frame.aerial_y[2]);
    const Floats x_right = row_times(frame.aerial_x, places.x_right[pixel], places.y_right[pixel]);
    const Floats y_right = row_times(frame.aerial_y, places.x_right[pixel], places.y_right[pixel]);
    const Floats x_down = row_times(frame.aerial_x, places.x_down[pixel], places.y_down[pixel]);
    const Floats y_down = row_times(frame.aerial_y, places.x_down[pixel], places.y_down[pixel]);
    const Floats span =
        hn::Abs(x_right) + hn::Abs(y_right) + hn::Abs(x_down) + hn::Abs(y_down) + all(1.0F);
    const auto near = hn::Max(hn::Abs(x - half_width) - half_width,
                              hn::Abs(y - half_height) - half_height) < span * all(3.0F);
    if (hn::AllFalse(floats, near)) continue;
    queue_taps(
        {x, y, x_right, y_right, x_down, y_down}, near, last_level,
        [&](int number) HWY_ATTR { return aerial_level(pyramid, number); }, queue,
        sums[pixel / lanes]);
  }
  queue.finish();
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    const TexelSums& sum = sums[pixel / lanes];
    colors.set(pixel,
               scaled(colors[pixel], hn::Max(all(1.0F) - sum.alpha(), all(0.0F))) + sum.color());
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
