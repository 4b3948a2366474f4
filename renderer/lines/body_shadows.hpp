#pragma once

// The sun's shadows on objects and vehicles, in shaded vectors.

#include <array>
#include <span>
#include <vector>

#include "crashreel/renderer/lines/stage.hpp"
#include "crashreel/renderer/lines/visible_faces.hpp"
#include "crashreel/renderer/raster/shadow_site.hpp"

namespace crashreel::lines {

/// The meshes of a moment that cast shadows on other things.
class MovingCasters {
 public:
  /// The moment must outlive this.
  explicit MovingCasters(const Moment& moment);

  /// Adds those that are on the page, but for the parts of `vehicle`.
  void add_to(raster::PageView& view, int vehicle) const;

 private:
  std::vector<const Placed*> parts_;
  raster::BoundsTree tree_;
};

/// The triangles that may hide the sun from the fragments of one object or vehicle. Flat faces get
/// shadows with exact outlines. Vehicles and foliage, whose faces are small, are lit corner by
/// corner instead.
class BodyShadows {
 public:
  /// The fragments and the stage must outlive this.
  BodyShadows(std::span<const FaceFragment> fragments, const Stage& stage,
              const raster::SiteShadows& site, const MovingCasters& moving);

  /// For `shade`: 0 at a corner of the fragment's face that is lit as in shadow, and otherwise 1.
  [[nodiscard]] float sun_seen(const FaceFragment& fragment, const Vec3& corner) const;
  /// The shadows that lie over the other faces.
  [[nodiscard]] std::vector<Shape> shapes() const;

 private:
  /// Calls `visit(corners)` for each that may lie toward the sun from the points, in camera axes.
  template <class Visit>
  void for_each_blocker(std::span<const Vec3> points, const Visit& visit) const;
  [[nodiscard]] std::vector<Piece> shadows_on(const FaceFragment& fragment,
                                              const Vec3& normal) const;

  std::span<const FaceFragment> fragments_;
  const Stage& stage_;
  Vec3 to_sun_;  // In camera axes.
  Transform camera_to_page_ = Transform::Identity();
  Transform page_to_camera_ = Transform::Identity();
  double tolerance_ = 0;
  std::vector<raster::PageTriangle> blockers_;
  raster::BoundsTree tree_;
};

}  // namespace crashreel::lines
