#include <gtest/gtest.h>
#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>

#include "brute_force.hpp"
#include "crashreel/formats/pictures/pictures.hpp"
#include "crashreel/scenes/roadside/trees.hpp"
#include "support.hpp"

namespace crashreel::testing {
namespace {

constexpr Color wire_color = rgb(0xcc0000);

using Plane = Eigen::Hyperplane<double, 3>;

std::vector<Plane> faces_of(const Block& block) {
  std::vector<Plane> faces;
  for (int face = 0; face < 6; ++face) {
    const Vec3 out = Vec3::Unit(face / 2) * (face % 2 == 0 ? -1 : 1);
    faces.emplace_back(block.to_world.linear() * out,
                       block.to_world * out.cwiseProduct(block.half));
  }
  return faces;
}

// Where a face of one block meets a face of the other. Given one block twice, its edges.
void add_common_lines(std::vector<Wire>& lines, const Block& one, const Block& other) {
  for (const Plane& first : faces_of(one)) {
    for (const Plane& second : faces_of(other)) {
      const Vec3 heading = first.normal().cross(second.normal());
      if (heading.norm() < 1e-6 || (&one == &other && heading.sum() < 0)) continue;
      const Vec3 point =
          (second.offset() * first.normal() - first.offset() * second.normal()).cross(heading) /
          heading.squaredNorm();
      const Wire line{point - 50 * heading.normalized(), point + 50 * heading.normalized()};
      const auto in_one = one.span_of(line, 1e-7);
      const auto in_other = other.span_of(line, 1e-7);
      if (!in_one || !in_other) continue;
      const double start = std::max(in_one->x(), in_other->x());
      const double end = std::min(in_one->y(), in_other->y());
      const Vec3 run = line[1] - line[0];
      if (start < end) lines.push_back({line[0] + run * start, line[0] + run * end});
    }
  }
}

std::vector<Vec2> seen_by_ray_casting(const View& view, const std::vector<Wire>& lines,
                                      const std::vector<Block>& blocks) {
  std::vector<Vec2> seen;
  for (const Wire& line : lines) {
    for (const Vec3& point : sampled(view, line)) {
      const Wire ray = sight_line(view, point);
      const auto in_the_way = [&](const Block& block) {
        return block.span_of(ray, -1e-6).has_value();
      };
      if (std::ranges::none_of(blocks, in_the_way)) seen.push_back(*pictured(view, point));
    }
  }
  return seen;
}

TEST(HiddenLine, BlocksAndPiercingWiresAgreeWithRayCasting) {
  for (unsigned seed = 1; seed <= 6; ++seed) {
    SCOPED_TRACE(seed);
    Dice dice(seed);
    View view = view_from(dice.within(1).normalized() * (seed == 1 ? 6 : 12), dice.within(1));
    view.tilt = dice.between(-1, 1);
    if (seed == 2) view.orthographic_width = 12;
    Site site = bare_site();
    std::vector<Block> blocks(6);
    std::vector<Wire> lines(8);
    for (Wire& wire : lines) {
      wire = {dice.within(5), dice.within(5)};
      site.polylines.push_back({{wire[0], wire[1]}});
    }
    Mesh all_in_one;
    Moment moment;
    for (std::size_t i = 0; i < blocks.size(); ++i) {
      blocks[i] = dice.block();
      moment.meshes.push_back(blocks[i].placed());
      all_in_one.add(*moment.meshes.back().mesh, blocks[i].to_world);
      for (std::size_t j = 0; j <= i; ++j) add_common_lines(lines, blocks[i], blocks[j]);
    }
    if (seed == 3) moment.meshes = {{std::make_shared<Mesh>(finish_mesh(all_in_one))}};

    const std::vector<Vec2> expected = seen_by_ray_casting(view, lines, blocks);
    const std::vector<Vec2> ink = ink_of(drawn(site, view, Style::hidden_line, moment));
    ASSERT_GT(expected.size(), 1000U);
    EXPECT_LT(share_apart(expected, ink), 0.003) << "missing";
    EXPECT_LT(share_apart(ink, expected), 0.003) << "stray";
  }
}

TEST(HiddenLine, HillsHideWiresAsMarchingAlongEachRayFinds) {
  Dice dice(7);
  std::vector<Vec3> survey(600);
  for (Vec3& point : survey) {
    point = dice.within(30);
    point.z() = 2.5 * std::sin(point.x() / 4) * std::cos(point.y() / 5);
  }
  Site site{.ground = Ground(delaunay(survey))};
  const View view = view_from({-24, -20, 6}, Vec3::Zero(), 30, {240, 160});
  std::vector<Vec2> expected;
  std::size_t hidden = 0;
  for (int i = 0; i < 8; ++i) {
    const Vec3 flatten(1, 1, 0.12);
    const Wire wire{dice.within(18).cwiseProduct(flatten), dice.within(18).cwiseProduct(flatten)};
    site.polylines.push_back({{wire[0], wire[1]}, wire_color});
    for (const Vec3& point : sampled(view, wire)) {
      // Both the ray and the ground under it are straight between the places where it crosses
      // edges.
      const auto profile = site.ground.drape(std::array{in_plan(view.at), in_plan(point)});
      const double slope =
          (point.z() - view.at.z()) / std::hypot(point.x() - view.at.x(), point.y() - view.at.y());
      const bool clear = std::ranges::all_of(profile, [&](const Vec3& below) {
        return below.z() <=
               view.at.z() + slope * std::hypot(below.x() - view.at.x(), below.y() - view.at.y());
      });
      if (clear) expected.push_back(*pictured(view, point));
      hidden += clear ? 0 : 1;
    }
  }
  ASSERT_GT(std::min(expected.size(), hidden), 200U);
  const std::vector<Vec2> ink = ink_of(drawn(site, view, Style::hidden_line), wire_color);
  EXPECT_LT(share_apart(expected, ink), 0.003) << "missing";
  EXPECT_LT(share_apart(ink, expected), 0.003) << "stray";
}

TEST(HiddenLine, AMarkingIsHiddenFromTheCrestUntilItComesBackIntoSight) {
  std::vector<Vec3> survey;
  for (const double y : {-10.0, 0.0, 10.0}) {
    for (const Vec2& section : {Vec2(0, 0), Vec2(10, 2), Vec2(20, 0), Vec2(30, 0), Vec2(40, 6)}) {
      survey.emplace_back(section.x(), y, section.y());
    }
  }
  Site site{.ground = Ground(delaunay(survey))};
  site.decals = {{{{{1, -6.05}, {39, 5.95}, {39, 6.05}, {1, -5.95}}}, white, Layer::marking}};
  const View view = view_from({-10, 0, 2}, {40, 0, 2}, 20);
  const auto on_marking = [](double x, double z) { return Vec3(x, (x - 20) * 12 / 38, z); };
  const std::vector<Vec2> expected =
      seen_by_ray_casting(view,
                          {{on_marking(1, 0.2), on_marking(10, 2)},
                           {on_marking(30 + 10.0 / 3, 2), on_marking(39, 5.4)}},
                          {});
  const std::vector<Vec2> ink = ink_of(drawn(site, view, Style::hidden_line), black);
  EXPECT_EQ(share_apart(expected, ink, 1), 0);
  EXPECT_EQ(share_apart(ink, expected, 1), 0);
}

// Points half a metre apart with 2 cm of noise, and a step down of `drop` at x = 10.
Site scanned_site(double drop) {
  Dice dice(9);
  std::vector<Vec3> survey;
  for (int row = -50; row <= 50; ++row) {
    for (int column = -50; column <= 50; ++column) {
      survey.emplace_back(column / 2.0 + dice.between(0, 0.3), row / 2.0 + dice.between(0, 0.3),
                          dice.between(-0.02, 0.02) - (column > 20 ? drop : 0));
    }
  }
  return {.ground = Ground(delaunay(survey))};
}

TEST(HiddenLine, TheNoiseOfAScanIsNotInkedButAStepIs) {
  const View view = view_from({-24, 0, 1}, {0, 0, 0}, 200, {1200, 500});
  const auto crests = [&](double drop) {
    return ink_of(drawn(scanned_site(drop), view, Style::hidden_line), rgb(0x484848));
  };
  const auto near_the_step = [&](const Vec2& at) { return std::abs(at.y() - 168) < 12; };
  EXPECT_EQ(std::ranges::count_if(crests(0), [](const Vec2& at) { return at.y() > 130; }), 0);
  EXPECT_GT(std::ranges::count_if(crests(0.6), near_the_step), 1000);
}

TEST(HiddenLine, ASolidLineOnANoisyScanIsNotChoppedIntoDashes) {
  Site site = scanned_site(0);
  site.decals = {{{{{0, -9}, {0.1, -9}, {0.1, 9}, {0, 9}}}, white, Layer::marking}};
  const View view = view_from({-24, 0, 0.6}, {0, 0, 0});
  const std::vector<Vec2> whole = ink_of(drawn(site, view, Style::wireframe), black);
  ASSERT_GT(whole.size(), 200U);
  EXPECT_EQ(share_apart(whole, ink_of(drawn(site, view, Style::hidden_line), black)), 0);
}

// The share of a wire that is inked, among these meshes and over this site.
double share_shown(const Wire& wire, const View& view, std::vector<Placed> meshes,
                   Site site = bare_site()) {
  site.polylines = {{{wire[0], wire[1]}, wire_color}};
  const Drawing drawing = drawn(std::move(site), view, Style::hidden_line, {std::move(meshes)});
  return 1 - share_apart(seen_by_ray_casting(view, {wire}, {}), ink_of(drawing, wire_color));
}

TEST(HiddenLine, ALineOnASurfaceIsNotEatenEvenAtAGraze) {
  const Vec3 origin(512'345, 5'123'456, 300);
  const Block slab{placement(origin - Vec3::UnitZ()), {20, 20, 1}};
  const View view = view_from(origin + Vec3(-30, 1, 0.2), origin);
  const Wire wire{origin + Vec3(-15, -4, 0), origin + Vec3(15, 9, 0)};
  EXPECT_EQ(share_shown(wire, view, {slab.placed()}), 1);
  EXPECT_EQ(share_shown(wire, view, {}, {.ground = Ground(origin)}), 1);
  const Vec3 sunk(0, 0, -0.01);
  EXPECT_EQ(share_shown({wire[0] + sunk, wire[1] + sunk}, view, {slab.placed()}), 0);
  EXPECT_EQ(share_shown({wire[0] + sunk, wire[1] + sunk}, view, {}, {.ground = Ground(origin)}), 0);
}

TEST(HiddenLine, NothingShowsThroughTheJointOfTwoTriangles) {
  View view = view_from({-9, 0, 0}, Vec3::Zero());
  view.orthographic_width = 4;
  for (const double side : {-0.9, 0.9}) {
    EXPECT_EQ(share_shown({Vec3(2, -side, -0.9), Vec3(2, side, 0.9)}, view, {Block{}.placed()}), 0);
  }
}

TEST(HiddenLine, GlassIsClearFromBehindOnly) {
  const Wire wire{Vec3(4, -0.5, 0), Vec3(4, 0.5, 0)};
  const Placed glass = Block{.material = {black, Finish::glass}}.placed();
  EXPECT_EQ(share_shown(wire, view_from({-5, 0, 0}, {4, 0, 0}), {glass}), 0);
  EXPECT_EQ(share_shown(wire, view_from({0, 0, 0}, {4, 0, 0}), {glass}), 1);
  EXPECT_EQ(share_shown(wire, view_from({0, 0, 0}, {4, 0, 0}), {Block{}.placed()}), 0);
}

TEST(HiddenLine, AGhostIsLighterAndHidesOnlyItsOwnLines) {
  const View view = view_from({-9, 3, 2}, Vec3::Zero());
  Placed ghost = Block{}.placed();
  ghost.opacity = 0.4F;
  EXPECT_EQ(share_shown({Vec3(1.5, -0.8, -0.3), Vec3(1.5, 0, -0.3)}, view, {ghost}), 1);
  const Drawing faint = drawn(bare_site(), view, Style::hidden_line, {{ghost}});
  for (const Mark& mark : faint.marks) EXPECT_EQ(std::get<Shape>(mark).opacity, 0.4F);
  EXPECT_EQ(ink_of(faint),
            ink_of(drawn(bare_site(), view, Style::hidden_line, {{Block{}.placed()}})));
}

TEST(HiddenLine, ASilhouetteIsOneClosedPathHeavierThanTheCreases) {
  const Drawing drawing = drawn(bare_site(), view_from({9, 6, 4}, Vec3::Zero()), Style::hidden_line,
                                {{Block{}.placed()}});
  ASSERT_EQ(drawing.marks.size(), 2U);
  const auto& creases = std::get<Shape>(drawing.marks[0]);
  const auto& silhouette = std::get<Shape>(drawing.marks[1]);
  EXPECT_GT(silhouette.stroke->width, creases.stroke->width);
  ASSERT_EQ(silhouette.paths.size(), 1U);
  EXPECT_TRUE(silhouette.paths[0].closed);
  EXPECT_EQ(silhouette.paths[0].points.size(), 6U);
  EXPECT_EQ(creases.paths.size(), 2U);
}

TEST(HiddenLine, ASunkenBlockIsInkedWhereItEntersTheGround) {
  const View view = view_from({9, 6, 4}, Vec3::Zero(), 80);
  const std::vector<Vec2> ink =
      ink_of(drawn({}, view, Style::hidden_line, {{Block{}.placed()}}), black);
  const auto along = [&](double z) {
    return seen_by_ray_casting(view, {{Vec3(1, -0.9, z), Vec3(1, 0.9, z)}}, {});
  };
  EXPECT_EQ(share_apart(along(0), ink), 0);
  EXPECT_EQ(share_apart(along(-1), ink), 1);
}

TEST(HiddenLine, OverABackdropTheSiteHidesButIsNotDrawn) {
  const View view = view_from({-9, 0, 1}, {0, 0, 1});
  const Block wall{placement({0, 0, 1})};
  const Wire trail{Vec3(3, -4, 1), Vec3(3, 4, 1)};
  const Studio studio(std::make_shared<Site>(Site{.objects = {{.parts = {wall.placed()}}}}));
  const Drawing drawing = studio.draw({.polylines = {{{trail[0], trail[1]}}}}, view,
                                      {.style = Style::hidden_line, .over_backdrop = true});
  const std::vector<Vec2> expected = seen_by_ray_casting(view, {trail}, {wall});
  EXPECT_FALSE(drawing.background);
  EXPECT_EQ(share_apart(expected, ink_of(drawing)), 0);
  EXPECT_EQ(share_apart(ink_of(drawing), expected), 0);
}

TEST(HiddenLine, FilesMatchOurPictureAndDoNotDependOnTheNumberOfCores) {
  Dice dice(11);
  Moment moment;
  for (int i = 0; i < 60; ++i) moment.meshes.push_back(dice.block().placed());
  const View view = view_from({11, 6, 5}, Vec3::Zero());
  for (const Style style : {Style::hidden_line, Style::shaded}) {
    const Drawing drawing = drawn({}, view, style, moment);
    EXPECT_GT(psnr(shown(drawing, "svg"), shown(drawing, "png")), 38);
    // Poppler thickens thin lines, whoever wrote them, so it is given Cairo's PDF to compare with.
    EXPECT_GT(psnr(shown(drawing, "pdf"), shown(drawing, "svg as pdf")), 42);
    tbb::task_arena(1).execute(
        [&] { EXPECT_TRUE(encode_svg(drawn({}, view, style, moment)) == encode_svg(drawing)); });
  }
}

TEST(HiddenLine, LeavesDoNotBreakATreesOutline) {
  const Mesh tree = tree_mesh(8, rgb(0x408040));
  const Site site{.ground_shown = false,
                  .objects = {{.parts = {{std::make_shared<Mesh>(tree)}}, .bounds = tree.bounds}}};
  const View view = view_from({-14, 0, 4}, {0, 0, 4}, 35, {900, 900});
  std::vector<int> strokes_in_row(900);
  for (const Vec2& ink : ink_of(drawn(site, view, Style::hidden_line)))
    ++strokes_in_row.at(static_cast<std::size_t>(ink.y()));
  const auto row_at = [&](double height) {
    return strokes_in_row.begin() + std::lround(pictured(view, {0, 0, height})->y());
  };
  // Each row crosses the outline on both sides.
  EXPECT_GE(*std::min_element(row_at(7), row_at(1)), 2);
}

TEST(HiddenLine, AWhiteVehicleCanBeSeenOnPaper) {
  Placed van = Block{}.placed();
  van.vehicle = 0;
  van.ink = white;
  const Drawing drawing =
      drawn(bare_site(), view_from({-6, 3, 2}, Vec3::Zero()), Style::hidden_line, {{van}});
  EXPECT_TRUE(std::ranges::any_of(shown(drawing, "png").pixels,
                                  [](Pixel pixel) { return difference(pixel, white) > 50; }));
}

}  // namespace
}  // namespace crashreel::testing
