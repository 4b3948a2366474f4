#pragma once

// A picture that is wrapped on a mesh. Texture coordinates run from (0, 0) at its top left corner
// to (1, 1) at its bottom right, so the centre of a level's first pixel is at half a pixel.
//
// A face whose material has a texture shows that texture alone: any tint, and any transform of its
// coordinates, was applied on reading.

#include <array>
#include <cstdint>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// What lies beyond a texture's edge.
enum class Wrap : std::uint8_t { repeat, clamp, mirror };

/// The longest side of a texture, in pixels. All its levels can then be indexed in 31 bits.
inline constexpr int max_texture_side = 16384;

struct TextureLevel {
  std::int32_t start = 0;  ///< Pixel (x, y) is at `start + y * width + x`.
  std::int32_t width = 0;
  std::int32_t height = 0;
};

struct Texture {
  /// Every level in turn, as 0xaarrggbb in sRGB. The colours are not premultiplied by alpha.
  std::vector<Pixel> pixels{};
  /// Mip levels. Each has half the sides of the one before, rounded down, and the last is 1 by 1.
  std::vector<TextureLevel> levels{};
  std::array<Wrap, 2> wrap{};  ///< Across, then down.
  bool cut_out = false;  ///< There is a hole where alpha is under 128. If false, it is all 255.
  Color mean{};          ///< Of all that is not a hole.
  /// Its file could not be read, which pictures must say. No face shows it.
  bool missing = false;
};

/// Builds the mip levels, which are averaged in linear light. `image` is not premultiplied. A pixel
/// whose alpha is under `alpha_cutoff`, from 0 to 1, becomes a hole, and the rest become opaque.
Texture make_texture(Image image, std::array<Wrap, 2> wrap = {}, float alpha_cutoff = 0);

/// The finest mip level that has at most this many pixels, which must be at least 1.
const TextureLevel& finest_level_within(const Texture& texture, int pixels);

/// The pixel of one level that holds these texture coordinates.
Pixel texel_at(const Texture& texture, const Eigen::Vector2f& coordinates, std::size_t level = 0);

/// About the mean of the texture over a triangle, with the share that is not a hole as its alpha.
Pixel mean_over(const Texture& texture, const std::array<Eigen::Vector2f, 3>& corners);

/// The nearest opaque pixel to a colour, and the colour of a pixel whatever its alpha.
Pixel opaque_pixel(Color color);
inline Color color_of_texel(Pixel pixel) { return rgb(pixel & 0xffffffU); }

}  // namespace crashreel
