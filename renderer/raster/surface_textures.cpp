#include "crashreel/renderer/raster/surface_textures.hpp"

#include <algorithm>

namespace crashreel::raster {
namespace {

// With a tent of four texels each way, which leaves much less to crawl than a box of two does.
std::vector<float> halved_field(const std::vector<float>& field, int side) {
  const int half = side / 2;
  std::vector<float> coarser(field.size() / 4);
  for (int y = 0; y < half; ++y) {
    for (int x = 0; x < half; ++x) {
      const auto row = [&](int down) {
        const auto at = [&](int right) {
          return field[repeated_texel(2 * x + right, 2 * y + down, side)];
        };
        return at(-1) + 3 * (at(0) + at(1)) + at(2);
      };
      coarser[repeated_texel(x, y, half)] = (row(-1) + 3 * (row(0) + row(1)) + row(2)) / 64;
    }
  }
  return coarser;
}

std::vector<std::int32_t> packed_field(const std::vector<float>& field, int side, float mean) {
  std::vector<std::uint8_t> bytes(field.size());
  std::ranges::transform(field, bytes.begin(), [&](float value) {
    return static_cast<std::uint8_t>(std::clamp(128.5F + 256 * (value - mean), 0.0F, 255.0F));
  });
  std::vector<std::int32_t> words(field.size());
  for (int y = 0; y < side; ++y) {
    for (int x = 0; x < side; ++x) {
      const auto at = [&](int right, int down) -> std::uint32_t {
        return bytes[repeated_texel(x + right, y + down, side)];
      };
      words[repeated_texel(x, y, side)] =
          static_cast<std::int32_t>(at(0, 0) | at(1, 0) << 8U | at(0, 1) << 16U | at(1, 1) << 24U);
    }
  }
  return words;
}

SurfaceTexture texture_from(SurfaceKind kind) {
  auto [field, mean] = grain_of(kind);
  SurfaceTexture texture;
  int side = surface_side;
  for (std::vector<std::int32_t>& level : texture) {
    level = packed_field(field, side, mean);
    field = halved_field(field, side);
    side /= 2;
  }
  return texture;
}

template <SurfaceKind kind>
const SurfaceTexture* texture_made_once() {
  static const SurfaceTexture texture = texture_from(kind);
  return &texture;
}

}  // namespace

const SurfaceTexture* texture_of(SurfaceKind kind) {
  switch (kind) {
    case SurfaceKind::asphalt:
    case SurfaceKind::paint:
      return texture_made_once<SurfaceKind::asphalt>();
    case SurfaceKind::concrete:
      return texture_made_once<SurfaceKind::concrete>();
    case SurfaceKind::gravel:
      return texture_made_once<SurfaceKind::gravel>();
    case SurfaceKind::soil:
      return texture_made_once<SurfaceKind::soil>();
    case SurfaceKind::grass:
      return texture_made_once<SurfaceKind::grass>();
    case SurfaceKind::water:
      return texture_made_once<SurfaceKind::water>();
    case SurfaceKind::plain:
      break;
  }
  return nullptr;
}

}  // namespace crashreel::raster
