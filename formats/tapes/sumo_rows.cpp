#include "crashreel/formats/tapes/sumo_rows.hpp"

#include <algorithm>
#include <cmath>
#include <optional>
#include <set>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tapes/clock.hpp"

namespace crashreel {
namespace {

/// The file does not say so, but degrees move far less than its speeds would have them.
bool holds_degrees(const TapeRecord& record) {
  const Series& speeds = record.channels.at("speed");
  const Series& x = record.channels.at("x");
  const Series& y = record.channels.at("y");
  const Series& times = record.channels.at("time");
  std::vector<std::optional<std::size_t>> last_rows(record.vehicles.size());
  double moved = 0;
  double driven = 0;
  for (std::size_t row = 0; row < x.size(); ++row) {
    if (std::abs(x[row]) > 180 || std::abs(y[row]) > 90) return false;
    const std::optional<std::size_t> last = std::exchange(last_rows[record.owners[row]], row);
    if (!last || std::isnan(speeds[row])) continue;
    moved += std::hypot(x[row] - x[*last], y[row] - y[*last]);
    driven += speeds[row] * (times[row] - times[*last]);
  }
  return moved > 0 && moved < driven / 1000;
}

void convert_sumo_units(TapeRecord& record, bool geographic) {
  const Unit length = *record.units.of(Quantity::length);
  record.unit_names = {std::string(length.name), "deg"};
  Channels& channels = record.channels;
  const auto scale = [&](const char* name, double factor) {
    for (double& value : channels[name]) value *= factor;
  };
  scale("x", geographic ? radians(1) : length.factor);
  scale("y", geographic ? radians(1) : length.factor);
  scale("z", length.factor);
  scale("speed", length.factor);
  if (geographic) {
    channels["longitude"] = take(channels, "x");
    channels["latitude"] = take(channels, "y");
  }
}

/// People and vehicles may share ids, so the roster took their kinds for groups.
void join_kinds(std::vector<Identity>& vehicles) {
  std::set<std::string> ids;
  for (Identity& vehicle : vehicles) {
    if (!ids.insert(vehicle.id).second) vehicle.id += " (" + vehicle.group + ")";
    vehicle.group.clear();
  }
}

}  // namespace

double sumo_time(std::string_view text, const Source& source) {
  if (const std::optional<double> seconds = parse_number(text)) return *seconds;
  const std::size_t colon = text.find(':');
  const std::optional<double> days = parse_number(text.substr(0, colon));
  if (!days || std::ranges::count(text, ':') != 3) return checked_clock(text, source).seconds;
  return seconds_in_day * *days + checked_clock(text.substr(colon + 1), source).seconds;
}

SumoRecorder::SumoRecorder(const std::string& file, const TapeOptions& options)
    : record_{.file = file,
              .dialect = &sumo_dialect,
              .units = UnitChoice({}, options.units, sumo_dialect.units)} {}

void SumoRecorder::add(const SumoRow& row) {
  constexpr unsigned right_blinker = 1;
  constexpr unsigned left_blinker = 2;
  constexpr unsigned hazard_lights = 4;
  constexpr unsigned brake_light = 8;
  record_.lines.push_back(row.line);
  roster_.add_row(row.kind, row.id, row.kind == "person" ? "pedestrian" : row.type);
  time_.push_back(row.time);
  x_.push_back(row.x);
  y_.push_back(row.y);
  z_.push_back(row.z);
  bearing_.push_back(radians(row.angle));
  pitch_.push_back(std::isnan(row.z) ? no_value : -radians(row.slope));
  brake_.push_back((row.signals & brake_light) != 0 ? 1 : 0);
  indicator_left_.push_back((row.signals & (left_blinker | hazard_lights)) != 0 ? 1 : 0);
  indicator_right_.push_back((row.signals & (right_blinker | hazard_lights)) != 0 ? 1 : 0);
  speed_.push_back(row.speed);
}

TapeRecord SumoRecorder::finish(std::size_t first_line, bool says_degrees) {
  if (record_.lines.empty()) {
    throw Error({record_.file, first_line}, "there are no rows of data",
                "Write --fcd-output for a time at which vehicles are running.");
  }
  join_kinds(record_.vehicles);
  // Most files have no `signals`.
  for (const char* name : {"indicator_left", "indicator_right"}) {
    if (std::ranges::max(record_.channels[name]) == 0) record_.channels.erase(name);
  }
  convert_sumo_units(record_, says_degrees || holds_degrees(record_));
  return std::move(record_);
}

}  // namespace crashreel
