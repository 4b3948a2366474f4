#pragma once

#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/value.hpp"
#include "crashreel/scenes/motion/tape.hpp"

namespace crashreel {

bool is_deck(const std::filesystem::path& input);

/// Whether the setting changes the terrain, what stands on it or its light.
bool shapes_site(const Setting& setting);

/// What is known of the outputs without reading any terrain or tape.
struct OutputPreview {
  std::string camera{};  ///< Its name. Those of a split screen are joined by "+".
  Display display{};     ///< Its clocks count from 0.
  double fps = 0;
};

/// Throws `Error` for a size, a style or the like that is wrong whatever the run.
OutputPreview preview_output(const std::vector<std::filesystem::path>& decks,
                             const std::vector<Setting>& settings);

/// Inputs that are not files. They count as if they were named after the files.
struct MemoryInputs {
  std::vector<Value> decks{};  ///< Tables with the keys of a deck file. They need no origins.
  std::vector<Tape> tapes{};
};

/// Reads decks and builds their site once, then loads any number of runs on it, from any thread.
class DeckLoader {
 public:
  /// Takes those of the settings that shape the site, and checks that the rest name a table.
  DeckLoader(const std::vector<std::filesystem::path>& inputs, const std::vector<Setting>& settings,
             MemoryInputs memory = {});

  /// Takes the rest of the settings. `first_tape` replaces the first vehicle's.
  [[nodiscard]] Deck load(const std::vector<Setting>& settings,
                          const std::optional<std::filesystem::path>& first_tape = {},
                          bool for_plots = false) const;

  /// That of every run, unless its ground or its sun depends on the tapes, or something on it
  /// waits for an event.
  [[nodiscard]] std::shared_ptr<const Site> site() const;

 private:
  struct Shared;
  std::shared_ptr<const Shared> shared_;
};

}  // namespace crashreel
