// The samples of a tile. They are held in blocks of four pixels by four, since a small triangle
// touches fewer of those than of rows.
#if defined(CRASHREEL_RASTER_SAMPLES_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_SAMPLES_INL
#undef CRASHREEL_RASTER_SAMPLES_INL
#else
#define CRASHREEL_RASTER_SAMPLES_INL
#endif

#include <bit>
#include <cstring>

#include "crashreel/renderer/raster/ground_scan-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

constexpr int block_side = 4;
constexpr int block_pixels = block_side * block_side;
constexpr int blocks_across = tile_width / block_side;
constexpr int tile_blocks = tile_pixels / block_pixels;

/// A bit for each block of a tile.
using Blocks = std::uint32_t;
constexpr Blocks every_block = ~Blocks{0};

/// Calls `visit(pixel)` for each vector of the blocks.
template <class Visit>
HWY_INLINE void for_each_vector(Blocks blocks, const Visit& visit) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int first = std::countr_zero(blocks) * block_pixels;
    for (int pixel = first; pixel < first + block_pixels; pixel += lanes) visit(pixel);
  }
}

/// Calls `move(in_rows, in_blocks)` with both places of each run of `block_side` pixels.
template <class Move>
HWY_INLINE void for_each_run(Blocks blocks, const Move& move) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int block = std::countr_zero(blocks);
    const int corner = (block / blocks_across * tile_width + block % blocks_across) * block_side;
    HWY_UNROLL(4)
    for (int row = 0; row < block_side; ++row)
      move(corner + row * tile_width, block * block_pixels + row * block_side);
  }
}

template <class Number>
HWY_INLINE void copy_run(const TileBuffer<Number>& from, int first, TileBuffer<Number>& to,
                         int place) {
  std::memcpy(to.values + place, from.values + first, block_side * sizeof(Number));
}

template <class Number>
TileBuffer<Number> in_blocks(const TileBuffer<Number>& rows, Blocks wanted = every_block) {
  TileBuffer<Number> blocks;
  for_each_run(wanted, [&](int from, int to) { copy_run(rows, from, blocks, to); });
  return blocks;
}

struct SampleBuffers {
  Blocks in_use = 0;  ///< The others hold nothing, and keep the ground's one sample.
  std::array<TileBuffer<float>, most_samples> inverse_depth;
  std::array<PixelBuffer, most_samples> pixels;
  /// No sample of the pixel is farther, so what is behind this is hidden.
  TileBuffer<float> farthest;

  /// Empties those of the blocks that are new.
  HWY_INLINE void use(Blocks blocks, std::size_t count) {
    for_each_vector(blocks & ~in_use, [&](int pixel) HWY_ATTR {
      farthest.set(pixel, all(nowhere));
      for (std::size_t i = 0; i < count; ++i) {
        inverse_depth[i].set(pixel, all(nowhere));
        pixels[i].set(pixel, all(opaque));
      }
    });
    in_use |= blocks;
  }
};

/// What stands in front of a tile's ground.
struct Foreground {
  bool needs_depth = false;                     ///< Of the ground, at every pixel.
  const TileBuffer<float>* farthest = nullptr;  ///< As in `SampleBuffers`, but in rows.

  /// Takes away the hits that are hidden in every sample, so that they are not lit.
  HWY_INLINE void hide(GroundHits& hits) const {
    if (farthest == nullptr) return;
    for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
      const Floats nearest = hits.inverse_depth[pixel] + hn::Abs(hits.inverse_depth_per_x[pixel]) +
                             hn::Abs(hits.inverse_depth_per_y[pixel]);
      hits.inverse_depth.set(pixel, hn::IfThenElse(nearest < (*farthest)[pixel], all(nowhere),
                                                   hits.inverse_depth[pixel]));
    }
  }
};

/// Gives the ground that was found at `found_at` to those of the samples from `first` to `end`
/// that hold nothing nearer.
inline void spread_ground(const Frame& frame, const GroundHits& hits, const PixelBuffer& pixels,
                          Sample found_at, std::size_t first, std::size_t end,
                          SampleBuffers& buffers) {
  const TileBuffer<float> inverse_depth = in_blocks(hits.inverse_depth, buffers.in_use);
  const TileBuffer<float> per_x = in_blocks(hits.inverse_depth_per_x, buffers.in_use);
  const TileBuffer<float> per_y = in_blocks(hits.inverse_depth_per_y, buffers.in_use);
  const PixelBuffer colors = in_blocks(pixels, buffers.in_use);
  for (std::size_t i = first; i < end; ++i) {
    const Floats x = all(in_pixels(frame.samples[i].x - found_at.x));
    const Floats y = all(in_pixels(frame.samples[i].y - found_at.y));
    for_each_vector(buffers.in_use, [&](int pixel) HWY_ATTR {
      const Floats own = inverse_depth[pixel] + per_x[pixel] * x + per_y[pixel] * y;
      const Floats held = buffers.inverse_depth[i][pixel];
      buffers.inverse_depth[i].set(pixel, hn::Max(own, held));
      buffers.pixels[i].set(pixel, hn::IfThenElse(hn::RebindMask(ints, own >= held), colors[pixel],
                                                  buffers.pixels[i][pixel]));
    });
  }
}

/// The mean of a power of two of pixels, which `pixels_of(i)` gives. Red and blue are summed in
/// one word.
template <class PixelsOf>
HWY_INLINE Ints mean_of(std::size_t count, const PixelsOf& pixels_of) {
  const int shift = std::countr_zero(count);
  const auto half = static_cast<std::int32_t>(count / 2);
  const Ints outer = all(0x00ff00ff);
  const Ints inner = all(0x0000ff00);
  Ints red_blue = all(half * 0x00010001);
  Ints green = all(half * 0x00000100);
  for (std::size_t i = 0; i < count; ++i) {
    const Ints pixels = pixels_of(i);
    red_blue = red_blue + (pixels & outer);
    green = green + (pixels & inner);
  }
  return (hn::ShiftRightSame(red_blue, shift) & outer) |
         (hn::ShiftRightSame(green, shift) & inner) | all(opaque);
}

/// The mean of the samples, back in rows.
inline void resolve(const SampleBuffers& buffers, std::size_t count, PixelBuffer& pixels) {
  PixelBuffer means;
  for_each_vector(buffers.in_use, [&](int pixel) HWY_ATTR {
    means.set(pixel,
              mean_of(count, [&](std::size_t i) HWY_ATTR { return buffers.pixels[i][pixel]; }));
  });
  for_each_run(buffers.in_use, [&](int to, int from) { copy_run(means, from, pixels, to); });
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
