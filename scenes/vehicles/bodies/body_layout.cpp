#include "crashreel/scenes/vehicles/bodies/body_layout.hpp"

#include <algorithm>
#include <cmath>

namespace crashreel {
namespace {

// Takes a drawing's bounds to the vehicle's, and its axles to the vehicle's axles.
struct BodyStretch {
  std::array<double, 4> drawn{};
  std::array<double, 4> real{};
  double middle = 0;
  double across = 1;
  double up = 1;
  double ground = 0;

  BodyStretch(const Box3& bounds, const BodyLayout& layout, const Dimensions& size)
      : middle(bounds.center().y()),
        across(size.width / bounds.sizes().y()),
        up(size.height / bounds.max().z()),
        ground(-size.ride_height()) {
    drawn = {bounds.min().x(), layout.rear_axle, layout.front_axle, bounds.max().x()};
    const double least = 0.02 * size.length;
    const double rear_axle =
        std::clamp(-size.cg_to_rear_axle, size.rear() + least, size.front() - 3 * least);
    real = {size.rear(), rear_axle,
            std::clamp(size.cg_to_front_axle, rear_axle + least, size.front() - least),
            size.front()};
  }

  [[nodiscard]] std::size_t piece(double x) const {
    return x < drawn[1] ? 0 : x < drawn[2] ? 1 : 2;
  }
  [[nodiscard]] Vec3 scale(double x) const {
    const std::size_t i = piece(x);
    return {(real[i + 1] - real[i]) / (drawn[i + 1] - drawn[i]), across, up};
  }
  [[nodiscard]] Vec3 operator()(const Vec3& point) const {
    const std::size_t i = piece(point.x());
    return Vec3(real[i], 0, ground) +
           scale(point.x()).cwiseProduct(point - Vec3(drawn[i], middle, 0));
  }
};

}  // namespace

BodyLayout body_layout(const Dimensions& dimensions) {
  const Dimensions usual = typical_dimensions(dimensions.type);
  const double tallness = dimensions.height / usual.height;
  const double scale = std::clamp(tallness, 0.85, 1.35) / tallness;
  const auto near = [&](auto measure, double least, double most) {
    return std::clamp(measure(dimensions) * scale, measure(usual) * least, measure(usual) * most);
  };
  using Size = const Dimensions&;
  BodyLayout layout{.type = dimensions.type, .height = dimensions.height * scale};
  layout.half_width = near([](Size d) { return d.width / 2; }, 0.75, 1.4);
  layout.wheel_radius = near([](Size d) { return d.wheel_radius; }, 0.7,
                             1.2 * std::min(1.1, layout.height / usual.height));
  layout.arch_radius = layout.wheel_radius * 1.17;
  const double least_overhang = layout.arch_radius + 0.24;
  layout.rear_axle =
      std::max(near([](Size d) { return -d.cg_to_rear_axle - d.rear(); }, 0.5, 3), least_overhang);
  layout.front_axle = layout.rear_axle + near([](Size d) { return d.wheelbase(); }, 0.75, 9);
  layout.length = layout.front_axle +
                  std::max(near([](Size d) { return d.front_overhang; }, 0.3, 3), least_overhang);
  if (dimensions.axles.empty()) layout.axles = {layout.front_axle, layout.rear_axle};
  for (const double x : dimensions.axles) {
    const double share = (x + dimensions.cg_to_rear_axle) / dimensions.wheelbase();
    layout.axles.push_back(std::lerp(layout.rear_axle, layout.front_axle, share));
  }
  // Steered wheels need room beyond their own width.
  const double inner_face =
      (std::min(dimensions.front_track, dimensions.rear_track) - dimensions.wheel_width) / 2;
  layout.well_side =
      layout.half_width * std::clamp(2 * inner_face / dimensions.width - 0.16, 0.3, 0.6);
  return layout;
}

ChartRegion wheel_arch(const BodyLayout& layout, double axle, double margin, double squareness,
                       Detail detail) {
  const double radius = layout.arch_radius + margin;
  const int steps = by_detail(detail, {14, 6, 3, 1});
  // The legs splay, so that no wall of the well is edge-on from below.
  Ring outline{{axle + radius + 0.08, -1}};
  for (int step = 0; step <= steps; ++step) {
    const double angle = pi * step / steps;
    const Vec2 way(std::cos(angle), std::abs(std::sin(angle)));
    const double norm = std::pow(
        std::pow(std::abs(way.x()), squareness) + std::pow(way.y(), squareness), 1 / squareness);
    outline.emplace_back(Vec2(axle, layout.wheel_radius) + way * radius / norm);
  }
  outline.emplace_back(axle - radius - 0.08, -1);
  return between(SurfaceChart::x, axle - radius - 0.1, axle + radius + 0.1) &
         inside(from_side, outline);
}

Vec3 fitted(const Vec3& point, const BodyLayout& layout, const Dimensions& dimensions) {
  const Box3 bounds(Vec3(0, -layout.half_width, 0),
                    Vec3(layout.length, layout.half_width, layout.height));
  return BodyStretch(bounds, layout, dimensions)(point);
}

Mesh fitted(Mesh mesh, const BodyLayout& layout, const Dimensions& dimensions) {
  Box3 bounds;
  for (const Triangle& triangle : mesh.triangles) {
    for (const std::uint32_t corner : triangle) bounds.extend(mesh.points[corner]);
  }
  const BodyStretch stretch(bounds, layout, dimensions);
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const Vec3 scale = stretch.scale(mesh.points[mesh.triangles[face][corner]].x());
      Eigen::Vector3f& normal = mesh.normals[face][corner];
      normal = normal.cwiseQuotient(scale.cast<float>()).normalized();
    }
  }
  for (Vec3& point : mesh.points) point = stretch(point);
  mesh.bounds = Box3(stretch(bounds.min()), stretch(bounds.max()));
  for (auto& seam : mesh.seams) {
    for (Vec3& point : seam) {
      point = stretch(point).cwiseMax(mesh.bounds.min()).cwiseMin(mesh.bounds.max());
    }
  }
  return mesh;
}

}  // namespace crashreel
