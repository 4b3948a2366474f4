#include "crashreel/renderer/lines/body_lines.hpp"

#include <tbb/concurrent_vector.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel::lines {
namespace {

constexpr double silhouette_width = 2.0;
constexpr double crease_width = 1.2;
constexpr double seam_width = 0.9;
// Seams follow a curved surface only roughly.
constexpr double seam_slack = 0.004;

// Distant things are inked more finely, which keeps their detail open. A plain shape has little
// to clog, and keeps its weight until it is small.
Pen pen_for(const LineBatch& batch, const Body& body, double width) {
  constexpr double full_weight_size = 110;
  constexpr std::size_t plain_triangles = 200;
  // A photographed mesh has many small outlines, which must not compete with the vehicles'.
  if (is_photographed(*body.placed->mesh))
    return {.color = rgb(0x8a8e94), .width = 0.7, .shortest = 0.7};
  const Box3& bounds = body.placed->mesh->bounds;
  // A lit lamp is filled by its lines, which must not be so wide that an arrow looks round.
  if (body.placed->overlaid && body.placed->ink) {
    const double across = bounds.sizes().maxCoeff() * body.pixels_per_metre / batch.unit;
    return {.color = *body.placed->ink,
            .width = std::clamp(std::round(across / 2.5) / 4, 1.75, 6.0)};
  }
  const bool plain = body.placed->mesh->triangles.size() <= plain_triangles;
  const double metres = plain ? std::max(bounds.diagonal().norm(), 1.0) : 1;
  const double depth = std::max((body.to_camera * bounds.center()).z(), near_depth);
  const double size = metres * batch.projector.pixels_per_metre(depth) / batch.unit;
  const double weight =
      std::round(std::clamp(std::sqrt(size / full_weight_size), 0.55, 1.0) * 20) / 20;
  const Color ink = body.placed->ink.value_or(black);
  return {.color = batch.on_paper && body.placed->vehicle >= 0 ? ink_on_paper(ink) : ink,
          .width = width * weight,
          .opacity = body.opacity,
          .shortest = 0.7};
}

struct FacetCrossing {
  std::uint32_t facet = 0;
  std::uint32_t other = 0;
  Segment3 screen_points{};
};

// A flat face that only touches another ends there, at an edge which is inked anyway.
bool inked_where_it_touches(const Facets& facets, std::uint32_t facet) {
  const Mesh* mesh = facets.body_of(facet).mesh;
  if (mesh == nullptr) return false;
  const auto& normals = mesh->normals[facets.list[facet].face];
  return normals[0].isApprox(normals[1]) && normals[0].isApprox(normals[2]);
}

constexpr double touching = 1e-6;

// How far each of a facet's corners is inside a half-space.
inline std::array<double, 3> depths_in(const HalfSpace& half, const Facets& facets,
                                       std::uint32_t facet) {
  return {inside_by(half, facets.corner(facet, 0)), inside_by(half, facets.corner(facet, 1)),
          inside_by(half, facets.corner(facet, 2))};
}

bool passes_through(const Facets& facets, std::uint32_t facet, const DepthPlane& plane,
                    const Projector& projector) {
  const auto [a, b, c] = depths_in(behind(projector, plane, -touching), facets, facet);
  if (std::min({a, b, c}) >= 0 || std::max({a, b, c}) < 0) return false;
  return std::ranges::max(depths_in(behind(projector, plane, touching), facets, facet)) >= 0 ||
         !inked_where_it_touches(facets, facet);
}

// Where a facet passes through a plane.
Segment3 section(const Facets& facets, std::uint32_t facet, const DepthPlane& plane,
                 const Projector& projector) {
  const auto depths = depths_in(behind(projector, plane, -touching), facets, facet);
  Segment3 cut{Vec3::Zero(), Vec3::Zero()};
  for (std::size_t i = 0; i < 3; ++i) {
    const std::size_t next = (i + 1) % 3;
    if ((depths[i] >= 0) == (depths[next] >= 0)) continue;
    const Segment3 side{facets.corner(facet, i), facets.corner(facet, next)};
    (depths[i] >= 0 ? cut.from : cut.to) = side.at(depths[i] / (depths[i] - depths[next]));
  }
  return cut;
}

std::optional<Segment3> meeting_of(const Facets& facets, std::uint32_t facet, const Facets& others,
                                   std::uint32_t other, const Projector& projector) {
  const DepthPlane& plane = facets.list[facet].plane;
  const DepthPlane& other_plane = others.list[other].plane;
  if (!passes_through(facets, facet, other_plane, projector) ||
      !passes_through(others, other, plane, projector)) {
    return std::nullopt;
  }
  const Segment3 cut = section(facets, facet, other_plane, projector);
  const Segment3 other_cut = section(others, other, plane, projector);
  // Both cuts lie on one line, and the facets meet where they overlap.
  const Vec2 run = in_plan(cut.to - cut.from);
  if (run.squaredNorm() < 1e-8) return std::nullopt;
  const double one = in_plan(other_cut.from - cut.from).dot(run) / run.squaredNorm();
  const double another = in_plan(other_cut.to - cut.from).dot(run) / run.squaredNorm();
  const SegmentRange shared{std::max(0.0, std::min(one, another)),
                            std::min(1.0, std::max(one, another))};
  if (shared.empty()) return std::nullopt;
  return Segment3{cut.at(shared.start), cut.at(shared.end)};
}

bool share_a_corner(const Facets& facets, std::uint32_t facet, std::uint32_t other) {
  if (facets.list[facet].body != facets.list[other].body) return false;
  const Triangle& one = facets.body_of(facet).triangles[facets.list[facet].face];
  const Triangle& another = facets.body_of(facet).triangles[facets.list[other].face];
  // Without a branch for each comparison, since they cannot be predicted.
  const auto unlikeness = [&](std::uint32_t corner) {
    return std::min({corner ^ another[0], corner ^ another[1], corner ^ another[2]});
  };
  return std::min({unlikeness(one[0]), unlikeness(one[1]), unlikeness(one[2])}) == 0;
}

void add_meetings(LineBatch& batch, const Facets& facets, const Facets& others) {
  const bool among_themselves = &facets == &others;
  tbb::concurrent_vector<FacetCrossing> found;
  facets.tree.pairs(others.tree, [&](std::uint32_t facet, std::uint32_t other) {
    if (among_themselves) {
      if (share_a_corner(facets, facet, other)) return;
      // The pieces of a photographed mesh meet along their borders.
      if (is_photographed(*facets.body_of(facet).mesh) &&
          is_photographed(*facets.body_of(other).mesh))
        return;
      if (facets.body_of(facet).opacity != facets.body_of(other).opacity) return;
      // The line takes the colour of the later body, which is a vehicle if either is.
      if (facet < other) std::swap(facet, other);
    }
    if (!facets.body_of(facet).drawn) return;
    if (const auto screen_points = meeting_of(facets, facet, others, other, batch.projector)) {
      found.push_back({facet, other, *screen_points});
    }
  });
  std::vector<FacetCrossing> meetings(found.begin(), found.end());
  std::ranges::sort(meetings, {},
                    [](const FacetCrossing& at) { return std::pair(at.facet, at.other); });
  for (const FacetCrossing& meeting : meetings) {
    batch.add_projected(pen_for(batch, facets.body_of(meeting.facet), crease_width),
                        meeting.screen_points);
  }
}

}  // namespace

void add_body_lines(LineBatch& batch, const Body& body, bool all_round) {
  const Pen silhouette = pen_for(batch, body, silhouette_width);
  const Pen crease = pen_for(batch, body, crease_width);
  for (const MeshEdge& edge : body.mesh->edges) {
    const bool facing = body.facing[edge.faces[0]] != 0;
    const bool border = edge.faces[1] == no_face;
    const bool turns = !border && facing != (body.facing[edge.faces[1]] != 0);
    if (turns || (edge.feature && (facing || all_round || !body.solid))) {
      batch.add(turns ? silhouette : crease,
                {body.points[edge.ends[0]], body.points[edge.ends[1]]});
    }
  }
  // A model of lines alone has no silhouette, so its lines take the full weight.
  Pen seam = body.triangles.empty() ? silhouette : pen_for(batch, body, seam_width);
  seam.slack = seam_slack;
  for (const auto& path : body.mesh->seams) batch.add(seam, path, body.to_camera);
}

void add_shaded_seams(LineBatch& batch, const Body& body) {
  Pen pen{.color = rgb(0x202326), .width = 2, .opacity = body.opacity, .slack = seam_slack};
  if (body.triangles.empty()) {
    pen.color = body.placed->ink.value_or(pen.color);
  } else {
    const double true_width = std::round(0.008 * body.pixels_per_metre / batch.unit * 10) / 10;
    pen.width = body.object != nullptr ? 0.8 : std::min(true_width, 2.0);
    if (pen.width == 0) return;
  }
  for (const auto& path : body.mesh->seams) batch.add(pen, path, body.to_camera);
}

void add_meeting_lines(LineBatch& batch, const Facets& bodies, const Facets& ground) {
  add_meetings(batch, bodies, bodies);
  add_meetings(batch, bodies, ground);
}

}  // namespace crashreel::lines
