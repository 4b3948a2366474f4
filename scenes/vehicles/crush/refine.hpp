#pragma once

#include <span>

#include "crashreel/scenes/vehicles/crush/dent.hpp"

namespace crashreel {

/// The same shape, cut at every station, and with no edge or stretch of a seam longer than
/// `longest_edge` where a dent will bend it. A closed mesh stays closed.
Mesh refined(const Mesh& mesh, std::span<const Dent> dents, double longest_edge);

/// Cuts the faces and seams of an unfinished mesh where they pass over `slack` beyond a plane,
/// which lies at `station` along an axis.
void cut_at_plane(Mesh& mesh, int axis, double station, double slack);

}  // namespace crashreel
