#include "crashreel/renderer/clouds/sorted_points.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

namespace crashreel::clouds {

using cloud_grid::chunk_bits;
using cloud_grid::Index;
using cloud_grid::Packed;

namespace {

// Returns how many there were.
template <class Visit>
std::uint32_t for_each_sample(PointRun run, const Visit& visit) {
  constexpr std::uint32_t most_samples = 32;
  const std::uint32_t count = std::min(run.size(), most_samples);
  const std::uint64_t stride = std::max(run.size(), most_samples);
  for (std::uint32_t i = 0; i < count; ++i)
    visit(static_cast<std::uint32_t>(run.begin + (i * stride + stride / 2) / most_samples));
  return count;
}

}  // namespace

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

Eigen::Vector3f SortedPoints::place_in_cube(std::uint32_t point, int level) const {
  const Index steps = cloud_grid::steps_of(points_[point]);
  const Index& chunk = chunk_of(point);
  const std::int64_t width = std::int64_t{1} << level;
  const auto along = [&](std::size_t axis) {
    return static_cast<float>(((std::int64_t{chunk[axis]} << chunk_bits) + steps[axis]) &
                              (width - 1));
  };
  return Eigen::Vector3f(along(0), along(1), along(2)) / static_cast<float>(width);
}

RunSummary SortedPoints::summary(PointRun run, int level) const {
  // Sums of three parts are kept in one word, with 16 bits for each.
  constexpr std::uint64_t each_part = 0x100010001;
  const bool small = level < chunk_bits;
  const std::uint64_t mask = small ? ((std::uint64_t{1} << level) - 1) * each_part : 0;
  std::uint64_t steps = 0;
  std::uint64_t colors = 0;
  Eigen::Vector3f places = Eigen::Vector3f::Zero();
  const std::uint32_t count = for_each_sample(run, [&](std::uint32_t index) {
    const Packed point = points_[index];
    steps += cloud_grid::joined_steps_of(point) & mask;
    colors += (point & 0xff00ffU) | (point & 0xff00U) << 24U;
    if (!small) places += place_in_cube(index, level);
  });
  const float share = 1 / static_cast<float>(count);
  const auto mean = [&](std::uint64_t sums, unsigned part) {
    return static_cast<float>(static_cast<int>(sums >> 16 * part & 0xffffU)) * share;
  };
  const auto level_of = [&](unsigned part) {
    return static_cast<std::uint32_t>(mean(colors, part) + 0.499F);
  };
  const float unit = 1 / static_cast<float>((mask & 0xffffU) + 1);
  return {small
              ? Eigen::Vector3f(mean(steps, 0) * unit, mean(steps, 1) * unit, mean(steps, 2) * unit)
              : Eigen::Vector3f(places * share),
          level_of(1) << 16U | level_of(2) << 8U | level_of(0),
          static_cast<PointClass>(cloud_grid::class_of(points_[run.begin + run.size() / 2]))};
}

float SortedPoints::spread(PointRun run, int level) const {
  const Eigen::Vector3f centroid = summary(run, level).centroid;
  float squares = 0;
  const std::uint32_t count = for_each_sample(run, [&](std::uint32_t index) {
    squares += (place_in_cube(index, level) - centroid).squaredNorm();
  });
  return std::sqrt(squares / static_cast<float>(count));
}

}  // namespace crashreel::clouds
