#include "crashreel/renderer/projection/projector.hpp"

#include <algorithm>
#include <span>

namespace crashreel {
namespace {

// How far the box reaches from its centre along a direction in camera axes.
double reach_along(const Vec3& direction, const Box3& box, const Transform& to_camera) {
  return (to_camera.linear().transpose() * direction).cwiseAbs().dot(box.sizes()) / 2;
}

}  // namespace

double nearest_depth(const Box3& box, const Transform& to_camera) {
  return (to_camera * box.center()).z() - reach_along(Vec3::UnitZ(), box, to_camera);
}

Transform Projector::camera_from(const Transform& to_world) const {
  return placement(to_camera(to_world.translation()), rotation * to_world.linear());
}

Vec3 Projector::from_screen(const Vec3& screen) const {
  const double depth = inverse_depth(screen.z());  // The function is its own inverse.
  return at_height((in_plan(screen) - centre) / pixels_per_metre(depth), depth);
}

bool Projector::may_see(const Box3& box, const Transform& to_camera) const {
  if (box.isEmpty()) return false;
  const Vec3 middle = to_camera * box.center();
  return std::ranges::all_of(planes_, [&](const HalfSpace& plane) {
    return inside_by(plane, middle) + reach_along(plane.head<3>(), box, to_camera) >= 0;
  });
}

double Projector::largest_scale(const Box3& box, const Transform& to_camera) const {
  return pixels_per_metre(std::max(nearest_depth(box, to_camera), near_depth));
}

double Projector::largest_scale_in_view(const Box3& box, const Transform& to_camera) const {
  if (orthographic) return scale;
  const Vec3 middle = to_camera.linear() * box.center() + to_camera.translation();
  const Vec3 reach = to_camera.linear().cwiseAbs() * box.sizes() / 2;
  double depth = std::max(middle.z() - reach.z(), near_depth);
  // What lies off the axis comes into view only at some depth.
  for (const HalfSpace& side : std::span(planes_).subspan(1)) {
    const double off_axis =
        -side.head<2>().dot(in_plan(middle)) - side.head<2>().cwiseAbs().dot(in_plan(reach));
    depth = std::max(depth, off_axis / side.z());
  }
  return pixels_per_metre(depth);
}

bool Projector::clip(Vec3& from, Vec3& to) const {
  return std::ranges::all_of(planes_, [&](const HalfSpace& plane) {
    return clip_segment(from, to, [&](const Vec3& point) { return inside_by(plane, point); });
  });
}

std::optional<Segment3> Projector::in_view(Segment3 camera) const {
  if (!clip(camera.from, camera.to)) return std::nullopt;
  return Segment3{to_screen(camera.from), to_screen(camera.to)};
}

}  // namespace crashreel
