// The simulated example runs with most rows left out, and with noise, against their whole tapes.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <random>
#include <sstream>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/scenes/events/impact_speed.hpp"
#include "formula_runs.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

/// One row in every `stride`, starting at `phase`.
struct Thinning {
  int stride = 1;
  int phase = 0;
  double noise = 0;
};

std::string thinned_tape(const std::string& name, const Thinning& thinning) {
  std::mt19937 random(static_cast<unsigned>(thinning.phase) + name.size());
  std::normal_distribution<double> normal;
  std::istringstream whole(testing::read_text(testing::project_file("examples/runs/" + name)));
  std::string text;
  int row = 0;
  for (std::string line; std::getline(whole, line);) {
    if (line[0] == '#' || line[0] == 't') {
      text += line + "\n";
    } else if (row++ % thinning.stride == thinning.phase) {
      std::istringstream cells(line);
      double time = 0;
      Vec2 place;
      char comma = 0;
      cells >> time >> comma >> place.x() >> comma >> place.y();
      std::getline(cells, line);
      for (double& coordinate : place) coordinate += thinning.noise * normal(random);
      text += fmt::format("{},{:.3f},{:.3f}{}\n", time, place.x(), place.y(), line);
    }
  }
  return text;
}

/// The first collision, at a barrier if there is only one run.
std::optional<Event> collision_of(const std::vector<std::string>& runs, const Thinning& thinning) {
  const testing::Scratch scratch;
  std::vector<std::filesystem::path> inputs;
  if (runs.size() == 1) inputs.push_back(testing::project_file("examples/decks/barrier.toml"));
  for (const std::string& run : runs)
    inputs.push_back(
        scratch.write(fmt::format("{}.tape", inputs.size()), thinned_tape(run, thinning)));
  const std::vector<Event> events = find_events(load_deck(inputs).scene, EventKind::collision);
  return events.empty() ? std::nullopt : std::optional(events.front());
}

TEST(ThinnedRuns, ACollisionIsFoundThoughNoRowTouches) {
  const std::vector<std::vector<std::string>> crashes{
      {"barrier.tape"}, {"sweep/v70_a15.tape"}, {"junction-sedan.tape", "junction-pickup.tape"}};
  for (const std::vector<std::string>& runs : crashes) {
    const Event whole = collision_of(runs, {}).value();
    for (const int stride : {5, 10, 20}) {
      for (int phase = 0; phase < stride; phase += 2) {
        SCOPED_TRACE(fmt::format("{}, row {} of every {}", runs[0], phase, stride));
        const Event thinned = collision_of(runs, {stride, phase}).value();
        EXPECT_NEAR(thinned.time, whole.time, 0.08);
        EXPECT_NEAR(thinned.speed.value(), whole.speed.value(), 2);
        EXPECT_NEAR(degrees(thinned.angle.value()), degrees(whole.angle.value()), 3);
      }
    }
  }
}

TEST(ThinnedRuns, AShallowImpactsAngleIsRightOrIsCalledUncertain) {
  const std::vector<std::string> run{"sweep/v70_a10.tape"};
  EXPECT_FALSE(collision_of(run, {}).value().angle_uncertain);
  EXPECT_FALSE(collision_of(run, {5}).value().angle_uncertain);
  for (int phase = 0; phase < 10; ++phase) {
    const Event event = collision_of(run, {10, phase, 0.05}).value();
    EXPECT_TRUE(event.angle_uncertain || std::abs(degrees(event.angle.value()) - 10) < 3) << phase;
  }
}

TEST(ThinnedRuns, TheExitIsNotWhileTheVehicleStillHeadsIn) {
  for (int phase = 0; phase < 10; ++phase) {
    const Event event = collision_of({"barrier.tape"}, {10, phase, 0.02}).value();
    // The whole tape heads in at 2.7 m/s until its tail strikes, at 0.75 s.
    EXPECT_GT(event.exit_time.value(), 0.7) << phase;
  }
}

TEST(Blows, ComeOnlyFromTheNearestObjectThatCouldHaveDealtThem) {
  using namespace formula_runs;
  // At ten rows a second, its front stops dead at x = 0, and its side is at y = -width / 2.
  const Vehicle car = played(plan_tape("car", 3, 0.1, [](double time) {
    return Vec2(15 * std::min(time - 1.53, 0.0) - sedan().front(), 0);
  }));
  const auto hit = [&](std::vector<SolidSpec> solids) {
    for (std::size_t i = 0; i < solids.size(); ++i) solids[i].name = std::to_string(i);
    std::string names;
    for (const Event& event : find_events(staged({car}, {.solids = solids}), EventKind::collision))
      names += event.object;
    return names;
  };
  EXPECT_EQ(hit({block({0.3, -2}, {1, 2})}), "0");
  EXPECT_EQ(hit({block({0.3, -2}, {1, 2}), block({0.1, -2}, {0.2, 2})}), "1");
  EXPECT_EQ(hit({block({0.6, -2}, {1, 2})}), "");
  EXPECT_EQ(hit({block({-9, -3}, {9, -sedan().width / 2 - 0.05})}), "");
}

TEST(SparseTraffic, ATurnIsNoImpactWhereTheRecordedSpeedRunsOn) {
  const Scene scene =
      load_deck({testing::project_file("examples/networks/junction.fcd.xml")}).scene;
  EXPECT_EQ(uncertain_speeds_from(scene), std::nullopt);
  // Its rows have 9.90 m/s at 12.5 s, and 8.42 m/s at 13 s.
  const auto turning = std::ranges::find(scene.vehicles, "car5", &Vehicle::name);
  EXPECT_NEAR(turning->motion.nearest(12.75).velocity.norm(), 9.16, 0.01);
}

}  // namespace
}  // namespace crashreel
