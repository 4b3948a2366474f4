// A mesh's texture, filtered to each pixel's footprint.
#if defined(CRASHREEL_RASTER_TEXTURE_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_TEXTURE_LOOKUP_INL
#undef CRASHREEL_RASTER_TEXTURE_LOOKUP_INL
#else
#define CRASHREEL_RASTER_TEXTURE_LOOKUP_INL
#endif

#include "crashreel/renderer/raster/texture_filter-inl.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// The two texels around a coordinate on one axis.
struct TexelPair {
  Ints low;
  Ints high;
  Floats share;  ///< Of `high`.
};

/// `coordinate` runs from 0 to 1 over the `count` texels.
HWY_INLINE TexelPair texel_pair(Floats coordinate, Ints count, Wrap wrap) {
  if (wrap == Wrap::repeat) coordinate = coordinate - hn::Floor(coordinate);
  if (wrap == Wrap::mirror) {
    const Floats pairs = hn::Floor(coordinate * all(0.5F));
    coordinate = all(1.0F) - hn::Abs(coordinate - pairs - pairs - all(1.0F));
  }
  const Floats place = between(coordinate, 0, 1) * to_floats(count) - all(0.5F);
  const Ints low = truncated(hn::Floor(place));
  const Ints high = low + all(1);
  const Ints last = count - all(1);
  const bool repeats = wrap == Wrap::repeat;
  const auto held = [&](Ints texel) HWY_ATTR { return hn::Min(hn::Max(texel, all(0)), last); };
  return {held(repeats ? hn::IfThenElse(low < all(0), last, low) : low),
          held(repeats ? hn::IfThenZeroElse(high > last, high) : high), place - hn::Floor(place)};
}

/// Here the footprint is in texture coordinates.
inline Texels texture_at(const Texture& texture, const TexelFootprint& at) {
  const TextureLevel& finest = texture.levels.front();
  const Floats width = all(static_cast<float>(finest.width));
  const Floats height = all(static_cast<float>(finest.height));
  const Floats per_width = all(1.0F) / width;
  const Floats per_height = all(1.0F) / height;
  const auto add_tap = [&](Ints level, Floats x, Floats y, Floats weight, Texels& sum) HWY_ATTR {
    const Ints columns = hn::Max(all(finest.width) >> level, all(1));
    const Ints rows = hn::Max(all(finest.height) >> level, all(1));
    const TexelPair across = texel_pair(x * per_width, columns, texture.wrap[0]);
    const TexelPair down = texel_pair(y * per_height, rows, texture.wrap[1]);
    const Ints start =
        looked_up(&finest.start, level * all(std::int32_t{sizeof(TextureLevel) / 4}));
    const auto add_row = [&](Ints row, Floats share) HWY_ATTR {
      const Ints first = start + row * columns;
      const Floats high = share * across.share;
      Ints at_low;
      Ints at_high;
      read_texel_pairs(texture.pixels.data(), first + across.low, first + across.high, at_low,
                       at_high);
      add_texels(at_low, share - high, sum);
      add_texels(at_high, high, sum);
    };
    add_row(down.low, weight - weight * down.share);
    add_row(down.high, weight * down.share);
  };
  return filtered({at.x * width, at.y * height, at.x_right * width, at.y_right * height,
                   at.x_down * width, at.y_down * height},
                  static_cast<std::int32_t>(texture.levels.size() - 1), add_tap);
}

/// What takes the perspective out of `Varyings` at some points.
HWY_INLINE Floats depth_factor(const Frame& frame, const Quads& values) {
  // A pixel's middle may lie beyond the horizon of a primitive that it only touches.
  return frame.orthographic ? all(1.0F) : all(1.0F) / hn::Max(values.fourth, all(1e-6F));
}

/// From the values and the slopes of `Varyings` that hold texture coordinates.
HWY_INLINE TexelFootprint footprint_of(const Frame& frame, const Quads& values, const Quads& per_x,
                                       const Quads& per_y) {
  const Floats depth = depth_factor(frame, values);
  const Floats u = values.first * depth;
  const Floats v = values.second * depth;
  const auto step = [&](Floats of_value, Floats value, Floats of_inverse_depth) HWY_ATTR {
    return between(frame.orthographic ? of_value : (of_value - value * of_inverse_depth) * depth,
                   -4, 4);
  };
  return {u,
          v,
          step(per_x.first, u, per_x.fourth),
          step(per_x.second, v, per_x.fourth),
          step(per_y.first, u, per_y.fourth),
          step(per_y.second, v, per_y.fourth)};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
