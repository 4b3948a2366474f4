#include "crashreel/formats/tapes/body.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cctype>
#include <cmath>
#include <set>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/motion/dimension_fields.hpp"
#include "crashreel/scenes/motion/series.hpp"
#include "crashreel/scenes/vehicles/kinds.hpp"

namespace crashreel {
namespace {

std::vector<std::string> type_names() {
  std::vector<std::string> names;
  for (const VehicleKind& kind : vehicle_kinds()) names.emplace_back(kind.name);
  return names;
}

std::optional<VehicleType> type_spelt(std::string_view word) {
  static const std::vector<std::string> names = type_names();
  const auto found = std::ranges::find(names, folded(word), folded);
  return found == names.end() ? std::nullopt : vehicle_type_named(*found);
}

/// Such as "motorbike" or "bicycle".
std::optional<VehicleType> two_wheeler_called(std::string_view word) {
  for (const VehicleKind& kind : vehicle_kinds()) {
    if (kind.wheels_per_axle == 1 &&
        std::ranges::count(words_of(kind.synonyms), folded(word)) > 0) {
      return vehicle_type_named(kind.name);
    }
  }
  return std::nullopt;
}

/// In lower case: "CityBus_2" has "city" and "bus".
std::set<std::string, std::less<>> words_in_type(std::string_view type) {
  std::set<std::string, std::less<>> words{folded(type)};
  std::string word;
  for (std::size_t i = 0; i <= type.size(); ++i) {
    const auto letter = static_cast<unsigned char>(i < type.size() ? type[i] : ' ');
    const bool hump = std::isupper(letter) != 0 && !word.empty() && type[i - 1] >= 'a';
    if (std::isalpha(letter) == 0 || hump) {
      words.insert(word);
      word.clear();
    }
    if (std::isalpha(letter) != 0) word += static_cast<char>(std::tolower(letter));
  }
  return words;
}

/// The best-ranked kind that has a synonym among the words of the type, and that fits the size.
std::optional<VehicleType> type_suggested_by(const VehicleRows& vehicle, const Dimensions& known) {
  if (const std::optional<VehicleType> own = type_spelt(vehicle.type)) return own;
  // INTERACTION does not tell these apart.
  if (folded(vehicle.type) == "pedestrianbicycle" && std::isnan(known.length)) return std::nullopt;
  const auto words = words_in_type(vehicle.type);
  const auto named = [&](std::string_view name) {
    return words.contains(name) || words.contains(std::string(name) + "s");
  };
  const VehicleKind* best = nullptr;
  for (const VehicleKind& kind : vehicle_kinds()) {
    const bool misfit = kind.wheels_per_axle < 2 ? known.length > 3.5 : known.width < 0.9;
    if (misfit && kind.role != VehicleRole::obstacle) continue;
    if (best != nullptr && best->synonym_rank <= kind.synonym_rank) continue;
    if (std::ranges::any_of(words_of(kind.synonyms), named)) best = &kind;
  }
  return best == nullptr ? std::nullopt : vehicle_type_named(best->name);
}

/// 0 for a table with no positions.
double mean_speed(const Channels& channels) {
  if (!channels.contains("x")) return 0;
  const Series& x = channels.at("x");
  const Series& y = channels.at("y");
  const Series& time = channels.at("time");
  double length = 0;
  for (std::size_t i = 1; i < x.size(); ++i) length += std::hypot(x[i] - x[i - 1], y[i] - y[i - 1]);
  return length / std::max(time.back() - time.front(), 1e-3);
}

VehicleType type_by_size(const VehicleRows& vehicle, double length, double width, double height) {
  using enum VehicleType;
  // Tracks files give people no size.
  if (length == 0 || folded(vehicle.type) == "pedestrianbicycle") {
    return mean_speed(vehicle.channels) > 2.5 ? cyclist : pedestrian;
  }
  // Too low, too tall or too thin for a road user: a cone, a pole or a wall.
  const bool small = length < 1.2 && width < 1.2;
  if ((small && ((height > 0 && height <= 1) || height > 2.3)) ||
      (height > 0 && ((length > 2.8 && width < 0.9) || (!small && width > length)))) {
    return box;
  }
  if (small && (width > 0.6 * length || height > 1)) return pedestrian;
  if (length > 1.2 && length < 2.8 && width < 1.1) {
    return mean_speed(vehicle.channels) > 12 ? motorcycle : cyclist;
  }
  if (length > 7) return box_truck;
  return length > 5.6 ? van : sedan;
}

double length_in_head(const std::string& name, const Given<std::string>& given,
                      const TapeRecord& record) {
  const auto [digits, unit] = split_off_unit(given.value);
  const auto number = parse_number(digits, digits.find('.') == digits.npos ? ',' : '.');
  if (!number) {
    throw Error(given.source,
                fmt::format("{} is {}, which is not a length", name, excerpt(given.value)),
                "Write a number and its unit, as in 1.2 m.");
  }
  return *number * (unit.empty() ? record.units.needed(Quantity::length, given.source, name)
                                 : checked_unit(Quantity::length, unit, given.source))
                       .factor;
}

void check_dimension(const std::string& name, const Given<double>& given) {
  if (std::ranges::count(dimension_fields, name, &DimensionField::name) == 0) {
    throw Error(given.source, name + " is not a dimension", "Use the names of a tape's head.");
  }
  const bool signed_length = name.ends_with("drop") || name.starts_with("cg_") ||
                             name == "roll_center_height" || name == "front_overhang";
  const double least = signed_length ? -20 : 0.005;
  const double most = name.starts_with("wheel") || name.ends_with("drop") ? 5 : 100;
  if (given.value >= least && given.value <= most) return;
  throw Error(given.source, fmt::format("{} is {:g} m, which no vehicle has", name, given.value),
              fmt::format("Give from {:g} to {:g} m, and check the unit.", least, most));
}

/// Sorts the axles from front to rear.
Given<std::vector<double>> checked_axles(Given<std::vector<double>> axles,
                                         const TapeOptions& options) {
  constexpr std::size_t most_axles = 40;
  std::vector<double>& x = axles.value;
  std::ranges::sort(x, std::greater());
  const auto too_close = [](double ahead, double behind) { return ahead - behind < 0.01; };
  if (x.empty() || x.size() > most_axles || x.front() > 100 || x.back() < -100 ||
      std::ranges::adjacent_find(x, too_close) != x.end()) {
    throw Error(
        axles.source,
        fmt::format("axles must list from 1 to {} different places within 100 m", most_axles),
        "Give each axle's distance ahead of the centre of gravity, as in axles = [1.4, -2.3, "
        "-3.6].");
  }
  for (const char* name : {"cg_to_front_axle", "cg_to_rear_axle"}) {
    if (!options.dimensions.contains(name)) continue;
    throw Error(axles.source, fmt::format("axles and {} both place an axle", name),
                fmt::format("Remove {}.", name));
  }
  return axles;
}

}  // namespace

double usual_value(const Series& series) {
  Series sample;
  for (std::size_t i = 0; i < series.size(); ++i) {
    if (std::isnan(series[i])) continue;
    sample.push_back(series[i]);
    i += series.size() / 500;
  }
  return sample.empty() ? no_value : median(std::move(sample));
}

StatedBody stated_body(const TapeRecord& record, const TapeOptions& options) {
  StatedBody stated{.dimensions = options.dimensions};
  if (const auto& given = options.type ? options.type : record.head.type) {
    stated.type = type_spelt(given->value);
    if (!stated.type) stated.type = two_wheeler_called(given->value);
    if (!stated.type) {
      throw Error(given->source, excerpt(given->value) + " is not a type of vehicle",
                  fmt::format("Use {}.", listed(type_names(), "or")));
    }
  }
  for (const auto& [name, given] : record.head.dimensions) {
    stated.dimensions.try_emplace(name,
                                  Given<double>{length_in_head(name, given, record), given.source});
  }
  for (const auto& [name, given] : stated.dimensions) check_dimension(name, given);
  if (options.axles) stated.axles = checked_axles(*options.axles, options);
  return stated;
}

Dimensions known_dimensions(const VehicleRows& vehicle, const StatedBody& stated) {
  const auto in_columns = [&](std::string_view name) {
    const auto found = vehicle.channels.find(name);
    return found == vehicle.channels.end() ? no_value : usual_value(found->second);
  };
  Dimensions known = unknown_dimensions(VehicleType::sedan);
  for (const auto& [name, member] : dimension_fields) {
    if (const auto given = stated.dimensions.find(std::string(name));
        given != stated.dimensions.end()) {
      known.*member = given->second.value;
    } else if (const double length = in_columns(name); length > 0.05) {
      known.*member = length;
    }
  }
  const std::optional<VehicleType> type =
      stated.type ? stated.type : type_suggested_by(vehicle, known);
  known.type =
      type ? *type
           : type_by_size(vehicle, in_columns("length"), in_columns("width"), in_columns("height"));
  if (stated.axles) {
    if (!has_wheels(known.type)) {
      throw Error(stated.axles->source, fmt::format("a {} has no axles", name_of(known.type)),
                  "Remove axles, or give another type.");
    }
    known.axles = stated.axles->value;
    known.cg_to_front_axle = known.axles.size() > 1 ? known.axles.front() : no_value;
    known.cg_to_rear_axle = -known.axles.back();
  }
  return known;
}

void check_proportions(const Dimensions& d, const StatedBody& stated, const Source& first_row) {
  const double base = d.cg_to_front_axle + d.cg_to_rear_axle;
  if (base > 0.005 && d.front_overhang >= 0 && base + d.front_overhang <= d.length + 1e-9 &&
      d.ride_height() > 0 && d.wheel_radius > 0 && d.front_track > 0 && d.rear_track > 0 &&
      d.length < 300) {
    return;
  }
  const auto length = stated.dimensions.find("length");
  throw Error(
      length == stated.dimensions.end() ? first_row : length->second.source,
      fmt::format("the dimensions do not fit together: length {:.3g} m, wheelbase {:.3g} m, "
                  "front overhang {:.3g} m, track {:.3g} m, centre of gravity {:.3g} m high",
                  d.length, base, d.front_overhang, d.front_track, d.ride_height()),
      "Each must be positive, and the length must cover the wheelbase and the overhang.");
}

}  // namespace crashreel
