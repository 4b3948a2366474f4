#include "crashreel/renderer/lines/faint_scans.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <cmath>
#include <limits>

namespace crashreel::lines {
namespace {

// A line this near behind a scanned surface lies on it.
constexpr double scan_slack = 0.08;

struct NearestFacet {
  const Facet* facet = nullptr;
  double inverse_depth = -std::numeric_limits<double>::infinity();
  bool ground = false;
};

void scan_facets(const Facets& facets, bool ground, int y, std::vector<NearestFacet>& row) {
  const double middle = y + 0.5;
  const auto width = static_cast<double>(row.size());
  const auto scan = [&](std::uint32_t index) {
    if (facets.body_of(index).opacity < 1) return;
    SegmentRange inside;
    for (std::size_t i = 0; i < 3; ++i) {
      const HalfSpace edge =
          within_edge(facets.corner(index, i), facets.corner(index, (i + 1) % 3), 1e-6);
      inside.keep(inside_by(edge, {0, middle, 0}), inside_by(edge, {width, middle, 0}));
    }
    if (inside.empty()) return;
    const DepthPlane& plane = facets.list[index].plane;
    const auto end = static_cast<std::size_t>(std::lround(inside.end * width));
    for (auto x = static_cast<std::size_t>(std::lround(inside.start * width)); x < end; ++x) {
      const double inverse_depth =
          plane.at_origin + plane.across * (static_cast<double>(x) + 0.5) + plane.down * middle;
      if (inverse_depth > row[x].inverse_depth)
        row[x] = {&facets.list[index], inverse_depth, ground};
    }
  };
  const Extent line =
      extent_of(std::array{Vec3(0, middle, -Extent::far), Vec3(width, middle, Extent::far)});
  facets.tree.search(
      line, [](const Extent&) { return true; }, scan);
}

Eigen::Array4f parts_of(Pixel pixel) {
  return Eigen::Array4f(static_cast<float>(pixel & 255U), static_cast<float>(pixel >> 8U & 255U),
                        static_cast<float>(pixel >> 16U & 255U), static_cast<float>(pixel >> 24U));
}

// Premultiplied. The taps lie down the pixel, which is its longer side on the ground.
Eigen::Array4f photo_in_pixel(const clouds::GroundPhoto& photo, const Projector& projector,
                              const Vec3& screen, const DepthPlane& plane) {
  const auto place_at = [&](double down) {
    const double inverse_depth = screen.z() + plane.down * down;
    const Vec3 camera = projector.from_screen(
        {screen.x(), screen.y() + down,
         projector.orthographic ? inverse_depth : std::max(inverse_depth, 1 / horizon_distance)});
    return in_plan(projector.eye + projector.rotation.transpose() * camera);
  };
  const Vec2 top = place_at(-0.5);
  const Vec2 span = place_at(0.5) - top;
  if (!photo.bounds().contains(top)) return Eigen::Array4f::Zero();
  const double width = 1 / projector.pixels_per_metre(projector.inverse_depth(screen.z()));
  const double length = span.norm();
  const double finest = std::max(width, 2 * clouds::PhotoPage::texel_size(0));
  const int taps = static_cast<int>(std::min(length / finest, 3.0)) + 1;
  Eigen::Array4f sum = Eigen::Array4f::Zero();
  for (int tap = 0; tap < taps; ++tap)
    sum +=
        parts_of(photo.color_at(top + span * ((tap + 0.5) / taps), std::max(width, length / taps)));
  return sum / static_cast<float>(taps);
}

// Even white is a little darker than the paper, so that a white wall shows.
Pixel faded(const Eigen::Array4f& premultiplied) {
  const Eigen::Array4i levels =
      (255.5F + 0.36F * premultiplied - 0.41F * premultiplied[3]).cast<int>().min(255);
  return 0xff000000U | static_cast<Pixel>(levels[2] << 16 | levels[1] << 8 | levels[0]);
}

}  // namespace

Bitmap faint_scans(const Stage& stage, const clouds::GroundPhoto& photo) {
  const Size size = stage.view.size;
  const auto image = std::make_shared<Image>(size);
  tbb::parallel_for(0, size.height, [&](int y) {
    std::vector<NearestFacet> row(static_cast<std::size_t>(size.width));
    scan_facets(stage.ground_facets, true, y, row);
    if (stage.treatment.style != Style::wireframe) scan_facets(stage.body_facets, false, y, row);
    for (int x = 0; x < size.width; ++x) {
      const NearestFacet& nearest = row[static_cast<std::size_t>(x)];
      const auto splat = stage.splats ? stage.splats->at(x, y) : clouds::SplatLayer::Shown{};
      const float cover = splat.inverse_depth > nearest.inverse_depth
                              ? static_cast<float>(splat.color >> 24U) / 255
                              : 0;
      Eigen::Array4f color = parts_of(splat.color | 0xff000000U) * cover;
      if (nearest.ground && cover < 1) {
        color += (1 - cover) * photo_in_pixel(photo, stage.projector,
                                              {x + 0.5, y + 0.5, nearest.inverse_depth},
                                              nearest.facet->plane);
      }
      image->canvas().row(y)[x] = faded(color);
    }
  });
  return {image, Box2(Vec2::Zero(), Vec2(size.width, size.height))};
}

void remove_behind_splats(SegmentRanges& visible, const Segment3& segment,
                          const clouds::SplatLayer& splats, const Projector& projector) {
  const int steps = static_cast<int>(in_plan(segment.to - segment.from).norm()) + 1;
  const auto hidden_at = [&](int step) {
    const Vec3 at = segment.at((step + 0.5) / steps);
    const auto splat = splats.at(std::clamp(static_cast<int>(at.x()), 0, splats.size.width - 1),
                                 std::clamp(static_cast<int>(at.y()), 0, splats.size.height - 1));
    return splat.color >> 24U >= 128 && projector.inverse_depth(splat.inverse_depth) + scan_slack <
                                            projector.inverse_depth(at.z());
  };
  for (int step = 0; step < steps && !visible.empty(); ++step) {
    const int first = step;
    while (step < steps && hidden_at(step)) ++step;
    if (step > first) remove_stretch(visible, {1.0 * first / steps, 1.0 * step / steps});
  }
}

}  // namespace crashreel::lines
