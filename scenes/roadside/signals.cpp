#include "crashreel/scenes/roadside/signals.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>

#include "crashreel/scenes/roadside/checks.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/markings.hpp"
#include "crashreel/scenes/roadside/signal_heads.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

constexpr double stop_line_width = 0.4;
constexpr double shortest_cycle = 1;
constexpr double longest_cycle = 1e6;

std::vector<Vec3> stop_line_of(const Ground& ground, const SignalSpec& spec) {
  std::vector<Vec3> line;
  if (spec.stop_line.empty()) return line;
  for (const std::size_t i : distinct_points(spec.stop_line, spec.source)) {
    const auto& [place, z] = spec.stop_line[i];
    line.push_back(at_height(place, z ? *z : ground.height(place)));
  }
  return line;
}

Vec2 stop_line_middle(const std::vector<Vec3>& line) {
  return in_plan(line.front() + line.back()) / 2;
}

// A post that is well clear of its line stands beyond it. One beside it is on the traffic's kerb.
double signal_heading(const SignalSpec& spec, const std::vector<Vec3>& line, Traffic traffic) {
  constexpr double beside = 3;
  if (spec.heading || line.empty()) return spec.heading.value_or(0);
  const Vec2 along = in_plan(line.back() - line.front()).normalized();
  const Vec2 to_post = spec.at.place - stop_line_middle(line);
  const double beyond = cross(along, to_post);
  const double side = std::abs(beyond) > beside
                          ? beyond
                          : along.dot(to_post) * (traffic == Traffic::right ? 1 : -1);
  return std::atan2(along.y(), along.x()) - std::copysign(pi / 2, side);
}

// Round lamps, unless only arrows ever show, and a column for each arrow.
std::vector<SignalArrow> columns_of(const SignalSpec& spec) {
  const auto shows = [&](SignalArrow arrow) {
    return std::ranges::any_of(spec.states, [&](const SignalChange& change) {
      const SignalState& state = change.state;
      return arrow == SignalArrow::none ? state.aspect > Aspect::dark : state.arrow == arrow;
    });
  };
  using enum SignalArrow;
  std::vector<SignalArrow> columns{left, none, ahead, right};
  std::erase_if(columns, [&](SignalArrow arrow) { return !shows(arrow); });
  return columns.empty() ? std::vector{none} : columns;
}

double post_radius(double arm) { return arm == 0 ? 0.06 : 0.15; }

// `arm` reaches along y, at the height of the head's middle.
Mesh signal_post_mesh(double height, double arm, int sides) {
  constexpr Material steel{rgb(0x8f969b)};
  constexpr double buried = 0.3;
  const double radius = post_radius(arm);
  const CrossSection round = circle_section(Vec2::Zero(), 1, sides);
  Mesh mesh;
  const auto upright = [&](std::size_t end, const Vec2& point) {
    return end == 0 ? at_height(point * radius, -buried)
                    : at_height(point * radius * (arm == 0 ? 1 : 0.75), height + 0.5);
  };
  add_tube(mesh, round, 2, upright, steel);
  if (arm != 0) {
    const double way = std::copysign(1, arm);
    const auto level = [&](std::size_t end, const Vec2& point) {
      const Vec2 across = point * (end == 0 ? 0.1 : 0.055);
      return Vec3(-way * across.x(), end == 0 ? 0 : arm + 0.1 * way, height + across.y());
    };
    add_tube(mesh, round, 2, level, steel);
  }
  return finish_mesh(std::move(mesh), radians(100 - 4 * sides));
}

// The post, its arm, and the head as a triangle that points at the traffic.
std::vector<Polygon> signal_symbol(const Transform& foot, double arm, bool post) {
  std::vector<Polygon> shapes{{{{0.9, arm}, {0.05, arm + 0.4}, {0.05, arm - 0.4}}}};
  if (post) shapes.push_back(circle_section(Vec2::Zero(), post_radius(arm), 12).polygon);
  if (post && arm != 0) {
    shapes.push_back(
        rectangle_section({-0.05, std::min(arm, 0.0)}, {0.05, std::max(arm, 0.0)}).polygon);
  }
  for (Polygon& shape : shapes) {
    for (Vec2& point : shape.outline) point = in_plan(foot * at_height(point, 0));
  }
  return shapes;
}

void check_signal(const SignalSpec& spec, double height) {
  check_point(spec.at, spec.source);
  check_length(spec.arm, 0, 50, "arm", spec.source);
  check_length(height, 0, 50, "height", spec.source);
  if (spec.cycle && !(*spec.cycle >= shortest_cycle && *spec.cycle <= longest_cycle)) {
    throw Error(spec.source, fmt::format("the cycle is {:g} s", *spec.cycle),
                fmt::format("Give from {:g} to {:.0f} seconds.", shortest_cycle, longest_cycle));
  }
}

}  // namespace

BuiltSignal SignalBuilder::build(const Ground& ground, const SignalSpec& spec, Traffic traffic) {
  const double height = spec.height.value_or(spec.arm > 0 ? 5.6 : 3);
  check_signal(spec, height);
  Signal signal{.named = spec.in_overlay && !spec.name.empty(),
                .columns = columns_of(spec),
                .stop_line = stop_line_of(ground, spec),
                .changes = spec.states,
                .cycle = spec.cycle,
                .appears = spec.appears,
                .source = spec.source};
  const auto in_seconds = [](const SignalChange& change) { return change.time.event.empty(); };
  if (std::ranges::all_of(signal.changes, in_seconds)) check_timing(signal);

  const Vec2& place = spec.at.place;
  const Transform foot = placement(at_height(place, spec.at.z ? *spec.at.z : ground.height(place)),
                                   attitude(0, 0, signal_heading(spec, signal.stop_line, traffic)));
  double side = traffic == Traffic::right ? -1 : 1;
  if (!signal.stop_line.empty()) {
    side = in_plan(foot.linear().col(1)).dot(stop_line_middle(signal.stop_line) - place);
  }
  const double arm = std::copysign(spec.arm, side);
  const double forward = spec.post ? signal_head_reach(1).x() + 0.05 : 0;
  signal.head = foot * placement({forward, arm, height});

  const Color housing = spec.color.value_or(rgb(0x222528));
  MeshPtr& head = heads_[{signal.columns, housing.red, housing.green, housing.blue}];
  if (!head) head = std::make_shared<Mesh>(signal_head_mesh(signal.columns, housing));
  SiteObject object{.name = spec.name,
                    .kind = ObjectKind::prop,
                    .parts = {{head, signal.head}},
                    .plan_shapes = signal_symbol(foot, arm, spec.post)};
  object.footprint = object.plan_shapes[spec.post ? 1 : 0];
  if (spec.post) {
    MeshPtr& post = posts_[{height, arm}];
    if (!post) {
      Mesh fine = signal_post_mesh(height, arm, 12);
      fine.coarser = std::make_shared<Mesh>(signal_post_mesh(height, arm, 5));
      fine.coarser_error = 0.2 * post_radius(arm);
      post = std::make_shared<Mesh>(std::move(fine));
    }
    object.parts.push_back({post, foot});
  }
  return {std::move(object), std::move(signal)};
}

std::vector<Decal> stop_line_decals(const SignalSpec& spec) {
  if (spec.stop_line.empty() || !spec.paint_stop_line) return {};
  std::vector<Vec2> path;
  for (const std::size_t i : distinct_points(spec.stop_line, spec.source)) {
    path.push_back(spec.stop_line[i].place);
  }
  return marking_decals({.path = path, .width = stop_line_width, .source = spec.source}, {});
}

}  // namespace crashreel
