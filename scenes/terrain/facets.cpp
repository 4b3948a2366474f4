#include "crashreel/scenes/terrain/facets.hpp"

#include <algorithm>

namespace crashreel {

double facet_height(const Tin& tin, std::size_t face, const Vec2& place) {
  const auto [a, b, c] = plan_of(tin, face);
  const Vec3 weights =
      Vec3(cross(b - place, c - place), cross(c - place, a - place), cross(a - place, b - place))
          .cwiseMax(0);
  const auto height = [&](std::size_t corner) {
    return tin.points[tin.triangles[face][corner]].z();
  };
  if (!(weights.sum() > 0)) return height(0);
  // Measured from the nearest corner, so that a corner and level ground come out exactly.
  Eigen::Index nearest = 0;
  weights.maxCoeff(&nearest);
  const double base = height(static_cast<std::size_t>(nearest));
  return base +
         weights.dot(Vec3(height(0) - base, height(1) - base, height(2) - base)) / weights.sum();
}

std::vector<TinEdge> rim_of(const Tin& tin, std::size_t faces) {
  std::vector<TinEdge> rim;
  for (std::uint32_t face = 0; face < std::min(faces, tin.triangles.size()); ++face) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      if (tin.neighbours[face][corner] >= faces) rim.push_back({face, corner});
    }
  }
  return rim;
}

std::vector<RimLoop> rim_loops(const Tin& tin, std::size_t faces) {
  std::vector<RimLoop> loops;
  std::vector<bool> seen(3 * tin.triangles.size());
  const auto slot_of = [](TinEdge edge) { return 3 * std::size_t{edge.face} + edge.corner; };
  for (TinEdge edge : rim_of(tin, faces)) {
    if (!seen[slot_of(edge)]) loops.emplace_back();
    while (!seen[slot_of(edge)]) {
      seen[slot_of(edge)] = true;
      loops.back().push_back(edge);
      edge.corner = next_corner(edge.corner);
      while (tin.neighbours[edge.face][edge.corner] < faces) {
        edge = edge_from(tin, tin.neighbours[edge.face][edge.corner], start_of(tin, edge));
      }
    }
  }
  return loops;
}

void remove_faces(Tin& tin, const std::vector<bool>& marked) {
  const auto rename = [&](std::uint32_t face, std::uint32_t name) {
    for (const std::uint32_t neighbour : tin.neighbours[face]) {
      if (neighbour != no_face) std::ranges::replace(tin.neighbours[neighbour], face, name);
    }
  };
  // The last triangle fills each gap, so the work grows with what is removed.
  for (auto face = static_cast<std::uint32_t>(marked.size()); face-- > 0;) {
    if (!marked[face]) continue;
    rename(face, no_face);
    const auto last = static_cast<std::uint32_t>(tin.triangles.size() - 1);
    rename(last, face);
    tin.triangles[face] = tin.triangles[last];
    tin.neighbours[face] = tin.neighbours[last];
    tin.triangles.pop_back();
    tin.neighbours.pop_back();
  }
}

}  // namespace crashreel
