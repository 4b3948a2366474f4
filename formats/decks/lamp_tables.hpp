#pragma once

#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"

namespace crashreel {

void read_lamp(const Value& table, SiteDraft& site);

/// A vehicle's `headlamps` and `ies`.
void read_headlamp_keys(const Fields& fields, VehicleSpec& vehicle, ReadLog& log);

}  // namespace crashreel
