#include <cmath>
#include <nlohmann/json.hpp>

#include "crashreel/formats/decks/deck.hpp"
#include "opendrive_text.hpp"
#include "support.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;

std::vector<RoadMark> marks_of(const XodrRoad& road) {
  return road.read().network.roads.at(0).marks;
}

TEST(OpenDriveMarks, DashesOfNoStatedLengthAreCalledIllustrative) {
  const auto assumed = [](const std::string& mark) {
    return XodrRoad{.right = xodr_lane(-1, 3.5, mark)}.read().network.assumed;
  };
  EXPECT_EQ(assumed(R"(<roadMark sOffset="0" type="broken"/>)"), "dash lengths illustrative");
  EXPECT_EQ(assumed(R"(<roadMark sOffset="0" type="solid"/>)"), "");
  EXPECT_EQ(assumed(R"(<roadMark sOffset="0" type="broken"><type name="a" width="0.2">
      <line length="4" space="8" sOffset="0" tOffset="0"/></type></roadMark>)"),
            "");
}

TEST(OpenDriveMarks, DashesAreWhereTheirLinesSay) {
  const auto marks = marks_of({.right = xodr_lane(-1, 3.5, R"(
      <roadMark sOffset="10" type="broken" color="yellow"><type name="a" width="0.2">
        <line length="4" space="8" sOffset="1" tOffset="0.3" width="0.2"/></type></roadMark>
      <roadMark sOffset="37" type="none"/>
      <roadMark sOffset="80" type="custom"><explicit><line sOffset="2" length="5" tOffset="0"/>
        </explicit></roadMark>)")});
  const std::vector<Vec3> expected{{11, 15, -3.2}, {23, 27, -3.2}, {35, 37, -3.2}, {82, 87, -3.5}};
  ASSERT_EQ(marks.size(), expected.size());
  for (std::size_t index = 0; index < marks.size(); ++index) {
    const std::vector<Vec3>& points = marks[index].points;
    EXPECT_LT((Vec3(points.front().x(), points.back().x(), points[0].y()) - expected[index]).norm(),
              1e-4);
  }
  EXPECT_EQ(marks[0].width, 0.2);
  EXPECT_GT(marks[0].color.red, 2 * marks[0].color.blue);
  EXPECT_EQ(marks[3].color, RoadMark{}.color);
}

TEST(OpenDriveMarks, APairIsNamedFromInsideOutAndAtTheCentreFromTheLeft) {
  const std::string pair = R"(<roadMark sOffset="0" type="solid broken" width="0.1"/>)";
  std::vector<double> solid;
  for (const RoadMark& mark :
       marks_of({.left = xodr_lane(1, 3, pair), .center = pair, .right = xodr_lane(-1, 3, pair)})) {
    if (mark.points.back().x() - mark.points[0].x() > 99) solid.push_back(mark.points[0].y());
  }
  const auto near = [](double y) { return ::testing::DoubleNear(y, 1e-6); };
  EXPECT_THAT(solid, ::testing::UnorderedElementsAre(near(2.9), near(0.1), near(-2.9)));
}

TEST(OpenDriveObjects, HaveTheirOwnPlacesAndSizes) {
  const NetworkFile file = XodrRoad{.roadside = R"(<objects>
      <object type="pole" s="0" t="-5" radius="0.1" height="2">
        <repeat s="10" length="20" distance="10" tStart="-5" tEnd="-7"/></object>
      <object type="barrier" s="0" t="5" width="0.4" height="1.1">
        <repeat s="20" length="500" distance="0"/></object>
      <object type="building" s="50" t="20" hdg="1.5707963" length="10" width="6" height="7"/>
      <object type="tree" s="70" t="-9" height="11"/>
      <object type="crosswalk" s="90" t="0" length="3" width="7"/>
      <object type="gantry" s="5" t="0" length="1" width="20" height="6"/>
      <bridge s="30" length="25"/></objects>)"}
                               .read();
  const SiteLayout& layout = file.layout;
  ASSERT_EQ(layout.models.size(), 3U);
  EXPECT_TRUE(layout.models[1].at.place.isApprox(Vec2(20, -6)));
  EXPECT_TRUE(layout.models[1].mesh->bounds.sizes().isApprox(Vec3(0.2, 0.2, 2), 0.01));
  EXPECT_TRUE(layout.barriers.at(0).path.back().place.isApprox(Vec2(100, 5), 1e-6));
  EXPECT_TRUE(layout.barriers[0].section.back().isApprox(Vec2(0.2, 1.1)));
  EXPECT_TRUE(layout.solids.at(0).outline.at(2).place.isApprox(Vec2(47, 25), 1e-6));
  EXPECT_EQ(layout.props.at(0).height, 11);
  EXPECT_EQ(file.network.roads.back().shapes.size(), 7U);
  EXPECT_THAT(file.network.not_drawn, ::testing::ElementsAre(::testing::Pair("unknown object", 1)));
  for (const NetworkRoad& road : file.network.roads) {
    if (road.lanes.empty()) continue;
    EXPECT_EQ(road.bridge, std::abs(road.lanes[0].left[0].x() - 30) < 0.01);
  }
}

TEST(OpenDriveSignals, FaceTheirTrafficAndShowNoState) {
  XodrRoad road{.roadside = R"(<signals>
      <signal s="40" t="-5" orientation="+" dynamic="no" type="206" zOffset="2" height="0.8"/>
      <signal s="40" t="5" orientation="-" dynamic="no" country="US" type="R2-1" value="35"/>
      <signal s="60" t="-5" orientation="+" dynamic="yes" type="1000001" zOffset="3" height="1"/>
      <signal s="58" t="0" orientation="+" dynamic="no" type="294"/></signals>)"};
  const NetworkFile file = road.read();
  EXPECT_EQ(file.layout.props.at(0).face, "stop");
  EXPECT_NEAR(std::cos(file.layout.props[0].heading), -1, 1e-9);
  EXPECT_EQ(file.layout.props.at(1).face, "35 mph");
  EXPECT_NEAR(std::cos(file.layout.props[1].heading), 1, 1e-9);
  EXPECT_EQ(file.layout.signals.at(0).height, 3.5);
  EXPECT_TRUE(file.layout.signals[0].states.empty());
  const auto stop_bar_y = [](const NetworkFile& read) {
    const std::vector<Vec3>& corners = read.network.roads.back().shapes.at(0).outline;
    return (corners[0].y() + corners[2].y()) / 2;
  };
  EXPECT_NEAR(stop_bar_y(file), -1.75, 1e-9);
  road.rule = "LHT";
  EXPECT_TRUE(road.read().left_hand_traffic);
  EXPECT_NEAR(stop_bar_y(road.read()), 1.75, 1e-9);
}

TEST(OpenDriveSignals, GetAMastOnlyWhereItStandsClearOfOtherRoads) {
  const XodrRoad road{.roadside = R"(<signals>
      <signal s="60" t="-2" orientation="+" dynamic="yes" type="1000001" zOffset="5"/></signals>)"};
  const SignalSpec carried = road.read().layout.signals.at(0);
  EXPECT_TRUE(carried.post);
  EXPECT_LT(carried.at.place.y(), -3.5);
  EXPECT_NEAR(carried.at.place.y() + carried.arm, -2, 1e-9);

  std::string text = road.text();
  const std::string wider = XodrRoad{.right = xodr_lane(-1, 9)}.text();
  text.replace(text.find("</OpenDRIVE>"), text.npos, wider.substr(wider.find("<road ")));
  const SignalSpec hanging = read_opendrive(text, "road.xodr", {}).layout.signals.at(0);
  EXPECT_FALSE(hanging.post);
  EXPECT_TRUE(hanging.at.place.isApprox(Vec2(60, -2)));
}

TEST(OpenDriveHeader, TiesTheFileToItsProjectionWithEitherSignOfOffset) {
  for (const char* offset : {R"(x="500000" y="4000000")", R"(x="-500000" y="-4000000")"}) {
    const NetworkFile file =
        XodrRoad{.header =
                     fmt::format("<geoReference><![CDATA[ +proj=utm +zone=30\n+geoidgrids=a.gtx ]]>"
                                 "</geoReference><offset {}/>",
                                 offset)}
            .read();
    EXPECT_EQ(file.crs, "+proj=utm +zone=30");
    EXPECT_TRUE((file.to_crs * Vec2(1, 2)).isApprox(Vec2(500001, 4000002), 1e-12));
  }
  EXPECT_EQ(XodrRoad{.header = "<geoReference>+lat_0=49 +lon_0=8</geoReference>"}.read().crs, "");
}

TEST(OpenDriveFaults, NameTheirLine) {
  const std::vector<std::pair<XodrRoad, std::string>> cases{
      {{.shape = "<arc/>"}, "road.xodr:4: <arc> has no curvature"},
      {{.shape = "<circle/>"}, "road.xodr:4: the geometry has no known shape"},
      {{.shape = R"(<arc curvature="0,01"/>)"}, "road.xodr:4: curvature is"},
      {{.shape = R"(<spiral curvStart="0" curvEnd="50"/>)"}, "road.xodr:4: the spiral"},
      {{.shape = R"(<paramPoly3 aU="0" bU="1" cU="0" dU="0" aV="0" bV="0" cV="0" dV="0"/>)"},
       "road.xodr:4: the curve is 1 m long"},
      {{.length = 1e9}, "road.xodr:3: road \"7\" is 1e+09 m long"},
      {{.profiles = R"(<elevationProfile><elevation s="0" d="1e300"/></elevationProfile>)"},
       "out of range"},
      {{.right = xodr_lane(2, 3)}, "road.xodr:9: a lane on the right has the id 2"},
      {{.right = R"(<lane id="-1"/>)"}, "road.xodr:9: lane -1 has no width"},
      {{.left = "", .right = ""}, "road.xodr:1: the network has no lane"},
      {{.roadside = R"(<objects><object s="0" type="tree">)"
                    R"(<repeat s="0" length="90" distance="1e-9"/></object></objects>)"},
       "road.xodr:11: the network needs more than the limit"}};
  for (const auto& each : cases) {
    EXPECT_THAT([&] { static_cast<void>(each.first.read()); },
                ::testing::ThrowsMessage<Error>(HasSubstr(each.second)));
  }
}

TEST(OpenDriveJunctions, ALaneOfNoTypeCarriesOnTheSidewalkThatItMeets) {
  const auto lane = [](int id, const std::string& type, double width) {
    return fmt::format(R"(<lane id="{}" type="{}"><width sOffset="0" a="{}"/></lane>)", id, type,
                       width);
  };
  const auto road = [&](int id, int junction, const std::string& first) {
    return fmt::format(R"(<road id="{}" junction="{}" length="10"><planView>
<geometry s="0" x="{}" y="0" hdg="0" length="10"><line/></geometry></planView>
<lanes><laneSection s="0"><right>{}</right></laneSection></lanes></road>)",
                       id, junction, 10 * id, lane(-1, first, 2) + lane(-2, "driving", 3));
  };
  // The last is in a junction too, but no sidewalk leads to it.
  const std::string text = R"(<OpenDRIVE><header revMajor="1" revMinor="4"/>)" +
                           road(0, -1, "sidewalk") + road(1, 9, "none") + road(2, 9, "none") +
                           road(5, 8, "none") + "</OpenDRIVE>";
  std::vector<Paving> pavings;
  const NetworkFile file = read_opendrive(text, "ring.xodr", {});
  for (const NetworkRoad& built : file.network.roads) pavings.push_back(built.lanes.front().paving);
  EXPECT_THAT(pavings, ::testing::ElementsAre(Paving::sidewalk, Paving::sidewalk, Paving::sidewalk,
                                              Paving::shoulder));
}

TEST(OpenDriveFaults, ACliffIsRefused) {
  const Scratch scratch;
  const XodrRoad cliff{
      .profiles = R"(<elevationProfile><elevation s="0" a="0" b="30"/></elevationProfile>)"};
  const auto road = scratch.write("road.xodr", cliff.text());
  EXPECT_THAT([&] { load_deck({road}); },
              ::testing::ThrowsMessage<Error>(HasSubstr("road.xodr:6: a lane climbs")));
}

TEST(OpenDriveFaults, ALaneFarAboveTheEarthIsRefusedAtItsLine) {
  const Scratch scratch;
  const XodrRoad lofty{.right = R"(<lane id="-1" type="driving"><width sOffset="0" a="3"/>
<height sOffset="0" inner="2e5" outer="2e5"/></lane>)"};
  const auto road = scratch.write("road.xodr", lofty.text());
  EXPECT_THAT([&] { load_deck({road}); },
              ::testing::ThrowsMessage<Error>(HasSubstr("road.xodr:6: a lane is over 50 km high")));
}

TEST(OpenDriveFaults, ACubicThatRunsSidewaysIsRefused) {
  const Scratch scratch;
  std::string text = XodrRoad{.length = 20}.text();
  text.replace(text.find("<line/>"), 7, R"(<poly3 a="0" b="0" c="0" d="9e7"/>)");
  const auto road = scratch.write("road.xodr", text);
  EXPECT_THAT([&] { load_deck({road}); }, ::testing::ThrowsMessage<Error>(HasSubstr("sideways")));
}

TEST(OpenDriveFaults, ALaneThatSwingsFarAsideIsRefused) {
  const Scratch scratch;
  const std::string text = XodrRoad{.length = 20}.text();
  const std::size_t lanes = text.find("<laneSection");
  const std::string offset =
      std::string(text).insert(lanes, R"(<laneOffset s="0" a="0" d="1e3"/>)");
  const XodrRoad widening{
      .length = 20,
      .right = R"(<lane id="-1" type="driving"><width sOffset="0" a="3" d="0.2"/></lane>)"};
  for (const std::string& swinging : {offset, widening.text()}) {
    const auto road = scratch.write("road.xodr", swinging);
    EXPECT_THAT([&] { load_deck({road}); },
                ::testing::ThrowsMessage<Error>(::testing::AllOf(
                    HasSubstr("road.xodr:6: "), HasSubstr("over 500 m from its reference line"))));
  }
}

TEST(OpenDriveFaults, EveryTruncationIsRefusedAtALine) {
  const std::string text = XodrRoad{.shape = R"(<arc curvature="0.01"/>)"}.text();
  for (std::size_t size = 0; size + 1 < text.size(); ++size) {
    ASSERT_THAT([&] { read_opendrive(text.substr(0, size), "road.xodr", {}); },
                ::testing::ThrowsMessage<Error>(::testing::ContainsRegex("^road.xodr:[0-9]+: ")));
  }
}

TEST(NetworkInputs, AreToldByContentAndWorkInEveryCommand) {
  const Scratch scratch;
  const std::string road = scratch.write(
      "road.xml", "\xEF\xBB\xBF<?xml version=\"1.0\"?>\r\n<!-- <gpx> -->\r\n" +
                      XodrRoad{.profiles = R"(<elevationProfile><elevation s="0" a="4" b="0.05"/>
                                              </elevationProfile>)",
                               .roadside = R"(<objects><object s="1"/></objects>)"}
                          .text());
  const std::string tape =
      scratch.write("run.csv", "time [s],x [m],y [m]\n0,10,-2\n1,20,-2\n2,30,-2\n");
  const Deck deck = load_deck({tape, road});
  ASSERT_EQ(deck.scene.vehicles.size(), 1U);
  const Vehicle& car = deck.scene.vehicles[0];
  EXPECT_NEAR(car.motion.nearest(1).position.z(), 5 + car.dimensions.ride_height(), 0.01);
  EXPECT_THAT(deck.files, ::testing::Contains(road));
  EXPECT_EQ(deck.notes.at(0), road + ": OpenDRIVE 1.7, 1 road; not drawn: 1 unknown object");

  const Outcome heights =
      run_crashreel({"terrain", road, "--height", "40,1", "--height", "40,9", "--json"});
  const auto answers = nlohmann::json::parse(heights.out)["heights"];
  EXPECT_NEAR(answers[0].get<double>(), 6, 1e-3);
  EXPECT_TRUE(answers[1].is_null());

  ASSERT_EQ(run_crashreel({"init", tape, road, "-o", scratch / "site.toml"}).status, 0);
  EXPECT_EQ(load_deck({scratch / "site.toml"}).scene.vehicles.at(0).motion.nearest(1).position,
            car.motion.nearest(1).position);
  const Outcome sweep = run_crashreel(
      {"sweep", road, tape, "--size", "64x48", "--time", "1", "-o", scratch / "out/{tape}.png"});
  EXPECT_EQ(sweep.status, 0) << sweep.err;
  EXPECT_TRUE(std::filesystem::exists(scratch / "out/run.png"));
  EXPECT_FALSE(std::filesystem::exists(scratch / "out/road.png"));
}

}  // namespace
}  // namespace crashreel::testing
