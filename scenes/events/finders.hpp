#pragma once

// The steps of `find_events`, each in a file of its own.

#include <cstdint>
#include <functional>
#include <span>
#include <vector>

#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/events/vehicle_track.hpp"

namespace crashreel {

/// Runs a search for each vehicle, side by side, and joins the results in the vehicles' order.
std::vector<Event> for_each_track(
    std::span<const VehicleTrack> tracks,
    const std::function<std::vector<Event>(const VehicleTrack&)>& search);

/// Airborne, landing, body contact, rollover and rest.
std::vector<Event> ride_events(const Site& site, std::span<const VehicleTrack> tracks);

std::vector<Event> zone_events(const Site& site, std::span<const VehicleTrack> tracks);

/// Vehicles' fronts passing signals' stop lines, toward the heads.
std::vector<Event> stop_line_events(const Site& site, std::span<const VehicleTrack> tracks);

/// Collisions, close passes and crossings between vehicles and the site's objects.
std::vector<Event> object_events(const Site& site, std::span<const VehicleTrack> tracks);

/// Two vehicles' bodies touch, as drawn.
struct Meeting {
  enum class Kind : std::uint8_t {
    collision,
    close_pass,  ///< Satellite tracks overlap, and the motion shows no impact.
    overpass     ///< The same, at different altitudes.
  };

  std::size_t first = 0;  ///< The lower of the two vehicles' indices.
  std::size_t second = 0;
  double time = 0;
  Kind kind = Kind::collision;
  Vec3 contact = Vec3::Zero();
  bool angle_uncertain = false;
};

/// In order of the first vehicle, the second, and time.
std::vector<Meeting> find_meetings(std::span<const VehicleTrack> tracks,
                                   const TrafficIndex& traffic);

std::vector<Event> meeting_events(std::span<const VehicleTrack> tracks,
                                  std::span<const Meeting> meetings);

/// For each what-if copy, its closest approach to each other vehicle.
std::vector<Event> closest_events(const Scene& scene, std::span<const VehicleTrack> tracks);

/// Lines of sight between vehicles, as they open and close.
std::vector<Event> sight_events(const Site& site, std::span<const VehicleTrack> tracks,
                                const TrafficIndex& traffic, std::span<const Meeting> meetings);

}  // namespace crashreel
