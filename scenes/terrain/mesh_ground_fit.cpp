// Greedy insertion, as in Garland and Heckbert, "Fast polygonal approximation of terrains and
// height fields" (1995), but with many points added at a time: the worst in each cell of an ever
// finer grid.

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/scenes/terrain/mesh_ground.hpp"

namespace crashreel {
namespace {

constexpr float ground_fit_tolerance = 0.015F;
// Rough grass over a wide site would otherwise keep nearly every point.
constexpr std::size_t most_fitted_points = 400'000;

// The corners of the faces on the ground, and points along their longer edges.
std::vector<Vec3> ground_candidates(std::span<const SiteMesh> meshes) {
  const auto for_each_edge = [&](const SiteMesh& one, const auto& visit) {
    for (std::size_t face = 0; face < one.on_ground.size(); ++face) {
      const Triangle& corners = one.mesh->triangles[face];
      for (std::size_t i = 0; i < 3 && one.on_ground[face]; ++i)
        visit(corners[i], corners[(i + 1) % 3]);
    }
  };
  double length = 0;
  for (const SiteMesh& one : meshes) {
    for_each_edge(one, [&](std::uint32_t from, std::uint32_t to) {
      length += (one.points[to] - one.points[from]).norm();
    });
  }
  const double spacing = std::max(0.5, length / 2e6);
  std::vector<Vec3> points;
  for (const SiteMesh& one : meshes) {
    std::vector<bool> taken(one.points.size());
    for_each_edge(one, [&](std::uint32_t from, std::uint32_t to) {
      if (!taken[from]) points.push_back(one.points[from]);
      taken[from] = true;
      const Vec3 along = one.points[to] - one.points[from];
      const int steps = static_cast<int>(along.norm() / spacing);
      for (int i = 1; i < steps; ++i) points.emplace_back(one.points[from] + along * i / steps);
    });
  }
  return points;
}

// Adds the candidate with the largest error in each cell, where that is over the tolerance.
void add_worst_points(const std::vector<Vec3>& candidates, const std::vector<float>& errors,
                      double cell, std::vector<Vec3>& points) {
  std::map<std::array<std::int64_t, 2>, std::size_t> worst;
  for (std::size_t i = 0; i < candidates.size(); ++i) {
    if (errors[i] <= ground_fit_tolerance) continue;
    const Vec2 place = in_plan(candidates[i]) / cell;
    std::size_t& best =
        worst.try_emplace({std::llround(place.x()), std::llround(place.y())}, i).first->second;
    if (errors[i] > errors[best]) best = i;
  }
  if (!points.empty() && points.size() + worst.size() > most_fitted_points) return;
  for (const auto& [place, index] : worst) points.push_back(candidates[index]);
}

}  // namespace

Tin fit_ground_faces(std::span<const SiteMesh> meshes, const Source& source) {
  const std::vector<Vec3> candidates = ground_candidates(meshes);
  std::vector<float> errors(candidates.size(), HUGE_VALF);
  std::vector<Vec3> points;
  Tin tin;
  for (const double cell : {2.0, 1.0, 0.5, 0.5, 0.25, 0.25, 0.25, 0.25}) {
    if (!tin.triangles.empty()) {
      const Ground ground(tin);
      tbb::parallel_for(std::size_t{0}, candidates.size(), [&](std::size_t i) {
        const SurfacePoint under = ground.at(in_plan(candidates[i]));
        // The rim is carried out to the mesh's own in the first rounds.
        const bool beyond = !under.surveyed && cell >= 0.5;
        errors[i] = static_cast<float>(
            std::abs(candidates[i].z() - under.height) +
            (beyond ? 1 + std::sqrt(ground.bounds().squaredExteriorDistance(candidates[i])) : 0));
      });
    }
    const std::size_t before = points.size();
    add_worst_points(candidates, errors, cell, points);
    if (points.size() == before) break;
    tin = delaunay(points, {}, source);
  }
  return tin;
}

}  // namespace crashreel
