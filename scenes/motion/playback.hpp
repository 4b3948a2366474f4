#pragma once

#include <array>
#include <optional>
#include <vector>

#include "crashreel/scenes/motion/flashing.hpp"
#include "crashreel/scenes/motion/motion.hpp"
#include "crashreel/scenes/motion/trajectory.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// A time, as a row and the share of the way to the next.
struct RowShare {
  std::size_t row = 0;
  double share = 0;
};

/// What is filled in at each instant, because rows may be far apart.
struct Filling {
  bool yaw = false;  ///< It came from the path, so it follows the path between rows too.
  std::optional<Ground> ground{};  ///< Gives z, and the angles marked below.
  bool roll = false;
  bool pitch = false;
  Series levels{};  ///< Where there are bridges, the height of the surface that each row is on.
};

/// Interpolates a tape. A channel that it lacks is zero.
class Playback {
 public:
  /// `plan` is the centre of gravity's trajectory, if that has been fitted already.
  explicit Playback(Tape tape, Filling filling = {}, std::optional<Trajectory> plan = {});

  /// Its positions are now of the centre of gravity, it has no roll, pitch or yaw, and a
  /// recorded velocity has become its speed.
  [[nodiscard]] const Tape& tape() const { return tape_; }
  [[nodiscard]] const Filling& filling() const { return filling_; }
  [[nodiscard]] const Trajectory& plan() const { return plan_; }
  [[nodiscard]] const Trajectory& height() const { return height_; }

  /// Empty while the vehicle is absent.
  [[nodiscard]] std::optional<RowShare> locate(double time) const;
  [[nodiscard]] double nearest_time(double time) const;
  /// A wheel has spin only if the tape does.
  [[nodiscard]] Pose pose(const RowShare& instant, Approach approach = Approach::going_in) const;
  /// The rotation of the pose at a row.
  [[nodiscard]] Eigen::Quaterniond attitude_at(std::size_t row) const;
  /// Its velocity there.
  [[nodiscard]] Vec3 velocity_at(std::size_t row) const;
  /// The drawn position, which passes through every row, less that of the trajectories.
  [[nodiscard]] Vec3 scatter(const RowShare& instant) const;

 private:
  [[nodiscard]] std::size_t row_at(double time) const;
  [[nodiscard]] double turn_onto_path(const RowShare& instant) const;
  [[nodiscard]] std::optional<double> impact_after(std::size_t row) const;
  [[nodiscard]] double recorded_speed(const RowShare& instant, Approach approach) const;
  void place_own_wheels(const RowShare& instant, Pose& pose) const;

  std::vector<Eigen::Quaterniond> attitudes_;
  Tape tape_;
  Filling filling_;
  Trajectory plan_;
  Trajectory height_;
  std::array<Flasher, 2> indicators_;
};

}  // namespace crashreel
