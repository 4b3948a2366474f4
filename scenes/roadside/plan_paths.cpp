#include "crashreel/scenes/roadside/plan_paths.hpp"

#include <algorithm>
#include <cmath>
#include <limits>

#include "crashreel/scenes/geometry/offsets.hpp"

namespace crashreel {
namespace {

constexpr double corner_miss = 0.25;
constexpr double arc_sag = 0.005;

double turn_at(const Vec2& before, const Vec2& corner, const Vec2& after) {
  const Vec2 in = corner - before;
  const Vec2 out = after - corner;
  return std::atan2(cross(in, out), in.dot(out));
}

void extend_path(std::vector<Vec2>& path, const Vec2& point) {
  if (path.empty() || (point - path.back()).norm() > 1e-4) path.push_back(point);
}

// `tangent` is how far before the corner the arc starts.
void add_arc(std::vector<Vec2>& path, const Vec2& corner, const Vec2& in, double turn,
             double tangent) {
  if (tangent < 1e-3) return extend_path(path, corner);
  const double radius = tangent / std::tan(turn / 2);  // Negative to the right.
  const double step = std::min(std::sqrt(8 * arc_sag / std::abs(radius)), radians(10));
  const int chords = static_cast<int>(std::ceil(std::abs(turn) / step));
  for (int i = 0; i <= chords; ++i) {
    const double angle = turn * i / chords;
    extend_path(path, corner + in * (radius * std::sin(angle) - tangent) +
                          in.unitOrthogonal() * radius * (1 - std::cos(angle)));
  }
}

}  // namespace

std::vector<double> chainages(std::span<const Vec2> path) {
  std::vector<double> distances{0};
  for (std::size_t i = 1; i < path.size(); ++i) {
    distances.push_back(distances.back() + (path[i] - path[i - 1]).norm());
  }
  return distances;
}

PathPlace place_at(std::span<const double> chainages, double distance) {
  const auto end = std::upper_bound(chainages.begin() + 1, chainages.end() - 1, distance);
  const auto leg = static_cast<std::size_t>(end - chainages.begin()) - 1;
  return {leg, std::clamp((distance - chainages[leg]) / (*end - chainages[leg]), 0.0, 1.0)};
}

NearestLeg nearest_leg(std::span<const Vec2> path, const Vec2& point) {
  NearestLeg nearest;
  double least = std::numeric_limits<double>::infinity();
  double start = 0;
  for (std::size_t i = 1; i < path.size(); ++i) {
    const Vec2 leg = path[i] - path[i - 1];
    const double share = (point - path[i - 1]).dot(leg) / leg.squaredNorm();
    const Vec2 foot = path[i - 1] + leg * std::clamp(share, 0.0, 1.0);
    if (const double square = (foot - point).squaredNorm(); square < least) {
      least = square;
      nearest = {leg.normalized(), foot, start + (foot - path[i - 1]).norm()};
    }
    start += leg.norm();
  }
  return nearest;
}

std::vector<RoundedCorner> rounded_corners(std::span<const Vec2> points,
                                           std::optional<double> radius) {
  const auto turn_of = [&](std::size_t i) {
    return turn_at(points[i - 1], points[i], points[i + 1]);
  };
  // How far along each leg a corner's arc would reach.
  const auto wanted = [&](std::size_t i) {
    const double bend = std::abs(turn_of(i));
    return radius ? *radius * std::tan(bend / 2) : corner_miss / std::tan(bend / 4);
  };
  const auto room_toward = [&](std::size_t i, std::size_t other) {
    const double leg = (points[other] - points[i]).norm();
    if (other == 0 || other + 1 == points.size()) return leg;
    return radius ? std::max(leg / 2, leg - wanted(other)) : leg / 2;
  };
  std::vector<RoundedCorner> corners(points.size());
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    RoundedCorner& corner = corners[i];
    corner.turn = turn_of(i);
    const double room = std::min(room_toward(i, i - 1), room_toward(i, i + 1));
    if (room * std::abs(corner.turn) < arc_sag) continue;
    corner.tangent = std::min(wanted(i), room);
    if (radius) corner.tightening = corner.tangent / wanted(i);
  }
  return corners;
}

RoundedPath rounded(std::span<const Vec2> path, std::optional<double> radius) {
  const bool loop = path.size() > 3 && path.front() == path.back();
  std::vector<Vec2> points(path.begin(), path.end());
  if (loop) {  // Starting in the middle of a leg makes the first point a corner like the rest.
    points.front() = (path[0] + path[1]) / 2;
    points.push_back(points.front());
  }
  const std::vector<RoundedCorner> corners = rounded_corners(points, radius);
  RoundedPath result{{points.front()}};
  for (std::size_t i = 1; i + 1 < points.size(); ++i) {
    const auto [turn, tangent, tightening] = corners[i];
    add_arc(result.points, points[i], (points[i] - points[i - 1]).normalized(), turn, tangent);
    result.tightening = std::min(result.tightening, tightening);
  }
  extend_path(result.points, points.back());
  if (result.points.size() < 2) return {points};
  result.points.back() = points.back();
  return result;
}

std::vector<Vec2> parallel_to(std::span<const Vec2> path, double distance) {
  // A piece that turns by less than a half circle cannot meet itself. It is ended only where the
  // path bends gently enough for the two offsets to join.
  std::vector<Vec2> result;
  std::vector<Vec2> piece{path.front()};
  const auto add_piece = [&] {
    for (const Vec2& point : offset_line(piece, distance)) extend_path(result, point);
  };
  double turned = 0;
  for (std::size_t i = 1; i + 1 < path.size(); ++i) {
    piece.push_back(path[i]);
    const double turn = turn_at(path[i - 1], path[i], path[i + 1]);
    turned += turn;
    const double leg = (path[i + 1] - path[i]).norm();
    const double next = i + 2 < path.size() ? turn_at(path[i], path[i + 1], path[i + 2]) : 0;
    const double bend = std::max(std::abs(turn), std::abs(next));
    if (std::abs(turned) > radians(80) && leg > 2 * std::abs(distance) * bend) {
      piece.emplace_back((path[i] + path[i + 1]) / 2);
      add_piece();
      piece.erase(piece.begin(), piece.end() - 1);
      turned = 0;
    }
  }
  piece.push_back(path.back());
  add_piece();
  return result;
}

std::vector<std::vector<Vec2>> dashes_of(std::span<const Vec2> path, double on, double off) {
  const std::vector<double> distances = chainages(path);
  const auto point_at = [&](const PathPlace& place) -> Vec2 {
    return path[place.leg] + (path[place.leg + 1] - path[place.leg]) * place.share;
  };
  std::vector<std::vector<Vec2>> dashes;
  for (int i = 0; i * (on + off) < distances.back(); ++i) {
    const PathPlace from = place_at(distances, i * (on + off));
    const PathPlace to = place_at(distances, i * (on + off) + on);
    std::vector<Vec2> dash{point_at(from)};
    for (std::size_t leg = from.leg; leg < to.leg; ++leg) extend_path(dash, path[leg + 1]);
    extend_path(dash, point_at(to));
    if (dash.size() > 1) dashes.push_back(std::move(dash));
  }
  return dashes;
}

std::vector<Vec2> mitred_line(std::span<const Vec2> path, double distance) {
  const std::size_t last = path.size() - 1;
  const bool loop = last > 2 && path.front() == path.back();
  const auto heading = [&](std::size_t leg) -> Vec2 {
    return (path[leg + 1] - path[leg]).normalized();
  };
  std::vector<Vec2> line;
  for (std::size_t i = 0; i <= last; ++i) {
    const Vec2 before = heading(i > 0 ? i - 1 : loop ? last - 1 : 0);
    const Vec2 after = heading(i < last ? i : loop ? 0 : last - 1);
    const Vec2 mitre = (before + after) / std::max(1 + before.dot(after), 0.5);
    line.emplace_back(path[i] + Vec2(-mitre.y(), mitre.x()) * distance);
  }
  return line;
}

Polygon band_beside(std::span<const Vec2> path, double right, double left) {
  Ring outline = mitred_line(path, right);
  Ring back = mitred_line(path, left);
  std::ranges::reverse(back);
  if (path.size() < 4 || path.front() != path.back()) {
    outline.insert(outline.end(), back.begin(), back.end());
    return {std::move(outline)};
  }
  outline.pop_back();
  back.pop_back();
  if (signed_area(outline) < 0) std::swap(outline, back);
  return {std::move(outline), {std::move(back)}};
}

}  // namespace crashreel
