#include "crashreel/renderer/lines/shaded_bodies.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <map>
#include <optional>
#include <tuple>
#include <utility>

#include "crashreel/renderer/lines/bands.hpp"
#include "crashreel/renderer/lines/body_shadows.hpp"
#include "crashreel/renderer/lines/shaded_sky.hpp"
#include "crashreel/renderer/lines/traced_textures.hpp"
#include "crashreel/renderer/look.hpp"

namespace crashreel::lines {
namespace {

// In pixels. It is a small part of what the meshes' levels of detail are allowed.
double outline_tolerance(const Stage& stage) { return 0.3 * stage.bounds.mesh; }

// Each body's place in the painting order, which the parts of one object share. What is not drawn
// counts as painted first, and what is not opaque comes last.
std::vector<std::size_t> turns_of(const std::vector<Body>& bodies) {
  using Thing = std::tuple<const SiteObject*, std::size_t, float>;
  // A strobe holds a vehicle several times. Each run of its parts is a thing of its own, so that
  // what lies between them is not searched for shadows.
  std::vector<Thing> things;
  std::size_t runs = 0;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const int vehicle = bodies[i].placed->vehicle;
    if (i == 0 || vehicle != bodies[i - 1].placed->vehicle) ++runs;
    things.emplace_back(bodies[i].object, vehicle < 0 ? 0 : runs, bodies[i].opacity);
  }
  using Order = std::tuple<bool, bool, double, std::size_t>;
  std::map<Thing, Order> orders;
  for (std::size_t i = 0; i < bodies.size(); ++i) {
    const Body& body = bodies[i];
    const double furthest = body.mesh->bounds.transformed(body.to_camera).max().z();
    const Order order(body.drawn, body.opacity < 1, -furthest, i);
    Order& earliest = orders.try_emplace(things[i], order).first->second;
    earliest = std::min(earliest, order);
  }
  std::vector<Order> sorted;
  for (const auto& [thing, order] : orders) sorted.push_back(order);
  std::ranges::sort(sorted);
  std::vector<std::size_t> turns;
  for (const Thing& thing : things) {
    const auto found = std::ranges::lower_bound(sorted, orders.at(thing));
    turns.push_back(static_cast<std::size_t>(found - sorted.begin()));
  }
  return turns;
}

std::vector<FaceFragment> visible_fragments(const Stage& stage,
                                            const std::vector<std::size_t>& turns) {
  const Facets& facets = stage.body_facets;
  return fragments_of(facets, [&](std::uint32_t facet, const Piece& piece) {
    const std::size_t turn = turns[facets.list[facet].body];
    // Over a backdrop nothing is painted of the site but the shadows that fall on it.
    const bool drawn = facets.body_of(facet).drawn;
    const auto cuts = [&](std::uint32_t body) {
      return turns[body] <= turn || (!drawn && !stage.bodies[body].drawn);
    };
    const auto covers = [&](std::uint32_t body) {
      return !cuts(body) && stage.bodies[body].opacity >= 1;
    };
    const auto may_cover = [&](std::uint32_t subject) {
      return subject < turns.size() && covers(subject);
    };
    const bool overlapped = stage.subjects.any(extent_of(piece).and_nearer(), may_cover);
    const auto painted_over = [&](const Piece& part) {
      return unhidden(part, {{facets, covers}}, stage.projector, 1).empty();
    };
    // This comes first since it can stop early, whereas cutting looks at all that is nearer.
    if (overlapped && painted_over(piece)) return std::vector<Piece>{};
    std::vector<Piece> pieces =
        unhidden(piece, {{facets, cuts}, {stage.ground_facets}}, stage.projector);
    const bool uncut = pieces.size() == 1 && pieces.front() == piece;
    if (overlapped && !uncut && std::ranges::all_of(pieces, painted_over)) pieces.clear();
    return pieces;
  });
}

// The columns are the colours at the triangle's corners.
Mat3 corner_colors(const FaceFragment& fragment, const Material& material, const Stage& stage,
                   const BodyShadows& shadows) {
  const Body& body = *fragment.body;
  const Eigen::Matrix3f turn = body.placed->to_world.linear().colwise().normalized().cast<float>();
  const float side = body.facing[fragment.face] != 0 ? 1 : -1;
  const auto corners = body.corners(fragment.face);
  Mat3 colors;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3 to_eye =
        stage.projector.rotation.transpose() * stage.projector.toward_eye(corners[i]).normalized();
    const Color color =
        shade(stage.lighting, material, turn * body.mesh->normals[fragment.face][i] * side,
              to_eye.cast<float>(), shadows.sun_seen(fragment, corners[i]));
    colors.col(static_cast<Eigen::Index>(i)) = Vec3(color.red, color.green, color.blue);
  }
  return colors;
}

// The piece is all or part of the fragment's, and `colors` are from `corner_colors`.
void add_shaded(Bands& bands, const FaceFragment& fragment, Piece piece, const Mat3& colors,
                const Stage& stage) {
  Vec3 sum = Vec3::Zero();
  double brightness = 1e-9;
  for (Vec3& corner : piece) {
    const Vec3 camera = stage.projector.from_screen(corner);
    const Eigen::Vector3f clear = (colors * fragment.shares(camera)).cast<float>();
    const Color hazy = through_haze({clear.x(), clear.y(), clear.z()}, camera, stage);
    const Vec3 color(hazy.red, hazy.green, hazy.blue);
    corner.z() = (color.mean() + color.maxCoeff()) / 2;
    sum += color;
    brightness += corner.z();
  }
  const Eigen::Vector3f unit = (sum / brightness).cast<float>();
  bands.add(piece, {unit.x(), unit.y(), unit.z()});
}

// One fill under all of a thing's materials, so that the ground does not show between them.
Shape ground_coat(std::span<const FaceFragment> fragments, Color color, double tolerance) {
  Bands whole;
  for (const FaceFragment& fragment : fragments) whole.add(fragment.piece);
  return {whole.outline(tolerance), color};
}

std::vector<Shape> shapes_of(std::span<const FaceFragment> fragments, const Stage& stage,
                             const BodyShadows& shadows) {
  double area = 0;
  for (const FaceFragment& fragment : fragments) area += picture_area(fragment.piece);
  // The eye finds steps of colour only across broad surfaces.
  const double step = std::clamp(3.5 / std::sqrt(area), 0.008, 0.08);
  constexpr double foliage_step = 0.05;
  std::vector<std::pair<Material, Bands>> coats;
  const auto bands_of = [&](const Material& material) -> Bands& {
    const auto coat = std::ranges::find(coats, material, &std::pair<Material, Bands>::first);
    if (coat != coats.end()) return coat->second;
    const bool leafy = material.finish == Finish::foliage;
    return coats.emplace_back(material, Bands::every(leafy ? std::max(step, foliage_step) : step))
        .second;
  };
  TextureTracer tracer(stage.projector, area);
  for (const FaceFragment& fragment : fragments) {
    const Mesh& mesh = *fragment.body->mesh;
    Material material = mesh.materials[mesh.material_of[fragment.face]];
    std::optional<Mat3> colors;
    const auto add = [&](const Piece& piece, Color color) {
      if (std::exchange(material.color, color) != color || !colors)
        colors = corner_colors(fragment, material, stage, shadows);
      add_shaded(bands_of(material), fragment, piece, *colors, stage);
    };
    if (material.texture == no_texture) {
      add(fragment.piece, material.color);
    } else {
      tracer.trace(fragment, *mesh.textures[material.texture], add);
    }
  }
  const double tolerance = outline_tolerance(stage);
  const float opacity = fragments.front().body->opacity;
  std::vector<Shape> shapes;
  for (auto& [material, bands] : coats) {
    for (Band& band : bands.layers(opacity < 1 ? Underlay::none : Underlay::next, tolerance)) {
      shapes.push_back({std::move(band.paths), band.color, {}, opacity});
      // Nothing else covers the joints between a texture's colours.
      if (material.texture != no_texture && opacity >= 1) {
        shapes.back().stroke = Stroke{band.color, 0.4};
      }
    }
  }
  if (opacity >= 1 && coats.size() > 1 && !shapes.empty()) {
    shapes.insert(shapes.begin(), ground_coat(fragments, *shapes.front().fill * 0.6F, tolerance));
  }
  return shapes;
}

}  // namespace

void add_bodies(std::vector<Mark>& marks, const Stage& stage,
                const raster::SiteShadows& site_shadows) {
  const std::vector<std::size_t> turns = turns_of(stage.bodies);
  std::vector<std::vector<FaceFragment>> things(turns.size());
  for (FaceFragment& fragment : visible_fragments(stage, turns)) {
    const auto body = static_cast<std::size_t>(fragment.body - stage.bodies.data());
    things[turns[body]].push_back(std::move(fragment));
  }
  std::erase_if(things, [](const auto& fragments) { return fragments.empty(); });

  const MovingCasters moving(stage.moment);
  std::vector<std::vector<Shape>> painted(things.size());
  tbb::parallel_for(std::size_t{0}, things.size(), [&](std::size_t turn) {
    const Body& body = *things[turn].front().body;
    const BodyShadows shadows(things[turn], stage, site_shadows, moving);
    if (body.drawn) painted[turn] = shapes_of(things[turn], stage, shadows);
    std::ranges::move(shadows.shapes(), std::back_inserter(painted[turn]));
  });
  for (std::vector<Shape>& shapes : painted) std::ranges::move(shapes, std::back_inserter(marks));
}

}  // namespace crashreel::lines
