#include "crashreel/jobs/inspection.hpp"

#include <fmt/core.h>

#include <cmath>
#include <nlohmann/json.hpp>

#include "crashreel/jobs/render.hpp"
#include "crashreel/scenes/events/barrier_results.hpp"
#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/events/impact_speed.hpp"
#include "crashreel/scenes/events/occupant_risk.hpp"
#include "crashreel/scenes/light/daylight.hpp"
#include "crashreel/scenes/light/illuminance.hpp"
#include "crashreel/scenes/light/sun.hpp"
#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

using Json = nlohmann::ordered_json;

/// Adding zero turns -0 into 0.
Json triple(const Vec3& vector) { return {vector.x() + 0.0, vector.y() + 0.0, vector.z() + 0.0}; }

Json vehicle_facts(const Vehicle& vehicle, const Site& site, double time) {
  Json facts{{"name", vehicle.name},
             {"type", name_of(vehicle.dimensions.type)},
             {"rows", vehicle.motion.times().size()},
             {"start", vehicle.motion.start()},
             {"end", vehicle.motion.end()}};
  const std::optional<Pose> pose = vehicle.motion.at(time);
  if (!pose) return facts;

  facts["position"] = triple(pose->position);
  for (int row = 0; row < 3; ++row) facts["rotation"].push_back(triple(pose->rotation.row(row)));
  const Vec3 angles = roll_pitch_yaw(pose->rotation);
  facts["roll"] = degrees(angles.x());
  facts["pitch"] = degrees(angles.y());
  facts["yaw"] = degrees(angles.z());
  facts["speed"] = pose->velocity.norm();
  facts["velocity"] = triple(pose->velocity);
  Json::object_t channels;  // Appended to, since a look-up there is slow for a wide file.
  for (const ChannelInfo& channel : vehicle.motion.channels()) {
    const std::optional<double> value = vehicle.motion.value(channel.name, time);
    channels.emplace_back(channel.name, value ? Json(*value + 0.0) : Json());
  }
  facts["channels"] = std::move(channels);
  const PerWheel<double> clearances = wheel_clearances(site, vehicle.dimensions, *pose, time);
  facts["wheels"] = Json::object();
  for (std::size_t wheel = 0; wheel < clearances.size(); ++wheel) {
    facts["wheels"][wheel_name(*pose, wheel)] = {
        {"center", triple(pose->wheels[wheel].center)},
        {"axis", triple(pose->wheels[wheel].rotation.col(1))},
        {"clearance", clearances[wheel]}};
  }
  return facts;
}

Json camera_facts(const Deck& deck, double time, Notes& notes) {
  const CameraSpec& spec = deck.cameras.front();
  const Size size = deck.output.size.value_or(spec.backdrop ? spec.backdrop->size : View{}.size);
  const Camera camera = make_camera(spec, deck.scene, size);
  notes.insert(notes.end(), camera.notes.begin(), camera.notes.end());
  const View view = camera.view_at(time);
  Json facts{{"name", camera.name},
             {"at", triple(view.at)},
             {"azimuth", degrees(view.azimuth)},
             {"elevation", degrees(view.elevation)},
             {"tilt", degrees(view.tilt)},
             {"focal", view.focal_mm}};
  if (view.orthographic_width) facts["width"] = *view.orthographic_width;
  if (spec.solve_distortion) facts["distortion"] = camera.distortion;
  for (std::size_t index = 0; index < camera.residuals.size(); ++index) {
    const Landmark& landmark = spec.landmarks[index];
    facts["landmarks"].push_back({{"world", triple(landmark.world)},
                                  {"pixel", {landmark.pixel.x(), landmark.pixel.y()}},
                                  {"residual", camera.residuals[index].offset.norm()},
                                  {"fits", camera.residuals[index].fits}});
  }
  return facts;
}

Json risk_facts(const OccupantRisk& risk) {
  const auto or_null = [](std::optional<double> value) { return value ? Json(*value) : Json(); };
  return {{"from", risk.from},
          {"delta_v", risk.delta_v},
          {"oiv_x", risk.oiv_x},
          {"oiv_y", risk.oiv_y},
          {"ora_x", or_null(risk.ora_x)},
          {"ora_y", or_null(risk.ora_y)},
          {"thiv", risk.thiv},
          {"asi", risk.asi},
          {"unrecorded", risk.unrecorded}};
}

Json barrier_facts(const BarrierResult& result) {
  return {{"name", result.barrier->name},
          {"moves", result.barrier->barrier != nullptr},
          {"dynamic_deflection", result.dynamic_deflection},
          {"permanent_deflection", result.permanent_deflection},
          {"working_width", result.working_width}};
}

Json terrain_facts(const Deck& deck) {
  const Box3& bounds = deck.survey.bounds;
  return {{"points", deck.survey.points},
          {"triangles", deck.survey.triangles},
          {"bounds", bounds.isEmpty() ? Json() : Json{triple(bounds.min()), triple(bounds.max())}},
          {"inferred", deck.scene.site->ground_inferred}};
}

Json light_facts(const Light& light) {
  const SunPosition sun = sun_position(light);
  // The direction is kept in floats, whose last digits mean nothing.
  const auto angle = [](double value) { return std::round(degrees(value) * 1e4) / 1e4 + 0.0; };
  return {{"sun",
           {{"bearing", std::fmod(angle(sun.bearing), 360)},
            {"elevation", angle(sun.elevation)},
            {"illustrative", !light.sun_given}}},
          {"when", light.when.empty() ? Json() : Json(light.when)},
          {"north", angle(light.north)},
          {"sky", light.sky == Sky::clear ? "clear" : "overcast"},
          {"visibility", light.visibility ? Json(*light.visibility) : Json()},
          {"lamps_lit", daylight_of(light).lamps_lit}};
}

Json probe_facts(const Deck& deck, double time, Notes& notes) {
  Json probes = Json::array();
  for (const Illuminance& light : illuminance_at(deck.scene, time, deck.output.probes)) {
    probes.push_back({{"at", triple(deck.output.probes[probes.size()])},
                      {"lux", light.total()},
                      {"sun", light.sun},
                      {"sky", light.sky},
                      {"lamps", light.lamps},
                      {"vehicles", light.vehicles},
                      {"assumed", light.assumed}});
    if (light.underground) {
      notes.push_back(
          fmt::format("probe {} is under the ground, so no light reaches it", probes.size()));
    }
  }
  return probes;
}

Json event_facts(const Event& event, const Scene& scene) {
  Json facts{{"time", event.time},
             {"vehicle", scene.vehicles[event.vehicle].name},
             {"kind", name_of(event.kind)},
             {"object", event.object.empty() ? Json() : Json(event.object)}};
  if (event.speed) facts["speed"] = *event.speed;
  if (impact_speed_is_uncertain(scene, event)) facts["speed_uncertain"] = true;
  if (event.angle) facts["angle"] = degrees(*event.angle);
  if (event.angle_uncertain) facts["angle_uncertain"] = true;
  if (event.contact) facts["contact"] = triple(*event.contact);
  if (event.distance) facts["distance"] = *event.distance;
  if (event.exit_time) facts["exit_time"] = *event.exit_time;
  if (event.exit_speed) facts["exit_speed"] = *event.exit_speed;
  if (event.exit_angle) facts["exit_angle"] = degrees(*event.exit_angle);
  if (event.state) {
    facts["state"] = name_of(*event.state);
    facts["since"] = event.since ? Json(*event.since) : Json();
    facts["from_start"] = event.from_start;
  }
  if (const auto& sight = event.sight) {
    facts["distance"] = (sight->target - sight->eye).norm();
    if (sight->time_to_collision) facts["time_to_collision"] = *sight->time_to_collision;
    if (event.kind == EventKind::sighted) facts["from_start"] = event.from_start;
    facts["eye"] = triple(sight->eye);
    facts["target"] = triple(sight->target);
  }
  return facts;
}

}  // namespace

nlohmann::ordered_json inspection(const Deck& deck, Notes& notes) {
  const Scene& scene = deck.scene;
  const double time = deck.output.time.value_or(scene.start());
  Json facts{{"time", time}, {"vehicles", Json::array()}};
  const std::vector<Event> events = find_events(scene);
  for (std::size_t index = 0; index < scene.vehicles.size(); ++index) {
    Json vehicle = vehicle_facts(scene.vehicles[index], *scene.site, time);
    if (const auto risk = occupant_risk(scene, index, events)) vehicle["risk"] = risk_facts(*risk);
    facts["vehicles"].push_back(std::move(vehicle));
  }
  facts["barriers"] = Json::array();
  for (const BarrierResult& result : barrier_results(scene, events)) {
    facts["barriers"].push_back(barrier_facts(result));
  }
  facts["signals"] = Json::array();
  for (const Signal& signal : scene.site->signals) {
    facts["signals"].push_back({{"name", signal.name},
                                {"state", name_of(phase_at(signal, time).state)},
                                {"head", triple(signal.head.translation())}});
  }
  facts["camera"] = camera_facts(deck, time, notes);
  facts["terrain"] = terrain_facts(deck);
  facts["light"] = light_facts(scene.site->light);
  facts["probes"] = probe_facts(deck, time, notes);
  facts["events"] = Json::array();
  for (const Event& event : events) facts["events"].push_back(event_facts(event, scene));
  return facts;
}

std::string json_text(const nlohmann::ordered_json& facts) {
  return facts.dump(2, ' ', false, Json::error_handler_t::replace) + "\n";
}

std::string inspect_json(const Deck& deck, Notes& notes) {
  return json_text(inspection(deck, notes));
}

}  // namespace crashreel
