#pragma once

#include <string>
#include <string_view>

namespace crashreel {

/// Throws `Error` if an STL file is cut short or has a line that assimp would misread. Left to
/// itself, assimp makes what it can of such a file in silence, or never returns.
void check_stl_complete(std::string_view bytes, const std::string& file);

}  // namespace crashreel
