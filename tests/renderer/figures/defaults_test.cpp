// What a figure shows when no option is set.

#include <gmock/gmock.h>

#include <algorithm>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/renderer/figures/crowds.hpp"
#include "crashreel/renderer/figures/held_view.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/page.hpp"
#include "crashreel/renderer/figures/plan_content.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "page_checks.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

TEST(DefaultFigure, AJumpsSequenceHasEveryWheelWellOffTheGround) {
  const Deck deck = load_deck({testing::project_file("examples/decks/jump.toml")});
  const Studio studio(deck.scene.site);
  const FigureContext context({deck.scene, studio, deck.cameras});
  const Vehicle& car = deck.scene.vehicles.front();
  for (const std::size_t count : {6U, 8U, 9U}) {
    EXPECT_TRUE(std::ranges::any_of(story_instants(context, count), [&](double time) {
      const auto gaps =
          wheel_clearances(*deck.scene.site, car.dimensions, car.motion.nearest(time), time);
      return *std::min_element(gaps.begin(), gaps.end()) > 0.4;
    })) << count;
  }
}

TEST(DefaultFigure, FramesHoldBothVehiclesOfACollisionWhole) {
  // From here, the pickup comes to rest partly out of the camera's own frame.
  const Deck deck = load_deck({testing::project_file("examples/decks/junction.toml")},
                              {{"camera.witness.at", "22,-20,9"},
                               {"camera.witness.look_at", "-4,-3,0"},
                               {"camera.witness.focal", "28"}});
  const Studio studio(deck.scene.site);
  FigureContext context({deck.scene, studio, deck.cameras});
  const CameraSpec& witness = deck.cameras.front();
  const Rig own = make_camera(witness, deck.scene, {600, 450}).view_at;
  const std::vector times{2.6, 3.5, 5.5};
  const auto all_whole = [&](const Rig& rig) {
    for (const double time : times) {
      const Projection projection(rig(time));
      for (const Placed& part : moment_at(deck.scene, time).meshes) {
        for (const Vec3& point : part.mesh->points) {
          const Vec2 pixel = projection.to_picture(projection.to_camera(part.to_world * point));
          if (!Box2(Vec2::Zero(), Vec2(600, 450)).contains(pixel)) return false;
        }
      }
    }
    return true;
  };
  EXPECT_FALSE(all_whole(own));
  EXPECT_TRUE(all_whole(held_rig(context, witness, own, times)));
  context.cameras_chosen = true;
  EXPECT_EQ(held_rig(context, witness, own, times)(5.5).azimuth, own(5.5).azimuth);
}

TEST(DefaultFigure, AFallenMotorcycleIsItsSilhouetteWithRingsForWheels) {
  const Deck deck = load_deck({testing::project_file("examples/decks/left-turn.toml")});
  const Studio studio(deck.scene.site);
  const FigureContext context({deck.scene, studio, deck.cameras});
  PlanContent plan;
  add_run_to_plan(plan, context, 10);
  const auto area_at_rest = [&](PlanLayer layer) {
    double area = 0;
    for (const PlanItem& item : plan.items) {
      if (item.layer != layer || item.vehicle != 1 || item.strength < 1) continue;
      for (const Path& path : item.paths) area += signed_area(path.points);
    }
    return area;
  };
  const Dimensions& size = deck.scene.vehicles[1].dimensions;
  const double discs = 2 * pi * size.wheel_radius * size.wheel_radius;
  EXPECT_NEAR(area_at_rest(PlanLayer::wheel), 0.5 * discs, 0.1 * discs);
  std::vector<Vec2> points;
  for (const Placed& part : moment_at(deck.scene, context.end).meshes) {
    if (part.vehicle != 1) continue;
    for (const Vec3& point : part.mesh->points) points.push_back(in_plan(part.to_world * point));
  }
  const double hull = signed_area(convex_hull(points));
  EXPECT_GT(area_at_rest(PlanLayer::vehicle), 0.5 * hull);
  EXPECT_LT(area_at_rest(PlanLayer::vehicle), 0.9 * hull);
  EXPECT_EQ(area_at_rest(PlanLayer::heading), 0);
}

TEST(DefaultFigure, LabelsThinOutBeforeTheyBuryAPlan) {
  const Scene scene = testing::cars_abreast(6, 10);
  const Studio studio(scene.site);
  const FigurePage page = figure_page(
      FigureKind::plan, {.scene = scene, .studio = studio, .settings = {.every = 0.02}});
  double covered = 0;
  for (const Text& text : testing::texts_of(page.drawing)) covered += bounds_of(text).volume();
  EXPECT_LT(covered, 0.08 * page.drawing.size.prod());
  EXPECT_THAT(page.notes, ::testing::Contains(::testing::HasSubstr("labels found no room")));
}

TEST(DefaultFigure, AStainThatAppearsLiesOverThePlansRoad) {
  const Deck deck = load_deck({}, {}, {}, {R"(units = "m"
[[road]]
path = [[0, 0], [50, 0]]
[[area]]
outline = [[10, 0], [12, 0], [12, 2]]
appears = 3
)"});
  const Studio studio(deck.scene.site);
  PlanContent plan;
  add_site_to_plan(plan, FigureContext({deck.scene, studio}));
  EXPECT_EQ(std::ranges::count(plan.items, true, &PlanItem::on_road), 1);
}

TEST(DefaultFigure, EachDistantVehicleOfACrowdAddsOnlyABlock) {
  const auto triangles = [](int count) {
    const Scene scene = testing::cars_abreast(count, 10);
    std::vector moments{moment_at(scene, 1)};
    simplify_crowd(moments, scene, {.at = {10, -900, 300}, .azimuth = pi / 2}, 40);
    std::size_t sum = 0;
    for (const Placed& part : moments.front().meshes) sum += part.mesh->triangles.size();
    return sum;
  };
  EXPECT_EQ(triangles(900) - triangles(400), 500U * 12);
}

}  // namespace
}  // namespace crashreel
