// Scanned points, at one sample a pixel.
#if defined(CRASHREEL_RASTER_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_POINTS_INL
#undef CRASHREEL_RASTER_POINTS_INL
#else
#define CRASHREEL_RASTER_POINTS_INL
#endif

#include "crashreel/renderer/raster/lighting-inl.hpp"
#include "crashreel/renderer/raster/points.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// The nearest points of a tile, row after row.
struct PointLayer {
  TileBuffer<float> inverse_depth;  ///< `nowhere` where there is none.
  PixelBuffer pixels;               ///< Lit and exposed, and opaque.
};

/// False if the tile has no points, and `layer` is then not filled in.
inline bool paint_points(const Frame& /*frame*/, const Tile& /*tile*/, PointLayer& /*layer*/) {
  return false;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
