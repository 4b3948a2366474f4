#pragma once

// What every reader of terrain gives: the file's own numbers, as x east, y north and z up.

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/formats/terrain/terrain_file.hpp"

namespace crashreel {

struct Survey {
  std::string file{};
  std::string kind{};  ///< For the summary, such as "ESRI grid".
  std::vector<Vec3> points{};
  std::vector<std::uint32_t> lines{};  ///< Where each point is in the file; empty if it is binary.
  std::vector<Triangle> faces{};       ///< Empty unless the file has its own.
  std::vector<Breakline> breaklines{};
  MapUnits units{};
  bool units_may_be_overruled = false;  ///< The user may overrule them.
  bool in_metres = false;               ///< Converted already, whatever its units were.
  bool gridded = false;                 ///< So no two points share a place.
  bool scanned = false;                 ///< Its points are a scanner's own returns.
  std::vector<std::filesystem::path> side_files{};
  Notes notes{};

  /// Throws past `max_terrain_points`.
  void make_room(std::size_t count);
  void add_point(const Vec3& point, std::size_t line);
  /// Its corners are indices of points. Throws if there are fewer than three.
  void add_face(const std::vector<std::uint32_t>& corners, std::size_t line);
  void note(std::size_t line, const std::string& text);
  [[nodiscard]] Source source_of(std::size_t point) const;
};

void read_point_table(std::string_view text, const std::string& order, Survey& survey);
void read_landxml(std::string_view text, const std::string& surface, Survey& survey);
void read_obj(std::string_view text, Survey& survey);
bool is_ply(std::string_view bytes);
void read_ply(std::string_view bytes, Survey& survey);
void read_dxf_survey(const TerrainOptions& options, Survey& survey);
bool is_esri_grid(std::string_view text);
void read_esri_grid(std::string_view text, Survey& survey);
void read_geotiff(std::string_view bytes, Survey& survey);

}  // namespace crashreel
