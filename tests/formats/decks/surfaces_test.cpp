#include <gmock/gmock.h>

#include <algorithm>

#include "crashreel/renderer/compositor/notices.hpp"
#include "deck_folder.hpp"

namespace crashreel::testing {
namespace {

SurfaceKind top_surface(const Site& site, const Vec2& place) {
  const Decal* top = nullptr;
  for (const Decal& decal : site.decals) {
    if (contains(decal.polygon, place) && (top == nullptr || decal.layer >= top->layer))
      top = &decal;
  }
  return top != nullptr ? top->surface : site.ground_surface;
}

TEST(DeckSurfaces, ReachTheGroundAndOnlySealedRoadsHaveLines) {
  const Deck deck = DeckFolder().load(one_car + R"(
[[road]]
path = [[-10, 0], [60, 0]]
sidewalk = 2
[[road]]
path = [[30, 0], [30, 60]]
surface = "gravel"
[[area]]
outline = [[0, 20], [9, 20], [0, 29]]
surface = "water"
)");
  const Site& site = *deck.scene.site;
  EXPECT_EQ(top_surface(site, {0, 2}), SurfaceKind::asphalt);
  EXPECT_EQ(top_surface(site, {0, 3.6}), SurfaceKind::paint);
  EXPECT_EQ(top_surface(site, {0, 5}), SurfaceKind::concrete);
  EXPECT_EQ(top_surface(site, {0, 9}), SurfaceKind::grass);
  EXPECT_EQ(top_surface(site, {1, 21}), SurfaceKind::water);
  EXPECT_GT(site.decals[0].color.blue, site.decals[0].color.red + 0.1);
  for (int y = 15; y < 55; ++y) {
    EXPECT_EQ(top_surface(site, {30, y}), SurfaceKind::gravel);
    EXPECT_EQ(top_surface(site, {33.6, y}), SurfaceKind::gravel);
  }
}

TEST(DeckSurfaces, GroundOfAGivenColourIsGrassOnlyIfGreen) {
  const DeckFolder folder;
  const auto cover = [&](const std::string& keys) {
    return folder.load(one_car + "[terrain]\n" + keys).scene.site->ground_surface;
  };
  EXPECT_EQ(cover("color = \"#5f8f40\""), SurfaceKind::grass);
  EXPECT_EQ(cover("color = \"#c2b280\""), SurfaceKind::plain);
  EXPECT_EQ(cover("color = \"white\""), SurfaceKind::plain);
  EXPECT_EQ(cover("color = \"#c2b280\"\ncover = \"grass\""), SurfaceKind::grass);
  EXPECT_THAT(folder.complaint(one_car + "[terrain]\nsurface = \"soil\""),
              ::testing::HasSubstr("cover = \"soil\""));
}

TEST(UnsurveyedLand, IsGreyedExactlyAndThePictureSaysSo) {
  const DeckFolder folder;
  const Deck deck = folder.load(
      one_car + "[terrain]\npoints = [[-50, -40, 0], [60, -50, 0], [70, 50, 0], [-40, 30, 0]]");
  const Site& site = *deck.scene.site;
  ASSERT_EQ(site.pad.size(), 1U);
  for (int x = -80; x < 80; x += 7) {
    for (int y = -80; y < 80; y += 7) {
      const Vec2 place(x + 0.37, y + 0.21);
      EXPECT_NE(contains(site.pad[0].polygon, place), site.ground.at(place).surveyed);
    }
  }
  const auto says_so = [](const Scene& scene, double elevation, Style style) {
    const View view{Vec3(0, 0, 10), 0, elevation, 0, 35, {}, {160, 90}};
    return std::ranges::count(words_for(notices_in_view(scene, 0, view, style)),
                              "greyed land not surveyed") > 0;
  };
  EXPECT_TRUE(says_so(deck.scene, 0, Style::shaded));
  EXPECT_FALSE(says_so(deck.scene, -1.4, Style::shaded));
  EXPECT_FALSE(says_so(deck.scene, 0, Style::hidden_line));
  const Deck kerbed = folder.load(one_car + "[[road]]\npath = [[-9, 0], [40, 0]]\nsidewalk = 2");
  EXPECT_TRUE(kerbed.scene.site->pad.empty());
}

}  // namespace
}  // namespace crashreel::testing
