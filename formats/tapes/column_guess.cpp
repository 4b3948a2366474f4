#include "crashreel/formats/tapes/column_guess.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <map>

#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/axes.hpp"
#include "crashreel/formats/tapes/clock.hpp"
#include "crashreel/formats/tapes/projection.hpp"
#include "crashreel/formats/tapes/vehicle_rows.hpp"
#include "crashreel/scenes/motion/contradictions.hpp"

namespace crashreel {
namespace {

struct HeadingClue {
  const char* channel = "";
  const char* starts = "";  ///< Of a word of the heading.
  const char* words = "";   ///< Whole words of it.
};

// The surest come first, since a heading goes to the first channel whose clue it fits.
constexpr std::array<HeadingClue, 15> heading_clues{{
    {"time", "time zeit temps elapsed clock tick datetime"},
    {"x", "posx xpos east"},
    {"y", "posy ypos north"},
    {"z", "posz zpos elev"},
    {"latitude", "latitude", "lat"},
    {"longitude", "longitude", "lon lng long"},
    {"speed", "speed geschw vitesse", "v vel velocity"},
    {"yaw", "yaw head hdg gier", "psi"},
    {"bearing", "bearing course compass azimuth", "cog"},
    {"roll", "roll bank wank", "phi"},
    {"pitch", "pitch nick", "theta"},
    {"x", "", "x xo xcg cgx xcog px tx"},
    {"y", "", "y yo ycg cgy ycog py ty"},
    {"z", "", "z zo zcg cgz zcog pz tz"},
    {"time", "sec", "t utc"},
}};

/// A heading with one of these words is of another quantity, or of a part of the vehicle.
constexpr std::string_view other_quantities =
    "a acc accel acceleration accuracy dot engine err error f force g gyro lap mag omega q quat "
    "rate sigma std steer steering tire tyre w wheel wind";
constexpr std::string_view velocities = "speed v vel velocity";

struct ColumnMatch {
  std::size_t index = 0;
  std::string unit{};
  bool flipped = false;
  std::string doubt{};
};

/// By channel.
using Guesses = std::map<std::string, ColumnMatch>;

/// In lower case. "GPSPosX_2" gives gps, pos, x and 2.
std::vector<std::string> heading_words(const std::string& name) {
  const auto is_upper = [](char letter) { return letter >= 'A' && letter <= 'Z'; };
  const auto is_lower = [](char letter) { return letter >= 'a' && letter <= 'z'; };
  const auto is_letter = [&](char letter) { return is_upper(letter) || is_lower(letter); };
  std::vector<std::string> words(1);
  for (std::size_t i = 0; i < name.size(); ++i) {
    const char last = i > 0 ? name[i - 1] : ' ';
    const bool capital = is_upper(name[i]) && (is_lower(last) || is_lower(name[i + 1]));
    if (capital || is_letter(name[i]) != is_letter(last)) words.emplace_back();
    words.back() += folded(name.substr(i, 1));
  }
  std::erase(words, "");
  return words;
}

bool has_word_of(const std::vector<std::string>& words, std::string_view list) {
  const std::vector<std::string_view> wanted = words_of(list);
  return std::ranges::find_first_of(words, wanted) != words.end();
}

bool fits_clue(const std::vector<std::string>& words, const HeadingClue& clue) {
  const bool speed = clue.channel == std::string_view("speed");
  if (has_word_of(words, other_quantities) ||
      has_word_of(words, speed ? "x y z east north lat lateral long vertical" : velocities)) {
    return false;
  }
  return has_word_of(words, clue.words) ||
         std::ranges::any_of(words_of(clue.starts), [&](std::string_view start) {
           return std::ranges::any_of(words, [&](const auto& w) { return w.starts_with(start); });
         });
}

void guess_column(const Table& table, const HeadingClue& clue, Guesses& guesses) {
  const Quantity quantity = *channel_named(clue.channel)->quantity;
  for (std::size_t i = 0; i < table.headings.size() && !guesses.contains(clue.channel); ++i) {
    const Heading heading = with_unit_apart(table.headings[i], quantity);
    const auto takes_it = [&](const auto& entry) { return entry.second.index == i; };
    const bool unit_fits = unit_factor(quantity, heading.unit).has_value();
    if (!fits_clue(heading_words(heading.name), clue) || std::ranges::any_of(guesses, takes_it) ||
        (!unit_fits && (!heading.unit.empty() || quantity == Quantity::speed))) {
      continue;
    }
    guesses[clue.channel] = {i, unit_fits ? std::string(unit_named(heading.unit)->name) : ""};
  }
}

/// Headings such as "q_RS_w" or "orientation.x", if all four are there.
void guess_quaternion(const Table& table, Guesses& guesses) {
  for (std::size_t i = 0; i < table.headings.size(); ++i) {
    const std::string name = folded(table.headings[i].name);
    const bool marked = name.starts_with('q') || name.find("quat") != name.npos ||
                        name.find("orient") != name.npos || name.find("rot") != name.npos;
    if (marked && std::string_view("wxyz").find(name.back()) != name.npos) {
      guesses.emplace(fmt::format("q{}", name.back()), ColumnMatch{i});
    }
  }
  if (guesses.size() != 4) guesses.clear();
}

/// A count from 1970 shows its unit by its size, and a clock needs none.
void guess_unit_of_time(const Table& table, ColumnMatch& time) {
  const std::vector<std::string_view> cells = first_row_of(table);
  const std::string_view cell = time.index < cells.size() ? cells[time.index] : "";
  if (!time.unit.empty() || cell.find(':') != cell.npos) return;
  time.unit = unit_since_1970(parse_number(cell, table.decimal_mark).value_or(0)).value_or("s");
}

Guesses guesses_by_heading(const Table& table) {
  Guesses guesses;
  guess_quaternion(table, guesses);
  for (const HeadingClue& clue : heading_clues) guess_column(table, clue, guesses);
  for (std::size_t i = 0; i < table.headings.size(); ++i) {
    const std::string& unit = table.headings[i].unit;
    if (unit_factor(Quantity::time, unit)) {
      guesses.emplace("time", ColumnMatch{i, std::string(unit_named(unit)->name)});
    }
  }
  const auto drop = [&](std::string_view names) {
    for (const std::string_view name : words_of(names)) guesses.erase(std::string(name));
  };
  const bool geographic = guesses.contains("latitude") && guesses.contains("longitude");
  drop(geographic ? "x y z" : "latitude longitude");
  if (guesses.contains("qw")) drop("roll pitch yaw bearing");
  if (guesses.contains("yaw")) drop("bearing");
  for (auto& [channel, guess] : guesses) {
    const std::optional<Quantity> quantity = channel_named(channel)->quantity;
    if (quantity == Quantity::time) {
      guess_unit_of_time(table, guess);
    } else if (quantity && guess.unit.empty()) {
      guess.unit = quantity == Quantity::angle ? "deg" : "m";
      if (!channel.ends_with("itude")) guess.doubt = "the file states no unit";
    }
  }
  return guesses;
}

/// As `columns` takes it.
std::string column_spelt(const Table& table, const ColumnMatch& guess) {
  return (guess.flipped ? "-" : "") + column_name(table, guess.index) +
         (guess.unit.empty() ? "" : " [" + guess.unit + "]");
}

/// The first rows, read as guessed. Empty if they cannot be.
std::vector<Tape> trial_tapes(Table table, const Guesses& guesses) {
  constexpr std::size_t enough_bytes = 1 << 23;
  table.body = table.body.substr(0, table.body.find('\n', enough_bytes));
  TapeOptions options;
  for (const StandardChannel& channel : all_channels()) {
    if (channel.holds != Holds::text && channel.holds != Holds::nothing)
      options.columns[std::string(channel.name)] = {};
  }
  for (const auto& [channel, guess] : guesses)
    options.columns[channel] = {column_spelt(table, guess)};
  if (!guesses.contains("time")) options.rate = {10};
  std::vector<Tape> tapes;
  try {
    TapeRecord record = record_of_table(table, options);
    convert_to_iso(record, choose_axes(record, options));
    const bool geographic = record.channels.contains("latitude");
    SceneMap map;
    project_to_metres(record, options, map);
    for (VehicleRows& rows : split_by_vehicle(record, options, geographic)) {
      Tape& tape = tapes.emplace_back(Tape{.drift = geographic ? 1.5 : 0});
      add_channels(tape, std::move(rows.channels));
    }
  } catch (const Error&) {
    return {};  // The user meets this fault, with its own cure, on reading the file.
  }
  return tapes;
}

/// A speed can tell the unit of positions that state none. One that fits no unit is not offered.
void check_guessed_speed(const Table& table, Guesses& guesses) {
  if (!guesses.contains("speed") || !guesses.contains("time")) return;
  std::optional<double> ratio = speed_contradiction(trial_tapes(table, guesses));
  if (!ratio) return;
  ColumnMatch& time = guesses["time"];
  const bool time_stated =
      !with_unit_apart(table.headings[time.index], Quantity::time).unit.empty();
  if (!time_stated && *ratio > 100) {
    time = {time.index, "ms", false, "the unit that fits the speed"};
    if (!(ratio = speed_contradiction(trial_tapes(table, guesses)))) return;
  }
  const std::optional<Unit> length = unit_near(Quantity::length, *ratio);
  if (!length || !guesses.contains("x") || guesses["x"].doubt.empty()) {
    guesses.erase("speed");
    return;
  }
  for (auto& [channel, guess] : guesses) {
    if (channel_named(channel)->quantity != Quantity::length || guess.doubt.empty()) continue;
    guess = {guess.index, std::string(length->name), false, "the unit that fits the speed"};
  }
}

/// A spin in radians along a straight line also fits as a few degrees.
bool could_be_radians(std::span<const Tape> tapes, const YawFit& fit, bool bearing) {
  const Series& yaw = tapes[0]["yaw"];
  if (yaw.empty()) return false;
  const auto [least, most] = std::ranges::minmax(yaw);
  const double zero = bearing ? pi / 2 : 0;
  return std::max(most - zero, zero - least) < radians(7) && most - least > radians(0.3) &&
         fit.mean_misfit > (most - least) / 10;
}

/// Settles the heading's kind, sign and unit by the path. One that fits in no way is not offered.
void check_guessed_heading(const Table& table, Guesses& guesses) {
  const bool bearing = guesses.contains("bearing");
  const auto found = guesses.find(bearing ? "bearing" : "yaw");
  if (found == guesses.end()) return;
  const std::vector<Tape> tapes = trial_tapes(table, guesses);
  const bool unit_stated = found->second.doubt.empty();
  const std::optional<YawFit> fit = best_yaw_reading(tapes, {bearing, !unit_stated});
  if (!fit) {
    found->second.doubt = "the path cannot check it: it may be a yaw or a bearing";
    return;
  }
  ColumnMatch heading{found->second.index, fit->change.scale > 1 ? "rad" : found->second.unit,
                      fit->change.sign};
  guesses.erase(found);
  if (!fit->follows_path) return;
  if (!unit_stated && heading.unit == "deg" && could_be_radians(tapes, *fit, bearing)) {
    heading.unit = "deg or rad";
    heading.doubt = "the path cannot tell which";
  }
  guesses[bearing != fit->change.compass ? "bearing" : "yaw"] = heading;
  for (auto& [channel, guess] : guesses) {
    if ((channel == "roll" || channel == "pitch") && !guess.doubt.empty())
      guess.unit = heading.unit;
  }
}

}  // namespace

std::vector<std::string> guessed_column_lines(const Table& table) {
  Guesses guesses = guesses_by_heading(table);
  const bool geographic = guesses.contains("latitude");
  if (geographic || (guesses.contains("x") && guesses.contains("y"))) {
    check_guessed_speed(table, guesses);
    check_guessed_heading(table, guesses);
  }
  std::vector<std::string> lines;
  for (const std::string_view name :
       words_of("time latitude longitude x y z qw qx qy qz roll pitch yaw bearing speed")) {
    const auto guess = guesses.find(std::string(name));
    if (guess != guesses.end()) {
      const std::string& doubt = guess->second.doubt;
      lines.push_back(fmt::format("columns.{} = {}{}", name,
                                  toml_string(column_spelt(table, guess->second)),
                                  doubt.empty() ? "" : "  # " + doubt));
    } else if (name == "time" || (!geographic && (name == "x" || name == "y"))) {
      lines.push_back(fmt::format("columns.{} = \"NAME [{}]\"", name, name == "time" ? "s" : "m"));
    }
  }
  return lines;
}

}  // namespace crashreel
