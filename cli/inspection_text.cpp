#include "crashreel/cli/inspection_text.hpp"

#include <fmt/core.h>

#include <nlohmann/json.hpp>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {
namespace {

using Facts = nlohmann::ordered_json;

std::string word(const Facts& text) {
  return text.is_string() ? text.get<std::string>() : text.dump();
}

std::string fixed(const Facts& number, int decimals, double factor = 1) {
  return with_decimals(number.get<double>() * factor, decimals);
}

std::string point_text(const Facts& point) {
  return fmt::format("({}, {}, {}) m", fixed(point[0], 3), fixed(point[1], 3), fixed(point[2], 3));
}

std::string speed_text(const Facts& speed) {
  return fmt::format("{} m/s ({} km/h)", fixed(speed, 2), fixed(speed, 1, 3.6));
}

std::string vehicle_text(const Facts& vehicle) {
  std::string text = fmt::format(
      "vehicle {}: {}, {} rows from {} s to {} s\n", word(vehicle["name"]), word(vehicle["type"]),
      word(vehicle["rows"]), fixed(vehicle["start"], 3), fixed(vehicle["end"], 3));
  if (!vehicle.contains("position")) return text + "  absent at this time\n";
  text += fmt::format(
      "  position     {}\n  attitude     roll {}°, pitch {}°, yaw {}°\n  speed        {}\n",
      point_text(vehicle["position"]), fixed(vehicle["roll"], 2), fixed(vehicle["pitch"], 2),
      fixed(vehicle["yaw"], 2), speed_text(vehicle["speed"]));
  for (const auto& [name, wheel] : vehicle["wheels"].items()) {
    text += fmt::format("  {:<12} {}, clearance {} m\n", name, point_text(wheel["center"]),
                        fixed(wheel["clearance"], 3));
  }
  return text;
}

std::string risk_text(const Facts& vehicle) {
  if (!vehicle.contains("risk")) return "";
  const Facts& risk = vehicle["risk"];
  std::string text = fmt::format(
      "  occupant risk, from {} s\n    delta-V {}\n    OIV {} m/s longitudinal, {} m/s lateral\n",
      fixed(risk["from"], 3), speed_text(risk["delta_v"]), fixed(risk["oiv_x"], 2),
      fixed(risk["oiv_y"], 2));
  text += risk["ora_x"].is_null() ? "    no ORA: the record ends before the occupant's ridedown\n"
                                  : fmt::format("    ORA {} g longitudinal, {} g lateral\n",
                                                fixed(risk["ora_x"], 2, 1 / gravity),
                                                fixed(risk["ora_y"], 2, 1 / gravity));
  text += fmt::format("    THIV {}, ASI {}\n", speed_text(risk["thiv"]), fixed(risk["asi"], 2));
  if (risk["unrecorded"].empty()) return text;
  return text + "    not recorded: " + listed(risk["unrecorded"].get<std::vector<std::string>>()) +
         "\n";
}

std::string barrier_text(const Facts& barrier) {
  if (!barrier["moves"]) return "";
  return fmt::format("{}: deflection {} m at most and {} m at the end, working width {} m\n",
                     word(barrier["name"]), fixed(barrier["dynamic_deflection"], 3),
                     fixed(barrier["permanent_deflection"], 3), fixed(barrier["working_width"], 3));
}

std::string camera_text(const Facts& camera) {
  return fmt::format("camera {}: at {}\n  azimuth {}°, elevation {}°, tilt {}°, {}\n",
                     word(camera["name"]), point_text(camera["at"]), fixed(camera["azimuth"], 2),
                     fixed(camera["elevation"], 2), fixed(camera["tilt"], 2),
                     camera.contains("width")
                         ? fmt::format("orthographic, {} m wide", fixed(camera["width"], 2))
                         : fmt::format("focal length {} mm", fixed(camera["focal"], 1)));
}

std::string terrain_text(const Facts& terrain) {
  if (terrain["bounds"].is_null()) {
    return terrain["inferred"] ? "terrain: inferred from the tapes\n" : "terrain: level at z = 0\n";
  }
  return fmt::format("terrain: {} points, {} triangles\n  from {} to {}\n", word(terrain["points"]),
                     word(terrain["triangles"]), point_text(terrain["bounds"][0]),
                     point_text(terrain["bounds"][1]));
}

std::string light_text(const Facts& light) {
  const Facts& sun = light["sun"];
  std::string text = fmt::format("sun: bearing {}°, elevation {}°", fixed(sun["bearing"], 2),
                                 fixed(sun["elevation"], 2));
  if (sun["illustrative"]) text += ", illustrative";
  if (!light["when"].is_null()) text += ", at " + word(light["when"]);
  text += fmt::format("\n  {} sky", word(light["sky"]));
  if (!light["visibility"].is_null()) {
    text += fmt::format(", visibility {} m", fixed(light["visibility"], 1));
  }
  return text + (light["lamps_lit"] ? ", lamps lit\n" : "\n");
}

std::string probe_text(const Facts& probe) {
  const auto lux = [&](const char* part) {
    const double value = probe[part].get<double>();
    return value >= 100 ? with_decimals(value, 0) : fmt::format("{:.3g}", value);
  };
  return fmt::format("probe {}: {} lux\n  sun {}, sky {}, fixed lamps {}, vehicles {}{}\n",
                     point_text(probe["at"]), lux("lux"), lux("sun"), lux("sky"), lux("lamps"),
                     lux("vehicles"),
                     probe["assumed"] == 0 ? "" : "; " + lux("assumed") + " is from assumed beams");
}

std::string event_text(const Facts& event) {
  std::string text = fmt::format("  {:>8} s  {}: {}", fixed(event["time"], 3),
                                 word(event["vehicle"]), word(event["kind"]));
  if (!event["object"].is_null()) text += fmt::format(" ({})", word(event["object"]));
  if (event.contains("speed")) text += " at " + speed_text(event["speed"]);
  if (event.contains("state")) text += ", state " + word(event["state"]);
  if (event.contains("since") && !event["since"].is_null()) {
    text += fmt::format(" for {}{} s", event["from_start"] ? "at least " : "",
                        fixed(event["since"], 2));
  }
  if (event.contains("angle")) text += fmt::format(" and {}°", fixed(event["angle"], 1));
  if (event.contains("exit_speed")) text += ", exit at " + speed_text(event["exit_speed"]);
  if (event.contains("exit_angle")) text += fmt::format(" and {}°", fixed(event["exit_angle"], 1));
  for (const std::string measure : {"speed", "angle"}) {
    if (!event.contains(measure + "_uncertain")) continue;
    text += "\n" + std::string(14, ' ') + measure +
            " uncertain: the rows are too sparse or noisy to settle it";
  }
  if (event.contains("contact"))
    text += "\n" + std::string(14, ' ') + "first contact at " + point_text(event["contact"]);
  if (event["kind"] == "closest") {
    text += event["distance"] == 0 ? ": they would touch"
                                   : fmt::format(": {} m apart", fixed(event["distance"], 2));
  } else if (event.contains("distance")) {
    const char* change = event["kind"] == "hidden" ? "closes"
                         : event["from_start"]     ? "from the start"
                                                   : "opens";
    text += fmt::format(": line of sight {}, {} m", change, fixed(event["distance"], 1));
  }
  if (event.contains("time_to_collision")) {
    text += fmt::format(", {} s before their collision", fixed(event["time_to_collision"], 2));
  }
  return text + "\n";
}

}  // namespace

std::string inspection_text(const Facts& facts) {
  std::string text = fmt::format("time: {} s\n", fixed(facts["time"], 3));
  for (const Facts& vehicle : facts["vehicles"]) {
    text += vehicle_text(vehicle) + risk_text(vehicle);
  }
  for (const Facts& barrier : facts["barriers"]) text += barrier_text(barrier);
  for (const Facts& signal : facts["signals"]) {
    text += fmt::format("signal {}: {}\n", word(signal["name"]), word(signal["state"]));
  }
  text +=
      camera_text(facts["camera"]) + terrain_text(facts["terrain"]) + light_text(facts["light"]);
  for (const Facts& probe : facts["probes"]) text += probe_text(probe);
  text += facts["events"].empty() ? "events: none\n" : "events:\n";
  for (const Facts& event : facts["events"]) text += event_text(event);
  return text;
}

std::string provenance_text(const std::filesystem::path& output, const Facts& record) {
  std::string text =
      fmt::format("{}: made by crashreel {}\nsettings:{}\n", output.string(),
                  word(record["crashreel"]), record["settings"].empty() ? " the defaults" : "");
  for (const auto& [key, value] : record["settings"].items()) {
    text += fmt::format("  {} = {}\n", key, word(value));
  }
  text += "inputs, by SHA-256:\n";
  for (const Facts& input : record["inputs"]) {
    text += fmt::format("  {}  {}\n", word(input.at("sha256")), word(input.at("name")));
  }
  return text;
}

}  // namespace crashreel
