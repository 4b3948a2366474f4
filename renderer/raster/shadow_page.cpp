#include "crashreel/renderer/raster/shadow_page.hpp"

#include <algorithm>

namespace crashreel::raster {

Sunlight ShadowPage::light_in(const Box3& box, double dark_margin) const {
  const Eigen::Array2d last_texel(size.width - 1, size.height - 1);
  const Eigen::Array2d low = box.min().head<2>();
  const Eigen::Array2d high = box.max().head<2>();
  if (empty() || (high < 0).any() || (low > last_texel).any()) return Sunlight::all_lit;
  const Eigen::Array2i first = low.max(0).cast<int>() / block_side;
  const Eigen::Array2i last = high.min(last_texel).cast<int>() / block_side;
  int nearest = 0;
  int farthest = last_code;
  for (int row = first.y(); row <= last.y(); ++row) {
    const std::int32_t* const own = blocks.data() + std::ptrdiff_t{row} * (size.width / block_side);
    for (int column = first.x(); column <= last.x(); ++column) {
      nearest = std::max(nearest, own[column] >> 16);
      farthest = std::min(farthest, own[column] & last_code);
    }
  }
  const auto is_over = [&](int code, double depth) {
    return static_cast<float>(code) > std::max(code_of(static_cast<float>(depth)), 0.0F);
  };
  if (!is_over(nearest, box.min().z())) return Sunlight::all_lit;
  return is_over(farthest, box.max().z() + dark_margin) ? Sunlight::all_dark : Sunlight::mixed;
}

}  // namespace crashreel::raster
