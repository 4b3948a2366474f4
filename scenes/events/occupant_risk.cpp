#include "crashreel/scenes/events/occupant_risk.hpp"

#include <algorithm>
#include <cmath>

#include "crashreel/scenes/motion/filter.hpp"
#include "crashreel/scenes/motion/sampling.hpp"
#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

const Vec2 flail_space(0.6, 0.3);
constexpr double ridedown_window = 0.01;
constexpr double ridedown_class = 180;
// The filter of ASI is that of SAE J211 with a design frequency of 13 Hz.
constexpr double severity_class = 13 / 2.0775;
constexpr double severity_padding = 0.5;
// A coarser record is interpolated, so that windows and crossings fall between its samples.
constexpr double longest_pulse_step = 5e-4;
constexpr double most_pulse_steps = 2e6;

/// A free occupant, as seen from the vehicle.
struct OccupantState {
  Vec2 displacement = Vec2::Zero();
  Vec2 velocity = Vec2::Zero();
};

struct Flail {
  std::optional<double> strike{};  ///< When the occupant meets the interior.
  Vec2 velocity = Vec2::Zero();    ///< Then, or at the end of the record.
  double delta_v = 0;
};

/// The fraction of a step at which the occupant leaves the flail space, if it does.
std::optional<double> fraction_to_strike(const Vec2& before, const Vec2& after) {
  std::optional<double> first;
  for (const int axis : {0, 1}) {
    if (std::abs(after[axis]) < flail_space[axis]) continue;
    const double wall = std::copysign(flail_space[axis], after[axis]);
    first = std::min(first.value_or(1), (wall - before[axis]) / (after[axis] - before[axis]));
  }
  return first;
}

/// MASH leaves out the vehicle's yaw, and EN 1317 takes it in.
Flail flail_through(const CrashPulse& pulse, bool with_yaw) {
  Flail flail;
  double yaw = 0;
  Vec2 acceleration(pulse.ax[0], pulse.ay[0]);
  // The vehicle's, in a frame that goes on at its velocity before the impact, as the occupant does.
  Vec2 velocity = Vec2::Zero();
  Vec2 position = Vec2::Zero();
  OccupantState before;
  for (std::size_t i = 1; i < pulse.time.size(); ++i) {
    const double step = pulse.time[i] - pulse.time[i - 1];
    const double rate = with_yaw ? pulse.yaw_rate[i] : 0;
    if (with_yaw) yaw += step * (pulse.yaw_rate[i - 1] + rate) / 2;
    const Eigen::Matrix2d turn = Eigen::Rotation2Dd(yaw).toRotationMatrix();
    const Vec2 next = turn * Vec2(pulse.ax[i], pulse.ay[i]);
    position += step * (velocity + step * (2 * acceleration + next) / 6);
    velocity += step * (acceleration + next) / 2;
    acceleration = next;
    flail.delta_v = std::max(flail.delta_v, velocity.norm());
    if (flail.strike) continue;

    OccupantState now{turn.transpose() * -position, turn.transpose() * -velocity};
    now.velocity += rate * Vec2(now.displacement.y(), -now.displacement.x());
    const std::optional<double> fraction =
        fraction_to_strike(before.displacement, now.displacement);
    flail.velocity = before.velocity + fraction.value_or(1) * (now.velocity - before.velocity);
    if (fraction) flail.strike = pulse.time[i - 1] + *fraction * step;
    before = now;
  }
  return flail;
}

/// The greatest size of a 10 ms average that begins at or after `from`. The steps are even.
std::optional<double> ridedown(const std::vector<double>& time, const std::vector<double>& raw,
                               double from) {
  const std::vector<double> values = cfc_filter(time, raw, ridedown_class);
  const auto steps =
      static_cast<std::size_t>(std::max(std::lround(ridedown_window / (time[1] - time[0])), 1L));
  std::vector<double> sums{0};
  for (std::size_t i = 1; i < values.size(); ++i) {
    sums.push_back(sums.back() + (values[i - 1] + values[i]) / 2);
  }
  std::optional<double> greatest;
  for (std::size_t i = 0; i + steps < sums.size(); ++i) {
    if (time[i] < from) continue;
    const double average = (sums[i + steps] - sums[i]) / static_cast<double>(steps);
    greatest = std::max(greatest.value_or(0), std::abs(average));
  }
  return greatest;
}

/// The filter needs half a second on each side. Nothing acts before the impact, and the record's
/// end is mirrored, so that a record which is cut off in mid-pulse gains no peak there.
double severity_index(const CrashPulse& pulse) {
  const double step = pulse.time[1] - pulse.time[0];
  const std::size_t count = pulse.time.size();
  const auto padding =
      static_cast<std::size_t>(std::min(severity_padding / step, most_pulse_steps));
  std::vector<double> time(count + 2 * padding);
  for (std::size_t i = 0; i < time.size(); ++i) time[i] = step * static_cast<double>(i);
  std::vector<double> squares(count);
  for (const auto& [values, limit] :
       {std::pair{&pulse.ax, 12.0}, {&pulse.ay, 9.0}, {&pulse.az, 10.0}}) {
    std::vector<double> padded(padding);
    padded.insert(padded.end(), values->begin(), values->end());
    for (std::size_t i = 1; i <= padding; ++i) padded.push_back(padded[padding + count - 1 - i]);
    padded = cfc_filter(time, padded, severity_class);
    for (std::size_t i = 0; i < count; ++i) {
      squares[i] += std::pow(padded[padding + i] / (limit * gravity), 2);
    }
  }
  return std::sqrt(std::ranges::max(squares));
}

CrashPulse evenly_from(const CrashPulse& pulse, double from) {
  const double duration = pulse.time.back() - from;
  const double wanted =
      std::ceil(duration / std::min(usual_step(pulse.time), longest_pulse_step) - 1e-6);
  const auto steps = static_cast<std::size_t>(std::clamp(wanted, 1.0, most_pulse_steps));
  CrashPulse even;
  for (std::size_t i = 0; i <= steps; ++i) {
    even.time.push_back(from + duration * static_cast<double>(i) / static_cast<double>(steps));
  }
  for (const auto channel :
       {&CrashPulse::ax, &CrashPulse::ay, &CrashPulse::az, &CrashPulse::yaw_rate}) {
    even.*channel = resampled(pulse.time, pulse.*channel, even.time);
  }
  return even;
}

}  // namespace

OccupantRisk risk_of_pulse(const CrashPulse& pulse, double from) {
  const CrashPulse even = evenly_from(pulse, from);
  const Flail occupant = flail_through(even, false);
  const Flail head = flail_through(even, true);
  OccupantRisk risk{.from = from,
                    .delta_v = head.delta_v,
                    .oiv_x = std::abs(occupant.velocity.x()),
                    .oiv_y = std::abs(occupant.velocity.y()),
                    .thiv = head.velocity.norm(),
                    .asi = severity_index(even),
                    .sample_rate = 1 / usual_step(pulse.time)};
  if (occupant.strike) {
    risk.ora_x = ridedown(even.time, even.ax, *occupant.strike);
    risk.ora_y = ridedown(even.time, even.ay, *occupant.strike);
  }
  return risk;
}

const Event* first_impact(std::span<const Event> events, std::size_t vehicle) {
  const auto found = std::ranges::find_if(events, [&](const Event& event) {
    return event.vehicle == vehicle && event.kind == EventKind::collision && !event.with_cone;
  });
  return found == events.end() ? nullptr : &*found;
}

std::optional<OccupantRisk> occupant_risk(const Scene& scene, std::size_t vehicle,
                                          std::span<const Event> events) {
  const Motion& motion = scene.vehicles[vehicle].motion;
  if (!is_recorded(motion, "ax")) return std::nullopt;
  const TimeSeries ax = motion.series("ax");
  if (ax.time.size() < 2) return std::nullopt;
  const Event* impact = first_impact(events, vehicle);
  const double from = std::max(impact != nullptr ? impact->time : 0, ax.time.front());
  if (from >= ax.time.back()) return std::nullopt;

  std::vector<std::string> unrecorded;
  const auto beside_ax = [&](const char* name, double unit, bool derivable) {
    if (!is_recorded(motion, name)) unrecorded.emplace_back(name);
    const TimeSeries own =
        is_recorded(motion, name) || derivable ? motion.series(name) : TimeSeries{};
    if (own.time.empty()) return std::vector<double>(ax.time.size());
    std::vector<double> values = resampled(own.time, own.values, ax.time);
    for (double& value : values) value *= unit;
    return values;
  };
  // Heights are too often filled in, or too noisy, to give az.
  OccupantRisk risk =
      risk_of_pulse({ax.time, ax.values, beside_ax("ay", 1, true), beside_ax("az", 1, false),
                     beside_ax("yaw_rate", radians(1), true)},
                    from);
  risk.unrecorded = std::move(unrecorded);
  return risk;
}

}  // namespace crashreel
