// Motion from a path and speeds, and what-if copies, against closed forms.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/renderer/compositor/notices.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::Contains;
using ::testing::HasSubstr;

constexpr double mile_an_hour = 0.44704;

class PathMotion : public ::testing::Test {
 protected:
  const Scene& load(const std::string& vehicles, const std::string& top = "units = 'm'\n") {
    deck_ = load_deck({scratch_.write("case.toml", top + vehicles)});
    return deck_.scene;
  }
  const Motion& one(const std::string& keys) {
    return load("[[vehicle]]\n" + keys).vehicles[0].motion;
  }
  std::string fault(const std::string& vehicles) {
    try {
      load(vehicles);
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }
  static double yaw_at(const Motion& motion, double time) { return *motion.value("yaw", time); }
  static Vec2 place_at(const Motion& motion, double time) {
    return in_plan(motion.at(time)->position);
  }

  testing::Scratch scratch_;
  Deck deck_;
};

TEST_F(PathMotion, DistanceIsTheIntegralOfTheSpeeds) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> any(0, 1);
  for (int trial = 0; trial < 10; ++trial) {
    std::vector<std::array<double, 2>> rows{{-8, 30 * any(random)}};
    while (rows.size() < 9) rows.push_back({rows.back()[0] + 0.1 + any(random), 30 * any(random)});
    std::string speeds;
    for (const auto& [time, speed] : rows) speeds += fmt::format("[{}, {}],", time, speed);
    const Motion& motion = one(fmt::format(
        "path = [[-300, 0], [-30, 0], [-30, 25], [0, 40]]\nradius = 12\nspeeds = [{}]\n", speeds));
    double distance = 0;
    for (std::size_t i = 1; i < rows.size(); ++i) {
      const auto [before, from] = rows[i - 1];
      const auto [time, to] = rows[i];
      const double part = 0.37 * (time - before);
      EXPECT_NEAR(motion.distance_at(before + part),
                  distance + part * (from + 0.37 * (to - from) / 2), 0.005);
      EXPECT_NEAR(*motion.value("speed", before + part), std::lerp(from, to, 0.37), 1e-9);
      distance += (from + to) / 2 * (time - before);
      EXPECT_NEAR(motion.distance_at(time), distance, 0.005) << speeds;
      EXPECT_NEAR(*motion.value("speed", time), to, 1e-9);
    }
    EXPECT_LT((place_at(motion, rows.back()[0]) - Vec2(0, 40)).norm(), 1e-6);
    EXPECT_TRUE(motion.impacts().empty());
  }
}

TEST_F(PathMotion, RoundsACornerWithTheRearAxleTrailing) {
  // 20 m straight, three quarters of a circle of 10 m, and 30 m straight, at 5 m/s.
  const double arc = 15 * pi;
  const Scene& scene = load(fmt::format(
      "[[vehicle]]\npath = [[-20, 0], [10, 0], [10, 20], [-10, 20], [-10, -20]]\nradius = 10\n"
      "speeds = [[0, 5], [{}, 5]]\n",
      (50 + arc) / 5));
  const Motion& motion = scene.vehicles[0].motion;
  const Dimensions& d = scene.vehicles[0].dimensions;
  EXPECT_LT((place_at(motion, 0) - Vec2(-20, 0)).norm(), 1e-3);
  for (const double turned : {pi, 1.3 * pi}) {
    const double time = (20 + 10 * turned) / 5;
    const Vec2 expected = Vec2(0, 10) + 10 * Vec2(std::sin(turned), -std::cos(turned));
    EXPECT_LT((place_at(motion, time) - expected).norm(), 1e-3);
    const Vec3 axle = motion.at(time)->to_world() * Vec3(-d.cg_to_rear_axle, 0, 0);
    const double inner = std::sqrt(100 - d.cg_to_rear_axle * d.cg_to_rear_axle);
    EXPECT_NEAR((in_plan(axle) - Vec2(0, 10)).norm(), inner, 2e-3);
    EXPECT_NEAR(motion.at(time)->suspension.steer, std::atan(d.wheelbase() / inner), 1e-3);
  }
  EXPECT_NEAR(yaw_at(motion, motion.end()), -90, 0.01);
}

TEST_F(PathMotion, ExtendsAShortPathStraightBack) {
  const Motion& motion = one("path = [[0, -10], [0, 0]]\nspeeds = [[-5, '36 km/h'], [0, 10]]\n");
  EXPECT_LT((place_at(motion, -5) - Vec2(0, -50)).norm(), 1e-6);
  EXPECT_THAT(deck_.notes, Contains(HasSubstr("40.00 m shorter")));
}

TEST_F(PathMotion, TakesTheUnitsAndAxesOfTheDeck) {
  const Motion& motion = load(
                             "[[vehicle]]\npath = [[0, 0], [0, 100]]\nspeeds = [[0, 10], [2, 10]]\n"
                             "reference = 'front-bumper'\n",
                             "units = 'ft'\naxes = 'sae'\n")
                             .vehicles[0]
                             .motion;
  EXPECT_NEAR(*motion.value("speed", 1), 3.048, 1e-9);
  EXPECT_NEAR(place_at(motion, 2).y(), -30.48 + deck_.scene.vehicles[0].dimensions.front(), 1e-6);
}

TEST_F(PathMotion, GoesOnPastAnEarlyArrivalAndHoldsItsSpeedToALateOne) {
  const std::string keys = "path = [[-99, 0], [0, 0]]\nspeeds = [[-3, 20], [-1, 10]]\n";
  EXPECT_NEAR(place_at(one(keys + "arrive = -2"), -1).x(), 12.5, 1e-6);
  EXPECT_NEAR(place_at(one(keys + "arrive = 0"), -3).x(), -40, 1e-6);
  EXPECT_THAT(deck_.notes, Contains(HasSubstr("is held until 0 s")));
}

TEST_F(PathMotion, KeepsAnImpactSharpAndSlowsEvenlyToRest) {
  const Motion& motion =
      one("path = [[-99, 0], [0, 0]]\nspeeds = [[-2, 22], [0, 20]]\n"
          "then = [{time = 2, at = [6, 8], heading = 80}]\n");
  EXPECT_THAT(std::vector(motion.impacts().begin(), motion.impacts().end()),
              ::testing::ElementsAre(0));
  EXPECT_NEAR(*motion.value("speed", -0.001), 20.001, 1e-6);
  EXPECT_NEAR(*motion.value("speed", 0), 20, 1e-9);
  for (const double time : {0.001, 0.5, 1.234, 2.0}) {
    const double share = 1 - (1 - time / 2) * (1 - time / 2);
    EXPECT_NEAR(*motion.value("speed", time), 10 - 5 * time, 1e-6);
    EXPECT_LT((place_at(motion, time) - share * Vec2(6, 8)).norm(), 1e-6);
    EXPECT_NEAR(yaw_at(motion, time), 80 * share, 0.01);
  }
  EXPECT_EQ(find_events(deck_.scene, EventKind::rest).size(), 1U);
}

TEST_F(PathMotion, PassesThroughEachPoseAndWaitsAtTheLast) {
  const Scene& scene = load(
      "[[vehicle]]\npath = [[-99, 0], [0, 0]]\nspeeds = [[-1, 20], [0, 20]]\n"
      "then = [{time = 0.5, at = [6, 1], heading = 120}, {time = 1.1, at = [10, 3], heading = 240},"
      " {time = 2, at = [11, 5], heading = 300}]\n"
      "[[vehicle]]\npath = [[0, 50], [9, 50]]\nspeeds = [[0, 1], [6, 1]]\n");
  const Motion& motion = scene.vehicles[0].motion;
  EXPECT_LT((place_at(motion, 0.5) - Vec2(6, 1)).norm(), 1e-9);
  EXPECT_LT((place_at(motion, 1.1) - Vec2(10, 3)).norm(), 1e-9);
  EXPECT_LT((place_at(motion, 5.5) - Vec2(11, 5)).norm(), 1e-9);
  EXPECT_NEAR(motion.series("yaw").values.back(), 300, 1e-6);
  EXPECT_EQ(motion.impacts().size(), 1U);
  for (double time = 0.05; time < 2; time += 0.05) {
    const double moved = (place_at(motion, time + 1e-4) - place_at(motion, time - 1e-4)).norm();
    EXPECT_NEAR(*motion.value("speed", time), moved / 2e-4, 0.05) << time;
  }
}

constexpr const char* speeding_car =
    "[[vehicle]]\nname = 'car'\npath = [[-200, 0], [0, 0]]\nspeeds = [[-5, 30], [-1, 30], [0, "
    "10]]\n"
    "then = [{time = 1, at = [2, 3]}]\n";

TEST_F(PathMotion, ACopyKeepsToItsLimitAndGoesStraightOn) {
  const Scene& scene =
      load(std::string(speeding_car) +
           "[[vehicle]]\ncopy_of = 'car'\nretime = {from = -4, speed_limit = 20}\n");
  const Vehicle& copy = scene.vehicles[1];
  EXPECT_EQ(copy.name, "car what-if");
  EXPECT_TRUE(copy.ghost);
  EXPECT_NEAR(place_at(copy.motion, -4.5).x(), -125, 1e-6);
  EXPECT_NEAR(place_at(copy.motion, -4).x(), -110, 1e-6);
  EXPECT_NEAR(*copy.motion.value("speed", -3.999), 20, 1e-9);
  // The original drops below the limit at -0.5 s, and is going at 10 m/s when it arrives.
  EXPECT_NEAR(place_at(copy.motion, 0).x(), -110 + 3.5 * 20 + 0.5 * 15, 1e-6);
  EXPECT_LT((place_at(copy.motion, 3.5) - Vec2(2.5, 0)).norm(), 1e-6);
  EXPECT_TRUE(find_events(scene, EventKind::collision).empty());
  const std::vector<std::string> notices = words_for(notices_of(scene, 0.5));
  EXPECT_THAT(notices, Contains(HasSubstr("path and speeds")));
  EXPECT_THAT(notices, Contains(HasSubstr("what-if")));
}

TEST_F(PathMotion, ClosestIsTheGapLeftByBraking) {
  const std::string parked =
      "[[vehicle]]\nname = 'van'\ntype = 'van'\npath = [[0, 0], [20, 0]]\n"
      "speeds = [[-5, 0], [0, 0]]\n";
  for (const double brake_at : {-2.0, 1.0}) {
    const Scene& scene = load(
        fmt::format("{}{}[[vehicle]]\nname = 'slow'\ncopy_of = 'car'\n"
                    "retime = {{speed_limit = '20 mph', brake_at = {}, deceleration = '0.5 g'}}\n",
                    speeding_car, parked, brake_at));
    const double speed = 20 * mile_an_hour;
    const double stop = -140 + speed * (brake_at + 5) + speed * speed / gravity;
    const std::vector<Event> events = find_events(scene, EventKind::closest);
    ASSERT_EQ(events.size(), 1U);
    EXPECT_EQ(events[0].vehicle, 2U);
    EXPECT_EQ(events[0].object, "van");
    EXPECT_NEAR(
        *events[0].distance,
        20 + scene.vehicles[1].dimensions.rear() - stop - scene.vehicles[0].dimensions.front(),
        0.005);
    EXPECT_NEAR(events[0].time, brake_at + 2 * speed / gravity, 0.01);
  }
}

TEST_F(PathMotion, ACopyOfATapeCarriesOnThroughTheCollision) {
  std::string rows = "time [s],x [m],y [m]\n";
  for (int row = 0; row <= 300; ++row) {
    const double time = row / 100.0;
    rows += fmt::format("{},{},{}\n", time, std::min(15 * time, 30.0), std::max(time - 2, 0.0));
  }
  scratch_.write("car.csv", rows);
  const double bumper = typical_dimensions(VehicleType::sedan).front();
  const Scene& scene = load(fmt::format(
      "[[vehicle]]\ntape = 'car.csv'\n"
      "[[vehicle]]\nname = 'crate'\ntype = 'box'\nlength = 2\npath = [[0, 0], [{}, 0]]\n"
      "speeds = [[0, 0], [3, 0]]\nreference = 'front-bumper'\n"
      "[[vehicle]]\ncopy_of = 'car'\nretime = {{from = 'collision-1', speed_limit = 10}}\n",
      30 + bumper + 1));
  const double collision = resolve_time(scene, "collision", {});
  const Motion& copy = scene.vehicles[2].motion;
  const double parting = 15 * (collision - 1);
  EXPECT_LT((place_at(copy, 2.9) - Vec2(parting + 10 * (3.9 - collision), 0)).norm(), 0.01);
  const Event touch = find_events(scene, EventKind::closest).at(0);
  EXPECT_EQ(touch.distance, 0);
  EXPECT_NEAR(touch.time, collision + 0.5, 0.005);
}

TEST_F(PathMotion, SaysWhenThePathsDoNotEndAtFirstContact) {
  const auto load_with_gap = [&](double gap) {
    load(fmt::format(
        "[[vehicle]]\nname = 'car'\nreference = 'front-bumper'\npath = [[-99, 0], [{}, 0]]\n"
        "speeds = [[-2, 20], [0, 20]]\nthen = [{{time = 1, at = [{}, 0]}}]\n"
        "[[vehicle]]\nname = 'van'\nreference = 'front-bumper'\npath = [[9, 0], [0, 0]]\n"
        "speeds = [[-2, 0], [0, 0]]\n",
        -gap, gap > 1 ? -1 : 2));
  };
  load_with_gap(0.2);
  EXPECT_THAT(deck_.notes, ::testing::IsEmpty());
  EXPECT_NEAR(*find_events(deck_.scene, EventKind::collision).at(0).speed, 20, 1e-9);
  load_with_gap(1.5);
  EXPECT_THAT(deck_.notes, Contains(HasSubstr("1.50 m from van")));
  load_with_gap(-1);
  EXPECT_THAT(deck_.notes, Contains(HasSubstr("-0.05 s, 1.00 m before the end of its path")));
}

TEST_F(PathMotion, TheTrailerOfACopyIsMeasuredToo) {
  const Scene& scene = load(
      "[[vehicle]]\nname = 'truck'\ntype = 'tractor'\npath = [[-99, 0], [0, 0]]\n"
      "speeds = [[-5, 10], [0, 10]]\n[[vehicle]]\nname = 'trailer'\nhitch = 'truck'\n"
      "[[vehicle]]\nname = 'slow'\ncopy_of = 'truck'\nretime = {speed_limit = 5}\n"
      "[[vehicle]]\nname = 'slow trailer'\nhitch = 'slow'\n"
      "[[vehicle]]\nname = 'parked'\npath = [[-99, 5], [-40, 5]]\nspeeds = [[-5, 0], [0, 0]]\n");
  const std::vector<Event> events = find_events(scene, EventKind::closest);
  ASSERT_EQ(events.size(), 2U);
  for (const Event& event : events) {
    EXPECT_EQ(event.object, "parked");
    const double widths =
        scene.vehicles[event.vehicle].dimensions.width + scene.vehicles[4].dimensions.width;
    EXPECT_NEAR(*event.distance, 5 - widths / 2, 0.02);
  }
}

TEST_F(PathMotion, TimesItsPosesFromTheCollision) {
  for (const auto& [keys, stop] : std::vector<std::pair<std::string, double>>{
           {"then = [{time = 'collision+2', at = [6, 2]}]", 5},
           {"arrive = 2.5\nthen = [{time = 'car.collision + 1.5', at = [6, 2]}]", 4}}) {
    const Motion& motion =
        one("name = 'car'\npath = [[-50, 0], [0, 0]]\nspeeds = [[0, 9], [3, 9]]\n" + keys);
    EXPECT_NEAR(motion.end(), stop, 1e-9);
    EXPECT_LT((place_at(motion, stop) - Vec2(6, 2)).norm(), 1e-6);
  }
}

TEST_F(PathMotion, ArrivesAtAnotherVehiclesEvent) {
  const Scene& scene = load(
      "[[vehicle]]\nname = 'car'\npath = [[-50, 9], [0, 9]]\nspeeds = [[0, 9], [3, 9]]\n"
      "arrive = 'van.rest+1'\nthen = [{time = 'collision+2', at = [6, 11]}]\n"
      "[[vehicle]]\nname = 'van'\npath = [[0, 0], [90, 0]]\nspeeds = [[0, 10], [4, 10], [6, 0]]\n");
  const double arrival = resolve_time(scene, "van.rest", {}) + 1;
  EXPECT_NEAR(arrival, 7, 0.05);
  EXPECT_LT((place_at(scene.vehicles[0].motion, arrival) - Vec2(0, 9)).norm(), 1e-3);
  EXPECT_NEAR(scene.vehicles[0].motion.end(), arrival + 2, 1e-4);
}

TEST_F(PathMotion, AnEventThatNamesNoVehicleIsOneThatReallyHappened) {
  const Scene& scene = load(
      "[[vehicle]]\nname = 'a'\npath = [[0, 0], [90, 0]]\nspeeds = [[0, 10], [4, 10], [6, 0]]\n"
      "[[vehicle]]\nname = 'b'\ncopy_of = 'a'\nretime = {brake_at = 1, deceleration = 5}\n");
  EXPECT_NEAR(resolve_time(scene, "rest", {}), 6, 0.05);
  EXPECT_NEAR(resolve_time(scene, "b.rest", {}), 3, 0.05);
}

TEST_F(PathMotion, ADerivedLeanScrapesNothing) {
  const Scene& scene = load(
      "[[road]]\npath = [[-90, 0], [90, 0]]\n[[vehicle]]\ntype = 'motorcycle'\n"
      "path = [[-30, 0], [0, 0], [0, 30]]\nspeeds = [[0, 9], [6, 9]]\n");
  EXPECT_TRUE(find_events(scene, EventKind::body_contact).empty());
}

TEST_F(PathMotion, StepsOntoASidewalkThatIsOnlySwitchedOn) {
  const auto height = [&](const std::string& sidewalk) {
    const Scene& scene = load(
        "[[road]]\npath = [[-50, 0], [50, 0]]\nlane_width = 3\nshoulder = 0\nsidewalk = " +
        sidewalk +
        "\n[[vehicle]]\ntype = 'pedestrian'\npath = [[0, 0], [0, 4.5]]\nspeeds = [[0, 1], [4, 1]]");
    EXPECT_TRUE(find_events(scene, EventKind::body_contact).empty());
    return scene.vehicles[0].motion.at(4)->position.z();
  };
  EXPECT_EQ(height("true"), height("2"));
  EXPECT_GT(height("true"), height("false") + 0.1);
}

TEST_F(PathMotion, NamesWhatIsWrong) {
  const std::string path = "[[vehicle]]\npath = [[0, 0], [9, 0]]\n";
  const std::string moving = path + "name = 'a'\nspeeds = [[0, 1], [1, 1]]\n";
  const std::string copy = moving + "[[vehicle]]\ncopy_of = 'a'\n";
  for (const auto& [deck, words] : std::vector<std::pair<std::string, std::string>>{
           {"[[vehicle]]\nspeeds = [[0, 1], [1, 1]]", "case.toml:3: speeds needs a path"},
           {path, "has no tape"},
           {path + "speeds = [[1, 1], [0, 1]]", "case.toml:4: the times of speeds must rise"},
           {path + "speeds = [[0, '3 m'], [1, 1]]", "35 mph"},
           {path + "speeds = [[0, 1], [1e6, 1]]", "the limit is 10000 s"},
           {moving + "arrive = -1", "its first speed is at 0 s"},
           {moving + "then = [{time = 1, at = [9, 9]}]", "not after 1 s"},
           {moving + "arrive = 'collision'", "arrive must be seconds"},
           {moving + "then = [{time = 'rest', at = [9, 9]}]", "after this vehicle's collision"},
           {moving + "retime = {speed_limit = 1}", "only to a copy"},
           {moving + "[[vehicle]]\ncopy_of = 'b'", "no vehicle \"b\" to copy"},
           {copy + "type = 'van'", "does not apply to a copy"},
           {copy + "retime = {from = 5}", "is not on its path"},
           {copy + "retime = {brake_at = 0.5}", "both brake_at and a positive deceleration"}}) {
    EXPECT_THAT(fault(deck), HasSubstr(words)) << deck;
  }
}

}  // namespace
}  // namespace crashreel
