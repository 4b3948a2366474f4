#include <gmock/gmock.h>

#include <cmath>
#include <random>

#include "build_site.hpp"
#include "crashreel/scenes/events/site_faces.hpp"
#include "crashreel/scenes/events/surfaces.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/spec.hpp"
#include "maze.hpp"

namespace crashreel {
namespace {

Site built(const SiteLayout& layout, const Ground& ground = Ground()) {
  Site site{ground};
  build_site(site, layout);
  return site;
}

// It falls at 1 in 4 each way from x = 0.
Ground ridge() {
  std::vector<Vec3> points;
  for (const double x : {-100, 0, 100}) {
    for (const double y : {-100, 100}) points.emplace_back(x, y, -std::abs(x) / 4);
  }
  return Ground(delaunay(points));
}

// Fails unless each part is closed.
double enclosed(const SiteObject& object) {
  double volume = 0;
  for (const Placed& part : object.parts) {
    EXPECT_TRUE(part.mesh->closed) << object.name;
    const auto& points = part.mesh->points;
    for (const auto& [a, b, c] : part.mesh->triangles) {
      volume += points[a].dot(points[b].cross(points[c])) / 6;
    }
  }
  return volume;
}

double top_at(const Site& site, const Vec2& place) {
  const SiteFaces faces(site, {ObjectKind::barrier});
  return 50 - 100 * faces.first_crossed(at_height(place, 50), at_height(place, -50)).value().share;
}

SurfacePoint surface_under(const Site& site, const Vec3& point) {
  return Surfaces(site).under(point).surface;
}

std::vector<SitePoint> on_ground(const Ring& places) {
  std::vector<SitePoint> points;
  for (const Vec2& place : places) points.push_back({place});
  return points;
}

const std::vector<SitePoint> straight = on_ground({{0, 0}, {100, 0}});
const std::vector<SitePoint> yard = on_ground({{-4, 0}, {-4, 10}, {0, 10}, {8, 10}, {8, 0}});

TEST(Solids, AreClosedAroundTheirHoles) {
  const Site site =
      built({.solids = {{.outline = yard, .holes = {{{1, 1}, {3, 1}, {3, 3}, {1, 3}}}}}});
  EXPECT_NEAR(enclosed(site.objects[0]), (120 - 4) * 3, 1e-9);
  EXPECT_EQ(surface_under(site, {5, 5, 4}).height, 3);
  EXPECT_EQ(surface_under(site, {5, 5, 2}).height, 0);
  EXPECT_EQ(surface_under(site, {2, 2, 4}).height, 0);
}

TEST(Solids, ReachTheLowestGroundAndRiseFromTheHighest) {
  const Box3 bounds = built({.solids = {{.outline = yard}}}, ridge()).objects[0].bounds;
  EXPECT_NEAR(bounds.min().z(), -2, 1e-9);
  EXPECT_NEAR(bounds.max().z(), 3, 1e-9);
}

TEST(Solids, StandOnThePlaneOfAbsolutePoints) {
  const Site site =
      built({.solids = {{.outline = {{{0, 0}, 5}, {{10, 0}, 6}, {{10, 9}, 6}, {{0, 9}, 5}},
                         .height = 1}}});
  EXPECT_NEAR(surface_under(site, {5, 4, 20}).height, 6.5, 1e-9);
  EXPECT_NEAR(enclosed(site.objects[0]), 90, 1e-9);
}

TEST(Solids, MakeAMazeOfAThousandWalls) {
  SiteLayout layout{.solids = testing::maze_walls(32, 1969)};
  std::vector<Polygon> plans;
  for (const SiteObject& wall : built(layout).objects) {
    EXPECT_NEAR(enclosed(wall), 8.25 * 0.25 * 3, 1e-9);
    plans.push_back(wall.footprint);
  }
  ASSERT_EQ(plans.size(), 1024U);
  plans.push_back(
      strip(Ring{{0, 0}, {256, 0}, {256, 256}, {0, 256}, {0, 0}}, 1, Corners::mitred)[0]);
  const Polygon whole = united(plans).at(0);
  double area = signed_area(whole.outline);
  for (const Ring& hole : whole.holes) area += signed_area(hole);
  const Site site =
      built({.solids = {{.outline = on_ground(whole.outline), .holes = whole.holes}}});
  EXPECT_NEAR(enclosed(site.objects[0]), area * 3, 1e-6);
}

TEST(Barriers, HaveTheNewJerseyProfile) {
  const Site site = built({.barriers = {{.path = straight}}});
  EXPECT_NEAR(enclosed(site.objects[0]), 100 * (0.61 * 0.075 + 0.43 * 0.255 + 0.2 * 0.48), 1e-9);
  EXPECT_NEAR(top_at(site, {40, 0}), 0.81, 1e-9);
  EXPECT_NEAR(top_at(site, {40, -0.125}), 0.33, 1e-9);
  EXPECT_EQ(site.objects[0].parts.size(), 4U);
}

TEST(Barriers, HaveTheSlopesOfTheFShape) {
  const Site site = built({.barriers = {{.path = straight, .profile = BarrierProfile::f_shape}}});
  const auto slope = [&](double inner, double outer) {
    return degrees(
        std::atan2(top_at(site, {40, inner}) - top_at(site, {40, outer}), outer - inner));
  };
  EXPECT_NEAR(slope(0.2, 0.3), 55, 0.5);
  EXPECT_NEAR(slope(0.13, 0.17), 84, 0.5);
  EXPECT_NEAR(top_at(site, {40, 0.18}), 10 * 0.0254, 0.002);
}

TEST(Barriers, OfEachProfileFollowTheGroundAroundABend) {
  const std::array heights{0.81, 0.81, 0.787, 0.762 + 0.008, 0.15};
  for (std::size_t profile = 0; profile < heights.size(); ++profile) {
    const Site site = built({.barriers = {{.path = on_ground({{-41, 0}, {40, 0}, {60, 20}}),
                                           .profile = static_cast<BarrierProfile>(profile)}}},
                            ridge());
    EXPECT_GT(enclosed(site.objects[0]), 0);
    const double y = profile == 2 ? -0.084 : 0;  // The rail's top edge is set back.
    for (const double x : {-20.3, -5.0, 17.0}) {
      EXPECT_NEAR(top_at(site, {x, y}) + std::abs(x) / 4, heights[profile], 0.004)
          << profile << ' ' << x;
    }
  }
}

TEST(Barriers, RunSmoothlyOverANoisySurvey) {
  std::mt19937 random(1);
  std::uniform_real_distribution spread(-1.0, 1.0);
  std::vector<Vec3> points;
  for (int i = 0; i < 8000; ++i) {
    const Vec2 place{22 * spread(random), spread(random)};
    points.push_back(at_height(place, place.x() / 20 + 0.02 * spread(random)));
  }
  const Ground ground(delaunay(points));
  for (const BarrierProfile profile : {BarrierProfile::f_shape, BarrierProfile::w_beam}) {
    const Site site =
        built({.barriers = {{.path = on_ground({{-20, 0}, {20, 0}}), .profile = profile}}}, ground);
    EXPECT_GT(enclosed(site.objects[0]), 0);
    const double y = profile == BarrierProfile::w_beam ? -0.084 : 0;
    for (double x = -19; x < 19; x += 0.37) {
      EXPECT_NEAR(top_at(site, {x + 0.2, y}) - top_at(site, {x, y}), 0.01, 0.002) << x;
    }
  }
}

TEST(Barriers, SpanACrestFromPostToPost) {
  const Site site = built({.barriers = {{.path = on_ground({{-2.54, 0}, {2.54, 0}}),
                                         .profile = BarrierProfile::cable}}},
                          ridge());
  EXPECT_NEAR(top_at(site, {0, 0}), top_at(site, {2, 0}), 1e-9);
}

TEST(Barriers, TurnTheirPostsAwayFromTheRoad) {
  for (const double side : {-1, 1}) {
    const Site site = built({.roads = {{.path = {{0, 6 * side}, {100, 6 * side}}}},
                             .barriers = {{.path = straight, .profile = BarrierProfile::w_beam}}});
    EXPECT_NEAR(site.objects[0].bounds.center().y(), -side * 0.435 / 2, 1e-9);
  }
}

TEST(Barriers, MirrorAHalfProfileOnly) {
  const auto volume = [](const Ring& section) {
    return enclosed(built({.barriers = {{.path = straight, .section = section}}}).objects[0]);
  };
  EXPECT_NEAR(volume({{0.5, 0}, {0.5, 1}}), 100, 1e-9);
  EXPECT_NEAR(volume({{0, 0}, {0.5, 0}, {0.5, 1}, {0, 1}}), 100, 1e-9);
  EXPECT_NEAR(volume({{0.5, 0}, {0, 1}}), 50, 1e-9);
  EXPECT_NEAR(volume({{-0.1, 0}, {0.5, 0}, {0.5, 1}, {-0.1, 1}}), 60, 1e-9);
}

TEST(Ramps, RiseAboveTheGround) {
  const Site site =
      built({.ramps = {{.path = on_ground({{-10, 0}, {10, 0}}), .heights = {0.5, 2.5}}}}, ridge());
  EXPECT_NEAR(enclosed(site.objects[0]), 20 * 4 * 1.5, 1e-9);
  const SurfacePoint top = surface_under(site, {-5, 1, 9});
  EXPECT_NEAR(top.height, -1.25 + 1, 1e-9);
  EXPECT_TRUE(top.normal.isApprox(Vec3(-0.35, 0, 1).normalized()));
}

TEST(Props, AreClosedAsTallAsAskedAndShareMeshes) {
  for (const PropKind kind : {PropKind::pole, PropKind::tree, PropKind::sign, PropKind::cone}) {
    const Site site = built({.props = {{.kind = kind, .height = 6.1},
                                       {.kind = kind, .at = {{9, 0}, 2}, .height = 6.1}}});
    EXPECT_GT(enclosed(site.objects[0]), 0);
    EXPECT_NEAR(site.objects[0].bounds.max().z(), 6.1, 1e-9);
    EXPECT_NEAR(site.objects[1].bounds.max().z(), 8.1, 1e-9);
    EXPECT_EQ(site.objects[0].parts[0].mesh, site.objects[1].parts[0].mesh);
    EXPECT_EQ(site.objects[1].name, site.objects[0].name + " 2");
  }
}

TEST(Polylines, FollowTheGroundBetweenPointsThatLieOnIt) {
  const Site site = built(
      {.polylines = {{.points = {{{-8, 0}}, {{8, 0}}, {{0, 5}, 7}}, .closed = true}}}, ridge());
  const auto& points = site.polylines[0].points;
  EXPECT_THAT(points,
              ::testing::Contains(::testing::Truly([](const Vec3& p) { return p.norm() < 1e-9; })));
  EXPECT_EQ(points[points.size() - 2], Vec3(0, 5, 7));
  EXPECT_EQ(points.back(), points.front());
}

TEST(Models, AreScaledTurnedAndStoodOnTheGround) {
  Mesh sail;
  sail.add_face({{0, 0, 0}, {1, 0, 0}, {0, 0, 1}}, {});
  const Site site = built({.models = {{.mesh = std::make_shared<Mesh>(finish_mesh(sail)),
                                       .at = {{8, 0}},
                                       .heading = pi / 2,
                                       .scale = 3}}},
                          ridge());
  EXPECT_TRUE(site.objects[0].bounds.isApprox(Box3(Vec3(8, 0, -2), Vec3(8, 3, 1))));
}

TEST(Models, DrapeLineworkThatHasNoHeights) {
  const Mesh drawing = finish_mesh({.seams = {{{-8, 0, 0}, {8, 0, 0}}, {{-8, 0, 5}, {8, 0, 5}}}});
  const Site site = built({.models = {{.mesh = std::make_shared<Mesh>(drawing)}}}, ridge());
  EXPECT_NEAR(site.polylines[0].points[0].z(), -2, 1e-9);
  EXPECT_EQ(site.polylines[1].points[0].z(), 5);
}

TEST(Layouts, AreRefusedAtTheLineAtFault) {
  const Source line{"site.toml", 7};
  const Ring way{{0, 0}, {1000, 0}};
  const std::vector<std::pair<SiteLayout, std::string>> cases{
      {{.roads = {{.path = {{1, 1}, {1, 1}}, .source = line}}}, "no length"},
      {{.roads = {{.path = way, .lanes = 0, .source = line}}}, "0 lanes"},
      {{.roads = {{.path = way, .lane_width = NAN, .source = line}}}, "lane_width"},
      {{.markings = {{.path = way, .dash = {{0.001, 0.001}}, .source = line}}}, "dashes"},
      {{.areas = {{.outline = {{0, 0}, {4, 4}, {4, 0}, {0, 4}}, .source = line}}}, "2, 2"},
      {{.solids = {{.outline = yard, .height = -1, .source = line}}}, "height"},
      {{.barriers = {{.path = on_ground({{0, 0}, {1e6, 0}}), .source = line}}}, "1000 km"},
      {{.barriers = {{.path = straight, .section = {{1, 1}}, .source = line}}}, ""},
      {{.ramps = {{.path = straight, .heights = {1}, .source = line}}}, "heights"},
      {{.props = {{.at = {{1e30, 0}}, .source = line}}}, "coordinate"},
      {{.polylines = {{.source = line}}}, "two points"}};
  for (const auto& bad : cases) {
    EXPECT_THAT([&] { built(bad.first); },
                ::testing::ThrowsMessage<Error>(::testing::AllOf(
                    ::testing::HasSubstr("site.toml:7"), ::testing::HasSubstr(bad.second))));
  }
}

}  // namespace
}  // namespace crashreel
