#pragma once

// A signal's head, in its own axes: x toward the traffic, and y to the driver's right.

#include <span>
#include <vector>

#include "crashreel/scenes/scene.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// How far the head reaches behind its lamps, and to each side of and above its middle.
Vec3 signal_head_reach(std::size_t columns);

/// The housing with its backboard, visors and unlit lenses.
Mesh signal_head_mesh(std::span<const SignalArrow> columns, Color housing);

/// Adds the lamps that are lit at that time. If the state is unknown, all are grey.
void add_signal_lamps(const Signal& signal, double time, Moment& moment);

}  // namespace crashreel
