#include "crashreel/formats/models/completeness.hpp"

#include <algorithm>
#include <charconv>
#include <cmath>
#include <cstring>
#include <span>
#include <vector>

#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/error.hpp"

namespace crashreel {
namespace {

using Words = std::vector<std::string_view>;

// Reads a text line by line. Its errors name the last line read.
struct StlText {
  std::string_view rest;
  Source place;

  // Returns the words of the next line that is not blank.
  Words next() {
    while (!rest.empty()) {
      const std::size_t end = std::min(rest.find_first_of("\r\n"), rest.size());
      Words words = words_of(rest.substr(0, end));
      rest.remove_prefix(std::min(end + (rest.substr(end, 2) == "\r\n" ? 2 : 1), rest.size()));
      ++place.line;
      if (!words.empty()) return words;
    }
    return {};
  }

  [[noreturn]] void fail(const std::string& problem) const {
    throw Error(place, problem, "Export or copy the model again.");
  }

  // A keyword, then three coordinates.
  void check_point(const Words& words) const {
    if (words.size() < 4) fail("a point has fewer than three coordinates");
    for (std::string_view word : std::span(words).subspan(1, 3)) {
      // Not `parse_number`, which takes forms that assimp does not.
      if (word.starts_with('+')) word.remove_prefix(1);
      double value = 0;
      const auto [end, error] = std::from_chars(word.begin(), word.end(), value);
      if (error != std::errc() || end != word.end() || !std::isfinite(value)) {
        fail(excerpt(word) + " is not a finite number");
      }
    }
  }
};

}  // namespace

void check_stl_complete(std::string_view bytes, const std::string& file) {
  StlText text{bytes, {file}};
  constexpr std::size_t head = 84;
  constexpr std::size_t facet = 50;
  std::uint32_t facets = 0;
  if (text.rest.size() >= head) std::memcpy(&facets, text.rest.data() + head - 4, 4);
  if (text.rest.size() == head + facet * facets) return;
  bool ended = false;
  for (Words words = text.next(); !words.empty(); words = text.next()) {
    if (words[0] == "vertex") text.check_point(words);
    ended = words[0] == "endsolid";
  }
  text.place.line = 0;
  if (!ended) text.fail("the file is cut short, or is not STL");
}

}  // namespace crashreel
