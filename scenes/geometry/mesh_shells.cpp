#include "crashreel/scenes/geometry/mesh_shells.hpp"

#include <meshoptimizer.h>

#include <algorithm>
#include <boost/pending/disjoint_sets.hpp>

#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

// The corners of some faces, numbered so that points at one place share a number.
struct WeldedCorners {
  std::vector<unsigned> corners{};
  std::vector<unsigned> number_of{};  // For each of the mesh's points, or past the last if unused.
  std::size_t places = 0;

  WeldedCorners(const Mesh& mesh, std::span<const std::uint32_t> faces)
      : number_of(mesh.points.size()) {
    corners.reserve(3 * faces.size());
    for (const std::uint32_t face : faces) {
      for (const std::uint32_t point : mesh.triangles[face]) corners.push_back(point);
    }
    places = meshopt_generateVertexRemap(number_of.data(), corners.data(), corners.size(),
                                         mesh.points.data(), mesh.points.size(), sizeof(Vec3));
    for (unsigned& corner : corners) corner = number_of[corner];
  }
};

// For each place, its shell. They are numbered from 0, in the order of their first places.
std::vector<std::uint32_t> shell_of_places(const WeldedCorners& welded) {
  boost::disjoint_sets_with_storage<> sets(welded.places);
  for (std::size_t i = 0; i < welded.corners.size(); i += 3) {
    sets.union_set(welded.corners[i], welded.corners[i + 1]);
    sets.union_set(welded.corners[i], welded.corners[i + 2]);
  }
  std::vector<std::uint32_t> shell_of(welded.places, no_face);
  std::uint32_t count = 0;
  for (std::size_t place = 0; place < welded.places; ++place) {
    std::uint32_t& shell = shell_of[sets.find_set(place)];
    if (shell == no_face) shell = count++;
    shell_of[place] = shell;
  }
  return shell_of;
}

struct Shell {
  bool open = false;
  Vec3 border_sum = Vec3::Zero();
  double border_points = 0;
  // Each part is six times the volume, by the divergence theorem along one axis. They are measured
  // from the middle of the border, so that the missing floor would add little.
  Vec3 volume = Vec3::Zero();
};

bool is_cut_out(const Mesh& mesh, std::uint32_t face) {
  const std::uint16_t texture = mesh.materials[mesh.material_of[face]].texture;
  return texture != no_texture && mesh.textures[texture]->cut_out;
}

}  // namespace

std::vector<bool> border_vertices(std::span<const unsigned> corners, std::size_t count,
                                  const std::vector<bool>& loose) {
  // Inside a surface, each neighbour of a vertex ends one edge from it and starts one edge to it,
  // so their numbers cancel.
  std::vector<unsigned> balance(count);
  for (std::size_t i = 0; i < corners.size(); ++i) {
    const unsigned from = corners[i];
    const unsigned to = corners[i % 3 == 2 ? i - 2 : i + 1];
    if (!loose.empty() && loose[from] && loose[to]) continue;
    balance[from] += to + 1;
    balance[to] -= from + 1;
  }
  return {balance.begin(), balance.end()};
}

Shells find_shells(const Mesh& mesh, std::span<const std::uint32_t> faces,
                   const std::vector<bool>& near_ground) {
  if (faces.empty()) return {};
  const WeldedCorners welded(mesh, faces);
  const std::vector<bool> on_border = border_vertices(welded.corners, welded.places);
  const std::vector<std::uint32_t> shell_of = shell_of_places(welded);
  std::vector<Shell> shells(std::ranges::max(shell_of) + std::size_t{1});
  Shells found{.ground_border = std::vector<bool>(mesh.points.size())};
  for (std::size_t point = 0; point < mesh.points.size(); ++point) {
    const unsigned place = welded.number_of[point];
    if (place >= welded.places || !on_border[place]) continue;
    found.ground_border[point] = !near_ground.empty() && near_ground[point];
    Shell& shell = shells[shell_of[place]];
    shell.open = shell.open || !found.ground_border[point];
    shell.border_sum += mesh.points[point];
    ++shell.border_points;
  }
  const auto shell_at = [&](std::size_t i) -> Shell& {
    return shells[shell_of[welded.corners[3 * i]]];
  };
  for (std::size_t i = 0; i < faces.size(); ++i) {
    Shell& shell = shell_at(i);
    shell.open = shell.open || is_cut_out(mesh, faces[i]);
    if (shell.open) continue;
    const Triangle& face = mesh.triangles[faces[i]];
    const Vec3 origin = shell.border_points > 0 ? Vec3(shell.border_sum / shell.border_points)
                                                : mesh.points[mesh.triangles[faces[0]][0]];
    const Vec3 sum = mesh.points[face[0]] + mesh.points[face[1]] + mesh.points[face[2]];
    shell.volume += (sum - 3 * origin).cwiseProduct(area_normal(mesh.points, face));
  }
  for (std::size_t i = 0; i < faces.size(); ++i) {
    const Shell& shell = shell_at(i);
    const bool closed = !shell.open && shell.volume.minCoeff() > 0;
    (closed ? found.closed_faces : found.open_faces).push_back(faces[i]);
  }
  return found;
}

int winding_number(const Mesh& mesh, const Vec3& point) {
  const Box3& bounds = mesh.bounds;
  if (!bounds.contains(at_height(in_plan(point), std::max(point.z(), bounds.min().z())))) return 0;
  int winding = 0;
  for (const Triangle& face : mesh.triangles) {
    // The face's own winding in plan, by the edges that pass east of the point. Two faces that
    // share an edge judge it alike.
    int turns = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec2 from = in_plan(mesh.points[face[i]] - point);
      const Vec2 to = in_plan(mesh.points[face[(i + 1) % 3]] - point);
      if (from.y() <= 0 && to.y() > 0 && cross(from, to) > 0) ++turns;
      if (to.y() <= 0 && from.y() > 0 && cross(to, from) > 0) --turns;
    }
    if (turns != 0 && turns * area_normal(mesh.points, face).dot(mesh.points[face[0]] - point) > 0)
      winding += turns;
  }
  return winding;
}

}  // namespace crashreel
