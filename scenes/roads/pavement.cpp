#include "crashreel/scenes/roads/pavement.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <cmath>
#include <functional>
#include <iterator>

#include "crashreel/scenes/geometry/offsets.hpp"
#include "crashreel/scenes/geometry/simplify.hpp"
#include "crashreel/scenes/roads/surface_colors.hpp"
#include "crashreel/scenes/roadside/plan_paths.hpp"

namespace crashreel {
namespace {

constexpr double curb_width = 0.16;
constexpr double largest_junction_gap = 120;  // Square metres.

// Neighbouring lanes of one kind, or an area.
struct PavedPiece {
  const RoadCell* like = nullptr;
  Ring outline{};
  Region region{};
};

Ring thinned(const Ring& ring) {
  Ring kept;
  for (const std::size_t i : simplified(ring, 0.002)) kept.push_back(ring[i]);
  return kept;
}

bool continues_across(const RoadCell& left, const RoadCell& right) {
  return left.paving == right.paving && left.color == right.color && left.raised == right.raised &&
         left.corners[1] == right.corners[0] && left.corners[2] == right.corners[3];
}

void add_lane_pieces(std::vector<PavedPiece>& pieces, std::span<const RoadCell> left,
                     std::span<const RoadCell> right, bool decks) {
  for (std::size_t first = 0, end = 0; first < left.size(); first = end) {
    while (end < left.size() && left[end].deck == left[first].deck) ++end;
    if (left[first].deck != decks) continue;
    Ring outline{in_plan(right[first].corners[1])};
    for (std::size_t i = first; i < end; ++i) outline.push_back(in_plan(right[i].corners[2]));
    for (std::size_t i = end; i-- > first;) outline.push_back(in_plan(left[i].corners[3]));
    outline.push_back(in_plan(left[first].corners[0]));
    pieces.push_back({&left[first], std::move(outline)});
  }
}

std::vector<PavedPiece> pieces_of(const RoadCells& roads, bool decks) {
  std::vector<PavedPiece> pieces;
  const std::vector<CellRun>& runs = roads.runs;
  for (std::size_t first = 0, last = 0; first < runs.size(); first = ++last) {
    while (last + 1 < runs.size() && roads.abreast(runs[last], runs[last + 1]) &&
           std::ranges::equal(roads.of(runs[last]), roads.of(runs[last + 1]), continues_across)) {
      ++last;
    }
    const std::span<const RoadCell> cells = roads.of(runs[first]);
    if (runs[first].outline.empty()) {
      add_lane_pieces(pieces, cells, roads.of(runs[last]), decks);
    } else if (cells.front().deck == decks) {
      pieces.push_back({&cells.front(), runs[first].outline});
    }
  }
  tbb::parallel_for(std::size_t{0}, pieces.size(), [&](std::size_t i) {
    pieces[i].region = grown_outline(thinned(pieces[i].outline), lane_overlap);
  });
  return pieces;
}

template <class Wanted>
Region union_where(std::span<const PavedPiece> pieces, Wanted wanted) {
  Region all;
  for (const PavedPiece& piece : pieces) {
    if (wanted(*piece.like)) all.insert(all.end(), piece.region.begin(), piece.region.end());
  }
  return united(all);
}

// A crack between roads, or a gap that a junction's lanes enclose and that is no island.
bool is_gap(const Ring& hole, const RoadSurface& surface) {
  const double area = -signed_area(hole);
  if (area > largest_junction_gap) return false;
  double perimeter = (hole.front() - hole.back()).norm();
  for (std::size_t i = 1; i < hole.size(); ++i) perimeter += (hole[i] - hole[i - 1]).norm();
  if (area < 0.04 * perimeter) return true;
  double along_junction = 0;
  for (std::size_t i = 0; i < hole.size(); ++i) {
    const Vec2 side = hole[(i + 1) % hole.size()] - hole[i];
    bool in_junction = false;
    for (const CellPoint& point : surface.near(hole[i] + side / 2, 2 * lane_overlap)) {
      if (!point.cell->is_carriageway()) return false;
      in_junction |= point.cell->in_junction;
    }
    if (in_junction) along_junction += side.norm();
  }
  // A round hole is the middle of a roundabout.
  return along_junction > 0.7 * perimeter && 4 * pi * area < 0.9 * perimeter * perimeter;
}

Region without_gaps(Region region, const RoadSurface& surface) {
  bool filled = false;
  for (Polygon& polygon : region) {
    filled |= std::erase_if(polygon.holes, [&](const Ring& hole) { return is_gap(hole, surface); });
  }
  // A filled hole may have held another part.
  return filled ? united(region) : region;
}

Region joined(Region first, const Region& second) {
  if (second.empty()) return first;
  first.insert(first.end(), second.begin(), second.end());
  return united(first);
}

// A higher tier covers a lower one.
std::map<int, Region> tiers_of(std::span<const PavedPiece> pieces, const Pavement& pavement) {
  std::map<int, Region> tiers;
  for (const PavedPiece& piece : pieces) {
    if (piece.like->is_raised()) tiers.try_emplace(piece.like->tier());
  }
  Region rest = pavement.raised;
  for (auto tier = tiers.rbegin(); tier != tiers.rend(); ++tier) {
    if (std::next(tier) == tiers.rend()) {
      tier->second = std::move(rest);
      break;
    }
    const Region own =
        union_where(pieces, [&](const RoadCell& cell) { return cell.tier() == tier->first; });
    tier->second = shared_by(rest, own);
    rest = without(rest, own);
  }
  return tiers;
}

void paint_own_colors(std::vector<Decal>& decals, std::span<const PavedPiece> pieces, Paving lowest,
                      Paving highest) {
  const auto color_for = [](const RoadCell& cell) {
    const bool own = cell.paving == Paving::curb || cell.paving == Paving::cycle;
    return cell.color ? cell.color : own ? std::optional(paving_color(cell.paving)) : std::nullopt;
  };
  std::vector<Color> done;
  for (const PavedPiece& piece : pieces) {
    const std::optional<Color> color = color_for(*piece.like);
    if (!color || std::ranges::count(done, *color) > 0) continue;
    done.push_back(*color);
    const auto wanted = [&](const RoadCell& cell) {
      return color_for(cell) == color && cell.paving >= lowest && cell.paving <= highest;
    };
    const SurfaceKind paved =
        highest <= Paving::curb ? SurfaceKind::concrete : SurfaceKind::asphalt;
    add_paint(decals, union_where(pieces, wanted), *color,
              lowest == Paving::driving ? Layer::road : Layer::shoulder,
              *color == usual_color(SurfaceKind::gravel) ? SurfaceKind::gravel : paved);
  }
}

}  // namespace

Color paving_color(Paving paving) {
  // A shoulder is barely paler than a lane, or it would look like a patch where no line divides
  // them.
  constexpr std::array colors{rgb(0x7d9560), rgb(0x9d9b96), curb_color,
                              rgb(0x57595d), rgb(0x6e5c58), rgb(0x55575b)};
  return colors.at(static_cast<std::size_t>(paving));
}

void add_paint(std::vector<Decal>& decals, Region region, Color color, Layer layer,
               SurfaceKind surface) {
  for (Polygon& polygon : region) decals.push_back({std::move(polygon), color, layer, 1, surface});
}

Pavement pavement_of(const RoadCells& roads, bool decks) {
  const std::vector<PavedPiece> pieces = pieces_of(roads, decks);
  Pavement pavement;
  Region shoulders;
  Region footways;
  const auto driven = [](const RoadCell& cell) {
    return cell.paving == Paving::driving && !cell.is_raised();
  };
  tbb::parallel_invoke(
      [&] { pavement.driving = without_gaps(union_where(pieces, driven), roads.surface); },
      [&] {
        shoulders = union_where(
            pieces, [&](const RoadCell& cell) { return cell.is_carriageway() && !driven(cell); });
      },
      [&] { pavement.raised = union_where(pieces, std::mem_fn(&RoadCell::is_raised)); },
      [&] {
        pavement.flush = union_where(pieces, [](const RoadCell& cell) {
          return !cell.is_carriageway() && !cell.is_raised() && cell.shapes_ground();
        });
      });
  const auto is_footway = [](const RoadCell& cell) {
    return !cell.is_carriageway() && cell.paving != Paving::verge;
  };
  const bool all_raised = std::ranges::all_of(pieces, [&](const PavedPiece& piece) {
    return is_footway(*piece.like) == piece.like->is_raised();
  });
  tbb::parallel_invoke(
      [&] { footways = all_raised ? pavement.raised : union_where(pieces, is_footway); },
      [&] {
        pavement.carriageway = without_gaps(joined(pavement.driving, shoulders), roads.surface);
      });
  pavement.raised = without(pavement.raised, pavement.carriageway);
  pavement.tiers = tiers_of(pieces, pavement);

  std::vector<Decal>& decals = pavement.decals;
  add_paint(decals, std::move(footways), paving_color(Paving::sidewalk), Layer::shoulder,
            SurfaceKind::concrete);
  paint_own_colors(decals, pieces, Paving::verge, Paving::curb);
  if (!shoulders.empty()) {
    add_paint(decals, pavement.carriageway, paving_color(Paving::shoulder), Layer::shoulder,
              SurfaceKind::asphalt);
  }
  paint_own_colors(decals, pieces, Paving::shoulder, Paving::cycle);
  add_paint(decals, pavement.driving, paving_color(Paving::driving), Layer::road,
            SurfaceKind::asphalt);
  paint_own_colors(decals, pieces, Paving::driving, Paving::driving);
  return pavement;
}

std::vector<RimSegment> sides_of(const Region& region) {
  std::vector<RimSegment> sides;
  const auto add = [&](const Ring& ring) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      sides.push_back({at_height(ring[i], 0), at_height(ring[(i + 1) % ring.size()], 0)});
    }
  };
  for (const Polygon& polygon : region) {
    add(polygon.outline);
    std::ranges::for_each(polygon.holes, add);
  }
  return sides;
}

std::vector<Decal> curb_decals(const Region& carriageway, const Region& raised) {
  if (raised.empty()) return {};
  const RimTree edge(sides_of(carriageway));
  std::vector<std::vector<Vec2>> lines;
  for (const RimSegment& side : sides_of(raised)) {
    if (edge.nearest(in_plan(side.from + side.to) / 2).distance > lane_overlap) continue;
    if (lines.empty() || lines.back().back() != in_plan(side.from)) {
      lines.push_back({in_plan(side.from)});
    }
    lines.back().push_back(in_plan(side.to));
  }
  std::vector<Decal> decals;
  for (const std::vector<Vec2>& line : lines) {
    if (line.size() == 2 && (line[1] - line[0]).norm() < curb_width) continue;
    const Ring middle = mitred_line(thinned(line), (curb_width - lane_overlap) / 2);
    add_paint(decals, strip(middle, curb_width + lane_overlap, Corners::mitred), curb_color,
              Layer::road, SurfaceKind::concrete);
  }
  return decals;
}

}  // namespace crashreel
