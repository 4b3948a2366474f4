#pragma once

// The colours of meshes that have textures, or colours at their corners.

#include <span>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Gives values to the last faces in each optional array that is in use or is asked for.
void pad_face_arrays(Mesh& mesh, bool coordinates = false, bool colors = false, bool parts = false);

/// The mean colour of a face, from its texture, its corners or its material.
Color face_color(const Mesh& mesh, std::size_t face);

/// Gives each face a material of its mean colour, which is what vector drawings show. Where there
/// are over 4,096 such colours, they are rounded.
void set_mean_colors(Mesh& mesh);

/// Paints the colour that covers most of a mesh in another. A texture keeps its other colours, and
/// its light and shade.
void repaint_main_color(Mesh& mesh, Color color);

/// A mesh is photographed as a whole, or not at all.
inline bool is_photographed(const Mesh& mesh) {
  return !mesh.materials.empty() && mesh.materials[0].finish == Finish::photographed;
}

bool has_missing_texture(const Mesh& mesh);

/// An unfinished mesh of some of the faces, with their colours and only the points that they use.
Mesh submesh(const Mesh& mesh, std::span<const std::uint32_t> faces);

}  // namespace crashreel
