#pragma once

// The scanned ground as a photograph from above. It is a quadtree of square pages, each as fine as
// its points allow, so its memory follows the points and not the area around them.

#include <array>
#include <cstdint>
#include <map>
#include <memory>
#include <span>
#include <vector>

#include "crashreel/renderer/clouds/ground_points.hpp"

namespace crashreel::clouds {

/// A texel of level n is 2^n times the finest. Texels lie at the corners of a grid that starts at
/// the scans' own, so neighbouring pages both hold the row that they share.
struct PhotoPage {
  static constexpr int bits = 7;
  static constexpr int side = 1 << bits;
  static constexpr int stride = side + 1;
  static constexpr int top_level = 10;
  static constexpr int finest_bits = 4;  ///< The finest texel is 2^4 steps, or 16 mm.

  int level = 0;
  std::int32_t x = 0;  ///< In pages of its level.
  std::int32_t y = 0;
  /// Premultiplied. Alpha falls to 0 where no point is near.
  std::vector<Pixel> texels{};
  std::array<std::unique_ptr<PhotoPage>, 4> children{};  ///< 1 for x and 2 for y.
  bool fills_gaps = true;  ///< It is fine enough to be shown where it has no child.

  static constexpr double texel_size(int level) {
    return cloud_grid::step * (1 << (finest_bits + level));
  }
  /// A coordinate in the finest texels.
  static constexpr double texels_of(double metres) {
    return (metres - cloud_grid::metres(0, 0)) / texel_size(0);
  }
};

class GroundPhoto {
 public:
  explicit GroundPhoto(std::span<const Selection> points);

  /// With the margin that gaps are filled over. It is empty if there are no points.
  [[nodiscard]] const Box2& bounds() const { return bounds_; }
  /// The page of a level, or else the finest above it. Null where nothing was scanned.
  [[nodiscard]] const PhotoPage* page_at(int level, std::int32_t x, std::int32_t y) const;
  /// The colour at a place, blended over about `width` metres.
  [[nodiscard]] Pixel color_at(const Vec2& place, double width) const;

 private:
  Box2 bounds_;
  std::map<std::pair<std::int32_t, std::int32_t>, std::unique_ptr<PhotoPage>> tops_;
};

}  // namespace crashreel::clouds
