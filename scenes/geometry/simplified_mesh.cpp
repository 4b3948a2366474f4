#include "crashreel/scenes/geometry/simplified_mesh.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <cmath>
#include <limits>
#include <numbers>
#include <optional>

#include "crashreel/scenes/geometry/mesh_shells.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr std::size_t landmarks_in_part = 64;
constexpr std::size_t most_landmarks = 256;

}  // namespace

SimplifiedMesh::SimplifiedMesh(const Mesh& mesh, std::span<const std::uint32_t> faces,
                               const Eigen::Affine3d& transform,
                               std::span<const std::uint16_t> materials,
                               const std::vector<bool>& loose) {
  vertices_.reserve(3 * faces.size());
  for (const std::uint32_t face : faces) {
    const bool textured = mesh.materials[mesh.material_of[face]].texture != no_texture;
    for (std::size_t i = 0; i < 3; ++i) {
      Vertex vertex{.material = materials[mesh.material_of[face]],
                    .loose = !loose.empty() && loose[mesh.triangles[face][i]]};
      Eigen::Vector3f::Map(vertex.place.data()) =
          (transform * mesh.points[mesh.triangles[face][i]]).cast<float>();
      if (textured) {
        Eigen::Vector2f::Map(vertex.coordinates.data()) = mesh.texture_coordinates[face][i];
      } else if (!mesh.corner_colors.empty()) {
        vertex.color = mesh.corner_colors[face][i];
      }
      indices_.push_back(static_cast<unsigned>(vertices_.size()));
      vertices_.push_back(vertex);
    }
  }
  // Steps of the golden ratio spread evenly, and never fall in step with the rows of a grid.
  for (std::size_t i = 1; i <= landmarks_in_part && !faces.empty(); ++i) {
    const double share = std::fmod(static_cast<double>(i) * std::numbers::phi, 1.0);
    const auto corner = static_cast<std::size_t>(share * static_cast<double>(vertices_.size()));
    if (mesh.materials[mesh.material_of[faces[corner / 3]]].texture != no_texture)
      landmarks_.push_back(vertices_[corner]);
  }
  merge_equal_vertices();
}

Eigen::Vector3f SimplifiedMesh::centroid(std::size_t face) const {
  return (place(indices_[3 * face]) + place(indices_[3 * face + 1]) +
          place(indices_[3 * face + 2])) /
         3;
}

std::array<Eigen::Vector2f, 3> SimplifiedMesh::coordinates(std::size_t face) const {
  const auto at = [&](std::size_t i) {
    return Eigen::Vector2f(vertices_[indices_[3 * face + i]].coordinates.data());
  };
  return {at(0), at(1), at(2)};
}

// Also drops those that no face uses.
void SimplifiedMesh::merge_equal_vertices() {
  std::vector<unsigned> remap(vertices_.size());
  std::vector<Vertex> merged(meshopt_generateVertexRemap(remap.data(), indices_.data(),
                                                         indices_.size(), vertices_.data(),
                                                         vertices_.size(), sizeof(Vertex)));
  for (unsigned& index : indices_) {
    merged[remap[index]] = vertices_[index];
    index = remap[index];
  }
  vertices_ = std::move(merged);
}

void SimplifiedMesh::join(const SimplifiedMesh& other) {
  const auto first = static_cast<unsigned>(vertices_.size());
  vertices_.insert(vertices_.end(), other.vertices_.begin(), other.vertices_.end());
  for (const unsigned index : other.indices_) indices_.push_back(first + index);
  landmarks_.insert(landmarks_.end(), other.landmarks_.begin(), other.landmarks_.end());
  if (landmarks_.size() > most_landmarks) {
    for (std::size_t i = 0; i < landmarks_.size() / 2; ++i) landmarks_[i] = landmarks_[2 * i];
    landmarks_.resize(landmarks_.size() / 2);
  }
  shape_error_ = std::max(shape_error_, other.shape_error_);
  drift_ = std::max(drift_, other.drift_);
  merge_equal_vertices();
}

// The indices, with one vertex standing for all those at its place.
std::vector<unsigned> SimplifiedMesh::first_at_each_place() const {
  std::vector<unsigned> first(indices_.size());
  meshopt_generateShadowIndexBuffer(first.data(), indices_.data(), indices_.size(),
                                    vertices_.data(), vertices_.size(), sizeof(Vertex::place),
                                    sizeof(Vertex));
  return first;
}

std::vector<bool> SimplifiedMesh::fixed_border() const {
  std::vector<bool> loose;
  for (const Vertex& vertex : vertices_) loose.push_back(vertex.loose != 0);
  return border_vertices(first_at_each_place(), vertices_.size(), loose);
}

float SimplifiedMesh::mean_edge() const {
  double sum = 0;
  for (std::size_t i = 0; i < indices_.size(); i += 3) {
    sum += (place(indices_[i]) - place(indices_[i + 1])).norm();
  }
  return static_cast<float>(sum / static_cast<double>(faces()));
}

// The library measures only shape. So each point is raised from the surface by its colour, and the
// edge of a painted line is then kept as a step would be.
std::vector<Eigen::Vector3f> SimplifiedMesh::places_with_colors_as_relief() const {
  std::vector<Eigen::Vector3f> places;
  for (unsigned i = 0; i < vertices_.size(); ++i) places.push_back(place(i));
  if (std::ranges::max(vertices_, {}, &Vertex::color).color == 0) return places;
  const std::vector<unsigned> first = first_at_each_place();
  std::vector<Eigen::Vector3f> normals(places.size(), Eigen::Vector3f::Zero());
  for (std::size_t i = 0; i < first.size(); i += 3) {
    const Eigen::Vector3f normal =
        (places[first[i + 1]] - places[first[i]]).cross(places[first[i + 2]] - places[first[i]]);
    for (std::size_t k = i; k < i + 3; ++k) normals[first[k]] += normal;
  }
  const float height = 2 * mean_edge();
  for (std::size_t i = 0; i < first.size(); ++i) {
    const auto [red, green, blue] = color_of_texel(vertices_[first[i]].color);
    const float level = 0.55F * red + 0.35F * green + 0.1F * blue;
    places[indices_[i]] = place(first[i]) + normals[first[i]].normalized() * height * level;
  }
  return places;
}

// The furthest that any landmark's texel has moved.
float SimplifiedMesh::texture_drift() const {
  std::vector<Eigen::AlignedBox2f> boxes;
  for (std::size_t face = 0; face < faces(); ++face) {
    const auto [a, b, c] = coordinates(face);
    boxes.push_back(Eigen::AlignedBox2f(a).extend(b).extend(c));
  }
  float drift = 0;
  for (const Vertex& vertex : landmarks_) {
    const Eigen::Vector2f texel(vertex.coordinates.data());
    std::optional<float> nearest;
    for (std::size_t face = 0; face < boxes.size(); ++face) {
      const unsigned* const corners = &indices_[3 * face];
      if (!boxes[face].contains(texel) || vertices_[*corners].material != vertex.material) continue;
      const auto [a, b, c] = coordinates(face);
      Eigen::Matrix2f sides;
      sides << b - a, c - a;
      const Eigen::Vector2f share = sides.inverse() * (texel - a);
      if (!(share.x() >= 0 && share.y() >= 0 && share.sum() <= 1)) continue;
      const Eigen::Vector3f shown = (1 - share.sum()) * place(corners[0]) +
                                    share.x() * place(corners[1]) + share.y() * place(corners[2]);
      const float distance = (shown - Eigen::Vector3f(vertex.place.data())).norm();
      nearest = std::min(nearest.value_or(distance), distance);
    }
    drift = std::max(drift, nearest.value_or(0));
  }
  return drift;
}

void SimplifiedMesh::simplify(double share, double most_error, bool keep_border) {
  if (indices_.empty()) return;
  std::vector<Eigen::Vector3f> places = places_with_colors_as_relief();
  if (keep_border) {
    // The library can only lock a whole border, but it never moves a place with three vertices.
    const std::vector<bool> fixed = fixed_border();
    for (std::size_t vertex = 0; vertex < fixed.size(); ++vertex) {
      if (fixed[vertex]) places.insert(places.end(), 2, Eigen::Vector3f(places[vertex]));
    }
  }
  const float* const data = places.front().data();
  const auto target = 3 * static_cast<std::size_t>(share * static_cast<double>(faces()));
  const float scale = meshopt_simplifyScale(data, places.size(), sizeof(places[0]));
  const float limit = std::min(0.1F, static_cast<float>(most_error) / scale);
  float error = 0;
  indices_.resize(meshopt_simplify(indices_.data(), indices_.data(), indices_.size(), data,
                                   places.size(), sizeof(places[0]), target, limit, 0, &error));
  // The errors of successive steps are unrelated, so they add as squares.
  shape_error_ = std::hypot(shape_error_, error * scale);
  drift_ = std::max<double>(drift_, texture_drift());
  merge_equal_vertices();
}

void SimplifiedMesh::bake_textures(const Mesh& looks, std::uint16_t material) {
  if (indices_.empty()) return;
  const std::vector<unsigned> first = first_at_each_place();
  std::vector<Eigen::Array4f> sums(vertices_.size(), Eigen::Array4f::Zero());
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Vertex& vertex = vertices_[indices_[i]];
    const Material& own = looks.materials[vertex.material];
    Color color = vertex.color != 0 ? color_of_texel(vertex.color) : own.color;
    if (own.texture != no_texture) {
      color = color_of_texel(mean_over(*looks.textures[own.texture], coordinates(i / 3)));
    }
    sums[first[i]] += Eigen::Array4f(color.red, color.green, color.blue, 1);
  }
  indices_ = first;
  for (const unsigned index : indices_) {
    const Eigen::Array4f mean = sums[index] / sums[index][3];
    vertices_[index] = {vertices_[index].place,
                        {},
                        opaque_pixel({mean[0], mean[1], mean[2]}),
                        material,
                        vertices_[index].loose};
  }
  merge_equal_vertices();
  landmarks_.clear();
  shape_error_ = std::hypot(error(), mean_edge() / 2);
}

Mesh SimplifiedMesh::mesh_of(std::span<const std::uint32_t> faces, const Mesh& looks) const {
  constexpr auto unused = std::numeric_limits<std::uint32_t>::max();
  Mesh mesh{.materials = looks.materials, .textures = looks.textures};
  std::vector<std::uint32_t> point_of(vertices_.size(), unused);
  const auto first_of = [&](std::uint32_t face) {
    return vertices_[indices_[3 * std::size_t{face}]];
  };
  const bool colored =
      std::ranges::any_of(faces, [&](auto face) { return first_of(face).color != 0; });
  for (const std::uint32_t face : faces) {
    const std::uint16_t material = first_of(face).material;
    Triangle& triangle = mesh.triangles.emplace_back();
    mesh.material_of.push_back(material);
    if (!looks.textures.empty()) mesh.texture_coordinates.push_back(coordinates(face));
    if (colored)
      mesh.corner_colors.emplace_back().fill(opaque_pixel(looks.materials[material].color));
    for (std::size_t i = 0; i < 3; ++i) {
      const unsigned vertex = indices_[3 * std::size_t{face} + i];
      if (point_of[vertex] == unused) {
        point_of[vertex] = static_cast<std::uint32_t>(mesh.points.size());
        mesh.points.emplace_back(place(vertex).cast<double>());
      }
      triangle[i] = point_of[vertex];
      if (colored && vertices_[vertex].color != 0)
        mesh.corner_colors.back()[i] = vertices_[vertex].color;
    }
  }
  return mesh;
}

}  // namespace crashreel
