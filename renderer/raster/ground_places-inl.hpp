// Where on the ground the points of a tile are, and how much of it they take in.
#if defined(CRASHREEL_RASTER_GROUND_PLACES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_PLACES_INL
#undef CRASHREEL_RASTER_GROUND_PLACES_INL
#else
#define CRASHREEL_RASTER_GROUND_PLACES_INL
#endif

#include <cmath>

#include "crashreel/renderer/raster/ground_scan-inl.hpp"
#include "crashreel/renderer/raster/lighting-inl.hpp"
#include "crashreel/renderer/raster/stencil_cursor.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Each point's place, and how far its x and y move for a step right and a step down.
struct GroundPlaces {
  int points;
  bool unbroken;   ///< Every point is on the ground, hidden or not. Only lamps need to know.
  Float2 heading;  ///< Of the tile's line of sight in plan. Seen at a graze, pixels are long on it.
  TileBuffer<float> x;
  TileBuffer<float> y;
  TileBuffer<float> z;
  TileBuffer<float> depth;
  TileBuffer<float> x_right;
  TileBuffer<float> y_right;
  TileBuffer<float> x_down;
  TileBuffer<float> y_down;
  TileBuffer<float> along;  ///< The place again, along the heading and to the left of it.
  TileBuffer<float> across;
  TileBuffer<float> reach;  ///< Half a pixel's longest extent on the ground, or a little more.
  TileBuffer<float> reach_across;

  HWY_INLINE Points operator[](int point) const { return {x[point], y[point], z[point]}; }
};

inline Float2 heading_of(const Frame& frame, const Tile& tile, int tiles) {
  const Float3 sight =
      frame.sight_at(tile.left + tiles * tile_width / 2, tile.top + tile_height / 2);
  const float length = std::sqrt(sight[0] * sight[0] + sight[1] * sight[1]);
  return length > 1e-6F ? Float2{sight[0] / length, sight[1] / length} : Float2{1, 0};
}

/// Only x, y, z and depth, unless `with_shapes`.
HWY_INLINE void locate_ground(const Frame& frame, const Tile& tile, const Grid grid,
                              bool with_shapes, const GroundHits& hits, GroundPlaces& places) {
  places.points = grid.points();
  places.heading = heading_of(frame, tile, grid.tiles);
  places.unbroken = !frame.lamps->lamps.empty() && hits.all_ground(grid.points());
  const Floats cosine = all(places.heading[0]);
  const Floats sine = all(places.heading[1]);
  const Floats left = all(static_cast<float>(tile.left));
  const Floats top = all(static_cast<float>(tile.top));
  for (int point = 0; point < grid.points(); point += lanes) {
    const Points off =
        off_axis(frame, left + in_pixels(grid.x(point)), top + in_pixels(grid.y(point)));
    const Floats inverse_depth = hits.inverse_depth[point];
    const Floats depth =
        depth_of(frame, hn::IfThenElse(inverse_depth > all(nowhere), inverse_depth, all(1.0F)));
    const Points place = places_at(frame, off, depth);
    places.x.set(point, place.x);
    places.y.set(point, place.y);
    places.z.set(point, place.z);
    places.depth.set(point, depth);
    if (!with_shapes) continue;
    // A step moves the ray sideways, and slides the place along the ray as the inverse depth
    // changes.
    const Floats spread = frame.orthographic ? all(1.0F) : depth;
    const Floats ray_x = frame.orthographic ? all(frame.ahead[0]) : place.x;
    const Floats ray_y = frame.orthographic ? all(frame.ahead[1]) : place.y;
    const Floats x_right = spread * (all(frame.right[0]) - ray_x * hits.inverse_depth_per_x[point]);
    const Floats y_right = spread * (all(frame.right[1]) - ray_y * hits.inverse_depth_per_x[point]);
    const Floats x_down = spread * (all(frame.down[0]) - ray_x * hits.inverse_depth_per_y[point]);
    const Floats y_down = spread * (all(frame.down[1]) - ray_y * hits.inverse_depth_per_y[point]);
    places.x_right.set(point, x_right);
    places.y_right.set(point, y_right);
    places.x_down.set(point, x_down);
    places.y_down.set(point, y_down);
    places.along.set(point, place.x * cosine + place.y * sine);
    places.across.set(point, place.y * cosine - place.x * sine);
    places.reach.set(
        point, hn::Sqrt(x_right * x_right + y_right * y_right + x_down * x_down + y_down * y_down) *
                   all(0.71F));
    places.reach_across.set(point, (hn::Abs(y_right * cosine - x_right * sine) +
                                    hn::Abs(y_down * cosine - x_down * sine)) *
                                       all(0.51F));
  }
}

struct LaneRange {
  Floats low;
  Floats high;

  HWY_INLINE void add(hn::Mask<decltype(floats)> counts, Floats value, Floats margin) {
    low = hn::IfThenElse(counts, hn::Min(low, value - margin), low);
    high = hn::IfThenElse(counts, hn::Max(high, value + margin), high);
  }
};

HWY_INLINE LaneRange empty_range() { return {all(-nowhere), all(nowhere)}; }

/// Two bounds of the ground that a tile shows.
struct GroundExtent {
  Footprint footprint;
  PlaceBox box;
};

inline TileLight light_within(const Frame& frame, const Tile& tile, const GroundExtent& extent) {
  return {noted_shadows(frame, tile, extent.box, &extent.footprint),
          lamps_to_blend(frame, extent.box)};
}

/// The ground that a tile shows, gathered from one grid or several.
class GroundBounds {
 public:
  HWY_INLINE GroundBounds()
      : along_(empty_range()), across_(along_), fan_(along_), nearest_(along_.low) {}

  /// `slack` is how many times its own reach the ground may stray from a point.
  HWY_INLINE void add(const GroundHits& hits, const GroundPlaces& places, float slack) {
    heading_ = places.heading;
    for (int point = 0; point < places.points; point += lanes) {
      const auto ground = hits.inverse_depth[point] > all(nowhere);
      along_.add(ground, places.along[point], places.reach[point] * all(slack));
      across_.add(ground, places.across[point], places.reach_across[point] * all(slack));
      places_.add(ground, places[point], places.reach_across[point] * all(slack));
    }
  }

  /// For a crest or the horizon. Every grid is then added this way.
  HWY_INLINE void add_with_fan(const GroundHits& hits, const GroundPlaces& places) {
    add(hits, places, 1);
    has_fan_ = true;
    for (int point = 0; point < places.points; point += lanes) {
      const Floats per_along = all(1.0F) / hn::Max(places.along[point], all(1e-6F));
      fan_.add(hits.inverse_depth[point] > all(nowhere), places.across[point] * per_along,
               places.reach_across[point] * per_along);
      nearest_ = hn::Min(nearest_, hn::IfThenElse(hits.inverse_depth[point] > all(nowhere),
                                                  places.along[point], nearest_));
    }
  }

  [[nodiscard]] HWY_INLINE GroundExtent extent() const {
    Footprint footprint{
        heading_, {least(along_.low), least(across_.low)}, {most(along_.high), most(across_.high)}};
    if (has_fan_ && least(nearest_) > 1) footprint.fan = {least(fan_.low), most(fan_.high)};
    return {footprint, places_.box()};
  }

 private:
  LaneRange along_;
  LaneRange across_;
  LaneRange fan_;
  PlaceBounds places_;
  Floats nearest_;
  Float2 heading_{};
  bool has_fan_ = false;
};

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
