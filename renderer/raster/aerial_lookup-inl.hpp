// An aerial image on the ground, filtered to each pixel's footprint.
#if defined(CRASHREEL_RASTER_AERIAL_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#undef CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#else
#define CRASHREEL_RASTER_AERIAL_LOOKUP_INL
#endif

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/raster/ground_places-inl.hpp"
#include "crashreel/renderer/raster/texture_filter-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

struct AerialLevels {
  const Pyramid* pyramid;

  [[nodiscard]] HWY_INLINE int last() const {
    return static_cast<int>(pyramid->level_start.size()) - 1;
  }
  HWY_INLINE ScaledLevel operator[](int number) const {
    const auto [width, height] = pyramid->finest->size;
    const float scale = 1 / static_cast<float>(1 << number);
    const Pixel* const pixels =
        number == 0
            ? pyramid->finest->pixels.data()
            : pyramid->coarser.data() + pyramid->level_start[static_cast<std::size_t>(number)];
    return {{pixels, {((width - 1) >> number) + 1, ((height - 1) >> number) + 1}, nullptr},
            {scale, scale}};
  }
};

/// No less than the pixels of the image that a metre spans, in any direction.
inline float most_aerial_scale(const Frame& frame) {
  const Float3& x = frame.aerial_x;
  const Float3& y = frame.aerial_y;
  return std::sqrt(std::max(x[0] * x[0] + x[1] * x[1], y[0] * y[0] + y[1] * y[1]) +
                   std::abs(x[0] * y[0] + x[1] * y[1]));
}

HWY_INLINE Floats row_times(const Float3& row, Floats x, Floats y) {
  return all(row[0]) * x + all(row[1]) * y;
}

/// The image is premultiplied.
inline void lay_aerial_image(const Frame& frame, const GroundPlaces& places, ColorBuffer& colors) {
  const Pyramid& pyramid = *frame.aerial;
  const Floats half_width = all(0.5F * static_cast<float>(pyramid.finest->size.width));
  const Floats half_height = all(0.5F * static_cast<float>(pyramid.finest->size.height));
  const Float3 to_x = frame.aerial_x;
  const Float3 to_y = frame.aerial_y;
  const Floats reach_to_length = all(1.42F * most_aerial_scale(frame));
  FilterQueue<AerialLevels> queue;
  TexelSums sums[tile_pixels / lanes];
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    TexelSums& sum = sums[pixel / lanes];
    sum.clear();
    const Floats x = row_times(to_x, places.x[pixel], places.y[pixel]) + all(to_x[2]);
    const Floats y = row_times(to_y, places.x[pixel], places.y[pixel]) + all(to_y[2]);
    const Floats length = places.reach[pixel] * reach_to_length;
    const Mask near =
        hn::Max(hn::Abs(x - half_width) - half_width, hn::Abs(y - half_height) - half_height) <
        length * all(4.0F) + all(3.0F);
    if (hn::AllFalse(floats, near)) continue;
    if (hn::AllTrue(floats, length * length < all(one_tap_square))) {
      queue.add_one_tap({&pyramid}, x, y, near, sum);
      continue;
    }
    queue.add({&pyramid},
              {x, y, row_times(to_x, places.x_right[pixel], places.y_right[pixel]),
               row_times(to_y, places.x_right[pixel], places.y_right[pixel]),
               row_times(to_x, places.x_down[pixel], places.y_down[pixel]),
               row_times(to_y, places.x_down[pixel], places.y_down[pixel])},
              near, sum);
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
