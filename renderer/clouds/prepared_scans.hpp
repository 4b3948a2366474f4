#pragma once

#include <memory>

#include "crashreel/renderer/clouds/ground_photo.hpp"
#include "crashreel/renderer/clouds/splat_tree.hpp"

namespace crashreel::clouds {

/// A site's scans as they are drawn: a photograph on its ground, and splats for what stands on it.
struct PreparedScans {
  explicit PreparedScans(const Site& site) : PreparedScans(part_at_ground(site), site.ground) {}
  PreparedScans(const PartedPoints& points, const Ground& ground)
      : photo(points.on_ground), splats(make_splat_tree(points, ground)) {}

  GroundPhoto photo;
  std::unique_ptr<const SplatNode> splats;  ///< Null if nothing stands.
};

}  // namespace crashreel::clouds
