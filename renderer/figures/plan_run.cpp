#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/drawing/clip.hpp"
#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/plan_content.hpp"
#include "crashreel/renderer/figures/silhouette.hpp"
#include "crashreel/renderer/figures/swept_path.hpp"
#include "crashreel/renderer/figures/typography.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"

namespace crashreel {
namespace {

/// The paths of the centre of gravity and then of each wheel, broken where the vehicle is absent.
using Tracks = std::vector<std::vector<Path>>;

Tracks tracks_of(const FigureContext& context, const Vehicle& vehicle) {
  constexpr double finest = 0.03;
  const double from = std::max(context.start, vehicle.motion.start());
  const double to = std::min(context.end, vehicle.motion.end());
  const std::size_t most = std::max<std::size_t>(40'000 / context.scene.vehicles.size(), 400);
  const std::size_t steps = std::clamp<std::size_t>(vehicle.motion.times().size() - 1, 400, most);
  Tracks tracks(1 + vehicle.motion.nearest(from).wheels.size());
  bool broken = true;
  for (std::size_t i = 0; i <= steps && from <= to; ++i) {
    const auto pose =
        vehicle.motion.at(std::lerp(from, to, static_cast<double>(i) / static_cast<double>(steps)));
    for (std::size_t k = 0; pose && k < tracks.size(); ++k) {
      const Vec2 point = in_plan(k == 0 ? pose->position : pose->wheels[k - 1].center);
      if (broken) tracks[k].push_back({{point}});
      std::vector<Vec2>& points = tracks[k].back().points;
      if ((point - points.back()).norm() > finest || i == steps) points.push_back(point);
    }
    broken = !pose;
  }
  return tracks;
}

Path seen_from_above(const std::vector<Vec3>& points, const Transform& to_world) {
  Path path{.closed = true};
  for (const Vec3& point : points) path.points.push_back(in_plan(to_world * point));
  return path;
}

std::vector<Path> wheel_outlines(const Dimensions& size, const Pose& pose) {
  std::vector<Vec3> rims;
  for (const Vec2& point : circle_path(Vec2::Zero(), size.wheel_radius).points) {
    for (const double side : {-0.5, 0.5})
      rims.emplace_back(point.x(), side * size.wheel_width, point.y());
  }
  std::vector<Path> outlines;
  for (const WheelPose& wheel : pose.wheels) {
    const Path rim = seen_from_above(rims, placement(wheel.center, wheel.rotation));
    outlines.push_back({convex_hull(rim.points), true});
    // A wheel that lies on its side is a ring.
    if (std::abs(wheel.rotation(2, 1)) < 0.7) continue;
    Path hole = outlines.back();
    for (Vec2& point : hole.points) point += 0.3 * (in_plan(wheel.center) - point);
    std::ranges::reverse(hole.points);
    outlines.push_back(std::move(hole));
  }
  return outlines;
}

/// Returns the body's outline.
Path add_outline(PlanContent& plan, const FigureContext& context, std::size_t index, double time,
                 float strength) {
  const Vehicle& vehicle = context.scene.vehicles[index];
  const Dimensions& size = vehicle.dimensions;
  const Pose pose = vehicle.motion.nearest(time);
  const auto add = [&](PlanLayer layer, std::vector<Path> paths) {
    plan.items.push_back({layer, std::move(paths), vehicle.color, index, 0, strength});
  };
  Path outline{body_outline(vehicle, pose, time), true};
  // The hull of a two-wheeler or a person that is down would not show what it is.
  const bool fallen = pose.wheels.size() <= 2 && !vehicle.hitch && pose.rotation(2, 2) < 0.7;
  add(PlanLayer::vehicle,
      fallen ? silhouette_of(context.scene, index, time) : std::vector{outline});
  if (!pose.wheels.empty()) add(PlanLayer::wheel, wheel_outlines(size, pose));
  if (fallen) return outline;
  const double tip = size.front() - 0.14 * size.length;
  const double half = std::min(0.2 * size.width, 0.1 * size.length);
  add(PlanLayer::heading,
      {seen_from_above({{tip, 0, 0}, {tip - 2.2 * half, half, 0}, {tip - 2.2 * half, -half, 0}},
                       pose.to_world())});
  return outline;
}

Vec2 left_of_travel(const Pose& pose) {
  const Vec2 ahead = in_plan(pose.velocity + 0.01 * pose.rotation.col(0)).normalized();
  return ahead.isZero() ? Vec2::UnitY() : Vec2(-ahead.y(), ahead.x());
}

/// A round interval at which the fastest vehicle's outlines are about `spacing` or a length apart.
double outline_interval(const FigureContext& context, double spacing) {
  const double span = context.end - context.start;
  double interval = span / 2;
  for (const Vehicle& vehicle : context.scene.vehicles) {
    for (int i = 0; i <= 32; ++i) {
      const double speed = vehicle.motion.nearest(context.start + span * i / 32).velocity.norm();
      interval = std::min(interval, std::max(spacing, 1.2 * vehicle.dimensions.length) / speed);
    }
  }
  return round_above(std::max({interval, span / 60, 1e-3}));
}

/// Its first and last instants and its collisions, then those at the interval that stand clear.
std::vector<double> outline_times(const FigureContext& context, std::size_t index, double interval,
                                  double spacing) {
  const Vehicle& vehicle = context.scene.vehicles[index];
  const double from = std::max(context.start, vehicle.motion.start());
  const double to = std::min(context.end, vehicle.motion.end());
  std::vector<double> times;
  const auto add_if_clear = [&](double time, double clearance) {
    const auto pose = time >= from && time <= to ? vehicle.motion.at(time) : std::nullopt;
    const auto near = [&](double other) {
      return in_plan(vehicle.motion.nearest(other).position - pose->position).norm() < clearance;
    };
    if (pose && std::ranges::none_of(times, near)) times.push_back(time);
  };
  add_if_clear(to, 0);
  if (context.scene.vehicles.size() > most_named_vehicles) return times;
  for (const Event& event : context.events) {
    if (event.vehicle == index && event.kind == EventKind::collision) add_if_clear(event.time, 1);
  }
  add_if_clear(from, 0.3);
  const double zero = context.display.zero;
  for (double k = std::ceil((from - zero) / interval); zero + k * interval < to; ++k) {
    add_if_clear(zero + k * interval, std::max(0.9 * vehicle.dimensions.length, 0.6 * spacing));
  }
  std::ranges::sort(times);
  return times;
}

/// Whether the outline is that of a collision, or of the vehicle where it came to rest.
bool has_event_label(const FigureContext& context, std::size_t index, double time) {
  const Motion& motion = context.scene.vehicles[index].motion;
  return std::ranges::any_of(context.events, [&](const Event& event) {
    if (event.vehicle != index || !is_worth_marking(context.scene, event)) return false;
    if (event.kind == EventKind::collision) return event.time == time;
    return event.kind == EventKind::rest && event.time < time &&
           (motion.nearest(event.time).position - motion.nearest(time).position).norm() < 0.3;
  });
}

Color label_ink(const Scene& scene, std::size_t vehicle) {
  return scene.vehicles.size() == 1 ? text_ink : vehicle_pen(scene, vehicle).color * 0.8F;
}

void add_outlines(PlanContent& plan, const FigureContext& context, double spacing) {
  const std::vector<double> asked = asked_instants(context);
  const double interval = outline_interval(context, spacing);
  // Events are labelled to two places, and their outlines must agree.
  const bool has_fine_time = std::ranges::any_of(asked, [&](double time) {
    return event_at(context, time) == nullptr &&
           std::abs(std::remainder(time - context.display.zero, 0.01)) > 1e-6;
  });
  const std::size_t count = context.scene.vehicles.size();
  for (std::size_t index = 0; index < count; ++index) {
    const Motion& motion = context.scene.vehicles[index].motion;
    std::vector<double> times =
        asked.empty() ? outline_times(context, index, interval, spacing) : asked;
    for (const double time : cited_times(context, index)) {
      const Vec3 place = motion.nearest(time).position;
      const auto within = [&](double distance) {
        return [&, distance](double other) {
          return (motion.nearest(other).position - place).norm() < distance;
        };
      };
      if (std::ranges::any_of(times, within(0.05))) continue;
      // It takes the place of a round time that it would overlap.
      std::erase_if(times, [&](double other) {
        return asked.empty() && other > context.start &&
               other < std::min(context.end, motion.end()) &&
               std::abs(std::remainder(other - context.display.zero, interval)) < 1e-9 &&
               !has_event_label(context, index, other) &&
               within(0.9 * context.scene.vehicles[index].dimensions.length)(other);
      });
      times.insert(std::ranges::lower_bound(times, time), time);
    }
    std::erase_if(times, [&](double time) { return !motion.at(time); });
    // One that is parked throughout has one outline, and no time.
    const bool parked =
        count > 1 && motion.distance_at(context.end) - motion.distance_at(context.start) < 0.05;
    if (parked && !times.empty()) times = {times.back()};
    const auto clocks = clock_labels(context, times, has_fine_time ? 3 : 2);
    for (std::size_t i = 0; i < times.size(); ++i) {
      const float lateness = static_cast<float>(i + 1) / static_cast<float>(times.size());
      const Path outline = add_outline(plan, context, index, times[i], lateness);
      if (count > most_named_vehicles || parked || context.scene.vehicles[index].hitch ||
          (asked.empty() && has_event_label(context, index, times[i])))
        continue;
      plan.labels.push_back({PlanLabelKind::time,
                             {clocks[i]},
                             outline,
                             left_of_travel(motion.nearest(times[i])),
                             label_ink(context.scene, index),
                             asked.empty()});
    }
  }
}

void add_events(PlanContent& plan, const FigureContext& context) {
  const Scene& scene = context.scene;
  for (const Event& event : by_interest(main_events(context))) {
    if (!is_worth_marking(scene, event)) continue;
    const Vehicle& vehicle = scene.vehicles[event.vehicle];
    const Pose pose = vehicle.motion.nearest(event.time);
    Vec2 place = in_plan(pose.position);
    std::vector<std::string> lines{event.sight ? event_caption(scene, event) : event_words(event),
                                   in_unit(event.time - context.display.zero, {"s"}, 2)};
    if (const auto& sight = event.sight) {
      place = in_plan(sight->eye);
      plan.items.push_back({PlanLayer::sight_line, {line_path(place, in_plan(sight->target))}});
      lines[1] +=
          ", " + in_unit((sight->target - sight->eye).norm(), length_unit(context.display), 1);
    }
    const bool lesser = event.kind == EventKind::zone_entry || event.kind == EventKind::zone_exit;
    plan.items.push_back(
        {PlanLayer::event, {{{place}}}, vehicle.color, event.vehicle, 0, lesser ? 0.5F : 1});
    if (event.contact) {
      place = in_plan(*event.contact);
      plan.items.push_back({PlanLayer::contact, {{{place}}}, vehicle.color, event.vehicle});
      lines[0] += ": first contact";
      // A motorcycle and its rider strike together, and one label serves for both.
      const auto same = [&](const PlanLabel& other) {
        return other.lines == lines && (other.subject.points.front() - place).norm() < 2;
      };
      if (std::ranges::any_of(plan.labels, same)) continue;
    }
    plan.labels.push_back({PlanLabelKind::event,
                           lines,
                           {{place}},
                           -left_of_travel(pose),
                           label_ink(scene, event.vehicle),
                           lesser});
  }
}

/// The corners of all that lies or stands on the site by the plan's time.
std::vector<Vec2> site_corners(const FigureContext& context, bool late_only) {
  const Site& site = *context.scene.site;
  const double time = site_time(context);
  std::vector<Vec2> points;
  const auto take_box = [&](const Box3& box) {
    if (box.isEmpty()) return;
    const Path corners = box_path({in_plan(box.min()), in_plan(box.max())});
    points.insert(points.end(), corners.points.begin(), corners.points.end());
  };
  const auto take_paint = [&](const auto& paint) {
    for (const Decal& decal : paint.decals) {
      points.insert(points.end(), decal.polygon.outline.begin(), decal.polygon.outline.end());
    }
    for (const Polyline& line : paint.polylines) {
      for (const Vec3& point : line.points) points.push_back(in_plan(point));
    }
  };
  for (const LatePaint& paint : site.late_paint) {
    if (paint.appears.seconds <= time) take_paint(paint);
  }
  for (const SiteObject& object : site.objects) {
    const bool late = object.parts.empty() && object.state && !object.parts_at(time).empty() &&
                      object.parts_at(-HUGE_VAL).empty();
    if (late || !late_only) take_box(object.bounds);
  }
  if (late_only) return points;
  take_box(site.ground.bounds());
  take_paint(site);
  for (const Zone& zone : site.zones) {
    points.insert(points.end(), zone.polygon.outline.begin(), zone.polygon.outline.end());
  }
  return points;
}

}  // namespace

Ring run_hull(const FigureContext& context) {
  constexpr int steps = 64;
  std::vector<Vec2> points;
  for (const Vehicle& vehicle : context.scene.vehicles) {
    for (int i = 0; i <= steps; ++i) {
      const auto pose = vehicle.motion.at(std::lerp(context.start, context.end, 1.0 * i / steps));
      if (!pose) continue;
      for (const double side : {-1, 1})
        points.push_back(in_plan(pose->to_world() * Vec3(0, side, 0)));
    }
  }
  return convex_hull(points.empty() ? site_corners(context, false) : points);
}

Box2 plan_extent(const FigureContext& context, const Eigen::Matrix2d& turn) {
  Box2 extent;
  const std::vector<double> asked = asked_instants(context);
  for (const Vehicle& vehicle : context.scene.vehicles) {
    Box2 run = bounds_of(transformed(tracks_of(context, vehicle).front(), Eigen::Affine2d(turn)));
    for (const double time : asked) {
      if (const auto pose = vehicle.motion.at(time)) run.extend(turn * in_plan(pose->position));
    }
    const Dimensions& size = vehicle.dimensions;
    const double reach = std::hypot(std::max(size.front(), -size.rear()), size.width / 2);
    if (!run.isEmpty()) extent.extend(padded(run, reach + 0.5));
  }
  const bool has_run = !extent.isEmpty();
  const Box2 near = padded(extent, 15 + extent.diagonal().norm() / 3);
  const auto take = [&](const Vec2& point, double margin) {
    if (!has_run || near.contains(turn * point)) extent.extend(padded(Box2(turn * point), margin));
  };
  for (const Vec2& point : site_corners(context, has_run)) take(point, 0);
  PlanContent annotations;
  add_annotations_to_plan(annotations, context);
  for (const PlanLabel& label : annotations.labels) take(label.subject.points.front(), 1);
  const double room = extent.isEmpty() ? 1 : 0.03 * extent.sizes().maxCoeff();
  for (const auto& [ends, words, offset] : annotations.dimensions) {
    const Vec2 way = (ends[1] - ends[0]).normalized();
    const Vec2 aside = Vec2(-way.y(), way.x()) * offset.value_or(0);
    for (const Vec2& end : ends) {
      extent.extend(turn * end).extend(padded(Box2(turn * (end + aside)), room));
    }
  }
  for (const Zone& outline : context.outlines) {
    for (const Vec2& corner : outline.polygon.outline) extent.extend(turn * corner);
  }
  if (extent.isEmpty()) extent = padded(Box2(Vec2::Zero()), 10);
  const double across = extent.sizes().maxCoeff();
  const double border = std::max(0.015 * across, 2 - across / 10);
  const Vec2 borders(border, border / context.settings.stretch);
  return {extent.min() - borders, extent.max() + borders};
}

void add_run_to_plan(PlanContent& plan, const FigureContext& context, double spacing) {
  const Scene& scene = context.scene;
  for (std::size_t index = 0; index < scene.vehicles.size(); ++index) {
    const Tracks tracks = tracks_of(context, scene.vehicles[index]);
    const std::size_t drawn = scene.vehicles.size() > most_named_vehicles ? 1 : tracks.size();
    for (std::size_t k = 0; k < drawn; ++k) {
      plan.items.push_back({k == 0 ? PlanLayer::cg_path : PlanLayer::wheel_path, tracks[k],
                            scene.vehicles[index].color, index});
    }
  }
  add_events(plan, context);
  add_annotations_to_plan(plan, context);
  add_swept_paths_to_plan(plan, context);
  // More vehicles need room for more labels.
  add_outlines(plan, context,
               spacing * std::max(1.0, static_cast<double>(scene.vehicles.size()) / 2));
}

}  // namespace crashreel
