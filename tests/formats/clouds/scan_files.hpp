#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <string>
#include <vector>

#include "../terrain/reading.hpp"
#include "crashreel/formats/clouds/cloud_file.hpp"

namespace crashreel::testing {

struct LasReturn {
  Vec3 place = Vec3::Zero();
  std::array<std::uint16_t, 3> color{};
  std::uint8_t las_class = 1;
  std::uint16_t intensity = 0;
  bool withheld = false;
};

/// In millimetres, with point format 2, 3, 7 or 8.
inline std::string las_file(const std::vector<LasReturn>& points, std::uint8_t format = 2) {
  const bool extended = format >= 6;
  const std::uint16_t header = extended ? 375 : 227;
  const std::size_t color_at = format == 2 ? 20 : format == 3 ? 28 : 30;
  const auto length = static_cast<std::uint16_t>(color_at + (format == 8 ? 8 : 6));
  std::string bytes = "LASF";
  bytes.resize(header + points.size() * length);
  put(bytes, 24, std::array<std::uint8_t, 2>{1, static_cast<std::uint8_t>(extended ? 4 : 2)});
  put(bytes, 94, header);
  put(bytes, 96, std::uint32_t{header});
  put(bytes, 104, format);
  put(bytes, 105, length);
  put(bytes, extended ? 247 : 107, static_cast<std::uint32_t>(points.size()));
  put(bytes, 131, std::array{0.001, 0.001, 0.001});
  for (std::size_t at = header; const LasReturn& point : points) {
    for (int axis = 0; axis < 3; ++axis) {
      put(bytes, at + 4 * static_cast<std::size_t>(axis),
          static_cast<std::int32_t>(std::lround(point.place[axis] * 1000)));
    }
    put(bytes, at + 12, point.intensity);
    put(bytes, at + (extended ? 16 : 15), point.las_class);
    if (point.withheld) bytes[at + 15] |= extended ? '\x04' : '\x80';
    put(bytes, at + color_at, point.color);
    at += length;
  }
  return bytes;
}

inline CloudFile cloud_in(const std::string& name, const std::string& bytes,
                          const CloudOptions& options = {}) {
  const Scratch scratch;
  return read_cloud(scratch.write(name, bytes), options);
}

/// From west to east.
inline std::vector<CloudPoint> points_of(const Cloud& cloud) {
  std::vector<CloudPoint> points;
  cloud.for_each_in(cloud.bounds(), [&](const CloudPoint& point) { points.push_back(point); });
  std::ranges::sort(points, {}, [](const CloudPoint& point) { return point.place.x(); });
  return points;
}

}  // namespace crashreel::testing
