#include <fmt/core.h>

#include <cmath>
#include <functional>
#include <random>

#include "played.hpp"

namespace crashreel::testing {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;
using ::testing::Not;

/// A simulated run: its speed and its course in degrees, by time.
struct Drive {
  std::function<double(double)> speed = [](double) { return 15; };
  std::function<double(double)> course = [](double time) { return 17 * time; };
  double duration = 4;
  double rate = 20;
  double noise = 0;

  /// `cells` gives the rest of a row from the time, the course and the speed.
  template <typename Cells>
  [[nodiscard]] std::string table(const std::string& headings, Cells cells) const {
    std::mt19937 random(7);
    std::normal_distribution<double> normal;
    std::string text = "time [s],x [m],y [m]," + headings + "\n";
    Vec2 place = Vec2::Zero();
    for (int row = 0; row <= duration * rate; ++row) {
      const double time = row / rate;
      const double x = place.x() + noise * normal(random);
      const double y = place.y() + noise * normal(random);
      text +=
          fmt::format("{},{:.4f},{:.4f},{}\n", time, x, y, cells(time, course(time), speed(time)));
      for (int step = 0; step < 20; ++step) {
        const double middle = time + (step + 0.5) / 20 / rate;
        const double angle = radians(course(middle));
        place += speed(middle) / 20 / rate * Vec2(std::cos(angle), std::sin(angle));
      }
    }
    return text;
  }

  template <typename Yaw>
  [[nodiscard]] std::string with_yaw(Yaw yaw) const {
    return table("yaw [deg]", [&](double time, double angle, double) { return yaw(time, angle); });
  }
};

TEST(Contradiction, OfYawNamesTheChangeThatFits) {
  std::mt19937 random(1);
  const auto between = [&](double a, double b) {
    return std::uniform_real_distribution(a, b)(random);
  };
  for (int run = 0; run < 20; ++run) {
    const double start = between(-180, 180);
    const double turn = between(10, 20) * (run % 2 == 0 ? 1 : -1);
    const Drive drive{.course = [=](double t) { return start + turn * t; },
                      .duration = 5,
                      .rate = run % 4 < 2 ? 2.0 : 100.0,
                      .noise = between(0, 0.05)};
    SCOPED_TRACE(run);
    EXPECT_EQ(refusal(drive.with_yaw([](double, double c) { return c; })), "no refusal");
    EXPECT_THAT(refusal(drive.with_yaw([](double, double c) { return -c; })),
                HasSubstr("columns.yaw = \"-yaw [deg]\""));
    EXPECT_THAT(refusal(drive.with_yaw([](double, double c) { return 90 - c; })),
                HasSubstr("columns.bearing = \"yaw [deg]\""));
    EXPECT_THAT(refusal(drive.with_yaw([](double, double c) { return radians(c); })),
                HasSubstr("from deg to rad"));
    EXPECT_THAT(refusal(drive.table("yaw [rad]", [](double, double c, double) { return c; })),
                HasSubstr("fits in degrees"));
    EXPECT_THAT(refusal(drive.with_yaw([](double, double c) { return c + 90; })),
                HasSubstr("yaw_offset = -"));
  }
}

TEST(Contradiction, IsEndedByItsCure) {
  const std::string compass = Drive{}.with_yaw([](double, double c) { return 90 - c; });
  EXPECT_NEAR(play_text(compass, {.columns = {{"bearing", flag("yaw [deg]")}}}).yaw_in_degrees(2),
              34, 1e-6);
  EXPECT_NEAR(play_text(compass, {.as_recorded = true}).yaw_in_degrees(2), 56, 1e-6);
  const std::string turned = Drive{}.with_yaw([](double, double c) { return c + 90; });
  EXPECT_THAT(refusal(turned), HasSubstr("yaw_offset = -90"));
  EXPECT_NEAR(play_text(turned, {.yaw_offset = -pi / 2}).yaw_in_degrees(2), 34, 1e-6);
  EXPECT_THAT(refusal(Drive{}.table("bearing [deg]", [](double, double c, double) { return c; })),
              HasSubstr("columns.yaw = \"bearing [deg]\""));
}

TEST(Contradiction, ShowsInTheApproachToARealSpin) {
  const Drive drive{.speed = [](double t) { return t < 3 ? 20 : 20 - 6 * (t - 3); },
                    .course = [](double) { return 0; },
                    .duration = 6};
  const auto spin = [](double t) { return t < 3 ? 0 : 100 * (t - 3); };
  EXPECT_EQ(refusal(drive.with_yaw([&](double t, double) { return spin(t); })), "no refusal");
  EXPECT_THAT(refusal(drive.with_yaw([&](double t, double) { return 90 - spin(t); })),
              HasSubstr("compass bearing"));
}

TEST(Contradiction, IsNeverARealSpinDriftOrReverse) {
  std::mt19937 random(2);
  const auto between = [&](double a, double b) {
    return std::uniform_real_distribution(a, b)(random);
  };
  for (int run = 0; run < 100; ++run) {
    const double start = run % 2 == 0 ? 45 * std::round(between(-4, 4)) : between(-180, 180);
    const double turn = run % 3 == 0 ? 0 : between(-8, 8);
    const double spin = between(20, 400) * (run % 4 < 2 ? 1 : -1);
    const double slowing = between(0, 5);
    const double slip = between(-60, 60);
    Drive drive{.speed = [=](double t) { return 22 - slowing * t; },
                .course = [=](double t) { return start + turn * t; },
                .noise = between(0, 0.03)};
    SCOPED_TRACE(run);
    EXPECT_EQ(refusal(drive.with_yaw([=](double t, double c) { return c + spin * t; })),
              "no refusal");
    const auto in_radians = [=](double t, double c, double) { return radians(c + spin * t); };
    EXPECT_EQ(refusal(drive.table("yaw [rad]", in_radians)), "no refusal");
    drive.speed = [=](double) { return 2 + 2 * slowing; };
    EXPECT_EQ(refusal(drive.with_yaw([](double, double c) { return c + 180; })), "no refusal");
    drive.course = [=](double t) { return start + std::copysign(30, slip) * t; };
    EXPECT_EQ(refusal(drive.with_yaw([=](double, double c) { return c + slip; })), "no refusal");
  }
}

TEST(Contradiction, IsOnlyARemarkForASlideThatSlows) {
  const Drive slide{.speed = [](double t) { return 22 - 5 * t; },
                    .course = [](double) { return 0; }};
  EXPECT_THAT(play_text(slide.with_yaw([](double, double) { return 90; })).file.summary,
              HasSubstr("slides at 90°"));
}

TEST(Contradiction, IsNotARolloverOrPoleTest) {
  Drive test{.speed = [](double t) { return t < 2.5 ? 13 : 13 - 6 * (t - 2.5); },
             .course = [](double) { return 0; }};
  const auto tripped = [](double t, double, double) {
    return fmt::format("90,{}", std::max(0.0, 200 * (t - 2.5)));
  };
  EXPECT_EQ(refusal(test.table("yaw [deg],roll [deg]", tripped)), "no refusal");
  test.speed = [](double t) { return t < 2 ? 9 : 1; };
  EXPECT_EQ(refusal(test.with_yaw([](double, double) { return 90; })), "no refusal");
}

TEST(Contradiction, ShowsInTheShortApproachOfACrashTest) {
  const auto barrier = project_file("examples/runs/barrier.tape");
  EXPECT_THAT(
      [&] {
        play(barrier, {.columns = {{"yaw", flag("-yaw")}}});
      },
      ::testing::ThrowsMessage<Error>(HasSubstr("columns.yaw = \"yaw [deg]\"")));
}

TEST(Contradiction, ShowsInAnApproachOfEightMetres) {
  const Drive drive{.speed = [](double t) { return t < 0.32 ? 27 : 24 - 3 * t; },
                    .course = [](double t) { return t < 0.32 ? -25 : 8; },
                    .duration = 2,
                    .rate = 200};
  const auto yaw = [](double t) { return t < 0.32 ? -25 : 40 * t; };
  EXPECT_EQ(refusal(drive.with_yaw([&](double t, double) { return yaw(t); })), "no refusal");
  EXPECT_THAT(refusal(drive.with_yaw([&](double t, double) { return radians(yaw(t)); })),
              HasSubstr("from deg to rad"));
}

TEST(Contradiction, ShowsWhereASpinWrapsAsRadiansDo) {
  const Drive drive{.speed = [](double t) { return 25 - 5 * t; },
                    .course = [](double) { return 0; }};
  const auto spin = [](double t, double) { return std::remainder(0.4 * t * t, 2 * pi); };
  EXPECT_THAT(refusal(drive.with_yaw(spin)), HasSubstr("from deg to rad"));
}

TEST(Contradiction, IsNotANoisySlideOnIceOrARollBackwardAtSpeed) {
  for (int run = 0; run < 48; ++run) {
    SCOPED_TRACE(run);
    const double start = 14 + run / 3.0;
    Drive drive{.speed = [=](double t) { return start - 0.7 * t; },
                .course = [=](double) { return 45 * (run % 8); },
                .duration = 6,
                .rate = run % 3 == 0 ? 10.0 : 100.0,
                .noise = 0.01 * (run % 7)};
    EXPECT_EQ(refusal(drive.with_yaw([](double, double c) { return c + 90; })), "no refusal");
    drive.speed = [=](double t) { return start - 0.25 * t; };
    EXPECT_EQ(refusal(drive.with_yaw([](double, double c) { return c - 180; })), "no refusal");
  }
}

TEST(Contradiction, ShowsOnAStraightAndNoisyPathThatIsLongEnough) {
  const Drive east{.course = [](double) { return 0; }, .duration = 6, .noise = 0.05};
  EXPECT_THAT(refusal(east.with_yaw([](double, double) { return 90; })), HasSubstr("compass"));
}

TEST(Contradiction, IsAReverseThatIsTooFastOrLongWhereAnotherReadingGoesForward) {
  const auto south = [](double, double) { return -90; };
  Drive north{.course = [](double) { return 90; }};
  EXPECT_THAT(play_text(north.with_yaw(south)).file.summary, HasSubstr("goes backward at speed"));
  north.duration = 8;
  EXPECT_THAT(refusal(north.with_yaw(south)), HasSubstr("other sign"));
  north = {.speed = [](double) { return 22; }, .course = north.course, .duration = 2};
  EXPECT_THAT(refusal(north.with_yaw(south)), HasSubstr("other sign"));
  const Drive west{.course = [](double) { return 180; }};
  EXPECT_THAT(refusal(west.with_yaw([](double, double) { return pi; })),
              HasSubstr("from deg to rad"));
  EXPECT_EQ(refusal(west.with_yaw([](double, double) { return 0; })), "no refusal");
}

TEST(Contradiction, OfSteerNamesTheSteeringWheel) {
  const std::string text =
      Drive{}.table("steer [deg]", [](double t, double, double) { return 100 * t; });
  EXPECT_THAT(refusal(text), AllOf(HasSubstr("columns.steering_wheel = \"steer [deg]\""),
                                   HasSubstr("steering_ratio")));
  TapeOptions options{.columns = {{"steering_wheel", flag("steer [deg]")}}};
  EXPECT_THAT(play_text(text, options).file.summary, HasSubstr("for want of a steering_ratio"));
  EXPECT_NEAR(play_text("# steering_ratio: 16:1\n" + text, options).file.tapes[0]["steer"].back(),
              radians(25), 1e-9);
  options.steering_ratio = {20};
  EXPECT_NEAR(play_text(text, options).file.tapes[0]["steer"].back(), radians(20), 1e-9);
}

TEST(RecordedSpeed, IsReadInItsUnitOrRefused) {
  const auto in_kph = [](double, double, double speed) { return 3.6 * speed; };
  for (const char* heading : {"speed [km/h]", "Speed (kph)", "speed_km_h", "GPS Speed km/h"}) {
    EXPECT_NEAR(play_text(Drive{}.table(heading, in_kph)).file.tapes[0]["speed"].at(3), 15, 1e-9)
        << heading;
  }
  EXPECT_THAT(refusal(Drive{}.table("speed [mph]", in_kph)),
              AllOf(HasSubstr("1.61 times"), HasSubstr("from mph to km/h")));
}

TEST(RecordedSpeed, IsLeftOutWhereItIsNoSpeed) {
  const auto speeds = [](const char* heading, auto cells) {
    return play_text(Drive{}.table(heading, cells)).file.tapes[0]["speed"];
  };
  const auto number = [](double, double, double) { return 54; };
  EXPECT_TRUE(speeds("speed", number).empty());
  EXPECT_TRUE(speeds("speed [rpm]", number).empty());
  EXPECT_TRUE(speeds("vx [km/h]", number).empty());
  EXPECT_TRUE(speeds("speed [m/s]", [](double, double, double) { return "fast"; }).empty());
  EXPECT_TRUE(speeds("speed [m/s]", [](double, double, double) { return 0; }).empty());
  EXPECT_TRUE(speeds("yaw [deg],speed [m/s]", [](double t, double c, double v) {
                return fmt::format("{},{}", c + 50 * t, v * std::cos(radians(50 * t)));
              }).empty());
}

TEST(RecordedSpeed, IsAVelocityOnlyInWorldAxes) {
  const auto read = [](bool world) {
    const auto cells = [=](double, double c, double v) {
      const double angle = radians(world ? c : -5);
      return fmt::format("{},{},{}", c + 5, v * std::cos(angle), v * std::sin(angle));
    };
    return play_text(Drive{}.table("yaw [deg],vx [m/s],vy [m/s]", cells), {.heading = pi / 2})
        .file.tapes[0];
  };
  EXPECT_NEAR(read(true)["vy"].at(0), 15, 1e-9);
  EXPECT_TRUE(read(false)["vx"].empty());
  EXPECT_NEAR(read(false)["speed"].at(40), 15, 1e-9);
}

TEST(GuessedColumns, AreCheckedAgainstThePath) {
  const auto advice = [](const char* headings, auto cells) {
    std::string text = Drive{}.table(headings, cells);
    return refusal(text.replace(0, 20, "Clock,PosX,PosY"));
  };
  EXPECT_THAT(
      advice("Heading", [](double, double c, double) { return 90 - c; }),
      AllOf(HasSubstr("columns.bearing = \"Heading [deg]\"\n"), Not(HasSubstr("columns.yaw"))));
  EXPECT_THAT(advice("Course", [](double, double c, double) { return -radians(c); }),
              HasSubstr("columns.yaw = \"-Course [rad]\"\n"));
  EXPECT_THAT(advice("Header", [](double, double, double) { return 140; }),
              Not(HasSubstr("= \"Header")));
  EXPECT_THAT(advice("YawRate,AccZ", [](double, double, double) { return "17,9.8"; }),
              AllOf(Not(HasSubstr("columns.yaw")), Not(HasSubstr("columns.z"))));
  EXPECT_THAT(advice("V [ft/s]", [](double, double, double v) { return v; }),
              AllOf(HasSubstr("columns.x = \"PosX [ft]\""), HasSubstr("columns.speed")));
}

TEST(GuessedColumns, KeepAQuaternion) {
  EXPECT_THAT(refusal("#timestamp [ns], p_RS_R_x [m], p_RS_R_y [m], p_RS_R_z [m], q_RS_w [], "
                      "q_RS_x [], q_RS_y [], q_RS_z []\n1520530308189680351,0,0,0.55,1,0,0,0\n"),
              AllOf(HasSubstr("columns.x = \"p_RS_R_x [m]\""), HasSubstr("columns.qw = \"q_RS_w\""),
                    HasSubstr("columns.qz = \"q_RS_z\"")));
}

TEST(GuessedColumns, AreNeverAnotherQuantity) {
  for (const char* name : {"yaw_accel", "jerk", "weight", "steps", "hitch"}) {
    EXPECT_THAT(refusal("time,x [m],y [m]\n0,0,0\n", {.columns = {{name, flag("1")}}}),
                AllOf(HasSubstr("not a channel"), Not(HasSubstr("Did you mean"))))
        << name;
  }
}

}  // namespace
}  // namespace crashreel::testing
