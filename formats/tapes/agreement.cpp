#include "crashreel/formats/tapes/agreement.hpp"

#include <fmt/core.h>

#include <cmath>

#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/motion/contradictions.hpp"

namespace crashreel {
namespace {

constexpr const char* or_as_recorded =
    "\n  If the record is right as it is, give the vehicle as_recorded = true.";

/// The key that reads a column as `channel`. It works in a deck and after `--set vehicle.`.
std::string key_for(std::string_view channel, const ColumnRead& column, bool flip = false) {
  return fmt::format("columns.{} = {}", channel,
                     toml_string(fmt::format("{}{} [{}]", column.flipped != flip ? "-" : "",
                                             column.name, column.unit.name)));
}

/// What the column seems to be, and how to say so.
std::string cure_for_yaw(const YawChange& change, const TapeRecord& record, const Axes& axes) {
  const bool bearing = record.columns_read.contains("bearing");
  const auto found = record.columns_read.find(bearing ? "bearing" : "yaw");
  if (change.offset != 0) {
    return fmt::format("It fits with an offset: give the vehicle yaw_offset = {:.0f}.{}",
                       degrees(change.offset),
                       found == record.columns_read.end()
                           ? " If the body's own x axis is not forward, give `body_axes` instead."
                           : "");
  }
  if (found == record.columns_read.end()) {
    return "Check `axes` and `body_axes`, and that the attitude turns the body into the world, "
           "not the world into the body.";
  }
  const auto& [channel, column] = *found;
  std::string cure;
  ColumnRead mended = column;
  if (change.scale != 1) {
    mended.unit = *unit_named(change.scale > 1 ? "rad" : "deg");
    cure =
        fmt::format("It fits in {}: correct its unit from {} to {}, where that is stated. ",
                    change.scale > 1 ? "radians" : "degrees", column.unit.name, mended.unit.name);
  }
  if (change.compass) {
    cure += fmt::format(
        "It fits as {}: give the vehicle {}, in place of {}.",
        bearing ? "an angle anticlockwise from +x" : "a compass bearing",
        key_for(bearing ? "yaw" : "bearing", mended, change.sign != (axes.name == "SAE")), channel);
  } else if (change.sign) {
    cure += fmt::format(
        "It fits with the other sign: give the vehicle {}. If instead the path is a mirror image, "
        "flip y.",
        key_for(channel, mended, true));
  }
  return std::string(trimmed(cure));
}

void check_yaw_agrees(std::span<const Tape> tapes, TapeRecord& record, const Axes& axes) {
  const bool bearing = record.columns_read.contains("bearing");
  const auto column = record.columns_read.find(bearing ? "bearing" : "yaw");
  const std::string_view unit = column == record.columns_read.end() ? "" : column->second.unit.name;
  const std::optional<YawContradiction> found =
      yaw_contradiction(tapes, {bearing, unit == "deg", unit == "rad"});
  if (!found) return;
  if (!found->certain) {
    record.remarks.push_back(
        found->misfit == pi
            ? "it goes backward at speed, unless yaw is misread"
            : fmt::format("it slides at {:.0f}° to its path throughout, unless yaw is misread",
                          degrees(found->misfit)));
    return;
  }
  std::string cure = cure_for_yaw(found->change, record, axes);
  if (found->or_offset) {
    cure += fmt::format(
        "\n  The path is straight there, so yaw_offset = {:.0f} fits too. The two turn the "
        "vehicle opposite ways, so check which the file means.",
        degrees(*found->or_offset));
  }
  throw Error(found->source,
              fmt::format("{} keeps disagreeing with the path, by up to {:.0f}°",
                          bearing ? "the bearing" : "yaw", degrees(found->misfit)),
              cure + or_as_recorded);
}

void check_steer_agrees(const Tape& tape, const TapeRecord& record) {
  if (!steer_is_impossible(tape)) return;
  std::string cure = "Check the steering_ratio, and the unit of steering_wheel.";
  if (const auto found = record.columns_read.find("steer"); found != record.columns_read.end()) {
    cure = fmt::format(
        "If it is the steering wheel's angle, give the vehicle {} and its steering_ratio, which is "
        "about 16 for a car.{}",
        key_for("steering_wheel", found->second),
        found->second.unit.name == "rad" ? " If it is in degrees, correct its unit." : "");
  }
  throw Error(
      tape.source,
      fmt::format("steer goes beyond {:.0f}°, which no road wheel does", degrees(greatest_steer)),
      cure + or_as_recorded);
}

void check_speed_agrees(std::span<const Tape> tapes, const TapeRecord& record) {
  const std::optional<double> ratio = speed_contradiction(tapes);
  if (!ratio) return;
  const bool whole = record.columns_read.contains("speed") || !record.columns_read.contains("vx");
  std::string cure = "Check the units of the speed, the positions and the time.";
  if (const auto found = record.columns_read.find(whole ? "speed" : "vx");
      found != record.columns_read.end()) {
    const Unit& stated = found->second.unit;
    if (const std::optional<Unit> fits = unit_near(Quantity::speed, stated.factor / *ratio)) {
      cure = fmt::format(
          "It fits in {0}: correct its unit from {1} to {0}, where that is stated. If {1} is "
          "right, correct the unit of the positions or the time.",
          fits->name, stated.name);
    }
    cure += fmt::format(" To take the speed from the positions, give the vehicle {}.",
                        whole ? R"(columns.speed = "")" : R"(columns.vx = "")");
  }
  throw Error(tapes[0].source,
              fmt::format("the recorded speed is {:.3g} times that of the positions throughout, so "
                          "their units disagree",
                          *ratio),
              cure + or_as_recorded);
}

}  // namespace

void check_agreement(std::span<const Tape> tapes, TapeRecord& record, const Axes& axes) {
  check_speed_agrees(tapes, record);
  check_yaw_agrees(tapes, record, axes);
  for (const Tape& tape : tapes) check_steer_agrees(tape, record);
}

}  // namespace crashreel
