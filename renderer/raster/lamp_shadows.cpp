#include "crashreel/renderer/raster/lamp_shadows.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/scenes/roadside/street_lamps.hpp"

namespace crashreel::raster {
namespace {

// A cube's faces overlap, so that a lookup near an edge is on one page or the other.
constexpr float cube_spread = 1.2F;
// With as many again in the older cubes, this is about 200 MB.
constexpr std::size_t most_recent_cube_texels = 12'000'000;

LampPage draw_lamp_page(const BeamFrustum& frustum, Size size, double texel, const Casters* site,
                        std::span<const Placed> moving) {
  const Mat3 turn = frustum.to_world.linear();
  const Vec3 right = -turn.col(1);
  Mat3 linear;
  linear << (right / texel + turn.col(0) * (size.width - 1) / 2).transpose(),
      (turn.col(2) / texel + turn.col(0) * (size.height - 1) / 2).transpose(),
      turn.col(0).transpose();
  PageView view(placement(-(linear * frustum.to_world.translation()), linear), size, texel,
                frustum.reach);
  if (site != nullptr) site->add_to(view);
  for (const Placed& part : moving) {
    const bool solid = part.opacity == 1 && (part.vehicle >= 0 || part.of_site);
    if (solid && (part.vehicle < 0 || part.vehicle != frustum.vehicle)) view.add(part);
  }
  const auto narrowed = [](const Vec3& axis) {
    return Float3{static_cast<float>(axis.x()), static_cast<float>(axis.y()),
                  static_cast<float>(axis.z())};
  };
  return {view.draw(),
          {narrowed(right), narrowed(turn.col(2)), narrowed(turn.col(0))},
          static_cast<float>(1 / texel)};
}

// As for probes, no lamp post casts a lamp's shadow.
std::vector<Placed> parts_that_shade_lamps(const Site& site) {
  std::vector<Placed> parts;
  if (site.lamps.empty()) return parts;
  for (const SiteObject& object : site.objects) {
    if (!is_lamp_post(object)) parts.insert(parts.end(), object.parts.begin(), object.parts.end());
  }
  return parts;
}

// The faces look along x, y and z, each first forward and then back.
Mat3 cube_face_axes(std::size_t face) {
  const auto axis = static_cast<Eigen::Index>(face / 2);
  const Vec3 ahead = Vec3::Unit(axis) * (face % 2 == 0 ? 1 : -1);
  const Vec3 left = Vec3::Unit((axis + 1) % 3);
  Mat3 axes;
  axes << ahead, left, ahead.cross(left);
  return axes;
}

}  // namespace

[[gnu::flatten]] Eigen::AlignedBox3f box_in_axes(const Eigen::AlignedBox3f& box,
                                                 const std::array<Float3, 3>& axes) {
  const Eigen::Vector3f middle = box.center();
  const Eigen::Vector3f half = box.sizes() / 2;
  Eigen::AlignedBox3f result;
  for (int i = 0; i < 3; ++i) {
    const Eigen::Vector3f axis(axes[static_cast<std::size_t>(i)].data());
    result.min()[i] = axis.dot(middle) - axis.cwiseAbs().dot(half);
    result.max()[i] = axis.dot(middle) + axis.cwiseAbs().dot(half);
  }
  return result;
}

[[gnu::flatten]] Sunlight LampPage::light_in(const Eigen::AlignedBox3f& box) const {
  if (page.empty()) return Sunlight::all_lit;
  const Box3 own = box_in_axes(box, axes).cast<double>();
  const Vec2 last(page.size.width - 1, page.size.height - 1);
  // Nothing nearer than this is on the page. A lookup steps up to a texel off its surface.
  const Eigen::Array2d aside = in_plan(own.min()).cwiseMax(-in_plan(own.max()));
  const double least =
      std::max(0.1, (aside * texels_per_tangent / (last.array() / 2 + 2)).maxCoeff());
  if (own.max().z() < least) return Sunlight::all_lit;
  Box3 on_page;
  for (const double distance : {std::max(own.min().z(), least), own.max().z()}) {
    const double scale = texels_per_tangent / distance;
    on_page.extend(at_height(last / 2 + in_plan(own.min()) * scale - Vec2(2, 2), 1 / distance));
    on_page.extend(at_height(last / 2 + in_plan(own.max()) * scale + Vec2(2, 2), 1 / distance));
  }
  const Sunlight light = page.light_in(on_page, 0.15 * on_page.max().z());
  const bool all_on_page =
      own.min().z() > least &&
      Box2(Vec2::Zero(), last).contains(Box2(in_plan(on_page.min()), in_plan(on_page.max())));
  return light == Sunlight::all_dark && !all_on_page ? Sunlight::mixed : light;
}

LampPage draw_lamp_shadow(const BeamFrustum& frustum, const Casters* site,
                          std::span<const Placed> moving) {
  constexpr double finest_tangent = 0.004;
  constexpr double most_texels = 70'000;
  const double texel = std::max(
      finest_tangent, std::sqrt(4 * frustum.half_width * frustum.half_height / most_texels));
  const auto side = [&](double half) {
    return (static_cast<int>(2 * half / texel) + 16) / 16 * 16;
  };
  return draw_lamp_page(frustum, {side(frustum.half_width), side(frustum.half_height)}, texel, site,
                        moving);
}

std::optional<unsigned> FixedLampShadows::Cube::faces_shading(
    const Eigen::AlignedBox3f& box) const {
  const float gap = box.min().cwiseMax(-box.max()).maxCoeff();
  unsigned shading = 0;
  for (std::size_t face = 0; face < faces; ++face) {
    const auto axis = static_cast<Eigen::Index>(face / 2);
    const float ahead = face % 2 == 0 ? box.max()[axis] : -box.min()[axis];
    if (ahead <= 0 || ahead * cube_spread < gap) continue;
    std::call_once(drawn_[face], [&] {
      faces_[face] =
          draw_lamp_page({placement(place_, cube_face_axes(face)), 1, 1, reach_}, {side_, side_},
                         2.0 * cube_spread / side_, &owner_->casters_, {});
      owner_->recent_texels_ += faces_[face].page.texels.size();
    });
    const Sunlight light = faces_[face].light_in(box);
    if (light == Sunlight::all_dark) return {};
    if (light == Sunlight::mixed) shading |= 1U << face;
  }
  return shading;
}

FixedLampShadows::FixedLampShadows(const Site& site) : casters_(parts_that_shade_lamps(site)) {}

std::shared_ptr<const FixedLampShadows::Cube> FixedLampShadows::round(const Lamp& lamp,
                                                                      double reach,
                                                                      double pixel) const {
  const Vec3 place = lamp.to_world.translation();
  if (casters_.bounds().isEmpty() || casters_.bounds().exteriorDistance(place) > reach) return {};
  const int side = pixel < 0.2 ? 160 : 48;
  const std::scoped_lock lock(mutex_);
  if (recent_texels_ > most_recent_cube_texels) {
    older_ = std::exchange(recent_, {});
    recent_texels_ = 0;
  }
  std::shared_ptr<const Cube>& cube = recent_[{&lamp, side}];
  if (cube) return cube;
  auto older = older_.extract({&lamp, side});
  cube =
      older ? std::move(older.mapped()) : std::make_shared<const Cube>(*this, place, reach, side);
  return cube;
}

}  // namespace crashreel::raster
