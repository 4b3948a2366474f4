#include <gmock/gmock.h>

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;
using ::testing::StartsWith;

nlohmann::json inspected(std::vector<std::string> arguments) {
  arguments.insert(arguments.begin(), {"inspect", "--json"});
  const Outcome outcome = run_crashreel(arguments);
  EXPECT_EQ(outcome.status, 0) << outcome.err;
  return nlohmann::json::parse(outcome.out);
}

TEST(Help, StartsWithAnExampleAndNamesOnlyWhatTheManualAndTheDocsDo) {
  const std::string manual = run_crashreel({"manual"}).out;
  const std::string docs = read_text(project_file("docs/commands.md"));
  for (const std::string name :
       {"render", "figure", "sweep", "inspect", "terrain", "init", "example"}) {
    const Outcome help = run_crashreel({name, "--help"});
    EXPECT_EQ(help.status, 0);
    EXPECT_THAT(help.out, StartsWith("Example"));
    EXPECT_THAT(manual, HasSubstr(".SS " + name));
    for (auto at = help.out.find("\n  --"); at != std::string::npos;
         at = help.out.find("\n  --", at + 1)) {
      const std::string flag =
          help.out.substr(at + 3, help.out.find_first_of(" \n", at + 3) - at - 3);
      EXPECT_NE(docs.find(flag), std::string::npos) << flag << " is not documented";
    }
  }
}

TEST(Completion, OffersCommandsFlagsAndChoicesInBash) {
  const Scratch scratch;
  const auto script = scratch.write("completion", run_crashreel({"completion"}).out);
  const auto offered = [&](const std::string& line) {
    const std::string complete =
        "source \"$0\"; COMP_WORDS=(crashreel $1); COMP_CWORD=$((${#COMP_WORDS[@]} - 1));"
        "_crashreel; echo \"${COMPREPLY[@]}\"";
    return run({"bash", "-c", complete, script, line}).out;
  };
  EXPECT_EQ(offered("in"), "inspect init\n");
  EXPECT_EQ(offered("render a.tape --dis"), "--display-units --display-axes\n");
  EXPECT_EQ(offered("render --style h"), "hidden-line\n");
  EXPECT_EQ(offered("figure pl"), "plan plots\n");
  EXPECT_EQ(offered("render a"), "\n");
}

TEST(Progress, ShowsOnATerminalOnly) {
  const Scratch scratch;
  const std::string line = crashreel_program().string() + " render --size 64x36 --to 1 " +
                           project_file("examples/runs/skid.tape").string() + " -o " +
                           (scratch / "a.mp4").string();
  EXPECT_THAT(run({"script", "-qec", line, "/dev/null"}).out,
              ::testing::ContainsRegex("/31 frames .* left"));
  const Outcome piped = run({"sh", "-c", line});
  EXPECT_EQ(piped.out, "");
  EXPECT_THAT(piped.err, ::testing::MatchesRegex("skid.tape: 601 rows[^\r\n]*\n"));
}

TEST(Inspect, GivesPosesInMetresAndTakesNegativeNumbers) {
  const Scratch scratch;
  const auto tape = scratch.write("a.csv", "time,x,y,yaw\n-1,0,0,90\n1,0,100,90\n");
  const auto facts = inspected({tape, "--units", "ft,deg", "--time", "-0.5", "--at", "-10,-10,0",
                                "--look-at", "0,0,0", "--focal", "50"});
  const auto& vehicle = facts["vehicles"][0];
  EXPECT_EQ(vehicle["rows"], 2);
  EXPECT_NEAR(vehicle["position"][1], 7.62, 1e-6);
  EXPECT_NEAR(vehicle["rotation"][1][0], 1, 1e-6);
  EXPECT_NEAR(vehicle["speed"], 15.24, 1e-6);
  EXPECT_NEAR(vehicle["wheels"]["rear_left"]["axis"][0], -1, 1e-6);
  EXPECT_NEAR(vehicle["wheels"]["rear_left"]["clearance"], 0, 1e-3);
  EXPECT_NEAR(facts["camera"]["azimuth"], 45, 1e-6);
  EXPECT_EQ(facts["camera"]["focal"], 50);
  EXPECT_FALSE(inspected({tape, "--units=ft,deg", "--time=9"})["vehicles"][0].contains("position"));
}

TEST(Inspect, PrintsHowAnOutputWasMade) {
  const Scratch scratch;
  const auto tape = project_file("examples/runs/skid.tape");
  const std::string digest = run({"sha256sum", tape}).out.substr(0, 64);
  for (const char* name : {"a.png", "a.svg", "a.pdf", "a.mp4"}) {
    ASSERT_EQ(
        run_crashreel({"render", tape, "--size", "64x36", "--to", "0.1", "-o", scratch / name})
            .status,
        0);
    const std::string text = run_crashreel({"inspect", scratch / name}).out;
    EXPECT_THAT(text, HasSubstr(digest + "  skid.tape"));
    EXPECT_THAT(text, HasSubstr("output.size = 64x36"));
  }
}

TEST(Inspect, FindsNoFolderInASettingButATitleWhole) {
  const Scratch scratch;
  const auto model = scratch.write("post.obj", "v 0 0 0\nv 1 0 0\nv 0 1 1\nf 1 2 3\n");
  ASSERT_EQ(run_crashreel({"render", project_file("examples/runs/skid.tape"), "--size", "64x36",
                           "--set", "model=[{file = '" + model.string() + "'}]", "--set",
                           "title=/wet/ 90 km/h", "-o", scratch / "a.png"})
                .status,
            0);
  const auto settings = inspected({scratch / "a.png"})["settings"];
  EXPECT_EQ(settings["model"], "[{file = 'post.obj'}]");
  EXPECT_EQ(settings["title"], "/wet/ 90 km/h");
}

TEST(Example, CopiesOutDecksThatRunAndKeepsTheUsersChanges) {
  const Scratch scratch;
  for (const std::string name :
       {"rollover", "skid", "jump", "junction", "end-over-end", "barrier"}) {
    ASSERT_EQ(run_crashreel({"example", name, "-o", scratch / name}).status, 0);
    EXPECT_EQ(run_crashreel({"inspect", scratch / name / (name + ".toml")}).status, 0);
  }
  const auto edited = scratch.write("skid/skid.toml", "mine");
  EXPECT_EQ(run_crashreel({"example", "skid", "-o", scratch / "skid"}).status, 1);
  EXPECT_EQ(read_text(edited), "mine");
}

TEST(Init, WritesADeckThatRunsAndWhoseHintsDoToo) {
  const Scratch scratch;
  const auto deck = scratch / "decks/site.toml";
  const std::vector<std::string> command{"init", project_file("examples/runs/rollover.tape"),
                                         project_file("examples/decks/embankment.csv"), "-o", deck};
  ASSERT_EQ(run_crashreel(command).status, 0);
  const auto facts = inspected({deck});
  EXPECT_EQ(facts["vehicles"][0]["name"], "rollover");
  EXPECT_EQ(facts["terrain"]["points"], 857);
  EXPECT_THAT(run_crashreel(command).err, HasSubstr("exists already"));

  run({"sed", "-Ei", R"(/^# \[\[road/,$ s/^# (\[|[a-z_]+ = )/\1/)", deck});
  EXPECT_EQ(inspected({deck})["camera"]["name"], "witness");
}

TEST(Init, GuessesColumnsThatNeedOnlyBeUncommented) {
  const Scratch scratch;
  const auto tape = scratch.write("a.csv", "Elapsed (ms),East (ft),North (ft)\n0,0,0\n1000,30,0\n");
  ASSERT_EQ(run_crashreel({"init", tape, "-o", scratch / "a.toml"}).status, 0);
  run({"sed", "-Ei", "/TO DO/,/^$/ s/^# (.* = )/\\1/", scratch / "a.toml"});
  EXPECT_NEAR(inspected({scratch / "a.toml"})["vehicles"][0]["speed"], 9.144, 1e-6);
}

TEST(Init, MarksWhatATapeLeavesUnsaid) {
  const Scratch scratch;
  const auto tape = scratch.write("my \"run\".csv", "time,x,y\n0,0,0\n1,30,0\n");
  ASSERT_EQ(run_crashreel({"init", tape, "-o", scratch / "a.toml"}).status, 0);
  EXPECT_THAT(read_text(scratch / "a.toml"), HasSubstr("TO DO"));
  ASSERT_EQ(run_crashreel({"init", tape, "--units", "ft,deg", "-o", scratch / "b.toml"}).status, 0);
  EXPECT_NEAR(inspected({scratch / "b.toml"})["vehicles"][0]["speed"], 9.144, 1e-6);
}

}  // namespace
}  // namespace crashreel::testing
