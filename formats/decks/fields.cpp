#include "crashreel/formats/decks/fields.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "crashreel/formats/decks/spelling.hpp"
#include "crashreel/formats/tables/text.hpp"

namespace crashreel {

Fields::Fields(const Value& table, std::string heading, const std::vector<std::string>& keys)
    : table_(&table), heading_(std::move(heading)) {
  if (table.kind != Value::Kind::table) {
    table.reject("a table", fmt::format("Write its keys on the lines under {}.", heading_));
  }
  for (const Value& entry : table.items) {
    if (std::ranges::find(keys, entry.key) != keys.end()) continue;
    const bool belongs_on_top = entry.key == "title" || entry.key == "units" ||
                                entry.key == "axes" || entry.key == "include" ||
                                entry.key == "compare";
    throw Error(entry.source(), fmt::format("unknown key {} in {}", excerpt(entry.key), heading_),
                belongs_on_top ? "Move it to the top of the deck, above the first table."
                               : spelling_cure(entry.key, keys));
  }
}

const Value& Fields::required(std::string_view key) const {
  const Value* value = (*this)[key];
  if (value == nullptr) {
    throw Error(source(), fmt::format("{} has no {}", heading_, key),
                fmt::format("Add the key \"{}\" to it.", key));
  }
  return *value;
}

const Value* Fields::one_of(const std::vector<std::string>& keys) const {
  for (const bool from_flag : {true, false}) {
    const Value* chosen = nullptr;
    for (const std::string& key : keys) {
      const Value* value = (*this)[key];
      if (value == nullptr || value->origin->is_flag != from_flag) continue;
      if (chosen != nullptr) {
        throw Error(value->source(),
                    fmt::format("{} has both {} and {}", heading_, chosen->key, key),
                    "Keep one of them.");
      }
      chosen = value;
    }
    if (chosen != nullptr) return chosen;
  }
  return nullptr;
}

void refuse_without(const Fields& fields, std::string_view key, bool allowed,
                    std::string_view needs) {
  const Value* value = fields[key];
  if (value == nullptr || allowed) return;
  throw Error(value->source(), fmt::format("{} means nothing without {}", key, needs),
              fmt::format("Remove it, or give {}.", needs));
}

}  // namespace crashreel
