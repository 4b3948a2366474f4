#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/jobs/sweeps/results.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {

/// Where a sweep keeps its records, within its folder.
inline constexpr const char* records_folder = ".crashreel";

struct Run {
  std::string name{};
  std::optional<std::filesystem::path> tape{};  ///< Without one, the deck's own is used.
  std::vector<std::string> parameters{};        ///< One for each of the study's.
  std::shared_ptr<const TapeTable> table{};     ///< In place of `tape`.
  std::string table_digest{};
};

struct RunList {
  std::vector<Input> decks{};               ///< And road networks.
  std::vector<std::string> deck_digests{};  ///< Of those that are in memory.
  std::vector<Run> runs{};
  std::vector<ResultColumn> parameters{};
  std::vector<std::filesystem::path> files{};  ///< The decks, lists, tables and tapes.
  Notes notes{};                               ///< On the rows that were left out.
};

/// Sorts out decks, tapes, folders of tapes, lists of their names, and tables of runs, which have
/// a column headed "tape". Decks alone are one run. Throws `Error`, but not for a bad tape.
RunList read_study(const std::vector<std::filesystem::path>& inputs,
                   const std::vector<Input>& memory_inputs = {});

}  // namespace crashreel
