#include "crashreel/renderer/clouds/scan_from_above.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/clouds/ground_photo.hpp"
#include "crashreel/renderer/clouds/splat_layer.hpp"
#include "crashreel/renderer/drawing/blend_pixels.hpp"

namespace crashreel::clouds {
namespace {

// What is higher above the ground than this is an overhang.
constexpr double headroom = 2.5;

void leave_out_overhangs(const Ground& ground, const GroundPhoto& photo, Selection& selection) {
  const CloudBlock& block = *selection.block;
  const HeightsUnder heights(block, ground);
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (!selection.chosen[i]) continue;
    const CloudPoint point = block[i];
    if (point.place.z() - heights.at(point.place) <= headroom) continue;
    // A roof with no scanned ground under it hides nothing, and shows where its building is.
    const bool may_be_roof = point.kind != PointClass::vegetation && point.kind != PointClass::wire;
    if (may_be_roof && photo.color_at(in_plan(point.place), 0.25) >> 24U < 128) continue;
    selection.chosen[i] = false;
    --selection.count;
  }
}

View view_from_above(const Eigen::Affine2d& to_site, Size size, double height) {
  const Vec2 right = to_site.linear().col(0);
  const double rows = size.height * to_site.linear().col(1).norm() / right.norm();
  return {.at = at_height(to_site * Vec2(size.width / 2.0, size.height / 2.0), height),
          .azimuth = std::atan2(right.x(), -right.y()),
          .elevation = -pi / 2,
          .orthographic_width = size.width * right.norm(),
          .size = {size.width, std::max(static_cast<int>(std::lround(rows)), 1)}};
}

}  // namespace

PlanImages scan_from_above(const Site& site, const Eigen::Affine2d& to_site, Size size) {
  Box2 window;
  for (const int x : {0, size.width}) {
    for (const int y : {0, size.height}) window.extend(to_site * Vec2(x, y));
  }
  const Vec2 margin = Vec2::Constant(4);
  PartedPoints points = part_at_ground(site, {window.min() - margin, window.max() + margin});
  const GroundPhoto photo(points.on_ground);
  tbb::parallel_for(std::size_t{0}, points.standing.size(), [&](std::size_t i) {
    leave_out_overhangs(site.ground, photo, points.standing[i]);
  });
  std::erase_if(points.standing, [](const Selection& selection) { return selection.count == 0; });
  const auto tree = make_splat_tree(points, site.ground);
  const View view = view_from_above(to_site, size, tree ? tree->bounds.max().z() + 1 : 0);
  SplatLayer layer;
  if (tree) draw_splats(*tree, view, Quality::best, layer);

  PlanImages images{Image(size), Image(size)};
  const double pixel_width = to_site.linear().colwise().norm().minCoeff();
  tbb::parallel_for(0, size.height, [&](int y) {
    const auto row = static_cast<int>((y + 0.5) * view.size.height / size.height);
    for (int x = 0; x < size.width; ++x) {
      images.ground.canvas().row(y)[x] =
          photo.color_at(to_site * Vec2(x + 0.5, y + 0.5), 1.4 * pixel_width);
      const Pixel splat = tree ? layer.at(x, row).color : 0;
      images.standing.canvas().row(y)[x] =
          blend_pixels(0, splat | 0xff000000U, (splat >> 24U) * 256 / 255);
    }
  });
  return images;
}

}  // namespace crashreel::clouds
