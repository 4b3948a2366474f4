#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// Where a point lies by a path in plan.
struct StationOffset {
  double station = 0;         ///< The distance along the path.
  double offset = 0;          ///< To the left of it.
  Vec2 left = Vec2::UnitY();  ///< The path's unit normal there.
};

StationOffset station_offset(std::span<const Vec2> path, const Vec2& point);

/// How a barrier moves. Its displacement is linear between nodes and between times, runs out to
/// nothing within 2 m beyond the end nodes, and holds before the first time and after the last.
struct BarrierModel {
  /// Throws `Error` if a node is not on the barrier, or its record is unusable.
  BarrierModel(std::vector<Vec2> barrier_path, std::span<const NodeTrack> nodes);

  std::vector<Vec2> path{};         ///< As it stands at first.
  std::vector<double> distances{};  ///< Along the path, to each of its points.
  std::vector<double> stations{};
  std::vector<Vec2> lefts{};  ///< The path's normal at each station.
  std::vector<double> times{};
  std::vector<std::vector<Vec3>> displacements{};  ///< For each station, at each time.

  [[nodiscard]] Vec3 displacement(double station, double time) const;
  /// To the left, at one of the stations and one of the times.
  [[nodiscard]] double deflection(std::size_t station, std::size_t time) const {
    return lefts[station].dot(in_plan(displacements[station][time]));
  }

  struct Peak {
    std::size_t station = 0;
    std::size_t time = 0;
    double deflection = 0;  ///< To the left.
  };
  Peak peak{};  ///< The deflection of greatest size.
  /// The same from one of the times on.
  [[nodiscard]] Peak peak_from(std::size_t first_time) const;

  /// Where the barrier's line is in plan, at a station and a time.
  [[nodiscard]] Vec2 place(double station, double time) const;
  /// The barrier's line in plan at a time, from its first station to its last.
  [[nodiscard]] std::vector<Vec2> line_at(double time) const;
};

}  // namespace crashreel
