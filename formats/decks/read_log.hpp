#pragma once

#include <filesystem>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {

/// The files that were read, and the notes on them.
struct ReadLog {
  std::vector<std::filesystem::path> files{};
  Notes notes{};
  std::vector<MemoryDigest> memory_inputs{};

  /// Takes in the `files` and `notes` of a reader's result.
  template <class Result>
  void add(const Result& result) {
    files.insert(files.end(), result.files.begin(), result.files.end());
    notes.insert(notes.end(), result.notes.begin(), result.notes.end());
  }
};

}  // namespace crashreel
