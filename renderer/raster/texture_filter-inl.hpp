// Anisotropic, trilinear filtering, for textures and aerial images alike.
#if defined(CRASHREEL_RASTER_TEXTURE_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#undef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#else
#define CRASHREEL_RASTER_TEXTURE_FILTER_INL
#endif

#include <hwy/cache_control.h>

#include <cstring>
#include <span>
#include <utility>

#include "crashreel/renderer/raster/lanes-inl.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// A vector of weighted sums of texels, two channels to a word. A lane's weights are whole numbers
/// that add up to `whole_weight`, so the order of the sum does not matter.
struct TexelSums {
  static constexpr int whole_weight = 256;
  static constexpr float unit = 1.0F / (255 * whole_weight);

  Ints red_blue;
  Ints alpha_green;

  HWY_INLINE void clear() { red_blue = alpha_green = all(0); }
  HWY_INLINE void add(Ints texels, Ints weight) {
    red_blue = red_blue + (texels & all(0x00ff00ff)) * weight;
    alpha_green = alpha_green + (hn::ShiftRight<8>(texels) & all(0x00ff00ff)) * weight;
  }
  /// From 0 to 1.
  [[nodiscard]] HWY_INLINE Colors color() const {
    return {half<16>(red_blue), half<0>(alpha_green), half<0>(red_blue)};
  }
  [[nodiscard]] HWY_INLINE Floats alpha() const { return half<16>(alpha_green); }

 private:
  template <int shift>
  static HWY_INLINE Floats half(Ints words) {
    return to_floats(hn::ShiftRight<shift>(words) & all(0xffff)) * all(unit);
  }
};

/// One mip level of an image.
struct TexelLevel {
  const Pixel* pixels;
  Size size;
  Float2 scale;  ///< Its texels to one of the finest level's.
  /// Null if the image is clear beyond its edges.
  const std::array<Wrap, 2>* wrap;
};

/// Bilinear taps that wait to be read, while their texels come from memory. A large photograph
/// does not fit in the cache, and its misses cost far more than the arithmetic.
class TapQueue {
 public:
  /// `x` and `y` are in the finest level. The sums are not whole until `finish`.
  HWY_INLINE void add(const TexelLevel& level, Floats x, Floats y, Ints weight, TexelSums& sums) {
    const Mask wanted = hn::RebindMask(floats, weight > all(0));
    const auto in_256ths = [&](Floats place, float scale) HWY_ATTR {
      return hn::NearestInt(hn::IfThenElseZero(
          wanted, between(place * all(scale * 256) - all(128.0F), -0x1p30F, 0x1p30F)));
    };
    const Ints across = in_256ths(x, level.scale[0]);
    const Ints down = in_256ths(y, level.scale[1]);
    const Ints column = hn::ShiftRight<8>(across);
    const Ints row = hn::ShiftRight<8>(down);
    const auto [width, height] = level.size;
    if (!hn::AllTrue(
            ints, (column | row | (all(width - 2) - column) | (all(height - 2) - row)) > all(-1))) {
      return add_at_edge(level, across, down, weight, sums);
    }
    Tap& tap = taps_[count_];
    hn::Store(row * all(width) + column, ints, tap.index);
    tap.weights = corner_weights(across, down, weight);
    tap.upper_row = level.pixels;
    tap.lower_row = level.pixels + width;
    tap.sums = &sums;
    const volatile std::int32_t* const indices = tap.index;
#pragma GCC unroll 8
    for (int lane = 0; lane < lanes; lane += 2) {
      const Pixel* const upper = level.pixels + indices[lane];
      hwy::Prefetch(upper);
      hwy::Prefetch(upper + width);
    }
    if (++count_ == taps_.size()) finish();
  }

  HWY_NOINLINE void finish() {
    const std::span taps(taps_.data(), std::exchange(count_, 0));
    for (Tap& tap : taps) {
      // Volatile, or the compiler makes a gather of the loop.
      const volatile std::int32_t* const indices = tap.index;
      const Pixel* const upper = tap.upper_row;
      const Pixel* const lower = tap.lower_row;
#pragma GCC unroll 16
      for (std::size_t lane = 0; lane < std::size_t{lanes}; ++lane) {
        const std::int32_t index = indices[lane];
        std::memcpy(tap.upper + 2 * lane, upper + index, 2 * sizeof(Pixel));
        std::memcpy(tap.lower + 2 * lane, lower + index, 2 * sizeof(Pixel));
      }
    }
    for (const Tap& tap : taps) {
      TexelSums sums = *tap.sums;
      Ints left;
      Ints right;
      hn::LoadInterleaved2(ints, tap.upper, left, right);
      sums.add(left, tap.weights.upper_left);
      sums.add(right, tap.weights.upper_right);
      hn::LoadInterleaved2(ints, tap.lower, left, right);
      sums.add(left, tap.weights.lower_left);
      sums.add(right, tap.weights.lower_right);
      *tap.sums = sums;
    }
  }

 private:
  struct CornerWeights {
    Ints upper_left;
    Ints upper_right;
    Ints lower_left;
    Ints lower_right;
  };

  struct Tap {
    CornerWeights weights;
    alignas(Ints) std::int32_t index[lanes];  ///< Of the left texel in each row.
    std::int32_t upper[2 * lanes];            ///< Each lane's pair of texels.
    std::int32_t lower[2 * lanes];
    const Pixel* upper_row;
    const Pixel* lower_row;
    TexelSums* sums;
  };

  static HWY_INLINE CornerWeights corner_weights(Ints across, Ints down, Ints weight) {
    const auto part = [](Ints whole, Ints place) HWY_ATTR {
      return hn::ShiftRight<8>(whole * (place & all(255)) + all(128));
    };
    const Ints lower = part(weight, down);
    const Ints upper = weight - lower;
    const Ints upper_right = part(upper, across);
    const Ints lower_right = part(lower, across);
    return {upper - upper_right, upper_right, lower - lower_right, lower_right};
  }

  /// A column or a row, which may lie beyond the `count` that there are.
  static HWY_INLINE Ints wrapped(Ints texel, int count, Wrap wrap) {
    if (wrap != Wrap::clamp) {
      const int period = wrap == Wrap::mirror ? 2 * count : count;
      const Floats periods = (to_floats(texel) + all(0.5F)) * all(1 / static_cast<float>(period));
      texel = texel - truncated(hn::Floor(periods)) * all(period);
      if (wrap == Wrap::mirror) texel = hn::Min(texel, all(period - 1) - texel);
    }
    return hn::Min(hn::Max(texel, all(0)), all(count - 1));
  }

  static HWY_NOINLINE void add_at_edge(const TexelLevel& level, Ints across, Ints down, Ints weight,
                                       TexelSums& sums) {
    const auto [width, height] = level.size;
    const auto [wrap_across, wrap_down] =
        level.wrap != nullptr ? *level.wrap : std::array{Wrap::clamp, Wrap::clamp};
    const CornerWeights weights = corner_weights(across, down, weight);
    const Ints shares[]{weights.upper_left, weights.upper_right, weights.lower_left,
                        weights.lower_right};
    for (int corner = 0; corner < 4; ++corner) {
      const Ints column = hn::ShiftRight<8>(across) + all(corner % 2);
      const Ints row = hn::ShiftRight<8>(down) + all(corner / 2);
      const Ints x = wrapped(column, width, wrap_across);
      const Ints y = wrapped(row, height, wrap_down);
      Ints share = shares[corner];
      if (level.wrap == nullptr) share = hn::IfThenElseZero(hn::And(x == column, y == row), share);
      if (hn::AllTrue(ints, share == all(0))) continue;
      sums.add(hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(level.pixels),
                               y * all(width) + x),
               share);
    }
  }

  std::array<Tap, 32> taps_;
  std::size_t count_ = 0;
};

/// Where a pixel lies in the finest level, and how far that moves for a step right and a step down.
struct TexelFootprint {
  Floats x;
  Floats y;
  Floats x_right;
  Floats y_right;
  Floats x_down;
  Floats y_down;
};

/// Queues up to four taps along the footprint's longer side, and half as many from the next coarser
/// level, for the `wanted` lanes. `level_at(number)` gives a `TexelLevel`.
template <class LevelAt>
HWY_INLINE void queue_taps(const TexelFootprint& at, Mask wanted, int last_level,
                           const LevelAt& level_at, TapQueue& queue, TexelSums& sums) {
  const Floats right = at.x_right * at.x_right + at.y_right * at.y_right;
  const Floats down = at.x_down * at.x_down + at.y_down * at.y_down;
  const Floats square = hn::IfThenElseZero(wanted, hn::Max(right, down));
  const Ints whole = hn::IfThenElseZero(hn::RebindMask(ints, wanted), all(TexelSums::whole_weight));
  // What follows would come to this one tap.
  if (hn::AllTrue(floats, square < all(1.5F)))
    return queue.add(level_at(0), at.x, at.y, whole, sums);

  const Floats length = hn::Sqrt(hn::Max(square, all(1.0F)));
  const Floats per_length = all(1.0F) / length;
  const Floats width =
      hn::IfThenElseZero(wanted, hn::Abs(at.x_right * at.y_down - at.y_right * at.x_down)) *
      per_length;
  const Floats span = hn::Max(hn::Max(width, length * all(0.25F)), all(1.0F));
  // A float's exponent is the level, and its fraction the way to the next one. Levels blend over
  // the middle half of that way, in steps that four taps can share.
  const Ints bits =
      hn::Min(hn::Max(hn::BitCast(ints, span) - all(127 << 23), all(0)), all(last_level << 23));
  const Ints level = hn::ShiftRight<23>(bits);
  const Ints coarse =
      hn::Min(hn::Max((hn::ShiftRight<14>(bits) & all(508)) - all(128), all(0)), whole);
  const Ints fine = whole - coarse;
  // The taps close up as the footprint gets rounder, so their number changes unseen.
  const Floats spread = hn::Max(all(1.0F) - span * per_length, all(0.0F));
  const Floats along_x = hn::IfThenElse(right > down, at.x_right, at.x_down) * spread;
  const Floats along_y = hn::IfThenElse(right > down, at.y_right, at.y_down) * spread;
  const Floats fine_step = hn::IfThenElse(spread > all(0.65F), all(0.25F),
                                          hn::IfThenElse(spread > all(0.3F), all(0.5F), all(1.0F)));
  const Floats coarse_step = hn::Min(fine_step + fine_step, all(1.0F));

  const Ints first = hn::IfThenElse(fine > all(0), level, level + all(1));
  int number =
      hn::GetLane(hn::MinOfLanes(ints, hn::IfThenElse(whole > all(0), first, all(last_level))));
  for (Ints left = whole; !hn::AllTrue(ints, left == all(0)); ++number) {
    const auto own = level == all(number);
    const Ints share = hn::IfThenElse(own, fine, hn::IfThenElseZero(level < all(number), left));
    left = left - share;
    const Floats step = hn::IfThenElse(hn::RebindMask(floats, own), fine_step, coarse_step);
    const Ints each = truncated(to_floats(share) * step);
    const TexelLevel texels = level_at(number);
    Floats offset = step * all(0.5F) - all(0.5F);
    for (Ints rest = share; !hn::AllTrue(ints, rest == all(0)); offset = offset + step) {
      const Ints weight = hn::Min(each, rest);
      rest = rest - weight;
      const Floats shift = offset * all(1.3F);
      queue.add(texels, at.x + along_x * shift, at.y + along_y * shift, weight, sums);
    }
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
