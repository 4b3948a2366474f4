#pragma once

// Thin lines and small text are most of the work of a line movie and of an overlay, so they go
// straight onto the pixels, many times faster than through Cairo's general filling of outlines.

#include <vector>

#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/renderer/drawing/typesetting.hpp"

namespace crashreel {

/// Strokes paths that are given in pixels. Where they overlap, ink is laid once.
void ink_lines(const Canvas& canvas, const std::vector<Path>& paths, double width, Color color,
               float opacity);

/// Paints an upright glyph with its origin at `at`, to a quarter of a pixel.
void ink_glyph(const Canvas& canvas, const Glyph& glyph, const Vec2& at, double size, Color color);

}  // namespace crashreel
