#pragma once

#include <map>
#include <string>

#include "crashreel/formats/models/mesh_import.hpp"

namespace crashreel {

struct ObjMaterial {
  Material material{plain_model_color};
  std::optional<TextureSource> texture{};
  /// Texture coordinates are multiplied by the scale, and then the offset is added.
  Eigen::Vector2f scale = Eigen::Vector2f::Ones();
  Eigen::Vector2f offset = Eigen::Vector2f::Zero();
};

using ObjMaterials = std::map<std::string, ObjMaterial, std::less<>>;

/// Adds those of an MTL file, by name. Throws `Error`.
void read_obj_materials(const std::filesystem::path& path, ObjMaterials& materials);

}  // namespace crashreel
