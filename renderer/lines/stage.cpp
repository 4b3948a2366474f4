#include "crashreel/renderer/lines/stage.hpp"

#include <tbb/parallel_invoke.h>

#include "crashreel/renderer/lines/vector_renderer.hpp"
#include "crashreel/renderer/look.hpp"

namespace crashreel::lines {
namespace {

ExtentTree subjects_of(const Stage& stage) {
  std::vector<Extent> boxes;
  for (const Body& body : stage.bodies) {
    boxes.push_back(picture_extent(body.mesh->bounds, body.to_camera, stage.projector));
  }
  const Transform to_camera = stage.projector.camera_from();
  for (const Polyline* line : stage.polylines) {
    for (std::size_t i = 1; i < line->points.size(); ++i) {
      const Segment3 camera{to_camera * line->points[i - 1], to_camera * line->points[i]};
      if (const auto screen_points = stage.projector.in_view(camera)) {
        boxes.push_back(extent_of(std::array{screen_points->from, screen_points->to}));
      }
    }
  }
  return ExtentTree(boxes);
}

bool may_hide_any(const Body& patch, const ExtentTree& subjects, const Projector& projector) {
  Extent extent;
  for (const Vec3& point : patch.points) {
    if (point.z() < near_depth) return true;
    extent.extend(projector.to_screen(point));
  }
  return subjects.any(extent.and_further(), [](std::uint32_t) { return true; });
}

}  // namespace

Stage::Stage(const Site& of_site, const Moment& at_moment, const View& in_view, const Treatment& as,
             const GroundPatches& patches)
    : site(of_site),
      moment(at_moment),
      view(in_view),
      treatment(as),
      lighting(lighting_of(of_site, in_view)),
      projector(view),
      pen_unit(pen_unit_for(view.size) * as.line_scale),
      bounds(error_bounds(
          as.style == Style::shaded ? Technique::vector_fills : Technique::vector_lines, as.quality,
          moment.meshes)),
      depths(projector),
      bodies(bodies_in_view(site, moment, projector, as, bounds, depths)),
      above_ground(projector.orthographic || view.at.z() >= site.ground.height(in_plan(view.at))) {
  if (site_drawn()) {
    for (const Polyline& line : site.polylines) polylines.push_back(&line);
  }
  for (const Polyline& line : moment.polylines) polylines.push_back(&line);

  if (site.ground_shown) ground = ground_in_view(patches, projector, bounds.ground);

  const bool filled = as.style == Style::shaded;
  const bool see_through = as.style == Style::wireframe;
  const auto of_body = [&](const Body&) { return see_through ? Faces::all : Faces::showing; };
  subjects = subjects_of(*this);
  const auto of_ground = [&](const Body& patch) {
    return filled || !site.clouds.empty() || may_hide_any(patch, subjects, projector) ? Faces::all
                                                                                      : Faces::none;
  };
  const auto far = [&](const Body&) {
    return see_through ? Faces::none : above_ground ? Faces::turned_away : Faces::turned_toward;
  };
  tbb::parallel_invoke([&] { body_facets = Facets(bodies, projector, of_body, &depths); },
                       [&] { ground_facets = Facets(ground, projector, of_ground); },
                       [&] { far_sides = Facets(ground, projector, far); });
}

}  // namespace crashreel::lines
