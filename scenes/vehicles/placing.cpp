#include "crashreel/scenes/vehicles/placing.hpp"

#include "crashreel/scenes/vehicles/shape.hpp"

namespace crashreel {
namespace {

double steering_wheel_angle(const Vehicle& vehicle, const Pose& pose, double time) {
  constexpr double usual_ratio = 16;
  if (pose.suspension.steer == 0) return 0;
  const std::optional<double> recorded = vehicle.motion.value("steering_wheel", time);
  return recorded ? radians(*recorded) : usual_ratio * pose.suspension.steer;
}

}  // namespace

void place_vehicle(const Scene& scene, int index, double time, bool dusk, Moment& moment) {
  const Vehicle& vehicle = scene.vehicles[static_cast<std::size_t>(index)];
  std::optional<Pose> pose = vehicle.motion.at(time);
  if (!pose) return;
  vehicle.motion.roll_wheels(time, *pose);
  const AddPart add = [&](const MeshPtr& mesh, const Transform& to_world) {
    moment.meshes.push_back({mesh, to_world,
                             vehicle.color_given ? std::optional(vehicle.color) : std::nullopt,
                             vehicle.ghost ? ghost_opacity : 1, index});
  };
  const LitBody body = vehicle.shape->drawn_body_at(
      time, {headlamps_are_on(scene, vehicle, time, dusk), pose->braking, pose->indicators});
  if (body.mesh) add(body.mesh, pose->to_world());
  if (takes_part_in_light(vehicle)) {
    for (const LitLens& lens : body.lenses) {
      moment.lamps.push_back(lamp_of(lens, vehicle, *pose, scene.site->traffic));
      moment.lamps.back().vehicle = index;
    }
  }
  if (vehicle.hitch && vehicle.hitch->drawbar) add(vehicle.hitch->drawbar, pose->to_world());
  builder_of(vehicle.dimensions).place_parts(vehicle, vehicle.shape->parts(), *pose, time, add);
  if (has_cab(vehicle)) {
    moment.cabs.push_back(
        {index, vehicle.shape, pose->to_world(), time, steering_wheel_angle(vehicle, *pose, time)});
  }
}

}  // namespace crashreel
