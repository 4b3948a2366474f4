#include "crashreel/formats/decks/road_user_keys.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <set>

#include "crashreel/formats/decks/tape_keys.hpp"
#include "crashreel/formats/tapes/body.hpp"
#include "crashreel/formats/tapes/record_file.hpp"
#include "crashreel/scenes/motion/dimension_fields.hpp"

namespace crashreel {

std::vector<std::string> road_user_keys() {
  return {"hitch", "kingpin_to_axle", "hitch_offset", "rider", "driver"};
}

void read_road_user_keys(const Fields& fields, VehicleSpec& vehicle) {
  fields.choose<DriverSide>("driver", vehicle.driver, std::array{"left", "right"});
  if (const Value* rider = fields["rider"]) vehicle.rider = {rider->text(), rider->source()};
  if (const Value* tower = fields["hitch"]) {
    vehicle.hitch = {.tower = tower->text(), .source = tower->source()};
  }
  for (const char* key : {"kingpin_to_axle", "hitch_offset"}) {
    if (fields[key] == nullptr || (vehicle.hitch && fields["tape"] == nullptr)) continue;
    throw Error(fields[key]->source(),
                fmt::format("{} applies only to a trailer that has a hitch and no tape", key),
                "Move it to the trailer's [[vehicle]], beside hitch, or remove it.");
  }
  if (!vehicle.hitch) return;
  fields.read("kingpin_to_axle", vehicle.hitch->kingpin_to_axle, &Value::length);
  fields.read("hitch_offset", vehicle.hitch->offset, &Value::length);
}

Tape tape_of_towed_trailer(const Fields& fields) {
  for (const std::string& key : tape_keys()) {
    const bool of_body = key == "type" || key == "axles" ||
                         std::ranges::count(dimension_fields, key, &DimensionField::name) > 0;
    if (of_body || fields[key] == nullptr) continue;
    throw Error(fields[key]->source(),
                fmt::format("{} applies to a tape, and this trailer has none", key),
                "Give it to the vehicle that tows this one.");
  }
  StatedBody stated = stated_body({}, read_tape_keys(fields));
  stated.type = stated.type.value_or(VehicleType::trailer);
  return {.name = "trailer", .dimensions = known_dimensions({}, stated), .source = fields.source()};
}

void give_riders_their_type(Value& root) {
  Value* vehicles = root.find("vehicle");
  if (vehicles == nullptr) return;
  std::set<std::string> riders;
  for (const Value& table : vehicles->items) {
    if (const Value* rider = table.find("rider")) riders.insert(rider->text());
  }
  if (riders.empty()) return;
  for (Value& table : vehicles->items) {
    const Value* name = table.find("name");
    const Value* tape = table.find("tape");
    if (table.find("type") != nullptr) continue;
    if (tape != nullptr &&
        std::get_if<std::shared_ptr<const Tape>>(tape->origin->tape.get()) != nullptr)
      continue;
    if (riders.contains(name != nullptr   ? name->text()
                        : tape != nullptr ? tape_stem(tape->path())
                                          : "")) {
      table.items.push_back({.kind = Value::Kind::text,
                             .key = "type",
                             .written = "pedestrian",
                             .origin = table.origin,
                             .line = table.line});
    }
  }
}

}  // namespace crashreel
