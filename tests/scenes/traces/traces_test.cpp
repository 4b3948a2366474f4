#include <gtest/gtest.h>

#include <cmath>
#include <functional>

#include "../vehicles/specimens.hpp"
#include "build_site.hpp"
#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel::testing {
namespace {

// Two seconds at 100 rows a second. `state` gives x, y and yaw.
Tape tape_of(const std::function<Vec3(double)>& state) {
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan)};
  for (int row = 0; row <= 200; ++row) {
    const Vec3 now = state(row / 100.0);
    tape.time.push_back(row / 100.0);
    tape["x"].push_back(now.x());
    tape["y"].push_back(now.y());
    tape["yaw"].push_back(now.z());
  }
  return tape;
}

Vehicle driven(const Tape& tape) {
  return {.dimensions = tape.dimensions, .motion = complete_motion(tape, Ground())};
}

// Broadside along x, slowing at 0.6 g, so that the axles are at y = 1.2 and y = -1.62.
Tape broadside() {
  return tape_of([](double t) { return Vec3(20 * t - 3 * t * t, 0, pi / 2); });
}

Tape cruise() {
  return tape_of([](double t) { return Vec3(15 * t, 0, 0); });
}

bool marked(const Moment& moment, const Vec2& place) {
  return std::ranges::any_of(moment.decals,
                             [&](const Decal& decal) { return contains(decal.polygon, place); });
}

TEST(TyreMarks, AreLaidUnderASlideAsTimePasses) {
  const Scene scene = prepared({driven(broadside())});
  EXPECT_TRUE(moment_at(scene, 0).decals.empty());
  const Moment halfway = moment_at(scene, 1);
  EXPECT_EQ(halfway.decals.size(), 4U);
  EXPECT_TRUE(marked(halfway, {17 + 0.79 - 0.05, 1.2}));
  EXPECT_FALSE(marked(halfway, {17 + 0.79 + 0.05, 1.2}));
  EXPECT_TRUE(marked(halfway, {5, -1.62}));
  EXPECT_FALSE(marked(halfway, {5, 0}));
  EXPECT_TRUE(marked(moment_at(scene, 60), {28, 1.2}));
  EXPECT_LE(halfway.decals[0].polygon.outline.size(), 8U);
}

TEST(TyreMarks, AreLeftByALockedWheelAlone) {
  Tape tape = cruise();
  tape.wheels[2].spin.assign(tape.time.size(), 0);
  const Moment end = moment_at(prepared({driven(tape)}), 2);
  EXPECT_EQ(end.decals.size(), 1U);
  EXPECT_TRUE(marked(end, {10, 1.57 / 2}));
}

TEST(TyreMarks, AreNotLeftInTheAirInATightTurnOrWhenTurnedOff) {
  Tape flying = broadside();
  flying["z"].assign(flying.time.size(), 0.65);
  // The rear axle rolls round a circle of 8 m at 0.45 g, and steer is not recorded.
  const Tape turn = tape_of([](double t) {
    const double yaw = 6 * t / 8;
    return Vec3(8 * std::sin(yaw) + 1.62 * std::cos(yaw), -8 * std::cos(yaw) + 1.62 * std::sin(yaw),
                yaw);
  });
  Vehicle unmarking = driven(broadside());
  unmarking.tyre_marks = false;
  for (const Vehicle& vehicle : {driven(flying), driven(turn), driven(cruise()), unmarking}) {
    EXPECT_TRUE(moment_at(prepared({vehicle}), 2).decals.empty());
  }
}

TEST(TyreMarks, AreNotInventedFromAHeadingThatWasFilledIn) {
  Tape corner = tape_of([](double t) { return Vec3(8 * std::sin(t), -8 * std::cos(t), 0); });
  corner["yaw"].clear();
  EXPECT_TRUE(moment_at(prepared({driven(corner)}), 2).decals.empty());
}

TEST(TyreMarks, AreNotLeftByALaneChangeMadeInOneStep) {
  const Tape fine = tape_of([](double t) { return Vec3(14 * t, t > 1 ? 3.2 : 0, 0); });
  for (const std::size_t stride : {1U, 5U, 10U, 20U}) {
    std::vector<std::size_t> rows;
    for (std::size_t row = 0; row < fine.time.size(); row += stride) rows.push_back(row);
    EXPECT_TRUE(moment_at(prepared({driven(rows_of(fine, rows))}), 2).decals.empty()) << stride;
  }
}

TEST(TyreMarks, OfALongSlideAreUnbroken) {
  Tape tape = cruise();
  for (double& time : tape.time) time *= 10;
  tape.wheels[2].spin.assign(tape.time.size(), 0);
  const Moment end = moment_at(prepared({driven(tape)}), 20);
  for (double x = -1.5; x < 28.3; x += 0.005) ASSERT_TRUE(marked(end, {x, 1.57 / 2})) << x;
}

TEST(Trails, FollowThePathUpToNow) {
  Vehicle vehicle =
      driven(tape_of([](double t) { return Vec3(9 * std::sin(t), -9 * std::cos(t), t); }));
  vehicle.cg_trail = true;
  const std::vector<Polyline> lines = moment_at(prepared({vehicle}), 1.234).polylines;
  ASSERT_EQ(lines.size(), 1U);
  const std::vector<Vec3>& path = lines[0].points;
  EXPECT_LT(path.size(), 40U);
  EXPECT_NEAR(path.back().x(), 9 * std::sin(1.234), 1e-3);
  for (std::size_t i = 1; i < path.size(); ++i) {
    EXPECT_NEAR(in_plan(path[i - 1] + path[i]).norm() / 2, 9, 0.02);
  }
  vehicle.wheel_trails = true;
  EXPECT_EQ(moment_at(prepared({vehicle}), 1).polylines.size(), 5U);
}

std::vector<Vec3> fragments_at(const Scene& scene, double time) {
  std::vector<Vec3> places;
  for (const Placed& part : moment_at(scene, time).meshes) {
    if (part.vehicle < 0) places.emplace_back(part.to_world.translation());
  }
  return places;
}

TEST(Debris, LeavesWithAGaussianSpreadAboutTheVehiclesVelocity) {
  const Scene scene = prepared({driven(cruise())}, {{0, 1, 1000, 2, 7}});
  EXPECT_TRUE(fragments_at(scene, 0.99).empty());
  const std::vector<Vec3> first = fragments_at(scene, 1);
  const std::vector<Vec3> next = fragments_at(scene, 1.005);
  ASSERT_EQ(first.size(), 1000U);
  Vec3 mean = Vec3::Zero();
  double variance = 0;
  for (std::size_t i = 0; i < first.size(); ++i) {
    const Vec3 velocity = (next[i] - first[i]) / 0.005;
    mean += velocity / 1000;
    variance += velocity.y() * velocity.y() / 1000;
  }
  EXPECT_LT((mean - Vec3(15, 0, 0)).norm(), 0.3);
  EXPECT_NEAR(std::sqrt(variance), 2, 0.15);
}

TEST(Debris, BouncesAndComesToRestOnTheGround) {
  const Scene scene = prepared({driven(cruise())}, {{0, 1, 20, 2, 7}});
  bool bounced = false;
  std::array<double, 2> heights{0, 0};
  for (int step = 0; step < 300; ++step) {
    const double height = fragments_at(scene, 1 + step / 100.0)[0].z();
    EXPECT_GE(height, -1e-6);
    bounced = bounced || (heights[1] < heights[0] && height > heights[1] + 1e-3);
    heights = {heights[1], height};
  }
  EXPECT_TRUE(bounced);
  EXPECT_EQ(fragments_at(scene, 9), fragments_at(scene, 99));
  for (const Vec3& place : fragments_at(scene, 9)) EXPECT_NEAR(place.z(), 0, 0.01);
}

// Thrown at 1 s from x = 15, at 15 m/s.
Scene debris_among(const SiteLayout& layout) {
  const auto site = std::make_shared<Site>();
  build_site(*site, layout);
  Scene scene{.site = site, .vehicles = {driven(cruise())}, .debris = {{0, 1, 200, 2, 7}}};
  prepare_scene(scene);
  return scene;
}

SolidSpec block(const Vec2& low, const Vec2& high, double height) {
  return {.outline = {{low}, {{high.x(), low.y()}}, {high}, {{low.x(), high.y()}}},
          .height = height};
}

TEST(Debris, StaysInsideThinWallsEvenWhereTheBodyIsThroughThem) {
  // A corner, with the car's nose 1 m through its far wall.
  const Scene scene = debris_among(
      {.solids = {block({16, -50}, {16.02, 50}, 20), block({-50, 2}, {16.02, 2.02}, 20)}});
  for (double time = 1; time < 6; time += 0.013) {
    for (const Vec3& place : fragments_at(scene, time)) {
      ASSERT_TRUE(place.x() < 16 && place.y() < 2 && place.z() > 0) << time << " s";
    }
  }
  for (const Vec3& place : fragments_at(scene, 6)) EXPECT_NEAR(place.z(), 0, 0.01);
}

TEST(Debris, PassesABarrierOnlyOverItsTop) {
  const Scene scene = debris_among({.barriers = {{.path = {{{19, -50}}, {{19, 50}}}}}});
  std::vector<Vec3> before = fragments_at(scene, 1);
  int passed = 0;
  for (double time = 1; time < 6; time += 0.002) {
    const std::vector<Vec3> after = fragments_at(scene, time);
    for (std::size_t i = 0; i < after.size(); ++i) {
      if (before[i].x() > 19 || after[i].x() <= 19) continue;
      EXPECT_GT(after[i].z(), 0.8);
      ++passed;
    }
    before = after;
  }
  EXPECT_GT(passed, 10);
  EXPECT_LT(passed, 150);
}

TEST(Debris, RestsOnTopOfALowSolid) {
  const Scene scene = debris_among({.solids = {block({-50, -50}, {90, 50}, 0.15)}});
  EXPECT_EQ(fragments_at(scene, 9), fragments_at(scene, 99));
  for (const Vec3& place : fragments_at(scene, 9)) EXPECT_NEAR(place.z(), 0.15, 0.01);
}

TEST(Debris, DependsOnItsSeedAlone) {
  const auto thrown = [](std::uint64_t seed) {
    return fragments_at(prepared({driven(cruise())}, {{0, 1, 50, 2, seed}}), 1.6);
  };
  EXPECT_EQ(thrown(3), thrown(3));
  EXPECT_NE(thrown(3), thrown(4));
}

TEST(Debris, OffTheTapeOrOutOfRangeIsRefused) {
  EXPECT_THROW(prepared({driven(cruise())}, {{0, 5}}), Error);
  EXPECT_THROW(prepared({driven(cruise())}, {{0, 1, 10, std::nan("")}}), Error);
  EXPECT_THROW(prepared({driven(cruise())}, {{0, 1, 1'000'000}}), Error);
}

}  // namespace
}  // namespace crashreel::testing
