#include "crashreel/scenes/events/crossings.hpp"

#include <algorithm>
#include <cstdint>

#include "crashreel/scenes/events/contacts.hpp"
#include "crashreel/scenes/roadside/deflection.hpp"

namespace crashreel {
namespace {

// How far over a barrier's top a vehicle can vault. A bridge over a road is higher.
constexpr double highest_vault = 4;

}  // namespace

BarrierLines::BarrierLines(const Site& site, const SiteFaces& faces) : faces_(&faces) {
  std::vector<Box3> boxes;
  for (const SiteObject& object : site.objects) {
    if (object.kind != ObjectKind::barrier) continue;
    const double give = object.barrier ? std::abs(object.barrier->peak.deflection) : 0;
    for (std::size_t i = 1; i < object.path.size(); ++i) {
      segments_.push_back({&object, object.path[i - 1], object.path[i]});
      const Box3 box = Box3(at_height(object.path[i - 1], 0)).extend(at_height(object.path[i], 0));
      boxes.emplace_back(box.min() - Vec3(give, give, 0), box.max() + Vec3(give, give, 0));
    }
  }
  tree_ = BoxTree(boxes);
}

bool BarrierLines::holds(const Segment& segment, const Vec3& point, double time) const {
  // A little of each end is shared with the next segment, so that no path slips between them.
  constexpr double overlap = 1e-4;
  const Vec2 along = segment.to - segment.from;
  const double distance = (in_plan(point) - segment.from).dot(along.normalized());
  const Box3 column(point - Vec3(1, 1, highest_vault), point + Vec3::Ones());
  return distance >= -overlap && distance <= along.norm() + overlap &&
         !faces_->faces_near(*segment.barrier, column, time).empty();
}

std::map<const SiteObject*, std::vector<double>> BarrierLines::passes(
    const VehicleTrack& track) const {
  std::map<const SiteObject*, std::vector<double>> found;
  for (const SweptBounds& bounds : track.swept) {
    const Vec2 body = Vec2::Constant(track.shape->radius);
    const Box3 centres(at_height(in_plan(bounds.box.min()) + body, 0),
                       at_height(in_plan(bounds.box.max()) - body, 0));
    const SearchSpan span = bounds.span();
    for (const std::uint32_t index : tree_.meeting(centres)) {
      const Segment& segment = segments_[index];
      const Vec2 along = (segment.to - segment.from).normalized();
      const auto offset = [&](double time) {
        Vec2 centre = in_plan(track.pose(time).position);
        // The line that counts is where the barrier is at that time.
        if (const BarrierModel* model = segment.barrier->barrier.get()) {
          centre -= in_plan(model->displacement(station_offset(model->path, centre).station, time));
        }
        return cross(along, centre - segment.from);
      };
      const auto add = [&](double time) {
        if (holds(segment, track.pose(time).position, time)) found[segment.barrier].push_back(time);
      };
      for (const auto& [from, to] : closed_intervals({&span, 1}, offset)) {
        if (from > span.from) add(from);
        if (to < span.to || offset(to) > 0) add(to);
      }
    }
  }
  for (auto& [barrier, times] : found) {
    std::ranges::sort(times);
    const auto same = [](double earlier, double later) { return later - earlier < 1e-3; };
    times.erase(std::unique(times.begin(), times.end(), same), times.end());
  }
  return found;
}

std::vector<double> net_crossings(std::span<const double> passes,
                                  std::span<const Interval> touches) {
  std::vector<double> crossings;
  for (const double pass : passes) {
    const auto touch = std::ranges::lower_bound(touches, pass, {}, &Interval::to);
    const double since =
        std::min(pass - collision_pause, touch == touches.end() ? pass : touch->from);
    if (!crossings.empty() && crossings.back() >= since) {
      crossings.pop_back();
    } else {
      crossings.push_back(pass);
    }
  }
  return crossings;
}

}  // namespace crashreel
