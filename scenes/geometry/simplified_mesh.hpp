#pragma once

#include <algorithm>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// Part of a mesh in the form that meshoptimizer simplifies. A point is one vertex for each set of
/// attributes that meets there, and the library keeps the seams between them.
class SimplifiedMesh {
 public:
  SimplifiedMesh() = default;
  /// Faces of `mesh`, moved by `transform`. `materials` gives a new index for each of its own.
  /// `loose` is empty, or has a flag for each of its points: a border edge between two loose points
  /// may be simplified even where the border is kept.
  SimplifiedMesh(const Mesh& mesh, std::span<const std::uint32_t> faces,
                 const Eigen::Affine3d& transform, std::span<const std::uint16_t> materials,
                 const std::vector<bool>& loose = {});

  [[nodiscard]] std::size_t faces() const { return indices_.size() / 3; }
  /// How far it looks from the original, in the mesh's units.
  [[nodiscard]] double error() const { return std::max(shape_error_, drift_); }
  [[nodiscard]] Eigen::Vector3f centroid(std::size_t face) const;
  [[nodiscard]] float mean_edge() const;
  /// Marks one vertex at each place that stays if the border is kept.
  [[nodiscard]] std::vector<bool> fixed_border() const;

  /// Joins another part of the same mesh to this.
  void join(const SimplifiedMesh& other);

  /// Keeps about this share of the faces, or more where seams and borders are in the way, or where
  /// the surface would move by more than about `most_error`.
  void simplify(double share, double most_error, bool keep_border);

  /// Trades textures, whose seams stop simplifying, for colours at the corners. Every face then
  /// takes this material. `looks` holds the materials and textures.
  void bake_textures(const Mesh& looks, std::uint16_t material);

  /// An unfinished mesh of some of the faces.
  [[nodiscard]] Mesh mesh_of(std::span<const std::uint32_t> faces, const Mesh& looks) const;

 private:
  // It has no padding, since vertices are compared as bytes.
  struct Vertex {
    std::array<float, 3> place{};
    std::array<float, 2> coordinates{};
    Pixel color = 0;  // 0 where the material gives it.
    std::uint16_t material = 0;
    std::uint16_t loose = 0;
  };

  [[nodiscard]] Eigen::Vector3f place(unsigned vertex) const {
    return Eigen::Vector3f(vertices_[vertex].place.data());
  }
  [[nodiscard]] std::array<Eigen::Vector2f, 3> coordinates(std::size_t face) const;
  void merge_equal_vertices();
  [[nodiscard]] std::vector<unsigned> first_at_each_place() const;
  [[nodiscard]] std::vector<Eigen::Vector3f> places_with_colors_as_relief() const;
  [[nodiscard]] float texture_drift() const;

  std::vector<Vertex> vertices_;
  std::vector<unsigned> indices_;
  std::vector<Vertex> landmarks_;  // A sample of the original's textured vertices.
  double shape_error_ = 0;
  double drift_ = 0;
};

}  // namespace crashreel
