#include "crashreel/renderer/figures/shown_channels.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <array>
#include <boost/algorithm/string/predicate.hpp>
#include <cmath>
#include <set>
#include <utility>

#include "crashreel/renderer/figures/numbers.hpp"
#include "crashreel/scenes/motion/filter.hpp"
#include "crashreel/scenes/motion/sampling.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {
namespace {

/// A pose has these at 0 where its tape lacks them.
constexpr std::array<std::string_view, 4> at_rest_channels{"steer", "deflection_fl",
                                                           "deflection_fr", "axle_deflection"};

/// Any other standard name is its own title, with blanks and a capital.
constexpr auto channel_titles = std::to_array<std::pair<std::string_view, std::string_view>>({
    {"x", "x"},
    {"y", "y"},
    {"z", "z"},
    {"vx", "Velocity along x"},
    {"vy", "Velocity along y"},
    {"vz", "Velocity along z"},
    {"yaw", "Yaw change"},
    {"ax", "Longitudinal acceleration"},
    {"ay", "Lateral acceleration"},
    {"az", "Vertical acceleration"},
    {"fx", "Longitudinal force"},
    {"fy", "Lateral force"},
    {"fz", "Vertical force"},
    {"deflection", "Suspension"},
    {"axle_deflection", "Suspension, rear axle"},
});

std::string standard_title(std::string_view name) {
  constexpr std::array wheels{", front left", ", front right", ", rear left", ", rear right"};
  for (std::size_t i = 0; i < wheels.size(); ++i) {
    if (name.ends_with(wheel_suffixes[i]))
      return standard_title(name.substr(0, name.rfind('_'))) + wheels[i];
  }
  for (const auto& [own, title] : channel_titles) {
    if (own == name) return std::string(title);
  }
  std::string title(name);
  std::ranges::replace(title, '_', ' ');
  title[0] = static_cast<char>(title[0] - 'a' + 'A');
  return title;
}

void choose_unit(ShownChannel& shown, Quantity quantity, const Display& display) {
  const auto use = [&](const ShownUnit& unit, std::optional<int> decimals, double least_span) {
    shown.unit = unit.name;
    shown.size = unit.size;
    shown.decimals = decimals;
    shown.least_span = least_span;
  };
  const bool feet = length_unit(display).size != 1;
  if (shown.name.find("deflection") != std::string::npos) {
    return feet ? use({"in", 0.0254}, 2, 0.4) : use({"mm", 0.001}, 0, 10);
  }
  switch (quantity) {
    case Quantity::length:
      return use(length_unit(display), 2, 0.2);
    case Quantity::speed:
      return use(speed_unit(display), 1, 5);
    case Quantity::acceleration:
      return use({"g", gravity}, {}, 0.05);
    case Quantity::force:
      return feet ? use({"lbf", 4.4482216152605}, {}, 10) : use({"kN", 1000}, {}, 0.05);
    case Quantity::angle:
    case Quantity::angular_rate:
    case Quantity::time:
      shown.decimals = 1;
      shown.least_span = 1;
  }
}

/// The letter case counts only where two channels differ in nothing else.
std::optional<ChannelInfo> find_channel(const Scene& scene, const std::string& name) {
  std::optional<ChannelInfo> near;
  for (const Vehicle& vehicle : scene.vehicles) {
    for (const ChannelInfo& info : vehicle.motion.channels()) {
      if (info.name == name) return info;
      if (!near && boost::iequals(info.name, name)) near = info;
    }
  }
  const auto placed = [](const Vehicle& vehicle) { return !vehicle.motion.unplaced(); };
  if (near || std::ranges::count(at_rest_channels, name) == 0 ||
      std::ranges::none_of(scene.vehicles, placed))
    return near;
  const Quantity quantity = *channel_named(name)->quantity;
  return ChannelInfo{
      .name = name, .unit = std::string(reported_unit(quantity).name), .quantity = quantity};
}

Error no_such_channel(const Scene& scene, const std::string& name, const char* key) {
  constexpr std::size_t most_listed = 60;
  std::vector<std::string> names;
  if (!scene.vehicles.empty()) {
    for (const ChannelInfo& info : scene.vehicles[0].motion.channels()) names.push_back(info.name);
  }
  const bool cut = names.size() > most_listed;
  if (cut) names.resize(most_listed);
  return {
      fmt::format("`{}` names \"{}\", but no vehicle has such a channel", key, name),
      fmt::format(
          "{}The channels are {}{}.",
          channel_named(name) != nullptr && channel_named(name)->quantity
              ? "Its column must state a unit, or be named with one in the vehicle's `columns`. "
              : "",
          fmt::join(names, ", "), cut ? " and more, which inspect --json lists" : "")};
}

/// Where the vehicle is absent, a channel has a long run of empty cells, or an angle wraps.
std::vector<std::size_t> breaks_in(const TimeSeries& series, const Motion& motion, bool wraps) {
  std::set<std::size_t> breaks;
  const auto visits = motion.visits();
  for (std::size_t k = 1; k < visits.size(); ++k) {
    const auto next = std::ranges::upper_bound(series.time, visits[k - 1].back());
    if (next != series.time.end() && *next >= visits[k].front()) {
      breaks.insert(static_cast<std::size_t>(next - series.time.begin()));
    }
  }
  if (series.time.size() > 2 && series.time.size() != motion.times().size()) {
    const double longest = 20 * usual_step(series.time);
    for (std::size_t row = 1; row < series.time.size(); ++row) {
      if (series.time[row] - series.time[row - 1] > longest) breaks.insert(row);
    }
  }
  for (std::size_t row = 1; wraps && row < series.time.size(); ++row) {
    if (std::abs(series.values[row] - series.values[row - 1]) > 180) breaks.insert(row);
  }
  breaks.erase(0);
  return {breaks.begin(), breaks.end()};
}

/// Puts in the speeds going into each impact and coming out of it.
void add_impact_speeds(TimeSeries& series, const Motion& motion) {
  if (motion.impacts().empty()) return;
  TimeSeries whole;
  std::size_t row = 0;
  const auto add = [&](double time, double value) {
    whole.time.push_back(time);
    whole.values.push_back(value);
  };
  for (const double impact : motion.impacts()) {
    for (; row < series.time.size() && series.time[row] <= impact; ++row) {
      if (series.time[row] < impact) add(series.time[row], series.values[row]);
    }
    add(impact, motion.nearest(impact).velocity.norm());
    add(impact, motion.velocity_after(impact).norm());
  }
  for (; row < series.time.size(); ++row) add(series.time[row], series.values[row]);
  series = std::move(whole);
}

void keep_span(ShownSeries& series, const Motion& motion, const ShownChannel& channel, double from,
               double to) {
  if (series.time.front() >= from && series.time.back() <= to) return;
  const auto first = std::ranges::lower_bound(series.time, from) - series.time.begin();
  const auto end = std::ranges::upper_bound(series.time, to) - series.time.begin();
  TimeSeries part;
  const auto add_end = [&](double time) {
    const std::optional<double> value = shown_value(motion, channel, series, time);
    const auto next = std::ranges::lower_bound(series.time, time - 1e-9);
    const bool is_row =
        next != series.time.end() && *next <= time + 1e-9 && *next >= from && *next <= to;
    if (!value || is_row || (!part.time.empty() && part.time.back() == time)) return;
    part.time.push_back(time);
    part.values.push_back(*value);
  };
  add_end(from);
  const auto shift = first - std::ssize(part.time);
  part.time.insert(part.time.end(), series.time.begin() + first, series.time.begin() + end);
  part.values.insert(part.values.end(), series.values.begin() + first, series.values.begin() + end);
  add_end(to);
  std::erase_if(series.breaks, [&](std::size_t row) {
    return std::cmp_less_equal(row, first) || std::cmp_greater_equal(row, end);
  });
  for (std::size_t& row : series.breaks) row -= static_cast<std::size_t>(shift);
  static_cast<TimeSeries&>(series) = std::move(part);
}

}  // namespace

int ShownChannel::decimals_for(double peak) const {
  if (decimals || peak == 0) return decimals.value_or(2);
  const int most = unit == "g" ? 2 : 9;
  return std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(peak)))), 0, most);
}

std::string ShownChannel::with_unit(double value, int places) const {
  return with_decimals(value, places) + (unit == "deg" ? "°" : unit.empty() ? "" : " " + unit);
}

ShownChannel shown_channel(const ChannelInfo& info, const Display& display) {
  ShownChannel shown{.name = info.name, .title = info.name, .unit = info.unit, .held = info.held};
  const StandardChannel* standard = channel_named(info.name);
  // A column that states no unit may well be an accelerometer's.
  const bool unknown = standard == nullptr && info.unit.empty() && !info.held;
  if (unknown || info.quantity >= Quantity::acceleration) shown.filter = display.filter;
  if (info.held) shown.decimals = 0;
  if (standard == nullptr) return shown;
  shown.title = standard_title(info.name);
  if (info.quantity) choose_unit(shown, *info.quantity, display);
  const std::array<std::string_view, 4> across{"y", "z", "vy", "vz"};
  if (display.sae_axes && (standard->flips_in_sae || std::ranges::count(across, info.name) > 0)) {
    shown.size = -shown.size;
  }
  return shown;
}

std::vector<ChannelPair> channels_asked_for(const Scene& scene, const std::string& entry,
                                            const Display& display, const char* key) {
  const auto shown = [&](const std::string& name) {
    const std::optional<ChannelInfo> info =
        find_channel(scene, boost::iequals(name, "height") ? "z" : name);
    if (!info) throw no_such_channel(scene, name, key);
    return shown_channel(*info, display);
  };
  if (boost::iequals(entry, "suspension") && !find_channel(scene, entry)) {
    return {{shown("deflection_fl")}, {shown("deflection_fr")}, {shown("axle_deflection")}};
  }
  const std::size_t colon = entry.rfind(':');
  if (colon == std::string::npos || find_channel(scene, entry)) return {{shown(entry)}};
  const std::string x = entry.substr(colon + 1);
  return {{shown(entry.substr(0, colon)), x == "time" ? std::nullopt : std::optional(shown(x))}};
}

ShownSeries shown_series(const Motion& motion, const ShownChannel& channel, double from,
                         double to) {
  ShownSeries series{motion.series(channel.name)};
  if (series.time.empty()) {
    if (motion.unplaced() || std::ranges::count(at_rest_channels, channel.name) == 0) return {};
    series.time.assign(motion.times().begin(), motion.times().end());
    series.values.resize(series.time.size());
  }
  series.origin = origin_of_channel(motion, channel.name).value_or(ChannelOrigin::filled_in);
  series.breaks = breaks_in(series, motion, channel.name == "sideslip");
  if (channel.name == "speed" && !motion.impacts().empty()) {
    const std::vector<double> after_breaks = values_at(series.time, series.breaks);
    add_impact_speeds(series, motion);
    std::ranges::transform(after_breaks, series.breaks.begin(), [&](double time) {
      return static_cast<std::size_t>(std::ranges::lower_bound(series.time, time) -
                                      series.time.begin());
    });
  }
  series.filtered = channel.filter && can_filter(series.time, *channel.filter);
  if (series.filtered) series.values = cfc_filter(series.time, series.values, *channel.filter);
  const double zero = channel.name == "yaw" ? series.values.front() : 0;
  for (double& value : series.values) value = (value - zero) / channel.size;
  keep_span(series, motion, channel, from, to);
  return series;
}

std::optional<double> shown_value(const Motion& motion, const ShownChannel& channel,
                                  const ShownSeries& series, double time) {
  const auto next = std::ranges::lower_bound(series.time, time - 1e-9);
  if (next == series.time.end()) return std::nullopt;
  const auto row = static_cast<std::size_t>(next - series.time.begin());
  if (*next <= time + 1e-9) return series.values[row];
  if (row == 0) return std::nullopt;
  // Between rows a pose follows a curve. Its angles, though, do not run on through whole turns.
  const bool is_attitude =
      channel.name == "roll" || channel.name == "pitch" || channel.name == "yaw";
  if (!series.filtered && !is_attitude) {
    if (const auto value = motion.value(channel.name, time)) return *value / channel.size;
  }
  if (std::ranges::binary_search(series.breaks, row)) return std::nullopt;
  const double share =
      channel.held ? 0 : (time - series.time[row - 1]) / (*next - series.time[row - 1]);
  return std::lerp(series.values[row - 1], series.values[row], share);
}

std::string qualifiers(const ShownChannel& channel, std::span<const ShownSeries> curves) {
  std::vector<std::string> words;
  const auto present =
      std::ranges::count_if(curves, [](const auto& curve) { return !curve.time.empty(); });
  const auto note = [&](const std::string& word, auto applies) {
    const auto count = std::ranges::count_if(
        curves, [&](const auto& curve) { return !curve.time.empty() && applies(curve); });
    if (count > 0) words.push_back(count == present ? word : "some " + word);
  };
  note("derived", [](const ShownSeries& curve) { return curve.origin == ChannelOrigin::derived; });
  note("not recorded",
       [](const ShownSeries& curve) { return curve.origin == ChannelOrigin::filled_in; });
  if (channel.filter) {
    const std::string cfc = fmt::format("CFC {:g}", *channel.filter);
    note(cfc, [](const ShownSeries& curve) { return curve.filtered; });
    note("too sparse for " + cfc, [](const ShownSeries& curve) { return !curve.filtered; });
  }
  return fmt::format("{}", fmt::join(words, ", "));
}

void check_placed(const Scene& scene) {
  for (const Vehicle& vehicle : scene.vehicles) {
    if (!vehicle.motion.unplaced()) continue;
    throw Error(fmt::format("{} has no positions, so it can only be plotted", vehicle.name),
                "Give its vehicle a `start` or a `path`.");
  }
}

}  // namespace crashreel
