#pragma once

#include <array>
#include <memory>
#include <mutex>
#include <span>

#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/vehicles/cabs/cab.hpp"
#include "crashreel/scenes/vehicles/crush/damage.hpp"
#include "crashreel/scenes/vehicles/lamps.hpp"
#include "crashreel/scenes/vehicles/meshes.hpp"

namespace crashreel {

/// The meshes of vehicles that look alike. Each is made on first use, so a still of a long traffic
/// record pays only for those who are present. Any thread may ask.
class VehicleShape {
 public:
  /// What shapes of one size share, whatever their colours.
  struct SharedMeshes {
    Dimensions base_size{};
    std::shared_ptr<Lazy<BaseBody>> base{};
    std::shared_ptr<Lazy<MovingParts>> parts{};
  };

  VehicleShape(Vehicle looks, Detail finest, SharedMeshes shared);

  /// What collides and hides. A jointed kind's has all its parts, and fills its stated size.
  [[nodiscard]] MeshPtr body_at(double time, bool ridden = true) const;
  /// The rigid body with the lamps that are switched on.
  [[nodiscard]] LitBody drawn_body_at(double time, const LampSwitches& switches) const;
  [[nodiscard]] Ring outline_at(double time) const;
  [[nodiscard]] const MovingParts& parts() const;
  [[nodiscard]] const Dimensions& dimensions() const { return looks_.dimensions; }

  /// Only for a vehicle that `has_cab`.
  [[nodiscard]] const Cab& cab() const { return cab_.of(looks_); }
  /// The cab's shell as crushed at `time`.
  [[nodiscard]] MeshPtr cab_shell_at(double time) const;

 private:
  [[nodiscard]] const MeshPtr& whole_body() const;
  [[nodiscard]] const OwnModel& own_model() const;
  [[nodiscard]] const Damage& damage() const;
  [[nodiscard]] MeshPtr crushed_body_at(double time) const;
  [[nodiscard]] bool is_jointed() const;

  Vehicle looks_;
  Detail finest_;
  SharedMeshes shared_;
  Lazy<OwnModel> own_model_;
  Lazy<MeshPtr> body_;
  std::array<Lazy<MeshPtr>, 2> assembled_;  ///< Without and with a rider.
  Lazy<Damage> damage_;
  Lazy<Ring> outline_;
  Lazy<Cab> cab_;
  Lazy<Damage> cab_damage_;

  mutable std::mutex lighting_;
  mutable MeshPtr last_unlit_;
  mutable std::array<LitBody, LampSwitches::combinations> last_lit_;
};

/// Gives each vehicle its shape. Throws `Error` for crush that does not fit its body.
void shape_vehicles(std::span<Vehicle> vehicles);

}  // namespace crashreel
