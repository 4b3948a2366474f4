#pragma once

#include <memory>
#include <string_view>

#include "crashreel/formats/decks/value.hpp"
#include "crashreel/scenes/light/sun.hpp"

namespace crashreel {

/// The tree of a TOML text, with its keys in lower case, cameras' names aside. Throws `Error`.
Value parse_toml(std::string_view text, const std::shared_ptr<const Origin>& origin);

/// Likewise for one key: `parent` is the key of the table that holds it.
std::string normal_key(std::string_view key, std::string_view parent);

/// The text in quotes, as a deck holds it.
std::string toml_string(std::string_view text);

/// A date and time with its offset, written as in TOML, with or without quotes. Throws `Error`.
DateTime read_date_time(const Value& value);

/// For two keys of one table that differ only in letter case.
Error given_twice(const std::string& key, const Source& source);

}  // namespace crashreel
