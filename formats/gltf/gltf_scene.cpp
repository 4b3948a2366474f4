#include "crashreel/formats/gltf/gltf_scene.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>

#include "crashreel/formats/gltf/gltf_site.hpp"
#include "crashreel/formats/gltf/gltf_vehicles.hpp"
#include "crashreel/formats/pictures/content_digest.hpp"
#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/terrain/aerial_extent.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_gltf_poses = 2'000'000;
// Floats step by a millimetre at this distance from the origin.
constexpr double float_millimetre_range = 8192;

void refuse_too_many_poses(const Scene& scene, std::span<const double> times) {
  std::size_t poses = 0;
  for (const Vehicle& vehicle : scene.vehicles) {
    const auto [first, end] = frames_of(vehicle, times);
    poses += end - first;
  }
  if (poses <= most_gltf_poses) return;
  throw Error(fmt::format("the glTF file would hold {} poses of vehicles, and the limit is {}",
                          poses, most_gltf_poses),
              "Lower --fps, or choose a part with --from and --to.");
}

Box3 extent_of_motion(const Scene& scene, std::span<const double> times) {
  Box3 extent;
  for (const Vehicle& vehicle : scene.vehicles) {
    const auto [first, end] = frames_of(vehicle, times);
    for (const double time : times.subspan(first, end - first)) {
      if (const auto pose = vehicle.motion.at(time)) extent.extend(pose->position);
    }
  }
  return extent;
}

Box3 extent_of_site(const Site& site) {
  Box3 extent = site.ground.bounds().merged(site.road_bounds);
  const auto add = [&](const Vec2& place) {
    extent.extend(at_height(place, site.ground.height(place)));
  };
  const auto add_drawn = [&](std::span<const Decal> decals, std::span<const Polyline> lines) {
    for (const Decal& decal : decals) std::ranges::for_each(decal.polygon.outline, add);
    for (const Polyline& line : lines) {
      for (const Vec3& point : line.points) extent.extend(point);
    }
  };
  add_drawn(paint_or_grid(site), site.polylines);
  for (const LatePaint& paint : site.late_paint) add_drawn(paint.decals, paint.polylines);
  for (const SiteObject& object : site.objects) extent.extend(object.bounds);
  for (const auto& cloud : site.clouds) extent.extend(cloud->bounds());
  if (site.aerial) {
    add(extent_of(*site.aerial).min());
    add(extent_of(*site.aerial).max());
  }
  return extent;
}

/// Zero if that is near enough, so that a local scene keeps its numbers. Otherwise a round place.
Vec3 origin_for(const Box3& subject) {
  if (subject.center().norm() < 1000) return Vec3::Zero();
  return (subject.center() / 10).array().round() * 10;
}

/// From a node's axes, in our convention, to the world's. glTF points a camera or a light along its
/// -z with its y up, which are our +y and +z.
Transform camera_to_world(const View& view) {
  const Mat3 to_camera = Projection(view).rotation;
  Mat3 axes;
  axes << to_camera.row(0).transpose(), to_camera.row(2).transpose(), -to_camera.row(1).transpose();
  return placement(view.at, axes);
}

tinygltf::Camera gltf_lens(const View& view, double reach) {
  const double aspect = static_cast<double>(view.size.width) / view.size.height;
  tinygltf::Camera camera;
  camera.type = view.orthographic_width ? "orthographic" : "perspective";
  camera.orthographic.xmag = view.orthographic_width.value_or(0) / 2;
  camera.orthographic.ymag = camera.orthographic.xmag / aspect;
  camera.perspective.aspectRatio = aspect;
  camera.perspective.yfov = 2 * std::atan(18 / view.focal_mm / aspect);
  // Further than our own, since paint needs all the precision that a viewer's depths have.
  camera.orthographic.znear = camera.perspective.znear = 0.3;
  camera.orthographic.zfar = camera.perspective.zfar = reach;
  return camera;
}

// glTF cannot animate a lens, so a camera that zooms keeps its widest.
void add_camera(GltfContext& context, const Camera& camera, Notes& notes) {
  GltfTrack track;
  std::optional<View> widest;
  std::vector<double> lenses;
  double reach = 0;
  const auto breadth = [](const View& view) {
    return view.orthographic_width.value_or(1 / view.focal_mm);
  };
  for (std::size_t frame = 0; frame < context.frames.size(); ++frame) {
    const View view = camera.view_at(context.frames.times[frame]);
    track.add(frame, context.from_world() * camera_to_world(view));
    lenses.push_back(view.orthographic_width.value_or(view.focal_mm));
    if (!widest || breadth(view) > breadth(*widest)) widest = view;
    reach = std::max(reach, (view.at - context.extent.center()).norm());
  }
  const int node = context.file.add_node(camera.name + " camera", no_gltf_node);
  track.write(context.file, node, context.frames);
  std::vector<tinygltf::Camera>& all = context.file.model().cameras;
  context.file.node(node).camera = static_cast<int>(all.size());
  all.push_back(gltf_lens(*widest, reach + context.extent.diagonal().norm() + 100));
  all.back().name = json_safe(camera.name);
  if (const auto [least, most] = std::ranges::minmax(lenses); most > 1.001 * least) {
    all.back().extras = tinygltf::Value(tinygltf::Value::Object{
        {widest->orthographic_width ? "width" : "focal", gltf_numbers(lenses)}});
    notes.push_back(fmt::format(
        "glTF cannot hold a zoom, so the camera {} keeps its widest lens throughout", camera.name));
  }
}

// Programs disagree on the units of a glTF light, so this gives only the direction.
void add_sun(GltfContext& context) {
  const Vec3 sun = context.scene.site->light.sun.cast<double>();
  const View along_rays{.azimuth = std::atan2(-sun.y(), -sun.x()),
                        .elevation = -std::atan2(sun.z(), in_plan(sun).norm())};
  context.file.place(context.file.add_node("sun direction", no_gltf_node),
                     camera_to_world(along_rays));
}

void describe(GltfContext& context, const GltfRequest& request) {
  using tinygltf::Value;
  tinygltf::Model& model = context.file.model();
  model.asset.generator = request.generator;
  model.asset.extras = Value(Value::Object{{"provenance", Value(request.provenance)}});
  if (const auto& roads = request.scene.site->roads) {
    model.asset.copyright = json_safe(fmt::format("{}", fmt::join(roads->credits, "; ")));
  }
  Value::Object extras{{"origin", gltf_numbers(context.origin)},
                       {"fps", Value(request.fps)},
                       {"times", gltf_numbers(request.times)}};
  Value::Array notices;
  for (const std::string& words : request.notices) notices.emplace_back(json_safe(words));
  if (!notices.empty()) extras["notices"] = Value(std::move(notices));
  model.scenes[0].name = json_safe(request.scene.title);
  model.scenes[0].extras = Value(std::move(extras));
}

}  // namespace

std::string encode_glb(const GltfRequest& request, Notes& notes) {
  const Scene& scene = request.scene;
  refuse_too_many_poses(scene, request.times);
  const Box3 motion = extent_of_motion(scene, request.times);
  Box3 extent = motion.merged(extent_of_site(*scene.site));
  if (extent.isEmpty()) extent.extend(Vec3::Zero());
  const GltfFrames frames{request.times, request.fps};
  GltfContext context{scene, frames, extent, origin_for(motion.isEmpty() ? extent : motion)};
  if (!motion.isEmpty() && motion.sizes().maxCoeff() > 2 * float_millimetre_range) {
    notes.emplace_back(
        "the run is over 16 km across, so glTF's floats hold its ends to worse than a millimetre");
  }

  for (std::size_t index = 0; index < scene.vehicles.size(); ++index) {
    add_vehicle_nodes(context, index);
    if (request.progress) {
      request.progress((index + 1) * frames.size() / (scene.vehicles.size() + 1), frames.size());
    }
  }
  add_site_nodes(context, notes);
  for (const Camera& camera : request.cameras) add_camera(context, camera, notes);
  if (scene.site->light.sun_given) add_sun(context);
  describe(context, request);
  if (request.progress) request.progress(frames.size(), frames.size());
  return with_content_digest(context.file.bytes());
}

}  // namespace crashreel
