#include "crashreel/formats/models/named_file.hpp"

#include <boost/algorithm/string/predicate.hpp>
#include <charconv>
#include <span>
#include <string>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

std::string without_percent_codes(std::string_view name) {
  std::string plain;
  for (std::size_t i = 0; i < name.size(); ++i) {
    unsigned code = 0;
    const char* const digits = name.data() + i + 1;
    const bool coded = name[i] == '%' && i + 2 < name.size() &&
                       std::from_chars(digits, digits + 2, code, 16).ptr == digits + 2;
    plain += coded ? static_cast<char>(code) : name[i];
    if (coded) i += 2;
  }
  return plain;
}

// An exact name comes before one in another case, and of those the first in order.
std::optional<std::filesystem::path> follow_names(std::filesystem::path path,
                                                  std::span<const std::string_view> names) {
  std::error_code absent;
  for (const std::string_view name : names) {
    std::filesystem::path found;
    if (std::filesystem::exists(path / name, absent)) {
      found = name;
    } else {
      for (const auto& entry : std::filesystem::directory_iterator(path / ".", absent)) {
        const std::filesystem::path other = entry.path().filename();
        if (!boost::iequals(other.string(), name, std::locale::classic())) continue;
        if (found.empty() || other < found) found = other;
      }
    }
    if (found.empty()) return {};
    path /= found;
  }
  if (!std::filesystem::is_regular_file(path, absent)) return {};
  return path;
}

}  // namespace

std::optional<std::filesystem::path> find_named_file(std::string_view name,
                                                     const std::filesystem::path& folder) {
  constexpr std::size_t longest_name = 4096;
  name = trimmed(name);
  if (name.size() > 1 && name.starts_with('"') && name.ends_with('"')) {
    name = name.substr(1, name.size() - 2);
  }
  if (name.size() > longest_name) return {};
  for (const std::string& spelling : {std::string(name), without_percent_codes(name)}) {
    const std::vector<std::string_view> names = words_of(spelling, "/\\");
    if (names.empty()) continue;
    if (spelling.starts_with('/')) {
      if (auto found = follow_names("/", names)) return found;
    }
    for (std::size_t first = 0; first < names.size(); ++first) {
      if (auto found = follow_names(folder, std::span(names).subspan(first))) return found;
    }
    const std::array<std::string_view, 2> usual{"textures", names.back()};
    if (auto found = follow_names(folder, usual)) return found;
  }
  return {};
}

}  // namespace crashreel
