// The photograph of the scanned ground, filtered to each pixel's footprint.
#if defined(CRASHREEL_RASTER_SCANNED_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SCANNED_GROUND_INL
#undef CRASHREEL_RASTER_SCANNED_GROUND_INL
#else
#define CRASHREEL_RASTER_SCANNED_GROUND_INL
#endif

#include <bit>
#include <cmath>
#include <cstring>

#include "crashreel/renderer/raster/ground_places-inl.hpp"
#include "crashreel/renderer/raster/points.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

using clouds::PhotoPage;

/// Reads texels between their corners. It remembers the pages that it last used.
class PhotoReader {
 public:
  static constexpr hn::RebindToUnsigned<decltype(floats)> words{};
  using Words = hn::Vec<decltype(words)>;
  static constexpr int most_taps = 6;

  /// Two parts to a word, in 32nds of a level, which leaves room for `most_taps`.
  struct Sums {
    Words red_blue;
    Words alpha_green;
  };

  explicit PhotoReader(const FramePoints& points) : points_(points) {}

  /// `x` and `y` are in the finest texels, as `FramePoints::eye_texels` is.
  HWY_INLINE void add(int level, Floats x, Floats y, Sums& sums) {
    const Floats per_page = all(1 / static_cast<float>(PhotoPage::side << level));
    const Ints column = truncated(hn::Floor(x * per_page));
    const Ints row = truncated(hn::Floor(y * per_page));
    alignas(64) std::int32_t columns[lanes];
    alignas(64) std::int32_t rows[lanes];
    hn::Store(column, ints, columns);
    hn::Store(row, ints, rows);
    for (std::uint32_t rest = (1U << lanes) - 1; rest != 0;) {
      const int lane = std::countr_zero(rest);
      const Mask same =
          hn::RebindMask(floats, hn::And(column == all(columns[lane]), row == all(rows[lane])));
      rest &= ~bits_of(same);
      const Found& page = find(level, columns[lane], rows[lane]);
      if (page.texels != nullptr) add_from(page, same, x, y, sums);
    }
  }

 private:
  struct Found {
    int level = -1;
    int column = 0;
    int row = 0;
    const Pixel* texels = nullptr;
    float scale = 0;  // The finest texels to 256ths of its own.
    Float2 corner{};
  };

  HWY_INLINE const Found& find(int level, int column, int row) {
    Found& found = recent_[static_cast<std::size_t>((column & 3) | (row & 3) << 2)];
    if (found.level == level && found.column == column && found.row == row) return found;
    found = {level, column, row};
    const auto first = [&](std::size_t axis, int of_level) {
      return points_.top_page[axis] * (1 << (PhotoPage::top_level - of_level));
    };
    const PhotoPage* const page =
        points_.photo->page_at(level, first(0, level) + column, first(1, level) + row);
    if (page == nullptr) return found;
    const auto width = static_cast<float>(PhotoPage::side << page->level);
    found.texels = page->texels.data();
    found.scale = 256 * PhotoPage::side / width;
    found.corner = {static_cast<float>(page->x - first(0, page->level)) * width,
                    static_cast<float>(page->y - first(1, page->level)) * width};
    return found;
  }

  static HWY_INLINE void add_from(const Found& page, Mask wanted, Floats x, Floats y, Sums& sums) {
    const auto within = [&](Floats place, float corner) HWY_ATTR {
      return truncated(
          between((place - all(corner)) * all(page.scale), 0, 256 * PhotoPage::side - 1));
    };
    const Ints across = within(x, page.corner[0]);
    const Ints down = within(y, page.corner[1]);
    const Ints index = hn::ShiftRight<8>(down) * all(PhotoPage::stride) + hn::ShiftRight<8>(across);
    // Plain loads of two texels at once are several times quicker than gathers. Reading the
    // indices as volatile keeps the compiler from turning them back into those.
    alignas(64) std::int32_t indices[lanes];
    alignas(64) Pixel pairs[2][2 * lanes];
    hn::Store(index, ints, indices);
    HWY_UNROLL(16)
    for (std::size_t lane = 0; lane < lanes; ++lane) {
      const Pixel* const texel = page.texels + static_cast<volatile std::int32_t&>(indices[lane]);
      std::memcpy(pairs[0] + 2 * lane, texel, 2 * sizeof(Pixel));
      std::memcpy(pairs[1] + 2 * lane, texel + PhotoPage::stride, 2 * sizeof(Pixel));
    }
    Words first;
    Words second;
    Words third;
    Words fourth;
    hn::LoadInterleaved2(words, pairs[0], first, second);
    hn::LoadInterleaved2(words, pairs[1], third, fourth);
    const Words right = hn::BitCast(words, across & all(255));
    const Words lower = hn::BitCast(words, down & all(255));
    const Words bytes = hn::Set(words, 0x00ff00ffU);
    const auto mixed = [&](Words from, Words to, Words share) HWY_ATTR {
      return hn::ShiftLeft<8>(from & bytes) + ((to & bytes) - (from & bytes)) * share;
    };
    const auto blended = [&](Words a, Words b, Words c, Words d) HWY_ATTR {
      const Words half = hn::Set(words, 0x00800080U);
      const Words both = mixed(hn::ShiftRight<8>(mixed(a, b, right) + half),
                               hn::ShiftRight<8>(mixed(c, d, right) + half), lower);
      return hn::IfThenElseZero(hn::RebindMask(words, wanted),
                                hn::ShiftRight<3>(both) & hn::Set(words, 0x1fff1fffU));
    };
    sums.red_blue = sums.red_blue + blended(first, second, third, fourth);
    sums.alpha_green =
        sums.alpha_green + blended(hn::ShiftRight<8>(first), hn::ShiftRight<8>(second),
                                   hn::ShiftRight<8>(third), hn::ShiftRight<8>(fourth));
  }

  const FramePoints& points_;
  std::array<Found, 16> recent_{};
};

/// A level and a number of taps serve a run of pixels, whose length is the same on any processor.
struct PhotoFilter {
  static constexpr int run = 16;
  int level = 0;
  int taps = 1;
};

HWY_INLINE PhotoFilter photo_filter(const GroundPlaces& places, int first) {
  Floats longer = all(0.0F);
  Floats shorter = all(0.0F);
  for (int pixel = first; pixel < first + PhotoFilter::run; pixel += lanes) {
    const Floats x_right = places.x_right[pixel];
    const Floats y_right = places.y_right[pixel];
    const Floats x_down = places.x_down[pixel];
    const Floats y_down = places.y_down[pixel];
    const Floats right = x_right * x_right + y_right * y_right;
    const Floats down = x_down * x_down + y_down * y_down;
    longer = hn::Max(longer, hn::Max(right, down));
    shorter = hn::Max(shorter, hn::Min(right, down));
  }
  constexpr auto per_metre = static_cast<float>(1 / PhotoPage::texel_size(0));
  constexpr float tap_spacing = 2.2F;  // In texels.
  const float length = std::min(1e6F, std::sqrt(most(longer)) * per_metre);
  const float width = std::min(1e6F, std::sqrt(most(shorter)) * per_metre);
  const float texel = std::max(1.4F * width, 2 * length / (tap_spacing * PhotoReader::most_taps));
  const int level = std::min(static_cast<int>(std::bit_width(static_cast<unsigned>(texel) / 2)),
                             PhotoPage::top_level);
  const int taps = static_cast<int>(length / (tap_spacing * static_cast<float>(1 << level))) + 1;
  return {level, std::min(taps, PhotoReader::most_taps)};
}

/// The taps lie along the pixel's longer side, so that a line that runs ahead stays sharp. A
/// photograph has its own light and shade, so `relief` becomes 1 where it lies.
inline void lay_scanned_ground(const FramePoints& points, const GroundPlaces& places,
                               ColorBuffer& colors, TileBuffer<float>& relief) {
  constexpr auto words = PhotoReader::words;
  constexpr float farthest = 1 << 23;
  const Floats per_metre = all(static_cast<float>(1 / PhotoPage::texel_size(0)));
  PhotoReader reader(points);
  PhotoFilter filter;
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    if (pixel % PhotoFilter::run == 0) filter = photo_filter(places, pixel);
    const Floats x_right = places.x_right[pixel];
    const Floats y_right = places.y_right[pixel];
    const Floats x_down = places.x_down[pixel];
    const Floats y_down = places.y_down[pixel];
    const Mask wide = x_right * x_right + y_right * y_right > x_down * x_down + y_down * y_down;
    const Floats step_x = hn::IfThenElse(wide, x_right, x_down) * per_metre;
    const Floats step_y = hn::IfThenElse(wide, y_right, y_down) * per_metre;
    const Floats x = places.x[pixel] * per_metre + all(points.eye_texels[0]);
    const Floats y = places.y[pixel] * per_metre + all(points.eye_texels[1]);
    const auto taps = static_cast<float>(filter.taps);
    PhotoReader::Sums sums{hn::Zero(words), hn::Zero(words)};
    for (int tap = 0; tap < filter.taps; ++tap) {
      const Floats along = all((static_cast<float>(tap) + 0.5F) / taps - 0.5F);
      reader.add(filter.level, between(x + step_x * along, -farthest, farthest),
                 between(y + step_y * along, -farthest, farthest), sums);
    }
    const auto low = [&](auto pair)
                         HWY_ATTR { return to_floats(hn::BitCast(ints, pair) & all(0xffff)); };
    const Floats alpha = low(hn::ShiftRight<16>(sums.alpha_green));
    const Colors photo = scaled(
        Colors{low(hn::ShiftRight<16>(sums.red_blue)), low(sums.alpha_green), low(sums.red_blue)},
        all(1.0F) / hn::Max(alpha, all(1.0F)));
    // Filling gaps blurs the edge of what was scanned, and this draws it in again.
    const Floats share = between(alpha * all(4 / (32 * 255 * taps)) - all(1.6F), 0, 1);
    colors.set(pixel, blend(colors[pixel], photo, share));
    relief.set(pixel, blend(relief[pixel], all(1.0F), share));
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
