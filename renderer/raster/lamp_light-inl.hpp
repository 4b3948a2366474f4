// The light that lamps throw on a surface.
#if defined(CRASHREEL_RASTER_LAMP_LIGHT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LAMP_LIGHT_INL
#undef CRASHREEL_RASTER_LAMP_LIGHT_INL
#else
#define CRASHREEL_RASTER_LAMP_LIGHT_INL
#endif

#include "crashreel/renderer/raster/lamps.hpp"
#include "crashreel/renderer/raster/shadow_lookup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// The luminance, in cd/m², that white returns for each lux of `LampLight::retro`.
constexpr float sign_retroreflection = 0;
constexpr float paint_retroreflection = 0;

/// The lamps that may reach the places in one tile.
struct TileLamps {
  [[nodiscard]] bool empty() const { return true; }
  /// Whether their light may change too quickly for a few points to stand for all.
  [[nodiscard]] bool sharp() const { return false; }
};

inline TileLamps lamps_within(const Frame& /*frame*/, const PlaceBox& /*box*/) { return {}; }

struct LampLight {
  Colors diffuse;   ///< Lux on the surface.
  Colors specular;  ///< In cd/m², as a perfect reflector would give it.
  Colors retro;     ///< Lux facing the lamp, weighted for the observation angle.
};

/// Where `gloss_exponent` is 0, no specular light is needed.
HWY_INLINE LampLight lamp_light(const Frame& /*frame*/, const TileLamps& /*lamps*/,
                                const SurfacePoints& /*points*/, Floats /*gloss_exponent*/) {
  return {all(black), all(black), all(black)};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
