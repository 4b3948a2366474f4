#include <fmt/core.h>

#include <algorithm>
#include <cmath>
#include <set>
#include <tuple>

#include "crashreel/formats/networks/opendrive_lanes.hpp"
#include "crashreel/formats/networks/opendrive_roadside.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/scenes/roads/road_heights.hpp"

namespace crashreel::opendrive {
namespace {

constexpr double stop_bar_depth = 0.5;
constexpr double post_setback = 0.8;
constexpr Color blank_sign_color = rgb(0xb4b8bb);

/// Where a signal is, which need not be where it applies.
struct SignalPlace {
  double s = 0;
  double t = 0;
  SitePoint foot{};
  double z_offset = 0;
  double facing = 0;
  bool overhead = false;  ///< It is above travelled lanes.
};

/// 1 for traffic that goes with s, and -1 for traffic against it.
int direction_of_traffic(Node signal) { return text_of(signal, "orientation") == "-" ? -1 : 1; }

/// The side of the centre lane that the signal's traffic is on: 1 for the left.
int side_of_traffic(const Road& road, Node signal) {
  return direction_of_traffic(signal) * (keeps_left(road) ? 1 : -1);
}

SignalPlace place_beside(const Roadside& roadside, Node signal, Node position) {
  Document& file = roadside.file;
  SignalPlace place{.s = file.required(position, "s"),
                    .t = file.required(position, "t"),
                    .z_offset = file.or_zero(position, "zOffset")};
  if (!(std::abs(place.t) < 1e4 && std::abs(place.s - roadside.road.length / 2) < 1e6)) {
    file.refuse(position, "the signal is over 10 km from its road", "Check s and t.");
  }
  place.foot = roadside.foot(place.s, place.t);
  // RoadRunner counts hOffset from the road, not from the orientation as the standard does. Taken
  // as written, that would turn the signal's back to its own traffic.
  double turn = file.or_zero(position, "hOffset");
  if (text_of(signal, "orientation") == "+" && std::cos(turn) < -0.7) turn += pi;
  place.facing =
      roadside.road.frame_at(place.s).heading + turn + (direction_of_traffic(signal) > 0 ? pi : 0);
  const Carriageway lanes = roadside.carriageway(place.s);
  place.overhead = place.t > lanes.right && place.t < lanes.left;
  return place;
}

SignalPlace place_of(const Roadside& roadside, Node signal,
                     const std::map<std::string_view, const Road*>& roads) {
  Document& file = roadside.file;
  if (const Node position = signal.child("positionRoad")) {
    const auto road = roads.find(text_of(position, "roadId"));
    if (road == roads.end()) {
      file.refuse(position, "there is no road " + excerpt(text_of(position, "roadId")),
                  "Give roadId the id of the road that the signal stands beside.");
    }
    return place_beside({file, *road->second, roadside.result}, signal, position);
  }
  SignalPlace place = place_beside(roadside, signal, signal);
  if (const Node position = signal.child("positionInertial")) {
    place.z_offset = file.required(position, "z") - roadside.road.point(place.s, place.t).z();
    place.foot = {{file.required(position, "x"), file.required(position, "y")}};
    place.facing = file.or_zero(position, "hdg") + pi;
    place.overhead = false;
  }
  return place;
}

/// By the German codes, which are also OpenDRIVE's own, the American ones, or the sign's name.
std::string face_of(Document& file, Node signal, const Description& description) {
  const std::string type = folded(text_of(signal, "type"));
  const std::string country = folded(text_of(signal, "country"));
  const bool german = country.empty() || country == "opendrive" || country.starts_with("de") ||
                      country == "germany";
  const auto is = [&](std::string_view german_code, std::string_view american_code) {
    return (german && type == german_code) || type == american_code;
  };
  if (is("206", "r11") || description.has({"signstop ", "stopsign"})) return "stop";
  if (is("205", "r12") || description.has({"signyield ", "yieldsign"})) return "yield";
  if (is("267", "r51") || description.has({"donotenter", "noentry"})) return "no-entry";
  const double value = file.or_zero(signal, "value");
  if (value > 0 && value < 300 && (is("274", "r21") || description.has({"speedlimit"}))) {
    const std::string_view unit = text_of(signal, "unit");
    const bool mph = unit == "mph" || (unit.empty() && type == "r21");
    return fmt::format("{:.0f}{}", unit == "m/s" ? value * 3.6 : value, mph ? " mph" : "");
  }
  const std::string_view text = trimmed(text_of(signal, "text"));
  return std::string(text.size() <= 60 ? text : "");
}

void add_sign(Roadside& roadside, Node signal, const SignalPlace& place) {
  if (place.overhead) return roadside.leave_out("overhead sign");
  const double top = place.z_offset + roadside.file.size(signal, "height").value_or(0.7);
  PropSpec sign{.kind = PropKind::sign,
                .at = place.foot,
                .heading = place.facing,
                .face = face_of(roadside.file, signal, Description(signal)),
                .source = roadside.count_object(signal)};
  if (top > 1) sign.height = std::min(top, 20.0);
  if (sign.face.empty()) {
    roadside.leave_out("sign face");
    sign.shape = SignShape::rectangle;
    sign.color = blank_sign_color;
  }
  roadside.result.layout.props.push_back(std::move(sign));
}

void add_head(Roadside& roadside, Node signal, const SignalPlace& place, std::vector<Mast>& masts) {
  // Some files count the post in the height.
  const double height = roadside.file.size(signal, "height").value_or(1);
  const double middle = place.z_offset + std::max(height / 2, height - 0.5);
  SignalSpec head{.in_overlay = false,
                  .at = place.foot,
                  .heading = place.facing,
                  .source = roadside.count_object(signal)};
  if (middle > 1.5) head.height = std::min(middle, 15.0);
  const bool in_junction = !junction_of(roadside.road).empty();
  head.post = !place.overhead;
  if (place.overhead && !in_junction && !signal.child("positionRoad")) {
    const Carriageway lanes = roadside.carriageway(place.s);
    const double kerb = side_of_traffic(roadside.road, signal) > 0 ? lanes.left + post_setback
                                                                   : lanes.right - post_setback;
    masts.push_back({roadside.result.layout.signals.size(), roadside.foot(place.s, kerb),
                     std::abs(kerb - place.t)});
  }
  roadside.result.layout.signals.push_back(std::move(head));
}

/// Stop lines, crosswalks and arrows are signals too. Returns false for any other.
bool add_painted_signal(Roadside& roadside, Node signal) {
  Document& file = roadside.file;
  const std::string_view type = text_of(signal, "type");
  const double s = file.required(signal, "s");
  const int direction = direction_of_traffic(signal);
  const Road& road = roadside.road;
  const bool stop_line = type == "294";
  if (stop_line || type == "1000003" || type == "293") {
    const Carriageway lanes =
        roadside.carriageway(s, stop_line ? side_of_traffic(road, signal) : 0);
    const double end =
        s + direction * (stop_line ? -stop_bar_depth : file.size(signal, "value").value_or(3));
    if (lanes.is_empty()) {
      roadside.leave_out("painted symbol");
      return true;
    }
    const std::vector<Vec3> corners{road.point(s, lanes.right), road.point(s, lanes.left),
                                    road.point(end, lanes.left), road.point(end, lanes.right)};
    if (stop_line) {
      roadside.paint.shapes.push_back({corners});
    } else {
      roadside.paint_zebra(corners);
    }
    return true;
  }
  const bool flat =
      file.size(signal, "height").value_or(1) < 0.1 && file.or_zero(signal, "zOffset") < 0.1;
  if (flat && !roadside.paint_arrow(Description(signal), {s, file.required(signal, "t")},
                                    direction > 0 ? 0 : pi, 5)) {
    roadside.leave_out("painted symbol");
  }
  return flat;
}

}  // namespace

void add_masts(const std::vector<Mast>& masts, NetworkFile& result) {
  if (masts.empty()) return;
  RoadNetwork travelled{.has_heights = result.network.has_heights};
  for (const NetworkRoad& road : result.network.roads) {
    NetworkRoad& kept = travelled.roads.emplace_back();
    kept.source = road.source;
    for (const Lane& lane : road.lanes) {
      if (lane.paving == Paving::driving) kept.lanes.push_back(lane);
    }
  }
  std::vector<Vec2> feet;
  for (const Mast& mast : masts) feet.push_back(mast.foot.place);
  const std::vector<std::optional<double>> in_lanes = highest_road_heights(travelled, feet);
  for (std::size_t index = 0; index < masts.size(); ++index) {
    if (in_lanes[index]) continue;
    SignalSpec& head = result.layout.signals[masts[index].signal];
    head.at = masts[index].foot;
    head.arm = masts[index].arm;
    head.post = true;
  }
}

void add_signals(Roadside& roadside, const std::map<std::string_view, const Road*>& roads,
                 std::vector<Mast>& masts) {
  // A converter writes one signal for each turn that a lane allows, all in one place.
  std::set<std::tuple<double, double, double, double>> heads;
  for (const Node signal : roadside.road.node.child("signals").children("signal")) {
    const SignalPlace place = place_of(roadside, signal, roads);
    if (add_painted_signal(roadside, signal)) continue;
    const std::string_view type = text_of(signal, "type");
    if (!is_set(signal, "dynamic")) {
      add_sign(roadside, signal, place);
    } else if (type == "1000002" || type == "1000007" || type == "1000013") {
      roadside.leave_out("pedestrian or cycle signal");
    } else if (type == "274") {
      roadside.leave_out("variable sign");
    } else if (heads.emplace(place.s, place.t, place.z_offset, place.facing).second) {
      add_head(roadside, signal, place, masts);
    }
  }
}

}  // namespace crashreel::opendrive
