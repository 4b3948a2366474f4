#include <tbb/parallel_for.h>

#include <Eigen/LU>
#include <algorithm>
#include <optional>
#include <span>

#include "crashreel/scenes/clouds/ground_grid.hpp"

namespace crashreel {
namespace {

constexpr double finest_ground_tolerance = 0.015;
constexpr double coarsest_ground_tolerance = 0.08;
constexpr std::size_t fewest_to_average = 10;
constexpr std::size_t most_ground_spikes = 2;

struct FittedPlane {
  Vec3 middle = Vec3::Zero();
  Vec2 slope = Vec2::Zero();

  [[nodiscard]] Vec3 at(const Vec2& place) const {
    return at_height(place, middle.z() + slope.dot(place - in_plan(middle)));
  }
  [[nodiscard]] double miss(const Vec3& point) const {
    return std::abs(point.z() - at(in_plan(point)).z());
  }
};

FittedPlane fit_ground_plane(std::span<const Vec3> points) {
  FittedPlane plane;
  for (const Vec3& point : points) plane.middle += point;
  plane.middle /= static_cast<double>(points.size());
  // The small diagonal makes the plane level across points that are in one line.
  Eigen::Matrix2d spread = Eigen::Matrix2d::Identity() * 1e-4;
  Vec2 rise = Vec2::Zero();
  for (const Vec3& point : points) {
    const Vec2 step = in_plan(point - plane.middle);
    spread += step * step.transpose();
    rise += step * (point.z() - plane.middle.z());
  }
  plane.slope = spread.inverse() * rise;
  return plane;
}

// The points of two by two cells, alone and with those of the cells around them.
struct GroundSquare {
  std::vector<Vec3> own{};
  std::vector<Vec3> around{};
  bool on_rim = false;
};

template <class Visit>
void for_each_square(const GroundGrid& grid, const GroundTile& tile, const Visit& visit) {
  GroundSquare square;
  const auto gather = [&](const CellIndex& cell, std::vector<Vec3>& points) {
    const GroundTile* holder = grid.tile_of(cell, tile);
    if (holder == nullptr) return false;
    const auto index = static_cast<std::size_t>((cell[1] - holder->first[1]) * GroundTile::side +
                                                cell[0] - holder->first[0]);
    points.insert(points.end(), holder->means.begin() + holder->first_mean[index],
                  holder->means.begin() + holder->first_mean[index + 1]);
    return holder->first_mean[index] < holder->first_mean[index + 1];
  };
  for (std::int64_t y = tile.first[1]; y < tile.first[1] + GroundTile::side; y += 2) {
    for (std::int64_t x = tile.first[0]; x < tile.first[0] + GroundTile::side; x += 2) {
      square.own.clear();
      square.around.clear();
      for (int i = 0; i < 4; ++i) gather({x + i % 2, y + i / 2}, square.own);
      if (square.own.empty()) continue;
      int empty = 0;
      for (int i = 0; i < 16; ++i) {
        if (!gather({x - 1 + i % 4, y - 1 + i / 4}, square.around)) ++empty;
      }
      square.on_rim = empty >= 4;
      visit(square);
    }
  }
}

// From the usual scatter about a plane, which is the scan's noise and the ground's own roughness.
double ground_tolerance(const GroundGrid& grid, std::span<const GroundTile* const> tiles) {
  std::vector<double> scatters;
  for (std::size_t i = 0; i < tiles.size(); i += tiles.size() / 64 + 1) {
    for_each_square(grid, *tiles[i], [&](const GroundSquare& square) {
      if (square.around.size() < fewest_to_average) return;
      const FittedPlane plane = fit_ground_plane(square.around);
      double sum = 0;
      for (const Vec3& point : square.around) sum += plane.miss(point) * plane.miss(point);
      scatters.push_back(std::sqrt(sum / static_cast<double>(square.around.size() - 3)));
    });
  }
  if (scatters.empty()) return finest_ground_tolerance;
  const auto usual = scatters.begin() + std::ssize(scatters) / 3;
  std::ranges::nth_element(scatters, usual);
  return std::clamp(3.5 * *usual, finest_ground_tolerance, coarsest_ground_tolerance);
}

// A plane that all the points lie on, apart from a spike or two, which are removed.
std::optional<FittedPlane> plane_through(std::vector<Vec3>& points, double tolerance) {
  for (std::size_t spikes = 0; spikes <= most_ground_spikes; ++spikes) {
    if (points.size() < fewest_to_average) break;
    const FittedPlane plane = fit_ground_plane(points);
    const auto worst =
        std::ranges::max_element(points, {}, [&](const Vec3& point) { return plane.miss(point); });
    if (plane.miss(*worst) <= tolerance) return plane;
    points.erase(worst);
  }
  return {};
}

void thin_square(GroundSquare& square, double tolerance, std::vector<Vec3>& kept) {
  const std::optional<FittedPlane> plane = plane_through(square.around, tolerance);
  if (!plane) {
    kept.insert(kept.end(), square.own.begin(), square.own.end());
  } else if (!square.on_rim) {
    kept.push_back(plane->at(in_plan(fit_ground_plane(square.own).middle)));
  } else {
    const auto first = std::ssize(kept);
    for (const Vec2& outward : {Vec2(1, 1), Vec2(-1, 1), Vec2(-1, -1), Vec2(1, -1)}) {
      const Vec3 corner = plane->at(in_plan(std::ranges::max(
          square.own, {}, [&](const Vec3& point) { return in_plan(point).dot(outward); })));
      if (std::find(kept.begin() + first, kept.end(), corner) == kept.end()) kept.push_back(corner);
    }
  }
}

}  // namespace

std::vector<Vec3> thinned_ground(const GroundGrid& grid) {
  std::vector<const GroundTile*> tiles;
  for (const auto& [first, tile] : grid.tiles) {
    if (!tile.means.empty()) tiles.push_back(&tile);
  }
  const double tolerance = ground_tolerance(grid, tiles);
  std::vector<std::vector<Vec3>> kept(tiles.size());
  tbb::parallel_for(std::size_t{0}, tiles.size(), [&](std::size_t i) {
    for_each_square(grid, *tiles[i],
                    [&](GroundSquare& square) { thin_square(square, tolerance, kept[i]); });
  });
  std::vector<Vec3> points;
  for (const std::vector<Vec3>& of_tile : kept) {
    points.insert(points.end(), of_tile.begin(), of_tile.end());
  }
  return points;
}

}  // namespace crashreel
