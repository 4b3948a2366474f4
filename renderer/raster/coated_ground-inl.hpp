// Ground with paint or a break of slope, in even daylight. Each coat is lit on the sparse grid, and
// only its cover and the ground's relief are found at every pixel.
#if defined(CRASHREEL_RASTER_COATED_GROUND_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_COATED_GROUND_INL
#undef CRASHREEL_RASTER_COATED_GROUND_INL
#else
#define CRASHREEL_RASTER_COATED_GROUND_INL
#endif

#include "crashreel/renderer/raster/landscape-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// What is known of a tile's ground on the sparse grid.
struct SparseGround {
  GroundHits hits;
  GroundPlaces places;
  GroundPattern pattern;
};

struct Interval {
  float low;
  float high;
};

HWY_INLINE Interval interval_of(const TileBuffer<float>& values, int points) {
  LaneRange range{values[0], values[0]};
  for (int point = lanes; point < points; point += lanes)
    range = {hn::Min(range.low, values[point]), hn::Max(range.high, values[point])};
  return {least(range.low), most(range.high)};
}

/// Whether the ground is so nearly a plane that a straight edge on it is straight in the tile.
inline bool is_flat(const Frame& frame, const GroundHits& hits) {
  const Interval per_x = interval_of(hits.inverse_depth_per_x, sparse_grid.points());
  const Interval per_y = interval_of(hits.inverse_depth_per_y, sparse_grid.points());
  const float sideways = frame.pixel_size * (frame.orthographic ? 1 : hits.inverse_depth.values[0]);
  return per_x.high - per_x.low + per_y.high - per_y.low <
         0.04F * (std::abs(per_x.low) + std::abs(per_y.low) + sideways);
}

/// As `find_cover`, for a coat with no rings on flat ground. The distance in pixels from each of
/// its edges is then linear across the tile.
inline void find_straight_cover(const Frame& frame, const SparseGround& sparse, const Coats& found,
                                const Coat& coat, TileBuffer<float>& cover) {
  const GroundPlaces& places = sparse.places;
  cover.fill(static_cast<float>(coat.winding));
  for (std::size_t i = coat.first_half_plane; i < coat.end_half_plane; ++i) {
    TileBuffer<float> share;
    for (int point = 0; point < sparse_grid.points(); point += lanes) {
      const auto [inside, right, down] = depth_in(found.half_planes[i], places, point);
      // The steps are those at the edge itself, where perspective has changed them.
      const Floats change = frame.orthographic ? all(0.0F) : inside * places.depth[point];
      const Floats width = hn::Max(hn::Abs(right + change * sparse.hits.inverse_depth_per_x[point]),
                                   hn::Abs(down + change * sparse.hits.inverse_depth_per_y[point]));
      share.set(point, inside / hn::Max(width, all(1e-20F)) + all(0.5F));
    }
    fill_in(share, [&](int pixel, Floats own)
                       HWY_ATTR { cover.set(pixel, cover[pixel] + between(own, 0, 1)); });
  }
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes)
    cover.set(pixel, between(cover[pixel], 0, 1) * all(coat.opacity));
}

/// Gives the finished levels of any surface at every pixel of a tile.
class EvenlyLit {
 public:
  /// `relief` is that of every pixel, or null if the sparse grid's will do. Each surface is then
  /// lit at the least and the most of it, and its pixels lie between the two.
  HWY_INLINE EvenlyLit(const Frame& frame, const TileLight& light, const SparseGround& sparse,
                       const TileBuffer<float>* relief)
      : frame_(frame), sparse_(sparse), creased_(relief != nullptr) {
    const Interval range = creased_ ? interval_of(*relief, tile_pixels) : Interval{};
    for (int point = 0; point < sparse_grid.points(); point += lanes) {
      const SurfacePoints points = ground_points(frame, sparse.hits, sparse.places, point);
      const Visibility seen = visibility_at(frame, light.shadows, points, no_lanes(), no_lanes());
      const Floats clear = transmittance(frame.lighting, points.distance);
      const auto light_at = [&](Floats gain) HWY_ATTR {
        return scaled(ground_daylight(frame.lighting, gain, seen.sun, seen.sky), clear);
      };
      air_.set(point, through_air(frame.lighting, all(black), points));
      dim_.set(point, light_at(creased_ ? all(range.low) : sparse.hits.light[point]));
      if (creased_) bright_.set(point, light_at(all(range.high)));
    }
    const Floats per_range = all(1 / std::max(range.high - range.low, 1e-6F));
    for (int pixel = 0; creased_ && pixel < tile_pixels; pixel += lanes)
      brightness_.set(pixel, ((*relief)[pixel] - all(range.low)) * per_range);
    widen_texels(sparse.pattern, pattern_);
  }

  /// Lays the surface over `levels` by its cover, or in their place if that is null.
  HWY_NOINLINE void lay(Color color, SurfaceKind kind, const TileBuffer<float>* cover,
                        ColorBuffer& levels) {
    ColorBuffer dim;
    ColorBuffer bright;
    SurfaceColors(frame_, sparse_.places, sparse_.pattern)
        .each(color, kind, [&](int point, const Colors& own) HWY_ATTR {
          const Colors albedo = decoded(own);
          dim.set(point, displayed(dim_[point] * albedo + air_[point]));
          if (creased_) bright.set(point, displayed(bright_[point] * albedo + air_[point]));
        });
    const SurfaceTexture* const texture = pattern_.is_textured() ? texture_of(kind) : nullptr;
    if (texture != nullptr && texture != last_texture_) {
      find_texture(*texture, pattern_, change_);
      last_texture_ = texture;
    }
    ColorBuffer brightest;
    const bool creased = creased_;
    if (creased)
      fill_in(bright, [&](int pixel, const Colors& own) HWY_ATTR { brightest.set(pixel, own); });
    fill_in(dim, [&](int pixel, Colors own) HWY_ATTR {
      if (creased) own = blend(own, brightest[pixel], brightness_[pixel]);
      if (texture != nullptr) own = textured(own, change_[pixel]);
      levels.set(pixel, cover != nullptr ? blend(levels[pixel], own, (*cover)[pixel]) : own);
    });
  }

 private:
  const Frame& frame_;
  const SparseGround& sparse_;
  bool creased_;
  const SurfaceTexture* last_texture_ = nullptr;
  ColorBuffer air_;
  ColorBuffer dim_;
  ColorBuffer bright_;
  TileBuffer<float> brightness_;
  GroundPattern pattern_;
  TileBuffer<float> change_;
};

/// The finished levels of every pixel. False if some pixel shows no ground. If the ground
/// `needs_depth`, `hits` then has every pixel.
HWY_NOINLINE inline bool shade_coated_ground(const Frame& frame, const Tile& tile,
                                             const TilePaint& paint, const TileLight& light,
                                             const SparseGround& sparse, bool smooth,
                                             bool needs_depth, GroundHits& hits,
                                             ColorBuffer& levels) {
  const bool straight =
      !paint.has_detail || (smooth && paint.decals.rings.empty() && paint.marks.rings.empty() &&
                            is_flat(frame, sparse.hits));
  if ((!smooth || !straight || needs_depth) && !scan_ground(frame, tile, {}, hits)) return false;
  GroundPlaces places;
  if (!straight) locate_pixels(frame, tile, hits, places);

  EvenlyLit lit(frame, light, sparse, smooth ? nullptr : &hits.light);
  const std::vector<Coat>& coats = paint.decals.coats;
  if (coats.empty() || !coats.front().covers_all())
    lit.lay(frame.ground_look.color, frame.ground_look.surface, nullptr, levels);
  TileBuffer<float> cover;
  for (const Coats* found : {&paint.decals, &paint.marks}) {
    for (const Coat& coat : found->coats) {
      if (coat.covers_all()) {
        lit.lay(coat.color, coat.surface, nullptr, levels);
        continue;
      }
      straight ? find_straight_cover(frame, sparse, *found, coat, cover)
               : find_cover(places, *found, coat, cover);
      lit.lay(coat.color, coat.surface, &cover, levels);
    }
  }
  return true;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
