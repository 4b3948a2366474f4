#include "crashreel/scenes/motion/playback.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "crashreel/scenes/motion/footing.hpp"
#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/motion/wheel_angles.hpp"
#include "crashreel/scenes/roads/surface.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

double value_at(const Series& series, const RowShare& instant, double otherwise = 0) {
  if (series.empty()) return otherwise;
  const double value = series[instant.row];
  return instant.share == 0 ? value : value + instant.share * (series[instant.row + 1] - value);
}

void seat(const Filling& filling, const Dimensions& dimensions, const RowShare& instant,
          Vec3& position, Vec3& velocity, Mat3& rotation) {
  const Vec3 angles = roll_pitch_yaw(rotation);
  const auto level =
      filling.levels.empty() ? std::nullopt : std::optional(value_at(filling.levels, instant));
  const Footing footing =
      footing_at(*filling.ground, dimensions, in_plan(position), angles.z(), level);
  // The rows already hold a two-wheeler's lean, and a person's whole attitude.
  const bool rolls = filling.roll && !balances(dimensions.type);
  const bool pitches = filling.pitch && has_wheels(dimensions.type);
  rotation =
      attitude(rolls ? footing.roll : angles.x(), pitches ? footing.pitch : angles.y(), angles.z());
  position.z() = resting_height(footing, dimensions, rotation);
  velocity.z() = -in_plan(footing.normal).dot(in_plan(velocity)) / footing.normal.z();
}

/// The velocity of `pose` at another size. It keeps its rate of climb, by which a fall is known.
Vec3 with_speed(const Pose& pose, double speed) {
  const double climb = pose.velocity.z();
  const Vec2 travel = in_plan(pose.velocity);
  const Vec2 way = travel.isZero(1e-9) ? in_plan(pose.rotation.col(0)) : travel;
  return at_height(std::sqrt(std::max(speed * speed - climb * climb, 0.0)) * way.normalized(),
                   climb);
}

std::vector<Eigen::Quaterniond> attitudes_of(const Tape& tape) {
  std::vector<Eigen::Quaterniond> attitudes(tape.time.size());
  const auto convert = [&](const tbb::blocked_range<std::size_t>& rows) {
    for (std::size_t row = rows.begin(); row < rows.end(); ++row) {
      // The turns of `attitude`, less those that the tape lacks.
      Eigen::Quaterniond turn(Eigen::AngleAxisd(value_at(tape["yaw"], {row}), Vec3::UnitZ()));
      if (!tape["pitch"].empty())
        turn = turn * Eigen::AngleAxisd(tape["pitch"][row], Vec3::UnitY());
      if (!tape["roll"].empty()) turn = turn * Eigen::AngleAxisd(tape["roll"][row], Vec3::UnitX());
      attitudes[row] = turn;
    }
  };
  tbb::parallel_for(tbb::blocked_range<std::size_t>(0, attitudes.size(), 4096), convert);
  return attitudes;
}

Tape at_center_of_gravity(Tape tape, std::span<const Eigen::Quaterniond> attitudes) {
  for (std::size_t row = 0; row < attitudes.size() && !tape.reference.isZero(0); ++row) {
    const Vec3 arm = attitudes[row] * tape.reference;
    tape["x"][row] -= arm.x();
    tape["y"][row] -= arm.y();
    if (!tape["z"].empty()) tape["z"][row] -= arm.z();
  }
  tape.reference = Vec3::Zero();
  for (Series* spent : {&tape["roll"], &tape["pitch"], &tape["yaw"]}) *spent = Series();
  const auto [vx, vy, vz] = std::tie(tape["vx"], tape["vy"], tape["vz"]);
  for (std::size_t row = tape["speed"].size(); row < std::min(vx.size(), vy.size()); ++row) {
    tape["speed"].push_back(std::hypot(vx[row], vy[row], value_at(vz, {row})));
  }
  tape["vx"] = tape["vy"] = tape["vz"] = Series();
  return tape;
}

/// Whether the recorded speed changes gently from this row to a close next one. It then shows no
/// impact, whatever the positions do: simulators hop between lanes.
bool speed_runs_on(const Tape& tape, std::size_t row) {
  constexpr double longest_step = 0.51;
  constexpr double gentle = 5;
  const double step = tape.time[row + 1] - tape.time[row];
  return step < longest_step &&
         std::abs(tape["speed"][row + 1] - tape["speed"][row]) < gentle * step;
}

}  // namespace

Playback::Playback(Tape tape, Filling filling, std::optional<Trajectory> plan)
    : attitudes_(attitudes_of(tape)),
      tape_(at_center_of_gravity(std::move(tape), attitudes_)),
      filling_(std::move(filling)),
      plan_(plan ? *std::move(plan) : Trajectory(tape_, Coordinates::plan)),
      height_(tape_, Coordinates::height),
      indicators_{Flasher(tape_.time, tape_["indicator_left"]),
                  Flasher(tape_.time, tape_["indicator_right"])} {
  if (!filling_.ground || filling_.ground->decks() == nullptr) return;
  std::vector<Vec2> path;
  for (std::size_t row = 0; row < tape_.time.size(); ++row) {
    path.push_back(in_plan(position_in(tape_, row)));
  }
  filling_.levels = heights_driven(*filling_.ground, path);
}

/// The last row at or before `time`, or row 0.
std::size_t Playback::row_at(double time) const {
  const Series& times = tape_.time;
  if (!(time > times.front())) return 0;
  if (time >= times.back()) return times.size() - 1;
  const std::size_t next = first_index_from(times, time);
  return times[next] == time ? next : next - 1;
}

double Playback::nearest_time(double time) const {
  const Series& times = tape_.time;
  const std::size_t row = row_at(time);
  if (time > times[row] && leads_on(tape_, row)) return time;
  const bool next_is_nearer = row + 1 < times.size() && times[row + 1] - time < time - times[row];
  return times[next_is_nearer ? row + 1 : row];
}

std::optional<RowShare> Playback::locate(double time) const {
  const Series& times = tape_.time;
  const std::size_t row = row_at(time);
  if (time > times[row] && leads_on(tape_, row)) {
    return RowShare{row, (time - times[row]) / (times[row + 1] - times[row])};
  }
  // A frame's time is a sum, and may miss the first or last row by a rounding error.
  const double nearest = nearest_time(time);
  if (std::abs(time - nearest) <= 1e-9 + 1e-15 * std::abs(nearest)) {
    return RowShare{row_at(nearest)};
  }
  return std::nullopt;
}

void Playback::place_own_wheels(const RowShare& instant, Pose& pose) const {
  const Dimensions& d = tape_.dimensions;
  for (WheelPose& wheel : pose.wheels) {
    const std::optional<std::size_t> channel = wheel.channel();
    if (!channel) continue;
    const WheelSeries& own = tape_.wheels[*channel];
    const bool rear = wheel.axle == AxlePlace::rear;
    const bool independent = rear && !own.deflection.empty();
    if (independent || !own.center[0].empty()) {
      const Vec3 center(value_at(own.center[0], instant, -d.cg_to_rear_axle),
                        value_at(own.center[1], instant, wheel.side * d.rear_track / 2),
                        value_at(own.deflection, instant) - (rear ? d.rear_drop : d.front_drop));
      wheel.center = pose.position + pose.rotation * center;
    }
    if (independent || !own.steer.empty() || (rear && !own.camber.empty())) {
      const double axle_roll = rear && !independent ? pose.suspension.axle_roll : 0;
      wheel.rotation = wheel_rotation(
          pose.rotation, {value_at(own.camber, instant, axle_roll),
                          value_at(own.steer, instant, rear ? 0 : pose.suspension.steer)});
    }
    if (!own.spin.empty()) {
      wheel.spin = value_at(own.spin, instant);
      const std::size_t row = leads_on(tape_, instant.row) ? instant.row : instant.row - 1;
      if (!leads_on(tape_, row)) continue;
      wheel.spin_rate =
          (own.spin[row + 1] - own.spin[row]) / (tape_.time[row + 1] - tape_.time[row]);
    }
  }
}

Eigen::Quaterniond Playback::attitude_at(std::size_t row) const {
  return filling_.ground ? Eigen::Quaterniond(pose({row}).rotation) : attitudes_[row];
}

Vec3 Playback::velocity_at(std::size_t row) const {
  if (filling_.ground || !tape_["speed"].empty()) return pose({row}).velocity;
  return at_height(plan_.at(tape_.time[row]).velocity, height_.at(tape_.time[row]).velocity.x());
}

Vec3 Playback::scatter(const RowShare& instant) const {
  const auto at_row = [&](std::size_t row) {
    const Vec3 recorded = position_in(tape_, row);
    Vec3 scatter = Vec3::Zero();
    if (!plan_.passes_through_rows()) {
      scatter.head<2>() = in_plan(recorded) - plan_.at(tape_.time[row]).position;
    }
    if (!height_.passes_through_rows()) {
      scatter.z() = recorded.z() - height_.at(tape_.time[row]).position.x();
    }
    return scatter;
  };
  const auto [row, share] = instant;
  return share == 0 ? at_row(row) : Vec3((1 - share) * at_row(row) + share * at_row(row + 1));
}

/// The time of an impact from this row to the next, both included.
std::optional<double> Playback::impact_after(std::size_t row) const {
  const auto impact = std::ranges::lower_bound(plan_.impacts(), tape_.time[row]);
  if (impact == plan_.impacts().end() || *impact > tape_.time[row + 1]) return std::nullopt;
  return *impact;
}

/// Between rows that are far apart, the turn that brings a heading onto the curve of the path.
double Playback::turn_onto_path(const RowShare& instant) const {
  const auto [row, share] = instant;
  const double from = tape_.time[row];
  const double to = tape_.time[row + 1];
  if (to - from < 0.4 || impact_after(row)) return 0;
  const Vec2 halfway = plan_.at((from + to) / 2).velocity;
  double bend = 0;
  for (const double end : {from, to}) {
    const Vec2 travel = plan_.at(end).velocity;
    if (travel.norm() < 2 || travel.dot(halfway) <= 0) return 0;
    bend += std::atan2(cross(travel, halfway), travel.dot(halfway)) / 2;
  }
  // A bend that would add over 4 m/s² of cornering is an error of the positions.
  const double sharpest = (to - from) / halfway.norm();
  return 4 * share * (1 - share) * std::clamp(bend, -sharpest, sharpest);
}

/// Linear between rows. Beside an impact only the row on the same side counts, and the positions
/// give the change since that row.
double Playback::recorded_speed(const RowShare& instant, Approach approach) const {
  const bool going_in = approach == Approach::going_in;
  const bool in_a_step = instant.share > 0 || (!going_in && leads_on(tape_, instant.row));
  const std::optional<double> impact = in_a_step ? impact_after(instant.row) : std::nullopt;
  if (!impact || speed_runs_on(tape_, instant.row)) return value_at(tape_["speed"], instant);
  const double time = value_at(tape_.time, instant);
  const bool before = time < *impact + (going_in ? same_instant : -same_instant);
  const std::size_t row = before ? instant.row : instant.row + 1;
  // A second impact, at that row, is still to come.
  const bool row_is_past = !before && tape_.time[row] < *impact + same_instant;
  const Knot then =
      plan_.at(tape_.time[row], row_is_past ? Approach::coming_out : Approach::going_in);
  const double change = plan_.at(time, approach).velocity.norm() - then.velocity.norm();
  return std::max(tape_["speed"][row] + change, 0.0);
}

Pose Playback::pose(const RowShare& instant, Approach approach) const {
  const auto [row, share] = instant;
  const double time = value_at(tape_.time, instant);
  const Knot plan = plan_.at(time, approach);
  const Knot height = height_.at(time, approach);
  Vec3 position = share == 0
                      ? position_in(tape_, row)
                      : Vec3(at_height(plan.position, height.position.x()) + scatter(instant));
  Vec3 velocity = at_height(plan.velocity, height.velocity.x());
  Eigen::Quaterniond turn = attitudes_[row];
  if (share > 0) {
    turn = turn.slerp(share, attitudes_[row + 1]);
    if (filling_.yaw) turn = Eigen::AngleAxisd(turn_onto_path(instant), Vec3::UnitZ()) * turn;
  }
  Mat3 rotation = turn.toRotationMatrix();
  if (filling_.ground) seat(filling_, tape_.dimensions, instant, position, velocity, rotation);

  const auto now = [&](const Series& series) { return value_at(series, instant); };
  const WheelSeries& left = tape_.wheels[0];
  const WheelSeries& right = tape_.wheels[1];
  Pose pose =
      make_pose(tape_.dimensions, position, rotation,
                {now(right.deflection), now(left.deflection), now(right.camber), now(left.camber),
                 now(tape_["axle_deflection"]), now(tape_["axle_roll"]), now(tape_["steer"])});
  pose.velocity = velocity;
  if (!tape_["speed"].empty()) pose.velocity = with_speed(pose, recorded_speed(instant, approach));
  pose.braking = value_at(tape_["brake"], {row}) > 0;
  pose.indicators = {indicators_[0].is_lit(time), indicators_[1].is_lit(time)};
  place_own_wheels(instant, pose);
  return pose;
}

}  // namespace crashreel
