#pragma once

#include <limits>
#include <vector>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// A segment of a survey's boundary, with the survey on its left.
struct RimSegment {
  Vec3 from{};
  Vec3 to{};
};

struct NearestRim {
  double distance = std::numeric_limits<double>::infinity();
  double length = 0;           ///< Of the nearest segment.
  bool surely_inside = false;  ///< Never true outside the survey, and seldom false inside it.
};

/// A bounding-box hierarchy over a survey's boundary, for extrapolating the ground outside it.
class RimTree {
 public:
  explicit RimTree(std::vector<RimSegment> segments);
  RimTree(const RimTree&) = delete;
  RimTree& operator=(const RimTree&) = delete;

  [[nodiscard]] const Box2& bounds() const { return nodes_[1].box; }
  [[nodiscard]] NearestRim nearest(const Vec2& place) const;

  /// The mean of the boundary's heights, weighted by length over the fourth power of distance.
  /// Close to the boundary it is the boundary's own height. Further out it is the boundary's
  /// profile, blurred over about the distance.
  [[nodiscard]] double blended_height(const Vec2& place, const NearestRim& nearest) const;

  /// What `blended_height` tends to far away.
  [[nodiscard]] double mean_height() const { return nodes_[1].centre.z(); }

 private:
  // Node n has the children 2n and 2n + 1.
  struct Node {
    Box2 box{};
    Vec3 centre = Vec3::Zero();
    double length = 0;
    const RimSegment* leaf = nullptr;
  };

  void build(std::size_t node, RimSegment* begin, RimSegment* end);
  void find_nearest(std::size_t node, const Vec2& place, NearestRim& nearest) const;
  [[nodiscard]] Vec2 height_and_weight(std::size_t node, const Vec2& place,
                                       double negligible) const;

  std::vector<RimSegment> segments_;
  std::vector<Node> nodes_;
};

}  // namespace crashreel
