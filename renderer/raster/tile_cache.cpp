#include "crashreel/renderer/raster/tile_cache.hpp"

#include <algorithm>
#include <tuple>

#include "crashreel/renderer/raster/lamps.hpp"
#include "crashreel/renderer/raster/shadows_in_view.hpp"

namespace crashreel::raster {
namespace {

constexpr std::size_t most_recent_views = 8;

bool has_changing_objects(const Frame& frame, const Tile& tile) {
  return std::ranges::any_of(tile.objects, [&](const ObjectPrimitive* primitive) {
    return primitive >= frame.objects.data() + frame.site_objects;
  });
}

bool has_changing_light(const Frame& frame, const std::vector<PlaceBox>& lit) {
  return std::ranges::any_of(lit, [&](const PlaceBox& box) {
    return moving_shadows_reach(frame, box) || moving_lamps_reach(frame, box);
  });
}

bool has_marks(const Tile& tile, const GroundShown& shown) {
  return !tile.ground.empty() && !coats_within(*tile.marks, shown.footprint).coats.empty();
}

auto settings_of(const View& view, const Treatment& treatment) {
  return std::tie(view.at, view.azimuth, view.elevation, view.tilt, view.focal_mm,
                  view.orthographic_width, view.size, treatment.quality, treatment.line_scale);
}

}  // namespace

TileCache::TileCache(Size size)
    : columns_((size.width + tile_width - 1) / tile_width),
      entries_(static_cast<std::size_t>(columns_ * ((size.height - 1) / tile_height + 1))) {}

void TileCache::paint(const Frame& frame, const Tile& tile, const Canvas& canvas) {
  const int index = tile.top / tile_height * columns_ + tile.left / tile_width;
  Entry& entry = entries_[static_cast<std::size_t>(index)];
  TileNotes notes{entry.shown.get()};
  const Painted* const kept = entry.painted.get();
  const bool only_site = !has_changing_objects(frame, tile);
  if (only_site && kept != nullptr && notes.earlier != nullptr &&
      !has_changing_light(frame, kept->lit) && !has_marks(tile, *notes.earlier)) {
    for (int row = 0; row < canvas.size.height; ++row)
      std::copy_n(kept->pixels.data() + std::ptrdiff_t{row} * tile_width, canvas.size.width,
                  canvas.row(row));
    return;
  }
  Tile noted = tile;
  noted.notes = &notes;
  paint_tile(frame, noted, canvas);
  // Marks and light can send a tile another way through the kernel, with another footprint.
  if (notes.changes || has_changing_light(frame, notes.lit)) return;
  if (notes.ground_hidden && !only_site) return;
  if (notes.earlier == nullptr) entry.shown.offer(std::move(notes.shown));
  if (!only_site || kept != nullptr) return;
  Painted painted{.lit = std::move(notes.lit)};
  for (int row = 0; row < canvas.size.height; ++row)
    std::copy_n(canvas.row(row), canvas.size.width,
                painted.pixels.data() + std::ptrdiff_t{row} * tile_width);
  entry.painted.offer(std::move(painted));
}

void TileCache::add_ground(Frame& frame, const std::function<void()>& add) {
  if (const GroundPart* kept = ground_.get()) {
    frame.ground = kept->primitives;
    frame.creases = kept->creases;
    frame.from_below = kept->from_below;
    return;
  }
  add();
  ground_.offer({frame.ground, frame.creases, frame.from_below});
}

std::shared_ptr<TileCache> RecentViews::cache_for(const View& view, const Treatment& treatment) {
  if (treatment.over_backdrop || view.near_plane) return nullptr;
  const std::scoped_lock lock(mutex_);
  const auto same = std::ranges::find_if(seen_, [&](const Seen& seen) {
    return settings_of(seen.view, seen.treatment) == settings_of(view, treatment);
  });
  if (same == seen_.end()) {
    if (seen_.size() == most_recent_views) seen_.pop_back();
    seen_.push_front({view, treatment});
    return nullptr;
  }
  if (!same->cache) same->cache = std::make_shared<TileCache>(view.size);
  std::rotate(seen_.begin(), same, same + 1);
  return seen_.front().cache;
}

}  // namespace crashreel::raster
