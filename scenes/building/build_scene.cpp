#include <fmt/core.h>

#include <algorithm>
#include <map>
#include <utility>

#include "crashreel/scenes/annotations/annotations.hpp"
#include "crashreel/scenes/building/combinations.hpp"
#include "crashreel/scenes/building/grounding.hpp"
#include "crashreel/scenes/building/path_tapes.hpp"
#include "crashreel/scenes/building/vehicle_colors.hpp"
#include "crashreel/scenes/events/arrival.hpp"
#include "crashreel/scenes/events/compared_runs.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/motion/integration.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"
#include "crashreel/scenes/spec.hpp"
#include "crashreel/scenes/vehicles/shape.hpp"

namespace crashreel {
namespace {

/// For each of the scene's vehicles, its tape and the number, from 1, of the spec that it is from.
struct VehicleTapes {
  std::vector<Tape> tapes{};
  std::vector<std::size_t> spec_numbers{};
};

/// Integrates the tapes of vehicles that have a start. Any other with no positions is only plotted.
void place_tapes(SceneSpec& spec, BuiltScene& built) {
  for (VehicleSpec& vehicle : spec.vehicles) {
    for (Tape& tape : vehicle.tapes) {
      if (vehicle.start) {
        built.notes.push_back(integrate_motion(tape, *vehicle.start, built.scene.site->ground));
      } else if (spec.for_plots && !vehicle.path && tape["x"].empty() && !vehicle.hitch &&
                 !vehicle.copy) {
        make_unplaced(tape);
        spec.compare = true;
      }
    }
  }
}

/// Adds named and coloured vehicles, and moves their tapes out of the specs.
VehicleTapes add_vehicles(Scene& scene, std::vector<VehicleSpec>& specs) {
  const std::vector<std::string> names = vehicle_names(specs);
  VehicleTapes taken;
  for (std::size_t index = 0; index < specs.size(); ++index) {
    VehicleSpec& spec = specs[index];
    if (spec.tapes.empty()) throw Error(spec.source, "a vehicle has no tape", "Give it one.");
    for (Tape& tape : spec.tapes) {
      if (!spec.hitch || !tape.time.empty()) check_tape(tape);
      if (scene.site->traffic == Traffic::left) tape.dimensions.driver = DriverSide::right;
      tape.dimensions.driver = spec.driver.value_or(tape.dimensions.driver);
      scene.vehicles.push_back({.name = names[taken.tapes.size()],
                                .dimensions = tape.dimensions,
                                .color = spec.color.value_or(Color{}),
                                .color_given = spec.color.has_value(),
                                .ghost = spec.ghost.value_or(false),
                                .tyre_marks = spec.tyre_marks,
                                .cg_trail = spec.cg_trail,
                                .wheel_trails = spec.wheel_trails,
                                .model = spec.model});
      scene.vehicles.back().arrows = spec.arrows;
      scene.vehicles.back().beam = spec.beam;
      scene.vehicles.back().headlamps = spec.headlamps;
      taken.tapes.push_back(std::move(tape));
      taken.spec_numbers.push_back(index + 1);
    }
  }
  assign_default_colors(scene.vehicles, taken.tapes);
  return taken;
}

/// Sorts the vehicles into alternative runs, and makes ghosts of all runs but the first.
void compare_runs(BuiltScene& built, const SceneSpec& spec,
                  const std::vector<std::size_t>& spec_numbers) {
  if (spec.compare == false) return;
  std::vector<Vehicle>& vehicles = built.scene.vehicles;
  const std::vector<std::size_t> runs =
      spec.compare ? spec_numbers : overlapping_runs(vehicles, spec_numbers);
  std::vector<std::string> later;
  for (std::size_t index = 0; index < runs.size(); ++index) {
    Vehicle& vehicle = vehicles[index];
    vehicle.run = runs[vehicle.combination == 0 ? index : vehicle.combination - 1];
    if (vehicle.run < 2) continue;
    later.push_back(vehicle.name);
    vehicle.ghost = spec.vehicles[spec_numbers[index] - 1].ghost.value_or(true);
  }
  if (spec.compare || later.empty()) return;
  built.notes.push_back(fmt::format(
      "{}{} compared as another run, since vehicles start inside each other; compare = false makes "
      "them meet",
      later.front(),
      later.size() == 1 ? " is" : fmt::format(" and {} more are each", later.size() - 1)));
}

/// Finds named times in a copy of the scene, so that none depends on what another has timed.
class EventClock {
 public:
  explicit EventClock(Scene scene) : scene_(std::move(scene)) {}

  double operator()(const TimeSpec& time) {
    if (time.event.empty()) return time.seconds;
    // Events need the undamaged shapes, which a scene that names no event can do without.
    if (!std::exchange(shaped_, true)) shape_vehicles(scene_.vehicles);
    const auto [found, is_new] = found_.try_emplace(time.event);
    if (is_new) found->second = resolve_time(scene_, time.event, time.source);
    return found->second;
  }

 private:
  Scene scene_;
  bool shaped_ = false;
  std::map<std::string, double> found_;
};

Crush timed_crush(const CrushSpec& spec, double scene_start, EventClock& seconds) {
  Crush crush{.side = spec.side, .span = spec.span, .depths = spec.depths, .source = spec.source};
  if (crush.span) std::ranges::sort(*crush.span);
  crush.start = crush.end = scene_start - 1;
  if (spec.start) {
    crush.start = seconds(*spec.start);
    crush.end = spec.end ? seconds(*spec.end) : crush.start + 0.1;
  } else if (spec.end) {
    throw Error(spec.source, "the crush has an end but no start", "Give both times.");
  }
  if (crush.end < crush.start) {
    throw Error(spec.end->source.file.empty() ? spec.source : spec.end->source,
                "the time of a crush must be [start, end]", "Put the earlier time first.");
  }
  return crush;
}

template <class AnySite, class Visit>
void for_each_site_time(AnySite& site, Visit visit) {
  for (auto& object : site.objects) {
    if (object.state) visit(object.state->start);
  }
  for (auto& paint : site.late_paint) visit(paint.appears);
  for (auto& signal : site.signals) {
    for (auto& change : signal.changes) visit(change.time);
    if (signal.appears) visit(*signal.appears);
  }
}

/// A site that names no event stays shared with other scenes.
void time_site(Scene& scene, EventClock& seconds) {
  bool names_event = false;
  for_each_site_time(*scene.site,
                     [&](const TimeSpec& time) { names_event |= !time.event.empty(); });
  if (!names_event) return;
  auto site = std::make_shared<Site>(*scene.site);
  for_each_site_time(*site, [&](TimeSpec& time) { time = seconds(time); });
  for (const Signal& signal : site->signals) check_timing(signal);
  scene.site = site;
}

void add_timed_things(Scene& scene, const SceneSpec& spec,
                      const std::vector<std::size_t>& spec_numbers) {
  EventClock seconds(scene);
  const double start = scene.start();
  for (std::size_t index = 0; index < spec_numbers.size(); ++index) {
    for (const CrushSpec& crush : spec.vehicles[spec_numbers[index] - 1].crush) {
      scene.vehicles[index].crush.push_back(timed_crush(crush, start, seconds));
    }
  }
  for (const DebrisSpec& debris : spec.debris) {
    if (debris.vehicle >= scene.vehicles.size()) {
      throw Error(debris.source, "there is no vehicle to throw debris", "Name a tape.");
    }
    scene.debris.push_back({debris.vehicle, seconds(debris.time), debris.count, debris.spread,
                            debris.seed, debris.source});
  }
  time_site(scene, seconds);
}

}  // namespace

std::vector<std::string> vehicle_names(std::span<const VehicleSpec> vehicles) {
  std::vector<std::string> names;
  std::map<std::string, int> uses_of_name;
  for (const VehicleSpec& spec : vehicles) {
    for (const Tape& tape : spec.tapes) {
      const std::string own = tape.name.empty() ? "vehicle" : tape.name;
      std::string name = spec.name.empty()        ? own
                         : spec.tapes.size() == 1 ? spec.name
                                                  : spec.name + " " + own;
      if (const int uses = ++uses_of_name[name]; uses > 1) {
        if (!spec.name.empty()) {
          throw Error(spec.source, fmt::format("two vehicles are named \"{}\"", name),
                      "Give each its own name.");
        }
        name += fmt::format(" ({})", uses);
      }
      names.push_back(std::move(name));
    }
  }
  return names;
}

BuiltScene build_scene(SceneSpec spec) {
  if (auto* site = std::get_if<SiteSpec>(&spec.site)) spec.site = prepare_site(std::move(*site));
  const PreparedSite& site = std::get<PreparedSite>(spec.site);
  BuiltScene built{.scene = {.title = spec.title, .site = site.site}, .notes = site.notes};

  place_tapes(spec, built);
  add_path_tapes(spec, built.notes);
  auto [tapes, spec_numbers] = add_vehicles(built.scene, spec.vehicles);
  if (!tapes.empty()) {
    const auto trailers = join_combinations(built.scene, spec.vehicles, spec_numbers, tapes);
    if (!std::ranges::all_of(tapes, &Tape::unplaced)) fit_ground(built, site, tapes);
    add_motion(built, std::move(tapes));
    tow_trailers(built, trailers);
    compare_runs(built, spec, spec_numbers);
  }
  add_timed_things(built.scene, spec, spec_numbers);
  prepare_scene(built.scene);  // Shapes, then traces.
  spec.labels.insert(spec.labels.begin(), site.labels.begin(), site.labels.end());
  annotate(built.scene, spec.labels, spec.dimensions);
  for (std::string& note : arrival_notes(built.scene)) built.notes.push_back(std::move(note));
  return built;
}

}  // namespace crashreel
