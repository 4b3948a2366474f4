#pragma once

// Whether a tape's rows settle the speed at an impact. Sparse or noisy rows hide braking that
// begins just before it, and may blur the impact itself into the speed going in.

#include <optional>

#include "crashreel/scenes/events/events.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

/// For a collision's `speed`. False for other events.
bool impact_speed_is_uncertain(const Scene& scene, const Event& event);

/// The time from which the speeds in a picture are in doubt: two rows before the first such
/// collision, or break in velocity. Collisions are sought only if some tape is sparse or noisy.
std::optional<double> uncertain_speeds_from(const Scene& scene);

}  // namespace crashreel
