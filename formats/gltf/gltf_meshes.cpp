#include "crashreel/formats/gltf/gltf_meshes.hpp"

#include <meshoptimizer.h>

#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/light/srgb.hpp"

namespace crashreel {
namespace {

constexpr Color default_line_color = rgb(0x2a2c30);

void append_floats(std::vector<float>& values, const Eigen::Vector3f& vector) {
  values.insert(values.end(), vector.begin(), vector.end());
}

void append_linear(std::vector<std::uint16_t>& values, std::uint32_t srgb) {
  static const auto table = [] {
    std::array<std::uint16_t, 256> linear{};
    for (std::size_t i = 0; i < linear.size(); ++i) {
      linear[i] =
          static_cast<std::uint16_t>(std::lround(65535 * to_linear(static_cast<float>(i) / 255)));
    }
    return linear;
  }();
  values.insert(values.end(),
                {table[srgb >> 16U & 255U], table[srgb >> 8U & 255U], table[srgb & 255U], 65535});
}

/// One corner of one triangle.
struct FaceCorner {
  std::uint32_t face = 0;
  std::uint32_t corner = 0;

  [[nodiscard]] const Vec3& point(const Mesh& mesh) const {
    return mesh.points[mesh.triangles[face][corner]];
  }
  [[nodiscard]] Eigen::Vector3f normal(const Mesh& mesh) const {
    const Vec3 given = mesh.normals[face][corner].cast<double>();
    return y_up(given.norm() > 1e-6 ? given.normalized() : Vec3(Vec3::UnitZ()));
  }
};

/// glTF has one index for all of a vertex's attributes, so corners that agree in all are joined.
struct WeldedFaces {
  std::vector<FaceCorner> vertices{};
  std::vector<std::uint32_t> indices{};
};

WeldedFaces weld_corners(const Mesh& mesh, std::span<const std::uint32_t> faces, bool textured) {
  struct Attributes {
    std::uint32_t point = 0;
    std::array<float, 3> normal{};
    std::array<float, 2> coordinates{};
    Pixel color = 0;
  };
  std::vector<Attributes> corners;
  corners.reserve(3 * faces.size());
  for (const std::uint32_t face : faces) {
    for (std::size_t i = 0; i < 3; ++i) {
      const Eigen::Vector3f& normal = mesh.normals[face][i];
      Attributes corner{mesh.triangles[face][i], {normal.x(), normal.y(), normal.z()}};
      if (textured) {
        const Eigen::Vector2f& at = mesh.texture_coordinates[face][i];
        corner.coordinates = {at.x(), at.y()};
      }
      if (!mesh.corner_colors.empty()) corner.color = mesh.corner_colors[face][i];
      corners.push_back(corner);
    }
  }
  WeldedFaces welded;
  welded.indices.resize(corners.size());
  welded.vertices.resize(meshopt_generateVertexRemap(welded.indices.data(), nullptr, corners.size(),
                                                     corners.data(), corners.size(),
                                                     sizeof(Attributes)));
  for (std::uint32_t i = 0; i < corners.size(); ++i) {
    welded.vertices[welded.indices[i]] = {faces[i / 3], i % 3};
  }
  return welded;
}

template <class Vector>
int vertex_attribute(GlbFile& file, const WeldedFaces& welded, const Vector& vector_of) {
  std::vector<float> values;
  for (const FaceCorner& vertex : welded.vertices) {
    const auto vector = vector_of(vertex);
    values.insert(values.end(), vector.begin(), vector.end());
  }
  return file.add_attribute(values, values.size() / welded.vertices.size());
}

tinygltf::Primitive faces_primitive(GlbFile& file, const Mesh& mesh,
                                    std::span<const std::uint32_t> faces, bool textured,
                                    std::span<const MeshPtr> targets) {
  const WeldedFaces welded = weld_corners(mesh, faces, textured);
  const auto attribute = [&](const auto& of) { return vertex_attribute(file, welded, of); };
  const Vec3 pivot = pivot_of(mesh);
  tinygltf::Primitive primitive;
  primitive.mode = TINYGLTF_MODE_TRIANGLES;
  primitive.indices = file.add_indices(welded.indices);
  primitive.attributes = {
      {"POSITION", attribute([&](FaceCorner at) { return y_up(at.point(mesh) - pivot); })},
      {"NORMAL", attribute([&](FaceCorner at) { return at.normal(mesh); })}};
  if (textured) {
    primitive.attributes["TEXCOORD_0"] =
        attribute([&](FaceCorner at) { return mesh.texture_coordinates[at.face][at.corner]; });
  } else if (!mesh.corner_colors.empty()) {
    std::vector<std::uint16_t> colors;
    for (const auto [face, corner] : welded.vertices) {
      append_linear(colors, mesh.corner_colors[face][corner]);
    }
    primitive.attributes["COLOR_0"] = file.add_colors(colors);
  }
  for (const MeshPtr& target : targets) {
    const auto shift = [&](FaceCorner at) { return y_up(at.point(*target) - at.point(mesh)); };
    const auto turn = [&](FaceCorner at) { return (at.normal(*target) - at.normal(mesh)).eval(); };
    primitive.targets.push_back({{"POSITION", attribute(shift)}, {"NORMAL", attribute(turn)}});
  }
  return primitive;
}

void append_segments(std::vector<float>& ends, std::span<const Vec3> line, const Vec3& origin) {
  for (std::size_t i = 1; i < line.size(); ++i) {
    append_floats(ends, y_up(line[i - 1] - origin));
    append_floats(ends, y_up(line[i] - origin));
  }
}

std::vector<float> seam_segments(const Mesh& mesh, const Vec3& pivot) {
  std::vector<float> ends;
  for (const auto& seam : mesh.seams) append_segments(ends, seam, pivot);
  return ends;
}

tinygltf::Primitive unlit_primitive(int mode, int positions, int material) {
  tinygltf::Primitive primitive;
  primitive.mode = mode;
  primitive.attributes["POSITION"] = positions;
  primitive.material = material;
  return primitive;
}

}  // namespace

Vec3 pivot_of(const Mesh& mesh) {
  if (mesh.bounds.isEmpty() || mesh.bounds.center().norm() < 1000) return Vec3::Zero();
  return mesh.bounds.center();
}

int GltfMeshes::store(const std::string& name, tinygltf::Mesh mesh) {
  if (mesh.primitives.empty()) return -1;
  mesh.name = json_safe(name);
  file_->model().meshes.push_back(std::move(mesh));
  return static_cast<int>(file_->model().meshes.size()) - 1;
}

int GltfMeshes::add(const std::string& name, const Placed& part, std::span<const MeshPtr> targets) {
  const auto known = rigid_.find({part.mesh, part.opacity});
  if (targets.empty() && known != rigid_.end()) return known->second;
  const Mesh& mesh = *part.mesh;
  // Materials that differ only in a mean colour become one.
  std::map<int, std::vector<std::uint32_t>> faces_by_material;
  std::vector<int> stored_as(mesh.materials.size(), -1);
  for (std::uint32_t face = 0; face < mesh.triangles.size(); ++face) {
    int& index = stored_as[mesh.material_of[face]];
    if (index < 0) {
      const auto [color, finish, texture] = mesh.materials[mesh.material_of[face]];
      const bool textured = texture != no_texture;
      index = materials_.index_of(textured || !mesh.corner_colors.empty() ? white : color, finish,
                                  part.opacity, textured ? mesh.textures[texture] : nullptr);
    }
    faces_by_material[index].push_back(face);
  }
  tinygltf::Mesh stored;
  for (const auto& [index, faces] : faces_by_material) {
    const bool textured = mesh.materials[mesh.material_of[faces[0]]].texture != no_texture;
    stored.primitives.push_back(faces_primitive(*file_, mesh, faces, textured, targets));
    stored.primitives.back().material = index;
  }
  // The seams of a vehicle's skin are door cuts, which would flicker on it. Others are wires.
  const std::vector<float> wires = seam_segments(mesh, pivot_of(mesh));
  if (!wires.empty() && (part.vehicle < 0 || mesh.triangles.empty())) {
    tinygltf::Primitive& lines = stored.primitives.emplace_back(unlit_primitive(
        TINYGLTF_MODE_LINE, file_->add_attribute(wires, 3),
        materials_.index_of(part.ink.value_or(default_line_color), Finish::photographed)));
    for (const MeshPtr& target : targets) {
      std::vector<float> shifts = seam_segments(*target, pivot_of(mesh));
      for (std::size_t i = 0; i < shifts.size(); ++i) shifts[i] -= wires.at(i);
      lines.targets.push_back({{"POSITION", file_->add_attribute(shifts, 3)}});
    }
  }
  stored.weights.resize(targets.size());
  const int index = store(name, std::move(stored));
  if (targets.empty()) rigid_[{part.mesh, part.opacity}] = index;
  return index;
}

int GltfMeshes::add_lines(const std::string& name, std::span<const Polyline> lines,
                          const Vec3& origin) {
  std::map<int, std::vector<float>> ends_by_material;
  for (const Polyline& line : lines) {
    if (line.points.size() < 2) continue;
    const int material =
        materials_.index_of(line.color.value_or(default_line_color), Finish::photographed);
    append_segments(ends_by_material[material], line.points, origin);
  }
  tinygltf::Mesh stored;
  for (const auto& [material, ends] : ends_by_material) {
    stored.primitives.push_back(
        unlit_primitive(TINYGLTF_MODE_LINE, file_->add_attribute(ends, 3), material));
  }
  return store(name, std::move(stored));
}

int GltfMeshes::add_points(const std::string& name, const Cloud& cloud, std::size_t stride,
                           const Vec3& origin) {
  std::vector<float> places;
  std::vector<std::uint16_t> colors;
  std::size_t next = 0;
  for (const CloudBlock& block : cloud.blocks()) {
    for (; next < block.size(); next += stride) {
      const CloudPoint point = block[next];
      append_floats(places, y_up(point.place - origin));
      append_linear(colors, point.color);
    }
    next -= block.size();
  }
  if (places.empty()) return -1;
  tinygltf::Mesh stored;
  stored.primitives.push_back(unlit_primitive(TINYGLTF_MODE_POINTS, file_->add_attribute(places, 3),
                                              materials_.index_of(white, Finish::photographed)));
  stored.primitives[0].attributes["COLOR_0"] = file_->add_colors(colors);
  return store(name, std::move(stored));
}

}  // namespace crashreel
