#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <memory>
#include <numeric>
#include <random>

#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/roadside/alignment.hpp"
#include "crashreel/scenes/roadside/barrier_designs.hpp"
#include "crashreel/scenes/roadside/builders.hpp"
#include "crashreel/scenes/roadside/grade.hpp"
#include "crashreel/scenes/roadside/leaves.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

// Short enough to be culled.
constexpr double longest_part = 30;
constexpr double turning_length = 2;

bool faces_left(const BarrierSpec& barrier, const Alignment& alignment,
                std::span<const RoadSpec> roads) {
  if (barrier.faces_left) return *barrier.faces_left;
  const PathStation middle = alignment.at(alignment.length() / 2);
  double least = HUGE_VAL;
  bool left = true;
  for (const RoadSpec& road : roads) {
    const Vec2 way = nearest_leg(road.path, middle.beside(0)).point - middle.beside(0);
    if (way.norm() >= least) continue;
    least = way.norm();
    left = way.dot(middle.left) >= 0;
  }
  return left;
}

// Where a barrier runs, how high, and where along that its posts are.
struct Course {
  const Alignment& alignment;
  Grade grade{};
  std::vector<double> posts{};
};

// Evenly spaced, with one just inside each end.
std::vector<double> post_distances(double length, double usual_spacing) {
  const double inset = std::min(0.1, length / 4);
  const double run = length - 2 * inset;
  const int bays = std::max(static_cast<int>(std::lround(run / usual_spacing)), 1);
  std::vector<double> posts;
  for (int i = 0; i <= bays; ++i) posts.push_back(inset + run * i / bays);
  return posts;
}

// The path's corners, and the posts that are not in line with their neighbours.
std::vector<double> rail_bends(const Course& course) {
  const std::vector<double> corners = course.alignment.breaks({});
  std::vector<double> supports;
  std::ranges::set_union(corners, course.posts, std::back_inserter(supports));
  std::vector<double> bends{0};
  for (std::size_t i = 1; i < supports.size(); ++i) {
    const auto slope = [&](double from, double to) {
      return (course.grade.at(to) - course.grade.at(from)) / (to - from);
    };
    if (std::ranges::binary_search(corners, supports[i]) ||
        std::abs(slope(bends.back(), supports[i]) - slope(supports[i], supports[i + 1])) > 1e-4) {
      bends.push_back(supports[i]);
    }
  }
  return bends;
}

// A wall stays upright on a cross slope, so its heights count from the higher toe.
Course course_of(const BarrierDesign& design, const Alignment& alignment) {
  std::vector<double> toes;
  for (const Vec2& point : design.rails.front().points) {
    if (point.y() == 0) toes.push_back(point.x());
  }
  if (toes.empty()) toes.push_back(0);
  Course course{alignment, grade_of(alignment, toes)};
  if (design.uprights.empty()) return course;
  course.posts = post_distances(alignment.length(), design.post_spacing);
  course.grade = spanning(course.grade, rail_bends(course));
  return course;
}

// Those from `from` up to, but not at, `to`.
std::span<const double> distances_within(std::span<const double> all, double from, double to) {
  return {std::ranges::lower_bound(all, from), std::ranges::lower_bound(all, to)};
}

void add_rail(Mesh& mesh, const CrossSection& rail, const Course& course,
              std::span<const double> cuts, const Vec3& origin, const Material& material) {
  std::vector<PathStation> stations;
  for (const double distance : cuts) stations.push_back(course.alignment.at(distance));
  const auto place = [&](std::size_t i, const Vec2& point) -> Vec3 {
    const double z = point.y() == 0 ? course.alignment.base(stations[i], point.x())
                                    : course.grade.at(cuts[i]) + point.y();
    return at_height(stations[i].beside(point.x()), z) - origin;
  };
  add_tube(mesh, rail, stations.size(), place, material);
}

// Foliage, whose points are drawn in from the section by uneven amounts. Its ends keep to the
// section, so that parts join.
void add_foliage(Mesh& mesh, const BarrierDesign& design, const Course& course,
                 std::span<const double> cuts, const Vec3& origin) {
  constexpr double tuft = 0.3;
  std::vector<double> close{cuts.front()};
  for (std::size_t i = 1; i < cuts.size(); ++i) {
    const int steps = static_cast<int>(std::ceil((cuts[i] - cuts[i - 1]) / tuft));
    for (int step = 1; step <= steps; ++step)
      close.push_back(std::lerp(cuts[i - 1], cuts[i], 1.0 * step / steps));
  }
  const CrossSection& section = design.rails.front();
  add_rail(mesh, section, course, close, origin, design.material);
  const std::size_t ring = section.points.size();
  std::minstd_rand random(static_cast<std::uint32_t>(close.size()));
  const auto share = [&] { return static_cast<double>(random()) / std::minstd_rand::max(); };
  for (std::size_t i = 1; i + 1 < close.size(); ++i) {
    const std::span<Vec3> points = std::span(mesh.points).subspan(i * ring, ring);
    const Vec3 middle = std::accumulate(points.begin(), points.end(), Vec3(Vec3::Zero())) / ring;
    for (std::size_t k = 0; k < ring; ++k) {
      if (section.points[k].y() > 0)
        points[k] += (middle - points[k]).normalized() * design.roughness * (0.4 + 0.6 * share());
    }
  }
}

// Leaves stand out from the foliage no farther than the section, so they hide nothing more.
MeshPtr in_leaf(Mesh mesh, double roughness) {
  constexpr double leaf = 0.075;
  const Box3 bounds = mesh.bounds;
  const std::size_t bare = mesh.points.size();
  add_leaves(mesh, {.size = leaf, .cover = 0.3, .lift = 0.35 * roughness});
  for (Vec3& point : std::span(mesh.points).subspan(bare))
    point = point.cwiseMax(bounds.min()).cwiseMin(bounds.max());
  mesh.bounds = bounds;
  return std::make_shared<Mesh>(std::move(mesh));
}

// Square to its leg, even in a mitre.
PathStation post_station(const Alignment& alignment, double distance) {
  const std::size_t leg = place_at(alignment.distances(), distance).leg;
  PathStation station = alignment.at(distance);
  station.left = (alignment.plan()[leg + 1] - alignment.plan()[leg]).unitOrthogonal();
  return station;
}

// The rail and each post, as a plan draws them.
std::vector<Polygon> rail_and_posts(const BarrierDesign& design, const Course& course) {
  Box2 rail;
  for (const Vec2& point : design.rails.front().points) rail.extend(point);
  std::vector<Polygon> shapes{course.alignment.footprint(rail.min().x(), rail.max().x())};
  for (const double post : course.posts) {
    const PathStation station = post_station(course.alignment, post);
    for (const Upright& upright : design.uprights) {
      Ring& outline = shapes.emplace_back().outline;
      for (const Vec2& point : upright.rough.points) {
        outline.emplace_back(station.beside(point.x()) + station.left.unitOrthogonal() * point.y());
      }
    }
  }
  return shapes;
}

void add_upright(Mesh& mesh, const Upright& upright, const CrossSection& section,
                 const Course& course, double distance, const Vec3& origin) {
  const Alignment& alignment = course.alignment;
  const PathStation station = post_station(alignment, distance);
  const double level = course.grade.at(distance);
  const auto place = [&](std::size_t end, const Vec2& point) -> Vec3 {
    double z = level + (end == 0 ? upright.bottom : upright.top);
    if (end == 0 && upright.bottom == 0) {
      z = std::min(alignment.base(station, point.x()), z + upright.top / 2);
    }
    return at_height(station.beside(point.x()) + station.left.unitOrthogonal() * point.y(), z) -
           origin;
  };
  add_tube(mesh, section, 2, place, upright.material);
}

Placed barrier_part(const BarrierDesign& design, const Course& course, double from, double to) {
  constexpr double clear_of_ends = 2e-5;
  std::vector<double> cuts{from};
  std::ranges::copy(
      distances_within(course.grade.distances, from + clear_of_ends, to - clear_of_ends),
      std::back_inserter(cuts));
  cuts.push_back(to);
  const Vec3 origin = course.alignment.at(from).centre;
  Mesh fine;
  for (const CrossSection& rail : design.rails)
    add_rail(fine, rail, course, cuts, origin, design.material);
  if (design.roughness > 0) {
    Mesh foliage{.coarser = placed_at(std::move(fine), origin, design.crease_angle).mesh,
                 .coarser_error = 2 * design.roughness};
    add_foliage(foliage, design, course, cuts, origin);
    return {in_leaf(finish_mesh(std::move(foliage), design.crease_angle), design.roughness),
            placement(origin)};
  }
  if (design.uprights.empty()) return placed_at(std::move(fine), origin, design.crease_angle);

  Mesh rough = fine;
  for (const double post : distances_within(course.posts, from, to)) {
    for (const Upright& upright : design.uprights) {
      add_upright(fine, upright, upright.section, course, post, origin);
      add_upright(rough, upright, upright.rough, course, post, origin);
    }
  }
  fine.coarser = placed_at(std::move(rough), origin, design.crease_angle).mesh;
  fine.coarser_error = 0.025;
  return placed_at(std::move(fine), origin, design.crease_angle);
}

}  // namespace

SiteObject build_barrier(const Ground& ground, const BarrierSpec& barrier,
                         std::span<const RoadSpec> roads) {
  const Alignment alignment(ground, barrier.path, turning_length, barrier.source);
  BarrierDesign design = design_of(barrier, faces_left(barrier, alignment, roads) ? -1 : 1);
  design.material.color = barrier.color.value_or(design.material.color);

  Box2 extent;
  for (const CrossSection& rail : design.rails) extent.extend(bounding_box(rail.points));
  for (const Upright& upright : design.uprights) {
    extent.extend(bounding_box(upright.section.points));
  }
  SiteObject object{.name = barrier.name,
                    .kind = ObjectKind::barrier,
                    .footprint = alignment.footprint(extent.min().x(), extent.max().x()),
                    .path = alignment.plan()};
  const Course course = course_of(design, alignment);
  if (!design.uprights.empty()) object.plan_shapes = rail_and_posts(design, course);
  const double count = std::ceil(alignment.length() / longest_part);
  const auto start_of = [&](std::size_t part) {
    return alignment.length() * (static_cast<double>(part) / count);
  };
  object.parts.resize(static_cast<std::size_t>(count));
  tbb::parallel_for(std::size_t{0}, object.parts.size(), [&](std::size_t part) {
    object.parts[part] = barrier_part(design, course, start_of(part), start_of(part + 1));
  });
  return object;
}

}  // namespace crashreel
