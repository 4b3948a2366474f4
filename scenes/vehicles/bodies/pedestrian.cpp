#include "crashreel/scenes/vehicles/bodies/pedestrian.hpp"

#include <algorithm>
#include <cmath>
#include <span>

#include "crashreel/scenes/geometry/smooth_step.hpp"
#include "crashreel/scenes/vehicles/bodies/human.hpp"

namespace crashreel {
namespace {

// Strides a second are linear in the speed, so their count follows from the time and the distance
// without integration. That gives 110 steps a minute at 1.4 m/s, and 170 at 3.5 m/s.
constexpr double strides_per_second = 0.6;
constexpr double strides_per_metre = 0.23;

// In the lengths of `human`, with x ahead and the origin on the ground.
struct Gait {
  double speed = 0;
  Vec3 way = Vec3::UnitX();  // Of travel, with the rise of the ground in a level metre for z.
  double strides = 0;        // The left heel lands at each whole number.
  double fallen = 0;         // 1 for someone who is off their feet.

  [[nodiscard]] double running() const { return smooth_step(speed, 2.0, 2.8); }
  [[nodiscard]] double vigour() const { return std::min(speed / 1.3, 1.0); }
  [[nodiscard]] double stride() const {
    return speed / (strides_per_second + strides_per_metre * speed);
  }
  // The share of a stride for which a foot is on the ground.
  [[nodiscard]] double stance() const {
    return std::min(std::lerp(0.62, 0.38, running()), 1.0 / std::max(stride(), 1.0));
  }
};

struct Footfall {
  Vec3 ankle;
  double pitch;
};

// A foot that stays where it landed, rolling from heel to toe as `share` goes from 0 to 1.
Footfall planted_foot(const Gait& gait, double share) {
  const double heel_rise = std::max((share - 0.5) / 0.5, 0.0);
  const double pitch = gait.vigour() * std::max(gait.way.x(), 0.0) *
                       (0.8 * heel_rise * heel_rise - 0.28 * (1 - smooth_step(share, 0, 0.18)));
  const Vec3 pivot(pitch > 0 ? human::toe : -human::heel, 0, -human::ankle_height);
  const Vec3 flat = gait.way * (0.38 - share) * gait.stance() * gait.stride();
  return {flat + Vec3(pivot.x(), 0, 0) - attitude(0, pitch, 0) * pivot, pitch};
}

Footfall foot_at(const Gait& gait, double phase) {
  const double stance = gait.stance();
  if (phase < stance) return planted_foot(gait, phase / stance);
  const double swing = (phase - stance) / (1 - stance);
  const Footfall from = planted_foot(gait, 1);
  const Footfall to = planted_foot(gait, 0);
  const double share = smooth_step(swing, 0.15 * gait.running(), 1 - 0.1 * gait.running());
  const double lift = std::lerp(0.05 * gait.vigour(), 0.3, gait.running());
  const double arc = std::sin(pi * std::pow(swing, 0.75));
  return {from.ankle + (to.ankle - from.ankle) * share + Vec3(0, 0, lift * arc),
          std::lerp(from.pitch, to.pitch, share) + 0.6 * gait.running() * arc};
}

// A walker vaults over a straight leg, and a runner sinks onto a bent one.
double hip_height_in(const Gait& gait, double phase) {
  const double leg = human::thigh + human::shin;
  const Vec3 landing = planted_foot(gait, 0).ankle;
  const double lowest =
      std::min(landing.z() + std::sqrt(leg * leg - in_plan(landing).squaredNorm()),
               human::hip_height - std::abs(gait.way.z()) * 0.3 * gait.stride());
  const double walking =
      std::lerp(human::hip_height - 0.002, lowest, 0.5 + 0.5 * std::cos(4 * pi * (phase - 0.02)));
  const double running = 0.875 - 0.035 * std::cos(4 * pi * (phase - gait.stance() / 2));
  return std::lerp(walking, running, gait.running());
}

Physique pedestrian_physique(const Dimensions& size) {
  const double scale = size.height / human::stature;
  // The arms take 0.14 m of the usual 0.5 m.
  return {scale, std::clamp((size.width / scale - 0.14) / 0.36, 0.8, 1.3)};
}

Posture posture_in(const Gait& gait, const Dimensions& size) {
  const Physique physique = pedestrian_physique(size);
  const Vec3 ground((size.front() + size.rear()) / 2, 0, -size.ride_height());
  const double running = gait.running();
  Posture posture{.lean = 0.03 * gait.vigour() + 0.13 * running};
  // The head stays over the recorded point.
  const Vec3 under_hips = ground - physique.scale * Vec3(human::trunk * posture.lean, 0, 0);
  posture.hips = under_hips + physique.scale * Vec3(0, 0, hip_height_in(gait, gait.strides));
  for (std::size_t i = 0; i < 2; ++i) {
    const Vec3 side(1, i == 0 ? 1 : -1, 1);
    const double turns = gait.strides + 0.5 * static_cast<double>(i);
    const double phase = turns - std::floor(turns);
    const Footfall foot = foot_at(gait, phase);
    const double apart = 0.1 - 0.03 * gait.vigour() + 0.05 * gait.fallen;
    posture.ankles[i] = under_hips + physique.scale * (foot.ankle + Vec3(0, side.y() * apart, 0));
    posture.foot_pitch[i] = foot.pitch + 0.9 * gait.fallen;

    // Each arm swings against the leg on its own side.
    const double swing = -std::cos(2 * pi * (phase + 0.08 * running)) * gait.vigour();
    const double upper = std::lerp(0.3, 0.65, running) * swing - 0.08 - 0.22 * running;
    const double lower = upper + std::lerp(0.3 + 0.16 * swing, 1.55, running);
    const Vec3 reach = attitude(0, -upper, 0).col(2) * -human::upper_arm +
                       attitude(0, -lower, 0).col(2) * -human::forearm;
    const double out = 0.085 - 0.06 * running + 0.1 * gait.fallen;
    posture.wrists[i] =
        posture.hips + attitude(0, posture.lean, 0) *
                           (physique.shoulder() + physique.scale * (attitude(out, 0, 0) * reach))
                               .cwiseProduct(side);
  }
  posture.elbow_toward = {-1, 0.15 + 2 * gait.fallen, -running};
  return posture;
}

// Someone who has just been thrown is still upright, but is not running.
double uprightness(const Motion& motion, const Pose& pose, double time) {
  constexpr double ahead = 0.35;
  const std::span<const double> impacts = motion.impacts();
  const auto impact = std::ranges::lower_bound(impacts, time);
  if (pose.velocity.norm() < 2 || (impact != impacts.end() && *impact < time + ahead)) {
    return pose.rotation(2, 2);
  }
  return std::min(pose.rotation(2, 2), motion.nearest(time + ahead).rotation(2, 2));
}

Gait gait_of(const Vehicle& person, const Pose& pose, double time) {
  const double scale = pedestrian_physique(person.dimensions).scale;
  Gait gait{.fallen = 1 - smooth_step(uprightness(person.motion, pose, time), 0.7, 0.95)};
  const Vec3 velocity = pose.rotation.transpose() * pose.velocity / scale;
  const double speed = in_plan(velocity).norm();
  // Someone whose position only drifts is standing.
  gait.speed = speed * smooth_step(speed, 0.1, 0.35) * (1 - gait.fallen);
  if (gait.speed == 0) return gait;
  gait.way = at_height(in_plan(velocity) / speed, std::clamp(velocity.z() / speed, -0.4, 0.4));
  gait.strides = strides_per_second * (time - person.motion.start()) +
                 strides_per_metre * person.motion.distance_at(time) / scale;
  return gait;
}

MovingParts make_pedestrian_parts(const Vehicle& person, Detail finest) {
  if (person.model) return {};
  const Headgear headgear = person.rode ? kind_of(*person.rode).builder->headgear : Headgear::none;
  return {.human = make_human_parts(pedestrian_physique(person.dimensions), person.color, headgear,
                                    finest)};
}

void place_pedestrian(const Vehicle& person, const MovingParts& parts, const Pose& pose,
                      double time, const AddPart& add) {
  if (person.model) return;
  place_human(parts.human, pedestrian_physique(person.dimensions),
              posture_in(gait_of(person, pose, time), person.dimensions), pose.to_world(), add);
}

Vec3 pedestrian_eye(const Dimensions& size) {
  return human_eye(pedestrian_physique(size), posture_in({}, size));
}

}  // namespace

constinit const VehicleBuilder pedestrian_builder{.make_parts = make_pedestrian_parts,
                                                  .jointed = true,
                                                  .place_parts = place_pedestrian,
                                                  .eye = pedestrian_eye};

}  // namespace crashreel
