#pragma once

// The place: its ground, its light, and what is painted or stands on it, in world axes and metres.
// Map coordinates need no offset. Do not change a site once a `Scene` or a `Studio` holds it.
//
//     auto site = std::make_shared<Site>();
//     site->ground = Ground(delaunay({{0, 0, 0}, {100, 0, 2}, {0, 100, 0}}));
//     const double z = site->ground.height({50, 10});  // 1

#include <functional>
#include <limits>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <utility>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/geometry/mesh.hpp"
#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/space.hpp"

// Declared before the pragma below, so that they stay private to the library.
namespace crashreel {
struct BarrierModel;
struct Beam;
class Cloud;
class RoadSurface;
struct RoadModel;
}  // namespace crashreel

#pragma GCC visibility push(default)
namespace crashreel {

/// A time in seconds, or an event such as "collision" or "pickup.landing#2+0.5".
struct TimeSpec {
  // NOLINTBEGIN(*-explicit-*): a time is written as a bare number or name.
  TimeSpec(double time = 0) : seconds(time) {}
  TimeSpec(int time) : seconds(time) {}
  TimeSpec(const char* name) : event(name) {}
  // NOLINTEND(*-explicit-*)
  TimeSpec(std::string name, Source written_at)
      : event(std::move(name)), source(std::move(written_at)) {}

  /// An event's is infinite until `build_scene` has found it.
  double seconds = std::numeric_limits<double>::infinity();
  std::string event{};
  Source source{};
};

enum class Sky : std::uint8_t { clear, overcast };

/// The sun, sky and air of the shaded style. The default is a clear day with a high sun.
struct Light {
  /// The unit vector toward the sun as it is seen, in world axes. At night it points downward.
  Eigen::Vector3f sun = Eigen::Vector3f(-0.30F, -0.42F, 0.856F).normalized();
  Sky sky = Sky::clear;
  /// In fog, the distance at which 5% of contrast is left.
  std::optional<double> visibility{};
  double north = pi / 2;   ///< Anticlockwise from +x.
  bool sun_given = false;  ///< By the user. Otherwise the sun is illustrative.
  std::string when{};      ///< The date and time that the sun was worked out for, if it was.
  double exposure = 0;     ///< In stops, added to the exposure that suits the light.
};

enum class LampKind : std::uint8_t { street, head, tail, brake, indicator, signal };

/// A point source of light.
struct Lamp {
  LampKind kind = LampKind::street;
  Transform to_world = Transform::Identity();  ///< The beam's axes, with x ahead and z up.
  /// Candelas in every direction; or with a beam, what the beam's own are multiplied by.
  double intensity = 0;
  std::shared_ptr<const Beam> beam{};
  Color color = white;
  int vehicle = -1;  ///< Which of the scene's vehicles carries it, if any.
};

/// A triangulated irregular network: one height at each place that it covers.
struct Tin {
  std::vector<Vec3> points{};
  std::vector<Triangle> triangles{};  ///< Anticlockwise from above.
  /// `neighbours[t][k]` lies across the edge from corner k to corner k + 1, or is `no_face`.
  std::vector<std::array<std::uint32_t, 3>> neighbours{};
  /// The triangles were made to fill the points' convex hull, so slivers along it mean nothing.
  bool fills_hull = false;
  std::vector<std::array<std::uint32_t, 2>> breaks{};  ///< Edges on breaklines, lower end first.
  Source source{};                                     ///< What errors name.
  bool has_curbs = false;  ///< It was made to carry roads, so its steps must stay sharp.
};

/// A line that triangles may not cross. A point whose height is NaN lies on the surface that the
/// other points make.
using Breakline = std::vector<Vec3>;

/// Fills in `neighbours`, turns each triangle anticlockwise, and drops those with no area in plan.
Tin make_tin(std::vector<Vec3> points, std::vector<Triangle> triangles, const Source& source = {});

/// The Delaunay triangulation of the points in plan, constrained by the breaklines, with exact
/// predicates. Of several points at one place the first is kept. Points keep their order; those of
/// breaklines and of their crossings follow. Collinear points give no triangles.
Tin delaunay(std::vector<Vec3> points, std::span<const Breakline> breaklines = {},
             const Source& source = {});

/// The greedy triangulation: of all pairs of points in order of length, then of their indices,
/// each that crosses none kept before and passes through no other point. Breaklines are kept
/// first. Points are as for `delaunay`.
Tin greedy(std::vector<Vec3> points, std::span<const Breakline> breaklines = {},
           const Source& source = {});

std::size_t count_edges(const Tin& tin);
Box3 bounds_of(const Tin& tin);

/// How far the drawn ground reaches beyond the survey.
inline constexpr double horizon_distance = 20'000;

struct SurfacePoint {
  double height = 0;
  Vec3 normal = Vec3::UnitZ();
  bool surveyed = true;  ///< False on the apron around a survey.
};

/// The surface that is drawn and stood on: a survey without its hull's slivers, joined without a
/// crack to an apron that fills its holes and carries it to the horizon. Copies share their data,
/// and any thread may ask at any time.
class Ground {
 public:
  /// Level ground through `centre`.
  explicit Ground(const Vec3& centre = Vec3::Zero());
  explicit Ground(Tin survey);

  /// The survey's triangles come first, then the apron's.
  [[nodiscard]] const Tin& surface() const;
  [[nodiscard]] std::size_t surveyed_triangles() const;
  /// The bounds of the survey without its apron. They are empty for level ground.
  [[nodiscard]] const Box3& bounds() const;

  /// Whether the survey's triangles overlapped or met in steps, and were made into one sheet.
  [[nodiscard]] bool merged() const;

  /// The ground under a point in plan. It is defined everywhere, also outside the survey.
  [[nodiscard]] SurfacePoint at(const Vec2& place) const;
  [[nodiscard]] double height(const Vec2& place) const { return at(place).height; }

  /// The path on the ground, with a point added wherever it crosses an edge.
  [[nodiscard]] std::vector<Vec3> drape(std::span<const Vec2> path) const;

  /// The fraction of the way from `from` to `to` at which the line first passes under the ground.
  [[nodiscard]] std::optional<double> first_hit(const Vec3& from, const Vec3& to) const;

  /// The bridges' decks that wheels stand on above the ground. Null if there are none.
  [[nodiscard]] const RoadSurface* decks() const { return decks_.get(); }
  void set_decks(std::shared_ptr<const RoadSurface> decks) { decks_ = std::move(decks); }

 private:
  struct Data;
  std::shared_ptr<const Data> data_;
  std::shared_ptr<const RoadSurface> decks_;
};

/// A photograph of the ground from above. Alpha is 0 where it has no data.
struct AerialImage {
  Image image{};
  /// World x and y to pixel coordinates, in which the top-left pixel covers the unit square.
  Eigen::Affine2d to_pixels = Eigen::Affine2d::Identity();
};

enum class ObjectKind : std::uint8_t { solid, barrier, ramp, prop, model, deck };

/// The parts of a site object that depend on time.
struct ObjectState {
  TimeSpec start{};
  /// Takes the seconds since `start`, which may be negative or infinite. It must be a pure
  /// function, safe on any thread, and should return the same meshes for the same shapes.
  std::function<std::vector<Placed>(double)> parts{};
};

/// Something that stands on the site.
struct SiteObject {
  std::string name{};
  ObjectKind kind = ObjectKind::solid;
  std::vector<Placed> parts{};  ///< Those that never change, which renderers prepare once.
  Polygon footprint{};          ///< Where it meets the ground.
  Box3 bounds{};                ///< In world axes, over all time.
  std::vector<Vec2> path{};     ///< A barrier's or a ramp's centre line.
  bool cone = false;            ///< Too light to count as a run's impact.
  std::optional<ObjectState> state{};
  /// What a plan draws, if not the footprint: a rail and its posts, or a signal's symbol.
  std::vector<Polygon> plan_shapes{};
  std::shared_ptr<const BarrierModel> barrier{};  ///< How a barrier deflects, if it does.

  [[nodiscard]] std::vector<Placed> changing_parts(double time) const;
  /// The fixed parts and the changing ones. There are none before the object appears.
  [[nodiscard]] std::vector<Placed> parts_at(double time) const;
};

/// Paint and lines that are not there from the beginning. They lie over the fixed paint.
struct LatePaint {
  TimeSpec appears{};
  std::vector<Decal> decals{};
  std::vector<Polyline> polylines{};
};

/// The side of the road that vehicles keep to.
enum class Traffic : std::uint8_t { right, left };

/// What one column of a signal's lamps shows.
enum class Aspect : std::uint8_t {
  unknown,  ///< Nothing says what it showed, and the picture says so.
  dark,
  red,
  red_amber,
  amber,
  green,
  flashing_red,
  flashing_amber,
  flashing_green
};

/// As the approaching driver sees it.
enum class SignalArrow : std::uint8_t { none, left, ahead, right };

/// All that a signal shows at once. A green left arrow alone is {dark, left, green}.
struct SignalState {
  Aspect aspect = Aspect::unknown;  ///< Of the round lamps.
  SignalArrow arrow = SignalArrow::none;
  Aspect arrow_aspect = Aspect::dark;

  bool operator==(const SignalState&) const = default;
};

struct SignalChange {
  TimeSpec time{};
  SignalState state{};
};

/// A traffic signal's timing and lamps. Its post and housing are one of the site's objects.
struct Signal {
  std::string name{};
  bool named = false;                      ///< By the user, so the overlay shows it.
  Transform head = Transform::Identity();  ///< At the middle of its lamps, with x toward traffic.
  std::vector<SignalArrow> columns{};      ///< Of lamps, from the driver's left.
  std::vector<Vec3> stop_line{};           ///< May be empty.
  std::vector<SignalChange> changes{};     ///< In order of time.
  std::optional<double> cycle{};
  std::optional<TimeSpec> appears{};
  Source source{};
};

struct Zone {
  std::string name{};
  Polygon polygon{};
};

inline constexpr Color default_ground_color = rgb(0x7d9560);

/// The ground and everything on it but vehicles. A sweep prepares it once for all its runs.
struct Site {
  Ground ground{};
  Color ground_color = default_ground_color;
  std::shared_ptr<const AerialImage> aerial{};
  bool ground_shown = true;      ///< When false it neither is drawn nor hides.
  bool ground_inferred = false;  ///< Shaped from the tapes, which the picture must say.

  std::vector<Decal> decals{};  ///< Within a layer, later ones lie on top.
  std::vector<SiteObject> objects{};
  std::vector<Polyline> polylines{};
  std::vector<Zone> zones{};
  std::vector<LatePaint> late_paint{};
  Light light{};
  std::vector<Signal> signals{};
  Traffic traffic = Traffic::right;
  std::shared_ptr<const RoadModel> roads{};
  Box3 road_bounds{};              ///< Of the road networks. It is empty if there are none.
  bool ground_from_roads = false;  ///< There is no terrain, and roads gave the ground its shape.
  /// Paint that is no part of the place, so that only the shaded style shows it: a measured grid
  /// under vehicles that have nothing else, or the grey wash beyond a survey.
  std::vector<Decal> pad{};
  int grid_spacing = 0;  ///< Of the pad's grid, in metres.
  SurfaceKind ground_surface = SurfaceKind::grass;
  std::vector<Lamp> lamps{};
  std::vector<std::shared_ptr<const Cloud>> clouds{};  ///< Laser scans.
  bool ground_filtered = false;  ///< A filter found it in a scan, which the picture must say.
};

}  // namespace crashreel
#pragma GCC visibility pop
