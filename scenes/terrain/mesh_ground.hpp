#pragma once

// A photographed mesh of a site is drawn in two parts. Its faces that lie on the ground become a
// photograph on the terrain, which takes paint, tyre marks and shadows as any ground does. The rest
// stay a mesh. So the two never lie in one plane.

#include <span>
#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

struct SiteMesh {
  MeshPtr mesh{};                   ///< It need not be finished.
  std::vector<Vec3> points{};       ///< The mesh's own, in world axes.
  std::vector<bool> on_ground{};    ///< For each face, once `mark_ground_faces` has run.
  std::vector<bool> near_ground{};  ///< The same for each point.
};

/// Points spread evenly over the meshes, for `find_ground`.
std::shared_ptr<const Cloud> surface_samples(std::span<const SiteMesh> meshes);

void mark_ground_faces(SiteMesh& mesh, const Ground& ground);

/// A terrain through the marked faces' own points, within about 1.5 cm of them all. It keeps the
/// kerbs that a filter rounds. It has no triangles if too few faces are marked.
Tin fit_ground_faces(std::span<const SiteMesh> meshes, const Source& source);

/// The meshes from straight above, about as sharp as their textures. Faces on the ground show
/// through whatever hangs over them.
AerialImage orthophoto(std::span<const SiteMesh> meshes);

}  // namespace crashreel
