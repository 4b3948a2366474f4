#include "crashreel/renderer/cameras/shortest_path.hpp"

#include <algorithm>
#include <cmath>
#include <limits>
#include <queue>
#include <utility>

#include "crashreel/scenes/geometry/distances.hpp"

namespace crashreel {
namespace {

constexpr double widest_post_turn = radians(30);
/// Room for the easing to work in.
constexpr double post_margin = 1.01;
/// Three for a square corner.
constexpr std::size_t most_posts = 600'000;
constexpr std::uint32_t unreached = std::numeric_limits<std::uint32_t>::max();

struct Stride {
  double estimate = 0;  ///< Of the whole way, if it goes by this stride.
  std::uint32_t from = 0;
  std::uint32_t to = 0;

  auto operator<=>(const Stride&) const = default;
};

bool grazes(const VisibilityGraph::Node& node, const Vec2& line) {
  const double lean = node.outward.dot(line);
  return lean * lean <= node.leeway * line.squaredNorm();
}

/// What can still be seen from a node, as ranges of the slope of a line to the x axis.
class OpenSlopes {
 public:
  explicit OpenSlopes(double steepest) : ranges_{{-steepest, steepest}} {}

  [[nodiscard]] bool empty() const { return ranges_.empty(); }
  [[nodiscard]] double least() const { return ranges_.front().first; }
  [[nodiscard]] double most() const { return ranges_.back().second; }

  [[nodiscard]] bool shows(const Vec2& point) const {
    const double slope = point.y() / point.x();
    const auto range = std::ranges::lower_bound(ranges_, slope, {}, &Range::second);
    return range != ranges_.end() && range->first <= slope;
  }

  /// Hides what is behind the part of a wall that lies ahead, up to x = `depth`.
  void close(Vec2 near, Vec2 far, double depth) {
    constexpr double least_depth = 1e-6;
    if (near.x() > far.x()) std::swap(near, far);
    if (near.x() >= depth || far.x() <= least_depth) return;
    const auto slope_of = [&](const Vec2& end) {
      const double x = std::clamp(end.x(), least_depth, depth);
      if (x == end.x()) return end.y() / x;
      return std::lerp(near.y(), far.y(), (x - near.x()) / (far.x() - near.x())) / x;
    };
    const auto [low, high] = std::minmax({slope_of(near), slope_of(far)});
    const auto first = std::ranges::upper_bound(ranges_, low, {}, &Range::second);
    const auto end = std::ranges::lower_bound(ranges_, high, {}, &Range::first);
    if (first >= end) return;
    const Range below(first->first, low);
    const Range above(high, end[-1].second);
    auto place = ranges_.erase(first, end);
    for (const Range& left : {above, below}) {
      if (left.first < left.second) place = ranges_.insert(place, left);
    }
  }

 private:
  using Range = std::pair<double, double>;
  std::vector<Range> ranges_;
};

}  // namespace

VisibilityGraph::VisibilityGraph(std::span<const Polygon* const> polygons, double clearance)
    : clearance_(clearance * (1 - 1e-6)), walls_(polygons, clearance * post_margin) {
  const auto add_posts = [&](const Vec2& previous, const Vec2& corner, const Vec2& next) {
    const Vec2 in = (corner - previous).normalized();
    const double turn = std::atan2(cross(in, next - corner), in.dot(next - corner));
    const int count = static_cast<int>(std::ceil(turn / widest_post_turn - 1e-6));
    for (int index = 0; index < count; ++index) {
      const double half = turn / count / 2;
      const Vec2 outward = Eigen::Rotation2Dd((2 * index + 1) * half - pi / 2) * in;
      const Vec2 at = corner + outward * (clearance * post_margin / std::cos(half));
      if (walls_.gap(at, at, clearance_) >= clearance_) {
        nodes_.push_back({at, outward, std::pow(std::sin(half) + 1e-5, 2)});
      }
    }
  };
  std::vector<Box3> boxes;
  Box3 all;
  const auto add_side = [&](const Vec2& previous, const Vec2& corner, const Vec2& next) {
    const auto first = static_cast<std::uint32_t>(nodes_.size());
    add_posts(previous, corner, next);
    sides_.push_back({corner, next, first, static_cast<std::uint32_t>(nodes_.size())});
    Box3& box = boxes.emplace_back(at_height(corner, 0)).extend(at_height(next, 0));
    for (const Node& node : std::span(nodes_).subspan(first)) box.extend(at_height(node.at, 0));
    all.extend(box);
    mean_side_ += ((next - corner).norm() - mean_side_) / static_cast<double>(sides_.size());
  };
  for (const Polygon* polygon : polygons) {
    for_each_corner(*polygon, add_side);
  }
  side_tree_ = BoxTree(boxes);
  extent_ = all.isEmpty() ? 0 : all.sizes().norm();
}

std::vector<std::uint32_t> VisibilityGraph::nodes_beyond(const Node& node,
                                                         const Vec2& heading) const {
  const Vec2 tangent = node.outward.unitOrthogonal();
  const Vec2 ahead = tangent.dot(heading) < 0 ? Vec2(-tangent) : tangent;
  const auto local = [&](const Vec2& point) {
    return Vec2(ahead.dot(point - node.at), node.outward.dot(point - node.at));
  };
  std::vector<std::uint32_t> found;
  OpenSlopes open(std::sqrt(node.leeway / (1 - node.leeway)));
  for (double near = 0, far = 0; !open.empty() && near < extent_; near = far) {
    far = 1.5 * near + 2 * (mean_side_ + clearance_);
    Box3 band;
    for (const double depth : {near, far}) {
      for (const double slope : {open.least(), open.most()}) {
        band.extend(at_height(node.at + depth * (ahead + slope * node.outward), 0));
      }
    }
    const std::vector<std::uint32_t> sides = side_tree_.meeting(band);
    for (const std::uint32_t side : sides) {
      for (std::uint32_t next = sides_[side].first_node; next < sides_[side].end_node; ++next) {
        const Vec2 place = local(nodes_[next].at);
        if (place.x() > near && place.x() <= far &&
            grazes(nodes_[next], nodes_[next].at - node.at) && open.shows(place)) {
          found.push_back(next);
        }
      }
    }
    for (const std::uint32_t side : sides) {
      open.close(local(sides_[side].from), local(sides_[side].to), far);
    }
  }
  return found;
}

std::optional<std::vector<Vec2>> VisibilityGraph::shortest_path(const Vec2& from, const Vec2& to,
                                                                const Source& source) const {
  if (walls_.gap(from, to, clearance_) >= clearance_) {
    return std::vector{from, to};
  }
  const auto start = static_cast<std::uint32_t>(nodes_.size());
  const std::uint32_t goal = start + 1;
  const auto place_of = [&](std::uint32_t node) -> const Vec2& {
    return node < start ? nodes_[node].at : node == start ? from : to;
  };
  std::vector<std::uint32_t> previous(goal + 1, unreached);
  std::vector<double> travelled(goal + 1);
  std::priority_queue<Stride, std::vector<Stride>, std::greater<>> strides;
  const auto offer = [&](std::uint32_t here, std::uint32_t next) {
    if (previous[next] != unreached) return;
    strides.push(
        {travelled[here] + (place_of(next) - place_of(here)).norm() + (to - place_of(next)).norm(),
         here, next});
  };
  // An end may lie between the true arc and the nodes, where no line from it grazes.
  for (std::uint32_t node = 0; node < start; ++node) offer(start, node);
  for (std::size_t reached = 0; !strides.empty();) {
    const auto [estimate, before, here] = strides.top();
    strides.pop();
    if (previous[here] != unreached ||
        walls_.gap(place_of(before), place_of(here), clearance_) < clearance_) {
      continue;
    }
    const Vec2 heading = place_of(here) - place_of(before);
    previous[here] = before;
    travelled[here] = travelled[before] + heading.norm();
    if (here == goal) break;
    if (++reached > most_posts) {
      throw Error(
          source,
          "the search for a way to this key takes in over 50,000 buildings' worth of corners",
          "Add keys along the way, and check that none is walled in.");
    }
    offer(here, goal);
    for (const std::uint32_t next : nodes_beyond(nodes_[here], heading)) offer(here, next);
    if (before != start) continue;
    for (const std::uint32_t next : nodes_beyond(nodes_[here], -heading)) offer(here, next);
  }
  if (previous[goal] == unreached) {
    return std::nullopt;
  }
  std::vector<Vec2> way{to};
  for (std::uint32_t node = goal; node != start; node = previous[node]) {
    way.push_back(place_of(previous[node]));
  }
  std::ranges::reverse(way);
  return way;
}

}  // namespace crashreel
