#pragma once

#include <memory>

#include "crashreel/renderer/raster/stencil_cursor.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel::raster {

/// Paint that lies wherever its rings wind a positive number of times.
struct Stencil {
  std::vector<Ring> rings{};
  Color color{};
  float opacity = 1;
  SurfaceKind surface = SurfaceKind::plain;
};

/// In the order of painting.
std::vector<Stencil> stencils_of(std::span<const Decal> decals);

/// The fixed paint of a shaded picture.
std::vector<Stencil> stencils_of(const Site& site);

/// Stencils cut into small rings and indexed by place. Ground pixels are tested against them in
/// plan, so paint fits any terrain, simplified or not, and costs nothing a triangle.
class Stencils {
 public:
  explicit Stencils(const std::vector<Stencil>& stencils = {});

  struct Index;
  [[nodiscard]] const Index& index() const { return *index_; }

 private:
  std::shared_ptr<const Index> index_;
};

/// One thread's way through the stencils. It keeps what it found for the tiles next door.
class StencilCursor {
 public:
  StencilCursor(const Stencils& stencils, const Vec2& eye) : index_(stencils.index()), eye_(eye) {}

  friend const Coats& coats_within(StencilCursor& cursor, const Footprint& footprint);

 private:
  std::span<const std::uint32_t> pieces_meeting(const Box2& box);
  void find_coats(const Footprint& footprint);

  const Stencils::Index& index_;
  Vec2 eye_;
  Box2 searched_;
  Vec2 last_middle_ = Vec2::Zero();
  std::vector<std::uint32_t> nearby_;
  std::vector<std::uint32_t> met_;
  Ring ring_;
  Ring spare_;
  Coats found_;
};

}  // namespace crashreel::raster
