#pragma once

#include <optional>
#include <span>
#include <vector>

#include "crashreel/renderer/compositor/annotator.hpp"
#include "crashreel/renderer/compositor/compositor.hpp"
#include "crashreel/renderer/compositor/countdown.hpp"
#include "crashreel/renderer/studio.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

class VehicleArrows;

/// What the widgets know about one frame.
struct OverlayState {
  Size size{};
  double time = 0;
  double playback_speed = 1;
  Display display{};
  bool on_paper = false;  ///< Over a line drawing, not a shaded picture.
  std::vector<Pane> panes{};
  Style style = Style::shaded;
  const Countdown* countdown = nullptr;
  std::span<const Annotator> annotators{};  ///< One for each pane, or none.
  bool bare = false;  ///< Only the user's labels, dimensions and arrows are drawn.
  const VehicleArrows* arrows = nullptr;
  bool as_vectors = false;  ///< For an SVG or PDF file.
  std::optional<double> uncertain_speeds_from{};
};

/// Title, clock, speed, playback rate, legend, what is inferred or illustrative, the names of
/// split panes, and letters on vehicles that are drawn in the same ink. Under them all lie the
/// user's labels and dimensions, whose text keeps clear of the rest.
Drawing overlay(const Scene& scene, const OverlayState& state);

}  // namespace crashreel
