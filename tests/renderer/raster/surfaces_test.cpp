#include <gtest/gtest.h>

#include <cmath>

#include "crashreel/renderer/studio.hpp"

namespace crashreel {
namespace {

constexpr int ground_side = 96;

// From straight above, with north up.
Image ground_picture(SurfaceKind kind, const Vec2& middle, double pixel, bool as_decal = false) {
  auto site = std::make_shared<Site>(Site{.ground_color = rgb(0x808080), .ground_surface = kind});
  if (as_decal) {
    // An edge in every tile, between two coats that look alike.
    for (int strip = -40; strip < 40; ++strip) {
      const double x = strip * 20 * pixel;
      site->decals.push_back({{{{x, -9}, {x + 9 * pixel, -9}, {x + 9 * pixel, 9}, {x, 9}}},
                              site->ground_color,
                              Layer::area,
                              1,
                              kind});
    }
  }
  site->ground = Ground(make_tin({{-900, -900, 0}, {900, -900, 0}, {0, 900, 0}}, {{0, 1, 2}}));
  const View view{at_height(middle, 50),     pi / 2, -pi / 2, 0, 35, ground_side * pixel,
                  {ground_side, ground_side}};
  Image image(view.size);
  Studio(site).paint({}, view, {}, image.canvas());
  return image;
}

double ground_green(const Image& image, int x, int y) { return image.row(y)[x] >> 8U & 255U; }

// The root mean square of `value(x, y)`, over all but the last column.
template <class Value>
double ground_rms(const Value& value) {
  double sum = 0;
  for (int y = 0; y < ground_side; ++y) {
    for (int x = 0; x + 1 < ground_side; ++x) sum += std::pow(value(x, y), 2);
  }
  return std::sqrt(sum / (ground_side * (ground_side - 1)));
}

double roughness_of(const Image& image) {
  return ground_rms(
      [&](int x, int y) { return ground_green(image, x + 1, y) - ground_green(image, x, y); });
}

constexpr std::array textured_kinds{SurfaceKind::asphalt, SurfaceKind::concrete,
                                    SurfaceKind::gravel, SurfaceKind::soil, SurfaceKind::grass};

TEST(Surfaces, HaveTextureNearAndKeepTheirColour) {
  const Image plain = ground_picture(SurfaceKind::plain, {0, 0}, 0.01);
  const auto brightness = [](const Image& image) {
    return ground_rms([&](int x, int y) { return ground_green(image, x, y); });
  };
  for (const SurfaceKind kind : textured_kinds) {
    SCOPED_TRACE(static_cast<int>(kind));
    const Image near = ground_picture(kind, {0, 0}, 0.01);
    EXPECT_GT(roughness_of(near), 1.5 * roughness_of(plain));
    EXPECT_NEAR(brightness(near), brightness(plain), 8);
    EXPECT_LT(roughness_of(ground_picture(kind, {0, 0}, 0.3)), 1);
  }
}

// Half a pixel on, a pattern that is fixed to the ground and well filtered is the mean of two
// neighbours. One that crawls would differ from that by as much as neighbours do.
TEST(Surfaces, DoNotCrawlInASlowPan) {
  for (const SurfaceKind kind : {SurfaceKind::gravel, SurfaceKind::grass}) {
    for (const double pixel : {0.004, 0.011, 0.03}) {
      const Image first = ground_picture(kind, {0, 0}, pixel);
      const Image next = ground_picture(kind, {pixel / 2, 0}, pixel);
      const double crawl = ground_rms([&](int x, int y) {
        return ground_green(next, x, y) -
               (ground_green(first, x, y) + ground_green(first, x + 1, y)) / 2;
      });
      constexpr double rounding = 0.4;
      EXPECT_LT(crawl, rounding + 0.2 * roughness_of(first)) << pixel;
    }
  }
}

TEST(Surfaces, LookTheSameInTilesThatHaveEdges) {
  const Image open = ground_picture(SurfaceKind::gravel, {0, 0}, 0.01);
  const Image edged = ground_picture(SurfaceKind::gravel, {0, 0}, 0.01, true);
  EXPECT_LT(ground_rms(
                [&](int x, int y) { return ground_green(open, x, y) - ground_green(edged, x, y); }),
            1);
}

}  // namespace
}  // namespace crashreel
