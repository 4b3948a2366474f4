#include "crashreel/formats/clouds/scan_colors.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crashreel/renderer/drawing/colors.hpp"
#include "crashreel/scenes/geometry/texture.hpp"

namespace crashreel {
namespace {

constexpr std::array intensity_ramp{rgb(0x303030), rgb(0x6c6c6c), rgb(0xa8a8a8), rgb(0xe8e8e8)};
constexpr std::array height_ramp{rgb(0x66707e), rgb(0x4f9490), rgb(0xa9b873), rgb(0xf0e2b0)};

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
  constexpr double steps = 1023;
  std::vector<std::uint32_t> codes;
  for (int step = 0; step <= steps; ++step) {
    const Color color = color_along(by_height ? height_ramp : intensity_ramp, step / steps);
    codes.push_back(opaque_pixel(color) & 0xffffffU);
  }
  return [=](const CloudPoint& point) {
    const double share = (value_of(point) - low) / range;
    return codes[static_cast<std::size_t>((share > 0 ? std::min(share, 1.0) : 0) * steps)];
  };
}

}  // namespace crashreel
