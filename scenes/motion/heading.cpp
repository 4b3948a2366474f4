// The path is thinned to stations that are further apart than its noise, so that a standstill
// becomes one station. The stretches between stations are sorted into forward and reverse, and
// each row takes its heading from where it lies along them.

#include "crashreel/scenes/motion/heading.hpp"

#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <optional>
#include <span>
#include <utility>

#include "crashreel/scenes/motion/path.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

Vec2 place_in(const Tape& tape, std::size_t row) { return {tape["x"][row], tape["y"][row]}; }

/// The least move to a row that is surely more than noise.
class Baseline {
 public:
  explicit Baseline(const Tape& tape) : tape_(tape), noise_({tape.time, tape["x"], tape["y"]}) {}

  /// `row` is not the first.
  double operator()(std::size_t row) const {
    const double step = (place_in(tape_, row) - place_in(tape_, row - 1)).norm();
    const bool may_be_drifting = step < 2 * (tape_.time[row] - tape_.time[row - 1]);
    return std::max({tape_.dimensions.length / 20, std::min(15 * noise_.at(row), 12.0),
                     may_be_drifting ? tape_.drift : 0});
  }

 private:
  const Tape& tape_;
  PositionNoise noise_;
};

struct Station {
  Vec2 place = Vec2::Zero();  ///< The mean of its rows.
  std::size_t first_row = 0;
  std::size_t middle_row = 0;
  double heading = 0;
  // Of the stretch to the next station:
  double length = 0;
  double speed = 0;
  double facing = 0;
};

std::vector<Station> stations_along(const Tape& tape, const Baseline& baseline, std::size_t first,
                                    std::size_t end) {
  std::vector<Station> stations;
  for (std::size_t row = first; row < end;) {
    Station station{.place = place_in(tape, row), .first_row = row, .middle_row = row};
    const Vec2 start = station.place;
    for (++row; row < end && (place_in(tape, row) - start).norm() < baseline(row); ++row) {
      const auto count = static_cast<double>(row - station.first_row + 1);
      station.place += (place_in(tape, row) - station.place) / count;
    }
    const auto distance = [&](std::size_t i) {
      return (place_in(tape, i) - station.place).squaredNorm();
    };
    for (std::size_t i = station.first_row; i < row; ++i) {
      if (distance(i) < distance(station.middle_row)) station.middle_row = i;
    }
    // A standstill at the edge of one station would else make a second, in no true direction.
    const bool apart = stations.empty() ||
                       (station.place - stations.back().place).norm() > 0.6 * baseline(row - 1);
    if (apart) stations.push_back(station);
  }
  for (std::size_t k = 0; k + 1 < stations.size(); ++k) {
    Station& from = stations[k];
    const Station& to = stations[k + 1];
    const Vec2 travel = to.place - from.place;
    from.length = travel.norm();
    from.speed = from.length / (tape.time[to.middle_row] - tape.time[from.middle_row]);
    from.facing = std::atan2(travel.y(), travel.x());
  }
  return stations;
}

/// Stretches driven in one gear.
struct GearRun {
  std::span<Station> stretches{};
  double length = 0;
  double top_speed = 0;

  [[nodiscard]] bool surely_forward() const {
    return length > 150 || (length > 30 && top_speed > 11);
  }
};

std::vector<GearRun> runs_between_cusps(std::span<Station> stretches) {
  std::vector<GearRun> runs;
  std::size_t first = 0;
  for (std::size_t k = 0; k < stretches.size(); ++k) {
    if (k == 0 || std::cos(stretches[k].facing - stretches[k - 1].facing) < -0.5) {
      runs.emplace_back();
      first = k;
    }
    GearRun& run = runs.back();
    run.stretches = stretches.subspan(first, k + 1 - first);
    run.length += stretches[k].length;
    run.top_speed = std::max(run.top_speed, stretches[k].speed);
  }
  return runs;
}

void face_backward_where_reversing(std::span<Station> stretches) {
  const std::vector<GearRun> runs = runs_between_cusps(stretches);
  const auto sure = std::ranges::find_if(runs, &GearRun::surely_forward);
  std::array<double, 2> lengths{};
  for (std::size_t i = 0; i < runs.size(); ++i) lengths[i % 2] += runs[i].length;
  // A tape starts forward, unless that would have it drive mostly in reverse.
  bool reversing =
      sure != runs.end() ? (sure - runs.begin()) % 2 == 1 : lengths[1] > 4 * lengths[0];
  for (const GearRun& run : runs) {
    reversing = reversing && !run.surely_forward();
    for (Station& stretch : run.stretches) stretch.facing += reversing ? pi : 0;
    reversing = !reversing;
  }
}

/// Exact on a circle, however uneven the stretches.
void set_headings(std::vector<Station>& stations) {
  const std::size_t last = stations.size() - 1;
  for (std::size_t k = 1; k < last; ++k) {
    const Station& in = stations[k - 1];
    Station& out = stations[k];
    const double turn = std::remainder(out.facing - in.facing, 2 * pi);
    out.facing = in.facing + turn;
    out.heading = in.facing + turn * in.length / (in.length + out.length);
  }
  const auto beyond = [&](const Station& stretch, const Station& inner) {
    const double bend = stretch.facing - inner.heading;
    const bool steady = last > 1 && stretch.speed > 3 && std::abs(bend) < 0.3;
    return stretch.facing + (steady ? bend : 0);
  };
  stations[0].heading = beyond(stations[0], stations[1]);
  stations[last].heading = beyond(stations[last - 1], stations[last - 1]);
}

void fill_rows(const Tape& tape, const std::vector<Station>& stations, std::span<double> yaw) {
  for (std::size_t k = 0; k + 1 < stations.size(); ++k) {
    const Station& from = stations[k];
    const Station& to = stations[k + 1];
    const Vec2 along = (to.place - from.place) / (from.length * from.length);
    double share = 0;
    for (std::size_t row = from.middle_row; row < to.middle_row; ++row) {
      share = std::clamp(along.dot(place_in(tape, row) - from.place), share, 1.0);
      yaw[row] = std::lerp(from.heading, to.heading, share);
    }
  }
}

Series heading_by_stations(const Tape& tape) {
  const Baseline baseline(tape);
  Series yaw(tape.time.size());
  std::vector<std::size_t> ends = tape.breaks;
  ends.push_back(yaw.size());
  const auto hold = [&](std::size_t from, std::size_t to, double heading) {
    std::ranges::fill(std::span(yaw).subspan(from, to - from), heading);
  };
  std::size_t first = 0;
  for (const std::size_t end : ends) {
    std::vector<Station> stations = stations_along(tape, baseline, first, end);
    if (stations.size() < 2) {
      hold(first, end, first == 0 ? 0 : yaw[first - 1]);
    } else {
      if (!is_person(tape.dimensions.type)) {
        face_backward_where_reversing(std::span(stations).first(stations.size() - 1));
      }
      set_headings(stations);
      hold(first, stations.front().middle_row, stations.front().heading);
      fill_rows(tape, stations, yaw);
      hold(stations.back().middle_row, end, stations.back().heading);
    }
    first = end;
  }
  return yaw;
}

/// Where the vehicle is clearly moving, and its rows are noisy or far apart, the direction of its
/// velocity is the better guide.
void follow_velocity(const Tape& tape, const Trajectory& plan, Series& yaw) {
  const auto is_stride = [&](std::size_t from) {
    return leads_on(tape, from) && tape.time[from + 1] - tape.time[from] >= 0.4;
  };
  for (std::size_t row = 0; row < yaw.size(); ++row) {
    if (plan.noise() == 0 && !(is_stride(row - 1) && is_stride(row))) continue;
    const Vec2 velocity = plan.at(tape.time[row]).velocity;
    const double trust = std::clamp(velocity.norm() - 2, 0.0, 1.0);
    yaw[row] += trust * std::remainder(std::atan2(velocity.y(), velocity.x()) - yaw[row], pi);
  }
}

}  // namespace

PathHeading heading_along_path(const Tape& tape) {
  std::optional<Trajectory> plan;
  Series yaw;
  tbb::parallel_invoke([&] { plan.emplace(tape, Coordinates::plan); },
                       [&] { yaw = heading_by_stations(tape); });
  follow_velocity(tape, *plan, yaw);
  return {*std::move(plan), std::move(yaw)};
}

}  // namespace crashreel
