// Motions given by formulae, whose events have exact answers.

#include "crashreel/scenes/events/events.hpp"

#include <gmock/gmock.h>

#include <cmath>

#include "build_site.hpp"
#include "formula_runs.hpp"

namespace crashreel {
namespace {

using namespace formula_runs;
using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Scene two_hops() {
  return staged({driven("car", 4, 0.01, [](double time) {
    const auto hop = [&](double start) {
      return std::max(4 * (time - start) * (start + 1 - time), 0.0);
    };
    const double judder = 0.04 * std::pow(std::sin(40 * time), 2);
    return MotionRow{.position = {10 * time, 0, time < 0.8 ? judder : hop(1) + hop(2.5)}};
  })});
}

TEST(Events, FlightsAreFoundBetweenRowsAndJudderIsNot) {
  const double to_2_cm = (1 - std::sqrt(1 - 0.02)) / 2;
  const Scene scene = two_hops();
  EXPECT_THAT(times_of(scene, EventKind::airborne),
              ElementsAre(DoubleNear(1 + to_2_cm, 2e-3), DoubleNear(2.5 + to_2_cm, 2e-3)));
  EXPECT_THAT(times_of(scene, EventKind::landing),
              ElementsAre(DoubleNear(2 - to_2_cm, 2e-3), DoubleNear(3.5 - to_2_cm, 2e-3)));
  EXPECT_EQ(find_events(scene).size(), 4U);
}

TEST(Events, AVehicleThatIsLaidOnTheGroundDoesNotFlyOverACrest) {
  std::vector<Vec3> points;
  for (int x = -10; x <= 130; x += 2) {
    for (const double y : {-10, 10}) points.emplace_back(x, y, -3 * std::abs(std::sin(x / 6.0)));
  }
  const Ground ground(delaunay(points));
  const Tape tape = plan_tape("car", 4, 0.25, [](double time) { return Vec2(30 * time, 0); });
  const Scene scene = staged({{"car", sedan(), complete_motion(tape, ground)}}, {}, ground);
  EXPECT_THAT(times_of(scene, EventKind::airborne), IsEmpty());
}

TEST(Events, ClearanceIsAlongTheNormal) {
  Site site;
  build_site(site, {.ramps = {{.path = {{{-20, 0}}, {{20, 0}}}, .heights = {1, 31}}}});
  const Mat3 slope = attitude(0, -std::atan(0.75), 0);
  const Vec3 centre = Vec3(0, 0, 16) + slope.col(2) * (sedan().ride_height() + 0.3);
  EXPECT_THAT(wheel_clearances(site, sedan(), make_pose(sedan(), centre, slope), 0),
              ::testing::Each(DoubleNear(0.3, 1e-9)));
}

TEST(Events, RockingOnOneSideIsOneRollover) {
  const Scene scene = staged({driven("car", 4, 0.02, [](double time) {
    return MotionRow{.position = {0, 0, 2},
                     .roll = time < 1.7 ? time : 1.6 + 0.1 * std::cos(9 * (time - 1.7))};
  })});
  EXPECT_THAT(times_of(scene, EventKind::rollover), ElementsAre(DoubleNear(pi / 2, 1e-4)));
}

TEST(Events, ARoofMeetsTheGround) {
  const Scene scene = staged({driven("car", 3, 0.1, [](double time) {
    return MotionRow{.position = {0, 0, 3 - time}, .roll = pi};
  })});
  const double drop = 3 + 2 * sedan().ride_height() - sedan().height;
  EXPECT_THAT(times_of(scene, EventKind::body_contact), ElementsAre(DoubleNear(drop, 0.02)));
}

TEST(Events, RestIsAStopAndNotAReversal) {
  const auto braking = [](double time) {
    return MotionRow{.position = {8 * time - 2 * time * time, 0, 0}};
  };
  const auto stopping = [&](double time) { return braking(std::min(time, 2.0)); };
  EXPECT_THAT(times_of(staged({driven("car", 4, 0.01, stopping)}), EventKind::rest),
              ElementsAre(DoubleNear(1.975, 2e-3)));
  EXPECT_THAT(find_events(staged({driven("car", 4, 0.01, braking)})), IsEmpty());
  EXPECT_THAT(find_events(staged({cruising("parked", Vec3::Zero(), Vec3::Zero())})), IsEmpty());
}

TEST(Events, APoleAndAThinZoneAreFoundBetweenRowsThirtyMetresApart) {
  const Scene scene =
      staged({cruising("car", Vec3::Zero(), {30, 0, 0})},
             {.props = {{.at = {{45, 0.5}}}, {.name = "missed", .at = {{75, 1.2}}}},
              .zones = {{.outline = {{100, -5}, {100.3, -5}, {100.3, 5}, {100, 5}}}}});
  const std::vector<Event> events = find_events(scene);
  ASSERT_EQ(events.size(), 3U);
  EXPECT_EQ(events[0].object, "pole");
  EXPECT_NEAR(events[0].time, (45 - 0.15 - sedan().front()) / 30, 1e-3);
  EXPECT_NEAR(*events[0].speed, 30, 1e-6);
  EXPECT_NEAR(events[1].time, 100.0 / 30, 1e-5);
  EXPECT_NEAR(events[2].time, 100.3 / 30, 1e-5);
}

TEST(Events, ImpactSpeedIsNotMixedWithTheImpact) {
  const Vehicle car = driven("car", 2, 0.1, [](double time) {
    const double free = std::min(time, 1.07);
    return MotionRow{.position = {20 * free - 4 * free * free, 0, 0}};
  });
  const auto events =
      find_events(staged({car}, {.solids = {block({16.3 + sedan().front(), -5}, {30, 5})}}),
                  EventKind::collision);
  EXPECT_NEAR(events.at(0).speed.value(), std::sqrt(20 * 20 - 2 * 8 * 16.3), 0.05);
}

TEST(Events, AZonesEdgeIsInside) {
  const Scene scene = staged({cruising("car", Vec3::Zero(), {10, 0, 0})},
                             {.zones = {{.outline = {{15, 0}, {35, 0}, {35, 5}, {15, 5}}},
                                        {.outline = {{-5, -5}, {5, -5}, {5, 5}, {-5, 5}}}}});
  EXPECT_THAT(times_of(scene, EventKind::zone_entry), ElementsAre(DoubleNear(1.5, 1e-5)));
  EXPECT_THAT(times_of(scene, EventKind::zone_exit),
              ElementsAre(DoubleNear(0.5, 1e-5), DoubleNear(3.5, 1e-5)));
}

TEST(Events, ABarrierGivesSpeedAndAngleInAndOut) {
  const Vehicle car = driven("car", 3, 0.01, [](double time) {
    const double x = time < 1.2 ? 20 * time : 24 + 15 * (time - 1.2);
    const double y = std::max({5.5 - 5 * time, -0.05, -0.05 + 2 * (time - 1.5)});
    return MotionRow{.position = {x, y + sedan().width / 2, 0}};
  });
  const auto events = find_events(staged({car}, {.barriers = {{.path = {{{0, -0.2}}, {{90, -0.2}}},
                                                               .section = {{0.2, 0}, {0.2, 1}}}}}));
  ASSERT_EQ(events.size(), 1U);
  EXPECT_NEAR(events[0].time, 1.1, 2e-3);
  EXPECT_NEAR(*events[0].speed, std::hypot(20, 5), 0.05);
  EXPECT_NEAR(*events[0].angle, std::atan2(5, 20), 0.005);
  EXPECT_NEAR(*events[0].exit_time, 1.525, 2e-3);
  EXPECT_NEAR(*events[0].exit_speed, std::hypot(15, 2), 0.05);
  EXPECT_NEAR(*events[0].exit_angle, std::atan2(2, 15), 0.005);
}

TEST(Events, ASolidsWallIsHitAndItsTopIsDrivenOn) {
  const SiteLayout decks{.solids = {block({-10, -9}, {30, 9}), block({30, -9}, {90, 9})}};
  EXPECT_THAT(find_events(staged({cruising("car", {0, 0, 2.99}, {10, 0, 0}, 0.1)}, decks)),
              IsEmpty());
  const auto events = find_events(staged({cruising("car", {0, -30, 0}, {3, 4, 0})}, decks));
  ASSERT_EQ(events.size(), 1U);
  EXPECT_NEAR(events[0].time, (21 - 0.8 * sedan().front() - 0.3 * sedan().width) / 4, 1e-3);
  EXPECT_NEAR(*events[0].angle, std::atan2(4, 3), 1e-6);
}

TEST(Events, VehiclesCollideOnlyIfTheyAreThereTogether) {
  const Vec3 map(5e6, 4e6, 0);
  const auto events = find_events(staged({cruising("a", map + Vec3(-50, 0, 0), {20, 0, 0}),
                                          cruising("b", map + Vec3(0, -24, 0), {0, 10, 0}),
                                          cruising("late", map + Vec3(-20, -50, 0), {0, 10, 0}),
                                          cruising("above", map + Vec3(0, -24, 6), {0, 10, 0})},
                                         {}, Ground(map)),
                                  EventKind::collision);
  ASSERT_EQ(events.size(), 2U);
  EXPECT_NEAR(events[0].time, (50 - sedan().front() - sedan().width / 2) / 20, 1e-3);
  EXPECT_EQ(events[0].object + events[1].object, "ba");
  EXPECT_NEAR(*events[0].speed, 20, 1e-4);
  EXPECT_NEAR(*events[1].speed, 10, 1e-4);
  EXPECT_NEAR(*events[0].angle, pi / 2, 1e-4);
}

TEST(Events, VehiclesThatTravelCoupledDoNotCollide) {
  EXPECT_THAT(
      times_of(staged({cruising("a", {0, 0, 0}, {9, 0, 0}), cruising("b", {4, 0, 0}, {9, 0, 0})}),
               EventKind::collision),
      IsEmpty());
}

TEST(Events, ACrestHidesAnOncomingVehicle) {
  std::vector<Vec3> points;
  for (const double x : {-200, -10, 0, 10, 200}) {
    for (const double y : {-3, 3}) points.emplace_back(x, y, x == 0 ? 3 : 0);
  }
  const Vehicle rising = driven("rising", 6, 0.5, [](double time) {
    return MotionRow{.position = {50, 0, time}};
  });
  const auto events = find_events(
      staged({cruising("parked", {-50, 0, 0}, Vec3::Zero()), rising}, {}, Ground(delaunay(points))),
      EventKind::sighted);
  const Event& first = *std::ranges::find(events, 0U, &Event::vehicle);
  const auto& [eye, target, time_left] = *first.sight;
  EXPECT_NEAR(std::lerp(eye.z(), target.z(), eye.x() / (eye.x() - target.x())), 3, 1e-3);
  EXPECT_NEAR(target.z(), first.time + sedan().height, 0.05);
  EXPECT_FALSE(time_left);
}

TEST(NamedTimes, CountFromEvents) {
  const Scene scene = two_hops();
  EXPECT_EQ(resolve_time(scene, "-2.5", {}), -2.5);
  EXPECT_NEAR(resolve_time(scene, "airborne", {}), 1, 0.01);
  EXPECT_NEAR(resolve_time(scene, "Landing - 0.5s", {}), 1.5, 0.01);
  EXPECT_NEAR(resolve_time(scene, "car.landing#2+1", {}), 4.5, 0.01);
  const auto refused = [&](const char* text, const char* words) {
    EXPECT_THAT([&] { resolve_time(scene, text, {"--time"}); },
                ::testing::ThrowsMessage<Error>(HasSubstr(words)))
        << text;
  };
  refused("zone-entry-1", "no zone-entry event\n  Give a time in seconds, or one of airborne (1.0");
  refused("landing#3", "only 2 landing events");
  for (const char* text :
       {"", "nan", "inf", "1,5", "landing2", "landing#0", "landing+", "bus.landing"}) {
    refused(text, "neither a time nor an event");
  }
}

}  // namespace
}  // namespace crashreel
