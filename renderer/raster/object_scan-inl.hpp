// Objects, at several samples a pixel. A sample first takes the number of its nearest primitive,
// which is told from a colour by not being negative.
#if defined(CRASHREEL_RASTER_OBJECT_SCAN_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_OBJECT_SCAN_INL
#undef CRASHREEL_RASTER_OBJECT_SCAN_INL
#else
#define CRASHREEL_RASTER_OBJECT_SCAN_INL
#endif

#include <hwy/cache_control.h>

#include <type_traits>

#include "crashreel/renderer/raster/object_shading-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// A primitive's edge functions and inverse depth at a few places, to be read one place at a time.
template <int count>
struct PlaneValues {
  alignas(64) std::int32_t edges[3][count];
  alignas(64) float inverse_depth[count];

  HWY_INLINE void set(int first, const Edges& values, Floats near) {
    hn::Store(values.first, ints, edges[0] + first);
    hn::Store(values.second, ints, edges[1] + first);
    hn::Store(values.third, ints, edges[2] + first);
    hn::Store(near, floats, inverse_depth + first);
  }
  HWY_INLINE Edges operator[](std::size_t i) const {
    return {all(edges[0][i]), all(edges[1][i]), all(edges[2][i])};
  }
};

struct ObjectScan {
  const Frame& frame;
  const Tile& tile;
  alignas(64) std::int32_t sample_x[most_samples];
  alignas(64) std::int32_t sample_y[most_samples];
  PlaneValues<tile_blocks> at_blocks;    ///< At each block's first pixel.
  PlaneValues<most_samples> to_samples;  ///< From a pixel's middle.

  ObjectScan(const Frame& of_frame, const Tile& of_tile)
      : frame(of_frame), tile(of_tile), sample_x(), sample_y() {
    for (std::size_t i = 0; i < frame.samples.size(); ++i) {
      sample_x[i] = frame.samples[i].x;
      sample_y[i] = frame.samples[i].y;
    }
  }
};

/// A bit for each block that the primitive may touch. Fills in `at_blocks`.
HWY_INLINE std::uint32_t blocks_touched(const Primitive& primitive, ObjectScan& scan) {
  const Edges origin = edges_at_origin(primitive, scan.tile, {});
  const Edges to_best_corner = for_each_edge(primitive, [](const EdgeFunction& edge) {
    return (std::max(edge.a, 0) + std::max(edge.b, 0)) * block_side * subpixels -
           (edge.a + edge.b) * (subpixels / 2);
  });
  const Floats left = all(static_cast<float>(scan.tile.left - primitive.left));
  const Floats top = all(static_cast<float>(scan.tile.top - primitive.top));
  std::uint32_t touched = 0;
  HWY_UNROLL(4)
  for (int block = 0; block < tile_blocks; block += lanes) {
    const Ints x = (counting_from(block) & all(blocks_across - 1)) * all(block_side * subpixels);
    const Ints y = hn::ShiftRight<3>(counting_from(block)) * all(block_side * subpixels);
    const Edges edges = origin + edge_steps(primitive, x, y);
    scan.at_blocks.set(block, edges,
                       value_at(primitive.inverse_depth, left + in_pixels(x), top + in_pixels(y)));
    touched |= bits_of((edges + to_best_corner).inside()) << block;
  }
  const PixelRange window = pixel_range_of(primitive, scan.tile);
  const auto run = [](int first, int last, int width) {
    return (std::uint64_t{1} << (last / block_side + 1) * width) -
           (std::uint64_t{1} << first / block_side * width);
  };
  return static_cast<std::uint32_t>(touched & run(window.left, window.right, 1) * 0x01010101 &
                                    run(window.top, window.bottom, blocks_across));
}

/// The share of each pixel that a cut-out texture covers. Pixels count from the tile's corner.
HWY_NOINLINE inline Floats cut_out_cover(const ObjectPrimitive& primitive, const ObjectScan& scan,
                                         Ints column, Ints row) {
  const Floats x = to_floats(column + all(scan.tile.left - primitive.left));
  const Floats y = to_floats(row + all(scan.tile.top - primitive.top));
  const Varyings& pattern =
      scan.frame.patterns[static_cast<std::size_t>(primitive.coating.pattern)];
  const TexelFootprint footprint =
      footprint_of(scan.frame, values_at(pattern, x, y), all(pattern.per_x), all(pattern.per_y));
  const Texture& texture =
      *scan.frame.textures[static_cast<std::size_t>(primitive.coating.texture)];
  TapQueue queue;
  TexelSums sums;
  sums.clear();
  queue_texture(texture, footprint, hn::Not(no_lanes()), queue, sums);
  queue.finish();
  return sums.alpha();
}

template <std::size_t count, bool has_holes>
void scan_object(const ObjectPrimitive& primitive, ObjectScan& scan, SampleBuffers& buffers) {
  const std::uint32_t touched = blocks_touched(primitive, scan);
  if (touched == 0) return;
  buffers.use(touched, count);
  if (primitive.coating.texture != one_color) {
    const Varyings& pattern =
        scan.frame.patterns[static_cast<std::size_t>(primitive.coating.pattern)];
    hwy::Prefetch(&pattern.at_corner);
    hwy::Prefetch(&pattern.per_y);
  }
  const Ints number = all(static_cast<std::int32_t>(&primitive - scan.frame.objects.data()));
  const Slope gain{0, primitive.inverse_depth.per_x, primitive.inverse_depth.per_y};
  for (int i = 0; i < int{count}; i += lanes) {
    const Ints x = hn::Load(ints, scan.sample_x + i);
    const Ints y = hn::Load(ints, scan.sample_y + i);
    scan.to_samples.set(i, edge_steps(primitive, x, y), value_at(gain, in_pixels(x), in_pixels(y)));
  }
  const Floats to_nearest = all((std::abs(gain.per_x) + std::abs(gain.per_y)) / 2);
  for (int part = 0; part < block_pixels; part += lanes) {
    const Ints column = counting_from(part) & all(block_side - 1);
    const Ints row = hn::ShiftRight<2>(counting_from(part));
    const Edges within = edge_steps(primitive, column * all(subpixels), row * all(subpixels));
    const Floats inverse_depth_within = value_at(gain, to_floats(column), to_floats(row));
    for (std::uint32_t rest = touched; rest != 0; rest &= rest - 1) {
      const int block = std::countr_zero(rest);
      const int pixel = block * block_pixels + part;
      const Floats middle = all(scan.at_blocks.inverse_depth[block]) + inverse_depth_within;
      if (hn::AllFalse(floats, middle + to_nearest > buffers.farthest[pixel])) continue;
      const Edges edges = scan.at_blocks[static_cast<std::size_t>(block)] + within;
      const Floats cover =
          has_holes
              ? cut_out_cover(primitive, scan, column + all(block % blocks_across * block_side),
                              row + all(block / blocks_across * block_side))
              : all(1.0F);
      Floats farthest = all(-nowhere);
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < count; ++i) {
        const Floats inverse_depth = middle + all(scan.to_samples.inverse_depth[i]);
        const Floats held = buffers.inverse_depth[i][pixel];
        Mask wins = hn::And((edges + scan.to_samples[i]).inside(), inverse_depth > held);
        if (has_holes) wins = hn::And(wins, cover > all((static_cast<float>(i) + 0.5F) / count));
        const Floats kept = hn::IfThenElse(wins, inverse_depth, held);
        farthest = hn::Min(farthest, kept);
        buffers.inverse_depth[i].set(pixel, kept);
        buffers.pixels[i].set(
            pixel, hn::IfThenElse(hn::RebindMask(ints, wins), number, buffers.pixels[i][pixel]));
      }
      buffers.farthest.set(pixel, farthest);
    }
  }
}

using Objects = std::span<const ObjectPrimitive* const>;

/// Takes from the front of `rest` those that have this opacity.
inline Objects take_with_opacity(Objects& rest, float opacity) {
  const auto end = std::ranges::find_if(
      rest, [&](const ObjectPrimitive* primitive) { return primitive->opacity != opacity; });
  const Objects taken(rest.begin(), end);
  rest = rest.subspan(taken.size());
  return taken;
}

/// Calls `work(count)` with the frame's number of samples as a constant.
template <class Work>
void with_sample_count(const Frame& frame, const Work& work) {
  if (frame.samples.size() == 4) return work(std::integral_constant<std::size_t, 4>());
  if (frame.samples.size() == 8) return work(std::integral_constant<std::size_t, 8>());
  work(std::integral_constant<std::size_t, 16>());
}

inline void scan_objects(const Frame& frame, const Tile& tile, Objects objects,
                         SampleBuffers& buffers) {
  ObjectScan scan(frame, tile);
  with_sample_count(frame, [&](auto count) HWY_ATTR {
    for (const ObjectPrimitive* primitive : objects) {
      primitive->has_holes ? scan_object<count(), true>(*primitive, scan, buffers)
                           : scan_object<count(), false>(*primitive, scan, buffers);
    }
  });
}

/// `backdrop` is in blocks, and is read only if there is one.
inline void shade_objects(const Frame& frame, const Tile& tile, const PixelBuffer& backdrop,
                          SampleBuffers& buffers) {
  with_sample_count(frame, [&](auto count) HWY_ATTR {
    shade_samples<count()>(frame, tile, backdrop, buffers.in_use, buffers);
  });
}

/// Primitives of one opacity are drawn solid and then thinned together, so that a ghost shows its
/// nearest surface only, and not its insides. Every block must be in use.
inline void paint_ghosts(const Frame& frame, const Tile& tile, Objects ghosts,
                         const PixelBuffer& backdrop, SampleBuffers& buffers) {
  const std::size_t count = frame.samples.size();
  std::array<PixelBuffer, most_samples> under;
  while (!ghosts.empty()) {
    const float opacity = ghosts.front()->opacity;
    std::copy_n(buffers.pixels.begin(), count, under.begin());
    scan_objects(frame, tile, take_with_opacity(ghosts, opacity), buffers);
    shade_objects(frame, tile, backdrop, buffers);
    for (std::size_t i = 0; i < count; ++i) {
      for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
        buffers.pixels[i].set(
            pixel, packed(blend(unpacked(under[i][pixel]), unpacked(buffers.pixels[i][pixel]),
                                all(opacity))));
      }
    }
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
