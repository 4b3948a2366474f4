#include "crashreel/renderer/drawing/paths.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"

namespace crashreel {

Path box_path(const Box2& box, double corner_radius) {
  const Box2 centres = padded(box, -corner_radius);
  const int steps = corner_radius > 3 ? 10 : corner_radius > 0 ? 5 : 0;
  Path path{.closed = true};
  double angle = 0;
  for (const auto corner : {Box2::TopRight, Box2::TopLeft, Box2::BottomLeft, Box2::BottomRight}) {
    for (int step = 0; step <= steps; ++step) {
      const double turn = angle + step * pi / 2 / std::max(steps, 1);
      path.points.emplace_back(centres.corner(corner) +
                               corner_radius * Vec2(std::cos(turn), std::sin(turn)));
    }
    angle += pi / 2;
  }
  return path;
}

Path circle_path(const Vec2& centre, double radius) {
  return box_path(padded({centre, centre}, radius), radius);
}

std::vector<Path> transformed(std::vector<Path> paths, const Eigen::Affine2d& transform) {
  for (Path& path : paths) {
    for (Vec2& point : path.points) point = transform * point;
  }
  return paths;
}

}  // namespace crashreel
