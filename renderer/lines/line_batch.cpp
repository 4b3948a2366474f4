#include "crashreel/renderer/lines/line_batch.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <tuple>

#include "crashreel/renderer/lines/faint_scans.hpp"
#include "crashreel/renderer/lines/gathered.hpp"
#include "crashreel/renderer/lines/links.hpp"
#include "crashreel/renderer/lines/visible_lines.hpp"
#include "crashreel/renderer/projection/ground_patches.hpp"

namespace crashreel::lines {
namespace {

// A line on the ground is hidden by the ground only where it still would be if raised this far. On
// a dense survey that clears the noise, which would chop a solid line into dashes.
double lift_for(const Stage& stage) {
  return (is_dense(stage.site.ground) ? 0.05 : 2e-4) * (stage.above_ground ? 1 : -1);
}

std::vector<Link> visible_links(std::span<const Segment3> segments, const Pen& pen,
                                const Stage& stage) {
  const Projector& projector = stage.projector;
  const Vec3 lift = projector.rotation.col(2) * lift_for(stage);
  const auto raised = [&](const Vec3& screen_point) {
    const Vec3 camera = projector.from_screen(screen_point) + lift;
    const Vec3 lifted =
        projector.to_screen(at_height(in_plan(camera), std::max(camera.z(), near_depth)));
    // There are no facets beyond the frame.
    return at_height(in_plan(lifted).cwiseMax(0).cwiseMin(2 * projector.centre), lifted.z());
  };
  return gathered<Link>(segments.size(), [&](std::size_t index, std::vector<Link>& links) {
    const Segment3& segment = segments[index];
    SegmentRanges visible{SegmentRange{}};
    const auto hide = [&](const Segment3& tested, const Facets& facets) {
      remove_hidden(visible, tested, pen.slack, pen.opacity, facets, projector);
    };
    if (stage.treatment.style != Style::wireframe) {
      if (stage.splats) remove_behind_splats(visible, segment, *stage.splats, projector);
      hide(segment, stage.body_facets);
      if (pen.on_ground) {
        hide({raised(segment.from), raised(segment.to)}, stage.far_sides);
      } else {
        hide(segment, stage.ground_facets);
      }
    }
    for (const SegmentRange& stretch : visible) {
      links.push_back({grid_point(in_plan(segment.at(stretch.start))),
                       grid_point(in_plan(segment.at(stretch.end)))});
    }
  });
}

}  // namespace

LineBatch::LineBatch(const Stage& stage)
    : projector(stage.projector),
      unit(stage.pen_unit),
      on_paper(stage.site_drawn()),
      stage_(stage) {}

void LineBatch::add_projected(const Pen& pen, const Segment3& screen_points) {
  if (strokes_.empty() || strokes_[last_used_].pen != pen) {
    last_used_ = static_cast<std::size_t>(std::ranges::find(strokes_, pen, &Strokes::pen) -
                                          strokes_.begin());
    if (last_used_ == strokes_.size()) strokes_.push_back({.pen = pen});
  }
  strokes_[last_used_].segments.push_back(screen_points);
}

void LineBatch::add(const Pen& pen, const Segment3& camera) {
  if (const auto screen_points = projector.in_view(camera)) add_projected(pen, *screen_points);
}

void LineBatch::add(const Pen& pen, std::span<const Vec3> path, const Transform& to_camera) {
  for (std::size_t i = 1; i < path.size(); ++i) {
    add(pen, {to_camera * path[i - 1], to_camera * path[i]});
  }
}

std::vector<Shape> LineBatch::inked() const {
  std::vector<Shape> shapes(strokes_.size());
  tbb::parallel_for(std::size_t{0}, shapes.size(), [&](std::size_t index) {
    const Pen& pen = strokes_[index].pen;
    std::vector<Path> paths = joined(visible_links(strokes_[index].segments, pen, stage_));
    remove_specks(paths, pen.shortest * unit);
    shapes[index] = {.paths = std::move(paths),
                     .stroke = Stroke{pen.color, pen.width * unit},
                     .opacity = pen.opacity};
  });
  std::erase_if(shapes, [](const Shape& shape) { return shape.paths.empty(); });
  std::ranges::stable_sort(shapes, {}, [](const Shape& shape) {
    const Color color = shape.stroke->color;
    return std::tuple(shape.opacity, -std::min({color.red, color.green, color.blue}),
                      shape.stroke->width);
  });
  return shapes;
}

}  // namespace crashreel::lines
