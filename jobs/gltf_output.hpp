#pragma once

#include <filesystem>

#include "crashreel/formats/decks/deck.hpp"

namespace crashreel {

/// Writes the site, and the frames that a movie of the deck would show, as a glTF binary.
Notes write_gltf(const Deck& deck, const std::filesystem::path& output, const Progress& progress);

}  // namespace crashreel
