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
// A lamp that gives less than this many times the least lux is too dim to show an edge.
constexpr float dim_lamp = 20;
// A shadow whose texels are this many pixels wide can be blended across the picture.
constexpr float least_soft_pixels = 4;
constexpr double farthest_unseen_rank = 500;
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
      .kind = lamp.kind,
      .upright = axes(2, 2) > 0.999999F};
}

// A lantern throws little light sideways, so it lights far less of the ground than its beam's own
// bounds say. Nothing that is seen lies more than `depth` below it.
void narrow_to_ground(LampInView& lamp, float depth, float least_lux) {
  if (lamp.table == nullptr || !lamp.upright) return;
  const auto lights_beyond = [&](float radius) {
    return lamp.intensity * lamp.table->peak_beyond(radius, depth) > least_lux * radius * radius;
  };
  constexpr float step = 0.9F;
  float radius = lamp.reach;
  while (radius > 1 && !lights_beyond(step * radius)) radius *= step;
  const Eigen::Vector3f place(lamp.place.data());
  const Eigen::Vector3f half(radius, radius, lamp.reach);
  lamp.lit.clamp({place - half, place + half});
}

struct ShadowCandidate {
  double rank = 0;  ///< The least are chosen. It never leaps from one frame to the next.
  double strength = 1;
  BeamFrustum frustum{};
  /// In the frame's lamps. A lamp that lights nothing in view has none, but keeps its turn, or
  /// another's shadows would appear at once as it left the picture.
  std::optional<std::size_t> index{};
};

// The distance, with a lamp behind the camera counted as farther.
double shadow_rank(const Lamp& lamp, const Projector& projector) {
  const Vec3 camera = projector.to_camera(lamp.to_world.translation());
  return camera.norm() + 2 * std::max(-camera.z(), 0.0);
}

// A lamp that is about to lose its turn fades its shadows first.
void add_lamp_shadows(std::vector<ShadowCandidate> candidates, std::size_t most,
                      const Casters* site, const Moment& moment, FrameLamps& lamps) {
  std::ranges::stable_sort(candidates, {}, &ShadowCandidate::rank);
  double limit = HUGE_VAL;
  if (candidates.size() > most) {
    limit = candidates[most].rank;
    candidates.resize(most);
  }
  for (const auto& [rank, strength, frustum, index] : candidates) {
    if (!index) continue;
    LampInView& lamp = lamps.lamps[*index];
    lamp.shadow_strength = static_cast<float>(std::min((limit - rank) / 8, strength));
    lamp.shadow_map = static_cast<int>(lamps.shadows.size());
    lamps.shadows.push_back(draw_lamp_shadow(frustum, site, moment.meshes));
  }
}

// No headlamp shines through a wall, however far off it is.
void add_coarse_shadows(std::span<const ShadowCandidate> headlamps, const Casters& site,
                        FrameLamps& lamps) {
  for (const ShadowCandidate& headlamp : headlamps) {
    if (!headlamp.index) continue;
    LampInView& lamp = lamps.lamps[*headlamp.index];
    if (lamp.shadow_strength == 1) continue;
    LampPage page = draw_coarse_lamp_shadow(headlamp.frustum, site);
    if (page.page.empty()) continue;
    lamp.coarse_map = static_cast<int>(lamps.shadows.size());
    lamps.shadows.push_back(std::move(page));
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

// The shadows of vehicles under a street lamp fade as they near the edge of its map.
std::optional<ShadowCandidate> street_lamp_shadow(const Lamp& lamp, std::span<const Vec3> vehicles,
                                                  double rank, std::optional<std::size_t> index) {
  const Vec3 place = lamp.to_world.translation();
  double strength = 0;
  for (const Vec3& vehicle : vehicles) {
    const Vec3 step = place - vehicle;
    const double margin = street_shadow_spread * (step.z() - 1) - in_plan(step).norm() - 2;
    strength = std::max(strength, std::min(margin / 5, 1.0));
  }
  if (strength == 0) return {};
  return ShadowCandidate{rank / strength,
                         strength,
                         {.to_world = placement(place, attitude(0, pi / 2, 0)),
                          .half_width = street_shadow_spread,
                          .half_height = street_shadow_spread,
                          .reach = 100},
                         index};
}

Eigen::AlignedBox3f from_lamp(const LampInView& lamp, const Eigen::AlignedBox3f& box) {
  const auto moved = [&](const Eigen::Vector3f& at) {
    return Eigen::Vector3f(at.x() - lamp.place[0], at.y() - lamp.place[1], at.z() - lamp.place[2]);
  };
  return {moved(box.min()), moved(box.max())};
}

// How far each axis of the box is from the origin.
Eigen::Vector3f gaps_to(const Eigen::AlignedBox3f& box) {
  return box.min().cwiseMax(-box.max()).cwiseMax(0);
}

// At least the lamp's greatest intensity toward the box, or 0 if it gives no light there.
float peak_within(const LampInView& lamp, const Eigen::AlignedBox3f& box, float least_lux) {
  const Eigen::AlignedBox3f own = from_lamp(lamp, box);
  const Eigen::Vector3f gaps = gaps_to(own);
  const float square = gaps.squaredNorm();
  if (square >= lamp.reach * lamp.reach) return 0;
  float peak = lamp.intensity;
  if (lamp.table != nullptr && lamp.kind == LampKind::street && lamp.upright) {
    peak *= lamp.table->peak_beyond(gaps.head<2>().norm(), -own.min().z());
  } else if (lamp.table != nullptr) {
    const Eigen::AlignedBox3f in_beam =
        box_in_axes(from_lamp(lamp, box.intersection(lamp.lit)), lamp.axes);
    peak *= lamp.table->peak_toward(in_beam.min(), in_beam.max());
  }
  return peak > least_lux * square ? peak : 0;
}

// Finds which of the lamp's maps shade the places, and how closely they must be sampled. `pixel` is
// a pixel's size there. False if all of them are in shadow.
bool find_detail(const FrameLamps& lamps, const LitPlaces& places, float pixel, bool may_blend,
                 TileLamp& near) {
  const LampInView& lamp = *near.lamp;
  const float square = gaps_to(places.box).squaredNorm();
  const float size_square = places.box.sizes().squaredNorm();
  const bool bright = near.peak > dim_lamp * lamps.least_lux * square;
  const bool behind_wall = places.wall != nullptr && places.wall->offset > 0;
  // A street lamp's shadows are soft, and blend well across a tile that is only a few texels long.
  // To look them up at a few points is then quicker than to find out whether there are any.
  if (may_blend && lamp.kind == LampKind::street &&
      (!bright || behind_wall || 300 * size_square < square)) {
    near.in_map = lamp.shadow_map >= 0;
    if (lamp.site_shadows) near.site_faces = lamp.site_shadows->faces_toward(places.box);
    near.shared = true;
    return true;
  }
  if (lamp.site_shadows) {
    const std::optional<unsigned> faces = lamp.site_shadows->faces_shading(places);
    if (!faces) return false;
    near.site_faces = *faces;
  }
  const auto light_in = [&](int map) {
    return map < 0 ? Sunlight::all_lit
                   : lamps.shadows[static_cast<std::size_t>(map)].light_in(places);
  };
  const Sunlight coarse = light_in(lamp.coarse_map);
  if (coarse == Sunlight::all_dark && lamp.shadow_map < 0) return false;
  near.in_coarse_map = coarse != Sunlight::all_lit;
  near.in_map = light_in(lamp.shadow_map) != Sunlight::all_lit;
  if (near.in_map || near.in_coarse_map) {
    const auto finest = static_cast<std::size_t>(near.in_map ? lamp.shadow_map : lamp.coarse_map);
    const float texel = std::sqrt(square) / lamps.shadows[finest].texels_per_tangent;
    near.detail = texel < least_soft_pixels * pixel ? LampDetail::sharp : LampDetail::uneven;
  } else if (near.site_faces != 0 || (bright && 3 * size_square > square)) {
    near.detail = LampDetail::uneven;
  } else if (lamp.kind == LampKind::street) {
    near.shared = may_blend || (!bright && 30 * size_square < square);
  } else {
    near.shared = may_blend && !bright;
  }
  return true;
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

[[gnu::flatten]] TileLamps tile_lamps(const Frame& frame, const PlaceBox& box,
                                      const WallPlane* wall, bool may_blend) {
  TileLamps tile;
  if (frame.lamps->lamps.empty()) return tile;
  const Eigen::Vector3f farthest =
      Eigen::Vector3f(box.high.data()).cwiseMax(-Eigen::Vector3f(box.low.data()));
  const float pixel = frame.pixel_size * (frame.orthographic ? 1 : farthest.norm());
  auto& found = tile.near;
  visit_lamps(*frame.lamps, box, [&](const LampInView& lamp, const Eigen::AlignedBox3f& own) {
    const float peak = peak_within(lamp, own, frame.lamps->least_lux);
    if (peak == 0) return true;
    LitPlaces places{from_lamp(lamp, own)};
    WallPlane plane;
    if (wall != nullptr) {
      const auto [x, y, z] = wall->normal;
      plane = {{x, y, z}, wall->offset - x * lamp.place[0] - y * lamp.place[1] - z * lamp.place[2]};
      places.wall = &plane;
    }
    // Filled in place, since a copy would wait for each of its small fields to be stored.
    TileLamp& near = found.emplace_back();
    near.lamp = &lamp;
    near.peak = peak;
    if (!find_detail(*frame.lamps, places, pixel, may_blend, near)) found.pop_back();
    return true;
  });
  const auto others = std::ranges::partition(found, &TileLamp::shared);
  tile.shared_count = found.size() - others.size();
  tile.has_edges = std::ranges::any_of(
      others, [](const TileLamp& near) { return near.detail != LampDetail::even; });
  return tile;
}

}  // namespace

FrameLamps prepare_lamps(const Frame& frame, const Site& site,
                         const FixedLampShadows& fixed_shadows, const Moment& moment,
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
  const Box3& ground = site.ground.bounds();
  const double lowest = (ground.isEmpty() ? site.ground.height({0, 0}) : ground.min().z()) - 1;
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
    const double rank = shadow_rank(*lamp, projector);
    std::optional<std::size_t> index;
    if (seen) {
      index = result.lamps.size();
      LampInView& added = result.lamps.emplace_back(*seen);
      const double distance = (lamp->to_world.translation() - projector.eye).norm();
      if (street) {
        if (site.ground_shown) {
          narrow_to_ground(added, static_cast<float>(lamp->to_world.translation().z() - lowest),
                           result.least_lux);
        }
        added.site_shadows = fixed_shadows.round(
            *lamp, added.reach, 1 / projector.pixels_per_metre(std::max(distance, near_depth)));
      }
    }
    if (head) {
      headlamps.push_back({rank, 1, {lamp->to_world, 1.2, 0.4, reach, lamp->vehicle}, index});
    } else if (street && (seen || rank < farthest_unseen_rank)) {
      if (auto shadow = street_lamp_shadow(*lamp, vehicles, rank, index))
        street_lamps.push_back(*shadow);
    }
  }
  const Casters& objects = frame.shadows->site->objects();
  add_lamp_shadows(headlamps, most_shadowed_headlamps, &objects, moment, result);
  add_coarse_shadows(headlamps, objects, result);
  add_lamp_shadows(std::move(street_lamps), most_shadowed_street_lamps, nullptr, moment, result);
  result.in_cab = std::ranges::any_of(moment.cabs, [&](const PlacedCab& cab) {
    return is_in_cab(cab.shape->dimensions(), cab.to_world.inverse() * projector.eye);
  });
  for (std::size_t i = 0; i < result.lamps.size(); ++i) {
    if (i % FrameLamps::group_size == 0) result.groups.emplace_back();
    result.groups.back().extend(result.lamps[i].lit);
  }
  return result;
}

TileLamps lamps_to_blend(const Frame& frame, const PlaceBox& box, const WallPlane* wall) {
  return tile_lamps(frame, box, wall, true);
}

TileLamps lamps_within(const Frame& frame, const PlaceBox& box) {
  return tile_lamps(frame, box, nullptr, false);
}

bool moving_lamps_reach(const Frame& frame, const PlaceBox& box) {
  return !visit_lamps(
      *frame.lamps, box, [&](const LampInView& lamp, const Eigen::AlignedBox3f& places) {
        return !lamp.changes() || peak_within(lamp, places, frame.lamps->least_lux) == 0;
      });
}

}  // namespace crashreel::raster
