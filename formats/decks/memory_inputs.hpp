#pragma once

// Decks and tapes that a caller makes in memory, in the forms that the readers take.

#include <string>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/value.hpp"

namespace crashreel {

/// Whether it is a deck, a road network or anything else that is part of the site.
bool is_site_input(const Input& input);

std::vector<std::filesystem::path> files_among(const std::vector<Input>& inputs);

/// The value as a deck's reader takes it, under `key`.
Value value_from(const DeckValue& given, const std::string& key,
                 const std::shared_ptr<const Origin>& origin);

/// What stands for a tape as the value of a `tape` key.
Value tape_value(const Input& tape);

/// Gives each vehicle the keys that its tape in memory brings, unless it has them.
void add_keys_of_tapes(Value& vehicles);

/// The value as it would be typed after a flag: a plain list is separated by commas.
std::string flag_text(const DeckValue& given);

/// The SHA-256 of a deck or a tape in memory. It changes with any number, name or key.
std::string digest_of(const Input& input);

}  // namespace crashreel
