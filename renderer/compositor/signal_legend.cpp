#include "crashreel/renderer/compositor/signal_legend.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/scenes/roadside/signal_timing.hpp"

namespace crashreel {
namespace {

constexpr std::size_t most_signal_rows = 8;

// Of all that it ever says, so that the box keeps its size.
double widest_state(const OverlayLayout& layout, const Scene& scene, const Signal& signal) {
  std::vector<SignalState> states{phase_at(signal, scene.start()).state};
  for (const SignalChange& change : signal.changes) {
    if (std::ranges::find(states, change.state) == states.end()) states.push_back(change.state);
  }
  double widest = 0;
  for (const SignalState& state : states) {
    widest = std::max(widest, width_of(layout.text(words_for(state))));
  }
  return widest;
}

}  // namespace

void add_signal_legend(OverlayLayout& layout, const Scene& scene, const OverlayState& state) {
  std::vector<const Signal*> signals;
  for (const Signal& signal : scene.site->signals) {
    if (signal.named) signals.push_back(&signal);
  }
  if (signals.empty()) return;
  const std::size_t left_out = signals.size() - std::min(signals.size(), most_signal_rows);
  signals.resize(signals.size() - left_out);

  std::vector<Text> names;
  double name_width = 0;
  double state_width = 0;
  for (const Signal* signal : signals) {
    names.push_back(layout.name(signal->name));
    name_width = std::max(name_width, width_of(names.back()));
    state_width = std::max(state_width, widest_state(layout, scene, *signal));
  }
  const double radius = 0.45 * layout.em;
  const double lamp = name_width + layout.padding + radius;
  const double words = lamp + radius + 0.7 * layout.padding;
  const Text rest = layout.text(left_out > 0 ? fmt::format("and {} more", left_out) : "");
  auto at = layout.add(layout.frame(), {0, 0}, std::max(words + state_width, width_of(rest)),
                       signals.size() + (left_out > 0 ? 1 : 0));
  if (!at) return;
  for (std::size_t i = 0; i < signals.size(); ++i, at->y() += layout.row) {
    const SignalState shown = phase_at(*signals[i], state.time).state;
    layout.write(names[i], *at);
    layout.drawing.marks.emplace_back(
        Shape{.paths = {circle_path(*at + Vec2(lamp, -cap_height * layout.em / 2), radius)},
              .fill = color_of(shown),
              .stroke = Stroke{layout.ink, layout.em / 22}});
    layout.write(layout.text(words_for(shown)), *at + Vec2(words, 0));
  }
  if (left_out > 0) layout.write(rest, *at);
}

}  // namespace crashreel
