// Anisotropic, trilinear filtering, for textures and aerial images alike.
#if defined(CRASHREEL_RASTER_TEXTURE_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#undef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#else
#define CRASHREEL_RASTER_TEXTURE_FILTER_INL
#endif

#include <cstring>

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

/// Gathers are slow, and a vector's lanes mostly want one entry of a table of levels.
HWY_INLINE Ints looked_up(const std::int32_t* table, Ints index) {
  const std::int32_t first = hn::GetLane(index);
  if (hn::AllTrue(ints, index == all(first))) return all(table[first]);
  return hn::GatherIndex(ints, table, index);
}

/// Reads two texels for each lane. Where they lie side by side, one plain load gets both.
HWY_INLINE void read_texel_pairs(const Pixel* pixels, Ints low, Ints high, Ints& at_low,
                                 Ints& at_high) {
  if (!hn::AllTrue(ints, high == low + all(1))) {
    at_low = hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(pixels), low);
    at_high = hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(pixels), high);
    return;
  }
  alignas(64) std::array<std::int32_t, lanes> indices;
  alignas(64) std::array<std::int32_t, 2 * std::size_t{lanes}> pairs;
  hn::Store(low, ints, indices.data());
  // Volatile, or the compiler makes a gather of the loop.
  const volatile std::int32_t* const index = indices.data();
#pragma GCC unroll 16
  for (std::size_t lane = 0; lane < indices.size(); ++lane) {
    std::memcpy(&pairs[2 * lane], pixels + index[lane], 2 * sizeof(Pixel));
  }
  hn::LoadInterleaved2(ints, pairs.data(), at_low, at_high);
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
HWY_INLINE Texels filtered(const TexelFootprint& at, std::int32_t last_level,
                           const AddTap& add_tap) {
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
