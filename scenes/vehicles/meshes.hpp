#pragma once

// A vehicle's meshes, each with its levels of detail from `finest` on.

#include <array>

#include "crashreel/scenes/vehicles/builder.hpp"

namespace crashreel {

/// A body as drawn, which vehicles of about that size then stretch and paint.
struct BaseBody {
  BaseBody(const Dimensions& dimensions, Detail finest);

  BodyLayout layout;
  std::array<Mesh, detail_levels> levels;
  Mesh simplified;  ///< The finest level, if there is one, less the points that only a close-up
                    ///< needs.
};

MeshPtr body_from_base(const Vehicle& vehicle, Detail finest, const BaseBody& base);

/// A jointed kind's body, which may be null, and its parts at rest as one mesh. It is stretched to
/// the stated length and width, which allow for the swing of limbs.
MeshPtr assembled_body(const Vehicle& vehicle, const MeshPtr& body, const MovingParts& parts);

/// Draws a part of about this size at each level of detail.
MeshPtr part_with_levels(Detail finest, double size, const std::function<Mesh(Detail)>& draw);

}  // namespace crashreel
