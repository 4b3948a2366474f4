// Reads the four texels round a place in each lane, and adds them up.
#if defined(CRASHREEL_RASTER_BILINEAR_TAPS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_BILINEAR_TAPS_INL
#undef CRASHREEL_RASTER_BILINEAR_TAPS_INL
#else
#define CRASHREEL_RASTER_BILINEAR_TAPS_INL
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
  /// Null if the image is clear beyond its edges.
  const std::array<Wrap, 2>* wrap;
};

/// Bilinear taps that wait to be read, while their texels come from memory.
///
/// Neighbouring pixels mostly want neighbouring texels. So a few rows round the middle lane's texel
/// are loaded as whole vectors, and each lane picks from those. Every way of reading gives the same
/// sums.
class BilinearQueue {
 public:
  /// `across` and `down` are in 256ths of a texel, from the middle of the first. The sums are not
  /// whole until `finish`.
  HWY_INLINE void add(const TexelLevel& level, Ints across, Ints down, Ints weight,
                      TexelSums& sums) {
    Tap& tap = taps_[count_];
    tap.across = across;
    tap.down = down;
    tap.weight = weight;
    tap.level = level;
    tap.sums = &sums;
    tap.left = (middle_lane_of(across) >> 8) - (lanes - 1) / 2;
    tap.row = middle_lane_of(down) >> 8;
    tap.window = nullptr;
    const auto [width, height] = level.size;
    if (lanes >= 8 && tap.left >= 0 && tap.left + lanes <= width && tap.row >= widest_reach &&
        tap.row + widest_reach + 1 < height) {
      tap.window = level.pixels + std::ptrdiff_t{tap.row} * width + tap.left;
      prefetch_rows(tap, -1, 2);
    }
    if (++count_ == taps_.size()) finish();
  }

  HWY_NOINLINE void finish() {
    std::array<Scattered, most_taps> scattered;
    std::array<const Tap*, most_taps> tall;
    std::size_t scattered_count = 0;
    std::size_t tall_count = 0;
    for (const Tap& tap : std::span(taps_.data(), std::exchange(count_, 0))) {
      const auto [column, row] = place_in_window(tap);
      // Rows from the middle one, or a huge number for a lane whose columns are not in the window.
      const Ints reach =
          hn::Abs(row) | (hn::ShiftRight<31>(column | (all(lanes - 2) - column)) & all(1 << 30));
      if (tap.window != nullptr && hn::AllTrue(ints, reach < all(2))) {
        add_corners(tap, from_window<1>(tap));
      } else if (tap.window != nullptr && hn::AllTrue(ints, reach < all(widest_reach + 1))) {
        prefetch_rows(tap, -widest_reach, -2);
        prefetch_rows(tap, 3, widest_reach + 1);
        tall[tall_count++] = &tap;
      } else if (read_by_lanes(tap, scattered[scattered_count])) {
        ++scattered_count;
      } else {
        add_at_edge(tap);
      }
    }
    for (const Tap* tap : std::span(tall.data(), tall_count))
      add_corners(*tap, from_window<widest_reach>(*tap));
    // Later, since a vector cannot be loaded until the many small stores to it are done.
    for (const Scattered& read : std::span(scattered.data(), scattered_count)) {
      Corners texels;
      hn::LoadInterleaved2(ints, read.upper, texels.upper_left, texels.upper_right);
      hn::LoadInterleaved2(ints, read.lower, texels.lower_left, texels.lower_right);
      add_corners(*read.tap, texels);
    }
  }

 private:
  static constexpr std::size_t most_taps = 32;
  static constexpr int widest_reach = 3;

  struct Corners {
    Ints upper_left;
    Ints upper_right;
    Ints lower_left;
    Ints lower_right;
  };

  struct Tap {
    Ints across;
    Ints down;
    Ints weight;
    TexelLevel level;
    TexelSums* sums;
    int left;  ///< The window's first column, and its middle row.
    int row;
    const Pixel* window;  ///< That texel, or null if the window is not all in the level.
  };

  /// Each lane's pair of texels in two rows.
  struct Scattered {
    alignas(Ints) std::int32_t upper[2 * lanes];
    std::int32_t lower[2 * lanes];
    const Tap* tap;
  };

  /// Near the middle both of a row of pixels and of a block.
  static HWY_INLINE int middle_lane_of(Ints values) {
    return hn::GetLane(hn::TableLookupLanes(values, hn::IndicesFromVec(ints, all(lanes * 9 / 16))));
  }

  static HWY_INLINE Corners corner_weights(const Tap& tap) {
    const auto part = [](Ints whole, Ints place) HWY_ATTR {
      return hn::ShiftRight<8>(whole * (place & all(255)) + all(128));
    };
    const Ints lower = part(tap.weight, tap.down);
    const Ints upper = tap.weight - lower;
    const Ints upper_right = part(upper, tap.across);
    const Ints lower_right = part(lower, tap.across);
    return {upper - upper_right, upper_right, lower - lower_right, lower_right};
  }

  static HWY_INLINE void add_corners(const Tap& tap, const Corners& texels) {
    const Corners weights = corner_weights(tap);
    TexelSums sums = *tap.sums;
    sums.add(texels.upper_left, weights.upper_left);
    sums.add(texels.upper_right, weights.upper_right);
    sums.add(texels.lower_left, weights.lower_left);
    sums.add(texels.lower_right, weights.lower_right);
    *tap.sums = sums;
  }

  static HWY_INLINE void prefetch_rows(const Tap& tap, int first, int last) {
    HWY_UNROLL(4)
    for (std::ptrdiff_t row = first; row <= last; ++row) {
      hwy::Prefetch(tap.window + row * tap.level.size.width);
      hwy::Prefetch(tap.window + row * tap.level.size.width + lanes - 1);
    }
  }

  /// Each lane's column and row, from the window's first column and its middle row.
  static HWY_INLINE std::pair<Ints, Ints> place_in_window(const Tap& tap) {
    const auto wanted = tap.weight > all(0);
    return {hn::IfThenElseZero(wanted, hn::ShiftRight<8>(tap.across) - all(tap.left)),
            hn::IfThenElseZero(wanted, hn::ShiftRight<8>(tap.down) - all(tap.row))};
  }

  template <int reach>
  static HWY_INLINE Corners from_window(const Tap& tap) {
    const auto [column, row] = place_in_window(tap);
    const auto left = hn::IndicesFromVec(ints, column);
    const auto right = hn::IndicesFromVec(ints, column + all(1));
    const auto pair_in = [&](std::ptrdiff_t at) HWY_ATTR {
      const Ints texels = hn::LoadU(
          ints, reinterpret_cast<const std::int32_t*>(tap.window + at * tap.level.size.width));
      return std::pair(hn::TableLookupLanes(texels, left), hn::TableLookupLanes(texels, right));
    };
    auto upper = pair_in(-reach);
    auto lower = pair_in(1 - reach);
    Corners texels{upper.first, upper.second, lower.first, lower.second};
    HWY_UNROLL(8)
    for (int at = 1 - reach; at <= reach; ++at) {
      upper = lower;
      lower = pair_in(at + 1);
      const auto here = row == all(at);
      texels = {hn::IfThenElse(here, upper.first, texels.upper_left),
                hn::IfThenElse(here, upper.second, texels.upper_right),
                hn::IfThenElse(here, lower.first, texels.lower_left),
                hn::IfThenElse(here, lower.second, texels.lower_right)};
    }
    return texels;
  }

  /// False if some lane's texels are not all in the level.
  static HWY_INLINE bool read_by_lanes(const Tap& tap, Scattered& read) {
    const auto [width, height] = tap.level.size;
    const auto wanted = tap.weight > all(0);
    const Ints column = hn::IfThenElseZero(wanted, hn::ShiftRight<8>(tap.across));
    const Ints row = hn::IfThenElseZero(wanted, hn::ShiftRight<8>(tap.down));
    const Ints room = column | row | (all(width - 2) - column) | (all(height - 2) - row);
    if (!hn::AllTrue(ints, room > all(-1))) return false;
    alignas(Ints) std::int32_t stored[lanes];
    hn::Store(row * all(width) + column, ints, stored);
    // Volatile, or the compiler makes a gather of the loop.
    const volatile std::int32_t* const indices = stored;
    const Pixel* const upper = tap.level.pixels;
    const Pixel* const lower = upper + width;
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < std::size_t{lanes}; ++lane) {
      const std::int32_t index = indices[lane];
      std::memcpy(read.upper + 2 * lane, upper + index, 2 * sizeof(Pixel));
      std::memcpy(read.lower + 2 * lane, lower + index, 2 * sizeof(Pixel));
    }
    read.tap = &tap;
    return true;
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

  static HWY_NOINLINE void add_at_edge(const Tap& tap) {
    const TexelLevel& level = tap.level;
    const auto [width, height] = level.size;
    const auto [wrap_across, wrap_down] =
        level.wrap != nullptr ? *level.wrap : std::array{Wrap::clamp, Wrap::clamp};
    const Corners weights = corner_weights(tap);
    const Ints shares[]{weights.upper_left, weights.upper_right, weights.lower_left,
                        weights.lower_right};
    for (int corner = 0; corner < 4; ++corner) {
      const Ints column = hn::ShiftRight<8>(tap.across) + all(corner % 2);
      const Ints row = hn::ShiftRight<8>(tap.down) + all(corner / 2);
      const Ints x = wrapped(column, width, wrap_across);
      const Ints y = wrapped(row, height, wrap_down);
      Ints share = shares[corner];
      if (level.wrap == nullptr) share = hn::IfThenElseZero(hn::And(x == column, y == row), share);
      if (hn::AllTrue(ints, share == all(0))) continue;
      tap.sums->add(hn::GatherIndex(ints, reinterpret_cast<const std::int32_t*>(level.pixels),
                                    y * all(width) + x),
                    share);
    }
  }

  std::array<Tap, most_taps> taps_;
  std::size_t count_ = 0;
};

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
