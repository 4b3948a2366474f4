#pragma once

// Lines in plan. Each has at least two points, and no point repeats the one before.

#include <optional>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel {

/// The distance along the path to each of its points.
std::vector<double> chainages(std::span<const Vec2> path);

/// A place on a path: `share` of the way from point `leg` to the next.
struct PathPlace {
  std::size_t leg = 0;
  double share = 0;
};

PathPlace place_at(std::span<const double> chainages, double distance);

struct NearestLeg {
  Vec2 direction = Vec2::UnitX();
  Vec2 point = Vec2::Zero();
  double station = 0;  ///< The distance along the path to `point`.
};

/// Where the path comes nearest to `point`.
NearestLeg nearest_leg(std::span<const Vec2> path, const Vec2& point);

struct RoundedCorner {
  double turn = 0;        ///< Positive to the left.
  double tangent = 0;     ///< How far before the corner its arc starts.
  double tightening = 1;  ///< The arc's radius over the one that was given.
};

/// For each point of a path that is no loop, the arc that `rounded` gives it. The ends have none.
std::vector<RoundedCorner> rounded_corners(std::span<const Vec2> points,
                                           std::optional<double> radius);

struct RoundedPath {
  std::vector<Vec2> points{};
  double tightening = 1;  ///< The tightest arc's radius over the one that was given.
};

/// The path with an arc in each corner: of `radius`, or else the widest that passes within 0.25 m
/// of the corner. An arc is tightened where its legs are too short for it.
RoundedPath rounded(std::span<const Vec2> path, std::optional<double> radius);

/// The line at `distance` to the left of a path, which may loop or cross itself.
std::vector<Vec2> parallel_to(std::span<const Vec2> path, double distance);

/// The stretches that are `on`, starting with one.
std::vector<std::vector<Vec2>> dashes_of(std::span<const Vec2> path, double on, double off);

/// Each point of the path, moved `distance` to the left. It is quick, and good for distances that
/// are small beside the path's bends. A path that ends at its start is a loop.
std::vector<Vec2> mitred_line(std::span<const Vec2> path, double distance);

/// The band between two such lines, of which `left` is the greater distance.
Polygon band_beside(std::span<const Vec2> path, double right, double left);

}  // namespace crashreel
