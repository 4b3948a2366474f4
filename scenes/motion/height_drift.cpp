#include "crashreel/scenes/motion/height_drift.hpp"

#include <Eigen/SparseCholesky>
#include <algorithm>
#include <boost/container_hash/hash.hpp>
#include <cmath>
#include <cstdint>
#include <map>
#include <optional>
#include <unordered_map>
#include <utility>

#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

constexpr double most_waypoints = 100'000;
constexpr double same_street = 4.5;  // Passes are compared this far apart sideways: the next lane.
constexpr double shortest_loop = 40;
constexpr std::size_t waypoints_per_revisit = 20;

/// A place on a path where the vehicle is on its wheels.
struct Waypoint {
  std::size_t tape = 0;
  double along = 0;              // The distance driven, in plan.
  Vec3 ground = Vec3::Zero();    // Under the vehicle.
  Vec3 forward = Vec3::UnitX();  // Of unit length in plan, so z is the grade.
  std::optional<double> bank{};  // The rise to the left, where roll is recorded.
};

/// Two passes over one stretch of street.
struct Revisit {
  std::size_t later = 0;  // Both are indices of waypoints.
  std::size_t earlier = 0;
  double rise = 0;       // Of the later over the earlier.
  double tolerance = 0;  // How much of that the street's own shape could explain.

  [[nodiscard]] bool disagrees() const { return std::abs(rise) > tolerance; }
};

double plan_step(const Tape& tape, std::size_t row) {
  return leads_on(tape, row) ? in_plan(position_in(tape, row + 1) - position_in(tape, row)).norm()
                             : 0;
}

/// Whether the vehicle is falling at some time within a second of `time`.
bool near_a_flight(const Tape& tape, double time) {
  constexpr double window = 0.3;
  const auto height = [&](double at) {
    if (at <= tape.time.front()) return tape["z"].front();
    if (at >= tape.time.back()) return tape["z"].back();
    const std::size_t row = first_index_from(tape.time, at) - 1;
    const double share = (at - tape.time[row]) / (tape.time[row + 1] - tape.time[row]);
    return std::lerp(tape["z"][row], tape["z"][row + 1], share);
  };
  std::array<double, 9> heights{};
  for (std::size_t i = 0; i < heights.size(); ++i)
    heights[i] = height(time + (static_cast<double>(i) - 4) * window);
  for (std::size_t i = 2; i < heights.size(); ++i) {
    if (heights[i] - 2 * heights[i - 1] + heights[i - 2] < -0.6 * gravity * window * window)
      return true;
  }
  return false;
}

void add_waypoints(const Tape& tape, std::size_t index, double spacing,
                   std::vector<Waypoint>& waypoints) {
  const double above_ground = tape.reference.z() + tape.dimensions.ride_height();
  double along = 0;
  double next = 0;
  for (std::size_t row = 0; row + 1 < tape.time.size(); ++row) {
    const double step = plan_step(tape, row);
    for (; next < along + step; next += spacing) {
      const Vec3 leg = position_in(tape, row + 1) - position_in(tape, row);
      const double share = (next - along) / step;
      Waypoint point{index, next, position_in(tape, row) + share * leg, leg / step};
      point.ground.z() -= above_ground;
      if (!tape["roll"].empty()) {
        if (std::cos(tape["roll"][row]) < 0.8) continue;
        point.bank = std::tan(tape["roll"][row]);
      }
      if (near_a_flight(tape, std::lerp(tape.time[row], tape.time[row + 1], share))) continue;
      waypoints.push_back(point);
    }
    along += step;
  }
}

/// Takes each direction and grade from the neighbours, since rows may be closer than their noise.
void steady_directions(std::span<Waypoint> waypoints, double spacing) {
  constexpr std::size_t reach = 2;
  for (std::size_t i = reach; i + reach < waypoints.size(); ++i) {
    const Waypoint& before = waypoints[i - reach];
    const Waypoint& after = waypoints[i + reach];
    const Vec3 chord = after.ground - before.ground;
    const double length = in_plan(chord).norm();
    if (before.tape == after.tape && length > 0 && length < (2 * reach + 1) * spacing)
      waypoints[i].forward = chord / length;
  }
}

/// Empty unless the two are passes over the same place, on the same storey.
std::optional<Revisit> revisit_of(std::span<const Waypoint> waypoints, std::size_t later,
                                  std::size_t earlier, double spacing) {
  const Waypoint& now = waypoints[later];
  const Waypoint& then = waypoints[earlier];
  const Vec2 apart = in_plan(now.ground - then.ground);
  const double ahead = apart.dot(in_plan(then.forward));
  const double left = cross(in_plan(then.forward), apart);
  if (std::abs(left) > same_street || std::abs(ahead) > spacing) return {};
  // Where roll is recorded, the cross slope between the two lies between theirs.
  const double alignment = in_plan(now.forward).dot(in_plan(then.forward));
  const double bank_then = then.bank.value_or(0);
  const double bank_now = now.bank.value_or(0) * alignment +
                          now.forward.z() * cross(in_plan(then.forward), in_plan(now.forward));
  const double unknown_slope = (then.bank ? 0.04 : 0.1) + std::abs(bank_now - bank_then);
  const double rise = now.ground.z() - then.ground.z() - ahead * then.forward.z() -
                      left * (bank_then + bank_now) / 2;
  // A ramp of a car park climbs far faster than heights drift, and a bridge clears 4 m.
  const bool same_way = std::abs(alignment) > 0.9;
  const double loop = now.tape == then.tape ? now.along - then.along : HUGE_VAL;
  const double headroom = same_way ? std::clamp(0.01 * loop, 2.0, 4.0) : 2;
  if (std::abs(rise) > std::min(headroom, 0.02 * loop)) return {};
  return Revisit{later, earlier, rise, 0.08 + std::abs(left) * unknown_slope};
}

/// Pairs each waypoint with the nearest that was passed before.
std::vector<Revisit> revisited_waypoints(std::span<const Waypoint> waypoints, double spacing) {
  using Cell = std::pair<std::int64_t, std::int64_t>;
  const double side = std::max(same_street, spacing);
  const auto cell_of = [&](const Waypoint& point) {
    return Cell(std::llround(point.ground.x() / side), std::llround(point.ground.y() / side));
  };
  // A cell keeps its last few, so that many laps cost no more each than two.
  constexpr std::size_t most_in_a_cell = 24;
  std::unordered_map<Cell, std::vector<std::size_t>, boost::hash<Cell>> passed;
  std::vector<Revisit> revisits;
  std::size_t behind = 0;
  for (std::size_t index = 0; index < waypoints.size(); ++index) {
    const Waypoint& now = waypoints[index];
    for (;
         waypoints[behind].tape != now.tape || now.along - waypoints[behind].along > shortest_loop;
         ++behind) {
      std::vector<std::size_t>& cell = passed[cell_of(waypoints[behind])];
      if (cell.size() == most_in_a_cell) cell.erase(cell.begin());
      cell.push_back(behind);
    }
    std::optional<Revisit> best;
    // Staying with one earlier pass lets a stretch's median average out the noise.
    const auto cost = [&](const Revisit& revisit) {
      const bool goes_on = !revisits.empty() && revisit.earlier + 3 >= revisits.back().earlier &&
                           revisit.earlier <= revisits.back().earlier + 3;
      return revisit.tolerance * (goes_on ? 0.5 : 1);
    };
    const auto [x, y] = cell_of(now);
    for (int k = 0; k < 9; ++k) {
      const auto cell = passed.find({x + k % 3 - 1, y + k / 3 - 1});
      if (cell == passed.end()) continue;
      for (const std::size_t earlier : cell->second) {
        const auto found = revisit_of(waypoints, index, earlier, spacing);
        if (found && (!best || cost(*found) < cost(*best))) best = found;
      }
    }
    if (best) revisits.push_back(*best);
  }
  return revisits;
}

/// One revisit for each short stretch, with its median rise, so that noise and bumps do not count.
std::vector<Revisit> by_stretch(std::span<const Waypoint> waypoints, std::vector<Revisit> all) {
  std::vector<Revisit> stretches;
  for (auto first = all.begin(); first != all.end();) {
    const auto end = std::find_if(first, all.end(), [&](const Revisit& next) {
      return next.later >= first->later + waypoints_per_revisit ||
             waypoints[next.later].tape != waypoints[first->later].tape;
    });
    const auto middle = first + (end - first) / 2;
    std::ranges::nth_element(first, middle, end, {}, &Revisit::rise);
    stretches.push_back(*middle);
    first = end;
  }
  return stretches;
}

/// Keeps the revisits of a tape that disagrees with itself, and of two that disagree along most of
/// a street. Two runs that differ only here and there met different things.
void keep_drifting(std::span<const Waypoint> waypoints, std::vector<Revisit>& revisits) {
  struct Tally {
    int all = 0;
    int disagreeing = 0;
  };
  const auto tapes_of = [&](const Revisit& revisit) {
    return std::pair(waypoints[revisit.later].tape, waypoints[revisit.earlier].tape);
  };
  std::map<std::pair<std::size_t, std::size_t>, Tally> tallies;
  for (const Revisit& revisit : revisits) {
    Tally& tally = tallies[tapes_of(revisit)];
    ++tally.all;
    tally.disagreeing += revisit.disagrees() ? 1 : 0;
  }
  std::erase_if(revisits, [&](const Revisit& revisit) {
    const auto tapes = tapes_of(revisit);
    const Tally& tally = tallies[tapes];
    if (tapes.first == tapes.second) return tally.disagreeing == 0;
    return tally.disagreeing < 3 || 3 * tally.disagreeing < 2 * tally.all;
  });
}

/// The drift at each waypoint that a revisit names, by least squares: it matches the rises, and
/// changes as slowly as it can along each path. It starts from 0 on the earliest tape.
std::map<std::size_t, double> drift_at_waypoints(std::span<const Waypoint> waypoints,
                                                 std::span<const Revisit> revisits) {
  std::map<std::size_t, int> unknowns;
  for (const Revisit& revisit : revisits) unknowns[revisit.later] = unknowns[revisit.earlier] = 0;
  int count = 0;
  for (auto& [waypoint, unknown] : unknowns) unknown = count++;

  std::vector<Eigen::Triplet<double>> terms;
  Eigen::VectorXd sums = Eigen::VectorXd::Zero(count);
  const auto want_difference = [&](int a, int b, double difference, double weight) {
    terms.insert(terms.end(), {{a, a, weight}, {b, b, weight}, {a, b, -weight}, {b, a, -weight}});
    sums[a] += weight * difference;
    sums[b] -= weight * difference;
  };
  std::vector<bool> follows_another(waypoints.back().tape + 1);
  for (const auto& [later, earlier, rise, tolerance] : revisits) {
    want_difference(unknowns[later], unknowns[earlier], rise, 0.1 / (tolerance * tolerance));
    if (waypoints[later].tape != waypoints[earlier].tape)
      follows_another[waypoints[later].tape] = true;
  }
  const Waypoint* last = nullptr;
  for (const auto& [index, unknown] : unknowns) {
    const Waypoint& point = waypoints[index];
    if (last != nullptr && last->tape == point.tape) {
      want_difference(unknown, unknown - 1, 0, 1 / (point.along - last->along));
    } else if (!follows_another[point.tape]) {
      terms.emplace_back(unknown, unknown, 1e6);
    }
    last = &point;
  }
  Eigen::SparseMatrix<double> matrix(count, count);
  matrix.setFromTriplets(terms.begin(), terms.end());
  const Eigen::VectorXd solved =
      Eigen::SimplicialLDLT<Eigen::SparseMatrix<double>>(matrix).solve(sums);
  std::map<std::size_t, double> drift;
  for (const auto& [index, unknown] : unknowns) drift[index] = solved[unknown];
  return drift;
}

/// A knot stands for the middle of a stretch, so the drift's mean rate is carried on past each end.
void extend_knots(std::vector<Vec2>& knots, double reach) {
  const Vec2 span = knots.back() - knots.front();
  if (span.x() < shortest_loop) return;
  const Vec2 step = span * (reach / span.x());
  knots.insert(knots.begin(), Vec2(knots.front() - step));
  knots.emplace_back(Vec2(knots.back() + step));
}

/// `knots` hold the distance driven and the drift there. Returns the largest change.
double subtract_drift(Tape& tape, std::span<const Vec2> knots) {
  double largest = 0;
  double along = 0;
  std::size_t next = 0;
  for (std::size_t row = 0; row < tape["z"].size(); ++row) {
    while (next < knots.size() && knots[next].x() <= along) ++next;
    const Vec2& from = knots[next == 0 ? 0 : next - 1];
    const Vec2& to = knots[std::min(next, knots.size() - 1)];
    const double share = &from == &to ? 0 : (along - from.x()) / (to.x() - from.x());
    const double drift = std::lerp(from.y(), to.y(), share);
    tape["z"][row] -= drift;
    largest = std::max(largest, std::abs(drift));
    along += plan_step(tape, row);
  }
  return largest;
}

}  // namespace

std::vector<double> remove_height_drift(std::span<Tape> tapes) {
  double length = 0;
  for (const Tape& tape : tapes) {
    for (std::size_t row = 0; row < tape["z"].size(); ++row) length += plan_step(tape, row);
  }
  const double spacing = std::max(1.0, length / most_waypoints);
  std::vector<Waypoint> waypoints;
  for (std::size_t index = 0; index < tapes.size(); ++index) {
    if (!tapes[index]["z"].empty()) add_waypoints(tapes[index], index, spacing, waypoints);
  }
  steady_directions(waypoints, spacing);
  std::vector<Revisit> revisits = by_stretch(waypoints, revisited_waypoints(waypoints, spacing));
  keep_drifting(waypoints, revisits);
  std::vector<double> changes(tapes.size());
  if (revisits.empty()) return changes;

  std::vector<std::vector<Vec2>> knots(tapes.size());
  for (const auto& [index, drift] : drift_at_waypoints(waypoints, revisits))
    knots[waypoints[index].tape].emplace_back(waypoints[index].along, drift);
  for (std::size_t index = 0; index < tapes.size(); ++index) {
    const auto matters = [](const Vec2& knot) { return std::abs(knot.y()) > 0.02; };
    if (std::ranges::none_of(knots[index], matters)) continue;
    extend_knots(knots[index], waypoints_per_revisit * spacing);
    changes[index] = subtract_drift(tapes[index], knots[index]);
  }
  return changes;
}

}  // namespace crashreel
