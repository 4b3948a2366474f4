#pragma once

// A large text file cut at line ends into parts that can be parsed on any thread.

#include <cstddef>
#include <deque>
#include <string_view>

#include "crashreel/formats/files/input_file.hpp"

namespace crashreel {

struct TextPart {
  std::string_view text{};
  std::size_t first_line = 1;
  std::size_t rows = 0;  ///< Its lines that are neither blank nor comments.
};

using TextParts = std::deque<TextPart>;

/// Each part has a row. `text` is the end of `input`, or a copy of it.
TextParts split_text(const InputFile& input, std::string_view text, std::size_t first_line);

/// Removes that many rows from the front, or all that there are, and returns them.
TextParts take_rows(TextParts& parts, std::size_t rows);

std::size_t rows_in(const TextParts& parts);

}  // namespace crashreel
