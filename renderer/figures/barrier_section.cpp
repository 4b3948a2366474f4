#include "crashreel/renderer/figures/barrier_section.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/figures/dimension_marks.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/typography.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"

namespace crashreel {
namespace {

// Far enough along each way to take in a post of any usual barrier.
constexpr double section_reach = 2.5;
constexpr Color standing_ink = rgb(0x4a5159);
constexpr Color deflected_ink = rgb(0xc8552b);

/// Triangles with x behind the traffic face and y above the ground, in metres.
struct SectionShapes {
  std::vector<Path> standing{};
  std::vector<Path> deflected{};
};

Path anticlockwise(Path triangle) {
  const std::vector<Vec2>& p = triangle.points;
  if (cross(p[1] - p[0], p[2] - p[0]) < 0) std::ranges::reverse(triangle.points);
  return triangle;
}

SectionShapes section_shapes(const Site& site, const BarrierResult& result, const Vec2& place) {
  const SiteObject& barrier = *result.barrier;
  const BarrierModel* model = barrier.barrier.get();
  double station = station_offset(barrier.path, place).station;
  double first_time = std::numeric_limits<double>::max();
  double peak_time = first_time;
  Vec2 shift = Vec2::Zero();
  if (model != nullptr) {
    const BarrierModel::Peak peak = model->peak;
    station = model->stations[peak.station];
    first_time = model->times.front();
    peak_time = model->times[peak.time];
    shift = {result.back * peak.deflection, model->displacements[peak.station][peak.time].z()};
  }
  const std::vector<Placed> before = barrier.parts_at(first_time);
  const std::vector<Placed> after = barrier.parts_at(peak_time);
  SectionShapes shapes;
  for (std::size_t part = 0; part < before.size(); ++part) {
    const Mesh& mesh = *before[part].mesh;
    std::vector<StationOffset> places;
    for (const Vec3& point : mesh.points) {
      places.push_back(station_offset(barrier.path, in_plan(before[part].to_world * point)));
    }
    for (const Triangle& triangle : mesh.triangles) {
      const auto along = [&](std::uint32_t corner) { return places[corner].station - station; };
      const auto [nearest, furthest] = std::ranges::minmax(triangle, {}, along);
      if (along(nearest) > section_reach || along(furthest) < -section_reach) continue;
      Path standing{.closed = true};
      Path deflected{.closed = true};
      for (const std::uint32_t corner : triangle) {
        const Vec3 point = before[part].to_world * mesh.points[corner];
        const StationOffset& at = places[corner];
        const double ground = site.ground.height(in_plan(point) - at.offset * at.left);
        standing.points.emplace_back(result.back * (at.offset - result.face), point.z() - ground);
        // Every post is drawn as if it stood at the cut. Its foot is what does not move.
        const bool moves = after[part].mesh->points[corner] != mesh.points[corner] ||
                           standing.points.back().y() > 0.1;
        deflected.points.emplace_back(standing.points.back() + (moves ? shift : Vec2(0, 0)));
      }
      shapes.standing.push_back(anticlockwise(std::move(standing)));
      if (!shift.isZero()) shapes.deflected.push_back(anticlockwise(std::move(deflected)));
    }
  }
  return shapes;
}

void add_section_dimension(Drawing& part, const DimensionLine& line, std::string words) {
  DimensionMarks marks = dimension_marks(line, fine_text(std::move(words)));
  part.marks.emplace_back(stroked(std::move(marks.lines), {text_ink, 0.35}));
  part.marks.emplace_back(Shape{std::move(marks.arrows), text_ink});
  part.marks.emplace_back(Shape{{std::move(marks.backing)}, white});
  marks.text.color = text_ink;
  part.marks.emplace_back(std::move(marks.text));
}

}  // namespace

Drawing barrier_section(const FigureContext& context, const BarrierResult& result,
                        const Vec2& place, const Vec2& size) {
  const SectionShapes shapes = section_shapes(*context.scene.site, result, place);
  Drawing part{.size = size};
  if (shapes.standing.empty()) return part;
  const Box2 standing = bounds_of(shapes.standing);
  Box2 extent = standing.merged(Box2(Vec2::Zero(), Vec2(result.working_width, 0)));
  if (!shapes.deflected.empty()) extent.extend(bounds_of(shapes.deflected));

  const Vec2 before(22, 29);
  const Vec2 after(8, 34);
  const double scale = (size - before - after).cwiseQuotient(extent.sizes()).minCoeff();
  const double top =
      before.y() + (size.y() - before.y() - after.y() - extent.sizes().y() * scale) / 2;
  const Eigen::Affine2d to_page = Eigen::Translation2d(before.x(), top) *
                                  Eigen::Scaling(scale, -scale) *
                                  Eigen::Translation2d(-extent.min().x(), -extent.max().y());
  const Vec2 foot = to_page * Vec2::Zero().eval();
  part.marks.emplace_back(stroked({line_path({0, foot.y()}, {size.x(), foot.y()})}, frame_pen));
  for (const auto& [paths, ink] :
       {std::pair{&shapes.standing, standing_ink}, {&shapes.deflected, deflected_ink}}) {
    if (paths->empty()) continue;
    part.marks.emplace_back(Shape{transformed(*paths, to_page), ink, Stroke{ink, 0.5}});
  }

  const auto length = [&](double metres) {
    return in_unit(metres, length_unit(context.display), 2);
  };
  const auto across = [&](double metres, double y, const std::string& words) {
    const Vec2 right = foot + Vec2(metres * scale, 0);
    add_section_dimension(part, {{foot, right}, {Vec2(foot.x(), y), Vec2(right.x(), y)}},
                          words + length(metres));
  };
  const bool deflects = result.dynamic_deflection > 0;
  if (deflects) across(result.dynamic_deflection, foot.y() + 14, "deflection ");
  across(result.working_width, foot.y() + (deflects ? 28 : 14), "working width ");
  const Vec2 crown = foot - Vec2(0, standing.max().y() * scale);
  const double beside = (to_page * extent.min()).x() - 8;
  add_section_dimension(part, {{foot, crown}, {Vec2(beside, foot.y()), Vec2(beside, crown.y())}},
                        length(standing.max().y()));

  Text title = label_text("Section", {0, 7});
  title.bold = true;
  part.marks.emplace_back(title);
  part.marks.emplace_back(fine_text(
      shapes.deflected.empty() ? "traffic on the left" : "before, and at its greatest deflection",
      {0, 15.5}));
  if (!shapes.deflected.empty())
    part.marks.emplace_back(fine_text("deformed shape illustrative", {0, 23}));
  return part;
}

}  // namespace crashreel
