#pragma once

// Levels of detail for meshes that are read from files. A level's error counts the drift of its
// textures and the loss of its corners' colours, as well as its shape.

#include <span>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Adds coarser levels to a finished mesh, unless it is small.
Mesh with_levels_of_detail(Mesh mesh);

/// Cuts some faces of an unfinished mesh into finished, photographed pieces of a few thousand
/// faces. `transform` should bring them near the origin.
///
/// The pieces are the leaves of a tree, and those under one branch are simplified together, with
/// the branch's border fixed. Their levels from that step share one error and one `bounds`. So
/// there is no crack between pieces, provided that a level is chosen by its own error and bounds
/// alone.
///
/// The mesh's own borders are fixed too, since another mesh may meet them, except between points
/// that are `near_ground`. That is empty, or has a flag for each point. A piece is `closed` if it
/// is part of closed shells, as `find_shells` judges them.
std::vector<MeshPtr> cut_into_pieces(const Mesh& mesh, std::span<const std::uint32_t> faces,
                                     const Eigen::Affine3d& transform,
                                     const std::vector<bool>& near_ground = {});

}  // namespace crashreel
