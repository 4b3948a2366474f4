#pragma once

#include <filesystem>
#include <string_view>

namespace crashreel {

/// For a file that could not be read as terrain: if its name shows a known format that is not read,
/// throws an `Error` that names the format and how to convert it.
void refuse_other_survey_format(const std::filesystem::path& path, std::string_view read_as);

}  // namespace crashreel
