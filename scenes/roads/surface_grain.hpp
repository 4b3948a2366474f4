#pragma once

// The fine pattern of each kind of surface, as a small square that repeats.

#include <cstddef>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

inline constexpr int surface_side_bits = 9;
inline constexpr int surface_side = 1 << surface_side_bits;
inline constexpr double surface_texel = 0.008;  ///< In metres.

/// The index of a texel in a square that repeats. Its side is a power of two.
inline std::size_t repeated_texel(int x, int y, int side) {
  return static_cast<std::size_t>(std::ptrdiff_t{y & (side - 1)} * side + (x & (side - 1)));
}

/// A texel is brighter than its surface's colour by the share `field[i] - mean`.
struct SurfaceGrain {
  std::vector<float> field{};
  float mean = 0;
};

/// It is the same on every call, and takes a few milliseconds.
SurfaceGrain grain_of(SurfaceKind kind);

/// The grain in one colour, for a mesh. It covers `surface_side * surface_texel` metres.
Texture grain_texture(const SurfaceGrain& grain, Color color);

}  // namespace crashreel
