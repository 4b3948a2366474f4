// Release 0.2.0 wrote starter.toml, ground.xml and ground.obj, and printed site.json for site.toml.

#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace crashreel::testing {
namespace {

std::string stored_file(const std::string& name) {
  return project_file("tests/data/site-0.2.0") / name;
}

nlohmann::json json_printed_by(const std::vector<std::string>& arguments) {
  const Outcome outcome = run_crashreel(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

TEST(EarlierRelease, ItsDeckGivesEveryFieldAsItDid) {
  const auto then = nlohmann::json::parse(read_text(stored_file("site.json")));
  const auto now = json_printed_by({"inspect", stored_file("site.toml"), "--json"});
  EXPECT_EQ(now.at("events").size(), then.at("events").size());
  const auto fields_then = then.flatten();
  const auto fields_now = now.flatten();
  for (const auto& [field, value] : fields_then.items()) {
    if (value.is_number()) {
      EXPECT_NEAR(fields_now.at(field).get<double>(), value.get<double>(), 1e-3) << field;
    } else {
      EXPECT_EQ(fields_now.at(field), value) << field;
    }
  }
}

TEST(EarlierRelease, ItsDecksAreDrawn) {
  const Scratch scratch;
  for (const char* deck : {"site.toml", "starter.toml"}) {
    const Outcome outcome =
        run_crashreel({"render", stored_file(deck), "--size", "160x90", "-o", scratch / "a.png"});
    EXPECT_EQ(outcome.status, 0) << outcome.err;
    EXPECT_THAT(outcome.err, ::testing::HasSubstr("units ft: 16 points, 20 given triangles"));
  }
}

TEST(EarlierRelease, ItsSavedTerrainHasTheSurveysPointsAndItsRecord) {
  const auto survey = json_printed_by(
      {"terrain", stored_file("survey.txt"), "--order", "PNEZD", "--height", "10,10", "--json"});
  const std::string digest = run({"sha256sum", stored_file("survey.txt")}).out.substr(0, 64);
  for (const char* name : {"ground.xml", "ground.obj"}) {
    EXPECT_EQ(json_printed_by({"terrain", stored_file(name), "--height", "10,10", "--json"}),
              survey);
    const auto record = json_printed_by({"inspect", stored_file(name), "--json"});
    EXPECT_EQ(record.at("crashreel"), "0.2.0");
    EXPECT_EQ(record.at("inputs").at(0).at("sha256"), digest);
  }
}

}  // namespace
}  // namespace crashreel::testing
