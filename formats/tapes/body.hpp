#pragma once

#include "crashreel/formats/tapes/vehicle_rows.hpp"

namespace crashreel {

/// What a file's head and the user say of all its vehicles.
struct StatedBody {
  std::optional<VehicleType> type{};
  std::map<std::string, Given<double>> dimensions{};
  std::optional<Given<std::vector<double>>> axles{};
};

/// The user's word comes before the head's. Throws on an unknown type or an absurd length.
StatedBody stated_body(const TapeRecord& record, const TapeOptions& options);

/// The stated type and lengths, then those in the vehicle's own columns. The rest are NaN.
Dimensions known_dimensions(const VehicleRows& vehicle, const StatedBody& stated);

/// Throws unless the axles are apart and within the body's length.
void check_proportions(const Dimensions& dimensions, const StatedBody& stated,
                       const Source& first_row);

/// The median of up to 500 of its numbers, evenly spread. NaN if it has none.
double usual_value(const Series& series);

}  // namespace crashreel
