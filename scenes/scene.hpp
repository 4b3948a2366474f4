#pragma once

// A site with its vehicles, and what is drawn of them at one time, in seconds. `load_deck` and
// `build_scene` return a scene that is prepared. One that is filled in by hand needs
// `prepare_scene`. After that, any number of threads may read it.
//
//     Scene scene{.site = site};
//     scene.vehicles.push_back({.name = "car", .dimensions = sedan, .motion = motion});
//     prepare_scene(scene);
//     const Moment moment = moment_at(scene, 1.5);

#include <array>
#include <limits>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"
#include "crashreel/scenes/motion/motion.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {
/// The meshes of a body and its wheels.
class VehicleShape;

/// What vehicles leave behind (tyre marks, trails, debris), worked out from the whole tapes.
struct Traces;

/// Labels and dimensions, with their places and times worked out.
struct Annotations;
}  // namespace crashreel

#pragma GCC visibility push(default)
namespace crashreel {

enum class CrushSide : std::uint8_t { front, rear, left, right, roof };

/// A measured crush profile, which grows from nothing at `start` to `depths` at `end`.
struct Crush {
  CrushSide side = CrushSide::front;
  double start = 0;
  double end = 0;
  std::optional<std::array<double, 2>> span{};  ///< Along that side, in body axes; else all of it.
  std::vector<double> depths{};                 ///< Evenly spaced: left to right, or rear to front.
  Source source{};
};

/// The arrows that movies and stills draw on a vehicle.
struct Arrows {
  bool tyre_forces = false;
  bool velocity = false;
  bool acceleration = false;
  Source source{};
};

/// How a trailer is coupled to the vehicle ahead of it.
struct Hitch {
  std::size_t tower = 0;  ///< An index into the scene's vehicles.
  bool derived = true;    ///< The trailer has no tape, and its motion follows from the tower's.
  MeshPtr drawbar{};      ///< In the trailer's body axes. Null if the kingpin is under its body.
};

struct Vehicle {
  std::string name{};
  Dimensions dimensions{};
  Motion motion{};
  Color color = rgb(0x1f5fa8);
  bool color_given = false;  ///< Line drawings keep only a colour that the user chose.
  bool ghost = false;        ///< Translucent. It neither meets nor hides another vehicle.
  /// Which of several alternative runs it is in, from 1; 0 if it is in all. Runs do not meet.
  std::size_t run = 0;
  bool tyre_marks = true;
  bool cg_trail = false;
  bool wheel_trails = false;
  std::vector<Crush> crush{};
  /// The user's own body, x forward and z up, at any scale. It may hold only seams.
  MeshPtr model{};

  std::optional<Hitch> hitch{};
  /// Units that are hitched together share a number above 0, as a rider and their machine do. They
  /// neither hit nor sight each other.
  std::size_t combination = 0;
  /// From this time a two-wheeler is drawn without its rider.
  double rider_leaves = std::numeric_limits<double>::infinity();
  std::optional<VehicleType> rode{};  ///< What a person rode before their tape began.
  Arrows arrows{};
  std::shared_ptr<const Beam> beam{};  ///< Of each headlamp. By default, the built-in low beam.
  /// Whether its lamps are lit, unless a channel says. By default they are from dusk, and in fog.
  std::optional<bool> headlamps{};

  std::shared_ptr<const VehicleShape> shape{};  ///< Made by `prepare_scene`.
};

/// The body as crushed at `time`, in body axes and without its wheels.
MeshPtr body_at(const Vehicle& vehicle, double time);

/// The outline of that body seen from above, in body axes.
Ring plan_outline(const Vehicle& vehicle, double time);

/// Where the driver's eye is, in body axes.
Vec3 driver_eye(const Dimensions& dimensions);

/// Seeded fragments thrown from a vehicle. They are illustration, not reconstruction.
struct Debris {
  std::size_t vehicle = 0;
  double time = 0;
  std::size_t count = 60;
  double spread = 2;  ///< The standard deviation of each part of their velocity.
  std::uint64_t seed = 1;
  Source source{};
};

/// A site and the vehicles that move over it. `build_scene` makes one from a `SceneSpec`. One that
/// is filled in by hand needs `prepare_scene`.
struct Scene {
  std::string title{};
  std::shared_ptr<const Site> site = std::make_shared<Site>();
  std::vector<Vehicle> vehicles{};
  std::vector<Debris> debris{};

  std::shared_ptr<const Traces> traces{};
  std::shared_ptr<const Annotations> annotations{};  ///< From `build_scene`; null with none.
  bool heights_adjusted = false;  ///< Drift was taken out of z, which the picture must say.

  /// The first and last times of any tape; 0 with no vehicle.
  [[nodiscard]] double start() const;
  [[nodiscard]] double end() const;
};

/// Builds the vehicles' shapes and traces, so that each instant then stands alone.
void prepare_scene(Scene& scene);

/// A vehicle's cab, whose inside and mirrors are drawn only for a camera that is in it.
struct PlacedCab {
  int vehicle = 0;
  std::shared_ptr<const VehicleShape> shape{};
  Transform to_world = Transform::Identity();
  double time = 0;
  double steering_wheel = 0;  ///< Its angle, positive to the left.
};

/// Everything that is drawn at one instant beside the fixed site. Join several for a strobe.
struct Moment {
  std::vector<Placed> meshes{};
  std::vector<Decal> decals{};
  std::vector<Polyline> polylines{};
  std::vector<PlacedCab> cabs{};
  std::vector<Lamp> lamps{};  ///< Those of vehicles and signals that are lit.
};

Moment moment_at(const Scene& scene, double time);

}  // namespace crashreel
#pragma GCC visibility pop
