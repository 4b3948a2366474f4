#pragma once

#include <cstdint>
#include <functional>

#include "crashreel/scenes/scene.hpp"
#include "crashreel/scenes/vehicles/bodies/body_layout.hpp"
#include "crashreel/scenes/vehicles/bodies/own_model.hpp"
#include "crashreel/scenes/vehicles/cabs/cab_layout.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {

struct HumanParts {
  MeshPtr trunk{};
  MeshPtr head{};
  MeshPtr thigh{};
  MeshPtr shin{};
  MeshPtr foot{};
  MeshPtr upper_arm{};
  MeshPtr forearm{};
};

enum class Headgear : std::uint8_t { none, cycle_helmet, crash_helmet };

/// Parts that a kind of road user lacks are null.
struct MovingParts {
  MeshPtr wheel{};
  MeshPtr axle{};
  MeshPtr wishbone{};
  MeshPtr cranks{};
  HumanParts human{};
  bool independent_front = false;      ///< Whether the front wheels have no solid axle.
  std::vector<OwnWheel> own_wheels{};  ///< Those of the user's model, in place of `wheel`.
};

/// Adds one part to the moment, with its transform to world axes.
using AddPart = std::function<void(const MeshPtr&, const Transform&)>;

/// How one kind of road user is drawn. It sets `draw_base_body` or `make_body`, unless it has
/// no rigid body.
struct VehicleBuilder {
  /// For a body that is slow to draw: one drawing is stretched and painted for many vehicles.
  Mesh (*draw_base_body)(const BodyLayout&, const Material& paint, Detail) = nullptr;
  /// The body in body axes, with its levels of detail from `finest` on.
  MeshPtr (*make_body)(const Vehicle&, Detail finest) = nullptr;
  MovingParts (*make_parts)(const Vehicle&, Detail finest) = nullptr;
  /// Whether the parts include a person. They then count toward its outline, and take its colour.
  bool jointed = false;
  Headgear headgear = Headgear::none;  ///< Of its rider.
  void (*place_parts)(const Vehicle&, const MovingParts&, const Pose&, double time,
                      const AddPart&) = nullptr;
  /// Where the eye of a driver on the left is, in body axes.
  Vec3 (*eye)(const Dimensions&) = nullptr;
  /// Both are set for a kind with a cab. The shell is the body as it is seen from the seats.
  CabLayout (*cab_layout)(const Dimensions&) = nullptr;
  Mesh (*draw_cab_shell)(const BodyLayout&, const Material& paint) = nullptr;

  [[nodiscard]] bool has_rigid_body() const {
    return draw_base_body != nullptr || make_body != nullptr;
  }
};

inline const VehicleBuilder& builder_of(const Dimensions& dimensions) {
  return *kind_of(dimensions.type).builder;
}

}  // namespace crashreel
