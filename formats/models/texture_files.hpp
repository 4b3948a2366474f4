#pragma once

#include "crashreel/formats/models/mesh_import.hpp"

namespace crashreel {

/// Reads the mesh's textures, and adds their files to its side files. One that cannot be read gets
/// a note, and its faces keep their plain colour.
void load_textures(ImportedMesh& imported, const Source& model);

/// The entry among a mesh's textures that makes pictures say that one is missing.
std::shared_ptr<const Texture> missing_texture();

}  // namespace crashreel
