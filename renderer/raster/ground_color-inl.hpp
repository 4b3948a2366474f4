// The ground's own colour, before it is lit.
#if defined(CRASHREEL_RASTER_GROUND_COLOR_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_COLOR_INL
#undef CRASHREEL_RASTER_GROUND_COLOR_INL
#else
#define CRASHREEL_RASTER_GROUND_COLOR_INL
#endif

#include "crashreel/renderer/raster/aerial_lookup-inl.hpp"
#include "crashreel/renderer/raster/ground_paint-inl.hpp"
#include "crashreel/renderer/raster/ground_texture-inl.hpp"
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
                                  const GroundExtent& extent) {
  const Footprint& footprint = extent.footprint;
  const Coats& marks = coats_within(*tile.marks, footprint);
  const GroundShown* const earlier = tile.notes != nullptr ? tile.notes->earlier : nullptr;
  const Coats& decals = earlier != nullptr && earlier->footprint == footprint
                            ? earlier->decals
                            : coats_within(*tile.decals, footprint);
  if (tile.notes != nullptr) {
    if (earlier == nullptr) tile.notes->shown = {footprint, decals};
    tile.notes->changes |= !marks.coats.empty();
  }
  const bool scanned = frame.points->photo_reaches(extent.box);
  return {decals, marks,
          decals.has_outlines() || marks.has_outlines() || frame.aerial != nullptr || scanned,
          scanned};
}

/// How much of the mottle a surface takes. Pavement takes little, since blotches there would look
/// like stains.
constexpr float mottle_share(SurfaceKind kind) {
  switch (kind) {
    case SurfaceKind::grass:
      return 1.1F;
    case SurfaceKind::soil:
      return 0.7F;
    case SurfaceKind::gravel:
    case SurfaceKind::water:
      return 0.4F;
    case SurfaceKind::concrete:
      return 0.18F;
    default:
      return 0.3F;
  }
}

/// What a unit of mottle adds to a colour. It is grey, since changes of hue cost the encoder more.
constexpr Color mottle_swing(Color color, SurfaceKind kind) {
  const float grey = mottle_share(kind) * (color.red + color.green + color.blue) / 3;
  // A strong colour's weakest part must not go below 0.
  return {std::min(grey, 2 * color.red), std::min(grey, 2 * color.green),
          std::min(grey, 2 * color.blue)};
}

/// Water mirrors more of the sky, and a paler part of it, toward a graze.
HWY_INLINE Colors with_sky_mirrored(const Frame& frame, const Points& place, const Colors& color) {
  const Floats steepness = frame.orthographic ? all(std::abs(frame.ahead[2]))
                                              : hn::Abs(place.z) / hn::Sqrt(dot(place, place));
  const Floats graze = all(1.0F) - steepness;
  const Floats square = graze * graze;
  return blend(color, all(rgb(0xc3d5e6)), square * square * graze * all(0.75F));
}

/// The colours of surfaces at the points of a grid. Only a grid of every pixel shows fine texture.
class SurfaceColors {
 public:
  HWY_INLINE SurfaceColors(const Frame& frame, const GroundPlaces& places,
                           const GroundPattern& pattern)
      : frame_(frame), places_(places), pattern_(pattern) {}

  /// Calls `emit(point, colors)` for each vector of points.
  template <class Emit>
  HWY_INLINE void each(Color color, SurfaceKind kind, const Emit& emit) {
    const bool near = places_.points == tile_pixels && pattern_.is_textured();
    const SurfaceTexture* const texture = near ? texture_of(kind) : nullptr;
    if (texture != nullptr && texture != last_texture_) {
      find_texture(*texture, pattern_, change_);
      last_texture_ = texture;
    }
    const Colors plain = all(color);
    const Colors swing = all(mottle_swing(color, kind));
    for (int point = 0; point < places_.points; point += lanes) {
      Colors colors = plain + scaled(swing, pattern_.mottle[point]);
      if (kind == SurfaceKind::water) colors = with_sky_mirrored(frame_, places_[point], colors);
      if (texture != nullptr) colors = scaled(colors, all(1.0F) + change_[point]);
      emit(point, colors);
    }
  }

  /// Lays the coats from `first` on over `colors`. `painted` is as for `color_ground`.
  HWY_INLINE void lay(const Coats& found, std::size_t first, ColorBuffer& colors,
                      TileBuffer<float>* painted) {
    TileBuffer<float> cover;
    for (const Coat& coat : std::span(found.coats).subspan(first)) {
      find_cover(places_, found, coat, cover);
      each(coat.color, coat.surface, [&](int point, const Colors& own) HWY_ATTR {
        colors.set(point, blend(colors[point], own, cover[point]));
      });
      if (painted == nullptr) continue;
      const Floats own = all(coat.surface == SurfaceKind::paint ? 1.0F : 0.0F);
      for (int point = 0; point < places_.points; point += lanes)
        painted->set(point, blend((*painted)[point], own, cover[point]));
    }
  }

 private:
  const Frame& frame_;
  const GroundPlaces& places_;
  const GroundPattern& pattern_;
  const SurfaceTexture* last_texture_ = nullptr;
  TileBuffer<float> change_;
};

/// In sRGB, from 0 to about 1. `painted`, unless it is null, takes the share of each point that is
/// road paint, which shines back at lamps.
inline void color_ground(const Frame& frame, const TilePaint& paint, const GroundPlaces& places,
                         const GroundPattern& pattern, ColorBuffer& colors,
                         TileBuffer<float>& relief, TileBuffer<float>* painted) {
  const std::vector<Coat>& coats = paint.decals.coats;
  const bool covered = !coats.empty() && coats.front().covers_all();
  const SurfaceKind kind = covered ? coats.front().surface : frame.ground_look.surface;
  if (painted != nullptr) painted->fill(kind == SurfaceKind::paint ? 1 : 0, places.points);
  SurfaceColors surfaces(frame, places, pattern);
  surfaces.each(covered ? coats.front().color : frame.ground_look.color, kind,
                [&](int point, const Colors& own) HWY_ATTR { colors.set(point, own); });
  if (!covered && frame.aerial != nullptr) lay_aerial_image(frame, places, colors);
  if (!covered && paint.scanned) lay_scanned_ground(*frame.points, places, colors, relief);
  surfaces.lay(paint.decals, covered ? 1 : 0, colors, painted);
  surfaces.lay(paint.marks, 0, colors, painted);
}

/// Finished levels, with the change that a fine texture makes.
HWY_INLINE Colors textured(const Colors& levels, Floats change) {
  const Floats top = all(255.0F);
  const Colors shown = scaled(levels, all(1.0F) + change);
  return {hn::Min(shown.red, top), hn::Min(shown.green, top), hn::Min(shown.blue, top)};
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
