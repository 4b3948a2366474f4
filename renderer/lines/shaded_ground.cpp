#include "crashreel/renderer/lines/shaded_ground.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "crashreel/renderer/lines/bands.hpp"
#include "crashreel/renderer/lines/receiver.hpp"
#include "crashreel/renderer/lines/shaded_sky.hpp"
#include "crashreel/renderer/look.hpp"
#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/renderer/raster/stencils.hpp"
#include "crashreel/renderer/shadows.hpp"

namespace crashreel::lines {
namespace {

constexpr double light_step = 0.02;
// Bands are gathered in this colour, so that theirs gives their mean relief, from 0 to 2.
constexpr Color half_white = white * 0.5F;

std::vector<FaceFragment> visible_ground(const Stage& stage) {
  return fragments_of(stage.ground_facets, [&](std::uint32_t facet, const Piece& piece) {
    const Facets& facets = stage.ground_facets;
    if (stage.is_far_side(facets.body_of(facet), facets.list[facet].face))
      return std::vector<Piece>{};
    if (stage.site_drawn()) return unhidden(piece, {{stage.far_sides}}, stage.projector);
    const auto only_hides = [&](std::uint32_t body) { return !stage.bodies[body].drawn; };
    return unhidden(piece, {{stage.far_sides}, {stage.body_facets, only_hides}}, stage.projector);
  });
}

// The fragments with their light for z.
std::vector<Piece> lit(const std::vector<FaceFragment>& fragments, const Stage& stage,
                       const SiteShading& shading) {
  std::vector<Piece> pieces;
  pieces.reserve(fragments.size());
  for (const FaceFragment& fragment : fragments) {
    Piece& piece = pieces.emplace_back(fragment.piece);
    if (shading.normals.empty()) {
      const Vec3 normal =
          stage.projector.rotation.transpose() * fragment.body->normal(fragment.face);
      const double light = ground_light(stage.site.light, normal.cast<float>());
      for (Vec3& corner : piece) corner.z() = light;
    } else {
      const auto& normals = shading.normals[fragment.body->surface_faces[fragment.face]];
      const Vec3 lights(ground_light(stage.site.light, normals[0]),
                        ground_light(stage.site.light, normals[1]),
                        ground_light(stage.site.light, normals[2]));
      for (Vec3& corner : piece)
        corner.z() = lights.dot(fragment.shares(stage.projector.from_screen(corner)));
    }
  }
  return pieces;
}

// Pieces that are small beside `cell` pixels take their light from its mean around them.
void blur(std::vector<Piece>& pieces, const Vec2& size, double cell) {
  const auto columns = static_cast<std::size_t>(size.x() / cell) + 3;
  std::vector<Vec2> sums(columns * (static_cast<std::size_t>(size.y() / cell) + 3), Vec2::Zero());
  const auto around = [&](const Vec3& at, const auto& use) {
    const Vec2 place = in_plan(at).cwiseMax(0) / cell;
    const Vec2 past = place - place.array().floor().matrix();
    Vec2* sum =
        &sums[static_cast<std::size_t>(place.y()) * columns + static_cast<std::size_t>(place.x())];
    use(sum[0], (1 - past.x()) * (1 - past.y()));
    use(sum[1], past.x() * (1 - past.y()));
    use(sum[columns], (1 - past.x()) * past.y());
    use(sum[columns + 1], past.x() * past.y());
  };
  std::vector<Piece*> small;
  for (Piece& piece : pieces) {
    const double area = picture_area(piece);
    if (area > 2 * cell * cell) continue;
    small.push_back(&piece);
    for (const Vec3& corner : piece) {
      around(corner, [&](Vec2& sum, double share) { sum += Vec2(corner.z(), 1) * (share * area); });
    }
  }
  for (Piece* piece : small) {
    for (Vec3& corner : *piece) {
      Vec2 mean = Vec2::Zero();
      around(corner, [&](const Vec2& sum, double share) { mean += sum * share; });
      if (mean.y() > 0) corner.z() = mean.x() / mean.y();
    }
  }
}

std::size_t points_in(const std::vector<Band>& bands) {
  std::size_t count = 0;
  for (const Band& band : bands) {
    for (const Path& path : band.paths) count += path.points.size();
  }
  return count;
}

// Rough ground is blurred until it fits a budget, so that the file's size is bounded.
std::vector<Band> slopes_of(std::vector<Piece>& pieces, const Stage& stage) {
  constexpr std::size_t few_pieces = 2500;
  constexpr std::size_t most_points = 50'000;
  const Vec2 size = 2 * stage.projector.centre;
  for (double cell = size.maxCoeff() / 200;; cell *= 2) {
    if (pieces.size() > few_pieces) blur(pieces, size, cell);
    Bands bands = Bands::every(light_step);
    for (const Piece& piece : pieces) bands.add(piece, half_white);
    std::vector<Band> layers = bands.layers(Underlay::all, 0.25);
    if (pieces.size() <= few_pieces || points_in(layers) <= most_points || cell > size.maxCoeff()) {
      return layers;
    }
  }
}

Shape lit_fill(Band& band, Color color, const Stage& stage) {
  return {std::move(band.paths),
          shade_ground(stage.lighting, color, band.color.green / half_white.green)};
}

void add_decals(std::vector<Mark>& marks, std::span<const Decal> decals, const Receiver& receiver,
                const std::vector<Piece>& lit_pieces, const Stage& stage) {
  for (const raster::Stencil& coat : raster::stencils_of(decals)) {
    if (coat.opacity < 1) {
      marks.emplace_back(Shape{receiver.outline(coat.rings),
                               shade_ground(stage.lighting, coat.color, 1),
                               {},
                               coat.opacity});
      continue;
    }
    Bands bands = Bands::every(2 * light_step);
    receiver.receive(coat.rings, [&](std::size_t fragment, std::span<const Link> links) {
      bands.add(links, middle_of(lit_pieces[fragment]).z(), half_white);
    });
    for (Band& band : bands.layers(Underlay::all, 0.04)) {
      marks.emplace_back(lit_fill(band, coat.color, stage));
    }
  }
}

// A box that holds all the ground that a mesh may shade.
Box3 shadow_bounds(const Placed& caster, const Stage& stage) {
  const Box3 own = caster.bounds();
  const Ground& ground = stage.site.ground;
  const bool level = ground.bounds().isEmpty();
  const double lowest = level ? ground.height(in_plan(own.center())) : ground.bounds().min().z();
  const double highest = level ? lowest : ground.bounds().max().z();
  Box3 box = own;
  if (stage.lighting.sun_shines) {
    const Vec3 sun = Eigen::Vector3f(stage.lighting.to_sun.data()).cast<double>();
    box.extend(own.translated(-sun * std::max(own.max().z() - lowest, 0.0) / sun.z()));
  }
  box.min().z() = lowest;
  box.max().z() = highest;
  return box;
}

// Nothing if it is out of sight, and otherwise only as finely as the view can show it.
std::vector<Ring> shadow_in_view(Placed caster, const Stage& stage) {
  if (!raster::casts_shadow(caster)) return {};
  const Box3 box = shadow_bounds(caster, stage);
  const Transform to_camera = stage.projector.camera_from();
  if (!stage.projector.may_see(box, to_camera) || stage.depths.hides(box, to_camera)) return {};
  const double error =
      stage.bounds.mesh * stage.bounds.crowd_factor / stage.projector.largest_scale(box, to_camera);
  caster.mesh = MeshPtr(caster.mesh, &caster.mesh->within(error));
  return ground_shadow(caster, stage.site.ground, stage.site.light);
}

void add_shadows(std::vector<Mark>& marks, const Stage& stage, const SiteShading& shading,
                 const Receiver& receiver) {
  std::map<float, std::vector<Ring>> by_strength;
  const auto add = [&](const Placed& caster) {
    for (Ring& ring : shadow_in_view(caster, stage))
      by_strength[caster.opacity].push_back(std::move(ring));
  };
  if (stage.site_drawn()) {
    by_strength[1] = shading.ground_shadows;
    for (const SiteObject& object : stage.site.objects) std::ranges::for_each(object.parts, add);
  }
  std::ranges::for_each(stage.moment.meshes, add);
  constexpr Color grey{0.45F, 0.45F, 0.45F};
  const Color open = shade_ground(stage.lighting, grey, 1);
  // With no sun, the shadow stands for the sky that is hidden from the ground below.
  const Color dark =
      stage.lighting.sun_shines ? shade_ground(stage.lighting, grey, 1, 0) : open * 0.6F;
  for (const auto& [strength, rings] : by_strength)
    marks.emplace_back(darkening_shape(receiver.outline(rings), open, dark, strength));
}

}  // namespace

SiteShading::SiteShading(const Site& site, const std::shared_ptr<const GroundPatches>& patches)
    : casters(site) {
  if (!site.ground_shown) return;
  if (site.aerial) {
    aerial_rasteriser.emplace(std::make_shared<Site>(Site{.ground = site.ground,
                                                          .ground_color = site.ground_color,
                                                          .aerial = site.aerial,
                                                          .light = site.light,
                                                          .ground_surface = site.ground_surface}),
                              patches);
  }
  if (!is_dense(site.ground)) normals = ground_normals(site);
  ground_shadows = crest_shadows(site.ground, site.light);
}

Shape darkening_shape(std::vector<Path> paths, Color lit, Color dark, float strength) {
  const Color tint{dark.red / lit.red, dark.green / lit.green, dark.blue / lit.blue};
  const float darkest = std::min({tint.red, tint.green, tint.blue});
  const float opacity = 1 - darkest;
  if (opacity <= 0) return {};
  const float usual_ground = 0.8F * lit.green;
  const Color color = Color{tint.red - darkest, tint.green - darkest, tint.blue - darkest} *
                      (usual_ground / opacity);
  return {std::move(paths), color, {}, opacity * strength};
}

void add_landscape(std::vector<Mark>& marks, const Stage& stage, const SiteShading& shading) {
  const bool painted = stage.site_drawn() && !shading.aerial_rasteriser;
  if (painted) {
    add_sky(marks, stage);
  } else if (stage.site_drawn()) {
    const auto image = std::make_shared<Image>(stage.view.size);
    shading.aerial_rasteriser->paint({}, stage.view, stage.treatment, image->canvas());
    marks.emplace_back(Bitmap{image, {Vec2::Zero(), 2 * stage.projector.centre}});
  }
  const std::vector<FaceFragment> fragments = visible_ground(stage);
  if (fragments.empty()) return;
  std::vector<Piece> lit_pieces = lit(fragments, stage, shading);
  const Receiver receiver(fragments, stage.projector, Vec3::UnitZ(), 0);
  if (painted) {
    for (Band& band : slopes_of(lit_pieces, stage)) {
      marks.emplace_back(lit_fill(band, stage.site.ground_color, stage));
    }
  }
  if (stage.site_drawn()) {
    add_decals(marks, stage.site.pad, receiver, lit_pieces, stage);
    add_decals(marks, stage.site.decals, receiver, lit_pieces, stage);
  }
  add_decals(marks, stage.moment.decals, receiver, lit_pieces, stage);
  add_shadows(marks, stage, shading, receiver);
  if (painted) add_haze(marks, stage, fragments);
}

}  // namespace crashreel::lines
