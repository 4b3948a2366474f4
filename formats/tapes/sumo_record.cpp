#include <fmt/core.h>

#include <vector>

#include "crashreel/formats/tables/xml_parts.hpp"
#include "crashreel/formats/tapes/sumo_rows.hpp"

namespace crashreel {
namespace {

constexpr std::string_view sumo_root = "<fcd-export";
constexpr XmlList sumo_steps{"fcd-export", "</timestep>", "<fcd-export>", "</fcd-export>"};

/// SUMO writes a rider after the vehicle and at its place, or names the vehicle.
bool is_riding(pugi::xml_node person, pugi::xml_node last_vehicle) {
  const auto same = [&](const char* name) {
    return std::string_view(person.attribute(name).value()) == last_vehicle.attribute(name).value();
  };
  return *person.attribute("vehicle").value() != '\0' || (same("x") && same("y"));
}

SumoRow read_sumo_row(pugi::xml_node node, double time, XmlFile& xml) {
  SumoRow row{.line = xml.line_of(node), .kind = node.name(), .time = time};
  for (auto attribute = node.first_attribute(); attribute; attribute = attribute.next_attribute()) {
    const std::string_view name = attribute.name();
    if (name == "id") row.id = attribute.value();
    if (name == "type") row.type = attribute.value();
    if (name == "signals") row.signals = attribute.as_uint();
    for (const auto& [wanted, member] : sumo_numbers) {
      if (name == wanted) row.*member = xml.number(node, name, attribute.value());
    }
  }
  return row;
}

void read_time_steps(XmlFile& xml, bool /*continued*/, std::vector<SumoRow>& rows) {
  for (const pugi::xml_node step : xml.root().children("timestep")) {
    const double time = sumo_time(step.attribute("time").value(), xml.source_of(step));
    pugi::xml_node last_vehicle;
    for (const pugi::xml_node node : step.children()) {
      const std::string_view kind = node.name();
      if (kind == "vehicle") last_vehicle = node;
      if (kind == "vehicle" || (kind == "person" && !is_riding(node, last_vehicle))) {
        rows.push_back(read_sumo_row(node, time, xml));
      }
    }
  }
}

}  // namespace

bool is_sumo(std::string_view text) { return text.substr(0, 1 << 20).find(sumo_root) != text.npos; }

TapeRecord read_sumo_record(std::string_view text, const std::string& file,
                            const TapeOptions& options) {
  if (!options.columns.empty()) {
    throw Error(options.columns.begin()->second.source,
                fmt::format("{} has no columns to map", file), "Leave `columns` out.");
  }
  SumoRecorder recorder(file, options);
  const std::size_t root = text.find(sumo_root);
  read_xml_list<SumoRow>(text, root, file, sumo_steps, read_time_steps,
                         [&](const SumoRow& row) { recorder.add(row); });
  // SUMO repeats its settings in a comment above the root.
  const bool says_degrees = text.substr(0, root).find("fcd-output.geo value=\"true\"") != text.npos;
  return recorder.finish(LineCounter(text).line_at(static_cast<std::ptrdiff_t>(root)),
                         says_degrees);
}

}  // namespace crashreel
