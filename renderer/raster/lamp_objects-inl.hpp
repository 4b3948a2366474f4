// The light of lamps on the objects in one tile. A street has many lamps, so few of them are found
// at every pixel: a flat wall blends most from the sparse grid, and other objects take the dim ones
// as parallel light.
#if defined(CRASHREEL_RASTER_LAMP_OBJECTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_LAMP_OBJECTS_INL
#undef CRASHREEL_RASTER_LAMP_OBJECTS_INL
#else
#define CRASHREEL_RASTER_LAMP_OBJECTS_INL
#endif

#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "crashreel/renderer/raster/grid-inl.hpp"
#include "crashreel/renderer/raster/lighting-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// `light_of_lamps`, compiled once for its several callers.
HWY_NOINLINE inline LampLight light_on_objects(const Frame& frame, std::span<const TileLamp> lamps,
                                               const SurfacePoints& points, Floats spread,
                                               Floats sky_seen) {
  return light_of_lamps<false>(frame, lamps, points, spread, sky_seen);
}

/// The largest of the numbered primitives that is flat and larger than a tile, or null.
inline const ObjectPrimitive* largest_flat_primitive(const Frame& frame,
                                                     std::span<const std::int32_t> numbers) {
  // The number settles a tie, since their order depends on the width of a vector.
  std::pair<int, std::int32_t> largest{tile_pixels, -1};
  const auto consider = [&](std::int32_t number) {
    const ObjectPrimitive& primitive = frame.objects[static_cast<std::size_t>(number)];
    const int area = (primitive.right - primitive.left) * (primitive.bottom - primitive.top);
    if (primitive.coating.bend < 1e-9F) largest = std::max(largest, {area, number});
  };
  std::int32_t last = -1;
  for (std::size_t first = 0; first < numbers.size(); first += lanes) {
    const Ints own = hn::Load(ints, numbers.data() + first);
    Mask rest = hn::Not(hn::Or(equal_to(own, last), equal_to(own, largest.second)));
    while (!hn::AllFalse(floats, rest)) {
      last = first_lane_of(own, rest);
      consider(last);
      rest = hn::AndNot(equal_to(own, last), rest);
    }
  }
  return largest.second < 0 ? nullptr : &frame.objects[static_cast<std::size_t>(largest.second)];
}

/// Blends the sparse grid's values at any places in a tile.
class GridBlend {
 public:
  HWY_INLINE GridBlend(Floats x, Floats y) {
    across_ = x * all(1 / in_pixels(sparse_grid.column_step));
    down_ = y * all(1 / in_pixels(sparse_grid.row_step));
    const Ints column = truncated(between(across_, 0, sparse_grid.columns() - 2));
    const Ints row = truncated(between(down_, 0, sparse_grid.rows - 2));
    across_ = between(across_ - to_floats(column), 0, 1);
    down_ = between(down_ - to_floats(row), 0, 1);
    cell_ = hn::ShiftLeft<sparse_grid.column_bits>(row) + column;
  }

  HWY_INLINE Colors operator()(const ColorBuffer& sparse) const {
    return {(*this)(sparse.red), (*this)(sparse.green), (*this)(sparse.blue)};
  }
  HWY_INLINE Floats operator()(const TileBuffer<float>& sparse) const {
    const float* const values = sparse.values;
    const float* const below = values + sparse_grid.columns();
    return blend(blend(at_cell(values), at_cell(values + 1), across_),
                 blend(at_cell(below), at_cell(below + 1), across_), down_);
  }

 private:
  // Shuffles are much quicker than a gather.
  HWY_INLINE Floats at_cell(const float* values) const {
    constexpr int cells = sparse_grid.points() - sparse_grid.columns() - 1;
    const auto lane = hn::IndicesFromVec(floats, cell_ & all(lanes - 1));
    Floats found = hn::TableLookupLanes(hn::LoadU(floats, values), lane);
    for (int first = lanes; first < cells; first += lanes) {
      found = hn::IfThenElse(hn::RebindMask(floats, cell_ > all(first - 1)),
                             hn::TableLookupLanes(hn::LoadU(floats, values + first), lane), found);
    }
    return found;
  }

  Floats across_;
  Floats down_;
  Ints cell_;
};

/// The lamps' light on a flat wall, and on what lies on it, such as windows.
class WallLamps {
 public:
  /// The grid lies on the wall's plane, even where that runs past the wall's edge.
  HWY_NOINLINE WallLamps(const Frame& frame, const Tile& tile, const ObjectPrimitive& wall)
      : frame_(frame) {
    std::array<SurfacePoints, sparse_grid.points() / lanes> grid;
    PlaceBounds bounds;
    for (int point = 0; point < sparse_grid.points(); point += lanes) {
      const Floats x = in_pixels(sparse_grid.x(point)) + all(static_cast<float>(tile.left));
      const Floats y = in_pixels(sparse_grid.y(point)) + all(static_cast<float>(tile.top));
      const auto [east, north, up, inverse_depth] =
          values_at(wall.normal, x - all(static_cast<float>(wall.left)),
                    y - all(static_cast<float>(wall.top)));
      if (!frame.orthographic && !hn::AllTrue(floats, inverse_depth > all(1e-4F))) return;
      const Points place = places_at(frame, off_axis(frame, x, y), depth_of(frame, inverse_depth));
      const SurfacePoints& points = grid[static_cast<std::size_t>(point / lanes)] =
          surface_points(frame, place, normalized({east, north, up}));
      bounds.add(hn::Not(no_lanes()), place, points.pixel_size + all(relief));
    }
    const Points& normal = grid[0].normal;
    plane_ = {{hn::GetLane(normal.x), hn::GetLane(normal.y), hn::GetLane(normal.z)},
              hn::GetLane(dot(grid[0].place, normal))};
    const PlaceBox box = bounds.box();
    if (tile.notes != nullptr) tile.notes->lit.push_back(box);
    lamps_ = lamps_to_blend(frame, box, &plane_);
    for (int point = 0; point < sparse_grid.points(); point += lanes) {
      const LampLight light =
          light_on_objects(frame, lamps_.shared(), grid[static_cast<std::size_t>(point / lanes)],
                           all(glass_spread), all(1.0F));
      diffuse_.set(point, light.diffuse);
      mirrored_.set(point, light.mirrored);
      returned_.set(point, light.returned);
    }
  }

  /// The lanes that take the wall's light: none, if the tile runs past the wall's horizon.
  [[nodiscard]] HWY_INLINE Mask holds(const SurfacePoints& points,
                                      const Materials& materials) const {
    const Points normal = all(plane_.normal);
    const Mask on_plane =
        hn::And(dot(points.normal, normal) > all(0.9999F),
                hn::Abs(dot(points.place, normal) - all(plane_.offset)) < all(relief));
    const Mask blurs = hn::Or(hn::Or(materials.are(Finish::metal), materials.are(Finish::rubber)),
                              materials.bend > all(glass_spread / 4));
    return hn::AndNot(blurs, on_plane);
  }

  /// As `light_of_lamps`. `x` and `y` count pixels from the tile's first.
  [[nodiscard]] HWY_INLINE LampLight at(Floats x, Floats y, const SurfacePoints& points,
                                        Floats spread, Floats sky_seen) const {
    LampLight light{{all(black), all(black)}, all(0.0F)};
    if (!lamps_.others().empty())
      light = light_on_objects(frame_, lamps_.others(), points, spread, sky_seen);
    const GridBlend blended(x, y);
    light.diffuse = light.diffuse + scaled(blended(diffuse_), sky_seen);
    light.returned = light.returned + blended(returned_);
    if (!hn::AllFalse(floats, spread > all(0.0F)))
      light.mirrored = light.mirrored + scaled(blended(mirrored_), sky_seen);
    return light;
  }

 private:
  static constexpr float relief = 0.1F;          // How far off the wall a thing may stand.
  static constexpr float glass_spread = 0.001F;  // As in `Gloss`. That of paint is much the same.

  const Frame& frame_;
  WallPlane plane_{};
  TileLamps lamps_;
  ColorBuffer diffuse_;
  ColorBuffer mirrored_;
  TileBuffer<float> returned_;
};

/// The lamps' light on surfaces of any shape within a box.
class BoxLamps {
 public:
  HWY_NOINLINE BoxLamps(const Frame& frame, const PlaceBox& box)
      : frame_(frame), lamps_(lamps_within(frame, box)) {
    for (const TileLamp& near : lamps_.shared()) {
      const auto to_lamp = [&](std::size_t axis) {
        return near.lamp->place[axis] - (box.low[axis] + box.high[axis]) / 2;
      };
      const Float3 step{to_lamp(0), to_lamp(1), to_lamp(2)};
      const float length = std::sqrt(step[0] * step[0] + step[1] * step[1] + step[2] * step[2]);
      const float lux =
          hn::GetLane(facing_lux(frame, *near.lamp, all(step), all(length), all(1 / length)));
      if (lux <= frame.lamps->least_lux) continue;
      far_.push_back(
          {{step[0] / length, step[1] / length, step[2] / length}, lux, near.lamp->tint});
    }
  }

  /// As `light_of_lamps`.
  [[nodiscard]] HWY_INLINE LampLight at(const SurfacePoints& points, Floats spread,
                                        Floats sky_seen) const {
    LampLight light = light_on_objects(frame_, lamps_.others(), points, spread, sky_seen);
    const bool glossy = !hn::AllFalse(floats, spread > all(0.0F));
    const Floats bounce = bounced_share(points);
    const Floats exposure = object_exposure(frame_, points) * sky_seen;
    for (const FarLamp& lamp : far_) {
      const Floats cosine = dot(all(lamp.toward), points.normal);
      const Floats share =
          hn::Max(cosine, all(0.0F)) + bounce * all(std::max(lamp.toward[2], 0.0F));
      const Floats facing = all(lamp.lux) * share_counted(frame_, all(lamp.lux) * share) * exposure;
      light.diffuse = light.diffuse + scaled(all(lamp.tint), facing * share);
      if (!glossy) continue;
      light.mirrored =
          light.mirrored +
          scaled(all(lamp.tint), facing * lamp_highlight(points, all(lamp.toward), cosine, spread));
    }
    return light;
  }

 private:
  struct FarLamp {
    Float3 toward;
    float lux;  // On a surface that faces it.
    Color tint;
  };

  const Frame& frame_;
  TileLamps lamps_;
  boost::container::small_vector<FarLamp, 16> far_;
};

/// The lamps' light on a tile's fragments.
class ObjectLamps {
 public:
  /// Each of `vectors` has `points` and `materials`, and `primitives` has a number for each lane.
  template <class Vectors>
  HWY_INLINE ObjectLamps(const Frame& frame, const Tile& tile, const Vectors& vectors,
                         const std::int32_t* primitives) {
    if (frame.lamps->lamps.empty()) return;
    if (const auto* wall = largest_flat_primitive(frame, {primitives, vectors.size() * lanes}))
      wall_.emplace(frame, tile, *wall);
    PlaceBounds bounds;
    for (const auto& vector : vectors)
      bounds.add(hn::Not(on_wall(vector.points, vector.materials)), vector.points.place, all(0.0F));
    rest_.emplace(frame, bounds.box());
  }

  /// As `light_of_lamps`, in a frame that has lamps. `x` and `y` count pixels from the tile's
  /// first.
  [[nodiscard]] HWY_INLINE LampLight at(Floats x, Floats y, const SurfacePoints& points,
                                        const Materials& materials, Floats spread,
                                        Floats sky_seen) const {
    const Mask flat = on_wall(points, materials);
    if (hn::AllTrue(floats, flat)) return wall_->at(x, y, points, spread, sky_seen);
    const LampLight off = rest_->at(points, spread, sky_seen);
    if (hn::AllFalse(floats, flat)) return off;
    const LampLight on = wall_->at(x, y, points, spread, sky_seen);
    return {{chosen(flat, on.diffuse, off.diffuse), chosen(flat, on.mirrored, off.mirrored)},
            hn::IfThenElse(flat, on.returned, off.returned)};
  }

 private:
  [[nodiscard]] HWY_INLINE Mask on_wall(const SurfacePoints& points,
                                        const Materials& materials) const {
    return wall_ ? wall_->holds(points, materials) : no_lanes();
  }

  std::optional<WallLamps> wall_;
  std::optional<BoxLamps> rest_;
};

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
