#include "crashreel/scenes/clouds/cloud.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crashreel {

constexpr std::array<std::uint64_t, 4096> cloud_grid::morton_parts = [] {
  std::array<std::uint64_t, 4096> parts{};
  for (unsigned bit = 0; bit < 12; ++bit) {
    for (unsigned code = 0; code < 1U << bit; ++code)
      parts[code | 1U << bit] = parts[code] | std::uint64_t{1} << (bit % 3 * 16 + bit / 3);
  }
  return parts;
}();

double CloudBlock::spacing() const {
  Vec3 sides = bounds.sizes();
  std::ranges::sort(sides);
  const auto count = static_cast<double>(size());
  return std::max(std::sqrt(sides[2] * sides[1] / count), sides[2] / count);
}

Cloud::Cloud(std::vector<CloudBlock> blocks, CloudFacts facts)
    : blocks_(std::move(blocks)),
      boxes_(2 * std::bit_ceil(blocks_.size())),
      facts_(std::move(facts)) {
  const std::size_t leaves = boxes_.size() / 2;
  for (std::size_t i = 0; i < blocks_.size(); ++i) {
    boxes_[leaves + i] = blocks_[i].bounds;
    size_ += blocks_[i].size();
  }
  for (std::size_t i = leaves - 1; i > 0; --i) boxes_[i] = boxes_[2 * i].merged(boxes_[2 * i + 1]);
}

std::vector<const CloudBlock*> Cloud::blocks_where(
    const std::function<bool(const Box3&)>& passes) const {
  const std::size_t leaves = boxes_.size() / 2;
  std::vector<const CloudBlock*> found;
  for (std::vector<std::size_t> waiting{1}; !waiting.empty();) {
    const std::size_t i = waiting.back();
    waiting.pop_back();
    if (boxes_[i].isEmpty() || !passes(boxes_[i])) continue;
    if (i >= leaves) {
      found.push_back(&blocks_[i - leaves]);
    } else {
      waiting.insert(waiting.end(), {2 * i + 1, 2 * i});
    }
  }
  return found;
}

std::vector<const CloudBlock*> Cloud::blocks_in(const Box3& box) const {
  return blocks_where([&](const Box3& bounds) { return bounds.intersects(box); });
}

std::vector<const CloudBlock*> Cloud::blocks_along(const Vec3& from, const Vec3& to,
                                                   double radius) const {
  const Vec3 half = (to - from) / 2;
  // The separating axes of a box and a segment.
  return blocks_where([&](const Box3& bounds) {
    const Vec3 reach = bounds.sizes() / 2 + Vec3::Constant(radius);
    const Vec3 apart = from + half - bounds.center();
    const Vec3 size = half.cwiseAbs();
    const Vec3 across(reach.y() * size.z() + reach.z() * size.y(),
                      reach.z() * size.x() + reach.x() * size.z(),
                      reach.x() * size.y() + reach.y() * size.x());
    return (apart.cwiseAbs() - reach - size).maxCoeff() <= 0 &&
           (apart.cross(half).cwiseAbs() - across).maxCoeff() <= 0;
  });
}

}  // namespace crashreel
