#pragma once

// One picture, reduced to what the tile kernel needs. Places are floats measured from the eye.

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "crashreel/renderer/raster/lighting.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"
#include "crashreel/scenes/image.hpp"

namespace crashreel {
struct Texture;
}

namespace crashreel::raster {

inline constexpr int tile_width = 32;
inline constexpr int tile_height = 16;
inline constexpr int tile_pixels = tile_width * tile_height;
/// Corners and samples lie on a grid this much finer than the pixels.
inline constexpr int subpixels = 16;
inline constexpr int most_samples = 16;
inline constexpr int most_crest_samples = 8;
/// The ground's mottling repeats after this many cells.
inline constexpr int lattice_period = 4096;

using Float2 = std::array<float, 2>;
using Float3 = std::array<float, 3>;
using Float4 = std::array<float, 4>;

/// A box of places, in world axes from the eye. It is empty if `low` is above `high`.
struct PlaceBox {
  Float3 low{};
  Float3 high{};
};

/// A quantity that is linear across the picture.
struct Slope {
  float at_corner = 0;  ///< At the middle of its primitive's pixel (left, top).
  float per_x = 0;
  float per_y = 0;
};

/// a·x + b·y + c, in subpixels, is not negative inside.
struct EdgeFunction {
  std::int32_t a = 0;
  std::int32_t b = 0;
  std::int64_t c = 0;
};

/// A triangle on the picture.
struct Primitive {
  std::array<EdgeFunction, 3> edges{};
  std::int16_t left = 0;  ///< The pixels that it may touch, the last ones included.
  std::int16_t top = 0;
  std::int16_t right = 0;
  std::int16_t bottom = 0;
  Slope inverse_depth{};  ///< 1 / depth, or −depth when orthographic, so there is no far plane.
};

/// The light steps by `step` across a line, so pixels within half a pixel of it take a share.
struct Crease {
  Slope distance{};  ///< In pixels, positive on this side.
  float step = 0;
};

/// Ground that is turned away from the eye lies behind a crest. A thin primitive of it may be only
/// the roughness of a survey, which hides next to nothing.
enum class Facing : std::uint8_t { toward, away_and_thin, away };

struct GroundPrimitive : Primitive {
  Slope light{};  ///< Times inverse depth, unless orthographic.
  Float2 light_range{};
  Float2 inverse_depth_range{};
  Float2 inverse_depth_step{};  ///< Across a pixel and down it, as far as the ground really goes.
  std::uint32_t first_crease = 0;
  std::uint8_t crease_count = 0;
  Facing facing = Facing::toward;
};

/// Three quantities across a primitive, as slopes that a short vector can evaluate at once. Each is
/// times the fourth, which is the inverse depth. In an orthographic view they are left as they are.
struct Varyings {
  Float4 at_corner{};
  Float4 per_x{};
  Float4 per_y{};
};

/// In place of the number of a texture.
inline constexpr std::int32_t corner_colors = -1;
inline constexpr std::int32_t one_color = -2;

/// What is the same all over a primitive. It is copied as four words.
struct Coating {
  std::int32_t material = 0;         ///< An sRGB pixel, with the `Finish` in place of its alpha.
  std::int32_t texture = one_color;  ///< In the frame's textures.
  /// In the frame's patterns: texture coordinates, or else red, green and blue.
  std::int32_t pattern = 0;
  float bend = 0;  ///< The square of how much `normal` changes across a pixel.
};

struct ObjectPrimitive : Primitive {
  Varyings normal{};  ///< In world axes.
  Coating coating{};
  float opacity = 1;
  bool has_holes = false;  ///< Its texture is cut out.
};

/// An aerial image at each power of two.
struct Pyramid {
  const Image* finest = nullptr;
  std::vector<Pixel> coarser{};
  std::vector<std::int32_t> level_start{};  ///< In `finest` for the first, and then in `coarser`.
};

/// A sample's place in its pixel, in subpixels from the middle.
struct Sample {
  int x = 0;
  int y = 0;
};

/// A square pattern on the ground: its coordinates = origin + turn · place.
struct Lattice {
  Float2 origin{};
  Float2 turn{};  ///< Cosine and sine, over the size of a cell.
  float cells_per_metre = 0;
};

struct Octave {
  Lattice lattice{};
  float strength = 0;
};

/// The bare ground, and where the patterns of every surface lie.
struct GroundLook {
  Color color{};
  SurfaceKind surface = SurfaceKind::plain;
  std::array<Octave, 3> mottle{};  ///< Broad blotches, which let distant ground be seen to pass.
  Lattice texels{};                ///< Of the finest level of the surfaces' textures.
  float texture_range = 0;  ///< From the eye in plan. Textures fade over the outer half of it.
};

class StencilCursor;
struct FrameLamps;
struct FramePoints;
struct FrameShadows;
struct TileNotes;

struct Frame {
  Size size{};
  bool orthographic = false;
  bool over_backdrop = false;
  bool from_below = false;  ///< Otherwise ground that is turned away is always hidden.
  Float3 right{};           ///< A pixel's step, at depth 1 unless orthographic.
  Float3 down{};
  Float3 ahead{};
  float pixel_size = 0;  ///< The length of `right`.

  Lighting lighting{};
  FrameShadows* shadows = nullptr;
  const FrameLamps* lamps = nullptr;
  const FramePoints* points = nullptr;

  std::span<const Sample> samples{};
  std::span<const Sample> crest_samples{};  ///< Each stands for a run of `samples`.

  GroundLook ground_look{};
  const Pyramid* aerial = nullptr;
  Float3 aerial_x{};  ///< Its pixel coordinates from (x, y, 1).
  Float3 aerial_y{};

  std::vector<GroundPrimitive> ground{};
  std::vector<Crease> creases{};
  std::vector<ObjectPrimitive> objects{};  ///< The more opaque first.
  std::vector<Varyings> patterns{};
  std::vector<const Texture*> textures{};
  std::size_t site_objects = 0;  ///< How many of the first of them never move.

  /// The line of sight through a corner of the pixels. Its length is 1 or more.
  [[nodiscard]] Float3 sight_at(int x, int y) const {
    if (orthographic) return ahead;
    const float across = static_cast<float>(2 * x - size.width) / 2;
    const float below = static_cast<float>(2 * y - size.height) / 2;
    return {ahead[0] + across * right[0] + below * down[0],
            ahead[1] + across * right[1] + below * down[1],
            ahead[2] + across * right[2] + below * down[2]};
  }
};

struct Tile {
  int left = 0;
  int top = 0;
  std::span<const GroundPrimitive* const> ground{};
  std::span<const ObjectPrimitive* const> objects{};
  StencilCursor* decals = nullptr;
  StencilCursor* marks = nullptr;
  TileNotes* notes = nullptr;  ///< Null unless the tile is cached.
};

/// The canvas is the tile's own part of the picture.
void paint_tile(const Frame& frame, const Tile& tile, const Canvas& canvas);

/// The first few of a band's tiles, and whether they were painted.
struct Strip {
  std::size_t tiles = 0;
  bool painted = false;
};

/// Paints the first few tiles together if they show only plain ground, which is about as quick as
/// copying them from a cache. `rows` is the whole band.
Strip try_strip(const Frame& frame, std::span<const Tile> tiles, const Canvas& rows);

}  // namespace crashreel::raster
