#include "crashreel/renderer/cameras/overview.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include "crashreel/renderer/cameras/built_in.hpp"
#include "crashreel/renderer/cameras/framing.hpp"
#include "crashreel/renderer/cameras/viewpoint.hpp"
#include "crashreel/renderer/cameras/visibility.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/terrain/aerial_extent.hpp"

namespace crashreel {
namespace {

Box3 bounds_of_points(std::span<const Vec3> points) {
  Box3 box;
  for (const Vec3& point : points) box.extend(point);
  return box;
}

void add_box_corners(const Box3& box, std::vector<Vec3>& points) {
  for (int corner = 0; corner < 8 && !box.isEmpty(); ++corner) {
    points.push_back(box.corner(static_cast<Box3::CornerType>(corner)));
  }
}

/// The azimuth of the points' length in plan, if they are several times as long as they are wide.
std::optional<double> long_axis_of(std::span<const Vec3> points) {
  Vec2 mean = Vec2::Zero();
  for (const Vec3& point : points) mean += in_plan(point) / static_cast<double>(points.size());
  Eigen::Matrix2d spread = Eigen::Matrix2d::Zero();
  for (const Vec3& point : points) {
    spread += (in_plan(point) - mean) * (in_plan(point) - mean).transpose();
  }
  const double axis = std::atan2(2 * spread(0, 1), spread(0, 0) - spread(1, 1)) / 2;
  Box3 box;
  for (const Vec3& point : points) box.extend(attitude(0, 0, -axis) * point);
  const bool is_long =
      box.sizes().x() > std::max({3 * box.sizes().y(), 10 * box.sizes().z(), 30.0});
  return is_long ? std::optional(axis) : std::nullopt;
}

/// From the side, a long site is a thread. From one end, its near part shows what it is made of.
std::vector<Vec2> angles_along(double axis, const Light& light) {
  std::vector<Vec2> angles;
  for (const double bearing : {166.0, -166.0, 14.0, -14.0}) {
    angles.emplace_back(axis + radians(bearing), radians(9));
  }
  std::ranges::stable_sort(angles, {},
                           [&](const Vec2& each) { return backlight(light, each.x()); });
  return angles;
}

/// (bearing, elevation) of the places that suit a built-in camera, the best first.
std::vector<Vec2> overview_angles(const BuiltInCamera& camera, double course, bool of_site,
                                  const Light& light) {
  const double sunny =
      backlight(light, course + pi / 2) < backlight(light, course - pi / 2) ? 1 : -1;
  if (camera.looks_down) return {{-pi / 2, pi / 2}};
  const auto [bearing, elevation] = of_site ? camera.of_site : camera.of_run;
  if (bearing == 0 || bearing == 180) return {{course + radians(bearing), radians(elevation)}};
  return {{course + sunny * radians(bearing), radians(elevation)},
          {course - sunny * radians(bearing), radians(elevation)}};
}

}  // namespace

std::vector<Vec3> site_points(const Site& site) {
  std::vector<Vec3> points;
  const auto add_ring = [&](const Ring& ring) {
    for (const Vec2& place : ring) {
      const bool adds_little = !points.empty() && (in_plan(points.back()) - place).norm() < 1;
      if (!adds_little) points.push_back(at_height(place, site.ground.height(place)));
    }
  };
  for (const SiteObject& object : site.objects) {
    if (object.parts.empty()) add_box_corners(object.bounds, points);
    for (const Placed& part : object.parts) add_box_corners(part.bounds(), points);
  }
  // Paint and surveys often run on far beyond the objects, which would then be too small to see.
  const bool objects_suffice =
      site.road_bounds.isEmpty() && !points.empty() && bounds_of_points(points).sizes().norm() > 30;
  for (const Polyline& polyline : site.polylines) {
    points.insert(points.end(), polyline.points.begin(), polyline.points.end());
  }
  if (objects_suffice) return points;
  for (const Decal& decal : site.decals) add_ring(decal.polygon.outline);
  for (const Zone& zone : site.zones) add_ring(zone.polygon.outline);
  if ((site.ground_shown && !site.ground_from_roads) || points.empty()) {
    add_box_corners(site.ground.bounds(), points);
  }
  for (const auto& cloud : site.clouds) {
    // A few stray points in the air are no part of what stands there.
    const auto top = [](const CloudBlock& block) {
      return block.size() < 8 ? -HUGE_VAL : block.bounds.max().z();
    };
    const auto highest = std::ranges::max_element(cloud->blocks(), {}, top);
    if (cloud->size() > 0 && top(*highest) > -HUGE_VAL) add_box_corners(highest->bounds, points);
  }
  if (site.aerial && points.empty()) {
    const Box2 shown = extent_of(*site.aerial);
    add_box_corners({at_height(shown.min(), 0), at_height(shown.max(), 0)}, points);
  }
  // A lone pole, or nothing at all, still gets a picture of some width.
  const Vec3 first = points.empty() ? Vec3(0, 0, site.ground.height({0, 0})) : points.front();
  if (std::ranges::all_of(points,
                          [&](const Vec3& point) { return (point - first).norm() < 0.1; })) {
    add_box_corners({first - Vec3(10, 10, 0), first + Vec3(10, 10, 0)}, points);
  }
  return points;
}

Vec3 site_centre(const Site& site) { return bounds_of_points(site_points(site)).center(); }

std::vector<Vec3> points_of_interest(const Scene& scene) {
  if (scene.vehicles.empty()) {
    return site_points(*scene.site);
  }
  std::vector<Vec3> points;
  for (const Vehicle& vehicle : scene.vehicles) {
    const Instants times = instants(vehicle.motion.start(), vehicle.motion.end(), 0.1, 100);
    for (std::size_t index = 0; index < times.count; ++index) {
      const auto corners = corners_of(vehicle.dimensions, vehicle.motion.nearest(times[index]));
      points.insert(points.end(), corners.begin(), corners.end());
    }
  }
  return points;
}

View overview(const CameraSpec& spec, const Site& site, std::span<const Vec3> points,
              std::span<const Vec3> marks, double course, Size size) {
  const CameraSetting& setting = spec.setting;
  const BuiltInCamera& camera = built_in_of(spec);
  const Sight sight(site);
  const std::optional<double> axis =
      marks.empty() && camera.suits_the_scene ? long_axis_of(points) : std::nullopt;
  const std::vector<Vec2> choices =
      axis ? angles_along(*axis, site.light)
           : overview_angles(camera, course, marks.empty(), site.light);
  // With no vehicle to keep in sight, the land should not hide the site from a low view.
  std::vector<Vec3> samples;
  for (std::size_t index = 0; marks.empty() && index < points.size();
       index += points.size() / 60 + 1) {
    const Vec2 place = in_plan(points[index]);
    samples.push_back(
        at_height(place, std::max(points[index].z(), site.ground.height(place)) + 0.5));
  }
  const auto hidden_share = [&](const Vec3& place) {
    const auto hidden =
        std::ranges::count_if(marks, [&](const Vec3& mark) { return !sight.clear(place, mark); }) +
        std::ranges::count_if(samples, [&](const Vec3& mark) {
          return site.ground_shown && site.ground.first_hit(place, mark).has_value();
        });
    return static_cast<double>(hidden) / static_cast<double>(marks.size() + samples.size() + 1);
  };
  View best;
  double least = std::numeric_limits<double>::infinity();
  for (const double lift : {0.0, 0.1, 0.2, 0.35, 0.55, 0.8, 1.0}) {
    for (const Vec2& angles : choices) {
      View view{.azimuth = setting.azimuth.value_or(std::remainder(angles.x() + pi, 2 * pi)),
                .elevation = setting.elevation.value_or(-angles.y() - lift * (pi / 2 - angles.y())),
                .tilt = setting.tilt.value_or(0),
                .focal_mm = setting.lens.focal_mm().value_or(camera.overview_focal_mm),
                .orthographic_width = spec.orthographic ? std::optional(1.0) : std::nullopt,
                .size = size};
      move_to_fit(view, points);
      if (spec.orthographic && setting.lens.width()) {
        view.orthographic_width = setting.lens.width();
      }
      const double cost = (has_room(site, view.at) ? 0 : 10) + lift +
                          (marks.empty() ? 3 : 6) * hidden_share(view.at);
      if (cost < least) {
        least = cost;
        best = view;
      }
    }
  }
  return best;
}

}  // namespace crashreel
