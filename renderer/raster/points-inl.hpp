// Lights the splats that a tile shows, and lays them over what is behind.
#if defined(CRASHREEL_RASTER_POINTS_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_POINTS_INL
#undef CRASHREEL_RASTER_POINTS_INL
#else
#define CRASHREEL_RASTER_POINTS_INL
#endif

#include "crashreel/renderer/clouds/splat_words-inl.hpp"
#include "crashreel/renderer/raster/lighting-inl.hpp"
#include "crashreel/renderer/raster/points.hpp"
#include "crashreel/renderer/raster/samples-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Row after row.
struct PointLayer {
  TileBuffer<float> inverse_depth;  ///< `nowhere` where there is none.
  PixelBuffer pixels;               ///< Lit and exposed. Alpha is the share that they cover.
};

/// Null if the tile shows none.
inline const clouds::SplatTile* splats_of(const Frame& frame, const Tile& tile) {
  const clouds::SplatLayer* const layer = frame.points->splats.get();
  if (layer == nullptr) return nullptr;
  const std::size_t index = layer->tile_index(tile.left, tile.top);
  return layer->covered[index] != 0 ? &layer->tiles[index] : nullptr;
}

/// Over a backdrop, which `behind` then holds, points show it, and so only hide what moves.
inline void paint_points(const Frame& frame, const Tile& tile, const clouds::SplatTile& splats,
                         const PixelBuffer& behind, PointLayer& layer) {
  std::array<TileBuffer<float>, 3> places;
  PlaceBounds bounds;
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const Floats inverse_depth = hn::Load(floats, splats.inverse_depth.data() + pixel);
    layer.inverse_depth.set(pixel, inverse_depth);
    const Mask shown = inverse_depth > all(nowhere);
    const Points off = off_axis(frame, to_floats(counting_from(tile.left + pixel % tile_width)),
                                to_floats(all(tile.top + pixel / tile_width)));
    const Points place =
        places_at(frame, off, depth_of(frame, hn::IfThenElse(shown, inverse_depth, all(1.0F))));
    bounds.add(shown, place, all(0.05F));
    places[0].set(pixel, place.x);
    places[1].set(pixel, place.y);
    places[2].set(pixel, place.z);
  }
  const PlaceBox box = bounds.box();
  const TileLight light = light_within(frame, tile, box);
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const Ints color = hn::Load(ints, splats.color.data() + pixel);
    layer.pixels.set(pixel, color);
    if (hn::AllFalse(floats, layer.inverse_depth[pixel] > all(nowhere))) continue;
    const auto within = [&](std::size_t axis) HWY_ATTR {
      return between(places[axis][pixel], box.low[axis], box.high[axis]);
    };
    SurfacePoints points = surface_points(frame, {within(0), within(1), within(2)},
                                          splat_axes(hn::Load(ints, splats.axis.data() + pixel)));
    // A scan does not say which side of a surface was seen.
    points.normal =
        scaled(points.normal, hn::CopySign(all(1.0F), dot(points.normal, points.to_eye)));
    const Colors levels =
        frame.over_backdrop
            ? shadowed_backdrop_levels(frame, light, points, unpacked(behind[pixel]))
            : lit_levels(frame, light, points,
                         {decoded(unpacked(color)),
                          all(static_cast<std::int32_t>(Finish::photographed)), all(0.0F)});
    layer.pixels.set(pixel, packed_levels(levels) & (color | all(0xffffff)));
  }
}

HWY_INLINE Ints with_points(Ints points, Floats in_front, Ints behind) {
  const Floats share = in_front * byte_of<24>(points) * all(1.0F / 255);
  if (hn::AllTrue(floats, share > all(0.999F))) return points;
  const auto levels = [](Ints pixels) HWY_ATTR {
    return Colors{byte_of<16>(pixels), byte_of<8>(pixels), byte_of<0>(pixels)};
  };
  return packed_levels(blend(levels(behind), levels(points), share));
}

inline void lay_points(const PointLayer& points, const GroundHits& hits, PixelBuffer& pixels) {
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    // Where a wall meets the ground, each has its share of the pixel.
    const Floats slope = hn::Abs(hits.inverse_depth_per_x[pixel]) +
                         hn::Abs(hits.inverse_depth_per_y[pixel]) + all(1e-7F);
    const Floats lead =
        between(points.inverse_depth[pixel] - hits.inverse_depth[pixel], -1e9F, 1e9F);
    pixels.set(pixel, with_points(points.pixels[pixel], between(lead / slope + all(0.5F), 0, 1),
                                  pixels[pixel]));
  }
}

/// Where they cover half a pixel, they also hide what is drawn later.
inline void lay_points(const PointLayer& points, std::size_t samples, SampleBuffers& buffers) {
  const TileBuffer<float> inverse_depth = in_blocks(points.inverse_depth);
  const PixelBuffer pixels = in_blocks(points.pixels);
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) {
    const Mask solid = hn::RebindMask(floats, pixels[pixel] < all(0));
    for (std::size_t i = 0; i < samples; ++i) {
      const Floats held = buffers.inverse_depth[i][pixel];
      const Mask nearer = inverse_depth[pixel] > held;
      if (hn::AllFalse(floats, nearer)) continue;
      buffers.pixels[i].set(pixel, with_points(pixels[pixel], hn::IfThenElseZero(nearer, all(1.0F)),
                                               buffers.pixels[i][pixel]));
      buffers.inverse_depth[i].set(
          pixel, hn::IfThenElse(hn::And(nearer, solid), inverse_depth[pixel], held));
    }
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
