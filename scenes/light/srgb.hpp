#pragma once

// Colours are stored and shown in sRGB, but light adds and multiplies in linear values.

#include <Eigen/Core>
#include <algorithm>
#include <cmath>

#include "crashreel/scenes/image.hpp"

namespace crashreel {

/// Linear red, green and blue, with sRGB's primaries: a reflectance, or an amount of light.
using Rgb = Eigen::Array3f;

inline float to_linear(float encoded) {
  return encoded <= 0.04045F ? encoded / 12.92F : std::pow((encoded + 0.055F) / 1.055F, 2.4F);
}

/// Clamps to the range from 0 to 1.
inline float to_srgb(float linear) {
  const float value = std::clamp(linear, 0.0F, 1.0F);
  return value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
}

inline Rgb to_linear(Color color) {
  return {to_linear(color.red), to_linear(color.green), to_linear(color.blue)};
}

inline Color to_srgb(const Rgb& linear) {
  return {to_srgb(linear[0]), to_srgb(linear[1]), to_srgb(linear[2])};
}

/// The photometric amount of a coloured light, in the same unit: lux, candelas or cd/m².
inline float luminance_of(const Rgb& light) {
  return 0.2126F * light[0] + 0.7152F * light[1] + 0.0722F * light[2];
}

}  // namespace crashreel
