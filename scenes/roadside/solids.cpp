#include <fmt/core.h>

#include <Eigen/LU>
#include <algorithm>
#include <limits>

#include "crashreel/scenes/roadside/builders.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/windows.hpp"

namespace crashreel {
namespace {

// A solid's floor is the plane z = floor · (x, y, 1), from its origin, and its top lies over that.
struct SolidBase {
  Vec3 floor = Vec3::Zero();
  double depth = 0;                           // How far the walls go on below the floor.
  std::vector<std::vector<Vec3>> outlines{};  // Where they enter the ground, if not at their foot.
};

SolidBase footing_on_plane(const Ground& ground, const SolidSpec& solid, const Vec2& origin) {
  Mat3 moments = Mat3::Zero();
  Vec3 sums = Vec3::Zero();
  for (const SitePoint& corner : solid.outline) {
    const Vec3 row = at_height(corner.place - origin, 1);
    moments += row * row.transpose();
    sums += row * corner.z.value_or(ground.height(corner.place));
  }
  return {moments.inverse() * sums};
}

SolidBase footing_on_ground(const Ground& ground, const Polygon& plan) {
  SolidBase footing;
  double low = std::numeric_limits<double>::infinity();
  double high = -low;
  const auto add_ring = [&](Ring ring) {
    ring.push_back(ring.front());
    for (const Vec3& point : footing.outlines.emplace_back(ground.drape(ring))) {
      low = std::min(low, point.z());
      high = std::max(high, point.z());
    }
  };
  add_ring(plan.outline);
  footing.floor.z() = high;
  std::ranges::for_each(plan.holes, add_ring);
  footing.depth = footing.floor.z() - low;
  if (high - low < 1e-3) footing.outlines.clear();
  return footing;
}

void check_storeys(const SolidSpec& solid) {
  constexpr int most_storeys = 250;
  constexpr double lowest_storey = 1;
  if (solid.storeys >= 0 && solid.storeys <= most_storeys &&
      solid.storeys * lowest_storey <= std::max(solid.height, 0.0))
    return;
  throw Error(
      solid.source, fmt::format("the solid has {} storeys in {:g} m", solid.storeys, solid.height),
      fmt::format("Give at most {}, each {:g} m high or more.", most_storeys, lowest_storey));
}

// A building's top is a weathered grey, with a little of its walls' colour to tell it by.
void add_roofing(Mesh& mesh, Color walls) {
  mesh.materials.push_back({mix(rgb(0x747678), walls, 0.25F)});
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    if (area_normal(mesh.points, mesh.triangles[face]).normalized().z() > 0.1)
      mesh.material_of[face] = static_cast<std::uint16_t>(mesh.materials.size() - 1);
  }
}

}  // namespace

SiteObject build_solid(const Ground& ground, const SolidSpec& solid, WindowBuilder& windows) {
  check_length(solid.height, 0.001, 2000, "height", solid.source);
  check_storeys(solid);
  Ring outline;
  for (const SitePoint& corner : solid.outline) {
    check_point(corner, solid.source);
    outline.push_back(corner.place);
  }
  const Polygon plan = checked_outline(outline, solid.holes, solid.source);
  const Vec2 corner = plan.outline.front();
  const bool raised =
      std::ranges::any_of(solid.outline, [](const SitePoint& point) { return !!point.z; });
  SolidBase footing =
      raised ? footing_on_plane(ground, solid, corner) : footing_on_ground(ground, plan);

  const Vec3 origin = at_height(corner, footing.floor.z());
  const auto place = [&](std::size_t station, const Vec2& point) {
    const double floor = in_plan(footing.floor).dot(point - corner);
    return at_height(point - corner, floor + (station == 0 ? -footing.depth : solid.height));
  };
  Mesh mesh{.seams = std::move(footing.outlines)};
  for (auto& seam : mesh.seams) {
    for (Vec3& point : seam) point -= origin;
  }
  const CrossSection section(plan);
  add_tube(mesh, section, 2, place, {solid.color});
  if (solid.storeys > 0) add_roofing(mesh, solid.color);
  std::vector<Placed> parts{placed_at(std::move(mesh), origin, radians(16))};
  const auto add_windows = [&](const Ring& ring) {
    for (std::size_t i = 0; i < ring.size() && solid.storeys > 0; ++i) {
      const Vec2& next = ring[(i + 1) % ring.size()];
      const double one_top = place(1, ring[i]).z();
      const double other_top = place(1, next).z();
      windows.add_wall(parts, ring[i], next,
                       origin.z() + std::max(one_top, other_top) - solid.height,
                       solid.height - std::abs(one_top - other_top), solid.storeys);
    }
  };
  add_windows(section.polygon.outline);
  std::ranges::for_each(section.polygon.holes, add_windows);
  return {solid.name, ObjectKind::solid, std::move(parts), plan};
}

}  // namespace crashreel
