#pragma once

// The sky and the haze of the shaded style, as vectors.

#include <vector>

#include "crashreel/renderer/lines/stage.hpp"
#include "crashreel/renderer/lines/visible_faces.hpp"

namespace crashreel::lines {

/// Fills the picture with gradients.
void add_sky(std::vector<Mark>& marks, const Stage& stage);

/// Translucent layers of the horizon's colour, each over all the ground beyond some depth.
void add_haze(std::vector<Mark>& marks, const Stage& stage,
              const std::vector<FaceFragment>& ground);

/// A surface's colour as it is seen at a place in camera axes.
Color through_haze(Color color, const Vec3& camera, const Stage& stage);

}  // namespace crashreel::lines
