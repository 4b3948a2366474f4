#pragma once

// A laser scan in memory: eight bytes a point, to a millimetre, in the cubes of an octree. What it
// holds, and in what order, depends only on the points, and not on how they were added.
//
//     CloudBuilder builder;
//     builder.add(batch);  // Any number of times, from any thread.
//     const std::shared_ptr<const Cloud> cloud = builder.finish();
//     cloud->for_each_in(box, [&](const CloudPoint& point) { ... });

#include <cstdint>
#include <functional>
#include <memory>
#include <span>
#include <string>
#include <vector>

#include "crashreel/scenes/clouds/cloud_grid.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

enum class PointClass : std::uint8_t { unclassified, ground, vegetation, building, wire, other };

struct CloudPoint {
  Vec3 place = Vec3::Zero();
  std::uint32_t color = 0;  ///< 0xrrggbb, in sRGB.
  PointClass kind = PointClass::unclassified;
};

/// A leaf of the octree: the points of one cube, at most 4 m wide, in Morton order. It holds at
/// most `block_points`, unless more than that lie within a few millimetres.
struct CloudBlock {
  static constexpr std::size_t block_points = 2048;

  cloud_grid::Index chunk{};  ///< The 4 m cube that it lies in.
  Box3 bounds{};              ///< Of its points.
  std::vector<cloud_grid::Packed> points{};

  [[nodiscard]] std::size_t size() const { return points.size(); }
  [[nodiscard]] CloudPoint operator[](std::size_t i) const {
    const cloud_grid::Index steps = cloud_grid::steps_of(points[i]);
    return {{cloud_grid::metres(chunk[0], steps[0]), cloud_grid::metres(chunk[1], steps[1]),
             cloud_grid::metres(chunk[2], steps[2])},
            cloud_grid::color_of(points[i]),
            static_cast<PointClass>(cloud_grid::class_of(points[i]))};
  }
  /// The usual distance between neighbours, if the points are spread evenly over one surface.
  [[nodiscard]] double spacing() const;
};

enum class CloudColoring : std::uint8_t { own, intensity, height };

/// What pictures and reports say of a scan.
struct CloudFacts {
  std::string name{};
  CloudColoring coloring = CloudColoring::own;
  std::size_t removed = 0;  ///< Points that the user's outlines cleared.
  bool classes_left_out = false;
};

/// Any thread may ask at any time.
class Cloud {
 public:
  Cloud(std::vector<CloudBlock> blocks, CloudFacts facts);

  [[nodiscard]] const CloudFacts& facts() const { return facts_; }
  [[nodiscard]] std::size_t size() const { return size_; }
  [[nodiscard]] const Box3& bounds() const { return boxes_[1]; }
  /// Blocks that are near each other in space are mostly near each other in this list.
  [[nodiscard]] std::span<const CloudBlock> blocks() const { return blocks_; }

  /// The blocks whose bounds pass a test, in order. Any box around one that passes must pass.
  [[nodiscard]] std::vector<const CloudBlock*> blocks_where(
      const std::function<bool(const Box3&)>& passes) const;
  [[nodiscard]] std::vector<const CloudBlock*> blocks_in(const Box3& box) const;
  /// Those that may hold a point within `radius` of a segment.
  [[nodiscard]] std::vector<const CloudBlock*> blocks_along(const Vec3& from, const Vec3& to,
                                                            double radius) const;

  template <class Visit>
  void for_each_in(const Box3& box, const Visit& visit) const {
    for (const CloudBlock* block : blocks_in(box)) {
      for (std::size_t i = 0; i < block->size(); ++i) {
        if (const CloudPoint point = (*block)[i]; box.contains(point.place)) visit(point);
      }
    }
  }

 private:
  std::vector<CloudBlock> blocks_;
  std::vector<Box3> boxes_;  // A binary tree over the blocks: box i holds boxes 2i and 2i + 1.
  CloudFacts facts_;
  std::size_t size_ = 0;
};

class CloudBuilder {
 public:
  /// No coordinate may be larger than this, in metres.
  static constexpr double largest_coordinate = 1e8;

  CloudBuilder();
  CloudBuilder(const CloudBuilder&) = delete;
  CloudBuilder& operator=(const CloudBuilder&) = delete;
  ~CloudBuilder();

  /// Any thread may add at any time. Throws an `Error` for a coordinate that is too large or NaN.
  void add(std::span<const CloudPoint> points);

  /// Leaves the builder empty. `recolor`, if given, is called from many threads for each point's
  /// final colour, so a scan with none can hold its intensities in `color` until their range is
  /// known.
  [[nodiscard]] std::shared_ptr<const Cloud> finish(
      CloudFacts facts = {}, const std::function<std::uint32_t(const CloudPoint&)>& recolor = {});

 private:
  struct Stores;
  std::unique_ptr<Stores> stores_;
};

}  // namespace crashreel
