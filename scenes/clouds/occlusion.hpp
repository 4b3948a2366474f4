#pragma once

// Points have no size, so a line is stopped where its nearest points make a surface or a thicket
// that lies all around it. "Nearest" scales with the scan, so this holds at any density, and a
// stray point, a wire or a gap stops nothing.

#include <tbb/concurrent_unordered_map.h>

#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// What stands on the ground in a site's scans. The site must outlive it. Any thread may ask.
class ScanOcclusion {
 public:
  explicit ScanOcclusion(const Site& site) : site_(&site) {}

  [[nodiscard]] bool blocks(const Vec3& from, const Vec3& to) const;

 private:
  struct Line;

  /// The block's points that are clear of the ground, about 3 cm apart, from its lowest corner.
  [[nodiscard]] const std::vector<Eigen::Vector3f>& standing_points(const CloudBlock& block) const;
  /// The nearest to `place` that lie between the line's ends, from `place` and in order; or none.
  [[nodiscard]] std::vector<Vec3> neighbours(const Line& line, const Vec3& place,
                                             double first_reach) const;
  [[nodiscard]] bool blocks_at(const Line& line, double distance, double first_reach) const;
  /// Tries the line wherever one of the block's points is within `reach` of it.
  [[nodiscard]] bool blocks_near(const Line& line, const CloudBlock& block, double reach) const;

  const Site* site_;
  mutable tbb::concurrent_unordered_map<const CloudBlock*, std::vector<Eigen::Vector3f>> standing_;
};

/// Whether more than a stray point or two of the site's scans stand within `radius` of a place,
/// which is widened by their spacing.
bool is_among_points(const Site& site, const Vec3& place, double radius);

}  // namespace crashreel
