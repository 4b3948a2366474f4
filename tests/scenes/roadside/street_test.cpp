// Signs, markings, rows of props, hedges and windows.

#include <gmock/gmock.h>

#include <cmath>

#include "build_site.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "crashreel/scenes/geometry/lettering.hpp"
#include "crashreel/scenes/roadside/markings.hpp"

namespace crashreel {
namespace {

Site street_of(const SiteLayout& layout) {
  Site site;
  build_site(site, layout);
  return site;
}

Box2 extent_of_shapes(const std::vector<Polygon>& shapes) {
  Box2 box;
  for (const Polygon& shape : shapes) {
    for (const Vec2& point : shape.outline) box.extend(point);
  }
  return box;
}

TEST(Lettering, HasTheHolesOfItsLettersAndFitsItsRoom) {
  const Box2 room(Vec2(1, 2), Vec2(4, 3));
  const std::vector<Polygon> letters = lettering("B80L", room, 1.5, {});
  std::vector<std::size_t> holes;
  for (const Polygon& letter : letters) holes.push_back(letter.holes.size());
  EXPECT_THAT(holes, ::testing::UnorderedElementsAre(2, 2, 1, 0));
  const Box2 ink = extent_of_shapes(letters);
  EXPECT_NEAR(ink.sizes().cwiseQuotient(room.sizes()).maxCoeff(), 1, 1e-9);
  EXPECT_LT((ink.center() - room.center()).norm(), 1e-9);
  for (const std::string& bad : {std::string(" "), std::string("\xff"), std::string(201, 'A')}) {
    EXPECT_THROW(lettering(bad, room, 1, {}), Error);
  }
}

TEST(Signs, AStopSignsColoursCoverItsOctagonExactlyOnce) {
  const Site site = street_of({.props = {{.kind = PropKind::sign, .face = "Stop"}}});
  const Mesh& mesh = *site.objects[0].parts[0].mesh;
  double front = 0;
  for (const Triangle& triangle : mesh.triangles) {
    const auto on_face = [&](std::uint32_t i) {
      return mesh.points[i].x() == mesh.bounds.max().x();
    };
    if (std::ranges::all_of(triangle, on_face))
      front += std::abs(area_normal(mesh.points, triangle).x()) / 2;
  }
  EXPECT_NEAR(front, 2 * (std::sqrt(2) - 1) * 0.75 * 0.75, 1e-5);
  EXPECT_NEAR(mesh.bounds.max().z(), 2.8, 1e-9);
  EXPECT_TRUE(mesh.closed);
}

TEST(Markings, ArrowsTurnTheWayThatTheyAreNamed) {
  using enum MarkingKind;
  const auto across = [](MarkingKind kind, Traffic traffic = Traffic::right) {
    // Going north, so that left is -x.
    const auto shapes = marking_shapes({.path = {{0, 10}, {0, 14}}, .kind = kind}, traffic);
    EXPECT_EQ(shapes.size(), 1U);
    EXPECT_NEAR(extent_of_shapes(shapes).sizes().y(), 4, 0.05);
    return extent_of_shapes(shapes).center().x();
  };
  for (const MarkingKind kind : {arrow, arrow_left_right, arrow_all})
    EXPECT_NEAR(across(kind), 0, 1e-6);
  for (const MarkingKind kind : {arrow_left, arrow_ahead_left, arrow_merge_left, arrow_u_turn})
    EXPECT_LT(across(kind), -0.02);
  for (const MarkingKind kind : {arrow_right, arrow_ahead_right, arrow_merge_right})
    EXPECT_GT(across(kind), 0.02);
  EXPECT_GT(across(arrow_u_turn, Traffic::left), 0.02);
}

TEST(Markings, ACrosswalkFillsItsPathAndAGiveWayLineLiesBeforeIt) {
  // From the left to the right of a driver who goes toward +x.
  MarkingSpec marking{.path = {{0, 3.75}, {0, -3.75}}, .kind = MarkingKind::crosswalk};
  const auto bars = marking_shapes(marking, Traffic::right);
  EXPECT_EQ(bars.size(), 8U);
  EXPECT_TRUE(extent_of_shapes(bars).isApprox(Box2(Vec2(-1.5, -3.75), Vec2(1.5, 3.75)), 1e-9));
  marking.kind = MarkingKind::give_way;
  for (const Traffic traffic : {Traffic::right, Traffic::left}) {
    const auto shapes = marking_shapes(marking, traffic);
    EXPECT_NEAR(extent_of_shapes(shapes).max().x(), 0, 1e-9);
    for (const Polygon& shape : shapes) EXPECT_GT(signed_area(shape.outline), 0);
  }
}

TEST(Rows, AreSpacedAlongTheirPathAndRoundItsCorners) {
  PropSpec row{.name = "post", .along = {{{0, 0}}, {{25, 0}}, {{25, 15}}}, .every = 10};
  const Site site = street_of({.props = {row}});
  ASSERT_EQ(site.objects.size(), 5U);
  EXPECT_EQ(site.objects[3].name, "post 4");
  const Transform& fourth = site.objects[3].parts[0].to_world;
  EXPECT_LT((fourth * Vec3(1, 0, 0) - Vec3(25, 6, 0)).norm(), 1e-9);
  row.every = 1e-4;
  EXPECT_THROW(street_of({.props = {row}}), Error);
}

TEST(Hedges, StopSightUpToTheirHeightAndFencesOnlyAtTheirRails) {
  BarrierSpec barrier{
      .path = {{{0, 0}}, {{70, 0}}}, .profile = BarrierProfile::hedge, .height = 1.5};
  const Site hedge = street_of({.barriers = {barrier}});
  barrier.profile = BarrierProfile::fence;
  const Site fence = street_of({.barriers = {barrier}});
  const Sight past_hedge(hedge, true);
  for (int i = 1; i < 210; ++i) {
    const double x = i / 3.0;
    EXPECT_FALSE(past_hedge.clear({x, -5, 1.35}, {x, 5, 1.35}, 0)) << x;
    EXPECT_TRUE(past_hedge.clear({x, -5, 1.501}, {x, 5, 1.501}, 0)) << x;
  }
  EXPECT_TRUE(Sight(fence, true).clear({1, -5, 1.1}, {1, 5, 1.1}, 0));
  EXPECT_FALSE(Sight(fence, true).clear({1, -5, 1.4}, {1, 5, 1.4}, 0));
}

TEST(Trees, HideWhatIsBehindTheirCrownsButNotUnderThem) {
  for (const double height : {5.0, 5.15, 5.3, 12.0}) {
    const Site site = street_of({.props = {{.kind = PropKind::tree, .height = height}}});
    EXPECT_NEAR(site.objects[0].bounds.max().z(), height, 1e-9);
    const Sight sight(site, true);
    const auto clear_at = [&](double aside, double up) {
      return sight.clear(Vec3(-2, aside, up) * height, Vec3(2, aside, up) * height, 0);
    };
    for (const double aside : {-0.17, 0.0, 0.17}) EXPECT_FALSE(clear_at(aside, 0.6)) << height;
    for (const double side : {-1, 1}) {
      EXPECT_TRUE(clear_at(0.1 * side, 0.15)) << height;
      EXPECT_TRUE(clear_at(0.44 * side, 0.6)) << height;
    }
  }
}

TEST(Windows, LieOutsideTheirWallsAndChangeNoMeasurement) {
  const Site site = street_of(
      {.solids = {
           {.outline = {{{0, 0}}, {{0, 10}}, {{20, 10}}, {{20, 0}}}, .height = 9, .storeys = 3}}});
  const SiteObject& building = site.objects[0];
  ASSERT_EQ(building.parts.size(), 5U);
  const Box3 walls(Vec3(0, 0, 0), Vec3(20, 10, 9));
  for (const Placed& part : std::span(building.parts).subspan(1)) {
    for (const Vec3& point : part.mesh->points) {
      EXPECT_THAT(walls.exteriorDistance(part.to_world * point),
                  ::testing::DoubleNear(0.03, 0.011));
    }
  }
  const SiteFaces faces(site, {ObjectKind::solid});
  EXPECT_NEAR(faces.first_crossed({-1, 5.3, 1.5}, {1, 5.3, 1.5}).value().share, 0.5, 1e-12);
}

}  // namespace
}  // namespace crashreel
