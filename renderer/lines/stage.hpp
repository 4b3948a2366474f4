#pragma once

#include <optional>

#include "crashreel/renderer/clouds/splat_layer.hpp"
#include "crashreel/renderer/drawing/drawing.hpp"
#include "crashreel/renderer/lines/depth_map.hpp"
#include "crashreel/renderer/lines/projected_facets.hpp"
#include "crashreel/renderer/raster/lighting.hpp"
#include "crashreel/renderer/studio.hpp"

namespace crashreel::lines {

/// Everything that one picture is made from, in camera axes and indexed on the screen.
struct Stage {
  /// `patches` are those of the site's ground.
  Stage(const Site& of_site, const Moment& at_moment, const View& in_view, const Treatment& as,
        const GroundPatches& patches);
  Stage(const Stage&) = delete;
  Stage& operator=(const Stage&) = delete;

  const Site& site;
  const Moment& moment;
  const View& view;
  const Treatment& treatment;
  raster::Lighting lighting;
  Projector projector;
  /// The width in pixels of a pen of width 1.
  double pen_unit;
  ErrorBounds bounds;
  /// Of the bodies. It is left empty where it would not repay its cost.
  DepthMap depths;
  std::vector<Body> bodies;
  std::vector<Body> ground;
  bool above_ground;
  /// Those of the site, if it is drawn, and of the moment.
  std::vector<const Polyline*> polylines;

  /// The screen points of each body, in order, and then of each segment of a polyline.
  ExtentTree subjects;
  Facets body_facets;
  /// In the line styles, only those of patches that may hide or meet a body or a polyline,
  /// unless the site has scans.
  Facets ground_facets;
  /// The ground's faces that the eye sees from behind. A ray that goes into the ground comes out
  /// through one of them, so these few hide all that the ground hides on the eye's side of it.
  Facets far_sides;
  /// What stands in the site's scans, once the renderer has drawn it.
  std::optional<clouds::SplatLayer> splats{};

  [[nodiscard]] bool is_far_side(const Body& patch, std::uint32_t face) const {
    return (patch.facing[face] != 0) != above_ground;
  }
  [[nodiscard]] bool site_drawn() const { return !treatment.over_backdrop; }
};

}  // namespace crashreel::lines
