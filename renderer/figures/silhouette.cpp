#include "crashreel/renderer/figures/silhouette.hpp"

#include <cmath>

#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/lines/coverage.hpp"
#include "crashreel/scenes/vehicles/placing.hpp"

namespace crashreel {

std::vector<Path> silhouette_of(const Scene& scene, std::size_t vehicle, double time) {
  constexpr double pixel = 0.025;
  // In square metres. Smaller gaps, such as those between spokes, would only fill with ink.
  constexpr double least_area = 0.03;
  Moment moment;
  place_vehicle(scene, static_cast<int>(vehicle), time, false, moment);
  Box3 bounds;
  for (const Placed& part : moment.meshes) bounds.extend(part.bounds());
  const Vec3 corner = bounds.min() - Vec3::Ones();
  lines::Coverage covered;
  for (const Placed& part : moment.meshes) {
    for (const Triangle& triangle : part.mesh->triangles) {
      lines::Piece piece;
      for (const auto point : triangle)
        piece.emplace_back((part.to_world * part.mesh->points[point] - corner) / pixel);
      covered.add(piece);
    }
  }
  std::vector<Path> paths =
      transformed(covered.traced(), Eigen::Translation2d(in_plan(corner)) * Eigen::Scaling(pixel));
  std::erase_if(paths,
                [](const Path& path) { return std::abs(signed_area(path.points)) < least_area; });
  return paths;
}

}  // namespace crashreel
