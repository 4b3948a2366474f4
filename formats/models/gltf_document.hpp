#pragma once

// What assimp loses of a glTF file: places in double precision, and the extensions that it needs.

#include <optional>
#include <string_view>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

struct GltfNode {
  Eigen::Affine3d to_parent = Eigen::Affine3d::Identity();
  std::vector<std::size_t> children{};
};

struct GltfDocument {
  std::vector<GltfNode> nodes{};
  std::vector<std::size_t> roots{};  ///< Of the scene that is shown.
  std::optional<Vec3> center{};      ///< From the extension CESIUM_RTC.
};

/// Takes glTF or GLB. Throws `Error` if it is neither, or needs an extension that is not read.
GltfDocument read_gltf_document(std::string_view bytes, const Source& file);

}  // namespace crashreel
