// Shades the objects that are left in a tile's samples once depth is settled. What one primitive
// covers of one pixel is a fragment. Fragments are packed into full vectors, so the cost does not
// depend on how small the triangles are.
#if defined(CRASHREEL_RASTER_OBJECT_SHADING_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_OBJECT_SHADING_INL
#undef CRASHREEL_RASTER_OBJECT_SHADING_INL
#else
#define CRASHREEL_RASTER_OBJECT_SHADING_INL
#endif

#include <memory>

#include "crashreel/renderer/raster/lamp_objects-inl.hpp"
#include "crashreel/renderer/raster/samples-inl.hpp"
#include "crashreel/renderer/raster/texture_lookup-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// A tile's fragments. Each pixel's first is in layer 0, its second in layer 1, and so on.
struct Fragments {
  static constexpr int most = most_samples * tile_pixels;
  template <class Number>
  using List = std::array<Number, most + 2 * block_pixels>;

  int count = 0;
  alignas(64) List<std::int32_t> primitive;
  alignas(64) List<std::int32_t> slot;   ///< In `layer_colors`.
  alignas(64) List<std::int32_t> cover;  ///< The sum of `cover_of` over its samples.
  alignas(64) List<float> x;             ///< Its centroid, in pixels from the tile's first.
  alignas(64) List<float> y;
  alignas(64) List<Float4> normal;  ///< As `Varyings`.
  alignas(64) List<Float4> coating;
  alignas(64) List<Float4> pattern;
  alignas(64) List<Float4> pattern_per_x;
  alignas(64) List<Float4> pattern_per_y;

  /// What each step leaves for the next. Short loops let the processor overlap their turns.
  struct Shading {
    Ints texture;  ///< As in `Coating`.
    TexelFootprint footprint;
    TexelSums texels;  ///< The colour, whether or not it is a texture's.
    SurfacePoints points;
    Materials materials;
    Visibility seen;
    Colors light;
  };
  std::array<Shading, most / lanes> vectors;

  std::array<std::uint8_t, tile_pixels> layers;  ///< For each vector of pixels.
  alignas(64) std::array<std::int32_t, most> layer_primitives;
  alignas(64) std::array<std::int32_t, most> layer_colors;  ///< Until shading, their covers.
  std::array<int, most / lanes> partial_slots;  ///< Of the layers' vectors that have empty lanes.
};

/// A count of one, and the sample's place from its pixel's corner, each in ten bits.
inline std::int32_t cover_of(Sample sample) {
  return 1 + ((sample.x + subpixels / 2) << 10) + ((sample.y + subpixels / 2) << 20);
}

/// Whole vectors of a layer come first, since they stay on one block, and often on one primitive.
template <std::size_t count>
void find_fragments(const Frame& frame, const SampleBuffers& buffers, Blocks blocks,
                    Fragments& fragments) {
  std::array<std::int32_t, count> covers;
  std::ranges::transform(frame.samples, covers.begin(), cover_of);
  int total = 0;
  std::size_t partial = 0;
  for_each_vector(blocks, [&](int pixel) HWY_ATTR {
    Ints left[count];
    HWY_UNROLL(16)
    for (std::size_t i = 0; i < count; ++i) left[i] = buffers.pixels[i][pixel];
    int layer = 0;
    for (;; ++layer) {
      Ints primitive = all(-1);
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < count; ++i) primitive = hn::Max(primitive, left[i]);
      const auto found = primitive > all(-1);
      if (hn::AllFalse(ints, found)) break;
      Ints cover = all(0);
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < count; ++i) {
        const auto same = left[i] == primitive;
        cover = hn::IfThenElse(same, cover + all(covers[i]), cover);
        left[i] = hn::IfThenElse(same, all(-1), left[i]);
      }
      const int slot = layer * tile_pixels + pixel;
      hn::Store(primitive, ints, fragments.layer_primitives.data() + slot);
      // Both lists are written, and one is kept, since a branch would go either way by chance.
      const bool whole = hn::AllTrue(ints, found);
      hn::Store(primitive, ints, fragments.primitive.data() + total);
      hn::Store(counting_from(slot), ints, fragments.slot.data() + total);
      hn::Store(cover, ints, fragments.cover.data() + total);
      total += whole ? lanes : 0;
      hn::Store(cover, ints, fragments.layer_colors.data() + slot);
      fragments.partial_slots[partial] = slot;
      partial += whole ? 0 : 1;
    }
    fragments.layers[static_cast<std::size_t>(pixel)] = static_cast<std::uint8_t>(layer);
  });
  for (const int slot : std::span(fragments.partial_slots.data(), partial)) {
    const Ints primitive = hn::Load(ints, fragments.layer_primitives.data() + slot);
    const Ints cover = hn::Load(ints, fragments.layer_colors.data() + slot);
    const auto found = primitive > all(-1);
    hn::StoreU(hn::Compress(primitive, found), ints, fragments.primitive.data() + total);
    hn::StoreU(hn::Compress(counting_from(slot), found), ints, fragments.slot.data() + total);
    hn::StoreU(hn::Compress(cover, found), ints, fragments.cover.data() + total);
    total += static_cast<int>(hn::CountTrue(ints, found));
  }
  fragments.count = total;
  if (total == 0) return;
  // The last vector is filled up with copies.
  for (auto* list : {&fragments.primitive, &fragments.slot, &fragments.cover})
    hn::StoreU(all(list->data()[total - 1]), ints, list->data() + total);
}

/// `x` and `y` count pixels from the corner of the primitive.
HWY_INLINE void evaluate(const Varyings& varyings, float x, float y, Float4& values) {
  const hn::CappedTag<float, 4> four;
  for (std::size_t i = 0; i < values.size(); i += hn::Lanes(four)) {
    const auto part = [&](const Float4& from) HWY_ATTR { return hn::LoadU(four, from.data() + i); };
    hn::StoreU(part(varyings.at_corner) + part(varyings.per_y) * hn::Set(four, y) +
                   part(varyings.per_x) * hn::Set(four, x),
               four, values.data() + i);
  }
}

/// A fragment's centroid cannot lie off its primitive, as its pixel's middle can.
inline void find_centroids(Fragments& fragments) {
  for (int i = 0; i < fragments.count; i += lanes) {
    const Ints slot = hn::Load(ints, fragments.slot.data() + i);
    const Ints cover = hn::Load(ints, fragments.cover.data() + i);
    const Floats per_sample = all(1.0F / subpixels) / to_floats(cover & all(1023));
    const Ints column = (hn::ShiftRight<2>(slot) & all(28)) + (slot & all(3));
    const Ints row = (hn::ShiftRight<5>(slot) & all(12)) + (hn::ShiftRight<2>(slot) & all(3));
    const Floats right = to_floats(hn::ShiftRight<10>(cover) & all(1023)) * per_sample - all(0.5F);
    const Floats down = to_floats(hn::ShiftRight<20>(cover)) * per_sample - all(0.5F);
    hn::Store(to_floats(column) + right, floats, fragments.x.data() + i);
    hn::Store(to_floats(row) + down, floats, fragments.y.data() + i);
  }
}

HWY_INLINE bool on_one_primitive(const Fragments& fragments, int first) {
  const std::int32_t* const numbers = fragments.primitive.data() + first;
  return hn::AllTrue(ints, hn::Load(ints, numbers) == all(*numbers));
}

/// Copies out each fragment's numbers, except in vectors that lie on one primitive. Reading one
/// primitive at a time is quicker than gathering each of its numbers.
inline void read_primitives(const Frame& frame, const Tile& tile, Fragments& fragments) {
  const ObjectPrimitive* const primitives = frame.objects.data();
  const Varyings* const patterns = frame.patterns.data();
  const int left = tile.left;
  const int top = tile.top;
  for (int first = 0; first < fragments.count; first += lanes) {
    if (on_one_primitive(fragments, first)) continue;
    for (auto i = static_cast<std::size_t>(first); i < static_cast<std::size_t>(first) + lanes;
         ++i) {
      const ObjectPrimitive& primitive = primitives[fragments.primitive[i]];
      const float x = fragments.x[i] + static_cast<float>(left - primitive.left);
      const float y = fragments.y[i] + static_cast<float>(top - primitive.top);
      evaluate(primitive.normal, x, y, fragments.normal[i]);
      fragments.coating[i] = std::bit_cast<Float4>(primitive.coating);
      if (primitive.coating.texture == one_color) continue;
      const Varyings& pattern = patterns[primitive.coating.pattern];
      evaluate(pattern, x, y, fragments.pattern[i]);
      fragments.pattern_per_x[i] = pattern.per_x;
      fragments.pattern_per_y[i] = pattern.per_y;
    }
  }
}

/// Gives `shading` its corners' colours, or else its footprint in a texture. The `values` and
/// slopes of lanes that have no pattern may be anything.
HWY_INLINE void place_in_pattern(const Frame& frame, const Quads& values, const Quads& per_x,
                                 const Quads& per_y, Fragments::Shading& shading) {
  const auto blended = shading.texture == all(corner_colors);
  if (!hn::AllFalse(ints, blended)) {
    const Floats depth = depth_factor(frame, values);
    shading.texels.add(
        packed({hn::Max(values.first * depth, all(0.0F)), hn::Max(values.second * depth, all(0.0F)),
                hn::Max(values.third * depth, all(0.0F))}),
        hn::IfThenElseZero(blended, all(TexelSums::whole_weight)));
  }
  shading.footprint = footprint_of(frame, values, per_x, per_y);
}

inline void add_textures(const Frame& frame, Fragments& fragments) {
  TapQueue queue;
  for (int i = 0; i < fragments.count; i += lanes) {
    Fragments::Shading& shading = fragments.vectors[static_cast<std::size_t>(i / lanes)];
    for (Mask rest = hn::RebindMask(floats, shading.texture > all(-1));
         !hn::AllFalse(floats, rest);) {
      const int texture = first_lane_of(shading.texture, rest);
      const Mask its = equal_to(shading.texture, texture);
      queue_texture(*frame.textures[static_cast<std::size_t>(texture)], shading.footprint, its,
                    queue, shading.texels);
      rest = hn::AndNot(its, rest);
    }
  }
  queue.finish();
}

/// Finds each fragment's place, normal and material, and returns the box round the places.
inline PlaceBox find_surfaces(const Frame& frame, const Tile& tile, Fragments& fragments) {
  find_centroids(fragments);
  read_primitives(frame, tile, fragments);
  PlaceBounds bounds;
  bool has_patterns = false;
  for (int i = 0; i < fragments.count; i += lanes) {
    const Floats x = hn::Load(floats, fragments.x.data() + i);
    const Floats y = hn::Load(floats, fragments.y.data() + i);
    const ObjectPrimitive& first = frame.objects.data()[fragments.primitive.data()[i]];
    const Floats own_x = x + all(static_cast<float>(tile.left - first.left));
    const Floats own_y = y + all(static_cast<float>(tile.top - first.top));
    const bool one = on_one_primitive(fragments, i);
    const auto [east, north, up, inverse_depth] =
        one ? values_at(first.normal, own_x, own_y) : quads_from(fragments.normal.data() + i);
    const auto [material, texture, pattern, bend] =
        one ? all(std::bit_cast<Float4>(first.coating)) : quads_from(fragments.coating.data() + i);
    const Points off = off_axis(frame, x + all(static_cast<float>(tile.left)),
                                y + all(static_cast<float>(tile.top)));
    const Points place = places_at(frame, off, depth_of(frame, inverse_depth));
    const Points normal{east, north, up};
    const Floats per_length = all(1.0F) / hn::Sqrt(dot(normal, normal) + all(1e-30F));
    bounds.add(hn::Not(no_lanes()), place, all(0.0F));

    Fragments::Shading& shading = fragments.vectors[static_cast<std::size_t>(i / lanes)];
    shading.points = surface_points(frame, place, scaled(normal, per_length));
    shading.materials.finish = hn::ShiftRight<24>(hn::BitCast(ints, material));
    shading.materials.bend = bend * per_length * per_length;
    shading.texture = hn::BitCast(ints, texture);
    const auto plain = shading.texture == all(one_color);
    shading.texels.clear();
    shading.texels.add(hn::BitCast(ints, material),
                       hn::IfThenElseZero(plain, all(TexelSums::whole_weight)));
    if (hn::AllTrue(ints, plain)) continue;
    has_patterns = true;
    const Varyings& own = frame.patterns[static_cast<std::size_t>(first.coating.pattern)];
    place_in_pattern(
        frame, one ? values_at(own, own_x, own_y) : quads_from(fragments.pattern.data() + i),
        one ? all(own.per_x) : quads_from(fragments.pattern_per_x.data() + i),
        one ? all(own.per_y) : quads_from(fragments.pattern_per_y.data() + i), shading);
  }
  if (has_patterns) add_textures(frame, fragments);
  return bounds.box();
}

/// `backdrop` is in blocks.
inline void shade_fragments(const Frame& frame, const Tile& tile, const PlaceBox& box,
                            const PixelBuffer& backdrop, Fragments& fragments) {
  const TileLight light{noted_shadows(frame, tile, box), {}};
  const std::span vectors(fragments.vectors.data(),
                          static_cast<std::size_t>((fragments.count + lanes - 1) / lanes));
  VisibilityQueue queue(frame, light.shadows);
  for (Fragments::Shading& shading : vectors) {
    shading.materials.albedo = decoded(shading.texels.color());
    find_visibility(shading.points, shading.materials, queue, shading.seen);
  }
  queue.finish();
  const ObjectLamps lamps(frame, tile, vectors, fragments.primitive.data());
  for (int i = 0; i < fragments.count; i += lanes) {
    Fragments::Shading& shading = vectors[static_cast<std::size_t>(i / lanes)];
    const auto of_lamps = [&](Floats spread) HWY_ATTR {
      return lamps.at(hn::Load(floats, fragments.x.data() + i),
                      hn::Load(floats, fragments.y.data() + i), shading.points, shading.materials,
                      spread, shading.seen.sky);
    };
    shading.light = light_from(frame, shading.points, shading.materials, shading.seen, of_lamps);
  }
  for (Fragments::Shading& shading : vectors)
    shading.light = through_air(frame.lighting, shading.light, shading.points);
  for (int i = 0; i < fragments.count; i += lanes) {
    const Fragments::Shading& shading = vectors[static_cast<std::size_t>(i / lanes)];
    Colors levels = displayed(shading.light);
    if (frame.over_backdrop) {
      const Ints slot = hn::Load(ints, fragments.slot.data() + i);
      const Ints behind = hn::GatherIndex(ints, backdrop.values, slot & all(tile_pixels - 1));
      const auto of_site = hn::Load(ints, fragments.primitive.data() + i) <
                           all(static_cast<std::int32_t>(frame.site_objects));
      levels =
          chosen(hn::RebindMask(floats, of_site),
                 shadowed_backdrop_levels(frame, light, shading.points, unpacked(behind)), levels);
    }
    const std::int32_t* const slots = fragments.slot.data() + i;
    if (hn::AllTrue(ints, hn::Load(ints, slots) == counting_from(*slots))) {
      hn::StoreU(packed_levels(levels), ints, fragments.layer_colors.data() + *slots);
      continue;
    }
    alignas(64) std::int32_t colors[lanes];
    hn::Store(packed_levels(levels), ints, colors);
    HWY_UNROLL(16)
    for (int lane = 0; lane < lanes; ++lane)
      fragments.layer_colors.data()[slots[lane]] = colors[lane];
  }
}

/// Replaces each primitive's number in the samples of these blocks with its colour there.
template <std::size_t count>
void shade_samples(const Frame& frame, const Tile& tile, const PixelBuffer& backdrop, Blocks blocks,
                   SampleBuffers& buffers) {
  // Too large for the stack of every thread.
  thread_local const auto storage = std::make_unique_for_overwrite<Fragments>();
  Fragments& fragments = *storage;
  find_fragments<count>(frame, buffers, blocks, fragments);
  if (fragments.count == 0) return;
  const PlaceBox box = find_surfaces(frame, tile, fragments);
  shade_fragments(frame, tile, box, backdrop, fragments);
  for_each_vector(blocks, [&](int pixel) HWY_ATTR {
    const int end = fragments.layers[static_cast<std::size_t>(pixel)] * tile_pixels;
    for (int slot = pixel; slot < end; slot += tile_pixels) {
      const Ints primitive = hn::Load(ints, fragments.layer_primitives.data() + slot);
      const Ints color = hn::Load(ints, fragments.layer_colors.data() + slot);
      // A pixel with no fragment in this layer has -1, which is also opaque white.
      const Ints wanted = hn::IfThenElse(primitive > all(-1), primitive, all(0x7fffffff));
      HWY_UNROLL(16)
      for (std::size_t i = 0; i < count; ++i) {
        const Ints held = buffers.pixels[i][pixel];
        buffers.pixels[i].set(pixel, hn::IfThenElse(held == wanted, color, held));
      }
    }
  });
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
