// Anisotropic, trilinear filtering, for textures and aerial images alike.
#if defined(CRASHREEL_RASTER_TEXTURE_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#undef CRASHREEL_RASTER_TEXTURE_FILTER_INL
#else
#define CRASHREEL_RASTER_TEXTURE_FILTER_INL
#endif

#include <array>
#include <utility>

#include "crashreel/renderer/raster/bilinear_taps-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Where a pixel lies in the finest level, and how far that moves for a step right and a step down.
struct TexelFootprint {
  Floats x;
  Floats y;
  Floats x_right;
  Floats y_right;
  Floats x_down;
  Floats y_down;
};

/// A footprint is one tap of the finest level if its sides' squares are under this, in texels.
constexpr float one_tap_square = 1.5F;

/// A mip level, and its texels to one of the finest level's.
struct ScaledLevel {
  TexelLevel texels;
  Float2 scale;
};

/// Takes up to four taps along each footprint's longer side, and half as many from the next coarser
/// level. `Levels` has `last()`, and gives a `ScaledLevel` for each number up to that.
///
/// Footprints wait in a queue, since the processor overlaps the turns of short loops but would
/// stall in one long one. The sums are not whole until `finish`.
template <class Levels>
class FilterQueue {
 public:
  HWY_INLINE void add(const Levels& levels, const TexelFootprint& at, Mask wanted,
                      TexelSums& sums) {
    const Floats right = at.x_right * at.x_right + at.y_right * at.y_right;
    const Floats down = at.x_down * at.x_down + at.y_down * at.y_down;
    const Floats square = hn::IfThenElseZero(wanted, hn::Max(right, down));
    // What follows would come to this one tap.
    if (hn::AllTrue(floats, square < all(one_tap_square)))
      return add_one_tap(levels, at.x, at.y, wanted, sums);

    Line& line = lines_[count_];
    line.x = at.x;
    line.y = at.y;
    line.along_x = hn::IfThenElse(right > down, at.x_right, at.x_down);
    line.along_y = hn::IfThenElse(right > down, at.y_right, at.y_down);
    line.square = square;
    line.area =
        hn::IfThenElseZero(wanted, hn::Abs(at.x_right * at.y_down - at.y_right * at.x_down));
    line.whole = whole_weight_of(wanted);
    line.levels = levels;
    line.sums = &sums;
    if (++count_ == lines_.size()) queue_lines();
  }

  /// For footprints that are known to be under `one_tap_square`.
  HWY_INLINE void add_one_tap(const Levels& levels, Floats x, Floats y, Mask wanted,
                              TexelSums& sums) {
    taps_.add(levels[0].texels, in_256ths(x, 1) - all(128), in_256ths(y, 1) - all(128),
              whole_weight_of(wanted), sums);
  }

  HWY_INLINE void finish() {
    if (count_ > 0) queue_lines();
    taps_.finish();
  }

 private:
  static constexpr std::size_t most_lines = 16;

  /// Footprints, as lines for their taps to lie on.
  struct Line {
    Floats x;
    Floats y;
    Floats along_x;
    Floats along_y;
    Floats square;  ///< Of that longer side.
    Floats area;
    Ints whole;
    Levels levels;
    TexelSums* sums;
  };

  struct LevelChoice {
    /// The share of the line that the taps take. They close up as the footprint gets rounder, so
    /// their number changes unseen.
    Floats spread;
    Ints level;
    Ints fine;   ///< That level's weight. The next takes the rest.
    int finest;  ///< Of the levels that any lane wants.
  };

  static HWY_INLINE Ints whole_weight_of(Mask wanted) {
    return hn::IfThenElseZero(hn::RebindMask(ints, wanted), all(TexelSums::whole_weight));
  }

  static HWY_INLINE Ints in_256ths(Floats texels, float scale) {
    return hn::NearestInt(between(texels * all(scale * 256), -0x1p27F, 0x1p27F));
  }

  static HWY_INLINE LevelChoice choose_levels(const Line& line) {
    const Floats length = hn::Sqrt(hn::Max(line.square, all(1.0F)));
    const Floats per_length = all(1.0F) / length;
    const Floats span = hn::Max(hn::Max(line.area * per_length, length * all(0.25F)), all(1.0F));
    // A float's exponent is the level, and its fraction the way to the next one. Levels blend over
    // the middle half of that way, in steps that four taps can share.
    const int last = line.levels.last();
    const Ints bits =
        hn::Min(hn::Max(hn::BitCast(ints, span) - all(127 << 23), all(0)), all(last << 23));
    const Ints level = hn::ShiftRight<23>(bits);
    const Ints coarse = hn::Max((hn::ShiftRight<14>(bits) & all(508)) - all(128), all(0));
    const Ints fine = hn::Max(line.whole - coarse, all(0));
    const Ints first = hn::IfThenElse(fine > all(0), level, level + all(1));
    return {
        hn::Max(all(1.0F) - span * per_length, all(0.0F)), level, fine,
        hn::GetLane(hn::MinOfLanes(ints, hn::IfThenElse(line.whole > all(0), first, all(last))))};
  }

  HWY_NOINLINE void queue_lines() {
    const std::size_t count = std::exchange(count_, 0);
    std::array<LevelChoice, most_lines> choices;
    for (std::size_t i = 0; i < count; ++i) choices[i] = choose_levels(lines_[i]);
    for (std::size_t i = 0; i < count; ++i) {
      const Line& line = lines_[i];
      const auto [spread, level, fine, finest] = choices[i];
      const Floats fine_step =
          hn::IfThenElse(spread > all(0.65F), all(0.25F),
                         hn::IfThenElse(spread > all(0.3F), all(0.5F), all(1.0F)));
      const Floats coarse_step = hn::Min(fine_step + fine_step, all(1.0F));
      int number = finest;
      for (Ints left = line.whole; !hn::AllTrue(ints, left == all(0)); ++number) {
        const auto own = level == all(number);
        const Ints share = hn::IfThenElse(own, fine, hn::IfThenElseZero(level < all(number), left));
        left = left - share;
        queue_level(line, spread, number, share,
                    hn::IfThenElse(hn::RebindMask(floats, own), fine_step, coarse_step));
      }
    }
  }

  /// `step` is 1 over the number of taps.
  HWY_INLINE void queue_level(const Line& line, Floats spread, int number, Ints share,
                              Floats step) {
    const auto [texels, scale] = line.levels[number];
    const Ints each = truncated(to_floats(share) * step);
    const Floats length = spread * all(1.3F);
    const Floats start = (step * all(0.5F) - all(0.5F)) * length;
    Ints across = in_256ths(line.x + line.along_x * start, scale[0]) - all(128);
    Ints down = in_256ths(line.y + line.along_y * start, scale[1]) - all(128);
    const Ints across_step = in_256ths(line.along_x * (step * length), scale[0]);
    const Ints down_step = in_256ths(line.along_y * (step * length), scale[1]);
    for (Ints rest = share; !hn::AllTrue(ints, rest == all(0));) {
      const Ints weight = hn::Min(each, rest);
      rest = rest - weight;
      taps_.add(texels, across, down, weight, *line.sums);
      across = across + across_step;
      down = down + down_step;
    }
  }

  std::array<Line, most_lines> lines_;
  std::size_t count_ = 0;
  BilinearQueue taps_;
};

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
