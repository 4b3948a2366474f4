#pragma once

// The simple morphological filter (SMRF) of Pingel, Clarke and McBride, "An improved simple
// morphological filter for the terrain classification of airborne LIDAR data" (2013). The raster of
// lowest heights is opened with ever wider windows, and a cell that one opening lowers by more than
// a slope allows is an object.
//
// It departs from the paper in four ways. Windows are square, and grow by a quarter at a time.
// Empty cells are passed over, and not painted in. A low outlier is a cell that few others near it
// agree with. Cells that carry on a smooth slope from the ground are given back to it, which keeps
// the crests of banks.

#include <Eigen/Core>

namespace crashreel {

/// The widest window's radius in metres, which is half the widest building that is removed.
inline constexpr double widest_ground_window = 40;

/// Heights by cell. An empty cell is infinitely high.
struct LowestHeights {
  Eigen::ArrayXXf lowest{};     ///< Of any point.
  Eigen::ArrayXXf supported{};  ///< Of the lowest point that has others close above it.
};

/// The height of each cell that is ground, and infinity in the rest.
Eigen::ArrayXXf filter_ground(const LowestHeights& heights, double cell_size);

}  // namespace crashreel
