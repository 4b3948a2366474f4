#include <gmock/gmock.h>

#include <cmath>
#include <functional>
#include <random>

#include "crashreel/scenes/motion/completion.hpp"
#include "crashreel/scenes/motion/strays.hpp"
#include "known_drive.hpp"

namespace crashreel {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::IsEmpty;

double speed_at(const Motion& motion, double time) { return motion.nearest(time).velocity.norm(); }

double log_uniform(double low, double high, std::mt19937& random) {
  return low * std::pow(high / low, std::uniform_real_distribution()(random));
}

Tape straight_run(double duration, double rate, const std::function<double(double)>& x) {
  Tape tape{.dimensions = typical_dimensions(VehicleType::sedan)};
  for (int row = 0; row <= duration * rate; ++row) {
    tape.time.push_back(row / rate);
    tape["x"].push_back(x(row / rate));
    tape["y"].push_back(0);
  }
  return tape;
}

/// The velocity, in size and direction, is within `share` of the truth at all times but those
/// within `blur` of the impact, whose time the rows give no better.
void expect_true_velocities(const KnownDrive& drive, const Tape& tape, double share, double blur) {
  const Motion motion = complete_motion(tape, Ground());
  const auto error = [&](const Vec3& velocity, double time) {
    return std::abs(KnownDrive::Plane(velocity.x(), velocity.y()) / drive.at(time).velocity - 1.0);
  };
  ASSERT_THAT(motion.impacts(), ElementsAre(DoubleNear(drive.impact, blur)));
  const double impact = motion.impacts()[0];
  EXPECT_LT(error(motion.nearest(impact).velocity, drive.impact), share);
  EXPECT_LT(error(motion.velocity_after(impact), drive.impact + 1e-9), share);
  constexpr double step = 0.0037;
  double distance = 0;
  for (double time = 0; time < motion.end(); time += step) {
    ASSERT_NEAR(motion.distance_at(time), distance, 0.3) << time;
    distance += step * std::abs(drive.at(time + step / 2).velocity);
    if (std::abs(time - drive.impact) < blur) continue;
    ASSERT_LT(error(motion.nearest(time).velocity, time), share) << time;
  }
  for (std::size_t row = 0; row < tape.time.size(); row += 7) {
    const Vec2 drawn = in_plan(motion.nearest(tape.time[row] + 2e-9).position);
    ASSERT_LT((drawn - Vec2(tape["x"][row], tape["y"][row])).norm(), 1e-4) << row;
  }
}

TEST(Speed, BrakingThatBeginsJustBeforeAnImpactDoesNotHideIt) {
  for (const double rate : {5, 10, 20}) {
    for (double rows = 1.6; rows < 3; rows += 0.2) {
      SCOPED_TRACE(::testing::Message() << rate << " Hz, braking for " << rows << " rows");
      const double impact = 4 + 0.5 / rate;
      const double braking = rows / rate;
      const auto x = [&](double time) {
        const double until = std::min(time, impact);
        return 25 * until - 4 * std::pow(std::max(until - impact + braking, 0.0), 2);
      };
      const Motion motion = complete_motion(straight_run(8, rate, x), Ground());
      ASSERT_THAT(motion.impacts(), ElementsAre(DoubleNear(impact, 0.02)));
      EXPECT_NEAR(speed_at(motion, motion.impacts()[0]), 25 - 8 * braking, 1.5);
    }
  }
}

TEST(Speed, IsWithinOnePercentWhenPositionsAreRounded) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const KnownDrive drive(random);
    const double rate = log_uniform(10, 10'000, random);
    const double unit = std::array{1e-9, 1e-4, 1e-3, 0.003048, 0.01}[seed % 5];
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << rate << " Hz, " << unit);
    Tape tape = drive.sampled(rate);
    round_to(tape["x"], unit);
    round_to(tape["y"], unit);
    expect_true_velocities(drive, tape, 0.01, 0.005);
  }
}

TEST(Speed, IsWithinOnePercentWhenTimesAreRounded) {
  for (unsigned seed = 0; seed < 30; ++seed) {
    std::mt19937 random(seed);
    const KnownDrive drive(random);
    const double rate = log_uniform(12, 80, random);
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << rate << " Hz");
    Tape tape = drive.sampled(rate);
    round_to(tape.time, 0.01);
    round_to(tape["x"], 0.001);
    round_to(tape["y"], 0.001);
    expect_true_velocities(drive, tape, 0.01, 0.005);
  }
}

TEST(Speed, IsWithinTwoPercentWithFiveCentimetresOfNoise) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const KnownDrive drive(random);
    Tape tape = drive.sampled(100);
    add_noise(tape["x"], 0.05, random);
    add_noise(tape["y"], 0.05, random);
    expect_true_velocities(drive, tape, 0.02, 0.02);
    EXPECT_NEAR(complete_motion(tape, Ground()).position_noise(), 0.05, 0.012);
  }
}

TEST(Speed, IsTrueAtAMegahertzWithFiveSignificantDigits) {
  const auto printed = [](double t) {
    const double x = 9 + 27.7778 * t - 3 * t * t;
    return x < 10 ? std::round(x * 1e4) / 1e4 : std::round(x * 1e3) / 1e3;
  };
  const Motion motion = complete_motion(straight_run(0.2, 1e6, printed), Ground());
  for (double time = 0; time <= 0.2; time += 0.001) {
    ASSERT_NEAR(speed_at(motion, time), 27.7778 - 6 * time, 0.05) << time;
  }
}

TEST(Speed, FindsNoFalseImpactWhereFiveDigitsPassAPowerOfTen) {
  for (unsigned seed = 0; seed < 40; ++seed) {
    std::mt19937 random(seed);
    const KnownDrive drive(random);
    const double rate = log_uniform(8, 30, random);
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << rate << " Hz");
    Tape tape = drive.sampled(rate);
    const double start = 1000 - drive.at(drive.impact - 0.5).position.real();
    for (double& x : tape["x"]) {
      const double unit = start + x < 1000 ? 0.01 : 0.1;
      x = std::round((start + x) / unit) * unit;
    }
    round_to(tape["y"], 0.01);
    const Motion motion = complete_motion(tape, Ground());
    EXPECT_THAT(motion.impacts(), ElementsAre(DoubleNear(drive.impact, 0.05)));
  }
}

TEST(Speed, HasNoSeamsInALongNoisyTape) {
  std::mt19937 random(1);
  Tape tape = straight_run(70, 100, [](double t) { return 20 * t + 30 * std::sin(t / 5); });
  add_noise(tape["x"], 0.05, random);
  const Motion motion = complete_motion(tape, Ground());
  EXPECT_THAT(motion.impacts(), IsEmpty());
  for (double time = 0; time <= 70; time += 0.004) {
    ASSERT_NEAR(speed_at(motion, time), 20 + 6 * std::cos(time / 5), 0.15) << time;
  }
}

TEST(Speed, LeavesACleanCrashPulseSharp) {
  // From 20 m/s to 5 in a half-sine of 0.1 s.
  const auto phase = [](double t) { return pi * std::clamp((t - 1) / 0.1, 0.0, 1.0); };
  const auto x = [&](double t) {
    return 20 * t - 0.75 / pi * (phase(t) - std::sin(phase(t))) - 15 * std::max(t - 1.1, 0.0);
  };
  for (const double rate : {200.0, 1000.0, 20'000.0}) {
    const Motion motion = complete_motion(straight_run(2, rate, x), Ground());
    EXPECT_EQ(motion.position_noise(), 0);
    for (double time = 0.9; time < 1.2; time += 0.0007) {
      ASSERT_NEAR(speed_at(motion, time), 12.5 + 7.5 * std::cos(phase(time)), 0.04) << rate;
    }
  }
}

TEST(Impact, BetweenDistantRowsIsNeitherBrakedForNorSpedInto) {
  for (unsigned seed = 0; seed < 60; ++seed) {
    std::mt19937 random(seed);
    const double rate = log_uniform(1, 8, random);
    const double impact = seed % 3 == 0 ? std::ceil(5 * rate) / rate : log_uniform(5, 6, random);
    SCOPED_TRACE(::testing::Message() << "seed " << seed << ", " << rate << " Hz, " << impact);
    const auto x = [&](double t) {
      return t < impact ? 30 * t - t * t : (30 - impact) * impact + 2 * (t - impact);
    };
    const Motion motion = complete_motion(straight_run(11, rate, x), Ground());
    ASSERT_THAT(motion.impacts(), ElementsAre(DoubleNear(impact, 2e-3)));
    for (double time = 0; time < motion.end(); time += 0.013) {
      if (std::abs(time - impact) < 2e-3) continue;
      ASSERT_NEAR(motion.nearest(time).position.x(), x(time), 0.03) << time;
      ASSERT_NEAR(speed_at(motion, time), time < impact ? 30 - 2 * time : 2, 0.05) << time;
    }
  }
}

TEST(Impact, ThatTakesTimeIsNotSpedInto) {
  // From 22 m/s at 21° to a barrier to 17.6 m/s at 8° from it, in 0.25 s.
  for (double start = 2; start < 2.2; start += 0.02) {
    Tape tape{.dimensions = typical_dimensions(VehicleType::sedan)};
    KnownDrive::Plane position;
    for (int step = 0; step <= 5000; ++step) {
      if (step % 200 == 0) {
        tape.time.push_back(step / 1000.0);
        tape["x"].push_back(position.real());
        tape["y"].push_back(position.imag());
      }
      const double phase = std::clamp((step / 1000.0 - start) / 0.25, 0.0, 1.0);
      const double done = phase * phase * (3 - 2 * phase);
      position += std::polar(22 - 4.4 * done, radians(29 * done - 21)) / 1000.0;
    }
    const Motion motion = complete_motion(tape, Ground());
    for (double time = 1.5; time < 3; time += 0.01) {
      ASSERT_LT(speed_at(motion, time), 22 * 1.01) << start << ", " << time;
    }
  }
}

TEST(Impact, IsNotFoundInHardBrakingAtAnyRate) {
  const auto x = [](double t) {
    const double braked = std::clamp(t - 3.3, 0.0, 3.0);
    return 27 * (std::min(t, 3.3) + braked) - 4.5 * braked * braked;
  };
  for (const double rate : {1.0, 2.0, 10.0, 100.0}) {
    const Motion motion = complete_motion(straight_run(10, rate, x), Ground());
    EXPECT_THAT(motion.impacts(), IsEmpty()) << rate;
    EXPECT_NEAR(speed_at(motion, 3), 27, 0.01) << rate;
    EXPECT_NEAR(motion.distance_at(10), x(10), 0.05) << rate;
  }
}

TEST(Impact, IsNotFoundInATurnOfFourRows) {
  // Round a circle of 15 m at 8 m/s, which takes 0.43 g.
  const auto angle = [](double t) { return 8 * t / 15; };
  Tape tape = straight_run(3, 1, [&](double t) { return 15 * std::sin(angle(t)); });
  for (std::size_t row = 0; row < 4; ++row) tape["y"][row] = -15 * std::cos(angle(tape.time[row]));
  const Motion motion = complete_motion(tape, Ground());
  EXPECT_THAT(motion.impacts(), IsEmpty());
  EXPECT_NEAR(motion.nearest(1.5).position.head<2>().norm(), 15, 0.1);
}

TEST(Speed, IsTheRecordedOneOnEachSideOfAnImpact) {
  Tape tape = straight_run(4, 2, [](double t) { return t < 2.2 ? 20 * t : 44 + 2 * (t - 2.2); });
  for (const double time : tape.time) tape["speed"].push_back(time < 2.2 ? 20.3 + time / 10 : 2.1);
  const Motion motion = complete_motion(tape, Ground());
  EXPECT_NEAR(speed_at(motion, 0.75), 20.375, 1e-9);
  EXPECT_NEAR(speed_at(motion, 2.2), 20.5, 1e-9);
  EXPECT_NEAR(motion.velocity_after(2.2).norm(), 2.1, 1e-9);
  EXPECT_NEAR(speed_at(motion, 2.3), 2.1, 1e-9);
}

TEST(Distance, DoesNotGrowWithNoiseAtAStandstill) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    Tape tape =
        straight_run(60, 50, [](double t) { return 40 - 2.5 * std::pow(std::max(4 - t, 0.0), 2); });
    add_noise(tape["x"], 0.05, random);
    add_noise(tape["y"], 0.05, random);
    const Motion motion = complete_motion(tape, Ground());
    EXPECT_NEAR(motion.distance_at(60), 40, 0.15) << seed;
    EXPECT_EQ(speed_at(motion, 30), 0) << seed;
  }
}

TEST(Speed, DoesNotGoOnIntoReverseAfterAStopAtTheEnd) {
  for (unsigned seed = 0; seed < 10; ++seed) {
    std::mt19937 random(seed);
    Tape tape =
        straight_run(4.1, 30, [](double t) { return -3 * std::pow(std::max(4 - t, 0.0), 2); });
    add_noise(tape["x"], 0.05, random);
    add_noise(tape["y"], 0.05, random);
    const Motion motion = complete_motion(tape, Ground());
    EXPECT_LT(speed_at(motion, motion.end()), 0.05) << seed;
    EXPECT_NEAR(speed_at(motion, 3), 6, 0.12) << seed;
  }
}

TEST(Strays, AreLeftOutSinglyAndInRuns) {
  Tape tape = straight_run(30, 1, [](double t) { return 10 * t; });
  tape.from_satellites = true;
  tape.breaks = {25};
  for (const std::size_t row : {0U, 6U, 14U, 15U, 30U}) tape["y"][row] = 30;
  leave_out_strays(tape);
  EXPECT_THAT(tape.stray_times, ElementsAre(0, 6, 14, 15, 30));
  EXPECT_THAT(tape["y"], ::testing::Each(0));
  EXPECT_EQ(tape.time.at(tape.breaks.at(0)), 25);
}

TEST(Strays, AreNotFoundInNoiseReboundsOrChangesOfLane) {
  std::mt19937 random(1);
  Tape noisy = straight_run(300, 10, [](double t) { return 10 * t; });
  add_noise(noisy["x"], 2, random);
  add_noise(noisy["y"], 2, random);
  const Tape rebound = straight_run(4, 5, [](double t) { return t < 2 ? 20 * t : 52 - 6 * t; });
  Tape shifted = straight_run(4, 10, [](double t) { return 10 * t; });
  std::fill(shifted["y"].begin() + 20, shifted["y"].end(), 3.2);
  for (Tape tape : {noisy, rebound, shifted}) {
    leave_out_strays(tape);
    EXPECT_THAT(tape.stray_times, IsEmpty());
  }
}

}  // namespace
}  // namespace crashreel
