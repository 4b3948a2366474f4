// The geometric searches, against brute force.

#include <gtest/gtest.h>

#include <random>

#include "build_site.hpp"
#include "crashreel/scenes/events/convex.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "crashreel/scenes/events/site_faces.hpp"
#include "maze.hpp"

namespace crashreel {
namespace {

Vec3 random_point(std::mt19937& random, double size) {
  const auto part = [&] { return size * static_cast<double>(random() % 1000) / 1000; };
  return {part(), part(), part()};
}

TEST(HullDistance, IsThatOfTwoBoxesHoweverTheyAreTurned) {
  std::mt19937 random(1969);
  for (int trial = 0; trial < 500; ++trial) {
    const Vec3 turn = random_point(random, 6);
    const Mat3 rotation =
        trial % 3 == 0 ? Mat3::Identity() : attitude(turn.x(), turn.y(), turn.z());
    std::array<Box3, 2> boxes;
    std::array<std::vector<Vec3>, 2> corners;
    for (std::size_t i = 0; i < 2; ++i) {
      const Vec3 low = random_point(random, 3);
      Vec3 size = random_point(random, 3);
      if (i == 1 && trial % 2 == 0) size.z() = 0;
      boxes[i] = {low, low + size};
      for (int k = 0; k < 8; ++k)
        corners[i].push_back(rotation * boxes[i].corner(Box3::CornerType(k)));
    }
    ASSERT_NEAR(hull_distance(corners[0], corners[1]), boxes[0].exteriorDistance(boxes[1]), 2e-4)
        << "seed 1969, trial " << trial;
  }
}

// The share of the way at which a segment first crosses a side of a box.
double share_into(const Box3& box, const Vec3& from, const Vec3& to) {
  double in = -HUGE_VAL;
  double out = HUGE_VAL;
  for (int axis = 0; axis < 3; ++axis) {
    const double a =
        (box.min().data()[axis] - from.data()[axis]) / (to.data()[axis] - from.data()[axis]);
    const double b =
        (box.max().data()[axis] - from.data()[axis]) / (to.data()[axis] - from.data()[axis]);
    in = std::max(in, std::min(a, b));
    out = std::min(out, std::max(a, b));
  }
  return in > out || out < 0 ? 1 : std::min(in < 0 ? out : in, 1.0);
}

TEST(Sight, IsStoppedByTheFirstWallOfAMaze) {
  Site site;
  build_site(site, {.solids = testing::maze_walls(10, 1969)});
  const Sight sight(site);
  const SiteFaces faces(site, {ObjectKind::solid});
  std::mt19937 random(1969);
  int hidden = 0;
  for (int trial = 0; trial < 300; ++trial) {
    const auto place = [&]() -> Vec3 {
      return random_point(random, 80).cwiseProduct(Vec3(1, 1, 0.1)).array() + 0.003;
    };
    const Vec3 from = place();
    Vec3 to = place();
    if (trial % 3 == 0) to.tail<2>() = from.tail<2>();
    double first = 1;
    for (const SiteObject& wall : site.objects)
      first = std::min(first, share_into(wall.bounds, from, to));
    const auto crossing = faces.first_crossed(from, to);
    ASSERT_NEAR(crossing ? crossing->share : 1, first, 1e-9) << "seed 1969, trial " << trial;
    ASSERT_EQ(sight.clear(from, to), first == 1);
    hidden += first < 1 ? 1 : 0;
  }
  EXPECT_GT(hidden, 50);
  EXPECT_LT(hidden, 250);
}

TEST(Sight, PassesThroughGroundThatIsNotShown) {
  Site site;
  EXPECT_FALSE(Sight(site).clear({0, 0, 1}, {5, 0, -1}));
  site.ground_shown = false;
  EXPECT_TRUE(Sight(site).clear({0, 0, 1}, {5, 0, -1}));
}

}  // namespace
}  // namespace crashreel
