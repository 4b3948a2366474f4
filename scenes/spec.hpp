#pragma once

// A scene as its author describes it, in metres, seconds, radians and ISO axes (x forward, y left,
// z up). Decks fill in the same structs, so `build_scene` gives the same result to both:
//
//   SceneSpec spec{.site = SiteSpec{.layout = {.roads = {{.path = {{0, 0}, {100, 0}}}}}}};
//   spec.vehicles.push_back({.tapes = {tape}, .crush = {{.start = "collision", .depths = {0.4}}}});
//   const Scene scene = build_scene(spec).scene;

#include <array>
#include <cstdint>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "crashreel/scenes/motion/tape.hpp"
#include "crashreel/scenes/scene.hpp"
#include "crashreel/scenes/site.hpp"

#pragma GCC visibility push(default)
namespace crashreel {

struct RoadNetwork;

/// With no `z` it lies on the ground, and a line between two such points follows the ground.
struct SitePoint {
  Vec2 place = Vec2::Zero();
  std::optional<double> z{};
};

/// A road's centre or lane line. `automatic` is dashed; but a centre line with two lanes or more
/// on each side is double, and an odd number of lanes has none.
enum class RoadLine : std::uint8_t { automatic, none, dashed, solid, double_solid };

struct RoadSpec {
  std::vector<Vec2> path{};  ///< The centre line. Its corners are rounded.
  int lanes = 2;
  double lane_width = 3.6;
  double shoulder = 0.6;  ///< Paved, on each side.
  /// Of the corners of the path. By default, the widest that passes within 0.25 m of each.
  std::optional<double> radius{};
  double corner_radius = 3;  ///< Of the pavement's edge where it meets another road.
  RoadLine center_line = RoadLine::automatic;
  Color color = rgb(0x55575b);
  std::optional<Color> center_color{};  ///< Yellow, or white where traffic keeps left.
  /// In place of `lanes`: how many run along the path, and how many against it.
  std::optional<std::array<int, 2>> lanes_each_way{};
  double sidewalk = 0;                ///< The width of a raised sidewalk on each side.
  double median = 0;                  ///< The width of a raised island between the two directions.
  std::optional<TimeSpec> appears{};  ///< When it is first there; by default, always.
  Source source{};
  SurfaceKind surface = SurfaceKind::asphalt;
};

inline constexpr Color road_paint = rgb(0xf0f0ea);

/// An arrow or text runs from the path's first point to its last, in the direction of travel. A
/// crosswalk or a give-way line lies along the path, which traffic crosses from right to left.
enum class MarkingKind : std::uint8_t {
  line,
  crosswalk,
  give_way,
  text,
  arrow,
  arrow_left,
  arrow_right,
  arrow_ahead_left,
  arrow_ahead_right,
  arrow_left_right,
  arrow_all,
  arrow_u_turn,
  arrow_merge_left,
  arrow_merge_right
};

struct MarkingSpec {
  std::vector<Vec2> path{};
  std::optional<double> width{};  ///< By default 0.12 m for a line and 3 m for a crosswalk.
  std::optional<std::array<double, 2>> dash{};  ///< On, then off.
  Color color = road_paint;
  MarkingKind kind = MarkingKind::line;
  std::string text{};
  std::optional<TimeSpec> appears{};
  Source source{};
};

struct AreaSpec {
  Ring outline{};  ///< In either winding, closed or not; so are all outlines and holes here.
  std::vector<Ring> holes{};
  Color color = rgb(0x8c8c88);
  std::optional<TimeSpec> appears{};
  Source source{};
  SurfaceKind surface = SurfaceKind::plain;
};

struct SolidSpec {
  std::string name{};  ///< An object with none is named after its kind: "solid", "solid 2".
  std::vector<SitePoint> outline{};  ///< With heights, it stands on the plane through them.
  std::vector<Ring> holes{};
  double height = 3;  ///< Of its level top, above the highest point of its outline.
  Color color = rgb(0xbdb9b0);
  int storeys = 0;  ///< Rows of windows, which share its height.
  std::optional<TimeSpec> appears{};
  Source source{};
};

enum class BarrierProfile : std::uint8_t {
  new_jersey,
  f_shape,
  w_beam,
  cable,
  curb,
  thrie_beam,
  hedge,
  fence
};

/// The record of one point of a barrier, such as a node of a finite-element model.
struct NodeTrack {
  std::vector<double> times{};  ///< They must rise.
  std::vector<Vec3> positions{};
  Source source{};
};

struct BarrierSpec {
  std::string name{};
  std::vector<SitePoint> path{};
  BarrierProfile profile = BarrierProfile::new_jersey;
  /// Offsets (to the left) and heights, in place of `profile`. A half profile is mirrored.
  std::vector<Vec2> section{};
  /// Which side of the path the traffic is on. By default, that of the nearest road.
  std::optional<bool> faces_left{};
  std::optional<Color> color{};
  std::optional<double> height{};  ///< Of a hedge (by default 1.8 m) or a fence (1.2 m).
  std::optional<double> width{};   ///< Of a hedge, by default 1 m.
  /// Points along it, in any order. The barrier moves as they do from their first places.
  std::vector<NodeTrack> motion{};
  std::optional<TimeSpec> appears{};
  Source source{};
};

struct RampSpec {
  std::string name{};
  std::vector<SitePoint> path{};
  double width = 4;
  std::vector<double> heights{};  ///< Above each point of the path. By default, from 0 up to 1 m.
  Color color = rgb(0xb39b77);
  std::optional<TimeSpec> appears{};
  Source source{};
};

enum class PropKind : std::uint8_t { pole, tree, sign, cone };

enum class SignShape : std::uint8_t { rectangle, diamond, circle, triangle };

struct PropSpec {
  std::string name{};
  PropKind kind = PropKind::pole;
  SitePoint at{};
  double heading = 0;
  std::optional<double> height{};  ///< By default 9 m, 8 m, 2.8 m and 0.7 m, by kind.
  std::optional<Color> color{};
  /// Of a sign: "stop", "yield", "no-entry", a speed limit such as "50" or "35 mph", or any text.
  std::string face{};
  std::optional<SignShape>
      shape{};  ///< Of a sign with text (a rectangle) or with none (a diamond).
  /// A path in place of `at`, for a row. `heading` then counts from the path's direction.
  std::vector<SitePoint> along{};
  double every = 10;
  /// The motion of a prop that breaks away. It moves and turns as the tape does from its first row.
  std::shared_ptr<const Tape> tape{};
  std::optional<TimeSpec> appears{};
  Source source{};
};

struct SignalSpec {
  std::string name{};
  bool in_overlay = true;  ///< Whether the overlay shows it, if it has a name.
  SitePoint at{};          ///< The foot of its post.
  /// The way that its lamps face, which is against the traffic. By default, across the stop line.
  std::optional<double> heading{};
  /// How far a mast arm carries the head sideways: toward the stop line's middle, or with no stop
  /// line from the kerb that traffic keeps to. At 0 the head is on the post.
  double arm = 0;
  std::optional<double> height{};  ///< Of the head's middle: 3 m on a post, 5.6 m on an arm.
  bool post = true;                ///< False for a head that something else carries.
  std::vector<SitePoint> stop_line{};
  bool paint_stop_line = true;
  /// In order of time. Before the first, or with none, the state is unknown.
  std::vector<SignalChange> states{};
  std::optional<double> cycle{};  ///< The states repeat with this period, both before and after.
  std::optional<Color> color{};   ///< Of the housing.
  std::optional<TimeSpec> appears{};
  Source source{};
};

struct PolylineSpec {
  std::vector<SitePoint> points{};
  bool closed = false;
  std::optional<Color> color{};
  std::optional<TimeSpec> appears{};
  Source source{};
};

/// A mesh, or a drawing: a mesh that holds only seams. One with no heights is draped.
struct ModelSpec {
  std::string name{};
  MeshPtr mesh{};  ///< From `read_model`.
  SitePoint at{};  ///< Where its origin goes.
  double heading = 0;
  double scale = 1;              ///< From the mesh's units to metres.
  std::optional<Color> color{};  ///< In place of its own.
  std::optional<TimeSpec> appears{};
  Source source{};
  /// In place of `mesh`: a large one in pieces, each with its own levels of detail.
  std::vector<MeshPtr> pieces{};
};

/// A street lamp, or any other fixed source of light.
struct LampSpec {
  std::string name{};
  SitePoint at{};  ///< Of the light itself. With no `z` it is `height` above ground.
  std::optional<double> height{};
  double heading = 0;                  ///< Of the beam's x axis.
  std::optional<double> intensity{};   ///< In candelas, the same in all directions; or
  std::shared_ptr<const Beam> beam{};  ///< as an IES file gives it.
  std::optional<Color> color{};
  std::optional<bool> post{};
  std::optional<bool> lit{};       ///< By default it is lit from dusk.
  std::vector<SitePoint> along{};  ///< A path in place of `at`, for a row.
  double every = 30;
  Source source{};
};

struct ZoneSpec {
  std::string name{};
  Ring outline{};
  std::vector<Ring> holes{};
  Source source{};
};

/// A point, or a name: a vehicle ("car"), a part of it ("car.front"), an object of the site, or the
/// place of an event ("collision", "car.rest").
using PlaceSpec = std::variant<SitePoint, std::string>;

struct LabelSpec {
  std::string text{};
  PlaceSpec at{};  ///< On a vehicle, the label moves with it.
  /// When it first shows. By default that is the time of the event that `at` names, or the start.
  std::optional<TimeSpec> appears{};
  std::optional<TimeSpec> until{};
  Source source{};
};

struct SiteLayout {
  std::vector<RoadSpec> roads{};
  std::vector<MarkingSpec> markings{};
  std::vector<AreaSpec> areas{};
  std::vector<SolidSpec> solids{};
  std::vector<BarrierSpec> barriers{};
  std::vector<RampSpec> ramps{};
  std::vector<PropSpec> props{};
  std::vector<PolylineSpec> polylines{};
  std::vector<ModelSpec> models{};
  std::vector<ZoneSpec> zones{};
  std::vector<LabelSpec> labels{};  ///< Every scene on the site has them, before its own.
  std::vector<SignalSpec> signals{};
  Traffic traffic = Traffic::right;
  std::vector<std::shared_ptr<const RoadNetwork>> networks{};
  std::vector<LampSpec> lamps{};
  std::vector<std::shared_ptr<const Cloud>> clouds{};
};

/// The names that decks use, in the order of each enumeration.
inline constexpr std::array<std::string_view, 5> road_line_names{"auto", "none", "dashed", "solid",
                                                                 "double"};
inline constexpr std::array<std::string_view, 8> barrier_profile_names{
    "new-jersey", "f-shape", "w-beam", "cable", "curb", "thrie-beam", "hedge", "fence"};
inline constexpr std::array<std::string_view, 4> prop_kind_names{"pole", "tree", "sign", "cone"};

/// Adds the layout's paint and zones, which do not depend on the ground. Checks every value, and
/// throws at its `source`. Returns what could not be built as it was given.
Notes paint_site(Site& site, const SiteLayout& layout);

/// Adds its objects and lines to a site whose ground is set, with the same checks.
void place_objects(Site& site, const SiteLayout& layout);

struct SiteSpec {
  /// Without it the ground is level at z = 0, or is inferred from the tapes if that would not carry
  /// them.
  std::optional<Tin> terrain{};
  Color ground_color = default_ground_color;
  std::shared_ptr<const AerialImage> aerial{};
  bool ground_shown = true;
  SiteLayout layout{};
  Light light{};
  SurfaceKind ground_surface = SurfaceKind::grass;
  bool ground_filtered = false;  ///< A filter found the terrain in a scan.
};

/// A site that is built once and shared by any number of scenes, from any thread.
struct PreparedSite {
  /// What is kept of a site without terrain, to stand its objects on inferred ground.
  struct Ungrounded;

  std::shared_ptr<const Site> site{};
  Notes notes{};  ///< What could not be built as it was given.
  std::shared_ptr<const Ungrounded> ungrounded{};
  std::vector<LabelSpec> labels{};
};

/// Builds the ground and what is on it. Throws `Error`.
PreparedSite prepare_site(SiteSpec spec);

/// A measured crush profile, which grows from nothing at `start` to `depths` at `end`.
struct CrushSpec {
  CrushSide side = CrushSide::front;
  std::optional<TimeSpec> start{};  ///< Without it, the vehicle is damaged from the beginning.
  std::optional<TimeSpec> end{};    ///< By default 0.1 s after the start.
  std::optional<std::array<double, 2>> span{};  ///< Along that side, in body axes; else all of it.
  std::vector<double> depths{};                 ///< Evenly spaced: left to right, or rear to front.
  Source source{};
};

/// Where a vehicle is at one time. Its motion is integrated from there, both ways.
struct StartSpec {
  double time = 0;
  SitePoint at{};  ///< Of the centre of gravity.
  double heading = 0;
  double speed = 0;  ///< Along the heading.
  Source source{};
};

/// Couples a trailer to another vehicle. Unless its tape has rows, it follows with no slip at its
/// axles, and any of that tape's dimensions may be NaN for a usual value.
struct HitchSpec {
  std::string tower{};
  std::optional<double> kingpin_to_axle{};  ///< To the middle of the trailer's axles.
  std::optional<double> offset{};           ///< Ahead of the tower's last axle.
  Source source{};
};

/// Names the pedestrian whom a two-wheeler's rider becomes when they leave it.
struct RiderSpec {
  std::string name{};
  Source source{};
};

/// A pose that a vehicle passes through after the end of its path.
struct PoseSpec {
  double time = 0;
  Vec2 at = Vec2::Zero();
  std::optional<double> heading{};  ///< Reached by the shorter turn. By default, the one before.
  std::optional<double> roll{};     ///< For one that falls over. By default, the one before.
  Source source{};
};

/// Gives motion to a tape that has speeds and no positions. The tape's `reference` follows it.
struct PathSpec {
  std::vector<Vec2> points{};
  std::optional<double> radius{};  ///< Of its corners, which are rounded as a road's are.
  std::optional<double> arrive{};  ///< The time at its last point. By default, the last row's.
  std::vector<PoseSpec> then{};    ///< The vehicle slows evenly to rest at the last.
  Source source{};
};

/// A what-if ghost, which needs no tape. It goes another vehicle's way, and then straight on.
struct CopySpec {
  std::string of{};
  std::optional<TimeSpec> from{};       ///< Until then it is the original. By default, the start.
  std::optional<double> speed_limit{};  ///< From then it goes no faster than this.
  std::optional<TimeSpec> brake_at{};   ///< From then it slows to rest at `deceleration`.
  double deceleration = 0;
  Source source{};
};

/// One recording, and how its vehicle looks. A traffic record has a tape for each of many vehicles.
struct VehicleSpec {
  std::string name{};  ///< By default the tape's. With several tapes, it goes before each one's.
  std::vector<Tape> tapes{};
  std::optional<Color> color{};  ///< By default, one unlike those of the other vehicles.
  std::optional<bool> ghost{};   ///< By default, every compared run but the first is translucent.
  bool tyre_marks = true;
  bool cg_trail = false;
  bool wheel_trails = false;
  MeshPtr model{};  ///< The user's own body, x forward and z up, at any scale.
  std::vector<CrushSpec> crush{};
  std::optional<HitchSpec> hitch{};
  std::optional<RiderSpec> rider{};
  std::optional<DriverSide> driver{};  ///< By default, the side nearer the middle of the road.
  Source source{};                     ///< Of the name.
  std::optional<StartSpec> start{};    ///< For a tape of accelerations, with no positions.
  Arrows arrows{};
  std::optional<PathSpec> path{};
  std::optional<CopySpec> copy{};
  std::shared_ptr<const Beam> beam{};  ///< Of each headlamp. By default, the built-in low beam.
  std::optional<bool> headlamps{};     ///< By default they are lit from dusk, and in fog.
};

/// Seeded fragments thrown from a vehicle. They are illustration, not reconstruction.
struct DebrisSpec {
  std::size_t vehicle = 0;  ///< An index into `vehicle_names`.
  TimeSpec time{};
  std::size_t count = Debris{}.count;
  double spread = Debris{}.spread;  ///< The standard deviation of each part of their velocity.
  std::uint64_t seed = Debris{}.seed;
  Source source{};
};

/// A distance in plan, which is measured and drawn with extension lines and arrows.
struct DimensionSpec {
  PlaceSpec from{};
  PlaceSpec to{};
  std::string label{};  ///< Goes before the distance.
  /// When its vehicles are measured. Without it the dimension moves with them.
  std::optional<TimeSpec> time{};
  /// Of the dimension line, to the left of the way from `from` to `to`. By default it is chosen.
  std::optional<double> offset{};
  std::optional<TimeSpec> appears{};
  std::optional<TimeSpec> until{};
  Source source{};
};

struct SceneSpec {
  std::string title{};
  std::variant<SiteSpec, PreparedSite> site{};
  std::vector<VehicleSpec> vehicles{};
  std::vector<DebrisSpec> debris{};
  std::vector<LabelSpec> labels{};
  std::vector<DimensionSpec> dimensions{};
  /// Whether the recordings are alternative runs, which never meet. By default they are if their
  /// vehicles start inside each other.
  std::optional<bool> compare{};
  bool for_plots = false;  ///< A tape may lack positions. Such a scene cannot be drawn.
};

/// The names of the scene's vehicles, one for each tape. A repeated default name is numbered, as in
/// "run (2)". Throws `Error` if a given name is repeated.
std::vector<std::string> vehicle_names(std::span<const VehicleSpec> vehicles);

struct BuiltScene {
  Scene scene{};     ///< Ready for `moment_at` and `find_events`.
  Notes notes{};     ///< What was assumed or changed, including the warnings.
  Notes warnings{};  ///< Signs that a vehicle is misplaced, as by wrong units or axes.
};

/// Named events are found in the scene without its crush, and without whatever waits for an event
/// to appear. Throws `Error`.
BuiltScene build_scene(SceneSpec spec);

}  // namespace crashreel
#pragma GCC visibility pop
