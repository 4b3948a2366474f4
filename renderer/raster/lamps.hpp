#pragma once

// The lamps of one picture, prepared for the tile kernel. Places are measured from the eye.

#include <boost/container/small_vector.hpp>
#include <memory>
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
  int shadow_map = -1;  ///< In the frame's lamps' `shadows`.
  float shadow_strength = 0;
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

/// The lamps that may reach the places in one tile.
struct TileLamps {
  struct Near {
    const LampInView* lamp = nullptr;
    float peak = 0;           ///< At least its greatest intensity toward the tile.
    bool in_map = false;      ///< Its shadow map may hold something that shades the tile.
    bool shadowed = false;    ///< And those shadows are sharp enough to need every pixel.
    unsigned site_faces = 0;  ///< A bit for each face of its `site_shadows` that may.
  };
  boost::container::small_vector<Near, 32> near{};
  bool has_edges = false;

  [[nodiscard]] bool empty() const { return near.empty(); }
  /// Whether their light may change too quickly for a few points to stand for all.
  [[nodiscard]] bool sharp() const { return has_edges; }
};

/// The frame must have its ground and objects already.
FrameLamps prepare_lamps(const Frame& frame, const Site& site,
                         const FixedLampShadows& fixed_shadows, const Moment& moment,
                         const Projector& projector);

TileLamps lamps_within(const Frame& frame, const PlaceBox& box);

/// False only if no lamp that moves or changes lights any place in the box.
bool moving_lamps_reach(const Frame& frame, const PlaceBox& box);

}  // namespace crashreel::raster
