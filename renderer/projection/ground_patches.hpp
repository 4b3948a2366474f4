#pragma once

#include <memory>
#include <vector>

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// Dense ground is lit smoothly and simplified from afar. Sparse ground shows its breaks of slope.
inline bool is_dense(const Ground& ground) {
  return ground.surveyed_triangles() > (ground.surface().has_curbs ? 400'000U : 16'000U);
}

/// False for ground that comes with its photograph from a scan or a mesh. That has its own light
/// and shade, and the slopes of so rough a surface would only add blotches.
inline bool is_lit_by_slope(const Site& site) { return !(site.aerial && site.ground_filtered); }

/// A piece of the ground.
struct GroundPatch {
  std::vector<std::uint32_t> points{};  ///< Indices into the ground's surface.
  std::vector<Vec3> places{};           ///< Copies of those points, close together in memory.
  std::vector<Triangle> triangles{};    ///< Indices into `points`.
  std::vector<std::uint32_t> faces{};   ///< The surface's own triangles, unless simplified.
  double error = 0;                     ///< How far it may lie from the true ground.
};

/// The ground as a tree of patches. Each is a simpler copy of its children, with the same rim, so
/// any mix of levels meets without a crack. A patch is made when a view first needs it.
class GroundPatches {
 public:
  explicit GroundPatches(Ground ground);
  ~GroundPatches();

  /// Builds the tree now. Otherwise the first call of `choose` does.
  void prepare() const;

  /// The coarsest patches in view that lie within `tolerance` pixels of the true ground.
  [[nodiscard]] std::vector<const GroundPatch*> choose(const Projector& projector, double tolerance,
                                                       bool lit_by_slope = true) const;

 private:
  struct Node;
  using Roots = std::vector<std::unique_ptr<Node>>;
  [[nodiscard]] Roots make_roots() const;

  Ground ground_;
  Lazy<Roots> roots_;
};

}  // namespace crashreel
