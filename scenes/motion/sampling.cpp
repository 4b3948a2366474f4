#include "crashreel/scenes/motion/sampling.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <limits>
#include <memory>
#include <utility>

#include "crashreel/scenes/lazy.hpp"
#include "crashreel/scenes/motion/rates.hpp"
#include "crashreel/scenes/motion/series.hpp"

namespace crashreel {
namespace {

template <int Axis>
double position_along(const Motion& motion, double time) {
  return motion.nearest(time).position[Axis];
}

template <int Axis>
double velocity_along(const Motion& motion, double time) {
  return motion.nearest(time).velocity[Axis];
}

template <int Axis>
double angle_about(const Motion& motion, double time) {
  return roll_pitch_yaw(motion.nearest(time).rotation)[Axis];
}

double speed_of_motion(const Motion& motion, double time) {
  return motion.nearest(time).velocity.norm();
}

double distance_of_motion(const Motion& motion, double time) { return motion.distance_at(time); }

/// From the body's x axis to the velocity, about the body's z axis. A vehicle at rest has none.
double sideslip_of_motion(const Motion& motion, double time) {
  const Pose pose = motion.nearest(time);
  const Vec2 own = in_plan(pose.rotation.transpose() * pose.velocity);
  return own.norm() < 0.5 ? std::numeric_limits<double>::quiet_NaN() : std::atan2(own.y(), own.x());
}

BodySeries running_angles(const Playback& playback) {
  const std::size_t rows = playback.tape().time.size();
  BodySeries angles{Series(rows), Series(rows), Series(rows)};
  const auto set = [&](std::size_t row, const Vec3& to) {
    for (unsigned axis = 0; axis < 3; ++axis) angles[axis][row] = to[axis];
  };
  const auto get = [&](std::size_t row) {
    return Vec3(angles[0][row], angles[1][row], angles[2][row]);
  };
  tbb::parallel_for(std::size_t{0}, rows, [&](std::size_t row) {
    set(row, roll_pitch_yaw(playback.attitude_at(row).toRotationMatrix()));
  });
  for (std::size_t row = 1; row < rows; ++row) {
    if ((get(row) - get(row - 1)).squaredNorm() > 0.01)
      set(row, continued_angles(get(row), get(row - 1)));
  }
  return angles;
}

struct LazyTriples {
  explicit LazyTriples(const Playback& source) : playback(source) {}

  const Playback& playback;
  Lazy<BodySeries> angles{};
  Lazy<Rates> accelerations{};
  Lazy<Rates> angular_rates{};
};

double angle_at_row(const LazyTriples& lazy, std::size_t row, std::size_t axis) {
  return lazy.angles.made_by([&] { return running_angles(lazy.playback); })[axis][row];
}

double acceleration_at_row(const LazyTriples& lazy, std::size_t row, std::size_t axis) {
  return lazy.accelerations.of(lazy.playback, RateKind::acceleration).at(row, axis);
}

double angular_rate_at_row(const LazyTriples& lazy, std::size_t row, std::size_t axis) {
  return lazy.angular_rates.of(lazy.playback, RateKind::angular).at(row, axis);
}

/// Three channels that are calculated together, when one is first asked for.
struct ChannelTriple {
  std::array<std::string_view, 3> names{};
  double (*at_row)(const LazyTriples&, std::size_t row, std::size_t axis) = nullptr;
};

constexpr auto channel_triples = std::to_array<ChannelTriple>({
    {{"roll", "pitch", "yaw"}, angle_at_row},
    {{"ax", "ay", "az"}, acceleration_at_row},
    {{"roll_rate", "pitch_rate", "yaw_rate"}, angular_rate_at_row},
});

/// A channel that follows from one that was only filled in is itself no more than that.
constexpr auto channel_sources =
    std::to_array<std::pair<std::string_view, std::string_view>>({{"vz", "z"},
                                                                  {"az", "z"},
                                                                  {"roll_rate", "roll"},
                                                                  {"pitch_rate", "pitch"},
                                                                  {"sideslip", "yaw"}});

/// How to calculate a standard channel, in SI units.
struct ChannelFormula {
  std::string_view name{};
  double (*value)(const Motion&, double time) = nullptr;
  /// The pose already follows the record, so the formula is used even where there is one.
  bool of_pose = false;
};

/// A new derived channel is one function and one line here.
constexpr auto channel_formulas = std::to_array<ChannelFormula>({
    {"x", position_along<0>, true},
    {"y", position_along<1>, true},
    {"z", position_along<2>, true},
    {"roll", angle_about<0>, true},
    {"pitch", angle_about<1>, true},
    {"yaw", angle_about<2>, true},
    {"speed", speed_of_motion, true},
    {"distance", distance_of_motion},
    {"vx", velocity_along<0>},
    {"vy", velocity_along<1>},
    {"vz", velocity_along<2>},
    {"sideslip", sideslip_of_motion},
});

/// The place that a tape has for a standard channel, or null if it goes among the others.
template <class AnyTape>
auto* slot_named(AnyTape& tape, std::string_view name) {
  const std::size_t line = channel_line(name);
  auto* slot = line < tape.standard.size() ? &tape.standard[line] : nullptr;
  for (std::size_t i = 0; i < wheel_suffixes.size(); ++i) {
    if (!name.ends_with(wheel_suffixes[i])) continue;
    const std::string_view stem = name.substr(0, name.rfind('_'));
    auto& wheel = tape.wheels[i];
    if (stem == "deflection") slot = &wheel.deflection;
    if (stem == "camber") slot = &wheel.camber;
    if (stem == "steer") slot = &wheel.steer;
    if (stem == "spin") slot = &wheel.spin;
  }
  return slot;
}

/// Null values if the tape has none, and null times if they are on its rows.
std::pair<const Series*, const Series*> values_and_times(const Tape& tape, std::string_view name) {
  const auto other = std::ranges::find(tape.others, name, &NamedSeries::name);
  if (other != tape.others.end() && !other->values.empty())
    return {&other->values, other->time.get()};
  const Series* slot = slot_named(tape, name);
  return {slot == nullptr || slot->empty() ? nullptr : slot, nullptr};
}

std::optional<RowShare> place_among(const Series& times, double time) {
  const auto next = std::ranges::lower_bound(times, time - same_instant);
  if (next == times.end()) return std::nullopt;
  const auto row = static_cast<std::size_t>(next - times.begin());
  if (*next <= time + same_instant) return RowShare{row};
  if (row == 0) return std::nullopt;
  return RowShare{row - 1, (time - times[row - 1]) / (*next - times[row - 1])};
}

/// Gives the sampler the means to calculate its channel from the poses, if there are any.
void add_calculation(ChannelSampler& sampler, const std::shared_ptr<const LazyTriples>& lazy) {
  const std::string& name = sampler.info.name;
  const auto formula = std::ranges::find(channel_formulas, name, &ChannelFormula::name);
  if (formula != channel_formulas.end() && (formula->of_pose || sampler.stored == nullptr)) {
    sampler.formula = formula->value;
    // Playback keeps the attitude as quaternions, in place of the series of angles.
    if (formula->of_pose && sampler.info.quantity == Quantity::angle) {
      sampler.info.origin = ChannelOrigin::recorded;
    }
  }
  if (sampler.stored != nullptr) return;
  for (const ChannelTriple& triple : channel_triples) {
    for (std::size_t axis = 0; axis < 3; ++axis) {
      if (triple.names[axis] != name) continue;
      sampler.calculated = [at_row = triple.at_row, lazy, axis](std::size_t row) {
        return at_row(*lazy, row, axis);
      };
    }
  }
}

ChannelOrigin channel_origin(const ChannelInfo& info, const Tape& tape) {
  if (const auto made = tape.origins.find(info.name); made != tape.origins.end())
    return made->second;
  for (const auto& [name, source] : channel_sources) {
    if (name != info.name || info.origin == ChannelOrigin::recorded) continue;
    const auto made = tape.origins.find(source);
    if (made != tape.origins.end()) return made->second;
  }
  return info.origin;
}

}  // namespace

std::optional<double> ChannelSampler::at(const Motion& motion, const Playback& playback,
                                         double time) const {
  const std::optional<RowShare> instant =
      own_times != nullptr ? place_among(*own_times, time) : playback.locate(time);
  if (!instant) return std::nullopt;
  const auto at_row = [&](std::size_t row) {
    return calculated ? calculated(row) : (*stored)[row];
  };
  double value = formula != nullptr ? formula(motion, time) : at_row(instant->row);
  // What is derived on the far side of an impact must not show before it.
  const auto impact_ahead = [&] {
    const auto next = std::ranges::lower_bound(motion.impacts(), time - same_instant);
    return info.origin != ChannelOrigin::recorded && info.quantity >= Quantity::acceleration &&
           next != motion.impacts().end() &&
           *next + same_instant < motion.times()[instant->row + 1];
  };
  if (formula == nullptr && instant->share > 0 && between != Between::held && !impact_ahead()) {
    const double step = at_row(instant->row + 1) - value;
    value += instant->share * (between == Between::linear ? step : std::remainder(step, 2 * pi));
  }
  return std::isnan(value) ? std::nullopt : std::optional(value / unit_size);
}

TimeSeries ChannelSampler::whole(const Motion& motion, const Playback& playback) const {
  const Series& times = own_times != nullptr ? *own_times : playback.tape().time;
  Series made(stored != nullptr ? 0 : times.size());
  tbb::parallel_for(std::size_t{0}, made.size(), [&](std::size_t row) {
    made[row] = calculated ? calculated(row) : formula(motion, times[row]);
  });
  TimeSeries series = without_blanks(times, stored != nullptr ? *stored : made);
  Eigen::Map<Eigen::ArrayXd>(series.values.data(), std::ssize(series.values)) /= unit_size;
  return series;
}

std::vector<ChannelSampler> samplers_of(const Playback& playback) {
  const Tape& tape = playback.tape();
  const auto lazy = std::make_shared<const LazyTriples>(playback);
  std::vector<ChannelSampler> samplers;
  for (const StandardChannel& channel : all_channels()) {
    const auto [values, times] = values_and_times(tape, channel.name);
    if (tape.unplaced && times == nullptr) continue;
    const ReportedUnit unit = channel.quantity ? reported_unit(*channel.quantity) : ReportedUnit();
    ChannelSampler sampler{
        .info = {std::string(channel.name), std::string(unit.name),
                 values != nullptr ? ChannelOrigin::recorded : ChannelOrigin::derived,
                 channel.quantity, channel.between == Between::held},
        .unit_size = unit.size,
        .stored = values,
        .own_times = times,
        .between = channel.between};
    if (!tape.unplaced) add_calculation(sampler, lazy);
    if (values == nullptr && !sampler.calculated && sampler.formula == nullptr) continue;
    if (times == nullptr) sampler.info.origin = channel_origin(sampler.info, tape);
    samplers.push_back(std::move(sampler));
  }
  for (const NamedSeries& other : tape.others) {
    if (other.values.empty() || channel_named(other.name) != nullptr) continue;
    samplers.push_back({.info = {other.name, other.unit, ChannelOrigin::recorded, other.quantity,
                                 other.between == Between::held},
                        .stored = &other.values,
                        .own_times = other.time.get(),
                        .between = other.between});
  }
  return samplers;
}

std::optional<ChannelOrigin> origin_of_channel(const Motion& motion, std::string_view channel) {
  const std::vector<ChannelInfo> channels = motion.channels();
  const auto found = std::ranges::find(channels, channel, &ChannelInfo::name);
  return found == channels.end() ? std::nullopt : std::optional(found->origin);
}

bool holds_channel(const Tape& tape, std::string_view name) {
  const auto placed_by_height = [&](const WheelSeries& wheel) {
    return !wheel.center[2].empty() && slot_named(tape, name) == &wheel.deflection;
  };
  return values_and_times(tape, name).first != nullptr ||
         std::ranges::any_of(tape.wheels, placed_by_height);
}

TimeSeries stored_series(const Tape& tape, std::string_view name) {
  const auto [values, times] = values_and_times(tape, name);
  return values == nullptr ? TimeSeries()
                           : without_blanks(times != nullptr ? *times : tape.time, *values);
}

std::vector<NamedSeries> take_all_series(Tape& tape) {
  std::vector<NamedSeries> all = std::exchange(tape.others, {});
  for (const StandardChannel& channel : all_channels()) {
    Series* slot = slot_named(tape, channel.name);
    if (slot == nullptr || slot->empty()) continue;
    Series values = std::exchange(*slot, {});
    // A series with times of its own is the original, and that on the rows a copy.
    if (std::ranges::find(all, channel.name, &NamedSeries::name) != all.end()) continue;
    all.push_back(
        {std::string(channel.name), "", std::move(values), channel.between, channel.quantity});
  }
  const auto time = std::make_shared<const Series>(std::exchange(tape.time, {}));
  for (NamedSeries& series : all) {
    if (!series.time) series.time = time;
  }
  return all;
}

Vec3 continued_angles(const Vec3& angles, const Vec3& previous) {
  const auto step_to = [&](const Vec3& target) -> Vec3 {
    const Eigen::Array3d step = target - previous;
    return step - 2 * pi * (step / (2 * pi)).round();
  };
  const Vec3 direct = step_to(angles);
  const Vec3 over_the_top = step_to({angles.x() + pi, pi - angles.y(), angles.z() + pi});
  return previous + (over_the_top.squaredNorm() < direct.squaredNorm() ? over_the_top : direct);
}

}  // namespace crashreel
