#pragma once

// The ground and its paint as meshes in world axes. The renderers look paint up by x and y, but
// another program needs it as triangles that follow the ground's own.

#include <array>
#include <cstdint>
#include <memory>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

class GroundMeshes {
 public:
  /// Only what lies within `window` is made. The site must outlive this.
  GroundMeshes(const Site& site, const Box2& window);

  /// The survey's triangles or else the apron's, with the aerial image as their texture.
  [[nodiscard]] MeshPtr ground(bool surveyed) const;

  /// Each layer lies 3 mm above the one below, and the first is `lift` above the ground. Within a
  /// layer, later paint is cut out of earlier paint.
  [[nodiscard]] MeshPtr paint(std::span<const Decal> decals, double lift) const;

 private:
  void add_piece(Mesh& mesh, std::uint32_t face, std::span<const Vec2> outline, double lift) const;
  [[nodiscard]] std::vector<std::uint32_t> faces_near(const Ring& convex) const;
  void drape(Mesh& mesh, const Polygon& polygon, double lift) const;

  const Site* site_;
  const Tin* tin_;
  Ring window_;
  std::vector<std::array<Eigen::Vector3f, 3>> normals_;
  BoxTree faces_;
  std::shared_ptr<const Texture> aerial_;
};

}  // namespace crashreel
