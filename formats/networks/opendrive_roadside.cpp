#include "crashreel/formats/networks/opendrive_roadside.hpp"

#include <algorithm>
#include <cmath>
#include <optional>

#include "crashreel/formats/networks/center_lines.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/roadside/markings.hpp"

namespace crashreel::opendrive {
namespace {

constexpr std::size_t most_objects = 1'000'000;
constexpr double zebra_bar = 0.5;

std::optional<MarkingKind> arrow_kind(const Description& description) {
  if (!description.has({"arrow"})) return {};
  const bool left = description.has({"left"});
  const bool right = description.has({"right"});
  const bool ahead = description.has({"straight", "ahead", "forward"});
  if (description.has({"uturn"})) return MarkingKind::arrow_u_turn;
  if (description.has({"merge"}) && left != right) {
    return left ? MarkingKind::arrow_merge_left : MarkingKind::arrow_merge_right;
  }
  if (!left && !ahead && !right) return {};
  return arrow_for({left, ahead, right});
}

}  // namespace

Description::Description(Node node) {
  for (const char* attribute : {"type", "subtype", "name"}) {
    words_ += folded(text_of(node, attribute)) + ' ';
  }
}

bool Description::has(std::initializer_list<std::string_view> any_of) const {
  return std::ranges::any_of(any_of,
                             [&](std::string_view word) { return words_.find(word) != word.npos; });
}

bool keeps_left(const Road& road) { return text_of(road.node, "rule") == "LHT"; }

SitePoint Roadside::foot(double s, double t) const {
  const Vec3 point = road.point(s, t);
  SitePoint foot{in_plan(point)};
  if (!result.network.has_heights) return foot;
  for (const LaneSpan& span : lanes_at(road, s)) {
    if (t >= span.right && t <= span.left && !span.lane->level) foot.z = point.z();
  }
  return foot;
}

Carriageway Roadside::carriageway(double s, int side) const {
  Carriageway covered;
  for (const LaneSpan& span : lanes_at(road, s)) {
    const bool travelled = Description(span.lane->node)
                               .has({"driving", "bidirectional", "entry", "exit", "ramp", "bus",
                                     "taxi", "hov", "sliplane"});
    if (!travelled || span.lane->id * side < 0 || span.left == span.right) continue;
    covered = {std::min(covered.right, span.right), std::max(covered.left, span.left)};
  }
  return covered;
}

Vec3 Roadside::surface_from(double s, double t, const Vec2& offset) const {
  const RoadFrame frame = road.frame_at(s);
  const Vec2 place = in_plan(road.point(frame, t)) + Eigen::Rotation2Dd(frame.heading) * offset;
  return at_height(place, road.point(s + offset.x(), t + offset.y()).z());
}

void Roadside::paint_zebra(std::vector<Vec3> corners) {
  const auto side = [&](std::size_t first) { return (corners[first + 1] - corners[first]).norm(); };
  if (side(0) < side(1)) std::ranges::rotate(corners, corners.begin() + 1);
  const double bars = std::max(std::round(side(0) / (2 * zebra_bar)), 1.0);
  file.count_points(4 * bars, road.node);
  const auto between = [&](std::size_t from, std::size_t to, double bar) -> Vec3 {
    return corners[from] + (corners[to] - corners[from]) * bar / bars;
  };
  for (int bar = 0; bar < bars; ++bar) {
    paint.shapes.push_back({{between(0, 1, bar + 0.25), between(0, 1, bar + 0.75),
                             between(3, 2, bar + 0.75), between(3, 2, bar + 0.25)}});
  }
}

bool Roadside::paint_arrow(const Description& description, const Vec2& s_and_t, double heading,
                           double length) {
  const std::optional<MarkingKind> kind = arrow_kind(description);
  if (!kind) return false;
  const Vec2 half = Vec2(std::cos(heading), std::sin(heading)) * std::clamp(length, 1.0, 20.0) / 2;
  const MarkingSpec arrow{.path = {Vec2(-half), half}, .kind = *kind};
  for (const Polygon& polygon :
       marking_shapes(arrow, keeps_left(road) ? Traffic::left : Traffic::right)) {
    PaintedShape& shape = paint.shapes.emplace_back();
    for (const Vec2& corner : polygon.outline) {
      shape.outline.push_back(surface_from(s_and_t.x(), s_and_t.y(), corner));
    }
  }
  return true;
}

Source Roadside::count_object(Node node) const {
  const SiteLayout& layout = result.layout;
  if (layout.props.size() + layout.models.size() + layout.solids.size() + layout.lamps.size() >=
      most_objects) {
    file.refuse(node, "the network has more than the limit of 1,000,000 objects",
                "Check the distance of this object's <repeat>, or cut the network down.");
  }
  return file.source_of(node);
}

}  // namespace crashreel::opendrive
