#include "crashreel/formats/tables/xml_parts.hpp"

#include <algorithm>

#include "crashreel/formats/tables/line_counter.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

constexpr std::size_t xml_part_bytes = 1 << 17;

std::size_t after_next(std::string_view text, std::string_view sought, std::size_t from) {
  const std::size_t found = text.find(sought, from);
  return found == text.npos ? text.size() : found + sought.size();
}

/// The end of the part that begins at `from`. It is never within a comment or a CDATA section.
std::size_t end_of_xml_part(std::string_view text, std::size_t from, std::string_view item_end) {
  std::size_t cut = after_next(text, item_end, from + xml_part_bytes);
  while ((from = text.substr(0, cut).find('!', from)) != text.npos) {
    const std::string_view mark = text.substr(std::max<std::size_t>(from, 1) - 1);
    from = mark.starts_with("<!--")        ? after_next(text, "-->", from + 3)
           : mark.starts_with("<![CDATA[") ? after_next(text, "]]>", from)
                                           : from + 1;
    if (from > cut) cut = after_next(text, item_end, from);
  }
  return cut;
}

}  // namespace

XmlParts::XmlParts(std::string_view text, std::size_t start, const XmlList& list)
    : text_(text), list_(list), cuts_{start} {
  if (const std::string_view top = without_byte_order_mark(text.substr(start, 200));
      top.starts_with("<?xml")) {
    declaration_ = top.substr(0, after_next(top, "?>", 0));
    std::ranges::replace(declaration_, '\n', ' ');
  }
  LineCounter lines(text);
  while (cuts_.back() < text.size()) {
    first_lines_.push_back(lines.line_at(static_cast<std::ptrdiff_t>(cuts_.back())));
    cuts_.push_back(end_of_xml_part(text, cuts_.back(), list.item_end));
  }
}

std::string XmlParts::document(std::size_t part) const {
  std::string document = part > 0 ? declaration_ + std::string(list_.opening) : "";
  document += text_.substr(cuts_[part], cuts_[part + 1] - cuts_[part]);
  if (part + 1 < size()) document += list_.closing;
  return document;
}

}  // namespace crashreel
