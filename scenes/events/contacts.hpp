#pragma once

// What collisions with vehicles and collisions with objects have in common.

#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "crashreel/scenes/events/intervals.hpp"
#include "crashreel/scenes/events/vehicle_track.hpp"
#include "crashreel/scenes/motion/motion.hpp"

namespace crashreel {

inline constexpr double touching = 0.002;
/// Touches with less than this between them are one collision.
inline constexpr double collision_pause = 0.5;
/// Gaps are measured only up to this, and a contact is looked at again after half of it.
inline constexpr double look_ahead = 0.5;
/// What already touches as it appears is a collision only if it is closing this fast.
inline constexpr double closing_speed = 0.5;

/// A distance as `closed_intervals` needs it: negative once the bodies touch.
inline double contact_gap(double distance) {
  return distance <= touching ? -look_ahead / 2 : distance;
}

/// Where a vehicle is going in plan, or where it faces if it is standing.
Vec2 travel_direction(const Pose& pose, const Vec3& velocity);

/// From 0 to pi.
double angle_between(const Vec2& a, const Vec2& b);

/// Whether the rows about that time are close and clean enough to show just when bodies touch.
bool resolves_contact(const Motion& motion, double time);

/// The breaks in velocity within a row, or 0.1 s, of the interval.
std::span<const double> impacts_near(const Motion& motion, const Interval& interval);

/// When a jolt was a blow from something that sparse or noisy rows leave just out of reach, if it
/// was. `separation` gives the shortest way from that thing to the vehicle at a time.
std::optional<double> time_of_blow(const Jolt& jolt, const Motion& motion,
                                   const std::function<Vec3(double)>& separation);

/// When two bodies touch, each collision as one interval. Each of the `blows` counts as a touch.
std::vector<Interval> find_touches(std::span<const SearchSpan> spans,
                                   const std::function<double(double)>& gap,
                                   std::span<const double> blows);

/// How a vehicle comes to touch something.
struct Closing {
  Interval apart{};          ///< From the end of their last touch to the start of this one.
  Vec2 away = Vec2::Zero();  ///< The direction in which the other would push it.
  std::function<double(double)> gap{};
};

/// When a collision begins. On a noisy or sparse tape the impact may show in the velocity before
/// the bodies touch. The collision is then at its start, so that its speed is the one going in.
double impact_time(const Motion& motion, const Closing& closing);

/// Whether the path turns while the bodies are too close for the rows to show when they first
/// touch. The angle at `time` may then be from after the blow.
bool leaves_angle_uncertain(const Motion& motion, double time,
                            const std::function<double(double)>& gap);

/// Whether the velocity changes, during or next to the interval, faster than driving can change it.
bool shows_impact(const Motion& motion, const Interval& interval);

}  // namespace crashreel
