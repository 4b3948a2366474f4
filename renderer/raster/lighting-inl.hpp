// Lights objects and scanned points: daylight through shadows, and then lamps.
#if defined(CRASHREEL_RASTER_LIGHTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LIGHTING_INL
#undef CRASHREEL_RASTER_LIGHTING_INL
#else
#define CRASHREEL_RASTER_LIGHTING_INL
#endif

#include "crashreel/renderer/raster/lamp_light-inl.hpp"
#include "crashreel/renderer/raster/materials-inl.hpp"
#include "crashreel/renderer/raster/stencil_cursor.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// What may shade or light the places in one tile.
struct TileLight {
  TileShadows shadows;
  TileLamps lamps;

  /// Whether a few points can stand for all.
  [[nodiscard]] bool even() const { return shadows.even() && !lamps.sharp(); }
};

/// Every place that is then lit must be in the box. The tile's cache keeps it too, to know when
/// something that moves comes near.
inline TileShadows noted_shadows(const Frame& frame, const Tile& tile, const PlaceBox& box,
                                 const Footprint* footprint = nullptr) {
  if (tile.notes != nullptr) tile.notes->lit.push_back(box);
  return shadows_within(frame, box, footprint);
}

/// The same, with the lamps.
inline TileLight light_within(const Frame& frame, const Tile& tile, const PlaceBox& box) {
  return {noted_shadows(frame, tile, box), lamps_within(frame, box)};
}

/// Gathers the box round some places.
class PlaceBounds {
 public:
  HWY_INLINE PlaceBounds()
      : low_{all(-nowhere), all(-nowhere), all(-nowhere)},
        high_{all(nowhere), all(nowhere), all(nowhere)} {}

  HWY_INLINE void add(Mask counts, const Points& place, Floats margin) {
    const auto widen = [&](Floats value, Floats& low, Floats& high) HWY_ATTR {
      low = hn::IfThenElse(counts, hn::Min(low, value - margin), low);
      high = hn::IfThenElse(counts, hn::Max(high, value + margin), high);
    };
    widen(place.x, low_.x, high_.x);
    widen(place.y, low_.y, high_.y);
    widen(place.z, low_.z, high_.z);
  }

  [[nodiscard]] HWY_INLINE PlaceBox box() const {
    return {{least(low_.x), least(low_.y), least(low_.z)},
            {most(high_.x), most(high_.y), most(high_.z)}};
  }

 private:
  Points low_;
  Points high_;
};

/// `place` is from the eye, and `normal` is unit.
HWY_INLINE SurfacePoints surface_points(const Frame& frame, const Points& place,
                                        const Points& normal) {
  if (frame.orthographic) {
    return {place, normal, scaled(all(frame.ahead), all(-1.0F)), all(0.0F), all(frame.pixel_size)};
  }
  const Floats distance = hn::Sqrt(dot(place, place));
  return {place, normal, scaled(place, all(-1.0F) / distance), distance,
          distance * all(frame.pixel_size)};
}

HWY_INLINE void find_visibility(const SurfacePoints& points, const Materials& materials,
                                VisibilityQueue& queue, Visibility& seen) {
  queue.add(points, materials.are(Finish::photographed), materials.are(Finish::foliage), seen);
}

/// The light that leaves points on objects or in a scan, toward the eye. `of_lamps(spread)` gives
/// the `LampLight` that falls on them.
template <class OfLamps>
HWY_INLINE Colors light_from(const Frame& frame, const SurfacePoints& points,
                             const Materials& materials, const Visibility& seen,
                             const OfLamps& of_lamps) {
  return reflected_light(
      frame.lighting, points, materials, seen.sun, seen.sky, [&](Floats spread) HWY_ATTR {
        if (frame.lamps->lamps.empty()) return AddedLight{all(black), all(black)};
        const LampLight lamps = of_lamps(spread);
        const Mask shines_back = materials.are(Finish::retroreflective);
        if (hn::AllFalse(floats, shines_back)) return AddedLight(lamps);
        const Floats retroreflection = hn::IfThenElseZero(shines_back, all(sign_retroreflection));
        return AddedLight{lamps.diffuse + retroreflected(lamps.returned, retroreflection),
                          lamps.mirrored};
      });
}

/// All the steps for one vector, as far as finished sRGB levels.
HWY_INLINE Colors lit_levels(const Frame& frame, const TileLight& light,
                             const SurfacePoints& points, const Materials& materials) {
  VisibilityQueue queue(frame, light.shadows);
  Visibility seen;
  find_visibility(points, materials, queue, seen);
  queue.finish();
  const auto of_lamps = [&](Floats spread) HWY_ATTR {
    return light_of_lamps<false>(frame, light.lamps.all(), points, spread, seen.sky);
  };
  return displayed(
      through_air(frame.lighting, light_from(frame, points, materials, seen, of_lamps), points));
}

/// A backdrop has its own light and air, and only takes the shadows of what moves.
HWY_INLINE Colors shadowed_backdrop_levels(const Frame& frame, const TileLight& light,
                                           const SurfacePoints& points, const Colors& color) {
  const Visibility seen =
      visibility_at(frame, light.shadows, points, hn::Not(no_lanes()), no_lanes());
  const Colors shaded = level_light(frame.lighting, seen.sun, seen.sky);
  const Colors open = level_light(frame.lighting, all(1.0F), all(1.0F));
  return in_levels(color * Colors{hn::Sqrt(shaded.red / open.red),
                                  hn::Sqrt(shaded.green / open.green),
                                  hn::Sqrt(shaded.blue / open.blue)});
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
