#pragma once

// The deck's `[light]`. It is read after the other tables, since they say where on the earth the
// scene is and which way its north lies.

#include "crashreel/formats/decks/value.hpp"
#include "crashreel/formats/terrain/scene_map.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// Whether the site's tables leave the sun open, so that the tapes' coordinates must settle it.
bool light_waits_for_tapes(const Value& root, const SceneMap& map);

/// The default light if the deck has no such table.
Light read_light(const Value& root, const SceneMap& map, Notes& notes);

}  // namespace crashreel
