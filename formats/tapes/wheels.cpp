#include "crashreel/formats/tapes/wheels.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/formats/tapes/body.hpp"
#include "crashreel/scenes/motion/heading.hpp"
#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/sampling.hpp"
#include "crashreel/scenes/motion/wheel_angles.hpp"

namespace crashreel {
namespace {

/// World to body. It fixes the angles that the tape lacks, so that the wheels stay where they were.
Mat3 to_body_at(Tape& tape, std::size_t row) {
  if (tape["yaw"].empty()) tape["yaw"] = heading_along_path(tape).yaw;
  tape["roll"].resize(tape.time.size());
  tape["pitch"].resize(tape.time.size());
  return attitude(tape["roll"][row], tape["pitch"][row], tape["yaw"][row]).transpose();
}

void take_center(Channels& channels, const std::string& suffix, Tape& tape, WheelSeries& wheel) {
  std::array center{take(channels, "x" + suffix), take(channels, "y" + suffix),
                    take(channels, "z" + suffix)};
  if (tape["z"].empty() || std::ranges::any_of(center, &Series::empty)) return;
  for (std::size_t row = 0; row < tape.time.size(); ++row) {
    const Vec3 world(center[0][row], center[1][row], center[2][row]);
    const Vec3 own = to_body_at(tape, row) * (world - position_in(tape, row));
    for (unsigned k = 0; k < 3; ++k) center[k][row] = own[k];
  }
  wheel.center = std::move(center);
}

void take_attitude(Channels& channels, const std::string& suffix, Tape& tape, WheelSeries& wheel) {
  const Series yaw = take(channels, "yaw" + suffix);
  Series roll = take(channels, "roll" + suffix);
  if (yaw.empty()) return;
  roll.resize(yaw.size());
  wheel.camber.resize(yaw.size());
  wheel.steer.resize(yaw.size());
  for (std::size_t row = 0; row < yaw.size(); ++row) {
    const WheelAngles angles =
        wheel_angles(to_body_at(tape, row) * attitude(roll[row], 0, yaw[row]).col(1));
    wheel.camber[row] = angles.camber;
    wheel.steer[row] = angles.steer;
  }
}

/// A spin that stays within one turn has been wrapped, and may pass several turns between rows.
void unwrap_spin(const Tape& tape, Series& spin) {
  const auto [least, most] = std::ranges::minmax(spin);
  if (most - least > 2 * pi + 1e-3) return;
  double last = spin[0];
  for (std::size_t row = 1; row < spin.size(); ++row) {
    const Vec2 travel = in_plan(position_in(tape, row) - position_in(tape, row - 1));
    const double ahead =
        tape["yaw"].empty()
            ? travel.norm()
            : travel.dot(Vec2(std::cos(tape["yaw"][row]), std::sin(tape["yaw"][row])));
    const double change = spin[row] - std::exchange(last, spin[row]);
    const double rolled = change == 0 ? 0 : ahead / tape.dimensions.wheel_radius;
    spin[row] = spin[row - 1] + rolled + std::remainder(change - rolled, 2 * pi);
  }
}

/// From the loads on four tyres, or NaN. A simulation starts in balance, before drag shifts its
/// loads, so the first row counts unless it is far from the usual.
double rear_share_of_weight(const Tape& tape) {
  // The loads of a truck's first two axles are not its whole weight.
  if (tape.dimensions.axles.size() > 2 || holds_channel(tape, "Fz_L3")) return no_value;
  std::array<Series, 4> loads;
  for (std::size_t i = 0; i < loads.size(); ++i) {
    loads[i] = stored_series(tape, std::string("fz") + wheel_suffixes[i]).values;
    if (loads[i].size() != tape.time.size()) return no_value;
  }
  Series shares;
  for (std::size_t row = 0; row < tape.time.size(); ++row) {
    const double rear = loads[2][row] + loads[3][row];
    const double share = rear / (rear + loads[0][row] + loads[1][row]);
    if (share > 0.2 && share < 0.8) shares.push_back(share);
  }
  const double usual = usual_value(shares);
  return !shares.empty() && std::abs(shares[0] - usual) < 0.05 ? shares[0] : usual;
}

}  // namespace

void take_wheels(Channels& channels, Tape& tape) {
  for (std::size_t i = 0; i < tape.wheels.size(); ++i) {
    const std::string suffix = wheel_suffixes[i];
    WheelSeries& wheel = tape.wheels[i];
    wheel.deflection = take(channels, "deflection" + suffix);
    wheel.camber = take(channels, "camber" + suffix);
    wheel.steer = take(channels, "steer" + suffix);
    wheel.spin = take(channels, "spin" + suffix);
    take_center(channels, suffix, tape, wheel);
    take_attitude(channels, suffix, tape, wheel);
  }
}

void measure_wheels(Tape& tape, const Reference& reference) {
  // Where each axle's left wheel usually is; NaN without either wheel.
  const auto axle = [&](std::size_t first) {
    Vec3 sum = Vec3::Zero();
    double count = 0;
    for (const std::size_t i : {first, first + 1}) {
      const auto& [x, y, z] = tape.wheels[i].center;
      if (x.empty()) continue;
      sum += Vec3(usual_value(x), std::abs(usual_value(y) + reference.point.y()), usual_value(z));
      ++count;
    }
    return count == 0 ? Vec3::Constant(no_value).eval() : (sum / count).eval();
  };
  const Vec3 front = axle(0);
  const Vec3 rear = axle(2);
  const auto fill = [](double& length, double measured) {
    if (std::isnan(length)) length = measured;
  };
  Dimensions& d = tape.dimensions;
  fill(d.front_track, 2 * front.y());
  fill(d.rear_track, 2 * rear.y());
  if (reference.at_ground_level()) {
    const Dimensions usual = typical_dimensions(d.type);
    const double base = front.x() - rear.x();
    fill(d.cg_to_front_axle, base - d.cg_to_rear_axle);
    fill(d.cg_to_front_axle, base * rear_share_of_weight(tape));
    fill(d.cg_to_front_axle,
         base * usual.cg_to_front_axle / (usual.cg_to_front_axle + usual.cg_to_rear_axle));
    fill(d.cg_to_rear_axle, base - d.cg_to_front_axle);
    fill(d.wheel_radius, (front.z() + rear.z()) / 2);
  } else {
    fill(d.cg_to_front_axle, front.x() + reference.point.x());
    fill(d.cg_to_rear_axle, -rear.x() - reference.point.x());
    fill(d.front_drop, -front.z() - reference.point.z());
    fill(d.rear_drop, -rear.z() - reference.point.z());
  }
}

void settle_wheels(Tape& tape) {
  // An angle written as 359° is -1°, and must not sweep through a turn between rows.
  const auto about_zero = [](Series& angles) {
    for (double& angle : angles) {
      if (std::abs(angle) > pi) angle = std::remainder(angle, 2 * pi);
    }
  };
  about_zero(tape["steer"]);
  about_zero(tape["axle_roll"]);
  for (WheelSeries& wheel : tape.wheels) {
    about_zero(wheel.camber);
    about_zero(wheel.steer);
    for (unsigned k = 0; k < 3; ++k) {
      for (double& value : wheel.center[k]) value += tape.reference[k];
    }
    if (!wheel.spin.empty()) unwrap_spin(tape, wheel.spin);
  }
}

}  // namespace crashreel
