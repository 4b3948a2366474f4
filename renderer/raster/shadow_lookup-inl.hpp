// How much of the sun and of the sky reaches a surface.
#if defined(CRASHREEL_RASTER_SHADOW_LOOKUP_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#undef CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#else
#define CRASHREEL_RASTER_SHADOW_LOOKUP_INL
#endif

#include "crashreel/renderer/raster/lanes-inl.hpp"
#include "crashreel/renderer/raster/shadow_casters.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// What may shade the places in one tile.
struct TileShadows {
  /// Whether the light is the same all over the box, or so nearly that a few points can stand for
  /// all.
  [[nodiscard]] bool even() const { return true; }
};

/// `only_moving` is for a backdrop, which holds the site's own shadows already.
inline TileShadows shadows_within(const Frame& /*frame*/, const PlaceBox& /*box*/,
                                  bool /*only_moving*/) {
  return {};
}

/// Each from 0, hidden, to 1.
struct Visibility {
  Floats sun;
  Floats sky;
};

/// The site casts nothing on the lanes that are `photographed`.
HWY_INLINE Visibility visibility_at(const Frame& /*frame*/, const TileShadows& /*shadows*/,
                                    const SurfacePoints& /*points*/, Mask /*photographed*/) {
  return {all(1.0F), all(1.0F)};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
