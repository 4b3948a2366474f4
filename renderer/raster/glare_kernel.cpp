// Adds halos to finished pixels. The square of a level stands for its light, which keeps pixels
// that no halo reaches exactly as they were.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crashreel/renderer/raster/glare_kernel.cpp"
#include <hwy/foreach_target.h>

#include <cstring>

#include "crashreel/renderer/raster/exposure-inl.hpp"
#include "crashreel/renderer/raster/glare.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

inline bool reaches_tile(const Halo& halo, const Tile& tile) {
  const auto gap = [](float middle, int start, int size) {
    return std::max(
        {static_cast<float>(start) - middle, middle - static_cast<float>(start + size), 0.0F});
  };
  const float x = gap(halo.middle[0], tile.left, tile_width);
  const float y = gap(halo.middle[1], tile.top, tile_height);
  return x * x + y * y < halo.radius * halo.radius;
}

inline void add_halo(const Halo& halo, const Tile& tile, ColorBuffer& light) {
  const Floats per_core = all(1 / (halo.core * halo.core));
  const Floats per_radius = all(1 / (halo.radius * halo.radius));
  for (int row = 0; row < tile_height; ++row) {
    const float y = static_cast<float>(tile.top + row) + 0.5F - halo.middle[1];
    if (std::abs(y) >= halo.radius) continue;
    for (int column = 0; column < tile_width; column += lanes) {
      const Floats x = to_floats(counting_from(tile.left + column)) + all(0.5F - halo.middle[0]);
      const Floats square = x * x + all(y * y);
      const Floats spread = all(1.0F) + square * per_core;
      const Floats window = hn::Max(all(1.0F) - square * per_radius, all(0.0F));
      const Floats share = window * window * window / (spread * hn::Sqrt(spread));
      const int pixel = row * tile_width + column;
      light.set(pixel, light[pixel] + scaled(all(halo.color), share));
    }
  }
}

/// Light that is added fades into white and keeps its hue. Clipped, it would draw a ring where each
/// of red, green and blue fills.
HWY_INLINE Colors brightened(const Colors& under, const Colors& added) {
  const auto faded = [](Floats from, Floats more) HWY_ATTR {
    const Floats room = all(1.0F) - from;
    return from + room * more / hn::Sqrt(room * room + more * more + all(1e-20F));
  };
  return with_hue_of(under + added, {faded(under.red, added.red), faded(under.green, added.green),
                                     faded(under.blue, added.blue)});
}

void add_halos_to_tile(std::span<const Halo> halos, const Tile& tile, const Canvas& canvas) {
  const auto reaches = [&](const Halo& halo) { return reaches_tile(halo, tile); };
  if (std::ranges::none_of(halos, reaches)) return;
  ColorBuffer light;
  for (int pixel = 0; pixel < tile_pixels; pixel += lanes) light.set(pixel, all(black));
  for (const Halo& halo : halos) {
    if (reaches(halo)) add_halo(halo, tile, light);
  }
  const auto bytes = static_cast<std::size_t>(canvas.size.width) * sizeof(Pixel);
  alignas(64) std::array<std::int32_t, tile_width> pixels{};
  for (int row = 0; row < canvas.size.height; ++row) {
    std::memcpy(pixels.data(), canvas.row(row), bytes);
    for (int column = 0; column < tile_width; column += lanes) {
      const Colors under = unpacked(hn::Load(ints, pixels.data() + column));
      const Colors sum = brightened(under * under, light[row * tile_width + column]);
      hn::Store(packed({hn::Sqrt(sum.red), hn::Sqrt(sum.green), hn::Sqrt(sum.blue)}), ints,
                pixels.data() + column);
    }
    std::memcpy(canvas.row(row), pixels.data(), bytes);
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crashreel::raster {

HWY_EXPORT(add_halos_to_tile);

void add_halos(const Glare& glare, const Tile& tile, const Canvas& canvas) {
  if (glare.bands.empty()) return;
  const auto band = static_cast<std::size_t>(tile.top / tile_height);
  HWY_DYNAMIC_DISPATCH(add_halos_to_tile)(glare.bands[band], tile, canvas);
}

}  // namespace crashreel::raster
#endif
