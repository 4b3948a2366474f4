#pragma once

#include <cstddef>
#include <optional>
#include <string_view>

namespace crashreel {

/// What a line holds when it is split at one separator.
struct CellCounts {
  std::size_t cells = 0;  ///< Up to the last that is not empty.
  std::size_t numbers = 0;
  std::size_t words = 0;
  bool starts_with_number = false;
  std::size_t last_number = 0;  ///< Its place, from 1.
};

CellCounts count_cells(std::string_view line, char separator);

struct Punctuation {
  char separator = ',';
  std::optional<char> decimal_mark{};  ///< Empty if no number shows it.
  CellCounts full_row{};               ///< Of the sampled row that has the most numbers.
};

/// Detects the separator and the decimal mark from rows in the middle and at the end of the text,
/// far from any titles.
Punctuation punctuation_of(std::string_view text);

}  // namespace crashreel
