// Unpacks the axis of a splat, as `SplatNode` holds it.
#if defined(CRASHREEL_CLOUDS_SPLAT_WORDS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_CLOUDS_SPLAT_WORDS_INL
#undef CRASHREEL_CLOUDS_SPLAT_WORDS_INL
#else
#define CRASHREEL_CLOUDS_SPLAT_WORDS_INL
#endif

#include "crashreel/renderer/raster/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

template <int shift>
HWY_INLINE Floats signed_byte_of(Ints words) {
  return to_floats(hn::ShiftRight<24>(hn::ShiftLeft<24 - shift>(words)));
}

/// Unit vectors, to within a hundredth.
HWY_INLINE Points splat_axes(Ints words) {
  const Floats unit = all(1.0F / 127);
  return {signed_byte_of<0>(words) * unit, signed_byte_of<8>(words) * unit,
          signed_byte_of<16>(words) * unit};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
