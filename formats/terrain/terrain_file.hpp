#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "crashreel/formats/terrain/scene_map.hpp"
#include "crashreel/scenes/site.hpp"

namespace crashreel {

inline constexpr std::size_t max_terrain_points = 25'000'000;

enum class TinMethod : std::uint8_t { delaunay, greedy };

/// From "delaunay" or "greedy". Throws `Error`.
TinMethod tin_method(const std::string& name, const Source& source);

/// Units are given as their length in metres.
struct TerrainOptions {
  std::optional<double> unit{};  ///< As the user gave it. A file that contradicts it is an error.
  /// The unit of a file that states none. If it is set, the result is in metres. Otherwise the
  /// result is in the file's own coordinates.
  std::optional<double> fallback_unit{};
  std::string order{};    ///< The columns of a point file with no header, such as "PNEZD".
  std::string surface{};  ///< Which surface of a LandXML file; the first by default.
  std::optional<TinMethod> method{};    ///< When given, it also replaces a file's own faces.
  std::vector<Breakline> breaklines{};  ///< In the coordinates of the result.
  std::vector<std::filesystem::path> breakline_files{};  ///< DXF or LandXML.
  std::optional<MapUnits> crs{};  ///< In place of the coordinate system that the file states.
  SceneMap map{};                 ///< The scene's, so far.
  Source named_at{};
  Progress progress{};  ///< Of reading a scan, in megabytes.
};

struct Terrain {
  Tin tin{};
  std::optional<double> unit{};         ///< Of the file's x and y, where anything says what it is.
  std::optional<double> height_unit{};  ///< Of the file's z, where that differs.
  SceneMap map{};                       ///< The scene's, once it has taken in this file.
  bool converted = false;               ///< From another coordinate system to that map's.
  std::vector<std::filesystem::path> files{};  ///< Every file that was read.
  Notes notes{};                               ///< What was read, then the warnings.
  MapUnits stated{};                           ///< What the file says of its own coordinates.
  bool has_other_points = false;               ///< The file is a scan, with more than its ground.
  bool filtered = false;                       ///< A filter found the ground in a scan.
};

/// Reads a point table, LandXML, an ESRI ASCII grid, GeoTIFF, OBJ, PLY, DXF or a scan, as x east,
/// y north and z up. Throws `Error`.
Terrain read_terrain(const std::filesystem::path& path, const TerrainOptions& options = {});

/// The same for points that are in metres already, such as a deck's own.
Terrain terrain_from_points(std::vector<Vec3> points, const TerrainOptions& options = {});

/// Saves as OBJ (`.obj`) or LandXML (`.xml`) a terrain in its file's own coordinates. Every number
/// reads back exactly. `provenance` is a line of JSON, which becomes a comment.
void write_terrain(const Terrain& terrain, const std::filesystem::path& path,
                   const std::string& provenance = {});

}  // namespace crashreel
