#pragma once

// What happens in a prepared scene. Times are in seconds, speeds in metres a second, angles in
// radians, and points in world axes.
//
//     for (const Event& event : find_events(scene, EventKind::collision)) {
//       std::cout << scene.vehicles[event.vehicle].name << " hits " << event.object << '\n';
//     }
//     const double before = resolve_time(scene, "collision-0.5", {});

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crashreel/scenes/scene.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

enum class EventKind : std::uint8_t {
  airborne,
  landing,
  body_contact,
  rollover,
  rest,
  collision,
  zone_entry,
  zone_exit,
  sighted,
  hidden,
  crossing,
  close_pass,
  stop_line,
  closest
};

/// By `EventKind`, as users write them.
inline constexpr std::array<std::string_view, 14> event_names{
    "airborne",  "landing", "body-contact", "rollover", "rest",       "collision", "zone-entry",
    "zone-exit", "sighted", "hidden",       "crossing", "close-pass", "stop-line", "closest"};

/// As users write it, such as "zone-entry".
std::string_view name_of(EventKind kind);

struct SightLine {
  Vec3 eye = Vec3::Zero();
  Vec3 target = Vec3::Zero();
  std::optional<double> time_to_collision{};
};

struct Event {
  double time = 0;
  std::size_t vehicle = 0;
  EventKind kind = EventKind::rest;
  std::string object{};  ///< What was hit, crossed, entered or in sight.

  std::optional<double> speed{};  ///< A collision's, at first contact.
  /// In plan, from the vehicle's path: to a barrier or wall (up to 90°), or to the other vehicle's
  /// path (up to 180°). For a prop, to the vehicle's own heading.
  std::optional<double> angle{};
  std::optional<double> exit_time{};  ///< From a barrier that it does not cross.
  std::optional<double> exit_speed{};
  std::optional<double> exit_angle{};
  std::optional<SightLine> sight{};  ///< As the line opens, or just before it closes.
  bool from_start = false;  ///< The line of sight is already open when one of the two appears.
  std::optional<Vec3> contact{};  ///< Where a collision's two bodies first touch.
  bool with_cone = false;
  bool angle_uncertain = false;        ///< The rows are too sparse or noisy to settle `angle`.
  std::optional<SignalState> state{};  ///< Of the signal whose stop line is passed.
  /// For how long it has shown that. With `from_start`, nothing earlier is known of the signal.
  std::optional<double> since{};
  /// Between a what-if copy and another vehicle at their closest: 0 if they would touch.
  std::optional<double> distance{};
};

/// The events of a prepared scene, in order of time. Two vehicles that collide have one each.
std::vector<Event> find_events(const Scene& scene);
std::vector<Event> find_events(const Scene& scene, EventKind kind);

/// Each tyre's gap to what it could stand on (terrain, ramp or solid), along that surface's normal.
PerWheel<double> wheel_clearances(const Site& site, const Dimensions& dimensions, const Pose& pose,
                                  double time);

/// A time as users give it: "2.5", "rollover", "collision-1" or "pickup.landing#2+0.5". Events are
/// sought only if named.
double resolve_time(const Scene& scene, std::string_view text, const Source& source);

}  // namespace crashreel
#pragma GCC visibility pop
