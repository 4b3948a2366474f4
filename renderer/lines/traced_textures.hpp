#pragma once

// Vectors show a texture as regions of a few flat colours, so that a livery and its lettering can
// still be read.

#include <functional>
#include <map>
#include <vector>

#include "crashreel/renderer/lines/visible_faces.hpp"

namespace crashreel::lines {

class TextureTracer {
 public:
  /// `area` is that of all the fragments to be traced, in square pixels. The larger it is, the
  /// more coarsely they are traced, so that a file's size is bounded.
  TextureTracer(const Projector& projector, double area);

  /// Cuts a textured fragment into pieces, and calls `emit(piece, color)` for each. The colour is
  /// the mean of all the texels that are most like it.
  void trace(const FaceFragment& fragment, const Texture& texture,
             const std::function<void(const Piece&, Color)>& emit);

 private:
  const Projector& projector_;
  double cell_;  // In pixels. Finer detail than this may be lost.
  std::map<const Texture*, std::vector<Eigen::Vector3f>> palettes_;
};

}  // namespace crashreel::lines
