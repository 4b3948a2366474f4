#pragma once

#include <vector>

#include "crashreel/renderer/lines/bodies.hpp"
#include "crashreel/renderer/lines/extent_tree.hpp"

namespace crashreel::lines {

/// The depth of opaque bodies at one sample a pixel. It finds what lies well behind them at a
/// fraction of the cost of exact cutting, which is then left with only what may be seen.
class DepthMap {
 public:
  /// `projector` must outlive the map.
  explicit DepthMap(const Projector& projector) : projector_(projector) {}

  void add(const Body& body);

  /// Whether every sample over and around a box of screen points is clearly nearer than it.
  [[nodiscard]] bool hides(const Extent& box) const;
  /// The same for a box in the axes that `to_camera` starts from.
  [[nodiscard]] bool hides(const Box3& box, const Transform& to_camera) const {
    return hides(picture_extent(box, to_camera, projector_));
  }

 private:
  void add_triangle(const Vec3& a, const Vec3& b, const Vec3& c);

  const Projector& projector_;
  int width_ = static_cast<int>(2 * projector_.centre.x());
  int height_ = static_cast<int>(2 * projector_.centre.y());
  /// Inverse depths. A row is empty until something covers part of it.
  std::vector<std::vector<float>> rows_ = decltype(rows_)(static_cast<std::size_t>(height_));
};

}  // namespace crashreel::lines
