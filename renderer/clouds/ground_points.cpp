#include "crashreel/renderer/clouds/ground_points.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <bitset>

#include "crashreel/scenes/clouds/ground.hpp"

namespace crashreel::clouds {
namespace {

// A point that is classed as ground may lie this far from the terrain, which is a simplified one.
// So may any point below it, where it would otherwise be hidden.
constexpr double terrain_slack = 0.5;
// Points that are further apart than this, in metres, say nothing of what lies between them.
constexpr double widest_surface_spacing = 3;

bool is_far_above(const CloudBlock& block, const Ground& ground) {
  const Box3& box = block.bounds;
  // The ground is taken to be no steeper than 45 degrees within the block.
  return box.min().z() >
         ground.height(in_plan(box.center())) + in_plan(box.sizes()).norm() / 2 + terrain_slack;
}

// Which square of 6 cm in its chunk a point is over.
std::size_t column_of(cloud_grid::Packed point) {
  const cloud_grid::Index steps = cloud_grid::steps_of(point);
  return static_cast<std::size_t>(steps[1] >> 6 << 6 | steps[0] >> 6);
}

void choose_ground(const Ground& ground, Selection& selection) {
  const CloudBlock& block = *selection.block;
  if (is_far_above(block, ground)) return;
  const HeightsUnder heights(block, ground);
  // It takes in a kerb, which the terrain has as a slope.
  const double roughness = std::clamp(0.5 * block.spacing(), 0.12, 0.25);
  std::bitset<4096> under_something;
  std::vector<std::size_t> raised;
  for (std::size_t i = 0; i < block.size(); ++i) {
    const CloudPoint point = block[i];
    const double height = point.place.z() - heights.at(point.place);
    const bool unknown = point.kind == PointClass::unclassified || point.kind == PointClass::other;
    const double highest =
        point.kind == PointClass::ground ? terrain_slack : (unknown ? roughness : -0.05);
    if (height > highest && height < 2 * roughness) under_something.set(column_of(block.points[i]));
    if (height > highest || height < -terrain_slack) continue;
    if (unknown && height > 0.015) raised.push_back(i);
    selection.chosen[i] = true;
    ++selection.count;
  }
  // The foot of a wall or a post stays with it.
  for (const std::size_t i : raised) {
    if (!under_something[column_of(block.points[i])]) continue;
    selection.chosen[i] = false;
    --selection.count;
  }
}

}  // namespace

HeightsUnder::HeightsUnder(const CloudBlock& block, const Ground& ground)
    : ground_(ground),
      corner_(in_plan(block.bounds.min())),
      cells_per_metre_(cells / (in_plan(block.bounds.sizes()).array() + cloud_grid::step)) {
  if (block.size() < std::size_t{cells} * cells) return;
  for (int y = 0; y <= cells; ++y) {
    for (int x = 0; x <= cells; ++x)
      heights_.push_back(ground.height(corner_ + Vec2(x, y).cwiseQuotient(cells_per_metre_)));
  }
}

double HeightsUnder::at(const Vec3& place) const {
  if (heights_.empty()) return ground_.height(in_plan(place));
  const double x = (place.x() - corner_.x()) * cells_per_metre_.x();
  const double y = (place.y() - corner_.y()) * cells_per_metre_.y();
  const int column = static_cast<int>(x);
  const int row = static_cast<int>(y);
  const double* const near = heights_.data() + std::ptrdiff_t{row} * (cells + 1) + column;
  const double* const far = near + cells + 1;
  const double first = near[0] + (near[1] - near[0]) * (x - column);
  return first + (far[0] + (far[1] - far[0]) * (x - column) - first) * (y - row);
}

PartedPoints part_at_ground(const Site& site, const Box2& window) {
  const double spacing = plan_spacing(site.clouds);
  const bool sparse = spacing > widest_surface_spacing;
  PartedPoints parted{.dot_spacing = sparse ? spacing : 0};
  const Box3 column(at_height(window.min(), -CloudBuilder::largest_coordinate),
                    at_height(window.max(), CloudBuilder::largest_coordinate));
  for (const auto& cloud : site.clouds) {
    for (const CloudBlock* block : cloud->blocks_in(column)) parted.on_ground.push_back({block});
  }
  parted.standing.resize(parted.on_ground.size());
  tbb::parallel_for(std::size_t{0}, parted.on_ground.size(), [&](std::size_t i) {
    Selection& low = parted.on_ground[i];
    low.chosen.resize(low.block->size());
    if (site.ground_shown && !sparse) choose_ground(site.ground, low);
    parted.standing[i] = {low.block, low.chosen, low.block->size() - low.count};
    parted.standing[i].chosen.flip();
  });
  for (auto* selections : {&parted.on_ground, &parted.standing})
    std::erase_if(*selections, [](const Selection& selection) { return selection.count == 0; });
  return parted;
}

PartedPoints part_at_ground(const Site& site) {
  const Vec2 corner = Vec2::Constant(CloudBuilder::largest_coordinate);
  return part_at_ground(site, {-corner, corner});
}

}  // namespace crashreel::clouds
