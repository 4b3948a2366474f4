#include "crashreel/scenes/clouds/occlusion.hpp"

#include <gtest/gtest.h>

#include "made_up_scan.hpp"

namespace crashreel::testing {
namespace {

// Of lines from y = -10 to y = 10 that cross y = 0 within a box, at up to 45° in plan.
int lines_stopped(MadeUpScan& scan, const Vec2& low, const Vec2& high, int lines = 200) {
  const Site site{.clouds = {scan.cloud()}};
  const ScanOcclusion occlusion(site);
  int stopped = 0;
  for (int i = 0; i < lines; ++i) {
    const double x = scan.between(low.x(), high.x());
    const Vec3 through(x, 0, scan.between(low.y(), high.y()));
    const Vec3 half(scan.between(-10, 10), 10, 0);
    if (occlusion.blocks(through - half, through + half)) ++stopped;
  }
  return stopped;
}

TEST(ScanOcclusion, AWallStopsEveryLineAtAnyDensityAndNoneOverIt) {
  for (const double density : {6.0, 40.0, 400.0, 3000.0}) {
    MadeUpScan scan;
    scan.fill({-4, -0.004, 0}, {4, 0.004, 3}, 24 * density);
    EXPECT_EQ(lines_stopped(scan, {-2.5, 0.02}, {2.5, 2.2}), 200) << density;
    EXPECT_EQ(lines_stopped(scan, {-4, 3.02}, {4, 4}), 0) << density;
    EXPECT_EQ(lines_stopped(scan, {4.02, 0.1}, {5, 3}), 0) << density;
  }
}

TEST(ScanOcclusion, AHedgeStopsLinesDownToTheGround) {
  for (const double density : {20.0, 200.0, 2000.0}) {
    MadeUpScan scan;
    scan.fill({-4, -0.4, 0.1}, {4, 0.4, 2.2}, 13 * density);
    EXPECT_EQ(lines_stopped(scan, {-3, 0.01}, {3, 1.8}), 200) << density;
  }
}

TEST(ScanOcclusion, ATreeThatWasScannedFromTheAirStopsLines) {
  MadeUpScan scan;
  scan.fill({-4, -4, 3}, {4, 4, 10}, 130);
  EXPECT_EQ(lines_stopped(scan, {-1.5, 5.5}, {1.5, 7.5}), 200);
  EXPECT_EQ(lines_stopped(scan, {-4, 0.1}, {4, 2.9}), 0);
  EXPECT_TRUE(is_among_points({.clouds = {scan.cloud()}}, {0, 0, 6}, 0.6));
}

TEST(ScanOcclusion, AWallThatWasScannedInRowsIsClosed) {
  MadeUpScan scan;
  for (int row = -20; row <= 20; ++row) {
    scan.fill({0.12 * row, -0.003, 0}, {0.12 * row, 0.003, 2}, 500);
  }
  EXPECT_EQ(lines_stopped(scan, {-2, 0.1}, {2, 1.8}), 200);
}

TEST(ScanOcclusion, AGatewayStaysOpen) {
  MadeUpScan scan;
  scan.fill({-4, 0, 0}, {-0.4, 0, 3}, 5000);
  scan.fill({0.4, 0, 0}, {4, 0, 3}, 5000);
  EXPECT_EQ(lines_stopped(scan, {-0.2, 0.3}, {0.2, 2.5}), 0);
}

TEST(ScanOcclusion, StraysWiresAndARoughRoadStopNothing) {
  MadeUpScan scan;
  scan.cover({Vec2(-5, -10), Vec2(5, 10)}, 100, 0.03, [](const Vec2&) { return 0; });
  scan.fill({-5, -10, 0.3}, {5, 10, 3}, 60);
  scan.fill({-5, -0.01, 0.99}, {5, 0.01, 1.01}, 3000);
  EXPECT_EQ(lines_stopped(scan, {-3, 0.02}, {3, 0.3}), 0);
  EXPECT_EQ(lines_stopped(scan, {-3, 0.99}, {3, 1.01}), 0);
  EXPECT_EQ(lines_stopped(scan, {-3, 0.3}, {3, 2.5}), 0);
}

TEST(ScanOcclusion, AWallHidesNothingThatIsInFrontOfIt) {
  MadeUpScan scan;
  scan.fill({-4, 0, 0}, {4, 0, 3}, 1000);
  const Site site{.clouds = {scan.cloud()}};
  EXPECT_FALSE(ScanOcclusion(site).blocks({0, -10, 1}, {0, -0.05, 1}));
  EXPECT_TRUE(ScanOcclusion(site).blocks({0, -10, 1}, {0, 0.05, 1}));
  EXPECT_TRUE(is_among_points(site, {0, 0.2, 1}, 0.6));
  EXPECT_FALSE(is_among_points(site, {0, 1, 1}, 0.6));
}

}  // namespace
}  // namespace crashreel::testing
