#include "crashreel/formats/decks/spelling.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

#include "crashreel/formats/tables/text.hpp"

namespace crashreel {
namespace {

/// Letters added, dropped, changed or swapped with a neighbour.
std::size_t slips_between(const std::string& a, const std::string& b) {
  std::vector<std::size_t> row(b.size() + 1);
  std::iota(row.begin(), row.end(), 0);
  std::vector<std::size_t> above = row;
  for (std::size_t i = 1; i <= a.size(); ++i) {
    const std::vector<std::size_t> two_above = std::exchange(above, row);
    row[0] = i;
    for (std::size_t j = 1; j <= b.size(); ++j) {
      const std::size_t changed = above[j - 1] + (a[i - 1] == b[j - 1] ? 0 : 1);
      row[j] = std::min({above[j] + 1, row[j - 1] + 1, changed});
      if (i > 1 && j > 1 && a[i - 1] == b[j - 2] && a[i - 2] == b[j - 1]) {
        row[j] = std::min(row[j], two_above[j - 2] + 1);
      }
    }
  }
  return row.back();
}

}  // namespace

std::optional<std::string> likely_name(std::string_view word,
                                       const std::vector<std::string>& names) {
  const std::string typed = folded(word.substr(0, 64));
  std::optional<std::string> best;
  std::size_t fewest = std::max<std::size_t>(typed.size() / 3, 2);
  for (const std::string& name : names) {
    const std::string right = folded(name);
    std::size_t slips = slips_between(typed, right);
    // Two typos in a short word, or another first letter, make another word: "speed" and "steer",
    // "weight" and "height".
    const bool starts_alike =
        typed.starts_with(right.substr(0, 1)) ||
        (slips == 1 && (typed.size() != right.size() || !typed.ends_with(right.substr(1))));
    if (!starts_alike || (slips > 1 && std::max(typed.size(), right.size()) < 6))
      slips = typed.size() + 2;
    // As "focal_length" for "focal", or "pos" for "position".
    if (std::min(typed.size(), right.size()) >= 3 &&
        (typed.starts_with(right) || right.starts_with(typed))) {
      slips = std::min<std::size_t>(slips, 2);
    }
    if (slips < fewest || (slips == fewest && !best)) {
      fewest = slips;
      best = name;
    }
  }
  return best;
}

std::string spelling_cure(std::string_view word, const std::vector<std::string>& names) {
  if (const auto likely = likely_name(word, names)) {
    return fmt::format("Did you mean \"{}\"?", *likely);
  }
  if (names.empty()) return "There is none to choose from.";
  return fmt::format("Use {}.", listed(first_few(names, 40), "or"));
}

}  // namespace crashreel
