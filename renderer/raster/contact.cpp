#include "crashreel/renderer/raster/contact.hpp"

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>
#include <cmath>
#include <map>
#include <utility>

#include "crashreel/scenes/roads/surface.hpp"

namespace crashreel::raster {
namespace {

// Faces are cut this far above the ground, so that one which stops just short of it still counts.
constexpr double foot_height = 0.04;

bool is_steep(const Vec3& normal) { return std::abs(normal.z()) < 0.7 * normal.norm(); }

Contact foot_between(const Vec3& from, const Vec3& to, double reach, double rise, double strength) {
  const Vec3 run = to - from;
  const Vec3 along = in_plan(run).norm() > 1e-6 ? run.normalized() : Vec3::UnitX();
  const Vec3 across = Vec3::UnitZ().cross(along).normalized();
  Mat3 axes;
  axes << along.transpose(), across.transpose(), along.cross(across).transpose();
  return {.centre = (from + to) / 2,
          .axes = axes.cast<float>(),
          .half_length = static_cast<float>(run.norm() / 2),
          .reach = static_cast<float>(reach),
          .rise = static_cast<float>(rise),
          .drop = static_cast<float>(reach),
          .strength = static_cast<float>(strength)};
}

// Calls `take(from, to)` for pieces that are short enough to follow the ground and be culled well.
template <class Take>
void in_short_pieces(const Vec3& from, const Vec3& to, const Take& take) {
  const int count = static_cast<int>(std::min((to - from).norm() / 4, 2000.0)) + 1;
  for (int i = 0; i < count; ++i)
    take(Vec3(from + (to - from) * i / count), Vec3(from + (to - from) * (i + 1) / count));
}

std::vector<Contact> kerb_feet(const Site& site) {
  const Tin& tin = site.ground.surface();
  std::vector<Contact> feet;
  if (!tin.has_curbs || !site.ground_shown) return feet;
  for (const Triangle& triangle :
       std::span(tin.triangles).first(site.ground.surveyed_triangles())) {
    if (!is_steep(area_normal(tin.points, triangle))) continue;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = tin.points[triangle[i]];
      const Vec3& to = tin.points[triangle[(i + 1) % 3]];
      const Vec3& top = tin.points[triangle[(i + 2) % 3]];
      const double length = in_plan(Vec3(to - from)).norm();
      const Vec3& under = (top - from).norm() < (top - to).norm() ? from : to;
      const double height = top.z() - under.z();
      const bool level = std::abs(to.z() - from.z()) < 0.3 * length;
      if (!level || height < foot_height || in_plan(Vec3(top - under)).norm() > height + 0.3)
        continue;
      in_short_pieces(from, to, [&](const Vec3& start, const Vec3& end) {
        feet.push_back(foot_between(start, end, std::min(0.2 + height, longest_contact_reach),
                                    std::min(height, 0.7), 0.42));
      });
    }
  }
  return feet;
}

struct FootLine {
  std::array<Vec3, 2> ends{};
  std::uint32_t point = 0;  // One of its face's corners.
};

}  // namespace

Contacts::Contacts(std::vector<Contact> contacts) : contacts_(std::move(contacts)) {
  for (const Contact& contact : contacts_) {
    bounds_.push_back(turned(contact.own_bounds(), contact.axes.transpose().cast<double>())
                          .translated(contact.centre));
  }
  tree_ = BoundsTree(bounds_.size(), 8, [&](std::size_t i) { return bounds_[i]; });
}

void add_feet(const Placed& part, const Ground& ground, std::vector<Contact>& contacts) {
  const auto photographed = [](const Material& one) { return one.finish == Finish::photographed; };
  if (part.overlaid || std::ranges::any_of(part.mesh->materials, photographed)) return;
  const Mesh& mesh = part.mesh->within(0.03);
  const auto on_ground = [&](const Vec3& point) {
    return at_height(in_plan(point), surface_below(ground, point + Vec3(0, 0, 0.3)).surface.height);
  };
  std::vector<Vec3> points;
  std::vector<double> heights;
  for (const Vec3& point : mesh.points) {
    const Vec3& placed = points.emplace_back(part.to_world * point);
    heights.push_back(placed.z() - on_ground(placed).z() - foot_height);
  }

  // Faces that share a corner are one foot, whose size tells a post from a wall.
  boost::disjoint_sets_with_storage<> feet(points.size());
  std::vector<FootLine> lines;
  for (const Triangle& triangle : mesh.triangles) {
    FootLine line{.point = triangle[0]};
    std::size_t crossings = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      std::uint32_t low = triangle[i];
      std::uint32_t high = triangle[(i + 1) % 3];
      if (heights[low] > heights[high]) std::swap(low, high);
      if (heights[low] > 0 || heights[high] <= 0 || points[low].z() >= points[high].z()) continue;
      const double share = heights[low] / (heights[low] - heights[high]);
      line.ends.at(crossings++) = points[low] + (points[high] - points[low]) * share;
    }
    if (crossings < 2 || !is_steep(area_normal(points, triangle))) continue;
    feet.union_set(std::size_t{triangle[0]}, std::size_t{triangle[1]});
    feet.union_set(std::size_t{triangle[0]}, std::size_t{triangle[2]});
    lines.push_back(line);
  }
  if (lines.empty()) return;
  std::map<std::size_t, Box3> extents;
  for (const FootLine& line : lines)
    extents[feet.find_set(std::size_t{line.point})].extend(line.ends[0]).extend(line.ends[1]);

  constexpr double widest_post = 0.5;
  const double height = std::ranges::max(heights) + foot_height;
  const auto add = [&](const Vec3& from, const Vec3& to, double size) {
    const double reach = std::min({longest_contact_reach, 0.15 + 0.8 * height, 0.2 + 0.9 * size});
    contacts.push_back(
        foot_between(on_ground(from), on_ground(to), reach, std::min(height, 0.7 * reach), 0.5));
  };
  for (const auto& [foot, extent] : extents) {
    const double size = extent.diagonal().norm();
    if (size <= widest_post) add(extent.center(), extent.center(), size);
  }
  for (const FootLine& line : lines) {
    const double size = extents[feet.find_set(std::size_t{line.point})].diagonal().norm();
    if (size <= widest_post) continue;
    in_short_pieces(line.ends[0], line.ends[1],
                    [&](const Vec3& from, const Vec3& to) { add(from, to, size); });
  }
}

void add_underside(std::span<const Placed> parts, std::vector<Contact>& contacts) {
  const Transform to_world = placement(parts.front().to_world.translation(),
                                       parts.front().to_world.linear().colwise().normalized());
  const Transform to_own = to_world.inverse(Eigen::Isometry);
  Box3 box;
  for (const Placed& part : parts) {
    if (part.overlaid || part.mesh->bounds.isEmpty()) continue;
    const Transform moved = to_own * part.to_world;
    if (&part == parts.data()) {
      box.extend(part.mesh->bounds.transformed(moved));
    } else {
      // A wheel's own bounds would swell and shrink as it spins.
      for (const Vec3& point : part.mesh->within(0.05).points) box.extend(moved * point);
    }
  }
  if (box.isEmpty()) return;
  // Each side of its box acts as much as it faces down, so nothing jumps as a vehicle rolls.
  for (int axis = 0; axis < 3; ++axis) {
    const Vec3 along = to_world.linear().col((axis + 1) % 3);
    const Vec3 across = to_world.linear().col((axis + 2) % 3);
    const Vec3 up = to_world.linear().col(axis) * (to_world.linear()(2, axis) < 0 ? -1 : 1);
    const double share = std::min((up.z() - 0.3) / 0.55, 1.0);
    if (share <= 0) continue;
    const double length = box.sizes()[(axis + 1) % 3];
    const double width = box.sizes()[(axis + 2) % 3];
    const double narrowest = std::min({length, width, 2.0});
    const double inset = 0.14 * narrowest;
    Mat3 axes;
    axes << along.transpose(), across.transpose(), up.transpose();
    contacts.push_back({.centre = to_world * box.center() - up * (box.sizes()[axis] / 2 - 0.1),
                        .axes = axes.cast<float>(),
                        .half_length = static_cast<float>(length / 2 - inset),
                        .half_width = static_cast<float>(width / 2 - inset),
                        .reach = static_cast<float>(0.3 + 0.5 * narrowest),
                        .rise = 0.5F,
                        .drop = static_cast<float>(0.6 + narrowest),
                        .strength = static_cast<float>(share * (0.2 + 0.38 * narrowest)) *
                                    parts.front().opacity * parts.front().opacity});
  }
}

SiteContacts::SiteContacts(const Site& site) : ground_(site.ground), kerbs_(kerb_feet(site)) {
  for (const SiteObject& object : site.objects) {
    // A ramp is driven on, so its surface must not be dimmed by its own low sides.
    if (object.kind == ObjectKind::ramp || !site.ground_shown) continue;
    for (const Placed& part : object.parts) {
      if (!part.overlaid && !part.mesh->triangles.empty()) parts_.emplace_back().placed = &part;
    }
  }
  tree_ = BoundsTree(parts_.size(), 1, [&](std::size_t i) {
    const Box3 bounds = parts_[i].placed->bounds();
    const Vec3 reach = Vec3::Constant(longest_contact_reach);
    return Box3(bounds.min() - reach, bounds.max() + reach);
  });
}

const Contacts& SiteContacts::feet_of(Part& part) const {
  std::call_once(part.made, [&] {
    std::vector<Contact> feet;
    add_feet(*part.placed, ground_, feet);
    part.feet = Contacts(std::move(feet));
  });
  return part.feet;
}

}  // namespace crashreel::raster
