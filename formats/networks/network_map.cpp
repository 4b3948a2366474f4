#include "crashreel/formats/networks/network_map.hpp"

#include <vector>

#include "crashreel/scenes/geometry/bounds.hpp"

namespace crashreel {
namespace {

/// Calls `visit(x, y)` for each place in the roads, which it may change.
template <class Visit>
void for_each_road_place(RoadNetwork& network, const Visit& visit) {
  const auto each = [&](std::vector<Vec3>& points) {
    for (Vec3& point : points) visit(point.x(), point.y());
  };
  for (NetworkRoad& road : network.roads) {
    for (Lane& lane : road.lanes) {
      each(lane.left);
      each(lane.right);
    }
    for (PavedArea& area : road.areas) each(area.outline);
    for (RoadMark& mark : road.marks) each(mark.points);
    for (PaintedShape& shape : road.shapes) each(shape.outline);
  }
}

template <class Visit>
void for_each_outline_place(SiteLayout& layout, const Visit& visit) {
  const auto places = [&](std::vector<Vec2>& list) {
    for (Vec2& place : list) visit(place.x(), place.y());
  };
  const auto points = [&](std::vector<SitePoint>& list) {
    for (SitePoint& point : list) visit(point.place.x(), point.place.y());
  };
  for (MarkingSpec& marking : layout.markings) places(marking.path);
  for (AreaSpec& area : layout.areas) {
    places(area.outline);
    for (Ring& hole : area.holes) places(hole);
  }
  for (SolidSpec& solid : layout.solids) {
    points(solid.outline);
    for (Ring& hole : solid.holes) places(hole);
  }
  for (BarrierSpec& barrier : layout.barriers) points(barrier.path);
  for (PropSpec& prop : layout.props) points(prop.along);
  for (SignalSpec& signal : layout.signals) points(signal.stop_line);
  for (PolylineSpec& line : layout.polylines) points(line.points);
}

/// Calls `visit(place, heading)` for each thing that stands at a point.
template <class Visit>
void for_each_standing_thing(SiteLayout& layout, const Visit& visit) {
  for (PropSpec& prop : layout.props) {
    if (prop.along.empty()) visit(prop.at.place, prop.heading);
  }
  for (LampSpec& lamp : layout.lamps) visit(lamp.at.place, lamp.heading);
  for (ModelSpec& model : layout.models) visit(model.at.place, model.heading);
  for (SignalSpec& signal : layout.signals) {
    double unused = 0;
    visit(signal.at.place, signal.heading ? *signal.heading : unused);
  }
}

}  // namespace

MapFrame frame_of(const NetworkFile& file) {
  return {.system = file.crs,
          .origin_degrees = file.origin_degrees,
          .to_system = file.crs.empty() ? Eigen::Isometry2d::Identity() : file.to_crs,
          .source = file.network.source};
}

void bring_network_to_map(NetworkFile& file, const MapFrame& frame, SceneMap& map) {
  if (!frame.is_known()) return;
  const auto for_each_place = [&](const auto& visit) {
    for_each_road_place(file.network, visit);
    for_each_outline_place(file.layout, visit);
  };
  std::vector<Vec3> points;
  for_each_place([&](double x, double y) { points.emplace_back(x, y, 0); });
  std::vector<Vec3> feet;
  std::vector<double> headings;
  for_each_standing_thing(file.layout, [&](const Vec2& place, double heading) {
    feet.push_back(at_height(place, 0));
    headings.push_back(heading);
  });
  const Box2 before = plan_box(points).merged(plan_box(feet));
  if (before.isEmpty()) return;
  if (!map.admit(frame, before.center())) {
    if (frame.origin_degrees) file.notes.front() += "; in " + frame_name(frame);
    return;
  }
  change_frame(frame, map.frame, points);
  change_frame(frame, map.frame, feet, headings);
  std::size_t next = 0;
  for_each_place([&](double& x, double& y) {
    x = points[next].x();
    y = points[next++].y();
  });
  next = 0;
  for_each_standing_thing(file.layout, [&](Vec2& place, double& heading) {
    place = in_plan(feet[next]);
    heading = headings[next++];
  });
  // Nothing is logged in the x and y that were made up for a map in degrees.
  if (!frame.origin_degrees) map.moved_networks.push_back({frame, before, plan_box(points)});
  file.notes.front() += "; " + map.conversion_words(frame);
}

}  // namespace crashreel
