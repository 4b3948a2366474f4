#pragma once

#include <array>
#include <vector>

#include "crashreel/renderer/cameras/track.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// A stretch of time for which a camera stays on one vehicle, which is present throughout.
struct Shot {
  std::size_t vehicle = 0;
  double from = 0;
  double to = 0;
};

/// One shot for each unbroken stretch of the vehicle's tape.
std::vector<Shot> shots_of(const Scene& scene, std::size_t vehicle);

/// The one that cameras follow by default: the first, or its original if that is a what-if copy.
/// Requires a vehicle.
std::size_t lead_vehicle(const Scene& scene);

/// The first vehicle whenever it is present, and otherwise whichever will stay longest.
std::vector<Shot> shots_of_scene(const Scene& scene);

/// The shot that holds `time`, else the nearest. Where two meet, that of the earlier vehicle.
std::size_t shot_at(const std::vector<Shot>& shots, double time);

/// A box in body axes that holds the vehicle at rest, tyres included.
Box3 body_box(const Dimensions& dimensions);

/// Its corners in the world.
std::array<Vec3, 8> corners_of(const Dimensions& dimensions, const Pose& pose);

/// A vehicle through one shot, as a camera operator follows it. Times outside the shot are held.
class Subject {
 public:
  /// The scene must outlive it.
  Subject(const Scene& scene, const Shot& shot);

  [[nodiscard]] const Shot& shot() const { return shot_; }
  [[nodiscard]] const Dimensions& dimensions() const { return vehicle_->dimensions; }
  /// Of the sphere about the centre of gravity that holds the vehicle.
  [[nodiscard]] double radius() const { return radius_; }

  [[nodiscard]] Pose pose(double time) const;
  [[nodiscard]] std::array<Vec3, 8> corners(double time) const;
  /// The centre of gravity without its bounce.
  [[nodiscard]] Vec3 centre(double time) const { return centre_.at(time); }
  /// The azimuth of travel, which neither spins with the vehicle nor swings round when it backs.
  [[nodiscard]] double course(double time) const { return course_.at(time).x(); }

 private:
  const Vehicle* vehicle_;
  Shot shot_;
  double radius_;
  Track centre_;
  Track course_;
};

}  // namespace crashreel
