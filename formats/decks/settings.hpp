#pragma once

// A setting's key is a path through the deck: "terrain.order", "camera.side.focal". One of many
// tables is picked by its name or its place from 1 ("vehicle.sedan.color", "road.2.lanes"); with
// neither, all of them are set. The keys of [output] may stand alone: "style", "camera".

#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/value.hpp"

namespace crashreel {

inline const std::vector<std::string> output_keys{
    "camera",        "at",           "look_at", "focal",  "size",   "style",      "quality", "time",
    "from",          "to",           "fps",     "speed",  "slow",   "slow_speed", "bare",    "zero",
    "display_units", "display_axes", "gaps",    "filter", "panels", "countdown",  "probes"};

/// The parts of the key, from the top of the deck.
std::vector<std::string> path_of(const Setting& setting);
inline std::string table_of(const Setting& setting) { return path_of(setting).front(); }
std::string full_key(const Setting& setting);

/// Sorted, so that the order of flags counts only where one could undo another.
std::vector<Setting> in_fixed_order(std::vector<Setting> settings);

std::shared_ptr<const Origin> origin_of(const Setting& setting, const Conventions& conventions);

/// Puts the setting's value in the tree. Whether its key exists is for that table's reader to say.
void apply_setting(Value& root, const Setting& setting, const Conventions& conventions);

}  // namespace crashreel
