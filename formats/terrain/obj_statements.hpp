#pragma once

#include <algorithm>
#include <string>
#include <string_view>

#include "crashreel/formats/tables/cells.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/formats/terrain/words.hpp"

namespace crashreel {

/// Calls `visit(keyword, rest, line)` for each statement of an OBJ file. A backslash continues one
/// on the next line. Comments may state the units.
template <class Visit>
void for_each_obj_statement(std::string_view text, MapUnits& units, const Visit& visit) {
  text = without_byte_order_mark(text);
  std::string with_line_feeds;
  if (text.find('\n') == std::string_view::npos) {
    std::ranges::replace(with_line_feeds = text, '\r', '\n');
    text = with_line_feeds;
  }
  std::string joined;
  for (std::size_t line = 1; !text.empty(); ++line) {
    std::string_view rest = take_line(text);
    if (rest.ends_with('\\') && rest.find('#') == rest.npos && !text.empty()) {
      (joined += rest).back() = ' ';
      continue;
    }
    if (!joined.empty()) rest = joined += rest;
    if (rest.starts_with('#')) {
      read_unit_comment(rest, units);
    } else {
      const std::string_view keyword = take_word(rest, line);
      visit(keyword, rest, line);
    }
    joined.clear();
  }
}

}  // namespace crashreel
