#pragma once

// Road surfaces as small cells, and questions about their heights.

#include <algorithm>
#include <array>
#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/roads/network.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// Surfaces that are closer together in height than this are one level, and not a bridge.
inline constexpr double least_headroom = 2.2;

/// A lane between two cross-sections, or a triangle of an area with its last corner repeated.
struct RoadCell {
  /// Left, right, next right and next left, on its top.
  std::array<Vec3, 4> corners{Vec3::Zero(), Vec3::Zero(), Vec3::Zero(), Vec3::Zero()};
  Paving paving = Paving::driving;
  double raised = 0;
  std::optional<Color> color{};
  std::uint32_t road = 0;  ///< Counted through all networks.
  bool in_junction = false;
  /// It rounds a junction's corner, and gives way to the network's own cells.
  bool made_up = false;
  bool draped = false;  ///< Its heights are above the ground.
  bool deck = false;    ///< It is not part of the ground.
  bool spans = false;   ///< It is a deck with open space under it.

  [[nodiscard]] Vec3 middle() const {
    return (corners[0] + corners[1] + corners[2] + corners[3]) / 4;
  }
  [[nodiscard]] Box3 bounds() const {
    return Box3(corners[0]).extend(corners[1]).extend(corners[2]).extend(corners[3]);
  }
  /// Beside roads that have no heights, the ground needs no verge to guide it.
  [[nodiscard]] bool shapes_ground() const {
    return !deck && !(draped && paving == Paving::verge && !is_raised());
  }
  [[nodiscard]] bool is_raised() const { return raised > 0.01; }
  /// Raised cells of about one height are one tier, and there is a step between tiers.
  [[nodiscard]] int tier() const {
    return is_raised() ? 1 + static_cast<int>(std::min(raised, 0.5) / 0.0333) : 0;
  }
  [[nodiscard]] bool is_carriageway() const { return paving >= Paving::shoulder && !is_raised(); }
};

/// The point of a cell that is nearest in plan to a place.
struct CellPoint {
  const RoadCell* cell = nullptr;
  double height = 0;
  double distance = 0;
  Vec3 normal = Vec3::UnitZ();
};

/// Cells indexed by place. Any thread may ask.
class RoadSurface {
 public:
  RoadSurface() = default;
  explicit RoadSurface(std::vector<RoadCell> cells);

  [[nodiscard]] const std::vector<RoadCell>& cells() const { return cells_; }
  [[nodiscard]] const Box3& bounds() const { return bounds_; }
  [[nodiscard]] std::vector<std::uint32_t> meeting(const Box3& box) const;

  /// One point for each cell that comes within `reach` of the place, at any height. The default
  /// closes the cracks between roads that do not quite meet.
  [[nodiscard]] std::vector<CellPoint> near(const Vec2& place, double reach = 0.02) const;

  /// The highest surface at the place that is not above `ceiling`. Where a sidewalk and a
  /// carriageway overlap at one level, it is the carriageway.
  [[nodiscard]] std::optional<CellPoint> highest(const Vec2& place, double ceiling) const;

  void make_deck(std::size_t cell, bool spans);

 private:
  std::vector<RoadCell> cells_;
  BoxTree tree_;
  Box3 bounds_;
};

struct SurfaceBelow {
  SurfacePoint surface{};
  bool on_deck = false;
};

/// The bridge deck nearest below the point, or else the ground.
SurfaceBelow surface_below(const Ground& ground, const Vec3& point);

/// For each place on a path that has no heights, the height of the surface that it is on: the one
/// that it can reach from the place before. Of the surfaces at its start, it takes the one that
/// gives the smoothest ride.
std::vector<double> heights_driven(const Ground& ground, std::span<const Vec2> path);

}  // namespace crashreel
