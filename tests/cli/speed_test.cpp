// Speed and what is built on it, as the command shows them for untidy tapes.

#include <fmt/format.h>
#include <gmock/gmock.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <nlohmann/json.hpp>
#include <random>
#include <sstream>

#include "support.hpp"

namespace crashreel {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

class SpeedCommand : public ::testing::Test {
 protected:
  /// Eight seconds northward at 100 Hz, with 5 cm of noise in x, y and z.
  void write_noisy(const std::function<double(double)>& y,
                   const std::function<double(double)>& z) const {
    std::mt19937 random(1);
    std::normal_distribution<double> noise(0, 0.05);
    std::string text = "time [s],x [m],y [m],z [m],yaw [deg]\n";
    for (int row = 0; row <= 800; ++row) {
      const double time = row / 100.0;
      text += fmt::format("{},{:.4f}", time, noise(random));
      text += fmt::format(",{:.4f}", y(time) + noise(random));
      text += fmt::format(",{:.4f},90\n", z(time) + noise(random));
    }
    scratch_.write("run.csv", text);
    scratch_.write("level.toml",
                   "units = 'm'\n[terrain]\npoints = [[-50, -50, 0], [50, -50, 0], [50, 250, 0], "
                   "[-50, 250, 0]]\n");
  }

  /// Runs a line of shell in the folder, in which $0 is the command.
  [[nodiscard]] std::string printed_by(const std::string& line) const {
    const testing::Outcome outcome = testing::run(
        {"sh", "-ec", "cd \"$1\"; " + line, testing::crashreel_program(), scratch_.folder()});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    return outcome.out;
  }

  [[nodiscard]] double result(const std::string& column) const {
    std::istringstream table(testing::read_text(scratch_ / "o/results.csv"));
    std::string names;
    std::string values;
    std::getline(std::getline(table, names), values);
    std::istringstream cells(values);
    std::string cell;
    for (auto k = std::ranges::count(names.substr(0, names.find(column)), ','); k >= 0; --k) {
      std::getline(cells, cell, ',');
    }
    return std::stod(cell);
  }

  /// From 25 m/s, it brakes at 8 m/s² for `braking` seconds, hits a wall at 5.9 s and stops dead.
  void write_wall_crash(int rate, double braking) const {
    const auto x = [&](double time) {
      const double until = std::min(time, 5.9);
      return 25 * until - 4 * std::pow(std::max(until - 5.9 + braking, 0.0), 2);
    };
    std::string text = "time [s],x [m],y [m]\n";
    for (int row = 0; row <= 10 * rate; ++row) {
      const double time = static_cast<double>(row) / rate;
      text += fmt::format("{},{:.4f},0\n", time, x(time) - x(10));
    }
    scratch_.write("run.csv", text);
    scratch_.write("wall.toml",
                   "units = 'm'\n[[vehicle]]\ntape = 'run.csv'\n[[solid]]\nheight = 2\n"
                   "outline = [[1.9, -5], [4, -5], [4, 5], [1.9, 5]]\n");
  }

  [[nodiscard]] nlohmann::json wall_collision() const {
    const auto facts = nlohmann::json::parse(printed_by("$0 inspect wall.toml --json"));
    for (const auto& event : facts["events"]) {
      if (event["kind"] == "collision") return event;
    }
    return {};
  }

  static double stopping(double time) { return 40 - 2.5 * std::pow(std::max(4 - time, 0.0), 2); }

  testing::Scratch scratch_;
};

TEST_F(SpeedCommand, AnImpactSpeedIsRightOrIsCalledUncertain) {
  for (const int rate : {1, 2, 5, 20}) {
    for (const double braking : {0.4, 1.4}) {
      SCOPED_TRACE(fmt::format("{} Hz, braking for {} s", rate, braking));
      write_wall_crash(rate, braking);
      const nlohmann::json collision = wall_collision();
      ASSERT_EQ(collision.contains("speed_uncertain"), rate < 5);
      if (rate < 5) continue;
      EXPECT_NEAR(collision.at("speed").get<double>(), 25 - 8 * braking, 1);
    }
  }
}

TEST_F(SpeedCommand, AnUncertainImpactSpeedIsCalledSoWhereverItIsShown) {
  const auto text_of = [&](const std::string& command) {
    return printed_by("$0 " + command + " --style wireframe -o f.svg >&2; cat f.svg");
  };
  const auto says_so = HasSubstr("speed uncertain");
  write_wall_crash(1, 0.9);
  EXPECT_THAT(printed_by("$0 inspect wall.toml"), says_so);
  EXPECT_THAT(text_of("figure summary wall.toml"), says_so);
  EXPECT_THAT(text_of("render wall.toml --time collision"), says_so);
  EXPECT_THAT(text_of("render wall.toml --time 1"), Not(says_so));
  write_wall_crash(20, 0.9);
  EXPECT_THAT(text_of("render wall.toml --time collision"), Not(says_so));
}

TEST_F(SpeedCommand, ASweepMarksAnUncertainImpactSpeed) {
  const std::string sweep = "$0 sweep wall.toml run.csv --results o >&2; ";
  write_wall_crash(1, 0.9);
  EXPECT_THAT(
      printed_by(sweep + "cat o/results.csv"),
      ContainsRegex("impact_speed_uncertain,status.*,yes,ok,The impact speed is uncertain"));
  EXPECT_THAT(printed_by("$0 figure grid o/results.csv --x tape --y status --value impact_speed "
                         "-o g.pdf >&2; pdftotext g.pdf -"),
              ContainsRegex("[0-9]\\?.*question mark is uncertain"));
  write_wall_crash(20, 0.9);
  EXPECT_THAT(printed_by(sweep + "cat o/results.csv"), Not(HasSubstr("uncertain")));
}

TEST_F(SpeedCommand, ARunOfOneRowFailsAndHasNoNumbers) {
  scratch_.write("run.csv", "time [s],x [m],y [m]\n0,0,0\n");
  EXPECT_THAT(printed_by("$0 sweep run.csv --results o >&2 || cat o/results.csv"),
              ContainsRegex("\nrun,+failed,.*only one row"));
}

TEST_F(SpeedCommand, OverlayPlotSummaryAndResultsAgree) {
  write_noisy(stopping, [](double) { return 0.55; });
  const auto facts = nlohmann::json::parse(printed_by("$0 inspect run.csv --time 0 --json"));
  const double speed = facts["vehicles"][0]["speed"];
  EXPECT_NEAR(speed, 20, 0.1);
  const auto text_of = [&](const std::string& command) {
    return printed_by("$0 " + command + " -o f.pdf >&2; pdftotext -layout f.pdf -");
  };
  EXPECT_THAT(text_of("render run.csv --time 0 --style hidden-line"),
              HasSubstr(fmt::format("{:.0f} km/h", speed * 3.6)));
  EXPECT_THAT(text_of("figure plots run.csv --plots speed"),
              HasSubstr(fmt::format("{:.1f} km/h at 0.00 s", speed * 3.6)));
  const std::string summary = text_of("figure summary run.csv");
  EXPECT_THAT(summary, ContainsRegex(fmt::format("Initial speed +{:.1f} km/h", speed * 3.6)));
  EXPECT_THAT(summary, ContainsRegex("Peak yaw +0.0°"));
  EXPECT_THAT(printed_by("$0 sweep run.csv -o 'o/{tape}.png' --size 160x90 >&2"), IsEmpty());
  EXPECT_NEAR(result("initial_speed"), speed * 3.6, 0.0051);
  EXPECT_EQ(result("final_speed"), 0);
  EXPECT_EQ(result("peak_yaw"), 0);
  EXPECT_NEAR(result("distance"), 40, 0.1);
  EXPECT_THAT(summary, ContainsRegex(fmt::format("Distance +{:.1f} m", result("distance"))));
  EXPECT_NEAR(result("rest_time"), 4, 0.06);
}

TEST_F(SpeedCommand, NoiseIsNamedAndLeavesNoMarks) {
  write_noisy(stopping, [](double) { return 0.55; });
  EXPECT_THAT(printed_by("$0 inspect run.csv 2>&1"),
              ContainsRegex("noise or rounding of about [56] cm in plan and 5 cm in z"));
  const std::string plan = printed_by("$0 figure plan run.csv -o f.dxf >&2; cat f.dxf");
  const std::string entities = plan.substr(plan.find("ENTITIES"));
  EXPECT_THAT(entities, HasSubstr("PATH-CG"));
  EXPECT_THAT(entities, Not(HasSubstr("TYRE-MARKS")));
}

TEST_F(SpeedCommand, AFlightNeedsAFall) {
  const auto flights = [&](const std::function<double(double)>& z) {
    write_noisy([](double time) { return 20 * time; }, z);
    const auto facts = nlohmann::json::parse(printed_by("$0 inspect level.toml run.csv --json"));
    return std::ranges::count_if(facts["events"],
                                 [](const auto& event) { return event["kind"] == "airborne"; });
  };
  EXPECT_EQ(flights([](double time) { return 0.55 + 0.3 * (1 - std::cos(time)); }), 0);
  EXPECT_EQ(
      flights([](double time) { return 0.55 + std::max(1 - 4.9 * (time - 3) * (time - 3), 0.0); }),
      1);
}

TEST_F(SpeedCommand, AStrayFixIsLeftOutAndNamed) {
  std::string text = "time [s],x [m],y [m]\n";
  for (int row = 0; row <= 12; ++row)
    text += fmt::format("{},{},{}\n", row, 10 * row, row == 6 ? 30 : 0);
  scratch_.write("run.csv", text);
  EXPECT_THAT(printed_by("$0 inspect run.csv 2>&1"),
              HasSubstr("1 stray position left out, at 6 s"));
  const auto facts = nlohmann::json::parse(printed_by("$0 inspect run.csv --time 5.5 --json"));
  EXPECT_NEAR(facts["vehicles"][0]["speed"].get<double>(), 10, 1e-6);
}

}  // namespace
}  // namespace crashreel
