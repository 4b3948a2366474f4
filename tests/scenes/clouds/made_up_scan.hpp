#pragma once

#include <functional>
#include <memory>
#include <random>
#include <vector>

#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel::testing {

/// Random points on simple shapes, from a fixed seed.
class MadeUpScan {
 public:
  double between(double low, double high) {
    return std::uniform_real_distribution(low, high)(random_);
  }

  /// Fills a box, which may be flat.
  void fill(const Vec3& low, const Vec3& high, double count,
            PointClass kind = PointClass::unclassified, std::uint32_t color = 0) {
    for (int i = 0; i < static_cast<int>(count); ++i) {
      Vec3 place;
      for (int axis = 0; axis < 3; ++axis) place[axis] = between(low[axis], high[axis]);
      points.push_back({place, color, kind});
    }
  }

  /// A surface with normal noise. Where `height` is NaN, nothing was seen.
  void cover(const Box2& area, double per_square_metre, double noise,
             const std::function<double(const Vec2&)>& height,
             PointClass kind = PointClass::unclassified, std::uint32_t color = 0) {
    std::normal_distribution<double> error(0, noise);
    for (int i = 0; i < static_cast<int>(area.volume() * per_square_metre); ++i) {
      const double x = between(area.min().x(), area.max().x());
      const Vec2 place(x, between(area.min().y(), area.max().y()));
      const Vec3 point = at_height(place, height(place) + error(random_));
      if (!point.hasNaN()) points.push_back({point, color, kind});
    }
  }

  [[nodiscard]] std::shared_ptr<const Cloud> cloud() const {
    CloudBuilder builder;
    builder.add(points);
    return builder.finish();
  }

  std::vector<CloudPoint> points;

 private:
  std::mt19937 random_{20};
};

}  // namespace crashreel::testing
