#include "crashreel/formats/tapes/vehicle_rows.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <set>
#include <span>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/repeats.hpp"

namespace crashreel {
namespace {

/// Each vehicle's name, or nothing if it is not wanted.
std::vector<std::optional<std::string>> chosen_names(TapeRecord& record,
                                                     const TapeOptions& options) {
  std::set<std::string> groups;
  for (const Identity& vehicle : record.vehicles) groups.insert(vehicle.group);
  std::vector<std::string> names;
  for (const Identity& vehicle : record.vehicles) {
    names.push_back(groups.size() > 1 ? vehicle.group + "/" + vehicle.id : vehicle.id);
  }
  std::vector<std::optional<std::string>> chosen(names.size());
  if (options.ids.empty()) {
    const std::string& first = record.vehicles.front().group;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (record.vehicles[i].group == first && !record.vehicles[i].on_request) chosen[i] = names[i];
    }
    if (groups.size() > 1) {
      record.remarks.push_back(fmt::format("only the first of {} recordings, as with ids = [{}]",
                                           groups.size(), excerpt(first + "/*")));
    }
  }
  for (const auto& [id, source] : options.ids) {
    const std::string_view stem = std::string_view(id).substr(0, id.size() - 1);
    bool found = false;
    for (std::size_t i = 0; i < names.size(); ++i) {
      if (names[i] != id && !(id.ends_with('*') && names[i].starts_with(stem))) continue;
      chosen[i] = names[i];
      found = true;
    }
    if (found) continue;
    std::ranges::transform(names, names.begin(), excerpt);
    throw Error(source, fmt::format("{} has no vehicle {}", record.file, excerpt(id)),
                names[0].empty() ? "It has no ids. Name their column with columns.id."
                                 : fmt::format("Its ids are {}.", listed(first_few(names, 20))));
  }
  return chosen;
}

/// Where a file has no times, they come from its frame numbers or from each vehicle's rows.
void time_frames(TapeRecord& record, const TapeOptions& options) {
  if (options.rate && record.channels.contains("time")) {
    throw Error(options.rate->source, fmt::format("{} has times of its own", record.file),
                "Leave `rate` out.");
  }
  if (record.channels.contains("time")) return;
  const double rate = options.rate ? options.rate->value : record.dialect->rate;
  if (!(rate >= 1e-3 && rate <= 1e7)) {
    throw Error(options.rate->source, fmt::format("a rate of {} cannot be played", rate),
                "Give the frames in a second, from 0.001 to 10,000,000.");
  }
  Series times = take(record.channels, "frame");
  std::vector<double> counts(record.vehicles.size());
  for (std::size_t row = times.size(); row < record.lines.size(); ++row) {
    times.push_back(counts[record.owners.empty() ? 0 : record.owners[row]]++);
  }
  for (double& time : times) time /= rate;
  record.channels["time"] = std::move(times);
  record.remarks.push_back(fmt::format("times from {:g} frames a second", rate));
}

/// Fills each run of empty cells from the values on each side. Returns how many it filled.
std::size_t bridge_gaps(Series& series, const Series& time, bool wraps) {
  const auto empty = [](double value) { return std::isnan(value); };
  std::size_t bridged = 0;
  for (auto gap = std::ranges::find_if(series, empty); gap != series.end();
       gap = std::find_if(gap, series.end(), empty)) {
    const auto first = static_cast<std::size_t>(gap - series.begin());
    gap = std::find_if_not(gap, series.end(), empty);
    const auto end = static_cast<std::size_t>(gap - series.begin());
    const std::size_t from = first > 0 ? first - 1 : end;
    const std::size_t to = end < series.size() ? end : from;
    const double change = series[to] - series[from];
    const double rate =
        to == from ? 0
                   : (wraps ? std::remainder(change, 2 * pi) : change) / (time[to] - time[from]);
    for (std::size_t i = first; i < end; ++i)
      series[i] = series[from] + rate * (time[i] - time[from]);
    bridged += end - first;
  }
  return bridged;
}

/// Whether the recorded speed has no long blank, over which bridging would make one up. If it is
/// `doubtful`, the distance that it covers must also be about that of the path.
bool has_usable_speed(const VehicleRows& vehicle, bool doubtful) {
  const auto column = [&](const char* name) -> std::span<const double> {
    const auto found = vehicle.channels.find(name);
    return found == vehicle.channels.end() ? std::span<const double>() : found->second;
  };
  const auto time = column("time");
  const auto x = column("x");
  const auto y = column("y");
  const auto speed = column("speed");
  const auto vx = column("vx");
  const auto vy = column("vy");
  if (speed.empty() && (vx.empty() || vy.empty())) return true;
  const auto speed_at = [&](std::size_t row) {
    return speed.empty() ? std::hypot(vx[row], vy[row]) : std::abs(speed[row]);
  };
  std::size_t known = 0;
  std::size_t blanks = 0;
  std::size_t last = 0;
  bool long_blank = false;
  double driven = 0;
  double moved = 0;
  for (std::size_t row = 0; row < time.size(); ++row) {
    if (std::isnan(speed_at(row))) {
      long_blank = long_blank || (++blanks > 1 && time[row] - time[last] > 2.5);
      continue;
    }
    if (known++ > 0 && !std::ranges::binary_search(vehicle.breaks, row)) {
      driven += (speed_at(row) + speed_at(last)) / 2 * (time[row] - time[last]);
      moved += std::hypot(x[row] - x[last], y[row] - y[last]);
    }
    last = row;
    blanks = 0;
  }
  if (known == 0) return true;
  return !long_blank && (!doubtful || std::abs(driven - moved) <= 0.2 * moved + 0.5);
}

/// Channels that no pose depends on take the rows `timed`, if there are any, so their peaks stay.
void take_rows(TapeRecord& record, const RowList& rows, const RowList& timed,
               VehicleRows& vehicle) {
  if (rows.size() == record.lines.size() && !record.dialect->unsorted) {
    vehicle.channels = std::move(record.channels);
    vehicle.others = std::move(record.others);
    return;
  }
  std::shared_ptr<const Series> own_times;
  if (!timed.empty()) {
    own_times = std::make_shared<const Series>(values_at(record.channels.at("time"), timed));
  }
  for (const auto& [name, whole] : record.channels) {
    const StandardChannel& channel = *channel_named(name);
    if (!own_times || channel.quantity < Quantity::acceleration) {
      vehicle.channels[name] = values_at(whole, rows);
    } else if (std::ranges::any_of(timed,
                                   [&own = whole](auto row) { return !std::isnan(own[row]); })) {
      vehicle.others.push_back(
          {name, "", values_at(whole, timed), channel.between, channel.quantity, own_times});
    }
  }
  for (NamedSeries& other : record.others) {
    vehicle.others.push_back({other.name, other.unit,
                              values_at(other.values, own_times ? timed : rows), other.between,
                              other.quantity, own_times});
    if (record.owners.empty()) other.values = Series();  // A wide file is then never held twice.
  }
}

}  // namespace

std::vector<VehicleRows> split_by_vehicle(TapeRecord& record, const TapeOptions& options,
                                          bool holds_fixes) {
  time_frames(record, options);
  const std::vector<std::optional<std::string>> names = chosen_names(record, options);
  std::vector<RowList> rows_by_vehicle(names.size());
  const auto x = record.channels.find("x");
  const bool placed = x != record.channels.end();
  std::size_t without_fix = 0;
  if (names.size() == 1) rows_by_vehicle[0].reserve(record.lines.size());
  for (std::uint32_t row = 0; row < record.lines.size(); ++row) {
    const std::uint32_t owner = record.owners.empty() ? 0 : record.owners[row];
    if (placed && std::isnan(x->second[row])) {
      ++without_fix;
    } else if (names[owner]) {
      rows_by_vehicle[owner].push_back(row);
    }
  }

  std::vector<VehicleRows> vehicles;
  Repeats repeats;
  std::size_t bridged = 0;
  std::size_t unread = 0;
  std::size_t speeds_unused = 0;
  for (std::size_t i = 0; i < names.size(); ++i) {
    RowList& rows = rows_by_vehicle[i];
    if (rows.empty()) continue;
    const RowList timed = drop_repeats(
        rows, record, holds_fixes || (!options.as_recorded && holds_positions(rows, record)),
        repeats);
    VehicleRows vehicle{*names[i], record.vehicles[i].type, record.source(rows[0])};
    take_rows(record, rows, timed, vehicle);
    for (std::size_t k = 1; k < rows.size() && !record.starts_stretch.empty(); ++k) {
      if (record.starts_stretch[rows[k]]) vehicle.breaks.push_back(k);
    }
    if (placed && !has_usable_speed(vehicle, record.dialect->doubtful_speed)) {
      for (const char* name : {"speed", "vx", "vy", "vz"}) vehicle.channels.erase(name);
      ++speeds_unused;
    }
    for (auto& [name, series] : vehicle.channels) {
      const StandardChannel& channel = *channel_named(name);
      const auto blanks = static_cast<std::size_t>(
          std::ranges::count_if(series, [](double value) { return std::isnan(value); }));
      if (channel.quantity >= Quantity::acceleration) unread += blanks;
      if (blanks == series.size()) series.clear();
      // No pose depends on an acceleration, a rate or a force, so its empty cells can stay empty.
      if (blanks == 0 || !placed || channel.quantity >= Quantity::acceleration) continue;
      bridged += bridge_gaps(series, vehicle.channels.at("time"),
                             channel.between == Between::shorter_turn);
    }
    std::erase_if(vehicle.channels, [](const auto& entry) { return entry.second.empty(); });
    vehicles.push_back(std::move(vehicle));
  }
  if (vehicles.empty()) {
    throw Error(record.source(0), "no row has a position", "Give a track with a satellite fix.");
  }
  const auto remark = [&](std::size_t count, const char* what) {
    if (count > 0) record.remarks.push_back(fmt::format("{}: {}", what, count));
  };
  remark(without_fix, "rows dropped for want of a fix");
  remark(repeats.times, "rows dropped for repeating a time");
  remark(repeats.fixes, "repeated positions left out");
  remark(unread, "cells of accelerations, rates or forces that hold no number");
  remark(bridged, "empty cells bridged");
  remark(
      speeds_unused,
      "vehicles whose recorded speed is not used, as it has long blanks or does not fit the path");
  return vehicles;
}

}  // namespace crashreel
