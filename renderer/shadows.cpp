#include "crashreel/renderer/shadows.hpp"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "crashreel/renderer/projection/ground_patches.hpp"
#include "crashreel/scenes/light/daylight.hpp"

namespace crashreel {
namespace {

// The edges around the faces that block the sun, each face taken anticlockwise as the sun sees it.
// Inner edges cancel, so every point has as many edges out as in.
std::multimap<std::uint32_t, std::uint32_t> outline_edges(const Mesh& mesh, const Vec3& to_sun) {
  std::vector<int> turn;
  turn.reserve(mesh.triangles.size());
  for (const Triangle& triangle : mesh.triangles) {
    const Vec3 normal = area_normal(mesh.points, triangle);
    const int turned_away = mesh.closed ? 0 : -1;
    turn.push_back(normal.dot(to_sun) > 0 ? 1 : turned_away);
  }
  std::multimap<std::uint32_t, std::uint32_t> edges;
  for (const MeshEdge& edge : mesh.edges) {
    const int times = turn[edge.faces[0]] - (edge.faces[1] == no_face ? 0 : turn[edge.faces[1]]);
    for (int i = 0; i < times; ++i) edges.emplace(edge.ends[0], edge.ends[1]);
    for (int i = 0; i < -times; ++i) edges.emplace(edge.ends[1], edge.ends[0]);
  }
  return edges;
}

Vec3 toward_light(const Light& light) {
  const Daylight day = daylight_of(light);
  return day.sun_shines ? Vec3(day.to_sun.cast<double>()) : Vec3::UnitZ();
}

// Where the sun's ray through the point first meets the ground. A buried point stays where it is.
Vec2 cast(const Vec3& point, const Ground& ground, const Vec3& sun) {
  constexpr double longest_shadow = 2000;
  if (in_plan(sun).norm() < 1e-6) return in_plan(point);
  const double lowest =
      ground.bounds().isEmpty() ? ground.height(in_plan(point)) : ground.bounds().min().z();
  const Vec3 way =
      -sun * std::min((std::max(point.z() - lowest, 0.0) + 0.01) / sun.z(), longest_shadow);
  return in_plan(Vec3(point + way * ground.first_hit(point, point + way).value_or(1)));
}

// Halves the edge until its shadow follows the ground.
void add_cast_edge(Ring& ring, const Vec3& from, const Vec3& to, const Vec2& end,
                   const Ground& ground, const Vec3& sun) {
  constexpr double shortest = 1;
  constexpr double longest_straight = 8;
  const double length = (to - from).norm();
  if (length > shortest && !ground.bounds().isEmpty()) {
    const Vec3 middle = (from + to) / 2;
    const Vec2 middle_cast = cast(middle, ground, sun);
    if (length > longest_straight || (middle_cast - (ring.back() + end) / 2).norm() > 0.01) {
      add_cast_edge(ring, from, middle, middle_cast, ground, sun);
      add_cast_edge(ring, middle, to, end, ground, sun);
      return;
    }
  }
  ring.push_back(end);
}

}  // namespace

bool is_sunward_side(const Tin& tin, std::size_t face, std::size_t corner, const Vec3& to_sun) {
  const Triangle& triangle = tin.triangles[face];
  const Vec3 side = tin.points[triangle[(corner + 1) % 3]] - tin.points[triangle[corner]];
  return cross(in_plan(side), in_plan(to_sun)) < 0;
}

std::vector<Crest> crests_of(const Ground& ground, const Vec3& to_sun) {
  const Tin& tin = ground.surface();
  const auto is_sunlit = [&](std::size_t face) {
    return face == no_face || area_normal(tin.points, tin.triangles[face]).dot(to_sun) >= 0;
  };
  std::vector<Crest> crests;
  for (std::size_t face = 0; face < ground.surveyed_triangles(); ++face) {
    if (is_sunlit(face)) continue;
    const auto corner = [&](std::size_t i) { return tin.points[tin.triangles[face][i % 3]]; };
    const auto [low, high] = std::minmax({corner(0).z(), corner(1).z(), corner(2).z()});
    for (std::size_t side = 0; side < 3; ++side) {
      if (is_sunward_side(tin, face, side, to_sun) && is_sunlit(tin.neighbours[face][side]))
        crests.push_back({corner(side), corner(side + 1), high - low});
    }
  }
  return crests;
}

std::vector<Ring> ground_shadow(const Placed& caster, const Ground& ground, const Light& light) {
  if (caster.overlaid) return {};
  const Vec3 sun = toward_light(light);
  // Finer foliage would only fray the outline, at great cost in a wood.
  const Mesh& mesh = caster.vehicle < 0 ? caster.mesh->within(0.04) : *caster.mesh;
  auto edges = outline_edges(mesh, caster.to_world.linear().transpose() * sun);
  std::vector<Ring> rings;
  while (!edges.empty()) {
    auto edge = edges.begin();
    const std::uint32_t start = edge->first;
    Vec3 from = caster.to_world * mesh.points[start];
    Ring ring{cast(from, ground, sun)};
    while (edge != edges.end()) {
      const std::uint32_t next = edge->second;
      edges.erase(edge);
      const Vec3 to = caster.to_world * mesh.points[next];
      add_cast_edge(ring, from, to, cast(to, ground, sun), ground, sun);
      from = to;
      edge = next == start ? edges.end() : edges.find(next);
    }
    ring.pop_back();
    if (ring.size() >= 3) rings.push_back(std::move(ring));
  }
  return rings;
}

std::vector<Ring> crest_shadows(const Ground& ground, const Light& light) {
  std::vector<Ring> rings;
  const Vec3 sun = toward_light(light);
  // Those of a dense survey's roughness would only swell the file.
  const double shortest =
      is_dense(ground) ? std::max(2.0, ground.bounds().sizes().norm() / 200) : 0.3;
  for (const Crest& crest : crests_of(ground, sun)) {
    const Vec3 from = crest.from + Vec3(0, 0, 0.002);
    const Vec3 to = crest.to + Vec3(0, 0, 0.002);
    const Vec2 first = cast(to, ground, sun);
    const Vec2 last = cast(from, ground, sun);
    if (std::max((first - in_plan(to)).norm(), (last - in_plan(from)).norm()) < shortest) continue;
    Ring& ring = rings.emplace_back(Ring{in_plan(from), in_plan(to), first});
    add_cast_edge(ring, to, from, last, ground, sun);
  }
  return rings;
}

}  // namespace crashreel
