#include "crashreel/renderer/lines/vector_renderer.hpp"

#include <tbb/task_arena.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <utility>

#include "crashreel/renderer/clouds/prepared_scans.hpp"
#include "crashreel/renderer/lines/body_lines.hpp"
#include "crashreel/renderer/lines/faint_scans.hpp"
#include "crashreel/renderer/lines/ground_edges.hpp"
#include "crashreel/renderer/lines/ground_lines.hpp"
#include "crashreel/renderer/lines/shaded_bodies.hpp"
#include "crashreel/renderer/lines/shaded_ground.hpp"
#include "crashreel/scenes/lazy.hpp"

namespace crashreel::lines {

// What pictures need of the site, each part made when it is first wanted.
struct SiteCache {
  std::shared_ptr<const GroundPatches> patches;
  Lazy<Rims> rims;
  Lazy<DecalLines> decals;
  Lazy<Relief> relief;
  Lazy<clouds::PreparedScans> scans;
  Lazy<SiteShading> shading;
};

namespace {

void add_polylines(LineBatch& batch, const Stage& stage) {
  const Transform to_camera = stage.projector.camera_from();
  for (const Polyline* line : stage.polylines) {
    batch.add({.color = line->color.value_or(black), .width = 2, .slack = 0.001}, line->points,
              to_camera);
  }
}

void add_site_lines(LineBatch& batch, const Stage& stage, const SiteCache& cache) {
  const Site& site = stage.site;
  const DecalLines& decals = cache.decals.of(site.decals, site.ground);
  decals.add_to(batch);
  if (!site.ground_shown) return;
  const Rims& rims = cache.rims.of(site);
  rims.add_to(batch);
  add_crests(batch, stage);
  // From above a grid shows no relief, so contours fade in as the camera looks down.
  double from_above = std::clamp((-degrees(stage.view.elevation) - 55) / 15, 0.0, 1.0);
  if (site.ground_from_roads) from_above = 0;
  if (from_above > 0) {
    const Relief& relief = cache.relief.of(site.ground);
    relief.add_to(batch, from_above);
    if (relief.level()) from_above = 0;
  }
  add_grid(batch, site.ground, rims.reach(), decals.paving(), 1 - 0.5 * from_above);
}

std::vector<Mark> line_marks(const Stage& stage, const SiteCache& cache) {
  LineBatch batch(stage);
  if (stage.site_drawn()) add_site_lines(batch, stage, cache);
  DecalLines(stage.moment.decals, stage.site.ground).add_to(batch);
  add_polylines(batch, stage);
  for (const Body& body : stage.bodies) {
    if (body.drawn) add_body_lines(batch, body, stage.treatment.style == Style::wireframe);
  }
  add_meeting_lines(batch, stage.body_facets, stage.ground_facets);
  std::vector<Mark> marks;
  if (stage.site_drawn() && !stage.site.clouds.empty())
    marks.emplace_back(faint_scans(stage, cache.scans.of(stage.site).photo));
  std::ranges::move(batch.inked(), std::back_inserter(marks));
  return marks;
}

std::vector<Mark> shaded_marks(const Stage& stage, const SiteCache& cache) {
  std::vector<Mark> marks;
  const SiteShading& shading = cache.shading.of(stage.site, cache.patches);
  add_landscape(marks, stage, shading);
  add_bodies(marks, stage, shading.casters);
  std::erase_if(marks, [](const Mark& mark) {
    return std::holds_alternative<Shape>(mark) && std::get<Shape>(mark).paths.empty();
  });
  LineBatch batch(stage);
  add_polylines(batch, stage);
  for (const Body& body : stage.bodies) {
    if (body.drawn) add_shaded_seams(batch, body);
  }
  std::ranges::move(batch.inked(), std::back_inserter(marks));
  return marks;
}

}  // namespace
}  // namespace crashreel::lines

namespace crashreel {

double pen_unit_for(Size size) { return std::max(std::max(size.width, size.height) / 1920.0, 0.7); }

struct VectorRenderer::Prepared {
  std::shared_ptr<const Site> site;
  lines::SiteCache cache;
};

VectorRenderer::VectorRenderer(std::shared_ptr<const Site> site,
                               std::shared_ptr<const GroundPatches> patches) {
  auto prepared = std::make_shared<Prepared>();
  prepared->site = std::move(site);
  prepared->cache.patches = std::move(patches);
  prepared_ = std::move(prepared);
}

Drawing VectorRenderer::draw(const Moment& moment, const View& view,
                             const Treatment& treatment) const {
  // Isolated, so that a thread that waits here takes up no other frame, with all of its memory.
  return tbb::this_task_arena::isolate([&] {
    const auto& [site, cache] = *prepared_;
    lines::Stage stage(*site, moment, view, treatment, *cache.patches);
    if (const auto& tree = cache.scans.of(*site).splats)
      draw_splats(*tree, view, treatment.quality, stage.splats.emplace());
    Drawing drawing{.size = Vec2(view.size.width, view.size.height)};
    if (stage.site_drawn()) drawing.background = white;
    drawing.marks = treatment.style == Style::shaded ? lines::shaded_marks(stage, cache)
                                                     : lines::line_marks(stage, cache);
    return drawing;
  });
}

}  // namespace crashreel
