#include "crashreel/renderer/compositor/notices.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>

#include "crashreel/renderer/embedding.hpp"
#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"
#include "crashreel/scenes/events/impact_speed.hpp"
#include "crashreel/scenes/geometry/mesh_colors.hpp"
#include "crashreel/scenes/light/beam.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/light/sun.hpp"
#include "crashreel/scenes/motion/path_run.hpp"
#include "crashreel/scenes/roads/road_model.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"
#include "crashreel/scenes/traces/traces.hpp"
#include "crashreel/scenes/vehicles/cabs/cab.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"
#include "crashreel/scenes/vehicles/lamps.hpp"

namespace crashreel {
namespace {

/// What one picture shows.
struct Pictured {
  const Scene& scene;
  double time = 0;
  SegmentTest in_view{};
  bool ground_paint_hidden = false;
  bool shaded = true;
  std::optional<Vec3> eye{};  ///< Empty for the whole scene up to that time.
  bool in_cab = false;
  bool orthographic = false;
};

template <int Spacing>
bool shows_grid(const Pictured& shown) {
  return shown.shaded && shown.scene.site->grid_spacing == Spacing;
}

// The wash is the only paint of the pad that has no grid.
bool shows_unsurveyed_land(const Pictured& shown) {
  const Site& site = *shown.scene.site;
  if (!shown.shaded || !site.ground_shown || site.pad.empty() || site.grid_spacing > 0)
    return false;
  if (shown.eye && !site.ground.at(in_plan(*shown.eye)).surveyed) return true;
  const auto rim_in_view = [&](const Ring& ring) {
    const auto on_ground = [&](const Vec2& place) {
      return at_height(place, site.ground.height(place));
    };
    Vec3 last = on_ground(ring.back());
    return std::ranges::any_of(ring, [&](const Vec2& place) {
      const Vec3 from = std::exchange(last, on_ground(place));
      return shown.in_view(from, last);
    });
  };
  return std::ranges::any_of(site.pad, [&](const Decal& wash) {
    return std::ranges::any_of(wash.polygon.holes, rim_in_view) ||
           rim_in_view(wash.polygon.outline);
  });
}

bool shows_tyre_marks(const Pictured& shown) {
  return shown.scene.traces && !shown.ground_paint_hidden &&
         any_tyre_mark(*shown.scene.traces, shown.time, shown.in_view);
}

bool shows_bridge(const Pictured& shown) {
  const RoadSurface* decks = shown.scene.site->ground.decks();
  return decks != nullptr && std::ranges::any_of(decks->cells(), [&](const RoadCell& cell) {
           return shown.in_view(cell.corners[0], cell.corners[2]);
         });
}

bool is_in_frame(const Vehicle& vehicle, const Pictured& shown) {
  const auto pose = vehicle.motion.at(shown.time);
  return pose && shown.in_view(pose->to_world() * Vec3(vehicle.dimensions.rear(), 0, 0),
                               pose->to_world() * Vec3(vehicle.dimensions.front(), 0, 0));
}

bool shows_crush(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.vehicles, [&](const Vehicle& vehicle) {
    const auto begun = [&](const Crush& crush) { return crush.start < shown.time; };
    return std::ranges::any_of(vehicle.crush, begun) && is_in_frame(vehicle, shown);
  });
}

bool shows_debris(const Pictured& shown) {
  return shown.scene.traces && any_debris(*shown.scene.traces, shown.time, shown.in_view);
}

bool shows_windows(const Pictured& shown) {
  const auto is_window_in_view = [&](const Placed& part) {
    const Box3& wall = part.mesh->bounds;
    return part.overlaid && shown.in_view(part.to_world * wall.min(), part.to_world * wall.max());
  };
  return std::ranges::any_of(shown.scene.site->objects, [&](const SiteObject& object) {
    return object.kind == ObjectKind::solid &&
           (std::ranges::any_of(object.parts, is_window_in_view) ||
            std::ranges::any_of(object.changing_parts(shown.time), is_window_in_view));
  });
}

bool lacks_texture(const Pictured& shown) {
  const auto of_vehicle = [](const Vehicle& vehicle) {
    return vehicle.model && has_missing_texture(*vehicle.model);
  };
  const auto of_object = [&](const SiteObject& object) {
    if (object.kind != ObjectKind::model) return false;
    const std::vector<Placed> later = object.changing_parts(shown.time);
    const std::vector<Placed>& parts = later.empty() ? object.parts : later;
    return !parts.empty() && has_missing_texture(*parts[0].mesh);
  };
  return shown.shaded && (std::ranges::any_of(shown.scene.vehicles, of_vehicle) ||
                          std::ranges::any_of(shown.scene.site->objects, of_object));
}

bool shows_deflected_barrier(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.site->objects, [&](const SiteObject& object) {
    const BarrierModel* model = object.barrier.get();
    if (model == nullptr || shown.time <= model->times.front()) return false;
    const Box3& bounds = object.bounds;
    return std::ranges::any_of(model->stations, [&](double station) {
      if (model->displacement(station, shown.time).norm() < 0.01) return false;
      const Vec2 place = model->place(station, shown.time);
      return shown.in_view(at_height(place, bounds.min().z()), at_height(place, bounds.max().z()));
    });
  });
}

bool shows_unknown_signal(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.site->signals, [&](const Signal& signal) {
    return phase_at(signal, shown.time).state.aspect == Aspect::unknown &&
           shown.in_view(signal.head * Vec3(0, 0, -0.5), signal.head * Vec3(0, 0, 0.5));
  });
}

bool shows_integrated_motion(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.vehicles,
                             [](const Vehicle& vehicle) { return vehicle.motion.integrated(); });
}

template <bool (*is_meant)(const Vehicle&)>
bool shows_vehicle(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.vehicles, [&](const Vehicle& vehicle) {
    if (!is_meant(vehicle) || vehicle.motion.start() > shown.time) return false;
    return !shown.eye || is_in_frame(vehicle, shown);
  });
}

bool is_in_any_cab(const Scene& scene, double time, const Vec3& eye) {
  return std::ranges::any_of(scene.vehicles, [&](const Vehicle& vehicle) {
    const auto pose = has_cab(vehicle) ? vehicle.motion.at(time) : std::nullopt;
    return pose && is_in_cab(vehicle.dimensions, pose->to_world().inverse() * eye);
  });
}

bool shows_cab(const Pictured& shown) { return shown.in_cab; }

bool is_derived_trailer(const Vehicle& vehicle) { return vehicle.hitch && vehicle.hitch->derived; }
bool is_on_foot(const Vehicle& vehicle) { return !has_wheels(vehicle.dimensions.type); }
bool has_derived_lean(const Vehicle& vehicle) {
  return is_two_wheeler(vehicle.dimensions.type) && !vehicle.motion.angles_recorded()[0];
}

bool any_depends_on_ground(std::span<const Event> events) {
  return std::ranges::any_of(events, [](const Event& event) {
    return event.kind == EventKind::airborne || event.kind == EventKind::landing ||
           event.kind == EventKind::body_contact;
  });
}

template <class Test>
bool any_path_run(const Pictured& shown, Test test) {
  return std::ranges::any_of(shown.scene.vehicles, [&](const Vehicle& vehicle) {
    return vehicle.motion.path_run() != nullptr && test(*vehicle.motion.path_run());
  });
}

bool shows_path_motion(const Pictured& shown) {
  return any_path_run(shown, [](const PathRun& run) { return !run.retiming; });
}

bool shows_run_out(const Pictured& shown) {
  return any_path_run(
      shown, [&](const PathRun& run) { return run.runs_out && shown.time > run.arrival + 1e-6; });
}

bool shows_what_if(const Pictured& shown) {
  return any_path_run(shown, [](const PathRun& run) { return run.retiming.has_value(); });
}

bool shows_dim_light(const Pictured& shown) {
  return shown.shaded && daylight_of(shown.scene.site->light).dim;
}

bool leaves_out_fog(const Pictured& shown) {
  return shown.shaded && shown.orthographic && shown.scene.site->light.visibility;
}

bool shows_assumed_beams(const Pictured& shown) {
  if (!shows_dim_light(shown)) return false;
  const Scene& scene = shown.scene;
  const bool dusk = daylight_of(scene.site->light).lamps_lit;
  return std::ranges::any_of(scene.site->lamps, is_assumed) ||
         std::ranges::any_of(scene.vehicles, [&](const Vehicle& vehicle) {
           return !vehicle.beam && has_wheels(vehicle.dimensions.type) &&
                  !is_towed(vehicle.dimensions.type) &&
                  headlamps_are_on(scene, vehicle, shown.time, dusk);
         });
}

// What the user gave of the light, so that a reader can check it.
std::vector<std::string> light_words(const Light& light) {
  std::vector<std::string> words;
  if (light.sun_given) {
    const SunPosition sun = sun_position(light);
    if (!light.when.empty()) words.push_back("light of " + light.when);
    words.push_back(fmt::format(
        "sun at bearing {}°, {:.1f}° {} the horizon", std::lround(degrees(sun.bearing)) % 360,
        std::abs(degrees(sun.elevation)), sun.elevation < 0 ? "below" : "above"));
  }
  return words;
}

template <CloudColoring Coloring>
bool shows_scan_colored(const Pictured& shown) {
  return shown.shaded && std::ranges::any_of(shown.scene.site->clouds, [](const auto& cloud) {
           return cloud->facts().coloring == Coloring;
         });
}

template <auto Fact>
bool has_scan_with(const Pictured& shown) {
  return std::ranges::any_of(shown.scene.site->clouds, [](const auto& cloud) {
    return static_cast<bool>(cloud->facts().*Fact);
  });
}

bool whatever_the_events(std::span<const Event> /*events*/) { return true; }

struct NoticeRule {
  const char* words = "";
  bool (*applies)(const Pictured&) = nullptr;
  /// Whether it also qualifies a figure's numbers and events. Null if it concerns only the look.
  bool (*affects_numbers)(std::span<const Event>) = nullptr;
};

/// In the order in which they are printed.
constexpr std::array notice_rules{
    NoticeRule{"ground inferred",
               [](const Pictured& shown) { return shown.scene.site->ground_inferred; },
               any_depends_on_ground},
    NoticeRule{"ground filtered from the scan",
               [](const Pictured& shown) { return shown.scene.site->ground_filtered; },
               whatever_the_events},
    NoticeRule{"points removed from the scan, and ground filled in",
               has_scan_with<&CloudFacts::removed>, whatever_the_events},
    NoticeRule{"some of the scan's classes left out", has_scan_with<&CloudFacts::classes_left_out>,
               whatever_the_events},
    NoticeRule{"scan shaded by intensity", shows_scan_colored<CloudColoring::intensity>},
    NoticeRule{"scan coloured by height", shows_scan_colored<CloudColoring::height>},
    NoticeRule{"heights corrected for drift",
               [](const Pictured& shown) { return shown.scene.heights_adjusted; },
               whatever_the_events},
    NoticeRule{"motion integrated: drift grows with time", shows_integrated_motion,
               whatever_the_events},
    NoticeRule{"motion derived from a path and speeds", shows_path_motion, whatever_the_events},
    NoticeRule{"motion after impact illustrative", shows_run_out, whatever_the_events},
    NoticeRule{"ghosts are what-ifs, which did not happen", shows_what_if, whatever_the_events},
    NoticeRule{"trailer motion derived", shows_vehicle<is_derived_trailer>, whatever_the_events},
    NoticeRule{"exposure illustrative: no measure of what a person could see", shows_dim_light},
    NoticeRule{"fog left out of this view", leaves_out_fog},
    NoticeRule{"lamps' beams assumed", shows_assumed_beams},
    NoticeRule{"cab and mirrors generic", shows_cab},
    NoticeRule{"lean derived", shows_vehicle<has_derived_lean>},
    NoticeRule{"posture illustrative", shows_vehicle<is_on_foot>},
    NoticeRule{tyre_marks_words, shows_tyre_marks},
    NoticeRule{"grey signals: state unknown", shows_unknown_signal},
    NoticeRule{"greyed land not surveyed", shows_unsurveyed_land},
    NoticeRule{"5 m grid", shows_grid<5>},
    NoticeRule{"25 m grid", shows_grid<25>},
    NoticeRule{"125 m grid", shows_grid<125>},
    NoticeRule{"625 m grid", shows_grid<625>},
    NoticeRule{"bridge structure illustrative", shows_bridge},
    NoticeRule{"a model's texture is missing", lacks_texture},
    NoticeRule{"windows illustrative", shows_windows},
    NoticeRule{"barrier follows its nodes: posts illustrative", shows_deflected_barrier},
    NoticeRule{"crush folds illustrative", shows_crush},
    NoticeRule{"debris illustrative", shows_debris}};

constexpr std::size_t impact_row = notice_rules.size();
constexpr std::size_t light_row = impact_row + 2;
constexpr std::size_t embedding_row = light_row + 2;
constexpr std::size_t credits_row = embedding_row + 1;

Notices notices_for(const Pictured& shown) {
  Notices notices;
  for (std::size_t row = 0; row < notice_rules.size(); ++row) {
    if (notice_rules[row].applies(shown)) notices.emplace(row, notice_rules[row].words);
  }
  if (shown.shaded) {
    std::size_t row = light_row;
    for (const std::string& words : light_words(shown.scene.site->light)) {
      notices.emplace(row++, words);
    }
  }
  if (const auto& roads = shown.scene.site->roads) {
    for (std::size_t i = 0; i < roads->credits.size(); ++i) {
      notices.emplace(credits_row + i, roads->credits[i]);
    }
  }
  return notices;
}

}  // namespace

Notices notices_of(const Scene& scene, double time, Style style) {
  return notices_for({.scene = scene,
                      .time = time,
                      .in_view = [](const Vec3&, const Vec3&) { return true; },
                      .shaded = style == Style::shaded});
}

Notices notices_in_view(const Scene& scene, double time, const View& view, Style style) {
  const Projector projector(view);
  const Transform to_camera = projector.camera_from();
  // A cab's mirrors may show anything around it.
  const bool in_cab = is_in_any_cab(scene, time, view.at);
  const auto in_view = [&](const Vec3& from, const Vec3& to) {
    return in_cab || projector.in_view(Segment3{to_camera * from, to_camera * to}).has_value();
  };
  // In a shaded picture, tyre marks are paint on the ground and are hidden with it.
  return notices_for({scene, time, in_view, style == Style::shaded && !scene.site->ground_shown,
                      style == Style::shaded, view.at, in_cab, projector.orthographic});
}

Notices notices_of_numbers(const Scene& scene, std::span<const Event> events) {
  Notices notices = notices_of(scene, scene.end(), Style::hidden_line);
  std::erase_if(notices, [&](const auto& notice) {
    if (notice.first >= notice_rules.size()) return false;
    const auto affects = notice_rules.at(notice.first).affects_numbers;
    return affects == nullptr || !affects(events);
  });
  if (std::ranges::any_of(
          events, [&](const Event& event) { return impact_speed_is_uncertain(scene, event); })) {
    notices.merge(notices_of_uncertain_impact());
  }
  if (std::ranges::any_of(events, &Event::angle_uncertain))
    notices.emplace(impact_row + 1, "impact angle uncertain: rows too sparse or noisy");
  return notices;
}

Notices notices_of_uncertain_impact() {
  return {{impact_row, "impact speed uncertain: rows too sparse or noisy"}};
}

Notices notices_of_vectors(const Scene& scene, Style style) {
  if (!beyond_vectors(*scene.site, style)) return {};
  return {{embedding_row, "view embedded as pixels"}};
}

std::vector<std::string> words_for(const Notices& notices) {
  std::vector<std::string> words;
  for (const auto& notice : notices) words.push_back(notice.second);
  return words;
}

}  // namespace crashreel
