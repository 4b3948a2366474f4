#include "crashreel/renderer/projection/detail.hpp"

#include <algorithm>
#include <array>
#include <cmath>

#include "crashreel/scenes/geometry/mesh_colors.hpp"

namespace crashreel {
namespace {

// A row for each technique, and in it draft, standard and best, with the largest crowd factor.
// Fills bear a coarser ground, which has few sharp outlines. Lines are draped on the true ground.
constexpr std::array<std::array<ErrorBounds, 3>, 3> bounds_table{{
    {{{2.0, 5.0, 4}, {0.6, 1.5, 4}, {0.15, 0.375, 4}}},  // raster
    {{{0.5, 1.0, 4}, {0.5, 1.0, 4}, {0.15, 0.25, 1}}},   // vector_fills
    {{{0.5, 0.0, 4}, {0.5, 0.0, 4}, {0.15, 0.0, 1}}},    // vector_lines
}};

// A photographed surface has no crisp outlines, so it bears as much as the ground does.
constexpr double photographed_factor = 2.5;

// Each level is judged by its own bounds, which it shares with the pieces that it meets.
const Mesh* level_of_piece(const Mesh& piece, const Transform& to_camera,
                           const Projector& projector, double pixels) {
  const Mesh* level = &piece;
  while (level->coarser && level->coarser_error * projector.largest_scale_in_view(
                                                      level->coarser->bounds, to_camera) <=
                               pixels) {
    level = level->coarser.get();
  }
  return level;
}

}  // namespace

ErrorBounds error_bounds(Technique technique, Quality quality, std::span<const Placed> moving) {
  ErrorBounds bounds =
      bounds_table.at(static_cast<std::size_t>(technique)).at(static_cast<std::size_t>(quality));
  const auto parts = std::ranges::count_if(
      moving, [](const Placed& placed) { return placed.vehicle >= 0 && placed.opacity == 1; });
  bounds.crowd_factor =
      std::clamp(std::sqrt(static_cast<double>(parts) / 80), 1.0, bounds.crowd_factor);
  return bounds;
}

const Mesh* level_in_view(const Mesh& mesh, const Transform& to_camera, const Projector& projector,
                          double pixels, double least_error) {
  if (!projector.may_see(mesh.bounds, to_camera)) return nullptr;
  if (is_photographed(mesh)) {
    return level_of_piece(mesh, to_camera, projector, photographed_factor * pixels);
  }
  const double error = pixels / projector.largest_scale(mesh.bounds, to_camera);
  return error < least_error ? &mesh : &mesh.within(error);
}

}  // namespace crashreel
