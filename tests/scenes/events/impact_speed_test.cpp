// Impact speeds from simulated tapes of x and y, which are sparse, noisy and rounded.

#include "crashreel/scenes/events/impact_speed.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "formula_runs.hpp"

namespace crashreel {
namespace {

using namespace formula_runs;

/// A car that may brake at 7 m/s², and whose front then meets a wall at x = 0 and stops.
struct WallCrash {
  double time = 5;
  double speed = 20;
  double braking_time = 0;
  double pulse_time = 0;

  [[nodiscard]] double x_at(double now) const {
    const double before = std::max(time - now, 0.0);
    const double braked = std::min(before, braking_time);
    const double crushed = std::clamp(now - time, 0.0, pulse_time);
    const double crush = pulse_time > 0 ? speed * crushed * (1 - crushed / pulse_time / 2) : 0;
    return crush - sedan().front() - speed * before - 7 * braked * (before - braked / 2);
  }
};

struct SpeedTally {
  int collisions = 0;
  int flagged = 0;
  int wrong_and_unflagged = 0;
};

/// Of 150 crashes side by side, recorded to the nearest centimetre.
SpeedTally tally_of_wall_crashes(double rate, double noise) {
  std::mt19937 random(1969);
  const auto between = [&](double a, double b) {
    return std::uniform_real_distribution(a, b)(random);
  };
  std::normal_distribution<double> scatter(0, noise);
  std::vector<WallCrash> crashes;
  std::vector<Vehicle> cars;
  for (int trial = 0; trial < 150; ++trial) {
    WallCrash& crash = crashes.emplace_back(between(4, 6), between(6, 30));
    if (trial % 3 == 0) crash.braking_time = between(0.2, 2);
    if (trial % 2 == 0) crash.pulse_time = between(0.06, 0.14);
    cars.push_back(played(plan_tape("car", 8, 1 / rate, [&](double time) -> Vec2 {
      Vec2 place(crash.x_at(time), 50 * trial);
      for (double& value : place) value = std::round(100 * (value + scatter(random))) / 100;
      return place;
    })));
  }
  const Scene scene = staged(std::move(cars), {.solids = {block({0, -50}, {9, 7550})}});
  SpeedTally tally;
  std::vector<bool> seen(crashes.size());
  for (const Event& event : find_events(scene, EventKind::collision)) {
    if (seen[event.vehicle]) continue;
    seen[event.vehicle] = true;
    ++tally.collisions;
    if (impact_speed_is_uncertain(scene, event)) {
      ++tally.flagged;
    } else if (std::abs(event.speed.value() - crashes[event.vehicle].speed) > 2) {
      ++tally.wrong_and_unflagged;
    }
  }
  return tally;
}

TEST(ImpactSpeed, IsRightOrFlaggedAndGoodRowsAreSeldomFlagged) {
  struct Case {
    double rate = 0;
    double noise = 0;
    int most_flagged = 0;
  };
  for (const auto& [rate, noise, most_flagged] :
       {Case{5, 0.01, 6}, {5, 0.05, 20}, {5, 0.15, 150}, {20, 0.02, 2}}) {
    SCOPED_TRACE(std::to_string(rate) + " Hz, noise " + std::to_string(noise));
    const SpeedTally tally = tally_of_wall_crashes(rate, noise);
    EXPECT_GT(tally.collisions, 120);
    EXPECT_EQ(tally.wrong_and_unflagged, 0);
    EXPECT_LE(tally.flagged, most_flagged);
  }
}

TEST(ImpactSpeed, IsThatOfTheImpactWhereNoiseDelaysTheTouch) {
  std::mt19937 random(3);
  std::uniform_real_distribution<double> noise(-0.08, 0.08);
  const Tape tape = plan_tape("car", 9, 0.2, [&](double time) -> Vec2 {
    const double short_by = time < 7 ? 0.12 : 0;
    return {WallCrash{.time = 5.1}.x_at(time) - short_by + noise(random), noise(random)};
  });
  const Scene scene = staged({played(tape)}, {.solids = {block({0, -50}, {9, 50})}});
  const Event hit = find_events(scene, EventKind::collision).at(0);
  EXPECT_NEAR(hit.time, 5.1, 0.02);
  EXPECT_NEAR(hit.speed.value(), 20, 0.5);
}

TEST(ImpactSpeed, OfACarThatIsThrownAtAWallIsNotThatBeforeTheBlow) {
  const Tape tape = plan_tape("car", 2, 0.01, [](double time) -> Vec2 {
    return {8 * std::max(time - 1, 0.0) - 0.3 - sedan().front(), 0};
  });
  const Scene scene = staged({played(tape)}, {.solids = {block({0, -50}, {20, 50})}});
  EXPECT_NEAR(find_events(scene, EventKind::collision).at(0).speed.value(), 8, 0.01);
}

}  // namespace
}  // namespace crashreel
