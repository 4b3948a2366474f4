#pragma once

// The shadows of one picture, and those that may fall in each of its tiles.

#include <boost/container/small_vector.hpp>
#include <span>
#include <vector>

#include "crashreel/renderer/raster/frame.hpp"
#include "crashreel/renderer/raster/shadow_site.hpp"
#include "crashreel/renderer/raster/stencil_cursor.hpp"

namespace crashreel::raster {

/// How many pixels wide the site's texels may be. They are at least half of that.
inline constexpr float pixels_per_texel = 3;

/// A page of the shadow of something that moves.
struct MovingShadow {
  ShadowPage page{};
  Float2 corner{};  ///< The first texel's middle, in the sun's view and from the eye.
  float texel = 0;
  float strength = 1;
  Box3 bounds{};  ///< Of all that it can shade, also in the sun's view and from the eye.
};

struct FrameShadows {
  const SiteShadows* site = nullptr;
  Vec3 eye = Vec3::Zero();
  Vec3 eye_in_sun_view = Vec3::Zero();
  /// For each level, the page that holds the eye, and the eye's place in it in texels.
  std::array<std::array<int, 2>, shadow_levels> eye_page{};
  std::array<Float2, shadow_levels> eye_texel{};
  Float3 sun_x{};  ///< The sun's view's x and y, of a place from the eye.
  Float3 sun_y{};
  /// The way in the world of a step along its x, y and z.
  std::array<Float3, 3> sun_steps{};

  std::vector<MovingShadow> moving{};
  BoundsTree moving_tree{};
  Contacts moving_contacts{};
};

/// `coarsening`, from 1 up, makes the shadows of what moves coarser.
FrameShadows shadows_in_view(const SiteShadows& site, std::span<const Placed> moving,
                             const Projector& projector, double coarsening);

struct TileContact {
  const Contact* contact = nullptr;
  Float3 centre{};     ///< From the eye.
  float strength = 0;  ///< It fades before it is too small for the pixels.
  bool moves = false;
};

/// What may shade the places in one box.
struct TileShadows {
  PlaceBox box{};  ///< With a wide margin. Nothing outside it is looked up.
  PagesInUse* pages = nullptr;
  Sunlight site = Sunlight::all_lit;
  bool under_moving = false;  ///< All of it is in the full shadow of something that moves.
  boost::container::small_vector<const MovingShadow*, 8> moving{};
  boost::container::small_vector<TileContact, 16> contacts{};
  bool sharp_contacts = false;  ///< Some change too quickly to be blended between a few points.

  /// Whether the light changes so slowly in the box that a few points can stand for all.
  [[nodiscard]] bool even() const {
    return site != Sunlight::mixed && moving.empty() && !sharp_contacts;
  }
};

/// A footprint that holds the same places rules out more, since ground that is seen at a graze
/// fills little of its box.
TileShadows shadows_within(const Frame& frame, const PlaceBox& box,
                           const Footprint* footprint = nullptr);

/// False only if nothing that moves changes the light anywhere in the box.
bool moving_shadows_reach(const Frame& frame, const PlaceBox& box);

}  // namespace crashreel::raster
