#pragma once

// What roads cover in plan at one level, and the paint that shows it.

#include <map>
#include <vector>

#include "crashreel/scenes/geometry/mesh.hpp"
#include "crashreel/scenes/roads/cells.hpp"
#include "crashreel/scenes/terrain/rim_tree.hpp"

namespace crashreel {

using Region = std::vector<Polygon>;

/// Each lane's outline is grown by this, so that lanes which nearly meet leave no crack. A kerb's
/// face is twice as wide in plan.
inline constexpr double lane_overlap = 0.015;
inline constexpr double curb_height = 0.15;
/// A `RoadMark` of this colour is a kerb, and is drawn only at the edge of the carriageway.
inline constexpr Color curb_color = rgb(0xb1afa9);

Color paving_color(Paving paving);

struct Pavement {
  Region driving{};
  Region carriageway{};  ///< The driving lanes with their shoulders and cycle lanes.
  Region raised{};       ///< It does not overlap the carriageway.
  Region flush{};        ///< Verges and footways that are not raised.
  std::vector<Decal> decals{};
  std::map<int, Region> tiers{};  ///< A network's `raised`, divided by `RoadCell::tier`.
};

/// Of the cells that are decks, or of those that are not.
Pavement pavement_of(const RoadCells& roads, bool decks);

void add_paint(std::vector<Decal>& decals, Region region, Color color, Layer layer,
               SurfaceKind surface);

/// The kerbstones between a carriageway and what is raised beside it.
std::vector<Decal> curb_decals(const Region& carriageway, const Region& raised);

/// The sides of the region's rings, at height 0.
std::vector<RimSegment> sides_of(const Region& region);

}  // namespace crashreel
