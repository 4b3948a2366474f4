// The ground's patterns: broad mottling, and near the eye the fine texture of each surface.
#if defined(CRASHREEL_RASTER_GROUND_TEXTURE_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GROUND_TEXTURE_INL
#undef CRASHREEL_RASTER_GROUND_TEXTURE_INL
#else
#define CRASHREEL_RASTER_GROUND_TEXTURE_INL
#endif

#include "crashreel/renderer/raster/ground_places-inl.hpp"
#include "crashreel/renderer/raster/surface_textures.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

// Wrapping multiplication scatters the lattice points' values between -2³¹ and 2³¹.
HWY_INLINE Floats lattice_value(Ints column, Ints row) {
  const Ints mixed = column ^ row;
  return to_floats(mixed * (mixed + all(0x2c1b3c6d)));
}

HWY_INLINE Floats eased(Floats share) { return share * share * (all(3.0F) - share - share); }

/// Smooth noise between -1 and 1.
HWY_INLINE Floats noise(Floats x, Floats y) {
  const Floats left = hn::Floor(x);
  const Floats top = hn::Floor(y);
  const Ints wrap = all(lattice_period - 1);
  const Ints column = (truncated(left) & wrap) * all(0x68e31da5);
  const Ints next_column = ((truncated(left) + all(1)) & wrap) * all(0x68e31da5);
  const Ints row = (truncated(top) & wrap) * all(0x1b56c4e9);
  const Ints next_row = ((truncated(top) + all(1)) & wrap) * all(0x1b56c4e9);
  const Floats across = eased(x - left);
  return blend(blend(lattice_value(column, row), lattice_value(next_column, row), across),
               blend(lattice_value(column, next_row), lattice_value(next_column, next_row), across),
               eased(y - top)) *
         all(0x1p-31F);
}

struct LatticePoints {
  Floats x;
  Floats y;
};

HWY_INLINE LatticePoints on_lattice(const Lattice& lattice, Floats x, Floats y) {
  const Floats cosine = all(lattice.turn[0]);
  const Floats sine = all(lattice.turn[1]);
  return {x * cosine - y * sine + all(lattice.origin[0]),
          x * sine + y * cosine + all(lattice.origin[1])};
}

/// What the points of a grid share, whatever surface they show.
struct GroundPattern {
  TileBuffer<float> mottle;
  TileBuffer<float> texel_x;  ///< At the finest level. These three hold only if `is_textured`.
  TileBuffer<float> texel_y;
  TileBuffer<float> level;  ///< The mip level whose texels are a little larger than the pixel.
  float finest = surface_levels;
  float coarsest = surface_levels;
  /// Texels are over two pixels wide, as at a graze. A pattern that is widened from this one holds
  /// them on the half grid.
  bool wide_texels = false;
  int texel_points = tile_pixels;

  [[nodiscard]] bool is_textured() const { return finest < surface_levels; }
};

/// Each octave fades out before its cells are as small as the sparse grid, so nothing shimmers.
inline void find_mottle(const GroundLook& look, const GroundPlaces& places,
                        TileBuffer<float>& mottle) {
  for (int point = 0; point < places.points; point += lanes) {
    const Floats step_right =
        hn::Max(hn::Abs(places.x_right[point]), hn::Abs(places.y_right[point]));
    const Floats spacing = hn::Max(places.reach[point] * all(5.0F), step_right * all(11.0F));
    Floats sum = all(0.0F);
    for (const auto& [lattice, strength] : look.mottle) {
      const Floats fade = all(1.0F) - spacing * all(lattice.cells_per_metre);
      const auto shows = fade > all(0.0F);
      if (hn::AllFalse(floats, shows)) continue;
      const auto [x, y] = on_lattice(lattice, places.x[point], places.y[point]);
      sum = sum + hn::IfThenElseZero(shows, noise(x, y) * fade * all(strength));
    }
    mottle.set(point, sum);
  }
}

/// All but the mottle, for the points from `first` up to `end`, which the pattern counts from 0.
inline void find_texels(const Frame& frame, const GroundHits& hits, const GroundPlaces& places,
                        int first, int end, GroundPattern& pattern) {
  const Lattice& texels = frame.ground_look.texels;
  const Floats flat = all(float{surface_levels});
  Floats finest = flat;
  Floats coarsest = all(0.0F);
  bool wide_texels = true;
  for (int point = first; point < end; point += lanes) {
    // A float's bits are close enough to its logarithm.
    const Floats span =
        hn::Max(places.reach[point] * all(1.5F * texels.cells_per_metre), all(1.0F));
    Floats level = to_floats(hn::BitCast(ints, span) - all(127 << 23)) * all(0x1p-23F);
    const Floats away =
        hn::Sqrt(places.x[point] * places.x[point] + places.y[point] * places.y[point]);
    const Floats past =
        hn::Max(away * all(2 / frame.ground_look.texture_range) - all(1.0F), all(0.0F));
    level = hn::Max(level, past * flat);
    // Texture may be laid over finished pixels, so it must be gone before fog has hidden them.
    level = level + places.depth[point] * all(3 * frame.lighting.extinction);
    level = hn::IfThenElse(hn::And(hits.inverse_depth[point] > all(nowhere), level < flat), level,
                           flat);
    finest = hn::Min(finest, level);
    coarsest = hn::Max(coarsest, level);
    const Floats step_right = places.x_right[point] * places.x_right[point] +
                              places.y_right[point] * places.y_right[point];
    wide_texels &=
        hn::AllTrue(floats, places.reach[point] * places.reach[point] > step_right * all(2.2F));
    pattern.level.set(point - first, level);
    const auto [x, y] = on_lattice(texels, places.x[point], places.y[point]);
    pattern.texel_x.set(point - first, x);
    pattern.texel_y.set(point - first, y);
  }
  pattern.wide_texels = wide_texels;
  pattern.finest = least(finest);
  pattern.coarsest = most(coarsest);
}

inline void find_pattern(const Frame& frame, const GroundHits& hits, const GroundPlaces& places,
                         GroundPattern& pattern) {
  find_mottle(frame.ground_look, places, pattern.mottle);
  find_texels(frame, hits, places, 0, places.points, pattern);
}

/// False only if a box is wholly beyond the range of fine texture.
inline bool may_be_textured(const GroundLook& look, const PlaceBox& box) {
  const float x = std::max({box.low[0], -box.high[0], 0.0F});
  const float y = std::max({box.low[1], -box.high[1], 0.0F});
  return x * x + y * y < look.texture_range * look.texture_range;
}

template <const Grid& grid = pixel_grid>
void widen(const TileBuffer<float>& sparse, TileBuffer<float>& whole) {
  fill_in<grid>(sparse, [&](int pixel, Floats value) HWY_ATTR { whole.set(pixel, value); });
}

/// From the sparse grid to every pixel, all but the mottle.
inline void widen_texels(const GroundPattern& sparse, GroundPattern& whole) {
  whole.finest = sparse.finest;
  whole.coarsest = sparse.coarsest;
  if (!sparse.is_textured()) return;
  whole.texel_points = sparse.wide_texels ? half_grid.points() : tile_pixels;
  for (const auto part : {&GroundPattern::texel_x, &GroundPattern::texel_y, &GroundPattern::level})
    sparse.wide_texels ? widen<half_grid>(sparse.*part, whole.*part)
                       : widen(sparse.*part, whole.*part);
}

inline void widen_pattern(const GroundPattern& sparse, GroundPattern& whole) {
  widen(sparse.mottle, whole.mottle);
  widen_texels(sparse, whole);
}

/// Adds the bilinear value of one mip level, at the points that it has a share in.
inline void add_texture_level(const SurfaceTexture& texture, int level,
                              const GroundPattern& pattern, TileBuffer<float>& change) {
  const int points = pattern.texel_points;
  const std::int32_t* const words = texture[static_cast<std::size_t>(level)].data();
  const int side_bits = surface_side_bits - level;
  const Ints wrap = all((1 << side_bits) - 1);
  const Floats shrink = all(1.0F / static_cast<float>(1 << level));
  const auto place_of = [&](int point) HWY_ATTR {
    return LatticePoints{pattern.texel_x[point] * shrink - all(0.5F),
                         pattern.texel_y[point] * shrink - all(0.5F)};
  };
  PixelBuffer quads;
  for (int point = 0; point < points; point += lanes) {
    const auto [x, y] = place_of(point);
    quads.set(point, hn::ShiftLeftSame(truncated(hn::Floor(y)) & wrap, side_bits) |
                         (truncated(hn::Floor(x)) & wrap));
  }
  // Plain loads overlap their misses of the cache, which those of a gather do not.
  HWY_UNROLL(16)
  for (int point = 0; point < points; ++point) quads.values[point] = words[quads.values[point]];
  for (int point = 0; point < points; point += lanes) {
    const Floats share = all(1.0F) - hn::Abs(pattern.level[point] - all(static_cast<float>(level)));
    const auto [x, y] = place_of(point);
    const Ints quad = quads[point];
    const Floats across = x - hn::Floor(x);
    const Floats value =
        blend(blend(byte_of<0>(quad), byte_of<8>(quad), across),
              blend(byte_of<16>(quad), byte_of<24>(quad), across), y - hn::Floor(y));
    change.set(point,
               change[point] + hn::IfThenElseZero(share > all(0.0F),
                                                  (value * all(1.0F / 256) - all(0.5F)) * share));
  }
}

/// The share by which a texture changes the brightness at the pattern's points, filtered
/// trilinearly.
inline void filter_texture(const SurfaceTexture& texture, const GroundPattern& pattern,
                           TileBuffer<float>& change) {
  change.fill(0, pattern.texel_points);
  const int last = std::min(static_cast<int>(std::ceil(pattern.coarsest)), surface_levels - 1);
  for (int level = static_cast<int>(pattern.finest); level <= last; ++level)
    add_texture_level(texture, level, pattern, change);
}

/// The same at every pixel.
inline void find_texture(const SurfaceTexture& texture, const GroundPattern& pattern,
                         TileBuffer<float>& change) {
  if (pattern.texel_points == tile_pixels) return filter_texture(texture, pattern, change);
  TileBuffer<float> half;
  filter_texture(texture, pattern, half);
  for (int column = 0; column < tile_width; column += lanes) {
    const Widener widened(half_grid, column);
    for (int row = 0; row < tile_height; ++row)
      change.set(row * tile_width + column, widened(half, row));
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
