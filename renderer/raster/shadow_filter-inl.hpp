// Filtered lookups in a shadow page.
#if defined(CRASHREEL_RASTER_SHADOW_FILTER_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SHADOW_FILTER_INL
#undef CRASHREEL_RASTER_SHADOW_FILTER_INL
#else
#define CRASHREEL_RASTER_SHADOW_FILTER_INL
#endif

#include <hwy/cache_control.h>

#include "crashreel/renderer/raster/lanes-inl.hpp"
#include "crashreel/renderer/raster/shadow_page.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Points in a page's coordinates, with the slope of their surface's depth for each texel.
struct PagePoints {
  Floats x;
  Floats y;
  Floats depth;
  Floats depth_per_x;
  Floats depth_per_y;
};

HWY_INLINE Mask lie_on(const ShadowPage& page, Floats x, Floats y) {
  return hn::And(hn::And(x >= all(0.0F), x < all(static_cast<float>(page.size.width - 1))),
                 hn::And(y >= all(0.0F), y < all(static_cast<float>(page.size.height - 1))));
}

/// Those of the `wanted` points that are behind anything in their block. A site's texels have
/// usually left the processor's cache since the last frame, but its few blocks have not.
HWY_INLINE Mask may_be_hidden_on(const ShadowPage& page, const PagePoints& points, Mask wanted) {
  static_assert(ShadowPage::block_side == 1 << 3);
  const Ints column = hn::ShiftRight<3>(truncated(hn::IfThenElseZero(wanted, points.x)));
  const Ints row = hn::ShiftRight<3>(truncated(hn::IfThenElseZero(wanted, points.y)));
  const Ints block = hn::GatherIndex(ints, page.blocks.data(),
                                     row * all(page.size.width / ShadowPage::block_side) + column);
  const Floats code = (points.depth - all(page.base)) * all(page.codes_per_unit);
  return hn::And(wanted, to_floats(hn::ShiftRight<16>(block)) > hn::Max(code, all(0.0F)));
}

/// Asks for the texels of a few of the points, which lie close to the rest.
HWY_INLINE void prefetch_texels(const ShadowPage& page, const PagePoints& points, Mask wanted) {
  alignas(64) std::int32_t indices[lanes];
  hn::Store(truncated(hn::IfThenElseZero(wanted, points.y)) * all(page.size.width) +
                truncated(hn::IfThenElseZero(wanted, points.x)),
            ints, indices);
  HWY_UNROLL(8)
  for (int lane = 0; lane < lanes; lane += 3) hwy::Prefetch(page.quads.data() + indices[lane]);
}

/// The share of the light that is hidden from the `wanted` points, which must lie on the page. It
/// is 0 for the rest. Each texel is compared with the surface's own plane, so that a slope does
/// not shade itself.
HWY_INLINE Floats hidden_on(const ShadowPage& page, const PagePoints& points, Mask wanted) {
  const Floats x = hn::IfThenElseZero(wanted, points.x);
  const Floats y = hn::IfThenElseZero(wanted, points.y);
  const Ints column = truncated(x);
  const Ints row = truncated(y);
  const Floats gain = all(page.codes_per_unit);
  const Floats per_x = points.depth_per_x * gain;
  const Floats per_y = points.depth_per_y * gain;
  // A texel's samples lie up to three eighths of it from its middle.
  const Floats code =
      (points.depth - all(page.base)) * gain + (hn::Abs(per_x) + hn::Abs(per_y)) * all(0.4F);

  const Floats across = x - to_floats(column);
  const Floats down = y - to_floats(row);
  const Ints index = row * all(page.size.width) + column;

  // One load settles a point that is in front of all four texels, or behind them all.
  const Ints quad = hn::GatherIndex(ints, page.quads.data(), index);
  const Floats coarse =
      (code + hn::Abs(per_x) + hn::Abs(per_y)) * all(1.0F / ShadowPage::coarse_step);
  const Mask shaded =
      hn::And(wanted, to_floats(hn::ShiftRight<22>(quad) & all(1023)) + all(1.0F) > coarse);
  const Mask behind = to_floats(hn::ShiftRight<12>(quad) & all(1023)) > coarse;
  const auto cover_at = [&](int shift) HWY_ATTR {
    return to_floats(hn::ShiftRightSame(quad, shift) & all(7));
  };
  const Floats cover = blend(blend(cover_at(0), cover_at(3), across),
                             blend(cover_at(6), cover_at(9), across), down) *
                       all(0.25F);
  if (hn::AllFalse(floats, hn::AndNot(behind, shaded))) return hn::IfThenElseZero(shaded, cover);

  const Ints whole = all(ShadowPage::last_code);
  const Floats first = code - across * per_x - down * per_y;
  const auto hidden_in = [&](int offset, Floats own) HWY_ATTR {
    const Ints texel = hn::GatherIndex(ints, page.texels.data() + offset, index);
    const Floats limit = hn::Max(own, all(0.0F));
    const Floats share = to_floats((texel & all(3)) + all(1)) * all(0.25F);
    return hn::IfThenElse(
        to_floats(hn::ShiftRight<2>(texel) & whole) > limit, all(1.0F),
        hn::IfThenElseZero(to_floats(hn::ShiftRight<17>(texel) & whole) > limit, share));
  };
  const int below = page.size.width;
  const Floats hidden = blend(
      blend(hidden_in(0, first), hidden_in(1, first + per_x), across),
      blend(hidden_in(below, first + per_y), hidden_in(below + 1, first + per_y + per_x), across),
      down);
  return hn::IfThenElseZero(shaded, hn::IfThenElse(behind, cover, hidden));
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
