#include "crashreel/renderer/compositor/overlay.hpp"

#include <gmock/gmock.h>
#include <gtest/gtest-spi.h>

#include <map>

#include "build_site.hpp"
#include "crashreel/scenes/spec.hpp"
#include "page_checks.hpp"

namespace crashreel {
namespace {

using ::testing::IsEmpty;
using ::testing::IsSupersetOf;
using ::testing::Key;
using ::testing::UnorderedElementsAre;

TEST(Overlay, ShowsTitleClockAndSpeedAndNothingElse) {
  const Scene scene = testing::cars_abreast(1, 20);
  EXPECT_THAT(testing::words_of(overlay(scene, {{1280, 720}, 1.5})),
              UnorderedElementsAre("Abreast", "1.500 s", "72 km/h"));
  EXPECT_THAT(
      testing::words_of(overlay(scene, {{1280, 720}, 1.5, 0.25, {DisplayUnits::us, false, 2}})),
      UnorderedElementsAre("Abreast", "-0.500 s", "45 mph", "0.25× speed"));
}

TEST(ClearLabels, FailOnAPageWithNoText) {
  EXPECT_NONFATAL_FAILURE(testing::expect_clear_labels({.size = {100, 100}}), "no text");
}

TEST(Overlay, ClockDoesNotJitter) {
  const Scene scene = testing::cars_abreast(1, 20);
  const auto clock_at = [&](double time) {
    return bounds_of(testing::texts_of(overlay(scene, {{1920, 1080}, time})).front());
  };
  for (const double time : {1.111, 2.047, 3.888}) EXPECT_TRUE(clock_at(time).isApprox(clock_at(0)));
}

TEST(Overlay, ScaleBarIsTrue) {
  const View view{.orthographic_width = 80, .size = {1600, 900}};
  const Drawing drawing = overlay({}, {.size = view.size, .panes = {{"map", view}}});
  ASSERT_THAT(testing::words_of(drawing), UnorderedElementsAre("10 m"));
  EXPECT_DOUBLE_EQ(bounds_of(std::get<Shape>(drawing.marks.at(1)).paths).sizes().x(), 200);
}

/// Where each letter stands, but for those of the legend, which come last.
std::map<std::string, Vec2> tags_over(const Scene& scene, const View& view, Style style) {
  const OverlayState state{.size = view.size, .panes = {{"only", view}}, .style = style};
  std::map<std::string, Vec2> tags;
  for (const Text& text : testing::texts_of(overlay(scene, state))) {
    if (text.text.size() > 1) break;
    tags[text.text] = text.at;
  }
  return tags;
}

TEST(Overlay, VehiclesInOneInkHaveLettersOverThem) {
  Scene scene = testing::cars_abreast(2, 20);
  const View view{.at = {20, 1.75, 1}, .azimuth = pi, .focal_mm = 36, .size = {1000, 600}};
  const auto tags = tags_over(scene, view, Style::hidden_line);
  ASSERT_EQ(tags.size(), 2);
  EXPECT_NEAR(tags.at("A").x(), 500 - 1000 * 1.75 / 20, 3);
  EXPECT_NEAR(tags.at("B").x(), 500 + 1000 * 1.75 / 20, 3);
  EXPECT_THAT(tags_over(scene, view, Style::shaded), IsEmpty());
  scene.vehicles[1].color_given = true;
  EXPECT_THAT(tags_over(scene, view, Style::hidden_line), IsEmpty());
}

TEST(Overlay, AHiddenVehicleHasNoLetter) {
  Scene scene = testing::cars_abreast(2, 20);
  const View abeam{.at = {0, -9, 0.5}, .azimuth = pi / 2};
  EXPECT_THAT(tags_over(scene, abeam, Style::hidden_line), UnorderedElementsAre(Key("A")));
  EXPECT_EQ(tags_over(scene, abeam, Style::wireframe).size(), 2);
  Site walled;
  build_site(walled, {.solids = {{.outline = {{{-9, -6}}, {{9, -6}}, {{9, -5}}, {{-9, -5}}}}}});
  scene.site = std::make_shared<Site>(walled);
  EXPECT_THAT(tags_over(scene, abeam, Style::hidden_line), IsEmpty());
}

TEST(Overlay, NothingCollidesAtAnySize) {
  Scene scene = testing::cars_abreast(3, 20);
  for (int i = 0; i < 12; ++i) scene.title += " and a very long title";
  scene.site = std::make_shared<Site>(Site{.ground_inferred = true});
  for (const Size size :
       {Size{3840, 2160}, {640, 360}, {320, 180}, {360, 900}, {2000, 120}, {16, 16}}) {
    SCOPED_TRACE(size.width);
    const View half{.orthographic_width = 50, .size = {size.width / 2, size.height}};
    const Drawing drawing = overlay(
        scene, {size, 1, 0.2, {}, false, {{"north", half}, {"south", half, size.width / 2}}});
    // The smallest frame may have room for no plate at all.
    if (size.width > 16 || !testing::texts_of(drawing).empty())
      testing::expect_clear_labels(drawing);
    if (size.height < 360) continue;
    EXPECT_THAT(testing::words_of(drawing), IsSupersetOf({"car 0", "car 2", "north", "south",
                                                          "ground inferred", "0.2× speed"}));
  }
}

TEST(Overlay, ANarrowFrameKeepsItsTitleAndEveryNotice) {
  Scene scene = testing::cars_abreast(1, 20);
  scene.site = std::make_shared<Site>(Site{.ground_inferred = true, .light = {.visibility = 50}});
  const View above{
      .at = {20, 0, 40}, .elevation = -pi / 2, .orthographic_width = 30, .size = {300, 600}};
  const Drawing drawing = overlay(scene, {.size = above.size, .time = 1, .panes = {{"", above}}});
  testing::expect_clear_labels(drawing);
  std::string all;
  for (const std::string& line : testing::words_of(drawing)) all += line + " ";
  for (const char* words : {"Abreast", "ground inferred", "fog left out of this view",
                            "exposure illustrative: no measure of what a person could see"}) {
    EXPECT_THAT(all, ::testing::HasSubstr(words));
  }
}

}  // namespace
}  // namespace crashreel
