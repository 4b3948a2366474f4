#include "crashreel/renderer/cameras/camera.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/cameras/built_in.hpp"
#include "crashreel/renderer/cameras/directed.hpp"
#include "crashreel/renderer/cameras/distortion.hpp"
#include "crashreel/renderer/cameras/dolly.hpp"
#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/renderer/cameras/landmarks.hpp"
#include "crashreel/renderer/cameras/overview.hpp"
#include "crashreel/renderer/cameras/subject.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

bool states_a_place(const CameraSpec& spec) {
  return spec.setting.at ||
         std::ranges::any_of(spec.keys, [](auto& key) { return key.setting.at.has_value(); });
}

bool states_an_aim(const CameraSpec& spec) {
  return spec.setting.is_aimed() ||
         std::ranges::any_of(spec.keys, [](auto& key) { return key.setting.is_aimed(); });
}

void sort_keys(CameraSpec& spec) {
  std::ranges::stable_sort(spec.keys, {}, &CameraKey::time);
  const auto twin = std::ranges::adjacent_find(spec.keys, {}, &CameraKey::time);
  if (twin != spec.keys.end()) {
    throw Error(twin[1].setting.source,
                fmt::format("camera \"{}\" has two keys at {:g} s", spec.name, twin->time),
                "Give each key its own time.");
  }
}

bool states_a_lens(const CameraSpec& spec) {
  const auto has_one = [&](const CameraSetting& setting) {
    return setting.lens.fixed_value(spec.orthographic).has_value();
  };
  return has_one(spec.setting) || std::ranges::any_of(spec.keys, has_one, &CameraKey::setting);
}

/// Puts a built-in camera that rides on its vehicle. A mounted camera with no place of its own is
/// at the driver's eye.
void settle_mount(CameraSpec& spec, const Scene& scene) {
  CameraSetting& setting = spec.setting;
  if (const BuiltInCamera& built_in = built_in_of(spec); built_in.mount != nullptr) {
    if (scene.vehicles.empty()) {
      throw Error(setting.source, fmt::format("the {} camera needs a vehicle", built_in.name),
                  "Give a tape, or choose another camera.");
    }
    spec.mount = spec.mount.value_or(lead_vehicle(scene));
    built_in.mount(setting, scene.vehicles.at(*spec.mount));
  }
  if (spec.mount && !states_a_place(spec)) {
    setting.at = driver_eye(scene.vehicles.at(*spec.mount).dimensions);
  }
}

/// From high above, fog would hide everything. An orthographic view has no eye, and is not veiled.
CameraSpec clear_of_fog(CameraSpec spec, const Site& site) {
  const bool as_built = spec.keys.empty() && !spec.setting.at && !spec.setting.elevation &&
                        !spec.setting.lens.focal_mm() && !spec.backdrop;
  if (built_in_of(spec).looks_down && as_built && is_foggy(site.light)) spec.orthographic = true;
  return spec;
}

Rig choose_place(const CameraSpec& spec, const Scene& scene, Size size) {
  if (!scene.vehicles.empty()) {
    return built_in_rig(spec, scene, size);
  }
  return [view = overview(spec, *scene.site, site_points(*scene.site), {}, 0, size)](double) {
    return view;
  };
}

Rig make_rig(const CameraSpec& spec, const Scene& scene, Size size) {
  if (const Route route = keyed_route(spec)) {
    return directed_rig(spec, spec.avoid ? dolly_route(spec, *scene.site) : route, scene, size);
  }
  Rig chosen = choose_place(spec, scene, size);
  if (spec.keys.empty() && spec.setting.point_looked_at() == nullptr) {
    return chosen;
  }
  CameraSpec aimed = spec;
  if (built_in_of(spec).looks_down && !spec.setting.look_at) {
    aimed.setting.azimuth = spec.setting.azimuth.value_or(pi / 2);
    aimed.setting.elevation = spec.setting.elevation.value_or(-pi / 2);
  }
  return directed_rig(
      aimed, [chosen](double time) { return chosen(time).at; }, scene, size);
}

/// The same view of a picture that is scaled to fit a frame.
Rig reframed(Rig rig, Size picture, Size frame) {
  const double share = static_cast<double>(fitted_size(picture, frame).width) / frame.width;
  return [rig = std::move(rig), share, frame](double time) {
    View view = rig(time);
    view.size = frame;
    view.focal_mm *= share;
    if (view.orthographic_width) {
      *view.orthographic_width /= share;
    }
    return view;
  };
}

/// The vehicles at some instants.
struct PosedVehicles {
  std::vector<Vec3> corners{};
  std::vector<Vec3> centres{};
  double course = 0;  ///< Of the first of them, from the first instant to the last.
};

PosedVehicles posed_vehicles(std::span<const Vehicle> vehicles, std::span<const double> times) {
  PosedVehicles posed;
  for (const Vehicle& vehicle : vehicles) {
    const bool leads = posed.centres.empty();
    for (const double time : times) {
      if (const std::optional<Pose> pose = vehicle.motion.at(time)) {
        std::ranges::copy(corners_of(vehicle.dimensions, *pose), std::back_inserter(posed.corners));
        posed.centres.push_back(pose->position);
        if (leads) {
          const Vec3 travel = pose->position - posed.centres.front();
          const Vec3 ahead = travel.norm() > 1 ? travel : Vec3(pose->rotation.col(0));
          posed.course = std::atan2(ahead.y(), ahead.x());
        }
      }
    }
  }
  return posed;
}

}  // namespace

Camera make_camera(const CameraSpec& spec, const Scene& scene, Size size) {
  const Size picture = spec.backdrop ? spec.backdrop->size : size;
  Camera camera{.name = spec.name};
  if (spec.landmarks.empty()) {
    CameraSpec settled = clear_of_fog(spec, *scene.site);
    sort_keys(settled);
    settle_mount(settled, scene);
    camera.view_at = make_rig(settled, scene, picture);
    if (spec.backdrop && !states_a_place(settled)) {
      camera.notes.push_back(
          located(spec.setting.source,
                  "with no `landmarks` or `at`, this camera does not match its backdrop"));
    }
    if (scene.vehicles.empty() && states_a_place(settled) && !states_an_aim(settled)) {
      camera.notes.push_back(located(
          spec.setting.source,
          fmt::format("camera \"{}\" has no vehicle to follow, so it faces the site's centre. Give "
                      "it `look_at`, or set `output.camera` to pan to see the whole site",
                      spec.name)));
    }
  } else {
    camera = match_landmarks(spec, picture);
  }
  if (spec.backdrop && spec.backdrop->shown != Matched::simulation) camera.backdrop = spec.backdrop;
  if (picture != size) {
    camera.view_at = reframed(std::move(camera.view_at), picture, size);
  }
  return camera;
}

View view_of_instants(const CameraSpec& spec, const Scene& scene, std::span<const double> times,
                      Size size) {
  const CameraSetting& setting = spec.setting;
  const std::size_t* followed = setting.vehicle_looked_at();
  const std::span<const Vehicle> all(scene.vehicles);
  PosedVehicles posed =
      posed_vehicles(followed != nullptr ? all.subspan(*followed, 1) : all, times);
  const bool rides = is_mounted(spec);
  const bool matched = spec.backdrop || !spec.landmarks.empty();
  if (!states_a_place(spec) && !rides && !matched && !posed.centres.empty()) {
    const Vec3* target = setting.point_looked_at();
    // With their mirror images, the corners are centred on the target.
    for (std::size_t i = 0, count = posed.corners.size(); target != nullptr && i < count; ++i) {
      posed.corners.push_back(2 * *target - posed.corners[i]);
    }
    View view = overview(clear_of_fog(spec, *scene.site), *scene.site, posed.corners, posed.centres,
                         posed.course, size);
    if (target != nullptr)
      view.at = *target - direction_of(view.azimuth, view.elevation) * (view.at - *target).norm();
    return view;
  }
  View view = make_camera(spec, scene, size)
                  .view_at(times.empty() ? scene.start() : (times.front() + times.back()) / 2);
  const bool fixed_aim =
      spec.keys.empty() && (setting.azimuth || setting.elevation || setting.point_looked_at());
  if (posed.centres.empty() || matched || (fixed_aim && !rides && !setting.lens.is_automatic())) {
    return view;
  }
  if (rides) {
    view.elevation = std::min(view.elevation, radians(-6));
    view.tilt = 0;
    if (!states_a_lens(spec)) view.focal_mm = normal_focal_mm;
    move_to_fit(view, posed.corners);
    return view;
  }
  if (!fixed_aim) centre_on(view, posed.corners);
  if (!states_a_lens(spec)) {
    constexpr double widest_focal_mm = 14;
    zoom_to_fit(view, posed.corners);
    view.focal_mm = std::max(view.focal_mm, widest_focal_mm);
  }
  return view;
}

}  // namespace crashreel
