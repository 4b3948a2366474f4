#pragma once

// Some scenes cannot be shown by flat vector shapes. Their shaded drawings hold the picture as
// pixels, and say so.

#include <functional>
#include <optional>
#include <string>

#include "crashreel/renderer/studio.hpp"

namespace crashreel {

/// What vectors cannot show of this site in this style, such as "lamplight". Empty if they can.
std::optional<std::string> beyond_vectors(const Site& site, Style style);

/// The note for the user, for what `beyond_vectors` gave.
std::string embedding_note(const std::string& cause);

/// The same view with enough pixels to print well.
View print_view(View view);

/// A drawing of `size` that is filled by an image of `pixels`, which `paint` makes.
Drawing embedded_picture(Size size, Size pixels, const std::function<void(const Canvas&)>& paint);

}  // namespace crashreel
