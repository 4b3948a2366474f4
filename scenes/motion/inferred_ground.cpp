#include "crashreel/scenes/motion/inferred_ground.hpp"

#include <algorithm>
#include <cmath>
#include <iterator>
#include <numeric>
#include <utility>
#include <vector>

#include "crashreel/scenes/motion/ground_contacts.hpp"
#include "crashreel/scenes/motion/landform.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/terrain/level_ground.hpp"

namespace crashreel {
namespace {

constexpr double most_samples = 40'000;

Vec3 middle_of_touches(const GroundContact& contact) {
  return std::accumulate(contact.touches.begin(), contact.touches.end(), Vec3(Vec3::Zero())) /
         static_cast<double>(contact.touches.size());
}

/// Gives each contact in flight a touch on the line from where the vehicle left the ground to where
/// it comes down. The line does not follow the lowest point, which a diving nose would graze.
void join_up_flights(std::span<GroundContact> contacts) {
  const auto in_flight = [](const GroundContact& contact) { return contact.touches.empty(); };
  for (auto first = contacts.begin(); first != contacts.end();) {
    first = std::find_if(first, contacts.end(), in_flight);
    const auto end = std::find_if_not(first, contacts.end(), in_flight);
    if (first == end) break;
    double bottom = first->lowest.z();
    for (auto contact = first; contact != end; ++contact)
      bottom = std::min(bottom, contact->lowest.z());
    const Vec3 from = first == contacts.begin() ? at_height(in_plan(first->lowest), bottom)
                                                : middle_of_touches(first[-1]);
    const Vec3 to = end == contacts.end()
                        ? at_height(in_plan(end[-1].lowest), std::min(from.z(), bottom))
                        : middle_of_touches(*end);
    for (auto contact = first; contact != end; ++contact) {
      const double share = double(contact - first + 1) / double(end - first + 1);
      const Vec3 touch = from + (to - from) * share;
      contact->touches = {at_height(in_plan(touch), std::min(touch.z(), contact->lowest.z()))};
    }
    first = end;
  }
}

/// The height at which the vehicles mostly stand.
double usual_height(const std::vector<GroundContact>& contacts) {
  std::vector<double> heights;
  double bottom = contacts.front().lowest.z();
  for (const GroundContact& contact : contacts) {
    bottom = std::min(bottom, contact.lowest.z());
    for (const Vec3& touch : contact.touches) heights.push_back(touch.z());
  }
  if (heights.empty()) return std::min(bottom, 0.0);
  const double usual = median(std::move(heights));
  return std::abs(usual) < 0.02 ? 0 : usual;
}

bool is_over_any(std::span<const Polygon> outlines, const GroundContact& contact) {
  return std::ranges::any_of(outlines, [&](const Polygon& outline) {
    return std::ranges::any_of(
        contact.touches, [&](const Vec3& touch) { return contains(outline, in_plan(touch)); });
  });
}

bool allows_level(const GroundContact& contact, double level) {
  const double above = contact.lowest.z() - level;
  return above > -contact.tolerance && (contact.touches.empty() || above < contact.tolerance);
}

Ground shaped_to_carry(const std::vector<GroundContact>& contacts, double level, double spacing) {
  std::vector<Vec3> touches;
  for (const GroundContact& contact : contacts) {
    for (const Vec3& touch : contact.touches) {
      // Tyres squash a little, and a level road should not show it.
      touches.push_back(std::abs(touch.z() - level) < 0.015 ? at_height(in_plan(touch), level)
                                                            : touch);
    }
  }
  // Smoothing lifts the surface into a vehicle here and there.
  Tin surface =
      landform_along(lowest_storey(touches, spacing), spacing, 1.5 * finest_ground_spacing);
  for (int pass = 0;; ++pass) {
    const Ground ground(surface);
    std::vector<Vec3> dents;
    for (const GroundContact& contact : contacts) {
      for (const Vec3& point : contact.extremities) {
        const double depth = ground.height(in_plan(point)) - point.z();
        if (depth > 0.03) dents.push_back(at_height(in_plan(point), depth - 0.01));
      }
    }
    if (dents.empty() || pass == 3) return ground;
    press_down(surface.points, dents, spacing);
  }
}

/// For tapes without z: level, unless a satellite receiver's heights say more.
Ground from_altitudes(std::span<const Tape> tapes, const Box2& extent) {
  std::vector<Vec3> readings;
  for (const Tape& tape : tapes) {
    if (tape["altitude"].empty()) continue;
    Tape lifted{.dimensions = tape.dimensions, .time = tape.time, .breaks = tape.breaks};
    add_channels(lifted, {{"x", tape["x"]}, {"y", tape["y"]}, {"z", tape["altitude"]}});
    for (const GroundContact& contact : ground_contacts(lifted, most_samples / 8))
      readings.push_back(contact.center);
  }
  if (readings.empty()) return level_ground(extent, 0);
  return Ground(landform_along(readings, 20, 30));
}

}  // namespace

Box2 area_covered(std::span<const Tape> tapes) {
  Box2 area;
  for (const Tape& tape : tapes) {
    check_tape(tape);
    const auto rows = std::ssize(tape.time);
    const Eigen::Map<const Eigen::ArrayXd> x(tape["x"].data(), rows);
    const Eigen::Map<const Eigen::ArrayXd> y(tape["y"].data(), rows);
    area.extend(Box2(Vec2(x.minCoeff(), y.minCoeff()), Vec2(x.maxCoeff(), y.maxCoeff())));
  }
  return area;
}

Ground inferred_ground(std::span<const Tape> tapes, std::span<const Polygon> raised) {
  if (tapes.empty()) return Ground();
  const Box2 extent = area_covered(tapes);
  double length = 0;
  double with_z = 0;
  for (const Tape& tape : tapes) {
    if (tape["z"].empty()) continue;
    length += path_length(tape);
    ++with_z;
  }
  if (with_z == 0) return from_altitudes(tapes, extent);

  std::vector<GroundContact> all;
  std::vector<std::size_t> run_ends;
  for (const Tape& tape : tapes) {
    if (tape["z"].empty()) continue;
    std::vector<GroundContact> own = ground_contacts(tape, std::max(most_samples / with_z, 20.0));
    for (GroundContact& contact : own) {
      if (is_over_any(raised, contact)) contact.touches.clear();
    }
    all.insert(all.end(), std::move_iterator(own.begin()), std::move_iterator(own.end()));
    run_ends.push_back(all.size());
  }
  const double level = usual_height(all);
  if (std::ranges::all_of(
          all, [&](const GroundContact& contact) { return allows_level(contact, level); })) {
    return level_ground(extent, level);
  }
  std::size_t first = 0;
  for (const std::size_t end : run_ends) {
    join_up_flights(std::span(all).subspan(first, end - first));
    first = end;
  }
  // Very long drives get a coarser surface, unless they go over the same ground again and again.
  const double affordable = std::min(length / 10'000, extent.sizes().norm() / 300);
  return shaped_to_carry(all, level, std::max(finest_ground_spacing, affordable));
}

}  // namespace crashreel
