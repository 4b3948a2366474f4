#include "crashreel/formats/tapes/tape_file.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <memory>
#include <utility>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tapes/agreement.hpp"
#include "crashreel/formats/tapes/body.hpp"
#include "crashreel/formats/tapes/clock.hpp"
#include "crashreel/formats/tapes/projection.hpp"
#include "crashreel/formats/tapes/record_file.hpp"
#include "crashreel/formats/tapes/recorded_speed.hpp"
#include "crashreel/formats/tapes/steering_wheel.hpp"
#include "crashreel/formats/tapes/summary.hpp"
#include "crashreel/formats/tapes/wheels.hpp"
#include "crashreel/scenes/motion/dimension_fields.hpp"
#include "crashreel/scenes/motion/strays.hpp"

namespace crashreel {
namespace {

std::string cure_for_absurd(const StandardChannel& channel, double value) {
  if (const auto unit = unit_since_1970(value); unit && channel.name == "time") {
    return fmt::format(
        "It looks like a count of {0}. Head the column \"time [{0}]\", or add {0} "
        "to --units, as in --units m,deg,{0}.",
        *unit);
  }
  const bool geographic = channel.name == "latitude" || channel.name == "longitude";
  const double written = std::abs(degrees(value));
  if (geographic && written < 18'000 && std::fmod(written, 100) < 60) {
    return "If it is in degrees and minutes run together (4807.5 for 48° 7.5'), give the "
           "receiver's "
           "NMEA log instead, or convert it to degrees. Otherwise check the column's unit.";
  }
  return "Correct the value, and check the column's unit.";
}

void check_values(const TapeRecord& record) {
  for (const auto& [name, series] : record.channels) {
    const StandardChannel& channel = *channel_named(name);
    const bool needed = channel.holds == Holds::needed_numbers;
    const auto bad = std::ranges::find_if(series, [&](double value) {
      return std::isnan(value) ? needed : std::abs(value) > channel.limit;
    });
    if (bad == series.end()) continue;
    const Source source = record.source(static_cast<std::size_t>(bad - series.begin()));
    if (std::isnan(*bad))
      throw Error(source, name + " is missing", "Fill it in from the original record.");
    const char* unit = channel.quantity == Quantity::length ? " m"
                       : channel.quantity == Quantity::time ? " s"
                                                            : "";
    const std::string value = channel.quantity == Quantity::angle
                                  ? fmt::format("{:g}°", degrees(*bad))
                                  : fmt::format("{:g}{}", *bad, unit);
    throw Error(source, fmt::format("{} is {}, which is beyond belief", name, value),
                cure_for_absurd(channel, *bad));
  }
}

/// A wrong unit of time or length shows as a speed that no vehicle has.
void check_speed(const Tape& tape, const Source& first_row) {
  Series speeds;
  for (std::size_t row = 1; row < tape.time.size(); row += tape.time.size() / 100 + 1) {
    const double distance =
        std::hypot(tape["x"][row] - tape["x"][row - 1], tape["y"][row] - tape["y"][row - 1]);
    speeds.push_back(distance / (tape.time[row] - tape.time[row - 1]));
  }
  if (!(usual_value(speeds) > 3000)) return;
  // A spreadsheet counts days from 1900. These are the years from about 1980 to 2090.
  const bool serial_dates = tape.time.front() > 29'000 && tape.time.back() < 70'000 &&
                            usual_value(speeds) < 150 * seconds_in_day;
  throw Error(first_row, fmt::format("the vehicle mostly moves at {:.0f} m/s", usual_value(speeds)),
              serial_dates ? "The times look like a spreadsheet's dates, which count days. If so, "
                             "head the column \"time [day]\". Otherwise check the unit of length."
                           : "Check the units of time and length.");
}

void count_from_first_date(TapeRecord& record, TapeOrigin& origin) {
  Series& times = record.channels.at("time");
  std::optional<double>& date = origin.date;
  const double start = std::ranges::min(times);
  if (!date) date = start;
  if (record.date_in_doubt) origin.doubtful_date = record.source(0);
  // The order of day and month matters only beside a tape that seems to be of another day.
  if (origin.doubtful_date && std::abs(start - *date) > seconds_in_day) {
    throw doubtful_date(*origin.doubtful_date);
  }
  // A double holds a date only to a fraction of a microsecond.
  for (double& time : times) time = std::round((time - *date) * 1e6) / 1e6;
}

void center_boxes(Channels& channels) {
  if (!channels.contains("length") || !channels.contains("width")) return;
  const auto shift = [](Series& place, const Series& size, double share) {
    for (std::size_t row = 0; row < place.size(); ++row) place[row] += share * size[row];
  };
  shift(channels["x"], channels["length"], 0.5);
  shift(channels["y"], channels["width"], -0.5);
}

/// Where the file says how far the body's centre is from the recorded point, that places the body.
void place_body(const Reference& reference, bool rear_axle_known, Tape& tape) {
  Dimensions& d = tape.dimensions;
  tape.reference = reference.on(d);
  if (tape["center_x"].empty() || !reference.at_ground_level()) return;
  tape.reference.x() = (d.front() + d.rear()) / 2 - usual_value(tape["center_x"]);
  if (!tape["center_y"].empty()) tape.reference.y() = -usual_value(tape["center_y"]);
  const double axle = -tape.reference.x();
  const bool plausible = axle > d.cg_to_rear_axle / 2 && axle < -d.rear() - d.wheel_radius;
  if (reference.name == "rear-axle" && !rear_axle_known && plausible) d.cg_to_rear_axle = axle;
}

/// How far a file's positions are to be believed.
struct PositionTrust {
  double drift = 0;
  bool from_satellites = false;
  bool keep_strays = false;
};

Tape make_tape(VehicleRows vehicle, const Dialect& dialect, const StatedBody& stated,
               const Reference& reference, const PositionTrust& trust) {
  Channels& channels = vehicle.channels;
  if (dialect.box_corner) center_boxes(channels);
  Tape tape{.name = vehicle.id,
            .dimensions = known_dimensions(vehicle, stated),
            .drift = trust.drift,
            .others = std::move(vehicle.others),
            .breaks = vehicle.breaks,
            .from_satellites = trust.from_satellites};
  // A wheel's place and attitude are read relative to the body, so the body's channels go first.
  Channels body;
  for (const StandardChannel& line : channel_table) {
    if (const auto own = channels.find(line.name); own != channels.end()) {
      body.insert(channels.extract(own));
    }
  }
  add_channels(tape, std::move(body));
  const bool placed = !tape["x"].empty();
  if (placed) check_speed(tape, vehicle.first_row);
  take_wheels(channels, tape);
  add_channels(tape, std::move(channels));
  if (!placed) {
    tape.dimensions = completed_dimensions(tape.dimensions);
    check_proportions(tape.dimensions, stated, vehicle.first_row);
    tape.reference = reference.on(tape.dimensions);
    return tape;
  }
  if (!trust.keep_strays) leave_out_strays(tape);
  const std::vector<std::size_t> stated_breaks = std::exchange(tape.breaks, {});
  std::ranges::set_union(stated_breaks, find_breaks(tape, dialect.gaps),
                         std::back_inserter(tape.breaks));

  measure_wheels(tape, reference);
  const bool rear_axle_known = !std::isnan(tape.dimensions.cg_to_rear_axle);
  tape.dimensions = completed_dimensions(tape.dimensions);
  check_proportions(tape.dimensions, stated, vehicle.first_row);
  place_body(reference, rear_axle_known, tape);
  settle_wheels(tape);
  return tape;
}

/// An accelerometer that was not zeroed reads 1 g upward while the vehicle is on its wheels.
void take_gravity_from_az(Tape& tape, TapeRecord& record) {
  const auto own = std::ranges::find(tape.others, "az", &NamedSeries::name);
  Series& az = own != tape.others.end() ? own->values : tape["az"];
  // A run that is mostly in flight truly has -1 g.
  if (!(std::abs(usual_value(az) / gravity - 1) < 0.1)) return;
  for (double& value : az) value -= gravity;
  record.remark_once("1 g of gravity taken out of az");
}

/// No throttle opens to twice its full travel, so such a column counts per cent.
void take_throttle_as_fraction(TapeRecord& record) {
  const auto throttle = record.channels.find("throttle");
  if (throttle == record.channels.end()) return;
  if (std::ranges::none_of(throttle->second, [](double value) { return value >= 2; })) return;
  if (std::ranges::any_of(throttle->second, [](double value) { return value > 105; })) return;
  for (double& value : throttle->second) value /= 100;
  record.remarks.emplace_back("throttle taken as per cent");
}

void shift_tape(Tape& tape, const TapeOptions& options) {
  const auto add = [](Series& series, double amount) {
    if (amount != 0) std::ranges::for_each(series, [&](double& value) { value += amount; });
  };
  const Eigen::Matrix2d turn = Eigen::Rotation2Dd(options.heading).toRotationMatrix();
  for (std::size_t row = 0; row < tape["x"].size() && options.heading != 0; ++row) {
    const Vec2 place = turn * Vec2(tape["x"][row], tape["y"][row]);
    tape["x"][row] = place.x();
    tape["y"][row] = place.y();
    if (tape["vx"].empty()) continue;
    const Vec2 velocity = turn * Vec2(tape["vx"][row], tape["vy"][row]);
    tape["vx"][row] = velocity.x();
    tape["vy"][row] = velocity.y();
  }
  add(tape.time, options.time_offset);
  std::shared_ptr<Series> own_times;  // Those of one file's channels are all the same.
  for (NamedSeries& other : tape.others) {
    if (!other.time) continue;
    if (!own_times) {
      own_times = std::make_shared<Series>(*other.time);
      add(*own_times, options.time_offset);
    }
    other.time = own_times;
  }
  add(tape.stray_times, options.time_offset);
  add(tape["yaw"], options.heading);
  add(tape["x"], options.offset.x());
  add(tape["y"], options.offset.y());
  add(tape["z"], options.offset.z());
  add(tape["altitude"], options.offset.z());
}

TapeFile tapes_of_record(TapeRecord record, const std::string& name, const TapeOptions& options,
                         TapeOrigin& origin) {
  const Dialect& dialect = *record.dialect;
  check_values(record);
  const Axes axes = choose_axes(record, options);
  const Reference reference = choose_reference(record, options, axes);
  const StatedBody stated = stated_body(record, options);

  const bool steer_recorded = record.channels.contains("steer");
  steer_by_steering_wheel(record, options);
  take_throttle_as_fraction(record);
  convert_to_iso(record, axes);
  const bool geographic = record.channels.contains("latitude");
  const MapFrame frame = project_to_metres(record, options, origin.map);
  if (record.dated) count_from_first_date(record, origin);

  const bool only_fixes =
      geographic && (!record.channels.contains("yaw") || record.columns_read.contains("bearing"));
  const PositionTrust trust{std::max(dialect.drift, only_fixes ? 1.5 : 0),
                            geographic && !dialect.simulated, options.as_recorded};
  const bool unstated = dialect.axes.empty() && !record.head.axes && !options.axes &&
                        !record.head.reference && !options.reference;
  const bool placed = record.channels.contains("x");
  const bool wheel_recorded = record.columns_read.contains("steering_wheel");
  TapeFile file{.title = record.head.title, .other_files = record.other_files};
  for (VehicleRows& vehicle : split_by_vehicle(record, options, only_fixes)) {
    const Source first_row = vehicle.first_row;
    if (vehicle.id.empty()) vehicle.id = name;
    Tape tape = make_tape(std::move(vehicle), dialect, stated, reference, trust);
    tape.source = first_row;
    if (!steer_recorded && !tape["steer"].empty()) tape.origins["steer"] = ChannelOrigin::derived;
    if (!wheel_recorded && !tape["steering_wheel"].empty())
      tape.origins["steering_wheel"] = ChannelOrigin::derived;
    // SUMO points a vehicle along the chord of its path.
    if (&dialect == &sumo_dialect && !tape["yaw"].empty())
      tape.origins["yaw"] = ChannelOrigin::derived;
    for (double& yaw : tape["yaw"]) yaw += options.yaw_offset;
    take_gravity_from_az(tape, record);
    if (placed && unstated && file.tapes.empty()) check_first_height(tape, first_row);
    file.tapes.push_back(std::move(tape));
  }
  if (placed) {
    // Speeds are compared with positions only once those are true to scale.
    bring_tapes_to_map(file.tapes, frame, options, record, origin.map);
    for (Tape& tape : file.tapes) {
      settle_speed(tape, record);
      if (only_fixes && !options.as_recorded) hold_bearing_at_rest(tape);
    }
    if (!options.as_recorded) check_agreement(file.tapes, record, axes);
  }
  for (Tape& tape : file.tapes) shift_tape(tape, options);
  file.summary = summary_of(record, file.tapes, axes, reference);
  return file;
}

}  // namespace

TapeFile read_tape_file(const std::filesystem::path& path, const TapeOptions& options,
                        TapeOrigin& origin, const Source& named_at) {
  return tapes_of_record(read_record(path, options, named_at), tape_stem(path), options, origin);
}

TapeFile read_tape_columns(const std::vector<TapeColumn>& columns, const std::string& name,
                           const TapeOptions& options, TapeOrigin& origin) {
  return tapes_of_record(record_of_columns(columns, name, options), name, options, origin);
}

}  // namespace crashreel
