#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include "crashreel/formats/tables/xml_file.hpp"

namespace crashreel::opendrive {

using Node = pugi::xml_node;

inline std::string_view text_of(Node node, const char* attribute) {
  return node.attribute(attribute).value();
}

/// True for "true", "yes" and "1".
inline bool is_set(Node node, const char* attribute) { return node.attribute(attribute).as_bool(); }

/// An OpenDRIVE file's elements. Each fault is thrown as an `Error` at its element's line.
class Document : public XmlFile {
 public:
  Document(std::string_view text, const std::string& file)
      : XmlFile(text, {file, 1}, "OpenDRIVE") {}

  std::optional<double> optional(Node node, const char* attribute);
  double required(Node node, const char* attribute);
  double or_zero(Node node, const char* attribute) { return optional(node, attribute).value_or(0); }
  /// None if it is absent or not above 0, which is how files say that a size is unknown.
  std::optional<double> size(Node node, const char* attribute);

  [[noreturn]] void refuse(Node node, const std::string& problem, const std::string& cure);

  /// Counts points that were computed for `node`, and refuses a file that needs too many.
  void count_points(double points, Node node);

  bool dashes_assumed = false;  ///< Whether a broken line was drawn that states no lengths.

 private:
  double points_ = 0;
};

}  // namespace crashreel::opendrive
