#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/spec.hpp"

namespace crashreel {

struct StreetLamps {
  std::vector<Lamp> lit{};
  std::vector<SiteObject> posts{};  ///< Unbounded, and unnamed unless their specs have names.
};

/// Requires the site's ground, paint and light.
StreetLamps build_street_lamps(const Site& site, std::span<const LampSpec> specs);

bool is_lamp_post(const SiteObject& object);

}  // namespace crashreel
