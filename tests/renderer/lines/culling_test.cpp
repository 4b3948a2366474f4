#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <vector>

#include "brute_force.hpp"
#include "crashreel/renderer/lines/coverage.hpp"
#include "crashreel/renderer/lines/stage.hpp"

namespace crashreel::testing {
namespace {

Placed block_at_place(const Vec3& place, const Vec3& half, float opacity = 1) {
  Placed placed = Block{placement(place, Mat3::Identity()), half}.placed();
  placed.opacity = opacity;
  return placed;
}

// Whether a block 10 m beyond some others is kept, as seen along the x axis.
bool keeps_block_behind(std::vector<Placed> screen, double aside = 0) {
  const Site site = bare_site();
  Moment moment{.meshes = std::move(screen)};
  moment.meshes.push_back(block_at_place({10, aside, 0}, Vec3::Constant(0.5)));
  const View view = view_from({-20, 0, 0}, Vec3::Zero());
  const Treatment treatment;
  const GroundPatches patches(site.ground);
  const lines::Stage stage(site, moment, view, treatment, patches);
  return std::ranges::count(stage.bodies, &moment.meshes.back(), &lines::Body::placed) == 1;
}

TEST(Culling, LeavesOutOnlyWhatIsWhollyBehindSomethingOpaque) {
  const Vec3 wall(0.1, 2, 2);
  EXPECT_FALSE(keeps_block_behind({block_at_place(Vec3::Zero(), wall)}));
  EXPECT_TRUE(keeps_block_behind({block_at_place(Vec3::Zero(), wall)}, 2.6));
  EXPECT_TRUE(keeps_block_behind({block_at_place(Vec3::Zero(), wall, 0.5F)}));
  EXPECT_TRUE(keeps_block_behind({block_at_place({15, 0, 0}, wall)}));
}

TEST(Culling, BarsOnePixelApartAreNotAWall) {
  const double pixel = 20 / (400 * 35.0 / 36);
  for (const int across : {1, 2}) {
    for (const double phase : {0.0, 0.25, 0.5, 0.75}) {
      Vec3 half(0.001, 1, 1);
      half[across] = 0.35 * pixel;
      std::vector<Placed> bars;
      for (int bar = -20; bar <= 20; ++bar)
        bars.push_back(block_at_place(Vec3::Unit(across) * (bar + phase) * pixel, half));
      EXPECT_TRUE(keeps_block_behind(bars)) << across << ", " << phase;
    }
  }
}

TEST(Coverage, TracesTheUnionOfOverlappingSquares) {
  Dice dice(5);
  std::vector<Vec2> middles;
  lines::Coverage covered;
  for (int i = 0; i < 600; ++i) {
    const Vec3 at(dice.between(20, 180), dice.between(20, 130), 0);
    middles.push_back(in_plan(at));
    const Vec3 across(i % 2 == 0 ? 5 : -5, 0, 0);
    const Vec3 down(0, 5, 0);
    covered.add(lines::Piece{at + across, at + down, at - across, at - down});
  }
  const Shape fill{covered.outline(), black};
  const Image image = shown({{200, 150}, white, {fill}}, "png");
  int open = 0;
  for (int y = 0; y < 150; ++y) {
    for (int x = 0; x < 200; ++x) {
      double nearest = 1e9;
      for (const Vec2& middle : middles)
        nearest = std::min(nearest, (middle - Vec2(x + 0.5, y + 0.5)).lpNorm<1>());
      if (std::abs(nearest - 5) < 1.5) continue;
      open += nearest > 5 ? 1 : 0;
      ASSERT_LT(difference(image.row(y)[x], nearest < 5 ? black : white), 16) << x << ", " << y;
    }
  }
  EXPECT_GT(open, 5000);
  // Each place is wound round once, however many squares lie there.
  double area = 0;
  for (const Path& path : fill.paths) area += signed_area(path.points);
  EXPECT_LT(area, 170 * 120);
  EXPECT_GT(area, 0.6 * 160 * 110);
}

}  // namespace
}  // namespace crashreel::testing
