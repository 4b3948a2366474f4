#include "crashreel/renderer/figures/thinning.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"

namespace crashreel {
namespace {

/// Upright lines through the middles of the cells that `lines` cross.
std::vector<Path> crossed_cells(const std::vector<Path>& lines, const Box2& bounds,
                                const Vec2& cell) {
  const auto in_cells = [&](const Vec2& point) -> Vec2 {
    return (point - bounds.min()).cwiseQuotient(cell) + Vec2(0.5, 0.5);
  };
  const Eigen::Vector2i size = in_cells(bounds.max()).cast<int>() + Eigen::Vector2i(2, 2);
  // Down each column, 1 where a line starts to cross it and -1 after that line ends.
  Eigen::MatrixXi changes = Eigen::MatrixXi::Zero(size.y() + 1, size.x());
  for (const Path& line : lines) {
    for (std::size_t i = 1; i < line.points.size(); ++i) {
      Vec2 from = in_cells(line.points[i - 1]);
      Vec2 to = in_cells(line.points[i]);
      if (to.x() < from.x()) std::swap(from, to);
      double enters = from.y();
      for (int column = static_cast<int>(from.x()); column <= to.x(); ++column) {
        const double leaves =
            column + 1 > to.x()
                ? to.y()
                : from.y() + (to.y() - from.y()) * (column + 1 - from.x()) / (to.x() - from.x());
        ++changes(static_cast<int>(std::min(enters, leaves)), column);
        --changes(static_cast<int>(std::max(enters, leaves)) + 1, column);
        enters = leaves;
      }
    }
  }
  std::vector<Path> runs;
  const auto middle = [&](int column, int row) -> Vec2 {
    return bounds.min() + cell.cwiseProduct(Vec2(column, row));
  };
  for (int column = 0; column < size.x(); ++column) {
    for (int row = 0, depth = 0, first = 0; row <= size.y(); ++row) {
      if (depth == 0) first = row;
      depth += changes(row, column);
      if (depth == 0 && row > first)
        runs.push_back(line_path(middle(column, first), middle(column, row - 1)));
    }
  }
  return runs;
}

}  // namespace

std::vector<Path> thinned_in_time(const ShownSeries& series, double grain, bool held) {
  const auto& [time, values] = static_cast<const TimeSeries&>(series);
  std::vector<Path> pieces;
  for (std::size_t k = 0, next = 0; k <= series.breaks.size() && next < time.size(); ++k) {
    const std::size_t end = k < series.breaks.size() ? series.breaks[k] : time.size();
    std::vector<Vec2>& points = pieces.emplace_back(Path{{{time[next], values[next]}}}).points;
    for (std::size_t first = next; first < end; first = next) {
      std::size_t lowest = first;
      std::size_t highest = first;
      double low = values[first];
      double high = low;
      const double until = time[first] + grain;
      for (next = first + 1; next < end && time[next] < until; ++next) {
        if (values[next] < low) low = values[lowest = next];
        if (values[next] > high) high = values[highest = next];
      }
      for (const std::size_t i : {std::min(lowest, highest), std::max(lowest, highest), next - 1}) {
        const Vec2 point(time[i], values[i]);
        const Vec2 corner(point.x(), points.back().y());
        if (held && corner != point) points.push_back(corner);
        if (points.back() != point) points.push_back(point);
      }
    }
  }
  return pieces;
}

std::vector<Path> thinned_in_plane(const std::vector<Path>& lines, double cells) {
  const Box2 bounds = bounds_of(lines);
  if (bounds.isEmpty()) return {};
  const Vec2 cell = (bounds.sizes() / std::ceil(cells)).cwiseMax(1e-12);
  std::vector<Path> kept;
  std::size_t count = 0;
  for (const Path& line : lines) {
    std::vector<Vec2>& points = kept.emplace_back().points;
    for (const Vec2& point : line.points) {
      const bool on_rim =
          (point.array() == bounds.min().array() || point.array() == bounds.max().array()).any();
      const bool moved =
          points.empty() || ((point - points.back()).array().abs() > cell.array() / 2).any();
      const bool reaches_rim = !moved && on_rim && (point.array() != points.back().array()).all();
      if (moved || reaches_rim || &point == &line.points.back()) points.push_back(point);
    }
    count += points.size();
  }
  return static_cast<double>(count) > 20 * cells ? crossed_cells(kept, bounds, cell) : kept;
}

}  // namespace crashreel
