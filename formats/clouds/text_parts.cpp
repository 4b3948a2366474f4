#include "crashreel/formats/clouds/text_parts.hpp"

#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <utility>

#include "crashreel/formats/files/mapped_pages.hpp"
#include "crashreel/formats/tables/cells.hpp"

namespace crashreel {

TextParts split_text(const InputFile& input, std::string_view text, std::size_t first_line) {
  constexpr std::size_t part_bytes = 1 << 20;
  TextParts parts;
  while (!text.empty()) {
    const std::size_t size = std::min(text.find('\n', part_bytes), text.size() - 1) + 1;
    parts.push_back({.text = text.substr(0, size), .first_line = 0});
    release_pages(input, parts.back().text);
    text.remove_prefix(size);
  }
  // `first_line` holds each part's count of lines until they are summed.
  tbb::parallel_for_each(parts, [&](TextPart& part) {
    for (std::string_view rest = part.text; !rest.empty(); ++part.first_line) {
      if (is_row(take_line(rest))) ++part.rows;
    }
    release_pages(input, part.text);
  });
  for (TextPart& part : parts) first_line += std::exchange(part.first_line, first_line);
  std::erase_if(parts, [](const TextPart& part) { return part.rows == 0; });
  return parts;
}

TextParts take_rows(TextParts& parts, std::size_t rows) {
  TextParts taken;
  for (; !parts.empty() && parts.front().rows <= rows; parts.pop_front()) {
    rows -= parts.front().rows;
    taken.push_back(parts.front());
  }
  if (rows == 0 || parts.empty()) return taken;
  TextPart& rest = parts.front();
  TextPart head{rest.text, rest.first_line, rows};
  for (rest.rows -= rows; rows > 0; ++rest.first_line) {
    if (is_row(take_line(rest.text))) --rows;
  }
  head.text.remove_suffix(rest.text.size());
  taken.push_back(head);
  return taken;
}

std::size_t rows_in(const TextParts& parts) {
  std::size_t rows = 0;
  for (const TextPart& part : parts) rows += part.rows;
  return rows;
}

}  // namespace crashreel
