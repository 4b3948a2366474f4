#pragma once

// Laser scans in the line styles, where they are a faint picture under the lines.

#include "crashreel/renderer/clouds/ground_photo.hpp"
#include "crashreel/renderer/lines/stage.hpp"
#include "crashreel/renderer/lines/visible_lines.hpp"

namespace crashreel::lines {

/// It fills the view, and is white where there is no scan or something hides it.
Bitmap faint_scans(const Stage& stage, const clouds::GroundPhoto& photo);

/// Takes from `visible` what lies behind splats, to the nearest pixel.
void remove_behind_splats(SegmentRanges& visible, const Segment3& segment,
                          const clouds::SplatLayer& splats, const Projector& projector);

}  // namespace crashreel::lines
