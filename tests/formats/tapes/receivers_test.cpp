#include <fmt/core.h>

#include "truncation.hpp"

namespace crashreel::testing {
namespace {

using ::testing::DoubleNear;
using ::testing::Each;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

std::string sentence(const std::string& body) {
  unsigned sum = 0;
  for (const char letter : body) sum ^= static_cast<unsigned>(letter);
  return fmt::format("${}*{:02X}\r\n", body, sum);
}

/// At 48° north on WGS 84, a minute of latitude is 1853.2 m. 38.877 knots are 20 m/s.
std::string rmc_at(int second, const char* time, const char* date = "311224") {
  return sentence(fmt::format("GNRMC,{},A,48{:08.5f},N,01100.00000,E,38.877,0.0,{},,,A", time,
                              20 * second / 1853.2, date));
}

std::string gga_at(int second, const char* time) {
  return sentence(fmt::format("GPGGA,{},48{:08.5f},N,01100.00000,E,1,12,0.8,300.0,M,47.0,M,,", time,
                              20 * second / 1853.2));
}

std::string nmea_drive() {
  return gga_at(0, "235958.00") + rmc_at(0, "235958.00") + sentence("GPGSV,1,1,01,05,40,083,46") +
         rmc_at(1, "235959.00") + gga_at(1, "235959.00") + rmc_at(2, "000000.00", "010125") +
         sentence("PGRMC,A,218.8,100") + rmc_at(3, "000001.00", "010125");
}

TEST(Nmea, SentencesOfOneTimeMakeARowAcrossMidnight) {
  const Played run = play_text(nmea_drive());
  const Tape& tape = run.file.tapes[0];
  EXPECT_THAT(tape.time, ElementsAre(0, 1, 2, 3));
  EXPECT_TRUE(near({tape["x"][3], tape["y"][3], tape["altitude"][0]}, {0, 60, 300}, 0.03));
  EXPECT_THAT(tape["speed"], ElementsAre(DoubleNear(20, 1e-3), DoubleNear(20, 1e-3),
                                         DoubleNear(20, 1e-3), DoubleNear(20, 1e-3)));
  EXPECT_TRUE(tape.from_satellites);
  TapeOrigin origin;
  read_tape_file(Scratch().write("a.nmea", nmea_drive()), {}, origin);
  EXPECT_EQ(origin.date, 1'735'689'598);  // Two seconds before 2025.
}

TEST(Nmea, BadChecksumsAndVoidFixesAreLeftOutAndCounted) {
  std::string garbled = rmc_at(4, "000002.00", "010125");
  garbled.replace(garbled.find(",48"), 3, ",49");
  const Played run = play_text(nmea_drive() + garbled + "$GNRMC,000003.00,A,48" +
                               sentence("GNRMC,000004.00,V,4900.0,N,01100.0,E,,,010125,,,N") +
                               rmc_at(7, "000005.00", "010125"));
  EXPECT_THAT(run.file.tapes[0].time, ElementsAre(0, 1, 2, 3, 7));
  EXPECT_THAT(run.file.summary, HasSubstr("bad checksum: 2; times left out for want of a fix: 1"));
}

TEST(Nmea, ALoggersOwnTextAndTheOtherHemispheresAreRead) {
  const std::string log = "12:00:00 " + sentence("GPGLL,3330.000,S,07045.000,W,120000,A") +
                          "12:00:00 " + sentence("GPVTG,180.0,T,,M,3.6,N,6.7,K") + "12:00:01 " +
                          sentence("GPGLL,3330.001,S,07045.000,W,120001,A");
  const Played run = play_text(log);
  EXPECT_THAT(run.file.summary, HasSubstr("-33.5000000°, -70.7500000°"));
  EXPECT_NEAR(run.file.tapes[0]["y"][1], -1.849, 0.002);
  EXPECT_NEAR(run.file.tapes[0]["speed"].at(0), 1.852, 1e-9);
}

TEST(Nmea, ATableThatMentionsASentenceStaysATable) {
  const Played run = play_text("# made from $GPRMC, at 1 Hz\ntime,x [m],y [m]\n0,0,0\n1,9,0\n");
  EXPECT_EQ(run.file.tapes[0]["x"], (Series{0, 9}));
}

/// Eastward along 48° north at 20 m/s, where a degree of longitude is 74,625 m.
std::string vbox_run(const std::string& unit, double speed, const std::string& longitude,
                     double scale, double sign) {
  std::string text = fmt::format(
      "File created on 01/05/2024 at 10:00:00\n\n[header]\ntime\nvelocity {}\n\n[column names]\n"
      "time lat {} velocity heading height\n\n[data]\n",
      unit, longitude);
  int second = 0;
  for (const char* time : {"100058.00", "100059.00", "100100.00", "100101.00", "100102.00"}) {
    text += fmt::format("{} {:+.7f} {:+.7f} {:07.3f} 090.00 +00300.00\n", time, 48 * scale,
                        sign * scale * (11 + 20.0 * second++ / 74'625), speed);
  }
  return text;
}

TEST(Vbox, EachWritersUnitsAndSignsGiveTheSameRun) {
  for (const std::string& text :
       {vbox_run("kmh", 72, "long", 60, -1), vbox_run("kmh", 72, "lng", 60, -1),
        vbox_run("knots", 38.877, "long", 60, -1), vbox_run("mph", 44.739, "long", 60, 1),
        vbox_run("kmh", 72, "long", 1, 1), vbox_run("kmh", 72, "long", 1, -1)}) {
    const Played run = play_text(text);
    const Tape& tape = run.file.tapes[0];
    EXPECT_EQ(tape.time.back() - tape.time.front(), 4) << text;
    EXPECT_TRUE(near({tape["x"][4], tape["y"][4], tape["speed"].at(2)}, {80, 0, 20}, 0.02)) << text;
    EXPECT_THAT(run.file.summary, HasSubstr("48.0000000°, 11.0000000°"));
    EXPECT_TRUE(tape["yaw"].empty());
  }
}

/// Northward at 10 m/s. The first and last points have no time.
std::string gpx_with(const std::string& inside) {
  std::string text = "<gpx><trk><trkseg>\n";
  for (int i = 0; i < 10; ++i) {
    const std::string time = fmt::format("<time>2024-05-01T10:00:0{}Z</time>", i);
    text += fmt::format("<trkpt lat=\"{:.7f}\" lon=\"11\">{}{}</trkpt>\n", 48 + i * 10 / 111'190.0,
                        i % 9 == 0 ? "" : time, inside);
  }
  return text + "</trkseg></trk></gpx>";
}

TEST(Gpx, PointsWithNoTimeAreLeftOutAndCounted) {
  const Played run = play_text(gpx_with(""));
  EXPECT_EQ(run.file.tapes[0].time.size(), 8U);
  EXPECT_TRUE(run.file.tapes[0].breaks.empty());
  EXPECT_THAT(run.file.summary, HasSubstr("want of a time: 2"));
  EXPECT_THAT(refusal(R"(<gpx><trk><trkseg><trkpt lat="1" lon="2"/></trkseg></trk></gpx>)"),
              HasSubstr("has no times"));
}

TEST(Gpx, ASpeedIsUsedWhereItFitsThePath) {
  for (const char* speed :
       {"<speed>10.1</speed>", "<extensions><a:b><a:speed>10.1</a:speed></a:b></extensions>"}) {
    const Series speeds = play_text(gpx_with(speed)).file.tapes[0]["speed"];
    EXPECT_EQ(speeds.size(), 8U);
    EXPECT_THAT(speeds, Each(10.1));
    EXPECT_TRUE(play_text(gpx_with(speed), {.columns = {{"speed", flag("")}}})
                    .file.tapes[0]["speed"]
                    .empty());
  }
  for (const char* speed : {"<speed>36</speed>", "<speed>0</speed>"}) {
    const Played run = play_text(gpx_with(speed));
    EXPECT_TRUE(run.file.tapes[0]["speed"].empty());
    EXPECT_THAT(run.file.summary, HasSubstr("speed is not used"));
  }
}

/// Two tracks of two segments each. Every point is on a line of its own, beside a false end tag.
std::string long_gpx() {
  std::string text = "<?xml version='1.0' encoding='ISO-8859-1'?><gpx>";
  for (int point = 0; point < 6000; ++point) {
    if (point % 3000 == 0) text += fmt::format("<trk><name>caf\xe9 {}</name>", point / 3000);
    if (point % 1500 == 0) text += "<trkseg>";
    text += fmt::format(
        "<trkpt lat='{:.5f}' lon='13'><time>2020-06-01T12:{:02}:{:02}Z</time>"
        "<desc><![CDATA[</trkpt>]]></desc><!-- </trkpt> --></trkpt>",
        45 + point * 1e-4, point % 3000 / 60, point % 60);
    if (point % 1500 == 1499) text += "</trkseg>";
    text += point % 3000 == 2999 ? "</trk>\n" : "\n";
  }
  return text + "</gpx>\n";
}

TEST(Gpx, ALongFileKeepsItsTracksSegmentsAndLines) {
  std::string text = long_gpx();
  TapeOrigin origin;
  const std::vector<Tape> tapes = read_tape_file(Scratch().write("a.gpx", text), {}, origin).tapes;
  ASSERT_EQ(tapes.size(), 2U);
  EXPECT_EQ(tapes[1].name, "café 1");
  for (const Tape& tape : tapes) {
    EXPECT_EQ(tape.time.size(), 3000U);
    EXPECT_EQ(tape.breaks, std::vector<std::size_t>{1500});
  }
  EXPECT_THAT(refusal(text.replace(text.find("45.50000"), 2, "xx")), HasSubstr(":5001: lat is"));
}

TEST(Truncation, OfAReceiversLog) {
  check_every_truncation(Scratch(), "cut.nmea", nmea_drive());
  check_every_truncation(Scratch(), "cut.vbo", vbox_run("knots", 38.877, "lng", 1, 1));
}

}  // namespace
}  // namespace crashreel::testing
