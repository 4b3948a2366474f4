#include "crashreel/formats/tapes/recorded_speed.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/motion/contradictions.hpp"

namespace crashreel {

void settle_speed(Tape& tape, TapeRecord& record) {
  const Series& vx = tape["vx"];
  const Series& vy = tape["vy"];
  if (vx.empty() != vy.empty() && record.dialect->name.empty()) {
    record.remark_once("one component of velocity not used, as it is no speed");
  }
  if (vx.empty() || vy.empty()) tape["vx"] = tape["vy"] = tape["vz"] = Series();
  // Some programs give a speed the sign of the gear.
  for (double& speed : tape["speed"]) speed = std::abs(speed);
  // SUMO's is along the lane, which its vehicles leave only to jump to the next.
  if (record.dialect != &sumo_dialect && speed_is_lengthwise(tape)) {
    record.remark_once("speed not used, as it is only the component along the body");
    tape["speed"].clear();
  }
  for (std::size_t row = tape["speed"].size(); row < vx.size(); ++row) {
    tape["speed"].push_back(std::hypot(vx[row], vy[row]));
  }
  if (!vx.empty() && !velocity_is_in_world_axes(tape))
    tape["vx"] = tape["vy"] = tape["vz"] = Series();
  // A logger fills the column of a sensor that is not fitted with zeros.
  if (!tape["speed"].empty() && std::ranges::max(tape["speed"]) == 0 &&
      speed_contradiction({&tape, 1})) {
    record.remark_once("speed not used, as it is 0 throughout");
    tape["speed"].clear();
  }
}

void hold_bearing_at_rest(Tape& tape) {
  const auto moving = [](double speed) { return speed > 1; };
  const auto first = std::ranges::find_if(tape["speed"], moving);
  if (first == tape["speed"].end() || tape["yaw"].empty()) return;
  double held = tape["yaw"][static_cast<std::size_t>(first - tape["speed"].begin())];
  for (std::size_t row = 0; row < tape["yaw"].size(); ++row) {
    if (moving(tape["speed"][row])) held = tape["yaw"][row];
    tape["yaw"][row] = held;
  }
}

}  // namespace crashreel
