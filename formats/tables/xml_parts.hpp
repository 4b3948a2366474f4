#pragma once

// The tree of a whole XML file takes four times its size. A long list of elements is therefore cut
// into parts, which are parsed as documents of their own, on every core.

#include <cstddef>
#include <exception>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crashreel/formats/tables/xml_file.hpp"
#include "crashreel/scenes/in_order.hpp"

namespace crashreel {

/// Where a kind of XML file may be cut.
struct XmlList {
  std::string_view root{};
  std::string_view item_end{};  ///< The end tag after which a cut may fall.
  std::string_view opening{};   ///< The start tags of the elements that are open there.
  std::string_view closing{};   ///< Their end tags.
};

class XmlParts {
 public:
  /// The root element begins at `start` or after it. `text` must outlive this.
  XmlParts(std::string_view text, std::size_t start, const XmlList& list);

  [[nodiscard]] std::size_t size() const { return first_lines_.size(); }
  [[nodiscard]] std::string document(std::size_t part) const;
  [[nodiscard]] std::size_t first_line(std::size_t part) const { return first_lines_[part]; }

 private:
  std::string_view text_;
  XmlList list_;
  std::string declaration_;  ///< It names the encoding.
  std::vector<std::size_t> cuts_;
  std::vector<std::size_t> first_lines_;
};

/// Calls `read(xml, continued, items)` on each part, where `continued` says that the part starts
/// inside the list. Then gives `take` each item in the file's order. An item may point into `xml`.
template <class Item, class Read, class Take>
void read_xml_list(std::string_view text, std::size_t start, const std::string& file,
                   const XmlList& list, const Read& read, const Take& take) {
  struct Part {
    std::string document{};
    std::optional<XmlFile> xml{};
    std::vector<Item> items{};
    std::exception_ptr fault{};
  };
  const XmlParts parts(text, start, list);
  const auto parse = [&](std::size_t index) {
    auto part = std::make_unique<Part>();
    part->document = parts.document(index);
    // The error is thrown in its turn, so that the first bad line in the file is the one named.
    try {
      read(part->xml.emplace(part->document, Source{file, parts.first_line(index)}, list.root),
           index > 0, part->items);
    } catch (const Error&) {
      part->fault = std::current_exception();
    }
    return part;
  };
  make_in_order(parts.size(), parse, [&](const std::unique_ptr<Part>& part) {
    for (const Item& item : part->items) take(item);
    if (part->fault) std::rethrow_exception(part->fault);
  });
}

}  // namespace crashreel
