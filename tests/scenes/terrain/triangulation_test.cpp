#include <boost/multiprecision/cpp_bin_float.hpp>
#include <map>
#include <nlohmann/json.hpp>
#include <set>

#include "crashreel/scenes/terrain/repeats.hpp"
#include "crashreel/scenes/terrain/tiles.hpp"
#include "support.hpp"
#include "surveys.hpp"

namespace crashreel::testing {
namespace {

using EdgeSet = std::set<std::array<std::uint32_t, 2>>;

EdgeSet edges_of(const Tin& tin) {
  EdgeSet edges;
  for (const auto& [a, b, c] : tin.triangles) {
    for (const auto& [from, to] : {std::pair(a, b), {b, c}, {c, a}}) {
      edges.insert({std::min(from, to), std::max(from, to)});
    }
  }
  return edges;
}

template <class Number>
Number circle_determinant(const std::array<Vec2, 3>& triangle, const Vec2& point, Number& size) {
  Number sum = 0;
  const auto step = [&](std::size_t corner, int axis) {
    return Number(triangle[corner % 3][axis]) - point[axis];
  };
  for (std::size_t i = 0; i < 3; ++i) {
    const Number lift = step(i, 0) * step(i, 0) + step(i, 1) * step(i, 1);
    const Number left = lift * step(i + 1, 0) * step(i + 2, 1);
    const Number right = lift * step(i + 1, 1) * step(i + 2, 0);
    sum += left - right;
    size += (left < 0 ? -left : left) + (right < 0 ? -right : right);
  }
  return sum;
}

bool in_circumcircle(const std::array<Vec2, 3>& triangle, const Vec2& point) {
  double size = 0;
  const double rough = circle_determinant(triangle, point, size);
  if (std::abs(rough) > 1e-12 * size) return rough > 0;
  boost::multiprecision::number<boost::multiprecision::cpp_bin_float<250>> long_size = 0;
  return circle_determinant(triangle, point, long_size) > 0;
}

// Circles that are empty of each neighbour's far corner are empty of every point.
void expect_delaunay(const Tin& tin) {
  expect_convex_sheet(tin);
  EXPECT_EQ(tin.triangles.size(), 2 * tin.points.size() - 2 - rim_of(tin).size());
  for (std::uint32_t face = 0; face < tin.triangles.size(); ++face) {
    for (std::size_t corner = 0; corner < 3; ++corner) {
      const std::uint32_t across = tin.neighbours[face][corner];
      const auto [lower, upper] =
          std::minmax({start_of(tin, {face, corner}), end_of(tin, {face, corner})});
      if (across > face || std::ranges::binary_search(tin.breaks, std::array{lower, upper}))
        continue;
      const TinEdge back = edge_from(tin, across, start_of(tin, {face, corner}));
      ASSERT_FALSE(in_circumcircle(plan_of(tin, face), in_plan(tin.points[end_of(tin, back)])));
    }
  }
}

// The definition, word for word.
EdgeSet greedy_by_brute_force(const Tin& tin) {
  std::vector<Vec2> places;
  for (const Vec3& point : tin.points) places.push_back(in_plan(point));
  std::vector<std::tuple<double, std::uint32_t, std::uint32_t>> pairs;
  for (std::uint32_t b = 0; b < places.size(); ++b) {
    for (std::uint32_t a = 0; a < b; ++a)
      pairs.emplace_back((places[a] - places[b]).squaredNorm(), a, b);
  }
  std::ranges::sort(pairs);
  EdgeSet kept(tin.breaks.begin(), tin.breaks.end());
  for (const auto& pair : pairs) {
    const Vec2& a = places[std::get<1>(pair)];
    const Vec2& b = places[std::get<2>(pair)];
    const auto crosses = [&](const auto& edge) {
      return segments_cross(a, b, places[edge[0]], places[edge[1]]);
    };
    const auto between = [&](const Vec2& place) {
      return place != a && place != b && on_segment(a, b, place);
    };
    if (std::ranges::none_of(kept, crosses) && std::ranges::none_of(places, between)) {
      kept.insert({std::get<1>(pair), std::get<2>(pair)});
    }
  }
  return kept;
}

TEST(Delaunay, HasEmptyCircles) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Vec3> points = scattered(seed, 120, 12, rolling, seed % 2 == 1);
    for (Vec3& point : points) point = point * 0.1 + Vec3(5e5, 5e6, 0) * (seed % 3);
    expect_delaunay(delaunay(points));
  }
}

TEST(Delaunay, KeepsTheFirstOfRepeatedPointsAndTheirOrder) {
  const Tin tin = delaunay({{0, 0, 1}, {1, 0, 2}, {0, 0, 9}, {0, 1, 3}, {1, 0, 9}, {1, 1, 4}});
  EXPECT_EQ(tin.points, (std::vector<Vec3>{{0, 0, 1}, {1, 0, 2}, {0, 1, 3}, {1, 1, 4}}));
  EXPECT_EQ(tin.triangles.size(), 2U);
}

TEST(Delaunay, MakesNothingOfALine) {
  EXPECT_TRUE(delaunay({}).triangles.empty());
  EXPECT_TRUE(delaunay({{1, 1, 0}, {1, 1, 2}}).triangles.empty());
  EXPECT_TRUE(greedy({{0, 0, 0}, {1, 1, 0}, {3, 3, 0}, {2, 2, 0}}).triangles.empty());
}

TEST(Delaunay, FollowsBreaklinesThatCross) {
  for (unsigned seed = 0; seed < 12; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Breakline> lines{scattered(seed + 100, 5, 10, sloping, seed % 2 == 1),
                                 scattered(seed + 200, 5, 10, sloping, seed % 2 == 1)};
    for (Vec3& point : lines[1]) point.z() = NAN;
    std::vector<Vec3> points = scattered(seed, 50, 10, sloping, seed % 2 == 1);
    for (const double x : {-1, 11})
      points.insert(points.end(), {{x, -1, sloping(x, -1)}, {x, 11, sloping(x, 11)}});
    const Tin tin = delaunay(points, lines);
    expect_delaunay(tin);
    for (const Vec3& point : tin.points)
      EXPECT_NEAR(point.z(), sloping(point.x(), point.y()), 1e-9);
    if (seed % 2 == 1) continue;
    double length = 0;
    for (const Breakline& line : lines) {
      for (std::size_t i = 1; i < line.size(); ++i) length += in_plan(line[i] - line[i - 1]).norm();
    }
    for (const auto& [a, b] : tin.breaks) length -= in_plan(tin.points[a] - tin.points[b]).norm();
    EXPECT_NEAR(length, 0, 1e-9);
  }
}

TEST(Delaunay, CoversTheHullOfPublicPointSets) {
  for (const std::string name : {"issue13", "issue43", "issue44", "robustness1", "robustness2",
                                 "robustness3", "robustness4", "ukraine"}) {
    SCOPED_TRACE(name);
    const auto path = public_file("points/" + name + ".json");
    if (!exists(path)) GTEST_SKIP();
    std::vector<Vec3> points;
    std::set<std::array<double, 2>> places;
    for (const std::array<double, 2> place : nlohmann::json::parse(read_text(path))) {
      points.emplace_back(place[0], place[1], 0);
      places.insert(place);
    }
    const Tin tin = delaunay(points);
    EXPECT_EQ(tin.points.size(), places.size());
    expect_delaunay(tin);
    expect_convex_sheet(greedy(points));
  }
}

TEST(Delaunay, IsTheSameWhenMadeByTiles) {
  for (unsigned seed = 0; seed < 20; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Vec3> points = scattered(seed, 900, 30, rolling, seed % 5 == 1);
    for (Vec3& point : points) {
      if (seed % 5 == 2) point.x() = 40 * std::floor(point.x() / 10);
      if (seed % 5 == 3) point = Vec3(std::exp(point.x() / 2), point.y() * point.y(), 0);
      point = point * 0.1 + Vec3(5e5, 5e6, 0) * (seed % 2);
    }
    if (seed % 5 == 4) points[450] = Vec3(-9e6, 0, 0);
    const Tin whole = delaunay(points);
    const Tin tiled = delaunay_by_tiles(whole.points, 40 + 10 * seed);
    expect_convex_sheet(tiled);
    EXPECT_EQ(edges_of(tiled), edges_of(whole));
  }
  EXPECT_TRUE(delaunay_by_tiles({{0, 0, 0}, {1, 1, 0}, {3, 3, 0}, {2, 2, 0}}, 3).triangles.empty());
}

TEST(Repeats, AreThoseThatAMapFinds) {
  std::vector<Vec3> points = scattered(1, 3000, 70, rolling, true);
  points.insert(points.end(), {{0, 99, 1}, {-0.0, 99, 2}});
  std::map<std::pair<double, double>, std::uint32_t> firsts;
  std::vector<std::array<std::uint32_t, 2>> expected;
  for (std::uint32_t i = 0; i < points.size(); ++i) {
    const auto [entry, added] = firsts.try_emplace({points[i].x(), points[i].y()}, i);
    if (!added) expected.push_back({i, entry->second});
  }
  std::vector<std::array<std::uint32_t, 2>> found;
  for (const auto& [point, first] : repeats_in(points, Alike::in_plan))
    found.push_back({point, first});
  EXPECT_EQ(found, expected);
  EXPECT_EQ(repeats_in(points, Alike::in_space).size(), expected.size() - 1);
}

TEST(Greedy, EqualsBruteForce) {
  int unlike_delaunay = 0;
  for (unsigned seed = 0; seed < 32; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Vec3> points = scattered(seed, 30, 8, rolling, seed % 4 == 1);
    for (Vec3& point : points) {
      if (seed % 4 == 2) point = Vec3(9 * std::cos(point.x()), 2 * std::sin(point.x()), 0);
      if (seed % 4 == 3) point = Vec3(std::exp(point.x()), point.y() < 4 ? 0 : 40 * point.y(), 0);
    }
    std::vector<Breakline> lines;
    if (seed >= 24) lines.push_back({points[0], points[1], points[2]});
    const Tin tin = greedy(points, lines);
    expect_convex_sheet(tin);
    EXPECT_EQ(edges_of(tin), greedy_by_brute_force(tin));
    unlike_delaunay += edges_of(tin) != edges_of(delaunay(points, lines)) ? 1 : 0;
  }
  EXPECT_GT(unlike_delaunay, 16);
}

// These have many regions, with ears that reach from one into another.
TEST(Greedy, EqualsBruteForceOnLargerSurveys) {
  for (unsigned seed = 0; seed < 6; ++seed) {
    SCOPED_TRACE(seed);
    std::vector<Vec3> points = scattered(seed, 160, 20, rolling, seed % 3 == 1);
    for (Vec3& point : points) {
      if (seed % 3 == 2) point.y() += 6 * std::floor(point.y() / 4);
    }
    std::vector<Breakline> lines;
    if (seed >= 3) lines.push_back({points[0], points[1], points[2]});
    const Tin tin = greedy(points, lines);
    EXPECT_EQ(edges_of(tin), greedy_by_brute_force(tin));
  }
}

TEST(MakeTin, FindsTheNeighboursOfTrianglesInAnyWinding) {
  const Tin original = delaunay(scattered(3, 100, 10, rolling));
  std::vector<Triangle> triangles = original.triangles;
  for (std::size_t i = 0; i < triangles.size(); i += 2) std::swap(triangles[i][1], triangles[i][2]);
  triangles.push_back({4, 4, 7});
  const Tin tin = make_tin(original.points, triangles);
  EXPECT_EQ(tin.triangles, original.triangles);
  EXPECT_EQ(tin.neighbours, original.neighbours);
}

}  // namespace
}  // namespace crashreel::testing
