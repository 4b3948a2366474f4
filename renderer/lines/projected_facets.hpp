#pragma once

#include <functional>
#include <span>
#include <vector>

#include "crashreel/renderer/lines/bodies.hpp"
#include "crashreel/renderer/lines/extent_tree.hpp"

namespace crashreel::lines {

/// What is in view of a body's triangle, or part of that where the frame cuts it.
struct Facet {
  Triangle corners{};  ///< Among the screen points, in the order that makes its area positive.
  std::uint32_t body = 0;
  std::uint32_t face = 0;
  DepthPlane plane{};
};

/// Which of a body's triangles are wanted.
enum class Faces : std::uint8_t { none, all, showing, turned_toward, turned_away };
using FaceChoice = std::function<Faces(const Body&)>;

/// Triangles of some bodies as screen points, with a tree to find them by.
struct Facets {
  Facets() = default;
  /// `all_bodies` must outlive the facets. Those that `depths` hides are left out.
  Facets(std::span<const Body> all_bodies, const Projector& projector, const FaceChoice& choice,
         const DepthMap* depths = nullptr);

  std::span<const Body> bodies;
  std::vector<Vec3> screen_points;
  std::vector<Facet> list;
  ExtentTree tree;

  [[nodiscard]] const Vec3& corner(std::uint32_t facet, std::size_t which) const {
    return screen_points[list[facet].corners[which]];
  }
  [[nodiscard]] Extent extent(std::uint32_t facet) const {
    Extent box;
    for (const std::uint32_t screen_point : list[facet].corners)
      box.extend(screen_points[screen_point]);
    return box;
  }
  [[nodiscard]] const Body& body_of(std::uint32_t facet) const { return bodies[list[facet].body]; }
};

/// The screen points on the inner side of a facet's edge, with `margin` pixels more.
inline HalfSpace within_edge(const Vec3& from, const Vec3& to, double margin) {
  const double x = from.y() - to.y();
  const double y = to.x() - from.x();
  return {x, y, 0, margin * (std::abs(x) + std::abs(y)) - (x * from.x() + y * from.y())};
}

}  // namespace crashreel::lines
