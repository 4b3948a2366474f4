#include "crashreel/scenes/events/convex.hpp"

#include <array>
#include <cmath>
#include <optional>

namespace crashreel {
namespace {

struct Simplex {
  std::array<Vec3, 4> points{};
  std::size_t size = 0;
};

// The foot of the perpendicular from the origin, if it falls inside the simplex.
std::optional<Vec3> foot_inside(const Simplex& simplex) {
  const auto& [a, b, c, d] = simplex.points;
  if (simplex.size == 1) return a;
  if (simplex.size == 2) {
    const double share = a.dot(a - b) / (b - a).squaredNorm();
    if (share >= 0 && share <= 1) return a + (b - a) * share;
  } else if (simplex.size == 3) {
    const Vec3 normal = (b - a).cross(c - a);
    if (normal.dot(a.cross(b)) > 0 && normal.dot(b.cross(c)) > 0 && normal.dot(c.cross(a)) > 0) {
      return normal * (normal.dot(a) / normal.squaredNorm());
    }
  } else {
    const Eigen::Array4d volumes(b.dot(c.cross(d)), a.dot(d.cross(c)), a.dot(b.cross(d)),
                                 a.dot(c.cross(b)));
    if ((volumes > 1e-14).all() || (volumes < -1e-14).all()) return Vec3::Zero();
  }
  return {};
}

// Adds a point, and keeps only the face that is nearest the origin. Returns its nearest point.
Vec3 advance_simplex(Simplex& simplex, const Vec3& added) {
  const Simplex old = simplex;
  Vec3 nearest = Vec3::Constant(HUGE_VAL);
  for (unsigned kept = 0; kept < 1U << old.size; ++kept) {
    Simplex face{{added, added, added, added}, 1};
    for (std::size_t i = 0; i < old.size; ++i) {
      if (((kept >> i) & 1U) != 0) face.points[face.size++] = old.points[i];
    }
    const auto foot = foot_inside(face);
    if (foot && foot->squaredNorm() < nearest.squaredNorm()) {
      nearest = *foot;
      simplex = face;
    }
  }
  return nearest;
}

// The shortest step from the second hull to the first; zero where they overlap.
Vec3 separation_within(std::span<const Vec3> first, std::span<const Vec3> second,
                       double tolerance) {
  Simplex simplex;
  Vec3 nearest = advance_simplex(simplex, first.front() - second.front());
  // Each round comes strictly nearer, so it ends. Four points are kept only around the origin.
  while (nearest.norm() > tolerance) {
    const Vec3 added = furthest_along(first, -nearest) - furthest_along(second, nearest);
    const double distance = nearest.norm();
    if (distance - added.dot(nearest) / distance < tolerance) return nearest;
    const Vec3 next = advance_simplex(simplex, added);
    if (!(next.norm() < distance)) return nearest;
    nearest = next;
  }
  return Vec3::Zero();
}

}  // namespace

const Vec3& furthest_along(std::span<const Vec3> points, const Vec3& direction) {
  const Vec3* furthest = points.data();
  double most = -HUGE_VAL;
  for (const Vec3& point : points) {
    if (const double reach = point.dot(direction); reach > most) {
      most = reach;
      furthest = &point;
    }
  }
  return *furthest;
}

Vec3 hull_separation(std::span<const Vec3> first, std::span<const Vec3> second) {
  return separation_within(first, second, 1e-4);
}

Vec3 touching_point(std::span<const Vec3> first, std::span<const Vec3> second) {
  const Vec3 separation = separation_within(first, second, 1e-7);
  const bool overlap = separation.isZero(0);
  // The rows are the normal from the second hull to the first, a level tangent, and the third axis.
  Mat3 axes = Mat3::Identity();
  if (!overlap) {
    const Vec3 normal = separation.normalized();
    const Vec3 tangent = normal.unitOrthogonal();
    axes << normal.transpose(), tangent.transpose(), normal.cross(tangent).transpose();
  }
  const auto patch = [&](std::span<const Vec3> points, const Vec3& outward) {
    constexpr double flatness = 0.01;
    const double front = furthest_along(points, outward).dot(outward);
    Box3 box;
    for (const Vec3& point : points) {
      if (overlap || point.dot(outward) > front - flatness) box.extend(axes * point);
    }
    return box;
  };
  const Box3 a = patch(first, -axes.row(0).transpose());
  const Box3 b = patch(second, axes.row(0).transpose());
  return axes.transpose() * (a.min().cwiseMax(b.min()) + a.max().cwiseMin(b.max())) / 2;
}

}  // namespace crashreel
