#include "crashreel/scenes/roadside/deflection.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

constexpr double run_out_length = 2;
constexpr double furthest_node = 3;
// Nodes that are closer along the barrier than this, as at a rail's top and bottom, are averaged.
constexpr double least_node_spacing = 0.05;
constexpr std::size_t most_node_samples = 50'000'000;

/// The first of two neighbouring values, and the fraction of the way to the second.
PathPlace bracket_of(std::span<const double> rising, double value) {
  if (value <= rising.front()) return {0, 0};
  if (value >= rising.back()) return {rising.size() - 1, 0};
  return place_at(rising, value);
}

Vec3 blended_at(const std::vector<Vec3>& values, const PathPlace& place) {
  const Vec3& first = values[place.leg];
  return place.share == 0 ? first : Vec3(first + place.share * (values[place.leg + 1] - first));
}

void check_node(const NodeTrack& node) {
  if (node.times.empty() || node.times.size() != node.positions.size() ||
      std::ranges::adjacent_find(node.times, std::greater_equal()) != node.times.end()) {
    throw Error(node.source, "a node of the barrier needs one position for each of its times",
                "List each node's rows in order of time, and each time once.");
  }
}

std::vector<double> times_of_nodes(std::span<const NodeTrack> nodes) {
  std::vector<double> times;
  for (const NodeTrack& node : nodes) {
    check_node(node);
    if (node.times != nodes.front().times || times.empty()) {
      times.insert(times.end(), node.times.begin(), node.times.end());
    }
  }
  std::ranges::sort(times);
  times.erase(std::unique(times.begin(), times.end()), times.end());
  if (times.size() * nodes.size() > most_node_samples) {
    throw Error(nodes.front().source,
                fmt::format("the barrier's nodes times their times are over the limit of {}",
                            most_node_samples),
                "Give fewer nodes, and the same times for each.");
  }
  return times;
}

std::vector<std::pair<double, const NodeTrack*>> nodes_in_order(std::span<const Vec2> path,
                                                                std::span<const NodeTrack> nodes) {
  std::vector<std::pair<double, const NodeTrack*>> ordered;
  for (const NodeTrack& node : nodes) {
    const Vec2 start = in_plan(node.positions.front());
    const NearestLeg nearest = nearest_leg(path, start);
    const double distance = (nearest.point - start).norm();
    if (!(distance <= furthest_node)) {
      throw Error(node.source, fmt::format("this node starts {:.4g} m from its barrier", distance),
                  "Give points along the barrier's path, and check their units and axes.");
    }
    ordered.emplace_back(nearest.station, &node);
  }
  std::ranges::stable_sort(ordered, {}, &std::pair<double, const NodeTrack*>::first);
  return ordered;
}

}  // namespace

StationOffset station_offset(std::span<const Vec2> path, const Vec2& point) {
  const NearestLeg nearest = nearest_leg(path, point);
  const Vec2 left(-nearest.direction.y(), nearest.direction.x());
  return {nearest.station, left.dot(point - nearest.point), left};
}

BarrierModel::BarrierModel(std::vector<Vec2> barrier_path, std::span<const NodeTrack> nodes)
    : path(std::move(barrier_path)), distances(chainages(path)), times(times_of_nodes(nodes)) {
  const auto ordered = nodes_in_order(path, nodes);
  const auto add_station = [&](double station) -> std::vector<Vec3>& {
    const std::size_t leg = place_at(distances, station).leg;
    stations.push_back(station);
    lefts.push_back((path[leg + 1] - path[leg]).unitOrthogonal());
    return displacements.emplace_back(times.size(), Vec3::Zero());
  };
  const double first = ordered.front().first;
  if (first > least_node_spacing) add_station(std::max(first - run_out_length, 0.0));
  double joined = 0;
  for (const auto& [station, node] : ordered) {
    const bool joins = joined > 0 && station - stations.back() < least_node_spacing;
    joined = joins ? joined + 1 : 1;
    std::vector<Vec3>& mean = joins ? displacements.back() : add_station(station);
    for (std::size_t k = 0; k < times.size(); ++k) {
      const Vec3 position = blended_at(node->positions, bracket_of(node->times, times[k]));
      mean[k] += (position - node->positions.front() - mean[k]) / joined;
    }
  }
  if (distances.back() - stations.back() > least_node_spacing) {
    add_station(std::min(stations.back() + run_out_length, distances.back()));
  }
  peak = peak_from(0);
}

Vec3 BarrierModel::displacement(double station, double time) const {
  const PathPlace when = bracket_of(times, time);
  const auto [index, share] = bracket_of(stations, station);
  const Vec3 first = blended_at(displacements[index], when);
  if (share == 0) return first;
  return first + share * (blended_at(displacements[index + 1], when) - first);
}

BarrierModel::Peak BarrierModel::peak_from(std::size_t first_time) const {
  Peak greatest{.time = first_time};
  for (std::size_t time = first_time; time < times.size(); ++time) {
    for (std::size_t station = 0; station < stations.size(); ++station) {
      const double here = deflection(station, time);
      if (std::abs(here) > std::abs(greatest.deflection)) greatest = {station, time, here};
    }
  }
  return greatest;
}

Vec2 BarrierModel::place(double station, double time) const {
  const auto [leg, share] = place_at(distances, station);
  return path[leg] + share * (path[leg + 1] - path[leg]) + in_plan(displacement(station, time));
}

std::vector<Vec2> BarrierModel::line_at(double time) const {
  std::vector<double> bends;
  std::ranges::set_union(stations, distances, std::back_inserter(bends));
  std::vector<Vec2> line;
  for (const double station : bends) {
    if (station < stations.front() || station > stations.back()) continue;
    line.push_back(place(station, time));
  }
  return line;
}

}  // namespace crashreel
