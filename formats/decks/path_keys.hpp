#pragma once

// The keys of a [[vehicle]] that follows a path, or that is a what-if copy of another.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/formats/tapes/tape_file.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

std::vector<std::string> path_keys();

/// Whether the table has `speeds` or `copy_of`.
bool has_motion_without_tape(const Value& vehicle);

/// Each throws `Error` for keys that lack another that they need, or that do not go together.
std::optional<PathSpec> read_path(const Fields& vehicle);
std::optional<CopySpec> read_copy(const Fields& vehicle);

/// Adds the poses of `then` to a vehicle that has its name, its path and its tape.
void read_run_out(const Value& table, VehicleSpec& vehicle);

/// Sets each `arrive` that names an event, from the scene without the vehicles that do so. `tables`
/// are those that the spec's vehicles were read from.
void time_arrivals_by_events(std::span<const Value> tables, SceneSpec& spec);

/// The tape that `speeds` stands for, with the type and size that the options give it.
Tape tape_of_speeds(const Value& speeds, TapeOptions options, TapeOrigin& origin);

}  // namespace crashreel
