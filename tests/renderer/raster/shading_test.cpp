#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <memory>
#include <vector>

#include "crashreel/renderer/look.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

Image shaded(const Site& site, const std::vector<Placed>& meshes, const View& view,
             Quality quality = Quality::standard) {
  Image image(view.size);
  Studio(std::make_shared<Site>(site)).paint({meshes}, view, {.quality = quality}, image.canvas());
  return image;
}

Color color_at(const Image& image, int x, int y) { return color_of_texel(image.row(y)[x]); }

Color color_at(const Image& image, const View& view, const Vec3& place) {
  const Projection projection(view);
  const Vec2 pixel = projection.to_picture(projection.to_camera(place));
  return color_at(image, static_cast<int>(pixel.x()), static_cast<int>(pixel.y()));
}

Vec3 ray_through(const View& view, int x, int y) {
  const Projection projection(view);
  return projection.rotation.transpose() *
         at_height((Vec2(x + 0.5, y + 0.5) - projection.centre) / projection.scale, 1);
}

Placed placed_mesh(Mesh mesh) { return {std::make_shared<Mesh>(finish_mesh(std::move(mesh)))}; }

Mesh rectangle(const Vec3& corner, const Vec3& first, const Vec3& second,
               const Material& material) {
  Mesh mesh;
  mesh.add_face({corner, corner + first, corner + first + second, corner + second}, material);
  return mesh;
}

Texture texture_of_size(Size size, const std::function<Pixel(int, int)>& texel,
                        std::array<Wrap, 2> wrap = {}, float alpha_cutoff = 0) {
  Image image(size);
  for (int y = 0; y < size.height; ++y) {
    for (int x = 0; x < size.width; ++x) image.canvas().row(y)[x] = texel(x, y);
  }
  return make_texture(std::move(image), wrap, alpha_cutoff);
}

// Red is the first coordinate, and green the second.
Texture ramps(std::array<Wrap, 2> wrap = {}) {
  return texture_of_size(
      {256, 256}, [](int x, int y) { return 0xff000000U | static_cast<Pixel>(x << 16 | y << 8); },
      wrap);
}

// A level square from the origin, whose texture coordinates are its x and y over `period`.
Placed textured_floor(double side, double period, Texture texture, Finish finish = Finish::lamp,
                      double height = 0) {
  Mesh mesh = rectangle({0, 0, height}, {side, 0, 0}, {0, side, 0}, {white, finish, 0});
  mesh.textures.push_back(std::make_shared<Texture>(std::move(texture)));
  for (const Triangle& triangle : mesh.triangles) {
    auto& coordinates = mesh.texture_coordinates.emplace_back();
    for (std::size_t i = 0; i < 3; ++i)
      coordinates[i] = (in_plan(mesh.points[triangle[i]]) / period).cast<float>();
  }
  return placed_mesh(std::move(mesh));
}

Placed ball(const Vec3& centre, double radius, const Material& material) {
  constexpr int steps = 16;
  const auto at = [&](int around, int up) -> Vec3 {
    const double turn = pi * (around % (2 * steps)) / steps;
    const double ring = up % steps == 0 ? 0 : std::sin(pi * up / steps);
    return centre +
           radius * Vec3(ring * std::cos(turn), ring * std::sin(turn), -std::cos(pi * up / steps));
  };
  Mesh mesh;
  for (int around = 0; around < 2 * steps; ++around) {
    for (int up = 0; up < steps; ++up)
      mesh.add_face(
          {at(around, up), at(around + 1, up), at(around + 1, up + 1), at(around, up + 1)},
          material);
  }
  return placed_mesh(std::move(mesh));
}

// Twenty pixels a metre, from the origin to (8, 8).
View plan_of_floor() { return {Vec3(4, 4, 50), pi / 2, -pi / 2, 0, 35, 8, {160, 160}}; }

Site empty_space() { return {.ground_shown = false}; }

TEST(Shading, TexturesAndCornerColoursFollowPerspective) {
  constexpr double side = 12;
  Mesh colored = rectangle(Vec3::Zero(), {side, 0, 0}, {0, side, 0}, {white, Finish::lamp});
  for (const Triangle& triangle : colored.triangles) {
    auto& colors = colored.corner_colors.emplace_back();
    for (std::size_t i = 0; i < 3; ++i) {
      const Eigen::Vector3f share = (colored.points[triangle[i]] / side).cast<float>();
      colors[i] = opaque_pixel({share.x(), share.y(), 0});
    }
  }
  // The camera stands on the floor, so that its triangles are clipped.
  const View view{Vec3(1, 2, 1.5), 0.6, -0.35, 0.2, 24, {}, {240, 135}};
  for (const Placed& floor :
       {textured_floor(side, side, ramps({Wrap::clamp, Wrap::clamp})), placed_mesh(colored)}) {
    const Image image = shaded(empty_space(), {floor}, view);
    int compared = 0;
    for (int y = 0; y < view.size.height; y += 2) {
      for (int x = 0; x < view.size.width; x += 3) {
        const Vec3 ray = ray_through(view, x, y);
        const Vec2 share = in_plan(view.at - ray * view.at.z() / ray.z()) / side;
        if (ray.z() >= 0 || share.minCoeff() < 0.05 || share.maxCoeff() > 0.9) continue;
        ++compared;
        ASSERT_NEAR(color_at(image, x, y).red, share.x(), 2.0 / 255) << x << ", " << y;
        ASSERT_NEAR(color_at(image, x, y).green, share.y(), 2.0 / 255) << x << ", " << y;
      }
    }
    EXPECT_GT(compared, 2000);
  }
}

TEST(Shading, ATextureRepeatsMirrorsOrHoldsItsEdge) {
  for (const auto& [wrap, expected] :
       {std::pair{Wrap::repeat, 0.25}, {Wrap::mirror, 0.75}, {Wrap::clamp, 1.0}}) {
    const Image image =
        shaded(empty_space(), {textured_floor(8, 4, ramps({wrap, Wrap::repeat}))}, plan_of_floor());
    const Color color = color_at(image, plan_of_floor(), {5, 6, 0});
    EXPECT_NEAR(color.red, expected, 0.02);
    EXPECT_NEAR(color.green, 0.5, 0.02);
  }
}

TEST(Shading, ACutOutShowsWhatIsBehindItsHolesAndThinsEvenlyFromAfar) {
  const Texture slats = texture_of_size(
      {64, 64}, [](int x, int /*y*/) { return x < 32 ? 0xffff0000U : 0x00ff0000U; }, {}, 0.5F);
  const Placed behind =
      placed_mesh(rectangle({0, 0, -1}, {8, 0, 0}, {0, 8, 0}, {black, Finish::lamp}));
  const Image near = shaded(empty_space(), {textured_floor(8, 8, slats), behind}, plan_of_floor());
  EXPECT_EQ(near.row(80)[40], 0xffff0000);
  EXPECT_EQ(near.row(80)[120], 0xff000000);
  const Image far =
      shaded(empty_space(), {textured_floor(8, 0.013, slats), behind}, plan_of_floor());
  for (int x = 10; x < 150; ++x) ASSERT_NEAR(color_at(far, x, 80).red, 0.5, 0.07) << x;
}

TEST(Shading, ALampShowsEveryLevelOfItsOwnColourByDayAndNight) {
  std::vector<Placed> strips;
  for (Pixel level = 0; level < 256; ++level) {
    strips.push_back(placed_mesh(rectangle({level / 32.0, 0, 0}, {1 / 32.0, 0, 0}, {0, 8, 0},
                                           {rgb(level * 0x010101), Finish::lamp})));
  }
  const View view{Vec3(4, 4, 50), pi / 2, -pi / 2, 0, 35, 8, {768, 16}};
  for (const Light& light : {Light{}, Light{.sun = -Eigen::Vector3f::UnitZ()}}) {
    const Image image = shaded({.ground_shown = false, .light = light}, strips, view);
    for (Pixel level = 0; level < 256; ++level)
      ASSERT_EQ(image.row(8)[3 * level + 1], 0xff000000 | level * 0x010101);
  }
}

TEST(Shading, APhotographKeepsItsColoursAtAnySlopeByDayAndIsDarkAtNight) {
  constexpr Color brick = rgb(0xa06848);
  const std::vector<Placed> meshes{ball({4, 4, 0}, 3, {brick, Finish::photographed})};
  const Image day = shaded(empty_space(), meshes, plan_of_floor());
  const Image night = shaded({.ground_shown = false, .light = {.sun = -Eigen::Vector3f::UnitZ()}},
                             meshes, plan_of_floor());
  for (const int x : {25, 80, 135}) {
    EXPECT_NEAR(color_at(day, x, 80).red, brick.red, 0.015);
    EXPECT_NEAR(color_at(day, x, 80).blue, brick.blue, 0.015);
    EXPECT_LT(color_at(night, x, 80).red, brick.red / 4);
  }
}

// Contrast is against the fog beside the target, and the distance is along the line of sight.
TEST(Shading, FogLeavesFivePerCentOfContrastAtTheVisibility) {
  constexpr double visibility = 80;
  const View view{Vec3(0, 0, 2), 0, 0, 0, 18, {}, {320, 90}};
  for (const double bearing : {0.0, 0.7}) {
    for (const double share : {0.25, 0.5, 1.0}) {
      const Vec3 toward(std::cos(bearing), std::sin(bearing), 0);
      const Vec3 middle = view.at + toward * visibility * share;
      const Vec3 across = Vec3(-toward.y(), toward.x(), 0) * 4 * share;
      const Vec3 up(0, 0, 4 * share);
      const Site site{.ground_shown = false, .light = {.visibility = visibility}};
      const Placed target =
          placed_mesh(rectangle(middle - across - up, 2 * across, 2 * up, {black, Finish::lamp}));
      const auto luminance = [&](const std::vector<Placed>& meshes) {
        return luminance_of(to_linear(color_at(shaded(site, meshes, view), view, middle)));
      };
      EXPECT_NEAR(1 - luminance({target}) / luminance({}), std::pow(0.05, share), 0.007)
          << bearing << ", " << share;
    }
  }
}

TEST(Shading, FogOnTheGroundFollowsTheSameLaw) {
  const View view{Vec3(0, 0, 6), 0, -0.2, 0, 24, {}, {320, 180}};
  const Image image = shaded({.ground_color = black, .light = {.visibility = 60}}, {}, view);
  const float fog = luminance_of(to_linear(color_at(image, 160, 40)));
  for (int y = 60; y < 180; y += 7) {
    for (const int x : {3, 160, 301}) {
      const Vec3 ray = ray_through(view, x, y);
      const double distance = ray.norm() * view.at.z() / -ray.z();
      EXPECT_NEAR(1 - luminance_of(to_linear(color_at(image, x, y))) / fog,
                  std::pow(0.05, distance / 60), 0.012)
          << x << ", " << y;
    }
  }
}

TEST(Shading, ALowSunsGlowBrightensToWhiteWithNoYellowRing) {
  const Light light{.sun = Eigen::Vector3f(1, 0, 0.1F).normalized()};
  const View view{Vec3::Zero(), 0, 0.1, 0, 35, {}, {640, 64}};
  const Image image = shaded({.ground_shown = false, .light = light}, {}, view);
  EXPECT_EQ(image.row(32)[320], 0xffffffff);
  for (int x = 200; x < 320; ++x) {
    // In yellow, green is as far above blue as red is.
    const auto [red, green, blue] = color_at(image, x, 32);
    EXPECT_LT(green - blue, 0.8F * (red - blue) + 2.0F / 255) << x;
    EXPECT_GE(green, color_at(image, x - 4, 32).green) << x;
  }
}

// In cd/m², toward a unit vector above the horizon.
Rgb sky_luminance(const Daylight& day, const Eigen::Vector3f& toward) {
  const float rise = std::max(toward.z(), 0.0F);
  const float high = 1.25F * rise / (rise + 0.25F);
  const float sunward = (1 + toward.dot(day.to_sun)) / 2;
  return day.horizon + (day.zenith - day.horizon) * high +
         day.afterglow * std::pow(sunward, 8.0F) * std::pow(1 - high, 2.0F) +
         day.aureole * std::pow(sunward, 128.0F);
}

TEST(Shading, TheSkyIsTheDaylightsOwnAndTheSunIsWhereItIsSaidToBe) {
  const Light light{.sun = Eigen::Vector3f(1, 0.3F, 0.12F).normalized()};
  const Daylight day = daylight_of(light);
  const View away{Vec3::Zero(), 2.5, 0.4, 0.1, 30, {}, {640, 360}};
  const Image sky = shaded({.ground_shown = false, .light = light}, {}, away);
  for (int y = 0; y < 300; y += 13) {
    const Color expected = to_srgb(
        sky_luminance(day, ray_through(away, 2 * y, y).normalized().cast<float>()) * day.exposure);
    EXPECT_NEAR(color_at(sky, 2 * y, y).red, expected.red, 1.0 / 255) << y;
    EXPECT_NEAR(color_at(sky, 2 * y, y).blue, expected.blue, 1.0 / 255) << y;
  }
  const View toward{Vec3::Zero(), 0.28, 0.13, 0, 200, {}, {320, 180}};
  // So dark an exposure leaves only the disc white.
  const Image image =
      shaded({.ground_shown = false, .light = {.sun = light.sun, .exposure = -2}}, {}, toward);
  Vec3 sum = Vec3::Zero();
  for (int y = 0; y < toward.size.height; ++y) {
    for (int x = 0; x < toward.size.width; ++x) {
      if (image.row(y)[x] == 0xffffffff) sum += ray_through(toward, x, y).normalized();
    }
  }
  EXPECT_LT((sum.normalized() - light.sun.cast<double>()).norm(), radians(0.05));
}

TEST(Shading, GlassMirrorsMoreOfTheSkyAtAGrazeAndGlintsAtTheMirrorAngle) {
  const Vec3 sun = Light{}.sun.cast<double>();
  const std::vector<Placed> meshes{ball({4, 4, 0}, 3, {black, Finish::glass})};
  const Image image = shaded(empty_space(), meshes, plan_of_floor());
  const Vec3 halfway = (sun + Vec3::UnitZ()).normalized();
  EXPECT_GT(color_at(image, plan_of_floor(), Vec3(4, 4, 0) + 3 * halfway).red, 0.95);
  EXPECT_LT(color_at(image, plan_of_floor(), Vec3(4, 4, 0) - 3 * halfway).red, 0.3);

  const Placed pane =
      placed_mesh(rectangle({0, -20, 0}, {40, 0, 0}, {0, 40, 0}, {black, Finish::glass}));
  const View view{Vec3(0, 0, 2), 0, -0.6, 0, 18, {}, {160, 160}};
  const Image seen = shaded(empty_space(), {pane}, view);
  EXPECT_GT(color_at(seen, view, {20, 0, 0}).green, 2 * color_at(seen, view, {1, 0, 0}).green);
}

TEST(Shading, VectorsAndPixelsGiveAMatteFaceOneColour) {
  const Material material{rgb(0x5078a0)};
  const Vec3 first(4, 0, 1);
  const Vec3 second(0, 4, -2);
  const Image image = shaded(
      empty_space(), {placed_mesh(rectangle({2, 2, 0}, first, second, material))}, plan_of_floor());
  const Color expected =
      shade(lighting_of(Light{}), material, first.cross(second).normalized().cast<float>(),
            Eigen::Vector3f::UnitZ());
  EXPECT_EQ(image.row(80)[80], opaque_pixel(expected));
}

TEST(Shading, OverAFilmAVehicleTakesTheLightAndDarkensOnlyItsShadow) {
  Placed roof = placed_mesh(rectangle({1, 3, 2}, {2, 0, 0}, {0, 2, 0}, {rgb(0x808080)}));
  roof.vehicle = 0;
  const auto over_film = [&](const Eigen::Vector3f& sun) {
    Image image(plan_of_floor().size, 0xff90a0b0);
    Studio(std::make_shared<Site>(Site{.light = {.sun = sun}}))
        .paint({{roof}}, plan_of_floor(), {.over_backdrop = true}, image.canvas());
    return image;
  };
  const Image day = over_film(Eigen::Vector3f(-3, 0, 2).normalized());
  const Image night = over_film(-Eigen::Vector3f::UnitZ());
  EXPECT_LT(color_at(day, 100, 80).green, 0.7 * 0xa0 / 255);
  EXPECT_EQ(day.row(10)[100], 0xff90a0b0);
  EXPECT_EQ(night.row(10)[100], 0xff90a0b0);
  EXPECT_LT(color_at(night, 40, 80).green, color_at(day, 40, 80).green / 3);
}

TEST(Shading, AFixedCameraShowsMarksOnGroundThatAVehicleHidAtFirst) {
  // With no sun there is no shadow, which would keep the tiles out of the cache.
  const Studio studio(std::make_shared<Site>(Site{.light = {.sky = Sky::overcast}}));
  const Moment hidden{
      {placed_mesh(rectangle({-1, -1, 30}, {10, 0, 0}, {0, 10, 0}, {white, Finish::lamp}))}};
  const Moment marked{.decals = {{{{{1, 1}, {3, 1}, {1, 3}}}, black}}};
  Image image(plan_of_floor().size);
  for (const Moment& moment : {hidden, hidden, hidden, Moment{}, Moment{}, marked})
    studio.paint(moment, plan_of_floor(), {}, image.canvas());
  EXPECT_LT(color_at(image, plan_of_floor(), {1.5, 1.5, 0}).green, 0.02);
}

// The camera turns by a seventh of a pixel a frame.
std::vector<Image> slow_pan(const std::vector<Placed>& meshes, View view) {
  std::vector<Image> frames;
  for (int frame = 0; frame < 8; ++frame) {
    frames.push_back(shaded(empty_space(), meshes, view));
    view.azimuth += 1 / (7 * Projection(view).scale);
  }
  return frames;
}

TEST(Shading, AFineTextureDoesNotShimmerInASlowPan) {
  const Texture chequer = texture_of_size(
      {64, 64}, [](int x, int y) { return (x / 4 + y / 4) % 2 == 0 ? 0xffffffffU : 0xff000000U; });
  const View view{Vec3(30, 30, 1.5), 0.7, -0.12, 0, 35, {}, {160, 60}};
  const std::vector<Image> frames = slow_pan({textured_floor(400, 0.5, chequer)}, view);
  // Where a square is under half a pixel wide, nothing of the pattern may be left to crawl.
  for (int y = 14; y < 24; ++y) {
    for (int x = 0; x < view.size.width; ++x) {
      for (const Image& frame : frames)
        ASSERT_NEAR(color_at(frame, x, y).green, to_srgb(0.5F), 0.02) << x << ", " << y;
    }
  }
}

TEST(Shading, TheGlintOnASmallBallDoesNotSparkleInASlowPan) {
  const View view{Vec3(-30, 0, 0), 0, 0, 0, 100, {}, {48, 32}};
  std::vector<float> totals;
  for (const Image& frame : slow_pan({ball(Vec3::Zero(), 1, {black, Finish::paint})}, view)) {
    float sum = 0;
    for (int y = 13; y < 17; ++y) {
      for (int x = 22; x < 28; ++x) sum += color_at(frame, x, y).red;
    }
    totals.push_back(sum);
  }
  for (std::size_t i = 1; i < totals.size(); ++i) EXPECT_NEAR(totals[i] / totals[i - 1], 1, 0.05);
}

// Narrow vectors read texels one by one, and wide ones pick them out of whole rows.
TEST(Shading, ATextureIsFilteredAlikeOnEveryInstructionSetAtAnyTurnAndScale) {
  const Texture noise = texture_of_size(
      {200, 120}, [](int x, int y) { return static_cast<Pixel>(x * 7919 + y * y * 104'729) * 31; });
  const std::vector<Placed> floor{textured_floor(60, 9, noise)};
  for (const double azimuth : {0.0, 0.3, 0.8, 1.6}) {
    const View view{Vec3(5, 5, 1.5), azimuth, -0.4, 0, 30, {}, {160, 96}};
    const Image usual = shaded(empty_space(), floor, view);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      EXPECT_TRUE(shaded(empty_space(), floor, view).pixels == usual.pixels)
          << hwy::TargetName(target) << " at " << azimuth;
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

TEST(Shading, APhotographedShellLooksTheSameWithoutItsBackFacesFromOutsideAndInside) {
  const Mesh whole = *ball({0, 0, 0}, 3, {rgb(0x30a040), Finish::photographed}).mesh;
  const auto site_of_halves = [&](bool closed) {
    std::array<std::vector<std::uint32_t>, 2> halves;
    for (std::uint32_t face = 0; face < whole.triangles.size(); ++face)
      halves.at(area_normal(whole.points, whole.triangles[face]).x() > 0 ? 1 : 0).push_back(face);
    Site site = empty_space();
    site.objects.emplace_back();
    for (const auto& faces : halves) {
      Mesh half = finish_mesh(submesh(whole, faces));
      half.closed = closed;
      site.objects[0].parts.push_back({std::make_shared<Mesh>(std::move(half))});
    }
    return site;
  };
  // The second eye is inside the ball, but outside the bounds of the half that it looks at.
  for (const Vec3& eye : {Vec3(-12, 1, 1), Vec3(-2, 0.1, 0.2), Vec3(-2.7, 0.1, -2.7)}) {
    const View view{eye, 0, 0, 0, 24, {}, {96, 64}};
    const Image culled = shaded(site_of_halves(true), {}, view);
    const Image both_sides = shaded(site_of_halves(false), {}, view);
    // On the outline, a back face that is seen edge on may take one sample of a pixel's eight.
    for (std::size_t i = 0; i < culled.pixels.size(); ++i) {
      ASSERT_NEAR(color_of_texel(culled.pixels[i]).blue, color_of_texel(both_sides.pixels[i]).blue,
                  0.125)
          << eye.transpose();
    }
  }
}

TEST(Shading, GroundFromAPhotographedMeshKeepsItsColourOnASlope) {
  const Tin ridge =
      delaunay({{-9, -9, 0}, {9, -9, 0}, {-9, 0, 2}, {9, 0, 2}, {-9, 9, 0}, {9, 9, 0}}, {}, {});
  Site site{.ground = Ground(ridge)};
  site.aerial = std::make_shared<AerialImage>(
      AerialImage{Image({40, 40}, 0xff808080), Eigen::Affine2d(Eigen::Translation2d(20, 20))});
  const View view{Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, 8, {64, 64}};
  const auto contrast = [&] {
    const Image image = shaded(site, {}, view);
    return std::abs(color_at(image, 32, 10).green - color_at(image, 32, 54).green);
  };
  EXPECT_GT(contrast(), 0.03);
  site.ground_filtered = true;
  EXPECT_LT(contrast(), 0.005);
}

TEST(Shading, EveryFinishIsTheSameOnEveryInstructionSetAndCoreCount) {
  const Texture slats = texture_of_size(
      {37, 21},
      [](int x, int y) {
        return (x % 9 < 6 ? 0xff000000U : 0U) | static_cast<Pixel>(x * y * 9973);
      },
      {Wrap::mirror, Wrap::repeat}, 0.5F);
  std::vector<Placed> meshes{textured_floor(9, 2, slats, Finish::paint, 0.3),
                             textured_floor(12, 3, ramps(), Finish::photographed, 0.1)};
  for (int finish = 0; finish <= static_cast<int>(Finish::photographed); ++finish) {
    meshes.push_back(
        ball(Vec3(6 + finish % 3, finish, 1), 0.8, {rgb(0xd06030), static_cast<Finish>(finish)}));
    meshes.back().vehicle = finish;
  }
  meshes.back().opacity = 0.5F;
  const View view{Vec3(-2, 4, 2), 0, -0.1, 0.1, 24, {}, {150, 90}};
  for (const Light& light :
       {Light{.sun = Eigen::Vector3f(1, 0.2F, 0.15F).normalized()}, Light{.visibility = 40}}) {
    const Image usual = shaded({.light = light}, meshes, view);
    for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
      hwy::SetSupportedTargetsForTest(target);
      tbb::task_arena(1).execute([&] {
        const Image image = shaded({.light = light}, meshes, view);
        const auto differs = std::ranges::mismatch(image.pixels, usual.pixels).in1;
        EXPECT_EQ(differs - image.pixels.begin(), std::ssize(image.pixels))
            << hwy::TargetName(target);
      });
    }
    hwy::SetSupportedTargetsForTest(0);
  }
}

}  // namespace
}  // namespace crashreel
