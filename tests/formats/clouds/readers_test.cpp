#include "crashreel/formats/clouds/laszip.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "scan_files.hpp"

namespace crashreel::testing {
namespace {

const std::vector<CloudPoint> three_points{
    {{1.5, 2, 3}, 0xc86432}, {{4, -5.25, 6}, 0x0a141e}, {{7, 8, 9.125}, 0xffffff}};

std::vector<LasReturn> three_returns(int levels_a_step) {
  std::vector<LasReturn> returns;
  for (const CloudPoint& point : three_points) {
    const auto level = [&](unsigned shift) {
      return static_cast<std::uint16_t>(static_cast<int>(point.color >> shift & 255U) *
                                        levels_a_step);
    };
    returns.push_back({point.place, {level(16), level(8), level(0)}});
  }
  returns.push_back({.place = {0, 0, -9}, .las_class = 7});
  returns.push_back({.place = {0, 0, 99}, .withheld = true});
  return returns;
}

std::string ply_header(const std::string& format, const std::string& color_type) {
  return fmt::format(
      "ply\nformat {0} 1.0\nelement vertex 4\nproperty float x\nproperty float y\nproperty float "
      "z\nproperty {1} red\nproperty {1} green\nproperty {1} blue\nend_header\n",
      format, color_type);
}

std::string binary_ply() {
  std::string bytes = ply_header("binary_little_endian", "uchar");
  std::vector<LasReturn> points = three_returns(1);
  points[3].place.setConstant(NAN);
  for (const LasReturn& point : std::span(points).first(4)) {
    for (const double number : point.place) put(bytes, bytes.size(), static_cast<float>(number));
    for (const std::uint16_t level : point.color) bytes += static_cast<char>(level);
  }
  return bytes;
}

struct SavedScan {
  std::string name{};
  std::string bytes{};
  bool counted = true;  // So that a missing point shows.
};

std::vector<SavedScan> saved_scans() {
  const std::string axes = "0 0 0\n1 0 0\n0 1 0\n0 0 1\n";
  return {
      {"a.las", las_file(three_returns(257))},
      {"8-bit.las", las_file(three_returns(1), 3)},
      {"b.las", las_file(three_returns(257), 7)},
      {"c.las", las_file(three_returns(257), 8)},
      {"binary.ply", binary_ply()},
      {"text.ply", ply_header("ascii", "float") + "1.5 2 3 0.784 0.392 0.196\nnan nan nan 0 0 0\n\n"
                                                  "4 -5.25 6 0.039 0.078 0.118\n7 8 9.125 1 1 1\n"},
      {"a.pts",
       "2\r\n1.5 2 3 -1613 200 100 50\r\n4 -5.25 6 602 10 20 30\r\n1\r\n7 8 9.125 0 255 255 "
       "255\r\n",
       false},
      // The second scan is turned a quarter to the left, and moved.
      {"a.ptx",
       "1\n2\n" + axes + "1 0 0 0\n0 1 0 0\n0 0 1 0\n0 0 0 1\n0 0 0 0.5 0 0 0\n" +
           "1.5 2 3 0.2 200 100 50\n2\n1\n" + axes + "0 1 0 0\n-1 0 0 0\n0 0 1 0\n10 0 1 1\n" +
           "-5.25 6 5 0.3 10 20 30\n8 3 8.125 0.4 255 255 255\n",
       false},
      {"a.xyz", "1.5 2 3 200 100 50\n4 -5.25 6 10 20 30\n7 8 9.125 255 255 255\n", false},
      {"last.txt", "1.5 2 3 200 100 50 9000\n4 -5.25 6 10 20 30 700\n7 8 9.125 255 255 255 3\n",
       false},
      {"normals.txt",
       "1.5 2 3 0 0 1 200 100 50\n4 -5.25 6 0 1 0 10 20 30\n7 8 9.125 0 0 1 255 255 255\n", false},
      {"cc.asc",
       "//X,Y,Z,R,G,B\n3\n1.5,2,3,200,100,50\n4,-5.25,6,10,20,30\n7,8,9.125,255,255,255\n", false},
      {"german.csv",
       "\xef\xbb\xbfRed;Green;Blue;X;Y;Z\r\n200;100;50;1,5;2;3\r\n10;20;30;4;-5,25;6\r\n"
       "255;255;255;7;8;9,125\r\n",
       false}};
}

TEST(ScanReaders, EveryFormatGivesTheSamePoints) {
  for (const auto& [name, bytes, counted] : saved_scans()) {
    SCOPED_TRACE(name);
    const CloudFile file = cloud_in(name, bytes);
    EXPECT_EQ(file.cloud->facts().coloring, CloudColoring::own);
    const std::vector<CloudPoint> points = points_of(*file.cloud);
    ASSERT_EQ(points.size(), 3U);
    for (std::size_t i = 0; i < 3; ++i) {
      EXPECT_LT((points[i].place - three_points[i].place).norm(), 1e-3);
      EXPECT_EQ(points[i].color, three_points[i].color);
    }
  }
}

TEST(ScanReaders, EveryPrefixGivesPointsOrAnErrorThatNamesTheFile) {
  const Scratch scratch;
  for (const auto& [name, bytes, counted] : saved_scans()) {
    for (std::size_t size = 0; size + 1 < bytes.size(); ++size) {
      const auto path = scratch.write(fmt::format("{}{}", size, name), bytes.substr(0, size));
      const std::string fault = error_of([&] { read_cloud(path); });
      if (counted || !fault.empty()) {
        ASSERT_THAT(fault, HasSubstr(name)) << size;
      }
    }
  }
}

std::string scan_fault(const std::string& name, const std::string& bytes) {
  return error_of([&] { cloud_in(name, bytes); });
}

TEST(ScanReaders, ErrorsNameTheLineAndTheCause) {
  EXPECT_THAT(scan_fault("a.pts", "3\n1 2 3 4\n5 6 7 8\n"), HasSubstr("has 2 of this scan's 3"));
  EXPECT_THAT(scan_fault("a.pts", "1\n1 2 3 4\n5 6 7 8\n"), HasSubstr("a.pts:3: "));
  EXPECT_THAT(scan_fault("a.e57", "ASTM-E57"), HasSubstr("pdal translate"));
  EXPECT_THAT(scan_fault("a.xyz", "1 2 3\n4 5 6e12\n"), HasSubstr("no place on a map"));
  EXPECT_THAT(scan_fault("a.xyz", "1 2 3 40 50 60\n2 2 3 40 50 60\n1 2"), HasSubstr("cut short"));
  EXPECT_THAT(scan_fault("a.ptx", "1\r1\r0 0 0\r"), HasSubstr("carriage returns"));
  EXPECT_THAT(scan_fault("a.ply", "ply\rformat ascii 1.0\r"), HasSubstr("carriage returns"));
  std::string rows;
  for (int i = 0; i < 60'000; ++i) rows += i == 59'000 ? "1.5 2.5\n" : "1.5 2.5 3.5 10 20 30\n";
  EXPECT_THAT(scan_fault("long.xyz", rows), HasSubstr("long.xyz:59001: "));
}

TEST(ScanReaders, ColoursThatStartLateAreStillFound) {
  std::vector<LasReturn> points(200'001);
  for (std::size_t i = 0; i < points.size(); ++i)
    points[i].place.x() = static_cast<double>(i % 999);
  points.back() = {{2000, 0, 0}, {0xffff, 0x8080, 0}};
  const auto cloud = cloud_in("late.las", las_file(points)).cloud;
  const CloudBlock& last = *cloud->blocks_in({Vec3(1999, -1, -1), Vec3(2001, 1, 1)}).at(0);
  EXPECT_EQ(last[0].color, 0xff8000U);
  EXPECT_EQ(cloud->size(), points.size());
}

TEST(ScanReaders, WithoutColoursIntensityOrHeightIsShown) {
  const auto by_intensity = cloud_in("a.pts", "3\n1 0 0 -2000\n2 0 0 2000\n3 0 0 0\n").cloud;
  EXPECT_EQ(by_intensity->facts().coloring, CloudColoring::intensity);
  const std::vector<CloudPoint> greys = points_of(*by_intensity);
  EXPECT_LT(greys[0].color, greys[2].color);
  EXPECT_LT(greys[2].color, greys[1].color);

  const auto by_height = cloud_in("a.las", las_file({{{1, 0, 0}}, {{2, 0, 9}}})).cloud;
  EXPECT_EQ(by_height->facts().coloring, CloudColoring::height);
  EXPECT_LT(points_of(*by_height)[0].color, points_of(*by_height)[1].color);
}

TEST(ScanReaders, ATapeOrASurveyIsNotTakenForAScan) {
  const Scratch scratch;
  const auto is = [&](const std::string& text) { return is_scan(scratch.write("a.txt", text)); };
  EXPECT_TRUE(is("5.5 2 3 200 100 50\n4.1 5 6 10 20 30\n"));
  EXPECT_TRUE(is("x,y,z,intensity\n1,2,3,4\n"));
  EXPECT_FALSE(is("0.0 2 3 200 100 50\n0.1 5 6 10 20 30\n"));
  EXPECT_FALSE(is("time,x,y,z,r,g,b\n0,1,2,3,40,50,60\n"));
  EXPECT_FALSE(is("x,y,z\n1,2,3\n"));
}

TEST(ScanReaders, MissingLaszipIsExplained) {
  const auto path = public_file("clouds/autzen_trim.laz");
  if (!std::filesystem::exists(path)) GTEST_SKIP();
  const Outcome outcome =
      run({"env", "CRASHREEL_LASZIP=/no/such/library", crashreel_program(), "terrain", path});
  EXPECT_NE(outcome.status, 0);
  EXPECT_THAT(outcome.err, HasSubstr("conda-forge laszip"));
}

class PublicLaz : public ::testing::Test {
 protected:
  void SetUp() override {
    if (!laszip_is_installed() || !std::filesystem::exists(public_file("clouds"))) GTEST_SKIP();
  }
};

// Another program wrote the one survey in both formats.
TEST_F(PublicLaz, CopcMatchesPtx) {
  const CloudOptions on_no_map{.reading = {.crs = MapUnits()}};
  const CloudFile copc = read_cloud(public_file("clouds/1.2-with-color.copc.laz"), on_no_map);
  const std::vector<CloudPoint> packed = points_of(*copc.cloud);
  const std::vector<CloudPoint> text =
      points_of(*read_cloud(public_file("clouds/1.2-with-color.ptx")).cloud);
  ASSERT_EQ(packed.size(), 1065U);
  ASSERT_EQ(text.size(), 1065U);
  for (const CloudPoint& point : packed) {
    ASSERT_TRUE(std::ranges::any_of(text, [&](const CloudPoint& other) {
      return other.color == point.color &&
             (other.place.cwiseProduct(copc.scale) - point.place).norm() < 0.01;
    }));
  }
}

TEST_F(PublicLaz, AnAerialScanFillsTheBoundsOfItsHeaderInFeet) {
  const auto path = public_file("clouds/autzen_trim.laz");
  const CloudFile file = read_cloud(path);
  EXPECT_EQ(file.cloud->size(), 110'000U);
  const std::string bytes = read_text(path);
  std::array<double, 6> limits{};
  std::memcpy(limits.data(), &bytes[179], sizeof limits);
  EXPECT_LT((file.cloud->bounds().max() - 0.3048 * Vec3(limits[0], limits[2], limits[4])).norm(),
            0.01);
  EXPECT_LT((file.cloud->bounds().min() - 0.3048 * Vec3(limits[1], limits[3], limits[5])).norm(),
            0.01);
  EXPECT_THAT(scan_fault("cut.laz", bytes.substr(0, bytes.size() / 2)), HasSubstr("cut short"));
}

}  // namespace
}  // namespace crashreel::testing
