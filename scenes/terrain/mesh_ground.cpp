#include "crashreel/scenes/terrain/mesh_ground.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <unordered_set>

namespace crashreel {
namespace {

// A kerb is lower than this, and so is part of the ground.
constexpr float ground_band = 0.2F;
constexpr double wall_foot_cell = 0.25;

// Of the square that holds a point, or of one beside it.
std::int64_t wall_foot_key(const Vec3& point, std::int64_t east = 0, std::int64_t north = 0) {
  const auto cell = [](double at) { return std::llround(at / wall_foot_cell); };
  return (cell(point.x()) + east) * (std::int64_t{1} << 31) + cell(point.y()) + north;
}

}  // namespace

std::shared_ptr<const Cloud> surface_samples(std::span<const SiteMesh> meshes) {
  constexpr double most_samples = 4e6;
  constexpr double densest = 300;  // In a square metre.
  double area = 0;
  for (const SiteMesh& one : meshes) {
    for (const Triangle& face : one.mesh->triangles)
      area += area_normal(one.points, face).norm() / 2;
  }
  const double density = std::min(densest, most_samples / area);
  CloudBuilder builder;
  std::vector<CloudPoint> batch;
  double owed = 0;
  Vec2 share = Vec2::Zero();
  for (const SiteMesh& one : meshes) {
    for (const Triangle& face : one.mesh->triangles) {
      const Vec3& first = one.points[face[0]];
      for (owed += density * area_normal(one.points, face).norm() / 2; owed >= 1; --owed) {
        // Steps of the plastic number's inverse powers fill a square evenly. Half is folded over.
        share += Vec2(0.7548776662466927, 0.5698402909980532);
        share -= share.array().floor().matrix();
        const Vec2 within = share.sum() > 1 ? Vec2(Vec2::Ones() - share) : share;
        batch.push_back({first + within.x() * (one.points[face[1]] - first) +
                         within.y() * (one.points[face[2]] - first)});
        if (batch.size() == 65536) builder.add(std::exchange(batch, {}));
      }
    }
  }
  builder.add(batch);
  return builder.finish();
}

void mark_ground_faces(SiteMesh& mesh, const Ground& ground) {
  const std::vector<Vec3>& points = mesh.points;
  const Box2 surveyed(in_plan(ground.bounds().min()).array() - 1,
                      in_plan(ground.bounds().max()).array() + 1);
  const auto height_of = [&](const Vec3& point) {
    if (!surveyed.contains(in_plan(point))) return HUGE_VALF;
    return static_cast<float>(std::abs(point.z() - ground.height(in_plan(point))));
  };
  std::vector<float> heights(points.size());
  tbb::parallel_for(std::size_t{0}, points.size(),
                    [&](std::size_t i) { heights[i] = height_of(points[i]); });
  mesh.near_ground.clear();
  for (const float height : heights) mesh.near_ground.push_back(height <= ground_band);
  const auto is_low = [&](std::uint32_t corner) -> bool { return mesh.near_ground[corner]; };

  // The foot of a wall or a trunk is low too, but stays with the rest of it.
  std::unordered_set<std::int64_t> wall_feet;
  for (const Triangle& face : mesh.mesh->triangles) {
    if (std::ranges::all_of(face, is_low)) continue;
    for (const std::uint32_t corner : face) {
      for (int i = 0; i < 9 && is_low(corner); ++i) {
        wall_feet.insert(wall_foot_key(points[corner], i % 3 - 1, i / 3 - 1));
      }
    }
  }
  mesh.on_ground.clear();
  for (const Triangle& face : mesh.mesh->triangles) {
    const Vec3 normal = area_normal(points, face);
    const bool steep = normal.z() * normal.z() < 0.5 * normal.squaredNorm();
    mesh.on_ground.push_back(std::ranges::all_of(face, is_low) &&
                             !(steep && wall_feet.contains(wall_foot_key(points[face[0]]))));
  }
}

}  // namespace crashreel
