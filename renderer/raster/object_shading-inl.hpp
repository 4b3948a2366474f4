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

#include "crashreel/renderer/raster/lighting-inl.hpp"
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
  alignas(64) List<float> x;             ///< Its centroid, in pixels from its primitive's corner.
  alignas(64) List<float> y;
  alignas(64) std::array<List<float>, 3> place;

  std::array<std::uint8_t, tile_pixels> layers;  ///< For each vector of pixels.
  alignas(64) std::array<std::int32_t, most> layer_primitives;
  alignas(64) std::array<std::int32_t, most> layer_colors;
};

/// A count of one, and the sample's place from its pixel's corner, each in ten bits.
inline std::int32_t cover_of(Sample sample) {
  return 1 + ((sample.x + subpixels / 2) << 10) + ((sample.y + subpixels / 2) << 20);
}

/// Calls `visit(pixel)` for each vector of the blocks that have a bit.
template <class Visit>
HWY_INLINE void for_each_vector(std::uint32_t blocks, const Visit& visit) {
  for (; blocks != 0; blocks &= blocks - 1) {
    const int first = std::countr_zero(blocks) * block_pixels;
    for (int pixel = first; pixel < first + block_pixels; pixel += lanes) visit(pixel);
  }
}

template <std::size_t count>
void find_fragments(const Frame& frame, const SampleBuffers& buffers, std::uint32_t blocks,
                    Fragments& fragments) {
  std::array<std::int32_t, count> covers;
  std::ranges::transform(frame.samples, covers.begin(), cover_of);
  int total = 0;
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
      hn::StoreU(hn::Compress(primitive, found), ints, fragments.primitive.data() + total);
      hn::StoreU(hn::Compress(counting_from(slot), found), ints, fragments.slot.data() + total);
      hn::StoreU(hn::Compress(cover, found), ints, fragments.cover.data() + total);
      total += static_cast<int>(hn::CountTrue(ints, found));
    }
    fragments.layers[static_cast<std::size_t>(pixel)] = static_cast<std::uint8_t>(layer);
  });
  fragments.count = total;
  if (total == 0) return;
  // The last vector is filled up with copies.
  for (auto* list : {&fragments.primitive, &fragments.slot, &fragments.cover})
    hn::StoreU(all(list->data()[total - 1]), ints, list->data() + total);
}

/// Reads one member from a record for each lane.
template <class Record>
class Records {
 public:
  HWY_INLINE Records(const std::vector<Record>& records, Ints index)
      : first_(records.data()),
        one_(first_ + hn::GetLane(index)),
        same_(hn::AllTrue(ints, index == all(hn::GetLane(index)))),
        words_(index * all(std::int32_t{sizeof(Record) / 4})) {}

  /// `member(record)` returns a reference to a float or an int32.
  template <class Member>
  HWY_INLINE auto operator()(const Member& member) const {
    if (same_) return all(member(*one_));
    const auto& in_first = member(*first_);
    return hn::GatherIndex(hn::DFromV<decltype(all(in_first))>(), &in_first, words_);
  }

  /// `member(record)` returns a reference to a `Slope`.
  template <class Member>
  HWY_INLINE Slopes slopes(const Member& member) const {
    return {(*this)([&](const Record& record) -> auto& { return member(record).at_corner; }),
            (*this)([&](const Record& record) -> auto& { return member(record).per_x; }),
            (*this)([&](const Record& record) -> auto& { return member(record).per_y; })};
  }

 private:
  const Record* first_;
  const Record* one_;
  bool same_;
  Ints words_;
};

using Primitives = Records<ObjectPrimitive>;

/// Finds each fragment's centroid, which cannot lie off its primitive as its pixel's middle can.
inline PlaceBox locate_fragments(const Frame& frame, const Tile& tile, Fragments& fragments) {
  PlaceBounds bounds;
  for (int i = 0; i < fragments.count; i += lanes) {
    const Primitives primitives(frame.objects, hn::Load(ints, fragments.primitive.data() + i));
    const Ints slot = hn::Load(ints, fragments.slot.data() + i);
    const Ints cover = hn::Load(ints, fragments.cover.data() + i);
    const Floats per_sample = all(1.0F / subpixels) / to_floats(cover & all(1023));
    const Ints column = (hn::ShiftRight<2>(slot) & all(28)) + (slot & all(3)) + all(tile.left);
    const Ints row =
        (hn::ShiftRight<5>(slot) & all(12)) + (hn::ShiftRight<2>(slot) & all(3)) + all(tile.top);
    const Floats right = to_floats(hn::ShiftRight<10>(cover) & all(1023)) * per_sample - all(0.5F);
    const Floats down = to_floats(hn::ShiftRight<20>(cover)) * per_sample - all(0.5F);
    const Ints corner = primitives([](const ObjectPrimitive& of) -> auto& { return of.corner; });
    const Floats x = to_floats(column - (corner & all(0xffff))) + right;
    const Floats y = to_floats(row - hn::ShiftRight<16>(corner)) + down;
    const Slopes inverse_depth =
        primitives.slopes([](const ObjectPrimitive& of) -> auto& { return of.inverse_depth; });
    const Points place =
        places_at(frame, off_axis(frame, to_floats(column) + right, to_floats(row) + down),
                  depth_of(frame, inverse_depth.at(x, y)));
    hn::Store(x, floats, fragments.x.data() + i);
    hn::Store(y, floats, fragments.y.data() + i);
    hn::Store(place.x, floats, fragments.place[0].data() + i);
    hn::Store(place.y, floats, fragments.place[1].data() + i);
    hn::Store(place.z, floats, fragments.place[2].data() + i);
    bounds.add(hn::Not(no_lanes()), place, all(0.0F));
  }
  return bounds.box();
}

struct Normals {
  Points unit;
  Floats bend;  ///< As in `Materials`.
};

HWY_INLINE Normals normals_at(const Primitives& primitives, Floats x, Floats y) {
  const auto part = [&](std::size_t axis) HWY_ATTR {
    return primitives.slopes([axis](const ObjectPrimitive& of) -> auto& {
      return of.normal[axis];
    });
  };
  const Slopes east = part(0);
  const Slopes north = part(1);
  const Slopes up = part(2);
  const Points scaled_normal{east.at(x, y), north.at(x, y), up.at(x, y)};
  const Floats per_length = all(1.0F) / hn::Sqrt(dot(scaled_normal, scaled_normal) + all(1e-30F));
  const Points per_x{east.per_x, north.per_x, up.per_x};
  const Points per_y{east.per_y, north.per_y, up.per_y};
  return {scaled(scaled_normal, per_length),
          (dot(per_x, per_x) + dot(per_y, per_y)) * per_length * per_length};
}

/// Replaces the sRGB `color` in the lanes that have a pattern.
inline void color_by_pattern(const Frame& frame, const Primitives& primitives, Floats x, Floats y,
                             Colors& color) {
  const Ints index = primitives([](const ObjectPrimitive& of) -> auto& { return of.pattern; });
  const Mask patterned = hn::RebindMask(floats, index > all(-1));
  if (hn::AllFalse(floats, patterned)) return;
  const Records<Pattern> patterns(frame.patterns, hn::Max(index, all(0)));
  const auto values = [&](std::size_t i) HWY_ATTR {
    return patterns.slopes([i](const Pattern& of) -> auto& { return of.values[i]; });
  };
  const Slopes first = values(0);
  const Slopes second = values(1);
  const Perspective view = perspective_at(
      frame, primitives.slopes([](const ObjectPrimitive& of) -> auto& { return of.inverse_depth; }),
      x, y);
  Ints textures = hn::IfThenElse(
      index > all(-1), patterns([](const Pattern& of) -> auto& { return of.texture; }), all(-2));
  if (const Mask blended = hn::RebindMask(floats, textures == all(-1));
      !hn::AllFalse(floats, blended)) {
    const auto part = [&](const Slopes& slopes)
                          HWY_ATTR { return between(slopes.at(x, y) * view.depth, 0, 1); };
    color = chosen(blended, {part(first), part(second), part(values(2))}, color);
  }
  const TexelFootprint footprint = footprint_of(first, second, view, x, y);
  for (;;) {
    const std::int32_t texture = hn::GetLane(hn::MaxOfLanes(ints, textures));
    if (texture < 0) return;
    const auto its = textures == all(texture);
    const Texels texels = texture_at(*frame.textures[static_cast<std::size_t>(texture)], footprint);
    color = chosen(hn::RebindMask(floats, its), scaled(texels.color, all(1.0F / 255)), color);
    textures = hn::IfThenElse(its, all(-1), textures);
  }
}

/// `backdrop` is in blocks.
inline void shade_fragments(const Frame& frame, const TileLight& light, const PixelBuffer& backdrop,
                            Fragments& fragments) {
  for (int i = 0; i < fragments.count; i += lanes) {
    const Ints index = hn::Load(ints, fragments.primitive.data() + i);
    const Primitives primitives(frame.objects, index);
    const Ints slot = hn::Load(ints, fragments.slot.data() + i);
    const Floats x = hn::Load(floats, fragments.x.data() + i);
    const Floats y = hn::Load(floats, fragments.y.data() + i);
    const Normals normals = normals_at(primitives, x, y);
    const SurfacePoints points = surface_points(frame,
                                                {hn::Load(floats, fragments.place[0].data() + i),
                                                 hn::Load(floats, fragments.place[1].data() + i),
                                                 hn::Load(floats, fragments.place[2].data() + i)},
                                                normals.unit);
    const Ints material =
        primitives([](const ObjectPrimitive& of) -> auto& { return of.material; });
    Colors color = unpacked(material);
    if (!frame.patterns.empty()) color_by_pattern(frame, primitives, x, y, color);
    Colors levels = lit_levels(frame, light, points,
                               {decoded(color), hn::ShiftRight<24>(material), normals.bend});
    if (frame.over_backdrop) {
      const Ints behind = hn::GatherIndex(ints, backdrop.values, slot & all(tile_pixels - 1));
      levels =
          chosen(hn::RebindMask(floats, index < all(static_cast<std::int32_t>(frame.site_objects))),
                 shadowed_backdrop_levels(frame, light, points, unpacked(behind)), levels);
    }
    hn::ScatterIndex(packed_levels(levels), ints, fragments.layer_colors.data(), slot);
  }
}

/// Replaces each primitive's number in the samples of these blocks with its colour there.
template <std::size_t count>
void shade_objects(const Frame& frame, const Tile& tile, const PixelBuffer& backdrop,
                   std::uint32_t blocks, SampleBuffers& buffers) {
  // Too large for the stack of every thread.
  thread_local const auto storage = std::make_unique<Fragments>();
  Fragments& fragments = *storage;
  find_fragments<count>(frame, buffers, blocks, fragments);
  if (fragments.count == 0) return;
  const PlaceBox box = locate_fragments(frame, tile, fragments);
  shade_fragments(frame, light_within(frame, tile, box), backdrop, fragments);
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
