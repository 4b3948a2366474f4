#include <gtest/gtest.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <random>
#include <set>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

// A dense patch within a sparse one. Each point's colour is its number.
std::vector<CloudPoint> numbered_points(const Vec3& middle) {
  std::mt19937 random(7);
  std::uniform_real_distribution<double> within(-1, 1);
  std::vector<CloudPoint> points;
  for (std::uint32_t i = 0; i < 20'000; ++i) {
    const Vec3 offset{within(random), within(random), within(random)};
    points.push_back(
        {middle + offset * (i % 4 == 0 ? 30 : 0.5), i, static_cast<PointClass>(i % 6)});
  }
  return points;
}

std::shared_ptr<const Cloud> stored(std::span<const CloudPoint> points) {
  CloudBuilder builder;
  builder.add(points);
  return builder.finish();
}

TEST(CloudStore, KeepsEveryPointToHalfAMillimetreAtMapCoordinates) {
  for (const Vec3& middle : {Vec3(0, 0, 0), Vec3(-612'345.6, 9'876'543.2, 1500)}) {
    const auto points = numbered_points(middle);
    const auto cloud = stored(points);
    std::set<std::uint32_t> seen;
    cloud->for_each_in(cloud->bounds(), [&](const CloudPoint& point) {
      seen.insert(point.color);
      EXPECT_LE((point.place - points.at(point.color).place).cwiseAbs().maxCoeff(), 0.0005);
      EXPECT_EQ(point.kind, points.at(point.color).kind);
    });
    EXPECT_EQ(seen.size(), points.size());
    EXPECT_EQ(cloud->size(), points.size());
  }
}

TEST(CloudStore, IsTheSameInAnyOrderOfBatchesAndThreads) {
  auto points = numbered_points(Vec3::Zero());
  const auto in_order = stored(points);
  std::ranges::shuffle(points, std::mt19937(3));
  CloudBuilder builder;
  tbb::parallel_for(std::size_t{0}, std::size_t{40}, [&](std::size_t batch) {
    builder.add(std::span(points).subspan(500 * batch, 500));
  });
  EXPECT_TRUE(std::ranges::equal(builder.finish()->blocks(), in_order->blocks(), {},
                                 &CloudBlock::points, &CloudBlock::points));
}

TEST(CloudStore, FindsEveryPointNearASegment) {
  const auto points = numbered_points(Vec3::Zero());
  const auto cloud = stored(points);
  for (std::size_t i = 0; i < 80; i += 4) {
    const Vec3 from = points[i].place;
    const Vec3 run = points[i + 400].place - from;
    std::set<std::uint32_t> found;
    for (const CloudBlock* block : cloud->blocks_along(from, from + run, 1.5)) {
      for (std::size_t k = 0; k < block->size(); ++k) found.insert((*block)[k].color);
    }
    for (const CloudPoint& point : points) {
      const double share = std::clamp((point.place - from).dot(run) / run.squaredNorm(), 0.0, 1.0);
      EXPECT_TRUE((from + share * run - point.place).norm() > 1.499 || found.contains(point.color));
    }
    EXPECT_LT(std::ranges::count_if(found, [](std::uint32_t number) { return number % 4 == 0; }),
              500);
  }
}

TEST(CloudStore, RefusesAPointThatIsNowhere) {
  for (const double x : {2e8, std::numeric_limits<double>::quiet_NaN()})
    EXPECT_THROW(stored(std::vector<CloudPoint>{{Vec3(x, 0, 0)}}), Error);
  EXPECT_TRUE(stored({})->bounds().isEmpty());
}

}  // namespace
}  // namespace crashreel
