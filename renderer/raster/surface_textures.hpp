#pragma once

// The fine texture of each kind of ground: a small square that repeats, made on first use.

#include <array>
#include <cstdint>
#include <vector>

#include "crashreel/scenes/roads/surface_grain.hpp"

namespace crashreel::raster {

/// Past the last level a texture is flat, so distant ground pays nothing for it.
inline constexpr int surface_levels = 5;

/// Mip levels of the change in brightness, whose mean is 0. A word holds a texel and its
/// neighbours to the right, below and both, from the lowest byte up, so one load blends them.
/// A byte of 128 + n stands for n / 256 of the surface's colour.
using SurfaceTexture = std::array<std::vector<std::int32_t>, surface_levels>;

/// Null for a plain surface.
const SurfaceTexture* texture_of(SurfaceKind kind);

}  // namespace crashreel::raster
