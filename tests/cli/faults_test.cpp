#include <gmock/gmock.h>

#include <map>

#include "support.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;

/// Runs shell lines in a folder that holds run.tape and earlier outputs, which must stay as they
/// are.
class Fault : public ::testing::Test {
 protected:
  Fault() {
    scratch_.write("run.tape", read_text(project_file("examples/runs/skid.tape")));
    for (const char* name : {"old.png", "old.mp4", "old.pdf"}) scratch_.write(name, "earlier");
  }

  void expect_refusal(const std::string& line, const std::vector<std::string>& words,
                      int status = 1) {
    SCOPED_TRACE(line);
    const auto before = contents();
    const Outcome outcome = run({"bash", "-c", "cd \"$0\"; PATH=$1:$PATH; " + line,
                                 scratch_.folder(), crashreel_program().parent_path()});
    EXPECT_EQ(outcome.status, status);
    for (const std::string& word : words) EXPECT_THAT(outcome.err, HasSubstr(word));
    EXPECT_EQ(outcome.out, "");
    EXPECT_TRUE(contents() == before);
  }

  Scratch scratch_;

 private:
  [[nodiscard]] std::map<std::filesystem::path, std::string> contents() const {
    std::map<std::filesystem::path, std::string> files;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(scratch_.folder())) {
      if (entry.is_regular_file()) files[entry.path()] = read_text(entry.path());
    }
    return files;
  }
};

TEST_F(Fault, BadTapes) {
  const std::string header = "time [s],x [m],y [m]\n";
  const std::vector<std::pair<std::string, std::vector<std::string>>> cases{
      {header + "0,0,0\n1,abc,0\n2,2,0\n", {"bad.csv:3:", "abc"}},
      {header + "0,0,0\n2,1,0\n1,2,0\n", {"bad.csv:4:", "backwards"}},
      {header + "0,0,0\n1,inf,0\n2,2,0\n", {"bad.csv:3:"}},
      {header + "0,0,0\n1,1e300,0\n2,2,0\n", {"bad.csv:3:"}},
      {header + "0,0,0\n1,1,0\n2,2", {"bad.csv:4:"}},
      {header, {"bad.csv", "rows"}},
      {"time,x,y\n0,0,0\n1,9,0\n", {"bad.csv", "--units"}},
      {std::string("\x89PNG\r\n\x1a\n\0\0\0\rIHDR", 16), {"bad.csv"}},
  };
  for (const auto& [text, words] : cases) {
    scratch_.write("bad.csv", text);
    expect_refusal("crashreel render bad.csv -o old.png", words);
  }
  expect_refusal("crashreel render gone.tape -o old.mp4", {"gone.tape", "No such file"});
  expect_refusal("crashreel render <(true) -o old.mp4", {"is a pipe"});
}

TEST_F(Fault, BadDecks) {
  scratch_.write("a.toml", "units = 'm'\ninclude = 'a.toml'\n");
  expect_refusal("crashreel render a.toml -o old.png", {"a.toml:2:", "includes itself"});
  scratch_.write("a.toml", "units = 'm'\n[camera.a]\nat = [1, 2, 3]\nlook_at = [1, 2, 3]\n");
  expect_refusal("crashreel render a.toml -o old.png", {"a.toml:"});
  scratch_.write("a.toml", std::string("\xff\xfeu\0n\0", 6));
  expect_refusal("crashreel render a.toml -o old.png", {"a.toml:1:", "UTF-8"});
  scratch_.write("a.toml", "units = 'm'\nterrain.file = 'https://localhost/a.tif'\n");
  expect_refusal("crashreel render a.toml -o old.png", {"a.toml:2:", "No such file"});
}

TEST_F(Fault, BadFlags) {
  expect_refusal("crashreel rendr", {"Did you mean \"render\""});
  expect_refusal("crashreel run.tape", {"crashreel render FILE"});
  expect_refusal("crashreel render run.tape", {"-o FILE"});
  expect_refusal("crashreel render -o old.png", {"no input"});
  expect_refusal("crashreel render run.tape -o old.png --styl shaded", {"Did you mean --style"});
  expect_refusal("crashreel render run.tape -o old.png --time", {"--time"});
  expect_refusal("crashreel render run.tape -o old.png --time 99", {"outside the tape"});
  expect_refusal("crashreel render run.tape -o old.png --units ft,deg", {"ft"});
  expect_refusal("crashreel render run.tape -o old.png --at 1,2,3 --look-at 1,2,3", {"--at"});
  expect_refusal("crashreel render run.tape -o a.avi", {".mp4"});
}

TEST_F(Fault, LimitsAreRefusedAtOnce) {
  const std::string render = "ulimit -t 5; crashreel render run.tape -o old.mp4 ";
  expect_refusal(render + "--size 900000x900000", {"900000x900000", "16384"});
  expect_refusal(render + "--speed 1e-9", {"frames"});
  expect_refusal(render + "--size 101x51", {"--size 102x52"});
}

TEST_F(Fault, AnOutputThatIsAnInput) {
  std::filesystem::create_hard_link(scratch_ / "run.tape", scratch_ / "same.svg");
  expect_refusal("crashreel render run.tape -o same.svg", {"also an input"});
}

TEST_F(Fault, NoRoomOrNoFolder) {
  for (const std::string name : {"old.png", "old.mp4", "old.pdf"}) {
    expect_refusal("ulimit -f 1; crashreel render run.tape --size 320x180 --to 1 -o " + name,
                   {"cannot write " + name, "Free some space"});
  }
  expect_refusal("crashreel render run.tape --size 64x36 -o old.png/a.png", {"old.png/a.png"});
  expect_refusal("crashreel inspect run.tape >/dev/full", {"standard output"});
}

TEST_F(Fault, ANumberedFrameThatCannotBeWritten) {
  for (const char* name : {"3.png", "9.png"}) std::filesystem::create_directory(scratch_ / name);
  expect_refusal("crashreel render run.tape --size 320x180 -o %d.png", {"cannot write"});
}

TEST_F(Fault, TooLittleAddressSpaceForAModule) {
#ifdef __SANITIZE_ADDRESS__
  GTEST_SKIP() << "a sanitised build cannot start under such a cap";
#endif
  expect_refusal(
      "ulimit -v 170000; taskset -c $(awk -F'[-,\\t]' '/Cpus_allowed_list/ {print $2}' "
      "/proc/self/status) crashreel render run.tape --bare --size 64x36 -o old.mp4",
      {"too little memory", "ulimit -v"});
}

TEST_F(Fault, InterruptedMidway) {
  for (const auto& [signal, status] : {std::pair{"INT", 130}, {"TERM", 143}}) {
    expect_refusal(std::string("crashreel render run.tape --speed 0.01 --size 320x180 -o old.mp4 &"
                               "until [ -e .old.mp4.*.part ] || ! kill -0 $!; do sleep 0.01; done;"
                               "kill -") +
                       signal + " $!; wait $!",
                   {"interrupted"}, status);
  }
}

TEST_F(Fault, AModelThatIsInspectedIsCalledOne) {
  scratch_.write("mesh.obj", "v 0 0 0\nv 1 0 0\nv 0 1 0\nf 1 2 3\n");
  expect_refusal("crashreel inspect mesh.obj", {"is a model", "[[model]]", "crashreel terrain"});
}

}  // namespace
}  // namespace crashreel::testing
