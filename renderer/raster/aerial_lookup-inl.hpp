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

HWY_INLINE void read_aerial_pairs(const Pyramid& pyramid, Ints level, Ints low, Ints high,
                                  Ints& at_low, Ints& at_high) {
  const auto finest = level == all(0);
  const Pixel* const fine = pyramid.finest->pixels.data();
  const bool all_finest = hn::AllTrue(ints, finest);
  if (all_finest || hn::AllFalse(ints, finest)) {
    return read_texel_pairs(all_finest ? fine : pyramid.coarser.data(), low, high, at_low, at_high);
  }
  const auto from_both = [&](Ints index) HWY_ATTR {
    const auto from = [](const Pixel* pixels, Ints at) HWY_ATTR {
      return hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(pixels), at);
    };
    return hn::IfThenElse(finest, from(fine, hn::IfThenElseZero(finest, index)),
                          from(pyramid.coarser.data(), hn::IfThenZeroElse(finest, index)));
  };
  at_low = from_both(low);
  at_high = from_both(high);
}

/// The two texels around a coordinate on one axis. One outside the image has no weight.
struct Straddle {
  Ints low;
  Ints high;
  Floats low_weight;
  Floats high_weight;
};

HWY_INLINE Straddle straddle(Floats coordinate, Floats extent) {
  const Floats place = hn::Min(hn::Max(coordinate - all(0.5F), all(-2.0F)), extent + all(1.0F));
  const Floats low = hn::Floor(place);
  const Floats high = low + all(1.0F);
  const Floats last = extent - all(1.0F);
  const Floats held_low = hn::Max(hn::Min(low, last), all(0.0F));
  const Floats held_high = hn::Max(hn::Min(high, last), all(0.0F));
  return {truncated(held_low), truncated(held_high),
          hn::IfThenElseZero(low == held_low, high - place),
          hn::IfThenElseZero(high == held_high, place - low)};
}

HWY_INLINE void add_level(const Pyramid& pyramid, Ints level, Floats x, Floats y, Floats weight,
                          Texels& sum) {
  const Floats shrink = hn::BitCast(floats, hn::ShiftLeft<23>(all(127) - level));
  const Floats width = hn::Ceil(all(static_cast<float>(pyramid.finest->size.width)) * shrink);
  const Straddle across = straddle(x * shrink, width);
  const Straddle down =
      straddle(y * shrink, hn::Ceil(all(static_cast<float>(pyramid.finest->size.height)) * shrink));
  const Ints start = looked_up(pyramid.level_start.data(), level);
  const auto add_row = [&](Ints row, Floats share) HWY_ATTR {
    const Ints first = start + row * truncated(width);
    Ints at_low;
    Ints at_high;
    read_aerial_pairs(pyramid, level, first + across.low, first + across.high, at_low, at_high);
    add_texels(at_low, weight * (share * across.low_weight), sum);
    add_texels(at_high, weight * (share * across.high_weight), sum);
  };
  add_row(down.low, down.low_weight);
  add_row(down.high, down.high_weight);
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
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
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

    const Texels sum =
        filtered({x, y, x_right, y_right, x_down, y_down}, last_level,
                 [&](Ints level, Floats at_x, Floats at_y, Floats weight, Texels& to)
                     HWY_ATTR { add_level(pyramid, level, at_x, at_y, weight, to); });
    const Floats unit = hn::IfThenElseZero(near, all(1.0F / 255));
    const Colors under = scaled(colors[pixel], hn::Max(all(1.0F) - sum.alpha * unit, all(0.0F)));
    colors.set(pixel, {under.red + sum.color.red * unit, under.green + sum.color.green * unit,
                       under.blue + sum.color.blue * unit});
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
