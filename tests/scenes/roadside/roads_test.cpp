#include <gmock/gmock.h>

#include <random>

#include "build_site.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {
namespace {

Site paved(const SiteLayout& layout) {
  Site site;
  build_site(site, layout);
  return site;
}

// What is on top at a place.
std::string paint_at(const Site& site, const Vec2& place) {
  const Decal* top = nullptr;
  for (const Decal& decal : site.decals) {
    if (contains(decal.polygon, place) && (top == nullptr || decal.layer >= top->layer))
      top = &decal;
  }
  if (top == nullptr) return "grass";
  if (top->layer == Layer::marking) return top->color == road_paint ? "white" : "yellow";
  return std::array{"area", "shoulder", "road"}[static_cast<std::size_t>(top->layer)];
}

Vec2 on_circle(double radius, double angle) {
  return radius * Vec2(std::cos(angle), std::sin(angle));
}

TEST(Roads, AStatedRadiusIsKeptWhereItFitsAndReportedWhereItDoesNot) {
  // The right angle needs 30 m of the 40 m leg, and the slight bend after it under 2 m.
  const std::vector<Vec2> path{{-100, 0}, {0, 0}, {0, 40}, {10, 140}};
  const std::vector<Vec2> line = rounded(path, 30).points;
  const Vec2 arc_centre(-30, 30);
  EXPECT_NEAR((nearest_leg(line, {0, 0}).point - arc_centre).norm(), 30, 0.05);
  Site site;
  EXPECT_TRUE(build_site(site, {.roads = {{.path = path, .radius = 30}}}).empty());
  const Notes notes =
      build_site(site, {.roads = {{.path = {{-100, 0}, {0, 0}, {0, 40}}, .radius = 80}}});
  ASSERT_EQ(notes.size(), 1);
  EXPECT_NE(notes.front().find("50% of its `radius`"), std::string::npos);
}

TEST(Roads, HaveLanesLinesAndShoulders) {
  const Site site = paved({.roads = {{.path = {{0, 0}, {100, 0}}, .lanes = 4, .shoulder = 2}}});
  const std::vector<std::pair<double, std::string>> across{
      {0, "road"},   {0.12, "yellow"}, {1.8, "road"},     {3.6, "white"},
      {5.4, "road"}, {7.2, "white"},   {9.1, "shoulder"}, {9.3, "grass"}};
  for (const auto& [offset, paint] : across) {
    EXPECT_EQ(paint_at(site, {13, offset}), paint) << offset;
    EXPECT_EQ(paint_at(site, {13, -offset}), paint) << -offset;
  }
  EXPECT_EQ(paint_at(site, {18, 3.6}), "road");
  EXPECT_EQ(paint_at(site, {0.01, 2}), "road");  // No line closes its end.
  EXPECT_EQ(paint_at(site, {-0.01, 2}), "grass");
}

TEST(Roads, CrossInACleanJunctionWhereverTheyAre) {
  for (const Vec2& centre : {Vec2(0, 0), Vec2(5e6 + 0.1, 4e6 + 0.3)}) {
    const RoadLine solid = RoadLine::solid;
    const Site site = paved(
        {.roads = {{.path = {centre - Vec2(80, 0), centre + Vec2(80, 0)}, .center_line = solid},
                   {.path = {centre - Vec2(0, 80), centre + Vec2(0, 80)}, .center_line = solid}}});
    for (int x = -30; x <= 30; ++x) {
      for (int y = -30; y <= 30; y += 10) {
        ASSERT_EQ(paint_at(site, centre + Vec2(x, y) * 0.12), "road") << x << ' ' << y;
      }
    }
    EXPECT_EQ(paint_at(site, centre + Vec2(10, 0)), "yellow");
    EXPECT_EQ(paint_at(site, centre + Vec2(7.2, 7.2) - on_circle(3.6, pi / 4)), "white");
    EXPECT_EQ(paint_at(site, centre + Vec2(7.2, 7.2) - on_circle(3.1, pi / 4)), "shoulder");
    EXPECT_EQ(paint_at(site, centre + Vec2(7.2, 7.2) - on_circle(2.9, pi / 4)), "grass");
  }
}

TEST(Roads, KeepTheirLinesPastASideRoad) {
  const Site site =
      paved({.roads = {{.path = {{-80, 0}, {80, 0}}, .center_line = RoadLine::solid},
                       {.path = {{0, -80}, {0, 0}}, .center_line = RoadLine::solid}}});
  EXPECT_EQ(paint_at(site, {1, 0}), "yellow");
  EXPECT_EQ(paint_at(site, {1, 3.6}), "white");
  EXPECT_EQ(paint_at(site, {0, -3.6}), "road");
}

TEST(Roads, SideBySideKeepTheirMedian) {
  const Site site = paved({.roads = {{.path = {{-80, 5}, {80, 5}}},
                                     {.path = {{-80, -5}, {80, -5}}},
                                     {.path = {{0, -80}, {0, 80}}}}});
  EXPECT_EQ(paint_at(site, {40, 0}), "grass");
}

TEST(Roads, FollowACurveThatLoopsOverItself) {
  RoadSpec road{.path = {{30, -60}}, .lanes = 3};
  for (int step = 0; step <= 27; ++step) road.path.push_back(on_circle(30, radians(10 * step)));
  road.path.emplace_back(90, -30);
  for (const double offset : {1.8, -1.8}) {
    const Ring line = parallel_to(rounded(road.path, {}).points, offset);
    EXPECT_NEAR(chainages(line).back(), 150 + 1.5 * pi * (30 - offset), 0.6);
  }
  const Site site = paved({.roads = {road}});
  for (int angle = 10; angle < 260; angle += 7) {
    EXPECT_EQ(paint_at(site, on_circle(30, radians(angle))), "road");
    EXPECT_EQ(paint_at(site, on_circle(35.6, radians(angle))), "shoulder");
    EXPECT_EQ(paint_at(site, on_circle(23.7, radians(angle))), "grass");
  }
}

TEST(Roads, TakeTheRadiusThatIsGiven) {
  const Site site = paved({.roads = {{.path = {{40, -100}, {40, 40}, {-100, 40}},
                                      .radius = 40,
                                      .center_line = RoadLine::solid}}});
  EXPECT_EQ(paint_at(site, on_circle(40, 0.7)), "yellow");
  EXPECT_EQ(paint_at(site, on_circle(43.6, 0.7)), "white");
}

TEST(Roads, OfAnyShapePaveTheirOwnPoints) {
  for (unsigned seed = 1; seed <= 25; ++seed) {
    std::mt19937 random(seed);
    const auto pick = [&](unsigned count) { return static_cast<int>(random() % count); };
    SiteLayout layout;
    // On a grid, so that roads share ends, run along each other and turn straight back.
    for (int road = 0; road < 3; ++road) {
      RoadSpec& spec =
          layout.roads.emplace_back(RoadSpec{.path = {{-20, 0}}, .lanes = 1 + pick(4)});
      for (int i = pick(4); i >= 0; --i) spec.path.push_back({20 * pick(4), 20 * pick(4)});
    }
    const Site site = paved(layout);
    for (const RoadSpec& road : layout.roads) {
      EXPECT_NE(paint_at(site, (road.path[0] + road.path[1]) / 2), "grass") << "seed " << seed;
    }
  }
}

TEST(Markings, AreDashedAlongTheirPathOverRoadsAndAreas) {
  const Site site = paved({.roads = {{.path = {{0, 2}, {50, 2}}}},
                           .markings = {{.path = {{0, 0}, {5, 0}, {5, 20}}, .dash = {{2, 1}}}},
                           .areas = {{.outline = {{0, 0}, {0, 30}, {30, 30}, {30, 0}}}}});
  EXPECT_EQ(paint_at(site, {1.9, 0.05}), "white");
  EXPECT_EQ(paint_at(site, {2.1, 0}), "road");
  EXPECT_EQ(paint_at(site, {5, 10.1}), "white");
  EXPECT_EQ(paint_at(site, {5, 9.9}), "area");
}

}  // namespace
}  // namespace crashreel
