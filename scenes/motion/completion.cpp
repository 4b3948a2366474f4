#include "crashreel/scenes/motion/completion.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/scenes/motion/balance.hpp"
#include "crashreel/scenes/motion/footing.hpp"
#include "crashreel/scenes/motion/heading.hpp"
#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/path_run.hpp"
#include "crashreel/scenes/motion/playback.hpp"
#include "crashreel/scenes/roads/surface.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

/// Gives the 13 parameters their values where a tape has only each wheel's own.
void summarise_wheels(Tape& tape) {
  const Dimensions& d = tape.dimensions;
  for (std::size_t i = 0; i < tape.wheels.size(); ++i) {
    WheelSeries& wheel = tape.wheels[i];
    if (wheel.center[2].empty()) continue;
    wheel.deflection = std::exchange(wheel.center[2], {});
    for (double& z : wheel.deflection) z += i < 2 ? d.front_drop : d.rear_drop;
  }
  const auto combine = [](Series& result, const Series& left, const Series& right, auto rule) {
    if (!result.empty() || left.empty() || right.empty()) return;
    result.resize(left.size());
    std::ranges::transform(left, right, result.begin(), rule);
  };
  const auto mean = [](double left, double right) { return (left + right) / 2; };
  const auto slant = [&](double left, double right) {
    return std::atan2(left - right, d.rear_track);
  };
  const auto& wheels = tape.wheels;
  combine(tape["steer"], wheels[0].steer, wheels[1].steer, mean);
  combine(tape["axle_deflection"], wheels[2].deflection, wheels[3].deflection, mean);
  combine(tape["axle_roll"], wheels[2].deflection, wheels[3].deflection, slant);
}

/// Gives each row the roll and pitch of the ground under it, where the tape has none.
void tilt_with_ground(Tape& tape, const Ground& ground, const Filling& filling) {
  const std::size_t count = tape.time.size();
  tape["roll"].resize(count);
  tape["pitch"].resize(count);
  tbb::parallel_for(std::size_t{0}, count, [&](std::size_t row) {
    const Vec3 cg = position_in(tape, row) - attitude(0, 0, tape["yaw"][row]) * tape.reference;
    const auto level =
        tape["z"].empty() ? std::nullopt : std::optional(cg.z() - tape.dimensions.ride_height());
    const Footing footing =
        footing_at(ground, tape.dimensions, in_plan(cg), tape["yaw"][row], level);
    // High above any surface, its slope means nothing.
    const double clearance =
        tape["z"].empty() ? 0 : cg.z() - tape.dimensions.ride_height() - footing.height;
    const double weight = std::clamp(2 - clearance, 0.0, 1.0);
    if (filling.roll) tape["roll"][row] = weight * footing.roll;
    if (filling.pitch) tape["pitch"][row] = weight * footing.pitch;
  });
}

/// Replaces the ground's tilt for those who stand upright on it, lean into turns, or fall.
void keep_balance(Tape& tape, const Ground& ground, const Filling& filling,
                  const Trajectory& plan) {
  if (is_two_wheeler(tape.dimensions.type)) {
    if (!filling.roll) return;
    tape["roll"] = lean_angles(tape, plan);
    tape.origins["roll"] = ChannelOrigin::derived;
    for (std::size_t row = 0; tape.path_run && row < tape.path_run->fall.size(); ++row) {
      const double fall = tape.path_run->fall[row];
      tape["roll"][row] = fall + std::cos(fall) * tape["roll"][row];
    }
    return;
  }
  if (filling.roll) tape["roll"].clear();
  if (!filling.pitch) return;
  tape["pitch"].clear();
  if (!filling.roll) return;
  Series heights;
  for (std::size_t row = 0; row < tape["z"].size() && tape.reference.isZero(); ++row) {
    heights.push_back(tape["z"][row] -
                      surface_below(ground, position_in(tape, row)).surface.height);
  }
  tape["pitch"] = fall_angles(tape, plan, heights);
  // One who is down lies along the slope.
  for (std::size_t row = 0; row < tape.time.size(); ++row) {
    double& pitch = tape["pitch"][row];
    if (pitch == 0) continue;
    const Vec2 place = in_plan(position_in(tape, row));
    pitch += std::abs(std::sin(pitch)) *
             footing_at(ground, tape.dimensions, place, tape["yaw"][row]).pitch;
  }
}

}  // namespace

Motion complete_motion(Tape tape, const Ground& ground) {
  check_tape(tape);
  for (const char* name : {"z", "roll", "pitch", "yaw"}) {
    if (tape.standard[channel_line(name)].empty()) tape.origins[name] = ChannelOrigin::filled_in;
  }
  for (const char* name : {"steer", "axle_deflection", "axle_roll"}) {
    if (tape.standard[channel_line(name)].empty()) tape.origins[name] = ChannelOrigin::derived;
  }
  summarise_wheels(tape);
  Filling filling{
      .yaw = tape["yaw"].empty(), .roll = tape["roll"].empty(), .pitch = tape["pitch"].empty()};
  std::optional<Trajectory> plan;
  const bool balancing = balances(tape.dimensions.type);
  if (filling.yaw) {
    PathHeading heading = heading_along_path(tape);
    plan = std::move(heading.plan);
    tape["yaw"] = std::move(heading.yaw);
  } else if (balancing) {
    plan.emplace(tape, Coordinates::plan);
  }

  const bool level = ground.bounds().isEmpty() && ground.decks() == nullptr;
  if (tape["z"].empty() && level && filling.roll && filling.pitch && !balancing) {
    const double floor = ground.height(in_plan(position_in(tape, 0)));
    tape["z"].assign(tape.time.size(), floor + tape.dimensions.ride_height() + tape.reference.z());
  }
  if (tape["z"].empty()) filling.ground = ground;
  const bool rows_need_tilt = !tape["z"].empty() || !tape.reference.isZero();
  if (!level && rows_need_tilt && (filling.roll || filling.pitch)) {
    tilt_with_ground(tape, ground, filling);
  }
  if (balancing) keep_balance(tape, ground, filling, *plan);
  if (!tape.reference.isZero()) plan.reset();
  return Motion(Playback(std::move(tape), std::move(filling), std::move(plan)));
}

}  // namespace crashreel
