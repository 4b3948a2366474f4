#pragma once

#include <span>

#include "crashreel/renderer/projection/ground_patches.hpp"
#include "crashreel/renderer/raster/triangle_setup.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::raster {

/// The ground with its light worked out, ready to be put into frames.
class LitGround {
 public:
  explicit LitGround(const Site& site);

  /// Fills in the frame's ground primitives and creases.
  void add_to(Frame& frame, const Projector& projector,
              std::span<const GroundPatch* const> patches) const;

 private:
  void light_points(const Light& light);
  void light_corners(const Site& site);

  Ground ground_;
  std::vector<float> point_light_;    // For dense or photographed ground.
  std::vector<Float3> corner_light_;  // For sparse ground.
  std::vector<Float3> edge_steps_;
};

}  // namespace crashreel::raster
