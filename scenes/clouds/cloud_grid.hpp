#pragma once

// The grid that a scan's points are rounded to, and how each is packed. Space is cut into chunks,
// which are cubes of 4 m, and each chunk into steps of 1/1024 m.

#include <array>
#include <cstdint>

namespace crashreel::cloud_grid {

using Index = std::array<std::int32_t, 3>;

/// From the top: 36 bits of Morton code within the chunk, 4 of class and 24 of colour.
using Packed = std::uint64_t;

inline constexpr int chunk_bits = 12;
inline constexpr int chunk_steps = 1 << chunk_bits;
inline constexpr int code_shift = 28;
inline constexpr double step = 1.0 / 1024;
/// The grid starts this many steps below zero. It is 010101010101 in binary, so that a floor or a
/// wall at a round coordinate is not split between two layers of cubes of any size.
inline constexpr int offset_steps = 0x555;

constexpr double metres(std::int32_t chunk, std::int32_t steps) {
  return static_cast<double>(std::int64_t{chunk} * chunk_steps + steps - offset_steps) * step;
}

/// Puts two zeros before each of the low 21 bits.
constexpr std::uint64_t spread_bits(std::uint64_t bits) {
  bits = (bits | bits << 32U) & 0x001f00000000ffffU;
  bits = (bits | bits << 16U) & 0x001f0000ff0000ffU;
  bits = (bits | bits << 8U) & 0x100f00f00f00f00fU;
  bits = (bits | bits << 4U) & 0x10c30c30c30c30c3U;
  return (bits | bits << 2U) & 0x1249249249249249U;
}

/// For twelve bits of a Morton code, its four bits of x, y and z, sixteen bits apart.
extern const std::array<std::uint64_t, 4096> morton_parts;

/// A point's steps within its chunk, with x in the low 16 bits, then y, then z.
inline std::uint64_t joined_steps_of(Packed point) {
  return morton_parts[point >> code_shift & 4095U] |
         morton_parts[point >> (code_shift + 12) & 4095U] << 4U |
         morton_parts[point >> (code_shift + 24)] << 8U;
}

inline Index steps_of(Packed point) {
  const std::uint64_t joined = joined_steps_of(point);
  return {static_cast<std::int32_t>(joined & 0xffffU),
          static_cast<std::int32_t>(joined >> 16U & 0xffffU),
          static_cast<std::int32_t>(joined >> 32U)};
}

constexpr std::uint32_t color_of(Packed point) { return point & 0xffffffU; }
constexpr std::uint8_t class_of(Packed point) { return point >> 24U & 15U; }

/// Which eighth of a cube of 2^`level` steps a point is in: 1 for x, 2 for y and 4 for z.
constexpr unsigned octant_of(Packed point, int level) {
  return point >> (code_shift + 3 * (level - 1)) & 7U;
}

/// Whether one chunk comes before another in Morton order.
constexpr bool comes_before(const Index& a, const Index& b) {
  std::size_t axis = 2;
  auto highest = static_cast<std::uint32_t>(a[2] ^ b[2]);
  for (const std::size_t other : {1U, 0U}) {
    const auto differing = static_cast<std::uint32_t>(a[other] ^ b[other]);
    if (highest < differing && highest < (highest ^ differing)) {
      axis = other;
      highest = differing;
    }
  }
  return a[axis] < b[axis];
}

}  // namespace crashreel::cloud_grid
