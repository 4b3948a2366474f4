#pragma once

// The colours that a scan is drawn in. Files do not say whether theirs have 8 or 16 bits, or
// whether the scanner took any at all, so that is settled from the numbers.

#include <bit>
#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel {

struct ScanPalette {
  CloudColoring coloring = CloudColoring::height;
  float to_8_bits = 1;

  bool operator==(const ScanPalette&) const = default;

  /// The point's own colour, or else the top 24 bits of its intensity, for `false_colors`.
  [[nodiscard]] std::uint32_t color_of(const ScanPoint& point) const {
    if (coloring != CloudColoring::own) return std::bit_cast<std::uint32_t>(point.intensity) >> 8U;
    std::uint32_t color = 0;
    for (const float channel : point.color) {
      color = color << 8U |
              static_cast<std::uint32_t>(std::clamp(channel * to_8_bits + 0.5F, 0.0F, 255.0F));
    }
    return color;
  }
};

/// The range of some points' colours and intensities.
struct ScanLevels {
  Eigen::Array4f least = Eigen::Array4f::Constant(HUGE_VALF);
  Eigen::Array4f most = Eigen::Array4f::Constant(-HUGE_VALF);

  void add(std::span<const ScanPoint> points);
  void add(const ScanLevels& other);
  [[nodiscard]] ScanPalette palette() const;
};

/// Greys by intensity, or colours by height, over the range of most of the sampled points. Empty
/// for a scan that has colours of its own.
std::function<std::uint32_t(const CloudPoint&)> false_colors(CloudColoring coloring,
                                                             std::span<const CloudPoint> sample);

}  // namespace crashreel
