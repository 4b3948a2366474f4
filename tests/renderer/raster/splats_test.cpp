#include <gtest/gtest.h>
#include <hwy/targets.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <random>

#include "crashreel/renderer/clouds/ground_photo.hpp"
#include "crashreel/renderer/clouds/scan_from_above.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel {
namespace {

constexpr std::uint32_t scan_red = 0xc00000;
constexpr std::uint32_t scan_green = 0x00c000;

// Points on parallelograms, given by a corner and two sides.
struct MadeScan {
  std::vector<CloudPoint> points{};
  std::mt19937 random{11};

  double chance() { return static_cast<double>(random()) / 0x1p32; }

  void scatter(const Vec3& corner, const Vec3& first, const Vec3& second, double spacing,
               const std::function<std::uint32_t(const Vec3&)>& color) {
    for (auto left = std::lround(first.cross(second).norm() / spacing / spacing); left > 0;
         --left) {
      const double u = chance();
      const double v = chance();
      const auto along = [&](int axis) {
        return corner.data()[axis] + u * first.data()[axis] + v * second.data()[axis];
      };
      const Vec3 place(along(0), along(1), along(2));
      points.push_back({place, color(place)});
    }
  }
  void scatter(const Vec3& corner, const Vec3& first, const Vec3& second, double spacing,
               std::uint32_t color) {
    scatter(corner, first, second, spacing, [&](const Vec3&) { return color; });
  }
  void line(const Vec3& from, const Vec3& run, double spacing, std::uint32_t color) {
    const auto count = static_cast<int>(run.norm() / spacing);
    for (int i = 0; i <= count; ++i) points.push_back({from + run * i / count, color});
  }

  [[nodiscard]] std::shared_ptr<Site> site(const Vec3& origin = Vec3::Zero()) const {
    std::vector<CloudPoint> moved = points;
    if (!origin.isZero()) {
      for (CloudPoint& point : moved) point.place += origin;
    }
    CloudBuilder builder;
    builder.add(moved);
    auto made = std::make_shared<Site>();
    made->ground = Ground(origin);
    made->ground_color = rgb(0x0000ff);  // So blue is the sky, or ground that was not scanned.
    made->ground_surface = SurfaceKind::plain;
    made->clouds = {builder.finish()};
    return made;
  }
};

View level_view(const Vec3& at = {0, 0, 1.4}, double azimuth = 0) {
  return {at, azimuth, 0, 0, 28, {}, {480, 270}};
}

Image picture_of(const Studio& studio, const View& view, const Moment& moment = {},
                 const Treatment& treatment = {}) {
  Image image(view.size, 0xff808080);
  studio.paint(moment, view, treatment, image.canvas());
  return image;
}

int red_of(Pixel pixel) { return static_cast<int>(pixel >> 16U & 255U); }
int green_of(Pixel pixel) { return static_cast<int>(pixel >> 8U & 255U); }
int blue_of(Pixel pixel) { return static_cast<int>(pixel & 255U); }

Pixel pixel_showing(const Image& image, const View& view, const Vec3& place) {
  const Projection projection(view);
  const Vec2 at = projection.to_picture(projection.to_camera(place));
  return image.row(static_cast<int>(at.y()))[static_cast<int>(at.x())];
}

using Triple = std::array<double, 3>;

// Visits each pixel of a level view with the place where its ray meets a plane ahead of the eye.
template <class Visit>
void for_each_on_plane(const Image& image, const View& view, std::size_t axis, double coordinate,
                       const Visit& visit) {
  const Triple eye{view.at.x(), view.at.y(), view.at.z()};
  const double focal = image.size.width * view.focal_mm / 36;
  const double cosine = std::cos(view.azimuth);
  const double sine = std::sin(view.azimuth);
  for (int y = 0; y < image.size.height; ++y) {
    for (int x = 0; x < image.size.width; ++x) {
      const double right = (x + 0.5 - image.size.width / 2.0) / focal;
      const Triple ray{cosine + right * sine, sine - right * cosine,
                       (image.size.height / 2.0 - y - 0.5) / focal};
      const double along = (coordinate - eye[axis]) / ray[axis];
      if (along > 0)
        visit(image.row(y)[x],
              Triple{eye[0] + along * ray[0], eye[1] + along * ray[1], eye[2] + along * ray[2]});
    }
  }
}

// Within a rectangle that is flat along `axis`.
int blue_pixels_in(const Image& image, const View& view, std::size_t axis, const Triple& low,
                   const Triple& high) {
  int seen = 0;
  int blue = 0;
  for_each_on_plane(image, view, axis, low[axis], [&](Pixel pixel, const Triple& place) {
    for (const std::size_t other : {(axis + 1) % 3, (axis + 2) % 3}) {
      if (place[other] < low[other] || place[other] > high[other]) return;
    }
    ++seen;
    blue += blue_of(pixel) > 80 ? 1 : 0;
  });
  EXPECT_GT(seen, 2000);
  return blue;
}

Placed green_panel(double x, float opacity = 1) {
  Mesh mesh;
  mesh.add_face(std::vector<Vec3>{{x, 3, 0.5}, {x, -3, 0.5}, {x, -3, 2.5}, {x, 3, 2.5}},
                {rgb(0x00ff00), Finish::lamp});
  return {.mesh = std::make_shared<Mesh>(finish_mesh(mesh)), .opacity = opacity, .vehicle = 0};
}

TEST(Splats, NoSkyShowsThroughTheRoadOrAHouseFront) {
  for (const double spacing : {0.045, 0.06, 0.08, 0.3}) {
    MadeScan scan;
    scan.scatter({0, -3, 0}, {24, 0, 0}, {0, 6, 0}, spacing, scan_green);
    scan.scatter({0, 3, 0}, {24, 0, 0}, {0, 0, 5}, spacing, scan_red);
    const Studio studio(scan.site());
    const double edge = 3 * spacing;
    for (const Quality quality : {Quality::draft, Quality::standard}) {
      const View view = level_view({0, 0, 1.4}, 0.3);
      const Image image = picture_of(studio, view, {}, {.quality = quality});
      EXPECT_EQ(blue_pixels_in(image, view, 1, {1, 3, 0}, {22, 3, 5 - edge}), 0) << spacing;
      EXPECT_EQ(blue_pixels_in(image, view, 2, {1, edge - 2.8, 0}, {20, 3, 0}), 0) << spacing;
    }
  }
}

TEST(Splats, CloseTheGapsBetweenScanLinesAndWhereDensityFallsAHundredfold) {
  for (const double gap : {0.05, 0.08, 0.11, 0.15}) {
    MadeScan scan;
    for (int i = 0; i * gap < 3; ++i) scan.line({5, i * gap - 3, 0}, {0, 0.2, 3}, 0.01, scan_red);
    for (int i = 0; i < 10; ++i)
      scan.scatter({5, 0.3 * i, 0}, {0, 0.3, 0}, {0, 0, 3}, 0.015 * std::pow(1.3, i), scan_red);
    const Image image = picture_of(Studio(scan.site()), level_view());
    EXPECT_EQ(blue_pixels_in(image, level_view(), 0, {5, -2.6, 0.2}, {5, 2.6, 2.7}), 0) << gap;
  }
}

TEST(Splats, LeaveWiresThinAndStrayPointsSmall) {
  MadeScan scan;
  for (const double z : {2.0, 2.6, 3.2}) scan.line({6, -3, z}, {0, 6, 0}, 0.03, 0);
  scan.points.push_back({{6, 0, 1.6}, 0});
  const View view = level_view();
  const Image image = picture_of(Studio(scan.site()), view);
  const Image bare = picture_of(Studio(MadeScan{}.site()), view);
  double covered = 0;
  for (int y = 0; y < 133; ++y) {
    for (int x = 140; x < 340; ++x)
      covered += 1 - 1.0 * blue_of(image.row(y)[x]) / blue_of(bare.row(y)[x]);
  }
  const double width = covered / 200 / 3 / Projection(view).pixels_per_metre(6);
  EXPECT_GT(width, 0.005);
  EXPECT_LT(width, 0.025);
}

TEST(Splats, DrawPointsScatteredOverARoadAsDots) {
  for (const int strays : {15, 40, 120}) {
    MadeScan scan;
    scan.scatter({0, -4, 0}, {28, 0, 0}, {0, 8, 0}, 0.1, scan_green);
    for (int i = 0; i < strays; ++i) {
      scan.points.push_back(
          {{3 + 25 * scan.chance(), 4 * scan.chance() - 2, 0.5 + 1.5 * scan.chance()}, scan_red});
    }
    const Image image = picture_of(Studio(scan.site()), level_view());
    int covered = 0;
    for (int y = 0; y < image.size.height; ++y) {
      for (int x = 0; x < image.size.width; ++x)
        covered += red_of(image.row(y)[x]) > green_of(image.row(y)[x]) + 60 ? 1 : 0;
    }
    // A dot of 3 cm covers 11 pixels at 3 m, and one at 10 m.
    EXPECT_LT(covered, 5 * strays) << strays;
  }
}

TEST(Splats, LeaveTheGapsInARailFenceAndBetweenSparseWires) {
  for (const auto& [gap, spacing] : {std::pair(0.3, 0.02), {0.3, 0.05}, {0.5, 0.1}, {0.5, 0.4}}) {
    MadeScan scan;
    const double lowest = spacing > 0.2 ? 6 : 1.6;
    for (int i = 0; i < 3; ++i)
      scan.line({6, -10, lowest + i * gap}, {0, 20, 0}, spacing, scan_red);
    const View view = level_view({0, 0, lowest});
    const Image image = picture_of(Studio(scan.site()), view);
    for (int step = -20; step <= 20; ++step) {
      for (const double between : {0.5, 1.5})
        ASSERT_GT(blue_of(pixel_showing(image, view, {6, 0.1 * step, lowest + between * gap})), 180)
            << gap << " " << spacing;
    }
  }
}

TEST(Splats, ShowEachPointOfAVerySparseScanAsADotThatHidesLittle) {
  MadeScan scan;
  for (int i = 0; i < 400; ++i) {
    const Vec2 place = 30 * Vec2(i % 20 + scan.chance() / 2, std::floor(i / 20.0) - 10);
    scan.points.push_back({at_height(place, i % 3 == 0 ? 8 : 0), scan_red});
  }
  const Studio studio(scan.site());
  const View above{{-350, 0, 700}, 0, radians(-48), 0, 28, {}, {960, 540}};
  const Image image = picture_of(studio, above);
  for (const CloudPoint& point : scan.points)
    ASSERT_GT(red_of(pixel_showing(image, above, point.place)), 150) << point.place.transpose();

  // From 3 m below one point, against the sky.
  View near = level_view(scan.points[219].place - Vec3(0, 0, 3));
  near.elevation = radians(89);
  const auto red = std::ranges::count_if(picture_of(studio, near).pixels, [](Pixel pixel) {
    return red_of(pixel) > blue_of(pixel) + 60;
  });
  EXPECT_GT(red, 5);
  EXPECT_LT(red, 30);
}

TEST(Splats, DoNotSwellATreeOrOpenARoofThatWasScannedFromTheAir) {
  MadeScan scan;
  const Vec3 crown(40, 12, 9);
  while (scan.points.size() < 400) {
    const Vec3 offset = Vec3::NullaryExpr([&] { return 10 * scan.chance() - 5; });
    if (offset.norm() < 5) scan.points.push_back({crown + offset, scan_green});
  }
  scan.scatter({40, -20, 4}, {0, 16, 0}, {0, 0, 10}, 0.8, scan_red);
  const View view = level_view({0, 0, 9});
  const Image image = picture_of(Studio(scan.site()), view);
  EXPECT_EQ(blue_pixels_in(image, view, 0, {40, -19, 5}, {40, -5, 13}), 0);
  int inside = 0;
  int covered = 0;
  for_each_on_plane(image, view, 0, 40, [&](Pixel pixel, const Triple& place) {
    const double distance = std::hypot(place[1] - crown.y(), place[2] - crown.z());
    const bool green = green_of(pixel) > blue_of(pixel) + 80;
    ASSERT_FALSE(green && distance > 6) << distance;
    inside += distance < 4 ? 1 : 0;
    covered += distance < 4 && green ? 1 : 0;
  });
  EXPECT_GT(covered, 0.75 * inside);
}

TEST(Splats, HideAndAreHiddenAsRaysFind) {
  // Panels of points stand before and behind a solid one, at x = 8.
  const std::vector<std::pair<Triple, Triple>> panels{{{6, -2, 0.3}, {6, -0.8, 3}},
                                                      {{7.8, 1.5, 1}, {7.8, 2.5, 3}},
                                                      {{8.2, -1, 1}, {8.2, 1.8, 3.5}}};
  MadeScan scan;
  for (const auto& [low, high] : panels)
    scan.scatter({low[0], low[1], low[2]}, {0, high[1] - low[1], 0}, {0, 0, high[2] - low[2]}, 0.02,
                 scan_red);
  const Studio studio(scan.site());
  const View view = level_view({0, 0.5, 1.4}, -0.1);
  for (const bool over_backdrop : {false, true}) {
    const Image image =
        picture_of(studio, view, {{green_panel(8)}}, {.over_backdrop = over_backdrop});
    std::array<int, 2> checked{};
    int wrong = 0;
    for_each_on_plane(image, view, 0, 8, [&](Pixel pixel, const Triple& place) {
      if (std::abs(place[1]) > 2.9 || std::abs(place[2] - 1.5) > 0.9) return;
      double inside = -1;
      for (const auto& [low, high] : std::span(panels).first(2)) {
        const double y = 0.5 + (place[1] - 0.5) * low[0] / 8;
        const double z = 1.4 + (place[2] - 1.4) * low[0] / 8;
        inside = std::max(inside, std::min({y - low[1], high[1] - y, z - low[2], high[2] - z}));
      }
      if (std::abs(inside) < 0.08) return;
      ++checked.at(inside > 0 ? 1 : 0);
      wrong += (green_of(pixel) > 200) != (inside < 0) ? 1 : 0;
      wrong += inside > 0 && std::abs(red_of(pixel) - (over_backdrop ? 128 : 192)) > 25 ? 1 : 0;
    });
    EXPECT_EQ(wrong, 0);
    EXPECT_GT(std::min(checked[0], checked[1]), 5000);
  }
  // A ghost shows the points behind it.
  const Pixel through =
      pixel_showing(picture_of(studio, view, {{green_panel(8, 0.5F)}}), view, {8.2, 0, 2});
  EXPECT_GT(std::min(red_of(through), green_of(through)), 80);
}

TEST(Splats, AMirrorLeavesOutWhatIsBehindItsGlass) {
  MadeScan scan;
  scan.scatter({3, -1, 0.5}, {0, 2, 0}, {0, 0, 2}, 0.05, scan_green);
  scan.scatter({6, -1, 0.5}, {0, 2, 0}, {0, 0, 2}, 0.05, scan_red);
  const Studio studio(scan.site());
  View view = level_view();
  EXPECT_GT(green_of(pixel_showing(picture_of(studio, view), view, {6, 0, 1.5})), 150);
  view.near_plane = Eigen::Hyperplane<double, 3>(Vec3::UnitX(), Vec3(4, 0, 0));
  EXPECT_GT(red_of(pixel_showing(picture_of(studio, view), view, {6, 0, 1.5})), 150);
}

MadeScan speckled_scan() {
  MadeScan scan;
  const auto speckle = [&](const Vec3&) { return scan.chance() < 0.5 ? 0xffffffU : 0U; };
  scan.scatter({10, -2, 0}, {1, 4, 0}, {0, 0, 3}, 0.015, speckle);
  scan.scatter({6, -2, 0}, {4, 0, 0}, {0, 4, 0}, 0.02, speckle);
  return scan;
}

TEST(Splats, AreTheSameBytesOnAnyCoresAndInstructionSetAndFromAFixedCamerasCache) {
  const auto site = speckled_scan().site({500'000, 6'000'000, 80});
  const View view = level_view({500'004, 6'000'000, 81.4}, 0.1);
  const Studio studio(site);
  const Image usual = picture_of(studio, view);
  for (int again = 0; again < 3; ++again)
    EXPECT_TRUE(picture_of(studio, view).pixels == usual.pixels);
  for (const std::int64_t target : hwy::SupportedAndGeneratedTargets()) {
    hwy::SetSupportedTargetsForTest(target);
    tbb::task_arena(1).execute([&] {
      EXPECT_TRUE(picture_of(Studio(site), view).pixels == usual.pixels) << hwy::TargetName(target);
    });
  }
  hwy::SetSupportedTargetsForTest(0);
}

// Each point is black or white at random, so one point to a pixel would flicker by 128 levels.
TEST(Splats, DoNotSparkleInASlowPanOrApproach) {
  const Studio studio(speckled_scan().site());
  const auto at_step = [&](int step) {
    const View view = level_view({-20 + 0.5 * step, 0, 1.4}, 0.0004 * step);
    const Image image = picture_of(studio, view);
    std::vector<int> levels;
    for (int y = -10; y <= 10; ++y) {
      for (int z = 5; z <= 25; ++z)
        levels.push_back(
            green_of(pixel_showing(image, view, {10.5 + y / 40.0, y / 10.0, z / 10.0})));
    }
    return levels;
  };
  std::vector<int> before = at_step(0);
  for (int step = 1; step < 30; ++step) {
    const std::vector<int> now = at_step(step);
    double change = 0;
    for (std::size_t i = 0; i < now.size(); ++i) change += std::abs(now[i] - before[i]);
    EXPECT_LT(change / static_cast<double>(now.size()), 128 / 8) << step;
    EXPECT_GT(std::ranges::min(now), 50) << step;
    EXPECT_LT(std::ranges::max(now), 205) << step;
    before = now;
  }
}

TEST(ScannedGround, KeepsALaneLineSharpAndDoesNotSpreadBeyondItsPoints) {
  MadeScan scan;
  scan.scatter({2, -1, 0}, {28, 0, 0}, {0, 2, 0}, 0.025,
               [](const Vec3& place) { return std::abs(place.y()) < 0.06 ? 0xffff00U : 0U; });
  View view = level_view();
  view.size = {1280, 720};
  const Image image = picture_of(Studio(scan.site()), view);
  for (const double x : {5, 10, 20}) {
    EXPECT_GT(red_of(pixel_showing(image, view, {x, 0, 0})), 200) << x;
    EXPECT_LT(red_of(pixel_showing(image, view, {x, 0.15, 0})), 40) << x;
    EXPECT_LT(blue_of(pixel_showing(image, view, {x, 0.9, 0})), 40) << x;
    EXPECT_GT(blue_of(pixel_showing(image, view, {x, 1.7, 0})), 200) << x;
  }
}

std::size_t photo_pages(const clouds::PhotoPage* page) {
  std::size_t count = page != nullptr ? 1 : 0;
  for (std::size_t i = 0; page != nullptr && i < 4; ++i)
    count += photo_pages(page->children[i].get());
  return count;
}

TEST(ScannedGround, ADiagonalCorridorTakesMemoryByItsLength) {
  const auto pages_for = [](double length) {
    MadeScan scan;
    scan.scatter({10, 10, 0}, {length, length, 0}, {-3, 3, 0}, 0.4, scan_red);
    const auto site = scan.site();
    const clouds::GroundPhoto photo(clouds::part_at_ground(*site).on_ground);
    return photo_pages(photo.page_at(clouds::PhotoPage::top_level, 0, 0));
  };
  EXPECT_LT(pages_for(1500), 10 * pages_for(150));
}

TEST(ScanFromAbove, ShowsWallsAndRoofsButNoOverhangs) {
  MadeScan scan;
  scan.scatter({0, 0, 0}, {10, 0, 0}, {0, 10, 0}, 0.1, 0x808080);
  scan.scatter({1, 1, 4}, {3, 0, 0}, {0, 3, 0}, 0.1, scan_green);
  scan.scatter({6, 6, 1}, {2, 0, 0}, {0, 2, 0}, 0.1, scan_red);
  scan.scatter({12, 1, 6}, {3, 0, 0}, {0, 3, 0}, 0.1, scan_red);
  const auto site = scan.site();
  for (const double turn : {0.0, 2.0}) {
    const Eigen::Affine2d to_site = Eigen::Translation2d(7, 5) * Eigen::Rotation2Dd(turn) *
                                    Eigen::Scaling(0.1, -0.05) * Eigen::Translation2d(-100, -200);
    const auto [ground, standing] = clouds::scan_from_above(*site, to_site, {200, 400});
    const auto at = [&](const Image& image, double x, double y) {
      const Vec2 pixel = to_site.inverse() * Vec2(x, y);
      return image.row(static_cast<int>(pixel.y()))[static_cast<int>(pixel.x())];
    };
    EXPECT_NEAR(red_of(at(ground, 2.5, 2.5)), 128, 3);
    EXPECT_EQ(at(standing, 2.5, 2.5), 0U);
    EXPECT_EQ(at(standing, 7, 7), 0xff000000 | scan_red);
    EXPECT_EQ(at(standing, 13.5, 2.5), 0xff000000 | scan_red);
    EXPECT_EQ(at(ground, 13, 8) | at(standing, 13, 8), 0U);
  }
}

TEST(FaintScans, HideLinesBehindThemAndNotInFront) {
  MadeScan scan;
  scan.scatter({6, -1, 0.2}, {0, 2, 0}, {0, 0, 3}, 0.03, scan_red);
  const Studio studio(scan.site());
  const View view = level_view();
  const auto drawn = [&](double x, Style style) {
    return picture_of(studio, view, {{green_panel(x)}}, {.style = style});
  };
  const auto darkest_near_top_edge = [&](double x, Style style) {
    const Image image = drawn(x, style);
    int darkest = 255;
    for (int i = -5; i <= 5; ++i)
      darkest = std::min(darkest, red_of(pixel_showing(image, view, {x, 0, 2.5 + 0.01 * i})));
    return darkest;
  };
  EXPECT_GT(darkest_near_top_edge(8, Style::hidden_line), 200);
  EXPECT_LT(darkest_near_top_edge(8, Style::wireframe), 170);
  EXPECT_LT(darkest_near_top_edge(5, Style::hidden_line), 170);
  const Pixel faint = pixel_showing(drawn(8, Style::hidden_line), view, {6, 0, 2});
  EXPECT_GT(green_of(faint), 140);
  EXPECT_GT(red_of(faint), green_of(faint) + 40);
  EXPECT_EQ(pixel_showing(drawn(5, Style::hidden_line), view, {5, 0, 2}), 0xffffffff);
}

}  // namespace
}  // namespace crashreel
