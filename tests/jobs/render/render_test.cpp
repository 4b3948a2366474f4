#include <gmock/gmock.h>
#include <sched.h>

#include <nlohmann/json.hpp>

#include "support.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;

void render_rollover(const std::filesystem::path& output, std::vector<std::string> flags) {
  flags.insert(flags.begin(),
               {"render", project_file("examples/decks/rollover.toml"), "-o", output});
  const Outcome outcome = run_crashreel(flags);
  ASSERT_EQ(outcome.status, 0) << outcome.err;
}

TEST(Render, ALongMovieHasKeyFramesToSeekTo) {
  const Scratch scratch;
  const std::string movie = scratch / "run.mp4";
  render_rollover(movie, {"--fps", "75", "--size", "96x54", "--bare"});
  const auto frames = nlohmann::json::parse(
      run({"ffprobe", "-v", "error", "-show_entries", "frame=key_frame", "-of", "json", movie})
          .out)["frames"];
  ASSERT_EQ(frames.size(), 526U);
  for (std::size_t i = 0; i < frames.size(); ++i)
    EXPECT_EQ(frames[i]["key_frame"], i % 250 == 0 ? 1 : 0) << i;
}

TEST(Render, AMovieHasEveryFrameTaggedAndCloseToItsStill) {
  const Scratch scratch;
  const std::string movie = scratch / "a:b/run.mp4";
  render_rollover(movie, {"--from", "1", "--to", "4", "--size", "960x540"});
  const auto stream = nlohmann::json::parse(
      run({"ffprobe", "-v", "error", "-count_frames", "-show_streams", "-of", "json", movie})
          .out)["streams"][0];
  EXPECT_EQ(stream["nb_read_frames"], "91");
  EXPECT_EQ(stream["avg_frame_rate"], "30/1");
  EXPECT_EQ(stream["codec_name"], "h264");
  EXPECT_EQ(stream["pix_fmt"], "yuv420p");
  for (const char* tag : {"color_space", "color_transfer", "color_primaries"})
    EXPECT_EQ(stream[tag], "bt709");
  const std::string bytes = read_text(movie);
  EXPECT_LT(bytes.find("moov"), bytes.find("mdat"));

  for (const int frame : {0, 45, 90}) {
    render_rollover(scratch / "still.png",
                    {"--time", std::to_string(1 + frame / 30.0), "--size", "960x540"});
    // Tagged as sRGB, or libpng would change the levels as it reads them.
    run({"ffmpeg", "-y", "-i", movie, "-vf",
         "select=eq(n\\," + std::to_string(frame) + "),setparams=color_trc=iec61966-2-1",
         "-frames:v", "1", scratch / "frame.png"});
    EXPECT_GT(psnr(decode_png(scratch / "still.png"), decode_png(scratch / "frame.png")), 35)
        << frame;
  }
}

TEST(Render, NumberedFramesEqualTheirStills) {
  const Scratch scratch;
  render_rollover(scratch / "out/%03d.png",
                  {"--from", "2", "--to", "3", "--fps", "2", "--size", "320x180"});
  render_rollover(scratch / "still.png", {"--time", "2.5", "--size", "320x180"});
  EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch / "out"), {}), 3);
  EXPECT_TRUE(decode_png(scratch / "out/001.png").pixels ==
              decode_png(scratch / "still.png").pixels);
}

TEST(Render, OneCoreGivesTheSameBytesAsAll) {
  const Scratch scratch;
  const std::string deck = project_file("examples/decks/junction.toml");
  for (const std::string extension : {".png", ".svg", ".pdf", ".mp4"}) {
    const std::vector<std::string> command{
        crashreel_program(), "render", deck, "--from", "2.5", "--to", "2.9", "--size",
        "320x180",           "-o"};
    auto on_all = command;
    on_all.push_back(scratch / ("all" + extension));
    auto on_one = command;
    on_one.insert(on_one.begin(), {"taskset", "-c", std::to_string(sched_getcpu())});
    on_one.push_back(scratch / ("one" + extension));
    ASSERT_EQ(run(on_all).status, 0);
    ASSERT_EQ(run(on_one).status, 0);
    const std::string bytes = read_text(on_all.back());
    EXPECT_TRUE(bytes == read_text(on_one.back())) << extension;
    EXPECT_EQ(bytes.find(project_file("examples").string()), std::string::npos) << extension;
    EXPECT_THAT(run_crashreel({"inspect", on_all.back()}).out,
                HasSubstr(run({"sha256sum", deck}).out.substr(0, 64)))
        << extension;
  }
}

TEST(Render, AnOddMovieSizeSaysWhatToUse) {
  const Scratch scratch;
  const Outcome outcome = run_crashreel({"render", project_file("examples/runs/skid.tape"),
                                         "--size", "641x360", "-o", scratch / "a.mp4"});
  EXPECT_EQ(outcome.status, 1);
  EXPECT_THAT(outcome.err, HasSubstr("--size 642x360"));
  EXPECT_TRUE(std::filesystem::is_empty(scratch.folder()));
}

TEST(Render, AFullDiskNamesTheOutputAndLeavesTheEarlierOne) {
  for (const std::string name : {"run.mp4", "run.png"}) {
    const Scratch scratch;
    const std::string output = scratch.write(name, "earlier");
    const Outcome outcome = run({"prlimit", "--fsize=4000", crashreel_program(), "render",
                                 project_file("examples/runs/skid.tape"), "--to", "1", "--size",
                                 "320x180", "-o", output});
    EXPECT_EQ(outcome.status, 1);
    EXPECT_THAT(outcome.err, HasSubstr("cannot write " + output));
    EXPECT_EQ(read_text(output), "earlier");
    EXPECT_EQ(std::distance(std::filesystem::directory_iterator(scratch.folder()), {}), 1);
  }
}

}  // namespace
}  // namespace crashreel::testing
