#include <fmt/format.h>
#include <hwy/contrib/sort/vqsort.h>
#include <tbb/enumerable_thread_specific.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <map>
#include <unordered_map>
#include <utility>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace cloud_grid {

// A chunk's points as they arrive. Its pages are no larger than blocks, which reuse their memory.
struct ChunkPages {
  std::vector<Packed> open{};
  std::vector<std::vector<Packed>> full{};

  void add(Packed point) {
    if (open.size() == CloudBlock::block_points) {
      full.push_back(std::exchange(open, {}));
      open.reserve(CloudBlock::block_points);
    }
    open.push_back(point);
  }
};

struct ChunkHash {
  std::size_t operator()(const Index& chunk) const {
    return static_cast<std::uint32_t>(chunk[0]) * 0x9e3779b1U +
           static_cast<std::uint32_t>(chunk[1]) * 0x85ebca77U +
           static_cast<std::uint32_t>(chunk[2]) * 0xc2b2ae3dU;
  }
};

// What one thread has added.
class ChunkStore {
 public:
  std::unordered_map<Index, ChunkPages, ChunkHash> chunks;

  ChunkPages& pages_of(const Index& chunk) {
    auto& [index, pages] = recent_[ChunkHash{}(chunk) >> (32 - recent_bits)];
    if (pages == nullptr || index[0] != chunk[0] || index[1] != chunk[1] || index[2] != chunk[2]) {
      index = chunk;
      pages = &chunks[chunk];
    }
    return *pages;
  }

 private:
  static constexpr unsigned recent_bits = 13;
  std::vector<std::pair<Index, ChunkPages*>> recent_{1U << recent_bits};
};

}  // namespace cloud_grid

namespace {

using cloud_grid::ChunkPages;
using cloud_grid::ChunkStore;
using cloud_grid::Packed;

CloudBlock block_of(const cloud_grid::Index& chunk, std::span<const Packed> points) {
  // Each axis's bits of a Morton code are in the same order as its coordinate.
  constexpr Packed x_bits = cloud_grid::spread_bits(4095) << cloud_grid::code_shift;
  std::array<Packed, 3> low{~Packed{0}, ~Packed{0}, ~Packed{0}};
  std::array<Packed, 3> high{};
  for (const Packed point : points) {
    for (unsigned axis = 0; axis < 3; ++axis) {
      low[axis] = std::min(low[axis], point & x_bits << axis);
      high[axis] = std::max(high[axis], point & x_bits << axis);
    }
  }
  const CloudBlock corners{chunk, {}, {low[0] | low[1] | low[2], high[0] | high[1] | high[2]}};
  return {chunk, {corners[0].place, corners[1].place}, {points.begin(), points.end()}};
}

// The points are sorted, and fill a cube of 2^`level` steps.
void split_into_blocks(const cloud_grid::Index& chunk, std::span<const Packed> points, int level,
                       std::vector<CloudBlock>& blocks) {
  if (points.size() <= CloudBlock::block_points || level == 2)
    return blocks.push_back(block_of(chunk, points));
  while (!points.empty()) {
    const unsigned octant = cloud_grid::octant_of(points.front(), level);
    const auto end = std::ranges::partition_point(
        points, [&](Packed point) { return cloud_grid::octant_of(point, level) == octant; });
    split_into_blocks(chunk, {points.begin(), end}, level - 1, blocks);
    points = {end, points.end()};
  }
}

void take_pages(std::span<ChunkPages* const> parts, std::vector<Packed>& points) {
  points.clear();
  for (ChunkPages* part : parts) {
    points.insert(points.end(), part->open.begin(), part->open.end());
    for (const auto& page : part->full) points.insert(points.end(), page.begin(), page.end());
    *part = {};
  }
}

}  // namespace

struct CloudBuilder::Stores : tbb::enumerable_thread_specific<ChunkStore> {};

CloudBuilder::CloudBuilder() : stores_(std::make_unique<Stores>()) {}
CloudBuilder::~CloudBuilder() = default;

void CloudBuilder::add(std::span<const CloudPoint> points) {
  static constexpr auto spread = [] {
    std::array<std::uint64_t, cloud_grid::chunk_steps> table{};
    for (std::size_t i = 0; i < table.size(); ++i) table[i] = cloud_grid::spread_bits(i);
    return table;
  }();
  // It makes every coordinate positive, so that truncation rounds down.
  constexpr std::int64_t bias = std::int64_t{1} << 40;
  ChunkStore& store = stores_->local();
  for (const CloudPoint& point : points) {
    cloud_grid::Index chunk{};
    std::uint64_t code = 0;
    for (unsigned axis = 0; axis < 3; ++axis) {
      const double coordinate = point.place[axis];
      if (!(std::abs(coordinate) <= largest_coordinate)) {
        throw Error(fmt::format("a scanned point has the coordinate {} m, and the limit is {} m",
                                coordinate, largest_coordinate),
                    "Check the scan's `units`.");
      }
      const std::int64_t steps = static_cast<std::int64_t>(coordinate / cloud_grid::step +
                                                           (static_cast<double>(bias) + 0.5)) -
                                 bias + cloud_grid::offset_steps;
      chunk[axis] = static_cast<std::int32_t>(steps >> cloud_grid::chunk_bits);
      code |= spread[static_cast<std::size_t>(steps & (cloud_grid::chunk_steps - 1))] << axis;
    }
    store.pages_of(chunk).add(code << cloud_grid::code_shift |
                              static_cast<Packed>(point.kind) << 24U | (point.color & 0xffffffU));
  }
}

std::shared_ptr<const Cloud> CloudBuilder::finish(
    CloudFacts facts, const std::function<std::uint32_t(const CloudPoint&)>& recolor) {
  using Parts = std::vector<ChunkPages*>;
  std::map<cloud_grid::Index, Parts, decltype(&cloud_grid::comes_before)> ordered(
      &cloud_grid::comes_before);
  for (ChunkStore& store : *stores_) {
    for (auto& [chunk, pages] : store.chunks) ordered[chunk].push_back(&pages);
  }
  const std::vector<std::pair<cloud_grid::Index, Parts>> chunks(ordered.begin(), ordered.end());
  std::vector<std::vector<CloudBlock>> split(chunks.size());
  tbb::enumerable_thread_specific<CloudBlock> wholes;
  tbb::enumerable_thread_specific<hwy::Sorter> sorters;
  tbb::parallel_for(std::size_t{0}, chunks.size(), [&](std::size_t i) {
    CloudBlock& whole = wholes.local();
    whole.chunk = chunks[i].first;
    take_pages(chunks[i].second, whole.points);
    for (std::size_t k = 0; recolor && k < whole.size(); ++k)
      whole.points[k] = (whole.points[k] & ~Packed{0xffffff}) | (recolor(whole[k]) & 0xffffffU);
    sorters.local()(whole.points.data(), whole.size(), hwy::SortAscending());
    split_into_blocks(whole.chunk, whole.points, cloud_grid::chunk_bits, split[i]);
  });
  stores_->clear();
  std::size_t count = 0;
  for (const auto& some : split) count += some.size();
  // A growing vector would copy the points, since Eigen's boxes do not promise to move safely.
  std::vector<CloudBlock> blocks;
  blocks.reserve(count);
  for (auto& some : split) std::ranges::move(some, std::back_inserter(blocks));
  return std::make_shared<const Cloud>(std::move(blocks), std::move(facts));
}

}  // namespace crashreel
