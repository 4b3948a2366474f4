#pragma once

// Vehicles that move by a formula, and scenes to put them in.

#include <cmath>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "build_site.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel::formula_runs {

inline const Dimensions& sedan() {
  static const Dimensions dimensions = typical_dimensions(VehicleType::sedan);
  return dimensions;
}

// The formula's z is above the ride height.
inline Vehicle driven(const std::string& name, double duration, double step,
                      const std::function<MotionRow(double)>& formula) {
  std::vector<MotionRow> rows;
  for (int i = 0; i * step < duration + 1e-9; ++i) {
    MotionRow& row = rows.emplace_back(formula(i * step));
    row.time = i * step;
    row.position.z() += sedan().ride_height();
  }
  return {name, sedan(), Motion(sedan(), rows)};
}

inline Vehicle cruising(const std::string& name, const Vec3& start, const Vec3& velocity,
                        double step = 1) {
  return driven(name, 6, step, [&](double time) {
    return MotionRow{.position = start + velocity * time,
                     .yaw = std::atan2(velocity.y(), velocity.x())};
  });
}

inline Scene staged(std::vector<Vehicle> vehicles, const SiteLayout& layout = {},
                    const Ground& ground = Ground()) {
  auto site = std::make_shared<Site>(Site{ground});
  build_site(*site, layout);
  Scene scene{.site = site, .vehicles = std::move(vehicles)};
  prepare_scene(scene);
  return scene;
}

inline SolidSpec block(const Vec2& low, const Vec2& high, double height = 3) {
  return {.outline = {{low}, {{high.x(), low.y()}}, {high}, {{low.x(), high.y()}}},
          .height = height};
}

inline std::vector<double> times_of(const Scene& scene, EventKind kind) {
  std::vector<double> times;
  for (const Event& event : find_events(scene, kind)) times.push_back(event.time);
  return times;
}

/// A tape of x and y alone, as from a receiver or from video.
inline Tape plan_tape(const std::string& name, double duration, double step,
                      const std::function<Vec2(double)>& place,
                      VehicleType type = VehicleType::sedan) {
  Tape tape{.name = name, .dimensions = typical_dimensions(type)};
  for (int i = 0; i * step < duration + 1e-9; ++i) {
    const Vec2 point = place(i * step);
    tape.time.push_back(i * step);
    tape["x"].push_back(point.x());
    tape["y"].push_back(point.y());
  }
  return tape;
}

inline Vehicle played(const Tape& tape) {
  return {tape.name, tape.dimensions, complete_motion(tape, Ground())};
}

/// For six seconds at a steady velocity, facing +x if that is zero.
inline Vehicle steady(const std::string& name, VehicleType type, const Vec2& start,
                      const Vec2& velocity = Vec2::Zero()) {
  return played(plan_tape(
      name, 6, 1, [&](double time) -> Vec2 { return start + velocity * time; }, type));
}

}  // namespace crashreel::formula_runs
