#pragma once

// What a plan shows, in the site's own x and y. The page and the DXF file are both made from it.

#include <array>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/renderer/figures/request.hpp"

namespace crashreel {

/// From the bottom up.
enum class PlanLayer : std::uint8_t {
  area,
  road,
  contour,
  major_contour,
  marking,
  swept,
  tyre_mark,
  ramp,
  canopy,
  solid,
  barrier,
  prop,
  line,
  zone,
  wheel_path,
  vehicle,
  wheel,
  heading,
  cg_path,
  sight_line,
  event,
  contact,
  dimension,
  leader
};

/// Of the circle that marks an event, in points.
inline constexpr double event_radius = 1.6;

struct PlanItem {
  PlanLayer layer = PlanLayer::line;
  std::vector<Path> paths{};
  Color color = black;
  std::size_t vehicle = 0;
  double height = 0;     ///< Of a contour.
  float strength = 1;    ///< Under 1 for a faint tyre mark, an earlier outline or a lesser event.
  bool on_road = false;  ///< Of an area that lies over the pavement.
  bool foliage = false;  ///< Of a crown or a hedge.
};

/// In the order in which they are given room.
enum class PlanLabelKind : std::uint8_t { dimension, user, event, time, name };

struct PlanLabel {
  PlanLabelKind kind = PlanLabelKind::name;
  std::vector<std::string> lines{};
  Path subject{};             ///< An outline, or one point.
  Vec2 side = Vec2::UnitY();  ///< Of the subject, on which the label is best.
  Color ink = black;
  bool optional = false;  ///< It is left out unless there is a clear place close by.
  double angle = 0;       ///< Of text for CAD, anticlockwise.
};

struct PlanDimension {
  std::array<Vec2, 2> ends{};
  std::string words{};
  std::optional<double> offset{};  ///< To the left, in metres.
};

struct PlanContent {
  std::vector<PlanItem> items{};
  std::vector<PlanLabel> labels{};
  std::vector<PlanDimension> dimensions{};
  double contour_interval = 0;
};

/// The vehicles' whole run, or the site if there is no vehicle, with a border. It takes in the
/// dimensions, and the labels and evidence that are near. It is in the site's axes after `turn`.
Box2 plan_extent(const FigureContext& context,
                 const Eigen::Matrix2d& turn = Eigen::Matrix2d::Identity());

/// The convex hull of the run, roughly, or of the site if there is no vehicle.
Ring run_hull(const FigureContext& context);

/// The time at which the site is drawn: the end of the span, or with no vehicle, after everything
/// has appeared.
double site_time(const FigureContext& context);

/// The user's labels and dimensions.
void add_annotations_to_plan(PlanContent& plan, const FigureContext& context);

/// The times at which those refer to this vehicle.
std::vector<double> cited_times(const FigureContext& context, std::size_t vehicle);

/// If the settings ask for them.
void add_swept_paths_to_plan(PlanContent& plan, const FigureContext& context);

/// Turns dimensions and the user's labels into lines and text at fixed places, as CAD needs them.
void draw_annotations_for_cad(PlanContent& plan, double text_height);

/// The middle of a label's first line, in a drawing for CAD.
Vec2 place_for_cad(const PlanLabel& label, double text_height);

/// Paths, outlines, events, and the user's labels and dimensions.
/// `spacing` is the least distance between outlines at default times.
void add_run_to_plan(PlanContent& plan, const FigureContext& context, double spacing);

/// Paint, objects and zones.
void add_site_to_plan(PlanContent& plan, const FigureContext& context);

/// Those that reach into `window`. Ground that is hidden or inferred has none.
void add_contours_to_plan(PlanContent& plan, const FigureContext& context, const Box2& window);

/// In metres: the display's unit, or the site's own kind of foot.
double plan_unit(const FigureContext& context);

}  // namespace crashreel
