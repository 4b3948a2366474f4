#include "crashreel/scenes/events/body_shape.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>

#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

// The bottom of a tyre is left out, since it is always a little way into what it stands on.
constexpr double tread_allowance = 0.08;

// No tape says how low its floor is. This much of a wheel's radius is higher than most real floors,
// so that contact is never reported only because of how a sill or an exhaust is drawn.
constexpr double floor_share = 0.8;

// Mirrors, which stand outside the stated width, are left out.
std::vector<Vec3> drawn_points(const Vehicle& vehicle) {
  const MeshPtr body = body_at(vehicle, std::numeric_limits<double>::lowest());
  std::vector<Vec3> points = body->points;
  for (const auto& seam : body->seams) points.insert(points.end(), seam.begin(), seam.end());
  const double limit = vehicle.dimensions.width / 2 + 0.02;
  std::erase_if(points, [&](const Vec3& point) { return std::abs(point.y()) > limit; });
  if (points.empty()) points.emplace_back(Vec3::Zero());
  const double floor =
      floor_share * vehicle.dimensions.wheel_radius - vehicle.dimensions.ride_height();
  for (Vec3& point : points) point.z() = std::max(point.z(), floor);
  return points;
}

std::vector<Vec3> outermost(const std::vector<Vec3>& points) {
  std::vector<Vec3> kept;
  for (const double x : {-1.0, -0.25, 0.0, 0.25, 1.0}) {
    for (const double y : {-1.0, -0.3, 0.0, 0.3, 1.0}) {
      for (const double z : {-1.0, -0.3, 0.0, 0.3, 1.0}) {
        const Vec3 direction(x, y, z);
        if (direction.cwiseAbs().maxCoeff() < 1) continue;
        const Vec3& point = furthest_along(points, direction);
        const auto as_far = [&](const Vec3& other) { return (point - other).norm() < 0.03; };
        if (std::ranges::none_of(kept, as_far)) kept.push_back(point);
      }
    }
  }
  return kept;
}

// The lowest and the highest of the points that are within `reach` of a cross-section.
Box3 slice_of(const std::vector<Vec3>& points, double x, double reach) {
  Box3 slice;
  for (const Vec3& point : points) {
    if (std::abs(point.x() - x) < reach) slice.extend(point);
  }
  return slice;
}

// At the height of the centre of gravity, where a body is about as long and wide as it gets.
Box3 core_of(const BodyShape& shape) {
  const Vec3 middle = at_height(in_plan(shape.bounds.center()), 0);
  for (const double share : {0.9, 0.75, 0.5}) {
    const Vec3 half = shape.bounds.sizes().cwiseProduct(Vec3(share, share, 0.1)) / 2;
    const Box3 slab(middle - half, middle + half);
    bool inside = true;
    for (int corner = 0; corner < 8 && inside; ++corner) {
      const std::array point{slab.corner(static_cast<Box3::CornerType>(corner))};
      inside = hull_distance(shape.envelope, point) == 0;
    }
    if (inside) return slab;
  }
  return {};
}

}  // namespace

BodyShape body_shape(const Vehicle& vehicle) {
  const Dimensions& size = vehicle.dimensions;
  std::vector<Vec3> points = drawn_points(vehicle);
  BodyShape shape{outermost(points)};
  shape.shell = shape.skin;

  for (const double end : {size.front(), size.rear()}) {
    const Box3 bumper = slice_of(points, end, 0.12);
    if (bumper.isEmpty()) continue;
    for (const double y : {-size.width / 2, size.width / 2}) {
      shape.shell.emplace_back(end, y, bumper.min().z());
      shape.shell.emplace_back(end, y, bumper.max().z());
    }
  }
  shape.envelope = shape.shell;
  // A two-wheeler has no such corners to scrape as it leans.
  if (is_two_wheeler(size.type)) shape.shell = shape.skin;
  const double down = std::max(size.wheel_radius - tread_allowance, 0.0);
  const double ahead = std::sqrt(size.wheel_radius * size.wheel_radius - down * down);
  for (const WheelPose& wheel : make_pose(size, Vec3::Zero(), Mat3::Identity()).wheels) {
    const Vec3 out(std::copysign(ahead, wheel.center.x()), wheel.side * size.wheel_width / 2,
                   -down);
    shape.envelope.emplace_back(wheel.center + out);
  }
  for (Vec3& point : shape.envelope) {
    point.x() = std::clamp(point.x(), size.rear(), size.front());
    point.y() = std::clamp(point.y(), -size.width / 2, size.width / 2);
    shape.bounds.extend(point);
    shape.radius = std::max(shape.radius, point.norm());
  }
  shape.core = core_of(shape);

  // A crest or an edge meets the floor between the axles, where no point is outermost.
  const double floor = furthest_along(points, -Vec3::UnitZ()).z();
  for (const double share : {0.3, 0.5, 0.7}) {
    shape.shell.emplace_back(size.cg_to_front_axle - share * size.wheelbase(), 0, floor);
  }
  // Legs move, and a foot that shows under a parked vehicle is no sight of a person.
  if (!has_wheels(size.type) && !vehicle.model) {
    const double hips = size.height / 2 - size.ride_height();
    std::erase_if(points, [&](const Vec3& point) { return point.z() < hips; });
    shape.skin = outermost(points);
  }
  return shape;
}

}  // namespace crashreel
