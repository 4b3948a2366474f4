#pragma once

// What a light sees of meshes: the triangles that go into a shadow page.

#include <map>
#include <mutex>
#include <optional>
#include <vector>

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/raster/shadow_page.hpp"
#include "crashreel/renderer/raster/shadow_tree.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::raster {

/// Nothing nearer to a lamp than this casts a shadow, since it is the lamp's own housing.
inline constexpr double lamp_housing = 0.6;

/// How a light sees the world through one page.
class PageView {
 public:
  /// The sun's view. `corner` is the middle of the page's first texel in it, in metres.
  PageView(const Transform& to_sun_view, const Vec2& corner, Size size, double texel);
  /// A lamp's view. `to_page` gives x and y times the distance ahead, and that distance, whose
  /// inverse is the depth. `texel` is a texel's size at a distance of 1.
  PageView(const Transform& to_page, Size size, double texel, double reach);

  /// False only if nothing in the box, which is in world axes, is on the page.
  [[nodiscard]] bool meets(const Box3& box) const;
  /// The coarsest level of detail that the page cannot tell from the mesh.
  [[nodiscard]] const Mesh& level_of(const Placed& placed) const;

  /// Adds a mesh's triangles. `tree`, if given, is over those of `mesh`.
  void add(const Mesh& mesh, const Transform& to_world, const BoundsTree* tree = nullptr);
  void add(const Placed& placed);

  [[nodiscard]] const Transform& to_page() const { return to_page_; }
  [[nodiscard]] const std::vector<PageTriangle>& triangles() const { return triangles_; }
  [[nodiscard]] ShadowPage draw() const { return draw_shadow_page(size_, triangles_); }

 private:
  /// Splits it until its parts are about a texel across, and adds those that are no holes.
  void add_cut_out(const PageTriangle& corners, const std::array<Eigen::Vector2f, 3>& coordinates,
                   const Texture& texture, int splits_left);
  void add_face(const PageTriangle& corners, float culled_winding);
  void add_triangle(const PageTriangle& corners, float culled_winding);

  Transform to_page_;
  Size size_;
  double texel_;
  bool perspective_ = false;
  std::vector<HalfSpace> sides_;  // In world axes.
  std::vector<PageTriangle> triangles_;
};

[[nodiscard]] inline bool casts_shadow(const Placed& placed) {
  return !placed.overlaid && !placed.mesh->triangles.empty();
}

/// The faces of the surveyed ground that can hide the sun from anything above it: those turned
/// away from the sun, with those that lead up to them. Under a high sun there are none but kerbs.
Placed sun_blocking_ground(const Ground& ground, const Vec3& to_sun);

/// Meshes that never move, ready for any number of pages. Any thread may ask at any time.
class Casters {
 public:
  explicit Casters(std::vector<Placed> parts);

  [[nodiscard]] Box3 bounds() const { return tree_.bounds(); }
  void add_to(PageView& view) const;

 private:
  struct MeshTree {
    std::once_flag made{};
    BoundsTree tree{};
  };
  // Null for a mesh that is quicker to draw whole.
  [[nodiscard]] const BoundsTree* tree_of(const Mesh& mesh) const;

  std::vector<Placed> parts_;
  BoundsTree tree_;
  mutable std::mutex mutex_;
  mutable std::map<const Mesh*, MeshTree> mesh_trees_;
};

}  // namespace crashreel::raster
