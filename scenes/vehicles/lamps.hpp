#pragma once

// Which of a vehicle's lamps are lit, where they are, and the light that they give.

#include <array>
#include <vector>

#include "crashreel/scenes/scene.hpp"

namespace crashreel {

struct LampSwitches {
  bool headlamps = false;  ///< And with them, the tail lamps.
  bool brake = false;
  std::array<bool, 2> indicators{};  ///< Left and right.

  static constexpr std::size_t combinations = 16;
  /// 0 if all are off.
  [[nodiscard]] std::size_t index() const {
    return (headlamps ? 1U : 0U) + (brake ? 2U : 0U) + (indicators[0] ? 4U : 0U) +
           (indicators[1] ? 8U : 0U);
  }
};

/// A lit lamp, in body axes.
struct LitLens {
  LampKind kind = LampKind::head;
  Vec3 place = Vec3::Zero();
  bool faces_back = false;
};

struct LitBody {
  MeshPtr mesh{};  ///< Null for a road user with no rigid body.
  std::vector<LitLens> lenses{};
};

/// Ghosts and later runs neither give light nor block it, or there would be twice as much.
inline bool takes_part_in_light(const Vehicle& vehicle) {
  return !vehicle.ghost && vehicle.run < 2;
}

/// Its `headlamps` channel decides, or else its own setting, or else its tower's, or else dusk.
bool headlamps_are_on(const Scene& scene, const Vehicle& vehicle, double time, bool dusk);

/// A body that has no lenses of its own gets lamps at the usual places.
LitBody with_lamps_lit(const MeshPtr& body, const Dimensions& size, const LampSwitches& switches);

Lamp lamp_of(const LitLens& lens, const Vehicle& vehicle, const Pose& pose, Traffic traffic);

}  // namespace crashreel
