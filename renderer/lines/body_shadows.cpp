#include "crashreel/renderer/lines/body_shadows.hpp"

#include <algorithm>
#include <cmath>
#include <map>

#include "crashreel/renderer/lines/coverage.hpp"
#include "crashreel/renderer/lines/shaded_ground.hpp"
#include "crashreel/renderer/look.hpp"

namespace crashreel::lines {
namespace {

Finish finish_of(const FaceFragment& fragment) {
  const Mesh& mesh = *fragment.body->mesh;
  return mesh.materials[mesh.material_of[fragment.face]].finish;
}

bool is_lit_by_corners(const FaceFragment& fragment) {
  return fragment.body->placed->vehicle >= 0 || finish_of(fragment) == Finish::foliage;
}

Box3 blocker_bounds(const raster::PageTriangle& corners) {
  return Box3(corners[0].cast<double>().eval())
      .extend(corners[1].cast<double>())
      .extend(corners[2].cast<double>());
}

}  // namespace

MovingCasters::MovingCasters(const Moment& moment) {
  std::vector<Box3> boxes;
  for (const Placed& part : moment.meshes) {
    if ((part.vehicle < 0 && !part.of_site) || part.opacity < 1 || !raster::casts_shadow(part))
      continue;
    parts_.push_back(&part);
    boxes.push_back(part.bounds());
  }
  tree_ = raster::BoundsTree(boxes.size(), 4, [&](std::size_t i) { return boxes[i]; });
}

void MovingCasters::add_to(raster::PageView& view, int vehicle) const {
  tree_.search([&](const Box3& box) { return view.meets(box); },
               [&](std::size_t i) {
                 if (vehicle < 0 || parts_[i]->vehicle != vehicle) view.add(*parts_[i]);
               });
}

BodyShadows::BodyShadows(std::span<const FaceFragment> fragments, const Stage& stage,
                         const raster::SiteShadows& site, const MovingCasters& moving)
    : fragments_(fragments),
      stage_(stage),
      to_sun_(stage.projector.rotation *
              Eigen::Vector3f(stage.lighting.to_sun.data()).cast<double>()) {
  if (!site.sun_shines()) return;
  const Transform camera_to_world =
      placement(stage.projector.eye, stage.projector.rotation.transpose());
  const Transform to_sun_view = site.to_sun_view() * camera_to_world;
  Box3 seen;
  double pixels_per_metre = 0;
  double finest = 0.02;
  for (const FaceFragment& fragment : fragments) {
    for (const Vec3& corner : fragment.body->corners(fragment.face))
      seen.extend(to_sun_view * corner);
    pixels_per_metre = std::max(pixels_per_metre, fragment.body->pixels_per_metre);
    // Among leaves, whole crowns will do for the shadows of single leaves.
    if (has_foliage(*fragment.body->mesh))
      finest = std::max(finest, std::min(0.02 * fragment.body->mesh->bounds.sizes().z(), 0.5));
  }
  const double texel = std::max(finest, 0.7 / pixels_per_metre);
  const Eigen::Array2i size = (seen.sizes().head<2>() / texel).cast<int>().array() + 1;
  raster::PageView view(site.to_sun_view(), in_plan(seen.min()), {size.x(), size.y()}, texel);
  const Body& body = *fragments.front().body;
  if (body.drawn) site.add_casters(view);
  moving.add_to(view, body.placed->vehicle);
  blockers_ = view.triangles();
  tree_ = raster::BoundsTree(blockers_.size(), 8,
                             [&](std::size_t i) { return blocker_bounds(blockers_[i]); });
  camera_to_page_ = view.to_page() * camera_to_world;
  page_to_camera_ = camera_to_page_.inverse(Eigen::Affine);
  tolerance_ = 1.5 * texel;
}

template <class Visit>
void BodyShadows::for_each_blocker(std::span<const Vec3> points, const Visit& visit) const {
  Box3 column;
  for (const Vec3& point : points) column.extend(camera_to_page_ * point);
  column.max().z() = horizon_distance;
  const auto meets = [&](const Box3& box) { return box.intersects(column); };
  tree_.search(meets, [&](std::size_t i) {
    if (!meets(blocker_bounds(blockers_[i]))) return;
    const auto& [a, b, c] = blockers_[i];
    visit(Piece{page_to_camera_ * a.cast<double>(), page_to_camera_ * b.cast<double>(),
                page_to_camera_ * c.cast<double>()});
  });
}

float BodyShadows::sun_seen(const FaceFragment& fragment, const Vec3& corner) const {
  if (blockers_.empty() || !is_lit_by_corners(fragment)) return 1;
  // A crown's own leaves are passed over, since its shading already stands for them.
  const double clearance = fragment.body->placed->vehicle >= 0
                               ? tolerance_
                               : fragment.body->placed->bounds().sizes().maxCoeff();
  bool hidden = false;
  for_each_blocker({&corner, 1}, [&](const Piece& blocker) {
    if (hidden) return;
    Mat3 sides;
    sides << blocker[1] - blocker[0], blocker[2] - blocker[0], -to_sun_;
    const Vec3 hit = sides.inverse() * (corner - blocker[0]);
    hidden = hit.x() >= 0 && hit.y() >= 0 && hit.x() + hit.y() <= 1 && hit.z() > clearance;
  });
  return hidden ? 0 : 1;
}

// Each blocker is cut to the prism between the fragment and the sun, and slid down onto it.
std::vector<Piece> BodyShadows::shadows_on(const FaceFragment& fragment, const Vec3& normal) const {
  Piece own;
  for (const Vec3& corner : fragment.piece) own.push_back(stage_.projector.from_screen(corner));
  const Vec3 middle = middle_of(own);
  std::vector<HalfSpace> prism{
      {normal.x(), normal.y(), normal.z(), -normal.dot(middle) - tolerance_}};
  for (std::size_t i = 0; i < own.size(); ++i) {
    Vec3 inward = (own[(i + 1) % own.size()] - own[i]).cross(to_sun_);
    if (inward.dot(middle - own[i]) < 0) inward = -inward;
    if (inward.norm() > 1e-9)
      prism.emplace_back(inward.x(), inward.y(), inward.z(), -inward.dot(own[i]));
  }
  std::vector<Piece> shadows;
  if (prism.size() < 4) return shadows;
  for_each_blocker({own.data(), own.size()}, [&](Piece part) {
    for (const HalfSpace& side : prism) part = clipped(part, side);
    if (part.size() < 3) return;
    for (Vec3& corner : part) {
      corner -= to_sun_ * (normal.dot(corner - middle) / normal.dot(to_sun_));
      corner = stage_.projector.to_screen(corner);
    }
    shadows.push_back(std::move(part));
  });
  return shadows;
}

std::vector<Shape> BodyShadows::shapes() const {
  // Faces that lose about as much light share one fill.
  constexpr float steps = 12;
  const raster::Lighting& lighting = stage_.lighting;
  std::map<int, std::pair<Eigen::Vector3f, Coverage>> fills;
  for (const FaceFragment& fragment : fragments_) {
    if (blockers_.empty() || is_lit_by_corners(fragment) || finish_of(fragment) == Finish::lamp)
      continue;
    const Body& body = *fragment.body;
    const Vec3 normal = body.normal(fragment.face) * (body.facing[fragment.face] != 0 ? 1 : -1);
    const double facing = normal.dot(to_sun_);
    if (facing < 0.01) continue;
    const Eigen::Vector3f in_world = (stage_.projector.rotation.transpose() * normal).cast<float>();
    auto& fill =
        fills.try_emplace(static_cast<int>(std::sqrt(facing) * steps), in_world, Coverage())
            .first->second;
    for (const Piece& piece : shadows_on(fragment, normal)) fill.second.add(piece);
  }
  std::vector<Shape> shapes;
  for (auto& [step, fill] : fills) {
    const auto lit = [&, &normal = fill.first](float sun) {
      return shade(lighting, {white * 0.55F}, normal, normal, sun);
    };
    shapes.push_back(darkening_shape(fill.second.outline(), lit(1), lit(0)));
  }
  return shapes;
}

}  // namespace crashreel::lines
