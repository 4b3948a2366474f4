#include "crashreel/scenes/vehicles/lamps.hpp"

#include <algorithm>
#include <memory>

#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/vehicles/bodies/palette.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

bool is_head_lens(const Material& material) {
  return material == palette::head_lamp || material == palette::pale_lamp;
}
bool is_tail_lens(const Material& material) { return material == palette::tail_lamp; }
bool is_indicator_lens(const Material& material) { return material == palette::indicator; }

MeshPtr with_lenses_lit(const Mesh& body, const LampSwitches& switches) {
  Mesh copy = body;
  if (switches.headlamps) {
    std::ranges::replace_if(copy.materials, is_head_lens, palette::lit_head_lamp);
  }
  if (switches.brake || switches.headlamps) {
    std::ranges::replace_if(copy.materials, is_tail_lens,
                            switches.brake ? palette::brake_lamp : palette::lit_tail_lamp);
  }
  const auto lit = static_cast<std::uint16_t>(copy.materials.size());
  copy.materials.push_back(palette::lit_indicator);
  for (std::size_t face = 0; face < copy.triangles.size(); ++face) {
    if (!is_indicator_lens(copy.materials[copy.material_of[face]])) continue;
    if (switches.indicators[copy.points[copy.triangles[face][0]].y() > 0 ? 0 : 1]) {
      copy.material_of[face] = lit;
    }
  }
  if (body.coarser) copy.coarser = with_lenses_lit(*body.coarser, switches);
  return std::make_shared<const Mesh>(std::move(copy));
}

// The middle of such lenses as they are seen from that end. `side` is 1 on the left, -1 on the
// right and 0 for both.
Vec3 lens_place(const Mesh& body, const Dimensions& size, bool (*is_lens)(const Material&),
                bool at_back, int side) {
  const double outward = at_back ? -1 : 1;
  Vec3 sum = Vec3::Zero();
  double area = 0;
  for (std::size_t face = 0; face < body.triangles.size(); ++face) {
    if (!is_lens(body.materials[body.material_of[face]])) continue;
    const auto [a, b, c] = body.triangles[face];
    const Vec3 middle = (body.points[a] + body.points[b] + body.points[c]) / 3;
    const double seen = outward * area_normal(body.points, body.triangles[face]).x();
    const bool at_end = outward * (middle.x() - body.bounds.center().x()) > 0;
    if (seen <= 0 || !at_end || side * middle.y() < 0) continue;
    sum += seen * middle;
    area += seen;
  }
  if (area > 0) return sum / area;
  const double height = std::clamp((at_back ? 0.55 : 0.45) * size.height, 0.5, 1.0);
  return {at_back ? size.rear() : size.front(), side * 0.36 * size.width,
          height - size.ride_height()};
}

std::vector<LitLens> lit_lenses(const Mesh& body, const Dimensions& size,
                                const LampSwitches& switches) {
  std::vector<LitLens> lenses;
  const auto add = [&](LampKind kind, bool (*is_lens)(const Material&), bool at_back, int side) {
    if (!at_back && is_towed(size.type)) return;
    lenses.push_back({kind, lens_place(body, size, is_lens, at_back, side), at_back});
  };
  for (const int side : is_two_wheeler(size.type) ? std::vector{0} : std::vector{1, -1}) {
    if (switches.headlamps) add(LampKind::head, is_head_lens, false, side);
    if (switches.brake || switches.headlamps) {
      add(switches.brake ? LampKind::brake : LampKind::tail, is_tail_lens, true, side);
    }
  }
  for (const int side : {1, -1}) {
    if (!switches.indicators[side > 0 ? 0 : 1] || is_person(size.type)) continue;
    add(LampKind::indicator, is_indicator_lens, false, side);
    add(LampKind::indicator, is_indicator_lens, true, side);
  }
  return lenses;
}

}  // namespace

bool headlamps_are_on(const Scene& scene, const Vehicle& vehicle, double time, bool dusk) {
  if (const auto recorded = vehicle.motion.value("headlamps", time)) return *recorded > 0;
  if (vehicle.headlamps) return *vehicle.headlamps;
  if (vehicle.hitch) {
    return headlamps_are_on(scene, scene.vehicles[vehicle.hitch->tower], time, dusk);
  }
  return dusk && kind_of(vehicle.dimensions.type).role != VehicleRole::obstacle;
}

LitBody with_lamps_lit(const MeshPtr& body, const Dimensions& size, const LampSwitches& switches) {
  if (!body || switches.index() == 0 || !has_wheels(size.type)) return {body};
  const bool has_lenses = std::ranges::any_of(body->materials, is_tail_lens);
  return {has_lenses ? with_lenses_lit(*body, switches) : body, lit_lenses(*body, size, switches)};
}

Lamp lamp_of(const LitLens& lens, const Vehicle& vehicle, const Pose& pose, Traffic traffic) {
  const Transform to_world =
      pose.to_world() * placement(lens.place, attitude(0, 0, lens.faces_back ? pi : 0));
  const bool bicycle = is_person(vehicle.dimensions.type);
  constexpr Color red = rgb(0xff2414);
  switch (lens.kind) {
    case LampKind::head:
      return {lens.kind, to_world, bicycle && !vehicle.beam ? 0.1 : 1,
              vehicle.beam ? vehicle.beam : low_beam(traffic), rgb(0xfffcf6)};
    case LampKind::indicator:
      return {lens.kind, to_world, 120, lens_beam(), rgb(0xffa014)};
    default:
      return {lens.kind, to_world, lens.kind == LampKind::brake && !bicycle ? 80.0 : 8.0,
              lens_beam(), red};
  }
}

}  // namespace crashreel
