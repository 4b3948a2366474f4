#include <algorithm>

#include "crashreel/formats/decks/deck.hpp"
#include "staging.hpp"
#include "support.hpp"

namespace crashreel::testing {
namespace {

Rig default_rig(const Scene& scene) { return make_camera({}, scene, test_size).view_at; }

TEST(DefaultCamera, SeesALongLaneChangeFromOneSide) {
  const auto path = [](double time) { return Vec3(33 * time, 1.8 * std::tanh(time - 3), 0); };
  const Scene scene{.vehicles = {driven(path, 0, 6)}};
  const Rig rig = default_rig(scene);
  for (double time = 0; time <= 6; time += 0.2) {
    EXPECT_LT(std::abs(rig(time).azimuth - rig(0).azimuth), radians(5)) << time;
    EXPECT_TRUE(is_whole(rig(time), scene.vehicles[0], time)) << time;
  }
}

TEST(DefaultCamera, StaysBehindADriveRoundANetworksCorner) {
  const auto path = [](double time) {
    const double along = 10 * (time - 8);
    return Vec3((along - std::hypot(along, 8)) / 2, (along + std::hypot(along, 8)) / 2, 0);
  };
  Scene scene = load_deck({project_file("examples/networks/crossroads.xodr")}).scene;
  scene.vehicles = {driven(path, 0, 16)};
  const Rig rig = default_rig(scene);
  for (double time = 0; time <= 16; ++time) {
    const Vec3 offset = rig(time).at - path(time);
    EXPECT_LT(offset.norm(), 20) << time;
    EXPECT_LT(offset.dot(path(time + 0.1) - path(time)), 0) << time;
  }
}

TEST(DefaultCamera, StandsOnTheSideOfABusThatItsCyclistIsOn) {
  for (const double side : {-2.2, 2.2}) {
    const auto along = [](double y) { return [y](double time) { return Vec3(5 * time, y, 0); }; };
    const Scene scene{.vehicles = {driven(along(0), 0, 5, VehicleType::bus),
                                   driven(along(side), 0, 5, VehicleType::cyclist)}};
    EXPECT_GT(default_rig(scene)(2).at.y() * side, 0);
  }
}

TEST(DefaultCamera, KeepsWhoeverIsHitInViewRatherThanAGhost) {
  const Scene scene = load_deck({project_file("examples/decks/pedestrian.toml")}).scene;
  const Rig rig = default_rig(scene);
  for (double time = 0; time <= 2.8; time += 0.4) {
    EXPECT_TRUE(is_in_frame(rig(time), scene.vehicles[1].motion.nearest(time).position)) << time;
  }
}

TEST(DefaultCamera, TakesInAWhatIfWhereThereIsRoom) {
  const Scene scene = load_deck({project_file("tests/reference/decks/what-if.toml")}).scene;
  const View view = default_rig(scene)(0.5);
  for (const Vehicle& vehicle : scene.vehicles) {
    EXPECT_TRUE(is_in_frame(view, vehicle.motion.nearest(0.5).position)) << vehicle.name;
  }
}

Vehicle in_lane(const Vec2& start, double from, double to) {
  return driven([=](double time) { return Vec3(start.x() + 20 * time, start.y(), 0); }, from, to,
                VehicleType::sedan, 0.1);
}

std::ptrdiff_t vehicles_in_view(const Scene& scene, const View& view, double time) {
  return std::ranges::count_if(scene.vehicles, [&](const Vehicle& vehicle) {
    return vehicle.motion.at(time) && is_whole(view, vehicle, time);
  });
}

TEST(DefaultCamera, ShowsTheTrafficAroundTheFirstVehicle) {
  Scene scene;
  for (const Vec2& start : {Vec2(0, 0), {25, 0}, {12, 3.5}, {50, -3.5}, {70, 3.5}}) {
    scene.vehicles.push_back(in_lane(start, 0, 8));
  }
  const Rig rig = default_rig(scene);
  for (double time = 0; time <= 8; ++time) EXPECT_EQ(vehicles_in_view(scene, rig(time), time), 5);
}

TEST(DefaultCamera, LeavesALoneVehicleForTheTrafficWhereVehiclesComeAndGo) {
  Scene scene{.vehicles = {in_lane({0, 900}, 0, 25)}};
  for (int car = 0; car < 4; ++car) scene.vehicles.push_back(in_lane({12 * car, 0}, 0, 30));
  const Rig rig = default_rig(scene);
  for (double time = 0; time <= 30; time += 3) {
    EXPECT_GE(vehicles_in_view(scene, rig(time), time), 3) << time;
  }
}

TEST(DefaultCamera, ShowsALoneBarrierLargeEnoughToRead) {
  const Deck deck = load_deck({project_file("examples/decks/barrier.toml")});
  for (const CameraSpec& spec : {deck.cameras.at(0), CameraSpec{}}) {
    const View view = make_camera(spec, deck.scene, test_size).view_at(0);
    double tallest = 0;
    for (double x = 0; x <= 120; x += 2) {
      if (!is_in_frame(view, {x, -5, 0.81})) continue;
      tallest = std::max(tallest, (pixel_in(view, {x, -5, 0}) - pixel_in(view, {x, -5, 0.81})).y());
    }
    EXPECT_GT(tallest, 15) << spec.name;
  }
}

TEST(DefaultCamera, StaysNearEnoughToSeeThroughFog) {
  Scene scene = straight_run(12, 6);
  constexpr double visibility = 40;
  scene.site = std::make_shared<Site>(Site{.light = {.visibility = visibility}});
  for (const char* name : {"pan", "chase", "side", "front"}) {
    const Rig rig = make_camera({.built_in = name}, scene, test_size).view_at;
    for (double time = 0; time <= 6; time += 0.5) {
      const double distance =
          (rig(time).at - scene.vehicles[0].motion.nearest(time).position).norm();
      EXPECT_GT(std::pow(0.05, distance / visibility), 0.3) << name << " at " << time;
    }
  }
  EXPECT_TRUE(
      make_camera({.built_in = "overhead"}, scene, test_size).view_at(1).orthographic_width);
}

TEST(DefaultCamera, FollowsTheRealVehicleThoughItsCopyComesFirst) {
  const Scene scene = load_deck({}, {}, {}, {R"(
    units = "m"
    [[vehicle]]
    copy_of = "car"
    retime = { speed_limit = "10 km/h" }
    [[vehicle]]
    name = "car"
    path = [[0, 0], [120, 0]]
    speeds = [[0, 20], [6, 20]])"})
                          .scene;
  ASSERT_TRUE(scene.vehicles[0].ghost);
  const Rig rig = make_camera({.built_in = "chase"}, scene, test_size).view_at;
  EXPECT_LT((rig(5).at - scene.vehicles[1].motion.nearest(5).position).norm(), 20);
}

TEST(PavedPad, LiesUnderALoneTapeWithItsGridAtRoundPlaces) {
  const auto tape = project_file("examples/runs/skid.tape");
  const Scene scene = load_deck({tape}).scene;
  const Site& site = *scene.site;
  ASSERT_EQ(site.grid_spacing, 5);
  for (const double time : {scene.start(), scene.end()}) {
    EXPECT_TRUE(
        contains(site.pad[0].polygon, in_plan(scene.vehicles[0].motion.nearest(time).position)));
  }
  for (const Decal& line : std::span(site.pad).subspan(1)) {
    const Vec2 middle = (line.polygon.outline[0] + line.polygon.outline[2]) / 2;
    EXPECT_NEAR(std::remainder(middle.x(), 5) * std::remainder(middle.y(), 5), 0, 1e-9);
  }
  EXPECT_TRUE(load_deck({tape}, {{"terrain.color", "white"}}).scene.site->pad.empty());
  EXPECT_TRUE(load_deck({project_file("examples/runs/rollover.tape")}).scene.site->pad.empty());
  EXPECT_TRUE(load_deck({project_file("examples/decks/skid.toml")}).scene.site->pad.empty());
}

}  // namespace
}  // namespace crashreel::testing
