#include "crashreel/scenes/roads/network.hpp"

#include <gmock/gmock.h>

#include <functional>
#include <random>

#include "crashreel/scenes/events/surfaces.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/roads/road_heights.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {
namespace {

// A road's surface, by distance along it and offset to the left.
using Formula = std::function<Vec3(double, double)>;

Lane lane_on(const Formula& surface, double length, double left, double right) {
  Lane lane;
  for (int i = 0; i <= length / 2; ++i) {
    lane.left.push_back(surface(2.0 * i, left));
    lane.right.push_back(surface(2.0 * i, right));
  }
  return lane;
}

// Two lanes of 3.5 m and a centre line.
NetworkRoad road_on(const Formula& surface, double length, double sidewalk = 0) {
  NetworkRoad road{.lanes = {lane_on(surface, length, 3.5, 0), lane_on(surface, length, 0, -3.5)}};
  road.marks.push_back({.points = road.lanes[0].right});
  if (sidewalk > 0) {
    Lane& lane = road.lanes.emplace_back(lane_on(surface, length, -3.5, -3.5 - sidewalk));
    lane.paving = Paving::sidewalk;
    lane.raised = 0.12;
  }
  return road;
}

SiteSpec spec_of(RoadNetwork network, std::optional<Tin> terrain = {}) {
  SiteSpec spec{.terrain = std::move(terrain)};
  spec.layout.networks = {std::make_shared<RoadNetwork>(std::move(network))};
  return spec;
}

std::shared_ptr<const Site> site_with(RoadNetwork network, std::optional<Tin> terrain = {}) {
  return prepare_site(spec_of(std::move(network), std::move(terrain))).site;
}

bool painted(const Site& site, const Vec2& place, Layer layer) {
  return std::ranges::any_of(site.decals, [&](const Decal& decal) {
    return decal.layer == layer && contains(decal.polygon, place);
  });
}

Tin tilted_plane() {
  return delaunay({{-300, -300, -30}, {300, -300, -30}, {300, 300, 30}, {-300, 300, 30}});
}

Vec3 eastward(double along, double left) { return {along - 100, left, 0}; }
Vec3 humped_northward(double along, double left) {
  return {-left, along - 100, 3 + 3 * std::cos((along - 100) * pi / 100)};
}
RoadNetwork flyover() { return {{road_on(eastward, 200), road_on(humped_northward, 200)}}; }

TEST(RoadNetworks, TheGroundIsTheSurfaceOfBankedCrownedAndClimbingRoads) {
  const Vec3 far_away(480'000, 5'700'000, 200);
  for (const double most_bank : {0.0, 5.0, 60.0}) {
    const Formula surface = [&](double along, double left) -> Vec3 {
      const double bank = radians(most_bank) * std::pow(std::sin(along * pi / 300), 2);
      const double radius = 125 - left * std::cos(bank);
      return far_away +
             Vec3(radius * std::cos(along / 125), radius * std::sin(along / 125),
                  3 * std::sin(along / 50) - left * std::sin(bank) - 0.03 * std::abs(left));
    };
    const auto site = site_with({{road_on(surface, 300, 2)}});
    EXPECT_EQ(site->ground.decks(), nullptr);
    std::mt19937 random(1);
    for (int i = 0; i < 300; ++i) {
      const double along = std::uniform_real_distribution(1.0, 299.0)(random);
      for (const double left : {1.75, -1.75, -4.5}) {
        const Vec3 point = surface(along, left) + Vec3(0, 0, left < -3.5 ? 0.12 : 0);
        const SurfacePoint ground = site->ground.at(in_plan(point));
        ASSERT_NEAR(ground.height, point.z(), 0.02) << most_bank << " " << along << " " << left;
      }
    }
  }
}

TEST(RoadNetworks, ACurbIsAStepAndGivesWayToALaneThatCrossesIt) {
  const Formula northward = [](double along, double left) { return Vec3(-left, along - 50, 0); };
  const auto site = site_with({{road_on(eastward, 200, 2), road_on(northward, 100)}});
  EXPECT_NEAR(site->ground.height({20, -3.48}), 0, 1e-9);
  EXPECT_NEAR(site->ground.height({20, -3.56}), 0.12, 1e-9);
  EXPECT_NEAR(site->ground.height({1, -4.5}), 0, 1e-9);
  EXPECT_NEAR(site->ground.height({20, -9}), 0, 1e-9);
}

TEST(RoadNetworks, AJunctionHasNoGapsAndKeepsOnlyTheMarksAlongItsEdge) {
  // Three lanes around a triangle, whose middle none of them covers.
  RoadNetwork network;
  const std::array<Vec2, 3> corners{Vec2(0, 0), Vec2(16, 0), Vec2(8, 14)};
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec2 way = (corners[(i + 1) % 3] - corners[i]).normalized();
    const Formula surface = [&](double along, double left) {
      return at_height(corners[i] + way * along + way.unitOrthogonal() * left, 0);
    };
    const Lane lane = lane_on(surface, 16, 2, -2);
    network.roads.push_back(
        {.lanes = {lane}, .marks = {{lane.left}, {lane.right}}, .junction = "j"});
  }
  const auto site = site_with(network);
  EXPECT_TRUE(painted(*site, {8, 5}, Layer::road));
  EXPECT_TRUE(painted(*site, {8, -2}, Layer::marking));
  EXPECT_FALSE(painted(*site, {8, 2}, Layer::marking));
}

TEST(RoadNetworks, AWheelStandsOnTheSurfaceNearestBelowIt) {
  const auto site = site_with(flyover());
  const Surfaces surfaces(*site);
  for (double along = 1; along < 200; along += 0.7) {
    for (const Vec3& point : {eastward(along, 1.75), humped_northward(along, -1.75)}) {
      ASSERT_NEAR(surfaces.under(point + Vec3(0, 0, 0.3)).surface.height, point.z(), 0.02) << along;
    }
  }
  EXPECT_THAT(
      highest_road_heights(flyover(), std::array{Vec2(1, 0), Vec2(50, 1), Vec2(50, 50)}),
      testing::ElementsAre(testing::Optional(testing::DoubleNear(6, 0.01)), 0.0, std::nullopt));
  EXPECT_FALSE(painted(*site, {0, 2}, Layer::marking)) << "the upper road's line is not below";
}

TEST(RoadNetworks, ABridgeHasParapetsAndPiersThatKeepClearOfTheRoadBelow) {
  const auto site = site_with(flyover());
  int parapets = 0;
  int piers = 0;
  for (const SiteObject& object : site->objects) {
    parapets += object.kind == ObjectKind::barrier ? 1 : 0;
    if (object.kind != ObjectKind::solid) continue;
    ++piers;
    for (const Vec2& corner : object.footprint.outline) EXPECT_GT(std::abs(corner.y()), 4);
  }
  EXPECT_EQ(parapets, 2);
  EXPECT_GE(piers, 1);
  const SiteFaces decks(*site, {ObjectKind::deck});
  EXPECT_TRUE(decks.any_crossed({1, 1, 1}, {1, 1, 9}, 0));
  EXPECT_FALSE(decks.any_crossed({-50, 1, 4}, {50, 1, 4}, 0));
  EXPECT_FALSE(site->ground.first_hit({-50, 1, 0.1}, {50, 1, 0.1}));
}

TEST(RoadNetworks, ADecksLanesHaveTheGrainAndTheMeanColourOfAsphalt) {
  const auto site = site_with(flyover());
  const Mesh& deck =
      *std::ranges::find(site->objects, ObjectKind::deck, &SiteObject::kind)->parts[0].mesh;
  const Material& top = deck.materials[deck.material_of[0]];
  ASSERT_NE(top.texture, no_texture);
  const Texture& texture = *deck.textures[top.texture];
  EXPECT_NEAR(texture.mean.green, top.color.green, 0.005);
  EXPECT_NE(std::ranges::min(texture.pixels), std::ranges::max(texture.pixels));
  EXPECT_NE(deck.texture_coordinates[0][0], deck.texture_coordinates[0][1]);
}

TEST(RoadNetworks, ATapeWithNoHeightsKeepsToItsOwnLevel) {
  const auto height_at_crossing = [](const Formula& road, double start, double step) {
    Tape tape{.name = "car", .dimensions = typical_dimensions(VehicleType::sedan)};
    for (double along = start; along <= 200; along += step) {
      tape.time.push_back((along - 100) / 10);
      tape["x"].push_back(road(along, -1.75).x());
      tape["y"].push_back(road(along, -1.75).y());
    }
    const double ride_height = tape.dimensions.ride_height();
    SceneSpec spec{.site = spec_of(flyover())};
    spec.vehicles.push_back({.tapes = {std::move(tape)}});
    return build_scene(spec).scene.vehicles[0].motion.nearest(0.05).position.z() - ride_height;
  };
  for (const auto& [start, step] : {std::pair(0.0, 1.0), {0.0, 40.0}, {100.0, 10.0}}) {
    EXPECT_NEAR(height_at_crossing(eastward, start, step), 0, 0.02) << start << " " << step;
    EXPECT_NEAR(height_at_crossing(humped_northward, start, step), 6, 0.02) << start << " " << step;
  }
}

TEST(RoadNetworks, TerrainIsCutAndFilledToMeetARoadAndIsOtherwiseKept) {
  const Formula northward = [](double along, double left) { return Vec3(-left, along - 50, 0); };
  const auto site = site_with({{road_on(northward, 100)}}, tilted_plane());
  for (const double y : {-40.0, 0.0, 40.0}) {
    EXPECT_NEAR(site->ground.height({3, y}), 0, 1e-6);
    EXPECT_NEAR(site->ground.height({3.7, y}), 0, 0.15);
    EXPECT_NEAR(site->ground.height({30, y}), y / 10, 1e-6);
  }
}

TEST(RoadNetworks, OneWithNoHeightsLiesOnTheTerrainAndItsBridgesAboveIt) {
  RoadNetwork network = flyover();
  network.has_heights = false;
  const auto site = site_with(network, tilted_plane());
  const Surfaces surfaces(*site);
  EXPECT_NEAR(surfaces.under({40, 2, 50}).surface.height, 0.2, 1e-6);
  EXPECT_NEAR(surfaces.under({1, 50, 50}).surface.height, 5 + 3, 0.02);
  EXPECT_TRUE(painted(*site, {40, 2}, Layer::road));
}

TEST(RoadNetworks, AFaultyLaneIsRefusedAtItsLine) {
  RoadNetwork network{{road_on(eastward, 10)}};
  network.roads[0].source = {"town.xodr", 7};
  network.roads[0].lanes[0].left[1].x() = NAN;
  EXPECT_THAT([&] { site_with(network); },
              testing::ThrowsMessage<Error>(testing::HasSubstr("town.xodr:7")));
}

}  // namespace
}  // namespace crashreel
