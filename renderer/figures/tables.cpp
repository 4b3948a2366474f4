#include "crashreel/renderer/figures/tables.hpp"

#include <fmt/format.h>

#include <algorithm>

#include "crashreel/renderer/drawing/paths.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"
#include "crashreel/renderer/figures/history.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/printed_table.hpp"
#include "crashreel/renderer/figures/typography.hpp"

namespace crashreel {
namespace {

/// The vehicles that are present, up to `most`, each as its name and a cell for each quantity.
PrintedTable facts_by_row(const FigureContext& context, std::size_t most, bool with_times) {
  const Display& display = context.display;
  PrintedTable table{.rows = {{"Vehicle", "Initial speed", "Final speed", "Distance", "Peak roll",
                               "Peak pitch", "Peak yaw"}},
                     .remark = sign_convention(display) + " Yaw counts from the first heading."};
  const double sign = display.sae_axes ? -1 : 1;
  const auto peak = [&](const Peak& value, double its_sign) {
    const std::string angle = in_unit(value.value, {"°", its_sign * radians(1)}, 1);
    const bool changes = std::abs(value.value) >= radians(0.05);
    return with_times && changes ? angle + " at " + in_unit(value.time - display.zero, {"s"}, 2)
                                 : angle;
  };
  std::size_t left_out = 0;
  bool yaw_from_path = false;
  for (const Vehicle& vehicle : context.scene.vehicles) {
    if (table.rows.size() > most) {
      ++left_out;
      continue;
    }
    const auto history = history_of(vehicle.motion, context.start, context.end);
    if (history.empty()) continue;
    const RunFacts facts = facts_of(history);
    const auto [has_roll, has_pitch, has_yaw] = vehicle.motion.angles_recorded();
    yaw_from_path = yaw_from_path || !has_yaw;
    const char* star = has_yaw ? "" : "*";
    table.rows.push_back({vehicle.name, in_unit(facts.initial_speed, speed_unit(display), 1),
                          in_unit(facts.final_speed, speed_unit(display), 1),
                          in_unit(facts.distance, length_unit(display), 1),
                          has_roll ? peak(facts.roll, 1) : "not recorded",
                          has_pitch ? peak(facts.pitch, sign) : "not recorded",
                          peak(facts.yaw, sign) + star});
  }
  if (yaw_from_path) table.remark += " *Taken from the path.";
  if (left_out > 0) table.remark = fmt::format("And {} more vehicles. {}", left_out, table.remark);
  table.aligns.assign(table.rows.front().size(), Align::right);
  table.aligns.front() = Align::left;
  return table;
}

PrintedTable transposed(const PrintedTable& table) {
  PrintedTable turned{std::vector(table.rows.size(), Align::right), {}, table.remark};
  turned.aligns.front() = Align::left;
  turned.rows.resize(table.aligns.size());
  for (const auto& row : table.rows) {
    for (std::size_t k = 0; k < row.size(); ++k) turned.rows[k].push_back(row[k]);
  }
  return turned;
}

std::string speed_and_angle(double speed, std::optional<double> angle, const Display& display) {
  return in_unit(speed, speed_unit(display), 1) +
         (angle ? " at " + in_unit(*angle, {"°", radians(1)}, 1) : "");
}

std::string details_of(const Event& event, const Display& display) {
  std::vector<std::string> details;
  if (!event.object.empty()) details.push_back(event.object);
  if (event.speed) details.push_back(speed_and_angle(*event.speed, event.angle, display));
  if (event.since) {
    details.push_back(fmt::format("shown for {}{}", event.from_start ? "at least " : "",
                                  in_unit(*event.since, {"s"}, 2)));
  }
  if (const auto& sight = event.sight) {
    details.push_back(in_unit((sight->target - sight->eye).norm(), length_unit(display), 1));
    if (sight->time_to_collision) {
      details.push_back(in_unit(*sight->time_to_collision, {"s"}, 2) + " to collision");
    }
  }
  return fmt::format("{}", fmt::join(details, ", "));
}

/// All the events if they fit, or else the main ones.
PrintedTable events_table(const FigureContext& context, std::size_t most) {
  // A barrier's exit takes a row of its own.
  const auto exits = std::ranges::count_if(
      context.events, [](const Event& event) { return event.exit_speed.has_value(); });
  most -= std::min(static_cast<std::size_t>(exits), most / 2);
  std::vector<Event> events = context.events.size() <= most ? context.events : main_events(context);
  if (events.size() > most) {
    events = by_interest(std::move(events));
    events.resize(most);
    std::ranges::stable_sort(events, {}, &Event::time);
  }
  PrintedTable table{{Align::right, Align::left, Align::left, Align::left},
                     {{"Time", "Vehicle", "Event", "Details"}}};
  for (const Event& event : events) {
    table.rows.push_back({in_unit(event.time - context.display.zero, {"s"}, 3),
                          context.scene.vehicles[event.vehicle].name, event_words(event),
                          details_of(event, context.display)});
    if (!event.exit_speed) continue;
    table.rows.push_back(
        {"", "", "",
         fmt::format("exit at {}, {}", in_unit(*event.exit_time - context.display.zero, {"s"}, 3),
                     speed_and_angle(*event.exit_speed, event.exit_angle, context.display))});
  }
  if (context.scene.vehicles.size() == 1) {
    table.aligns.pop_back();
    for (auto& row : table.rows) row.erase(row.begin() + 1);
  }
  if (events.size() < context.events.size()) {
    table.remark = fmt::format("{} of {} events are listed.", events.size(), context.events.size());
  }
  return table;
}

std::size_t rows_within(double height) {
  constexpr double header_and_remark = table_row + 16;
  return static_cast<std::size_t>(std::max(1.0, (height - header_and_remark) / table_row));
}

}  // namespace

Drawing summary_tables(const FigureContext& context, const Room& room) {
  constexpr double gap = 12;
  const std::size_t vehicles = context.scene.vehicles.size();
  const bool wide = room.width > 400;
  const bool has_events = !context.events.empty();
  if (wide && (vehicles > 2 || !has_events)) {
    const std::size_t most = rows_within(has_events ? *room.height * 0.6 : *room.height);
    Drawing both =
        ruled(facts_by_row(context, most, vehicles <= 2 && room.width > 480), room.width);
    const std::size_t rows = rows_within(*room.height - both.size.y() - gap);
    if (has_events) stack(both, ruled(events_table(context, rows), room.width), gap);
    return both;
  }
  const double facts_width = wide ? (vehicles == 1 ? 165 : 215) : room.width;
  Drawing both = ruled(transposed(facts_by_row(context, 3, vehicles < 3)), facts_width);
  if (!has_events) return both;
  if (!wide) {
    const std::size_t rows = rows_within(*room.height - both.size.y() - gap);
    stack(both, ruled(events_table(context, rows), room.width), gap);
    return both;
  }
  const Drawing events =
      ruled(events_table(context, rows_within(*room.height)), room.width - facts_width - gap);
  place(both, events, {facts_width + gap, 0});
  both.size = {room.width, std::max(both.size.y(), events.size.y())};
  return both;
}

}  // namespace crashreel
