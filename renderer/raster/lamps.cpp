#include "crashreel/renderer/raster/lamps.hpp"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <utility>

#include "crashreel/renderer/raster/shadows_in_view.hpp"
#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/vehicles/shape.hpp"

namespace crashreel::raster {
namespace {

// Of the illuminance that shows white as white. It changes no pixel by more than a level or two.
constexpr float least_share_of_white = 0.001F;
constexpr std::size_t most_shadowed_headlamps = 6;
constexpr std::size_t most_shadowed_street_lamps = 3;
// The tangent of the half angle under a street lamp in which vehicles cast shadows.
constexpr double street_shadow_spread = 3;

Float3 as_float3(const Eigen::Vector3f& vector) { return {vector.x(), vector.y(), vector.z()}; }

// In dense traffic beams are cut shorter, where they are lost in each other's light.
double headlamp_reach(const Moment& moment) {
  const auto count = std::ranges::count(moment.lamps, LampKind::head, &Lamp::kind);
  return std::clamp(800 / std::sqrt(static_cast<double>(count) + 1), 50.0, 200.0);
}

// Empty if the lamp lights nothing that could be seen.
std::optional<LampInView> lamp_in_view(const Lamp& lamp, double farthest, float least_lux,
                                       const Projector& projector) {
  const BeamTable* table = lamp.beam ? &lamp.beam->table() : nullptr;
  const Box3 unit = table != nullptr ? table->lit_bounds() : Box3(-Vec3::Ones(), Vec3::Ones());
  const double scale = 1.02 * std::sqrt(lamp.intensity / least_lux);
  const double reach = std::min(farthest, 2 * scale * unit.diagonal().norm());
  const Box3 own((unit.min() * scale).cwiseMax(-reach), (unit.max() * scale).cwiseMin(reach));
  const Transform to_camera = projector.camera_from(lamp.to_world);
  if (!(reach > 0.01) || !projector.may_see(own, to_camera) ||
      own.diagonal().norm() * projector.largest_scale(own, to_camera) < 2) {
    return {};
  }
  const Transform from_eye = Eigen::Translation3d(-projector.eye) * lamp.to_world;
  const Eigen::Matrix3f axes = lamp.to_world.linear().cast<float>();
  const Rgb color = to_linear(lamp.color);
  const Rgb tint = color / std::max(luminance_of(color), 1e-6F);
  return LampInView{
      .lit = own.transformed(from_eye).cast<float>(),
      .place = as_float3(from_eye.translation().cast<float>()),
      .axes = {as_float3(axes.col(0)), as_float3(axes.col(1)), as_float3(axes.col(2))},
      .intensity = static_cast<float>(lamp.intensity),
      .table = table,
      .grid = lamp.beam ? lamp.beam->grid : BeamGrid{},
      .tint = {tint[0], tint[1], tint[2]},
      .reach = static_cast<float>(reach),
      .kind = lamp.kind};
}

struct ShadowCandidate {
  double distance = 0;  ///< The least are chosen.
  double strength = 1;
  LampFrustum frustum{};
  std::size_t index = 0;  ///< In the frame's lamps.
};

// A lamp that is about to lose its turn fades its shadows first.
void add_lamp_shadows(std::vector<ShadowCandidate> candidates, std::size_t most,
                      const Moment& moment, std::vector<LampInView>& lamps, FrameShadows& shadows) {
  std::ranges::stable_sort(candidates, {}, &ShadowCandidate::distance);
  double limit = HUGE_VAL;
  if (candidates.size() > most) {
    limit = candidates[most].distance;
    candidates.resize(most);
  }
  for (const auto& [distance, strength, frustum, index] : candidates) {
    lamps[index].shadow_strength = static_cast<float>(std::min((limit - distance) / 4, strength));
    lamps[index].shadow_map = add_lamp_shadow(shadows, frustum, moment.meshes);
  }
}

// One place for each vehicle.
std::vector<Vec3> vehicle_places(const Moment& moment) {
  std::vector<Vec3> places;
  int last = -1;
  for (const Placed& part : moment.meshes) {
    if (part.vehicle < 0 || part.opacity < 1 || std::exchange(last, part.vehicle) == part.vehicle)
      continue;
    places.emplace_back(part.to_world.translation());
  }
  return places;
}

// Under a street lamp only vehicles cast shadows, which fade as they near the edge of its map.
std::optional<ShadowCandidate> street_lamp_shadow(const Lamp& lamp, std::span<const Vec3> vehicles,
                                                  const Vec3& eye, std::size_t index) {
  const Vec3 place = lamp.to_world.translation();
  double strength = 0;
  for (const Vec3& vehicle : vehicles) {
    const Vec3 step = place - vehicle;
    const double margin = street_shadow_spread * (step.z() - 1) - in_plan(step).norm() - 2;
    strength = std::max(strength, std::min(margin / 5, 1.0));
  }
  if (strength == 0) return {};
  return ShadowCandidate{(place - eye).norm(),
                         strength,
                         {.to_world = placement(place, attitude(0, pi / 2, 0)),
                          .half_width = street_shadow_spread,
                          .half_height = street_shadow_spread,
                          .reach = 100,
                          .site_casts = false},
                         index};
}

// The box round `box` in other axes, which start at `origin`.
Eigen::AlignedBox3f box_in_axes(const Eigen::AlignedBox3f& box, const Float3& origin,
                                const std::array<Float3, 3>& axes) {
  const Eigen::Vector3f step = box.center() - Eigen::Vector3f(origin.data());
  const Eigen::Vector3f half = box.sizes() / 2;
  Eigen::AlignedBox3f result;
  for (int i = 0; i < 3; ++i) {
    const Eigen::Vector3f axis(axes[static_cast<std::size_t>(i)].data());
    result.min()[i] = axis.dot(step) - axis.cwiseAbs().dot(half);
    result.max()[i] = axis.dot(step) + axis.cwiseAbs().dot(half);
  }
  return result;
}

bool may_shade(const LampShadow& shadow, const Eigen::AlignedBox3f& box) {
  if (shadow.page.empty()) return false;
  const Box3 own = box_in_axes(box, shadow.place, shadow.axes).cast<double>();
  if (own.max().z() < 0.1) return false;
  if (own.min().z() < 0.1) return true;
  const Vec2 middle(shadow.page.size.width - 1, shadow.page.size.height - 1);
  Box3 on_page;
  for (const double distance : {own.min().z(), own.max().z()}) {
    // A lookup steps up to a texel off its surface.
    const double scale = shadow.texels_per_tangent / distance;
    on_page.extend(at_height(middle / 2 + in_plan(own.min()) * scale - Vec2(2, 2), 1 / distance));
    on_page.extend(at_height(middle / 2 + in_plan(own.max()) * scale + Vec2(2, 2), 1 / distance));
  }
  return shadow.page.light_in(on_page, 0) != Sunlight::all_lit;
}

// At least the lamp's greatest intensity toward the box, or 0 if it gives no light there.
float peak_within(const LampInView& lamp, const Eigen::AlignedBox3f& box, float least_lux) {
  const Eigen::Vector3f place(lamp.place.data());
  const float square = box.squaredExteriorDistance(place);
  if (square >= lamp.reach * lamp.reach) return 0;
  float peak = lamp.intensity;
  if (lamp.table != nullptr) {
    const Eigen::AlignedBox3f own = box_in_axes(box.intersection(lamp.lit), lamp.place, lamp.axes);
    peak *= lamp.table->peak_toward(own.min(), own.max());
  }
  return peak > least_lux * square ? peak : 0;
}

// Calls `visit` on each lamp whose bounds meet the box, until it returns false.
template <class Visit>
bool visit_lamps(const FrameLamps& lamps, const PlaceBox& places, const Visit& visit) {
  const Eigen::AlignedBox3f box(Eigen::Vector3f(places.low.data()),
                                Eigen::Vector3f(places.high.data()));
  if (box.isEmpty()) return true;
  for (std::size_t group = 0; group < lamps.groups.size(); ++group) {
    if (!lamps.groups[group].intersects(box)) continue;
    const std::size_t first = group * FrameLamps::group_size;
    const std::size_t end = std::min(first + FrameLamps::group_size, lamps.lamps.size());
    for (std::size_t i = first; i < end; ++i) {
      if (lamps.lamps[i].lit.intersects(box) && !visit(lamps.lamps[i], box)) return false;
    }
  }
  return true;
}

}  // namespace

FrameLamps prepare_lamps(const Frame& frame, const Site& site, const Moment& moment,
                         const Projector& projector) {
  const Daylight day = daylight_of(site.light);
  FrameLamps result{.least_lux = least_share_of_white * std::numbers::pi_v<float> / day.exposure};
  std::vector<const Lamp*> sources;
  for (const Lamp& lamp : site.lamps) sources.push_back(&lamp);
  // In full daylight, the lamps of vehicles and signals show only as lenses.
  if (day.dim || day.lamps_lit) {
    for (const Lamp& lamp : moment.lamps) sources.push_back(&lamp);
  }
  result.glare = find_glare(frame, sources, day, projector);
  if (sources.empty()) return result;

  const double reach = headlamp_reach(moment);
  const std::vector<Vec3> vehicles = vehicle_places(moment);
  std::vector<ShadowCandidate> headlamps;
  std::vector<ShadowCandidate> street_lamps;
  for (const Lamp* lamp : sources) {
    const bool street = lamp->kind == LampKind::street;
    const bool head = lamp->kind == LampKind::head;
    const auto seen = lamp_in_view(*lamp,
                                   street ? 1e5
                                   : head ? reach
                                          : reach / 8,
                                   result.least_lux, projector);
    if (!seen) continue;
    const std::size_t index = result.lamps.size();
    result.lamps.push_back(*seen);
    if (head) {
      headlamps.push_back({(lamp->to_world.translation() - projector.eye).norm(),
                           1,
                           {lamp->to_world, 1.2, 0.4, reach, lamp->vehicle},
                           index});
    } else if (street) {
      if (auto shadow = street_lamp_shadow(*lamp, vehicles, projector.eye, index))
        street_lamps.push_back(*shadow);
    }
  }
  add_lamp_shadows(std::move(headlamps), most_shadowed_headlamps, moment, result.lamps,
                   *frame.shadows);
  add_lamp_shadows(std::move(street_lamps), most_shadowed_street_lamps, moment, result.lamps,
                   *frame.shadows);
  result.in_cab = std::ranges::any_of(moment.cabs, [&](const PlacedCab& cab) {
    return is_in_cab(cab.shape->dimensions(), cab.to_world.inverse() * projector.eye);
  });
  for (std::size_t i = 0; i < result.lamps.size(); ++i) {
    if (i % FrameLamps::group_size == 0) result.groups.emplace_back();
    result.groups.back().extend(result.lamps[i].lit);
  }
  return result;
}

TileLamps lamps_within(const Frame& frame, const PlaceBox& box) {
  TileLamps tile;
  visit_lamps(*frame.lamps, box, [&](const LampInView& lamp, const Eigen::AlignedBox3f& places) {
    const float peak = peak_within(lamp, places, frame.lamps->least_lux);
    if (peak == 0) return true;
    const bool shadowed =
        lamp.shadow_map >= 0 &&
        may_shade(frame.shadows->lamps[static_cast<std::size_t>(lamp.shadow_map)], places);
    tile.near.push_back({&lamp, peak, shadowed});
    const float square = places.squaredExteriorDistance(Eigen::Vector3f(lamp.place.data()));
    const bool bright = peak > 20 * frame.lamps->least_lux * square;
    const bool curved = bright && 3 * places.sizes().squaredNorm() > square;
    tile.has_edges = tile.has_edges || shadowed || curved;
    return true;
  });
  return tile;
}

bool moving_lamps_reach(const Frame& frame, const PlaceBox& box) {
  return !visit_lamps(
      *frame.lamps, box, [&](const LampInView& lamp, const Eigen::AlignedBox3f& places) {
        return !lamp.changes() || peak_within(lamp, places, frame.lamps->least_lux) == 0;
      });
}

}  // namespace crashreel::raster
