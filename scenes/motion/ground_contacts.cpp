#include "crashreel/scenes/motion/ground_contacts.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/motion/footing.hpp"
#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/smoothed_heights.hpp"

namespace crashreel {
namespace {

GroundContact contact_of(const Tape& tape, const Pose& pose, bool falling) {
  const Dimensions& d = tape.dimensions;
  const bool upright = pose.rotation(2, 2) > 0.75;
  GroundContact contact{extremities(d, pose, Vec3::UnitZ())};
  contact.lowest = std::ranges::min(contact.extremities, {}, [](const Vec3& p) { return p.z(); });
  // Wheels without recorded travel sink as the body leans, and a body's true corners are unknown.
  const double lean = in_plan(pose.rotation.col(2)).norm();
  contact.tolerance = 0.04 + std::min(lean * (upright ? 1.2 : 10), 0.2) + (upright ? 0 : 0.05);
  contact.center = pose.position;
  contact.upright = upright;
  if (tape["pitch"].empty()) {
    // Only the height under the recorded point is known.
    for (std::size_t i = 0; i < contact.extremities.size(); ++i) {
      const double y = (i % 2 == 0 ? 0.5 : -0.5) * d.width;
      contact.extremities[i] =
          pose.position + pose.rotation * Vec3(tape.reference.x(), y, -d.ride_height());
    }
  }
  if (falling) return contact;
  if (!upright) {
    contact.touches = {contact.lowest};
    return contact;
  }
  const Suspension& s = pose.suspension;
  const double axle_tilt = std::sin(s.axle_roll) * d.rear_track / 2;
  const std::array travel{s.deflection_fl, s.deflection_fr, s.axle_deflection + axle_tilt,
                          s.axle_deflection - axle_tilt};
  for (std::size_t i = 0; i + body_corners < contact.extremities.size(); ++i) {
    // Feet always touch. A middle axle has no recorded travel, so it says nothing of the ground.
    const std::optional<std::size_t> channel = pose.wheels.empty() ? i : pose.wheels[i].channel();
    const bool hanging = !channel || travel[*channel] < -0.25 * d.wheel_radius;
    if (!hanging) contact.touches.push_back(contact.extremities[i]);
  }
  if (contact.touches.empty()) contact.touches = {contact.lowest};
  return contact;
}

/// At most about `count` rows, evenly picked, and the rows on each side of a break.
Tape thinned(const Tape& tape, double count) {
  const std::size_t size = tape.time.size();
  const auto stride = static_cast<std::size_t>(static_cast<double>(size) / count) + 1;
  std::vector<std::size_t> rows;
  std::vector<std::size_t> breaks;
  for (std::size_t row = 0; row < size; ++row) {
    const bool starts = !leads_on(tape, row - 1);
    if (starts && row > 0) breaks.push_back(rows.size());
    if (starts || row % stride == 0 || !leads_on(tape, row)) rows.push_back(row);
  }
  Tape part = rows_of(tape, rows);
  part.breaks = std::move(breaks);
  return part;
}

}  // namespace

double path_length(const Tape& tape) {
  double length = 0;
  for (std::size_t row = 0; row < tape.time.size(); ++row) {
    if (leads_on(tape, row)) length += (position_in(tape, row + 1) - position_in(tape, row)).norm();
  }
  return length;
}

std::vector<GroundContact> ground_contacts(const Tape& tape, double most) {
  Tape sampled = thinned(tape, most);
  const double noise = smooth_heights(sampled);
  const Motion motion = complete_motion(std::move(sampled), Ground());
  const double duration = motion.end() - motion.start();
  const double wanted = std::max(duration * 50, 2 * path_length(tape) / finest_ground_spacing);
  const auto steps = static_cast<int>(std::clamp(wanted, 1.0, most));
  std::vector<GroundContact> contacts;
  contacts.reserve(static_cast<std::size_t>(steps) + 1);
  for (int k = 0; k <= steps; ++k) {
    const double time = motion.start() + duration * k / steps;
    const std::optional<Pose> pose = motion.at(time);
    if (!pose) continue;
    const double window = noise > 0 ? 0.2 : 0.04;
    const bool falling = falls_freely(motion.nearest(time - window), *pose, window) ||
                         falls_freely(*pose, motion.nearest(time + window), window);
    GroundContact& contact = contacts.emplace_back(contact_of(tape, *pose, falling));
    contact.time = time;
    contact.tolerance += 2 * noise;
  }
  return contacts;
}

}  // namespace crashreel
