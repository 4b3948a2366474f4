// Each sample is made up, in the layout that its program writes.

#include <fmt/core.h>

#include <numeric>

#include "truncation.hpp"

namespace crashreel::testing {
namespace {

const char* const esmini_sample =
    "esmini GIT REV: v2\nNumber of Vehicles: 2\n"
    "Index [-], TimeStamp [s], #1 Entity_Name [-], #1 Wheel_Angle [deg], #1 bb_x [m], "
    "#1 bb_length [m], #1 World_Position_X [m], #1 World_Position_Y [m], "
    "#1 World_Heading_Angle [rad], #1 collision_ids, #2 Entity_Name [-], #2 Wheel_Angle [deg], "
    "#2 bb_x [m], #2 bb_length [m], #2 World_Position_X [m], #2 World_Position_Y [m], "
    "#2 World_Heading_Angle [rad], #2 collision_ids, \n"
    "0, 0.0, Ego, 0.25, 1.4, 5.0, 10, 2, 0, , Lorry, 0, 3, 10, 40, 2, 0, , \n"
    "1, 0.5, Ego, 0.25, 1.4, 5.0, 15, 2, 0, 1 2 , Lorry, 0, 3, 10, 41, 2, 0, 0 , \n"
    "2, 1.0, Lorry, 0, 3, 10, 42, 2, 0, , \n";

const char* const sumo_sample = R"(<fcd-export>
<timestep time="0"><vehicle id="a" x="0" y="0" z="3" angle="0" slope="5" type="bus" signals="8"/>
  <person id="rider" x="0" y="0" angle="0"/><person id="a" x="9" y="9" angle="90"/></timestep>
<timestep time="1"><vehicle id="a" x="0" y="5" z="3.4" angle="0" slope="5" type="bus"/></timestep>
<timestep time="2"/>
<timestep time="3"><vehicle id="a" x="0" y="15" z="4.3" angle="0" slope="5" type="bus"/></timestep>
<timestep time="4"><vehicle id="a" x="0" y="20" z="4.7" angle="0" slope="5" type="bus"/></timestep>
</fcd-export>)";

const char* const gpx_sample = R"(<?xml version="1.0"?><gpx><trk><trkseg>
<trkpt lat="45" lon="13"><ele>200</ele><time>2020-12-31T23:59:55Z</time></trkpt>
<trkpt lat="45.001" lon="13"><ele>203</ele><time>2021-01-01T01:00:05+01:00</time></trkpt>
</trkseg><trkseg>
<trkpt lat="45.001" lon="13.001"><time>2021-01-01T00:00:15.5Z</time></trkpt>
</trkseg></trk></gpx>)";

const char* const vbox_sample =
    "File created on 01/02/2020 at 23:59:59\n\n[header]\nsatellites\ntime\n\n[comments]\n"
    "Log Rate (Hz) : 01.00\n\n[column names]\nsats time lat long velocity heading "
    "height\n\n[data]\n"
    "009 235959.50 +2700.00000 +0060.00000 047.3 270.00 +0150.00\n"
    "000 000000.00 +0000.00000 +0000.00000 000.0 000.00 +0000.00\n"
    "009 000000.50 +2700.00000 +0060.01000 047.3 270.00 +0150.00\n";

// A thousandth of a degree at 45° north on WGS 84.
constexpr double metres_north = 111.132;
constexpr double metres_east = 78.847;

std::string nodout_sample() {
  std::string text = " Barrier test\n ls-dyna\n";
  for (const int step : {0, 1}) {
    const std::string title = fmt::format(
        "\n\n n o d a l   p r i n t   o u t   f o r   t i m e  s t e p{:8}   ( at time{:14.7E} "
        ")\n\n",
        step, 50.0 * step);
    text += title + " nodal point  x-disp     y-disp      z-disp      x-vel\n";
    int node = 7;
    for (const Vec3& place :
         {Vec3(-5000, 0, 600), Vec3(-5000, -900, 600), Vec3(-4500, -100, 600)}) {
      text += fmt::format("{:9} ", node++);
      for (int i = 0; i < 9; ++i) text += i == 4 ? "-2.00000E+01" : "-1.00000E-09";
      text +=
          fmt::format("{:12.5E}{:12.5E}{:12.5E}\n", place.x(), place.y() - 1000 * step, place.z());
    }
    text += title + " nodal point  x-rot      y-rot       z-rot\n        7  0.00000E+00\n";
  }
  return text;
}

TapeOptions nodout_options() {
  return {.units = flag("mm,ms"),
          .columns = {{"node", flag("7")}, {"node_ahead", flag("8")}, {"node_left", flag("9")}}};
}

TEST(Dialect, EsminiPlacesEachBodyByItsBox) {
  const Played run = play_text(esmini_sample);
  ASSERT_EQ(run.file.tapes.size(), 2U);
  EXPECT_EQ(run.file.tapes[1].name, "Lorry");
  EXPECT_EQ(run.file.tapes[1].dimensions.type, VehicleType::box_truck);
  EXPECT_NEAR(run.at(0.5).position.x() + run.file.tapes[0].dimensions.front(), 15 + 1.4 + 2.5,
              1e-9);
  EXPECT_NEAR(run.at(0.5).wheels[2].center.x(), 15, 1e-9);
  EXPECT_EQ(run.at(0).suspension.steer, 0.25);
  EXPECT_FALSE(run.motions[0].at(1));
  EXPECT_TRUE(near(run.recorded(1, 1), {42, 2, 0}));
}

TEST(Dialect, SumoVehiclesComeAndGo) {
  const Played run = play_text(sumo_sample);
  ASSERT_EQ(run.file.tapes.size(), 2U);
  EXPECT_EQ(run.file.tapes[0].dimensions.type, VehicleType::bus);
  EXPECT_EQ(run.file.tapes[1].dimensions.type, VehicleType::pedestrian);
  EXPECT_TRUE(near(run.recorded(1), {0, 5, 3.4}));
  EXPECT_TRUE(
      near(run.at(1).rotation.col(0), {0, std::cos(radians(5)), std::sin(radians(5))}, 0.02));
  EXPECT_TRUE(run.at(0).braking);
  EXPECT_FALSE(run.motions[0].at(2));
}

TEST(Dialect, SumoDegreesAreToldFromMetres) {
  const Played run = play_text(R"(<fcd-export>
    <timestep time="0"><vehicle id="a" x="13" y="45" angle="0" speed="11"/></timestep>
    <timestep time="10"><vehicle id="a" x="13" y="45.001" angle="0" speed="11"/></timestep>
    </fcd-export>)");
  EXPECT_TRUE(near(run.recorded(10), {0, metres_north, 0}, 0.01));
}

/// Ten vehicles for 2,000 steps of twelve lines, which is read in many parts.
std::string long_sumo_sample() {
  std::string text = "<?xml version='1.0'?>\n<fcd-export>\n";
  for (int step = 0; step < 2000; ++step) {
    text += fmt::format("<timestep time='{}'>\n", step);
    for (int id = 0; id < 10; ++id) {
      text += fmt::format("<vehicle id='{}' x='{}' y='{}' angle='90'/>\n", id, step, 5 * id);
    }
    text += "</timestep>\n";
  }
  return text + "</fcd-export>\n";
}

TEST(Dialect, ALongSumoFileKeepsItsRowsAndLines) {
  std::string text = long_sumo_sample();
  const std::vector<Tape> tapes = play_text(text).file.tapes;
  ASSERT_EQ(tapes.size(), 10U);
  Series steps(2000);
  std::iota(steps.begin(), steps.end(), 0);
  for (const Tape& tape : tapes) EXPECT_TRUE(tape.time == steps && tape["x"] == steps) << tape.name;

  std::string commented = text;
  commented.insert(commented.find("<timestep time='1500'"), "-->");
  commented.insert(commented.find("<timestep time='100'"), "<!--");
  EXPECT_EQ(play_text(commented).file.tapes[0].time.size(), 600U);

  EXPECT_THAT(refusal(text.substr(0, text.rfind("\n</fcd"))), ::testing::HasSubstr("is broken"));
  EXPECT_THAT(refusal(text + text), ::testing::HasSubstr("run.csv:24005: a second document"));
  text.replace(text.find("x='1900'"), 4, "x='?");
  text.replace(text.find("x='1000'"), 4, "x='?");
  EXPECT_THAT(refusal(text), ::testing::HasSubstr("run.csv:12004: x is \"?000\""));
}

TEST(Dialect, ATruckSimTrailerIsNamedAndTakesNoneOfItsTractorsColumns) {
  const std::string text =
      "Time,Xo,Yo,Zo,Yaw,X_L1,Y_L1,Z_L1,Xo_2,Yo_2,Zo_2,Yaw_2\n0,20,0,0,0,20,1,0.5,16,0,0,-10\n";
  EXPECT_THAT(play_text(text).file.summary, ::testing::HasSubstr("a trailer"));
  TapeOptions options{.columns = {{"x", flag("Xo_2")}}, .type = flag("trailer")};
  EXPECT_THAT(refusal(text, options), ::testing::HasSubstr("--reference"));
  options.reference = flag("5,0,-1.72");
  const Played trailer = play_text(text, options);
  EXPECT_TRUE(near(trailer.recorded(0), {16, 0, 0}));
  EXPECT_NEAR(trailer.yaw_in_degrees(0), -10, 1e-9);
  EXPECT_TRUE(trailer.file.tapes[0].wheels[0].center[0].empty());
}

TEST(Tracks, EachVehicleKeepsItsOwnDay) {
  const std::string header = "id,time,x [m],y [m]\n";
  const Played night =
      play_text(header + "a,23:59:59,0,0\na,00:00:01,9,0\nb,23:59:58,0,5\nb,00:00:02,9,5\n");
  EXPECT_THAT(night.file.tapes[1].time, ::testing::ElementsAre(86398, 86402));
  const Played dated = play_text(header +
                                 "a,2024-05-03 08:00:00,0,0\na,2024-05-03 08:00:01,9,0\n"
                                 "b,2024-05-01 08:00:00,0,5\nb,2024-05-01 08:00:01,9,5\n");
  EXPECT_EQ(dated.file.tapes[0].time[0] - dated.file.tapes[1].time[0], 2 * 86400);
}

TEST(Dialect, GpxIsProjectedAndBreaksBetweenSegments) {
  const Played run = play_text(gpx_sample);
  EXPECT_NEAR(run.at(10).position.y(), metres_north, 0.01);
  EXPECT_NEAR(run.at(20.5).position.x(), metres_east, 0.01);
  EXPECT_NEAR(run.at(5).position.z(), 202, 1);
  EXPECT_FALSE(run.motions[0].at(15));
  EXPECT_THAT(refusal("<gpx><trk><trkseg>\n<trkpt lat='1' lon='2'/></trkseg></trk></gpx>"),
              ::testing::HasSubstr("run.csv:2: the track has no times"));
}

TEST(Dialect, GeographicTapesShareAnOriginAndAClock) {
  const Scratch scratch;
  TapeOrigin origin;
  read_tape_file(scratch.write("a.gpx", gpx_sample), {}, origin);
  const auto second = scratch.write("b.csv", "time,lat,lon\n2021-01-01 00:00:00,45,13.001\n");
  const Tape tape = read_tape_file(second, {}, origin).tapes[0];
  EXPECT_EQ(tape.time[0], 5);
  EXPECT_NEAR(tape["x"][0], metres_east, 0.01);
}

TEST(Dialect, VboxHasMinutesWestAndAPackedClock) {
  const Played run = play_text(vbox_sample);
  EXPECT_THAT(run.file.tapes[0].time, ::testing::ElementsAre(86399.5, 86400.5));
  EXPECT_NEAR(run.at(86400.5).position.x(), -metres_east / 6, 0.01);
}

TEST(Dialect, TracksFilesGiveEachVehicleItsSizeAndType) {
  const std::string text =
      "case_id,track_id,frame_id,timestamp_ms,agent_type,x,y,vx,vy,psi_rad,length,width\n"
      "1,4,1,100,car,10,20,0,0,1.5,4.2,1.7\n1,4,2,200,car,10,21,0,0,1.5,4.2,1.7\n"
      "1,P1,2,200,pedestrian/bicycle,3,4,0,0,,,\n2,4,1,100,truck,0,0,0,0,0,9,2.5\n";
  const Played run = play_text(text);
  ASSERT_EQ(run.file.tapes.size(), 2U);
  EXPECT_EQ(run.file.tapes[0].dimensions.width, 1.7);
  EXPECT_EQ(run.file.tapes[1].dimensions.type, VehicleType::pedestrian);
  EXPECT_TRUE(near(run.recorded(0.2), {10, 21, 0}));
  EXPECT_NEAR(run.yaw_in_degrees(0.2), degrees(1.5), 1e-9);
  const Played picked = play_text(text, {.ids = {flag("2/4")}});
  ASSERT_EQ(picked.file.tapes.size(), 1U);
  EXPECT_EQ(picked.file.tapes[0].dimensions.type, VehicleType::box_truck);
  EXPECT_THAT(refusal(text, {.ids = {flag("9")}}), ::testing::HasSubstr("\"1/P1\""));
}

TEST(Tracks, TotalsBelowTheRowsAreNoVehicle) {
  const std::string rows = "id,time,x [m],y [m]\r\n7,0,0,0\r\n7,1,5,0\r\n";
  const Played run = play_text(rows + ",,,\r\nTotal,1,5,0\r\nAVERAGE:,,2.5,0\r\n\r\n");
  ASSERT_EQ(run.file.tapes.size(), 1U);
  EXPECT_EQ(run.file.tapes[0].time.size(), 2U);
  EXPECT_THAT(run.file.summary, ::testing::HasSubstr("the row \"Total\" left out"));
  EXPECT_EQ(play_text("time,id,x [m],y [m]\n0,7,0,0\n1,7,5,0\n1,Sum,5,0").file.tapes.size(), 1U);

  const Played named = play_text(rows + "Total,0,9,0\r\nTotal,1,12,0\r\n");
  ASSERT_EQ(named.file.tapes.size(), 2U);
  EXPECT_EQ(named.file.tapes[1].time.size(), 2U);
}

TEST(Tracks, BlanksThatLookAlikeMakeOneId) {
  const Played run = play_text(
      "id,time,x [m],y [m]\ncar 1,0,0,0\ncar\u00a01,1,5,0\ncar 1\u00a0,2,9,0\n\u200bcar 1,3,12,0\n"
      "car 1\xa0,4,14,0\nvoil\u00e0,0,0,9\n");
  ASSERT_EQ(run.file.tapes.size(), 2U);
  EXPECT_EQ(run.file.tapes[0].name, "car 1");
  EXPECT_EQ(run.file.tapes[0].time.size(), 5U);
  EXPECT_EQ(run.file.tapes[1].name, "voil\u00e0");
}

TEST(Dialect, DroneAndFreewayDataSets) {
  const Played high =
      play_text("frame,id,x,y,width,height,xVelocity\n25,1,100,20,4,2,-25\n26,1,99,20,4,2,-25\n");
  EXPECT_TRUE(near(high.recorded(1), {102, -21, 0}));
  EXPECT_NEAR(std::abs(high.yaw_in_degrees(1)), 180, 1e-9);

  const Played in = play_text(
      "recordingId,trackId,frame,xCenter,yCenter,heading,width,length\n0,0,50,5,-6,300,1.8,4.5\n");
  EXPECT_TRUE(near(in.recorded(2), {5, -6, 0}));
  EXPECT_NEAR(in.yaw_in_degrees(2), -60, 1e-9);

  const Played freeway = play_text(
      "Vehicle_ID,Frame_ID,Global_Time,Local_X,Local_Y,v_length,v_Width\n"
      "5,2,1113433136000,10,150,15,6\n5,1,1113433135000,10,100,15,6\n");
  EXPECT_NEAR(freeway.at(1113433136).position.y() + freeway.file.tapes[0].dimensions.front(),
              150 * 0.3048, 1e-6);
}

TEST(Dialect, PosesAsQuaternionsAndMatrices) {
  const Played tum = play_text("1305031102.5 1 2 0 0 0 0.70710678 0.70710678\n", {}, "run.tum");
  EXPECT_TRUE(near(tum.at(1305031102.5).position, {1, 2, 0}));
  EXPECT_NEAR(tum.yaw_in_degrees(1305031102.5), 90, 1e-6);

  // The camera moves 2 m ahead, 1 m right and 0.1 m up, and turns to face right.
  const Played kitti = play_text("1 0 0 0 0 1 0 0 0 0 1 0\n0 0 1 1 0 1 0 -0.1 -1 0 0 2\n");
  EXPECT_TRUE(near(kitti.at(0.1).position, {2, -1, 0.1}));
  EXPECT_NEAR(kitti.yaw_in_degrees(0.1), -90, 1e-9);
  EXPECT_THAT(refusal("time,x [m],y [m],qx,qy,qz,qw\n0,0,0,0,0,0,0\n"),
              ::testing::HasSubstr("run.csv:2: the quaternion"));
}

TEST(Dialect, NodoutTakesItsPoseFromThreeNodes) {
  const Played run = play_text(nodout_sample(), nodout_options());
  EXPECT_TRUE(near(run.at(0.05).position, {-5, -1, 0.6}));
  EXPECT_TRUE(run.at(0.05).rotation.isApprox(attitude(0, 0, -pi / 2)));
  EXPECT_NEAR(run.file.tapes[0]["speed"].at(0), 20, 1e-9);
  EXPECT_THAT(refusal(nodout_sample()), ::testing::HasSubstr("columns.node_ahead"));
}

TEST(Truncation, GivesAResultOrALocatedError) {
  const std::string native = read_text(project_file("examples/runs/skid.tape")).substr(0, 900);
  const std::vector<std::pair<std::string, TapeOptions>> inputs{
      {native, {}},     {esmini_sample, {}}, {sumo_sample, {}},
      {gpx_sample, {}}, {vbox_sample, {}},   {nodout_sample(), nodout_options()}};
  for (const auto& [text, options] : inputs)
    check_every_truncation(Scratch(), "cut", text, options);
}

TEST(Sumo, ABrakeLampIsOneOrZero) {
  EXPECT_EQ(play_text(sumo_sample).file.tapes[0]["brake"], Series({1, 0, 0, 0}));
}

TEST(SizeColumns, GiveATypeWithoutPositionsToo) {
  TapeOrigin origin;
  const TapeFile file =
      read_tape_file(Scratch().write("a.csv", "time,length [m],width [m]\n0,2,0.8\n1,2,0.8\n"),
                     {.positions_optional = true}, origin);
  EXPECT_EQ(file.tapes[0].dimensions.type, VehicleType::cyclist);
}

}  // namespace
}  // namespace crashreel::testing
