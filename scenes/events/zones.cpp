#include <map>

#include "crashreel/scenes/events/finders.hpp"
#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/geometry/distances.hpp"

namespace crashreel {
namespace {

// The edge is inside, whatever rounding does to a path that runs along it.
constexpr double edge_width = 1e-7;

}  // namespace

std::vector<Event> zone_events(const Site& site, std::span<const VehicleTrack> tracks) {
  std::vector<Box3> boxes;
  for (const Zone& zone : site.zones) {
    Box3& box = boxes.emplace_back();
    for (const Vec2& corner : zone.polygon.outline) box.extend(at_height(corner, 0));
  }
  const BoxTree tree(boxes);
  return for_each_track(tracks, [&](const VehicleTrack& track) {
    std::map<std::uint32_t, std::vector<SearchSpan>> spans;
    for (const SweptBounds& bounds : track.swept) {
      Box3 box = bounds.box;
      box.min().z() = box.max().z() = 0;
      for (const std::uint32_t zone : tree.meeting(box)) spans[zone].push_back(bounds.span());
    }
    std::vector<Event> events;
    for (const auto& [zone, near] : spans) {
      const std::string& name = site.zones[zone].name;
      const auto gap = [&, &polygon = site.zones[zone].polygon](double time) {
        return signed_distance(polygon, in_plan(track.pose(time).position)) - edge_width;
      };
      for (const auto& [from, to] : closed_intervals(near, gap)) {
        if (!track.appears_at(from)) {
          events.push_back({from, track.index, EventKind::zone_entry, name});
        }
        if (!track.vanishes_at(to)) {
          events.push_back({to, track.index, EventKind::zone_exit, name});
        }
      }
    }
    return events;
  });
}

}  // namespace crashreel
