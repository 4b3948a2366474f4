#include "crashreel/renderer/clouds/splat_tree.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cmath>

#include "crashreel/renderer/clouds/scan_density.hpp"
#include "crashreel/renderer/clouds/sorted_points.hpp"
#include "crashreel/renderer/clouds/splat_shape.hpp"

namespace crashreel::clouds {
namespace {

constexpr int finest_cube_level = 4;  // 16 mm.
constexpr int node_levels = std::countr_zero(unsigned{SplatNode::cubes});
constexpr double overhead_height = 4;
// Points are outlying if they are too few a square metre to stop a line of sight, and are also
// under this share of what the scan has there.
constexpr float least_solid_density = 6;
constexpr float outlying_share = 0.04F;
constexpr float lone_point_radius = 0.015F;
constexpr std::uint32_t most_separate_points = 16;

using CubeIndex = std::array<int, 3>;

struct Splat {
  Eigen::Vector3f place{};  // In cubes, from the node's corner.
  std::uint32_t color = 0;
  SplatShape shape{};
};

struct Cube {
  CubeIndex index{};  // Within the node.
  PointRun run{};
  RunSummary summary{};
  // It is drawn, and so are its eighths. Other cubes only count as its neighbours.
  bool divides = false;
  Ancestry ancestry{};

  [[nodiscard]] Eigen::Vector3f centroid() const {
    return Eigen::Vector3i(index[0], index[1], index[2]).cast<float>() + summary.centroid;
  }
};

// What a node is made from. The cubes include a layer from the nodes around it.
struct NodeContent {
  std::vector<Cube> cubes{};
  std::vector<Splat> dividing{};
  std::vector<Splat> last{};  // These are handed down unchanged.
};

float cube_size_at(int level) {
  return static_cast<float>(std::int64_t{1} << level) * static_cast<float>(cloud_grid::step);
}

std::uint32_t radius_byte(float cubes) {
  const std::int32_t rounded =
      std::bit_cast<std::int32_t>(cubes) + (1 << (SplatNode::radius_shift - 1));
  return static_cast<std::uint32_t>(
      std::clamp((rounded - SplatNode::radius_bias) >> SplatNode::radius_shift, 0, 255));
}

void pack_splats(const NodeContent& content, SplatNode& node) {
  node.count = content.dividing.size() + content.last.size();
  node.words.resize(3 * node.count + SplatNode::padding);
  const auto per_metre = static_cast<float>(SplatNode::cubes / node.size);
  Eigen::AlignedBox3f bounds;
  std::int32_t* word = node.words.data();
  for (const auto* splats : {&content.dividing, &content.last}) {
    for (const auto& [place, color, shape] : *splats) {
      std::uint32_t where = radius_byte(shape.across * per_metre) << 24U;
      std::uint32_t form = static_cast<std::uint32_t>(shape.density / SplatNode::density_step)
                               << 24U |
                           (shape.blends ? 0U : 1U << 31U);
      for (unsigned axis = 0; axis < 3; ++axis) {
        const int part = static_cast<int>(place[axis] * (256.0F / SplatNode::cubes));
        where |= static_cast<std::uint32_t>(std::clamp(part, 0, 255)) << 8 * axis;
        form |= (static_cast<std::uint32_t>(shape.axis[axis] * 127 + 256.5F) & 255U) << 8 * axis;
      }
      word[0] = static_cast<std::int32_t>(where);
      word[node.count] =
          static_cast<std::int32_t>(color | radius_byte(shape.along * per_metre) << 24U);
      word[2 * node.count] = static_cast<std::int32_t>(form);
      ++word;
      // With room for the rounding above.
      const Eigen::Vector3f reach = Eigen::Vector3f::Constant(
          std::max(shape.across, shape.along) * per_metre * 1.04F + 0.04F);
      bounds.extend(place - reach).extend(place + reach);
    }
  }
  node.bounds = {node.corner + bounds.min().cast<double>() / per_metre,
                 node.corner + bounds.max().cast<double>() / per_metre};
}

// The cubes of a node with their eighths, in a grid so that neighbours are found at once.
class DividedCubes {
 public:
  std::vector<Cube> eighths;

  DividedCubes(const SortedPoints& points, const std::vector<Cube>& cubes, int level)
      : cubes_(cubes), level_(level) {
    eighths.reserve(4 * cubes.size());
    centroids_.reserve(cubes.size());
    first_eighth_.reserve(cubes.size() + 1);
    for (const Cube& cube : cubes) {
      const Eigen::Vector3f centroid = cube.centroid();
      centroids_.emplace_back(centroid.x(), centroid.y(), centroid.z(), 0.0F);
      first_eighth_.push_back(eighths.size());
      grid_[slot_of(cube.index)] = static_cast<std::uint16_t>(centroids_.size());
      for (PointRun rest = cube.run; rest.size() > 0;) {
        const auto [run, octant] = points.first_eighth(rest, level);
        CubeIndex index{};
        for (unsigned axis = 0; axis < 3; ++axis)
          index[axis] = 2 * cube.index[axis] + static_cast<int>(octant >> axis & 1U);
        eighths.push_back({index, run, points.summary(run, level - 1)});
        rest.begin = run.end;
      }
    }
    first_eighth_.push_back(eighths.size());
  }

  std::span<Cube> eighths_of(std::size_t cube) {
    return {eighths.data() + first_eighth_[cube], eighths.data() + first_eighth_[cube + 1]};
  }

  [[nodiscard]] Neighbourhood around(std::size_t cube) const {
    std::array<std::uint16_t, 28> found{};
    std::size_t count = 0;
    const std::size_t first = slot_of(cubes_[cube].index) - (side * side + side + 1);
    for (std::size_t row = 0; row < 9; ++row) {
      const std::uint16_t* const slots = &grid_[first + (row / 3 * side + row % 3) * side];
      for (std::size_t x = 0; x < 3; ++x) {
        found[count] = slots[x];
        count += slots[x] != 0 ? 1 : 0;
      }
    }
    Neighbourhood near{.cube_size = cube_size_at(level_),
                       .cubes = static_cast<int>(count),
                       .kind = cubes_[cube].summary.kind,
                       .ancestry = cubes_[cube].ancestry};
    float points = 0;
    // Four lanes make these sums vector operations.
    Eigen::Vector4f sum = Eigen::Vector4f::Zero();
    Eigen::Matrix<float, 4, 3> products = Eigen::Matrix<float, 4, 3>::Zero();
    for (std::size_t i = 0; i < count; ++i) {
      const std::size_t other = found[i] - 1U;
      const Eigen::Vector4f offset = centroids_[other] - centroids_[cube];
      sum += offset;
      products.col(0) += offset * offset.x();
      products.col(1) += offset * offset.y();
      products.col(2) += offset * offset.z();
      const auto occupied = static_cast<int>(first_eighth_[other + 1] - first_eighth_[other]);
      const auto held = static_cast<float>(cubes_[other].run.size());
      near.eighths += occupied;
      points += held;
      near.companions += held * (held - 1);
      near.eighths_of_a_point += held * static_cast<float>(occupied);
    }
    near.density = points / (9 * near.cube_size * near.cube_size);
    near.companions /= points;
    near.eighths_of_a_point /= points;
    const float share = 1 / static_cast<float>(count);
    for (int i = 0; i < 3; ++i)
      near.covariance.col(i) = ((products.col(i) - sum * (sum[i] * share)) * share).head<3>();
    return near;
  }

 private:
  static constexpr std::size_t side = SplatNode::cubes + 2;
  static std::size_t slot_of(const CubeIndex& index) {
    constexpr int width = side;
    const int slot = ((index[2] + 1) * width + index[1] + 1) * width + index[0] + 1;
    return static_cast<std::size_t>(slot);
  }

  const std::vector<Cube>& cubes_;
  int level_;
  std::vector<Eigen::Vector4f> centroids_;
  std::vector<std::size_t> first_eighth_;
  std::array<std::uint16_t, side * side * side> grid_{};  // Each cube's number, from 1.
};

// Leaves face every way. The direction is a hash of the point's number.
Eigen::Vector3f leaf_axis(std::uint32_t point) {
  std::uint32_t hash = point * 0x9e3779b1U;
  hash = (hash ^ hash >> 15U) * 0x85ebca77U;
  const auto part = [&](unsigned shift) {
    return static_cast<float>(hash >> shift & 255U) - 127.5F;
  };
  const Eigen::Vector3f axis(part(8), part(16), part(24));
  return axis * (1 / axis.norm());
}

SplatShape shape_of(const SortedPoints& points, const Cube& eighth, int level,
                    const Subdivision& subdivision) {
  SplatShape shape = subdivision.shape;
  if (subdivision.structure == Structure::isolated) {
    shape.across = shape.along =
        std::max(1.5F * points.spread(eighth.run, level) * cube_size_at(level), lone_point_radius);
    shape.density = 1.5F;
  } else if (subdivision.structure == Structure::foliage && subdivision.last) {
    shape.axis = leaf_axis(eighth.run.begin);
    shape.along *= 0.3F;
  }
  return shape;
}

// The splat's place is in the children's cubes, from the parent's corner.
void hand_down(Splat splat, bool last, std::array<NodeContent, 8>& children) {
  unsigned octant = 0;
  for (unsigned axis = 0; axis < 3; ++axis) {
    if (splat.place[axis] < SplatNode::cubes) continue;
    splat.place[axis] -= SplatNode::cubes;
    octant |= 1U << axis;
  }
  std::vector<Splat>& splats = last ? children[octant].last : children[octant].dividing;
  if (splats.empty()) splats.reserve(std::size_t{SplatNode::cubes} * SplatNode::cubes);
  splats.push_back(splat);
}

void share_cubes(const std::vector<Cube>& eighths, unsigned octant, NodeContent& child) {
  if (child.dividing.empty()) return;
  for (const Cube& eighth : eighths) {
    CubeIndex index = eighth.index;
    for (unsigned axis = 0; axis < 3; ++axis)
      index[axis] -= static_cast<int>(octant >> axis & 1U) * SplatNode::cubes;
    const auto [low, high] = std::minmax({index[0], index[1], index[2]});
    if (low < -1 || high > SplatNode::cubes) continue;
    child.cubes.push_back({index, eighth.run, eighth.summary,
                           eighth.divides && low >= 0 && high < SplatNode::cubes, eighth.ancestry});
  }
}

// What every node of a tree is made from.
struct TreeSource {
  SortedPoints points;
  ScanDensity density;
  const Ground& ground;
  float dot_spacing = 0;
};

Subdivision subdivision_of(const TreeSource& source, const DividedCubes& divided, const Cube& cube,
                           std::size_t index, const Vec3& corner, int level) {
  if (source.dot_spacing > 0) return as_dots(source.dot_spacing, cube_size_at(level));
  Neighbourhood around = divided.around(index);
  const Vec3 place = corner + (cube.centroid() * around.cube_size).cast<double>();
  if (around.ancestry.near_line > 0 && around.kind != PointClass::vegetation)
    around.overhead = place.z() > source.ground.height(in_plan(place)) + overhead_height;
  around.outlying = around.density < least_solid_density &&
                    around.density < outlying_share * source.density.at(in_plan(place));
  return subdivision_for(around, level - 1 == finest_cube_level);
}

// A splat for each point of the eighth, where one for their mean would be far from them all.
void hand_down_points(const SortedPoints& points, const Cube& eighth, int level,
                      const Subdivision& subdivision, std::array<NodeContent, 8>& children) {
  for (std::uint32_t point = eighth.run.begin; point < eighth.run.end; ++point) {
    const PointRun run{point, point + 1};
    const Cube single{eighth.index, run, points.summary(run, level)};
    hand_down(
        {single.centroid(), single.summary.color, shape_of(points, single, level, subdivision)},
        true, children);
  }
}

std::array<NodeContent, 8> divide_content(const TreeSource& source, const NodeContent& content,
                                          const Vec3& corner, int level) {
  const SortedPoints& points = source.points;
  std::array<NodeContent, 8> children;
  for (const Splat& splat : content.last)
    hand_down({2 * splat.place, splat.color, splat.shape}, true, children);
  DividedCubes divided(points, content.cubes, level);
  for (std::size_t i = 0; i < content.cubes.size(); ++i) {
    if (!content.cubes[i].divides) continue;
    const Subdivision subdivision =
        subdivision_of(source, divided, content.cubes[i], i, corner, level);
    for (Cube& eighth : divided.eighths_of(i)) {
      const bool alone = subdivision.structure == Structure::isolated && eighth.run.size() == 1;
      eighth.ancestry = subdivision.ancestry;
      eighth.divides = !subdivision.last && !alone;
      if (subdivision.each_point && eighth.run.size() <= most_separate_points) {
        hand_down_points(points, eighth, level - 1, subdivision, children);
        continue;
      }
      hand_down({eighth.centroid(), eighth.summary.color,
                 shape_of(points, eighth, level - 1, subdivision)},
                !eighth.divides, children);
    }
  }
  for (unsigned octant = 0; octant < 8; ++octant)
    share_cubes(divided.eighths, octant, children[octant]);
  return children;
}

// `level` is that of its cubes.
std::unique_ptr<const SplatNode> make_splat_node(const TreeSource& source, NodeContent content,
                                                 const Vec3& corner, int level) {
  if (content.dividing.empty() && content.last.empty()) return nullptr;
  auto node = std::make_unique<SplatNode>();
  node->corner = corner;
  node->size = cube_size_at(level + node_levels);
  node->holds_dots = source.dot_spacing > 0;
  pack_splats(content, *node);
  if (content.dividing.empty()) return node;
  node->is_leaf = false;
  std::array<NodeContent, 8> children = divide_content(source, content, corner, level);
  content = {};
  tbb::parallel_for(0U, 8U, [&](unsigned octant) {
    const Vec3 offset(octant & 1U, octant >> 1U & 1U, octant >> 2U);
    node->children[octant] = make_splat_node(source, std::move(children[octant]),
                                             corner + offset * (node->size / 2), level - 1);
  });
  for (const auto& child : node->children) {
    if (child) node->bounds.extend(child->bounds);
  }
  return node;
}

}  // namespace

std::unique_ptr<const SplatNode> make_splat_tree(const PartedPoints& points, const Ground& ground) {
  if (points.standing.empty()) return nullptr;
  const TreeSource source{SortedPoints(points.standing), ScanDensity(points), ground,
                          static_cast<float>(points.dot_spacing)};
  const SortedPoints& sorted = source.points;
  const int level = sorted.top_level();
  const Cube whole{{}, sorted.all(), sorted.summary(sorted.all(), level), true};
  const Splat splat{whole.centroid(), whole.summary.color, shape_of(sorted, whole, level, {})};
  return make_splat_node(source, {{whole}, {splat}}, sorted.corner(), level);
}

}  // namespace crashreel::clouds
