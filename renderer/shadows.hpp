#pragma once

#include <vector>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// An edge from which the ground falls away more steeply than the sun's rays. Seen from above, the
/// sun is on its right.
struct Crest {
  Vec3 from = Vec3::Zero();
  Vec3 to = Vec3::Zero();
  double fall = 0;  ///< The range of heights in the triangle behind it.
};

/// Whether the sun's light enters a triangle, seen from above, across the side from that corner.
bool is_sunward_side(const Tin& tin, std::size_t face, std::size_t corner, const Vec3& to_sun);

/// The crests of the survey. The land beyond it is made up, and so casts nothing.
std::vector<Crest> crests_of(const Ground& ground, const Vec3& to_sun);

/// The sun's shadow of a mesh on the ground, in plan: where these rings wind a positive number of
/// times. Rings of several meshes may simply be put together. With no sun, it is the ground under
/// the mesh.
std::vector<Ring> ground_shadow(const Placed& caster, const Ground& ground, const Light& light);

/// The same for the ground's own crests.
std::vector<Ring> crest_shadows(const Ground& ground, const Light& light);

}  // namespace crashreel
