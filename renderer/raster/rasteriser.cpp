#include "crashreel/renderer/raster/rasteriser.hpp"

#include <tbb/parallel_invoke.h>
#include <tbb/task_arena.h>

#include <algorithm>

#include "crashreel/renderer/look.hpp"
#include "crashreel/renderer/projection/detail.hpp"
#include "crashreel/renderer/raster/binning.hpp"
#include "crashreel/renderer/raster/ground_look.hpp"
#include "crashreel/renderer/raster/ground_primitives.hpp"
#include "crashreel/renderer/raster/lamps.hpp"
#include "crashreel/renderer/raster/object_primitives.hpp"
#include "crashreel/renderer/raster/points.hpp"
#include "crashreel/renderer/raster/pyramid.hpp"
#include "crashreel/renderer/raster/shadows_in_view.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace raster {
namespace {

// No two samples share a row or a column, and each run of a quarter of them shares a quadrant.
constexpr std::array<Sample, 1> one_sample{{{0, 0}}};
constexpr std::array<Sample, 4> four_samples{{{-2, -6}, {6, -2}, {2, 6}, {-6, 2}}};
constexpr std::array<Sample, 8> eight_samples{
    {{-3, -5}, {-7, -1}, {1, -3}, {7, -7}, {5, 1}, {3, 7}, {-1, 3}, {-5, 5}}};
constexpr std::array<Sample, 16> sixteen_samples{{{-1, -3},
                                                  {-5, -2},
                                                  {-4, -6},
                                                  {-7, -8},
                                                  {4, -1},
                                                  {3, -5},
                                                  {0, -7},
                                                  {7, -4},
                                                  {1, 1},
                                                  {2, 5},
                                                  {5, 3},
                                                  {6, 7},
                                                  {-3, 2},
                                                  {-2, 6},
                                                  {-6, 4},
                                                  {-8, 0}}};

struct Sampling {
  std::span<const Sample> objects;
  std::span<const Sample> crests;
};

Sampling sampling_of(Quality quality) {
  if (quality == Quality::draft) return {four_samples, one_sample};
  if (quality == Quality::best) return {sixteen_samples, eight_samples};
  return {eight_samples, four_samples};
}

Float3 to_floats(const Vec3& vector) {
  return {static_cast<float>(vector.x()), static_cast<float>(vector.y()),
          static_cast<float>(vector.z())};
}

// A frame with no primitives yet. It is the calling thread's own, which keeps its memory.
Frame& empty_frame(const Site& site, const View& view, const Projector& projector,
                   const Treatment& treatment) {
  thread_local Frame frame;
  frame.size = view.size;
  frame.orthographic = projector.orthographic;
  frame.over_backdrop = treatment.over_backdrop;
  frame.right = to_floats(projector.rotation.row(0) / projector.scale);
  frame.down = to_floats(projector.rotation.row(1) / projector.scale);
  frame.ahead = to_floats(projector.rotation.row(2));
  frame.pixel_size = static_cast<float>(1 / projector.scale);
  frame.lighting = lighting_of(site, view);
  frame.samples = sampling_of(treatment.quality).objects;
  frame.crest_samples = sampling_of(treatment.quality).crests;
  frame.ground_look = ground_look_of(site, view, treatment.quality);
  frame.aerial = nullptr;
  frame.ground.clear();
  frame.creases.clear();
  frame.objects.clear();
  frame.patterns.clear();
  frame.textures.clear();
  return frame;
}

void add_aerial_image(Frame& frame, const AerialImage& aerial, const Pyramid& pyramid,
                      const Vec3& eye) {
  const Eigen::Affine2d to_pixels = aerial.to_pixels * Eigen::Translation2d(in_plan(eye));
  frame.aerial = &pyramid;
  frame.aerial_x = to_floats(to_pixels.matrix().row(0));
  frame.aerial_y = to_floats(to_pixels.matrix().row(1));
}

void add_objects(Frame& frame, const Site& site, const Moment& moment, const Projector& projector,
                 const ErrorBounds& bounds, double line_scale) {
  ObjectPass pass{bounds.mesh, std::max(1.25, frame.size.width / 900.0) * line_scale, true};
  std::vector<const Placed*> pieces;
  for (const SiteObject& object : site.objects) {
    for (const Placed& part : object.parts) {
      if (is_photographed(*part.mesh)) {
        pieces.push_back(&part);
      } else {
        add_mesh(frame, projector, part, pass);
      }
    }
  }
  add_pieces(frame, projector, pieces, pass);
  for (const Polyline& line : site.polylines) add_polyline(frame, projector, line, pass);

  frame.site_objects = frame.objects.size();
  pass.of_site = false;
  pass.tolerance *= bounds.crowd_factor;
  for (std::size_t i = 0, count = moment.polylines.size(); i < count; ++i) {
    add_polyline(frame, projector, moment.polylines[i], pass,
                 static_cast<double>(i) / static_cast<double>(count));
  }
  std::vector<const Placed*> meshes;
  for (const Placed& placed : moment.meshes) meshes.push_back(&placed);
  std::ranges::stable_sort(meshes, std::greater{}, &Placed::opacity);
  for (const Placed* placed : meshes) add_mesh(frame, projector, *placed, pass);
}

}  // namespace
}  // namespace raster

struct Rasteriser::Prepared {
  std::shared_ptr<const Site> site;
  std::shared_ptr<const GroundPatches> patches;
  std::optional<raster::LitGround> ground;
  raster::Stencils decals;
  std::optional<raster::SiteShadows> shadows;
  std::optional<raster::FixedLampShadows> lamp_shadows;
  raster::Pyramid aerial;
  std::optional<clouds::PreparedScans> scans;
  std::unique_ptr<raster::RecentViews> views = std::make_unique<raster::RecentViews>();
};

Rasteriser::Rasteriser(std::shared_ptr<const Site> site,
                       std::shared_ptr<const GroundPatches> patches) {
  auto prepared = std::make_shared<Prepared>();
  if (site->ground_shown) {
    tbb::parallel_invoke([&] { patches->prepare(); }, [&] { prepared->ground.emplace(*site); },
                         [&] {
                           prepared->decals = raster::Stencils(raster::stencils_of(*site));
                           if (site->aerial)
                             prepared->aerial = raster::make_pyramid(site->aerial->image);
                         });
  }
  prepared->shadows.emplace(*site);
  prepared->lamp_shadows.emplace(*site);
  prepared->scans.emplace(*site);
  prepared->site = std::move(site);
  prepared->patches = std::move(patches);
  prepared_ = std::move(prepared);
}

void Rasteriser::paint(const Moment& moment, const View& view, const Treatment& treatment,
                       const Destination& destination) const {
  // Isolated, so that a thread that waits for its bands starts no other picture in the same frame.
  tbb::this_task_arena::isolate([&] {
    const auto& [site, patches, ground, decals, site_shadows, lamp_shadows, aerial, scans, views] =
        *prepared_;
    const auto cache = views->cache_for(view, treatment);
    const Projector projector(view, raster::guard_band);
    const ErrorBounds bounds = error_bounds(Technique::raster, treatment.quality, moment.meshes);

    raster::Frame& frame = raster::empty_frame(*site, view, projector, treatment);
    raster::FrameShadows shadows =
        raster::shadows_in_view(*site_shadows, moment.meshes, projector, bounds.crowd_factor);
    frame.shadows = &shadows;
    const auto add_ground = [&] {
      prepared_->ground->add_to(
          frame, projector,
          prepared_->patches->choose(projector, bounds.ground, is_lit_by_slope(*site)));
    };
    if (ground) cache ? cache->add_ground(frame, add_ground) : add_ground();
    if (ground && site->aerial) raster::add_aerial_image(frame, *site->aerial, aerial, view.at);
    raster::add_objects(frame, *site, moment, projector, bounds, treatment.line_scale);
    const raster::FrameLamps lamps =
        raster::prepare_lamps(frame, *site, *lamp_shadows, moment, projector);
    frame.lamps = &lamps;
    const raster::FramePoints points =
        raster::prepare_points(*scans, view, treatment.quality, cache.get());
    frame.points = &points;

    const raster::Stencils marks(raster::stencils_of(moment.decals));
    raster::paint_tiles(frame, projector, {decals, marks}, cache.get(), destination);
  });
}

}  // namespace crashreel
