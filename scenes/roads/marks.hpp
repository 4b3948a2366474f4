#pragma once

#include <span>
#include <vector>

#include "crashreel/scenes/roads/pavement.hpp"

namespace crashreel {

/// The markings of networks, by what they lie on.
struct RoadMarks {
  std::vector<Decal> on_ground{};
  /// Dashes are already cut. Heights are those of the decks' cells.
  std::vector<RoadMark> lines_on_decks{};
  std::vector<PaintedShape> shapes_on_decks{};
};

RoadMarks marks_of(std::span<const RoadNetwork* const> networks, const RoadSurface& surface,
                   const Pavement& ground, const Pavement& decks);

Decal decal_of(const RoadMark& line);
Decal decal_of(const PaintedShape& shape);

}  // namespace crashreel
