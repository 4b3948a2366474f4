#pragma once

// The connected parts of a mesh, and which of them enclose a space.

#include <cstdint>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// For each of `count` vertices, whether it is on a border of the triangles with these corners. An
/// edge between two vertices that are `loose` does not count.
std::vector<bool> border_vertices(std::span<const unsigned> corners, std::size_t count,
                                  const std::vector<bool>& loose = {});

struct Shells {
  /// Of the parts that face outward and have no border except at the ground, as a house or a tree
  /// does. Their backs are seen only from inside.
  std::vector<std::uint32_t> closed_faces{};
  std::vector<std::uint32_t> open_faces{};
  /// For each of the mesh's points, whether it is near the ground and on a border.
  std::vector<bool> ground_border{};
};

/// Sorts some faces of a mesh, which need not be welded. `near_ground` is empty, or has a flag for
/// each point.
Shells find_shells(const Mesh& mesh, std::span<const std::uint32_t> faces,
                   const std::vector<bool>& near_ground);

/// How many times a mesh wraps round a point, going by the faces that are straight above it. Summed
/// over all the pieces of closed shells, it is 0 outside them.
int winding_number(const Mesh& mesh, const Vec3& point);

}  // namespace crashreel
