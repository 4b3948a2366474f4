#include "crashreel/jobs/sweeps/measures.hpp"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "crashreel/jobs/sweeps/user_measure.hpp"
#include "crashreel/renderer/figures/history.hpp"
#include "crashreel/scenes/events/arrival.hpp"
#include "crashreel/scenes/events/barrier_results.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/events/impact_speed.hpp"
#include "crashreel/scenes/events/occupant_risk.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

std::string time_column(EventKind kind) {
  std::string name(name_of(kind));
  std::ranges::replace(name, '-', '_');
  return name + "_time";
}

void add_first_impact(const Scene& scene, const Event& impact, Measures& measures) {
  measures["impact_object"] = impact.object;
  measures["impact_time"] = impact.time;
  if (impact.speed) measures["impact_speed"] = *impact.speed;
  if (impact_speed_is_uncertain(scene, impact))
    measures[uncertainty_column("impact_speed")] = "yes";
  if (impact.angle_uncertain) measures[uncertainty_column("impact_angle")] = "yes";
  if (impact.angle) measures["impact_angle"] = degrees(*impact.angle);
  if (impact.exit_speed) measures["exit_speed"] = *impact.exit_speed;
  if (impact.exit_angle) measures["exit_angle"] = degrees(*impact.exit_angle);
}

void add_risk(const OccupantRisk& risk, Measures& measures) {
  measures.insert({{"delta_v", risk.delta_v},
                   {"oiv_x", risk.oiv_x},
                   {"oiv_y", risk.oiv_y},
                   {"thiv", risk.thiv},
                   {"asi", risk.asi}});
  if (risk.ora_x) measures["ora_x"] = *risk.ora_x / gravity;
  if (risk.ora_y) measures["ora_y"] = *risk.ora_y / gravity;
}

void add_deflections(const BarrierResult& result, Measures& measures) {
  if (result.barrier->barrier == nullptr) return;
  measures.insert({{"dynamic_deflection", result.dynamic_deflection},
                   {"permanent_deflection", result.permanent_deflection},
                   {"working_width", result.working_width}});
}

/// Of the first what-if copy, to whatever it comes nearest.
void add_closest(const Scene& scene, std::span<const Event> events, Measures& measures) {
  const Event* nearest = nullptr;
  const auto rank = [](const Event& event) { return std::pair(event.vehicle, event.distance); };
  for (const Event& event : events) {
    if (event.kind != EventKind::closest || !original_of(scene, event.vehicle)) continue;
    if (nearest == nullptr || rank(event) < rank(*nearest)) nearest = &event;
  }
  if (nearest == nullptr || !nearest->distance) return;
  measures["closest_distance"] = *nearest->distance;
  measures["closest_object"] = nearest->object;
}

}  // namespace

Measures measure(const Scene& scene) {
  if (scene.vehicles.empty() || scene.vehicles.front().motion.times().size() < 2) return {};
  const RunFacts facts = facts_of(history_of(scene.vehicles.front().motion));
  Measures measures{{"peak_roll", std::abs(degrees(facts.roll.value))},
                    {"peak_pitch", std::abs(degrees(facts.pitch.value))},
                    {"peak_yaw", std::abs(degrees(facts.yaw.value))},
                    {"initial_speed", facts.initial_speed},
                    {"final_speed", facts.final_speed},
                    {"distance", facts.distance}};
  // Roll and pitch that were inferred from the ground are not results of the run.
  const auto recorded = scene.vehicles.front().motion.angles_recorded();
  if (!recorded[0]) measures.erase("peak_roll");
  if (!recorded[1]) measures.erase("peak_pitch");
  const std::vector<Event> events = find_events(scene);
  add_closest(scene, events, measures);
  for (const Event& event : events) {
    if (event.vehicle != 0) continue;
    const bool first_of_kind = measures.emplace(time_column(event.kind), event.time).second;
    if (first_of_kind && event.state) measures["stop_line_state"] = name_of(*event.state);
    if (first_of_kind && event.since) measures["stop_line_since"] = *event.since;
  }
  if (const Event* impact = first_impact(events, 0)) {
    add_first_impact(scene, *impact, measures);
    if (const auto result = barrier_result_of(scene, events, *impact)) {
      add_deflections(*result, measures);
    }
  }
  if (const auto risk = occupant_risk(scene, 0, events)) add_risk(*risk, measures);
  return measures;
}

void add_user_measures(const Deck& deck, const std::vector<std::string>& texts,
                       Measures& measures) {
  for (const std::string& text : texts) {
    const auto result = UserMeasure(text).of(deck);
    if (!result) continue;
    measures[text] = result->value;
    measures[unit_key(text)] = result->unit;
  }
}

std::string unit_key(const std::string& text) { return "unit of " + text; }

std::vector<ResultColumn> occasional_columns() {
  return {{uncertainty_column("impact_speed"), ""},
          {uncertainty_column("impact_angle"), ""},
          {"delta_v", "m/s"},
          {"oiv_x", "m/s"},
          {"oiv_y", "m/s"},
          {"ora_x", "g"},
          {"ora_y", "g"},
          {"thiv", "m/s"},
          {"asi", ""},
          {"dynamic_deflection", "m"},
          {"permanent_deflection", "m"},
          {"working_width", "m"},
          {"closest_distance", "m"},
          {"closest_object", ""}};
}

std::vector<ResultColumn> measure_columns() {
  std::vector<ResultColumn> columns{{"peak_roll", "deg"},    {"peak_pitch", "deg"},
                                    {"peak_yaw", "deg"},     {"impact_speed", "m/s"},
                                    {"impact_angle", "deg"}, {"exit_speed", "m/s"},
                                    {"exit_angle", "deg"},   {"initial_speed", "m/s"},
                                    {"final_speed", "m/s"},  {"distance", "m"}};
  using enum EventKind;
  for (const EventKind kind : {collision, rollover, airborne, landing, body_contact, zone_entry,
                               zone_exit, sighted, rest, hidden, crossing, close_pass}) {
    columns.push_back({time_column(kind), "s"});
  }
  columns.push_back({"impact_time", "s"});
  columns.push_back({"impact_object", ""});
  columns.push_back({time_column(stop_line), "s"});
  columns.push_back({"stop_line_state", ""});
  columns.push_back({"stop_line_since", "s"});
  return columns;
}

}  // namespace crashreel
