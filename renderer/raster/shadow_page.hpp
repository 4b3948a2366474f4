#pragma once

// A rectangle of a shadow map. The sun's shadows and those of lamps are all made of these.

#include <Eigen/Core>
#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel::raster {

/// x and y are in texels, with whole numbers at their middles. z grows toward the light.
using PageTriangle = std::array<Eigen::Vector3f, 3>;

enum class Sunlight : std::uint8_t { all_lit, mixed, all_dark };

/// Each texel is sampled four times. It keeps the nearest and the farthest depth, and how many
/// samples lie with the nearest, so that edges are smooth and a thin pole fades without breaking.
struct ShadowPage {
  static constexpr int block_side = 8;
  /// Depths are codes from 1 to this. 0 means that nothing is there.
  static constexpr int last_code = 0x7fff;
  static constexpr int coarse_step = 32;

  Size size{};  ///< Multiples of 16 across, and of `block_side` down.
  float base = 0;
  float codes_per_unit = 0;
  /// The nearest depth << 17 | the farthest << 2 | the samples with the nearest, less one.
  std::vector<std::int32_t> texels{};
  /// All that most lookups need of the two by two texels from each: the nearest depth << 22 | the
  /// farthest that is not empty << 12, both in `coarse_step`s | three bits of cover for each.
  std::vector<std::int32_t> quads{};
  /// The nearest depth << 16 | the farthest, of each block with the row and column that follow it.
  /// The nearest also counts triangles that are too thin to be sampled.
  std::vector<std::int32_t> blocks{};

  [[nodiscard]] bool empty() const { return texels.empty(); }
  [[nodiscard]] float code_of(float depth) const { return (depth - base) * codes_per_unit; }
  /// The light in the part of a box that is on the page. The box is in a `PageTriangle`'s
  /// coordinates, and is all dark only if it lies `dark_margin` behind what shades it.
  [[nodiscard]] Sunlight light_in(const Box3& box, double dark_margin) const;
};

/// Either winding will do. The page is empty if there are no triangles.
ShadowPage draw_shadow_page(Size size, std::span<const PageTriangle> triangles);

}  // namespace crashreel::raster
