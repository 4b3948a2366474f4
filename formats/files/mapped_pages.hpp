#pragma once

#include <string_view>

#include "crashreel/formats/files/input_file.hpp"

namespace crashreel {

/// Gives back the memory that reading a part of a file took, so that a file of any size can be
/// streamed. The part can still be read again. Text that is not in the file is left alone.
void release_pages(const InputFile& file, std::string_view part);

}  // namespace crashreel
