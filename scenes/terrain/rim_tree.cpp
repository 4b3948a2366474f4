#include "crashreel/scenes/terrain/rim_tree.hpp"

#include <algorithm>
#include <bit>
#include <cmath>

namespace crashreel {
namespace {

// A part of the boundary that is small compared with its distance is treated as one point.
bool seems_small(double squared_size, const Vec3& centre, const Vec2& place) {
  return squared_size < 0.12 * (in_plan(centre) - place).squaredNorm();
}

// The weighted height, and the weight.
Vec2 weighted_point(const Vec3& centre, double length, const Vec2& place) {
  const double squared = (in_plan(centre) - place).squaredNorm();
  return Vec2(centre.z(), 1) * (length / (squared * squared + 1e-40));
}

Vec2 weighted_segment(const Vec3& from, const Vec3& to, const Vec2& place) {
  const Vec3 middle = (from + to) / 2;
  const double length = in_plan(to - from).norm();
  if (length < 1e-4 || seems_small(length * length, middle, place)) {
    return weighted_point(middle, length, place);
  }
  return weighted_segment(from, middle, place) + weighted_segment(middle, to, place);
}

}  // namespace

RimTree::RimTree(std::vector<RimSegment> segments)
    : segments_(std::move(segments)), nodes_(2 * std::bit_ceil(segments_.size())) {
  if (!segments_.empty()) build(1, segments_.data(), segments_.data() + segments_.size());
}

void RimTree::build(std::size_t node, RimSegment* begin, RimSegment* end) {
  Node& here = nodes_[node];
  for (const RimSegment* segment = begin; segment != end; ++segment) {
    here.box.extend(in_plan(segment->from)).extend(in_plan(segment->to));
  }
  if (end - begin == 1) {
    here = {here.box, (begin->from + begin->to) / 2, here.box.diagonal().norm(), begin};
    return;
  }
  const int axis = here.box.sizes().x() > here.box.sizes().y() ? 0 : 1;
  RimSegment* const middle = begin + (end - begin) / 2;
  std::ranges::nth_element(begin, middle, end, {}, [&](const RimSegment& segment) {
    return segment.from[axis] + segment.to[axis];
  });
  build(2 * node, begin, middle);
  build(2 * node + 1, middle, end);
  const Node& first = nodes_[2 * node];
  const Node& second = nodes_[2 * node + 1];
  here.length = first.length + second.length;
  here.centre = first.centre + (second.centre - first.centre) * (second.length / here.length);
}

void RimTree::find_nearest(std::size_t node, const Vec2& place, NearestRim& nearest) const {
  const Node& here = nodes_[node];
  if (here.box.squaredExteriorDistance(place) >= nearest.distance * nearest.distance) return;
  if (here.leaf == nullptr) {
    const bool second_first = nodes_[2 * node + 1].box.squaredExteriorDistance(place) <
                              nodes_[2 * node].box.squaredExteriorDistance(place);
    find_nearest(2 * node + (second_first ? 1 : 0), place, nearest);
    find_nearest(2 * node + (second_first ? 0 : 1), place, nearest);
    return;
  }
  const Vec2 along = in_plan(here.leaf->to - here.leaf->from);
  const Vec2 offset = place - in_plan(here.leaf->from);
  const double share = std::clamp(offset.dot(along) / along.squaredNorm(), 0.0, 1.0);
  const double distance = (offset - along * share).norm();
  if (distance < nearest.distance) {
    nearest = {distance, here.length, share > 0 && share < 1 && cross(along, offset) > 0};
  }
}

NearestRim RimTree::nearest(const Vec2& place) const {
  NearestRim nearest;
  find_nearest(1, place, nearest);
  return nearest;
}

Vec2 RimTree::height_and_weight(std::size_t node, const Vec2& place, double negligible) const {
  const Node& here = nodes_[node];
  if (here.leaf != nullptr) return weighted_segment(here.leaf->from, here.leaf->to, place);
  const double gap = here.box.squaredExteriorDistance(place);
  if (here.length < negligible * gap * gap ||
      seems_small(here.box.diagonal().squaredNorm(), here.centre, place)) {
    return weighted_point(here.centre, here.length, place);
  }
  return height_and_weight(2 * node, place, negligible) +
         height_and_weight(2 * node + 1, place, negligible);
}

double RimTree::blended_height(const Vec2& place, const NearestRim& nearest) const {
  // A part is also treated as a point when its weight is small compared with the nearest segment's.
  const double negligible =
      0.03 * std::min(nearest.length, nearest.distance) / std::pow(nearest.distance, 4);
  const Vec2 sums = height_and_weight(1, place, negligible);
  return sums.x() / sums.y();
}

}  // namespace crashreel
