#include "crashreel/scenes/geometry/mesh.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <numeric>
#include <span>

#include "crashreel/scenes/geometry/index_in.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace {

std::vector<Vec3> face_normals(const Mesh& mesh) {
  std::vector<Vec3> normals;
  normals.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    normals.push_back(area_normal(mesh.points, triangle).normalized());
  }
  return normals;
}

// A zero normal marks one that has not been computed yet.
void pad_normals(Mesh& mesh) {
  const Eigen::Vector3f zero = Eigen::Vector3f::Zero();
  mesh.normals.resize(mesh.triangles.size(), {zero, zero, zero});
}

void weld(Mesh& mesh) {
  if (mesh.points.empty()) return;
  // Points are rounded to a micrometre, so that those which differ only by rounding are welded.
  std::vector<std::array<std::int64_t, 3>> keys;
  keys.reserve(mesh.points.size());
  for (const Vec3& point : mesh.points) {
    keys.push_back({std::llround(point.x() * 1e6), std::llround(point.y() * 1e6),
                    std::llround(point.z() * 1e6)});
  }
  std::vector<unsigned> welded_index(keys.size());
  std::vector<Vec3> welded(meshopt_generateVertexRemap(welded_index.data(), nullptr, keys.size(),
                                                       keys.data(), keys.size(), sizeof(keys[0])));
  for (std::size_t i = 0; i < keys.size(); ++i) welded[welded_index[i]] = mesh.points[i];
  mesh.points = std::move(welded);

  std::vector<bool> empty;
  empty.reserve(mesh.triangles.size());
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = welded_index[corner];
    empty.push_back(area_normal(mesh.points, triangle).squaredNorm() == 0);
  }
  const auto drop_empty = [&](auto& values) {
    std::size_t kept = 0;
    for (std::size_t face = 0; face < std::min(values.size(), empty.size()); ++face) {
      if (!empty[face]) values[kept++] = values[face];
    }
    values.resize(kept);
  };
  drop_empty(mesh.triangles);
  drop_empty(mesh.material_of);
  drop_empty(mesh.normals);
  drop_empty(mesh.texture_coordinates);
  drop_empty(mesh.corner_colors);
  drop_empty(mesh.part_of);
}

// Where colours come from a texture or from corners, a material holds only its face's mean colour.
bool material_changes(const Mesh& mesh, std::uint32_t face, std::uint32_t other) {
  if (mesh.material_of[face] == mesh.material_of[other]) return false;
  const Material& first = mesh.materials[mesh.material_of[face]];
  const Material& second = mesh.materials[mesh.material_of[other]];
  if (first.finish != second.finish) return true;
  return mesh.corner_colors.empty() &&
         (first.texture == no_texture || second.texture == no_texture);
}

// The faces around each point, stored as consecutive ranges of one array.
struct Fans {
  std::vector<std::uint32_t> start;
  std::vector<std::uint32_t> faces;

  explicit Fans(const Mesh& mesh)
      : start(mesh.points.size() + 1), faces(mesh.triangles.size() * 3) {
    for (const Triangle& triangle : mesh.triangles) {
      for (const std::uint32_t corner : triangle) ++start[corner];
    }
    std::partial_sum(start.begin(), start.end(), start.begin());
    for (auto face = static_cast<std::uint32_t>(mesh.triangles.size()); face-- > 0;) {
      for (const std::uint32_t corner : mesh.triangles[face]) faces[--start[corner]] = face;
    }
  }

  [[nodiscard]] std::span<const std::uint32_t> at(std::uint32_t point) const {
    return {faces.data() + start[point], faces.data() + start[point + 1]};
  }
};

std::size_t corner_of(const Triangle& triangle, std::uint32_t point) {
  return static_cast<std::size_t>(std::ranges::find(triangle, point) - triangle.begin());
}

void find_edges(Mesh& mesh, const Fans& fans, const std::vector<Vec3>& normals, double smooth) {
  mesh.edges.clear();
  mesh.closed = !mesh.triangles.empty();
  std::vector<std::array<bool, 3>> paired(mesh.triangles.size());
  for (std::uint32_t face = 0; face < mesh.triangles.size(); ++face) {
    for (std::size_t side = 0; side < 3; ++side) {
      if (paired[face][side]) continue;
      const Triangle& triangle = mesh.triangles[face];
      MeshEdge edge{{triangle[side], triangle[(side + 1) % 3]}, {face, no_face}, true};
      for (const std::uint32_t other : fans.at(edge.ends[1])) {
        const std::size_t back = corner_of(mesh.triangles[other], edge.ends[1]);
        if (other <= face || paired[other][back]) continue;
        if (mesh.triangles[other][(back + 1) % 3] != edge.ends[0]) continue;
        paired[other][back] = true;
        edge.faces[1] = other;
        edge.feature =
            normals[face].dot(normals[other]) < smooth || material_changes(mesh, face, other);
        break;
      }
      if (edge.faces[1] == no_face) mesh.closed = false;
      mesh.edges.push_back(edge);
    }
  }
}

// Weighted by angle, so that how a flat face was cut into triangles makes no difference.
void find_normals(Mesh& mesh, const Fans& fans, const std::vector<Vec3>& normals, double smooth) {
  std::vector<Vec3> weighted;
  for (std::uint32_t point = 0; point < mesh.points.size(); ++point) {
    const auto fan = fans.at(point);
    const auto normal_in = [&](std::uint32_t face) -> Eigen::Vector3f& {
      return mesh.normals[face][corner_of(mesh.triangles[face], point)];
    };
    const auto given = [&](std::uint32_t face) { return !normal_in(face).isZero(); };
    if (std::ranges::all_of(fan, given)) continue;
    weighted.clear();
    for (const std::uint32_t face : fan) {
      const Triangle& triangle = mesh.triangles[face];
      const std::size_t corner = corner_of(triangle, point);
      const Vec3 a = mesh.points[triangle[(corner + 1) % 3]] - mesh.points[point];
      const Vec3 b = mesh.points[triangle[(corner + 2) % 3]] - mesh.points[point];
      weighted.emplace_back(normals[face] * std::atan2(a.cross(b).norm(), a.dot(b)));
    }
    for (const std::uint32_t face : fan) {
      if (given(face)) continue;
      Vec3 sum = normals[face] * 1e-9;
      for (std::size_t i = 0; i < fan.size(); ++i) {
        if (normals[face].dot(normals[fan[i]]) >= smooth) sum += weighted[i];
      }
      normal_in(face) = sum.normalized().cast<float>();
    }
  }
}

}  // namespace

void Mesh::add_face(const std::vector<Vec3>& corners, const Material& material) {
  const auto first = static_cast<std::uint32_t>(points.size());
  points.insert(points.end(), corners.begin(), corners.end());
  for (std::uint32_t i = 2; i < corners.size(); ++i) {
    triangles.push_back({first, first + i - 1, first + i});
  }
  material_of.resize(triangles.size(), index_in(materials, material));
  pad_face_arrays(*this);
}

void Mesh::add(const Mesh& part, const Transform& transform) {
  const auto first = static_cast<std::uint32_t>(points.size());
  for (const Vec3& point : part.points) points.emplace_back(transform * point);
  if (!part.normals.empty()) pad_normals(*this);
  const Eigen::Matrix3f turn = transform.linear().cast<float>();
  for (const auto& [a, b, c] : part.normals) normals.push_back({turn * a, turn * b, turn * c});
  pad_face_arrays(*this, !part.texture_coordinates.empty(), !part.corner_colors.empty(),
                  !part.part_of.empty());
  texture_coordinates.insert(texture_coordinates.end(), part.texture_coordinates.begin(),
                             part.texture_coordinates.end());
  corner_colors.insert(corner_colors.end(), part.corner_colors.begin(), part.corner_colors.end());
  for (const std::uint16_t name : part.part_of) {
    part_of.push_back(index_in(part_names, part.part_names[name]));
  }
  std::vector<std::optional<std::uint16_t>> added(part.materials.size());
  for (std::size_t face = 0; face < part.triangles.size(); ++face) {
    const Triangle& triangle = part.triangles[face];
    triangles.push_back({first + triangle[0], first + triangle[1], first + triangle[2]});
    std::optional<std::uint16_t>& index = added[part.material_of[face]];
    if (!index) {
      Material material = part.materials[part.material_of[face]];
      if (material.texture != no_texture) {
        material.texture = index_in(textures, part.textures[material.texture]);
      }
      index = index_in(materials, material);
    }
    material_of.push_back(*index);
  }
  pad_face_arrays(*this);
  for (const auto& seam : part.seams) {
    for (Vec3& point : seams.emplace_back(seam)) point = transform * point;
  }
}

std::vector<std::array<Eigen::Vector3f, 3>> corner_normals(const std::vector<Vec3>& points,
                                                           const std::vector<Triangle>& triangles,
                                                           double crease_angle) {
  Mesh mesh{points, triangles};
  pad_normals(mesh);
  find_normals(mesh, Fans(mesh), face_normals(mesh), std::cos(crease_angle));
  return std::move(mesh.normals);
}

Mesh finish_mesh(Mesh mesh, double crease_angle) {
  pad_normals(mesh);
  pad_face_arrays(mesh);
  weld(mesh);
  const std::vector<Vec3> normals = face_normals(mesh);
  const Fans fans(mesh);
  find_edges(mesh, fans, normals, std::cos(crease_angle));
  find_normals(mesh, fans, normals, std::cos(crease_angle));

  mesh.bounds.setEmpty();
  for (const Vec3& point : mesh.points) mesh.bounds.extend(point);
  for (const auto& seam : mesh.seams) {
    for (const Vec3& point : seam) mesh.bounds.extend(point);
  }
  return mesh;
}

}  // namespace crashreel
