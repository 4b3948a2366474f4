#pragma once

// The lamps of one picture, prepared for the tile kernel. Places are measured from the eye.

#include <boost/container/small_vector.hpp>
#include <memory>
#include <span>
#include <vector>

#include "crashreel/renderer/projection/projector.hpp"
#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/renderer/raster/glare.hpp"
#include "crashreel/renderer/raster/lamp_shadows.hpp"
#include "crashreel/scenes/light/beam_table.hpp"
#include "crashreel/scenes/scene.hpp"

namespace crashreel::raster {

struct LampInView {
  Eigen::AlignedBox3f lit{};  ///< It gives no light outside this.
  Float3 place{};
  std::array<Float3, 3> axes{};  ///< Of its beam.
  float intensity = 0;
  const BeamTable* table = nullptr;  ///< Null if it is the same in all directions.
  BeamGrid grid{};
  Color tint{};     ///< Linear, with a luminance of 1.
  float reach = 0;  ///< Its light fades out over the last quarter of this distance.
  LampKind kind = LampKind::street;
  bool upright = false;  ///< Its beam's z axis is the world's.
  /// In the frame's lamps' `shadows`. Only the nearest lamps have one, and it fades in by
  /// `shadow_strength`.
  int shadow_map = -1;
  float shadow_strength = 0;
  /// Likewise. A headlamp has this coarse map of the site alone, until the other has faded in.
  int coarse_map = -1;
  std::shared_ptr<const FixedLampShadows::Cube> site_shadows{};

  /// From frame to frame.
  [[nodiscard]] bool changes() const { return kind != LampKind::street || shadow_map >= 0; }
};

struct FrameLamps {
  static constexpr std::size_t group_size = 12;

  std::vector<LampInView> lamps{};
  std::vector<LampPage> shadows{};
  std::vector<Eigen::AlignedBox3f> groups{};  ///< What each run of `group_size` lamps lights.
  /// A lamp's light fades out between twice this many lux and this many, so that a tile can leave
  /// out dim lamps and show no seam.
  float least_lux = 0;
  bool in_cab = false;  ///< The eye is, so a roof keeps most light from what is near it.
  Glare glare{};
};

/// How closely a lamp's light must be sampled across a tile.
enum class LampDetail : std::uint8_t {
  even,    ///< A few points can stand for all.
  uneven,  ///< It changes quickly down ground that is seen at a graze, but slowly across it.
  sharp    ///< The edge of a shadow needs every pixel.
};

/// A lamp that may reach the places in one tile.
struct TileLamp {
  const LampInView* lamp = nullptr;
  float peak = 0;  ///< At least its greatest intensity toward the tile.
  LampDetail detail = LampDetail::even;
  /// These say which of its maps may hold something that shades the tile.
  bool in_map = false;
  bool in_coarse_map = false;
  unsigned site_faces = 0;  ///< A bit for each face of its `site_shadows`.
  /// It is found at a few points, with others like it, and not at each pixel.
  bool shared = false;
};

struct TileLamps {
  /// Those that are shared come first.
  boost::container::small_vector<TileLamp, 32> near{};
  std::size_t shared_count = 0;
  bool has_edges = false;

  [[nodiscard]] bool empty() const { return near.empty(); }
  /// Whether their light may change too quickly for a few points to stand for all.
  [[nodiscard]] bool sharp() const { return has_edges; }
  [[nodiscard]] std::span<const TileLamp> all() const { return {near.data(), near.size()}; }
  [[nodiscard]] std::span<const TileLamp> shared() const { return all().first(shared_count); }
  [[nodiscard]] std::span<const TileLamp> others() const { return all().subspan(shared_count); }
};

/// The frame must have its ground and objects already.
FrameLamps prepare_lamps(const Frame& frame, const Site& site,
                         const FixedLampShadows& fixed_shadows, const Moment& moment,
                         const Projector& projector);

/// For the ground, or for places on the `wall`, which is measured from the eye. The shared lamps
/// can be blended from the sparse grid.
TileLamps lamps_to_blend(const Frame& frame, const PlaceBox& box, const WallPlane* wall = nullptr);

/// For surfaces of any shape. The shared lamps are dim, far off and unshaded, so they can be taken
/// to light all of the box as they do its middle.
TileLamps lamps_within(const Frame& frame, const PlaceBox& box);

/// False only if no lamp that moves or changes lights any place in the box.
bool moving_lamps_reach(const Frame& frame, const PlaceBox& box);

}  // namespace crashreel::raster
