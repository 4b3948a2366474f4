#pragma once

// A road network as plain geometry in the scene's axes. Every network reader and a deck's own
// roads fill it, and one builder makes the surfaces, paint, kerbs, bridges and ground from it.
// Lanes and areas may overlap freely: the builder joins what lies at one level, and finds for
// itself what passes over what.

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/image.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// Where two kinds overlap at one level, the later in this list is drawn.
enum class Paving : std::uint8_t {
  verge,     ///< Unpaved, in the ground's colour, but with the road's heights.
  sidewalk,  ///< Also footpaths and paved islands.
  curb,      ///< A strip of kerbstones or a concrete gutter.
  shoulder,  ///< Also parking lanes, borders and paved medians.
  cycle,
  driving,
};

/// A strip between two edges. `left[i]` and `right[i]` end one straight cross-section, so both
/// have the same number of points, at least two. The width may be zero in places.
struct Lane {
  Paving paving = Paving::driving;
  std::vector<Vec3> left{};
  std::vector<Vec3> right{};
  /// How far its surface stands above those edges, as a sidewalk does above its road.
  double raised = 0;
  std::optional<Color> color{};  ///< In place of its paving's.
  bool unstated = false;         ///< The file gives it no use, so its paving is a guess.
};

/// A painted line along `points`, which lie on the road.
struct RoadMark {
  std::vector<Vec3> points{};
  double width = 0.12;
  std::optional<std::array<double, 2>> dash{};  ///< On, then off, starting with a dash.
  Color color = rgb(0xf0f0ea);
};

/// A painted shape that lies on the road, such as an arrow or one bar of a crosswalk.
struct PaintedShape {
  std::vector<Vec3> outline{};  ///< In either winding, not closed.
  Color color = rgb(0xf0f0ea);
};

/// A junction, a square or any other surface that is not a strip.
struct PavedArea {
  Paving paving = Paving::driving;
  std::vector<Vec3> outline{};  ///< In either winding, not closed. It may touch or cross itself.
  double raised = 0;
  std::optional<Color> color{};
};

/// A stretch of road, such as one lane section of OpenDRIVE or one edge of SUMO. It is built
/// fastest and cleanest if its lanes are listed from left to right and have the same
/// cross-sections, with each lane's right edge equal to the next one's left edge.
struct NetworkRoad {
  std::vector<Lane> lanes{};
  std::vector<PavedArea> areas{};
  std::vector<RoadMark> marks{};
  std::vector<PaintedShape> shapes{};
  /// The name of the junction that it is part of, if any. Gaps that one junction's lanes enclose
  /// are paved, and its marks are drawn only along the edge of the junction's driving surface.
  std::string junction{};
  /// It is a deck with nothing but piers under it, even where it crosses no other road.
  bool bridge = false;
  Source source{};
};

struct RoadNetwork {
  std::vector<NetworkRoad> roads{};
  /// When false, every z is a height above the ground: 0, except on bridges and their approaches.
  bool has_heights = true;
  std::string credit{};   ///< What its licence asks every picture to say.
  std::string assumed{};  ///< A notice of what is drawn but was not in the file.
  /// How many of each kind of thing the file holds that are not drawn, by a singular noun.
  std::map<std::string, std::size_t> not_drawn{};
  Source source{};
};

}  // namespace crashreel
