// Surface splatting, after Zwicker, Pfister, van Baar and Gross (2001), in one pass. Splats are
// drawn from front to back. Those on a pixel's first surface are averaged, and those behind it
// only fill what it leaves uncovered. Highway compiles this file once for each instruction set.

#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "crashreel/renderer/clouds/splat_kernel.cpp"
#include <hwy/foreach_target.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <bit>
#include <cstring>
#include <memory>

#include "crashreel/renderer/clouds/splat_layer.hpp"
#include "crashreel/renderer/clouds/splat_projection-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

using clouds::SplatLayer;
using clouds::SplatTile;

// The picture is drawn a region at a time, which stays in the cache, in squares of 4 by 4 pixels.
constexpr int region_width = 256;
constexpr int region_height = 128;
constexpr int square_pixels = 16;
constexpr int squares_across = region_width / 4;
constexpr float no_depth = 1e30F;

struct alignas(64) SplatSquare {
  float cover[square_pixels];
  float limit[square_pixels];  // The depth at which the first surface ends.
  float weight[square_pixels];
  float red[square_pixels];  // Times the weight.
  float green[square_pixels];
  float blue[square_pixels];
  float depth[square_pixels];
  std::int32_t axis[square_pixels];
};

class SplatRegion {
 public:
  void draw(const SplatNode& tree, const Projector& projector, double largest_cube,
            const PixelWindow& window, SplatLayer& layer) {
    projector_ = &projector;
    largest_cube_ = largest_cube;
    largest_dot_ = std::max(layer.size.width / 320.0, 2.0);
    window_ = window;
    cleared_ = false;
    visit(tree);
    for (int top = 0; top < window.height; top += SplatTile::height) {
      for (int left = 0; left < window.width; left += SplatTile::width) {
        const std::size_t index = layer.tile_index(window.left + left, window.top + top);
        layer.covered[index] = cleared_ && resolve(left, top, layer.tiles[index]) ? 1 : 0;
      }
    }
  }

 private:
  SplatSquare& square_at(int column, int row) { return squares_[row * squares_across + column]; }

  void clear() {
    for (SplatSquare& square : squares_) {
      for (int part = 0; part < square_pixels; part += lanes) {
        hn::Store(all(0.0F), floats, square.cover + part);
        hn::Store(all(no_depth), floats, square.limit + part);
      }
    }
    finished_.fill(0);
    cleared_ = true;
  }

  // A bit for each of the range's squares in a row that is not finished.
  [[nodiscard]] HWY_INLINE std::uint64_t unfinished(const SquareRange& range, int row) const {
    return ((std::uint64_t{2} << range.right) - (std::uint64_t{1} << range.left)) &
           ~finished_[static_cast<std::size_t>(row)];
  }

  // Whether anything at this depth or beyond could still show in the squares.
  bool is_open(const SquareRange& range, float depth) {
    for (int row = range.top; row <= range.bottom; ++row) {
      for (std::uint64_t rest = unfinished(range, row); rest != 0; rest &= rest - 1) {
        const SplatSquare& square = square_at(std::countr_zero(rest), row);
        for (int part = 0; part < square_pixels; part += lanes) {
          if (!hn::AllFalse(floats, hn::Or(hn::Load(floats, square.cover + part) < all(1.0F),
                                           hn::Load(floats, square.limit + part) > all(depth))))
            return true;
        }
      }
    }
    return false;
  }

  void visit(const SplatNode& node) {
    const Projector& projector = *projector_;
    const auto seen = seen_part(node.bounds, projector, window_);
    if (!seen || (cleared_ && !is_open(seen->squares, seen->nearest))) return;
    const Vec3 from_eye = node.corner + Vec3::Constant(node.size / 2) - projector.eye;
    // By distance and not by depth, so that turning the camera changes no level of detail.
    const double distance = std::max(node.bounds.exteriorDistance(projector.eye), near_depth);
    const double cube = node.size / SplatNode::cubes * projector.pixels_per_metre(distance);
    if (node.is_leaf || cube <= largest_cube_) return draw_node(node, *seen);
    const Vec3 away = projector.orthographic ? Vec3(projector.rotation.row(2)) : from_eye;
    const unsigned nearest =
        (away.x() < 0 ? 1U : 0U) | (away.y() < 0 ? 2U : 0U) | (away.z() < 0 ? 4U : 0U);
    for (const unsigned octant : {0U, 1U, 2U, 4U, 3U, 5U, 6U, 7U}) {
      if (const auto& child = node.children[octant ^ nearest]) visit(*child);
    }
  }

  void draw_node(const SplatNode& node, const SeenPart& seen) {
    if (!cleared_) clear();
    for (const std::uint32_t splat :
         splats_.project(node, *projector_, window_, seen, largest_dot_))
      draw_splat(splats_.group_of(splat), splat % ProjectedGroup::size);
  }

  HWY_INLINE void draw_splat(const ProjectedGroup& group, std::size_t i) {
    const std::int32_t sides = group.squares[i];
    const SquareRange range{sides & 255, sides >> 8 & 255, sides >> 16 & 255, sides >> 24};
    // The squares are listed first, with few branches, since most hidden splats have none.
    std::uint16_t* end = listed_.data();
    for (int row = range.top; row <= range.bottom; ++row) {
      for (std::uint64_t rest = unfinished(range, row); rest != 0; rest &= rest - 1)
        *end++ = static_cast<std::uint16_t>(row * squares_across + std::countr_zero(rest));
    }
    for (const std::uint16_t index : std::span(listed_.data(), end)) {
      const int column = index % squares_across;
      const int row = index / squares_across;
      bool hidden = true;
      for (int part = 0; part < square_pixels; part += lanes) {
        const Floats x =
            to_floats((counting_from(part) & all(3)) + all(4 * column)) - all(group.x[i]);
        const Floats y =
            to_floats(hn::ShiftRight<2>(counting_from(part)) + all(4 * row)) - all(group.y[i]);
        hidden &= !add(group, i, x, y, squares_[index], part);
      }
      // All that comes later is farther still.
      if (hidden) finished_[static_cast<std::size_t>(row)] |= std::uint64_t{1} << column;
    }
  }

  // `x` and `y` are from the splat's middle. False if all of the pixels are covered in front of it.
  static HWY_INLINE bool add(const ProjectedGroup& group, std::size_t i, Floats x, Floats y,
                             SplatSquare& square, int part) {
    const Floats zero = all(0.0F);
    const Floats one = all(1.0F);
    const Floats cover = hn::Load(floats, square.cover + part);
    const Floats limit = hn::Load(floats, square.limit + part);
    const Floats front = all(group.depth[i] - group.thickness[i]);
    const Floats depth =
        all(group.depth[i]) + all(group.depth_per_x[i]) * x + all(group.depth_per_y[i]) * y;
    const auto in_front = depth < limit;
    const auto open = hn::Or(in_front, cover < one);
    if (hn::AllFalse(floats, open)) return !hn::AllFalse(floats, front < limit);
    // It falls from 1 at the splat's middle to 0 at its rim.
    const Floats inside =
        one - all(group.yy[i]) * y * y - (all(group.xx[i]) * x + all(group.xy[i]) * y) * x;
    const auto shows = hn::And(inside > zero, open);

    // Only the cover and the limit are cleared, so the sums hold nothing of use without cover.
    const auto begun = cover > zero;
    const Floats held = hn::IfThenElseZero(begun, hn::Load(floats, square.weight + part));
    const Floats share =
        hn::IfThenElseZero(shows, hn::Min(inside * all(group.density[i]), one - cover));
    // A weight that falls steeply keeps edges of colour sharp, though splats overlap widely.
    const Floats squared = inside * inside;
    Floats weight = hn::IfThenElseZero(shows, squared * squared * squared + all(1e-9F));
    const auto behind = hn::AndNot(in_front, shows);
    if (!hn::AllFalse(floats, behind))
      weight = hn::IfThenElse(behind, share * held / hn::Max(cover, all(1e-9F)), weight);

    const auto sum = [&](float* sums, float level) HWY_ATTR {
      hn::Store(hn::IfThenElseZero(begun, hn::Load(floats, sums + part)) + weight * all(level),
                floats, sums + part);
    };
    sum(square.red, group.red[i]);
    sum(square.green, group.green[i]);
    sum(square.blue, group.blue[i]);
    hn::Store(held + weight, floats, square.weight + part);
    hn::Store(hn::IfThenElse(share >= one - cover, one, cover + share), floats,
              square.cover + part);
    hn::Store(hn::IfThenElse(shows, hn::Min(limit, depth + all(group.thickness[i])), limit), floats,
              square.limit + part);
    const auto settles = hn::And(shows, cover < all(0.5F));
    hn::Store(hn::IfThenElse(settles, depth, hn::Load(floats, square.depth + part)), floats,
              square.depth + part);
    hn::Store(hn::IfThenElse(hn::RebindMask(ints, settles), all(group.axis[i]),
                             hn::Load(ints, square.axis + part)),
              ints, square.axis + part);
    return true;
  }

  // False if the tile has no cover.
  bool resolve(int left, int top, SplatTile& tile) {
    constexpr int columns = SplatTile::width / 4;
    constexpr int count = columns * SplatTile::height / 4;
    Floats most_cover = all(0.0F);
    for (int i = 0; i < count; ++i) {
      const SplatSquare& square = square_at(left / 4 + i % columns, top / 4 + i / columns);
      for (int part = 0; part < square_pixels; part += lanes) {
        most_cover = hn::Max(most_cover, hn::Load(floats, square.cover + part));
      }
    }
    if (most(most_cover) == 0) return false;
    for (int i = 0; i < count; ++i) {
      resolve_square(square_at(left / 4 + i % columns, top / 4 + i / columns), tile,
                     static_cast<std::size_t>(i / columns) * 4 * SplatTile::width +
                         static_cast<std::size_t>(i % columns) * 4);
    }
    return true;
  }

  HWY_INLINE void resolve_square(const SplatSquare& square, SplatTile& tile, std::size_t first) {
    alignas(64) float inverse_depth[square_pixels];
    alignas(64) std::int32_t color[square_pixels];
    alignas(64) std::int32_t axis[square_pixels];
    for (int part = 0; part < square_pixels; part += lanes) {
      const Floats cover = hn::Load(floats, square.cover + part);
      const auto begun = cover > all(0.0F);
      const Floats unit =
          all(1.0F) / hn::IfThenElse(begun, hn::Load(floats, square.weight + part), all(1.0F));
      const auto level = [&](const float* sums) HWY_ATTR {
        return hn::NearestInt(hn::IfThenElseZero(begun, hn::Load(floats, sums + part)) * unit);
      };
      hn::Store(hn::ShiftLeft<24>(hn::NearestInt(cover * all(255.0F))) |
                    hn::ShiftLeft<16>(level(square.red)) | hn::ShiftLeft<8>(level(square.green)) |
                    level(square.blue),
                ints, color + part);
      const Floats depth =
          hn::Max(hn::IfThenElseZero(begun, hn::Load(floats, square.depth + part)), all(0.01F));
      const Floats inverse = projector_->orthographic ? hn::Neg(depth) : all(1.0F) / depth;
      hn::Store(hn::IfThenElse(begun, inverse, all(nowhere)), floats, inverse_depth + part);
      hn::Store(hn::IfThenElseZero(hn::RebindMask(ints, begun), hn::Load(ints, square.axis + part)),
                ints, axis + part);
    }
    for (std::size_t row = 0; row < 4; ++row) {
      const std::size_t to = first + row * SplatTile::width;
      std::memcpy(&tile.inverse_depth[to], inverse_depth + 4 * row, 16);
      std::memcpy(&tile.color[to], color + 4 * row, 16);
      std::memcpy(&tile.axis[to], axis + 4 * row, 16);
    }
  }

  SplatSquare squares_[region_width * region_height / square_pixels]{};
  std::array<std::uint64_t, region_height / 4> finished_{};  // A bit for each square.
  std::array<std::uint16_t, region_width * region_height / square_pixels> listed_{};
  ProjectedSplats splats_;
  const Projector* projector_ = nullptr;
  double largest_cube_ = 0;  // In pixels.
  double largest_dot_ = 0;   // Its radius, in pixels.
  PixelWindow window_{};
  bool cleared_ = false;
};

void draw_splat_regions(const SplatNode& tree, const Projector& projector, double largest_cube,
                        SplatLayer& layer) {
  const int columns = (layer.size.width - 1) / region_width + 1;
  const int rows = (layer.size.height - 1) / region_height + 1;
  tbb::parallel_for(0, columns * rows, [&](int index) HWY_ATTR {
    thread_local const auto region = std::make_unique<SplatRegion>();
    const int left = index % columns * region_width;
    const int top = index / columns * region_height;
    region->draw(tree, projector, largest_cube,
                 {left, top, std::min(region_width, layer.size.width - left),
                  std::min(region_height, layer.size.height - top)},
                 layer);
  });
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace crashreel::raster {
HWY_EXPORT(draw_splat_regions);
}

void crashreel::clouds::draw_splats(const SplatNode& tree, const View& view, Quality quality,
                                    SplatLayer& layer) {
  layer.size = view.size;
  layer.columns = (view.size.width - 1) / SplatTile::width + 1;
  const int tiles = layer.columns * ((view.size.height - 1) / SplatTile::height + 1);
  layer.covered.resize(static_cast<std::size_t>(tiles));
  // It never shrinks, or each mirror would have the main view's memory cleared again.
  layer.tiles.resize(std::max(layer.tiles.size(), layer.covered.size()));
  // A pixel of a small picture covers more of the scene, so coarse splats would fatten things more.
  const double standard = std::clamp(view.size.width / 480.0, 3.0, 4.0);
  const double largest_cube =
      quality == Quality::draft ? 6 : (quality == Quality::best ? 1.5 : standard);
  using namespace raster;
  HWY_DYNAMIC_DISPATCH(draw_splat_regions)(tree, Projector(view), largest_cube, layer);
}
#endif
