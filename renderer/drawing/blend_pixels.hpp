#pragma once

#include <cstdint>

#include "crashreel/scenes/image.hpp"

namespace crashreel {

/// `from` at 0, and `to` at 256.
inline Pixel blend_pixels(Pixel from, Pixel to, std::uint32_t share) {
  constexpr std::uint32_t even = 0x00ff00ff;
  const auto pair = [&](unsigned shift) {
    return ((from >> shift & even) * (256 - share) + (to >> shift & even) * share + 0x00800080) >>
               8U &
           even;
  };
  return pair(0) | pair(8) << 8U;
}

}  // namespace crashreel
