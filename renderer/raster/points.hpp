#pragma once

// The scanned points of one picture.

#include <memory>

#include "crashreel/renderer/clouds/prepared_scans.hpp"
#include "crashreel/renderer/clouds/splat_layer.hpp"
#include "crashreel/renderer/raster/frame.hpp"

namespace crashreel::raster {

class TileCache;

struct FramePoints {
  std::shared_ptr<const clouds::SplatLayer> splats{};  ///< Null if there are none.

  const clouds::GroundPhoto* photo = nullptr;  ///< Null if no ground was scanned.
  PlaceBox photo_box{};
  std::array<std::int32_t, 2> top_page{};  ///< The one that the eye is over.
  Float2 eye_texels{};                     ///< The finest, from that page's corner.

  [[nodiscard]] bool photo_reaches(const PlaceBox& box) const {
    return photo != nullptr && box.low[0] <= photo_box.high[0] && box.high[0] >= photo_box.low[0] &&
           box.low[1] <= photo_box.high[1] && box.high[1] >= photo_box.low[1];
  }
};

/// `cache` is the view's, or null. The result holds until the calling thread's next call.
FramePoints prepare_points(const clouds::PreparedScans& scans, const View& view, Quality quality,
                           TileCache* cache);

}  // namespace crashreel::raster
