// Finds which primitive of the ground each point of a tile shows.
#if defined(CRASHREEL_RASTER_GROUND_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_SCAN_INL
#undef CRASHREEL_RASTER_GROUND_SCAN_INL
#else
#define CRASHREEL_RASTER_GROUND_SCAN_INL
#endif

#include "crashreel/renderer/raster/edges-inl.hpp"
#include "crashreel/renderer/raster/grid-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

struct GroundHits {
  TileBuffer<float> inverse_depth;
  TileBuffer<float> inverse_depth_per_x;
  TileBuffer<float> inverse_depth_per_y;
  TileBuffer<float> light;

  HWY_INLINE void clear(int points) {
    inverse_depth.fill(nowhere, points);
    inverse_depth_per_x.fill(0, points);
    inverse_depth_per_y.fill(0, points);
    light.fill(1, points);
  }

  /// Whether any lane of the vector at `point` shows ground.
  [[nodiscard]] HWY_INLINE bool any_at(int point) const {
    return !hn::AllFalse(floats, inverse_depth[point] > all(nowhere));
  }

  [[nodiscard]] HWY_INLINE bool all_ground(int points) const {
    Floats farthest = all(1.0F);
    for (int point = 0; point < points; point += lanes)
      farthest = hn::Min(farthest, inverse_depth[point]);
    return hn::AllTrue(floats, farthest > all(nowhere));
  }
};

inline std::span<const Crease> creases_of(const Frame& frame, const GroundPrimitive& primitive) {
  return {frame.creases.data() + primitive.first_crease, primitive.crease_count};
}

inline bool may_show(const Frame& frame, const GroundPrimitive& primitive) {
  return primitive.facing == Facing::toward || frame.from_below;
}

/// Takes the primitive at those of a vector's points where it is the nearest so far.
HWY_INLINE void meet_ground(const Frame& frame, const GroundPrimitive& primitive,
                            const Edges& edges, Floats x, Floats y, int point, GroundHits& hits) {
  const Floats inverse_depth =
      between(value_at(primitive.inverse_depth, x, y), primitive.inverse_depth_range[0],
              primitive.inverse_depth_range[1]);
  const auto [dim, bright] = primitive.light_range;
  Floats light = all(dim);
  if (dim != bright) {
    light = value_at(primitive.light, x, y);
    light = between(frame.orthographic ? light : light / inverse_depth, dim, bright);
  }
  for (const Crease& crease : creases_of(frame, primitive)) {
    light =
        light + all(crease.step) * between(all(0.5F) - value_at(crease.distance, x, y), 0, 0.5F);
  }
  const auto wins = hn::And(edges.inside(), inverse_depth > hits.inverse_depth[point]);
  hits.inverse_depth.set(point, hn::IfThenElse(wins, inverse_depth, hits.inverse_depth[point]));
  hits.inverse_depth_per_x.set(point, hn::IfThenElse(wins, all(primitive.inverse_depth_step[0]),
                                                     hits.inverse_depth_per_x[point]));
  hits.inverse_depth_per_y.set(point, hn::IfThenElse(wins, all(primitive.inverse_depth_step[1]),
                                                     hits.inverse_depth_per_y[point]));
  hits.light.set(point, hn::IfThenElse(wins, light, hits.light[point]));
}

/// At one sample of every pixel. False if some pixel shows no ground.
inline bool scan_ground(const Frame& frame, const Tile& tile, Sample sample, GroundHits& hits) {
  hits.clear(tile_pixels);
  for (const GroundPrimitive* primitive : tile.ground) {
    if (!may_show(frame, *primitive)) continue;
    // A copy cannot be changed by the stores below, so its numbers stay in registers.
    const GroundPrimitive own = *primitive;
    const PixelRange window = pixel_range_of(own, tile);
    // For a small primitive, a wrong guess at the branch costs more than the work that it saves.
    const bool large = primitive->bottom - primitive->top > 2 * tile_height;
    const Edges origin = edges_at_origin(*primitive, tile, sample);
    const Edges row_step =
        for_each_edge(*primitive, [](const EdgeFunction& edge) { return edge.b * subpixels; });
    for (int column = window.left / lanes * lanes; column <= window.right; column += lanes) {
      const Floats x =
          to_floats(counting_from(tile.left + column - primitive->left)) + all(in_pixels(sample.x));
      Floats y =
          all(static_cast<float>(tile.top + window.top - primitive->top) + in_pixels(sample.y));
      Edges edges = origin + edge_steps(*primitive, counting_from(column) * all(subpixels),
                                        all(window.top * subpixels));
      for (int row = window.top; row <= window.bottom;
           ++row, y = y + all(1.0F), edges = edges + row_step) {
        if (large && hn::AllFalse(floats, edges.inside())) continue;
        meet_ground(frame, own, edges, x, y, row * tile_width + column, hits);
      }
    }
  }
  return hits.all_ground(tile_pixels);
}

/// The same at the points of the sparse grid, for tiles that lie side by side.
HWY_INLINE bool scan_sparse_ground(const Frame& frame, std::span<const Tile> tiles,
                                   GroundHits& hits) {
  const int points = static_cast<int>(tiles.size()) * sparse_grid.points();
  hits.clear(points);
  int first = 0;
  for (const Tile& tile : tiles) {
    for (const GroundPrimitive* primitive : tile.ground) {
      const Edges origin = edges_at_origin(*primitive, tile, {});
      const Floats left = all(static_cast<float>(tile.left - primitive->left));
      const Floats top = all(static_cast<float>(tile.top - primitive->top));
      HWY_UNROLL(2)
      for (int point = 0; point < sparse_grid.points(); point += lanes) {
        const Ints x = sparse_grid.x(point);
        const Ints y = sparse_grid.y(point);
        meet_ground(frame, *primitive, origin + edge_steps(*primitive, x, y), left + in_pixels(x),
                    top + in_pixels(y), first + point, hits);
      }
    }
    first += sparse_grid.points();
  }
  return hits.all_ground(points);
}

/// Whether the ground's depth leaps between two rows, by more than its slope accounts for.
inline bool has_leap(const GroundHits& hits) {
  Floats worst = all(0.0F);
  for (int pixel = tile_width; pixel < tile_pixels; pixel += lanes) {
    const Floats change = hits.inverse_depth[pixel] - hits.inverse_depth[pixel - tile_width];
    const Floats usual = hn::Abs(hits.inverse_depth_per_y[pixel]) * all(2.0F) +
                         hn::Abs(hits.inverse_depth[pixel]) * all(0.04F);
    worst = hn::Max(worst, hn::Abs(change) - usual);
  }
  return most(worst) > 0;
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
