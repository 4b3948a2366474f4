#include "crashreel/formats/clouds/scan_colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

namespace crashreel {
namespace {

using ColorRamp = std::array<std::uint32_t, 4>;

constexpr ColorRamp intensity_ramp{0x303030, 0x6c6c6c, 0xa8a8a8, 0xe8e8e8};
constexpr ColorRamp height_ramp{0x66707e, 0x4f9490, 0xa9b873, 0xf0e2b0};

std::uint32_t color_along(const ColorRamp& ramp, double share) {
  const double place = std::clamp(share, 0.0, 1.0) * 3;
  const std::size_t stop = std::min<std::size_t>(static_cast<std::size_t>(place), 2);
  std::uint32_t color = 0;
  for (const unsigned shift : {16U, 8U, 0U}) {
    const double from = ramp[stop] >> shift & 255U;
    const double to = ramp[stop + 1] >> shift & 255U;
    color |= static_cast<std::uint32_t>(from + (to - from) * (place - static_cast<double>(stop)))
             << shift;
  }
  return color;
}

}  // namespace

void ScanLevels::add(std::span<const ScanPoint> points) {
  ScanLevels found;
  for (const ScanPoint& point : points) {
    const Eigen::Array4f levels(point.color[0], point.color[1], point.color[2], point.intensity);
    found.least = found.least.min(levels);
    found.most = found.most.max(levels);
  }
  add(found);
}

void ScanLevels::add(const ScanLevels& other) {
  least = least.min(other.least);
  most = most.max(other.most);
}

ScanPalette ScanLevels::palette() const {
  const float brightest = most.head<3>().maxCoeff();
  // A scanner with no camera writes black, white or one grey throughout.
  if (brightest > least.head<3>().minCoeff()) {
    return {CloudColoring::own, brightest > 255 ? 1.0F / 257 : brightest > 1 ? 1.0F : 255.0F};
  }
  return {most[3] > least[3] ? CloudColoring::intensity : CloudColoring::height};
}

std::function<std::uint32_t(const CloudPoint&)> false_colors(CloudColoring coloring,
                                                             std::span<const CloudPoint> sample) {
  if (coloring == CloudColoring::own || sample.empty()) return {};
  const bool by_height = coloring == CloudColoring::height;
  const auto value_of = [by_height](const CloudPoint& point) -> double {
    return by_height ? point.place.z() : std::bit_cast<float>(point.color << 8U);
  };
  std::vector<double> values;
  for (const CloudPoint& point : sample) values.push_back(value_of(point));
  std::ranges::sort(values);
  // Reflectors and strays would squeeze the rest into one shade.
  const std::size_t tail = values.size() / 100;
  const double low = values[tail];
  const double range = std::max(values[values.size() - 1 - tail] - low, by_height ? 2 : 1e-9);
  return [=](const CloudPoint& point) {
    return color_along(by_height ? height_ramp : intensity_ramp, (value_of(point) - low) / range);
  };
}

}  // namespace crashreel
