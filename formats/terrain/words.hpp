#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace crashreel {

/// Removes the first word from `text`, and returns it. Adds the line feeds passed to `line`.
std::string_view take_word(std::string_view& text, std::size_t& line);

/// For a file with no thousands, whose decimal mark is that of whoever wrote it.
std::optional<double> number_with_any_mark(std::string_view word);

/// Throws `Error` at that line if the word is anything else.
double finite_number(std::string_view word, const std::string& file, std::size_t line);

/// Removes the first index from a corner of an OBJ face, such as "7/2/5", with its slash. Returns
/// it counted from 0. There are `count` of these `things` so far, and -1 is the last. Throws
/// `Error`.
std::uint32_t take_obj_index(std::string_view& corner, std::size_t count, std::string_view things,
                             const std::string& file, std::size_t line);

}  // namespace crashreel
