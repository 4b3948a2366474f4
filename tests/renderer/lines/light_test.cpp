#include <gtest/gtest.h>

#include <algorithm>
#include <memory>
#include <variant>

#include "brute_force.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::testing {
namespace {

// The parameter is true for the vector renderer, and false for the rasteriser.
class SiteLight : public ::testing::TestWithParam<bool> {
 protected:
  static Image picture(const Site& site, const Moment& moment, const View& view) {
    if (GetParam()) return shown(drawn(site, view, Style::shaded, moment), "png");
    Image image(view.size);
    Studio(std::make_shared<Site>(site)).paint(moment, view, {}, image.canvas());
    return image;
  }

  static int brightness(const Image& image, const View& view, const Vec3& place) {
    return difference(pixel_at(image, pictured(view, place).value()), black);
  }

  // 45 degrees high, toward +x or -x.
  static Light sun_toward(double x) { return {.sun = Vec3(x, 0, 1).normalized().cast<float>()}; }
};

TEST_P(SiteLight, ShadowsFallAwayFromTheSun) {
  const View view = view_from({0, -18, 12}, Vec3::Zero());
  for (const double x : {-1.0, 1.0}) {
    for (const bool moving : {false, true}) {
      SCOPED_TRACE(::testing::Message() << "sun at x " << x << ", moving " << moving);
      Placed slab = Block{placement({0, 0, 4}), {1, 1, 0.1}}.placed();
      slab.vehicle = moving ? 0 : -1;
      Site site{.light = sun_toward(x)};
      Moment moment;
      if (moving) moment.meshes.push_back(slab);
      if (!moving) site.objects.push_back({.parts = {slab}, .bounds = slab.bounds()});
      const Image image = picture(site, moment, view);
      EXPECT_LT(brightness(image, view, {-4 * x, 0, 0}),
                0.7 * brightness(image, view, {4 * x, 0, 0}));
    }
  }
}

TEST_P(SiteLight, WallsAndSlopesAreBrighterTowardTheSun) {
  const View view = view_from({20, 0, 10}, Vec3::Zero());
  const Moment moment{{Block{placement({0, 0, 2})}.placed()}};
  // It faces +x.
  const Ground ground(delaunay({{-30, -30, 6}, {30, -30, -6}, {30, 30, -6}, {-30, 30, 6}}));
  const Image lit = picture({.ground = ground, .light = sun_toward(1)}, moment, view);
  const Image unlit = picture({.ground = ground, .light = sun_toward(-1)}, moment, view);
  for (const Vec3& place : {Vec3(1, 0, 2), Vec3(0, 6, 0)}) {
    EXPECT_GT(brightness(lit, view, place), 1.2 * brightness(unlit, view, place)) << place.y();
  }
}

INSTANTIATE_TEST_SUITE_P(PixelsAndVectors, SiteLight, ::testing::Bool());

bool holds_pixels(const Drawing& drawing) {
  return std::ranges::any_of(drawing.marks,
                             [](const Mark& mark) { return std::holds_alternative<Bitmap>(mark); });
}

TEST(ShadedVectors, HaveThePixelsColoursInAnyDaylight) {
  const View view = view_from({0, 0, 2}, {10, 1, 2});
  const Moment moment{{Block{placement({12, -3, 1})}.placed()}};
  // Its glow reaches into the frame, but not its glare, which vectors leave out.
  const Eigen::Vector3f low(0.6F, 0.8F, 0.1F);
  for (const Light& light : {Light{}, Light{.sun = low.normalized()},
                             Light{.sun = Eigen::Vector3f(-1, 0, 0.2F).normalized()},
                             Light{.sky = Sky::overcast, .exposure = -1}}) {
    const Site site{.light = light, .ground_surface = SurfaceKind::plain};
    const Drawing drawing = drawn(site, view, Style::shaded, moment);
    EXPECT_FALSE(holds_pixels(drawing));
    const Image vectors = shown(drawing, "png");
    Image pixels(view.size);
    Studio(std::make_shared<Site>(site)).paint(moment, view, {}, pixels.canvas());
    // Three places in the sky, two on the ground, and a wall.
    for (const Vec3& place : {Vec3(100, 45, 10), Vec3(100, -25, 8), Vec3(100, 0, 24), Vec3(9, 3, 0),
                              Vec3(80, 30, 0), Vec3(11, -3, 1.4)}) {
      const Vec2 at = pictured(view, place).value();
      EXPECT_LE(difference(pixel_at(vectors, at), rgb(pixel_at(pixels, at) & 0xffffffU)), 8)
          << place.transpose() << " under a sun at " << light.sun.transpose();
    }
  }
}

TEST(ShadedVectors, EmbedThePictureAtNightAndInFogButLinesNeverDo) {
  const View view = view_from({0, 0, 2}, {10, 0, 2});
  for (const Light& light : {Light{.sun = {0.8F, 0, -0.6F}}, Light{.visibility = 50}}) {
    const Studio studio(std::make_shared<Site>(Site{.light = light}));
    const Drawing drawing = studio.draw({}, view, {});
    ASSERT_TRUE(holds_pixels(drawing));
    EXPECT_EQ(std::get<Bitmap>(drawing.marks[0]).image->size.width, 2 * view.size.width);
    EXPECT_FALSE(holds_pixels(studio.draw({}, view, {.style = Style::hidden_line})));
  }
}

}  // namespace
}  // namespace crashreel::testing
