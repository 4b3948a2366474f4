#pragma once

#include <optional>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"
#include "crashreel/scenes/motion/motion.hpp"

namespace crashreel {

/// The room for a body that has no wheels of its own, in body axes.
Box3 room_for_body(const Dimensions& dimensions);

struct OwnWheel {
  MeshPtr mesh{};           ///< About its centre, with y along its axis to the left.
  std::size_t follows = 0;  ///< Which of a pose's wheels it moves with.
  double ahead = 0;         ///< Of that wheel, on an axle that the vehicle's dimensions lack.
};

/// The user's model, fitted to a vehicle.
struct OwnModel {
  MeshPtr body{};
  std::vector<OwnWheel> wheels{};
  bool has_wheels = false;   ///< Those, or some that are joined to the body.
  bool lacks_rider = false;  ///< It is a two-wheeler, and too low to hold one.
};

/// Stretches the model to the vehicle's length, width and height, with its axles and tracks on the
/// vehicle's own. With a `color`, its main colour is repainted.
OwnModel fit_model(const Mesh& model, const Dimensions& dimensions, std::optional<Color> color);

}  // namespace crashreel
