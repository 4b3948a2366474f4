#include "crashreel/formats/gltf/ground_meshes.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "crashreel/renderer/look.hpp"
#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/renderer/projection/clipping.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/geometry/index_in.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/terrain/facets.hpp"

namespace crashreel {
namespace {

constexpr double layer_gap = 0.003;

/// The part of `subject` within a convex, anticlockwise outline.
Ring clipped_to_convex(std::span<const Vec2> subject, std::span<const Vec2> outline) {
  Ring kept(subject.begin(), subject.end());
  Ring next;
  for (std::size_t i = 0; i < outline.size(); ++i) {
    const Vec2 side = outline[(i + 1) % outline.size()] - outline[i];
    clip_polygon(kept, next, [&](const Vec2& point) { return cross(side, point - outline[i]); });
    std::swap(kept, next);
  }
  return kept;
}

/// The photograph over the ground's colour, within a border of that colour. Clamping then carries
/// the border over all the ground outside.
std::shared_ptr<const Texture> aerial_texture(const AerialImage& aerial, Color ground) {
  const Size size = aerial.image.size;
  const Pixel plain = opaque_pixel(ground);
  Image image({size.width + 2, size.height + 2}, plain);
  for (int y = 0; y < size.height; ++y) {
    std::transform(aerial.image.row(y), aerial.image.row(y) + size.width,
                   image.canvas().row(y + 1) + 1, [&](Pixel pixel) {
                     const Pixel clear = 255 - (pixel >> 24U);
                     for (const Pixel shift : {0U, 8U, 16U}) {
                       pixel += (plain >> shift & 255U) * clear / 255 << shift;
                     }
                     return pixel | 0xff000000U;
                   });
  }
  return std::make_shared<Texture>(Texture{.pixels = std::move(image.pixels),
                                           .levels = {{0, size.width + 2, size.height + 2}},
                                           .wrap = {Wrap::clamp, Wrap::clamp}});
}

/// Joins points that are equal, so that the faces share their vertices.
void join_equal_points(Mesh& mesh) {
  std::vector<std::uint32_t> order(mesh.points.size());
  for (std::uint32_t i = 0; i < order.size(); ++i) order[i] = i;
  std::ranges::sort(order, [&](std::uint32_t a, std::uint32_t b) {
    return std::ranges::lexicographical_compare(mesh.points[a], mesh.points[b]);
  });
  std::vector<Vec3> points;
  std::vector<std::uint32_t> moved(order.size());
  for (const std::uint32_t old : order) {
    if (points.empty() || points.back() != mesh.points[old]) points.push_back(mesh.points[old]);
    moved[old] = static_cast<std::uint32_t>(points.size() - 1);
    mesh.bounds.extend(points.back());
  }
  for (Triangle& triangle : mesh.triangles) {
    for (std::uint32_t& corner : triangle) corner = moved[corner];
  }
  mesh.points = std::move(points);
}

/// What shows of each decal beside the later ones of its level.
std::vector<std::vector<Polygon>> uncovered(std::span<const Decal* const> order,
                                            std::span<const int> levels) {
  std::vector<Box3> boxes;
  for (const Decal* decal : order) boxes.push_back(box_at_zero(decal->polygon.outline));
  const BoxTree tree(boxes);
  std::vector<std::vector<Polygon>> shown(order.size());
  tbb::parallel_for(std::size_t{0}, order.size(), [&](std::size_t i) {
    std::vector<Polygon> cutters;
    for (const std::uint32_t other : tree.meeting(boxes[i])) {
      if (other > i && levels[other] == levels[i]) cutters.push_back(order[other]->polygon);
    }
    shown[i] = {order[i]->polygon};
    if (!cutters.empty()) shown[i] = without(shown[i], united(cutters));
  });
  return shown;
}

}  // namespace

GroundMeshes::GroundMeshes(const Site& site, const Box2& window)
    : site_(&site),
      tin_(&site.ground.surface()),
      window_{window.min(), window.corner(Box2::BottomRight), window.max(),
              window.corner(Box2::TopLeft)},
      normals_(ground_normals(site)),
      aerial_(site.aerial ? aerial_texture(*site.aerial, site.ground_color) : nullptr) {
  std::vector<Box3> boxes;
  for (std::size_t face = 0; face < tin_->triangles.size(); ++face) {
    boxes.push_back(box_at_zero(plan_of(*tin_, face)));
  }
  faces_ = BoxTree(boxes);
}

// `outline` is convex, and lies within the face.
void GroundMeshes::add_piece(Mesh& mesh, std::uint32_t face, std::span<const Vec2> outline,
                             double lift) const {
  const std::array<Vec2, 3> plan = plan_of(*tin_, face);
  const double area = cross(plan[1] - plan[0], plan[2] - plan[0]);
  if (outline.size() < 3 || !(area > 0)) return;
  const auto first = static_cast<std::uint32_t>(mesh.points.size());
  std::vector<Eigen::Vector3f> normals;
  for (const Vec2& place : outline) {
    double height = lift;
    Eigen::Vector3f& normal = normals.emplace_back(Eigen::Vector3f::Zero());
    for (std::size_t i = 0; i < 3; ++i) {
      const double weight =
          place == plan[i] ? 1 : cross(plan[(i + 1) % 3] - place, plan[(i + 2) % 3] - place) / area;
      height += weight * tin_->points[tin_->triangles[face][i]].z();
      normal += static_cast<float>(weight) * normals_[face][i];
    }
    mesh.points.push_back(at_height(place, height));
  }
  for (std::uint32_t i = 2; i < outline.size(); ++i) {
    if (cross(outline[i - 1] - outline[0], outline[i] - outline[0]) < 1e-9) continue;
    mesh.triangles.push_back({first, first + i - 1, first + i});
    mesh.normals.push_back({normals[0], normals[i - 1], normals[i]});
  }
}

MeshPtr GroundMeshes::ground(bool surveyed) const {
  const std::size_t count = site_->ground.surveyed_triangles();
  Mesh mesh{.materials = {{site_->ground_color}}};
  for (std::size_t face = surveyed ? 0 : count; face < (surveyed ? count : tin_->triangles.size());
       ++face) {
    add_piece(mesh, static_cast<std::uint32_t>(face),
              clipped_to_convex(plan_of(*tin_, face), window_), 0);
  }
  mesh.material_of.resize(mesh.triangles.size());
  join_equal_points(mesh);
  if (aerial_) {
    mesh.textures = {aerial_};
    mesh.materials[0].texture = 0;
    const Vec2 pixels(aerial_->levels[0].width, aerial_->levels[0].height);
    for (const Triangle& triangle : mesh.triangles) {
      auto& coordinates = mesh.texture_coordinates.emplace_back();
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec2 pixel = site_->aerial->to_pixels * in_plan(mesh.points[triangle[i]]);
        coordinates[i] = (pixel + Vec2::Ones()).cwiseQuotient(pixels).cast<float>();
      }
    }
  }
  return std::make_shared<Mesh>(std::move(mesh));
}

// The box of a long, slanting triangle holds far more faces than it meets, so it is halved first.
std::vector<std::uint32_t> GroundMeshes::faces_near(const Ring& convex) const {
  std::vector<std::uint32_t> found;
  std::vector<Ring> pieces{convex};
  while (!pieces.empty()) {
    const Ring piece = std::move(pieces.back());
    pieces.pop_back();
    if (piece.size() < 3) continue;
    const Box3 box = box_at_zero(piece);
    if (box.sizes().x() * box.sizes().y() < 16 + 4 * signed_area(piece)) {
      const std::vector<std::uint32_t> faces = faces_.meeting(box);
      found.insert(found.end(), faces.begin(), faces.end());
      continue;
    }
    const int axis = box.sizes().x() > box.sizes().y() ? 0 : 1;
    for (const double side : {-1, 1}) {
      clip_polygon(piece, pieces.emplace_back(),
                   [&](const Vec2& point) { return side * (point[axis] - box.center()[axis]); });
    }
  }
  std::ranges::sort(found);
  found.erase(std::unique(found.begin(), found.end()), found.end());
  return found;
}

void GroundMeshes::drape(Mesh& mesh, const Polygon& polygon, double lift) const {
  Ring points = polygon.outline;
  for (const Ring& hole : polygon.holes) points.insert(points.end(), hole.begin(), hole.end());
  for (const auto& [a, b, c] : triangulate(polygon)) {
    const Ring piece = clipped_to_convex(std::array{points[a], points[b], points[c]}, window_);
    for (const std::uint32_t face : faces_near(piece)) {
      add_piece(mesh, face, clipped_to_convex(piece, plan_of(*tin_, face)), lift);
    }
  }
}

MeshPtr GroundMeshes::paint(std::span<const Decal> decals, double lift) const {
  const std::vector<const Decal*> order = in_painting_order(decals);
  std::vector<int> levels;
  for (std::size_t i = 0; i < order.size(); ++i) {
    levels.push_back(i == 0 ? 0 : levels.back() + (order[i]->layer != order[i - 1]->layer ? 1 : 0));
  }
  const std::vector<std::vector<Polygon>> shown = uncovered(order, levels);
  Mesh mesh;
  for (std::size_t i = 0; i < order.size(); ++i) {
    for (const Polygon& polygon : shown[i]) drape(mesh, polygon, lift + levels[i] * layer_gap);
    mesh.material_of.resize(mesh.triangles.size(), index_in(mesh.materials, {order[i]->color}));
  }
  join_equal_points(mesh);
  return std::make_shared<Mesh>(std::move(mesh));
}

}  // namespace crashreel
