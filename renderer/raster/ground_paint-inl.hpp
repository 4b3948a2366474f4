// How much of each pixel a coat of paint covers.
#if defined(CRASHREEL_RASTER_GROUND_PAINT_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_PAINT_INL
#undef CRASHREEL_RASTER_GROUND_PAINT_INL
#else
#define CRASHREEL_RASTER_GROUND_PAINT_INL
#endif

#include "crashreel/renderer/raster/ground_places-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Adds each pixel's share of the ring's signed area. The ring is taken into the pixel's own
/// square, where the area left of each edge is summed, so thin and distant lines fade evenly.
inline void add_cover(const GroundPlaces& places, const CutRing& ring,
                      std::span<const Float2> points, TileBuffer<float>& cover) {
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    const auto within = [&](std::size_t axis, Floats place, Floats reach) HWY_ATTR {
      return hn::Max(all(ring.low[axis]) - place, place - all(ring.high[axis])) < reach;
    };
    const auto near = hn::And(within(0, places.along[pixel], places.reach[pixel]),
                              within(1, places.across[pixel], places.reach_across[pixel]));
    if (hn::AllFalse(floats, near)) continue;

    const Floats x = places.x[pixel];
    const Floats y = places.y[pixel];
    const Floats area =
        places.x_right[pixel] * places.y_down[pixel] - places.y_right[pixel] * places.x_down[pixel];
    const Floats per_area = all(1.0F) / hn::Max(hn::Abs(area), all(1e-20F));
    const Floats signed_per_area = hn::CopySign(per_area, area);
    // The second axis takes no sign, so that anticlockwise on the ground stays anticlockwise.
    const Floats u_x = places.y_down[pixel] * signed_per_area;
    const Floats u_y = places.x_down[pixel] * signed_per_area;
    const Floats v_x = places.y_right[pixel] * per_area;
    const Floats v_y = places.x_right[pixel] * per_area;

    Floats sum = all(0.0F);
    Floats last_u = sum;
    Floats last_v = sum;
    Floats last_level = sum;
    for (std::size_t i = 0; i <= points.size(); ++i) {
      const Float2& point = points[i == points.size() ? 0 : i];
      const Floats to_x = all(point[0]) - x;
      const Floats to_y = all(point[1]) - y;
      const Floats u = to_x * u_x - to_y * u_y;
      const Floats v = to_y * v_y - to_x * v_x;
      const Floats level = between(v, -0.5F, 0.5F);
      if (i > 0 && !hn::AllTrue(floats, level == last_level)) {
        const Floats rise = level - last_level;
        const Floats run = u - last_u;
        const Floats climb = v - last_v;
        const Floats offset = last_u * climb + ((level + last_level) * all(0.5F) - last_v) * run;
        const Floats width = hn::Max(hn::Max(hn::Abs(climb), hn::Abs(rise * run)), all(1e-20F));
        sum = sum + rise * all(0.5F) + hn::Abs(rise) * between(offset / width, -0.5F, 0.5F);
      }
      last_u = u;
      last_v = v;
      last_level = level;
    }
    cover.set(pixel, cover[pixel] + hn::IfThenElseZero(near, sum));
  }
}

/// How far points lie inside a half plane, and how that changes for a step right and a step down.
struct DepthInside {
  Floats inside;
  Floats right;
  Floats down;
};

HWY_INLINE DepthInside depth_in(const HalfPlane half, const GroundPlaces& places, int point) {
  const Floats x = all(half.normal[0]);
  const Floats y = all(half.normal[1]);
  return {places.x[point] * x + places.y[point] * y - all(half.offset),
          places.x_right[point] * x + places.y_right[point] * y,
          places.x_down[point] * x + places.y_down[point] * y};
}

/// Adds each pixel's share of the half plane, the same as for an edge of a ring.
inline void add_cover(const GroundPlaces& places, const HalfPlane half, TileBuffer<float>& cover) {
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    const auto [inside, right, down] = depth_in(half, places, pixel);
    const Floats width = hn::Max(hn::Max(hn::Abs(right), hn::Abs(down)), all(1e-20F));
    cover.set(pixel, cover[pixel] + between(inside / width + all(0.5F), 0, 1));
  }
}

/// How much of each pixel the coat hides, from 0 to 1.
inline void find_cover(const GroundPlaces& places, const Coats& found, const Coat& coat,
                       TileBuffer<float>& cover) {
  cover.fill(static_cast<float>(coat.winding), places.points);
  for (std::size_t i = coat.first_half_plane; i < coat.end_half_plane; ++i)
    add_cover(places, found.half_planes[i], cover);
  for (std::size_t i = coat.first_ring; i < coat.end_ring; ++i) {
    const CutRing& ring = found.rings[i];
    add_cover(places, ring,
              std::span(found.points).subspan(ring.first_point, ring.end_point - ring.first_point),
              cover);
  }
  for (int pixel = 0; pixel < places.points; pixel += lanes) {
    cover.set(pixel, between(cover[pixel], 0, 1) * all(coat.opacity));
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
