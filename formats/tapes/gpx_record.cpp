#include <fmt/core.h>

#include <cstdint>
#include <set>
#include <utility>
#include <vector>

#include "crashreel/formats/tables/number.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/tables/xml_parts.hpp"
#include "crashreel/formats/tapes/clock.hpp"
#include "crashreel/formats/tapes/readers.hpp"

namespace crashreel {
namespace {

constexpr XmlList gpx_points{"gpx", "</trkpt>", "<gpx><trk><trkseg>", "</trkseg></trk></gpx>"};

/// An element of a GPX file that bears on its tracks.
struct GpxItem {
  enum class Kind : std::uint8_t { root, track, name, segment, untimed_point, point };

  Kind kind = Kind::point;
  std::uint32_t line = 0;
  std::string_view name{};
  double time = 0;
  double latitude = 0;
  double longitude = 0;
  double altitude = 0;
  double speed = 0;
};

/// GPX 1.0 has <speed>, and 1.1 has it among the extensions, under any prefix. Both are in m/s.
double gpx_speed(pugi::xml_node point) {
  const pugi::xml_node found = point.find_node([](pugi::xml_node node) {
    const std::string_view name = node.name();
    return name == "speed" || name.ends_with(":speed");
  });
  const double speed = parse_number(found.child_value()).value_or(-1);
  // Phones write -1 where they do not know it.
  return speed < 0 ? no_value : speed;
}

GpxItem read_gpx_point(pugi::xml_node point, XmlFile& xml) {
  const std::string_view time = trimmed(point.child_value("time"));
  if (time.empty()) return {GpxItem::Kind::untimed_point, xml.line_of(point)};
  const auto angle = [&](const char* name) {
    return radians(xml.number(point, name, point.attribute(name).value()));
  };
  return {.line = xml.line_of(point),
          .time = checked_clock(time, xml.source_of(point)).seconds,
          .latitude = angle("lat"),
          .longitude = angle("lon"),
          .altitude = xml.number(point, "ele", point.child_value("ele")),
          .speed = gpx_speed(point)};
}

void read_gpx_tracks(XmlFile& xml, bool continued, std::vector<GpxItem>& items) {
  using enum GpxItem::Kind;
  if (!continued) items.push_back({root, xml.line_of(xml.root())});
  for (const pugi::xml_node trk : xml.root().children("trk")) {
    if (!continued) items.push_back({track});
    const std::string_view own_name = trimmed(trk.child_value("name"));
    if (!own_name.empty()) items.push_back({.kind = name, .name = own_name});
    for (const pugi::xml_node trkseg : trk.children("trkseg")) {
      if (!std::exchange(continued, false)) items.push_back({segment});
      for (const pugi::xml_node trkpt : trkseg.children("trkpt")) {
        items.push_back(read_gpx_point(trkpt, xml));
      }
    }
  }
}

/// A lone track is named after its file. Among several, each needs a name of its own.
void name_gpx_tracks(std::vector<Identity>& tracks) {
  std::set<std::string> names;
  for (std::size_t i = 0; i < tracks.size(); ++i) {
    std::string& name = tracks[i].id;
    if (name.empty() || !names.insert(name).second) name = fmt::format("track {}", i + 1);
  }
  if (tracks.size() == 1) tracks[0].id.clear();
}

}  // namespace

void map_track_heights(const TapeOptions& options, TapeRecord& record) {
  for (const auto& [name, given] : options.columns) {
    const bool trusted = name == "z" && given.value == "ele";
    if (!trusted && !(name == "altitude" && given.value.empty())) {
      throw Error(given.source, fmt::format("{} has no columns to map", record.file),
                  "Leave `columns` out, or trust its heights with columns.z = \"ele\".");
    }
    if (trusted) record.channels["z"] = record.channels["altitude"];
  }
  if (!options.columns.empty()) record.channels.erase("altitude");
}

TapeRecord read_gpx_record(std::string_view text, const std::string& file,
                           const TapeOptions& options) {
  TapeRecord record{
      .file = file, .dialect = &gpx_dialect, .dated = true, .unit_names = {"deg", "m"}};
  Series& times = record.channels["time"];
  Series& latitudes = record.channels["latitude"];
  Series& longitudes = record.channels["longitude"];
  Series& altitudes = record.channels["altitude"];
  Series& speeds = record.channels["speed"];
  std::uint32_t root_line = 0;
  std::uint32_t first_untimed = 0;
  std::size_t untimed = 0;
  bool starts_segment = false;
  read_xml_list<GpxItem>(text, 0, file, gpx_points, read_gpx_tracks, [&](const GpxItem& item) {
    using enum GpxItem::Kind;
    if (item.kind == root) root_line = item.line;
    if (item.kind == track) record.vehicles.emplace_back();
    if (item.kind == name) record.vehicles.back().id = item.name;
    if (item.kind == segment) starts_segment = true;
    if (item.kind == untimed_point && untimed++ == 0) first_untimed = item.line;
    if (item.kind != point) return;
    record.lines.push_back(item.line);
    record.owners.push_back(static_cast<std::uint32_t>(record.vehicles.size() - 1));
    record.starts_stretch.push_back(std::exchange(starts_segment, false));
    times.push_back(item.time);
    latitudes.push_back(item.latitude);
    longitudes.push_back(item.longitude);
    altitudes.push_back(item.altitude);
    speeds.push_back(item.speed);
  });
  name_gpx_tracks(record.vehicles);
  if (record.lines.empty() && untimed > 0) {
    throw Error({file, first_untimed}, "the track has no times: no point has a <time>",
                "Export a recorded track. A planned route cannot be played.");
  }
  if (untimed > 0)
    record.remarks.push_back(fmt::format("points left out for want of a time: {}", untimed));
  if (record.lines.empty()) {
    throw Error({file, root_line}, "there is no track with times (no <trkpt>)",
                "Export a recorded track. Routes and waypoints cannot be played.");
  }
  map_track_heights(options, record);
  return record;
}

}  // namespace crashreel
