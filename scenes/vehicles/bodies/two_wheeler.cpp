#include "crashreel/scenes/vehicles/bodies/two_wheeler.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/geometry/smooth_step.hpp"
#include "crashreel/scenes/vehicles/bodies/running_gear.hpp"

namespace crashreel {

MachineFit::MachineFit(const Dimensions& size)
    : size_(size),
      usual_(typical_dimensions(size.type)),
      scale_((size.height - 2 * size.wheel_radius) / (usual_.height - 2 * usual_.wheel_radius)) {
  // A height with no room for a rider is that of the machine alone, as its maker lists it.
  const double by_length = std::min(size.length / usual_.length, 1.0);
  if (scale_ < 0.72 * by_length) scale_ = by_length;
}

Vec3 MachineFit::operator()(const Vec3& drawn) const {
  const auto rear_overhang = [](const Dimensions& d) { return -d.cg_to_rear_axle - d.rear(); };
  const double base = usual_.wheelbase();
  const double x = std::min(drawn.x(), 0.0) * rear_overhang(size_) / rear_overhang(usual_) +
                   std::clamp(drawn.x(), 0.0, base) * size_.wheelbase() / base +
                   std::max(drawn.x() - base, 0.0) * size_.front_overhang / usual_.front_overhang;
  const double wheel_top = 2 * usual_.wheel_radius;
  const double z = std::min(drawn.z(), wheel_top) * size_.wheel_radius / usual_.wheel_radius +
                   std::max(drawn.z() - wheel_top, 0.0) * scale_;
  return {x - size_.cg_to_rear_axle, drawn.y() * size_.width / usual_.width,
          z - size_.ride_height()};
}

Mesh MachineFit::operator()(Mesh drawn) const {
  for (Vec3& point : drawn.points) point = (*this)(point);
  for (auto& seam : drawn.seams) {
    for (Vec3& point : seam) point = (*this)(point);
  }
  return drawn;
}

Physique MachineFit::rider() const {
  return {scale_, std::clamp((size_.width / scale_ - 0.12) / 0.36, 0.8, 1.0)};
}

Posture riding_posture(const RidingPosition& position, const Dimensions& size, double crank_angle,
                       double speed) {
  const MachineFit fit(size);
  const double scale = fit.rider().scale;
  const double hip_z = typical_dimensions(size.type).height - human::helmet - human::head -
                       human::trunk * std::cos(position.lean);
  Posture posture{.hips = fit({position.hip_x, 0, hip_z}),
                  .lean = position.lean,
                  .knee_toward = {1, position.knee_spread, 0.5},
                  .elbow_toward = {-0.5, 0.6, -1}};
  for (std::size_t i = 0; i < 2; ++i) {
    const Vec3 side(1, i == 0 ? 1 : -1, 1);
    const Vec3 crank = side.y() * position.crank_length * attitude(0, crank_angle, 0).col(0);
    posture.foot_pitch[i] = 0.25 - 1.1 * crank.x();
    const Vec3 ball_of_foot(0.11, 0, -human::ankle_height - 0.012);
    posture.ankles[i] = fit(position.footrest.cwiseProduct(side)) + scale * crank -
                        scale * (attitude(0, posture.foot_pitch[i], 0) * ball_of_foot);
    posture.wrists[i] = fit(position.grip.cwiseProduct(side)) + scale * Vec3(-0.06, 0, 0.045);
  }
  // At rest the left foot goes down.
  const double down = 1 - smooth_step(speed, 0.1, 0.7);
  const double toe_pitch = hip_z > human::hip_height ? 0.75 : 0.2;
  const Vec3 toe(human::toe, 0, -human::ankle_height);
  const Vec3 on_ground = Vec3(posture.hips.x() + 0.2 * scale, 0.26 * scale, -size.ride_height()) -
                         scale * (attitude(0, toe_pitch, 0) * toe);
  posture.ankles[0] += down * (on_ground - posture.ankles[0]);
  posture.foot_pitch[0] = std::lerp(posture.foot_pitch[0], toe_pitch, down);
  return posture;
}

void place_wheels_and_rider(const Vehicle& vehicle, const MovingParts& parts, const Pose& pose,
                            double time, const Posture& posture, const AddPart& add) {
  place_running_gear(vehicle, parts, pose, time, add);
  if (!parts.human.trunk || time >= vehicle.rider_leaves) return;
  place_human(parts.human, MachineFit(vehicle.dimensions).rider(), posture, pose.to_world(), add);
}

}  // namespace crashreel
