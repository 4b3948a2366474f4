#include <gtest/gtest.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <tuple>

#include "brute_force.hpp"
#include "build_site.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/spec.hpp"
#include "support.hpp"

namespace crashreel::testing {
namespace {

// A lamp has its own colour from every side, so a pixel tells which block is in front. No part
// of it is black, which the faintest haze would lighten by many levels.
Material lamp_number(unsigned number) {
  return {rgb(0x606060 + (number & 1U) * 0x900000 + (number & 2U) * 0x4800 + (number & 4U) * 0x24),
          Finish::lamp};
}

const Block* first_block(const Wire& ray, const std::vector<Block>& blocks) {
  const Block* first = nullptr;
  double nearest = 1;
  for (const Block& block : blocks) {
    const auto span = block.span_of(ray, 0);
    if (span && span->x() < nearest) std::tie(first, nearest) = std::pair(&block, span->x());
  }
  return first;
}

TEST(ShadedVectors, InterpenetratingBlocksAgreeWithRayCasting) {
  for (unsigned seed = 1; seed <= 4; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    const View view = view_from({-11, 0, 0}, Vec3::Zero());
    std::vector<Block> blocks;
    Moment moment;
    for (unsigned i = 0; i < 7; ++i) {
      blocks.push_back(dice.block());
      blocks.back().material = lamp_number(i);
      moment.meshes.push_back(blocks.back().placed());
      moment.meshes.back().vehicle = static_cast<int>(i % seed);
    }
    const Image image = shown(drawn(bare_site(), view, Style::shaded, moment), "png");
    const auto block_at = [&](double x, double y) {
      const double scale = 400 * view.focal_mm / 36;
      return first_block({view.at, view.at + 30 * Vec3(1, (200 - x) / scale, (150 - y) / scale)},
                         blocks);
    };
    int checked = 0;
    int wrong = 0;
    for (int y = 2; y < 298; y += 5) {
      for (int x = 2; x < 398; x += 5) {
        const Block* block = block_at(x, y);
        if (block == nullptr || block != block_at(x + 1, y) || block != block_at(x, y + 1) ||
            block != block_at(x + 1, y + 1)) {
          continue;
        }
        ++checked;
        wrong += difference(image.row(y)[x], block->material.color) > 12 ? 1 : 0;
      }
    }
    ASSERT_GT(checked, 500);
    EXPECT_LE(wrong, checked / 400);
  }
}

Ground ground_of(int side, double spacing, const std::function<double(double, double)>& height) {
  std::vector<Vec3> points;
  for (int row = -side / 2; row <= side / 2; ++row) {
    for (int column = -side / 2; column <= side / 2; ++column) {
      points.emplace_back(column * spacing, row * spacing, height(column * spacing, row * spacing));
    }
  }
  return Ground(delaunay(std::move(points)));
}

Site ridge_with_road() {
  Site site{.ground = ground_of(20, 4, [](double x, double) { return 2 * std::exp(-x * x / 40); })};
  build_site(site, {.roads = {{.path = {{-60, -2}, {60, 3}}}}});
  return site;
}

TEST(ShadedVectors, ACrestHidesWhatIsBehindItAndLongGroundStaysUnderWhatIsOnIt) {
  const Block far{placement({14, 0, 2}), {1, 1, 2}, lamp_number(1)};
  const Block near{placement({-18, 3, 0.3}), {1, 1, 0.3}, lamp_number(4)};
  const View view = view_from({-30, 0, 2}, {0, 0, 1}, 50);
  const Drawing drawing =
      drawn(ridge_with_road(), view, Style::shaded, {{far.placed(), near.placed()}});
  for (const char* format : {"png", "svg", "pdf"}) {
    const Image image = shown(drawing, format);
    const auto apart = [&](const Vec3& point, const Block& block) {
      return difference(pixel_at(image, *pictured(view, point)), block.material.color);
    };
    EXPECT_LT(apart({13, 0.5, 2.2}, far), 12) << format;
    EXPECT_GT(apart({13, 0.5, 1.8}, far), 60) << format;
    EXPECT_LT(apart({-19, 3, 0.05}, near), 12) << format;
  }
}

TEST(ShadedVectors, LookLikeTheRasterPicture) {
  Site site = ridge_with_road();
  build_site(site, {.solids = {{.outline = {{{-14, 6}}, {{-8, 6}}, {{-8, 11}}, {{-14, 11}}}}},
                    .props = {{.kind = PropKind::tree, .at = {{-10, -7}}}}});
  const Studio studio(std::make_shared<Site>(site));
  View view = view_from({-32, -9, 5}, {-8, 0, 3}, 30);
  view.tilt = 0.2;
  Image raster(view.size);
  studio.paint({}, view, {}, raster.canvas());
  EXPECT_GT(psnr(shown(studio.draw({}, view, {}), "png"), raster), 31);
}

// Dark and uneven ground under a bright sky: any crack shows as a pixel brighter than the ground.
TEST(ShadedVectors, ViewersShowNoCracks) {
  Dice dice(5);
  Site site{.ground = ground_of(24, 1, [&](double, double) { return dice.between(0, 0.4); }),
            .ground_color = rgb(0x303030)};
  Moment moment;
  for (int i = 0; i < 8; ++i) {
    Block block = dice.block();
    block.material = {rgb(0x202020 + 0x080808 * static_cast<unsigned>(i % 3))};
    moment.meshes.push_back(block.placed());
  }
  const Drawing drawing = drawn(site, view_from({4, 3, 12}, Vec3::Zero()), Style::shaded, moment);
  for (const char* format : {"png", "svg", "pdf"}) {
    int brightest = 0;
    for (const Pixel pixel : shown(drawing, format).pixels) {
      brightest = std::max(brightest, difference(pixel, black));
    }
    EXPECT_LT(brightest, 72) << format;
  }
}

TEST(ShadedVectors, ATextureKeepsItsPatternWithinOneFace) {
  constexpr std::array inks{0xffe06060U, 0xff60e060U, 0xff6060e0U};
  const auto ink_at = [&](int x, int y) { return inks[static_cast<std::size_t>(x + 2 * y) % 3]; };
  Image chequers({64, 64});
  for (int y = 0; y < 64; ++y) {
    for (int x = 0; x < 64; ++x) chequers.canvas().row(y)[x] = ink_at(x / 8, y / 8);
  }
  Mesh wall;
  wall.add_face({{0, 2, -2}, {0, -2, -2}, {0, -2, 2}, {0, 2, 2}}, {white, Finish::lamp, 0});
  wall.textures = {std::make_shared<Texture>(make_texture(chequers))};
  for (const Triangle& triangle : wall.triangles) {
    auto& coordinates = wall.texture_coordinates.emplace_back();
    for (std::size_t i = 0; i < 3; ++i)
      coordinates[i] = (wall.points[triangle[i]].tail<2>() / 4 + Vec2(0.5, 0.5)).cast<float>();
  }
  const View view = view_from({-7, 4, 1}, Vec3::Zero());
  const Drawing drawing =
      drawn(bare_site(), view, Style::shaded, {{{std::make_shared<Mesh>(finish_mesh(wall))}}});
  EXPECT_TRUE(std::ranges::none_of(
      drawing.marks, [](const Mark& mark) { return std::holds_alternative<Bitmap>(mark); }));
  const Image image = shown(drawing, "pdf");
  for (int y = 0; y < 8; ++y) {
    for (int x = 0; x < 8; ++x) {
      const Vec2 place = *pictured(view, {0, 0.5 * x - 1.75, 0.5 * y - 1.75});
      EXPECT_LT(difference(pixel_at(image, place), color_of_texel(ink_at(x, y))), 16) << x << y;
    }
  }
}

TEST(ShadedVectors, HiddenThingsAreLeftOut) {
  const View view = view_from({-9, 0, 0}, Vec3::Zero());
  const Placed wall = Block{.half = {0.1, 2, 2}}.placed();
  const Site site{.ground_shown = false, .objects = {{.parts = {wall}}}};
  const Moment behind{{Block{placement({4, 0, 0})}.placed()}};
  EXPECT_EQ(encode_svg(drawn(site, view, Style::shaded, behind)),
            encode_svg(drawn(site, view, Style::shaded)));
}

TEST(ShadedVectors, AVehicleShadesTheRoofThatItIsOver) {
  const Block building{placement({0, 0, 3}), {6, 6, 3}};
  Site site{.objects = {{.parts = {building.placed()}, .bounds = building.placed().bounds()}}};
  Placed flying = Block{placement({0, 0, 10}), {1, 1, 0.1}}.placed();
  flying.vehicle = 0;
  const View view = view_from({14, 10, 14}, {0, 0, 6});
  const Image image = shown(drawn(site, view, Style::shaded, {{flying}}), "png");
  const auto brightness = [&](const Vec3& at) {
    return difference(pixel_at(image, *pictured(view, at)), black);
  };
  const Vec3 shadow = Vec3(0, 0, 10) - Light{}.sun.cast<double>() * 4 / Light{}.sun.z();
  EXPECT_LT(brightness(shadow), 0.7 * brightness(shadow + Vec3(1.5, 0, 0)));
}

TEST(ShadedVectors, OnlyAnAerialImageIsABitmap) {
  const Moment moment{{Block{placement({0, 0, 1}), Vec3::Ones(), lamp_number(1)}.placed()}};
  const View view = view_from({-12, 0, 8}, Vec3::Zero());
  const auto bitmaps = [](const Drawing& drawing) {
    return std::ranges::count_if(
        drawing.marks, [](const Mark& mark) { return std::holds_alternative<Bitmap>(mark); });
  };
  EXPECT_EQ(bitmaps(drawn({}, view, Style::shaded, moment)), 0);

  const Eigen::Affine2d to_pixels(Eigen::Translation2d(32, 32));
  const Site site{
      .aerial = std::make_shared<AerialImage>(AerialImage{Image({64, 64}, 0xff2040c0), to_pixels})};
  const Drawing drawing = drawn(site, view, Style::shaded, moment);
  EXPECT_EQ(bitmaps(drawing), 1);
  const Image image = shown(drawing, "svg");
  EXPECT_LT(difference(pixel_at(image, *pictured(view, {-3, -3, 0})), rgb(0x2040c0)), 8);
  EXPECT_LT(difference(pixel_at(image, *pictured(view, {0, 0, 2})), lamp_number(1).color), 8);
}

TEST(ShadedVectors, AGhostShowsWhatIsBehindIt) {
  const Block solid{placement({4, 0, 0}), Vec3::Ones(), lamp_number(1)};
  Placed ghost = Block{.material = lamp_number(4)}.placed();
  ghost.opacity = 0.5F;
  const Moment moment{{ghost, solid.placed()}};
  const Image image =
      shown(drawn(bare_site(), view_from({-9, 0, 0}, Vec3::Zero()), Style::shaded, moment), "png");
  EXPECT_LT(difference(image.row(150)[200], mix(lamp_number(1).color, lamp_number(4).color, 0.5F)),
            5);
}

TEST(ShadedVectors, SimplifiedGroundLooksLikeTheRasterPicture) {
  Site site{.ground = ground_of(160, 0.5, [](double x, double y) {
              return 2 * std::sin(x / 7) * std::cos(y / 9);
            })};
  build_site(site, {.roads = {{.path = {{-39, -2}, {39, 3}}}}});
  const Studio studio(std::make_shared<Site>(site));
  const View view = view_from({-60, -30, 12}, Vec3::Zero());
  Image raster(view.size);
  studio.paint({}, view, {}, raster.canvas());
  EXPECT_GT(psnr(shown(studio.draw({}, view, {}), "png"), raster), 31);
}

TEST(ShadedVectors, RoughGroundGivesASmallFile) {
  Dice dice(3);
  const Site site{.ground =
                      ground_of(200, 0.5, [&](double, double) { return dice.between(0, 0.5); })};
  const View view = view_from({0, -20, 70}, Vec3::Zero(), 35, {1920, 1080});
  EXPECT_LT(encode_svg(drawn(site, view, Style::shaded)).size(), 1'000'000U);
}

}  // namespace
}  // namespace crashreel::testing
