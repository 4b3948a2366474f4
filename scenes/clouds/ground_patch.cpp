#include "crashreel/scenes/clouds/ground_patch.hpp"

#include <algorithm>
#include <cmath>
#include <deque>
#include <optional>

#include "crashreel/scenes/clouds/ground.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {
namespace {

constexpr double patch_thickness = 0.04;
constexpr double finest_patch_cell = 0.06;
constexpr double most_patch_cells = 1e6;

// The ground's colours in plan.
class ColorRaster {
 public:
  ColorRaster(const Box2& area, std::span<const CloudPoint> points)
      : corner_(area.min()),
        step_(std::max({finest_patch_cell, area.sizes().maxCoeff() / std::sqrt(most_patch_cells),
                        std::sqrt(area.volume() / static_cast<double>(points.size()))})),
        columns_(static_cast<std::size_t>(area.sizes().x() / step_) + 1),
        colors_(columns_ * (static_cast<std::size_t>(area.sizes().y() / step_) + 1)) {
    for (const CloudPoint& point : points) {
      const Vec2 at = (in_plan(point.place) - corner_) / step_;
      colors_[static_cast<std::size_t>(at.y()) * columns_ + static_cast<std::size_t>(at.x())] =
          point.color;
    }
  }

  // Fills the gaps from their edges inward, and calls `visit(place, color)` for each new cell. A
  // median carries on a kerb's edge, but not a speck.
  template <class Visit>
  void fill(const Visit& visit) {
    std::deque<std::size_t> waiting;
    std::vector<bool> queued(colors_.size());
    const auto queue_around = [&](std::size_t cell) {
      for_each_near(cell, 1, [&](std::size_t other) {
        if (!colors_[other] && !queued[other]) waiting.push_back(other);
        queued[other] = true;
      });
    };
    for (std::size_t cell = 0; cell < colors_.size(); ++cell) {
      if (colors_[cell]) queue_around(cell);
    }
    for (std::vector<std::uint32_t> near; !waiting.empty(); waiting.pop_front(), near.clear()) {
      const std::size_t cell = waiting.front();
      for_each_near(cell, 3, [&](std::size_t other) {
        if (colors_[other]) near.push_back(*colors_[other]);
      });
      const auto median = near.begin() + std::ssize(near) / 2;
      std::ranges::nth_element(near, median);
      colors_[cell] = *median;
      const std::size_t row = cell / columns_;
      visit(corner_ + step_ * Vec2(static_cast<double>(cell % columns_) + 0.5,
                                   static_cast<double>(row) + 0.5),
            *median);
      queue_around(cell);
    }
  }

 private:
  template <class Visit>
  void for_each_near(std::size_t cell, std::size_t reach, const Visit& visit) const {
    const std::size_t column = cell % columns_;
    const std::size_t row = cell / columns_;
    const std::size_t last_row = std::min(row + reach, colors_.size() / columns_ - 1);
    const std::size_t last_column = std::min(column + reach, columns_ - 1);
    for (std::size_t y = row - std::min(row, reach); y <= last_row; ++y) {
      for (std::size_t x = column - std::min(column, reach); x <= last_column; ++x) {
        visit(y * columns_ + x);
      }
    }
  }

  Vec2 corner_;
  double step_;
  std::size_t columns_;
  std::vector<std::optional<std::uint32_t>> colors_;
};

}  // namespace

GroundInfill patch_ground(const std::shared_ptr<const Cloud>& around,
                          std::span<const Polygon> outlines) {
  GroundInfill patch;
  const ScanGround found = find_ground({&around, 1});
  Tin tin = delaunay(found.points);
  if (tin.triangles.empty()) return patch;
  const Ground ground(std::move(tin));
  const PointClass kind = found.filtered ? PointClass::unclassified : PointClass::ground;
  for (const Polygon& outline : outlines) {
    // Where outlines overlap, the first of them is patched.
    const auto is_own = [&](const Vec2& place) {
      return contains(outline, place) &&
             std::none_of(outlines.data(), &outline,
                          [&](const Polygon& earlier) { return contains(earlier, place); });
    };
    Box2 area = bounding_box(outline.outline);
    area = Box2(area.min().array() - 1, area.max().array() + 1)
               .intersection({in_plan(around->bounds().min()), in_plan(around->bounds().max())});
    std::vector<CloudPoint> on_ground;
    around->for_each_in({at_height(area.min(), -HUGE_VAL), at_height(area.max(), HUGE_VAL)},
                        [&](const CloudPoint& point) {
                          const Vec2 place = in_plan(point.place);
                          if (std::abs(point.place.z() - ground.height(place)) > patch_thickness)
                            return;
                          on_ground.push_back(point);
                          if (!is_own(place)) return;
                          patch.points.push_back(point);
                          ++patch.scanned;
                        });
    if (on_ground.empty()) continue;
    ColorRaster(area, on_ground).fill([&](const Vec2& place, std::uint32_t color) {
      if (!is_own(place)) return;
      patch.points.push_back({at_height(place, ground.height(place)), color, kind});
    });
  }
  return patch;
}

}  // namespace crashreel
