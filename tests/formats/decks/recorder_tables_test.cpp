// Event data recorders' tables, as they are typed from reports and as NHTSA publishes them.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "crashreel/formats/decks/deck.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::AllOf;
using ::testing::HasSubstr;

class RecorderTables : public ::testing::Test {
 protected:
  [[nodiscard]] Motion read(const std::string& table, const std::string& keys = "") const {
    scratch_.write("edr.csv", table);
    const std::string deck =
        "units = 'm'\n[[vehicle]]\ntape = 'edr.csv'\npath = [[-500, 0], [0, 0]]\n" + keys;
    return load_deck({scratch_.write("case.toml", deck)}).scene.vehicles.at(0).motion;
  }
  template <class Action>
  static std::string fault_of(Action action) {
    try {
      static_cast<void>(action());
    } catch (const Error& error) {
      return error.what();
    }
    return "no error";
  }

  testing::Scratch scratch_;
};

// NOLINTBEGIN(bugprone-suspicious-missing-comma): each table takes several lines.
const std::vector<std::string> typed_tables{
    "time,speed [mph],brake,steering_wheel [deg],throttle [%]\n"
    "-1.5,45,Off,0,20\n-1,N/A,Off,5,20\n-0.5,41,On,-10,0\n0,30,On,Invalid,0\n",

    "Pre-Crash Data -5 to 0 sec (Event Record 1)\n\n"
    "Times (sec)\tSpeed, Vehicle Indicated (MPH [km/h])\tEngine Throttle, % Full\tService Brake\t"
    "Engine RPM (RPM)\tSteering Input (deg)\r\n"
    "-1.5\t45 [72]\t20\tOFF\t1,500\t0\r\n-1.0\tInvalid Data\t20\tOFF\t1,500\t5\r\n"
    "-0.5\t41 [66]\t0\tON\t900\t-10\r\n0.0 (TRG)\t30 [48]\t0\tON\t800\tData Not Available\r\n"
    "Data limitations apply.\r\n",

    "Times (sec),Speed, Vehicle Indicated MPH [km/h],Engine Throttle, % Full,Service "
    "Brake,Steering Input\n"
    "-1.5,45 [72],20,Off,0\n-1.0,SNA,20,Off,5\n-0.5,41 [66],0,On,-10\n0.0,30 [48],0,On,N/A\n",

    "Seconds before impact   Vehicle speed   Brake switch   Steering wheel   Throttle\n"
    "0     30 mph   Applied       --      0%\n0.5   41 mph   Applied       -10°    0%\n"
    "1.0   unknown  Not applied   5°      20%\n1.5   45 mph   Not applied   0°      20%\n",

    "Time (sec)\t−1.5\t−1\t−0.5\t0 (TRG)\n"
    "Vehicle Speed (MPH [km/h])\t45 [72]\tInvalid\t41 [66]\t30 [48]\n"
    "Percentage of Engine Throttle (%)\t20\t20\t0\t0\nService Brake, ON/OFF\tOFF\tOFF\tON\tON\n"
    "Steering Input (degrees)\t0\t5\t-10\tInvalid\n",

    "Time;Speed;Brake;Steering;Throttle\ns;mph;;deg;%\n"
    "-1,5;45,0;0;0;20\n-1;;0;5;20\n-0,5;41,0;1;-10;0\n0;30,0;1;;0\n"};
// NOLINTEND(bugprone-suspicious-missing-comma)

TEST_F(RecorderTables, ReadsEachWayOfTypingOneTable) {
  for (const std::string& table : typed_tables) {
    SCOPED_TRACE(table);
    const Motion motion = read(table);
    for (const auto& [time, mph] : {std::pair(-1.5, 45), {-1, 43}, {-0.5, 41}, {0, 30}}) {
      EXPECT_NEAR(motion.value("speed", time).value_or(0), mph * 0.44704, 1e-9);
    }
    EXPECT_NEAR(motion.at(-1.5)->position.x(), -(43 + 35.5 / 2) * 0.44704, 1e-6);
    EXPECT_FALSE(motion.at(-0.51)->braking);
    EXPECT_TRUE(motion.at(-0.5)->braking);
    EXPECT_NEAR(motion.value("steering_wheel", -0.5).value_or(0), -10, 1e-9);
    EXPECT_FALSE(motion.value("steering_wheel", -0.1));
    EXPECT_NEAR(motion.value("throttle", -1).value_or(0), 0.2, 1e-9);
  }
}

TEST_F(RecorderTables, ATitleThatNamesSecondsIsNoHeader) {
  const Motion motion = read(
      "Pre-Crash Data -5 to 0 sec\nTime Stamp (sec)\t-4\t-3\t-2\t-1\t0\n"
      "Vehicle Speed (MPH)\t47\t47\t46\t38\t24\n");
  EXPECT_NEAR(motion.value("speed", -1).value_or(0), 38 * 0.44704, 1e-9);
}

TEST_F(RecorderTables, EveryPrefixIsReadOrRefused) {
  for (const std::string& table : {typed_tables[1], typed_tables[4]}) {
    for (std::size_t size = 0; size < table.size(); size += 3) {
      const std::string fault = fault_of([&] { return read(table.substr(0, size)); });
      EXPECT_THAT(fault,
                  ::testing::AnyOf("no error", HasSubstr("edr.csv"), HasSubstr("case.toml")));
    }
  }
}

TEST_F(RecorderTables, NamesTheLineOfASlip) {
  const auto fault = [&](const char* rows) {
    return fault_of(
        [&] { return read(std::string("Time (s),Speed (mph),Brake\n-1,45,On\n") + rows); });
  };
  EXPECT_THAT(fault("0,4S,On\n"), AllOf(HasSubstr("edr.csv:3"), HasSubstr("\"4S\"")));
  EXPECT_THAT(fault("0,45 km/h,On\n"), AllOf(HasSubstr("edr.csv:3"), HasSubstr("unit")));
  EXPECT_THAT(fault("0,72 [45],On\n"),
              AllOf(HasSubstr("edr.csv:3"), HasSubstr("cannot be in mph")));
  EXPECT_THAT(fault_of([&] { return read("Time,Speed (mph)\nn/a,45\n-1,45\n0,45\n"); }),
              AllOf(HasSubstr("edr.csv:2"), HasSubstr("its time")));
  EXPECT_THAT(fault("0,45\n"), AllOf(HasSubstr("edr.csv:3"), HasSubstr("2 cells")));
  EXPECT_THAT(fault("0,45,On\n-2,45,On\n"), AllOf(HasSubstr("edr.csv:4"), HasSubstr("backwards")));
}

TEST_F(RecorderTables, WithNoPathTheErrorShowsTheLinesToAdd) {
  for (const std::string& table : typed_tables) {
    EXPECT_THAT(fault_of([&] { return load_deck({scratch_.write("edr.csv", table)}); }),
                AllOf(HasSubstr("needs a path"), HasSubstr("tape = \"edr.csv\"\n    path = [[")));
  }
}

TEST_F(RecorderTables, ChoosesARecordingOfALongTableAndLeavesItsCodesOut) {
  const std::string table =
      "CASEID,VEHNO,EDRSUMMNO,EDREVENTNO,PCODE,PTIME,PVALUE\n"
      "7,1,1,1,1010,-1,90\n7,1,1,1,1010,0,90\n7,1,1,2,1010,-1,18\n7,1,1,2,1010,0,18\n"
      "7,2,1,1,1010,-2,72\n7,2,1,1,1010,-1,99996\n7,2,1,1,1010,0,36\n7,2,1,1,1010,9997,99997\n"
      "7,2,1,1,1040,-4,1\n7,2,1,1,1040,-1,0\n7,2,1,1,1080,-1,99997\n";
  const Motion second = read(table, "ids = [2]");
  EXPECT_EQ(second.start(), -2);
  EXPECT_EQ(second.end(), 0);
  EXPECT_NEAR(*second.value("speed", -1), 15, 1e-9);
  EXPECT_TRUE(second.at(-1.5)->braking);
  EXPECT_FALSE(second.value("steering_wheel", -1));
  EXPECT_NEAR(*read(table, "ids = ['1/2']").value("speed", 0), 5, 1e-9);
  for (const char* keys : {"", "ids = [1]", "ids = [3]"}) {
    EXPECT_THAT(fault_of([&] { return read(table, keys); }),
                HasSubstr("\"1/1\", \"1/2\" and \"2/1\""));
  }
}

TEST_F(RecorderTables, ReadsRealRecorders) {
  const auto file = testing::public_file("records/ciren-100-precrash.csv");
  if (!std::filesystem::exists(file)) GTEST_SKIP();
  const Motion first = read(testing::read_text(file), "ids = [1]");
  EXPECT_NEAR(*first.value("speed", -0.5) * 3.6, 82.11, 1e-9);
  EXPECT_NEAR(*first.value("steering_wheel", 0), -7.5, 1e-9);
  const Motion second = read(testing::read_text(file), "ids = [2]\narrive = 0");
  EXPECT_EQ(second.start(), -5);
  EXPECT_NEAR(*second.value("speed", -4) * 3.6, 30.59, 1e-9);
}

}  // namespace
}  // namespace crashreel
