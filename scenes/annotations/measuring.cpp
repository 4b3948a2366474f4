#include <algorithm>

#include "crashreel/scenes/annotations/annotations.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/distances.hpp"

namespace crashreel {
namespace {

/// The anchor's outline in plan, or its one point.
Ring anchor_outline(const Scene& scene, const Anchor& anchor, const Vec3& place, double time) {
  if (!anchor.nearest) return {in_plan(place)};
  if (!anchor.vehicle) return anchor.footprint;
  const Vehicle& vehicle = scene.vehicles[*anchor.vehicle];
  const Transform to_world = vehicle.motion.nearest(time).to_world();
  Ring outline = plan_outline(vehicle, time);
  for (Vec2& point : outline) point = in_plan(to_world * at_height(point, 0));
  return outline;
}

/// The nearest points of two outlines. Where they overlap, both are one point of the overlap.
std::array<Vec2, 2> nearest_points(const Ring& first, const Ring& second) {
  std::array<Vec2, 2> best{first.front(), second.front()};
  const auto offer = [&](const Vec2& one, const Vec2& other) {
    if ((one - other).squaredNorm() < (best[0] - best[1]).squaredNorm()) best = {one, other};
  };
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Vec2& a = first[i];
    const Vec2& b = first[(i + 1) % first.size()];
    for (std::size_t k = 0; k < second.size(); ++k) {
      const Vec2& c = second[k];
      const Vec2& d = second[(k + 1) % second.size()];
      offer(a, nearest_on_segment(a, c, d));
      offer(nearest_on_segment(c, a, b), c);
      const double before = cross(d - c, a - c);
      const double after = cross(d - c, b - c);
      if (before * after < 0 && cross(b - a, c - a) * cross(b - a, d - a) < 0) {
        const Vec2 crossing = a + (b - a) * before / (before - after);
        return {crossing, crossing};
      }
    }
  }
  if (second.size() > 2 && contains({second}, first.front())) return {first[0], first[0]};
  if (first.size() > 2 && contains({first}, second.front())) return {second[0], second[0]};
  return best;
}

}  // namespace

Vec2 well_inside(const Polygon& polygon) {
  constexpr int steps = 8;
  const Box2 bounds = bounding_box(polygon.outline);
  Vec2 best = polygon.outline.front();
  double least = 0;
  for (int i = -steps; i <= steps; ++i) {
    for (int k = -steps; k <= steps; ++k) {
      const Vec2 aside = bounds.sizes().cwiseProduct(Vec2(i, k)) / (2 * steps + 1);
      const double depth = signed_distance(polygon, bounds.center() + aside);
      // Of points that are equally deep, the one nearest the middle wins.
      const double cost = depth + 1e-6 * aside.norm();
      if (cost >= least) continue;
      least = cost;
      best = bounds.center() + aside;
    }
  }
  return best;
}

const Annotations& annotations_of(const Scene& scene) {
  static const Annotations none;
  return scene.annotations ? *scene.annotations : none;
}

std::optional<Vec3> place_of(const Scene& scene, const Anchor& anchor, double time) {
  if (!anchor.vehicle) return anchor.point;
  const auto pose = scene.vehicles[*anchor.vehicle].motion.at(time);
  if (!pose) return {};
  return pose->to_world() * anchor.point;
}

std::optional<Measurement> measure(const Scene& scene, const Dimension& dimension, double time) {
  const double when = dimension.time.value_or(time);
  const auto from = place_of(scene, dimension.from, when);
  const auto to = place_of(scene, dimension.to, when);
  if (!from || !to) return {};
  const auto [first, second] = nearest_points(anchor_outline(scene, dimension.from, *from, when),
                                              anchor_outline(scene, dimension.to, *to, when));
  return Measurement{at_height(first, from->z()), at_height(second, to->z())};
}

}  // namespace crashreel
