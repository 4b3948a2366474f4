#include "crashreel/renderer/raster/lamp_shadows.hpp"

#include <algorithm>
#include <bit>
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

// Whole blocks of texels that cover the frustum.
Size lamp_page_size(const BeamFrustum& frustum, double texel) {
  const auto side = [&](double half) {
    return (static_cast<int>(2 * half / texel) + 16) / 16 * 16;
  };
  return {side(frustum.half_width), side(frustum.half_height)};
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

// True only if none of these texels holds anything in front of the plane, which is measured from
// the lamp. If the plane is `drawn` on the page too, it is allowed for.
bool is_clear_before(const LampPage& lamp, const WallPlane& plane,
                     const Eigen::AlignedBox2i& texels, bool drawn) {
  constexpr int most_texels = 400;
  if (plane.offset > -0.2F || texels.volume() > most_texels) return false;
  const ShadowPage& page = lamp.page;
  // On a plane, inverse distance is linear across the page.
  const float gain = (drawn ? 1.01F : 1) * page.codes_per_unit / plane.offset;
  const auto along = [&](std::size_t axis) {
    return gain * Eigen::Vector3f(plane.normal.data()).dot(Eigen::Vector3f(lamp.axes[axis].data()));
  };
  const float per_x = along(0) / lamp.texels_per_tangent;
  const float per_y = along(1) / lamp.texels_per_tangent;
  const float at_corner = along(2) + page.code_of(0) +
                          (drawn ? std::abs(per_x) + std::abs(per_y) : 0) -
                          per_x * static_cast<float>(page.size.width - 1) / 2 -
                          per_y * static_cast<float>(page.size.height - 1) / 2;
  for (int y = texels.min().y(); y <= texels.max().y(); ++y) {
    const std::int32_t* const row = page.texels.data() + std::ptrdiff_t{y} * page.size.width;
    const float at_row = at_corner + per_y * static_cast<float>(y);
    for (int x = texels.min().x(); x <= texels.max().x(); ++x) {
      const auto nearest = static_cast<float>(row[x] >> 17 & ShadowPage::last_code);
      if (nearest > std::max(at_row + per_x * static_cast<float>(x), 0.0F)) return false;
    }
  }
  return true;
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

[[gnu::flatten]] Sunlight LampPage::light_in(const LitPlaces& places) const {
  if (page.empty()) return Sunlight::all_lit;
  const Eigen::AlignedBox3f own = box_in_axes(places.box, axes);
  const Eigen::Array2f last(page.size.width - 1, page.size.height - 1);
  const Eigen::Array2f low = own.min().head<2>() * texels_per_tangent;
  const Eigen::Array2f high = own.max().head<2>() * texels_per_tangent;
  // Nothing nearer than this is on the page. A lookup steps up to a texel off its surface.
  const float least = std::max(0.1F, (low.max(-high) / (last / 2 + 2)).maxCoeff());
  if (own.max().z() < least) return Sunlight::all_lit;
  const float nearest = 1 / std::max(own.min().z(), least);
  const float farthest = 1 / own.max().z();
  const Eigen::Array2f first = last / 2 + (low * nearest).min(low * farthest) - 2;
  const Eigen::Array2f end = last / 2 + (high * nearest).max(high * farthest) + 2;
  const Sunlight light = page.light_in(
      {Vec3(first.x(), first.y(), farthest), Vec3(end.x(), end.y(), nearest)}, 0.15 * nearest);
  if (light == Sunlight::all_lit) return light;
  if (light == Sunlight::all_dark) {
    const bool all_on_page = own.min().z() > least && (first >= 0).all() && (end <= last).all();
    return all_on_page ? light : Sunlight::mixed;
  }
  const bool drawn = places.wall != nullptr;
  // What hides any place in a box below the lamp is also in front of the plane of the box's floor.
  const WallPlane plane = drawn ? *places.wall : WallPlane{{0, 0, 1}, places.box.min().z()};
  const Eigen::AlignedBox2i texels(first.max(0).cast<int>().matrix(),
                                   (end + 1).min(last).cast<int>().matrix());
  return is_clear_before(*this, plane, texels, drawn) ? Sunlight::all_lit : light;
}

LampPage draw_lamp_shadow(const BeamFrustum& frustum, const Casters* site,
                          std::span<const Placed> moving) {
  constexpr double finest_tangent = 0.004;
  constexpr double most_texels = 70'000;
  const double texel = std::max(
      finest_tangent, std::sqrt(4 * frustum.half_width * frustum.half_height / most_texels));
  return draw_lamp_page(frustum, lamp_page_size(frustum, texel), texel, site, moving);
}

LampPage draw_coarse_lamp_shadow(BeamFrustum frustum, const Casters& site) {
  constexpr double texel = 0.0125;
  frustum.half_height /= 2;
  return draw_lamp_page(frustum, lamp_page_size(frustum, texel), texel, &site, {});
}

[[gnu::noinline]] void FixedLampShadows::Cube::draw(std::size_t face) const {
  std::call_once(once_[face], [&] {
    faces_[face] = draw_lamp_page({placement(place_, cube_face_axes(face)), 1, 1, reach_},
                                  {side_, side_}, 2.0 * cube_spread / side_, &owner_->casters_, {});
    owner_->recent_texels_ += faces_[face].page.texels.size();
    drawn_ |= (faces_[face].page.empty() ? 1U : 1U | 1U << faces) << face;
  });
}

[[gnu::flatten]] unsigned FixedLampShadows::Cube::faces_toward(
    const Eigen::AlignedBox3f& box) const {
  const float least_ahead = std::max(box.min().cwiseMax(-box.max()).maxCoeff(), 0.0F) / cube_spread;
  unsigned toward = 0;
  for (int axis = 0; axis < 3; ++axis) {
    toward |= (box.max()[axis] > least_ahead ? 1U : 0U) << 2 * axis |
              (-box.min()[axis] > least_ahead ? 2U : 0U) << 2 * axis;
  }
  for (unsigned rest = toward & ~drawn_; rest != 0; rest &= rest - 1)
    draw(static_cast<std::size_t>(std::countr_zero(rest)));
  return toward & drawn_ >> faces;
}

std::optional<unsigned> FixedLampShadows::Cube::faces_shading(const LitPlaces& places) const {
  unsigned shading = 0;
  for (unsigned rest = faces_toward(places.box); rest != 0; rest &= rest - 1) {
    const int number = std::countr_zero(rest);
    const Sunlight light = face(number).light_in(places);
    if (light == Sunlight::all_dark) return {};
    if (light == Sunlight::mixed) shading |= 1U << number;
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
