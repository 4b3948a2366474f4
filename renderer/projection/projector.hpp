#pragma once

// Projection and clipping, for the rasteriser and the vector renderer alike.
//
// A screen point has its place in the picture, in pixels, for x and y, and its inverse depth for z:
// 1 / depth, or -depth in an orthographic view. Lines and planes stay straight and flat as screen
// points, and a larger z is always nearer.

#include <algorithm>
#include <array>
#include <optional>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/renderer/projection/clipping.hpp"

namespace crashreel {

/// Holds the points p where plane · (p, 1) ≥ 0.
using HalfSpace = Eigen::Vector4d;

inline double inside_by(const HalfSpace& half, const Vec3& point) {
  return half.x() * point.x() + half.y() * point.y() + half.z() * point.z() + half.w();
}

struct Segment3 {
  Vec3 from;
  Vec3 to;

  [[nodiscard]] Vec3 at(double share) const { return from + (to - from) * share; }
};

/// A view's projection together with its frustum. Points are in camera axes unless stated.
class Projector : public Projection {
 public:
  /// The frustum's four sides lie `margin` pixels outside the picture.
  explicit Projector(const View& view, double margin = 0)
      : Projection(view), planes_(frustum(margin)) {}

  /// From an object's axes to the camera's.
  [[nodiscard]] Transform camera_from(const Transform& to_world = Transform::Identity()) const;

  /// Requires a depth of at least `near_depth`.
  [[nodiscard]] Vec3 to_screen(const Vec3& camera) const {
    return at_height(to_picture(camera), inverse_depth(camera.z()));
  }
  [[nodiscard]] Vec3 from_screen(const Vec3& screen) const;
  [[nodiscard]] double inverse_depth(double depth) const {
    return orthographic ? -depth : 1 / depth;
  }
  /// Back along the line of sight through a point, in camera axes and not of unit length.
  [[nodiscard]] Vec3 toward_eye(const Vec3& camera) const {
    return orthographic ? Vec3(0, 0, -1) : Vec3(-camera);
  }

  /// A bit for each plane of the frustum that the point lies outside.
  [[nodiscard]] std::uint8_t outcode(const Vec3& camera) const {
    unsigned bits = 0;
    for (std::size_t i = 0; i < planes_.size(); ++i) {
      bits |= static_cast<unsigned>(!(inside_by(planes_[i], camera) >= 0)) << i;
    }
    return static_cast<std::uint8_t>(bits);
  }
  /// False only if nothing in the box can be seen. `to_camera` starts from the box's axes.
  [[nodiscard]] bool may_see(const Box3& box, const Transform& to_camera) const;
  /// The most pixels that a metre can take anywhere in such a box.
  [[nodiscard]] double largest_scale(const Box3& box, const Transform& to_camera) const;
  /// The same for its part in the frustum. That is less for a large box that passes beside the eye.
  [[nodiscard]] double largest_scale_in_view(const Box3& box, const Transform& to_camera) const;

  /// Shortens a segment to its part in the frustum. Returns false if there is none.
  bool clip(Vec3& from, Vec3& to) const;
  /// Cuts a convex polygon down to its part in the frustum. A corner is a vector that starts with
  /// its place, and any further values in it are interpolated.
  template <class Corners>
  void clip(Corners& polygon) const {
    Corners kept;
    for (const HalfSpace& plane : planes_) {
      clip_polygon(polygon, kept,
                   [&](const auto& corner) { return inside_by(plane, corner.template head<3>()); });
      if (kept.size() < 3) kept.clear();
      polygon = kept;
    }
  }
  /// Clips a segment, and returns what is left as screen points.
  [[nodiscard]] std::optional<Segment3> in_view(Segment3 camera) const;

 private:
  std::array<HalfSpace, 5> planes_;
};

/// The least depth of any point in a box. `to_camera` starts from the box's axes.
double nearest_depth(const Box3& box, const Transform& to_camera);

}  // namespace crashreel
