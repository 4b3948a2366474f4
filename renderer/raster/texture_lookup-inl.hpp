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

struct TextureLevels {
  const Texture* texture;

  [[nodiscard]] HWY_INLINE int last() const { return static_cast<int>(texture->levels.size()) - 1; }
  HWY_INLINE ScaledLevel operator[](int number) const {
    const TextureLevel& finest = texture->levels.front();
    const TextureLevel& level = texture->levels[static_cast<std::size_t>(number)];
    return {{texture->pixels.data() + level.start, {level.width, level.height}, &texture->wrap},
            {static_cast<float>(level.width) / static_cast<float>(finest.width),
             static_cast<float>(level.height) / static_cast<float>(finest.height)}};
  }
};

using TapQueue = FilterQueue<TextureLevels>;

/// Here the footprint is in texture coordinates.
HWY_INLINE void queue_texture(const Texture& texture, const TexelFootprint& at, Mask wanted,
                              TapQueue& queue, TexelSums& sums) {
  const auto width = static_cast<float>(texture.levels.front().width);
  const auto height = static_cast<float>(texture.levels.front().height);
  const auto in_first_period = [](Floats coordinate, Wrap wrap) HWY_ATTR {
    if (wrap == Wrap::clamp) return coordinate;
    if (wrap == Wrap::repeat) return coordinate - hn::Floor(coordinate);
    return coordinate - hn::Floor(coordinate * all(0.5F) + all(0.5F)) * all(2.0F);
  };
  queue.add({&texture},
            {in_first_period(at.x, texture.wrap[0]) * all(width),
             in_first_period(at.y, texture.wrap[1]) * all(height), at.x_right * all(width),
             at.y_right * all(height), at.x_down * all(width), at.y_down * all(height)},
            wanted, sums);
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
