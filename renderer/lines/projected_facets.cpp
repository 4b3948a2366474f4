#include "crashreel/renderer/lines/projected_facets.hpp"

#include <cmath>
#include <utility>

#include "crashreel/renderer/lines/depth_map.hpp"

namespace crashreel::lines {
namespace {

void add_facet(Facets& facets, const Projector& projector, Facet facet) {
  const std::array screen_points{facets.screen_points[facet.corners[0]],
                                 facets.screen_points[facet.corners[1]],
                                 facets.screen_points[facet.corners[2]]};
  const Vec2 one = in_plan(screen_points[1] - screen_points[0]);
  const Vec2 other = in_plan(screen_points[2] - screen_points[0]);
  const double turn = cross(one, other);
  // One that is edge on hides nothing, and has no slope that could be trusted.
  if (!(std::abs(turn) > 1e-8 * (one.lpNorm<1>() + other.lpNorm<1>()))) return;
  if (turn < 0) std::swap(facet.corners[1], facet.corners[2]);
  facet.plane = depth_plane_of(projector, screen_points);
  facets.list.push_back(facet);
}

bool is_among(Faces wanted, const Body& body, std::uint32_t face) {
  if (wanted == Faces::showing) return body.shows(face);
  return wanted == Faces::all || (wanted == Faces::turned_toward) == (body.facing[face] != 0);
}

void add_facets(Facets& facets, std::uint32_t index, const Projector& projector, Faces wanted) {
  const Body& body = facets.bodies[index];
  // Each point is projected when a triangle first needs it.
  constexpr std::uint32_t unknown = no_face;
  struct Projected {
    std::uint32_t screen_point = unknown;
    std::uint8_t outcode = 0;
  };
  std::vector<Projected> known(body.points.size());
  const auto projected = [&](std::uint32_t point) {
    if (known[point].screen_point == unknown) {
      known[point] = {static_cast<std::uint32_t>(facets.screen_points.size()),
                      projector.outcode(body.points[point])};
      if (known[point].outcode == 0)
        facets.screen_points.push_back(projector.to_screen(body.points[point]));
    }
    return known[point];
  };
  for (std::uint32_t face = 0; face < body.triangles.size(); ++face) {
    if (!is_among(wanted, body, face)) continue;
    const Projected a = projected(body.triangles[face][0]);
    const Projected b = projected(body.triangles[face][1]);
    const Projected c = projected(body.triangles[face][2]);
    if ((a.outcode & b.outcode & c.outcode) != 0) continue;
    if ((a.outcode | b.outcode | c.outcode) == 0) {
      add_facet(facets, projector, {{a.screen_point, b.screen_point, c.screen_point}, index, face});
      continue;
    }
    const auto corners = body.corners(face);
    Piece piece(corners.begin(), corners.end());
    projector.clip(piece);
    const auto hub = static_cast<std::uint32_t>(facets.screen_points.size());
    for (const Vec3& corner : piece) facets.screen_points.push_back(projector.to_screen(corner));
    for (std::uint32_t i = 2; i < piece.size(); ++i) {
      add_facet(facets, projector, {{hub, hub + i - 1, hub + i}, index, face});
    }
  }
}

}  // namespace

Facets::Facets(std::span<const Body> all_bodies, const Projector& projector,
               const FaceChoice& choice, const DepthMap* depths)
    : bodies(all_bodies) {
  for (std::uint32_t body = 0; body < bodies.size(); ++body) {
    const Faces wanted = choice(bodies[body]);
    if (wanted != Faces::none) add_facets(*this, body, projector, wanted);
  }
  std::vector<Extent> boxes;
  boxes.reserve(list.size());
  for (std::uint32_t facet = 0; facet < list.size(); ++facet) {
    const Extent box = extent(facet);
    if (depths != nullptr && depths->hides(box)) continue;
    list[boxes.size()] = list[facet];
    boxes.push_back(box);
  }
  list.resize(boxes.size());
  tree = ExtentTree(boxes);
}

}  // namespace crashreel::lines
