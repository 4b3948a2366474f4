#pragma once

#include <filesystem>
#include <nlohmann/json_fwd.hpp>
#include <string>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/files/sha256.hpp"

namespace crashreel {

/// The version number, such as "0.2.0".
std::string crashreel_version();

/// Format 1 had no `format`, `content_sha256` or `frame`.
inline constexpr int provenance_format = 2;

/// What every output holds, as one line of ASCII JSON: the version, the settings, and each input's
/// name and SHA-256. It has no date and no folder. The encoders fill in its content digest.
std::string provenance(const Deck& deck);

/// Adds the number of a numbered frame to a result of `provenance`.
std::string provenance_of_frame(std::string record, std::size_t frame);

/// The provenance that an output holds, with `verified` added: whether the file is still as it was
/// written, or null for format 1, which cannot tell. Throws `Error` if there is no readable record.
nlohmann::ordered_json checked_provenance(const std::filesystem::path& output);

}  // namespace crashreel
