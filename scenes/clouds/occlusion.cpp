#include "crashreel/scenes/clouds/occlusion.hpp"

#include <Eigen/Eigenvalues>
#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "crashreel/scenes/events/opaque_body.hpp"

namespace crashreel {
namespace {

// Lower points are the ground's own noise, grass and kerbs. The ground hides by its triangles.
constexpr double lowest_occluder = 0.15;
// A line that skims the ground is judged at this height, where what stands there has points.
constexpr double lowest_judged = 0.3;
// Points are thinned to one in each cube of 2^5 steps, so that a scanner's dense rows of points
// find the rows beside them.
constexpr int thinning_shift = cloud_grid::code_shift + 3 * 5;
// With these two, fewer than one line in 100,000 slips between the randomly spread points of a
// wall. A line is in a gap if its second neighbour is beyond that share of its last one's distance.
constexpr std::size_t occlusion_neighbours = 48;
constexpr double gap_share = 0.55;
constexpr double furthest_neighbour = 5;
constexpr double widest_search = 2;
// A line is enclosed if every plane through it has this many neighbours on each side.
constexpr std::size_t enclosing_points = 3;

bool stands_on(const Site& site, const CloudPoint& point) {
  return point.kind != PointClass::wire &&
         point.place.z() > site.ground.height(in_plan(point.place)) + lowest_occluder;
}

bool lie_along_a_wire(std::span<const Vec3> points) {
  Vec3 mean = Vec3::Zero();
  for (const Vec3& point : points) mean += point / static_cast<double>(points.size());
  Mat3 spread = Mat3::Zero();
  for (const Vec3& point : points) spread += (point - mean) * (point - mean).transpose();
  const Vec3 sizes = Eigen::SelfAdjointEigenSolver<Mat3>()
                         .computeDirect(spread, Eigen::EigenvaluesOnly)
                         .eigenvalues();
  return sizes[1] < 0.06 * sizes[2];
}

// False in a gap, and among strays whose further neighbours all belong to something beside them.
bool fill_their_sphere(std::span<const Vec3> points, const Vec3& direction) {
  const double radius = points.back().norm();
  Vec3 mean = Vec3::Zero();
  for (const Vec3& point : points) mean += point / static_cast<double>(points.size());
  return points[1].norm() <= gap_share * radius && points[11].norm() <= 0.8 * radius &&
         mean.cross(direction).norm() <= gap_share * radius;
}

// Over a wide sphere, a few strays and a piece of something dense must not pass for a sparse tree.
bool are_bunched(std::span<const Vec3> points) {
  constexpr double wide_sphere = 3;
  const double radius = points.back().norm();
  const auto has_close_neighbour = [&](const Vec3& point) {
    return std::ranges::any_of(points, [&](const Vec3& other) {
      return &other != &point && (other - point).norm() < radius / 25;
    });
  };
  return radius > wide_sphere &&
         6 * std::ranges::count_if(points, has_close_neighbour) > std::ssize(points);
}

bool enclose_a_line(std::span<const Vec3> points, const Vec3& direction) {
  const Vec3 right = direction.unitOrthogonal();
  const Vec3 up = direction.cross(right);
  std::vector<double> angles;
  for (const Vec3& point : points) angles.push_back(std::atan2(point.dot(up), point.dot(right)));
  std::ranges::sort(angles);
  for (std::size_t i = 0; i < enclosing_points; ++i) angles.push_back(angles[i] + 2 * pi);
  for (std::size_t i = enclosing_points; i < angles.size(); ++i) {
    if (angles[i] - angles[i - enclosing_points] >= pi) return false;
  }
  return true;
}

}  // namespace

struct ScanOcclusion::Line {
  Vec3 from = Vec3::Zero();
  Vec3 direction = Vec3::UnitX();
  double length = 0;

  [[nodiscard]] Vec3 at(double distance) const { return from + distance * direction; }
  [[nodiscard]] bool spans(double distance) const { return distance > 0 && distance < length; }
};

const std::vector<Eigen::Vector3f>& ScanOcclusion::standing_points(const CloudBlock& block) const {
  if (const auto known = standing_.find(&block); known != standing_.end()) return known->second;
  std::vector<Eigen::Vector3f> points;
  for (std::size_t i = 0; i < block.size(); ++i) {
    if (i > 0 && block.points[i] >> thinning_shift == block.points[i - 1] >> thinning_shift)
      continue;
    const CloudPoint point = block[i];
    if (stands_on(*site_, point)) {
      points.emplace_back((point.place - block.bounds.min()).cast<float>());
    }
  }
  return standing_.emplace(&block, std::move(points)).first->second;
}

std::vector<Vec3> ScanOcclusion::neighbours(const Line& line, const Vec3& place,
                                            double first_reach) const {
  const double distance = (place - line.from).dot(line.direction);
  const auto squared_length = [](const Vec3& step) { return step.squaredNorm(); };
  const auto squared_gap = [&](const CloudBlock* block) {
    return block->bounds.squaredExteriorDistance(place);
  };
  std::vector<Vec3> found;
  for (double reach = first_reach; found.size() < occlusion_neighbours; reach *= 2) {
    if (reach >= 2 * furthest_neighbour) return {};
    double squared = std::pow(std::min(reach, furthest_neighbour), 2);
    std::vector<const CloudBlock*> near;
    for (const auto& cloud : site_->clouds) {
      const auto own = cloud->blocks_where(
          [&](const Box3& box) { return box.squaredExteriorDistance(place) <= squared; });
      near.insert(near.end(), own.begin(), own.end());
    }
    std::ranges::sort(near, {}, squared_gap);
    found.clear();
    for (const CloudBlock* block : near) {
      if (squared_gap(block) > squared) break;
      const Eigen::Vector3f centre = (place - block->bounds.min()).cast<float>();
      for (const Eigen::Vector3f& point : standing_points(*block)) {
        if ((point - centre).squaredNorm() > squared) continue;
        const Vec3 step = (point - centre).cast<double>();
        if (line.spans(distance + step.dot(line.direction))) found.push_back(step);
      }
      if (found.size() < occlusion_neighbours) continue;
      std::ranges::nth_element(found, found.begin() + occlusion_neighbours - 1, {}, squared_length);
      found.resize(occlusion_neighbours);
      squared = found.back().squaredNorm();
    }
  }
  std::ranges::sort(found, {}, squared_length);
  return found;
}

bool ScanOcclusion::blocks_at(const Line& line, double distance, double first_reach) const {
  Vec3 place = line.at(distance);
  const double ground = site_->ground.height(in_plan(place));
  place.z() = std::max(place.z(), ground + lowest_judged);
  std::vector<Vec3> near = neighbours(line, place, first_reach);
  if (near.empty()) return false;
  const double radius = near.back().norm();
  if (!fill_their_sphere(near, line.direction) || are_bunched(near) ||
      lie_along_a_wire(std::span(near).first(36))) {
    return false;
  }
  // Under what reaches down to it, the ground closes the ring.
  const double lowest = std::ranges::min(near, {}, [](const Vec3& step) { return step.z(); }).z();
  if (place.z() + lowest < ground + lowest_occluder + radius / 3) {
    near.insert(near.end(), enclosing_points, -Vec3::UnitZ());
  }
  return enclose_a_line(near, line.direction);
}

bool ScanOcclusion::blocks_near(const Line& line, const CloudBlock& block, double reach) const {
  const Box3 widened(block.bounds.min().array() - reach, block.bounds.max().array() + reach);
  if (!line_meets_box(widened, line.from, line.at(line.length))) return false;
  // Each point near the line: its squared distance from it, and its distance along it.
  std::vector<std::pair<double, double>> near;
  const Vec3 corner = block.bounds.min() - line.from;
  for (const Eigen::Vector3f& point : standing_points(block)) {
    const Vec3 step = corner + point.cast<double>();
    const double along = step.dot(line.direction);
    const double across = step.squaredNorm() - along * along;
    if (across < reach * reach && line.spans(along)) near.emplace_back(across, along);
  }
  while (!near.empty()) {
    const double along = std::ranges::min(near).second;
    if (blocks_at(line, along, std::max(reach, 0.2))) return true;
    std::erase_if(near,
                  [&](const auto& other) { return std::abs(other.second - along) < reach / 4; });
  }
  return false;
}

bool ScanOcclusion::blocks(const Vec3& from, const Vec3& to) const {
  const Line line{from, (to - from).normalized(), (to - from).norm()};
  const auto blocks_within = [&](double least, double spacings, double most) {
    return std::ranges::any_of(site_->clouds, [&](const auto& cloud) {
      return std::ranges::any_of(cloud->blocks_along(from, to, most), [&](const CloudBlock* block) {
        return blocks_near(line, *block, std::clamp(spacings * block->spacing(), least, most));
      });
    });
  };
  // Nearly every line that is stopped passes very close to a point, and those are quick to try.
  return blocks_within(0.05, 1, 0.1) || blocks_within(lowest_judged, 2.5, widest_search);
}

bool is_among_points(const Site& site, const Vec3& place, double radius) {
  const auto is_near = [&](const Box3& box) {
    return box.exteriorDistance(place) < radius + widest_search;
  };
  std::size_t count = 0;
  for (const auto& cloud : site.clouds) {
    for (const CloudBlock* block : cloud->blocks_where(is_near)) {
      // A point of a sparse scan stands for all that lies between it and the next.
      const double reach = radius + std::min(2 * block->spacing(), widest_search);
      if (block->bounds.exteriorDistance(place) > reach) continue;
      for (std::size_t i = 0; i < block->size(); ++i) {
        const CloudPoint point = (*block)[i];
        if ((point.place - place).norm() < reach && stands_on(site, point) && ++count > 2)
          return true;
      }
    }
  }
  return false;
}

}  // namespace crashreel
