#pragma once

#include "crashreel/scenes/motion/motion.hpp"

namespace crashreel {

/// The probability that the speed at `time` is over `tolerance` from the motion's own, judged by
/// the recorded positions before that time alone. It is 0 if there are too few of those.
double chance_of_other_speed(const Motion& motion, double time, double tolerance);

}  // namespace crashreel
