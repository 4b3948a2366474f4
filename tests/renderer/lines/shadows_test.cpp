#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <optional>
#include <vector>

#include "brute_force.hpp"
#include "crashreel/renderer/raster/shadow_site.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel::testing {
namespace {

// The bearing is clockwise from +y, and both angles are in degrees.
Vec3 sun_direction(double bearing, double elevation) {
  return at_height(
      Vec2(std::sin(radians(bearing)), std::cos(radians(bearing))) * std::cos(radians(elevation)),
      std::sin(radians(elevation)));
}

Site sunlit_site(const Vec3& sun, const Vec3& origin = Vec3::Zero()) {
  return {.ground = Ground(origin),
          .ground_color = rgb(0xb0b0b0),
          .light = {.sun = sun.cast<float>()},
          .ground_surface = SurfaceKind::plain};
}

void stand_on(Site& site, const Placed& part) {
  site.objects.push_back({.parts = {part}, .bounds = part.bounds()});
}

Image shaded_pixels(const Site& site, const Moment& moment, const View& view) {
  Image image(view.size);
  Studio(std::make_shared<Site>(site)).paint(moment, view, {}, image.canvas());
  return image;
}

// How much darker each place is than when nothing casts a shadow.
class Darkening {
 public:
  Darkening(Site site, Moment moment, const View& view, bool vectors = false)
      : view_(view), with_(picture(site, moment, vectors)) {
    for (SiteObject& object : site.objects) object.parts.front().overlaid = true;
    for (Placed& part : moment.meshes) part.overlaid = true;
    without_ = picture(site, moment, vectors);
  }

  /// In levels of red, which a low sun is richest in.
  [[nodiscard]] int at(const Vec3& place) const {
    const Vec2 pixel = pictured(view_, place).value();
    const auto red = [&](const Image& image) {
      return static_cast<int>(pixel_at(image, pixel) >> 16U & 255U);
    };
    return red(without_) - red(with_);
  }

 private:
  [[nodiscard]] Image picture(const Site& site, const Moment& moment, bool vectors) const {
    return vectors ? shown(drawn(site, view_, Style::shaded, moment), "png")
                   : shaded_pixels(site, moment, view_);
  }

  View view_;
  Image with_;
  Image without_;
};

// Nothing if the wire passes so near an edge that a filter may blur the answer.
std::optional<bool> is_blocked(const std::vector<Block>& blocks, const Wire& wire, double margin,
                               const Block* except) {
  const auto meets = [&](double grow) {
    return std::ranges::any_of(blocks, [&](const Block& block) {
      return &block != except && block.span_of(wire, grow).has_value();
    });
  };
  if (meets(-margin)) return true;
  return meets(margin) ? std::nullopt : std::optional(false);
}

struct Probe {
  Vec3 place = Vec3::Zero();
  const Block* on = nullptr;
};

// On the ground, or well inside a face that is turned both to the sun and to the eye.
std::optional<Probe> random_probe(Dice& dice, const std::vector<Block>& blocks, const Vec3& origin,
                                  const Vec3& sun, const Vec3& eye) {
  if (dice.between(0, 1) < 0.3) return Probe{origin + at_height(in_plan(dice.within(14)), 0)};
  const Block& block = blocks[dice.engine() % blocks.size()];
  const auto axis = static_cast<int>(dice.engine() % 3);
  const double side = block.to_world.linear().col(axis).dot(sun) > 0 ? 1 : -1;
  Vec3 own = dice.within(0.7).cwiseProduct(block.half);
  own[axis] = side * block.half[axis];
  const Vec3 place = block.to_world * own;
  const Vec3 normal = block.to_world.linear().col(axis) * side;
  if (normal.dot(sun) < 0.3 || normal.dot((eye - place).normalized()) < 0.4) return std::nullopt;
  return Probe{place, &block};
}

// The parameter is true for the vector renderer, and false for the rasteriser.
class SunShadows : public ::testing::TestWithParam<bool> {};

TEST_P(SunShadows, AgreeWithRaysCastAtEveryBlock) {
  const Vec3 origin(431'000, 5'412'000, 240);
  std::array<std::array<int, 2>, 2> tried{};  // By whether on a block, and whether dark.
  unsigned seed = 0;
  for (const double elevation : {8, 20, 35, 60, 90}) {
    SCOPED_TRACE(::testing::Message() << "seed " << ++seed);
    Dice dice(seed);
    const double bearing = dice.between(0, 360);
    const Vec3 sun = sun_direction(bearing, elevation);
    Site site = sunlit_site(sun, origin);
    Moment moment;
    std::vector<Block> blocks;
    for (int i = 0; i < 12; ++i) {
      const Mat3 turn =
          Eigen::AngleAxisd(dice.between(0, 3), dice.within(1).normalized()).toRotationMatrix();
      blocks.push_back(
          {placement(origin + Vec3(0, 0, 6) + dice.within(1).cwiseProduct(Vec3(7, 7, 3)), turn),
           Vec3::Constant(1.2) + dice.within(0.4)});
      Placed part = blocks.back().placed();
      part.of_site = i % 2 == 0;
      part.of_site ? moment.meshes.push_back(part) : stand_on(site, part);
    }
    const View view =
        view_from(origin + 32 * sun_direction(bearing + 50, 35), origin + Vec3(0, 0, 3));
    const Darkening darkening(site, moment, view, GetParam());
    for (int i = 0; i < 3000; ++i) {
      const auto probe = random_probe(dice, blocks, origin, sun, view.at);
      if (!probe || !pictured(view, probe->place)) continue;
      if (is_blocked(blocks, sight_line(view, probe->place), 0.2, probe->on) != false) continue;
      const auto dark =
          is_blocked(blocks, {probe->place, probe->place + 200 * sun}, 0.4, probe->on);
      if (!dark) continue;
      ++tried[probe->on != nullptr ? 1 : 0][*dark ? 1 : 0];
      const int levels = darkening.at(probe->place);
      ASSERT_TRUE(*dark ? levels > 15 : std::abs(levels) < 4)
          << levels << " levels darker at " << (probe->place - origin).transpose();
    }
  }
  for (const auto& counts : tried) EXPECT_GT(std::min(counts[0], counts[1]), 30);
}

TEST_P(SunShadows, APolesShadowEndsWhereTheSunsBearingAndElevationPutIt) {
  constexpr double height = 6;
  for (const auto& [bearing, elevation] : {std::pair(194.340, 39.888), {80, 10}, {300, 3}}) {
    SCOPED_TRACE(elevation);
    Site site = sunlit_site(sun_direction(bearing, elevation));
    stand_on(site, Block{placement({0, 0, height / 2}), {0.15, 0.15, height / 2}}.placed());
    const double length = height / std::tan(radians(elevation));
    const Vec3 away = -sun_direction(bearing, 0);
    const Vec3 tip = away * (length + 0.15);
    const View view{tip + Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, length / 20 + 1, {400, 400}};
    const Darkening darkening(site, {}, view, GetParam());
    EXPECT_GT(darkening.at(tip - away * length * 0.015), 3);
    EXPECT_LE(darkening.at(tip + away * length * 0.015), 1);
    EXPECT_LE(darkening.at(tip - away * length * 0.015 + away.cross(Vec3::UnitZ()) * 0.4), 1);
  }
}

// So low a sun gives level ground less than one level of light, so the shadow is read on a wall.
TEST_P(SunShadows, ASunOfOneDegreeThrowsAShadowOnAFarWall) {
  Site site = sunlit_site(sun_direction(270, 1));
  stand_on(site, Block{placement({-200.2, 0, 3}), {0.2, 0.2, 3}}.placed());
  stand_on(site, Block{placement({1, 0, 3}), {1, 4, 3}}.placed());
  const double tip = 6 - 200 * std::tan(radians(1));
  const Darkening darkening(site, {}, view_from({-8, 0, 2}, {0, 0, 2}), GetParam());
  EXPECT_GT(darkening.at({0, 0, tip - 0.1}), 10);
  EXPECT_LE(darkening.at({0, 0, tip + 0.1}), 1);
  EXPECT_LE(darkening.at({0, 0.35, tip - 0.1}), 1);
}

TEST_P(SunShadows, ARidgeShadesTheValleyFromItsFootToWhereTheRaysLand) {
  std::vector<Vec3> points;
  for (const double y : {-200, 200}) {
    for (const Vec2& section : {Vec2(-60, 0), Vec2(-20, 5), Vec2(-5, 0), Vec2(100, 0)})
      points.emplace_back(section.x(), y, section.y());
  }
  Site site = sunlit_site(sun_direction(270, 8));
  site.ground =
      Ground(make_tin(points, {{0, 1, 5}, {0, 5, 4}, {1, 2, 6}, {1, 6, 5}, {2, 3, 7}, {2, 7, 6}}));
  const View view{Vec3(10, 0, 50), pi / 2, -pi / 2, 0, 35, 40, {400, 100}};
  const Image image =
      GetParam() ? shown(drawn(site, view, Style::shaded), "png") : shaded_pixels(site, {}, view);
  const auto brightness = [&](double x) {
    return difference(pixel_at(image, pictured(view, {x, 0, 0}).value()), black);
  };
  const double edge = -20 + 5 / std::tan(radians(8));
  for (double x = -4.85; x < edge - 2; x += 0.1)
    ASSERT_LT(brightness(x), 0.88 * brightness(25)) << x;
  EXPECT_GT(brightness(edge + 2), 0.94 * brightness(25));
}

TEST_P(SunShadows, ABuildingShadesAVehicle) {
  Site site = sunlit_site(sun_direction(270, 30));
  stand_on(site, Block{placement({-8, 0, 5}), {2, 10, 5}}.placed());
  Placed car = Block{placement({0, 0, 1})}.placed();
  car.vehicle = 0;
  EXPECT_GT(Darkening(site, {{car}}, view_from({8, -8, 9}, {0, 0, 1}), GetParam()).at({0, 0, 2}),
            25);
}

INSTANTIATE_TEST_SUITE_P(Renderers, SunShadows, ::testing::Bool());

TEST(ShadowPages, NoLightLeaksInAtTheFootOfAKerb) {
  std::vector<Vec3> points;
  for (const double y : {-20, 20}) {
    for (const Vec2& section :
         {Vec2(-9, 0.15), Vec2(-0.2, 0.15), Vec2(-0.05, 0.15), Vec2(0, 0), Vec2(9, 0)})
      points.emplace_back(section.x(), y, section.y());
  }
  std::vector<Triangle> triangles;
  for (std::uint32_t i = 0; i < 4; ++i) {
    triangles.push_back({i, i + 1, i + 6});
    triangles.push_back({i, i + 6, i + 5});
  }
  Site site = sunlit_site(sun_direction(250, 20));
  site.ground = Ground(make_tin(points, triangles));
  const View view{Vec3(0, 0, 5), pi / 2, -pi / 2, 0, 35, 2, {400, 200}};
  const Image image = shaded_pixels(site, {}, view);
  const auto brightness = [&](double x, double y) {
    return difference(pixel_at(image, pictured(view, {x, y, 0}).value()), black);
  };
  ASSERT_LT(brightness(0.15, 0), 0.85 * brightness(0.8, 0));
  for (int step = -80; step <= 80; ++step)
    ASSERT_LT(brightness(0.008, step * 0.005), 1.04 * brightness(0.15, step * 0.005)) << step;
}

TEST(ShadowPages, AShadowHasNoSpecksAlongTheBottomOfADitch) {
  std::vector<Vec3> points;
  for (const double y : {-20, 20}) {
    for (const Vec2& section : {Vec2(-9, 9), Vec2(0, 0), Vec2(9, 9)})
      points.emplace_back(section.x(), y, section.y());
  }
  Site site = sunlit_site(sun_direction(180, 80));
  site.ground = Ground(make_tin(points, {{0, 1, 4}, {0, 4, 3}, {1, 2, 5}, {1, 5, 4}}));
  Placed roof = Block{placement({0, 0, 12}), {8, 8, 0.1}}.placed();
  roof.vehicle = 0;
  roof.opacity = 0.9F;  // So that no tile is known to be all dark.
  const View view{Vec3(0, 0, 5), 1.5, -pi / 2, 0, 35, {}, {320, 180}};
  const Image shaded = shaded_pixels(site, {{roof}}, view);
  const Image sunlit = shaded_pixels(site, {}, view);
  for (int y = 0; y < view.size.height; ++y) {
    for (int x = 0; x < view.size.width; ++x)
      ASSERT_LT(difference(shaded.row(y)[x], black), 0.92 * difference(sunlit.row(y)[x], black))
          << x << ", " << y;
  }
}

TEST(ShadowPages, AThinPolesShadowFadesWithoutBreaking) {
  Site site = sunlit_site(sun_direction(270, 45));
  const Mat3 lean = Eigen::AngleAxisd(0.1, Vec3::UnitX()).toRotationMatrix();
  stand_on(site, Block{placement({0, 0, 10}, lean), {0.04, 0.04, 9}}.placed());
  const Darkening darkening(site, {}, {Vec3(10, 0, 50), pi / 2, -pi / 2, 0, 35, 40, {400, 100}});
  for (double x = 3; x < 17; x += 0.1) {
    int total = 0;
    for (double y = -1.45; y < 1.5; y += 0.1) total += darkening.at({x, y, 0});
    ASSERT_GT(total, 15) << x;
  }
}

TEST(ShadowPages, AVehiclesShadowKeepsItsEdgeAsItMoves) {
  const Site site = sunlit_site(sun_direction(230, 40));
  const auto seen_from_above = [&](const Vec3& place) {
    Placed car = Block{placement(place + Vec3(0, 0, 5),
                                 Eigen::AngleAxisd(0.3, Vec3::UnitZ()).toRotationMatrix())}
                     .placed();
    car.vehicle = 0;
    return Darkening(site, {{car}},
                     {place + Vec3(4.5, 4, 50), pi / 2, -pi / 2, 0, 35, 6, {300, 300}});
  };
  const Vec3 step(0.0137, 0.0061, 0);
  const Darkening before = seen_from_above(Vec3::Zero());
  const Darkening after = seen_from_above(step);
  int on_edge = 0;
  for (double x = 2.01; x < 7; x += 0.02) {
    for (double y = 1.51; y < 6.5; y += 0.02) {
      const int levels = before.at({x, y, 0});
      on_edge += levels > 15 && levels < 50 ? 1 : 0;
      ASSERT_NEAR(after.at(Vec3(x, y, 0) + step), levels, 3);
    }
  }
  EXPECT_GT(on_edge, 200);
}

TEST(ShadowPages, LightComesThroughTheHolesOfACutOutTexture) {
  Image halves({2, 1}, 0xffffffff);
  halves.canvas().row(0)[1] = 0;
  Mesh mesh;
  mesh.add_face({{-2, -2, 5}, {2, -2, 5}, {2, 2, 5}, {-2, 2, 5}}, {white, Finish::matte, 0});
  mesh.textures = {std::make_shared<Texture>(make_texture(halves, {}, 0.5F))};
  for (const Triangle& triangle : mesh.triangles) {
    auto& coordinates = mesh.texture_coordinates.emplace_back();
    for (std::size_t i = 0; i < 3; ++i)
      coordinates[i] = (in_plan(mesh.points[triangle[i]]) / 4 + Vec2(0.5, 0.5)).cast<float>();
  }
  Site site = sunlit_site(sun_direction(180, 45));
  stand_on(site, {std::make_shared<Mesh>(finish_mesh(mesh))});
  const Darkening darkening(site, {}, {Vec3(0, 5, 50), pi / 2, -pi / 2, 0, 35, 8, {200, 200}});
  EXPECT_GT(darkening.at({-0.3, 5, 0}), 30);
  EXPECT_LE(darkening.at({0.3, 5, 0}), 1);
}

TEST(ShadowPages, AreDroppedToKeepWithinTheirMemoryAndComeBackTheSame) {
  Site site = sunlit_site(sun_direction(200, 50));
  stand_on(site, Block{placement({0, 0, 5}), {20, 20, 5}}.placed());
  constexpr std::size_t most_bytes = 2 << 20;
  const raster::SiteShadows shadows(site, most_bytes);
  const auto first = shadows.page({0, 0, 0});
  ASSERT_FALSE(first->empty());
  for (int i = 1; i < 64; ++i) EXPECT_FALSE(shadows.page({0, i % 8 - 8, i / 8 - 4})->empty());
  EXPECT_LT(shadows.bytes_held(), most_bytes * 9 / 8);
  const auto again = shadows.page({0, 0, 0});
  EXPECT_NE(again, first);
  EXPECT_EQ(again->texels, first->texels);
}

TEST(ContactShading, GroundsVehiclesAndWallsUnderAnOvercastSkyWhichCastsNoShadow) {
  Site site = sunlit_site(sun_direction(180, 30));
  site.light.sky = Sky::overcast;
  stand_on(site, Block{placement({-5, 0, 2}), {1, 3, 2}}.placed());
  Placed car = Block{placement({3, 0, 0.75}), {2.2, 0.9, 0.75}}.placed();
  car.vehicle = 0;
  const View view{Vec3(0, 0, 50), pi / 2, -pi / 2, 0, 35, 16, {400, 400}};
  const Darkening darkening(site, {{car}}, view);
  EXPECT_GT(darkening.at({-3.9, 0, 0}), 20);
  EXPECT_GT(darkening.at({-3.9, 0, 0}), darkening.at({-3.5, 0, 0}) + 5);
  EXPECT_GT(darkening.at({3, 1, 0}), 15);
  for (const Vec3& clear :
       {Vec3(-2.5, 0, 0), Vec3(-5, 5, 0), Vec3(3, 2.5, 0), Vec3(3, 0, 1.5), Vec3(-5, 0, 4)})
    EXPECT_NEAR(darkening.at(clear), 0, 2) << clear.transpose();
}

}  // namespace
}  // namespace crashreel::testing
