#pragma once

#include <filesystem>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/value.hpp"

namespace crashreel {

/// Decks and all that they include, joined into one tree.
struct Document {
  Value root{.origin = std::make_shared<Origin>()};
  Conventions conventions{};  ///< The last deck's, in which flags are written too.
  std::vector<std::filesystem::path> files{};
  std::vector<MemoryDigest> memory_inputs{};
};

/// `inputs` are decks and the other files of a site. Where two decks set one key, the later wins,
/// and a deck wins over those that it includes. Decks in memory come after those in files. Of the
/// settings, only `units` and `axes` are taken here. Throws `Error`.
Document read_document(const std::vector<Input>& inputs, const std::vector<Setting>& settings);

}  // namespace crashreel
