#pragma once

#include <filesystem>
#include <optional>
#include <string_view>

namespace crashreel {

/// The local file that a model in `folder` names. Models come from other computers, so the name may
/// have backslashes, another letter case, %20 for a space, or folders that are no longer there.
std::optional<std::filesystem::path> find_named_file(std::string_view name,
                                                     const std::filesystem::path& folder);

}  // namespace crashreel
