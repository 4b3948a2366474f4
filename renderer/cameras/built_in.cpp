#include "crashreel/renderer/cameras/built_in.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <string_view>

#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/renderer/cameras/tracking.hpp"
#include "crashreel/renderer/cameras/traffic.hpp"
#include "crashreel/renderer/cameras/two_shot.hpp"
#include "crashreel/renderer/cameras/viewpoint.hpp"
#include "crashreel/renderer/mirrors/mirror_camera.hpp"
#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/vehicles/builder.hpp"
#include "crashreel/scenes/vehicles/cabs/cab.hpp"

namespace crashreel {
namespace {

/// Of the offsets on either side, the sunlit one comes first.
std::vector<TrackingOffset> on_both_sides(const Visibility& visibility,
                                          std::vector<TrackingOffset> offsets) {
  const Subject& subject = visibility.subject;
  const Instants times = instants(subject.shot().from, subject.shot().to, 0.5, 100);
  double left_darker = 0;
  for (std::size_t index = 0; index < times.count; ++index) {
    left_darker +=
        backlight(visibility.scene.site->light, subject.course(times[index]) + pi / 2) - 0.5;
  }
  std::vector<TrackingOffset> both;
  for (TrackingOffset& offset : offsets) {
    offset.bearing *= left_darker > 0 ? -1 : 1;
    both.push_back(offset);
    offset.bearing *= -1;
    both.push_back(offset);
  }
  return both;
}

/// The distance at which fog leaves about half of the subject's contrast, if a camera can be so
/// near.
double farthest_in_fog(const Visibility& visibility) {
  return std::max(visibility.scene.site->light.visibility.value_or(HUGE_VAL) / 4,
                  3 * visibility.subject.radius());
}

double distance_in_radii(const Visibility& visibility, double radii) {
  return std::max(std::min(radii * visibility.subject.radius(), farthest_in_fog(visibility)),
                  visibility.least_distance);
}

/// Fog does not shorten it, since the camera would then be under the roofs.
double overhead_distance(const Visibility& visibility) {
  return std::max(14 * visibility.subject.radius(), visibility.least_distance);
}

bool is_lost_in_fog(const Visibility& visibility, const Vec3& place) {
  const Subject& subject = visibility.subject;
  const Instants times = instants(subject.shot().from, subject.shot().to, 0.5, 100);
  for (std::size_t index = 0; index < times.count; ++index) {
    if ((subject.centre(times[index]) - place).norm() > 1.5 * farthest_in_fog(visibility))
      return true;
  }
  return false;
}

/// Whether the vehicle drives a long way, upright and facing forward, in a straight line or along
/// a network's roads. From a fixed place it would be seen from the front, the side and the rear, as
/// if it were spinning.
bool is_long_drive(const Subject& subject, const Site& site) {
  constexpr double shortest = 80;
  const Shot& shot = subject.shot();
  const Vec3 travel = subject.centre(shot.to) - subject.centre(shot.from);
  if (travel.norm() < shortest) return false;
  const bool on_network = !site.road_bounds.isEmpty();
  const double least_cosine = std::cos(radians(on_network ? 50 : 25));
  const Instants times = instants(shot.from, shot.to, 0.1, 1000);
  for (std::size_t index = 0; index < times.count; ++index) {
    const Mat3 rotation = subject.pose(times[index]).rotation;
    const Vec3 way =
        on_network ? direction_of(subject.course(times[index]), 0) : travel.normalized();
    if (std::min(rotation.col(0).dot(way), rotation(2, 2)) < least_cosine) return false;
  }
  return true;
}

Route pan_route(const Visibility& visibility, bool two_shot) {
  // From higher up, two vehicles hide less of each other, and the gap between them shows.
  const double elevation = radians(two_shot ? 18 : 11);
  const auto at_bearing = [&](double angle) {
    return TrackingOffset{.bearing = radians(angle),
                          .elevation = elevation,
                          .distance = distance_in_radii(visibility, 5.2),
                          .hidden_allowed = 0};
  };
  const Subject& subject = visibility.subject;
  const Site& site = *visibility.scene.site;
  const bool long_drive = is_long_drive(subject, site);
  const Vehicle* partner =
      two_shot ? &visibility.scene.vehicles[partner_of(visibility).value()] : nullptr;
  const std::optional<Vec3> place =
      long_drive ? std::nullopt : find_viewpoint(visibility, {elevation, !two_shot, partner});
  // In a town, the only place that sees a whole run may be high above the roofs.
  const bool on_network = !site.road_bounds.isEmpty();
  if (place && !is_lost_in_fog(visibility, *place) &&
      !(on_network && place->z() > subject.centre(subject.shot().from).z() + 25)) {
    return [place](double) { return *place; };
  }
  if (long_drive || on_network) {
    // From behind, the way ahead shows, and so does a move to either side.
    return tracking_route(visibility,
                          on_both_sides(visibility, {at_bearing(152), at_bearing(170)}));
  }
  return tracking_route(
      visibility, on_both_sides(visibility, {at_bearing(50), at_bearing(20), at_bearing(160)}));
}

/// Follows the vehicle from these angles, at a distance of `radii` times its radius.
Route follow_from(const Visibility& visibility, ViewAngles angles, double radii) {
  const TrackingOffset offset{.bearing = radians(angles.bearing),
                              .elevation = radians(angles.elevation),
                              .distance = distance_in_radii(visibility, radii)};
  const bool in_line = angles.bearing == 0 || angles.bearing == 180;
  return tracking_route(visibility,
                        in_line ? std::vector{offset} : on_both_sides(visibility, {offset}));
}

void mount_at_driver(CameraSetting& setting, const Vehicle& vehicle) {
  // From a high seat, a car's lens would take in neither the dashboard nor a mirror.
  const Dimensions& size = vehicle.dimensions;
  const bool high = has_cab(vehicle) && builder_of(size).cab_layout(size).heavy;
  if (!setting.look_at && !setting.elevation) setting.elevation = radians(high ? -8 : -2);
  if (!setting.lens.focal_mm() && !setting.lens.width() && !setting.lens.is_automatic()) {
    setting.lens = Lens::focal(high ? 16 : 28);
  }
}

/// The first is the default.
constexpr std::array built_in_table{
    BuiltInCamera{.name = "pan",
                  .route = pan_route,
                  .widens_for_partner = true,
                  .suits_the_scene = true,
                  .of_site = {135, 20}},
    BuiltInCamera{.name = "chase",
                  .route =
                      [](const Visibility& seen, bool) {
                        return follow_from(seen, {180, 14}, 4);
                      },
                  .of_run = {180, 18}},
    BuiltInCamera{.name = "side",
                  .route =
                      [](const Visibility& seen, bool) {
                        return follow_from(seen, {90, 7}, 6);
                      },
                  .of_run = {90, 8},
                  .overview_focal_mm = 70},
    BuiltInCamera{.name = "front",
                  .route =
                      [](const Visibility& seen, bool) {
                        return follow_from(seen, {0, 10}, 4.5);
                      },
                  .of_run = {0, 18}},
    BuiltInCamera{.name = "overhead",
                  .route =
                      [](const Visibility& seen, bool) {
                        return tracking_route(
                            seen, {{.elevation = pi / 2, .distance = overhead_distance(seen)}});
                      },
                  .widens_for_partner = true,
                  .looks_down = true,
                  .overview_focal_mm = 70},
    BuiltInCamera{.name = "driver", .mount = mount_at_driver},
    BuiltInCamera{.name = "mirror-left", .mount = mount_at_mirror<MirrorPlace::left>},
    BuiltInCamera{.name = "mirror-right", .mount = mount_at_mirror<MirrorPlace::right>},
    BuiltInCamera{.name = "mirror-center", .mount = mount_at_mirror<MirrorPlace::center>}};

/// A camera that is given its angles but no place travels so that they point at the vehicle.
Route route_for_angles(const CameraSetting& setting, const Visibility& visibility, bool overhead) {
  const Vec3 offset = direction_of(setting.azimuth.value_or(pi / 2),
                                   setting.elevation.value_or(overhead ? -pi / 2 : radians(-10))) *
                      (overhead ? overhead_distance(visibility) : distance_in_radii(visibility, 8));
  return [&subject = visibility.subject, offset](double time) {
    return Vec3(subject.centre(time) - offset);
  };
}

/// The distance from which a lens of fixed focal length holds the whole subject.
double least_distance(const Lens& lens, const Subject& subject, Size size) {
  const std::optional<double> focal_mm = lens.focal_mm();
  if (!focal_mm) return 0;
  const Projection projection(View{.focal_mm = *focal_mm, .size = size});
  return 1.15 * subject.radius() * projection.scale / projection.centre.minCoeff();
}

/// A camera that states its aim or its lens is left to follow one vehicle.
bool shows_traffic(const CameraSpec& spec, const Scene& scene) {
  const CameraSetting& setting = spec.setting;
  return built_in_of(spec).suits_the_scene && !setting.is_aimed() && !setting.tilt &&
         !spec.orthographic && !setting.lens.focal_mm() && !setting.lens.is_automatic() &&
         is_traffic(scene);
}

Rig shot_rig(const CameraSpec& spec, const Scene& scene, const Sight& sight, const Shot& shot,
             Size size) {
  const CameraSetting& setting = spec.setting;
  const BuiltInCamera& camera = built_in_of(spec);
  const bool overhead = camera.looks_down;
  const auto subject = std::make_shared<const Subject>(scene, shot);
  const Visibility visibility{scene, sight, *subject, least_distance(setting.lens, *subject, size)};
  if (shows_traffic(spec, scene)) {
    return [subject, rig = traffic_rig(visibility, size)](double time) { return rig(time); };
  }
  const std::optional<std::size_t> partner =
      camera.widens_for_partner && !setting.look_at ? partner_of(visibility) : std::nullopt;
  const bool angled = setting.azimuth || setting.elevation;
  const Route route = angled ? route_for_angles(setting, visibility, overhead)
                             : camera.route(visibility, partner.has_value());

  const double reach =
      overhead ? widest_reach(0.6 * outline_area(subject->dimensions(), Vec3::UnitZ()), size)
               : reach_for(subject->dimensions(), subject->radius(), size);
  const TwoShot framing =
      partner ? frame_two_shot(scene, *subject, *partner, route, reach, size)
              : TwoShot{{.values = {Vec3::Zero()}}, {.values = {Vec3(reach, 0, 0)}}};

  return [=, orthographic = spec.orthographic](double time) {
    View view{.at = route(time), .tilt = setting.tilt.value_or(0), .size = size};
    const Vec3 target = subject->centre(time) + framing.aim_shift.at(time);
    if (overhead || angled) {
      view.at += framing.aim_shift.at(time);
    }
    aim_at(view, target);
    if (overhead && !setting.elevation) {
      view.elevation = -pi / 2;
      view.azimuth = pi / 2;
    }
    view.azimuth = setting.azimuth.value_or(view.azimuth);
    if (orthographic) {
      view.orthographic_width = setting.lens.width().value_or(1);
    }
    view.focal_mm = setting.lens.focal_mm().value_or(normal_focal_mm);
    const bool zooms = !setting.lens.fixed_value(orthographic);
    if (zooms) {
      zoom_to(view, framing.reach.at(time).x(), (target - view.at).norm());
    }
    keep_whole(view, subject->corners(time), zooms);
    return view;
  };
}

}  // namespace

std::vector<std::string> built_in_cameras() {
  std::vector<std::string> names(built_in_table.size());
  std::ranges::transform(built_in_table, names.begin(), &BuiltInCamera::name);
  return names;
}

const BuiltInCamera& built_in_of(const CameraSpec& spec) {
  if (!spec.built_in) return built_in_table.front();
  const auto* found =
      std::ranges::find(built_in_table, *spec.built_in,
                        [](const BuiltInCamera& camera) { return std::string_view(camera.name); });
  if (found != built_in_table.end()) return *found;
  throw Error(spec.setting.source,
              fmt::format("there is no built-in camera \"{}\"", *spec.built_in),
              fmt::format("Choose one of {}.", fmt::join(built_in_cameras(), ", ")));
}

bool is_mounted(const CameraSpec& spec) { return spec.mount || built_in_of(spec).mount != nullptr; }

Rig built_in_rig(const CameraSpec& spec, const Scene& scene, Size size) {
  const std::size_t* const named = spec.setting.vehicle_looked_at();
  std::vector<Shot> shots = named != nullptr             ? shots_of(scene, *named)
                            : shows_traffic(spec, scene) ? shots_of_traffic(scene)
                                                         : shots_of_scene(scene);
  // A shot is planned when it is first wanted, so a still of a long record plans only one.
  auto rigs = std::make_shared<const std::vector<Lazy<Rig>>>(shots.size());
  return [spec, &scene, size, shots = std::move(shots), rigs = std::move(rigs),
          sight = Sight(*scene.site)](double time) {
    const std::size_t shot = shot_at(shots, time);
    const auto plan = [&] { return shot_rig(spec, scene, sight, shots[shot], size); };
    return (*rigs)[shot].made_by(plan)(time);
  };
}

}  // namespace crashreel
