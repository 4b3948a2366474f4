#pragma once

// A beam sampled so that a direction finds its cell without trigonometry. For a direction
// (x, y, z), with h = sqrt(x² + y²):
//
//     u = y / (|y| + across * |x|), continued to ±2 behind the lamp, runs along the columns
//     v = z / (|z| + up * h), from -1 to 1, runs along the rows

#include <algorithm>
#include <cstdint>
#include <functional>
#include <vector>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

struct BeamGrid {
  int columns = 1;  ///< 1 if the beam is the same all round its z axis.
  int rows = 2;
  float across = 1;  ///< Values under 1 crowd the cells toward +x, where a headlamp needs them.
  float up = 1;
};

class BeamTable {
 public:
  BeamTable(const std::function<double(const Vec3&)>& candelas, const BeamGrid& grid);

  /// At least the greatest intensity toward any point of a box in the beam's axes.
  [[nodiscard]] float peak_toward(const Eigen::Vector3f& low, const Eigen::Vector3f& high) const;

  /// A looser and quicker bound, for places that are at least this far from the beam's z axis and
  /// at most this far below the lamp.
  [[nodiscard]] float peak_beyond(float radius, float depth) const {
    const float below = std::max(depth, 0.0F);
    const float fall = below / (below + grid_.up * radius + 1e-20F);
    return peaks_above_[static_cast<std::size_t>((1 - fall) * static_cast<float>(grid_.rows - 1) /
                                                 2)];
  }

  /// Column after column, with a spare one at the end. Each word holds the top halves of two
  /// floats, so that one load gives both: its own row's above, and the next row's below.
  [[nodiscard]] const std::int32_t* pairs() const { return pairs_.data(); }

  /// The bounds of where the beam gives over 1 lux.
  [[nodiscard]] const Box3& lit_bounds() const { return lit_bounds_; }

 private:
  struct Peaks {
    int rows = 0;
    std::vector<float> values{};
  };

  BeamGrid grid_;
  std::vector<std::int32_t> pairs_;
  std::vector<Peaks> peaks_;        ///< Over blocks of 1, 2, 4... cells each way.
  std::vector<float> peaks_above_;  ///< Over each row and all those above it.
  Box3 lit_bounds_{Vec3::Zero()};
};

}  // namespace crashreel
