#pragma once

#include <span>

#include "crashreel/renderer/raster/triangle_setup.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"

namespace crashreel::raster {

struct ObjectPass {
  double tolerance = 0;  ///< In pixels, for choosing a mesh's detail.
  double line_width = 0;
  bool of_site = false;  ///< It gives way to a backdrop.
};

/// Adds to the frame's object primitives.
void add_mesh(Frame& frame, const Projector& projector, const Placed& placed,
              const ObjectPass& pass);
/// The same for all the pieces of the site's photographed meshes.
void add_pieces(Frame& frame, const Projector& projector, std::span<const Placed* const> pieces,
                const ObjectPass& pass);
/// Of lines that coincide, the one with the higher `precedence`, from 0 to 1, shows.
void add_polyline(Frame& frame, const Projector& projector, const Polyline& line,
                  const ObjectPass& pass, double precedence = 0);

}  // namespace crashreel::raster
