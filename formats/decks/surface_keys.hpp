#pragma once

#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/scenes/roads/surface_colors.hpp"

namespace crashreel {

/// Reads what a piece of ground is made of, from `key`, and its `color`. If only one is given, the
/// other is made to suit it.
inline void read_surface(const Fields& fields, std::string_view key, SurfaceKind& kind,
                         Color& color) {
  fields.choose<SurfaceKind>(key, kind, surface_names);
  color = usual_color(kind);
  fields.read("color", color, &Value::color);
  if (fields[key] == nullptr) kind = surface_colored(color);
}

}  // namespace crashreel
