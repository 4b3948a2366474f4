#pragma once

// Chooses the size and shape of splats from how the points around them fill the cubes of the
// octree. Halving the cubes multiplies the number that are occupied by four on a well sampled
// surface, by two on a wire or between scan lines, and by one once each point has its own.

#include <Eigen/Core>
#include <array>
#include <cstdint>

#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel::clouds {

/// An ellipsoid that is round about its axis: a disc on a surface, or a needle on a wire.
struct SplatShape {
  Eigen::Vector3f axis = Eigen::Vector3f::UnitZ();
  float across = 0;    ///< Its radius at right angles to the axis, in metres.
  float along = 0;     ///< Its radius along the axis.
  float density = 1;   ///< The cover at its middle. Over 1, it is opaque nearer to its rim.
  bool blends = true;  ///< With its neighbours on one surface. A leaf hides them instead.
};

/// What was seen around the larger cubes that hold one.
struct Ancestry {
  bool inside_surface = false;  ///< The cube above was well away from any edge.
  /// Counts down from a cube that lay on a line, such as a fence or a bundle of wires does from
  /// afar.
  std::uint8_t near_line = 0;
  std::array<std::int8_t, 3> line_axis{};  ///< That line's, in hundredths.
  bool open = false;                       ///< A cube above showed gaps that are real.
};

/// The occupied cubes among the 27 around and including one.
struct Neighbourhood {
  float cube_size = 0;  ///< In metres.
  int cubes = 0;
  int eighths = 0;  ///< How many of their eighths are occupied.
  /// Means over the points, so that a cube which an edge only clips counts for little: of the other
  /// points in a point's cube, and of that cube's occupied eighths.
  float companions = 0;
  float eighths_of_a_point = 0;
  float density = 0;  ///< Points for each square metre of one face of the 27.
  Eigen::Matrix3f covariance = Eigen::Matrix3f::Zero();  ///< Of their centroids, in cubes.
  PointClass kind = PointClass::unclassified;
  Ancestry ancestry{};
  bool overhead = false;  ///< It is near a line, and well above the ground.
  bool outlying = false;  ///< Its points are far sparser than the scan is there.
};

enum class Structure : std::uint8_t { surface, line, foliage, isolated, dots };

/// How the eighths of a cube are drawn.
struct Subdivision {
  Structure structure = Structure::isolated;
  SplatShape shape{};       ///< Isolated points are sized by their own spread instead.
  bool last = false;        ///< Smaller cubes would show gaps, and no more detail.
  Ancestry ancestry{};      ///< Of the eighths.
  bool each_point = false;  ///< Each point has a splat of its own. It is then the last, too.
};

/// With `finest`, there are no smaller cubes to come.
Subdivision subdivision_for(const Neighbourhood& around, bool finest);

/// For a scan whose points are `spacing` metres apart, which is too sparse to show any surface.
Subdivision as_dots(float spacing, float cube_size);

}  // namespace crashreel::clouds
