#include "crashreel/renderer/raster/points.hpp"

#include <cmath>

#include "crashreel/renderer/raster/tile_cache.hpp"

namespace crashreel::raster {
namespace {

using clouds::PhotoPage;
using clouds::SplatLayer;

static_assert(clouds::SplatTile::width == tile_width && clouds::SplatTile::height == tile_height);

std::shared_ptr<const SplatLayer> splats_in_view(const clouds::SplatNode& tree, const View& view,
                                                 Quality quality, TileCache* cache) {
  if (const auto* kept = cache != nullptr ? cache->splats.get() : nullptr) return *kept;
  // A moving camera draws each frame into its thread's own layer, which keeps its memory.
  thread_local const auto reused = std::make_shared<SplatLayer>();
  const auto layer = cache != nullptr ? std::make_shared<SplatLayer>() : reused;
  draw_splats(tree, view, quality, *layer);
  if (cache != nullptr) cache->splats.offer(layer);
  return layer;
}

}  // namespace

FramePoints prepare_points(const clouds::PreparedScans& scans, const View& view, Quality quality,
                           TileCache* cache) {
  FramePoints points;
  if (scans.splats) points.splats = splats_in_view(*scans.splats, view, quality, cache);
  if (scans.photo.bounds().isEmpty()) return points;
  points.photo = &scans.photo;
  constexpr double top_width = PhotoPage::side << PhotoPage::top_level;
  for (unsigned axis = 0; axis < 2; ++axis) {
    const double texels = PhotoPage::texels_of(view.at[axis]);
    points.top_page[axis] = static_cast<std::int32_t>(std::floor(texels / top_width));
    points.eye_texels[axis] = static_cast<float>(texels - points.top_page[axis] * top_width);
    points.photo_box.low[axis] =
        static_cast<float>(scans.photo.bounds().min()[axis] - view.at[axis]);
    points.photo_box.high[axis] =
        static_cast<float>(scans.photo.bounds().max()[axis] - view.at[axis]);
  }
  return points;
}

}  // namespace crashreel::raster
