#pragma once

// The type, inks and building blocks that make all figures look alike. Sizes are in points.

#include <string>
#include <vector>

#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel {

inline constexpr double title_size = 11;
inline constexpr double label_size = 7;
inline constexpr double fine_size = 6.25;
inline constexpr double tag_radius = 4.3;

inline constexpr Color text_ink = rgb(0x15181c);
inline constexpr Color muted_ink = rgb(0x555c64);
inline constexpr Color faint_ink = rgb(0xe1e4e8);
inline const Stroke frame_pen{rgb(0x3c4248), 0.5};

/// With more vehicles than this, none is named or labelled.
inline constexpr std::size_t most_named_vehicles = 8;

Text label_text(std::string words, const Vec2& at = Vec2::Zero(), Align align = Align::left);
Text fine_text(std::string words, const Vec2& at = Vec2::Zero(), Align align = Align::left);

/// The text, cut short with an ellipsis if it is wider.
Text shortened(Text text, double width);

/// The text in lines no wider than `width`, with a new one after each line feed.
std::vector<Text> lines_of(const Text& text, double width);

Shape stroked(std::vector<Path> paths, Stroke pen);

/// The dashes that tell one of several lines from the others without colour.
std::vector<double> dash_number(std::size_t index);

/// The vehicle's colour, dark enough for white paper, and its own dashes.
Stroke vehicle_pen(const Scene& scene, std::size_t vehicle);

/// Draws `part` with its top-left corner at `corner`, enlarged by `zoom`.
void place(Drawing& whole, const Drawing& part, const Vec2& corner, double zoom = 1);

/// Adds `part` at the bottom, after a gap if both hold anything.
void stack(Drawing& whole, const Drawing& part, double gap);

/// The text in as many lines as it needs. It has no height if it is empty.
Drawing paragraph(Text text, double width, std::size_t most_lines);

struct KeyItem {
  std::string words{};
  Drawing sample{};  ///< Centred on y = 0.
};

/// Samples and what they mean, in as many rows as they need.
Drawing key_of(const std::vector<KeyItem>& items, double width);

struct KeyEntry {
  std::string words{};
  Stroke pen{};
};

/// A key whose samples are lines.
Drawing line_key(const std::vector<KeyEntry>& entries, double width);

/// An entry for each vehicle, if there are few enough.
std::vector<KeyEntry> vehicle_key(const Scene& scene);

}  // namespace crashreel
