#include "crashreel/scenes/vehicles/meshes.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/vehicles/shaping/thinning.hpp"

namespace crashreel {
namespace {

// How far each level may stray from the finest, as a share of a part's size.
using LevelErrors = std::array<double, detail_levels>;
constexpr LevelErrors body_errors{0, 0.016, 0.045, 0.12};
constexpr LevelErrors part_errors{0, 0.06, 0.2, 0.4};

constexpr double simplified_error = 0.002;

// Marks the faces of a base body that take each vehicle's own paint.
constexpr Material primer{rgb(0xff00ff), Finish::paint};

MeshPtr with_levels(Detail finest, const LevelErrors& errors, double size,
                    const std::function<Mesh(Detail)>& make) {
  MeshPtr chain;
  for (Detail detail = detail_levels; detail-- > finest;) {
    Mesh mesh = make(detail);
    mesh.coarser = chain;
    if (chain) mesh.coarser_error = errors[detail + 1] * size;
    chain = std::make_shared<const Mesh>(std::move(mesh));
  }
  return chain;
}

}  // namespace

MeshPtr part_with_levels(Detail finest, double size, const std::function<Mesh(Detail)>& draw) {
  return with_levels(finest, part_errors, size,
                     [&](Detail detail) { return finish_mesh(draw(detail), radians(50)); });
}

BaseBody::BaseBody(const Dimensions& dimensions, Detail finest) : layout(body_layout(dimensions)) {
  const auto draw = builder_of(dimensions).draw_base_body;
  tbb::parallel_for(finest, detail_levels, [&](Detail detail) {
    Mesh mesh = finish_mesh(draw(layout, primer, detail), body_crease_angle);
    // Cutting leaves many points that a distant view has no use for.
    const double error =
        (detail == 0 ? simplified_error : body_errors[detail]) * layout.half_width / 2;
    Mesh thin = finish_mesh(thinned(mesh, error), body_crease_angle);
    if (detail == 0) levels[0] = std::move(mesh);
    (detail == 0 ? simplified : levels[detail]) = std::move(thin);
  });
}

MeshPtr body_from_base(const Vehicle& vehicle, Detail finest, const BaseBody& base) {
  const Dimensions& size = vehicle.dimensions;
  const auto painted = [&](const Mesh& drawn) {
    Mesh mesh = fitted(drawn, base.layout, size);
    std::ranges::replace(mesh.materials, primer, Material{vehicle.color, Finish::paint});
    return mesh;
  };
  const double breadth = std::max(size.width, size.height);
  MeshPtr simplified = with_levels(finest, body_errors, breadth, [&](Detail detail) {
    return painted(detail == 0 ? base.simplified : base.levels[detail]);
  });
  if (finest > 0) return simplified;
  Mesh whole = painted(base.levels[0]);
  whole.coarser = std::move(simplified);
  whole.coarser_error = simplified_error * breadth;
  return std::make_shared<const Mesh>(std::move(whole));
}

MeshPtr assembled_body(const Vehicle& vehicle, const MeshPtr& body, const MovingParts& parts) {
  constexpr double error = 0.015;
  const Dimensions& size = vehicle.dimensions;
  Mesh whole;
  const AddPart add = [&](const MeshPtr& part, const Transform& place) {
    whole.add(part->within(error), place);
  };
  if (body) add(body, Transform::Identity());
  Pose pose = make_pose(size, Vec3::Zero(), Mat3::Identity());
  // A rider who is under way has both feet up.
  if (has_wheels(size.type)) pose.velocity = Vec3::UnitX();
  builder_of(size).place_parts(vehicle, parts, pose, 0, add);
  const Box2 drawn = plan_box(whole.points);
  const Vec2 stretch = Vec2(size.length, size.width).cwiseQuotient(drawn.sizes());
  for (Vec3& point : whole.points) {
    point.head<2>() =
        Vec2(size.rear(), -size.width / 2) + (in_plan(point) - drawn.min()).cwiseProduct(stretch);
  }
  whole.seams.clear();
  return std::make_shared<const Mesh>(finish_mesh(std::move(whole)));
}

}  // namespace crashreel
