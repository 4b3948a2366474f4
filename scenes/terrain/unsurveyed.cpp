#include "crashreel/scenes/terrain/unsurveyed.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/scenes/geometry/simplify.hpp"
#include "crashreel/scenes/terrain/facets.hpp"

namespace crashreel {
namespace {

// Closed, with the survey on their left.
std::vector<Ring> survey_outlines(const Ground& terrain) {
  const Tin& tin = terrain.surface();
  std::vector<Ring> outlines;
  for (const RimLoop& loop : rim_loops(tin, terrain.surveyed_triangles())) {
    Ring& ring = outlines.emplace_back(Ring{in_plan(tin.points[start_of(tin, loop.front())])});
    for (const TinEdge edge : loop) ring.push_back(in_plan(tin.points[end_of(tin, edge)]));
  }
  return outlines;
}

// A scan's rim may have millions of edges, and a distant tile would have to look at them all.
std::vector<Ring> within_budget(std::vector<Ring> outlines) {
  constexpr std::size_t most_corners = 4000;
  for (double tolerance = 0.02;; tolerance *= 2) {
    std::size_t corners = 0;
    for (Ring& ring : outlines) {
      Ring kept;
      for (const std::size_t i : simplified(ring, tolerance)) kept.push_back(ring[i]);
      ring = std::move(kept);
      corners += ring.size();
    }
    std::erase_if(outlines, [](const Ring& ring) { return ring.size() < 4; });
    if (corners <= most_corners || tolerance > 1000) return outlines;
  }
}

}  // namespace

std::vector<Decal> wash_beyond_survey(const Ground& terrain, Color ground_color) {
  if (terrain.surveyed_triangles() == 0) return {};
  const bool pale = ground_color.red + ground_color.green + ground_color.blue > 1.7F;
  const Decal wash{.color = pale ? rgb(0x5e6062) : rgb(0xc2c1b8), .opacity = 0.45F};
  const Vec2 reach = Vec2::Constant(4 * horizon_distance);
  const Vec2 low = in_plan(terrain.bounds().min()) - reach;
  const Vec2 high = in_plan(terrain.bounds().max()) + reach;
  std::vector<Decal> decals{wash};
  decals[0].polygon.outline = {low, {high.x(), low.y()}, high, {low.x(), high.y()}};
  for (Ring& ring : within_budget(survey_outlines(terrain))) {
    ring.pop_back();
    std::ranges::reverse(ring);
    if (signed_area(ring) < 0) {
      decals[0].polygon.holes.push_back(std::move(ring));
    } else {
      decals.emplace_back(wash).polygon.outline = std::move(ring);
    }
  }
  return decals;
}

}  // namespace crashreel
