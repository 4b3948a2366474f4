// Moving barriers and props, the test sheet, and a study's numbers, through the command.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::HasSubstr;
using ::testing::Not;

class CrashTestCommand : public ::testing::Test {
 protected:
  static nlohmann::json inspected(const std::filesystem::path& deck) {
    const testing::Outcome outcome = testing::run_crashreel({"inspect", deck, "--json"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return nlohmann::json::parse(outcome.out);
  }

  static std::vector<std::string> kinds_of_events(const nlohmann::json& facts) {
    std::vector<std::string> kinds;
    for (const auto& event : facts["events"]) kinds.push_back(event["kind"]);
    return kinds;
  }

  static std::string text_of_pdf(const std::filesystem::path& pdf) {
    return testing::run({"pdftotext", "-layout", pdf, "-"}).out;
  }

  /// A wall 0.4 m thick along the x axis, with more keys and tables after it.
  std::filesystem::path wall_deck(const std::string& rest) const {
    return scratch_.write("wall.toml",
                          "units = 'm'\n[[barrier]]\npath = [[0, 0], [60, 0]]\n"
                          "profile = [[0.2, 0], [0.2, 0.9]]\n" +
                              rest);
  }

  /// Node 2 goes back 0.9 m and returns to 0.4 m. It also slides along, which is no deflection.
  static constexpr std::array<std::array<double, 4>, 9> node_rows{{{0, 1, 20, 0},
                                                                   {0, 2, 30, 0},
                                                                   {0, 3, 40, 0},
                                                                   {1, 1, 20, 0},
                                                                   {1, 2, 30.5, -0.9},
                                                                   {1, 3, 40, 0},
                                                                   {2, 1, 20, 0},
                                                                   {2, 2, 30.5, -0.4},
                                                                   {2, 3, 40, 0}}};

  testing::Scratch scratch_;
  const std::string guardrail_ = testing::project_file("examples/decks/guardrail.toml");
  const std::string barrier_ = testing::project_file("examples/decks/barrier.toml");
  const std::string study_ = testing::project_file("examples/runs/sweep");
};

TEST_F(CrashTestCommand, DeflectionsAreTheSameFromATableInAnyFormOrANodout) {
  std::string plain = "time,id,x,y\n";
  std::string untidy = "Rail nodes\n\nNode;Time [ms];X [mm];Y [mm]\n";
  std::string nodout;
  for (const auto& [time, id, x, y] : node_rows) {
    plain += fmt::format("{},{},{},{}\n", time, id, x, y);
    untidy += fmt::format("{};{};{},0;{},0\n", id, time * 1000, x * 1000, y * 1000);
    if (id == 1) {
      nodout += fmt::format(
          " n o d a l   p r i n t   o u t   f o r   t i m e  s t e p 1 ( at time {:.7E} )\n\n"
          " nodal point  x-disp     y-disp\n",
          time * 1000);
    }
    nodout += fmt::format("{:10}", id);
    for (int field = 0; field < 9; ++field) nodout += " 0.00000E+00";
    nodout += fmt::format("{:12.5E}{:12.5E}{:12.5E}\n", x * 1000, y * 1000, 500.0);
  }
  scratch_.write("plain.csv", plain);
  scratch_.write("untidy.csv", untidy);
  scratch_.write("nodout", nodout);
  for (const char* keys : {"motion = 'plain.csv'", "motion = 'untidy.csv'",
                           "motion = 'nodout'\nnodes = [3, 1, 2]\nunits = 'mm,ms'"}) {
    SCOPED_TRACE(keys);
    const nlohmann::json barrier = inspected(wall_deck(keys))["barriers"][0];
    EXPECT_NEAR(barrier["dynamic_deflection"], 0.9, 1e-9);
    EXPECT_NEAR(barrier["permanent_deflection"], 0.4, 1e-9);
    EXPECT_NEAR(barrier["working_width"], 1.3, 1e-6);
  }
}

TEST_F(CrashTestCommand, BadNodesAreRefusedWithTheirLine) {
  const auto refusal = [&](const std::string& table, const std::string& keys = "") {
    scratch_.write("rail.csv", table);
    const testing::Outcome outcome =
        testing::run_crashreel({"inspect", wall_deck("motion = 'rail.csv'\n" + keys)});
    EXPECT_EQ(outcome.status, 1);
    return outcome.err;
  };
  EXPECT_THAT(refusal("time,id,x,y\n0,1,20,0\n0,2,30000,0\n"),
              HasSubstr("rail.csv:3: this node starts"));
  EXPECT_THAT(refusal("time,id,x,y\n1,1,20,0\n0,1,20,0\n"),
              HasSubstr("rail.csv:3: time runs backwards"));
  EXPECT_THAT(refusal("time,x,y\n0,20,0\n"), HasSubstr("no column headed id"));
  EXPECT_THAT(refusal("time,id,x,y\n0,1,20,0\n", "nodes = [7]"), HasSubstr("has no node \"7\""));
}

TEST_F(CrashTestCommand, AVehicleInThePocketOfABarrierHasNotCrossedIt) {
  scratch_.write("rail.csv",
                 "time,id,x,y\n0,1,0,0\n0,2,60,0\n0.2,1,0,0\n0.2,2,60,0\n1,1,0,-4\n1,2,60,-4\n");
  scratch_.write("car.csv", "time,x,y,yaw\n0,10,2,0\n1,30,-3,0\n2,50,-3,0\n");
  const std::string car = "[[vehicle]]\ntape = 'car.csv'\nunits = 'm,deg'\nas_recorded = true\n";
  EXPECT_THAT(kinds_of_events(inspected(wall_deck(car))), ::testing::Contains("crossing"));
  const auto kinds = kinds_of_events(inspected(wall_deck("motion = 'rail.csv'\n" + car)));
  EXPECT_THAT(kinds, ::testing::Contains("collision"));
  EXPECT_THAT(kinds, Not(::testing::Contains("crossing")));
}

TEST_F(CrashTestCommand, APoleIsHitWhereItsTapePutsIt) {
  scratch_.write("pole.csv", "time [s],x [m],y [m]\n0,20,8\n1,30,0\n");
  scratch_.write("car.csv", "time [s],x [m],y [m]\n0,0,0\n4,40,0\n");
  const std::string deck = "units = 'm'\n[[vehicle]]\ntape = 'car.csv'\n[[prop]]\nat = [20, 8]\n";
  EXPECT_TRUE(inspected(scratch_.write("still.toml", deck))["events"].empty());
  const nlohmann::json hit =
      inspected(scratch_.write("moved.toml", deck + "tape = 'pole.csv'\n"))["events"][0];
  EXPECT_EQ(hit["object"], "pole");
  EXPECT_NEAR(hit["contact"][0], 29.85, 0.02);
}

TEST_F(CrashTestCommand, RiskNeedsARecordedAccelerationAndCountsFromTheImpact) {
  EXPECT_FALSE(
      inspected(testing::project_file("examples/decks/skid.toml"))["vehicles"][0].contains("risk"));
  const nlohmann::json facts = inspected(guardrail_);
  const nlohmann::json& risk = facts["vehicles"][0]["risk"];
  EXPECT_EQ(risk["from"], facts["events"][0]["time"]);
  EXPECT_GT(risk["oiv_y"], 3);
  EXPECT_EQ(risk["unrecorded"], nlohmann::json::array({"az"}));
}

TEST_F(CrashTestCommand, TheSheetAndTheResultsShowWhatInspectFinds) {
  const nlohmann::json facts = inspected(guardrail_);
  const double deflection = facts["barriers"][0]["dynamic_deflection"];
  const double oiv = facts["vehicles"][0]["risk"]["oiv_y"];
  const double asi = facts["vehicles"][0]["risk"]["asi"];
  ASSERT_EQ(
      testing::run_crashreel({"figure", "test-sheet", guardrail_, "-o", scratch_ / "a.pdf"}).status,
      0);
  const std::string sheet = text_of_pdf(scratch_ / "a.pdf");
  EXPECT_THAT(sheet,
              ::testing::ContainsRegex(fmt::format("Dynamic deflection +{:.2f} m", deflection)));
  EXPECT_THAT(sheet, ::testing::ContainsRegex(fmt::format("OIV, lateral +{:.1f} m/s", oiv)));
  EXPECT_THAT(sheet, ::testing::ContainsRegex("Impact speed +100.0 km/h"));
  EXPECT_THAT(sheet, ::testing::ContainsRegex("Exit box +kept"));
  EXPECT_THAT(sheet, HasSubstr("2270 kg"));

  ASSERT_EQ(testing::run_crashreel({"sweep", guardrail_, "--results", scratch_ / "out"}).status, 0);
  const std::string results = testing::read_text(scratch_ / "out/results.csv");
  EXPECT_THAT(results, HasSubstr("asi,dynamic_deflection [m]"));
  EXPECT_THAT(results, HasSubstr(fmt::format(",{:.2f},{:.2f},", asi, deflection)));
}

TEST_F(CrashTestCommand, MeasuresAreColumnsAndRemakeNoPicture) {
  std::string tape = "time [s],x [m],y [m],load [kN]\n";
  for (int i = 0; i <= 20; ++i) tape += fmt::format("{},{},0,{}\n", i / 10.0, i, 4 - i);
  const auto run = scratch_.write("run.csv", tape);
  const std::vector<std::string> sweep{"sweep", run,  "--size",
                                       "64x36", "-o", scratch_ / "out/{tape}.png"};
  ASSERT_EQ(testing::run_crashreel(sweep).status, 0);
  const auto made = std::filesystem::last_write_time(scratch_ / "out/run.png");
  std::vector<std::string> measured = sweep;
  for (const char* measure :
       {"max(load)", "min(load)", "peak(load)", "at(load, 0.25)", "at(speed, rest)"}) {
    measured.insert(measured.end(), {"--measure", measure});
  }
  const testing::Outcome outcome = testing::run_crashreel(measured);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string results = testing::read_text(scratch_ / "out/results.csv");
  EXPECT_THAT(results,
              HasSubstr("max(load) [kN],min(load) [kN],peak(load) [kN],\"at(load, 0.25) [kN]\""));
  EXPECT_THAT(results, HasSubstr(",4.00000,-16.0000,16.0000,1.50000,,ok,,run.png"));
  EXPECT_EQ(std::filesystem::last_write_time(scratch_ / "out/run.png"), made);
  EXPECT_THAT(testing::run_crashreel(measured).err, HasSubstr("1 up to date"));

  measured.back() = "mean(load)";
  EXPECT_THAT(testing::run_crashreel(measured).err, HasSubstr("is not a measure"));
}

TEST_F(CrashTestCommand, AGridPutsEachValueInItsCell) {
  const auto table = scratch_.write(
      "results.csv",
      "tape,speed [km/h],angle,peak_roll [deg],status\na,100,5,31.5,ok\nb,70,5,11.5,ok\n"
      "c,70.0,20,12.5,ok\nd,100,20,,failed\ne,70,20,14.5,ok\n");
  const std::vector<std::string> grid{"figure",   "grid",  table, "-o",    scratch_ / "a.pdf",
                                      "--x",      "speed", "--y", "angle", "--value",
                                      "peak_roll"};
  const testing::Outcome outcome = testing::run_crashreel(grid);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string page = text_of_pdf(scratch_ / "a.pdf");
  EXPECT_THAT(page, ::testing::ContainsRegex("20 +14.5 +failed"));
  EXPECT_THAT(page, ::testing::ContainsRegex("5 +11.5 +31.5"));
  EXPECT_THAT(page, ::testing::ContainsRegex("70 +100"));
  EXPECT_THAT(page, HasSubstr("shows the greatest"));
  std::vector<std::string> misspelt = grid;
  misspelt.back() = "peak_rol";
  EXPECT_THAT(testing::run_crashreel(misspelt).err, HasSubstr("peak_roll"));
}

TEST_F(CrashTestCommand, OverlaidRunsAreReadAsTheDecksVehicleIs) {
  scratch_.write("slow.csv", "T,East,North\n0,0,0\n1,25,0\n2,50,0\n");
  scratch_.write("fast.csv", "T,East,North\n0,0,0\n1,50,0\n2,100,0\n");
  const auto runs = scratch_.write("runs.csv", "tape,gear\nslow.csv,1\nfast.csv,2\n");
  const auto deck = scratch_.write("site.toml", R"(units = "m"
camera.side = { at = [10, -20, 3], look_at = "car" }
[[vehicle]]
name = "car"
tape = "slow.csv"
columns = { time = "T [s]", x = "East [ft]", y = "North [ft]" }
)");
  const testing::Outcome outcome =
      testing::run_crashreel({"figure", "plots", deck, runs, "--plots", "x", "--color-by", "gear",
                              "-o", scratch_ / "x.csv"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  EXPECT_THAT(testing::read_text(scratch_ / "x.csv"),
              ::testing::AllOf(HasSubstr("2,15.24,slow"), HasSubstr("2,30.48,fast")));
}

TEST_F(CrashTestCommand, ATableOfAccelerationsIsToldHowToMove) {
  const auto record = scratch_.write("lab.csv", "Time,Long. Accel,Lat. Accel\n0,0,0\n1,-2,1\n");
  EXPECT_THAT(testing::run_crashreel({"inspect", record}).err,
              ::testing::AllOf(HasSubstr("columns.ax"), HasSubstr("start = {")));
}

TEST_F(CrashTestCommand, OverlaidRunsTakeOneColourForEachValue) {
  const testing::Outcome outcome =
      testing::run_crashreel({"figure", "plots", barrier_, study_, "--plots", "roll", "--color-by",
                              "speed", "-o", scratch_ / "a.svg"});
  ASSERT_EQ(outcome.status, 0) << outcome.err;
  const std::string drawing = testing::read_text(scratch_ / "a.svg");
  EXPECT_THAT(drawing, HasSubstr("speed [km/h]:"));
  for (const char* color : {"#27409b", "#5aa02c", "#b3182b"}) {
    EXPECT_THAT(drawing, HasSubstr(fmt::format("stroke=\"{}\"", color)));
  }
}

}  // namespace
}  // namespace crashreel
