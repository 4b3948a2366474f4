#include "crashreel/renderer/clouds/sorted_points.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <ranges>

namespace crashreel::clouds {

using cloud_grid::chunk_bits;
using cloud_grid::Index;
using cloud_grid::Packed;

SortedPoints::SortedPoints(std::span<const Selection> selections)
    : origin_(selections.front().block->chunk) {
  for (const Selection& selection : selections) {
    for (std::size_t axis = 0; axis < 3; ++axis)
      origin_[axis] = std::min(origin_[axis], selection.block->chunk[axis]);
  }
  std::vector<std::pair<Index, const Selection*>> order;
  for (const Selection& selection : selections) {
    const Index& chunk = selection.block->chunk;
    const Index index{chunk[0] - origin_[0], chunk[1] - origin_[1], chunk[2] - origin_[2]};
    const auto bits = static_cast<unsigned>(index[0] | index[1] | index[2]);
    top_level_ = std::max(top_level_, chunk_bits + static_cast<int>(std::bit_width(bits)));
    order.emplace_back(index, &selection);
  }
  std::ranges::stable_sort(order, cloud_grid::comes_before, &decltype(order)::value_type::first);

  std::vector<std::size_t> first_selection;
  std::uint32_t count = 0;
  for (std::size_t i = 0; i < order.size(); ++i) {
    if (i == 0 || order[i].first != order[i - 1].first) {
      chunks_.push_back({order[i].first});
      first_selection.push_back(i);
    }
    chunks_.back().end = count += static_cast<std::uint32_t>(order[i].second->count);
  }
  first_selection.push_back(order.size());

  points_ = std::make_unique_for_overwrite<Packed[]>(count);
  tbb::parallel_for(std::size_t{0}, chunks_.size(), [&](std::size_t chunk) {
    Packed* const begin = points_.get() + (chunk == 0 ? 0 : chunks_[chunk - 1].end);
    Packed* end = begin;
    for (std::size_t i = first_selection[chunk]; i < first_selection[chunk + 1]; ++i) {
      const auto& [block, chosen, chosen_count] = *order[i].second;
      if (chosen_count == block->size()) {
        end = std::ranges::copy(block->points, end).out;
        continue;
      }
      for (std::size_t k = 0; k < block->size(); ++k) {
        if (chosen[k]) *end++ = block->points[k];
      }
    }
    // Only scans that share a chunk are out of order.
    if (!std::is_sorted(begin, end)) std::sort(begin, end);
  });
}

Vec3 SortedPoints::corner() const {
  return {cloud_grid::metres(origin_[0], 0), cloud_grid::metres(origin_[1], 0),
          cloud_grid::metres(origin_[2], 0)};
}

const Index& SortedPoints::chunk_of(std::uint32_t point) const {
  return std::ranges::upper_bound(chunks_, point, {}, &Chunk::end)->index;
}

std::pair<PointRun, unsigned> SortedPoints::first_eighth(PointRun run, int level) const {
  const auto octant_at = [&](std::uint32_t point) {
    if (level <= chunk_bits) return cloud_grid::octant_of(points_[point], level);
    const Index& chunk = chunk_of(point);
    const int bit = level - chunk_bits - 1;
    return static_cast<unsigned>((chunk[0] >> bit & 1) | (chunk[1] >> bit & 1) << 1 |
                                 (chunk[2] >> bit & 1) << 2);
  };
  const unsigned octant = octant_at(run.begin);
  std::uint32_t low = run.begin + 1;
  std::uint32_t high = run.end;
  while (high - low > 8) {
    const std::uint32_t middle = low + (high - low) / 2;
    (octant_at(middle) == octant ? low : high) = middle;
  }
  while (low < high && octant_at(low) == octant) ++low;
  return {{run.begin, low}, octant};
}

RunSummary SortedPoints::summary(PointRun run, int level) const {
  constexpr std::uint32_t most_samples = 32;
  const std::uint32_t count = std::min(run.size(), most_samples);
  const std::uint64_t stride = count < most_samples ? most_samples : run.size();
  const std::int64_t mask = (std::int64_t{1} << level) - 1;
  const float unit = 1 / static_cast<float>(mask + 1);
  std::array<float, 3> sum{};
  float squares = 0;
  std::uint32_t red_blue = 0;
  std::uint32_t green = 0;
  for (std::uint32_t i = 0; i < count; ++i) {
    const auto index =
        static_cast<std::uint32_t>(run.begin + (i * stride + stride / 2) / most_samples);
    const Packed point = points_[index];
    const Index steps = cloud_grid::steps_of(point);
    const Index chunk = level > chunk_bits ? chunk_of(index) : Index{};
    for (std::size_t axis = 0; axis < 3; ++axis) {
      const std::int64_t whole = (std::int64_t{chunk[axis]} << chunk_bits) + steps[axis];
      const float within = static_cast<float>(whole & mask) * unit;
      sum[axis] += within;
      squares += within * within;
    }
    red_blue += cloud_grid::color_of(point) & 0xff00ffU;
    green += cloud_grid::color_of(point) >> 8U & 255U;
  }
  const float share = 1 / static_cast<float>(count);
  const auto mean = [&](std::uint32_t total) {
    return static_cast<std::uint32_t>(static_cast<float>(total + count / 2) * share + 1e-3F);
  };
  const Eigen::Vector3f centroid(sum[0] * share, sum[1] * share, sum[2] * share);
  return {centroid, std::max(squares * share - centroid.squaredNorm(), 0.0F),
          mean(red_blue >> 16U) << 16U | mean(green) << 8U | mean(red_blue & 0xffffU),
          static_cast<PointClass>(cloud_grid::class_of(points_[run.begin + run.size() / 2]))};
}

}  // namespace crashreel::clouds
