// The points of a tile at which the ground is looked at: every pixel, or a sparse few that the
// rest are blended from.
#if defined(CRASHREEL_RASTER_GRID_INL) == defined(HWY_TARGET_TOGGLE)
#ifdef CRASHREEL_RASTER_GRID_INL
#undef CRASHREEL_RASTER_GRID_INL
#else
#define CRASHREEL_RASTER_GRID_INL
#endif

#include "crashreel/renderer/raster/lanes-inl.hpp"

HWY_BEFORE_NAMESPACE();
namespace crashreel::raster::HWY_NAMESPACE {

/// Buffers hold the points row after row, and one tile's after another's.
struct Grid {
  int column_bits = 5;
  int rows = tile_height;
  int column_step = subpixels;
  int row_step = subpixels;
  int tiles = 1;  ///< Side by side.

  [[nodiscard]] constexpr int columns() const { return 1 << column_bits; }
  [[nodiscard]] constexpr int tile_points() const { return rows * columns(); }
  [[nodiscard]] constexpr int points() const { return tiles * tile_points(); }

  /// In subpixels from the middle of the first tile's first pixel.
  [[nodiscard]] HWY_INLINE Ints x(int point) const {
    const int tile = point / tile_points();
    return (within_tile(point) & all(columns() - 1)) * all(column_step) +
           all(tile * tile_width * subpixels);
  }
  [[nodiscard]] HWY_INLINE Ints y(int point) const {
    return hn::ShiftRightSame(within_tile(point), column_bits) * all(row_step);
  }

  // Masked so that the compiler can see that it is constant where one vector holds a tile.
  [[nodiscard]] HWY_INLINE Ints within_tile(int point) const {
    return counting_from(point & (tile_points() - lanes));
  }
};

/// It runs from a tile's first pixel to its last, so that neighbours agree.
constexpr Grid sparse_grid{.column_bits = 2, .rows = 4, .column_step = 166, .row_step = 80};

constexpr Grid pixel_grid;
/// Every row, and about every other column.
constexpr Grid half_grid{.column_bits = 4, .column_step = 33};

/// Blends along a row of a grid, for the vector of a finer one that starts at `column`.
class Widener {
 public:
  HWY_INLINE Widener(const Grid& grid, int column, const Grid& finer = pixel_grid)
      : columns_(grid.columns()),
        first_(std::min(column * finer.column_step / grid.column_step, columns_ - 2)),
        share_(to_floats(counting_from(column)) *
               all(static_cast<float>(finer.column_step) / static_cast<float>(grid.column_step))),
        before_(hn::IndicesFromVec(floats, span_at(share_) - all(first_))) {
    share_ = share_ - to_floats(span_at(share_));
  }

  HWY_INLINE Floats operator()(const TileBuffer<float>& sparse, int row) const {
    const float* const values = sparse.values + (row * columns_ + first_);
    return blend(hn::TableLookupLanes(hn::LoadU(floats, values), before_),
                 hn::TableLookupLanes(hn::LoadU(floats, values + 1), before_), share_);
  }
  HWY_INLINE Colors operator()(const ColorBuffer& sparse, int row) const {
    return {(*this)(sparse.red, row), (*this)(sparse.green, row), (*this)(sparse.blue, row)};
  }

 private:
  // The last span also takes what lies just past it.
  [[nodiscard]] HWY_INLINE Ints span_at(Floats place) const {
    return hn::Min(truncated(place), all(columns_ - 2));
  }

  int columns_;
  int first_;
  Floats share_;
  decltype(hn::IndicesFromVec(floats, Ints())) before_;
};

/// Calls `emit(point, value)` for each vector of a grid that has every row, with values blended
/// from one tile of a sparse buffer.
template <const Grid& grid = pixel_grid, class Sparse, class Emit>
HWY_INLINE void fill_in(const Sparse& sparse, const Emit& emit, int tile = 0) {
  constexpr int columns = grid.columns();
  constexpr int step = sparse_grid.row_step / subpixels;
  HWY_UNROLL(2)
  for (int column = 0; column < columns; column += lanes) {
    const Widener widened(sparse_grid, column, grid);
    auto above = widened(sparse, tile * sparse_grid.rows);
    emit(column, above);
    HWY_UNROLL(3)
    for (int row = 1; row < sparse_grid.rows; ++row) {
      const auto below = widened(sparse, tile * sparse_grid.rows + row);
      HWY_UNROLL(5)
      for (int down = 1; down <= step; ++down) {
        emit(((row - 1) * step + down) * columns + column,
             blend(above, below, all(static_cast<float>(down) / step)));
      }
      above = below;
    }
  }
}

/// As `fill_in`, from finished levels to pixels. It steps down the columns in fixed point, with two
/// parts of the colour in each word, which takes a third of the instructions.
template <class Put>
HWY_INLINE void fill_in_pixels(const ColorBuffer& levels, const Put& put, int tile = 0) {
  constexpr int step = sparse_grid.row_step / subpixels;
  constexpr float unit = 256;
  struct Words {
    Ints red_blue;
    Ints alpha_green;
  };
  const auto in_words = [](const Colors& colors, float gain) HWY_ATTR {
    const Colors fixed = scaled(colors, all(gain));
    return Words{hn::ShiftLeft<16>(hn::NearestInt(fixed.red)) + hn::NearestInt(fixed.blue),
                 hn::NearestInt(fixed.green)};
  };
  HWY_UNROLL(2)
  for (int column = 0; column < tile_width; column += lanes) {
    const Widener widened(sparse_grid, column);
    Colors above = widened(levels, tile * sparse_grid.rows);
    // Half a level is added, so that dropping the fraction rounds.
    Words sum = in_words(above, unit);
    sum = {sum.red_blue + all(0x00800080), sum.alpha_green + all(opaque + 0x80)};
    const auto put_row = [&](int row) HWY_ATTR {
      const Ints outer = all(0x00ff00ff);
      put(row * tile_width + column,
          (hn::ShiftRight<8>(sum.red_blue) & outer) | hn::AndNot(outer, sum.alpha_green));
    };
    put_row(0);
    HWY_UNROLL(3)
    for (int row = 1; row < sparse_grid.rows; ++row) {
      const Colors below = widened(levels, tile * sparse_grid.rows + row);
      const Words rise = in_words(below - above, unit / step);
      HWY_UNROLL(5)
      for (int down = 1; down <= step; ++down) {
        sum = {sum.red_blue + rise.red_blue, sum.alpha_green + rise.alpha_green};
        put_row((row - 1) * step + down);
      }
      above = below;
    }
  }
}

}  // namespace crashreel::raster::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#endif
