// From the light that leaves a surface to its pixel: the air, the tone curve and sRGB.
#if defined(CRASHREEL_RASTER_EXPOSURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_EXPOSURE_INL
#undef CRASHREEL_RASTER_EXPOSURE_INL
#else
#define CRASHREEL_RASTER_EXPOSURE_INL
#endif

#include "crashreel/renderer/raster/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Decodes sRGB. This cubic and the one in `encoded` are each within 0.3 of a level of the
/// standard.
HWY_INLINE Floats decoded(Floats value) {
  const Floats curve =
      ((all(0.32900019F) * value + all(0.65839361F)) * value + all(0.01345495F)) * value +
      all(0.00160276F);
  return hn::IfThenElse(value < all(0.04045F), value * all(1 / 12.92F), curve);
}
HWY_INLINE Colors decoded(const Colors& colors) {
  return {decoded(colors.red), decoded(colors.green), decoded(colors.blue)};
}

/// An sRGB level, for a linear value from 0 to 1.
HWY_INLINE Floats encoded(Floats value) {
  const Floats root = hn::Sqrt(hn::Max(value, all(0.0031308F)) - all(0.001F));
  const Floats curve = (all(35.315065F) * value + all(325.21055F)) * root -
                       (all(100.828514F) * value + all(4.327357F));
  return hn::Min(value * all(12.92F * 255), curve);
}

/// The tone curve changes nothing up to here, and then bends over to reach white with no slope.
constexpr float knee = 0.8F;

HWY_INLINE Floats toned(Floats value) {
  const Floats held = hn::Min(value, all(2 - knee));
  const Floats over = hn::Max(held - all(knee), all(0.0F));
  return held - over * over * all(0.25F / (1 - knee));
}

/// The brightest and dimmest of `shown`, with the third between them as it is in `light`.
HWY_INLINE Colors with_hue_of(const Colors& light, const Colors& shown) {
  const Floats low = hn::Min(hn::Min(light.red, light.green), light.blue);
  const Floats range = hn::Max(hn::Max(light.red, light.green), light.blue) - low;
  const Floats base = hn::Min(hn::Min(shown.red, shown.green), shown.blue);
  const Floats top = hn::Max(hn::Max(shown.red, shown.green), shown.blue);
  const Floats gain = hn::Min((top - base) / hn::Max(range, all(1e-9F)), all(1.0F));
  return {base + (light.red - low) * gain, base + (light.green - low) * gain,
          base + (light.blue - low) * gain};
}

/// What `toned` turns into this colour.
HWY_INLINE Colors before_toning(const Colors& colors) {
  const auto undone = [](Floats value) HWY_ATTR {
    const Floats room = hn::Max(all(1.0F) - value, all(0.0F));
    return hn::IfThenElse(value > all(knee), all(2 - knee) - hn::Sqrt(room * all(4 * (1 - knee))),
                          value);
  };
  return {undone(colors.red), undone(colors.green), undone(colors.blue)};
}

/// From linear display values to sRGB levels.
HWY_INLINE Colors displayed(Colors light) {
  if (!hn::AllTrue(floats, hn::Max(hn::Max(light.red, light.green), light.blue) <= all(knee)))
    light = {toned(light.red), toned(light.green), toned(light.blue)};
  return {encoded(light.red), encoded(light.green), encoded(light.blue)};
}

/// The share of a surface's light that crosses this much air.
HWY_INLINE Floats transmittance(const Lighting& lighting, Floats distance) {
  if (lighting.extinction == 0) {
    // Haze begins slowly, so that it leaves what is near as dark as it is.
    const Floats depth = distance * all(lighting.haze);
    return all(1.0F) / (all(1.0F) + depth * depth);
  }
  // The eighth power of a series for exp(x / 8).
  const Floats x = hn::Min(distance * all(lighting.extinction / 8), all(4.0F));
  Floats growth =
      (((x * all(1.0F / 24) + all(1.0F / 6)) * x + all(0.5F)) * x + all(1.0F)) * x + all(1.0F);
  for (int squarings = 0; squarings < 3; ++squarings) growth = growth * growth;
  return all(1.0F) / growth;
}

/// `sunward` is the cosine of the angle from the sun, and `low` is 1 at the horizon.
HWY_INLINE Colors with_glow(const Lighting& lighting, const Colors& clear, Floats sunward,
                            Floats low) {
  Floats wide = all(0.5F) + all(0.5F) * sunward;
  for (int squarings = 0; squarings < 3; ++squarings) wide = wide * wide;
  // The floor keeps its powers clear of subnormal numbers, which are slow.
  Floats narrow = hn::Max(wide, all(0.02F));
  for (int squarings = 0; squarings < 4; ++squarings) narrow = narrow * narrow;
  return clear + scaled(all(lighting.afterglow), wide * low) +
         scaled(all(lighting.aureole), narrow);
}

/// The sky toward unit vectors, without the sun's disc. Below the horizon it is as at it.
HWY_INLINE Colors sky_toward(const Lighting& lighting, const Points& toward) {
  const Floats rise = hn::Max(toward.z, all(0.0F));
  const Floats high = all(1.25F) * rise / (rise + all(0.25F));
  return with_glow(lighting, blend(all(lighting.horizon), all(lighting.zenith), high),
                   dot(toward, all(lighting.to_sun)), (all(1.0F) - high) * (all(1.0F) - high));
}

/// What far things fade into, which is the sky at the horizon.
HWY_INLINE Colors air_at(const Lighting& lighting, Floats sunward) {
  return with_glow(lighting, all(lighting.horizon), sunward, all(1.0F));
}

/// Koschmieder's law.
HWY_INLINE Colors through_air(const Lighting& lighting, const Colors& light,
                              const SurfacePoints& points) {
  return blend(air_at(lighting, hn::Neg(dot(points.to_eye, all(lighting.to_sun)))), light,
               transmittance(lighting, points.distance));
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
