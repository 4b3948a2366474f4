#include <nlohmann/json.hpp>
#include <random>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "scan_files.hpp"

namespace crashreel::testing {
namespace {

// A road at z = 5, with a hedge from x = -14 to -2 along y = -2.8.
class HedgeScan : public ::testing::Test {
 protected:
  void save(bool classified) const {
    std::vector<LasReturn> points;
    for (int x = -50; x <= 20; ++x) {
      for (int y = -20; y <= 10; ++y) {
        points.push_back({Vec3(x / 2.0, y / 2.0, 5), {80, 80, 80}, classified ? ground : other});
      }
    }
    std::mt19937 random(3);
    const auto between = [&](double low, double high) {
      return std::uniform_real_distribution(low, high)(random);
    };
    for (int i = 0; i < 4000; ++i) {
      points.push_back({{between(-14, -2), between(-3.2, -2.4), between(5.1, 7.2)},
                        {40, 110, 30},
                        classified ? vegetation : other});
    }
    scratch.write("s.las", las_file(points));
  }

  [[nodiscard]] Deck load(const std::string& tables, const std::string& units = "m") const {
    return load_deck({scratch.write("d.toml", "units = \"" + units + "\"\n" + tables)});
  }

  static bool hides(const Deck& deck) {
    return !Sight(*deck.scene.site).clear({-20, 0, 6.2}, {0, -4.2, 6});
  }

  static constexpr std::uint8_t other = 1;
  static constexpr std::uint8_t ground = 2;
  static constexpr std::uint8_t vegetation = 4;
  Scratch scratch;
};

TEST_F(HedgeScan, CarriesVehiclesAndHidesAsACloudOrAsTerrain) {
  for (const bool classified : {true, false}) {
    save(classified);
    for (const std::string table : {"[[cloud]]", "[terrain]"}) {
      SCOPED_TRACE(table + (classified ? " classified" : ""));
      const Deck deck = load(table + "\nfile = \"s.las\"");
      const Site& site = *deck.scene.site;
      EXPECT_NEAR(site.ground.height({-8, -2.8}), 5, 0.03);
      EXPECT_EQ(site.ground_filtered, !classified);
      EXPECT_TRUE(hides(deck));
      EXPECT_TRUE(Sight(site).clear({-20, 0, 6.2}, {0, -1, 5.1}));
    }
  }
}

TEST_F(HedgeScan, AsTerrainKeepsEveryClassifiedPoint) {
  save(true);
  EXPECT_EQ(load("[terrain]\nfile = \"s.las\"").survey.points, 71U * 31U);
  EXPECT_FALSE(hides(load("[terrain]\nfile = \"s.las\"\nshow = false")));
}

TEST(ScanAsTerrain, RepeatedPlacesRaiseNoWarning) {
  const Scratch scratch;
  const auto returned = [](double x, double y, double z) { return LasReturn{{x, y, z}, {}, 2}; };
  const Terrain terrain = read_terrain(scratch.write(
      "s.las",
      las_file({returned(0, 0, 1), returned(1, 0, 1), returned(0, 0, 1.01), returned(0, 1, 1)})));
  EXPECT_EQ(terrain.tin.points.size(), 3U);
  EXPECT_EQ(terrain.notes.size(), 1U);
}

TEST(ScanAsTerrain, IsAveragedIfLargeAndDense) {
  std::vector<LasReturn> points;
  for (int x = 0; x <= 1000; ++x) {
    for (int y = 0; y < 1000; ++y) {
      const double noise = (x + y) % 2 == 0 ? 0.002 : -0.002;
      points.push_back({Vec3(x * 0.02, y * 0.02, x * 0.001 + noise), {}, 2});
    }
  }
  const Scratch scratch;
  const Tin tin = read_terrain(scratch.write("s.las", las_file(points))).tin;
  EXPECT_LT(tin.points.size(), 10'000U);
  EXPECT_GT(bounds_of(tin).sizes().x(), 19.5);
  for (const Vec3& point : tin.points) ASSERT_NEAR(point.z(), point.x() / 20, 0.003);
}

TEST_F(HedgeScan, IsCroppedSortedAndCleared) {
  save(true);
  const std::string table = "[[cloud]]\nfile = \"s.las\"\n";
  const Deck cropped = load(table + "crop = [[5, 3], [-1, -6]]");
  EXPECT_EQ(cropped.scene.site->clouds.at(0)->size(), 13U * 19U);

  const Deck bare = load(table + "classes = [2]");
  EXPECT_FALSE(hides(bare));
  EXPECT_TRUE(bare.scene.site->clouds.at(0)->facts().classes_left_out);
  const Deck hedge_alone = load(table + "classes = [4]");
  EXPECT_EQ(hedge_alone.scene.site->clouds.at(0)->size(), 4000U);
  EXPECT_NEAR(hedge_alone.scene.site->ground.height({-8, -2.8}), 5, 0.01);

  const Deck cleared = load(table + "remove = [[[-15, -4], [-1, -4], [-1, -2], [-15, -2]]]");
  EXPECT_FALSE(hides(cleared));
  EXPECT_EQ(cleared.scene.site->clouds.at(0)->facts().removed, 4000U);
  EXPECT_THAT(error_of([&] { static_cast<void>(load(table + "crop = [[90, 90], [99, 99]]")); }),
              HasSubstr("reaches from [-25.0, -10.0] to [10.0, 5.0]"));
}

TEST_F(HedgeScan, TakesTheDecksUnitsUnlessItHasItsOwn) {
  save(false);
  const std::string table = "[[cloud]]\nfile = \"s.las\"\n";
  EXPECT_NEAR(load(table, "ft").scene.site->ground.height({0, 0}), 5 * 0.3048, 0.002);
  EXPECT_NEAR(load(table + "units = \"m\"", "ft").scene.site->ground.height({0, 0}), 5, 0.002);
}

TEST_F(HedgeScan, IsAnInputThatReportsProgress) {
  save(false);
  std::pair<std::size_t, std::size_t> last{};
  const Deck deck =
      load_deck({scratch / "s.las"}, {}, {}, {}, false, [&](std::size_t done, std::size_t total) {
        last = {done, total};
      });
  EXPECT_TRUE(hides(deck));
  EXPECT_EQ(last, std::pair(1UL, 1UL));
}

TEST_F(HedgeScan, ServesTheOtherCommands) {
  save(false);
  const std::string scan = scratch / "s.las";
  const Outcome height =
      run_crashreel({"terrain", scan, "--units", "ft", "--height", "-8,-2.8", "--json"});
  EXPECT_NEAR(nlohmann::json::parse(height.out)["heights"][0].get<double>(), 5, 0.1);
  ASSERT_EQ(run_crashreel({"init", scan, "-o", scratch / "new.toml"}).status, 0);
  EXPECT_THAT(read_text(scratch / "new.toml"), HasSubstr("\n[[cloud]]\nfile = \"s.las\""));
  EXPECT_EQ(run_crashreel({"inspect", scratch / "new.toml"}).status, 0);
}

TEST_F(HedgeScan, AsAnInputIsToldHowToTakeUnits) {
  save(false);
  EXPECT_THAT(run_crashreel({"inspect", scratch / "s.las", "--units", "ft"}).err,
              HasSubstr("--set cloud.units=ft"));
  EXPECT_THAT(run_crashreel({"inspect", scratch / "s.las", "--set", "cloud.units=ft"}).err,
              HasSubstr("units ft"));
}

TEST(MeshFile, IsReadAsTerrainWithAnyLineEndingButIsNoTape) {
  const Scratch scratch;
  const auto obj = scratch.write("m.obj", "v 0 0 2\rv 9 0 2\rv 0 9 2\rf 1 2 3\r");
  const Deck deck =
      load_deck({scratch.write("d.toml", "units = \"m\"\n[terrain]\nfile = \"m.obj\"")});
  EXPECT_NEAR(deck.scene.site->ground.height({1, 1}), 2, 1e-9);
  const auto ply = scratch.write(
      "m.ply",
      "ply\nformat ascii 1.0\nelement vertex 3\nproperty float x\nproperty float y\nproperty "
      "float z\nelement face 1\nproperty list uchar int vertex_indices\nend_header\n0 0 2\n9 0 "
      "2\n10 9 2\n3 0 1 2\n");
  for (const auto& mesh : {obj, ply})
    EXPECT_THAT(error_of([&] { load_deck({mesh}); }), HasSubstr("[[model]]"));
}

// On its central meridian, a UTM zone has an easting of 500 km and 0.9996 of true scale.
TEST(CloudTable, BringsDegreesToTheScenesGrid) {
  const Scratch scratch;
  scratch.write("s.csv", "lon,lat,z,intensity\n3,0,7,1\n3,0.001,8,2\n3.001,0,9,3\n");
  const Deck deck = load_deck({scratch.write(
      "d.toml", "units = \"m\"\ncrs = \"EPSG:32631\"\n[[cloud]]\nfile = \"s.csv\"")});
  const Box3& bounds = deck.scene.site->clouds.at(0)->bounds();
  EXPECT_LT((bounds.min() - Vec3(500'000, 0, 7)).norm(), 0.002);
  EXPECT_LT((bounds.sizes() - Vec3(0.9996 * 111.319, 0.9996 * 110.574, 2)).norm(), 0.005);
}

}  // namespace
}  // namespace crashreel::testing
