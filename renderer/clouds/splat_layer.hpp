#pragma once

#include <array>
#include <cstdint>
#include <vector>

#include "crashreel/renderer/clouds/splat_tree.hpp"
#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel::clouds {

/// The splats that one of the rasteriser's tiles shows, row after row, before they are lit.
struct SplatTile {
  static constexpr int width = 32;
  static constexpr int height = 16;
  static constexpr std::size_t pixels = std::size_t{width} * height;

  /// Of the splat that brought the pixel's cover to a half, or else of the last.
  alignas(64) std::array<float, pixels> inverse_depth;
  /// 0xaarrggbb, not premultiplied. Alpha is the share of the pixel that is covered.
  std::array<std::int32_t, pixels> color;
  /// That splat's axis in world axes, as three signed bytes from the low one up.
  std::array<std::int32_t, pixels> axis;
};

/// The splats of one view.
struct SplatLayer {
  Size size{};
  int columns = 0;
  std::vector<std::uint8_t> covered{};  ///< Whether any splat shows in each tile.
  std::vector<SplatTile> tiles{};       ///< One that is not covered holds nothing of use.

  [[nodiscard]] std::size_t tile_index(int x, int y) const {
    const int index = y / SplatTile::height * columns + x / SplatTile::width;
    return static_cast<std::size_t>(index);
  }

  struct Shown {
    Pixel color = 0;
    float inverse_depth = 0;
  };
  /// Requires a pixel of the picture.
  [[nodiscard]] Shown at(int x, int y) const {
    const std::size_t tile = tile_index(x, y);
    if (covered[tile] == 0) return {};
    const int within = y % SplatTile::height * SplatTile::width + x % SplatTile::width;
    const auto pixel = static_cast<std::size_t>(within);
    return {static_cast<Pixel>(tiles[tile].color[pixel]), tiles[tile].inverse_depth[pixel]};
  }
};

/// Replaces what the layer holds, and keeps its memory. The pixels are the same on any processor
/// and any number of cores.
void draw_splats(const SplatNode& tree, const View& view, Quality quality, SplatLayer& layer);

}  // namespace crashreel::clouds
