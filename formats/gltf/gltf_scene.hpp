#pragma once

// The site and its animation as a glTF binary. docs/gltf.md says what the file holds.

#include <string>
#include <vector>

#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

struct GltfRequest {
  const Scene& scene;
  std::vector<double> times{};  ///< What each frame shows, in rising order. At least one.
  double fps = 30;
  std::vector<Camera> cameras{};
  std::vector<std::string> notices{};
  std::string generator{};
  std::string provenance{};
  Progress progress{};
};

/// The bytes of the whole file, with its content digest filled in.
std::string encode_glb(const GltfRequest& request, Notes& notes);

}  // namespace crashreel
