// Lights the ground, in two steps, so that light which is even is found at a few points only.
#if defined(CRASHREEL_RASTER_GROUND_LIGHTING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_LIGHTING_INL
#undef CRASHREEL_RASTER_GROUND_LIGHTING_INL
#else
#define CRASHREEL_RASTER_GROUND_LIGHTING_INL
#endif

#include "crashreel/renderer/raster/ground_places-inl.hpp"
#include "crashreel/renderer/raster/sky-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// With the normal of the plane that the inverse depth lies in.
HWY_INLINE SurfacePoints ground_points(const Frame& frame, const GroundHits& hits,
                                       const GroundPlaces& places, int point) {
  const Points place = places[point];
  const Floats per_area = all(1 / (frame.pixel_size * frame.pixel_size));
  const Floats right = hits.inverse_depth_per_x[point] * per_area;
  const Floats down = hits.inverse_depth_per_y[point] * per_area;
  const Points across{right * all(frame.right[0]) + down * all(frame.down[0]),
                      right * all(frame.right[1]) + down * all(frame.down[1]),
                      right * all(frame.right[2]) + down * all(frame.down[2])};
  const Floats ahead =
      frame.orthographic ? all(1.0F) : (all(1.0F) - dot(across, place)) / places.depth[point];
  const Points away{across.x + ahead * all(frame.ahead[0]), across.y + ahead * all(frame.ahead[1]),
                    across.z + ahead * all(frame.ahead[2])};
  return surface_points(frame, place, normalized(scaled(away, all(-1.0F))));
}

/// The light that falls on each point of a grid.
struct GroundLight {
  TileBuffer<float> sun_seen;
  TileBuffer<float> sky_seen;
  bool has_lamps;
  ColorBuffer lamps;
  TileBuffer<float> returned;  ///< As in `LampLight`.
};

/// Calls `copy(from, to)` for each buffer that `ground_points` reads.
template <class Copy>
HWY_INLINE void copy_surface(const GroundHits& hits, const GroundPlaces& places,
                             GroundHits& to_hits, GroundPlaces& to_places, const Copy& copy) {
  copy(hits.inverse_depth_per_x, to_hits.inverse_depth_per_x);
  copy(hits.inverse_depth_per_y, to_hits.inverse_depth_per_y);
  copy(places.x, to_places.x);
  copy(places.y, to_places.y);
  copy(places.z, to_places.z);
  copy(places.depth, to_places.depth);
}

/// Keeps the first of each pair of pixels, or the second where the first shows no ground.
inline void halve_ground(const GroundHits& hits, const GroundPlaces& places, GroundHits& half_hits,
                         GroundPlaces& half_places) {
  for (int point = 0; point < tile_pixels / 2; point += lanes) {
    Floats first;
    Floats second;
    hn::LoadInterleaved2(floats, hits.inverse_depth.values + std::ptrdiff_t{2} * point, first,
                         second);
    const Mask first_shows = first > all(nowhere);
    const auto halve = [&](const TileBuffer<float>& whole, TileBuffer<float>& half) HWY_ATTR {
      hn::LoadInterleaved2(floats, whole.values + std::ptrdiff_t{2} * point, first, second);
      half.set(point, hn::IfThenElse(first_shows, first, second));
    };
    halve(hits.inverse_depth, half_hits.inverse_depth);
    copy_surface(hits, places, half_hits, half_places, halve);
  }
}

/// Blends the pixels between those of `half`. The last of a row carries on the two before it.
inline void double_columns(const TileBuffer<float>& half, const GroundHits& half_hits,
                           TileBuffer<float>& whole) {
  constexpr int row = tile_width / 2;
  for (int point = 0; point < tile_pixels / 2; point += lanes) {
    const Floats own = half[point];
    const Mask last = equal_to(counting_from(point) & all(row - 1), row - 1);
    const auto beside = [&](const TileBuffer<float>& values) HWY_ATTR {
      const Floats before =
          point > 0 ? hn::LoadU(floats, values.values + point - 1) : all(values.values[row - 2]);
      return hn::IfThenElse(last, before, hn::LoadU(floats, values.values + point + 1));
    };
    const Floats change =
        hn::IfThenElseZero(beside(half_hits.inverse_depth) > all(nowhere), beside(half) - own);
    const Floats second = own + change * hn::IfThenElse(last, all(-0.5F), all(0.5F));
    hn::StoreInterleaved2(own, between(second, 0, 1), floats,
                          whole.values + std::ptrdiff_t{2} * point);
  }
}

/// A shadow's edge is a few pixels wide, so it is looked up in every other column.
inline void find_daylight_by_halves(const Frame& frame, const TileShadows& shadows,
                                    const GroundHits& hits, const GroundPlaces& places,
                                    GroundLight& falling) {
  GroundHits half_hits;
  GroundPlaces half_places;
  halve_ground(hits, places, half_hits, half_places);
  std::array<Visibility, tile_pixels / 2 / lanes> seen;
  const auto seen_at = [&](int point) -> Visibility& {
    return seen[static_cast<std::size_t>(point / lanes)];
  };
  VisibilityQueue queue(frame, shadows);
  for (int point = 0; point < tile_pixels / 2; point += lanes) {
    seen_at(point) = {all(1.0F), all(1.0F)};
    if (!half_hits.any_at(point)) continue;
    queue.add(ground_points(frame, half_hits, half_places, point), no_lanes(), no_lanes(),
              seen_at(point));
  }
  queue.finish();
  TileBuffer<float> sun;
  TileBuffer<float> sky;
  for (int point = 0; point < tile_pixels / 2; point += lanes) {
    sun.set(point, seen_at(point).sun);
    sky.set(point, seen_at(point).sky);
  }
  double_columns(sun, half_hits, falling.sun_seen);
  double_columns(sky, half_hits, falling.sky_seen);
}

/// Adds the light of these lamps to the points from `first` up to `end`.
inline void add_ground_lamps(const Frame& frame, std::span<const TileLamp> lamps,
                             const GroundHits& hits, const GroundPlaces& places, int first, int end,
                             GroundLight& falling) {
  for (int point = first; point < end && !lamps.empty(); point += lanes) {
    if (!hits.any_at(point)) continue;
    SurfacePoints points = ground_points(frame, hits, places, point);
    // The face of a kerb is lit as level ground, since one sample a pixel would leave it jagged.
    const Mask steep = points.normal.z < all(0.75F);
    points.normal = {hn::IfThenZeroElse(steep, points.normal.x),
                     hn::IfThenZeroElse(steep, points.normal.y),
                     hn::IfThenElse(steep, all(1.0F), points.normal.z)};
    const LampLight light =
        light_of_lamps<true>(frame, lamps, points, all(0.0F), falling.sky_seen[point]);
    falling.lamps.set(point, falling.lamps[point] + light.diffuse);
    falling.returned.set(point, falling.returned[point] + light.returned);
  }
}

inline void clear_ground_lamps(int points, GroundLight& falling) {
  for (int point = 0; point < points; point += lanes) falling.lamps.set(point, all(black));
  falling.returned.fill(0, points);
}

/// The ground at the pixels that are nearest to the points of a coarser grid.
template <const Grid& grid>
struct GroundOnGrid {
  GroundHits hits;
  GroundPlaces places;
  GroundLight falling;

  HWY_INLINE GroundOnGrid(const GroundHits& all_hits, const GroundPlaces& all_places) {
    if (all_places.unbroken) {
      hits.inverse_depth.fill(1, grid.points());
    } else {
      pick(all_hits.inverse_depth, hits.inverse_depth);
    }
    copy_surface(all_hits, all_places, hits, places, pick);
    clear_ground_lamps(grid.points() + tile_width, falling);  // A `Widener` loads past the end.
  }

  static void pick(const TileBuffer<float>& whole, TileBuffer<float>& few) {
    constexpr int columns = grid.columns();
    for (int row = 0; row < grid.rows; ++row) {
      const float* const values = whole.values + row * grid.row_step / subpixels * tile_width;
      HWY_UNROLL(8)
      for (int column = 0; column < columns; ++column) {
        few.values[row * columns + column] =
            values[(column * grid.column_step + subpixels / 2) / subpixels];
      }
    }
  }
};

/// Adds the light of lamps that is blended from the sparse grid.
inline void add_blended_lamps(const Frame& frame, std::span<const TileLamp> lamps,
                              const GroundHits& hits, const GroundPlaces& places,
                              GroundLight& falling) {
  GroundOnGrid<sparse_grid> few(hits, places);
  few.falling.sky_seen.fill(1, sparse_grid.points());
  add_ground_lamps(frame, lamps, few.hits, few.places, 0, sparse_grid.points(), few.falling);
  fill_in(few.falling.lamps, [&](int pixel, const Colors& light) HWY_ATTR {
    falling.lamps.set(pixel, falling.lamps[pixel] + scaled(light, falling.sky_seen[pixel]));
  });
  fill_in(few.falling.returned, [&](int pixel, Floats light) HWY_ATTR {
    falling.returned.set(pixel, falling.returned[pixel] + light);
  });
}

/// Every row, and eight columns.
constexpr Grid row_grid{.column_bits = 3, .column_step = 71};

/// Sets the light of lamps that is blended along each row. Beside the sky it is wrong.
inline void set_lamps_by_rows(const Frame& frame, std::span<const TileLamp> lamps,
                              const GroundHits& hits, const GroundPlaces& places,
                              GroundLight& falling) {
  GroundOnGrid<row_grid> few(hits, places);
  few.pick(falling.sky_seen, few.falling.sky_seen);
  add_ground_lamps(frame, lamps, few.hits, few.places, 0, row_grid.points(), few.falling);
  for (int column = 0; column < tile_width; column += lanes) {
    const Widener widened(row_grid, column);
    for (int row = 0; row < tile_height; ++row) {
      falling.lamps.set(row * tile_width + column, widened(few.falling.lamps, row));
      falling.returned.set(row * tile_width + column, widened(few.falling.returned, row));
    }
  }
}

/// The light of lamps at every pixel. Each is found only as closely as its `LampDetail` needs.
inline void find_ground_lamps(const Frame& frame, const TileLamps& lamps, const GroundHits& hits,
                              const GroundPlaces& places, GroundLight& falling) {
  const std::span<const TileLamp> unblended = places.unbroken ? lamps.others() : lamps.all();
  TileLamps sharp;
  TileLamps soft;
  for (const TileLamp& near : unblended)
    (near.detail == LampDetail::sharp ? sharp : soft).near.push_back(near);
  if (soft.empty()) {
    clear_ground_lamps(tile_pixels, falling);
  } else {
    set_lamps_by_rows(frame, soft.all(), hits, places, falling);
  }
  for (int first = 0; first < tile_pixels; first += tile_width) {
    const int end = first + tile_width;
    bool has_sky = false;
    for (int point = first; !places.unbroken && point < end; point += lanes)
      has_sky = has_sky || !hn::AllTrue(floats, hits.inverse_depth[point] > all(nowhere));
    for (int point = first; has_sky && point < end; point += lanes) {
      falling.lamps.set(point, all(black));
      falling.returned.set(point, all(0.0F));
    }
    if (has_sky || !sharp.empty())
      add_ground_lamps(frame, has_sky ? unblended : sharp.all(), hits, places, first, end, falling);
  }
  if (places.unbroken && !lamps.shared().empty())
    add_blended_lamps(frame, lamps.shared(), hits, places, falling);
}

inline void find_ground_light(const Frame& frame, const TileLight& light, const GroundHits& hits,
                              const GroundPlaces& places, GroundLight& falling) {
  if (places.points == tile_pixels) {
    find_daylight_by_halves(frame, light.shadows, hits, places, falling);
  } else {
    for (int point = 0; point < places.points; point += lanes) {
      Visibility seen{all(1.0F), all(1.0F)};
      if (hits.any_at(point)) {
        seen = visibility_at(frame, light.shadows, ground_points(frame, hits, places, point),
                             no_lanes(), no_lanes());
      }
      falling.sun_seen.set(point, seen.sun);
      falling.sky_seen.set(point, seen.sky);
    }
  }
  falling.has_lamps = !light.lamps.empty();
  if (!falling.has_lamps) return;
  if (places.points == tile_pixels)
    return find_ground_lamps(frame, light.lamps, hits, places, falling);
  clear_ground_lamps(places.points, falling);
  add_ground_lamps(frame, light.lamps.all(), hits, places, 0, places.points, falling);
}

inline void widen_ground_light(const GroundLight& sparse, GroundLight& full) {
  fill_in(sparse.sun_seen,
          [&](int pixel, Floats seen) HWY_ATTR { full.sun_seen.set(pixel, seen); });
  fill_in(sparse.sky_seen,
          [&](int pixel, Floats seen) HWY_ATTR { full.sky_seen.set(pixel, seen); });
  full.has_lamps = sparse.has_lamps;
  if (!sparse.has_lamps) return;
  fill_in(sparse.lamps,
          [&](int pixel, const Colors& light) HWY_ATTR { full.lamps.set(pixel, light); });
  fill_in(sparse.returned,
          [&](int pixel, Floats light) HWY_ATTR { full.returned.set(pixel, light); });
}

/// Adds what road paint sends back to headlamps. `painted` is the share of each point that is
/// paint.
inline void add_paint_shine(const GroundHits& hits, const TileBuffer<float>& painted, int points,
                            GroundLight& falling) {
  for (int point = 0; point < points; point += lanes) {
    if (!hits.any_at(point) || hn::AllFalse(floats, painted[point] > all(0.0F))) continue;
    falling.lamps.set(
        point, falling.lamps[point] + retroreflected(falling.returned[point],
                                                     painted[point] * all(paint_retroreflection)));
  }
}

/// Turns the ground's own sRGB colours into finished levels, wherever there is ground.
HWY_FLATTEN inline void light_ground(const Frame& frame, const Tile& tile,
                                     const GroundLight& falling, const GroundHits& hits,
                                     const GroundPlaces& places, ColorBuffer& colors) {
  // A copy cannot be changed by the stores below, so its numbers stay in registers.
  const Lighting lighting = frame.lighting;
  const bool has_air = !frame.orthographic;
  const auto light_at = [&](int point, const Colors& air) HWY_ATTR {
    Colors light = ground_daylight(lighting, hits.light[point], falling.sun_seen[point],
                                   falling.sky_seen[point]);
    if (falling.has_lamps) light = light + falling.lamps[point];
    light = light * decoded(colors[point]);
    if (!has_air) return light;
    return blend(air, light, transmittance(lighting, hn::Sqrt(dot(places[point], places[point]))));
  };
  const auto air_along = [&](Floats x, Floats y) HWY_ATTR {
    const Points toward = sight_lines(frame, all(static_cast<float>(tile.left)) + x,
                                      all(static_cast<float>(tile.top)) + y);
    return air_at(lighting, dot(toward, all(lighting.to_sun)));
  };
  if (places.points != tile_pixels) {
    for (int point = 0; point < places.points; point += lanes)
      colors.set(point, displayed(light_at(point, air_along(in_pixels(sparse_grid.x(point)),
                                                            in_pixels(sparse_grid.y(point))))));
    return;
  }
  // The air's colour changes slowly, so it is blended from the first row to the last.
  for (int column = 0; column < tile_width; column += lanes) {
    const Floats x = to_floats(counting_from(column));
    const Colors top = air_along(x, all(0.0F));
    const Colors bottom = air_along(x, all(tile_height - 1.0F));
    for (int row = 0, point = column; row < tile_height; ++row, point += tile_width) {
      if (!hits.any_at(point)) continue;
      colors.set(point,
                 light_at(point, blend(top, bottom,
                                       all(static_cast<float>(row) * (1.0F / (tile_height - 1))))));
    }
  }
  for (int point = 0; point < tile_pixels; point += lanes)
    colors.set(point, displayed(colors[point]));
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
