#pragma once

// Scenes made from formulas, and measures of what a view shows of them.

#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "build_site.hpp"
#include "crashreel/renderer/cameras/camera.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel::testing {

inline constexpr Size test_size{640, 360};

/// `path` gives the centre of gravity's place, less its height at rest. It faces the way it goes.
inline Vehicle driven(const std::function<Vec3(double)>& path, double from, double to,
                      VehicleType type = VehicleType::sedan, double step = 0.02) {
  const Dimensions dimensions = typical_dimensions(type);
  std::vector<MotionRow> rows;
  for (int row = 0; row <= std::lround((to - from) / step); ++row) {
    const double time = from + row * step;
    const Vec3 ahead = path(time + 1e-3) - path(time);
    rows.push_back({.time = time,
                    .position = path(time) + Vec3(0, 0, dimensions.ride_height()),
                    .yaw = std::atan2(ahead.y(), ahead.x())});
  }
  return {.name = "car", .dimensions = dimensions, .motion = Motion(dimensions, rows)};
}

inline Scene straight_run(double speed = 20, double seconds = 5) {
  return {.vehicles = {driven([=](double time) { return Vec3(speed * time, 0, 0); }, 0, seconds)}};
}

inline SolidSpec building(const Vec2& low, const Vec2& high, double height = 12) {
  return {.outline = {{low}, {{high.x(), low.y()}}, {high}, {{low.x(), high.y()}}},
          .height = height};
}

inline std::shared_ptr<Site> site_of(const SiteLayout& layout, const Ground& ground = Ground()) {
  const auto site = std::make_shared<Site>(Site{.ground = ground});
  build_site(*site, layout);
  return site;
}

inline Ground ground_of(const std::function<double(double, double)>& height, int reach, int step) {
  std::vector<Vec3> points;
  for (int x = -reach; x <= reach; x += step) {
    for (int y = -reach; y <= reach; y += step) points.emplace_back(x, y, height(x, y));
  }
  return Ground(delaunay(points));
}

inline Vec2 pixel_in(const View& view, const Vec3& world) {
  const Projection projection(view);
  return projection.to_picture(projection.to_camera(world));
}

inline bool is_in_frame(const View& view, const Vec3& world) {
  return Projection(view).to_camera(world).z() > near_depth &&
         Box2(Vec2::Zero(), Vec2(view.size.width, view.size.height))
             .contains(pixel_in(view, world));
}

inline bool is_whole(const View& view, const Vehicle& vehicle, double time) {
  const Dimensions& size = vehicle.dimensions;
  const Transform to_world = vehicle.motion.nearest(time).to_world();
  for (const double x : {size.rear(), size.front()}) {
    for (const double y : {-size.width / 2, size.width / 2}) {
      for (const double z : {0.0, size.height}) {
        if (!is_in_frame(view, to_world * Vec3(x, y, z - size.ride_height()))) return false;
      }
    }
  }
  return true;
}

inline double uniform(std::mt19937& random, double low, double high) {
  return std::uniform_real_distribution(low, high)(random);
}

inline void expect_refusal(const CameraSpec& spec, const Scene& scene, const std::string& words) {
  EXPECT_THAT([&] { make_camera(spec, scene, test_size); },
              ::testing::ThrowsMessage<Error>(::testing::HasSubstr(words)));
}

}  // namespace crashreel::testing
