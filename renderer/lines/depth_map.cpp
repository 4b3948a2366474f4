#include "crashreel/renderer/lines/depth_map.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <utility>

namespace crashreel::lines {
namespace {

// Where the samples of a row lie within their pixels. Rows differ, so that the bars of a fence or
// a louvre cannot line up with the samples and pass for a wall.
Vec2 sample_offset(int row) {
  const auto index = static_cast<std::uint32_t>(row);
  return Vec2(index * 3242174889U, index * 2447445414U) * 0x1p-32;
}

// The pixel that holds a place, kept between 0 and `most`.
int pixel_at(double place, int most) {
  return static_cast<int>(std::clamp(place, 0.0, static_cast<double>(most)));
}

}  // namespace

void DepthMap::add_triangle(const Vec3& a, const Vec3& b, const Vec3& c) {
  std::array corners{&a, &b, &c};
  if (corners[0]->y() > corners[1]->y()) std::swap(corners[0], corners[1]);
  if (corners[1]->y() > corners[2]->y()) std::swap(corners[1], corners[2]);
  if (corners[0]->y() > corners[1]->y()) std::swap(corners[0], corners[1]);
  const auto [top, middle, bottom] = corners;
  const int end_row = pixel_at(bottom->y() + 1, height_);
  for (int row = pixel_at(top->y(), height_); row < end_row; ++row) {
    const Vec2 offset = sample_offset(row);
    const double y = row + offset.y();
    if (y < top->y() || y >= bottom->y()) continue;
    const auto crossing = [&](const Vec3& from, const Vec3& to) {
      const double share = (y - from.y()) / (to.y() - from.y());
      return std::pair(from.x() + (to.x() - from.x()) * share - offset.x(),
                       from.z() + (to.z() - from.z()) * share);
    };
    auto left = crossing(*top, *bottom);
    auto right = y < middle->y() ? crossing(*top, *middle) : crossing(*middle, *bottom);
    if (left.first > right.first) std::swap(left, right);
    const int first = pixel_at(left.first + 1, width_);
    const int end = pixel_at(right.first + 1, width_);
    if (first == end) continue;
    std::vector<float>& depths = rows_[static_cast<std::size_t>(row)];
    if (depths.empty()) depths.assign(static_cast<std::size_t>(width_), -Extent::far);
    const double slope = (right.second - left.second) / (right.first - left.first);
    for (int x = first; x < end; ++x) {
      float& depth = depths[static_cast<std::size_t>(x)];
      depth = std::max(depth, static_cast<float>(left.second + slope * (x - left.first)));
    }
  }
}

void DepthMap::add(const Body& body) {
  if (body.opacity < 1) return;
  std::vector<Vec3> screen_points(body.points.size());
  std::vector<std::uint8_t> outcodes(body.points.size());
  for (std::size_t i = 0; i < body.points.size(); ++i) {
    outcodes[i] = projector_.outcode(body.points[i]);
    if (outcodes[i] == 0) screen_points[i] = projector_.to_screen(body.points[i]);
  }
  for (std::uint32_t face = 0; face < body.triangles.size(); ++face) {
    if (!body.shows(face)) continue;
    const auto [a, b, c] = body.triangles[face];
    if ((outcodes[a] & outcodes[b] & outcodes[c]) != 0) continue;
    if ((outcodes[a] | outcodes[b] | outcodes[c]) == 0) {
      add_triangle(screen_points[a], screen_points[b], screen_points[c]);
      continue;
    }
    Piece piece{body.points[a], body.points[b], body.points[c]};
    projector_.clip(piece);
    for (Vec3& corner : piece) corner = projector_.to_screen(corner);
    for (std::size_t i = 2; i < piece.size(); ++i) add_triangle(piece[0], piece[i - 1], piece[i]);
  }
}

bool DepthMap::hides(const Extent& box) const {
  // In pixels, beside the box and in depth. Even a speck is then judged by nine samples, and the
  // bottom of a groove is not hidden by its sides.
  constexpr double margin = 1;
  if (box.high[2] == Extent::far) return false;
  const double depth = projector_.inverse_depth(box.high[2]);
  const auto nearest = static_cast<float>(
      projector_.inverse_depth(depth - margin / projector_.pixels_per_metre(depth)));
  const int first = pixel_at(box.low[0] - margin, width_ - 1);
  const int last = pixel_at(box.high[0] + margin, width_ - 1);
  const int last_row = pixel_at(box.high[1] + margin, height_ - 1);
  for (int row = pixel_at(box.low[1] - margin, height_ - 1); row <= last_row; ++row) {
    const std::vector<float>& depths = rows_[static_cast<std::size_t>(row)];
    if (depths.empty() || std::any_of(depths.begin() + first, depths.begin() + last + 1,
                                      [&](float sample) { return sample <= nearest; })) {
      return false;
    }
  }
  return true;
}

}  // namespace crashreel::lines
