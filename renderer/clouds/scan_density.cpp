#include "crashreel/renderer/clouds/scan_density.hpp"

#include <algorithm>
#include <cmath>
#include <vector>

namespace crashreel::clouds {

ScanDensity::ScanDensity(const PartedPoints& points) {
  const auto square_of = [&](const Selection& selection) -> Square& {
    return squares_[{selection.block->chunk[0], selection.block->chunk[1]}];
  };
  for (const Selection& low : points.on_ground) square_of(low).on_ground += low.count;
  for (const Selection& high : points.standing) square_of(high).standing += high.count;

  std::vector<std::size_t> counts;
  std::size_t total = 0;
  for (const auto& [place, square] : squares_) total += counts.emplace_back(square.standing);
  std::ranges::sort(counts);
  for (std::size_t i = 0, below = 0; 2 * below < total; ++i) {
    median_ = counts[i];
    below += median_;
  }
}

float ScanDensity::at(const Vec2& place) const {
  constexpr double side = cloud_grid::chunk_steps * cloud_grid::step;
  const auto index = [](double metres) {
    return static_cast<std::int64_t>(std::floor((metres - cloud_grid::metres(0, 0)) / side));
  };
  const auto found = squares_.find({index(place.x()), index(place.y())});
  const Square square = found != squares_.end() ? found->second : Square{};
  const std::size_t count = square.standing + (square.on_ground > 0 ? square.on_ground : median_);
  return static_cast<float>(static_cast<double>(count) / (side * side));
}

}  // namespace crashreel::clouds
