#include <gtest/gtest.h>

#include "brute_force.hpp"
#include "build_site.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel::testing {
namespace {

std::vector<Vec2> dark_pixels(const Image& image) {
  std::vector<Vec2> dark;
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      if ((image.row(y)[x] & 255U) < 170) dark.emplace_back(x + 0.5, y + 0.5);
    }
  }
  return dark;
}

// The camera stands among the lines, so many of them pass behind it or leave the frame.
TEST(Wireframe, RandomLinesLandWhereTheCameraFormulasPutThem) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const Vec3 origin = seed == 2 ? Vec3(512'345, 5'123'456, 300) : Vec3::Zero();
    View view = view_from(origin + dice.within(2), origin + dice.within(5), dice.between(18, 40));
    view.tilt = dice.between(-pi, pi);
    if (seed == 3) view.orthographic_width = 9;
    Site site = bare_site();
    std::vector<Vec2> expected;
    for (int i = 0; i < 24; ++i) {
      const Wire wire{origin + dice.within(7), origin + dice.within(7)};
      site.polylines.push_back({{wire[0], wire[1]}});
      for (const Vec3& point : sampled(view, wire)) expected.push_back(*pictured(view, point));
    }
    ASSERT_GT(expected.size(), 300U);

    const Drawing drawing = drawn(site, view, Style::wireframe);
    EXPECT_EQ(share_apart(expected, ink_of(drawing), 0.55), 0);
    EXPECT_EQ(share_apart(ink_of(drawing), expected, 1), 0);
    for (const char* format : {"png", "svg", "pdf"}) {
      const std::vector<Vec2> dark = dark_pixels(shown(drawing, format));
      EXPECT_LT(share_apart(expected, dark, 1.2), 0.001) << format;
      EXPECT_LT(share_apart(dark, expected, 1.5), 0.001) << format;
    }
  }
}

TEST(Wireframe, ShowsAllTwelveEdgesOfABlockAndNoDiagonal) {
  const View view = view_from({9, 6, 4}, Vec3::Zero(), 60);
  const Moment moment{{Block{}.placed()}};
  std::vector<Vec2> edges;
  for (int corner = 0; corner < 8; ++corner) {
    const Vec3 from(corner % 2 * 2 - 1, corner / 2 % 2 * 2 - 1, corner < 4 ? -1 : 1);
    for (int axis = 0; axis < 3; ++axis) {
      if (from[axis] > 0) continue;
      for (const Vec3& point : sampled(view, {from, from + 2 * Vec3::Unit(axis)})) {
        edges.push_back(*pictured(view, point));
      }
    }
  }
  const std::vector<Vec2> ink = ink_of(drawn(bare_site(), view, Style::wireframe, moment));
  EXPECT_EQ(share_apart(edges, ink), 0);
  EXPECT_EQ(share_apart(ink, edges), 0);
}

View plan_view() {
  return {.at = {0, 0, 30},
          .azimuth = pi / 2,
          .elevation = -pi / 2,
          .orthographic_width = 20,
          .size = {400, 300}};
}

TEST(Wireframe, AThinMarkingIsOneLineAlongItsMiddle) {
  Site site = bare_site();
  build_site(site, {.markings = {{.path = {{-8, -3}, {0, -3}, {6, 4}}, .width = 0.2}}});
  std::vector<Vec2> middle;
  for (const Wire& wire :
       {Wire{Vec3(-8, -3, 0), Vec3(0, -3, 0)}, Wire{Vec3(0, -3, 0), Vec3(6, 4, 0)}}) {
    for (const Vec3& point : sampled(plan_view(), wire))
      middle.push_back(*pictured(plan_view(), point));
  }
  const std::vector<Vec2> ink = ink_of(drawn(site, plan_view(), Style::wireframe));
  EXPECT_EQ(share_apart(middle, ink), 0);
  EXPECT_EQ(share_apart(ink, middle), 0);
}

TEST(Wireframe, PavingCoversTheGridAndTheOutlinesUnderIt) {
  Site site;
  site.decals = {{{{{-7, -2}, {7, -2}, {7, 2}, {-7, 2}}}, black, Layer::road},
                 {{{{-1, -6}, {1, -6}, {1, 6}, {-1, 6}}}, black, Layer::area}};
  const std::vector<Vec2> ink = ink_of(drawn(site, plan_view(), Style::wireframe));
  const auto inked = [&](double x, double y) {
    return share_apart({*pictured(plan_view(), {x, y, 0})}, ink) == 0;
  };
  EXPECT_TRUE(inked(1, 3));
  EXPECT_FALSE(inked(1, 1));
  EXPECT_TRUE(inked(0.5, 2));
  EXPECT_TRUE(inked(5, 3));
  EXPECT_FALSE(inked(5, 1));
}

TEST(Wireframe, TheGridDoesNotClogTowardTheHorizon) {
  const View view = view_from({1, 2, 3}, {40, 25, 3}, 35, {800, 450});
  const Image image = shown(drawn({}, view, Style::wireframe), "png");
  const auto darkness_of_row = [&](int y) {
    double sum = 0;
    for (int x = 0; x < 800; ++x) sum += 1 - (image.row(y)[x] & 255U) / 255.0;
    return sum / 800;
  };
  EXPECT_GT(darkness_of_row(224) + darkness_of_row(225), 0.4) << "the horizon";
  double total = 0;
  for (int y = 227; y < 450; ++y) {
    EXPECT_LT(darkness_of_row(y), 0.04) << y;
    total += darkness_of_row(y);
  }
  EXPECT_GT(total, 0.3);
}

TEST(Wireframe, WidthsFollowThePictureButStayVisible) {
  Site site = bare_site();
  site.polylines = {{{{5, -1, 0}, {5, 1, 0}}}};
  const Studio studio(std::make_shared<Site>(site));
  const auto width = [&](Size size, double line_scale) {
    const Drawing drawing =
        studio.draw({}, {.size = size}, {.style = Style::wireframe, .line_scale = line_scale});
    return std::get<Shape>(drawing.marks.at(0)).stroke->width;
  };
  EXPECT_DOUBLE_EQ(width({3840, 2160}, 1), 2 * width({1920, 1080}, 1));
  EXPECT_DOUBLE_EQ(width({1920, 1080}, 3), 3 * width({1920, 1080}, 1));
  EXPECT_GE(width({160, 90}, 1), 1);
}

}  // namespace
}  // namespace crashreel::testing
