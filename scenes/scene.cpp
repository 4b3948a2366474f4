#include "crashreel/scenes/scene.hpp"

#include <algorithm>
#include <iterator>
#include <utility>

#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/roadside/signal_heads.hpp"
#include "crashreel/scenes/traces/traces.hpp"
#include "crashreel/scenes/vehicles/placing.hpp"
#include "crashreel/scenes/vehicles/shape.hpp"

namespace crashreel {
namespace {

void add_site_state(const Site& site, double time, Moment& moment) {
  for (const SiteObject& object : site.objects) {
    if (!object.state) continue;
    for (Placed& part : object.changing_parts(time)) {
      part.of_site = true;
      moment.meshes.push_back(std::move(part));
    }
  }
  for (const Signal& signal : site.signals) add_signal_lamps(signal, time, moment);
  for (const LatePaint& paint : site.late_paint) {
    if (time < paint.appears.seconds) continue;
    std::ranges::copy(paint.decals, std::back_inserter(moment.decals));
    std::ranges::copy(paint.polylines, std::back_inserter(moment.polylines));
  }
}

}  // namespace

double Scene::start() const {
  double first = vehicles.empty() ? 0 : vehicles.front().motion.start();
  for (const Vehicle& vehicle : vehicles) first = std::min(first, vehicle.motion.start());
  return first;
}

double Scene::end() const {
  double last = start();
  for (const Vehicle& vehicle : vehicles) last = std::max(last, vehicle.motion.end());
  return last;
}

void prepare_scene(Scene& scene) {
  shape_vehicles(scene.vehicles);
  scene.traces = find_traces(scene);
}

Moment moment_at(const Scene& scene, double time) {
  Moment moment;
  const bool dusk = daylight_of(scene.site->light).lamps_lit;
  for (std::size_t i = 0; i < scene.vehicles.size(); ++i) {
    place_vehicle(scene, static_cast<int>(i), time, dusk, moment);
  }
  add_site_state(*scene.site, time, moment);
  if (scene.traces) add_traces(*scene.traces, time, moment);
  return moment;
}

}  // namespace crashreel
