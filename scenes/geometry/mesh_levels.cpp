#include "crashreel/scenes/geometry/mesh_levels.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/simplified_mesh.hpp"

namespace crashreel {
namespace {

constexpr std::size_t piece_faces = 8192;
// A branch's levels have errors up to about this share of its size. Anything coarser shows only
// from so far off that the branch above it can serve, with less border to keep.
constexpr double error_for_size = 1.0 / 300;
// A mesh with fewer faces than this is quick to draw as it is.
constexpr std::size_t fewest_simplified = 3000;

std::vector<std::uint32_t> first_indices(std::size_t count) {
  std::vector<std::uint32_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0U);
  return indices;
}

// A mesh's materials and textures, with those that differ only in their mean colour made one.
struct MergedMaterials {
  Mesh looks{};
  std::vector<std::uint16_t> index_of{};

  MergedMaterials(const Mesh& mesh, bool photographed) : looks{.textures = mesh.textures} {
    std::map<std::tuple<Finish, std::uint16_t, std::size_t>, std::uint16_t> indices;
    for (Material material : mesh.materials) {
      if (photographed) material.finish = Finish::photographed;
      const bool plain = material.texture == no_texture && mesh.corner_colors.empty();
      const auto [entry, added] =
          indices.try_emplace({material.finish, material.texture, plain ? index_of.size() : 0},
                              static_cast<std::uint16_t>(looks.materials.size()));
      if (added) looks.materials.push_back(material);
      index_of.push_back(entry->second);
    }
  }
};

// A photographed surface is rough at the scale of its faces, so only its sharpest folds are
// creases. The borders of pieces are no edges of it.
Mesh finish_piece(Mesh mesh) {
  mesh = finish_mesh(std::move(mesh), radians(75));
  std::erase_if(mesh.edges, [](const MeshEdge& edge) { return edge.faces[1] == no_face; });
  mesh.closed = false;
  return mesh;
}

class PieceCutter {
 public:
  struct Centroid {
    Eigen::Vector3f place{};
    std::uint32_t face = 0;
  };

  // A branch of the tree. Faces whose centroids are under `cut` along `axis` go to its first half.
  struct Branch {
    int axis = 0;
    float cut = 0;
    std::vector<Branch> halves{};  // None in a piece.
    std::vector<Mesh> levels{};    // A piece's, from the finest. Each holds its own error so far.
    Box3 bounds{};
    SimplifiedMesh coarsest{};
  };

  PieceCutter(const Mesh& mesh, const Eigen::Affine3d& transform)
      : mesh_(mesh), transform_(transform), materials_(mesh, true) {
    materials_.looks.materials.push_back({white, Finish::photographed});
  }

  void build(Branch& branch, std::span<Centroid> centroids) const {
    if (centroids.size() <= piece_faces) return build_piece(branch, centroids);
    Eigen::AlignedBox3f box;
    for (const Centroid& centroid : centroids) box.extend(centroid.place);
    box.sizes().maxCoeff(&branch.axis);
    const auto along = [&](const Centroid& centroid) { return centroid.place[branch.axis]; };
    const std::size_t half = centroids.size() / 2;
    std::ranges::nth_element(centroids, centroids.subspan(half).begin(), {}, along);
    branch.cut = along(centroids[half]);
    branch.halves.resize(2);
    Branch& low = branch.halves[0];
    Branch& high = branch.halves[1];
    tbb::parallel_invoke([&] { build(low, centroids.first(half)); },
                         [&] { build(high, centroids.subspan(half)); });
    branch.bounds = low.bounds.merged(high.bounds);
    branch.coarsest = std::exchange(low.coarsest, {});
    branch.coarsest.join(std::exchange(high.coarsest, {}));
    add_levels(branch, error_for_size * branch.bounds.sizes().norm());
  }

  void add_levels(Branch& branch, double error) const {
    while (auto simpler = simplified(branch.coarsest, error)) {
      branch.coarsest = std::move(*simpler);
      std::vector<std::uint32_t> faces = first_indices(branch.coarsest.faces());
      share_out(branch, faces, branch);
    }
  }

  static void collect(Branch& branch, std::vector<MeshPtr>& pieces) {
    for (Branch& half : branch.halves) collect(half, pieces);
    if (branch.levels.empty()) return;
    // A piece is culled by its finest level's bounds, which must hold its share of every level.
    for (const Mesh& level : branch.levels) {
      for (const Vec3& point : level.points) branch.levels[0].bounds.extend(point);
    }
    MeshPtr chain;
    double error = 0;
    for (auto level = branch.levels.rbegin(); level != branch.levels.rend(); ++level) {
      std::swap(level->coarser_error, error);
      level->coarser = chain;
      chain = std::make_shared<const Mesh>(std::move(*level));
    }
    if (!chain->triangles.empty() || chain->coarser) pieces.push_back(chain);
  }

 private:
  // Empty if too few faces can go within about this error.
  [[nodiscard]] std::optional<SimplifiedMesh> simplified(const SimplifiedMesh& mesh,
                                                         double error) const {
    if (mesh.faces() == 0) return {};
    const Mesh& looks = materials_.looks;
    const auto attempt = [&](SimplifiedMesh trial) -> std::optional<SimplifiedMesh> {
      trial.simplify(0.3, error / 2, looks, true);
      if (4 * trial.faces() > 3 * mesh.faces() || trial.error() > 2 * error) return {};
      return trial;
    };
    if (auto simpler = attempt(mesh)) return simpler;
    if (looks.textures.empty() || mesh.mean_edge() > 2 * error) return {};
    SimplifiedMesh baked = mesh;
    baked.bake_textures(looks, static_cast<std::uint16_t>(looks.materials.size() - 1));
    return attempt(std::move(baked));
  }

  void build_piece(Branch& piece, std::span<const Centroid> centroids) const {
    std::vector<std::uint32_t> faces;
    for (const Centroid& centroid : centroids) faces.push_back(centroid.face);
    std::ranges::sort(faces);
    piece.coarsest = SimplifiedMesh(mesh_, faces, transform_, materials_.index_of);
    piece.levels.push_back(
        finish_piece(piece.coarsest.mesh_of(first_indices(faces.size()), materials_.looks)));
    piece.bounds = piece.levels[0].bounds;
    // What is flat goes first, before anything that is rough.
    for (const double share : {0.125, 0.35, 1.0})
      add_levels(piece, share * error_for_size * piece.bounds.sizes().norm());
  }

  // Gives each piece under the branch its share of the faces that `whole` has just simplified.
  void share_out(Branch& branch, std::span<std::uint32_t> faces, const Branch& whole) const {
    if (branch.halves.empty()) {
      Mesh& level =
          branch.levels.emplace_back(finish_piece(whole.coarsest.mesh_of(faces, materials_.looks)));
      level.bounds = whole.bounds;
      level.coarser_error = whole.coarsest.error();
      return;
    }
    const auto high = std::ranges::partition(faces, [&](std::uint32_t face) {
      return whole.coarsest.centroid(face)[branch.axis] < branch.cut;
    });
    share_out(branch.halves[0], faces.first(faces.size() - high.size()), whole);
    share_out(branch.halves[1], faces.last(high.size()), whole);
  }

  const Mesh& mesh_;
  Eigen::Affine3d transform_;
  MergedMaterials materials_;
};

}  // namespace

Mesh with_levels_of_detail(Mesh mesh) {
  if (mesh.triangles.size() < fewest_simplified) return mesh;
  const MergedMaterials materials(mesh, false);
  SimplifiedMesh simple(mesh, first_indices(mesh.triangles.size()), Eigen::Affine3d::Identity(),
                        materials.index_of);
  for (Mesh* finer = &mesh; finer->triangles.size() >= fewest_simplified;) {
    simple.simplify(0.35, HUGE_VAL, materials.looks, false);
    if (simple.faces() > finer->triangles.size() * 4 / 5 || simple.faces() == 0) break;
    Mesh level = simple.mesh_of(first_indices(simple.faces()), materials.looks);
    level.seams = mesh.seams;
    set_mean_colors(level);
    const auto coarser = std::make_shared<Mesh>(finish_mesh(std::move(level)));
    finer->coarser = coarser;
    finer->coarser_error = simple.error();
    finer = coarser.get();
  }
  return mesh;
}

std::vector<MeshPtr> cut_into_pieces(const Mesh& mesh, std::span<const std::uint32_t> faces,
                                     const Eigen::Affine3d& transform) {
  std::vector<MeshPtr> pieces;
  if (faces.empty()) return pieces;
  std::vector<PieceCutter::Centroid> centroids;
  centroids.reserve(faces.size());
  for (const std::uint32_t face : faces) {
    const auto& [a, b, c] = mesh.triangles[face];
    const Vec3 centroid = (mesh.points[a] + mesh.points[b] + mesh.points[c]) / 3;
    centroids.push_back({(transform * centroid).cast<float>(), face});
  }
  PieceCutter::Branch root;
  const PieceCutter cutter(mesh, transform);
  cutter.build(root, centroids);
  for (const double growth : {2, 4, 8, 16})
    cutter.add_levels(root, growth * error_for_size * root.bounds.sizes().norm());
  PieceCutter::collect(root, pieces);
  return pieces;
}

}  // namespace crashreel
