#pragma once

// Operations on the individual triangles and the boundary (rim) of a Tin.

#include "crashreel/scenes/geometry/orientation.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

constexpr std::size_t next_corner(std::size_t corner) { return corner == 2 ? 0 : corner + 1; }
constexpr std::size_t previous_corner(std::size_t corner) { return corner == 0 ? 2 : corner - 1; }

/// The edge of a triangle from one corner to the next, with the triangle on its left.
struct TinEdge {
  std::uint32_t face = 0;
  std::size_t corner = 0;
};

inline std::uint32_t start_of(const Tin& tin, TinEdge edge) {
  return tin.triangles[edge.face][edge.corner];
}
inline std::uint32_t end_of(const Tin& tin, TinEdge edge) {
  return tin.triangles[edge.face][next_corner(edge.corner)];
}

/// The edge of `face` that starts at `point`.
inline TinEdge edge_from(const Tin& tin, std::uint32_t face, std::uint32_t point) {
  const Triangle& triangle = tin.triangles[face];
  return {face, triangle[0] == point ? 0U : triangle[1] == point ? 1U : 2U};
}

inline std::array<Vec2, 3> plan_of(const Tin& tin, std::size_t face) {
  const auto [a, b, c] = tin.triangles[face];
  return {in_plan(tin.points[a]), in_plan(tin.points[b]), in_plan(tin.points[c])};
}

inline Box3 facet_bounds(const Tin& tin, std::size_t face) {
  const auto [a, b, c] = tin.triangles[face];
  return Box3(tin.points[a]).extend(tin.points[b]).extend(tin.points[c]);
}

/// The normal's length is twice the triangle's area.
inline Vec3 facet_normal(const Tin& tin, std::size_t face) {
  return area_normal(tin.points, tin.triangles[face]);
}

/// The height at a point inside the triangle. It stays between the corners' heights, however thin
/// the triangle is.
double facet_height(const Tin& tin, std::size_t face, const Vec2& place);

/// The edges that have no triangle on their right. Only the first `faces` triangles count.
std::vector<TinEdge> rim_of(const Tin& tin, std::size_t faces = no_face);

/// A closed chain of boundary edges, each starting where the one before ends. Holes run clockwise.
using RimLoop = std::vector<TinEdge>;
std::vector<RimLoop> rim_loops(const Tin& tin, std::size_t faces = no_face);

/// Removes the marked triangles. Their neighbours gain boundary edges, and no point is removed.
void remove_faces(Tin& tin, const std::vector<bool>& marked);

}  // namespace crashreel
