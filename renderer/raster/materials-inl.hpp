// How each finish sends light to the eye. Vector drawings take their colours from here too.
#if defined(CRASHREEL_RASTER_MATERIALS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_MATERIALS_INL
#undef CRASHREEL_RASTER_MATERIALS_INL
#else
#define CRASHREEL_RASTER_MATERIALS_INL
#endif

#include "crashreel/renderer/raster/exposure-inl.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

struct Materials {
  Colors albedo;  ///< Linear.
  Ints finish;
  /// The square of the angle through which the normal turns across a pixel. Reflections are blurred
  /// by as much, so that they do not sparkle.
  Floats bend;

  [[nodiscard]] HWY_INLINE Mask are(Finish kind) const {
    return hn::RebindMask(floats, finish == all(static_cast<std::int32_t>(kind)));
  }
};

/// The daylight on a level surface.
HWY_INLINE Colors level_light(const Lighting& lighting, Floats sun_seen, Floats sky_seen) {
  return scaled(all(lighting.sun), sun_seen * all(lighting.to_sun[2])) +
         scaled(all(lighting.sky), sky_seen);
}

/// The daylight on the ground, whose slope is in `relief`, a gain on its sRGB colour. Most of the
/// relief is the sun's doing, so a shadow takes it away.
HWY_INLINE Colors ground_daylight(const Lighting& lighting, Floats relief, Floats sun_seen,
                                  Floats sky_seen) {
  const Floats gain = blend(all(1.0F), relief, all(0.2F) + all(0.8F) * sun_seen);
  return level_light(lighting, sun_seen * gain * gain, sky_seen * gain * gain);
}

/// The daylight that the body of a material scatters, for an albedo of 1.
HWY_INLINE Colors diffuse_light(const Lighting& lighting, const SurfacePoints& points,
                                const Materials& materials, Floats sun_seen, Floats sky_seen) {
  // A photograph has its own light and shade, and only follows the light on level ground.
  const Mask photographed = materials.are(Finish::photographed);
  if (hn::AllTrue(floats, photographed)) return level_light(lighting, sun_seen, sky_seen);
  const Floats sunward = dot(points.normal, all(lighting.to_sun));
  // Light passes into a crown of leaves, and so wraps round it.
  Floats sun = hn::Max(
      hn::IfThenElse(materials.are(Finish::foliage), sunward * all(0.62F) + all(0.3F), sunward),
      all(0.0F));
  Floats skyward = all(0.5F) + all(0.5F) * points.normal.z;
  // A little light comes from the camera, so that a side in shade or an underside keeps its form.
  Floats fill = all(0.9F) * hn::Abs(dot(points.normal, points.to_eye)) * (all(1.0F) - skyward);
  // The sky is brighter on the sun's side.
  fill = fill + all(0.12F) * (sunward - points.normal.z * all(lighting.to_sun[2]));
  sun = hn::IfThenElse(photographed, all(lighting.to_sun[2]), sun);
  skyward = hn::IfThenElse(photographed, all(1.0F), skyward);
  fill = hn::IfThenZeroElse(photographed, fill);
  return scaled(all(lighting.sun), sun * sun_seen) +
         scaled(all(lighting.sky), (skyward + fill) * sky_seen) +
         scaled(all(lighting.bounce), (all(1.0F) - skyward) * sky_seen);
}

/// The mirror-like part of a finish.
struct Gloss {
  Mask present;
  Colors reflectance;  ///< At this angle.
  Floats body;         ///< The share of the light that is left for the colour beneath.
  Floats spread;       ///< The square of the angle by which reflections are blurred.
};

HWY_INLINE Mask is_glossy(const Materials& materials) {
  return hn::Or(hn::Or(materials.are(Finish::paint), materials.are(Finish::glass)),
                hn::Or(materials.are(Finish::metal), materials.are(Finish::rubber)));
}

/// Schlick's form of Fresnel's law.
HWY_INLINE Gloss gloss_of(const SurfacePoints& points, const Materials& materials) {
  const Mask metal = materials.are(Finish::metal);
  const auto by_finish = [&](float paint, float glass, float of_metal, float rubber) HWY_ATTR {
    Floats value = hn::IfThenElseZero(materials.are(Finish::paint), all(paint));
    value = hn::IfThenElse(materials.are(Finish::glass), all(glass), value);
    value = hn::IfThenElse(metal, all(of_metal), value);
    return hn::IfThenElse(materials.are(Finish::rubber), all(rubber), value);
  };
  const Floats graze = between(all(1.0F) - dot(points.normal, points.to_eye), 0, 1);
  const Floats square = graze * graze;
  const Floats share = by_finish(0.06F, 0.13F, 0.02F, 0.012F) +
                       by_finish(0.62F, 0.75F, 0.35F, 0.06F) * square * square * graze;
  // Under its clear coat, paint looks deeper toward a graze.
  const Floats deepened =
      all(1.0F) - hn::IfThenElseZero(materials.are(Finish::paint), all(0.4F) * square);
  // Metal tints what it reflects. On a road it is dull, so part of its light is still scattered.
  const Floats tinted = hn::IfThenElseZero(metal, all(0.5F) * (all(1.0F) - share));
  return {is_glossy(materials), Colors{share, share, share} + scaled(materials.albedo, tinted),
          (all(1.0F) - share - tinted) * deepened,
          hn::Max(by_finish(0.0015F, 0.001F, 0.09F, 0.3F), all(0.001F)) +
              hn::Min(materials.bend * all(4.0F), all(0.5F))};
}

/// The sky, the land and the sun as a perfect reflector with this blur would show them.
HWY_INLINE Colors mirrored_daylight(const Lighting& lighting, const SurfacePoints& points,
                                    Floats spread, Floats bend, Floats sun_seen, Floats sky_seen) {
  const Floats twice = dot(points.normal, points.to_eye) * all(2.0F);
  const Points ray{points.normal.x * twice - points.to_eye.x,
                   points.normal.y * twice - points.to_eye.y,
                   points.normal.z * twice - points.to_eye.z};
  const Floats above = between(all(0.5F) + ray.z * all(0.9F) / hn::Sqrt(spread), 0, 1);
  // The land is darkest at the skyline, where trees and buildings stand.
  const Floats land =
      hn::Min(all(0.2F) + hn::Abs(ray.z) * all(2.0F) + spread * all(4.0F), all(0.8F));
  const Colors around = blend(scaled(all(lighting.bounce), land), sky_toward(lighting, ray), above);
  // A lobe with the long tail of real paint. Its integral over all directions is π.
  const Floats off_sun =
      spread + hn::Max(all(2.0F) - all(2.0F) * dot(ray, all(lighting.to_sun)), all(0.0F));
  const Floats lit = between(dot(points.normal, all(lighting.to_sun)) * all(4.0F), 0, 1) * sun_seen;
  // A flat face glints all over at once, which would hide its colour, so its glint is kept faint.
  const Floats brightest = all(2.5F) + bend * all(4e5F);
  const Floats glint = spread * brightest / (off_sun * off_sun * brightest + spread);
  return scaled(around, sky_seen) + scaled(all(lighting.sun), lit * glint);
}

/// What lamps add, as linear display values.
struct AddedLight {
  Colors diffuse;  ///< For an albedo of 1.
  Colors mirrored;
};

/// The light that leaves for the eye. `added(spread)` gives that of lamps, where a spread of 0
/// means no gloss.
template <class Added>
HWY_INLINE Colors reflected_light(const Lighting& lighting, const SurfacePoints& points,
                                  const Materials& materials, Floats sun_seen, Floats sky_seen,
                                  const Added& added) {
  const Colors daylight = diffuse_light(lighting, points, materials, sun_seen, sky_seen);
  Colors light;
  if (hn::AllFalse(floats, is_glossy(materials))) {
    light = materials.albedo * (daylight + added(all(0.0F)).diffuse);
  } else {
    const Gloss gloss = gloss_of(points, materials);
    const AddedLight lamps = added(hn::IfThenElseZero(gloss.present, gloss.spread));
    const Colors mirrored =
        mirrored_daylight(lighting, points, gloss.spread, materials.bend, sun_seen, sky_seen);
    light = scaled(materials.albedo * (daylight + lamps.diffuse), gloss.body) +
            gloss.reflectance * (mirrored + lamps.mirrored);
  }
  const Mask luminous = materials.are(Finish::lamp);
  if (hn::AllFalse(floats, luminous)) return light;
  return chosen(luminous, before_toning(materials.albedo), light);
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
