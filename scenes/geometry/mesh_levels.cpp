#include "crashreel/scenes/geometry/mesh_levels.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <optional>

#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/mesh_shells.hpp"
#include "crashreel/scenes/geometry/simplified_mesh.hpp"

namespace crashreel {
namespace {

constexpr std::size_t piece_faces = 8192;
// A branch is simplified to this share of its size, and then twice as far at each step. A level
// that is coarser than the last would show only from so far off that the branch above it can serve.
constexpr double first_error_for_size = 1.0 / 2400;
constexpr double last_error_for_size = 1.0 / 75;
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
  return mesh;
}

struct FaceCentroid {
  Eigen::Vector3f place{};
  std::uint32_t face = 0;
};

// A plane across one axis.
struct PieceCut {
  int axis = 0;
  float at = 0;

  [[nodiscard]] bool has_below(const Eigen::Vector3f& place) const { return place[axis] < at; }
};

// Near the middle, where the faces are sparsest. The border that a cut makes is kept at full
// detail, and one that ran along a wall would wander all over it.
PieceCut sparsest_cut(std::span<const FaceCentroid> centroids) {
  constexpr std::size_t count = 768;
  constexpr std::size_t reach = count / 24;
  PieceCut best;
  float widest = -1;
  std::array<float, count> sample{};
  for (int axis = 0; axis < 3; ++axis) {
    for (std::size_t i = 0; i < count; ++i)
      sample[i] = centroids[i * centroids.size() / count].place[axis];
    std::ranges::sort(sample);
    for (std::size_t i = count / 4; i <= 3 * count / 4; ++i) {
      const float evenness = 1 - std::abs(static_cast<float>(i) / count - 0.5F);
      const float width = (sample[i + reach] - sample[i - reach]) * evenness;
      if (width <= widest) continue;
      widest = width;
      best = {axis, (sample[i + reach] + sample[i - reach]) / 2};
    }
  }
  return best;
}

class PieceCutter {
 public:
  // A branch of the tree. Faces whose centroids are below the cut go to its first half.
  struct Branch {
    PieceCut cut{};
    std::vector<Branch> halves{};  // None in a piece.
    std::vector<Mesh> levels{};    // A piece's, from the finest. Each holds its own error so far.
    Box3 bounds{};
    SimplifiedMesh coarsest{};
  };

  PieceCutter(const Mesh& mesh, const Eigen::Affine3d& transform, const std::vector<bool>& loose)
      : mesh_(mesh), transform_(transform), loose_(loose), materials_(mesh, true) {
    materials_.looks.materials.push_back({white, Finish::photographed});
  }

  void build(Branch& branch, std::span<FaceCentroid> centroids) const {
    if (centroids.size() <= piece_faces) return build_piece(branch, centroids);
    branch.cut = sparsest_cut(centroids);
    const auto above = std::ranges::partition(
        centroids, [&](const FaceCentroid& one) { return branch.cut.has_below(one.place); });
    // Faces that are all at one place must be parted too.
    const std::size_t half =
        std::clamp(centroids.size() - above.size(), centroids.size() / 8, centroids.size() * 7 / 8);
    branch.halves.resize(2);
    Branch& low = branch.halves[0];
    Branch& high = branch.halves[1];
    tbb::parallel_invoke([&] { build(low, centroids.first(half)); },
                         [&] { build(high, centroids.subspan(half)); });
    branch.bounds = low.bounds.merged(high.bounds);
    branch.coarsest = std::exchange(low.coarsest, {});
    branch.coarsest.join(std::exchange(high.coarsest, {}));
    add_levels(branch, false);
  }

  // What is flat goes first, before anything that is rough. Once the border holds most of the faces
  // that are left, the branch above can shed them for less error, if there is one.
  void add_levels(Branch& branch, bool is_root) const {
    const double size = branch.bounds.sizes().norm();
    const double last = (is_root ? 4 : 1) * last_error_for_size * size;
    for (double error = first_error_for_size * size; error < 1.5 * last; error *= 2) {
      while (auto simpler = simplified(branch.coarsest, error, 2 * last)) {
        branch.coarsest = std::move(*simpler);
        std::vector<std::uint32_t> faces = first_indices(branch.coarsest.faces());
        share_out(branch, faces, branch);
      }
      const auto border = std::ranges::count(branch.coarsest.fixed_border(), true);
      if (!is_root && branch.coarsest.faces() < 4 * static_cast<std::size_t>(border)) return;
    }
  }

  static void collect(Branch& branch, bool closed, std::vector<MeshPtr>& pieces) {
    for (Branch& half : branch.halves) collect(half, closed, pieces);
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
      level->closed = closed;
      chain = std::make_shared<const Mesh>(std::move(*level));
    }
    if (!chain->triangles.empty() || chain->coarser) pieces.push_back(chain);
  }

 private:
  // Empty if too few faces can go for about this error in shape, or if the texture would
  // drift by more than `most_error`.
  [[nodiscard]] std::optional<SimplifiedMesh> simplified(const SimplifiedMesh& mesh, double error,
                                                         double most_error) const {
    if (mesh.faces() == 0) return {};
    const Mesh& looks = materials_.looks;
    const auto attempt = [&](SimplifiedMesh trial) -> std::optional<SimplifiedMesh> {
      trial.simplify(0.3, error / 2, true);
      if (4 * trial.faces() > 3 * mesh.faces() || trial.error() > most_error) return {};
      return trial;
    };
    if (auto simpler = attempt(mesh)) return simpler;
    if (looks.textures.empty() || mesh.mean_edge() > 2 * error) return {};
    SimplifiedMesh baked = mesh;
    baked.bake_textures(looks, static_cast<std::uint16_t>(looks.materials.size() - 1));
    return attempt(std::move(baked));
  }

  void build_piece(Branch& piece, std::span<const FaceCentroid> centroids) const {
    std::vector<std::uint32_t> faces;
    for (const FaceCentroid& centroid : centroids) faces.push_back(centroid.face);
    std::ranges::sort(faces);
    piece.coarsest = SimplifiedMesh(mesh_, faces, transform_, materials_.index_of, loose_);
    piece.levels.push_back(
        finish_piece(piece.coarsest.mesh_of(first_indices(faces.size()), materials_.looks)));
    piece.bounds = piece.levels[0].bounds;
    add_levels(piece, false);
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
      return branch.cut.has_below(whole.coarsest.centroid(face));
    });
    share_out(branch.halves[0], faces.first(faces.size() - high.size()), whole);
    share_out(branch.halves[1], faces.last(high.size()), whole);
  }

  const Mesh& mesh_;
  Eigen::Affine3d transform_;
  const std::vector<bool>& loose_;
  MergedMaterials materials_;
};

}  // namespace

Mesh with_levels_of_detail(Mesh mesh) {
  if (mesh.triangles.size() < fewest_simplified) return mesh;
  const MergedMaterials materials(mesh, false);
  SimplifiedMesh simple(mesh, first_indices(mesh.triangles.size()), Eigen::Affine3d::Identity(),
                        materials.index_of);
  for (Mesh* finer = &mesh; finer->triangles.size() >= fewest_simplified;) {
    simple.simplify(0.35, HUGE_VAL, false);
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
                                     const Eigen::Affine3d& transform,
                                     const std::vector<bool>& near_ground) {
  const Shells shells = find_shells(mesh, faces, near_ground);
  const PieceCutter cutter(mesh, transform, shells.ground_border);
  std::vector<MeshPtr> pieces;
  for (const bool closed : {true, false}) {
    const std::vector<std::uint32_t>& some = closed ? shells.closed_faces : shells.open_faces;
    if (some.empty()) continue;
    std::vector<FaceCentroid> centroids;
    centroids.reserve(some.size());
    for (const std::uint32_t face : some) {
      const auto& [a, b, c] = mesh.triangles[face];
      const Vec3 centroid = (mesh.points[a] + mesh.points[b] + mesh.points[c]) / 3;
      centroids.push_back({(transform * centroid).cast<float>(), face});
    }
    PieceCutter::Branch root;
    cutter.build(root, centroids);
    cutter.add_levels(root, true);
    PieceCutter::collect(root, closed && transform.linear().determinant() > 0, pieces);
  }
  return pieces;
}

}  // namespace crashreel
