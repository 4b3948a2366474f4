#pragma once

#include <map>
#include <memory>
#include <tuple>

#include "crashreel/formats/gltf/glb_file.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Our finishes as glTF's metallic and roughness materials. Each material and texture is stored
/// once.
class GltfMaterials {
 public:
  explicit GltfMaterials(GlbFile& file) : file_(&file) {}

  /// A texture, if there is one, is multiplied by the colour.
  int index_of(Color color, Finish finish, float opacity = 1,
               const std::shared_ptr<const Texture>& texture = {});

 private:
  int texture_index(const std::shared_ptr<const Texture>& texture);

  GlbFile* file_;
  std::map<std::tuple<float, float, float, Finish, float, int>, int> materials_;
  std::map<std::shared_ptr<const Texture>, int> textures_;
};

}  // namespace crashreel
