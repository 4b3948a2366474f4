#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace crashreel {

/// The name that `word` is most likely a typo for, if any is close.
std::optional<std::string> likely_name(std::string_view word,
                                       const std::vector<std::string>& names);

/// The cure for a word that is none of `names`: the likely one, or else the choices.
std::string spelling_cure(std::string_view word, const std::vector<std::string>& names);

}  // namespace crashreel
