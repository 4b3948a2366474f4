#pragma once

#include <assimp/scene.h>

#include "crashreel/formats/models/mesh_import.hpp"

namespace crashreel {

struct GltfMaterial {
  Material material{plain_model_color};
  Eigen::Array3f factor = Eigen::Array3f::Ones();  ///< The base colour, in linear light.
  std::optional<TextureSource> texture{};
  unsigned coordinate_set = 0;
  /// From assimp's texture coordinates to ours.
  Eigen::Affine2f to_texture = Eigen::Affine2f::Identity();
  bool unlit = false;
};

/// One for each of the scene's materials. `folder` holds the model.
std::vector<GltfMaterial> gltf_materials(const aiScene& scene, const std::filesystem::path& folder);

}  // namespace crashreel
