#include "crashreel/scenes/spec.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include <tuple>

#include "crashreel/formats/decks/deck_loader.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/events/sight.hpp"
#include "deck_folder.hpp"

namespace crashreel::testing {
namespace {

using ::testing::HasSubstr;

/// The same as the folder's run.tape.
Tape run_in_memory() {
  Tape tape{.name = "run", .dimensions = typical_dimensions(VehicleType::sedan)};
  tape.time = {0, 1, 2};
  tape["x"] = {0, 10, 20};
  tape["y"] = {0, 0, 0};
  return tape;
}

auto picture_of(const Scene& scene, double time, Style style = Style::shaded) {
  const View view{.at = {12, -16, 6},
                  .azimuth = radians(85),
                  .elevation = radians(-20),
                  .focal_mm = 28,
                  .size = {160, 90}};
  Image image(view.size);
  Studio(scene.site).paint(moment_at(scene, time), view, {.style = style}, image.canvas());
  return encode_png(image);
}

auto events_of(const Scene& scene) {
  std::vector<std::tuple<double, std::size_t, EventKind, std::string>> found;
  for (const Event& event : find_events(scene)) {
    found.emplace_back(event.time, event.vehicle, event.kind, event.object);
  }
  return found;
}

const std::string wall_across = "[[solid]]\noutline = [[15, -3], [16, -3], [16, 3], [15, 3]]\n";

TEST(SceneSpec, GivesThePicturesEventsAndNotesOfTheSameDeck) {
  const Deck deck = DeckFolder().load(
      one_car + "[[vehicle.crush]]\ntime = \"collision\"\ndepths = [0.3, 0.1]\n" +
      "[[vehicle]]\ntape = \"run.tape\"\n[[debris]]\ntime = \"collision\"\n" + wall_across);
  SiteSpec site;
  site.layout.solids.push_back({.outline = {{{15, -3}}, {{16, -3}}, {{16, 3}}, {{15, 3}}}});
  const BuiltScene built =
      build_scene({.site = site,
                   .vehicles = {{.tapes = {run_in_memory()},
                                 .crush = {{.start = "collision", .depths = {0.3, 0.1}}}},
                                {.tapes = {run_in_memory()}}},
                   .debris = {{.time = "collision"}}});

  EXPECT_EQ(built.scene.vehicles.at(1).name, "run (2)");
  EXPECT_TRUE(built.scene.vehicles[1].ghost);
  EXPECT_EQ(built.notes, Notes{deck.notes.back()});
  ASSERT_FALSE(events_of(built.scene).empty());
  EXPECT_EQ(events_of(built.scene), events_of(deck.scene));
  for (const double time : {0.5, 1.4, 2.0}) {
    EXPECT_TRUE(picture_of(built.scene, time) == picture_of(deck.scene, time)) << time;
  }
  EXPECT_FALSE(picture_of(built.scene, 0.5) == picture_of(deck.scene, 1.4));
}

TEST(SceneSpec, SharesAPreparedSiteAndInfersGroundUnderABareOne) {
  const PreparedSite site = prepare_site({.layout = {.roads = {{.path = {{0, 0}, {50, 0}}}}}});
  const VehicleSpec car{.tapes = {run_in_memory()}};
  EXPECT_EQ(build_scene({.site = site, .vehicles = {car}}).scene.site, site.site);
  EXPECT_TRUE(build_scene({.vehicles = {car}}).scene.site->ground_inferred);
}

TEST(SceneSpec, RefusesWhatCannotBeBuilt) {
  Tape ragged = run_in_memory();
  ragged["y"].pop_back();
  EXPECT_THROW(build_scene({.vehicles = {{.tapes = {ragged}}}}), Error);
  EXPECT_THROW(build_scene({.vehicles = {VehicleSpec{}}}), Error);
  EXPECT_THROW(build_scene({.debris = {{.time = 1}}}), Error);
}

TEST(DeckLoader, TakesADeckAndATapeFromMemory) {
  const DeckValue::Table tree{{"units", {"m"}},
                              {"vehicle", {DeckValue::Table{{"color", {"red"}}}}}};
  const Input tape = std::make_shared<const Tape>(run_in_memory());
  const Deck deck = DeckLoader({tree, tape}, {}).load({});
  const Deck from_files = DeckFolder().load(one_car + "color = \"red\"\n");
  EXPECT_TRUE(deck.files.empty());
  EXPECT_TRUE(picture_of(deck.scene, 1) == picture_of(from_files.scene, 1));

  const Deck from_text =
      load_deck({}, {}, {run_in_memory()}, {"units = \"m\"\n[[vehicle]]\nname = \"typed\"\n"});
  EXPECT_EQ(from_text.scene.vehicles.at(0).name, "typed");

  const DeckLoader loader({tape}, {});
  EXPECT_THROW((void)loader.load({{"vehicle.units", "ft"}}), Error);
}

TEST(Appears, EachKindIsDrawnFromItsTimeInEveryStyle) {
  const DeckFolder folder;
  const std::string site = one_car + "[[prop]]\nat = [-500, 0]\n";
  const Scene without = folder.load(site).scene;
  for (const std::string& table : std::vector<std::string>{
           wall_across, "[[barrier]]\npath = [[5, 4], [20, 4]]\n", "[[prop]]\nat = [12, -4]\n",
           "[[ramp]]\npath = [[5, -5], [15, -5]]\n", "[[road]]\npath = [[0, 6], [30, 6]]\n",
           "[[marking]]\npath = [[5, -4], [20, -4]]\n",
           "[[polyline]]\npoints = [[5, -4], [20, -4]]\n",
           "[[area]]\noutline = [[8, -6], [14, -6], [14, -3]]\n"}) {
    const Scene scene = folder.load(site + table + "appears = 0.5\n").scene;
    for (const Style style : {Style::shaded, Style::hidden_line, Style::wireframe}) {
      EXPECT_TRUE(picture_of(scene, 0.49, style) == picture_of(without, 0.49, style)) << table;
      EXPECT_FALSE(picture_of(scene, 0.5, style) == picture_of(without, 0.5, style)) << table;
    }
  }
}

TEST(Appears, AnObjectThatIsNotYetThereIsNotHitAndHidesNothing) {
  const DeckFolder folder;
  const auto hits = [&](const std::string& tables) {
    return find_events(folder.load(one_car + tables).scene, EventKind::collision);
  };
  EXPECT_NEAR(hits(wall_across + "appears = 1\n").at(0).time, hits(wall_across).at(0).time, 1e-5);
  EXPECT_TRUE(hits(wall_across + "appears = 1.95\n").empty());

  const std::string rail = one_car + "[[barrier]]\npath = [[10, -3], [10, 3]]\nappears = ";
  EXPECT_EQ(find_events(folder.load(rail + "0\n").scene, EventKind::crossing).size(), 1U);
  EXPECT_TRUE(find_events(folder.load(rail + "1.5\n").scene, EventKind::crossing).empty());

  const Scene scene = folder.load(one_car + wall_across + "appears = 1\n").scene;
  EXPECT_TRUE(Sight(*scene.site).clear({0, 0, 1}, {20, 0, 1}, 0.9));
  EXPECT_FALSE(Sight(*scene.site).clear({0, 0, 1}, {20, 0, 1}, 1));

  const Dimensions& size = scene.vehicles[0].dimensions;
  Pose above = scene.vehicles[0].motion.nearest(0);
  for (auto& wheel : above.wheels) wheel.center = {15.5, 0, 3 + size.wheel_radius};
  EXPECT_NEAR(wheel_clearances(*scene.site, size, above, 0.9)[0], 3, 1e-6);
  EXPECT_NEAR(wheel_clearances(*scene.site, size, above, 1)[0], 0, 1e-6);
}

TEST(Appears, MayBeAnEvent) {
  const DeckFolder folder;
  const std::string stain = "[[area]]\noutline = [[8, -6], [14, -6], [14, -3]]\nappears = ";
  const Scene scene = folder.load(one_car + wall_across + stain + "\"collision+0.2\"\n").scene;
  const double impact = find_events(scene, EventKind::collision).at(0).time;
  EXPECT_TRUE(moment_at(scene, impact + 0.19).decals.empty());
  EXPECT_EQ(moment_at(scene, impact + 0.21).decals.size(), 1U);
  EXPECT_THAT(folder.complaint(one_car + stain + "\"rollover\"\n"),
              HasSubstr("deck.toml:6: the scene has no rollover event"));
}

}  // namespace
}  // namespace crashreel::testing
