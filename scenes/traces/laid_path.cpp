#include "crashreel/scenes/traces/laid_path.hpp"

#include <algorithm>

#include "crashreel/scenes/geometry/simplify.hpp"

namespace crashreel {

LaidPath::LaidPath(std::vector<double> times, std::vector<Vec3> points)
    : times_(std::move(times)), points_(std::move(points)), corners_(simplified(points_, 0.01)) {}

std::vector<Vec3> LaidPath::until(double time) const {
  time = std::min(time, end());
  const auto next =
      static_cast<std::size_t>(std::ranges::lower_bound(times_, time) - times_.begin());
  std::vector<Vec3> path;
  for (const std::size_t corner : corners_) {
    if (corner >= next) break;
    path.push_back(points_[corner]);
  }
  const double share = (time - times_[next - 1]) / (times_[next] - times_[next - 1]);
  path.emplace_back(points_[next - 1] + (points_[next] - points_[next - 1]) * share);
  return path;
}

std::vector<Vec3> LaidPath::between(double from, double to) const {
  std::vector<Vec3> path = until(to);
  if (from <= start()) return path;
  const std::vector<Vec3> before = until(from);
  path.erase(path.begin(), path.begin() + std::ssize(before) - 1);
  path.insert(path.begin(), before.back());
  return path;
}

void PathLayer::add(double time, const Vec3& point) {
  if (!times.empty() && time <= times.back()) return;
  times.push_back(time);
  points.push_back(point);
}

void PathLayer::lift(double shortest) {
  double length = 0;
  for (std::size_t i = 1; i < points.size(); ++i) length += (points[i] - points[i - 1]).norm();
  if (length > shortest) paths.emplace_back(std::move(times), std::move(points));
  times.clear();
  points.clear();
}

}  // namespace crashreel
