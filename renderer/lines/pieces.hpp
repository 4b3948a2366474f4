#pragma once

// The segments, polygons and planes of screen points that vector pictures are worked out on.

#include <boost/container/small_vector.hpp>

#include "crashreel/renderer/projection/projector.hpp"

namespace crashreel::lines {

/// A stretch of a segment, in shares of its length.
struct SegmentRange {
  double start = 0;
  double end = 1;

  [[nodiscard]] bool empty() const { return !(start < end); }
  /// Keeps what is not negative of a measure that runs evenly from `first` at 0 to `last` at 1.
  void keep(double first, double last) {
    if (first < 0 && last < 0) {
      end = start;
    } else if (first < 0) {
      start = std::max(start, first / (first - last));
    } else if (last < 0) {
      end = std::min(end, first / (first - last));
    }
  }
};

/// A flat convex polygon.
using Piece = boost::container::small_vector<Vec3, 4>;

/// Empty if fewer than three corners are left.
Piece clipped(const Piece& piece, const HalfSpace& half);

/// Clips the piece to the half-space, and returns the rest of it.
Piece cut_off(Piece& piece, const HalfSpace& half);

/// In the picture. Positive where the corners turn from +x toward +y.
double picture_area(const Piece& piece);

/// The mean of its corners.
Vec3 middle_of(const Piece& piece);

/// A plane of screen points.
struct DepthPlane {
  double across = 0;     ///< How much nearer it gets with each pixel of x,
  double down = 0;       ///< and of y.
  double at_origin = 0;  ///< Its inverse depth at the picture's corner.
  double per_metre = 0;  ///< Turns metres along its normal into inverse depth.
};

/// The plane through three screen points.
DepthPlane depth_plane_of(const Projector& projector, const std::array<Vec3, 3>& triangle);

/// The screen points that lie `slack` metres or more behind a plane, along its normal.
inline HalfSpace behind(const Projector& projector, const DepthPlane& plane, double slack) {
  const double gap = slack * plane.per_metre;
  return {plane.across, plane.down, projector.orthographic ? -1 : -1 - gap,
          projector.orthographic ? plane.at_origin - gap : plane.at_origin};
}

}  // namespace crashreel::lines
