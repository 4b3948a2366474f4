// The ground's own colour, before it is lit.
#if defined(CRASHREEL_RASTER_GROUND_COLOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_COLOR_INL
#undef CRASHREEL_RASTER_GROUND_COLOR_INL
#else
#define CRASHREEL_RASTER_GROUND_COLOR_INL
#endif

#include "crashreel/renderer/raster/aerial_lookup-inl.hpp"
#include "crashreel/renderer/raster/ground_paint-inl.hpp"
#include "crashreel/renderer/raster/scanned_ground-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// What lies on the ground that a tile shows.
struct TilePaint {
  const Coats& decals;
  const Coats& marks;
  bool has_detail;  ///< Otherwise a few points can stand for all.
  bool scanned;
};

HWY_INLINE TilePaint paint_within(const Frame& frame, const Tile& tile,
                                  const GroundBounds& bounds) {
  const Footprint footprint = bounds.footprint();
  const Coats& marks = coats_within(*tile.marks, footprint);
  const GroundShown* const earlier = tile.notes != nullptr ? tile.notes->earlier : nullptr;
  const Coats& decals = earlier != nullptr && earlier->footprint == footprint
                            ? earlier->decals
                            : coats_within(*tile.decals, footprint);
  if (tile.notes != nullptr) {
    if (earlier == nullptr) tile.notes->shown = {footprint, decals};
    tile.notes->changes |= !marks.coats.empty();
  }
  const bool scanned = frame.points->photo_reaches(bounds.box());
  return {decals, marks,
          decals.has_outlines() || marks.has_outlines() || frame.aerial != nullptr || scanned,
          scanned};
}

/// In sRGB, from 0 to 1. `painted`, unless it is null, takes the share of each point that is road
/// paint, which shines back at lamps.
inline void color_ground(const Frame& frame, const TilePaint& paint, const GroundPlaces& places,
                         const TileBuffer<float>& mottle, ColorBuffer& colors,
                         TileBuffer<float>* painted) {
  if (painted != nullptr) painted->fill(0, places.points);
  const std::vector<Coat>& coats = paint.decals.coats;
  const bool covered = !coats.empty() && coats.front().covers_all();
  if (covered) {
    const Color color = coats.front().color;
    for (int pixel = 0; pixel < places.points; pixel += lanes)
      colors.set(pixel, weathered(color, mottle[pixel]));
  } else {
    // Paler patches are also drier, so red moves most.
    const Colors plain = all(frame.ground_color);
    const Colors swing{plain.red * all(1.3F), plain.green * all(0.85F), plain.blue};
    for (int pixel = 0; pixel < places.points; pixel += lanes) {
      const Colors change = scaled(swing, mottle[pixel]);
      colors.set(pixel,
                 {plain.red + change.red, plain.green + change.green, plain.blue + change.blue});
    }
    if (frame.aerial != nullptr) lay_aerial_image(frame, places, colors);
    if (paint.scanned) lay_scanned_ground(*frame.points, places, colors);
  }
  lay_coats(places, mottle, paint.decals, covered ? 1 : 0, colors);
  lay_coats(places, mottle, paint.marks, 0, colors);
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
