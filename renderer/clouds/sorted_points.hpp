#pragma once

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "crashreel/renderer/clouds/ground_points.hpp"

namespace crashreel::clouds {

/// The points of one cube of an octree, which are a run of the sorted points.
struct PointRun {
  std::uint32_t begin = 0;
  std::uint32_t end = 0;

  [[nodiscard]] std::uint32_t size() const { return end - begin; }
};

struct RunSummary {
  Eigen::Vector3f centroid = Eigen::Vector3f::Zero();  ///< From 0 to 1 within the cube.
  std::uint32_t color = 0;
  PointClass kind = PointClass::unclassified;
};

/// Points of any number of scans, in the Morton order of one octree. A cube of level n is 2^n
/// steps of the scans' grid wide.
class SortedPoints {
 public:
  /// Requires at least one point.
  explicit SortedPoints(std::span<const Selection> selections);

  [[nodiscard]] PointRun all() const { return {0, chunks_.back().end}; }
  [[nodiscard]] int top_level() const { return top_level_; }
  /// Of the top level's cube.
  [[nodiscard]] Vec3 corner() const;

  /// The first occupied eighth of what is left of a cube, and which eighth it is.
  [[nodiscard]] std::pair<PointRun, unsigned> first_eighth(PointRun run, int level) const;
  /// From at most 32 of the points. Morton order spreads those evenly.
  [[nodiscard]] RunSummary summary(PointRun run, int level) const;
  /// The root mean square distance of the same points from their centroid, in cubes.
  [[nodiscard]] float spread(PointRun run, int level) const;

 private:
  [[nodiscard]] Eigen::Vector3f place_in_cube(std::uint32_t point, int level) const;

  struct Chunk {
    cloud_grid::Index index{};  // From `origin_`.
    std::uint32_t end = 0;
  };
  [[nodiscard]] const cloud_grid::Index& chunk_of(std::uint32_t point) const;

  cloud_grid::Index origin_{};
  int top_level_ = cloud_grid::chunk_bits;
  std::vector<Chunk> chunks_;
  std::unique_ptr<cloud_grid::Packed[]> points_;
};

}  // namespace crashreel::clouds
