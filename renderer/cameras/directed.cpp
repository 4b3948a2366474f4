#include "crashreel/renderer/cameras/directed.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <memory>

#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/renderer/cameras/keyed.hpp"
#include "crashreel/renderer/cameras/overview.hpp"
#include "crashreel/renderer/cameras/subject.hpp"

namespace crashreel {
namespace {

/// The keys for one property, such as the place or the lens. A key that omits the property takes it
/// from the camera's own setting, and is skipped if that omits it too.
struct KeyedProperty {
  std::vector<double> times{};
  std::vector<CameraSetting> settings{};

  /// `value_of(setting)` may change with time, as the place of a vehicle does.
  template <class Function>
  [[nodiscard]] Vec3 at(double time, Function value_of) const {
    const KeyRange range = keys_around(times, time);
    std::array<Vec3, 4> values;
    for (std::size_t index = 0; index < range.count; ++index) {
      values[index] = value_of(settings[range.first + index]);
    }
    return between_keys(std::span(times).subspan(range.first, range.count),
                        std::span(values).first(range.count), time);
  }
};

template <class Predicate>
KeyedProperty keyed_property(const CameraSpec& spec, Predicate states) {
  KeyedProperty property;
  for (const CameraKey& key : spec.keys) {
    if (states(key.setting) || states(spec.setting)) {
      property.times.push_back(key.time);
      property.settings.push_back(states(key.setting) ? key.setting : spec.setting);
    }
  }
  if (spec.keys.empty() && states(spec.setting)) {
    property = {{0}, {spec.setting}};
  }
  return property;
}

/// A vehicle through every stretch of its tape.
struct Followed {
  std::vector<Shot> shots{};
  std::vector<Subject> subjects{};

  [[nodiscard]] const Subject& at(double time) const { return subjects[shot_at(shots, time)]; }
};

Followed follow(const Scene& scene, std::size_t vehicle) {
  Followed followed{.shots = shots_of(scene, vehicle)};
  for (const Shot& shot : followed.shots) {
    followed.subjects.emplace_back(scene, shot);
  }
  return followed;
}

/// Fills in an angle that a key leaves out, and takes each turn the shorter way round, unless it is
/// written as a whole turn or more.
void settle_angles(KeyedProperty& property, std::optional<double> CameraSetting::*angle,
                   const CameraSetting& own) {
  const auto stated =
      std::ranges::find_if(property.settings, [&](auto& key) { return (key.*angle).has_value(); });
  double written = stated != property.settings.end() ? *((*stated).*angle) : 0;
  double reached = written;
  for (CameraSetting& key : property.settings) {
    const double value = (key.*angle).value_or((own.*angle).value_or(written));
    const double turn = value - written;
    const bool literal = std::abs(turn) < pi + 1e-9 || std::abs(turn) > 2 * pi - 1e-9;
    reached += literal ? turn : std::remainder(turn, 2 * pi);
    written = value;
    key.*angle = reached;
  }
}

class KeyedCamera {
 public:
  KeyedCamera(const CameraSpec& spec, Route route, const Scene& scene, Size size);

  View operator()(double time) const;

 private:
  [[nodiscard]] Transform mount_at(double time) const;
  [[nodiscard]] Vec3 target_of(const CameraSetting& setting, double time) const;
  /// The vehicle that the keys on both sides of this time look at.
  [[nodiscard]] const Subject* subject_at(double time) const;
  void aim(View& view, double time) const;
  /// Returns whether the zoom is wholly automatic at this time.
  bool zoom(View& view, double time) const;
  void check_targets(const std::string& name) const;

  const Scene* scene_;
  Size size_;
  Route route_;
  std::optional<std::size_t> mount_;
  bool orthographic_;
  KeyedProperty aims_;
  KeyedProperty tilts_;
  KeyedProperty zooms_;
  std::map<std::size_t, Followed> followed_;
  std::vector<Vec3> everything_;  ///< What an automatic zoom holds when it follows nothing.
};

KeyedCamera::KeyedCamera(const CameraSpec& spec, Route route, const Scene& scene, Size size)
    : scene_(&scene),
      size_(size),
      route_(std::move(route)),
      mount_(spec.mount),
      orthographic_(spec.orthographic),
      aims_(keyed_property(spec, [](auto& s) { return s.is_aimed(); })),
      tilts_(keyed_property(spec, [](auto& s) { return s.tilt.has_value(); })),
      zooms_(keyed_property(spec, [&](auto& s) {
        return s.lens.is_automatic() || s.lens.fixed_value(spec.orthographic);
      })) {
  if (aims_.times.empty()) {
    CameraSetting aim{.source = spec.setting.source};
    if (!mount_) {
      aim.look_at =
          scene.vehicles.empty() ? Target(site_centre(*scene.site)) : Target(lead_vehicle(scene));
    }
    aims_ = {{0}, {aim}};
  }
  settle_angles(aims_, &CameraSetting::azimuth, spec.setting);
  settle_angles(aims_, &CameraSetting::elevation, spec.setting);
  settle_angles(tilts_, &CameraSetting::tilt, spec.setting);
  for (const CameraSetting& setting : aims_.settings) {
    const std::size_t* const vehicle = setting.vehicle_looked_at();
    if (vehicle != nullptr && !followed_.contains(*vehicle)) {
      followed_.emplace(*vehicle, follow(scene, *vehicle));
    }
  }
  if (zooms_.times.empty()) {
    const bool zooms = orthographic_ || !followed_.empty();
    zooms_ = {{0}, {{.lens = zooms ? Lens::automatic() : Lens()}}};
  }
  if (std::ranges::any_of(zooms_.settings, &Lens::is_automatic, &CameraSetting::lens) &&
      !std::ranges::all_of(aims_.settings, &CameraSetting::vehicle_looked_at)) {
    everything_ = points_of_interest(scene);
  }
  check_targets(spec.name);
}

Transform KeyedCamera::mount_at(double time) const {
  return mount_ ? scene_->vehicles.at(*mount_).motion.nearest(time).to_world()
                : Transform::Identity();
}

Vec3 KeyedCamera::target_of(const CameraSetting& setting, double time) const {
  const std::size_t* const vehicle = setting.vehicle_looked_at();
  if (vehicle == nullptr) {
    return std::get<Vec3>(*setting.look_at);
  }
  const Subject& subject = followed_.at(*vehicle).at(time);
  return *vehicle == mount_ ? subject.pose(time).position : subject.centre(time);
}

const Subject* KeyedCamera::subject_at(double time) const {
  const std::vector<double>& times = aims_.times;
  const auto before = std::ranges::upper_bound(times.begin() + 1, times.end(), time) - 1;
  const auto after = std::ranges::lower_bound(times.begin(), times.end() - 1, time);
  const auto vehicle_at = [&](auto key) {
    return aims_.settings[static_cast<std::size_t>(key - times.begin())].vehicle_looked_at();
  };
  const std::size_t* const first = vehicle_at(before);
  const std::size_t* const second = vehicle_at(after);
  if (first == nullptr || second == nullptr || *first != *second) {
    return nullptr;
  }
  return &followed_.at(*first).at(time);
}

void KeyedCamera::aim(View& view, double time) const {
  const Transform to_world = mount_at(time);
  const Transform to_mount = to_world.inverse();
  view.at = route_(time);
  if (std::ranges::all_of(aims_.settings, [](auto& key) { return key.look_at.has_value(); })) {
    aim_at(view, to_mount * aims_.at(time, [&](auto& key) { return target_of(key, time); }));
  } else {
    std::optional<double> previous;
    double unwound = 0;  // What has been added to azimuths to keep them beside a target's.
    const Vec3 angles = aims_.at(time, [&](const CameraSetting& key) {
      View turned{.at = view.at, .azimuth = *key.azimuth + unwound, .elevation = *key.elevation};
      if (key.look_at) {
        aim_at(turned, to_mount * target_of(key, time));
        const double beside = previous.value_or(*key.azimuth);
        turned.azimuth = beside + std::remainder(turned.azimuth - beside, 2 * pi);
        unwound = 2 * pi * std::round((turned.azimuth - *key.azimuth) / (2 * pi));
      }
      previous = turned.azimuth;
      return Vec3(turned.azimuth, turned.elevation, 0);
    });
    view.azimuth = angles.x();
    view.elevation = angles.y();
  }
  if (!tilts_.times.empty()) {
    view.tilt = tilts_.at(time, [](auto& key) { return Vec3(*key.tilt, 0, 0); }).x();
  }
  if (mount_) {
    orient(view, Projection(view).rotation * to_mount.linear());
    view.at = to_world * view.at;
  }
}

bool KeyedCamera::zoom(View& view, double time) const {
  if (orthographic_) {
    view.orthographic_width = 1;
  }
  const auto lens_of = [&](const View& zoomed) {
    return zoomed.orthographic_width.value_or(zoomed.focal_mm);
  };
  const auto automatic = [&](const CameraSetting& aim) {
    View zoomed = view;
    if (const std::size_t* const vehicle = aim.vehicle_looked_at()) {
      const Subject& subject = followed_.at(*vehicle).at(time);
      zoom_to(zoomed, reach_for(subject.dimensions(), subject.radius(), size_),
              (target_of(aim, time) - view.at).norm());
    } else {
      zoom_to_fit(zoomed, everything_);
    }
    return Vec3(std::log(lens_of(zoomed)), 0, 0);
  };
  // A zoom looks steady when the logarithm of the focal length changes steadily.
  const Vec3 blend = zooms_.at(time, [&](const CameraSetting& key) {
    const double stated = key.lens.fixed_value(orthographic_).value_or(normal_focal_mm);
    return key.lens.is_automatic() ? Vec3(aims_.at(time, automatic).x(), 1, 0)
                                   : Vec3(std::log(stated), 0, stated);
  });
  const bool at_a_stated_value = blend.z() > 0 && std::log(blend.z()) == blend.x();
  (orthographic_ ? *view.orthographic_width : view.focal_mm) =
      at_a_stated_value ? blend.z() : std::exp(blend.x());
  return blend.y() == 1;
}

View KeyedCamera::operator()(double time) const {
  View view{.size = size_};
  aim(view, time);
  const bool automatic = zoom(view, time);
  if (const Subject* const subject = subject_at(time);
      subject != nullptr && subject->shot().vehicle != mount_) {
    keep_whole(view, subject->corners(time), automatic);
  }
  return view;
}

void KeyedCamera::check_targets(const std::string& name) const {
  for (std::size_t key = 0; key < aims_.times.size(); ++key) {
    const CameraSetting& setting = aims_.settings[key];
    if (!setting.look_at) {
      continue;
    }
    const bool keyed = aims_.times.size() > 1;
    for (const double time :
         keyed ? std::vector{aims_.times[key]} : std::vector{scene_->start(), scene_->end()}) {
      const std::size_t* const vehicle = setting.vehicle_looked_at();
      const Vec3 target = vehicle != nullptr
                              ? scene_->vehicles[*vehicle].motion.nearest(time).position
                              : target_of(setting, time);
      if ((mount_at(time) * route_(time) - target).norm() < 1e-3) {
        throw Error(
            setting.source,
            fmt::format("camera \"{}\" is at the point that it looks at{}", name,
                        keyed || vehicle != nullptr ? fmt::format(", at {:g} s", time) : ""),
            "Move `at` away from `look_at`, or aim with `azimuth` and `elevation`.");
      }
    }
  }
}

}  // namespace

Rig directed_rig(const CameraSpec& spec, const Route& route, const Scene& scene, Size size) {
  return [camera = std::make_shared<const KeyedCamera>(spec, route, scene, size)](double time) {
    return (*camera)(time);
  };
}

Route keyed_route(const CameraSpec& spec) {
  const KeyedProperty places =
      keyed_property(spec, [](auto& setting) { return setting.at.has_value(); });
  if (places.times.empty()) {
    return {};
  }
  return [places](double time) { return places.at(time, [](auto& key) { return *key.at; }); };
}

}  // namespace crashreel
