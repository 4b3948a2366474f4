#pragma once

#include "crashreel/formats/gltf/gltf_animation.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// What the parts of a glTF scene are written from, and to.
struct GltfContext {
  const Scene& scene;
  const GltfFrames& frames;
  Box3 extent{};               ///< Of the site and of the motion.
  Vec3 origin = Vec3::Zero();  ///< The place that the file's coordinates are measured from.
  GlbFile file{};
  GltfMeshes meshes{file};

  [[nodiscard]] Transform from_world() const { return placement(-origin); }
};

/// Adds the node "site", with the ground, paint, objects, scans, tyre marks and debris under it.
void add_site_nodes(GltfContext& context, Notes& notes);

}  // namespace crashreel
