#include "crashreel/scenes/events/events.hpp"

#include <tbb/parallel_for.h>

#include <algorithm>
#include <iterator>

#include "crashreel/scenes/events/finders.hpp"

namespace crashreel {
namespace {

void add_all(std::vector<Event>& events, std::vector<Event> more) {
  std::ranges::move(more, std::back_inserter(events));
}

std::vector<Event> search_scene(const Scene& scene, std::optional<EventKind> only) {
  using enum EventKind;
  const auto wanted = [&](std::initializer_list<EventKind> kinds) {
    return !only || std::ranges::find(kinds, *only) != kinds.end();
  };
  const Site& site = *scene.site;
  const std::vector<VehicleTrack> tracks = vehicle_tracks(scene);

  std::vector<Event> events;
  if (tracks.size() > 1 && wanted({collision, close_pass, sighted, hidden})) {
    const TrafficIndex traffic(tracks);
    const std::vector<Meeting> meetings = find_meetings(tracks, traffic);
    if (wanted({sighted, hidden})) events = sight_events(site, tracks, traffic, meetings);
    add_all(events, meeting_events(tracks, meetings));
  }
  if (wanted({collision, close_pass, crossing})) add_all(events, object_events(site, tracks));
  if (wanted({airborne, landing, body_contact, rollover, rest})) {
    add_all(events, ride_events(site, tracks));
  }
  if (wanted({zone_entry, zone_exit})) add_all(events, zone_events(site, tracks));
  if (wanted({stop_line})) add_all(events, stop_line_events(site, tracks));
  if (wanted({closest})) add_all(events, closest_events(scene, tracks));
  std::erase_if(events, [&](const Event& event) { return !wanted({event.kind}); });
  std::ranges::stable_sort(events, {}, &Event::time);
  return events;
}

}  // namespace

std::string_view name_of(EventKind kind) { return event_names[static_cast<std::size_t>(kind)]; }

std::vector<Event> for_each_track(
    std::span<const VehicleTrack> tracks,
    const std::function<std::vector<Event>(const VehicleTrack&)>& search) {
  std::vector<std::vector<Event>> found(tracks.size());
  tbb::parallel_for(std::size_t{0}, tracks.size(),
                    [&](std::size_t i) { found[i] = search(tracks[i]); });
  std::vector<Event> events;
  for (std::vector<Event>& some : found) add_all(events, std::move(some));
  return events;
}

std::vector<Event> find_events(const Scene& scene) { return search_scene(scene, {}); }

std::vector<Event> find_events(const Scene& scene, EventKind kind) {
  return search_scene(scene, kind);
}

}  // namespace crashreel
