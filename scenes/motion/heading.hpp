#pragma once

#include "crashreel/scenes/motion/trajectory.hpp"

namespace crashreel {

struct PathHeading {
  Trajectory plan;  ///< Fitted to the tape's x and y.
  Series yaw{};
};

/// The yaw of a vehicle that faces its path. It holds while the vehicle stands, however its
/// position jitters, and does not flip when the vehicle reverses.
PathHeading heading_along_path(const Tape& tape);

}  // namespace crashreel
