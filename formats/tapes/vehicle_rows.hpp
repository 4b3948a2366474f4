#pragma once

#include "crashreel/formats/tapes/record.hpp"

namespace crashreel {

/// One vehicle's part of a record. Its times rise, and what a pose is made from has no empty
/// cells, unless there are no positions.
struct VehicleRows {
  std::string id{};
  std::string type{};
  Source first_row{};
  Channels channels{};
  std::vector<NamedSeries> others{};  ///< These keep their empty cells.
  std::vector<std::size_t> breaks{};
};

/// Takes the channels out of the record, and leaves remarks on what was dropped or bridged.
/// Gives at least one vehicle. `holds_fixes` says that a position is repeated until the next is
/// known.
std::vector<VehicleRows> split_by_vehicle(TapeRecord& record, const TapeOptions& options,
                                          bool holds_fixes);

}  // namespace crashreel
