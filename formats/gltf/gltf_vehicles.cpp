#include "crashreel/formats/gltf/gltf_vehicles.hpp"

#include <algorithm>
#include <array>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/vehicles/placing.hpp"
#include "crashreel/scenes/vehicles/shape.hpp"

namespace crashreel {
namespace {

std::string part_name(const Vehicle& vehicle, const MeshPtr& mesh) {
  const MovingParts& parts = vehicle.shape->parts();
  const HumanParts& human = parts.human;
  const auto names = std::to_array<std::pair<const Mesh*, const char*>>(
      {{parts.wheel.get(), "twin wheel"},
       {parts.axle.get(), "axle"},
       {parts.wishbone.get(), "wishbone"},
       {parts.cranks.get(), "cranks"},
       {human.trunk.get(), "trunk"},
       {human.head.get(), "head"},
       {human.thigh.get(), "thigh"},
       {human.shin.get(), "shin"},
       {human.foot.get(), "foot"},
       {human.upper_arm.get(), "upper arm"},
       {human.forearm.get(), "forearm"},
       {vehicle.hitch ? vehicle.hitch->drawbar.get() : nullptr, "drawbar"}});
  for (const auto& [known, name] : names) {
    if (known == mesh.get()) return name;
  }
  return "body";
}

/// What the pictures show of the vehicle, in its body axes. Every wheel has a part at its centre.
std::vector<NamedPart> vehicle_parts(const Scene& scene, std::size_t index, double time,
                                     const Pose& pose) {
  const Vehicle& vehicle = scene.vehicles[index];
  Moment moment;
  place_vehicle(scene, static_cast<int>(index), time, daylight_of(scene.site->light).lamps_lit,
                moment);
  std::vector<NamedPart> parts;
  for (Placed& placed : moment.meshes) {
    parts.push_back({part_name(vehicle, placed.mesh), std::move(placed)});
  }
  for (std::size_t i = 0; i < pose.wheels.size(); ++i) {
    const WheelPose& wheel = pose.wheels[i];
    auto part = std::ranges::find_if(parts, [&](const NamedPart& each) {
      return (each.placed.to_world.translation() - wheel.center).norm() < 1e-6;
    });
    if (part == parts.end()) {
      part = parts.insert(part, {.placed = {.to_world = placement(wheel.center, wheel.rotation)}});
    }
    part->name = "wheel " + wheel_name(pose, i);
  }
  for (NamedPart& part : parts) {
    part.name = vehicle.name + " " + part.name;
    part.placed.to_world = pose.to_world().inverse() * part.placed.to_world;
  }
  return parts;
}

}  // namespace

std::pair<std::size_t, std::size_t> frames_of(const Vehicle& vehicle,
                                              std::span<const double> times) {
  constexpr double rounding = 1e-6;
  const auto first = std::ranges::lower_bound(times, vehicle.motion.start() - rounding);
  const auto end = std::ranges::upper_bound(times, vehicle.motion.end() + rounding);
  return {static_cast<std::size_t>(first - times.begin()),
          static_cast<std::size_t>(end - times.begin())};
}

void add_vehicle_nodes(GltfContext& context, std::size_t index) {
  const Vehicle& vehicle = context.scene.vehicles[index];
  GltfTrack track;
  PartTracks parts;
  for (auto [frame, end] = frames_of(vehicle, context.frames.times); frame < end; ++frame) {
    const double time = context.frames.times[frame];
    const std::optional<Pose> pose = vehicle.motion.at(time);
    if (!pose) continue;
    track.add(frame, context.from_world() * pose->to_world());
    parts.add(frame, vehicle_parts(context.scene, index, time, *pose));
  }
  if (track.frames().empty()) return;
  const int node = context.file.add_node(vehicle.name, no_gltf_node);
  track.write(context.file, node, context.frames);
  parts.write(context.file, context.meshes, node, context.frames);
}

}  // namespace crashreel
