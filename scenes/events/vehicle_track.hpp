#pragma once

#include <memory>
#include <span>
#include <vector>

#include "crashreel/scenes/events/body_shape.hpp"
#include "crashreel/scenes/events/intervals.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// A short part of a vehicle's way, with bounds on where and how fast it goes.
struct SweptBounds {
  double from = 0;
  double to = 0;
  Box3 box{};                ///< Holds the whole vehicle throughout.
  Box3 velocities{};         ///< Of its centre of gravity.
  double turning_speed = 0;  ///< The most that its rotation adds to the speed of any part.

  [[nodiscard]] SearchSpan span() const;
};

/// The time that two swept bounds share, with the fastest that the vehicles can close.
SearchSpan span_between(const SweptBounds& first, const SweptBounds& second);

/// A change of velocity in plan, quicker than tyres can make, that falls between two rows.
struct Jolt {
  Interval during{};
  Vec2 change = Vec2::Zero();
};

/// A vehicle's tape, made ready for searching.
struct VehicleTrack {
  std::size_t index = 0;
  const Vehicle* vehicle = nullptr;
  std::shared_ptr<const BodyShape> shape{};
  /// The times of its rows, thinned to 250 a second, for each interval in which it is present.
  std::vector<std::vector<double>> visits{};
  /// In order of time. Empty if the scene has nothing that the vehicle could meet.
  std::vector<SweptBounds> swept{};
  std::vector<Jolt> jolts{};  ///< In the same order, and empty in the same case.

  [[nodiscard]] Pose pose(double time) const { return vehicle->motion.nearest(time); }
  [[nodiscard]] bool appears_at(double time) const;
  [[nodiscard]] bool vanishes_at(double time) const;
};

std::vector<VehicleTrack> vehicle_tracks(const Scene& scene);

/// Those that are at least `least_step` apart, and the last. Requires at least one.
std::vector<double> thinned_times(std::span<const double> times, double least_step);

/// False if either is a ghost, or if they are in different runs.
bool can_meet(const Vehicle& first, const Vehicle& second);

/// The same, but also false within a combination, whose units still hide others from each other.
inline bool have_events(const Vehicle& first, const Vehicle& second) {
  return can_meet(first, second) &&
         (first.combination == 0 || first.combination != second.combination);
}

/// The swept bounds of every vehicle but the ghosts, by place and time. The tracks must outlive
/// it.
class TrafficIndex {
 public:
  struct Entry {
    const VehicleTrack* track = nullptr;
    const SweptBounds* bounds = nullptr;
  };

  explicit TrafficIndex(std::span<const VehicleTrack> tracks);

  /// Those that meet the box in plan during the interval, in order of vehicle and then of time.
  [[nodiscard]] std::vector<Entry> near(const Box3& box, const Interval& interval) const;

 private:
  std::vector<Entry> entries_;
  BoxTree tree_;
};

}  // namespace crashreel
