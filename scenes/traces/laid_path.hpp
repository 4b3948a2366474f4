#pragma once

#include <vector>

#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// The path of a point that is laid down as time passes.
class LaidPath {
 public:
  /// Needs at least two points, and a rising time for each.
  LaidPath(std::vector<double> times, std::vector<Vec3> points);

  [[nodiscard]] double start() const { return times_.front(); }
  [[nodiscard]] double end() const { return times_.back(); }

  /// As much as is laid by `time`, which must be after the start, in few points and true to 2 cm.
  [[nodiscard]] std::vector<Vec3> until(double time) const;
  /// What is laid between two times. The span must overlap the path's own.
  [[nodiscard]] std::vector<Vec3> between(double from, double to) const;

 private:
  std::vector<double> times_;
  std::vector<Vec3> points_;
  std::vector<std::size_t> corners_;  ///< The points that the path needs.
};

/// Gathers samples into paths, of which each gap starts a new one.
struct PathLayer {
  std::vector<LaidPath> paths{};
  std::vector<double> times{};
  std::vector<Vec3> points{};

  void add(double time, const Vec3& point);
  /// Ends the path in hand, and keeps it if it is at least this long.
  void lift(double shortest);
};

}  // namespace crashreel
