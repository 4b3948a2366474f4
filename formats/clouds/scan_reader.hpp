#pragma once

// What every reader of scans gives: the file's own numbers, in parts that any thread may read.

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/terrain/map_units.hpp"
#include "crashreel/scenes/space.hpp"

namespace crashreel {

/// A point as its file has it. What the file lacks is 0.
struct ScanPoint {
  Vec3 place = Vec3::Zero();
  std::array<float, 3> color{};  ///< Red, green and blue, up to 1, 255 or 65,535.
  float intensity = 0;
  std::uint8_t las_class = 0;
};

/// A colour's channel or an intensity, from any number. NaN gives 0.
inline float as_level(double number) {
  return std::isnan(number) ? 0 : static_cast<float>(std::clamp(number, -1e30, 1e30));
}
inline std::uint8_t as_class(double number) {
  return number >= 0 && number <= 255 ? static_cast<std::uint8_t>(number) : 0;
}

/// Ground, the key points of a ground model, and road surface.
constexpr bool is_ground_class(unsigned las_class) {
  return las_class == 2 || las_class == 8 || las_class == 11;
}
constexpr bool is_noise_class(unsigned las_class) { return las_class == 7 || las_class == 18; }

/// How many points a reader passes on at a time, so that they stay in the cache.
inline constexpr std::size_t scan_batch_points = 8192;

using TakePoints = std::function<void(std::span<const ScanPoint>)>;

struct ScanReader {
  std::string file{};
  std::string format{};   ///< For the summary, such as "LAS".
  std::size_t count = 0;  ///< With withheld points and missing returns, which are never passed on.
  MapUnits units{};
  std::vector<std::filesystem::path> side_files{};
  std::size_t parts = 0;
  /// Passes on a part's points in order, a batch at a time. Throws `Error`.
  std::function<void(std::size_t part, const TakePoints& take)> read{};
};

/// Chooses the reader by the file's content. Throws `Error`.
ScanReader open_scan(const std::filesystem::path& path, const Source& named_at = {});

/// Calls `read_part` for each part on all cores. If several throw, the first in the file counts.
/// Progress is in megabytes.
void for_each_part(const ScanReader& reader, const Progress& progress,
                   const std::function<void(std::size_t part)>& read_part);

/// Whether the file holds everything that a scanner saw, and not only a survey of the ground:
/// LAS, LAZ, PTS, PTX, PLY or text whose points have colours or intensities, or PLY of many
/// points and no faces. A table whose columns the user has named is a survey.
bool is_scan(const std::filesystem::path& path, bool columns_named = false);

/// Whether a file that is named as an input is a cloud. Bare points in PLY or `.xyz` count too.
bool is_cloud_input(const std::filesystem::path& path);

// The readers, which `open_scan` chooses from.
inline bool is_las(std::string_view bytes) { return bytes.starts_with("LASF"); }
ScanReader open_las(const InputFile& input, const std::string& file);

struct PlyContents {
  std::size_t points = 0;
  bool faces = false;
  bool colors = false;
  bool intensities = false;
};
PlyContents ply_contents(std::string_view bytes, const std::string& file);
ScanReader open_ply(const InputFile& input, const std::string& file);

/// Whether the text starts with a count of points on a line of its own, as PTS and PTX do.
bool starts_with_count(std::string_view text);
ScanReader open_pts(const InputFile& input, const std::string& file);
ScanReader open_ptx(const InputFile& input, const std::string& file);

/// Whether a table's rows are points with colours or intensities, and not a vehicle's motion.
bool is_scan_table(std::string_view text);
ScanReader open_scan_table(const InputFile& input, const std::string& file);

}  // namespace crashreel
