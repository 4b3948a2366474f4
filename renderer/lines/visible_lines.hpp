#pragma once

#include "crashreel/renderer/lines/projected_facets.hpp"

namespace crashreel::lines {

using SegmentRanges = boost::container::small_vector<SegmentRange, 4>;

/// `visible` is in order.
void remove_stretch(SegmentRanges& visible, const SegmentRange& hidden);

/// Takes from `visible`, which is in order, the stretches of a segment of screen points that lie
/// more than `slack` metres behind a facet of at least this opacity. A facet hides up to and on its
/// edges.
void remove_hidden(SegmentRanges& visible, const Segment3& segment, double slack, float opacity,
                   const Facets& facets, const Projector& projector);

}  // namespace crashreel::lines
