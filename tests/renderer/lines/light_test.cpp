#include <gtest/gtest.h>

#include <memory>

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

TEST_P(SiteLight, SkyAndHazeTakeItsColours) {
  constexpr Color red = rgb(0xc02010);
  const View view = view_from({0, 0, 2}, {10, 0, 2});
  const Image image = picture({.light = {.visibility = 0.1}}, {}, view);
  EXPECT_LE(difference(pixel_at(image, {200, 20}), red), 2);
  EXPECT_LE(difference(pixel_at(image, {200, 200}), red), 10);
}

INSTANTIATE_TEST_SUITE_P(PixelsAndVectors, SiteLight, ::testing::Bool());

}  // namespace
}  // namespace crashreel::testing
