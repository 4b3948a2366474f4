#pragma once

#include <array>
#include <optional>
#include <vector>

#include "crashreel/renderer/lines/stage.hpp"
#include "crashreel/renderer/raster/rasteriser.hpp"
#include "crashreel/renderer/raster/shadow_site.hpp"

namespace crashreel::lines {

/// What the shaded style works out once for a site.
struct SiteShading {
  SiteShading(const Site& site, const std::shared_ptr<const GroundPatches>& patches);

  /// At the corners of the ground's triangles. Empty for dense ground, whose light is smoothed in
  /// the picture instead.
  std::vector<std::array<Eigen::Vector3f, 3>> normals;
  std::vector<Ring> ground_shadows;  ///< Those that the ground casts on itself.
  raster::SiteShadows casters;
  /// Paints the bare ground and the sky, where the ground has an aerial image.
  std::optional<Rasteriser> aerial_rasteriser;
};

/// A translucent fill that turns the colour `lit` into about `dark`, and others in proportion.
Shape darkening_shape(std::vector<Path> paths, Color lit, Color dark, float strength = 1);

/// The sky, and the visible ground with its slopes, decals, shadows and haze.
void add_landscape(std::vector<Mark>& marks, const Stage& stage, const SiteShading& shading);

}  // namespace crashreel::lines
