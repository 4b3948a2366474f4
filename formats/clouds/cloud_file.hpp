#pragma once

#include <bitset>
#include <cmath>
#include <filesystem>
#include <memory>
#include <optional>
#include <vector>

#include "crashreel/formats/terrain/terrain_file.hpp"
#include "crashreel/scenes/clouds/cloud.hpp"

namespace crashreel {

inline constexpr std::size_t max_cloud_points = 500'000'000;

/// Outlines and heights are in the scene's metres.
struct CloudOptions {
  /// The units, coordinate systems and progress. With no unit from anywhere, the file is in metres.
  TerrainOptions reading{};
  std::optional<Polygon> crop{};
  double lowest = -HUGE_VAL;
  double highest = HUGE_VAL;
  std::optional<std::bitset<256>> classes{};  ///< LAS classes. By default, all but noise.
  std::vector<Polygon> remove{};
  std::optional<Ground> above{};  ///< If it is given, only what stands on this ground is kept.
};

struct CloudFile {
  std::shared_ptr<const Cloud> cloud{};  ///< Null if no point is left.
  /// The classified ground that `classes` left out, which still carries the vehicles; or null.
  std::shared_ptr<const Cloud> hidden_ground{};
  Terrain placed{};           ///< Its units, map, files and notes. It has no triangles.
  Vec3 scale = Vec3::Ones();  ///< From `placed`'s units to metres.
};

/// Streams a scan on all cores. Throws `Error`.
CloudFile read_cloud(const std::filesystem::path& path, const CloudOptions& options = {});

}  // namespace crashreel
