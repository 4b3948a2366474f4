#pragma once

// A scan as terrain.

#include <filesystem>
#include <optional>

#include "crashreel/formats/terrain/survey.hpp"

namespace crashreel {

struct ScanSurvey {
  Survey survey{};    ///< Its ground.
  Terrain terrain{};  ///< What is known so far of the result.
  /// If the points are converted already, what `convert_survey` would return.
  std::optional<Vec3> scale{};
};

/// Classified ground, and a scan of nothing but ground, keep every point, unless the scan is both
/// large and dense and no `method` is given. Any other scan is filtered and averaged.
ScanSurvey read_scan_survey(const std::filesystem::path& path, const TerrainOptions& options);

}  // namespace crashreel
