#include "crashreel/scenes/traces/traces.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <iterator>

#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/roads/surface.hpp"
#include "crashreel/scenes/roadside/extrusion.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"
#include "crashreel/scenes/traces/debris.hpp"
#include "crashreel/scenes/traces/tyre_marks.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"
#include "crashreel/scenes/vehicles/placing.hpp"

namespace crashreel {

struct Traces {
  struct OfVehicle {
    std::vector<LaidPath> marks{};
    std::vector<MarkShapes> whole_marks{};  ///< One for each of `marks`.
    double mark_width = 0;
    float mark_opacity = 0;
    std::vector<LaidPath> trails{};
    Color color{};
  };

  std::vector<OfVehicle> vehicles{};
  std::vector<Fragment> fragments{};
  Ground ground{};
};

namespace {

constexpr Color tyre_mark_color = rgb(0x141416);

Placed mark_on_deck(const Traces::OfVehicle& left, std::span<const Vec3> points,
                    std::span<const Vec2> path, const Ground& ground) {
  const auto lifted = [&](const Vec2& place, std::size_t i) -> Vec3 {
    const auto deck = ground.decks()->highest(place, points[i].z() + 0.5);
    return at_height(place, (deck ? deck->height : points[i].z()) + 0.02) - points[0];
  };
  const std::vector<Vec2> on_left = mitred_line(path, left.mark_width / 2);
  const std::vector<Vec2> on_right = mitred_line(path, -left.mark_width / 2);
  Mesh mesh;
  for (std::size_t i = 1; i < path.size(); ++i) {
    mesh.add_face({lifted(on_left[i - 1], i - 1), lifted(on_right[i - 1], i - 1),
                   lifted(on_right[i], i), lifted(on_left[i], i)},
                  {tyre_mark_color});
  }
  Placed placed = placed_at(std::move(mesh), points[0], radians(30));
  placed.opacity = left.mark_opacity;
  return placed;
}

MarkShapes mark_shapes(const Traces::OfVehicle& left, std::span<const Vec3> laid,
                       const Ground& ground) {
  std::vector<Vec3> points;
  std::vector<Vec2> path;
  for (const Vec3& point : laid) {
    if (!path.empty() && (in_plan(point) - path.back()).norm() <= 1e-3) continue;
    // Near bridges, short legs show where the mark runs onto a deck.
    const Vec3 from = points.empty() ? point : points.back();
    const double legs = ground.decks() == nullptr ? 1 : std::ceil((point - from).norm() / 0.5);
    for (int leg = 1; leg < legs; ++leg) {
      path.push_back(in_plan(points.emplace_back(from + (point - from) * (leg / legs))));
    }
    path.push_back(in_plan(points.emplace_back(point)));
  }
  const auto on_deck = [&](std::size_t i) {
    return ground.decks() != nullptr && surface_below(ground, points[i] + Vec3(0, 0, 0.5)).on_deck;
  };
  MarkShapes shapes;
  for (std::size_t first = 0, last = 0; first + 1 < path.size(); first = last) {
    const bool deck = on_deck(++last);
    while (last + 1 < path.size() && on_deck(last + 1) == deck) ++last;
    const auto stretch = std::span(path).subspan(first, last + 1 - first);
    if (deck) {
      shapes.meshes.push_back(
          mark_on_deck(left, std::span(points).subspan(first), stretch, ground));
      continue;
    }
    for (Polygon& polygon : strip(stretch, left.mark_width, Corners::mitred)) {
      shapes.decals.push_back(
          {std::move(polygon), tyre_mark_color, Layer::tyre_mark, left.mark_opacity});
    }
  }
  return shapes;
}

// A fine tape is thinned to 100 samples a second, and a sparse one has its curves filled in.
std::vector<LaidPath> find_trails(const Vehicle& vehicle) {
  std::vector<PathLayer> layers(1 + vehicle.motion.nearest(0).wheels.size());
  const auto sample = [&](double time) {
    const std::optional<Pose> pose = vehicle.motion.at(time);
    for (std::size_t i = 0; i < layers.size(); ++i) {
      if (!pose) {
        layers[i].lift(0);
      } else if (i == 0 ? vehicle.cg_trail : vehicle.wheel_trails) {
        layers[i].add(time, i == 0 ? pose->position : pose->wheels[i - 1].center);
      }
    }
  };
  double done = vehicle.motion.start();
  sample(done);
  for (const double time : vehicle.motion.times()) {
    if (time - done < 0.0099 && time != vehicle.motion.end()) continue;
    const int steps = static_cast<int>(std::clamp((time - done) / 0.02, 2.0, 16.0));
    for (int step = 1; step <= steps; ++step) {
      sample(std::lerp(done, time, static_cast<double>(step) / steps));
    }
    done = time;
  }
  std::vector<LaidPath> trails;
  for (PathLayer& layer : layers) {
    layer.lift(0);
    std::ranges::move(layer.paths, std::back_inserter(trails));
  }
  return trails;
}

Traces::OfVehicle traces_of(const Surfaces& surfaces, const Ground& ground,
                            const Vehicle& vehicle) {
  Traces::OfVehicle left{.mark_width = 0.85 * vehicle.dimensions.wheel_width,
                         .mark_opacity = 0.5F * (vehicle.ghost ? ghost_opacity : 1),
                         .color = vehicle.color};
  if (vehicle.tyre_marks && !is_person(vehicle.dimensions.type)) {
    left.marks = find_tyre_marks(surfaces, vehicle);
  }
  for (const LaidPath& mark : left.marks) {
    left.whole_marks.push_back(mark_shapes(left, mark.until(mark.end()), ground));
  }
  if (vehicle.cg_trail || vehicle.wheel_trails) left.trails = find_trails(vehicle);
  return left;
}

}  // namespace

std::shared_ptr<const Traces> find_traces(const Scene& scene) {
  auto traces = std::make_shared<Traces>();
  traces->ground = scene.site->ground;
  const Surfaces surfaces(*scene.site);
  traces->vehicles.resize(scene.vehicles.size());
  tbb::parallel_for(std::size_t{0}, scene.vehicles.size(), [&](std::size_t i) {
    traces->vehicles[i] = traces_of(surfaces, traces->ground, scene.vehicles[i]);
  });
  for (const Debris& debris : scene.debris) {
    std::ranges::move(throw_debris(scene, debris), std::back_inserter(traces->fragments));
  }
  return traces;
}

void add_traces(const Traces& traces, double time, Moment& moment) {
  for (const Traces::OfVehicle& left : traces.vehicles) {
    for (std::size_t i = 0; i < left.marks.size(); ++i) {
      const LaidPath& mark = left.marks[i];
      if (time <= mark.start()) continue;
      MarkShapes shapes = time < mark.end() ? mark_shapes(left, mark.until(time), traces.ground)
                                            : left.whole_marks[i];
      std::ranges::move(shapes.decals, std::back_inserter(moment.decals));
      std::ranges::move(shapes.meshes, std::back_inserter(moment.meshes));
    }
    for (const LaidPath& trail : left.trails) {
      if (time > trail.start()) moment.polylines.push_back({trail.until(time), left.color});
    }
  }
  add_debris(traces, time, moment.meshes);
}

void add_debris(const Traces& traces, double time, std::vector<Placed>& meshes) {
  for (const Fragment& fragment : traces.fragments) {
    if (time >= fragment.start) meshes.push_back({fragment.mesh, fragment.at(time)});
  }
}

MarkShapes tyre_marks_between(const Traces& traces, double from, double to) {
  MarkShapes all;
  for (const Traces::OfVehicle& left : traces.vehicles) {
    for (const LaidPath& mark : left.marks) {
      if (to <= mark.start() || from >= mark.end()) continue;
      MarkShapes shapes = mark_shapes(left, mark.between(from, to), traces.ground);
      std::ranges::move(shapes.decals, std::back_inserter(all.decals));
      std::ranges::move(shapes.meshes, std::back_inserter(all.meshes));
    }
  }
  return all;
}

bool any_tyre_mark(const Traces& traces, double time, const SegmentTest& test) {
  const auto passes = [&](const LaidPath& mark) {
    if (time <= mark.start()) return false;
    const std::vector<Vec3> points = mark.until(time);
    return std::ranges::adjacent_find(points, std::cref(test)) != points.end();
  };
  return std::ranges::any_of(traces.vehicles, [&](const Traces::OfVehicle& left) {
    return std::ranges::any_of(left.marks, passes);
  });
}

bool any_debris(const Traces& traces, double time, const SegmentTest& test) {
  return std::ranges::any_of(traces.fragments, [&](const Fragment& fragment) {
    if (time < fragment.start) return false;
    const Vec3 place = fragment.at(time).translation();
    return test(place, place);
  });
}

}  // namespace crashreel
