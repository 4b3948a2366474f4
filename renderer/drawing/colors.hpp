#pragma once

#include <algorithm>
#include <span>

#include "crashreel/scenes/image.hpp"

namespace crashreel {

/// Its lightness in a greyscale print, from 0 to 1.
constexpr float luma_of(Color color) {
  return 0.299F * color.red + 0.587F * color.green + 0.114F * color.blue;
}

/// The colour, darkened if need be until a thin line of it stands out on white paper.
constexpr Color dark_enough(Color color) {
  constexpr float lightest = 0.55F;
  return luma_of(color) > lightest ? color * (lightest / luma_of(color)) : color;
}

/// A line of any greater luma is lost on white paper.
inline constexpr float palest_ink = 0.72F;

/// The colour itself, unless it is too pale to be seen.
constexpr Color ink_on_paper(Color color) {
  return luma_of(color) > palest_ink ? dark_enough(color) : color;
}

/// The colour from 0 to 1 of the way through two or more evenly spaced stops.
inline Color color_along(std::span<const Color> stops, double fraction) {
  const double place = std::clamp(fraction, 0.0, 1.0) * static_cast<double>(stops.size() - 1);
  const std::size_t stop = std::min(static_cast<std::size_t>(place), stops.size() - 2);
  return mix(stops[stop], stops[stop + 1], static_cast<float>(place - static_cast<double>(stop)));
}

}  // namespace crashreel
