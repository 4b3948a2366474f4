#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <cmath>

#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

Site site_at_night() { return {.light = {.sun = {0.6F, 0, -0.8F}}}; }

Image night_picture(const Site& site, const Moment& moment, const View& view) {
  Image image(view.size);
  Studio(std::make_shared<Site>(site)).paint(moment, view, {}, image.canvas());
  return image;
}

double linear_green(const Image& image, const View& view, const Vec3& place) {
  const Projection projection(view);
  const Vec2 pixel = projection.to_picture(projection.to_camera(place));
  const Pixel color = image.row(static_cast<int>(pixel.y()))[static_cast<int>(pixel.x())];
  return to_linear(static_cast<float>(color >> 8U & 255U) / 255);
}

Placed white_board(const std::vector<Vec3>& corners, Finish finish = Finish::matte) {
  Mesh mesh;
  mesh.add_face(corners, {white, finish});
  return {std::make_shared<Mesh>(finish_mesh(mesh))};
}

// It faces -x.
Placed upright_board(double x, double y, double half_width, double top,
                     Finish finish = Finish::matte) {
  return white_board({{x, y + half_width, 0},
                      {x, y - half_width, 0},
                      {x, y - half_width, top},
                      {x, y + half_width, top}},
                     finish);
}

Lamp headlamp_at(const Vec3& place, double heading = 0) {
  return {LampKind::head,
          placement(place, attitude(0, 0, heading)),
          1,
          low_beam(Traffic::right),
          white,
          0};
}

TEST(LampLight, PixelsFollowTheInverseSquareAndCosineLaws) {
  const BeamPtr lopsided = beam_of({.vertical = {0, 90},
                                    .horizontal = {0, 90, 180, 270, 360},
                                    .candelas = {1, 2, 1, 1.5, 1, 1, 1, 0.5, 1, 2}});
  const View view{Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, 20, {200, 200}};
  for (const BeamPtr& beam : {BeamPtr(), lopsided}) {
    Site site = site_at_night();
    site.objects.push_back(
        {.parts = {white_board({{-9, -9, 1}, {9, -9, 1}, {9, 9, 1}, {-9, 9, 1}})}});
    const Image dark = night_picture(site, {}, view);
    const double exposure = daylight_of(site.light).exposure;
    const Lamp lamp{.to_world = placement({1, 0, 7}, attitude(0, 0, 0.5)),
                    .intensity = 60 / exposure,
                    .beam = beam};
    site.lamps = {lamp};
    const Image lit = night_picture(site, {}, view);
    for (const Vec3& place :
         {Vec3(1.05, 0.05, 1), Vec3(5.05, 2.05, 1), Vec3(-2.95, 1.05, 1), Vec3(0.05, -4.95, 1)}) {
      const Vec3 step = place - lamp.to_world.translation();
      const double lux = candelas_toward(lamp, step.normalized()) * 6 / std::pow(step.norm(), 3);
      const double shown = linear_green(lit, view, place) - linear_green(dark, view, place);
      EXPECT_NEAR(shown * pi / exposure, lux, 0.02 * lux) << place.transpose();
    }
  }
}

TEST(LampLight, HeadlampsCastShadows) {
  Site site = site_at_night();
  const View view{Vec3(15, 0, 50), pi / 2, -pi / 2, 0, 35, 20, {200, 200}};
  Moment moment{.lamps = {headlamp_at({0, 0, 0.7})}};
  const Image open = night_picture(site, moment, view);
  moment.meshes.push_back(upright_board(10, 0, 0.5, 2));
  moment.meshes.back().vehicle = 1;
  const Image blocked = night_picture(site, moment, view);
  const Image dark = night_picture(site, {}, view);
  EXPECT_GT(linear_green(open, view, {16, 0, 0}), 3 * linear_green(dark, view, {16, 0, 0}));
  EXPECT_NEAR(linear_green(blocked, view, {16, 0, 0}), linear_green(dark, view, {16, 0, 0}), 0.005);
  EXPECT_NEAR(linear_green(blocked, view, {16, 2, 0}), linear_green(open, view, {16, 2, 0}), 0.005);
}

TEST(LampLight, AWallShadesEveryStreetLampOnItsFarSide) {
  const View view{Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, 40, {400, 400}};
  for (const double heading : {0.0, 0.8, pi / 2, pi, -pi / 2}) {
    const Transform turn = placement(Vec3::Zero(), attitude(0, 0, heading));
    Site site = site_at_night();
    // The wall is in every picture, but casts no shadow while it is overlaid.
    site.objects.push_back({.parts = {{upright_board(4, 0, 2, 4).mesh, turn}}});
    site.objects[0].parts[0].overlaid = true;
    const Image dark = night_picture(site, {}, view);
    const Lamp lamp{.to_world = placement({0, 0, 6}, Mat3::Identity()),
                    .intensity = 100 / daylight_of(site.light).exposure};
    site.lamps.assign(5, lamp);
    const Image open = night_picture(site, {}, view);
    site.objects[0].parts[0].overlaid = false;
    const Image walled = night_picture(site, {}, view);
    // By similar triangles, the shadow ends at x = 12, and its sides are at y = ±x / 2.
    for (const Vec3& own : {Vec3(6, 0, 0), Vec3(8, 3.4, 0), Vec3(11, -4, 0)}) {
      const Vec3 place = turn * own;
      EXPECT_GT(linear_green(open, view, place), linear_green(dark, view, place) + 0.02);
      EXPECT_NEAR(linear_green(walled, view, place), linear_green(dark, view, place), 0.003)
          << heading << ' ' << own.transpose();
    }
    for (const Vec3& own : {Vec3(2, 0, 0), Vec3(8, 4.6, 0), Vec3(13, 0, 0), Vec3(-6, 0, 0)}) {
      const double unshaded = linear_green(open, view, turn * own);
      EXPECT_NEAR(linear_green(walled, view, turn * own), unshaded, 0.05 * unshaded)
          << heading << ' ' << own.transpose();
    }
  }
}

TEST(LampLight, NoHeadlampShinesThroughAWall) {
  Site site = site_at_night();
  const View view{Vec3(15, 0, 50), pi / 2, -pi / 2, 0, 35, 20, {100, 100}};
  // Many others are nearer to the camera.
  Moment moment{.lamps = std::vector(12, headlamp_at({15, 14, 0.7}, pi / 2))};
  const double dark = linear_green(night_picture(site, moment, view), view, {12, 0, 0});
  moment.lamps.push_back(headlamp_at({-12, 0, 0.7}));
  const Image open = night_picture(site, moment, view);
  site.objects.push_back({.parts = {upright_board(0, 0, 1, 2)}});
  const Image walled = night_picture(site, moment, view);
  EXPECT_GT(linear_green(open, view, {12, 0, 0}), 3 * dark);
  EXPECT_NEAR(linear_green(walled, view, {12, 0, 0}), dark, 0.005);
  EXPECT_NEAR(linear_green(walled, view, {12, -3, 0}), linear_green(open, view, {12, -3, 0}),
              0.005);
}

// A tile is metres long on this wall, so the shadow could fall between the points of its grid.
TEST(LampLight, APostShadesAWallThatIsSeenAtAGraze) {
  const View view{Vec3(2, -30, 2), radians(76), 0, 0, 35, {}, {640, 360}};
  for (const double y : {0.0, 0.3, 0.6, 0.9}) {
    Site site = site_at_night();
    site.objects.push_back({.parts = {upright_board(10, 0, 20, 8)}});
    const double dark = linear_green(night_picture(site, {}, view), view, {10, y, 2});
    site.lamps = {
        {.to_world = placement({2, y, 2}), .intensity = 100 / daylight_of(site.light).exposure}};
    const Image open = night_picture(site, {}, view);
    site.objects.push_back({.parts = {upright_board(8, y, 0.25, 4)}});
    const Image shaded = night_picture(site, {}, view);
    EXPECT_NEAR(linear_green(open, view, {10, y, 2}) - dark, 100 / pi / 64, 0.01) << y;
    EXPECT_NEAR(linear_green(shaded, view, {10, y, 2}), dark, 0.05) << y;
    EXPECT_NEAR(linear_green(shaded, view, {10, y - 2, 2}),
                linear_green(open, view, {10, y - 2, 2}), 0.01)
        << y;
  }
}

TEST(LampLight, ManyDimLampsAddUpOnASmallObject) {
  Site site = site_at_night();
  site.objects.push_back({.parts = {upright_board(10, 0, 0.3, 1)}});
  const View view{Vec3(0, 0, 0.5), 0, 0, 0, 35, {}, {160, 90}};
  const Vec3 place(10, 0, 0.5);
  const double dark = linear_green(night_picture(site, {}, view), view, place);
  const double candelas = 100 / daylight_of(site.light).exposure;
  double expected = 0;
  for (int i = -15; i <= 15; ++i) {
    const Vec3 step(-50, 3 * i, 0);
    site.lamps.push_back({.to_world = placement(place + step), .intensity = candelas});
    expected += 100 / pi * 50 / std::pow(step.norm(), 3);
  }
  EXPECT_NEAR(linear_green(night_picture(site, {}, view), view, place) - dark, expected,
              0.02 * expected);
}

TEST(LampLight, AShadowDoesNotAppearAsOtherLampsLeaveThePicture) {
  const Site site = site_at_night();
  const View view{Vec3(15, 0, 50), pi / 2, -pi / 2, 0, 35, 20, {100, 100}};
  const auto behind_board = [&](double heading_of_others) {
    Moment moment{.lamps = {headlamp_at({-12, 0, 0.7})}};
    moment.lamps.insert(moment.lamps.end(), 6, headlamp_at({15, 14, 0.7}, heading_of_others));
    for (std::size_t i = 1; i < moment.lamps.size(); ++i) moment.lamps[i].intensity = 0.01;
    const double open = linear_green(night_picture(site, moment, view), view, {12, -0.5, 0});
    moment.meshes.push_back(upright_board(0, 0, 1, 2));
    moment.meshes.back().vehicle = 1;
    return open - linear_green(night_picture(site, moment, view), view, {12, -0.5, 0});
  };
  EXPECT_NEAR(behind_board(pi / 2), behind_board(-pi / 2), 0.002);
}

TEST(LampLight, SignsShineBackOnlyTowardTheLamp) {
  const Moment moment{.lamps = {headlamp_at({0, 0, 0.7})}};
  const auto seen = [&](Finish finish, const Vec3& eye) {
    Site site = site_at_night();
    site.objects.push_back({.parts = {upright_board(60, 0, 2, 4, finish)}});
    const View view{eye, std::atan2(-eye.y(), 60), 0, 0, 100, {}, {160, 90}};
    return linear_green(night_picture(site, moment, view), view, {60, 0, 3});
  };
  EXPECT_GT(seen(Finish::retroreflective, {0, 0, 1.2}), 4 * seen(Finish::matte, {0, 0, 1.2}));
  EXPECT_NEAR(seen(Finish::retroreflective, {0, 40, 1.2}), seen(Finish::matte, {0, 40, 1.2}),
              0.003);
}

TEST(LampLight, AHaloFadesAsItsLampIsHidden) {
  const View view{Vec3(0, 0, 3), 0, 0, 0, 100, {}, {320, 180}};
  const auto halo = [&](double heading, double edge) {
    const Moment moment{.meshes = {upright_board(10, edge - 1, 1, 4, Finish::rubber)},
                        .lamps = {headlamp_at({20, 0, 3}, heading)}};
    return linear_green(night_picture(site_at_night(), moment, view), view, {20, 0.16, 3});
  };
  const double none = halo(0, -0.1);
  const double whole = halo(pi, -0.1) - none;
  EXPECT_GT(whole, 0.05);
  EXPECT_NEAR(halo(pi, 0) - none, whole / 2, whole / 6);
  EXPECT_NEAR(halo(pi, 0.06), none, 0.002);
}

TEST(LampLight, PixelsAreTheSameEverywhereAndFromTheCache) {
  Site site = site_at_night();
  site.light.visibility = 200;
  site.lamps = {{.to_world = placement({20, 3, 6}), .intensity = 1, .beam = street_beam()}};
  site.objects.push_back({.parts = {upright_board(25, -2, 1, 3, Finish::paint)}});
  site.objects.push_back({.parts = {upright_board(30, 6, 5, 7)}});
  const View view{Vec3(-4, 0, 3), 0, -0.1, 0, 35, {}, {250, 141}};
  const auto at = [](double x) { return Moment{.lamps = {headlamp_at({x, 0, 0.7})}}; };
  const Image usual = night_picture(site, at(0), view);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tbb::task_arena(1).execute([&] {
      EXPECT_TRUE(night_picture(site, at(0), view).pixels == usual.pixels)
          << hwy::TargetName(target);
    });
  }
  hwy::SetSupportedTargetsForTest(0);

  const Studio studio(std::make_shared<Site>(site));
  Image image(view.size);
  for (const double x : {40.0, 30.0, 12.0, 0.0}) studio.paint(at(x), view, {}, image.canvas());
  EXPECT_TRUE(image.pixels == usual.pixels);
}

}  // namespace
}  // namespace crashreel
