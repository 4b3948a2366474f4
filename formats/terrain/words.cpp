#include "crashreel/formats/terrain/words.hpp"

#include <fmt/core.h>

#include <charconv>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {

std::string_view take_word(std::string_view& text, std::size_t& line) {
  const auto blank = [&](std::size_t i) { return static_cast<unsigned char>(text[i]) <= ' '; };
  std::size_t start = 0;
  for (; start < text.size() && blank(start); ++start) line += text[start] == '\n' ? 1 : 0;
  std::size_t end = start;
  while (end < text.size() && !blank(end)) ++end;
  const std::string_view word = text.substr(start, end - start);
  text.remove_prefix(end);
  return word;
}

std::optional<double> number_with_any_mark(std::string_view word) {
  return parse_number(word, word.find(',') != word.npos ? ',' : '.');
}

double finite_number(std::string_view word, const std::string& file, std::size_t line) {
  if (const std::optional<double> value = parse_number(word)) return *value;
  throw Error({file, line},
              word.empty() ? "a number is missing" : excerpt(word) + " is not a finite number",
              "Correct it, with a point for the decimal mark, or export the file again.");
}

std::uint32_t take_obj_index(std::string_view& corner, std::size_t count, std::string_view things,
                             const std::string& file, std::size_t line) {
  long number = 0;
  const char* const end = std::from_chars(corner.begin(), corner.end(), number).ptr;
  const long index = number < 0 ? static_cast<long>(count) + number : number - 1;
  if ((end != corner.end() && *end != '/') || index < 0 || index >= static_cast<long>(count)) {
    throw Error({file, line},
                fmt::format("{} is not one of the {} {} so far", excerpt(corner), count, things),
                "Correct the face, or export the mesh again.");
  }
  corner = {end == corner.end() ? end : end + 1, corner.end()};
  return static_cast<std::uint32_t>(index);
}

}  // namespace crashreel
