#pragma once

#include <vector>

#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// A few dozen points that stand for an uncrushed vehicle, in body axes.
struct BodyShape {
  /// The outermost points of the body as drawn, which are what others see.
  std::vector<Vec3> skin{};
  /// What meets the ground: the skin, its floor, and square corners at the stated length and
  /// width, so that first contact does not depend on how a bumper is styled.
  std::vector<Vec3> shell{};
  /// What collides is the convex hull of these: the shell and the tyres.
  std::vector<Vec3> envelope{};
  Box3 bounds{};      ///< Of the envelope.
  Box3 core{};        ///< A thin slab that lies within the envelope. It may be empty.
  double radius = 0;  ///< Of the envelope, about the centre of gravity.
};

BodyShape body_shape(const Vehicle& vehicle);

}  // namespace crashreel
