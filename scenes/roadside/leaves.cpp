#include "crashreel/scenes/roadside/leaves.hpp"

#include <array>
#include <cmath>
#include <random>

#include "crashreel/scenes/geometry/index_in.hpp"

namespace crashreel {
namespace {

std::uint16_t leaf_material(Mesh& mesh, Color foliage, std::size_t shade) {
  // Young leaves are yellower as well as paler.
  constexpr std::array<Color, 4> gains{
      {{0.8F, 0.85F, 0.86F}, {1.06F, 1.06F, 1}, {1.16F, 1.11F, 1.02F}, {1.3F, 1.21F, 1.04F}}};
  const Color gain = gains.at(shade);
  const Material material{
      {foliage.red * gain.red, foliage.green * gain.green, foliage.blue * gain.blue},
      Finish::foliage};
  return index_in(mesh.materials, material);
}

}  // namespace

void add_leaves(Mesh& mesh, const Leaves& leaves) {
  std::minstd_rand random(leaves.seed);
  const auto share = [&] { return static_cast<double>(random()) / std::minstd_rand::modulus; };
  const double leaf_area = 1.3 * leaves.size * leaves.size;
  double owed = 0;
  for (std::size_t face = 0, faces = mesh.triangles.size(); face < faces; ++face) {
    const Material under = mesh.materials[mesh.material_of[face]];
    if (under.finish != Finish::foliage) continue;
    const auto [a, b, c] = mesh.triangles[face];
    const Vec3 area = area_normal(mesh.points, mesh.triangles[face]) / 2;
    const Vec3 out = area.normalized();
    const Vec3 across = out.unitOrthogonal();
    owed += leaves.cover * area.norm() / leaf_area;
    const auto count = static_cast<int>(owed);
    owed -= count;
    for (int leaf = 0; leaf < count; ++leaf) {
      const double from_a = std::sqrt(share());
      const double toward_c = share();
      const Vec3 middle = (1 - from_a) * mesh.points[a] +
                          from_a * ((1 - toward_c) * mesh.points[b] + toward_c * mesh.points[c]);
      if (leaves.allowed && !leaves.allowed(middle)) continue;
      const auto first = static_cast<std::uint32_t>(mesh.points.size());
      const double turn = 2 * pi * share();
      for (int corner = 0; corner < 3; ++corner) {
        const double angle = turn + 2 * pi / 3 * corner;
        const double reach = leaves.size * (0.6 + 0.8 * share());
        const Vec3 way = across * std::cos(angle) + out.cross(across) * std::sin(angle);
        mesh.points.emplace_back(middle + way * reach +
                                 out * leaves.lift * (0.05 + 0.95 * share()));
        mesh.bounds.extend(mesh.points.back());
      }
      mesh.triangles.push_back({first, first + 1, first + 2});
      mesh.material_of.push_back(leaf_material(mesh, under.color, random() % 4));
      // Each takes the light partly its own way, and partly as the mass that it lies on.
      const Vec3 own = area_normal(mesh.points, mesh.triangles.back()).normalized();
      const Eigen::Vector3f normal =
          (mesh.normals[face][0] + 0.6F * own.cast<float>()).normalized();
      mesh.normals.push_back({normal, normal, normal});
    }
  }
}

}  // namespace crashreel
