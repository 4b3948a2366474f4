#pragma once

#include <vector>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// The sun's shadow of a mesh on the ground, in plan: where these rings wind a positive number of
/// times. Rings of several meshes may simply be put together. With no sun, it is the ground under
/// the mesh.
std::vector<Ring> ground_shadow(const Placed& caster, const Ground& ground, const Light& light);

/// The same for everything that stands on the site, and for the ground's own crests.
std::vector<Ring> site_shadows(const Site& site);

}  // namespace crashreel
