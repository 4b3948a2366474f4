#pragma once

#include <filesystem>
#include <optional>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

struct ImportedMesh;

enum class UpAxis : std::uint8_t { y, z };

struct ModelFile {
  MeshPtr mesh{};  ///< Finished, x forward and z up. A drawing holds only seams.
  /// One of the mesh's units, in metres, where the file or its format says (glTF, most DXF).
  std::optional<double> unit{};
  std::vector<std::filesystem::path> files{};  ///< The file, then its materials and textures.
  Notes notes{};
};

/// Reads OBJ, STL, PLY, glTF and GLB meshes, and DXF linework, as the file has them. Throws
/// `Error`.
ImportedMesh import_model(const std::filesystem::path& path, const Source& named_at = {});

/// Moves every point of an unfinished mesh, and works out its bounds.
void transform_model(Mesh& mesh, const Eigen::Affine3d& transform);

/// glTF has y up, and the other formats z.
UpAxis usual_up_axis(const std::filesystem::path& path);

/// Whether the file is glTF, or is a mesh with textures or colours at its points.
bool is_colored_mesh(const std::filesystem::path& path, const Source& named_at);

/// The turn from a file's axes to ours. An object with y up faces +z, but a map with y up has x
/// east.
Eigen::Affine3d upright_turn(UpAxis up, bool is_map);

/// A photographed mesh is left unfinished, since it will be cut into pieces.
ModelFile finish_model(ImportedMesh imported, bool photographed = false);

/// A vehicle's model. `front` is the way that it faces, in the file's axes. Without it, one that
/// lies across the usual way is turned.
ModelFile read_model(const std::filesystem::path& path, const Source& named_at = {},
                     std::optional<UpAxis> up = {}, std::optional<Vec3> front = {});

}  // namespace crashreel
