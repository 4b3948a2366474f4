#pragma once

// Brings georeferenced places into the scene's x and y. PROJ does the work, in the GDAL module,
// and never uses the network. The module is not loaded while there is nothing to convert.

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/scenes/error.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// Where on the earth a file's x and y lie. They are in metres, or else in degrees. With none of
/// the first three members set, they are not georeferenced.
struct MapFrame {
  std::string system{};  ///< In any form that `units_of_system` reads.
  bool degrees = false;  ///< Longitude and latitude: on `system`, or else on WGS 84.
  std::optional<Vec2> origin_degrees{};  ///< Longitude and latitude of the origin of a `LocalMap`.
  /// From x and y to the system's own, such as the offset of a road network.
  Eigen::Isometry2d to_system = Eigen::Isometry2d::Identity();
  /// What the file's numbers were multiplied by. Feet count as whichever foot the system has.
  double unit = 1;
  Source source{};

  [[nodiscard]] bool is_known() const { return degrees || origin_degrees || !system.empty(); }
};

/// The frame of a file that states `units`, once its numbers are multiplied by `unit`.
MapFrame frame_of(const MapUnits& units, double unit, const Source& source);

/// The system that a `crs` key names, with its units. "none" gives an empty one. Throws `Error`.
MapUnits named_system(const std::string& text, const Source& source);

/// For notes, such as "WGS 84 / UTM zone 30N".
std::string frame_name(const MapFrame& frame);

/// Changes x and y from one known frame to another. Throws `Error` at the source of `from`.
void change_frame(const MapFrame& from, const MapFrame& to, std::span<Vec3> points);

/// Does the same, and turns each point's heading with it.
void change_frame(const MapFrame& from, const MapFrame& to, std::span<Vec3> points,
                  std::span<double> headings);

/// The scale factor of a grid that is over 0.5% off true scale at `place`, such as Web Mercator:
/// grid length over ground length, in the direction where that is furthest from 1.
std::optional<double> false_scale(const MapFrame& frame, const Vec2& place);

/// A road network that was moved onto the scene's map, and that its simulator's logs must follow.
struct MovedNetwork {
  MapFrame frame{};
  Box2 before{};  ///< Its bounds in its own x and y.
  Box2 after{};
};

/// The frame of the scene's x and y, which the first georeferenced file sets unless the deck does.
struct SceneMap {
  MapFrame frame{};
  bool stated = false;  ///< By the deck's own `crs`.
  /// The grids of files that come later. A file that cannot set the frame takes the first of them.
  std::vector<MapFrame> offers{};
  std::vector<MovedNetwork> moved_networks{};
  std::optional<Vec2> first_place{};  ///< Where the first file on this map lies.

  /// Takes in a file that lies about `place`, in its own x and y. Returns whether it must go
  /// through `change_frame`. Throws `Error` if the scene's grid is off true scale there.
  bool admit(const MapFrame& file, const Vec2& place);

  /// For the note on a file that was converted: "converted from ... to ...".
  [[nodiscard]] std::string conversion_words(const MapFrame& file) const;
};

}  // namespace crashreel
