#include "crashreel/scenes/roadside/trees.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <memory>
#include <random>

#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/leaves.hpp"

namespace crashreel {
namespace {

// Lengths here are shares of the tree's height.
constexpr double crown_level = 0.61;
constexpr double golden_angle = 2.399963229728653;
constexpr Material bark{rgb(0x5d4f42)};
constexpr Material unpainted_foliage{white, Finish::foliage};

struct Clump {
  Vec3 centre = Vec3::Zero();
  double radius = 0;
};

// A core, large boughs in a loose spiral around it, and small sprays among them.
std::vector<Clump> crown_clumps(std::uint32_t seed) {
  std::mt19937 random(seed);
  const auto about_one = [&](double spread) {
    return 1 + spread * (static_cast<double>(random()) * 0x1p-31 - 1);
  };
  const Vec3 middle(0, 0, crown_level);
  std::vector<Clump> clumps{{middle, 0.225}};
  const auto add_spiral = [&](int count, double reach, double radius) {
    for (int i = 0; i < count; ++i) {
      const double rise = 1 - 1.8 * (i + 0.5) / count;
      const double out = std::sqrt(1 - rise * rise) * (1 - 0.15 * rise);
      const double angle = i * golden_angle + about_one(0.5);
      const Vec3 way(out * std::cos(angle), out * std::sin(angle), 1.14 * rise);
      clumps.push_back({middle + way * reach * about_one(0.17), radius * about_one(0.25)});
    }
  };
  add_spiral(13, 0.215, 0.115);
  add_spiral(20, 0.275, 0.062);
  return clumps;
}

// Where a ray from the middle of the crown leaves the last clump.
double crown_reach(const std::vector<Clump>& clumps, const Vec3& way) {
  double reach = 0;
  for (const auto& [centre, radius] : clumps) {
    const Vec3 off = centre - clumps.front().centre;
    const double along = off.dot(way);
    const double inside = radius * radius - off.squaredNorm() + along * along;
    if (inside > 0) reach = std::max(reach, along + std::sqrt(inside));
  }
  return reach;
}

// A cube with `cuts` squares along each edge, blown out to `place(way)` in each direction.
template <class Place>
void add_foliage_ball(Mesh& mesh, int cuts, const Place& place) {
  for (int axis = 0; axis < 3; ++axis) {
    for (const double side : {-1, 1}) {
      std::vector<Vec3> grid;
      for (int u = 0; u <= cuts; ++u) {
        for (int v = 0; v <= cuts; ++v) {
          Vec3 way;
          way[axis] = side;
          way[(axis + 1) % 3] = side * std::tan(pi / 4 * (2 * u - cuts) / cuts);
          way[(axis + 2) % 3] = std::tan(pi / 4 * (2 * v - cuts) / cuts);
          grid.push_back(place(way.normalized()));
        }
      }
      const auto row = static_cast<std::size_t>(cuts) + 1;
      for (std::size_t i = 0; i + row + 1 < grid.size(); ++i) {
        if (i % row == row - 1) continue;
        mesh.add_face({grid[i], grid[i + row], grid[i + row + 1], grid[i + 1]}, unpainted_foliage);
      }
    }
  }
}

void add_limb(Mesh& mesh, const std::vector<Clump>& girths, int sides) {
  const auto place = [&](std::size_t i, const Vec2& point) -> Vec3 {
    return girths[i].centre + at_height(point * girths[i].radius, 0);
  };
  add_tube(mesh, circle_section(Vec2::Zero(), 1, sides), girths.size(), place, bark);
}

// The trunk, and a limb to each of the lower boughs.
void add_wood(Mesh& mesh, const std::vector<Clump>& clumps) {
  add_limb(mesh,
           {{{0, 0, 0}, 0.034}, {{0, 0, 0.04}, 0.025}, {{0, 0, 0.2}, 0.021}, {{0, 0, 0.45}, 0.015}},
           12);
  for (const auto& [centre, radius] : clumps) {
    if (radius < 0.08 || centre.z() > crown_level - 0.02) continue;
    const double fork = 0.45 * centre.z() - 0.02;
    add_limb(mesh,
             {{{0, 0, fork}, 0.015},
              {at_height(in_plan(centre) * 0.42, std::lerp(fork, centre.z(), 0.35)), 0.012},
              {centre, 0.007}},
             5);
  }
}

struct TreeDetail {
  double error = 0;  // A crown's lumps are made up, so this is that of the crown as a whole.
  int cuts = 0;
  double leaf = 0;  // Without leaves, the crown is one skin over all its clumps.
};

// From the coarsest.
constexpr std::array<TreeDetail, 5> tree_details{
    {{0.04, 2}, {0.022, 3}, {0.009, 5}, {0.003, 2, 0.024}, {0, 2, 0.011}}};

Mesh unit_tree(const std::vector<Clump>& clumps, const TreeDetail& detail) {
  Mesh mesh;
  if (detail.leaf == 0) {
    add_limb(mesh, {{{0, 0, 0}, 0.028}, {{0, 0, 0.42}, 0.02}}, 4);
    add_foliage_ball(mesh, detail.cuts, [&](const Vec3& way) -> Vec3 {
      return clumps.front().centre + way * (crown_reach(clumps, way) + 0.01);
    });
  } else {
    add_wood(mesh, clumps);
    for (const Clump& clump : clumps) {
      const int cuts = detail.cuts + (clump.radius > 0.08 && detail.error == 0 ? 1 : 0);
      add_foliage_ball(mesh, cuts, [&](const Vec3& way) -> Vec3 {
        const double lump = std::sin(way.dot(Vec3(97, 57, 31)) + 1000 * clump.radius);
        return clump.centre + way.cwiseProduct(Vec3(1, 1, 0.86)) * clump.radius * (1 + 0.12 * lump);
      });
    }
  }
  mesh = finish_mesh(std::move(mesh), radians(120));
  // Leaves scatter the light, so a crown is lit partly as one mass.
  for (std::size_t face = 0; face < mesh.triangles.size(); ++face) {
    for (std::size_t i = 0; i < 3 && mesh.materials[mesh.material_of[face]] != bark; ++i) {
      const Vec3 outward = mesh.points[mesh.triangles[face][i]] - Vec3(0, 0, 0.45);
      Eigen::Vector3f& normal = mesh.normals[face][i];
      normal = (normal + 0.7F * outward.normalized().cast<float>()).normalized();
    }
  }
  if (detail.leaf > 0) {
    const auto in_the_open = [&](const Vec3& place) {
      return std::ranges::none_of(clumps, [&](const Clump& clump) {
        return (place - clump.centre).norm() < 0.72 * clump.radius;
      });
    };
    add_leaves(mesh, {.size = detail.leaf, .cover = 0.45, .lift = 0.024, .allowed = in_the_open});
  }
  const double top = mesh.bounds.max().z();
  for (Vec3& point : mesh.points) point.z() /= top;
  mesh.bounds.max().z() = 1;
  return mesh;
}

std::vector<Mesh> unit_levels(std::uint32_t seed) {
  const std::vector<Clump> clumps = crown_clumps(seed);
  std::vector<Mesh> levels;
  for (const TreeDetail& detail : tree_details) levels.push_back(unit_tree(clumps, detail));
  return levels;
}

// Made on first use, since most sites need only some of the shapes.
template <std::uint32_t Seed>
const std::vector<Mesh>& tree_shape() {
  static const std::vector<Mesh> levels = unit_levels(Seed);
  return levels;
}

}  // namespace

Mesh tree_mesh(double height, Color foliage) {
  constexpr std::array shapes{tree_shape<1>, tree_shape<2>, tree_shape<3>, tree_shape<4>};
  const auto size = static_cast<std::size_t>(std::lround(std::log2(height) * tree_sizes_an_octave));
  const std::vector<Mesh>& levels = shapes[size % shapes.size()]();
  Mesh tree;
  for (std::size_t level = 0; level < levels.size(); ++level) {
    const MeshPtr coarser = level > 0 ? std::make_shared<Mesh>(std::move(tree)) : nullptr;
    tree = levels[level];
    for (Vec3& point : tree.points) point *= height;
    tree.bounds = {tree.bounds.min() * height, tree.bounds.max() * height};
    for (auto& [color, finish, texture] : tree.materials) {
      if (finish != Finish::foliage) continue;
      color = {std::min(color.red * foliage.red, 1.0F), std::min(color.green * foliage.green, 1.0F),
               std::min(color.blue * foliage.blue, 1.0F)};
    }
    tree.coarser = coarser;
    tree.coarser_error = level > 0 ? tree_details[level - 1].error * height : 0;
  }
  return tree;
}

}  // namespace crashreel
