#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// Lux on a level surface that faces up, by source. Light that surfaces reflect is left out.
struct Illuminance {
  double sun = 0;
  double sky = 0;
  double lamps = 0;     ///< Fixed lamps and signals.
  double vehicles = 0;  ///< Vehicles' lamps.
  double assumed = 0;   ///< The part of those two that comes from built-in beams.
  bool underground = false;

  [[nodiscard]] double total() const { return sun + sky + lamps + vehicles; }
};

/// The ground, the site's objects and vehicles block light, and fog weakens that of lamps. Lamp
/// posts, ghosts and later runs block nothing.
std::vector<Illuminance> illuminance_at(const Scene& scene, double time,
                                        std::span<const Vec3> places);

}  // namespace crashreel
