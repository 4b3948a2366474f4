#pragma once

#include <span>
#include <vector>

#include "crashreel/renderer/lines/links.hpp"
#include "crashreel/renderer/lines/pieces.hpp"

namespace crashreel::lines {

/// The part of the picture that is covered by any of some shapes, which may overlap many deep, as
/// the shadows in a wood do.
class Coverage {
 public:
  /// Closed loops, which cover what they wind around.
  void add(std::span<const Link> links) { links_.insert(links_.end(), links.begin(), links.end()); }
  /// In either winding.
  void add(const Piece& piece);

  /// Paths to fill. A few shapes keep their own sides, and many are traced.
  [[nodiscard]] std::vector<Path> outline() const;
  /// Only the edge of what is covered, to about a third of a pixel.
  [[nodiscard]] std::vector<Path> traced() const;

 private:
  std::vector<Link> links_;
};

}  // namespace crashreel::lines
