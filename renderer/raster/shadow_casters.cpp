#include "crashreel/renderer/raster/shadow_casters.hpp"

#include <algorithm>
#include <boost/container/static_vector.hpp>
#include <memory>
#include <utility>

#include "crashreel/renderer/projection/ground_patches.hpp"
#include "crashreel/renderer/shadows.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel::raster {
namespace {

bool meets_all(std::span<const HalfSpace> sides, const Box3& box) {
  const Vec3 middle = box.center();
  const Vec3 half = box.sizes() / 2;
  return std::ranges::all_of(sides, [&](const HalfSpace& side) {
    return inside_by(side, middle) + side.head<3>().cwiseAbs().dot(half) >= 0;
  });
}

// The same half spaces, in the axes that `transform` starts from.
std::vector<HalfSpace> pulled_back(std::vector<HalfSpace> sides, const Transform& transform) {
  for (HalfSpace& side : sides) {
    const double offset = inside_by(side, transform.translation());
    side.head<3>() = transform.linear().transpose() * side.head<3>().eval();
    side.w() = offset;
  }
  return sides;
}

// How far toward the sun the hem of a kerb's curtain can lie, so that the curtain is half the
// kerb's height above its foot, as the sun sees it. It must stay underground.
Vec3 lean_of_curtain(const Ground& ground, const Vec3& to_sun, const Vec3& crest,
                     const Vec3& down) {
  constexpr double longest = 1.5;
  Vec3 lean = at_height(in_plan(to_sun), 0) * -down.z() / to_sun.z();
  lean *= longest / std::max(lean.norm(), longest);
  for (const double share : {0.15, 0.3, 0.5}) {
    const Vec3 point = crest + (down + lean) * share;
    if (ground.height(in_plan(point)) < point.z()) return Vec3::Zero();
  }
  return lean;
}

// At the foot of a slope, the slope itself is too close to be told from the ground that it shades.
// A sheet that hangs underground from its crest is not.
void hang_curtains(const Ground& ground, const Vec3& to_sun, Mesh& mesh) {
  for (const auto& [from, to, fall] : crests_of(ground, to_sun)) {
    const double to_bottom = std::max(from.z(), to.z()) - ground.bounds().min().z() + 0.5;
    const bool kerb = fall < 0.3;
    Vec3 down(0, 0, -std::min(to_bottom, kerb ? 2 * fall : 20 * fall));
    if (kerb) down += lean_of_curtain(ground, to_sun, (from + to) / 2, down);
    const auto first = static_cast<std::uint32_t>(mesh.points.size());
    for (const Vec3& corner : {from, to, Vec3(to + down), Vec3(from + down)})
      mesh.bounds.extend(mesh.points.emplace_back(corner));
    mesh.triangles.push_back({first, first + 1, first + 2});
    mesh.triangles.push_back({first, first + 2, first + 3});
  }
}

}  // namespace

PageView::PageView(const Transform& to_sun_view, const Vec2& corner, Size size, double texel)
    : to_page_(placement(at_height(-corner / texel, 0),
                         Vec3(1 / texel, 1 / texel, 1).asDiagonal().toDenseMatrix()) *
               to_sun_view),
      size_(size),
      texel_(texel),
      sides_(pulled_back({HalfSpace(1, 0, 0, 1), HalfSpace(-1, 0, 0, size.width),
                          HalfSpace(0, 1, 0, 1), HalfSpace(0, -1, 0, size.height)},
                         to_page_)) {}

PageView::PageView(const Transform& to_page, Size size, double texel, double reach)
    : to_page_(to_page),
      size_(size),
      texel_(texel),
      perspective_(true),
      sides_(pulled_back({HalfSpace(0, 0, -1, reach), HalfSpace(0, 0, 1, -lamp_housing),
                          HalfSpace(1, 0, 1, 0), HalfSpace(-1, 0, size.width, 0),
                          HalfSpace(0, 1, 1, 0), HalfSpace(0, -1, size.height, 0)},
                         to_page)) {}

bool PageView::meets(const Box3& box) const { return meets_all(sides_, box); }

const Mesh& PageView::level_of(const Placed& placed) const {
  const double distance =
      perspective_ ? nearest_depth(placed.mesh->bounds, to_page_ * placed.to_world) : 1;
  return placed.mesh->within(0.8 * texel_ * distance);
}

void PageView::add_triangle(const PageTriangle& corners, float culled_winding) {
  const auto& [a, b, c] = corners;
  const float area = (b.x() - a.x()) * (c.y() - a.y()) - (b.y() - a.y()) * (c.x() - a.x());
  if (area * culled_winding > 0 || area == 0) return;
  const Eigen::Vector3f low = a.cwiseMin(b).cwiseMin(c);
  const Eigen::Vector3f high = a.cwiseMax(b).cwiseMax(c);
  if (high.x() < -1 || high.y() < -1) return;
  if (low.x() > static_cast<float>(size_.width) || low.y() > static_cast<float>(size_.height))
    return;
  triangles_.push_back(corners);
}

void PageView::add_face(const PageTriangle& corners, float culled_winding) {
  if (!perspective_) return add_triangle(corners, culled_winding);
  using Corners = boost::container::static_vector<Vec3, 4>;
  Corners kept;
  clip_polygon(
      Corners{corners[0].cast<double>(), corners[1].cast<double>(), corners[2].cast<double>()},
      kept, [](const Vec3& point) { return point.z() - lamp_housing; });
  const auto on_page = [&](std::size_t i) -> Eigen::Vector3f {
    return (at_height(in_plan(kept[i]), 1) / kept[i].z()).cast<float>();
  };
  for (std::size_t i = 2; i < kept.size(); ++i)
    add_triangle({on_page(0), on_page(i - 1), on_page(i)}, culled_winding);
}

void PageView::add_cut_out(const PageTriangle& corners,
                           const std::array<Eigen::Vector2f, 3>& coordinates,
                           const Texture& texture, int splits_left) {
  const auto& [a, b, c] = corners;
  const Eigen::Array3f low = a.cwiseMin(b).cwiseMin(c);
  const Eigen::Array3f high = a.cwiseMax(b).cwiseMax(c);
  const float scale = perspective_ ? high.z() : 1;
  const Eigen::Array2f page(size_.width, size_.height);
  if ((high.head<2>() < -scale).any() || (low.head<2>() > page * scale).any()) return;
  const auto& [s, t, u] = coordinates;
  if (splits_left == 0 || (high - low).head<2>().maxCoeff() < 1.5F * scale) {
    if (texel_at(texture, (s + t + u) / 3) >> 24U >= 128) add_face(corners, 0);
    return;
  }
  const PageTriangle mid{(a + b) / 2, (b + c) / 2, (c + a) / 2};
  const std::array<Eigen::Vector2f, 3> between{(s + t) / 2, (t + u) / 2, (u + s) / 2};
  add_cut_out(mid, between, texture, splits_left - 1);
  for (std::size_t i = 0; i < 3; ++i) {
    add_cut_out({corners[i], mid[i], mid[(i + 2) % 3]},
                {coordinates[i], between[i], between[(i + 2) % 3]}, texture, splits_left - 1);
  }
}

void PageView::add(const Mesh& mesh, const Transform& to_world, const BoundsTree* tree) {
  const Transform to_page = to_page_ * to_world;
  const Mat3 linear = to_page.linear();
  const Vec3 origin = to_page.translation();
  const auto moved = [&](const Vec3& point) -> Eigen::Vector3f {
    return (linear * point + origin).cast<float>();
  };
  // A closed mesh's far side adds nothing, unless it is what a lamp inside its bounds sees.
  const bool outside = !perspective_ || nearest_depth(mesh.bounds, to_page) > lamp_housing;
  const float far_side = to_world.linear().determinant() > 0 ? -1 : 1;
  const float culled_winding = mesh.closed && outside ? far_side : 0;
  const auto add_own = [&](std::size_t face, const PageTriangle& corners) {
    const std::uint16_t texture =
        mesh.textures.empty() ? no_texture : mesh.materials[mesh.material_of[face]].texture;
    if (texture == no_texture || !mesh.textures[texture]->cut_out)
      return add_face(corners, culled_winding);
    add_cut_out(corners, mesh.texture_coordinates[face], *mesh.textures[texture], 8);
  };
  if (tree != nullptr) {
    const std::vector<HalfSpace> sides = pulled_back(sides_, to_world);
    tree->search(
        [&](const Box3& box) { return meets_all(sides, box); },
        [&](std::size_t face) {
          const auto& [a, b, c] = mesh.triangles[face];
          add_own(face, {moved(mesh.points[a]), moved(mesh.points[b]), moved(mesh.points[c])});
        });
    return;
  }
  std::vector<Eigen::Vector3f> points(mesh.points.size());
  std::ranges::transform(mesh.points, points.begin(), moved);
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    const auto& [a, b, c] = mesh.triangles[face];
    add_own(face, {points[a], points[b], points[c]});
  }
}

void PageView::add(const Placed& placed) {
  if (casts_shadow(placed) && meets(placed.bounds())) add(level_of(placed), placed.to_world);
}

Placed sun_blocking_ground(const Ground& ground, const Vec3& to_sun) {
  const Tin& tin = ground.surface();
  std::vector<bool> blocks(ground.surveyed_triangles());
  for (std::size_t face = 0; face < blocks.size(); ++face) {
    if (area_normal(tin.points, tin.triangles[face]).dot(to_sun) >= 0) continue;
    blocks[face] = true;
    // Without its neighbours toward the sun, the filter would let light in at the foot of a kerb.
    for (std::size_t side = 0; side < 3; ++side) {
      const std::uint32_t beside = tin.neighbours[face][side];
      if (beside < blocks.size() && is_sunward_side(tin, face, side, to_sun)) blocks[beside] = true;
    }
  }
  auto mesh = std::make_shared<Mesh>();
  std::vector<std::uint32_t> renumbered(tin.points.size(), no_face);
  for (std::size_t face = 0; face < blocks.size(); ++face) {
    if (!blocks[face]) continue;
    for (std::uint32_t& corner : mesh->triangles.emplace_back(tin.triangles[face])) {
      if (renumbered[corner] == no_face) {
        renumbered[corner] = static_cast<std::uint32_t>(mesh->points.size());
        mesh->bounds.extend(mesh->points.emplace_back(tin.points[corner]));
      }
      corner = renumbered[corner];
    }
  }
  if (!is_dense(ground)) hang_curtains(ground, to_sun, *mesh);
  return {std::move(mesh)};
}

Casters::Casters(std::vector<Placed> parts) : parts_(std::move(parts)) {
  std::erase_if(parts_, [](const Placed& part) { return !casts_shadow(part); });
  tree_ = BoundsTree(parts_.size(), 2, [&](std::size_t i) { return parts_[i].bounds(); });
}

const BoundsTree* Casters::tree_of(const Mesh& mesh) const {
  constexpr std::size_t few_triangles = 2000;
  if (mesh.triangles.size() <= few_triangles) return nullptr;
  std::unique_lock lock(mutex_);
  MeshTree& entry = mesh_trees_[&mesh];
  lock.unlock();
  std::call_once(entry.made, [&] {
    entry.tree = BoundsTree(mesh.triangles.size(), 96, [&](std::size_t face) {
      const auto& [a, b, c] = mesh.triangles[face];
      return Box3(mesh.points[a]).extend(mesh.points[b]).extend(mesh.points[c]);
    });
  });
  return &entry.tree;
}

void Casters::add_to(PageView& view) const {
  tree_.search([&](const Box3& box) { return view.meets(box); },
               [&](std::size_t i) {
                 const Placed& part = parts_[i];
                 if (!view.meets(part.bounds())) return;
                 const Mesh& mesh = view.level_of(part);
                 view.add(mesh, part.to_world, tree_of(mesh));
               });
}

}  // namespace crashreel::raster
