#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <iterator>
#include <span>

#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/plan_content.hpp"
#include "crashreel/renderer/lines/bodies.hpp"
#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"
#include "crashreel/scenes/terrain/contours.hpp"

namespace crashreel {
namespace {

std::vector<Path> plan_rings(const Polygon& polygon) {
  std::vector<Path> rings{{polygon.outline, true}};
  for (const Ring& hole : polygon.holes) rings.push_back({hole, true});
  return rings;
}

Path plan_line(const std::vector<Vec3>& points, const Transform& to_world = Transform::Identity()) {
  Path path;
  for (const Vec3& point : points) path.points.push_back(in_plan(to_world * point));
  return path;
}

/// With `paved`, every area lies over the pavement.
void add_paint(PlanContent& plan, const std::vector<Decal>& decals, bool paved = false) {
  constexpr std::array layers{PlanLayer::area, PlanLayer::road, PlanLayer::road, PlanLayer::marking,
                              PlanLayer::tyre_mark};
  for (const Decal* decal : in_painting_order(decals)) {
    paved = paved || decal->layer != Layer::area;
    plan.items.push_back({.layer = layers.at(static_cast<std::size_t>(decal->layer)),
                          .paths = plan_rings(decal->polygon),
                          .color = decal->color,
                          .strength = decal->opacity,
                          .on_road = paved && decal->layer == Layer::area});
  }
}

/// A bridge hides the markings under it.
void add_site_paint(PlanContent& plan, const Site& site) {
  if (!site.roads || !site.roads->has_bridges()) return add_paint(plan, site.decals);
  const std::vector<Decal> of_decks = site.roads->deck_decals();
  std::vector<Polygon> decks;
  for (const Decal& decal : of_decks) {
    if (decal.layer != Layer::marking) decks.push_back(decal.polygon);
  }
  decks = united(decks);
  const auto box_of = [](const Polygon& polygon) {
    Box3 box;
    for (const Vec2& point : polygon.outline) box.extend(at_height(point, 0));
    return box;
  };
  std::vector<Box3> boxes;
  std::ranges::transform(decks, std::back_inserter(boxes), box_of);
  const BoxTree tree(boxes);
  std::vector<Decal> shown;
  for (const Decal& decal : site.decals) {
    std::vector<Polygon> over;
    for (const std::uint32_t i : tree.meeting(box_of(decal.polygon))) over.push_back(decks[i]);
    if (decal.layer != Layer::marking || over.empty() || first_flaw(decal.polygon)) {
      shown.push_back(decal);
    } else {
      add_paint(shown, without({&decal.polygon, 1}, over), decal.color, decal.layer, decal.surface);
    }
  }
  add_paint(plan, shown);
  add_paint(plan, of_decks);
}

bool is_planted(const std::vector<Placed>& parts) {
  return std::ranges::any_of(parts,
                             [](const Placed& part) { return lines::has_foliage(*part.mesh); });
}

/// What overhangs a prop's or a model's footprint, such as a tree's crown, and a drawing's lines.
void add_overhang(PlanContent& plan, const std::vector<Placed>& parts) {
  std::vector<Vec2> points;
  for (const Placed& part : parts) {
    for (const Vec3& point : part.mesh->within(0.1).points) {
      points.push_back(in_plan(part.to_world * point));
    }
    if (!part.mesh->triangles.empty()) continue;
    for (const auto& seam : part.mesh->seams) {
      plan.items.push_back(
          {PlanLayer::line, {plan_line(seam, part.to_world)}, part.ink.value_or(black)});
    }
  }
  plan.items.push_back({.layer = PlanLayer::canopy,
                        .paths = {{convex_hull(points), true}},
                        .foliage = is_planted(parts)});
}

/// Where a photographed site's walls, trunks and hedges stand: its section a little above the
/// ground.
void add_section(PlanContent& plan, const std::vector<Placed>& parts, const Ground& ground) {
  constexpr double section_height = 0.5;
  PlanItem section{.color = rgb(0x4a4d52)};
  for (const Placed& part : parts) {
    const Mesh& mesh = part.mesh->within(0.03);
    std::vector<Vec3> points;  // With heights above the section.
    for (const Vec3& local : mesh.points) {
      Vec3& point = points.emplace_back(part.to_world * local);
      point.z() -= ground.height(in_plan(point)) + section_height;
    }
    for (const Triangle& triangle : mesh.triangles) {
      Path cut;
      for (std::size_t i = 0; i < 3; ++i) {
        const Vec3& from = points[triangle[i]];
        const Vec3& to = points[triangle[(i + 1) % 3]];
        if ((from.z() > 0) == (to.z() > 0)) continue;
        cut.points.push_back(in_plan(from + (to - from) * (from.z() / (from.z() - to.z()))));
      }
      if (!cut.points.empty()) section.paths.push_back(std::move(cut));
    }
  }
  plan.items.push_back(std::move(section));
}

void add_object(PlanContent& plan, const SiteObject& object, const Ground& ground, double time) {
  if (object.kind == ObjectKind::deck) return;
  const std::vector<Placed> parts = object.parts_at(time);
  if (object.state && parts.empty()) return;
  // A photographed site has no footprint, and nor has an upright sheet.
  if (object.kind == ObjectKind::model && object.footprint.outline.empty()) {
    return add_section(plan, parts, ground);
  }
  constexpr std::array layers{PlanLayer::solid, PlanLayer::barrier, PlanLayer::ramp,
                              PlanLayer::prop, PlanLayer::solid};
  const bool detailed = !object.plan_shapes.empty();
  if (!detailed && (object.kind == ObjectKind::prop || object.kind == ObjectKind::model)) {
    add_overhang(plan, parts);
  }
  if (object.footprint.outline.empty()) return;
  const bool painted = !parts.empty() && !parts.front().mesh->materials.empty();
  for (const Polygon& shape :
       detailed ? std::span(object.plan_shapes) : std::span(&object.footprint, 1)) {
    plan.items.push_back({layers.at(static_cast<std::size_t>(object.kind)), plan_rings(shape),
                          painted ? parts.front().mesh->materials.front().color : white});
    // A tree's footprint is its trunk, but a hedge's is its leaves.
    plan.items.back().foliage = object.kind == ObjectKind::barrier && is_planted(parts);
  }
  plan.labels.push_back({.lines = {object.name}, .subject = {object.footprint.outline, true}});
}

/// A barrier's line at its greatest deflection, if that is within the figure's span.
void add_deflected_line(PlanContent& plan, const BarrierModel& model,
                        const FigureContext& context) {
  constexpr Color ink = rgb(0xa3361a);
  const BarrierModel::Peak peak = model.peak;
  const double time = model.times[peak.time];
  const bool in_span =
      context.scene.vehicles.empty() || (time >= context.start && time <= context.end);
  if (peak.deflection == 0 || !in_span) return;
  plan.items.push_back({PlanLayer::line, {{model.line_at(time)}}, ink});
  const std::string size = in_unit(std::abs(peak.deflection), length_unit(context.display), 2);
  plan.labels.push_back({.kind = PlanLabelKind::event,
                         .lines = {"greatest deflection", size},
                         .subject = {{model.place(model.stations[peak.station], time)}},
                         .side = model.lefts[peak.station] * (peak.deflection < 0 ? -1 : 1),
                         .ink = ink});
}

}  // namespace

double plan_unit(const FigureContext& context) {
  const double shown = length_unit(context.display).size;
  return std::abs(context.site_unit.value_or(0) / shown - 1) < 1e-4 ? *context.site_unit : shown;
}

void add_site_to_plan(PlanContent& plan, const FigureContext& context) {
  const Site& site = *context.scene.site;
  const double time = site_time(context);
  add_site_paint(plan, site);
  add_paint(plan, moment_at(context.scene, time).decals, true);
  for (const SiteObject& object : site.objects) add_object(plan, object, site.ground, time);
  for (const SiteObject& object : site.objects) {
    if (object.barrier) add_deflected_line(plan, *object.barrier, context);
  }
  for (const Zone& outline : context.outlines) {
    constexpr Color ink = rgb(0x2f7d5b);
    plan.items.push_back({PlanLayer::line, plan_rings(outline.polygon), ink});
    plan.labels.push_back({PlanLabelKind::event,
                           {outline.name},
                           {outline.polygon.outline, true},
                           Vec2::UnitY(),
                           ink});
  }
  std::vector<Polyline> lines = site.polylines;
  for (const LatePaint& paint : site.late_paint) {
    if (time < paint.appears.seconds) continue;
    lines.insert(lines.end(), paint.polylines.begin(), paint.polylines.end());
  }
  for (const Polyline& line : lines) {
    plan.items.push_back({PlanLayer::line, {plan_line(line.points)}, line.color.value_or(black)});
  }
  for (const Zone& zone : site.zones) {
    plan.items.push_back({PlanLayer::zone, plan_rings(zone.polygon)});
    plan.labels.push_back({.lines = {zone.name}, .subject = {zone.polygon.outline, true}});
  }
}

void add_contours_to_plan(PlanContent& plan, const FigureContext& context, const Box2& window) {
  const Site& site = *context.scene.site;
  if (!site.ground_shown || site.ground_inferred || site.ground_from_roads) return;
  plan.contour_interval = context.settings.contour_interval.value_or(
      contour_interval(site.ground, window, 15, plan_unit(context)));
  if (plan.contour_interval == 0) return;
  constexpr double most_levels = 10'000;
  if (site.ground.bounds().sizes().z() / plan.contour_interval > most_levels) {
    throw Error(fmt::format("the contour interval gives over {} levels", most_levels),
                "Give a larger figure.contour_interval.");
  }
  for (const Contour& contour : contours(site.ground, window, plan.contour_interval)) {
    plan.items.push_back({.layer = contour.major ? PlanLayer::major_contour : PlanLayer::contour,
                          .paths = {plan_line(contour.points)},
                          .height = contour.height});
  }
}

}  // namespace crashreel
