#pragma once

// What the networks that give roads as centre lines and widths have in common.

#include <optional>
#include <span>
#include <vector>

#include "crashreel/scenes/geometry/box_tree.hpp"
#include "crashreel/scenes/geometry/plan_line.hpp"
#include "crashreel/scenes/roads/network.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

inline constexpr double sidewalk_rise = 0.12;
inline constexpr const char* osm_credit = "map data © OpenStreetMap contributors, ODbL";

/// Distances along it are in plan. It has at least two points, of which none repeats the last.
using CenterLine = std::vector<Vec3>;

/// Leaves out points within 1 cm of the one before. The result may have fewer than two.
CenterLine without_repeats(std::span<const Vec3> points);

double length_in_plan(const CenterLine& line);

struct LinePlace {
  Vec3 point = Vec3::Zero();
  Vec2 direction = Vec2::UnitX();

  [[nodiscard]] Vec3 moved(double ahead, double left) const {
    return point + at_height(ahead * direction + left * direction.unitOrthogonal(), 0);
  }
};

/// Beyond either end, the line goes straight on.
LinePlace place_along(const CenterLine& line, double distance);

/// Empty if the two distances are within 5 cm of each other, or in the wrong order.
CenterLine part_between(const CenterLine& line, double from, double to);

/// The line with each end moved outward by `distance`.
CenterLine lengthened(CenterLine line, double distance);

/// A point at `left` of each of the line's, with mitred corners.
CenterLine shifted_left(const CenterLine& line, double left);

/// The share of the way along each of two segments at which they cross, if they do.
std::optional<Vec2> crossing_shares(const Vec2& a, const Vec2& b, const Vec2& c, const Vec2& d);

/// Each place at the height of the line beside it.
std::vector<Vec3> at_heights_of(std::span<const Vec3> line, std::span<const Vec2> places);

/// Does nothing for an empty line.
void add_line_mark(NetworkRoad& road, CenterLine line, bool dashed);

/// Zebra bars, or else a broken line along each side.
void add_crossing(NetworkRoad& road, const CenterLine& across, double width, bool zebra,
                  Traffic traffic);

/// A stop line or a give-way line, between two offsets to the left of a lane's end.
void add_holding_line(NetworkRoad& road, const CenterLine& lane, double left, double right,
                      bool stop, Traffic traffic);

struct Turns {
  bool left = false;
  bool ahead = false;
  bool right = false;
};

MarkingKind arrow_for(const Turns& turns);

/// An arrow shortly before the lane's end, if it is long enough and has any turn.
void add_lane_arrow(NetworkRoad& road, const CenterLine& lane, Turns turns, Traffic traffic);

/// Two rails, on ballast.
NetworkRoad railway_track(const CenterLine& line);

/// Where traffic goes, to keep posts and stray lines out of its way.
class PavedPlaces {
 public:
  /// Takes the lanes and areas of `least`, and of the kinds that are drawn over it.
  PavedPlaces(const RoadNetwork& network, Paving least);

  /// Whether no surface within 3 m of the point's height is within `margin` of it.
  [[nodiscard]] bool is_clear(const Vec3& point, double margin,
                              const NetworkRoad* ignored = nullptr) const;

 private:
  std::vector<Polygon> pieces_{};
  std::vector<const NetworkRoad*> owners_{};
  BoxTree tree_{};
};

/// Takes out the parts of lines that run over another road at their level.
void trim_overlapped_marks(RoadNetwork& network);

/// Takes out the lines and shapes that touch the roadway of `other`, which has paint of its own.
void remove_paint_over(RoadNetwork& network, const RoadNetwork& other);

}  // namespace crashreel
