#include "crashreel/renderer/lines/pieces.hpp"

#include <cmath>

#include "crashreel/renderer/projection/clipping.hpp"

namespace crashreel::lines {

Piece clipped(const Piece& piece, const HalfSpace& half) {
  Piece kept;
  clip_polygon(piece, kept, [&](const Vec3& corner) { return inside_by(half, corner); });
  if (kept.size() < 3) kept.clear();
  return kept;
}

Piece cut_off(Piece& piece, const HalfSpace& half) {
  Piece rest = clipped(piece, -half);
  piece = clipped(piece, half);
  return rest;
}

double picture_area(const Piece& piece) {
  double twice = 0;
  for (std::size_t i = 2; i < piece.size(); ++i) {
    twice += cross(in_plan(piece[i - 1] - piece[0]), in_plan(piece[i] - piece[0]));
  }
  return twice / 2;
}

Vec3 middle_of(const Piece& piece) {
  Vec3 sum = Vec3::Zero();
  for (const Vec3& corner : piece) sum += corner;
  return sum / static_cast<double>(piece.size());
}

DepthPlane depth_plane_of(const Projector& projector, const std::array<Vec3, 3>& triangle) {
  const Vec3 normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
  const Vec2 slope = in_plan(normal) / -normal.z();
  const double at_origin = triangle[0].z() - slope.dot(in_plan(triangle[0]));
  // In camera axes the plane's normal is (slope · scale, ahead), whose length turns a difference
  // of inverse depth into metres.
  const double ahead = projector.orthographic ? 1 : at_origin + slope.dot(projector.centre);
  return {slope.x(), slope.y(), at_origin,
          std::sqrt(slope.squaredNorm() * projector.scale * projector.scale + ahead * ahead)};
}

}  // namespace crashreel::lines
