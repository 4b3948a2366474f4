#include "crashreel/renderer/lines/visible_faces.hpp"

#include <algorithm>
#include <iterator>
#include <optional>
#include <utility>

#include "crashreel/renderer/lines/gathered.hpp"

namespace crashreel::lines {
namespace {

// What a facet hides: the screen points that are within all four half-spaces.
struct Occluder {
  std::array<HalfSpace, 4> halves;
  Extent box;
  float area = 0;
};

using OccluderList = boost::container::small_vector<const Occluder*, 16>;

// In square pixels.
constexpr double negligible_area = 1e-6;

bool reaches_into(const Piece& piece, const HalfSpace& half) {
  // With no branch for each corner, since none could be predicted.
  double deepest = 0;
  for (const Vec3& corner : piece) deepest = std::max(deepest, inside_by(half, corner));
  return deepest > 0;
}

bool may_overlap(const Piece& piece, const Extent& box, const Occluder& occluder) {
  return box.meets_in_plan(occluder.box) &&
         std::ranges::all_of(occluder.halves,
                             [&](const HalfSpace& half) { return reaches_into(piece, half); });
}

// An occluder over the piece's middle is likely to take much of it, the more so if it is large.
// Failing that, or among many, the middle one halves the work, since they come in spatial order.
OccluderList::iterator most_promising(OccluderList& occluders, const Piece& piece) {
  const Vec3 middle = middle_of(piece);
  auto best = occluders.begin() + static_cast<std::ptrdiff_t>(occluders.size() / 2);
  constexpr std::size_t most_compared = 64;
  if (occluders.size() > most_compared) return best;
  float largest = 0;
  for (auto occluder = occluders.begin(); occluder != occluders.end(); ++occluder) {
    const auto holds_middle = [&](const HalfSpace& half) { return inside_by(half, middle) > 0; };
    if ((*occluder)->area > largest && std::ranges::all_of((*occluder)->halves, holds_middle)) {
      largest = (*occluder)->area;
      best = occluder;
    }
  }
  return best;
}

// Each occluder that overlaps it splits the piece, and the parts go on with only the occluders that
// may touch them. It stops when `left` holds `enough`.
void add_unhidden(std::vector<Piece>& left, const Piece& piece, OccluderList& occluders,
                  std::size_t enough) {
  while (!occluders.empty()) {
    const auto chosen = most_promising(occluders, piece);
    const Occluder& occluder = **chosen;
    occluders.erase(chosen);
    std::array<Piece, 4> parts;
    Piece within = piece;
    for (std::size_t i = 0; i < 4; ++i) {
      if (!reaches_into(within, -occluder.halves[i])) continue;
      parts[i] = cut_off(within, occluder.halves[i]);
    }
    if (picture_area(within) < negligible_area / 2) continue;
    for (const Piece& part : parts) {
      if (part.empty() || picture_area(part) < negligible_area || left.size() >= enough) continue;
      const Extent box = extent_of(part);
      OccluderList touching;
      std::ranges::copy_if(occluders, std::back_inserter(touching),
                           [&](const Occluder* other) { return may_overlap(part, box, *other); });
      add_unhidden(left, part, touching, enough);
    }
    return;
  }
  left.push_back(piece);
}

bool holds(const Occluder& occluder, const Piece& piece) {
  return std::ranges::none_of(occluder.halves,
                              [&](const HalfSpace& half) { return reaches_into(piece, -half); });
}

// Nothing if the facet hides none of the piece.
std::optional<Occluder> occluder_of(const Piece& piece, const Facets& facets, std::uint32_t facet,
                                    const Projector& projector) {
  Occluder occluder;
  occluder.halves[3] = behind(projector, facets.list[facet].plane, 1e-6);
  if (!reaches_into(piece, occluder.halves[3])) return std::nullopt;
  for (std::size_t i = 0; i < 3; ++i) {
    const Vec3& from = facets.corner(facet, i);
    const Vec3& to = facets.corner(facet, (i + 1) % 3);
    // A neighbour only touches, however the rounding falls.
    if (!reaches_into(piece, within_edge(from, to, -1e-6))) return std::nullopt;
    occluder.halves[i] = within_edge(from, to, 0);
  }
  occluder.box = facets.extent(facet);
  occluder.area = static_cast<float>(inside_by(occluder.halves[0], facets.corner(facet, 2)));
  return occluder;
}

}  // namespace

std::vector<Piece> unhidden(const Piece& piece, std::initializer_list<OccluderSet> occluder_sets,
                            const Projector& projector, std::size_t enough) {
  boost::container::small_vector<Occluder, 32> occluders;
  const Extent reach = extent_of(piece).and_nearer();
  const auto left_in_sight = [&](std::size_t most) {
    OccluderList all;
    for (const Occluder& occluder : occluders) all.push_back(&occluder);
    std::vector<Piece> left;
    add_unhidden(left, piece, all, most);
    return left;
  };
  // Deep in a wood, the first few occluders hide a piece between them, and the rest are not needed.
  std::size_t next_trial = 12;
  for (const OccluderSet& occluder_set : occluder_sets) {
    const auto hides_all = [&](std::uint32_t facet) {
      if (occluder_set.wanted && !occluder_set.wanted(occluder_set.facets.list[facet].body))
        return false;
      const auto occluder = occluder_of(piece, occluder_set.facets, facet, projector);
      if (!occluder) return false;
      occluders.push_back(*occluder);
      if (holds(*occluder, piece)) return true;
      if (occluders.size() < next_trial) return false;
      next_trial *= 2;
      return left_in_sight(1).empty();
    };
    if (occluder_set.facets.tree.any(reach, hides_all)) return {};
  }
  return left_in_sight(enough);
}

Vec3 FaceFragment::shares(const Vec3& camera) const {
  const auto [a, b, c] = body->corners(face);
  const Vec3 areas((b - camera).cross(c - camera).norm(), (c - camera).cross(a - camera).norm(),
                   (a - camera).cross(b - camera).norm());
  return areas / areas.sum();
}

std::vector<FaceFragment> fragments_of(
    const Facets& facets,
    const std::function<std::vector<Piece>(std::uint32_t, const Piece&)>& visible_of) {
  return gathered<FaceFragment>(facets.list.size(), [&](std::size_t index,
                                                        std::vector<FaceFragment>& fragments) {
    const auto facet = static_cast<std::uint32_t>(index);
    const Piece whole{facets.corner(facet, 0), facets.corner(facet, 1), facets.corner(facet, 2)};
    for (Piece& piece : visible_of(facet, whole)) {
      fragments.push_back({std::move(piece), &facets.body_of(facet), facets.list[facet].face});
    }
  });
}

}  // namespace crashreel::lines
