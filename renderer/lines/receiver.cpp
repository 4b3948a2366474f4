#include "crashreel/renderer/lines/receiver.hpp"

#include <algorithm>
#include <cmath>
#include <utility>

#include "crashreel/renderer/lines/coverage.hpp"

namespace crashreel::lines {
namespace {

// The sides of rings, in any order.
using Region = std::vector<std::array<Vec2, 2>>;

// What lies to the left of a line. The places where sides leave and come back are paired in their
// order along the line, so a concave ring gets no bridge of zero width, which viewers would show.
void keep_left(Region& region, const Vec2& through, const Vec2& heading) {
  boost::container::small_vector<Vec2, 8> exits;
  boost::container::small_vector<Vec2, 8> entries;
  std::size_t kept = 0;
  for (auto [from, to] : region) {
    const double before = cross(heading, from - through);
    const double after = cross(heading, to - through);
    if (before < 0 && after < 0) continue;
    if (before < 0 || after < 0) {
      const Vec2 cut = from + (to - from) * (before / (before - after));
      (before < 0 ? from : to) = cut;
      (before < 0 ? entries : exits).push_back(cut);
    }
    region[kept++] = {from, to};
  }
  region.resize(kept);
  const auto along = [&](const Vec2& cut) { return heading.dot(cut); };
  std::ranges::sort(exits, {}, along);
  std::ranges::sort(entries, {}, along);
  for (std::size_t i = 0; i < exits.size(); ++i) region.push_back({exits[i], entries[i]});
}

Region within_box(Region region, const Extent& box) {
  const Vec2 low(box.low[0], box.low[1]);
  const Vec2 high(box.high[0], box.high[1]);
  const Vec2 rounding = Vec2::Constant(1e-3) + 1e-6 * low.cwiseAbs().cwiseMax(high.cwiseAbs());
  keep_left(region, low - rounding, {1, 0});
  keep_left(region, high + rounding, {-1, 0});
  keep_left(region, high + rounding, {0, 1});
  keep_left(region, low - rounding, {0, -1});
  return region;
}

}  // namespace

Receiver::Receiver(std::span<const FaceFragment> fragments, const Projector& projector,
                   const Vec3& direction, double level)
    : fragments_(fragments),
      projector_(projector),
      direction_(direction / direction.z()),
      level_(level - projector.eye.z()) {
  std::vector<Extent> boxes(fragments.size());
  for (std::size_t i = 0; i < fragments.size(); ++i) {
    for (const Vec3& screen_point : fragments[i].piece)
      boxes[i].extend(at_height(source_of(screen_point), 0));
  }
  tree_ = ExtentTree(boxes);
}

Vec2 Receiver::source_of(const Vec3& screen_point) const {
  const Vec3 place = projector_.rotation.transpose() * projector_.from_screen(screen_point);
  return in_plan(place + direction_ * (level_ - place.z()));
}

void Receiver::receive(std::span<const Ring> rings,
                       const std::function<void(std::size_t, std::span<const Link>)>& visit) const {
  Region whole;
  Extent reach;
  const Vec2 eye = in_plan(projector_.eye);
  for (const Ring& ring : rings) {
    for (std::size_t i = 0; i < ring.size(); ++i) {
      whole.push_back({ring[i] - eye, ring[(i + 1) % ring.size()] - eye});
      reach.extend(at_height(ring[i] - eye, 0));
    }
  }
  const Vec3 ray = projector_.rotation * direction_;
  Ring sources;
  Region part;
  std::vector<Link> links;
  tree_.distribute(whole, reach, within_box, [&](std::uint32_t index, const Region& nearby) {
    const FaceFragment& fragment = fragments_[index];
    sources.clear();
    for (const Vec3& screen_point : fragment.piece) sources.push_back(source_of(screen_point));
    const double area = signed_area(sources);
    if (std::abs(area) < 1e-10) return;
    if (area < 0) std::ranges::reverse(sources);
    part = nearby;
    for (std::size_t i = 0; i < sources.size(); ++i) {
      const Vec2 side = sources[(i + 1) % sources.size()] - sources[i];
      if (side.squaredNorm() > 1e-14) keep_left(part, sources[i], side);
    }
    if (part.empty()) return;

    const Vec3 anchor = fragment.body->corners(fragment.face)[0];
    const Vec3 normal = fragment.body->normal(fragment.face);
    const auto landing = [&](const Vec2& source) {
      const Vec3 start = projector_.rotation * at_height(source, level_);
      const Vec3 end = start + ray * (normal.dot(anchor - start) / normal.dot(ray));
      return grid_point(projector_.to_picture(end).cwiseMax(0).cwiseMin(2 * projector_.centre));
    };
    links.clear();
    for (const auto& [from, to] : part) links.push_back({landing(from), landing(to)});
    visit(index, links);
  });
}

std::vector<Path> Receiver::outline(std::span<const Ring> rings) const {
  Coverage all;
  receive(rings, [&](std::size_t, std::span<const Link> links) { all.add(links); });
  return all.outline();
}

}  // namespace crashreel::lines
