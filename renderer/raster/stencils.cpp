#include "crashreel/renderer/raster/stencils.hpp"

#include <algorithm>
#include <iterator>
#include <ranges>
#include <utility>

#include "crashreel/renderer/paint_order.hpp"
#include "crashreel/renderer/projection/clipping.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"

namespace crashreel::raster {
namespace {

struct RingPiece {
  Ring ring;
  Box2 bounds;
  std::uint32_t stencil = 0;
};

Box3 flat(const Box2& box) { return {at_height(box.min(), 0), at_height(box.max(), 0)}; }

Box2 bounds_of(const Ring& ring) {
  Box2 bounds;
  for (const Vec2& point : ring) bounds.extend(point);
  return bounds;
}

// A concave ring leaves doubled edges along the cut. They enclose nothing, so they do no harm.
void keep_side(const Ring& ring, int axis, double cut, double side, Ring& kept) {
  clip_polygon(ring, kept, [&](const Vec2& point) { return side * (point[axis] - cut); });
}

void cut_small(Ring ring, std::uint32_t stencil, int cuts_left, std::vector<RingPiece>& pieces) {
  constexpr std::size_t few_corners = 12;
  if (ring.size() < 3) return;
  const Box2 bounds = bounds_of(ring);
  if (ring.size() <= few_corners || cuts_left == 0 || bounds.sizes().maxCoeff() < 0.25) {
    pieces.push_back({std::move(ring), bounds, stencil});
    return;
  }
  const int axis = bounds.sizes().x() > bounds.sizes().y() ? 0 : 1;
  const double cut = bounds.center()[axis];
  for (const double side : {-1.0, 1.0}) {
    Ring half;
    keep_side(ring, axis, cut, side, half);
    // Exactly on the cut, so that the two halves' edges there are known to cancel.
    for (Vec2& point : half) {
      if (std::abs(point[axis] - cut) < 1e-8) point[axis] = cut;
    }
    cut_small(std::move(half), stencil, cuts_left - 1, pieces);
  }
}

// Whether the box has any part between two lines through the origin, given by their inward normals.
bool meets_fan(const Vec2& middle, const Vec2& half, const Eigen::Matrix2d& normals) {
  return (normals * middle + normals.cwiseAbs() * half).minCoeff() >= 0;
}

// Without a branch, since which boxes meet cannot be predicted.
bool meet(const Box2& a, const Box2& b) {
  const Vec2 gap = (a.min() - b.max()).cwiseMax(b.min() - a.max());
  return std::max(gap.x(), gap.y()) <= 0;
}

Float2 to_floats(const Vec2& point) {
  return {static_cast<float>(point.x()), static_cast<float>(point.y())};
}

// A footprint, on axes that make it the square |x|, |y| ≤ 1.
struct FootprintSquare {
  Vec2 eye;
  Vec2 along;
  Vec2 across;
  Vec2 centre;  // On the footprint's own axes.
  Vec2 half;
  Vec2 middle;  // On the site's.
  Eigen::Matrix2d to_square;
  Eigen::Matrix2d fan = Eigen::Matrix2d::Zero();
  std::optional<Float2> fan_slopes;

  FootprintSquare(const Footprint& footprint, const Vec2& from)
      : eye(from),
        along(footprint.heading[0], footprint.heading[1]),
        across(-along.y(), along.x()),
        fan_slopes(footprint.fan) {
    const Vec2 low(footprint.low[0], footprint.low[1]);
    const Vec2 high(footprint.high[0], footprint.high[1]);
    centre = (low + high) / 2;
    half = (high - low).array() / 2 + 1e-6;
    middle = eye + along * centre.x() + across * centre.y();
    to_square << along.transpose() / half.x(), across.transpose() / half.y();
    if (footprint.fan) {
      fan << (across - (*footprint.fan)[0] * along).transpose(),
          ((*footprint.fan)[1] * along - across).transpose();
    }
  }

  [[nodiscard]] Box2 bounds() const {
    const Vec2 reach = along.cwiseAbs() * half.x() + across.cwiseAbs() * half.y();
    return {middle - reach, middle + reach};
  }

  [[nodiscard]] bool may_meet(const Box2& box) const {
    const Vec2 reach = box.sizes() / 2;
    const Vec2 gap =
        (to_square * (box.center() - middle)).cwiseAbs() - to_square.cwiseAbs() * reach;
    return gap.maxCoeff() <= 1 && meets_fan(box.center() - eye, reach, fan);
  }
};

// Adds what lies left of an edge to the last coat. Opposite edges, as along a cut, cancel.
void add_half_plane(Coats& found, const Vec2& from, const Vec2& to, const Vec2& eye) {
  const Vec2 normal = (to - from).unitOrthogonal();
  const auto offset = static_cast<float>(normal.dot(from - eye));
  Coat& coat = found.coats.back();
  const auto own = std::span(found.half_planes).subspan(coat.first_half_plane);
  const auto opposite = std::ranges::find(own, HalfPlane{to_floats(Vec2(-normal)), -offset});
  if (opposite == own.end()) {
    found.half_planes.push_back({to_floats(normal), offset});
  } else {
    *opposite = own.back();
    found.half_planes.pop_back();
    ++coat.winding;
  }
  coat.end_half_plane = found.half_planes.size();
}

// Adds a ring that has no corner in the square to the last coat: how often it winds round the
// square's middle, and a half plane for each edge that crosses.
void add_passing_ring(Coats& found, const Ring& ring, const Ring& in_square, const Vec2& eye) {
  int winding = 0;
  for (std::size_t i = 0, before = ring.size() - 1; i < ring.size(); before = i++) {
    const Vec2& from = in_square[before];
    const Vec2& to = in_square[i];
    const double side = cross(from, to);
    if (from.y() <= 0 && to.y() > 0 && side > 0) ++winding;
    if (from.y() > 0 && to.y() <= 0 && side < 0) --winding;
    const Vec2 run = to - from;
    const bool beside = from.cwiseMin(to).maxCoeff() > 1 || from.cwiseMax(to).minCoeff() < -1;
    if (beside || std::abs(side) > run.cwiseAbs().sum()) continue;
    // As in the count above, a middle that is on the edge lies a hair toward +x, and then +y.
    if (side > 0 || (side == 0 && (run.y() < 0 || (run.y() == 0 && run.x() > 0)))) --winding;
    add_half_plane(found, ring[before], ring[i], eye);
  }
  found.coats.back().winding += winding;
}

// Clips the ring to the square, and adds it to the last coat.
void add_cut_ring(Coats& found, Ring& ring, Ring& spare, const FootprintSquare& square) {
  const Box2 whole = bounds_of(ring);
  for (const int axis : {0, 1}) {
    if (whole.min()[axis] < -1) {
      keep_side(ring, axis, -1, 1, spare);
      ring.swap(spare);
    }
    if (whole.max()[axis] > 1) {
      keep_side(ring, axis, 1, -1, spare);
      ring.swap(spare);
    }
  }
  // A long line that crosses a thin fan then has a small box, which few pixels need look into.
  if (const std::optional<Float2>& slopes = square.fan_slopes) {
    const double margin = ((*slopes)[1] - (*slopes)[0]) / 8;
    for (const auto& [side, slope] :
         {std::pair(1.0, (*slopes)[0] - margin), {-1.0, (*slopes)[1] + margin}}) {
      clip_polygon(ring, spare, [&, side = side, slope = slope](const Vec2& point) {
        const Vec2 own = square.centre + square.half.cwiseProduct(point);
        return side * (own.y() - slope * own.x());
      });
      ring.swap(spare);
    }
  }
  if (ring.size() < 3) return;
  for (Vec2& point : ring) {
    point = square.centre + square.half.cwiseProduct(point);
    found.points.push_back(to_floats(Vec2(square.along * point.x() + square.across * point.y())));
  }
  const Box2 bounds = bounds_of(ring);
  found.rings.push_back({found.points.size() - ring.size(), found.points.size(),
                         to_floats(bounds.min()), to_floats(bounds.max())});
  ++found.coats.back().end_ring;
}

void drop_last_coat_if_bare(std::vector<Coat>& coats) {
  if (!coats.empty() && coats.back().is_uniform() && coats.back().winding <= 0) coats.pop_back();
}

}  // namespace

struct Stencils::Index {
  Box2 bounds;
  std::vector<Coat> paints;
  std::vector<RingPiece> pieces;  // In the order of painting.
  BoxTree tree;
};

std::vector<Stencil> stencils_of(std::span<const Decal> decals) {
  std::vector<Stencil> stencils;
  for (const Decal* decal : in_painting_order(decals)) {
    // Decals of one colour form one coat, so that no seam shows where two decals meet.
    if (stencils.empty() || stencils.back().color != decal->color ||
        stencils.back().opacity != decal->opacity || stencils.back().surface != decal->surface) {
      stencils.push_back({{}, decal->color, decal->opacity, decal->surface});
    }
    std::vector<Ring>& rings = stencils.back().rings;
    rings.push_back(decal->polygon.outline);
    rings.insert(rings.end(), decal->polygon.holes.begin(), decal->polygon.holes.end());
  }
  return stencils;
}

std::vector<Stencil> stencils_of(const Site& site) {
  std::vector<Stencil> stencils = stencils_of(site.pad);
  std::ranges::move(stencils_of(site.decals), std::back_inserter(stencils));
  return stencils;
}

Stencils::Stencils(const std::vector<Stencil>& stencils) {
  auto index = std::make_shared<Index>();
  for (const Stencil& stencil : stencils) {
    for (const Ring& ring : stencil.rings) {
      cut_small(ring, static_cast<std::uint32_t>(index->paints.size()), 24, index->pieces);
    }
    index->paints.push_back({stencil.color, stencil.opacity, stencil.surface});
  }
  std::vector<Box3> boxes;
  for (const RingPiece& piece : index->pieces) {
    boxes.push_back(flat(piece.bounds));
    index->bounds.extend(piece.bounds);
  }
  index->tree = BoxTree(boxes);
  index_ = std::move(index);
}

std::span<const std::uint32_t> StencilCursor::pieces_meeting(const Box2& box) {
  const Vec2 step = box.center() - std::exchange(last_middle_, box.center());
  const double size = box.sizes().maxCoeff();
  if (!searched_.contains(box) || searched_.sizes().maxCoeff() > 30 * size) {
    // The next tiles most likely lie farther along the same way.
    searched_ = Box2(box.min().array() - size / 8, box.max().array() + size / 8);
    if (step.norm() < size) searched_.extend(searched_.translated(12 * step));
    nearby_ = index_.tree.meeting(flat(searched_));
    met_.resize(nearby_.size());
  }
  std::size_t count = 0;
  for (const std::uint32_t piece : nearby_) {
    met_[count] = piece;
    count += static_cast<std::size_t>(meet(index_.pieces[piece].bounds, box));
  }
  return std::span(met_).first(count);
}

void StencilCursor::find_coats(const Footprint& footprint) {
  found_.coats.clear();
  found_.half_planes.clear();
  found_.rings.clear();
  found_.points.clear();
  if (index_.pieces.empty() || footprint.low[0] > footprint.high[0]) return;
  const FootprintSquare square(footprint, eye_);
  const Box2 box = square.bounds().intersection(index_.bounds);
  if (box.isEmpty()) return;

  // From the top down, as far as a coat that hides the rest.
  Ring& ring = ring_;
  std::uint32_t last_stencil = no_face;
  for (const std::uint32_t index : std::views::reverse(pieces_meeting(box))) {
    const RingPiece& piece = index_.pieces[index];
    if (!square.may_meet(piece.bounds)) continue;
    if (std::exchange(last_stencil, piece.stencil) != piece.stencil) {
      drop_last_coat_if_bare(found_.coats);
      if (!found_.coats.empty() && found_.coats.back().covers_all()) break;
      Coat& coat = found_.coats.emplace_back(index_.paints[piece.stencil]);
      coat.first_half_plane = coat.end_half_plane = found_.half_planes.size();
      coat.first_ring = coat.end_ring = found_.rings.size();
    }
    ring.resize(piece.ring.size());
    double nearest_corner = 2;
    for (std::size_t i = 0; i < ring.size(); ++i) {
      ring[i] = square.to_square * (piece.ring[i] - square.middle);
      nearest_corner = std::min(nearest_corner, ring[i].cwiseAbs().maxCoeff());
    }
    if (nearest_corner > 1) {
      add_passing_ring(found_, piece.ring, ring, eye_);
    } else {
      add_cut_ring(found_, ring, spare_, square);
    }
  }
  drop_last_coat_if_bare(found_.coats);
  std::ranges::reverse(found_.coats);
}

const Coats& coats_within(StencilCursor& cursor, const Footprint& footprint) {
  cursor.find_coats(footprint);
  return cursor.found_;
}

}  // namespace crashreel::raster
