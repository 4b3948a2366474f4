// A crash test's one page, as MASH lays it out: a sequence, a plan with the exit box, the barrier's
// section, and the numbers.

#include <fmt/format.h>

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/figures/barrier_section.hpp"
#include "crashreel/renderer/figures/figure_kinds.hpp"
#include "crashreel/renderer/figures/history.hpp"
#include "crashreel/renderer/figures/instants.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/renderer/figures/printed_table.hpp"
#include "crashreel/renderer/figures/typography.hpp"
#include "crashreel/renderer/figures/user_text.hpp"
#include "crashreel/scenes/events/occupant_risk.hpp"

namespace crashreel {
namespace {

constexpr double sheet_gap = 12;
constexpr ShownUnit sheet_degrees{"°", radians(1)};

/// What the sheet reports of the first vehicle's first impact. Any part may be missing.
struct CrashTest {
  std::optional<Event> impact{};
  std::optional<BarrierResult> barrier{};
  std::optional<ExitBox> box{};
  std::optional<OccupantRisk> risk{};
  bool crosses = false;
};

CrashTest crash_test_of(const FigureContext& context) {
  const Scene& scene = context.scene;
  CrashTest test{.risk = occupant_risk(scene, 0, context.events)};
  const Event* impact = first_impact(context.events, 0);
  if (impact == nullptr) return test;
  test.impact = *impact;
  test.barrier = barrier_result_of(scene, context.events, *impact);
  if (test.barrier) test.box = exit_box(scene, *impact, *test.barrier);
  test.crosses = std::ranges::any_of(context.events, [&](const Event& event) {
    return event.kind == EventKind::crossing && event.vehicle == 0 &&
           event.object == impact->object;
  });
  return test;
}

PrintedTable sheet_table(const char* heading) {
  return {{Align::left, Align::right}, {{heading, ""}}};
}

PrintedTable impact_table(const FigureContext& context, const CrashTest& test) {
  const Display& display = context.display;
  PrintedTable table = sheet_table("Impact and exit");
  if (!test.impact) {
    table.rows.push_back({"Impact", "none found"});
    return table;
  }
  const Event& impact = *test.impact;
  const auto add = [&](const char* label, std::optional<double> value, ShownUnit unit, int places) {
    if (value) table.rows.push_back({label, in_unit(*value, unit, places)});
  };
  table.rows.push_back({"Struck", impact.object});
  add("Impact speed", impact.speed, speed_unit(display), 1);
  add("Impact angle", impact.angle, sheet_degrees, 1);
  if (impact.exit_time) add("Exit time", *impact.exit_time - display.zero, {"s"}, 3);
  add("Exit speed", impact.exit_speed, speed_unit(display), 1);
  add("Exit angle", impact.exit_angle, sheet_degrees, 1);
  if (test.barrier && !impact.exit_time) {
    table.rows.push_back({"Exit", test.crosses ? "crosses the barrier" : "in contact at the end"});
  }
  if (test.box) {
    const std::optional<bool> kept = test.box->kept;
    table.rows.push_back({"Exit box", !kept ? "tape ends inside" : *kept ? "kept" : "not kept"});
  }
  return table;
}

PrintedTable vehicle_table(const FigureContext& context) {
  const Vehicle& vehicle = context.scene.vehicles.front();
  const ShownUnit length = length_unit(context.display);
  PrintedTable table = sheet_table("Vehicle");
  table.rows.front().back() = vehicle.name;
  table.rows.push_back({"Length", in_unit(vehicle.dimensions.length, length, 2)});
  table.rows.push_back({"Width", in_unit(vehicle.dimensions.width, length, 2)});
  const auto history = history_of(vehicle.motion, context.start, context.end);
  if (history.empty()) return table;
  const RunFacts facts = facts_of(history);
  const auto [has_roll, has_pitch, has_yaw] = vehicle.motion.angles_recorded();
  const auto size = [](const Peak& peak) {
    return in_unit(std::abs(peak.value), sheet_degrees, 1);
  };
  table.rows.push_back({"Greatest roll", has_roll ? size(facts.roll) : "not recorded"});
  table.rows.push_back({"Greatest pitch", has_pitch ? size(facts.pitch) : "not recorded"});
  table.rows.push_back({has_yaw ? "Greatest yaw" : "Greatest turn of path", size(facts.yaw)});
  const bool rolls = std::ranges::any_of(context.events, [](const Event& event) {
    return event.kind == EventKind::rollover && event.vehicle == 0;
  });
  if (has_roll) table.rows.push_back({"Rollover", rolls ? "yes" : "no"});
  return table;
}

PrintedTable risk_table(const FigureContext& context, const CrashTest& test) {
  PrintedTable table = sheet_table("Occupant risk");
  if (!test.risk) {
    table.rows.push_back({"Accelerations", "not recorded"});
    return table;
  }
  const OccupantRisk& risk = *test.risk;
  const ShownUnit velocity = velocity_unit(context.display);
  const auto ridedown = [](std::optional<double> value) {
    return value ? in_unit(*value, {"g", gravity}, 1) : "not reached";
  };
  table.rows.insert(table.rows.end(), {{"OIV, longitudinal", in_unit(risk.oiv_x, velocity, 1)},
                                       {"OIV, lateral", in_unit(risk.oiv_y, velocity, 1)},
                                       {"ORA, longitudinal", ridedown(risk.ora_x)},
                                       {"ORA, lateral", ridedown(risk.ora_y)},
                                       {"THIV", in_unit(risk.thiv, speed_unit(context.display), 1)},
                                       {"ASI", with_decimals(risk.asi, 2)},
                                       {"Delta-V, whole record",
                                        in_unit(risk.delta_v, speed_unit(context.display), 1)}});
  return table;
}

PrintedTable deflection_table(const FigureContext& context, const CrashTest& test) {
  PrintedTable table = sheet_table("Barrier");
  const BarrierResult& barrier = *test.barrier;
  const ShownUnit length = length_unit(context.display);
  const bool moves = barrier.barrier->barrier != nullptr;
  const auto deflection = [&](double metres) {
    return moves ? in_unit(metres, length, 2) : "not recorded";
  };
  table.rows.push_back({"Dynamic deflection", deflection(barrier.dynamic_deflection)});
  table.rows.push_back({"Permanent deflection", deflection(barrier.permanent_deflection)});
  table.rows.push_back({"Working width", in_unit(barrier.working_width, length, 2)});
  if (test.box) {
    table.rows.push_back({"Exit box", in_unit(test.box->length, length, 1) + " by " +
                                          in_unit(test.box->width, length, 1)});
  }
  return table;
}

std::string sheet_method(const FigureContext& context, const CrashTest& test) {
  std::string words = test.impact && context.display.zero == test.impact->time
                          ? "Times count from the impact. "
                          : "";
  words += "Angles and risk figures are magnitudes, and yaw counts from the first heading.";
  if (!test.risk) return words;
  words += fmt::format(
      " OIV and ORA are after MASH 2016, and THIV and ASI after EN 1317-1:2010 (not certified), "
      "from accelerations at {:.0f} Hz.",
      test.risk->sample_rate);
  if (!test.risk->unrecorded.empty()) {
    words += fmt::format(" Not recorded: {}.", fmt::join(test.risk->unrecorded, ", "));
  }
  return words;
}

/// The tables side by side, in as many rows as the width needs.
Drawing sheet_tables(const FigureContext& context, const CrashTest& test, double width) {
  std::vector<PrintedTable> tables{vehicle_table(context), impact_table(context, test),
                                   risk_table(context, test)};
  if (test.barrier) tables.push_back(deflection_table(context, test));
  const std::size_t columns = width > 560 ? tables.size() : width > 290 ? 2 : 1;
  const double step = (width + sheet_gap) / static_cast<double>(columns);
  Drawing all{.size = {width, 0}};
  for (std::size_t first = 0; first < tables.size(); first += columns) {
    Drawing row{.size = {width, 0}};
    for (std::size_t k = first; k < std::min(first + columns, tables.size()); ++k) {
      const Drawing table = ruled(tables[k], step - sheet_gap);
      place(row, table, {step * static_cast<double>(k - first), 0});
      row.size.y() = std::max(row.size.y(), table.size.y());
    }
    stack(all, row, sheet_gap / 2);
  }
  stack(all, user_rows_and_notes(context, width), sheet_gap / 2);
  stack(all, paragraph(fine_text(sheet_method(context, test)), width, 4), 3);
  return all;
}

/// From the impact to a little past the exit, at a round interval.
std::vector<double> sheet_instants(const FigureContext& context, const CrashTest& test) {
  constexpr int count = 5;
  std::vector<double> times = asked_instants(context);
  if (!times.empty()) return times;
  if (!test.impact) return story_instants(context, count);
  const double start = test.impact->time;
  const double left = context.end - start;
  const double contact = std::max(test.impact->exit_time.value_or(start + 0.6) - start, 0.02);
  double step = round_above(contact / (count - 1));
  if (step * (count - 1) > left && left > 0) step = round_below(left / (count - 1));
  for (int i = 0; i < count && start + i * step <= context.end; ++i) {
    times.push_back(start + i * step);
  }
  return times;
}

/// The plan of the impact itself, with the exit box marked as a zone is.
Drawing sheet_plan(FigureContext& context, const CrashTest& test, const Room& room) {
  FigureContext near = context;
  if (test.impact) {
    const double end = test.impact->exit_time.value_or(test.impact->time) + 1;
    if (!context.from) near.start = std::max(context.start, test.impact->time - 0.25);
    if (!context.to) near.end = std::min(context.end, end);
    std::erase_if(near.events, [&](const Event& event) {
      return event.time < near.start || event.time > near.end;
    });
  }
  near.settings.times.clear();
  if (test.box) near.outlines.push_back({"exit box", {test.box->outline}});
  Drawing plan = plan_part(near, room);
  context.notes = near.notes;
  context.notices = near.notices;
  return plan;
}

}  // namespace

Drawing test_sheet_part(FigureContext& context, const Room& room) {
  const CrashTest test = crash_test_of(context);
  if (test.impact && context.display.zero == 0) context.display.zero = test.impact->time;
  // From downstream, both the vehicle and the barrier's deflection can be seen.
  if (test.barrier && !context.cameras_chosen && context.cameras.front().built_in == "pan")
    context.cameras = {{.name = "front", .built_in = "front"}};
  Drawing numbers = sheet_tables(context, test, room.width);
  const double pictures = *room.height - numbers.size.y() - 2 * sheet_gap;
  // On a narrow page the frames take two rows.
  const double row = room.width < 300 ? 0.5 * room.width : 0.16 * room.width;
  const double frames =
      std::min(0.36 * pictures, row * static_cast<double>(context.cameras.size()));

  Drawing part = sequence_at(context, sheet_instants(context, test), {room.width, frames});
  const double height = pictures - part.size.y();
  const double section_width = test.barrier ? std::min(150.0, room.width / 3) : 0;
  const double plan_width = room.width - section_width - (test.barrier ? sheet_gap : 0);
  Drawing middle = sheet_plan(context, test, {plan_width, height});
  if (test.barrier) {
    const Vec2 contact = in_plan(test.impact->contact.value_or(Vec3::Zero()));
    place(middle, barrier_section(context, *test.barrier, contact, {section_width, height}),
          {plan_width + sheet_gap, 0});
    middle.size.x() = room.width;
  }
  stack(part, middle, sheet_gap);
  stack(part, numbers, sheet_gap);
  return part;
}

}  // namespace crashreel
