#include "crashreel/formats/gltf/gltf_site.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <map>

#include "crashreel/formats/gltf/ground_meshes.hpp"
#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/roadside/signal_heads.hpp"
#include "crashreel/scenes/traces/traces.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_gltf_points = 2'000'000;
constexpr std::size_t most_tyre_mark_steps = 300;

// Above the ground, so that a viewer's depth test keeps them apart.
constexpr double fixed_paint_lift = 0.004;
constexpr double late_paint_lift = 0.019;
constexpr double late_paint_depth = 0.01;
constexpr double polyline_lift = 0.02;

void add_fixed_part(GltfContext& context, const std::string& name, const Placed& part, int parent) {
  const int mesh = context.meshes.add(name, part);
  if (mesh < 0) return;
  const int node = context.file.add_node(name, parent);
  context.file.node(node).mesh = mesh;
  context.file.place(node, context.from_world() * part.to_world * placement(pivot_of(*part.mesh)));
}

// `parts_at` adds the parts of a time, in world axes.
void add_changing_parts(GltfContext& context, const std::string& name, int parent, bool rigid,
                        const std::function<void(double, std::vector<Placed>&)>& parts_at) {
  PartTracks tracks(rigid);
  for (std::size_t frame = 0; frame < context.frames.size(); ++frame) {
    std::vector<Placed> placed;
    parts_at(context.frames.times[frame], placed);
    std::vector<NamedPart> parts;
    for (Placed& part : placed) {
      part.to_world = context.from_world() * part.to_world;
      parts.push_back({name, std::move(part)});
    }
    tracks.add(frame, parts);
  }
  tracks.write(context.file, context.meshes, parent, context.frames);
}

void add_polylines(GltfContext& context, std::span<const Polyline> lines, int parent) {
  const int mesh =
      context.meshes.add_lines("lines", lines, context.origin - Vec3(0, 0, polyline_lift));
  if (mesh >= 0) context.file.node(context.file.add_node("lines", parent)).mesh = mesh;
}

// A mesh has one opacity, so translucent paint goes into meshes of its own, above the rest.
void add_paint(GltfContext& context, const GroundMeshes& ground, const std::string& name,
               std::span<const Decal> decals, double lift, int parent) {
  if (!context.scene.site->ground_shown) return;
  std::map<float, std::vector<Decal>> by_opacity;
  for (const Decal& decal : decals) by_opacity[decal.opacity].push_back(decal);
  for (const auto& [opacity, paint] : by_opacity) {
    const double height = opacity < 1 ? std::max(lift, late_paint_lift) : lift;
    add_fixed_part(context, name, {.mesh = ground.paint(paint, height), .opacity = opacity},
                   parent);
  }
}

void add_late_paint(GltfContext& context, const GroundMeshes& ground, int parent) {
  const std::vector<double>& times = context.frames.times;
  for (const LatePaint& paint : context.scene.site->late_paint) {
    const auto first = std::ranges::lower_bound(times, paint.appears.seconds);
    if (first == times.end()) continue;
    const int node = context.file.add_node("later paint", parent);
    add_paint(context, ground, "paint", paint.decals, late_paint_lift, node);
    add_polylines(context, paint.polylines, node);
    show_from(context.file, node, static_cast<std::size_t>(first - times.begin()), context.frames);
  }
}

// Each stretch appears once the wheels have passed over it.
void add_tyre_marks(GltfContext& context, const GroundMeshes& ground, int parent) {
  const std::vector<double>& times = context.frames.times;
  const std::size_t step = times.size() / most_tyre_mark_steps + 1;
  const double lowest =
      late_paint_lift + (context.scene.site->late_paint.empty() ? 0 : late_paint_depth);
  int group = no_gltf_node;
  double done = -HUGE_VAL;
  for (std::size_t count = 0; done < times.back(); ++count) {
    const std::size_t frame = std::min(count * step, times.size() - 1);
    const MarkShapes laid = tyre_marks_between(*context.scene.traces, done, times[frame]);
    done = times[frame];
    if (laid.decals.empty() && laid.meshes.empty()) continue;
    if (group == no_gltf_node) group = context.file.add_node("tyre marks", parent);
    const int node = context.file.add_node(fmt::format("tyre marks by {:.3f} s", done), group);
    // Stretches that cross must not lie in one plane.
    const double lift = lowest + 0.0002 * static_cast<double>(count % 16);
    add_paint(context, ground, "tyre mark", laid.decals, lift, node);
    for (const Placed& mark : laid.meshes) add_fixed_part(context, "tyre mark", mark, node);
    show_from(context.file, node, frame, context.frames);
  }
}

void add_ground(GltfContext& context, int parent) {
  const Site& site = *context.scene.site;
  // A viewer fits the whole file in its window, so the ground stops well short of the horizon.
  const Vec2 margin = Vec2::Constant(std::max(30.0, 0.1 * context.extent.sizes().maxCoeff()));
  const GroundMeshes ground(
      site, {in_plan(context.extent.min()) - margin, in_plan(context.extent.max()) + margin});
  if (site.ground_shown) {
    const bool has_survey = site.ground.surveyed_triangles() > 0;
    add_fixed_part(context, site.ground_inferred ? "inferred ground" : "ground",
                   {ground.ground(has_survey)}, parent);
    if (has_survey) {
      add_fixed_part(context, "illustrative land around", {ground.ground(false)}, parent);
    }
    // The pad is a wash beyond the survey, unless it is a grid. That lies under all paint.
    if (site.grid_spacing == 0 && !site.pad.empty()) {
      const MeshPtr wash = ground.paint(site.pad, fixed_paint_lift / 2);
      add_fixed_part(context, "grey over land not surveyed",
                     {.mesh = wash, .opacity = site.pad[0].opacity}, parent);
    }
  }
  add_paint(context, ground, "paint", paint_or_grid(site), fixed_paint_lift, parent);
  add_polylines(context, site.polylines, parent);
  add_late_paint(context, ground, parent);
  if (context.scene.traces) add_tyre_marks(context, ground, parent);
}

void add_objects(GltfContext& context, int parent) {
  const Site& site = *context.scene.site;
  for (const SiteObject& object : site.objects) {
    const std::string name = object.name.empty() ? "object" : object.name;
    const bool is_one_mesh = object.parts.size() == 1 && !object.state;
    const int node = is_one_mesh ? parent : context.file.add_node(name, parent);
    for (const Placed& part : object.parts) add_fixed_part(context, name, part, node);
    if (!object.state) continue;
    add_changing_parts(context, name, node, !object.barrier,
                       [&](double time, auto& parts) { parts = object.changing_parts(time); });
  }
  for (const Signal& signal : site.signals) {
    add_changing_parts(context, signal.name + " lamp", parent, true, [&](double time, auto& parts) {
      Moment moment;
      add_signal_lamps(signal, time, moment);
      parts = std::move(moment.meshes);
    });
  }
}

void add_scans(GltfContext& context, int parent, Notes& notes) {
  std::size_t points = 0;
  for (const auto& cloud : context.scene.site->clouds) points += cloud->size();
  const std::size_t stride = (points + most_gltf_points - 1) / most_gltf_points;
  for (const auto& cloud : context.scene.site->clouds) {
    const int mesh = context.meshes.add_points("scan", *cloud, stride, context.origin);
    context.file.node(context.file.add_node("scan", parent)).mesh = mesh;
  }
  if (stride > 1) {
    notes.push_back(
        fmt::format("the glTF file holds one in {} of the {} scanned points", stride, points));
  }
}

}  // namespace

void add_site_nodes(GltfContext& context, Notes& notes) {
  const int site = context.file.add_node("site", no_gltf_node);
  add_ground(context, site);
  add_objects(context, site);
  add_scans(context, site, notes);
  if (context.scene.debris.empty() || !context.scene.traces) return;
  add_changing_parts(
      context, "fragment", context.file.add_node("debris", site), true,
      [&](double time, auto& parts) { add_debris(*context.scene.traces, time, parts); });
}

}  // namespace crashreel
