#include <gtest/gtest.h>

#include <cmath>
#include <functional>
#include <random>

#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/motion/filter.hpp"
#include "crashreel/scenes/motion/integration.hpp"
#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

TimeSeries signal_of(double duration, double rate, const std::function<double(double)>& value) {
  TimeSeries series;
  for (int row = 0; row <= std::lround(duration * rate); ++row) {
    series.time.push_back(row / rate);
    series.values.push_back(value(row / rate));
  }
  return series;
}

double filter_gain_db(double cfc, double hertz) {
  const TimeSeries wave =
      signal_of(2, 100'000, [&](double t) { return std::sin(2 * pi * hertz * t); });
  const std::vector<double> filtered = cfc_filter(wave.time, wave.values, cfc);
  double before = 0;
  double after = 0;
  for (std::size_t row = 50'000; row < 150'000; ++row) {
    before += wave.values[row] * wave.values[row];
    after += filtered[row] * wave.values[row];
  }
  return 20 * std::log10(after / before);
}

TEST(Filter, KeepsWithinTheCorridorOfEachClass) {
  for (const auto& [cfc, corner] :
       {std::pair(60.0, 100.0), {180, 300}, {600, 1000}, {1000, 1650}}) {
    SCOPED_TRACE(cfc);
    EXPECT_NEAR(filter_gain_db(cfc, cfc / 20), 0, 0.01);
    // From +0.5 to -1 dB at the class's own frequency, and to -4 dB at the corner.
    EXPECT_NEAR(filter_gain_db(cfc, cfc), -0.25, 0.75);
    EXPECT_NEAR(filter_gain_db(cfc, corner), -3, 0.2);
    // Beyond it the limits fall by 9 and by 24 dB an octave.
    EXPECT_LT(filter_gain_db(cfc, 2 * corner), 0.5 - 9);
    EXPECT_GT(filter_gain_db(cfc, 2 * corner), -4 - 24);
    EXPECT_LT(filter_gain_db(cfc, 4 * corner), -40);
  }
}

TEST(Filter, LeavesARampAloneToItsEndsEvenAtUnevenTimes) {
  TimeSeries ramp;
  std::mt19937 random(1);
  for (double t = 0; t < 1; t += std::uniform_real_distribution(0.5e-4, 2e-4)(random)) {
    ramp.time.push_back(t < 0.5 ? t : t + 1000);
    ramp.values.push_back(3 + 10 * t);
  }
  const std::vector<double> filtered = cfc_filter(ramp.time, ramp.values, 60);
  ASSERT_EQ(filtered.size(), ramp.values.size());
  for (std::size_t row = 0; row < filtered.size(); ++row)
    ASSERT_NEAR(filtered[row], ramp.values[row], 3e-3);
}

TEST(Filter, ChangesNothingThatIsSampledTooSlowly) {
  const TimeSeries wave = signal_of(1, 100, [](double t) { return std::sin(200 * t); });
  EXPECT_FALSE(can_filter(wave.time, 60));
  EXPECT_EQ(cfc_filter(wave.time, wave.values, 60), wave.values);
}

TEST(SpragueGeersMeasures, TellGainFromPhase) {
  const TimeSeries reference = signal_of(1, 1000, [](double t) { return std::sin(2 * pi * t); });
  const auto measures = sprague_geers(
      reference, signal_of(2, 700, [](double t) { return 1.2 * std::sin(2 * pi * t - 0.1 * pi); }));
  ASSERT_TRUE(measures);
  EXPECT_NEAR(measures->magnitude, 0.2, 1e-4);
  EXPECT_NEAR(measures->phase, 0.1, 1e-4);
  EXPECT_NEAR(measures->combined, std::sqrt(0.05), 1e-4);
  EXPECT_FALSE(sprague_geers(reference, signal_of(1, 10, [](double) { return 0; })));
}

/// A left turn of 50 m radius at 20 m/s, with 0.1 rad of sideslip to the right.
Motion skidding_circle(double rate, double rounding) {
  const auto column = [&](const auto& exact, double step) {
    return signal_of(10, rate, [&](double t) { return step * std::round(exact(0.4 * t) / step); })
        .values;
  };
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan)};
  tape.time = signal_of(10, rate, [](double) { return 0; }).time;
  tape["x"] = column([](double turn) { return 50 * std::sin(turn); }, rounding);
  tape["y"] = column([](double turn) { return 50 - 50 * std::cos(turn); }, rounding);
  tape["yaw"] =
      column([](double turn) { return std::remainder(turn + 0.1, 2 * pi); }, rounding / 5);
  return complete_motion(tape, Ground());
}

TEST(DerivedChannels, MatchASteadyTurnHoweverItIsSampledAndRounded) {
  for (const auto& [rate, rounding] : {std::pair(10.0, 1e-9),
                                       {100, 1e-9},
                                       {100, 1e-3},
                                       {1000, 1e-4},
                                       {50, 1e-2},
                                       {1000, 1e-2},
                                       {10'000, 1e-6}}) {
    SCOPED_TRACE(::testing::Message() << rate << " Hz, to " << rounding << " m");
    const Motion motion = skidding_circle(rate, rounding);
    for (double t = 1; t < 9; t += 0.0773) {
      ASSERT_NEAR(motion.value("ay", t).value_or(0), 8 * std::cos(0.1), 0.24) << t;
      ASSERT_NEAR(motion.value("ax", t).value_or(0), 8 * std::sin(0.1), 0.24) << t;
      ASSERT_NEAR(motion.value("yaw_rate", t).value_or(0), degrees(0.4), 0.6) << t;
      ASSERT_NEAR(motion.value("sideslip", t).value_or(0), degrees(-0.1), 0.3) << t;
    }
  }
}

TEST(DerivedChannels, AnImpactIsOnePulseWithNoBrakingBeforeIt) {
  const TimeSeries x =
      signal_of(4, 10, [](double t) { return t < 2.03 ? 20 * t : 40.6 + 5 * (t - 2.03); });
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan), .time = x.time};
  tape["x"] = x.values;
  tape["y"] = Series(x.time.size());
  const Motion motion = complete_motion(tape, Ground());
  const TimeSeries ax = motion.series("ax");
  ASSERT_EQ(ax.values.size(), 41U);
  for (std::size_t row = 0; row < 41; ++row)
    EXPECT_NEAR(ax.values[row], row == 21 ? -15 / 0.1 : 0, 1e-5);
  EXPECT_NEAR(motion.value("ax", 2.02).value_or(1), 0, 1e-6);
}

TEST(DerivedChannels, HoldAllAlongALongTapeWhicheverRowIsAskedForFirst) {
  // A surge and a weave, with an impact of 10 m/s some way in.
  const TimeSeries x = signal_of(300, 100, [](double t) {
    return 20 * t + 3 * std::sin(t) + 10 * std::max(t - 200.003, 0.0);
  });
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan), .time = x.time};
  tape["x"] = x.values;
  tape["y"] = tape["z"] = tape["pitch"] = tape["yaw"] = Series(x.time.size());
  tape["roll"] = signal_of(300, 100, [](double t) { return 0.1 * std::sin(t); }).values;
  const Motion whole = complete_motion(tape, Ground());
  const TimeSeries ax = whole.series("ax");
  const TimeSeries roll_rate = whole.series("roll_rate");
  ASSERT_EQ(ax.time, x.time);
  for (std::size_t row = 2; row + 2 < x.time.size(); ++row) {
    if (std::abs(x.time[row] - 200) < 0.025) continue;
    ASSERT_NEAR(ax.values[row], -3 * std::sin(x.time[row]), 0.01) << row;
    ASSERT_NEAR(roll_rate.values[row], degrees(0.1) * std::cos(x.time[row]), 0.01) << row;
  }
  EXPECT_NEAR(ax.values[20'001], 10 / 0.01, 3);
  const Motion sampled = complete_motion(tape, Ground());
  for (const std::size_t row : {30'000U, 20'001U, 16'384U, 8191U, 0U}) {
    EXPECT_EQ(sampled.value("ax", x.time[row]), ax.values[row]) << row;
    EXPECT_EQ(sampled.value("roll_rate", x.time[row]), roll_rate.values[row]) << row;
  }
}

TEST(IntegratedMotion, FollowsACircleFromAGyroAtItsOwnRate) {
  const TimeSeries ay = signal_of(5, 200, [](double) { return 8; });
  const TimeSeries gyro = signal_of(4, 7, [](double) { return 0.4; });
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan), .time = ay.time};
  tape["ay"] = ay.values;
  tape.others.push_back(
      {.name = "yaw_rate", .values = gyro.values, .time = std::make_shared<Series>(gyro.time)});
  integrate_motion(tape, {.time = 1.0013, .at = {{100, 200}}, .heading = pi / 2, .speed = 20},
                   Ground());
  const Motion motion = complete_motion(tape, Ground());
  EXPECT_EQ(motion.end(), 4);
  EXPECT_TRUE(motion.integrated());
  for (const double t : {0.0, 2.5, 4.0}) {
    const double turn = 0.4 * (t - 1.0013);
    EXPECT_NEAR(motion.nearest(t).position.x(), 50 + 50 * std::cos(turn), 1e-3);
    EXPECT_NEAR(motion.nearest(t).position.y(), 200 + 50 * std::sin(turn), 1e-3);
    EXPECT_NEAR(motion.nearest(t).velocity.norm(), 20, 1e-3);
  }
}

TEST(IntegratedMotion, TurnsAccelerationsWithARollingBody) {
  // It rolls a quarter turn a second while it accelerates at 2 m/s² along the world's y.
  const TimeSeries ay = signal_of(3, 1000, [](double t) { return 2 * std::cos(t * pi / 2); });
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan), .time = ay.time};
  tape["ay"] = ay.values;
  tape["az"] = signal_of(3, 1000, [](double t) { return -2 * std::sin(t * pi / 2); }).values;
  tape["ax"] = tape["pitch_rate"] = tape["yaw_rate"] = Series(ay.time.size());
  tape["roll_rate"] = Series(ay.time.size(), pi / 2);
  integrate_motion(tape, {.at = {{0, 0}, 2}, .speed = 10}, Ground());
  const Motion motion = complete_motion(tape, Ground());
  EXPECT_LT((motion.nearest(3).position - Vec3(30, 9, 2)).norm(), 1e-6);
  EXPECT_NEAR(motion.series("roll").values.back(), 270, 1e-6);
}

}  // namespace
}  // namespace crashreel
