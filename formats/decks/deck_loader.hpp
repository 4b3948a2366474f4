#pragma once

#include <cstdint>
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

/// Whether the setting changes only how a scene is shown: its cameras, output or figure.
bool only_presents(const Setting& setting);

/// What is known of the outputs without reading any terrain or tape.
struct OutputPreview {
  std::string camera{};  ///< Its name. Those of a split screen are joined by "+".
  Display display{};     ///< Its clocks count from 0.
  double fps = 0;
};

/// Throws `Error` for a size, a style or the like that is wrong whatever the run.
OutputPreview preview_output(const std::vector<Input>& decks, const std::vector<Setting>& settings);

/// Reads decks and builds their site once, then loads any number of runs on it, from any thread.
class DeckLoader {
 public:
  /// What the tapes among the inputs are: more vehicles, or runs of the deck's only vehicle.
  enum class TapeRole : std::uint8_t { vehicles, runs };

  /// Takes those of the settings that shape the site, and checks that the rest name a table.
  DeckLoader(const std::vector<Input>& inputs, const std::vector<Setting>& settings,
             const Progress& progress = {}, TapeRole role = TapeRole::vehicles);

  /// A run's scene, which may be presented in any number of ways.
  struct BuiltRun;

  /// Takes the settings of the vehicles and what goes with them. `first_tape` replaces the first
  /// vehicle's.
  [[nodiscard]] std::shared_ptr<const BuiltRun> build(const std::vector<Setting>& settings,
                                                      const std::optional<Input>& first_tape = {},
                                                      bool for_plots = false) const;

  /// Takes the settings that only present it, and records them all.
  [[nodiscard]] Deck present(const BuiltRun& run, const std::vector<Setting>& settings) const;

  [[nodiscard]] Deck load(const std::vector<Setting>& settings,
                          const std::optional<Input>& first_tape = {},
                          bool for_plots = false) const {
    return present(*build(settings, first_tape, for_plots), settings);
  }

  /// That of every run, unless its ground or its sun depends on the tapes, or something on it
  /// waits for an event.
  [[nodiscard]] std::shared_ptr<const Site> site() const;

 private:
  struct Shared;
  std::shared_ptr<const Shared> shared_;
};

}  // namespace crashreel
