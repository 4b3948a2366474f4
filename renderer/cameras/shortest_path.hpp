#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "crashreel/renderer/cameras/walls.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"

namespace crashreel {

/// Polygons to be kept clear of in plan, and the ways between them.
class VisibilityGraph {
 public:
  VisibilityGraph(std::span<const Polygon* const> polygons, double clearance);

  /// They reach a little beyond the clearance.
  [[nodiscard]] const Walls& walls() const { return walls_; }

  /// The corners of the shortest way, with both of its ends, which must themselves be clear.
  /// None if there is no way. Throws at `source` if the search is too large.
  ///
  /// Each outline is grown by the clearance, with corners that lie just outside the true arcs.
  /// Dijkstra's search, led by the distance still to go (A*), runs over the visibility graph of
  /// those corners. Only lines that graze the outlines at both ends are edges. They are sought
  /// outward from a corner until walls close the view, and one is tested for clearance only when
  /// the search takes it.
  [[nodiscard]] std::optional<std::vector<Vec2>> shortest_path(const Vec2& from, const Vec2& to,
                                                               const Source& source) const;

  /// A corner of a grown outline. A line grazes it if it leans no further than `leeway` (a squared
  /// sine) from square to `outward`.
  struct Node {
    Vec2 at = Vec2::Zero();
    Vec2 outward = Vec2::Zero();
    double leeway = 1;
  };

 private:
  /// A side of a polygon, and the nodes around the corner that it starts from.
  struct Side {
    Vec2 from = Vec2::Zero();
    Vec2 to = Vec2::Zero();
    std::uint32_t first_node = 0;
    std::uint32_t end_node = 0;
  };

  /// The nodes to which a way can go on, after reaching `node` in the direction `heading`. It
  /// leaves out most of those that are behind walls.
  [[nodiscard]] std::vector<std::uint32_t> nodes_beyond(const Node& node,
                                                        const Vec2& heading) const;

  double clearance_;
  Walls walls_;
  std::vector<Node> nodes_;
  std::vector<Side> sides_;
  BoxTree side_tree_;
  double mean_side_ = 0;
  double extent_ = 0;
};

}  // namespace crashreel
