#pragma once

#include <cstdint>
#include <map>
#include <utility>

#include "crashreel/renderer/clouds/ground_points.hpp"

namespace crashreel::clouds {

/// How many points a scan has for each square metre in plan, in squares of 4 m. Stray points are
/// told from a sparse scan by being far fewer than this.
class ScanDensity {
 public:
  explicit ScanDensity(const PartedPoints& points);

  /// Where no ground was scanned, the count in the median standing point's square takes its place.
  [[nodiscard]] float at(const Vec2& place) const;

 private:
  struct Square {
    std::size_t on_ground = 0;
    std::size_t standing = 0;
  };
  std::map<std::pair<std::int64_t, std::int64_t>, Square> squares_;
  std::size_t median_ = 0;
};

}  // namespace crashreel::clouds
