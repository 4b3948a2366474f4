#pragma once

#include <map>
#include <span>
#include <string>
#include <tuple>
#include <vector>

#include "crashreel/formats/gltf/glb_file.hpp"
#include "crashreel/formats/gltf/gltf_materials.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// The point of a mesh that its stored points are measured from. It is the mesh's own origin,
/// unless that is so far away that floats would lose millimetres.
Vec3 pivot_of(const Mesh& mesh);

/// Adds meshes to a file, each once. Every function returns a mesh's index, or -1 if there is
/// nothing to draw.
class GltfMeshes {
 public:
  explicit GltfMeshes(GlbFile& file) : file_(&file), materials_(file) {}

  /// The mesh of `part`, about its `pivot_of`. Each of `targets` is the same mesh with its points
  /// moved, and becomes a morph target.
  int add(const std::string& name, const Placed& part, std::span<const MeshPtr> targets = {});

  /// Lines in world axes, measured from `origin`.
  int add_lines(const std::string& name, std::span<const Polyline> lines, const Vec3& origin);

  /// Every `stride`th point of a scan, measured from `origin`.
  int add_points(const std::string& name, const Cloud& cloud, std::size_t stride,
                 const Vec3& origin);

 private:
  int store(const std::string& name, tinygltf::Mesh mesh);

  GlbFile* file_;
  GltfMaterials materials_;
  std::map<std::pair<MeshPtr, float>, int> rigid_;  ///< By mesh and opacity.
};

}  // namespace crashreel
