#include <algorithm>
#include <cmath>

#include "crashreel/formats/decks/deck.hpp"
#include "played.hpp"

namespace crashreel::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::Optional;
using ::testing::ThrowsMessage;

ChannelInfo info_of(const Motion& motion, const std::string& name) {
  const std::vector<ChannelInfo> all = motion.channels();
  const auto found = std::ranges::find(all, name, &ChannelInfo::name);
  return found == all.end() ? ChannelInfo{} : *found;
}

auto about_value(double value) { return Optional(DoubleNear(value, 1e-6)); }

TEST(Channels, EveryNumericColumnIsKeptInItsOwnUnit) {
  const Motion motion =
      play_text(
          "time [s];x [m];y [m];Fy_L1 [kN];Note;ABS;T;T;speed;brake;throttle [%]\n"
          "0;0;0;1,5;dry;Off;;1;7;No;20\n"
          "1;10;0;2,5;dry;On;4;2;7;Yes;40\n"
          "2;20;0;4,5;wet;Off;6;3;7;Yes;0\n")
          .motions[0];
  EXPECT_THAT(motion.value("Fy_L1", 0.5), about_value(2));
  EXPECT_EQ(info_of(motion, "Fy_L1").unit, "kN");
  EXPECT_EQ(info_of(motion, "Note").name, "");
  EXPECT_THAT(motion.value("ABS", 1.9), about_value(1));
  EXPECT_THAT(motion.value("brake", 0.9), about_value(0));
  EXPECT_TRUE(motion.nearest(1).braking);
  EXPECT_THAT(motion.value("throttle", 0.5), about_value(0.3));
  EXPECT_FALSE(motion.value("T", 0.5));
  EXPECT_THAT(motion.series("T").time, ElementsAre(1, 2));
  EXPECT_THAT(motion.series("T (column 8)").values, ElementsAre(1, 2, 3));
  // With no unit, that column is not the speed.
  EXPECT_THAT(motion.value("speed (column 9)", 1), about_value(7));
  EXPECT_THAT(motion.value("speed", 1), about_value(10));
  EXPECT_FALSE(motion.value("Fy_L1", 2.1));
}

TEST(Channels, OtherColumnsFollowTheirVehicle) {
  const Played played = play_text(
      "time [s],id,x [m],y [m],rpm\n0,a,0,0,1\n0,b,0,9,10\n1,a,5,0,2\n1,a,5,0,99\n1,b,5,9,20\n");
  EXPECT_THAT(played.motions[0].series("rpm").values, ElementsAre(1, 2));
  EXPECT_THAT(played.motions[1].series("rpm").values, ElementsAre(10, 20));
}

TEST(Channels, EachSaysWhereItCameFrom) {
  const Motion motion = play_text(
                            "# axes: sae\n# steering_ratio: 20\n"
                            "time [s],x [m],y [m],roll [deg],steering_wheel [deg]\n"
                            "0,0,0,0,0\n1,3,4,120,400\n2,6,8,-120,0\n")
                            .motions[0];
  using enum ChannelOrigin;
  for (const char* name : {"x", "roll", "steering_wheel"})
    EXPECT_EQ(info_of(motion, name).origin, recorded) << name;
  for (const char* name : {"speed", "distance", "vy", "steer"})
    EXPECT_EQ(info_of(motion, name).origin, derived) << name;
  for (const char* name : {"z", "pitch", "yaw"})
    EXPECT_EQ(info_of(motion, name).origin, filled_in) << name;
  EXPECT_THAT(motion.value("steering_wheel", 0.5), about_value(-200));
  EXPECT_THAT(motion.value("steer", 1), about_value(-20));
  EXPECT_THAT(motion.value("distance", 1.5), about_value(7.5));
  EXPECT_THAT(motion.value("vy", 1), about_value(-4));
  EXPECT_NEAR(motion.series("roll").values.at(2), 240, 1e-6);
}

TEST(Channels, ColumnsInMemoryHaveTheChecksOfAFile) {
  const Series time{0, 1, 2};
  const Series level{0, 0, 0};
  const auto read = [&](const Series& times, const std::string& heading, const Series& x) {
    TapeOrigin origin;
    return read_tape_columns(
        {{"time [s]", times}, {heading, x}, {"y [m]", level}, {"p [bar]", time}}, "car", {},
        origin);
  };
  const Tape tape = read(time, "x [ft]", {0, 10, 20}).tapes.at(0);
  EXPECT_EQ(tape.name, "car");
  EXPECT_NEAR(tape["x"].at(2), 6.096, 1e-12);
  EXPECT_THAT(complete_motion(tape, Ground()).value("p", 1.5), about_value(1.5));
  const auto refused = [](const char* text) { return ThrowsMessage<Error>(HasSubstr(text)); };
  EXPECT_THAT([&] { read({0, 2, 1}, "x [m]", time); }, refused("time runs backwards"));
  EXPECT_THAT(
      [&] {
        read(time, "x [m]", {0, std::nan(""), 2});
      },
      refused("car:2: column 2 (\"x\") holds \"nan\""));
  EXPECT_THAT([&] { read(time, "x [m]", {0, HUGE_VAL, 2}); }, refused("not a finite number"));
  EXPECT_THAT([&] { read(time, "x [m]", {0, 1}); }, refused("differ in length"));
  EXPECT_THAT([&] { read(time, "x", time); }, refused("unit"));
}

}  // namespace
}  // namespace crashreel::testing
