#include <algorithm>
#include <cmath>

#include "crashreel/scenes/site.hpp"
#include "crashreel/scenes/terrain/apron.hpp"
#include "crashreel/scenes/terrain/facets.hpp"
#include "crashreel/scenes/terrain/locator.hpp"
#include "crashreel/scenes/terrain/overlaps.hpp"
#include "crashreel/scenes/terrain/slivers.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_cached_points = 20'000;

Box2 horizon_around(const Vec2& centre, double survey_size) {
  const Vec2 reach = Vec2::Constant(survey_size / 2 + horizon_distance);
  return {centre - reach, centre + reach};
}

Tin level_sheet(const Box2& horizon, double height) {
  return {{at_height(horizon.corner(Box2::BottomLeft), height),
           at_height(horizon.corner(Box2::BottomRight), height),
           at_height(horizon.corner(Box2::TopRight), height),
           at_height(horizon.corner(Box2::TopLeft), height)},
          {{0, 1, 2}, {0, 2, 3}},
          {{no_face, no_face, 1}, {0, no_face, no_face}}};
}

// A file may hold points that none of its triangles use.
Box3 bounds_of_triangles(const Tin& tin) {
  if (tin.fills_hull) return bounds_of(tin);
  Box3 bounds;
  for (const Triangle& triangle : tin.triangles) {
    for (const std::uint32_t corner : triangle) bounds.extend(tin.points[corner]);
  }
  return bounds;
}

// A file's points may come in any order, but a triangulation lists neighbouring triangles together.
// Numbering the points in the order that the triangles use them keeps every later pass over a large
// survey in the cache. Unused points come last.
void number_points_by_use(Tin& tin) {
  std::vector<std::uint32_t> numbers(tin.points.size(), no_face);
  std::uint32_t count = 0;
  const auto renumber = [&](std::uint32_t& point) {
    std::uint32_t& number = numbers[point];
    const bool first_use = number == no_face;
    point = number = first_use ? count : number;
    count += first_use ? 1 : 0;
  };
  for (Triangle& triangle : tin.triangles) std::ranges::for_each(triangle, renumber);
  for (auto& ends : tin.breaks) {
    std::ranges::for_each(ends, renumber);
    std::ranges::sort(ends);
  }
  std::ranges::sort(tin.breaks);
  std::vector<Vec3> points;
  // The extra room lets an apron be added without a copy.
  points.reserve(tin.points.size() * 9 / 8);
  points.resize(tin.points.size());
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[numbers[i] != no_face ? numbers[i] : count++] = tin.points[i];
  }
  tin.points = std::move(points);
}

// The range of the segment's parameter, from 0 to 1, over which it is inside the box.
std::pair<double, double> shares_within(const Box2& box, const Vec2& from, const Vec2& to) {
  std::pair shares(0.0, 1.0);
  for (const int axis : {0, 1}) {
    const double run = to[axis] - from[axis];
    const auto [enters, leaves] =
        std::minmax({(box.min()[axis] - from[axis]) / run, (box.max()[axis] - from[axis]) / run});
    shares = {std::max(shares.first, enters), std::min(shares.second, leaves)};
  }
  return shares;
}

// Calls `visit` with the ground's point on each edge between two places, in order, while it
// returns true. `face` holds `from`. A corner on the line counts as right of it, so the walk never
// turns back, whatever the triangulation.
template <class Visit>
void cross_edges(const Tin& tin, std::uint32_t face, const Vec2& from, const Vec2& to,
                 const Visit& visit) {
  const Vec2 way = to - from;
  while (face != no_face) {
    const std::array<Vec2, 3> plan = plan_of(tin, face);
    const std::array sides{side_of(from, to, plan[0]), side_of(from, to, plan[1]),
                           side_of(from, to, plan[2])};
    const auto rise = [&](std::size_t corner) {
      return std::pair(sides[corner] <= 0 && sides[next_corner(corner)] > 0,
                       sides[corner] == 0 ? 2 + sides[next_corner(corner)] : 0);
    };
    // Where the line only touches the first triangle, the walk rotates about the touched corner.
    const std::size_t exit = std::ranges::max({0U, 1U, 2U}, {}, rise);
    if (rise(exit).first) {
      const Vec2& right = plan[exit];
      const Vec2& left = plan[next_corner(exit)];
      if (side_of(right, left, to) >= 0) break;
      const double share =
          sides[exit] == 0 ? 0 : cross(way, from - right) / cross(way, left - right);
      const Vec3& start = tin.points[start_of(tin, {face, exit})];
      const Vec3& end = tin.points[end_of(tin, {face, exit})];
      if (!visit(start + (end - start) * (share > 0 ? std::min(share, 1.0) : 0))) break;
    }
    face = tin.neighbours[face][exit];
  }
}

}  // namespace

struct Ground::Data {
  Tin surface;
  std::size_t surveyed;
  Box3 bounds;
  Box2 horizon;
  bool merged = false;
  Locator locator{surface};

  [[nodiscard]] double level() const { return surface.points.back().z(); }

  // Like `cross_edges`, but the two points may be anywhere.
  template <class Visit>
  void trace(const Vec2& from, const Vec2& to, const Visit& visit) const {
    if (surveyed == 0 || !(to - from).allFinite()) return;
    const Vec2 margin = Vec2::Ones();
    const Box2 inner(horizon.min() + margin, horizon.max() - margin);
    const auto [enters, leaves] = shares_within(inner, from, to);
    const Vec2 start = from + (to - from) * enters;
    const Vec2 end = leaves < 1 ? Vec2(from + (to - from) * leaves) : to;
    if (!(enters < leaves) || start == end || !horizon.contains(start)) return;
    cross_edges(surface, locator.face_at(surface, start), start, end, visit);
  }
};

Ground::Ground(const Vec3& centre) : Ground(Tin{.points = {centre}}) {}

Ground::Ground(Tin survey) {
  if (survey.triangles.empty()) {
    const Box3 span = survey.points.empty() ? Box3(Vec3::Zero()) : bounds_of(survey);
    const Box2 horizon = horizon_around(in_plan(span.center()), in_plan(span.sizes()).maxCoeff());
    data_ = std::make_shared<const Data>(
        Data{level_sheet(horizon, span.center().z()), 0, Box3(), horizon});
    return;
  }
  if (survey.points.size() > most_cached_points) number_points_by_use(survey);
  const Box3 bounds = bounds_of_triangles(survey);
  const Box2 horizon = horizon_around(in_plan(bounds.center()), in_plan(bounds.sizes()).maxCoeff());
  if (survey.fills_hull) drop_hull_slivers(survey);
  std::size_t surveyed = survey.triangles.size();
  const bool merged = !add_apron(survey, horizon);
  if (merged) {
    survey = top_sheet(std::move(survey));
    surveyed = survey.triangles.size();
    if (surveyed == 0 || !add_apron(survey, horizon)) {
      throw Error(survey.source, "the terrain's faces overlap, and cannot be made into one surface",
                  "Set [terrain] method = \"delaunay\" to triangulate its points again.");
    }
  }
  data_ = std::make_shared<const Data>(Data{std::move(survey), surveyed, bounds, horizon, merged});
}

const Tin& Ground::surface() const { return data_->surface; }

std::size_t Ground::surveyed_triangles() const { return data_->surveyed; }

const Box3& Ground::bounds() const { return data_->bounds; }

bool Ground::merged() const { return data_->merged; }

SurfacePoint Ground::at(const Vec2& place) const {
  const Data& data = *data_;
  if (data.surveyed == 0 || !data.horizon.contains(place)) {
    return {data.level(), Vec3::UnitZ(), data.surveyed == 0};
  }
  const std::uint32_t face = data.locator.face_at(data.surface, place);
  const Vec3 normal = facet_normal(data.surface, face);
  return {facet_height(data.surface, face, place),
          normal.z() > 0 ? normal.normalized() : Vec3::UnitZ(), face < data.surveyed};
}

std::vector<Vec3> Ground::drape(std::span<const Vec2> path) const {
  constexpr double same_place = 1e-7;
  std::vector<Vec3> draped;
  for (std::size_t i = 0; i < path.size(); ++i) {
    const auto add = [&](const Vec3& point) {
      const double gap =
          std::min(in_plan(point - draped.back()).norm(), (in_plan(point) - path[i]).norm());
      if (gap > same_place) draped.push_back(point);
      return true;
    };
    if (i > 0) data_->trace(path[i - 1], path[i], add);
    draped.push_back(at_height(path[i], height(path[i])));
  }
  return draped;
}

std::optional<double> Ground::first_hit(const Vec3& from, const Vec3& to) const {
  // The apron lies within the survey's heights.
  const double top = data_->surveyed == 0 ? data_->level() : data_->bounds.max().z();
  if (std::min(from.z(), to.z()) >= top) return {};

  double share = 0;
  double clearance = from.z() - height(in_plan(from));
  if (clearance < 0) return 0.0;
  std::optional<double> hit;
  const auto stays_above = [&](double next_share, double ground_height) {
    const double next_clearance = std::lerp(from.z(), to.z(), next_share) - ground_height;
    if (next_clearance < 0)
      hit = std::lerp(share, next_share, clearance / (clearance - next_clearance));
    share = next_share;
    clearance = next_clearance;
    return !hit;
  };
  const Vec2 way = in_plan(to - from);
  data_->trace(in_plan(from), in_plan(to), [&](const Vec3& point) {
    return stays_above(in_plan(point - from).dot(way) / way.squaredNorm(), point.z());
  });
  if (!hit) stays_above(1, height(in_plan(to)));
  return hit;
}

}  // namespace crashreel
