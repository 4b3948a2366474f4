#include "crashreel/scenes/site.hpp"
#include "reading.hpp"

namespace crashreel::testing {
namespace {

const std::string landxml = R"(<?xml version="1.0"?>
<LandXML><Units><Imperial linearUnit="USSurveyFoot"/></Units><Surfaces>
<Surface name="existing"><Definition surfType="TIN"><Pnts>
<P id="7">2000000 100 1</P><P id="3">2000000 110 2</P>
<P id="9">2000010 110 3</P><P id="4">2000010 100 4</P></Pnts>
<Faces><F>7 9 3</F><F i="1">7 9 4</F></Faces></Definition></Surface>
<Surface name="design"><SourceData><DataPoints><PntList3D>0 0 0 0 9 0 9 0 5</PntList3D></DataPoints>
</SourceData></Surface></Surfaces></LandXML>
)";

std::string with(std::string text, const std::string& old, const std::string& replacement) {
  return text.replace(text.find(old), old.size(), replacement);
}

TEST(LandXml, IsNorthingFirstWithHolesAndEitherFoot) {
  const Terrain terrain = terrain_in("site.xml", landxml);
  EXPECT_EQ(terrain.tin.points[1], Vec3(110, 2e6, 2));
  EXPECT_TRUE(height_on(terrain, 109, 2e6 + 1));
  EXPECT_FALSE(height_on(terrain, 101, 2e6 + 9));
  EXPECT_THAT(notes_of(terrain), HasSubstr("design"));
  EXPECT_NEAR(terrain_in("site.xml", landxml, {.fallback_unit = 1}).tin.points[0].y(), 609601.219,
              1e-3);
  EXPECT_NEAR(terrain_in("site.xml", with(landxml, "USSurveyFoot", "foot"), {.fallback_unit = 1})
                  .tin.points[0]
                  .y(),
              609600, 1e-3);
  EXPECT_EQ(height_on(terrain_in("site.xml", landxml, {.surface = "design"}), 0, 9), 5);
  EXPECT_EQ(terrain_in("site.xml", landxml, {.method = TinMethod::delaunay}).tin.triangles.size(),
            2U);
}

TEST(LandXml, NamesTheLineOfAFault) {
  EXPECT_THAT(fault_in("site.xml", with(landxml, "7 9 3", "7 9 8")),
              HasSubstr("site.xml:6: no point"));
  EXPECT_THAT(fault_in("site.xml", with(landxml, "110 3", "110 x")), HasSubstr("site.xml:5"));
  EXPECT_THAT(fault_in("site.xml", with(landxml, "\"9\"", "\"3\"")),
              HasSubstr("site.xml:5: an earlier"));
  expect_prefixes_end_well("site.xml", landxml);
}

std::string landxml_breakline(const std::string& unit, const std::string& points) {
  return R"(<LandXML><Units><Metric linearUnit=")" + unit +
         R"("/></Units><Surfaces><Surface><SourceData><Breaklines><Breakline><PntList3D>)" +
         points +
         "</PntList3D></Breakline></Breaklines></SourceData></Surface></Surfaces></LandXML>";
}

TEST(Breaklines, AreBroughtToTheSurveysUnitAndReportedIfTheyMissIt) {
  const Scratch scratch;
  const auto with_lines = [&](const std::string& unit) {
    return terrain_in("site.csv", "x [m],y [m],z [m]\n0,0,0\n9,0,0\n0,9,0\n",
                      {.breakline_files = {scratch.write(
                           "lines.xml", landxml_breakline(unit, "100 100 50 100 300 50"))}});
  };
  EXPECT_NEAR(height_on(with_lines("centimeter"), 2, 1).value(), 0.5, 1e-9);
  EXPECT_THAT(notes_of(with_lines("meter")),
              HasSubstr("lines.xml: every line lies off the survey"));
}

TEST(Breaklines, ThatCrossTooOftenNameTheirFile) {
  std::string weave;
  for (int i = 0; i < 720; ++i)
    weave += fmt::format("{0} {1} 0 {0} {2} 0 ", i, i % 2 * 722 - 1, 721 - i % 2 * 722);
  for (int i = 0; i < 720; ++i)
    weave += fmt::format("{1} {0} 0 {2} {0} 0 ", i, i % 2 * 722 - 1, 721 - i % 2 * 722);
  EXPECT_THAT(fault_in("site.xml", landxml_breakline("meter", weave)),
              HasSubstr("site.xml: the terrain's breaklines or faces cross more than"));
}

TEST(Faces, ThatMakeNoGroundNameTheirFile) {
  // Two copies of a face so thin that rounding leaves no place in it.
  const Terrain terrain =
      terrain_in("site.obj", "v 1 2 0\nv 2 4 0\nv 4 8.000000000000002 0\nf 1 2 3\nf 1 2 3\n");
  EXPECT_THAT(error_of([&] { return Ground(terrain.tin); }),
              HasSubstr("site.obj: the terrain's faces overlap"));
}

TEST(SavedTerrain, LoadsAgainExactly) {
  const Scratch scratch;
  const Terrain terrain =
      terrain_in("site.csv",
                 "x [m],y [m],z [ft]\n21530662.3051,6783007.674,16.8\n21530672,6783007,0.1\n"
                 "21530662,6783017,3\n21530680,6783020.000001,4\n");
  for (const char* name : {"saved.obj", "saved.XML"}) {
    write_terrain(terrain, scratch / name);
    const Terrain again = read_terrain(scratch / name);
    EXPECT_EQ(again.tin.points, terrain.tin.points);
    EXPECT_EQ(again.tin.triangles, terrain.tin.triangles);
    EXPECT_EQ(again.unit, 1);
    EXPECT_EQ(again.height_unit, 0.3048);
  }
  EXPECT_THAT(error_of([&] { write_terrain(terrain, scratch / "saved.stl"); }), HasSubstr(".obj"));
  EXPECT_THAT(error_of([&] { write_terrain({.unit = 0.7}, scratch / "odd.xml"); }),
              HasSubstr("odd.xml: LandXML has no unit"));
}

TEST(Obj, KeepsItsFacesAndItsPrecision) {
  const std::string text =
      "v 5000000.001 0 0\nv 5000001 0 0 1 1 1\nv 5000001 1 1\nvn 0 0 1\nv 5000000 1 1\nf 1//1 2//1 "
      "-2 -1 # quad\n";
  const Terrain terrain = terrain_in("site.obj", text);
  EXPECT_EQ(terrain.tin.points[0].x(), 5000000.001);
  EXPECT_EQ(count_edges(terrain.tin), 5U);
  EXPECT_THAT(fault_in("site.obj", text + "f 1 2 5\n"), HasSubstr("site.obj:7"));
  EXPECT_THAT(notes_of(terrain_in("site.obj", "v 0 0 0\nv 9 0 0\nv 0 1 9\nf 1 2 3\n")),
              HasSubstr("y up"));
  expect_prefixes_end_well("site.obj", text);
}

TEST(Obj, JoinsALineThatEndsInABackslashToTheNext) {
  const Terrain terrain = terrain_in(
      "site.obj", "v 0 0 0 # from C:\\jobs\\\nv 4 0 \\\r\n 2\nv 4 4 2\nv 0 4 0\nf 1 2 \\\n3 4\n");
  EXPECT_EQ(terrain.tin.triangles.size(), 2U);
  EXPECT_NEAR(height_on(terrain, 2, 3).value(), 1, 1e-12);
}

TEST(Obj, KeepsTheNotchOfAConcaveFace) {
  for (const std::string face : {"f 1 2 3 4", "f 1 4 3 2"}) {
    const Terrain terrain = terrain_in("site.obj", "v 0 0 0\nv 2 3 0\nv 4 0 0\nv 2 5 0\n" + face);
    EXPECT_FALSE(height_on(terrain, 2, 1));
    EXPECT_EQ(height_on(terrain, 2, 4), 0);
  }
}

TEST(Ply, IsTheSameAsTextAndInBothByteOrders) {
  const std::vector<Vec3> points{{5000000.001, 0, 1}, {5000004, 0, 2}, {5000000, 3, 3}};
  for (const std::string format : {"ascii", "binary_little_endian", "binary_big_endian"}) {
    std::string bytes =
        "ply\nformat " + format +
        " 1.0\nelement vertex 3\nproperty uchar red\nproperty double x\nproperty double y\n"
        "property float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n";
    const auto add = [&](auto number) {
      std::string raw;
      put(raw, 0, number);
      if (format == "binary_big_endian") std::ranges::reverse(raw);
      bytes += format == "ascii" ? fmt::format("{} ", +number) : raw;
    };
    for (const Vec3& point : points) {
      add(std::uint8_t{10}), add(point.x()), add(point.y()), add(static_cast<float>(point.z()));
      if (format == "ascii") bytes += '\n';
    }
    add(std::uint8_t{3}), add(0), add(1), add(2);
    const Terrain terrain = terrain_in("site.ply", bytes);
    EXPECT_EQ(terrain.tin.points, points);
    EXPECT_FALSE(terrain.tin.fills_hull);
    EXPECT_THAT(fault_in("site.ply", with(bytes, "vertex 3", "vertex 4000000000")),
                HasSubstr("too short"));
    expect_prefixes_end_well("site.ply", bytes);
  }
}

TEST(Ply, NeverTakesAValueFromTheNextLine) {
  const std::string header =
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty float "
      "z\nend_header\n";
  EXPECT_EQ(terrain_in("site.ply", header + "0 0 1 9\r\n\r\n4 0 2\r\n0 3 3\r\n").tin.points[1],
            Vec3(4, 0, 2));
  EXPECT_THAT(fault_in("site.ply", header + "0 0 1\n4 0\n0 3 3 9\n"),
              HasSubstr("site.ply:9: the line has too few values"));
}

// LAS 1.2 with format 0, whose GeoTIFF keys give metres in plan and survey feet in height.
std::string las_with_classes(const std::array<std::uint8_t, 5>& classes) {
  std::string bytes = "LASF";
  put(bytes, 24, std::array<std::uint8_t, 2>{1, 2});
  put(bytes, 94, std::uint16_t{227});
  put(bytes, 96, std::array<std::uint32_t, 2>{305, 1});
  put(bytes, 105, std::uint16_t{20});
  put(bytes, 107, std::uint32_t{5});
  put(bytes, 131, std::array{0.01, 0.01, 0.01, 5e5, 5e6, 0.0});
  put(bytes, 229, std::to_array("LASF_Projection"));
  put(bytes, 245, std::array<std::uint16_t, 2>{34735, 24});
  put(bytes, 281, std::array<std::uint16_t, 12>{1, 1, 0, 2, 3076, 0, 1, 9001, 4099, 0, 1, 9003});
  for (std::uint32_t i = 0; i < 5; ++i) {
    put(bytes, 305 + 20 * i, std::array<std::uint32_t, 5>{100 * i, 100 * i * i, 3937, 0, 0});
    put(bytes, 320 + 20 * i, classes[i]);
  }
  return bytes;
}

TEST(Las, KeepsTheGroundClassWithItsOwnUnitOfHeight) {
  std::string bytes = las_with_classes({2, 5, 2 + 32, 2 + 128, 2});
  const Terrain terrain = terrain_in("site.las", bytes, {.fallback_unit = 0.3048});
  ASSERT_EQ(terrain.tin.points.size(), 3U);
  EXPECT_LT((terrain.tin.points[1] - Vec3(500002, 5000004, 12)).norm(), 1e-9);

  const Terrain unclassed = terrain_in("site.las", las_with_classes({1, 1, 7, 0, 1}));
  EXPECT_EQ(unclassed.tin.points.size(), 4U);
  EXPECT_THAT(notes_of(unclassed), HasSubstr("no point is classed as ground"));
  expect_prefixes_end_well("site.las", bytes);
  put(bytes, 104, std::uint8_t{128});
  EXPECT_THAT(fault_in("site.laz", bytes), HasSubstr("marked as compressed"));
}

TEST(LandXml, ReadsGroupsOfPointsWithinGroupsAndCountsThoseWithNoHeight) {
  const Terrain terrain = terrain_in("site.xml", R"(<LandXML><CgPoints>
<CgPoints><CgPoints><CgPoint>5 5 9</CgPoint></CgPoints><CgPoint pntRef="1"/></CgPoints>
<CgPoint name="1">0 0 1</CgPoint><CgPoint>0 10 1</CgPoint><CgPoint>20 20</CgPoint></CgPoints>
<CgPoints><CgPoint>10 10 1</CgPoint><CgPoint>10 0 1</CgPoint><CgPoint>3 3 -99999</CgPoint>
</CgPoints></LandXML>)");
  EXPECT_EQ(terrain.tin.points.size(), 5U);
  EXPECT_EQ(height_on(terrain, 5, 5), 9);
  EXPECT_THAT(notes_of(terrain), HasSubstr("points with no height (1) were left out"));
  EXPECT_THAT(notes_of(terrain), HasSubstr("heights of -99999 (1)"));
}

TEST(OtherSurveyFormats, AreNamedWithTheWayToConvertThem) {
  const std::string binary("\0\0\x27\x0a\0\0\0\0", 8);
  EXPECT_THAT(fault_in("site.SHP", binary),
              ::testing::AllOf(HasSubstr("shapefile"), HasSubstr("ogr2ogr")));
  EXPECT_THAT(fault_in("site.e57", "ASTM-E57" + binary), HasSubstr("pdal translate"));
  EXPECT_THAT(fault_in("site.kml", "<kml/>"), HasSubstr("Google Earth"));
  EXPECT_EQ(terrain_in("site.dem", "0 0 1\n9 0 1\n0 9 1\n").tin.triangles.size(), 1U);
}

}  // namespace
}  // namespace crashreel::testing
