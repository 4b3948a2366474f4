#include "crashreel/renderer/compositor/countdown.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/renderer/compositor/overlay.hpp"
#include "crashreel/renderer/compositor/overlay_layout.hpp"
#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/scenes/events/events.hpp"

namespace crashreel {

Countdown countdown_of(const Scene& scene, const Display& display) {
  constexpr std::size_t most_vehicles = 4;
  Countdown countdown{*display.countdown, "impact"};
  std::vector<std::size_t>& vehicles = countdown.vehicles;
  for (const Event& event : find_events(scene, EventKind::collision)) {
    const bool listed = std::ranges::find(vehicles, event.vehicle) != vehicles.end();
    if (std::abs(event.time - countdown.time) < 5e-4 && !listed) vehicles.push_back(event.vehicle);
  }
  if (vehicles.empty()) {
    countdown.name = in_unit(countdown.time - display.zero, {"s"}, 2);
    for (std::size_t index = 0; index < scene.vehicles.size(); ++index) {
      if (scene.vehicles[index].motion.at(countdown.time)) vehicles.push_back(index);
    }
  }
  std::ranges::sort(vehicles);
  vehicles.resize(std::min(vehicles.size(), most_vehicles));
  return countdown;
}

void add_countdown(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  if (state.countdown == nullptr) return;
  const Countdown& countdown = *state.countdown;
  const auto seconds = [&](double time) {
    return layout.number(in_unit(std::abs(countdown.time - time), {"s"}, 2));
  };
  const auto distance = [&](std::size_t index, double time) {
    const Motion& motion = scene.vehicles[index].motion;
    const double left = motion.distance_at(countdown.time) - motion.distance_at(time);
    return layout.number(in_unit(std::abs(left), length_unit(state.display), 1));
  };
  // The box is as wide as it ever needs to be, so that nothing moves as it counts.
  double name_width = width_of(layout.text("Since " + countdown.name, true));
  double number_width = std::max(width_of(seconds(scene.start())), width_of(seconds(scene.end())));
  std::vector<Text> names;
  for (const std::size_t index : countdown.vehicles) {
    const Vehicle& vehicle = scene.vehicles[index];
    names.push_back(layout.name(vehicle.name));
    name_width = std::max(name_width, width_of(names.back()));
    for (const double time : {vehicle.motion.start(), vehicle.motion.end()}) {
      number_width = std::max(number_width, width_of(distance(index, time)));
    }
  }
  const double width = name_width + layout.em + number_width;
  auto at = layout.add(layout.frame(), {1, 1}, width, names.size() + 1);
  if (!at) return;
  const bool before = state.time < countdown.time + 1e-9;
  layout.write(layout.text((before ? "To " : "Since ") + countdown.name, true), *at);
  layout.write(seconds(state.time), *at + Vec2(width, 0));
  for (std::size_t row = 0; row < names.size(); ++row) {
    const std::size_t index = countdown.vehicles[row];
    const bool present = scene.vehicles[index].motion.at(state.time).has_value();
    at->y() += layout.row;
    layout.write(names[row], *at);
    layout.write(present ? distance(index, state.time) : layout.number("–"), *at + Vec2(width, 0));
  }
}

}  // namespace crashreel
