// Anisotropic, trilinear filtering, for textures and aerial images alike.
#if defined(CRASHREEL_RASTER_TEXTURE_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#undef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#else
#define CRASHREEL_RASTER_TEXTURE_FILTER_INL
#endif

#include "crashreel/renderer/raster/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// From 0 to 255.
struct Texels {
  Colors color;
  Floats alpha;
};

HWY_INLINE void add_texels(Ints texels, Floats weight, Texels& sum) {
  sum.color.red = sum.color.red + byte_of<16>(texels) * weight;
  sum.color.green = sum.color.green + byte_of<8>(texels) * weight;
  sum.color.blue = sum.color.blue + byte_of<0>(texels) * weight;
  sum.alpha = sum.alpha + byte_of<24>(texels) * weight;
}

/// Where a pixel lies in the finest level, and how far that moves for a step right and a step down.
struct TexelFootprint {
  Floats x;
  Floats y;
  Floats x_right;
  Floats y_right;
  Floats x_down;
  Floats y_down;
};

/// Takes up to four taps along the footprint's longer side, and half as many from the next coarser
/// level. `add_tap(level, x, y, weight, sum)` adds a bilinear one, at a place in the finest level.
template <class AddTap>
HWY_INLINE Texels filtered(const TexelFootprint& at, std::int32_t last_level, const AddTap& add_tap) {
  const Floats right = at.x_right * at.x_right + at.y_right * at.y_right;
  const Floats down = at.x_down * at.x_down + at.y_down * at.y_down;
  const Floats length = hn::Sqrt(hn::Max(hn::Max(right, down), all(1.0F)));
  const Floats width = hn::Abs(at.x_right * at.y_down - at.y_right * at.x_down) / length;
  const Floats span = hn::Max(hn::Max(width, length * all(0.25F)), all(1.0F));
  // A float's exponent is the level, and its fraction the way to the next one.
  const Ints bits = hn::BitCast(ints, span);
  const Ints level = hn::ShiftRight<23>(bits) - all(127);
  const Floats coarse = to_floats(bits & all(0x7fffff)) * all(0x1p-23F);
  // The taps close up as the footprint gets rounder, so their number changes unseen.
  const Floats spread = hn::Max(all(1.0F) - span / length, all(0.0F));
  const Floats along_x = hn::IfThenElse(right > down, at.x_right, at.x_down) * spread;
  const Floats along_y = hn::IfThenElse(right > down, at.y_right, at.y_down) * spread;
  const Floats taps = hn::IfThenElse(spread > all(0.6F), all(4.0F),
                                     hn::IfThenElse(spread > all(0.25F), all(2.0F), all(1.0F)));
  Texels sum{all(black), all(0.0F)};
  const auto add_level = [&](Ints which, Floats count, Floats share) HWY_ATTR {
    const Floats step = all(1.0F) / count;
    for (int tap = 0; tap < 4; ++tap) {
      const Floats middle = all(static_cast<float>(tap) + 0.5F);
      const Floats weight = hn::IfThenElseZero(middle < count, share * step);
      if (hn::AllTrue(floats, weight == all(0.0F))) return;
      const Floats offset = (middle * step - all(0.5F)) * all(1.3F);
      add_tap(hn::Min(which, all(last_level)), at.x + along_x * offset, at.y + along_y * offset,
              weight, sum);
    }
  };
  add_level(level, taps, all(1.0F) - coarse);
  add_level(level + all(1), hn::Max(taps * all(0.5F), all(1.0F)), coarse);
  return sum;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
