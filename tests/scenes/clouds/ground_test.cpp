#include "crashreel/scenes/clouds/ground.hpp"

#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/clouds/ground_patch.hpp"
#include "crashreel/scenes/site.hpp"
#include "made_up_scan.hpp"

namespace crashreel::testing {
namespace {

using TrueHeight = std::function<double(const Vec2&)>;

ScanGround ground_of(const MadeUpScan& scan) { return find_ground(std::vector{scan.cloud()}); }

// NaN in the truth is passed over.
double worst_error(const ScanGround& found, const Box2& area, const TrueHeight& truth) {
  const Ground ground(delaunay(found.points));
  double worst = 0;
  for (int i = 0; i <= 80; ++i) {
    for (int j = 0; j <= 80; ++j) {
      const Vec2 place = area.min() + area.sizes().cwiseProduct(Vec2(i, j) / 80);
      worst = std::fmax(worst, std::abs(ground.height(place) - truth(place)));
    }
  }
  return worst;
}

double level_road(const Vec2& /*place*/) { return 0; }

TEST(ScanGround, IsFoundUnderTreesWiresAndAParkedCarOnAHillWithAKerb) {
  const auto street = [](const Vec2& at) {
    return 100 + 0.08 * at.x() + (at.y() > 4.1 ? 0.15 : 0);
  };
  const Box2 car(Vec2(10, 1), Vec2(14.5, 2.8));
  const Box2 crown(Vec2(18, -3), Vec2(24, 3));
  MadeUpScan scan;
  scan.cover({Vec2(0, -7), Vec2(30, 7)}, 100, 0.005, [&](const Vec2& at) {
    return car.contains(at) || (crown.contains(at) && scan.between(0, 1) < 0.8) ? NAN : street(at);
  });
  scan.cover(car, 200, 0.005,
             [&](const Vec2& at) { return street(at) + (at.x() < 11 ? 0.7 : 1.4); });
  scan.fill({10, 1, 101.3}, {14.5, 1, 101.9}, 600);
  scan.fill({18, -3, 104}, {24, 3, 109}, 8000);
  scan.fill({0, -2, 108}, {30, -2, 108}, 1000);
  scan.fill({0, 7, 102.6}, {30, 7, 110}, 10000);
  scan.fill({0, -7, 92}, {30, 7, 99.5}, 200);  // Echoes from below the road.
  scan.fill({900, 900, 300}, {900, 900, 300}, 1);
  const ScanGround found = ground_of(scan);
  EXPECT_TRUE(found.filtered);
  EXPECT_FALSE(is_bare_ground(*scan.cloud(), found));
  EXPECT_LT(
      worst_error(found, {Vec2(0.5, -6.5), Vec2(29.5, 6.5)},
                  [&](const Vec2& at) { return std::abs(at.y() - 4.1) < 0.4 ? NAN : street(at); }),
      0.03);
  EXPECT_LT(found.points.size(), 2500U);
  for (const Vec3& point : found.points) ASSERT_LT(point.x(), 31);
}

TEST(ScanGround, KeepsAnEmbankmentAndItsDitch) {
  const auto bank = [](const Vec2& at) {
    const double out = std::abs(at.y());
    return out < 4 ? 3 : out < 11 ? 3 - (out - 4) / 2 : std::min(0.0, -0.5 + (out - 11) / 2);
  };
  MadeUpScan scan;
  scan.cover({Vec2(0, -18), Vec2(20, 18)}, 60, 0.005, bank);
  const ScanGround found = ground_of(scan);
  EXPECT_TRUE(is_bare_ground(*scan.cloud(), found));
  EXPECT_LT(worst_error(found, {Vec2(1, -17), Vec2(19, 17)}, bank), 0.1);
}

TEST(ScanGround, PassesUnderAWideBuildingInASparseScanFromTheAir) {
  const auto field = [](const Vec2& at) { return 0.05 * at.x() + std::sin(at.y() / 40); };
  const Box2 hall(Vec2(30, 30), Vec2(75, 70));
  MadeUpScan scan;
  scan.cover({Vec2(0, 0), Vec2(110, 100)}, 2, 0.02,
             [&](const Vec2& at) { return hall.contains(at) ? 13 : field(at); });
  EXPECT_LT(worst_error(ground_of(scan), {Vec2(3, 3), Vec2(107, 97)}, field), 0.2);
}

TEST(ScanGround, AveragesTheNoiseOfClassifiedPointsAndUsesNoOthers) {
  MadeUpScan scan;
  scan.cover({Vec2(0, 0), Vec2(20, 10)}, 100, 0.02, level_road, PointClass::ground);
  scan.fill({5, 2, -1}, {15, 8, -1}, 5000);
  const ScanGround found = ground_of(scan);
  EXPECT_FALSE(found.filtered);
  EXPECT_LT(worst_error(found, {Vec2(1, 1), Vec2(19, 9)}, level_road), 0.015);
}

TEST(GroundInfill, LeavesRoadWhereACarStood) {
  constexpr std::uint32_t asphalt = 0x505050;
  const Box2 car(Vec2(4, 4), Vec2(8, 6));
  MadeUpScan scan;
  scan.cover(
      {Vec2(0, 0), Vec2(12, 10)}, 100, 0.003,
      [&](const Vec2& at) { return car.contains(at) ? NAN : 2; }, PointClass::unclassified,
      asphalt);
  scan.fill({4, 4, 2.3}, {8, 6, 3.4}, 3000, PointClass::unclassified, 0xff0000);
  const std::vector<Polygon> outlines{{{{3.8, 3.8}, {8.2, 3.8}, {8.2, 6.2}, {3.8, 6.2}}}};
  const GroundInfill patch = patch_ground(scan.cloud(), outlines);
  std::size_t under_car = 0;
  for (const CloudPoint& point : patch.points) {
    ASSERT_NEAR(point.place.z(), 2, 0.02);
    ASSERT_EQ(point.color, asphalt);
    ASSERT_TRUE(contains(outlines[0], in_plan(point.place)));
    if (car.contains(in_plan(point.place))) ++under_car;
  }
  EXPECT_GT(under_car, 500U);
}

}  // namespace
}  // namespace crashreel::testing
