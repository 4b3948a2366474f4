#include <gmock/gmock.h>

#include "crashreel/scenes/site.hpp"
#include "crashreel/scenes/terrain/contours.hpp"
#include "crashreel/scenes/terrain/heights.hpp"
#include "crashreel/scenes/terrain/misplacement.hpp"
#include "surveys.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;

std::vector<Vec3> lattice(int columns, int rows, const Vec2& step, const Relief& relief) {
  std::vector<Vec3> points;
  for (int row = 0; row < rows; ++row) {
    for (int column = 0; column < columns; ++column) {
      const Vec2 place(column * step.x(), row * step.y());
      points.push_back(at_height(place, relief(place.x(), place.y())));
    }
  }
  return points;
}

std::vector<Vec2> places_around(unsigned seed, int count, double size, bool whole = false) {
  std::vector<Vec2> places;
  for (const Vec3& point : scattered(seed, count, 2 * size, sloping, whole)) {
    places.emplace_back(in_plan(point) - Vec2::Constant(size / 2));
  }
  return places;
}

double steepest(const Tin& tin) {
  double slope = 0;
  for (std::size_t face = 0; face < tin.triangles.size(); ++face) {
    const Vec3 normal = facet_normal(tin, face);
    slope = std::max(slope, in_plan(normal).norm() / normal.z());
  }
  return slope;
}

// Far from Delaunay, and with holes.
Tin awkward_survey(unsigned seed) {
  const Tin stretched = delaunay(scattered(seed, 150, 40, rolling, seed % 2 == 1));
  std::vector<Vec3> points = stretched.points;
  for (Vec3& point : points) point.x() = point.x() + 4 * point.y() - 80;
  std::vector<Triangle> triangles = stretched.triangles;
  std::erase_if(triangles, [](const Triangle& triangle) { return triangle[0] % 9 == 0; });
  return make_tin(points, triangles);
}

TEST(Ground, IsLevelWithoutASurvey) {
  const Ground ground(Vec3(5e5, 5e6, 12));
  expect_convex_sheet(ground.surface());
  EXPECT_EQ(ground.height({0, 0}), 12);
  EXPECT_EQ(ground.first_hit({0, 0, 13}, {9, 0, 9}), 0.25);
  EXPECT_EQ(ground.first_hit({0, 0, 13}, {9, 0, 12}), std::nullopt);
}

TEST(Ground, IsOneSheetThatKeepsTheSurveysHeights) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    const Tin survey = awkward_survey(seed);
    const Ground ground(survey);
    expect_convex_sheet(ground.surface());
    EXPECT_FALSE(ground.merged());
    EXPECT_EQ(ground.surveyed_triangles(), survey.triangles.size());
    const std::vector<Vec2> places = places_around(seed, 300, 40);
    const auto surveyed = heights_on(survey, places);
    const auto drawn = heights_on(ground.surface(), places);
    for (std::size_t i = 0; i < places.size(); ++i) {
      EXPECT_EQ(ground.at(places[i]).surveyed, surveyed[i].has_value());
      EXPECT_NEAR(ground.height(places[i]), surveyed[i].value_or(*drawn[i]), 1e-9);
    }
    EXPECT_EQ(ground.height({1e4, 1.5e4}), ground.height({-1e9, 0}));
    EXPECT_TRUE(std::isfinite(ground.height({NAN, 0})));
  }
}

TEST(Ground, KeepsTheHeightsAndBreaklinesOfASurveyThatItRenumbers) {
  const std::vector<Breakline> edge{{{-20, -1, 0}, {130, -1, 0}}};
  const Tin survey = delaunay(scattered(1, 21'000, 100, rolling), edge);
  const Ground ground(survey);
  for (std::size_t i = 0; i < survey.points.size(); i += 20)
    ASSERT_EQ(ground.height(in_plan(survey.points[i])), survey.points[i].z());
  const Tin& surface = ground.surface();
  ASSERT_EQ(surface.breaks.size(), 1U);
  for (const std::uint32_t end : surface.breaks[0]) EXPECT_EQ(surface.points[end].y(), -1);
  EXPECT_TRUE(ground.at({50, -0.9}).surveyed);
}

TEST(Ground, GivesThePlaneOfASlope) {
  const SurfacePoint point = Ground(delaunay(lattice(2, 2, {90, 90}, sloping))).at({31, 7});
  EXPECT_NEAR(point.height, sloping(31, 7), 1e-12);
  EXPECT_TRUE(point.normal.isApprox(Vec3(-0.1, 0.05, 1).normalized()));
}

TEST(Ground, MakesNoCliffOfAConcaveSurveysHull) {
  std::vector<Vec3> points = lattice(30, 30, {2, 2}, rolling);
  std::erase_if(points, [](const Vec3& point) { return point.x() > 15 && point.y() > 15; });
  for (Vec3& point : points) point.x() += 0.02 * std::sin(point.y());
  const Tin survey = delaunay(points);
  const Ground ground(survey);
  expect_convex_sheet(ground.surface());
  EXPECT_GT(steepest(survey), 10);
  EXPECT_LT(steepest(ground.surface()), 0.6);
  EXPECT_FALSE(ground.at({30, 30}).surveyed);
  for (const Vec3& point : points) EXPECT_EQ(ground.height(in_plan(point)), point.z());
}

TEST(Ground, KeepsCrossSectionsFarCornersAndBreaklines) {
  const Tin sections = delaunay(lattice(5, 20, {50, 1}, rolling));
  EXPECT_EQ(Ground(sections).surveyed_triangles(), sections.triangles.size());

  std::vector<Vec3> points = lattice(10, 10, {1, 1}, sloping);
  for (const Vec3& corner : lattice(2, 2, {400, 400}, sloping))
    points.emplace_back(corner - Vec3(200, 200, 10));
  EXPECT_TRUE(Ground(delaunay(points)).at({0, 190}).surveyed);

  const std::vector<Breakline> edge{{{-20, -1, 0}, {30, -1, 0}}};
  EXPECT_TRUE(Ground(delaunay(lattice(10, 10, {1, 1}, sloping), edge)).at({5, -0.9}).surveyed);
}

TEST(Ground, CarriesAnEmbankmentOnPastItsEnd) {
  const auto bank = [](double, double y) { return std::clamp((y - 20) / 3, 0.0, 6.0); };
  const Ground ground(delaunay(lattice(21, 31, {5, 2}, bank)));
  EXPECT_LT(steepest(ground.surface()), 0.5);
  EXPECT_NEAR(ground.height({110, 50}), 6, 0.3);
  EXPECT_NEAR(ground.height({110, 8}), 0, 0.3);
}

TEST(Ground, SpansSmallHolesInTheirOwnPlaneBesideLargeOnes) {
  const Tin whole = delaunay(lattice(60, 60, {1, 1}, sloping));
  const auto in_large_hole = [](const Vec3& point) {
    return (in_plan(point) - Vec2(30, 30)).lpNorm<1>() < 7;
  };
  const auto in_small_hole = [](std::uint32_t point) {
    return point % 4 == 2 && point / 60 % 4 == 2 && point % 60 < 58 && point / 60 < 58;
  };
  std::vector<Triangle> triangles = whole.triangles;
  std::erase_if(triangles, [&](const Triangle& triangle) {
    return std::ranges::any_of(triangle, [&](std::uint32_t point) {
      return in_small_hole(point) || in_large_hole(whole.points[point]);
    });
  });
  const Ground ground(make_tin(whole.points, triangles));
  expect_convex_sheet(ground.surface());
  EXPECT_FALSE(ground.merged());
  for (std::uint32_t i = 0; i < whole.points.size(); ++i) {
    const Vec2 place = in_plan(whole.points[i]);
    if (!in_small_hole(i) || (place - Vec2(30, 30)).lpNorm<1>() < 11) continue;
    EXPECT_FALSE(ground.at(place).surveyed);
    EXPECT_NEAR(ground.height(place), whole.points[i].z(), 1e-9);
  }
}

TEST(Ground, IsTheSameFiveMillionMetresAway) {
  const Vec3 shift(5e5, 5e6, 0);
  std::vector<Vec3> points = scattered(4, 200, 50, rolling);
  const Ground near(delaunay(points));
  for (Vec3& point : points) point += shift;
  const Ground far(delaunay(points));
  for (const Vec2& place : places_around(1, 300, 150)) {
    EXPECT_NEAR(far.height(place + in_plan(shift)), near.height(place), 1e-6);
  }
}

TEST(Ground, TakesTheTopOfFacesThatOverlap) {
  const Ground ground(make_tin({{0, 0, 0}, {9, 0, 0}, {0, 9, 0}, {1, 1, 2}, {12, 1, 2}, {1, 4, 2}},
                               {{0, 1, 2}, {3, 4, 5}}));
  expect_convex_sheet(ground.surface());
  EXPECT_TRUE(ground.merged());
  EXPECT_NEAR(ground.height({2, 2}), 2, 1e-9);
  EXPECT_NEAR(ground.height({0, 9}), 0, 1e-9);
}

TEST(Ground, KeepsBothLevelsOfAKerb) {
  const Ground ground(make_tin({{0, 0, 0},
                                {5, 0, 0},
                                {5, 5, 0},
                                {0, 5, 0},
                                {5, 0, 0.15},
                                {9, 0, 0.15},
                                {9, 5, 0.15},
                                {5, 5, 0.15}},
                               {{0, 1, 2}, {0, 2, 3}, {1, 4, 7}, {1, 7, 2}, {4, 5, 6}, {4, 6, 7}}));
  expect_convex_sheet(ground.surface());
  EXPECT_EQ(ground.height({4.99, 2}), 0);
  EXPECT_EQ(ground.height({5.01, 2}), 0.15);
}

// Whole places on a lattice run along edges and through corners.
TEST(Ground, DrapesALineOverEveryTriangleUnderIt) {
  for (unsigned seed = 0; seed < 4; ++seed) {
    SCOPED_TRACE(seed);
    const Ground ground(seed < 2 ? awkward_survey(seed) : delaunay(lattice(9, 9, {1, 1}, rolling)));
    std::vector<Vec2> path = places_around(seed, 30, seed < 2 ? 40 : 8, true);
    path.insert(path.end(), {{-1e5, 3}, {1e5, 3}});
    const std::vector<Vec3> draped = ground.drape(path);
    double length = 0;
    for (std::size_t i = 1; i < path.size(); ++i) length += (path[i] - path[i - 1]).norm();
    for (std::size_t i = 1; i < draped.size(); ++i) {
      const Vec3 between = 0.3 * draped[i - 1] + 0.7 * draped[i];
      ASSERT_NEAR(between.z(), ground.height(in_plan(between)), 1e-7);
      length -= in_plan(draped[i] - draped[i - 1]).norm();
    }
    EXPECT_NEAR(length, 0, 1e-6);
  }
}

TEST(Ground, FindsTheFirstHitThatSmallStepsFind) {
  const Ground ground(delaunay(scattered(5, 200, 60, rolling)));
  const std::vector<Vec2> places = places_around(6, 40, 60);
  int hits = 0;
  for (std::size_t i = 1; i < places.size(); ++i) {
    const Vec3 from = at_height(places[i - 1], ground.height(places[i - 1]) + 0.8);
    const Vec3 way = at_height(places[i], ground.height(places[i]) + 0.2) - from;
    const auto clearance = [&](double share) {
      return from.z() + share * way.z() - ground.height(in_plan(from + share * way));
    };
    const std::optional<double> hit = ground.first_hit(from, from + way);
    for (int step = 0; step < 200; ++step) ASSERT_GT(clearance(hit.value_or(1) * step / 200), 0);
    if (!hit) continue;
    EXPECT_NEAR(clearance(*hit), 0, 1e-9);
    ++hits;
  }
  EXPECT_GT(hits, 5);
}

TEST(Contours, OfAConeAreAnticlockwiseCircles) {
  const auto cone = [](double x, double y) { return 10.5 - std::hypot(x - 20, y - 20) / 2; };
  const Ground ground(delaunay(lattice(41, 41, {1, 1}, cone)));
  const Box2 all(Vec2(-1, -1), Vec2(41, 41));
  EXPECT_EQ(contour_interval(ground, all), 1);
  EXPECT_DOUBLE_EQ(contour_interval(ground, all, 12, 0.3048), 5 * 0.3048);
  int loops = 0;
  for (const Contour& line : contours(ground, all, 1)) {
    if (line.height < 1) continue;
    ++loops;
    EXPECT_EQ(line.points.front(), line.points.back());
    EXPECT_EQ(line.major, line.height == 5 || line.height == 10);
    Ring ring;
    for (const Vec3& point : line.points) ring.push_back(in_plan(point));
    EXPECT_NEAR(std::sqrt(signed_area(ring) / pi), 21 - 2 * line.height, 0.15);
  }
  EXPECT_EQ(loops, 10);
}

TEST(Contours, RunWholeAcrossAWindow) {
  const Ground ground(delaunay(lattice(21, 21, {1, 1}, [](double x, double) { return x; })));
  const std::vector<Contour> lines = contours(ground, Box2(Vec2(3.5, 5.5), Vec2(9.5, 7.5)), 2);
  ASSERT_EQ(lines.size(), 4U);
  EXPECT_EQ(lines[0].points.front(), Vec3(4, 8, 4));
  EXPECT_EQ(lines[0].points.back(), Vec3(4, 5, 4));
  EXPECT_EQ(contour_interval(Ground(), Box2(Vec2(0, 0), Vec2(1, 1))), 0);
}

TEST(Contours, MakeNoMazeOfNoisyLevelGroundAndStayOnItsSlopes) {
  // Level at 0, then a bank that rises to 0.9 and falls through 0 at x = 78.
  const auto ground_at = [](double x, double y) {
    return std::min(std::max(x - 60, 0.0), 78 - x) / 10 + 0.01 * std::sin(1e3 * x * y + x);
  };
  const Ground ground(delaunay(lattice(100, 50, {1, 1}, ground_at)));
  std::vector<Contour> lines = contours(ground, Box2(Vec2(0, 0), Vec2(100, 50)), 1);
  std::erase_if(lines, [](const Contour& line) { return line.height != 0; });
  ASSERT_EQ(lines.size(), 1U);
  EXPECT_EQ(std::abs(lines[0].points.front().y() - lines[0].points.back().y()), 49);
  for (const Vec3& point : lines[0].points) EXPECT_NEAR(point.x(), 78, 0.11);
}

TEST(Contours, AreNoneWhereAllTheReliefIsNoise) {
  const Ground ground(delaunay(lattice(80, 80, {1, 1}, [](double x, double y) {
    return 0.01 * std::sin(1e3 * x * y + x + 7 * y * y);
  })));
  const Box2 all(Vec2(0, 0), Vec2(80, 80));
  EXPECT_TRUE(contours(ground, all, contour_interval(ground, all)).empty());
}

TEST(Misplacement, NamesTheLikelyCause) {
  std::vector<Vec3> points = lattice(11, 11, {10, 10}, sloping);
  for (Vec3& point : points) point += Vec3(1000, 3000, 50);
  const Ground ground(delaunay(points));
  const auto message = [&](const std::function<Vec3(Vec3)>& spoil) {
    std::vector<Vec3> path;
    for (double x = 1010; x < 1090; x += 5)
      path.push_back(spoil({x, 3040, ground.height({x, 3040}) + 0.55}));
    return misplacement(ground, "car", path, 0.55).value_or("");
  };
  EXPECT_EQ(message([](Vec3 p) { return p; }), "");
  EXPECT_EQ(message([](Vec3 p) { return Vec3(p + Vec3(0, 0, p.x() > 1020 ? 8 : 0)); }), "");
  EXPECT_THAT(message([](Vec3 p) { return Vec3(p / 0.3048); }), HasSubstr("tape may be in feet"));
  EXPECT_THAT(message([](Vec3 p) { return Vec3(p.x(), -p.y(), -p.z()); }),
              HasSubstr("may be sae in place of iso"));
  EXPECT_THAT(message([](Vec3 p) { return Vec3(p.y(), p.x(), p.z()); }), HasSubstr("northing"));
  EXPECT_THAT(message([](Vec3 p) { return Vec3(p - Vec3(1000, 3000, 0)); }),
              HasSubstr("off the terrain"));
  EXPECT_THAT(message([](Vec3 p) { return Vec3(p - Vec3(0, 0, 50)); }),
              HasSubstr("50.0 m under the ground. They probably have different origins"));
}

}  // namespace
}  // namespace crashreel::testing
