#include "crashreel/scenes/roadside/props.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"
#include "crashreel/scenes/roadside/prop_meshes.hpp"
#include "crashreel/scenes/roadside/signs.hpp"
#include "crashreel/scenes/roadside/trees.hpp"

namespace crashreel {

std::vector<PropSpec> props_in_row(const PropSpec& row) {
  constexpr double most_in_row = 100'000;
  if (row.along.empty()) return {row};
  check_length(row.every, 0.01, 1e5, "every", row.source);
  std::vector<SitePoint> points;
  std::vector<Vec2> path;
  for (const std::size_t i : distinct_points(row.along, row.source)) {
    points.push_back(row.along[i]);
    path.push_back(row.along[i].place);
  }
  const std::vector<double> distances = chainages(path);
  // A loop has no second prop where it closes.
  const double slack = path.front() == path.back() ? -1e-3 : 1e-3;
  const double count = std::floor(std::max(distances.back() + slack, 0.0) / row.every) + 1;
  if (count > most_in_row) {
    throw Error(row.source, fmt::format("the row has over {} props", most_in_row),
                "Give a longer `every`, or check the deck's units.");
  }
  PropSpec one = row;
  one.along = {};
  std::vector<PropSpec> props(static_cast<std::size_t>(count), one);
  for (std::size_t i = 0; i < props.size(); ++i) {
    const auto [leg, share] = place_at(distances, static_cast<double>(i) * row.every);
    const Vec2 run = path[leg + 1] - path[leg];
    const std::optional<double> from = points[leg].z;
    const std::optional<double> to = points[leg + 1].z;
    props[i].at = {path[leg] + run * share};
    if (from && to) props[i].at.z = std::lerp(*from, *to, share);
    props[i].heading += std::atan2(run.y(), run.x());
    if (!row.name.empty()) props[i].name = fmt::format("{} {}", row.name, i + 1);
  }
  return props;
}

const PropBuilder::Shape& PropBuilder::shape_of(const PropSpec& prop, double height) {
  // A sign's colour depends on its face, so one that is not given has a key of its own.
  const Color key = prop.color.value_or(Color{-1, -1, -1});
  Shape& shape = shapes_[{prop.kind, height, key.red, key.green, key.blue, prop.face, prop.shape}];
  if (shape.mesh) return shape;
  shape.mesh = std::make_shared<Mesh>(
      prop.kind == PropKind::sign
          ? sign_mesh(prop, height, traffic_)
          : prop_mesh(prop.kind, height, prop.color.value_or(design_of(prop.kind).color)));
  std::vector<Vec2> foot;
  for (const Vec3& point : shape.mesh->points) {
    if (point.z() == 0) foot.push_back(in_plan(point));
  }
  shape.foot = convex_hull(foot);
  return shape;
}

SiteObject PropBuilder::build(const Ground& ground, const PropSpec& prop) {
  const double height = prop.height.value_or(design_of(prop.kind).height);
  check_length(height, 0.05, 200, "height", prop.source);
  check_point(prop.at, prop.source);
  if (prop.kind != PropKind::sign && (!prop.face.empty() || prop.shape)) {
    throw Error(prop.source, "only a sign has a face or a shape", R"(Give kind = "sign".)");
  }

  double mesh_height = height;
  double heading = prop.heading;
  if (prop.kind == PropKind::tree) {
    // A surveyed wood has thousands of heights. Each tree takes one of the next two sizes of mesh,
    // sunk to its own height, and is turned so that it does not look like its neighbours.
    const double size = std::ceil(std::log2(height) * tree_sizes_an_octave) + trees_ % 5 / 2 % 2;
    mesh_height = std::exp2(size / tree_sizes_an_octave);
    heading += 2.4 * trees_++;
  }
  const Shape& shape = shape_of(prop, mesh_height);

  const SurfacePoint surface = prop.at.z ? SurfacePoint{*prop.at.z} : ground.at(prop.at.place);
  Mat3 rotation = attitude(0, 0, heading);
  if (prop.kind == PropKind::cone) {
    const Vec3& up = surface.normal;
    rotation = attitude(-std::asin(up.y()), std::atan2(up.x(), up.z()), 0) * rotation;
  }
  Transform to_world =
      placement(at_height(prop.at.place, surface.height - (mesh_height - height)), rotation);

  // It is sunk until no part of its foot hangs over a slope.
  std::vector<Vec2> foot;
  double overhang = 0;
  for (const Vec2& point : shape.foot) {
    const Vec3 corner = to_world * at_height(point, 0);
    foot.push_back(in_plan(corner));
    if (!prop.at.z) overhang = std::max(overhang, corner.z() - ground.height(foot.back()));
  }
  to_world.translation().z() -= overhang;
  return {.name = prop.name,
          .kind = ObjectKind::prop,
          .parts = {{shape.mesh, to_world}},
          .footprint = {std::move(foot)},
          .cone = prop.kind == PropKind::cone};
}

}  // namespace crashreel
