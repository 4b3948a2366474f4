#pragma once

// With a fixed camera most tiles show only the site, so they are painted once and then copied.

#include <atomic>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <utility>

#include "crashreel/renderer/raster/stencil_cursor.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel::clouds {
struct SplatLayer;
}

namespace crashreel::raster {

/// Set by the first thread that offers a value. No thread waits.
template <class Value>
class SetOnce {
 public:
  [[nodiscard]] const Value* get() const { return ready_ ? &value_ : nullptr; }
  void offer(Value value) {
    if (claimed_.exchange(true)) return;
    value_ = std::move(value);
    ready_ = true;
  }

 private:
  std::atomic<bool> claimed_ = false;
  std::atomic<bool> ready_ = false;
  Value value_{};
};

/// The tiles of one view that nothing moving has touched, and the site's paint in the rest. Any
/// thread may paint at any time.
class TileCache {
 public:
  explicit TileCache(Size size);

  /// Gives exactly the pixels of `paint_tile`.
  void paint(const Frame& frame, const Tile& tile, const Canvas& canvas);

  /// The ground's primitives are the same in every frame too. Only the first frames call `add`.
  void add_ground(Frame& frame, const std::function<void()>& add);

  /// So are a scan's splats, until they are lit.
  SetOnce<std::shared_ptr<const clouds::SplatLayer>> splats{};

 private:
  struct Painted {
    std::array<Pixel, tile_pixels> pixels{};
    std::vector<PlaceBox> lit{};
  };
  struct Entry {
    SetOnce<GroundShown> shown{};
    SetOnce<Painted> painted{};
  };
  struct GroundPart {
    std::vector<GroundPrimitive> primitives{};
    std::vector<Crease> creases{};
    bool from_below = false;
  };

  int columns_;
  std::vector<Entry> entries_;
  SetOnce<GroundPart> ground_;
};

/// The last few views of a site. One gets a cache when it comes again, so a moving camera pays
/// nothing.
class RecentViews {
 public:
  /// Null for a new view.
  std::shared_ptr<TileCache> cache_for(const View& view, const Treatment& treatment);

 private:
  struct Seen {
    View view{};
    Treatment treatment{};
    std::shared_ptr<TileCache> cache{};
  };

  std::mutex mutex_;
  std::deque<Seen> seen_;  // The latest first.
};

}  // namespace crashreel::raster
