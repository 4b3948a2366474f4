#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <random>

#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "support.hpp"

namespace crashreel {
namespace {

constexpr Color pure_red = rgb(0xff0000);

Image painted(const Site& site, const Moment& moment, const View& view,
              const Treatment& treatment = {}) {
  Image image(view.size, 0xff808080);
  Studio(std::make_shared<Site>(site)).paint(moment, view, treatment, image.canvas());
  return image;
}

int channel(const Image& image, int x, int y, unsigned shift) {
  return static_cast<int>(image.row(y)[x] >> shift & 255U);
}

Placed sheet(const std::vector<Vec3>& corners, Color color, int vehicle = -1) {
  Mesh mesh;
  mesh.add_face(corners, {color, Finish::lamp});
  return {.mesh = std::make_shared<Mesh>(finish_mesh(mesh)), .vehicle = vehicle};
}

Placed level_square(const Vec3& middle, double half, Color color, int vehicle = -1) {
  return sheet({middle + Vec3(-half, -half, 0), middle + Vec3(half, -half, 0),
                middle + Vec3(half, half, 0), middle + Vec3(-half, half, 0)},
               color, vehicle);
}

// Ten pixels a metre, with the origin in the middle and north up.
View from_above() { return {Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, 20, {200, 200}}; }

Site rolling_site(int side, const Vec3& origin = Vec3::Zero()) {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  for (int row = 0; row < side; ++row) {
    for (int column = 0; column < side; ++column) {
      const Vec2 place = Vec2(column, row) * 100 / (side - 1) - Vec2(50, 50);
      points.emplace_back(origin +
                          at_height(place, 2 * std::sin(place.x() / 9) * std::cos(place.y() / 7)));
      const auto here = static_cast<std::uint32_t>(points.size() - 1);
      const auto below = here - static_cast<std::uint32_t>(side);
      if (row > 0 && column > 0)
        triangles.insert(triangles.end(), {{below - 1, below, here}, {below - 1, here, here - 1}});
    }
  }
  Site site{Ground(make_tin(points, triangles))};
  Ring ring{{-30, -2}, {40, 5}, {40, 9}, {-30, 3}};
  for (Vec2& point : ring) point += in_plan(origin);
  site.decals.push_back({{ring}, rgb(0x404040)});
  return site;
}

// The colour of the first triangle that a ray meets, by Möller and Trumbore's test on every one.
std::optional<Color> cast_ray(const Moment& moment, const View& view, double x, double y) {
  const Projection projection(view);
  const Vec3 ray = projection.rotation.transpose() *
                   at_height((Vec2(x, y) - projection.centre) / projection.scale, 1);
  double nearest = 1e30;
  std::optional<Color> color;
  for (const Placed& placed : moment.meshes) {
    const auto& points = placed.mesh->points;
    Mat3 system;
    system << points[1] - points[0], points[2] - points[0], -ray;
    const Vec3 hit = system.inverse() * (view.at - points[0]);
    if (hit.x() < 0 || hit.y() < 0 || hit.x() + hit.y() > 1 || hit.z() < near_depth ||
        hit.z() > nearest)
      continue;
    nearest = hit.z();
    color = placed.mesh->materials[0].color;
  }
  return color;
}

TEST(Rasteriser, CrossingTrianglesAgreeWithRayCasting) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto any = [&](double reach) {
      return std::uniform_real_distribution(-reach, reach)(random);
    };
    Moment moment;
    for (std::uint32_t i = 1; i < 8; ++i) {
      const Color color = rgb((i & 1U) * 0xff + (i & 2U) * 0x7f80 + (i & 4U) * 0x3fc000);
      moment.meshes.push_back(sheet({Vec3{any(9), any(9), any(9)}, Vec3{any(9), any(9), any(9)},
                                     Vec3{any(9), any(9), any(9)}},
                                    color));
    }
    const View view{Vec3{-6, any(2), any(2)}, any(0.4), any(0.4), any(3), 18, {}, {83, 50}};
    const Image image = painted({.ground_shown = false}, moment, view);
    int compared = 0;
    int wrong = 0;
    for (int y = 0; y < view.size.height; y += 3) {
      for (int x = 0; x < view.size.width; x += 3) {
        const auto color = cast_ray(moment, view, x, y);
        if (!color || color != cast_ray(moment, view, x + 1, y) ||
            color != cast_ray(moment, view, x, y + 1) ||
            color != cast_ray(moment, view, x + 1, y + 1)) {
          continue;
        }
        ++compared;
        const auto off = [&](unsigned shift, float part) {
          return std::abs(static_cast<float>(channel(image, x, y, shift)) - 255 * part) > 8;
        };
        wrong +=
            static_cast<int>(off(16, color->red) || off(8, color->green) || off(0, color->blue));
      }
    }
    EXPECT_GT(compared, 20);
    EXPECT_LE(wrong, 1);
  }
}

TEST(Rasteriser, PaintCoversItsTrueAreaHoweverThin) {
  for (const double width : {0.013, 0.07, 0.4, 3.0}) {
    for (const double angle : {0.0, 0.03, 0.7, pi / 2}) {
      Ring ring{{-6, 0}, {6, 0}, {6, width}, {-6, width}};
      for (Vec2& point : ring) point = Eigen::Rotation2Dd(angle) * point + Vec2(0.31, 0.27);
      Site site{.ground_color = black};
      site.decals.push_back({{ring}, rgb(0xc8c8c8)});
      const Image image = painted(site, {}, from_above());
      double ink = 0;
      for (const Pixel pixel : image.pixels) ink += (pixel & 255U) / 200.0;
      EXPECT_NEAR(ink / 100, 12 * width, 12 * width * 0.05) << width << " m at " << angle;
    }
  }
}

TEST(Rasteriser, PaintLiesWhereRaysMeetItUpToTheHorizon) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    std::mt19937 random(seed);
    const auto any = [&](double reach) {
      return std::uniform_real_distribution(-reach, reach)(random);
    };
    Site site{.ground_color = black};
    std::vector<std::array<double, 3>> squares;  // x, y and half a side.
    for (int i = 0; i < 60; ++i) {
      const Vec2 middle = Vec2{any(1), any(1)} * (10.0 * i);
      const double half = 0.7 * i + 0.5;
      squares.push_back({middle.x(), middle.y(), half});
      const Box2 box(middle.array() - half, middle.array() + half);
      site.decals.push_back(
          {{{box.min(), box.corner(Box2::BottomRight), box.max(), box.corner(Box2::TopLeft)}},
           pure_red});
    }
    const View view{Vec3(0, 0, 6), any(pi), -0.1, any(0.5), 30, {}, {400, 200}};
    const Projection projection(view);
    const auto is_painted = [&](const Vec2& pixel) {
      const Vec3 ray = projection.rotation.transpose() *
                       at_height((pixel - projection.centre) / projection.scale, 1);
      const double x = -ray.x() * view.at.z() / ray.z();
      const double y = -ray.y() * view.at.z() / ray.z();
      return ray.z() < 0 && std::ranges::any_of(squares, [&](const auto& square) {
               return std::abs(x - square[0]) < square[2] && std::abs(y - square[1]) < square[2];
             });
    };
    const Image image = painted(site, {}, view);
    std::array<int, 2> compared{};
    for (int y = 0; y < view.size.height; ++y) {
      for (int x = y * 7 % 31; x < view.size.width; x += 31) {
        int inside = 0;
        for (int i = 0; i < 25; ++i) {
          const int row = i / 5;
          inside += static_cast<int>(is_painted(Vec2(x, y) + Vec2(i % 5, row) / 4));
        }
        if (inside % 25 != 0) continue;
        ++compared[inside == 0 ? 0 : 1];
        ASSERT_EQ(channel(image, x, y, 16) - channel(image, x, y, 8) > 100, inside > 0)
            << x << ", " << y;
      }
    }
    EXPECT_GT(std::ranges::min(compared), 10);
  }
}

// Its outline and its hole are cut into pieces, and the cuts run through the middles of tiles.
TEST(Rasteriser, ARingOfManyCornersHasNoSeams) {
  const auto circle = [](double radius, double turn) {
    Ring ring;
    for (int i = 0; i < 64; ++i)
      ring.push_back(Eigen::Rotation2Dd(turn * i / 64) * Vec2(radius, 0));
    return ring;
  };
  Site site{.ground_color = black};
  site.decals.push_back({{circle(5, 2 * pi)}, rgb(0x0000ff)});
  site.decals.push_back({{circle(9, 2 * pi), {circle(3, -2 * pi)}}, pure_red});
  for (const Size size : {Size{200, 200}, Size{224, 208}, Size{1120, 1040}}) {
    View view = from_above();
    view.size = size;
    const Image image = painted(site, {}, view);
    const double scale = size.width / 20.0;
    for (int y = 0; y < size.height; ++y) {
      for (int x = 0; x < size.width; ++x) {
        const double radius =
            std::hypot(x + 0.5 - size.width / 2.0, y + 0.5 - size.height / 2.0) / scale;
        if (std::min(std::abs(radius - 3), std::abs(radius - 9)) < 0.02 + 1 / scale) continue;
        ASSERT_NEAR(channel(image, x, y, 16), radius > 3 && radius < 9 ? 250 : 0, 12)
            << x << ", " << y;
        ASSERT_NEAR(channel(image, x, y, 0), radius < 3 ? 250 : 0, 12) << x << ", " << y;
      }
    }
  }
}

TEST(Rasteriser, AFixedCamerasFramesEqualStillsWhateverCameBefore) {
  Site site = rolling_site(20);
  site.objects.push_back({.parts = {level_square({-18, 2, 2.5}, 2, white)}});
  const Studio studio(std::make_shared<Site>(site));
  std::mt19937 random(7);
  const auto any_place = [&] {
    std::uniform_real_distribution<double> share(-1, 1);
    return Vec3{-18 + 8 * share(random), 6 * share(random), 5 + share(random)};
  };
  for (int frame = 0; frame < 40; ++frame) {
    Moment moment{{level_square(any_place(), 1.5, pure_red, 0)}};
    const Vec2 mark = in_plan(any_place());
    if (frame % 3 == 1)
      moment.decals.push_back({{{mark, mark + Vec2(9, 0), mark + Vec2(0, 7)}}, black});
    const View view{Vec3(-40, -9, 9), 0.4, -0.2, 0, frame % 5 == 4 ? 24.0 : 30.0, {}, {500, 281}};
    const Treatment treatment{.quality = frame % 7 == 6 ? Quality::draft : Quality::standard};
    Image image(view.size);
    studio.paint(moment, view, treatment, image.canvas());
    ASSERT_TRUE(image.pixels == painted(site, moment, view, treatment).pixels) << frame;
  }
}

// A speck in every other tile leaves no two plain tiles side by side, so each is painted alone.
TEST(Rasteriser, GroundLooksTheSameInStripsAsInSingleTiles) {
  const Site site = rolling_site(20);
  const View view{Vec3(-40, -9, 14), 0.4, -0.7, 0.1, 30, {}, {640, 352}};
  const Projection projection(view);
  Moment specks;
  for (int y = 8; y < view.size.height; y += 16) {
    for (int x = 16; x < view.size.width; x += 64) {
      const Vec3 ray = at_height((Vec2(x, y) - projection.centre) / projection.scale, 1);
      specks.meshes.push_back(
          level_square(view.at + projection.rotation.transpose() * ray, 0.002, pure_red));
    }
  }
  const Image in_strips = painted(site, {}, view);
  const Image alone = painted(site, specks, view);
  int differing = 0;
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      const int difference = std::abs(channel(in_strips, x, y, 8) - channel(alone, x, y, 8));
      differing += static_cast<int>(difference > 0);
      const bool near_speck = std::abs(x % 64 - 16) < 4 && std::abs(y % 16 - 8) < 4;
      ASSERT_TRUE(near_speck || difference <= 1) << x << ", " << y;
    }
  }
  EXPECT_GE(differing, std::ssize(specks.meshes));
}

TEST(Rasteriser, ACrestSeenEdgeOnTakesNoPaintFromElsewhere) {
  std::vector<Vec3> points;
  std::vector<Triangle> triangles;
  // From 5 m up, the third stretch is a tenth of a pixel thick.
  for (const Vec2& section :
       {Vec2(0, 0), Vec2(40, 0), Vec2(50, 0), Vec2(54, -0.388), Vec2(200, -0.388)}) {
    const auto next = static_cast<std::uint32_t>(points.size());
    points.insert(points.end(), {{section.x(), -60, section.y()}, {section.x(), 60, section.y()}});
    if (next > 0)
      triangles.insert(triangles.end(),
                       {{next - 2, next, next + 1}, {next - 2, next + 1, next - 1}});
  }
  Site site{.ground = Ground(make_tin(points, triangles)), .ground_color = black};
  site.decals.push_back({{{{30, -60}, {44, -60}, {44, 60}, {30, 60}}}, pure_red});
  const View view{Vec3(0, 0, 5), 0, -0.1, 0.05, 30, {}, {600, 100}};
  const Projection projection(view);
  const Image image = painted(site, {}, view);
  int reds = 0;
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      if (channel(image, x, y, 16) - channel(image, x, y, 8) < 10) continue;
      ++reds;
      const Vec3 ray =
          projection.rotation.transpose() *
          at_height((Vec2(x + 0.5, y + 0.5) - projection.centre) / projection.scale, 1);
      ASSERT_LT(-ray.x() * view.at.z() / ray.z(), 46) << x << ", " << y;
    }
  }
  EXPECT_GT(reds, 1000);
}

TEST(Rasteriser, AHoleInPaintShowsWhatIsUnderIt) {
  Site site{.ground_color = black};
  site.decals.push_back(
      {{{{-8, -8}, {8, -8}, {8, 8}, {-8, 8}}, {{{1, 1}, {1, 7}, {7, 7}, {7, 1}}}}, pure_red});
  const Image image = painted(site, {}, from_above());
  EXPECT_EQ(channel(image, 140, 60, 16), 0);
  EXPECT_GT(channel(image, 60, 60, 16), 230);
}

TEST(Rasteriser, AShadowFallsAlongTheSunFromVehiclesAndSiteObjects) {
  const Vec3 middle(0, 0, 8);
  const Vec2 shadow = -in_plan(Light{}.sun.cast<double>()) / Light{}.sun.z() * middle.z();
  const int x = 100 + static_cast<int>(shadow.x() * 10);
  const int y = 100 - static_cast<int>(shadow.y() * 10);
  Site with_object;
  with_object.objects.push_back({.parts = {level_square(middle, 1, pure_red)}});
  for (const auto& [site, moment] :
       {std::pair{Site{}, Moment{{level_square(middle, 1, pure_red, 0)}}},
        std::pair{with_object, Moment{}}}) {
    const Image image = painted(site, moment, from_above());
    EXPECT_LT(channel(image, x + 7, y - 7, 8), channel(image, x + 14, y, 8) * 0.65);
    EXPECT_LT(channel(image, x - 7, y + 7, 8), channel(image, x - 14, y, 8) * 0.65);
  }
}

TEST(Rasteriser, AVehicleShadesARoofBelowItButNotOneAbove) {
  const Vec3 middle(0, 0, 4);
  Moment moment{{level_square(middle, 1, pure_red, 0),
                 level_square(middle - Vec3(0, 0, 0.9), 0.1, pure_red, 0)}};
  for (const double height : {-0.5, 0.5}) {
    const Vec3 on_ray = middle + Light{}.sun.cast<double>() / Light{}.sun.z() * height * 7;
    Site site;
    Placed roof = level_square(on_ray, 0.4, white);
    Mesh matte = *roof.mesh;
    matte.materials = {{rgb(0xc8c8c8)}};
    roof.mesh = std::make_shared<Mesh>(matte);
    site.objects.push_back({.parts = {roof}});
    const int green =
        channel(painted(site, moment, from_above()), 100 + static_cast<int>(on_ray.x() * 10),
                100 - static_cast<int>(on_ray.y() * 10), 8);
    const Daylight day = daylight_of({});
    const float share = height < 0 ? day.sky[1] / level_illuminance(day)[1] : 1;
    EXPECT_NEAR(green, 255 * to_srgb(to_linear(200 / 255.0F) * share), 2) << height;
  }
}

TEST(Rasteriser, AGhostShowsOnlyItsNearestSurface) {
  Moment moment{{level_square({0, 0, 1}, 3, white), level_square({0, 0, 2}, 3, pure_red)}};
  for (Placed& placed : moment.meshes) placed.opacity = 0.4F;
  const Image image = painted({.ground_color = black}, moment, from_above());
  EXPECT_EQ(image.row(100)[105], 0xff660000);
}

TEST(Rasteriser, OverABackdropTheSiteHidesButIsNotDrawn) {
  Site site;
  site.objects.push_back({.parts = {level_square({-3, 0, 5}, 2, white)}});
  const Image image = painted(site, {{level_square({0, 0, 1}, 4, pure_red)}}, from_above(),
                              {.over_backdrop = true});
  EXPECT_EQ(image.row(100)[70], 0xff808080);
  EXPECT_EQ(image.row(100)[120], 0xffff0000);
  EXPECT_EQ(image.row(10)[10], 0xff808080);
}

TEST(Rasteriser, SimplifiedGroundHasNoCracksAndLooksLikeTheFullOne) {
  Site site = rolling_site(200);
  site.ground_color = pure_red;
  site.decals.clear();
  const View view{Vec3(-58, -40, 25), 0.6, -0.7, 0.2, 30, {}, {320, 180}};
  const Image image = painted(site, {}, view);
  for (const Pixel pixel : image.pixels) ASSERT_LT(pixel & 255U, 50U) << "sky shows through";
  EXPECT_GT(testing::psnr(image, painted(site, {}, view, {.quality = Quality::best})), 40);
}

TEST(Rasteriser, MapCoordinatesGiveTheSamePicture) {
  const auto picture_at = [](const Vec3& origin) {
    return painted(rolling_site(20, origin),
                   {{level_square(origin + Vec3(-20, 0, 4), 2, pure_red, 0)}},
                   {origin + Vec3(-40, -9, 7), 0.4, -0.2, 0, 30, {}, {240, 135}});
  };
  EXPECT_GT(testing::psnr(picture_at(Vec3::Zero()), picture_at({500'000, 5'000'000, 300})), 55);
}

TEST(Rasteriser, AnAerialImageLiesWhereItsTransformSaysAndAveragesFromAfar) {
  AerialImage aerial{Image({512, 512})};
  for (std::size_t i = 0; i < aerial.image.pixels.size(); ++i) {
    const bool chequer = (i + i / 512) % 2 == 0;
    aerial.image.pixels[i] =
        i < std::size_t{512} * 256 ? 0xffe00000 : (chequer ? 0xffffffff : 0xff000000);
  }
  aerial.to_pixels = Eigen::Translation2d(0, 256) * Eigen::Scaling(64.0, -64.0);
  const Image image = painted(
      {.ground_color = black, .aerial = std::make_shared<AerialImage>(aerial)}, {}, from_above());
  EXPECT_EQ(image.row(80)[140], 0xffe00000);
  EXPECT_EQ(image.row(80)[90], 0xff000000);
  for (int x = 110; x < 170; ++x) EXPECT_NEAR(channel(image, x, 120, 8), 128, 2);
}

void expect_same_pixels_everywhere(const Site& site, Quality quality) {
  const Moment moment{{level_square({-20, 0, 4}, 2, pure_red, 0)}};
  const View view{Vec3(-40, -9, 7), 0.4, -0.2, 0.1, 30, {}, {500, 281}};
  const Image usual = painted(site, moment, view, {.quality = quality});
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tbb::task_arena(1).execute([&] {
      const Image image = painted(site, moment, view, {.quality = quality});
      const auto differs = std::ranges::mismatch(image.pixels, usual.pixels).in1;
      EXPECT_EQ(differs - image.pixels.begin(), std::ssize(image.pixels))
          << hwy::TargetName(target);
    });
  }
  hwy::SetSupportedTargetsForTest(0);
}

TEST(Rasteriser, EveryInstructionSetAndCoreCountGivesTheSamePixels) {
  Site site = rolling_site(20);
  site.objects.push_back({.parts = {level_square({-18, 2, 2.5}, 2, white)}});
  for (const Quality quality : {Quality::draft, Quality::standard, Quality::best})
    expect_same_pixels_everywhere(site, quality);
  site.aerial = std::make_shared<AerialImage>(AerialImage{Image({20, 20}, 0xff806040)});
  expect_same_pixels_everywhere(site, Quality::standard);
}

}  // namespace
}  // namespace crashreel
