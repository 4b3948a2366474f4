#pragma once

#include <optional>

#include "crashreel/renderer/raster/frame.hpp"

namespace crashreel::raster {

/// A rectangle of ground from the eye, turned to fit what one tile shows. It may be empty.
struct Footprint {
  Float2 heading{1, 0};  ///< Its first axis; the second is a quarter turn anticlockwise.
  Float2 low{};
  Float2 high{};
  /// Near the horizon the tile shows only a thin fan of it: the least and the most that the second
  /// coordinate is of the first.
  std::optional<Float2> fan{};

  bool operator==(const Footprint&) const = default;
};

/// One coat of paint within a footprint.
struct Coat {
  Color color{};
  float opacity = 1;
  SurfaceKind surface = SurfaceKind::plain;
  int winding = 0;  ///< Where none of its half planes or rings adds to it.
  std::size_t first_half_plane = 0;
  std::size_t end_half_plane = 0;
  std::size_t first_ring = 0;
  std::size_t end_ring = 0;

  [[nodiscard]] bool is_uniform() const {
    return first_half_plane == end_half_plane && first_ring == end_ring;
  }
  [[nodiscard]] bool covers_all() const { return is_uniform() && winding > 0 && opacity == 1; }
};

/// Where normal · place is more than the offset. It stands for an edge that runs right across a
/// footprint, as most do, and costs far less than a ring.
struct HalfPlane {
  Float2 normal{};
  float offset = 0;

  bool operator==(const HalfPlane&) const = default;
};

/// A ring that has a corner within a footprint, clipped to it.
struct CutRing {
  std::size_t first_point = 0;
  std::size_t end_point = 0;
  Float2 low{};  ///< On the footprint's axes.
  Float2 high{};
};

struct Coats {
  std::vector<Coat> coats{};  ///< From the bottom up. None lies under one that covers all.
  std::vector<HalfPlane> half_planes{};
  std::vector<CutRing> rings{};
  std::vector<Float2> points{};

  [[nodiscard]] bool has_outlines() const { return !half_planes.empty() || !rings.empty(); }
};

/// Where a tile looked for paint. Its ground is the same in every frame that has no marks there.
struct GroundShown {
  Footprint footprint{};
  Coats decals{};
};

/// What passes between a tile and its cache.
struct TileNotes {
  const GroundShown* earlier = nullptr;
  GroundShown shown{};          ///< Filled in if there is no earlier one.
  bool changes = false;         ///< The tile met marks.
  bool ground_hidden = false;   ///< By objects, so `shown` was not filled in.
  std::vector<PlaceBox> lit{};  ///< Where it looked for shadows and lamps.
};

/// The paint within a footprint. The answer lasts until the cursor is asked again.
const Coats& coats_within(StencilCursor& cursor, const Footprint& footprint);

}  // namespace crashreel::raster
