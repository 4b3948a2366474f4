#include "crashreel/renderer/lines/bands.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_sort.h>

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/renderer/lines/extent_tree.hpp"
#include "crashreel/renderer/lines/gathered.hpp"

namespace crashreel::lines {
namespace {

Vec3 parts_of(Color color) { return {color.red, color.green, color.blue}; }

}  // namespace

Bands::Bands(std::vector<double> thresholds) : thresholds_(std::move(thresholds)) {}

Bands Bands::every(double step) {
  std::vector<double> thresholds;
  const auto count = static_cast<int>(1 / step);
  for (int i = -count; i < count; ++i) thresholds.push_back(1 + (i + 0.5) * step);
  return Bands(std::move(thresholds));
}

int Bands::level_of(double value) const {
  return static_cast<int>(std::ranges::upper_bound(thresholds_, value) - thresholds_.begin());
}

Bands::Side Bands::side_along(const Link& link, int level) {
  const bool falls = link.to < link.from;
  return {falls ? reversed(link) : link, static_cast<std::int16_t>(level), falls};
}

void Bands::cancel_opposites() {
  tbb::parallel_sort(sides_);
  std::size_t kept = 0;
  for (const Side& side : sides_) {
    if (kept > 0 && sides_[kept - 1] == side.opposite()) {
      --kept;
    } else {
      sides_[kept++] = side;
    }
  }
  sides_.resize(kept);
}

void Bands::split_at_grid_points() {
  constexpr double on_the_link = 1.5 / grid_points_per_pixel;
  std::vector<GridPoint> grid_points;
  for (const Side& side : sides_) grid_points.push_back(side.directed().from);
  tbb::parallel_sort(grid_points);
  grid_points.erase(std::unique(grid_points.begin(), grid_points.end()), grid_points.end());
  std::vector<Extent> boxes;
  for (const GridPoint& at : grid_points)
    boxes.push_back(flat_extent(at.place(), at.place(), on_the_link));
  const ExtentTree tree(boxes);
  sides_ = gathered<Side>(sides_.size(), [&](std::size_t index, std::vector<Side>& split) {
    const Side& side = sides_[index];
    const Vec2 start = side.link.from.place();
    const Vec2 end = side.link.to.place();
    const Vec2 run = end - start;
    boost::container::small_vector<std::pair<double, GridPoint>, 4> cuts{
        {run.squaredNorm(), side.link.to}};
    tree.search(
        flat_extent(start, end, 0), [&](const Extent& box) { return box.near_line(start, end, 0); },
        [&](std::uint32_t other) {
          const Vec2 offset = grid_points[other].place() - start;
          const double along = offset.dot(run);
          if (along > 0 && along < run.squaredNorm() &&
              std::abs(cross(run, offset)) <= on_the_link * run.norm()) {
            cuts.emplace_back(along, grid_points[other]);
          }
        });
    std::ranges::sort(cuts);
    GridPoint from = side.link.from;
    for (const auto& [along, at] : cuts) {
      const Link part{std::exchange(from, at), at};
      split.push_back(side_along(side.backward ? reversed(part) : part, side.level));
    }
  });
}

void Bands::add_side(const Link& link, int level) {
  if (link.from == link.to) return;
  Side side = side_along(link, level);
  constexpr unsigned slot_bits = 15;
  if (recent_.empty() && sides_.size() > 1U << slot_bits) recent_.resize(1U << slot_bits);
  if (!recent_.empty()) {
    const auto [from, to] = side.link;
    const auto hash = static_cast<std::uint32_t>(from.x + to.x) * 2654435761U +
                      static_cast<std::uint32_t>(from.y + to.y) * 2246822519U;
    std::optional<Side>& slot = recent_[hash >> (32 - slot_bits)];
    if (slot == side.opposite()) return slot.reset();
    const std::optional<Side> older = std::exchange(slot, side);
    if (!older) return;
    side = *older;
  }
  sides_.push_back(side);
}

void Bands::add_band(const Piece& piece, int level, Color unit_color) {
  if (piece.empty()) return;
  GridPoint from = grid_point(in_plan(piece.back()));
  double sum = 0;
  for (const Vec3& corner : piece) {
    const GridPoint to = grid_point(in_plan(corner));
    add_side({std::exchange(from, to), to}, level);
    sum += corner.z();
  }
  const double area = std::abs(picture_area(piece)) + 1e-12;
  BandTotal& tally = tallies_[level];
  tally.area += area;
  tally.paint += parts_of(unit_color) * (area * sum / static_cast<double>(piece.size()));
}

void Bands::add(const Piece& piece, Color unit_color) {
  const auto [least, most] =
      std::ranges::minmax_element(piece, {}, [](const Vec3& at) { return at.z(); });
  const int top = level_of(most->z());
  Piece rest = piece;
  for (int level = level_of(least->z()); level < top; ++level) {
    const HalfSpace above(0, 0, 1, -thresholds_[static_cast<std::size_t>(level)]);
    add_band(cut_off(rest, above), level, unit_color);
  }
  add_band(rest, top, unit_color);
}

void Bands::add(std::span<const Link> links, double value, Color unit_color) {
  const int level = level_of(value);
  double twice_area = 0;
  for (const Link& link : links) {
    add_side(link, level);
    twice_area += cross(link.from.place(), link.to.place());
  }
  const double area = std::abs(twice_area) / 2 + 1e-12;
  tallies_[level].area += area;
  tallies_[level].paint += parts_of(unit_color) * (area * value);
}

std::vector<Band> Bands::layers(Underlay underlay, double tolerance) {
  if (tallies_.empty()) return {};
  const auto widest =
      std::ranges::max_element(tallies_, {}, [](const auto& entry) { return entry.second.area; });
  return layers_from(widest->first, underlay, tolerance);
}

std::vector<Band> Bands::stack(double tolerance) {
  if (tallies_.empty()) return {};
  return layers_from(tallies_.begin()->first, Underlay::all, tolerance);
}

std::vector<Path> Bands::outline(double tolerance) {
  std::vector<Band> bands = stack(tolerance);
  return bands.empty() ? std::vector<Path>{} : std::move(bands.front().paths);
}

std::vector<Band> Bands::layers_from(int base, Underlay underlay, double tolerance) {
  std::vector<Band> bands;
  std::vector<int> rank_of(thresholds_.size() + 1);
  for (const auto& [level, tally] : tallies_) {
    rank_of[static_cast<std::size_t>(level)] = static_cast<int>(bands.size());
    const Eigen::Vector3f mean = (tally.paint / tally.area).cwiseMin(1).cast<float>();
    bands.push_back({level, {mean.x(), mean.y(), mean.z()}});
  }
  const int base_rank = rank_of[static_cast<std::size_t>(base)];
  const int reach = underlay == Underlay::all ? static_cast<int>(bands.size())
                                              : static_cast<int>(underlay == Underlay::next);

  for (const std::optional<Side>& side : std::exchange(recent_, {})) {
    if (side) sides_.push_back(*side);
  }
  cancel_opposites();
  split_at_grid_points();
  cancel_opposites();
  std::vector<std::vector<Link>> links(bands.size());
  const auto add_to = [&](int rank, const Link& link) {
    std::vector<Link>& layer = links[static_cast<std::size_t>(rank)];
    if (!layer.empty() && layer.back() == reversed(link)) return layer.pop_back();
    layer.push_back(link);
  };
  for (const Side& side : sides_) {
    const Link link = side.directed();
    int rank = rank_of[static_cast<std::size_t>(side.level)];
    if (rank == base_rank || underlay != Underlay::none) add_to(base_rank, link);
    for (int steps = 0; steps <= reach && rank != base_rank; ++steps) {
      add_to(rank, link);
      rank += rank < base_rank ? 1 : -1;
    }
  }
  tbb::parallel_for(std::size_t{0}, bands.size(), [&](std::size_t rank) {
    bands[rank].paths = looped(std::move(links[rank]), tolerance);
  });
  std::reverse(bands.begin(), bands.begin() + base_rank + 1);
  std::erase_if(bands, [](const Band& band) { return band.paths.empty(); });
  return bands;
}

}  // namespace crashreel::lines
