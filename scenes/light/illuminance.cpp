#include "crashreel/scenes/light/illuminance.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/events/opaque_body.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/roadside/street_lamps.hpp"
#include "crashreel/scenes/vehicles/lamps.hpp"

namespace crashreel {
namespace {

constexpr double distance_to_sky = 5000;
// What is this near a lamp is taken to be its own housing.
constexpr double housing_radius = 0.3;
// A place this little under the ground is meant to be on it, with its height rounded.
constexpr double rounded_height = 0.25;

Site without_lamp_posts(Site site) {
  std::erase_if(site.objects, is_lamp_post);
  return site;
}

bool part_blocks(const Placed& part, const Vec3& from, const Vec3& to) {
  const Transform from_world = part.to_world.inverse();
  const Vec3 start = from_world * from;
  const Vec3 end = from_world * to;
  const Mesh& mesh = part.mesh->within(0.02);
  return line_meets_box(mesh.bounds, start, end) &&
         std::ranges::any_of(mesh.triangles, [&](const Triangle& triangle) {
           const auto [a, b, c] = triangle;
           return crossing_of({mesh.points[a], mesh.points[b], mesh.points[c]}, start, end)
               .has_value();
         });
}

class LightMeter {
 public:
  LightMeter(const Scene& scene, double time)
      : time_(time),
        site_(without_lamp_posts(*scene.site)),
        sight_(site_),
        day_(daylight_of(site_.light)),
        moment_(moment_at(scene, time)) {
    std::erase_if(moment_.meshes, [&](const Placed& part) {
      return part.vehicle < 0 ||
             !takes_part_in_light(scene.vehicles[static_cast<std::size_t>(part.vehicle)]);
    });
    moment_.lamps.insert(moment_.lamps.end(), site_.lamps.begin(), site_.lamps.end());
  }

  [[nodiscard]] Illuminance at(const Vec3& place) const {
    const double depth = site_.ground_shown ? site_.ground.height(in_plan(place)) - place.z() : -1;
    if (depth > rounded_height) return {.underground = true};
    // Rays start just clear of whatever the place lies on.
    const Vec3 start = place + Vec3(0, 0, std::max(depth, 0.0) + 0.002);
    Illuminance light{.sky = day_.level_sky_lux * open_share_of_sky(start)};
    if (clear(start, start + distance_to_sky * site_.light.sun.cast<double>())) {
      light.sun = day_.level_sun_lux;
    }
    for (const Lamp& lamp : moment_.lamps) {
      const Vec3 step = lamp.to_world.translation() - place;
      if (step.z() <= 1e-9) continue;
      const double distance = step.norm();
      const Vec3 toward = step / distance;
      const double lux = candelas_toward(lamp, -toward) * toward.z() / (distance * distance) *
                         std::exp(-day_.extinction * distance);
      if (lux == 0) continue;
      if (distance > housing_radius &&
          !clear(start, place + step - housing_radius * toward, lamp.vehicle)) {
        continue;
      }
      (lamp.vehicle < 0 ? light.lamps : light.vehicles) += lux;
      if (is_assumed(lamp)) light.assumed += lux;
    }
    return light;
  }

 private:
  [[nodiscard]] bool clear(const Vec3& from, const Vec3& to, int ignored_vehicle = -1) const {
    return sight_.clear(from, to, time_) &&
           std::ranges::none_of(moment_.meshes, [&](const Placed& part) {
             return part.vehicle != ignored_vehicle && part_blocks(part, from, to);
           });
  }

  // Points spread evenly on a disc, and lifted to the dome, each stand for equal light.
  [[nodiscard]] double open_share_of_sky(const Vec3& place) const {
    constexpr int rays = 1024;
    const double golden_angle = pi * (3 - std::sqrt(5.0));
    int open = 0;
    for (int i = 0; i < rays; ++i) {
      const double area = (i + 0.5) / rays;
      const Vec2 level = Eigen::Rotation2Dd(i * golden_angle) * Vec2(std::sqrt(area), 0);
      if (clear(place, place + distance_to_sky * at_height(level, std::sqrt(1 - area)))) ++open;
    }
    return static_cast<double>(open) / rays;
  }

  double time_;
  Site site_;
  Sight sight_;
  Daylight day_;
  Moment moment_;
};

}  // namespace

std::vector<Illuminance> illuminance_at(const Scene& scene, double time,
                                        std::span<const Vec3> places) {
  if (places.empty()) return {};
  const LightMeter meter(scene, time);
  std::vector<Illuminance> results;
  for (const Vec3& place : places) results.push_back(meter.at(place));
  return results;
}

}  // namespace crashreel
