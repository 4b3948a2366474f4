#pragma once

#include <array>
#include <string_view>

#include "crashreel/scenes/site.hpp"

namespace crashreel {

/// The names that decks use, in the order of the enumeration.
inline constexpr std::array<std::string_view, 8> surface_names{
    "plain", "asphalt", "concrete", "gravel", "soil", "grass", "paint", "water"};

/// The colour of a surface that is given none.
constexpr Color usual_color(SurfaceKind kind) {
  constexpr std::array colors{rgb(0x8c8c88), rgb(0x55575b),        rgb(0xaaa8a1), rgb(0xa2947a),
                              rgb(0x86694c), default_ground_color, rgb(0xf0f0ea), rgb(0x4d7489)};
  return colors.at(static_cast<std::size_t>(kind));
}

/// What ground is taken for when only its colour is given: grass if that is a natural green.
constexpr SurfaceKind surface_colored(Color color) {
  const bool green = color.green > 1.04F * color.red && color.green > 1.15F * color.blue &&
                     color.red > 0.2F * color.green;
  return green ? SurfaceKind::grass : SurfaceKind::plain;
}

}  // namespace crashreel
