#pragma once

#include <span>
#include <vector>

#include "crashreel/renderer/lines/extent_tree.hpp"
#include "crashreel/renderer/lines/pieces.hpp"
#include "crashreel/renderer/projection/detail.hpp"
#include "crashreel/renderer/projection/ground_patches.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel::lines {

class DepthMap;

/// A mesh, or a patch of the ground, as one view sees it.
struct Body {
  const Placed* placed = nullptr;      ///< Null for the ground.
  const SiteObject* object = nullptr;  ///< Null for what moves.
  const Mesh* mesh = nullptr;          ///< Its level of detail for this view.
  std::span<const Triangle> triangles{};
  /// Of the ground: which of the surface's own each triangle is. Empty if they are simplified.
  std::span<const std::uint32_t> surface_faces{};
  Transform to_camera = Transform::Identity();
  std::vector<Vec3> points{};          ///< In camera axes.
  std::vector<std::uint8_t> facing{};  ///< Whether each triangle's outer side is toward the eye.
  double pixels_per_metre = 0;         ///< Where it is nearest.
  float opacity = 1;
  bool drawn = true;  ///< The site over a backdrop only hides.
  /// Closed and seen from outside, so that what is turned away lies behind what is not.
  bool solid = false;

  /// In camera axes.
  [[nodiscard]] std::array<Vec3, 3> corners(std::uint32_t face) const {
    return {points[triangles[face][0]], points[triangles[face][1]], points[triangles[face][2]]};
  }
  /// Unit and outward, in camera axes.
  [[nodiscard]] Vec3 normal(std::uint32_t face) const {
    const auto [first, second, third] = corners(face);
    return (second - first).cross(third - first).normalized();
  }
  /// Whether a triangle can be seen from this side, and so hides what is behind it.
  [[nodiscard]] bool shows(std::uint32_t face) const {
    if (facing[face] != 0 || mesh == nullptr) return true;
    return !solid && mesh->materials[mesh->material_of[face]].finish != Finish::glass;
  }
};

bool has_foliage(const Mesh& mesh);

/// The bounds of a box as screen points. `to_camera` starts from the box's axes.
Extent picture_extent(const Box3& box, const Transform& to_camera, const Projector& projector);

/// The meshes that reach into the view, less those that `depths` hides once the nearer ones are
/// added to it. They point into `site` and `moment`.
std::vector<Body> bodies_in_view(const Site& site, const Moment& moment, const Projector& projector,
                                 const Treatment& treatment, const ErrorBounds& bounds,
                                 DepthMap& depths);

/// The patches that reach into the view, within `tolerance` pixels of the true ground.
std::vector<Body> ground_in_view(const GroundPatches& patches, const Projector& projector,
                                 double tolerance);

}  // namespace crashreel::lines
