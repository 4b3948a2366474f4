#pragma once

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/formats/terrain/scene_map.hpp"
#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {

struct TapeColumn;

/// A setting, and the deck line or flag that gave it.
template <typename T>
struct Given {
  T value{};
  Source source{};
};

/// What the user says of a tape. The reader checks every value, and names its source if it is bad.
struct TapeOptions {
  std::optional<Given<std::string>> units{};  ///< Of length, angle and time: "ft,deg", "m,rad,ms".
  std::optional<Given<std::string>> axes{};   ///< "iso", "sae", or three letters such as "rdf".
  /// The body's axes, where they are not named as the world's are. Spelt as `axes`.
  std::optional<Given<std::string>> body_axes{};
  std::optional<Given<std::string>> sheet{};  ///< Of a workbook: its name, or its place from 1.
  /// "cg", "center", "front-axle", "rear-axle", "front-bumper", or "x,y,z" from the centre of
  /// gravity in metres and ISO axes.
  std::optional<Given<std::string>> reference{};
  std::map<std::string, Given<std::string>> columns{};  ///< Such as {"yaw", "-Heading [deg]"}.
  std::vector<Given<std::string>> ids{};                ///< The vehicles to keep; none means all.
  std::optional<Given<double>> rate{};  ///< Rows or frames a second, where a file has no times.
  std::optional<Given<std::string>> type{};
  /// The steering wheel's angle over the front wheels'.
  std::optional<Given<double>> steering_ratio{};
  double yaw_offset = 0;     ///< Added to the recorded yaw alone.
  bool as_recorded = false;  ///< Channels that contradict the positions are not refused.
  /// In metres, by the names of `dimension_fields`. They win over the file's.
  std::map<std::string, Given<double>> dimensions{};
  /// The x of each axle in body axes, in metres and in any order.
  std::optional<Given<std::vector<double>>> axles{};

  /// A table with times but no positions is read too, as a tape whose x and y are empty.
  bool positions_optional = false;

  /// The coordinate system of its positions, "network" for a road network's x and y, or "none".
  std::optional<Given<std::string>> crs{};

  double time_offset = 0;
  /// The tape is turned by `heading` about its own origin's vertical, then moved by `offset`.
  double heading = 0;
  Vec3 offset = Vec3::Zero();
};

/// What the tapes of one scene share. The first tape that needs a value sets it.
struct TapeOrigin {
  SceneMap map{};
  std::optional<double> date{};           ///< Seconds from 1970 to time 0 of tapes that hold dates.
  std::optional<Source> doubtful_date{};  ///< A date whose day and month could not be told apart.
};

struct TapeFile {
  std::string title{};  ///< Empty unless the file has one.
  /// At least one. Each is named by its id, or after the file if there are no ids.
  std::vector<Tape> tapes{};
  std::string summary{};  ///< One line: rows, duration, units, axes, and what will be filled in.
  std::vector<std::filesystem::path> other_files{};  ///< Those that were read with the named one.
};

/// Reads a native tape, any table, or another program's output. Pass one `origin` to all the files
/// of a scene. Then see `inferred_ground` and `complete_motion`. Throws `Error`.
TapeFile read_tape_file(const std::filesystem::path& path, const TapeOptions& options,
                        TapeOrigin& origin, const Source& named_at = {});

/// The same for a table in memory, with the same checks. An error gives `name` as its file, and
/// the row, counted from 1, as its line.
TapeFile read_tape_columns(const std::vector<TapeColumn>& columns, const std::string& name,
                           const TapeOptions& options, TapeOrigin& origin);

}  // namespace crashreel
