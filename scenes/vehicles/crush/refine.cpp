#include "crashreel/scenes/vehicles/crush/refine.hpp"

#include <algorithm>
#include <cmath>
#include <functional>
#include <optional>
#include <tuple>
#include <unordered_map>

#include "crashreel/scenes/geometry/texture.hpp"
#include "crashreel/scenes/vehicles/shaping/parts.hpp"

namespace crashreel {
namespace {

// Where to cut the edge between two points, as a share of the way. It depends on nothing else, so
// the faces on both sides of an edge agree.
using EdgeCut = std::function<std::optional<double>(const Vec3&, const Vec3&)>;

void cut_faces(Mesh& mesh, const EdgeCut& cut) {
  std::unordered_map<std::uint64_t, std::uint32_t> made;
  for (std::size_t face = 0; face < mesh.triangles.size();) {
    const Triangle corners = mesh.triangles[face];
    // The longest edge goes first, which keeps the triangles plump.
    std::size_t side = 0;
    double share = 0;
    double longest = 0;
    for (std::size_t i = 0; i < 3; ++i) {
      const Vec3& from = mesh.points[corners[i]];
      const Vec3& to = mesh.points[corners[(i + 1) % 3]];
      const double length = (to - from).squaredNorm();
      const auto found = length > longest ? cut(from, to) : std::nullopt;
      if (found) std::tie(side, share, longest) = std::tuple(i, *found, length);
    }
    if (longest == 0) {
      ++face;
      continue;
    }
    const std::size_t next = (side + 1) % 3;
    const auto [low, high] = std::minmax(corners[side], corners[next]);
    const auto [middle, added] = made.try_emplace((std::uint64_t{low} << 32U) | high,
                                                  static_cast<std::uint32_t>(mesh.points.size()));
    if (added) {
      const Vec3 from = mesh.points[corners[side]];
      mesh.points.push_back(from + (mesh.points[corners[next]] - from) * share);
    }
    // Each half takes the value at the cut for one of its corners.
    const auto split = [&](auto& faces, const auto& between) {
      if (faces.empty()) return;
      const auto whole = faces[face];
      faces.push_back(whole);
      faces[face][next] = faces.back()[side] = between(whole[side], whole[next]);
    };
    const auto way = static_cast<float>(share);
    const std::uint32_t point = middle->second;
    split(mesh.triangles, [&](std::uint32_t, std::uint32_t) { return point; });
    split(mesh.normals, [&](const Eigen::Vector3f& from, const Eigen::Vector3f& to) {
      return Eigen::Vector3f((from + (to - from) * way).normalized());
    });
    split(mesh.texture_coordinates, [&](const Eigen::Vector2f& from, const Eigen::Vector2f& to) {
      return Eigen::Vector2f(from + (to - from) * way);
    });
    split(mesh.corner_colors, [&](Pixel from, Pixel to) {
      return opaque_pixel(mix(color_of_texel(from), color_of_texel(to), way));
    });
    mesh.material_of.push_back(mesh.material_of[face]);
    if (!mesh.part_of.empty()) mesh.part_of.push_back(mesh.part_of[face]);
  }
}

void cut_seam(std::vector<Vec3>& seam, const EdgeCut& cut) {
  std::vector<Vec3> pending(seam.rbegin(), seam.rend());
  seam.clear();
  while (!pending.empty()) {
    const Vec3 to = pending.back();
    if (const auto share = seam.empty() ? std::nullopt : cut(seam.back(), to)) {
      pending.emplace_back(seam.back() + (to - seam.back()) * *share);
    } else {
      seam.push_back(to);
      pending.pop_back();
    }
  }
}

void cut_all(Mesh& mesh, const EdgeCut& cut) {
  cut_faces(mesh, cut);
  for (auto& seam : mesh.seams) cut_seam(seam, cut);
}

// A test of the whole edge: were it of its ends alone, cutting could close in on it for ever.
bool may_bend(const Dent& dent, const Vec3& from, const Vec3& to) {
  return dent.zone().intersects(Box3(from.cwiseMin(to), from.cwiseMax(to)));
}

// `first` and `second` are how far an edge's ends are beyond a plane.
std::optional<double> plane_crossing(double first, double second, double slack) {
  if (std::min(first, second) >= -slack || std::max(first, second) <= slack) return {};
  return first / (first - second);
}

}  // namespace

void cut_at_plane(Mesh& mesh, int axis, double station, double slack) {
  cut_all(mesh, [&](const Vec3& from, const Vec3& to) {
    return plane_crossing(from[axis] - station, to[axis] - station, slack);
  });
}

Mesh refined(const Mesh& mesh, std::span<const Dent> dents, double longest_edge) {
  Mesh result = mesh;
  result.coarser = nullptr;
  cut_all(result, [&](const Vec3& from, const Vec3& to) -> std::optional<double> {
    const auto bends = [&](const Dent& dent) { return may_bend(dent, from, to); };
    if ((to - from).norm() <= longest_edge || std::ranges::none_of(dents, bends)) return {};
    return 0.5;
  });
  for (const Dent& dent : dents) {
    for (const double station : dent.stations()) {
      cut_all(result, [&](const Vec3& from, const Vec3& to) -> std::optional<double> {
        const auto share =
            plane_crossing(from[dent.along()] - station, to[dent.along()] - station, 1e-3);
        return share && may_bend(dent, from, to) ? share : std::nullopt;
      });
    }
  }
  return finish_mesh(std::move(result), body_crease_angle);
}

}  // namespace crashreel
