#pragma once

#include <string_view>

#include "crashreel/scenes/image.hpp"

namespace crashreel {

/// Decodes a PNG or a JPEG, and does not premultiply its alpha. Throws `std::runtime_error` with
/// words that follow the file's name, such as "is cut short".
Image decode_texture_image(std::string_view bytes);

}  // namespace crashreel
