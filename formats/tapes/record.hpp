#pragma once

// Each kind of file is first read into a `TapeRecord`, and all that follows is common to them.

#include <algorithm>
#include <cstdint>
#include <functional>
#include <limits>

#include "crashreel/formats/tapes/dialects.hpp"
#include "crashreel/formats/tapes/head.hpp"
#include "crashreel/formats/tapes/tape_file.hpp"
#include "crashreel/formats/tapes/unit_choice.hpp"
#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {

inline constexpr std::size_t max_vehicles = 100'000;
inline constexpr double no_value = std::numeric_limits<double>::quiet_NaN();

struct Identity {
  std::string group{};  ///< The recording, in a file of several.
  std::string id{};
  std::string type{};       ///< In the file's own words.
  bool on_request = false;  ///< It is left out unless `ids` picks it.
};

/// How a table's column was read.
struct ColumnRead {
  std::string name{};  ///< As `columns` would name it.
  Unit unit{};
  bool flipped = false;
};

/// A file's rows, of any number of vehicles: in SI units, but still in the file's axes.
struct TapeRecord {
  std::string file{};
  std::vector<std::filesystem::path> other_files{};  ///< Those that were read with it.
  const Dialect* dialect = nullptr;
  Head head{};
  UnitChoice units{};

  Channels channels{};                ///< NaN where a cell is empty.
  std::vector<NamedSeries> others{};  ///< The numeric columns of no standard name.
  std::vector<std::uint32_t> lines{};
  std::vector<Identity> vehicles{};
  std::vector<std::uint32_t> owners{};  ///< Each row's vehicle. Empty if there is only one.
  std::vector<bool> starts_stretch{};   ///< Where the file itself marks a break. May be empty.
  bool dated = false;                   ///< Its times count from 1970.
  bool date_in_doubt = false;  ///< Its one date may have its day and month the other way round.

  std::map<std::string, ColumnRead> columns_read{};  ///< By channel.
  std::vector<std::string> unit_names{};
  std::vector<std::string> unused_columns{};
  std::vector<std::string> remarks{};  ///< For the summary.

  /// For what may hold of many of its vehicles.
  void remark_once(const char* text) {
    if (std::ranges::count(remarks, text) == 0) remarks.emplace_back(text);
  }

  [[nodiscard]] Source source(std::size_t row) const { return {file, lines[row]}; }
};

TapeRecord read_table_record(std::string_view text, const std::string& file,
                             const TapeOptions& options);

/// Gives the cells of a table's columns.
using RowSource = std::function<Rows(const Table&, const std::vector<ColumnRequest>&)>;

TapeRecord record_of_table(Table table, const TapeOptions& options,
                           const RowSource& read = read_rows);

TapeRecord record_of_columns(const std::vector<TapeColumn>& columns, const std::string& name,
                             const TapeOptions& options);

TapeRecord read_gpx_record(std::string_view text, const std::string& file,
                           const TapeOptions& options);

/// Whether XML is SUMO's floating car data.
bool is_sumo(std::string_view text);
TapeRecord read_sumo_record(std::string_view text, const std::string& file,
                            const TapeOptions& options);

TapeRecord read_nodout_record(std::string_view text, const std::string& file,
                              const TapeOptions& options);

}  // namespace crashreel
