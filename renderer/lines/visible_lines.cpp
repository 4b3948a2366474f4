#include "crashreel/renderer/lines/visible_lines.hpp"

#include <algorithm>

namespace crashreel::lines {
namespace {

// Facets overlap by this many pixels, so that no line shows through the joint of two.
constexpr double facet_overlap = 1e-6;

}  // namespace

void remove_stretch(SegmentRanges& visible, const SegmentRange& hidden) {
  auto first = std::ranges::upper_bound(visible, hidden.start, {}, &SegmentRange::end);
  const auto last =
      std::ranges::lower_bound(first, visible.end(), hidden.end, {}, &SegmentRange::start);
  if (first == last) return;
  const SegmentRange before{first->start, hidden.start};
  const SegmentRange after{hidden.end, std::prev(last)->end};
  first = visible.erase(first, last);
  if (!after.empty()) first = visible.insert(first, after);
  if (!before.empty()) visible.insert(first, before);
}

void remove_hidden(SegmentRanges& visible, const Segment3& segment, double slack, float opacity,
                   const Facets& facets, const Projector& projector) {
  const auto hide_behind = [&](std::uint32_t facet) {
    SegmentRange hidden;
    const auto keep = [&](const HalfSpace& half) {
      hidden.keep(inside_by(half, segment.from), inside_by(half, segment.to));
      return !hidden.empty();
    };
    const auto edge = [&](std::size_t from, std::size_t to) {
      return within_edge(facets.corner(facet, from), facets.corner(facet, to), facet_overlap);
    };
    if (keep(behind(projector, facets.list[facet].plane, slack)) && keep(edge(0, 1)) &&
        keep(edge(1, 2)) && keep(edge(2, 0)) && facets.body_of(facet).opacity >= opacity) {
      remove_stretch(visible, hidden);
    }
  };
  constexpr double rounding = 0.004;
  const Vec2 from = in_plan(segment.from);
  const Vec2 to = in_plan(segment.to);
  const bool is_long = (to - from).cwiseAbs().minCoeff() > 8;
  const auto may_hide = [&](const Extent& box) {
    return !visible.empty() && (!is_long || box.near_line(from, to, rounding));
  };
  const Vec3 margin(rounding, rounding, 0);
  const Extent reach = extent_of(std::array<Vec3, 2>{segment.from.cwiseMin(segment.to) - margin,
                                                     segment.from.cwiseMax(segment.to) + margin});
  facets.tree.search(reach.and_nearer(), may_hide, hide_behind);
}

}  // namespace crashreel::lines
