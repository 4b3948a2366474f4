#include "crashreel/formats/tapes/column_map.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <charconv>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/column_advice.hpp"
#include "crashreel/formats/tapes/head.hpp"

namespace crashreel {
namespace {

bool has_accelerations(const Table& table, const ColumnMap& map) {
  return map.contains("ax") || map.contains("ay") ||
         std::ranges::any_of(table.headings, [](const Heading& heading) {
           return folded(heading.unit) == "g" ||
                  folded(heading.name).find("accel") != std::string::npos;
         });
}

MappedColumn column_at(const Table& table, const StandardChannel& channel, std::size_t index) {
  MappedColumn column{&channel, index};
  if (index < table.headings.size()) {
    const Heading& heading = table.headings[index];
    column.declared_unit =
        channel.quantity ? with_unit_apart(heading, channel.quantity).unit : heading.unit;
  }
  return column;
}

/// By its name, or by its place from 1.
std::optional<std::size_t> column_called(const Table& table, std::string_view name,
                                         const std::string& prefix) {
  std::size_t place = 0;
  const auto [end, fault] = std::from_chars(name.data(), name.data() + name.size(), place);
  if (fault == std::errc() && end == name.data() + name.size()) {
    return place >= 1 && place <= table.width ? std::optional(place - 1) : std::nullopt;
  }
  const std::optional<std::size_t> own = find_column(table, prefix + std::string(name));
  return own ? own : find_column(table, name);
}

MappedColumn chosen_by_user(const Table& table, const StandardChannel& channel,
                            const Given<std::string>& given, const std::string& prefix) {
  std::string_view text = trimmed(given.value);
  const bool flipped = text.starts_with('-');
  if (flipped) text.remove_prefix(1);
  const Heading wanted = parse_heading(text);
  // Two columns may differ only in what they have in brackets.
  const auto twin = std::ranges::find_if(table.headings, [&](const Heading& heading) {
    return heading.name == wanted.name && heading.unit == wanted.unit;
  });
  std::optional<std::size_t> index = column_called(table, wanted.name, prefix);
  if (twin != table.headings.end()) index = static_cast<std::size_t>(twin - table.headings.begin());
  if (!index) {
    throw Error(given.source, fmt::format("{} has no column {}", table.file, excerpt(wanted.name)),
                columns_on_offer(table));
  }
  MappedColumn column = column_at(table, channel, *index);
  column.flipped = flipped;
  column.by_user = true;
  column.given_unit = {wanted.unit, given.source};
  // What is in the heading's brackets may be no unit at all.
  if (!wanted.unit.empty() && !unit_named(column.declared_unit)) column.declared_unit.clear();
  return column;
}

void add_dialect_columns(const Table& table, const Dialect& dialect, const std::string& prefix,
                         ColumnMap& map) {
  for (const std::string_view entry : words_of(dialect.columns)) {
    const std::vector<std::string_view> parts = words_of(entry, "=:");
    const bool flipped = parts[1].starts_with('-');
    for (const std::string_view spelling : words_of(parts[1].substr(flipped ? 1 : 0), "|")) {
      const std::optional<std::size_t> index = column_called(table, spelling, prefix);
      if (!index || (spelling.ends_with('!') && table.headings[*index].name + '!' != spelling))
        continue;
      MappedColumn column = column_at(table, *channel_named(parts[0]), *index);
      column.flipped = flipped;
      if (parts.size() > 2) {
        column.declared_unit.clear();
        column.given_unit = {std::string(parts[2])};
      }
      map.emplace(parts[0], column);
    }
  }
}

/// Without the words with which loggers say where a column comes from, as in "GPS Latitude" or
/// "Longitude E/W". The name must be folded.
std::string_view without_qualifiers(std::string_view name) {
  for (const std::string_view start : {"gps", "gnss", "utc", "elapsed", "session", "unix"}) {
    if (name.starts_with(start)) name.remove_prefix(start.size());
  }
  for (const std::string_view end : {"gps", "gnss", "utc", "wgs84", "ns", "ew"}) {
    if (name.ends_with(end) && name != "timens") name.remove_suffix(end.size());
  }
  return name;
}

void add_columns_by_name(const Table& table, ColumnMap& map) {
  struct Place {
    std::size_t index = 0;
    std::optional<Quantity> unit_taken{};  ///< From the end of the heading.
  };
  std::multimap<std::string, Place> exact;
  std::multimap<std::string, Place> qualified;
  for (std::size_t i = 0; i < table.headings.size(); ++i) {
    const Heading& heading = table.headings[i];
    for (const std::optional<Quantity> quantity :
         std::initializer_list<std::optional<Quantity>>{{},
                                                        Quantity::length,
                                                        Quantity::angle,
                                                        Quantity::time,
                                                        Quantity::speed,
                                                        Quantity::acceleration,
                                                        Quantity::angular_rate,
                                                        Quantity::force}) {
      const std::string name = with_unit_apart(heading, quantity).name;
      if (quantity && name == heading.name) continue;
      exact.emplace(folded(name), Place{i, quantity});
      qualified.emplace(without_qualifiers(folded(name)), Place{i, quantity});
    }
  }
  const auto add = [&](const StandardChannel& channel, std::string_view name, const auto& places) {
    const auto [first, last] = places.equal_range(folded(name));
    for (auto entry = first; entry != last; ++entry) {
      const auto [index, unit_taken] = entry->second;
      if (unit_taken && unit_taken != channel.quantity) continue;
      map.emplace(channel.name, column_at(table, channel, index));
    }
  };
  const std::vector<std::string_view> logged = words_of("time latitude longitude altitude speed");
  for (const StandardChannel& channel : all_channels()) {
    const std::string_view aliases = channel.aliases;
    if (channel.holds == Holds::nothing) continue;
    const bool may_be_qualified = std::ranges::count(logged, channel.name) > 0;
    add(channel, channel.name, exact);
    // "GPS Latitude" is surer than "Lat", which may be an acceleration.
    if (may_be_qualified && channel.name != "time") add(channel, channel.name, qualified);
    for (const std::string_view name : words_of(aliases)) add(channel, name, exact);
    if (!may_be_qualified) continue;
    add(channel, channel.name, qualified);
    for (const std::string_view name : words_of(aliases)) add(channel, name, qualified);
  }
}

/// Beside latitude and longitude, or where no position is needed, a logger's X, Y and Z are
/// accelerations, unless they have a unit of length.
void drop_accelerometer(const Table& table, const TapeOptions& options, ColumnMap& map) {
  const bool geographic = map.contains("latitude") && map.contains("longitude");
  if (!geographic && !options.positions_optional) return;
  const bool units_stated = !geographic || options.units || read_head(table).units;
  std::erase_if(map, [&](const auto& entry) {
    const auto& [name, column] = entry;
    if (name != "x" && name != "y" && name != "z") return false;
    return column.declared_unit.empty() ? !units_stated
                                        : !unit_factor(Quantity::length, column.declared_unit);
  });
}

/// Whether the channel means nothing without the vehicle's position. A name such as "x" may then
/// head anything.
bool needs_position(const StandardChannel& channel) {
  const std::string_view stem = channel.name.substr(0, channel.name.find('_'));
  return (channel.holds == Holds::needed_numbers && stem != "time" && stem != "frame") ||
         std::ranges::count(words_of("x y z latitude longitude altitude bearing vx vy vz center"),
                            stem) > 0 ||
         (channel.quantity == Quantity::angle && stem != channel.name &&
          (stem == "roll" || stem == "yaw"));
}

bool is_inertial(const ColumnMap::value_type& entry) {
  return entry.second.channel->quantity >= Quantity::acceleration;
}

/// Of the ways to give one thing, keeps the user's, or else the first that is there.
void keep_one_way(std::initializer_list<std::string_view> ways, const ColumnMap& chosen,
                  ColumnMap& map) {
  const auto first_in = [&](const ColumnMap& columns) {
    return std::ranges::find_if(ways, [&](std::string_view way) {
      return std::ranges::any_of(words_of(way), [&](auto name) { return columns.contains(name); });
    });
  };
  const auto kept = first_in(chosen) != ways.end() ? first_in(chosen) : first_in(map);
  for (auto way = ways.begin(); way != ways.end(); ++way) {
    if (way == kept) continue;
    for (const std::string_view name : words_of(*way)) map.erase(std::string(name));
  }
}

}  // namespace

ColumnMap map_columns(const Table& table, const Dialect& dialect, const TapeOptions& options,
                      const std::string& prefix) {
  ColumnMap chosen;
  for (const auto& [name, given] : options.columns) {
    const StandardChannel* channel = channel_named(name);
    if (channel == nullptr || channel->holds == Holds::nothing)
      throw unknown_channel(name, given.source);
    if (!given.value.empty()) chosen[name] = chosen_by_user(table, *channel, given, prefix);
  }

  ColumnMap map;
  const bool own_order =
      dialect.name.empty() && (chosen.contains("x") || chosen.contains("latitude"));
  if (!own_order) add_dialect_columns(table, dialect, prefix, map);
  if (options.positions_optional && dialect.name.empty() && table.headings.empty() &&
      std::ranges::any_of(chosen, is_inertial)) {
    std::erase_if(map, [](const auto& entry) { return entry.first != "time"; });
  }
  if (dialect.name.empty()) {
    add_columns_by_name(table, map);
    drop_accelerometer(table, options, map);
  }
  std::erase_if(map, [&](const auto& entry) {
    const auto same = [&](const auto& other) { return other.second.index == entry.second.index; };
    return options.columns.contains(entry.first) || std::ranges::any_of(chosen, same);
  });
  map.insert(chosen.begin(), chosen.end());

  keep_one_way({"time", "frame"}, chosen, map);
  keep_one_way({"x y", "latitude longitude"}, chosen, map);
  keep_one_way({"z", "altitude"}, chosen, map);
  keep_one_way({"roll pitch yaw bearing", "qw qx qy qz", "r11 r12 r13 r21 r22 r23 r31 r32 r33"},
               chosen, map);
  keep_one_way({"yaw", "bearing"}, chosen, map);
  // Alone, such a name is more likely a coordinate than a size of the body.
  if (dialect.name.empty() && !(map.contains("length") && map.contains("width"))) {
    for (const char* size : {"length", "width", "height"}) {
      if (!chosen.contains(size)) map.erase(size);
    }
  }

  const bool placed = (map.contains("x") && map.contains("y")) ||
                      (map.contains("latitude") && map.contains("longitude"));
  const bool timed = map.contains("time") || options.rate || dialect.rate > 0;
  if ((!placed && !options.positions_optional) || !timed)
    throw unknown_table(
        table, placed || options.positions_optional,
        timed && has_accelerations(table, map)
            ? "\n  If it has no positions, its accelerations can be integrated: give the vehicle "
              R"(start = { at = [0, 0], heading = 0, speed = "50 km/h" }, with its own values, )"
              R"(and name any that are not known, as in columns.ax = "NAME [g]".)"
            : "");
  if (!placed)
    std::erase_if(map, [](const auto& entry) { return needs_position(*entry.second.channel); });
  return map;
}

}  // namespace crashreel
