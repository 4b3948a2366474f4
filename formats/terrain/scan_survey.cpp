#include "crashreel/formats/terrain/scan_survey.hpp"

#include <fmt/core.h>

#include <atomic>

#include "crashreel/formats/clouds/cloud_file.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/terrain/voids.hpp"
#include "crashreel/scenes/clouds/ground.hpp"

namespace crashreel {
namespace {

// A scan is averaged if it has more points than this and they are also closer together than this,
// in metres. Triangles that small would show the scanner's noise, and take many seconds to make.
constexpr std::size_t most_unaveraged_points = 1'000'000;
constexpr double finest_unaveraged_spacing = 0.1;

// The points of some classes in the file's order, unless there are none or too many.
std::optional<ScanSurvey> survey_of_classes(const ScanReader& reader, const Progress& progress,
                                            bool (*wanted)(unsigned las_class)) {
  std::vector<std::vector<Vec3>> parts(reader.parts);
  std::atomic<std::size_t> count = 0;
  std::atomic<bool> others = false;
  for_each_part(reader, progress, [&](std::size_t part) {
    if (count > max_terrain_points) return;
    reader.read(part, [&](std::span<const ScanPoint> points) {
      const std::size_t before = parts[part].size();
      for (const ScanPoint& point : points) {
        if (wanted(point.las_class)) parts[part].push_back(point.place);
      }
      count += parts[part].size() - before;
      if (parts[part].size() - before < points.size()) others = true;
    });
  });
  if (count == 0 || count > max_terrain_points) return {};
  Survey survey{
      .file = reader.file,
      .kind = fmt::format("{}, {} of {} returns", reader.format, count.load(), reader.count),
      .units = reader.units,
      .scanned = true,
      .side_files = reader.side_files};
  survey.make_room(count);
  for (std::vector<Vec3>& part : parts) {
    survey.points.insert(survey.points.end(), part.begin(), part.end());
    part = std::vector<Vec3>();
  }
  drop_void_points(survey);
  return ScanSurvey{std::move(survey), {.files = {reader.file}, .has_other_points = others}};
}

}  // namespace

ScanSurvey read_scan_survey(const std::filesystem::path& path, const TerrainOptions& options) {
  const ScanReader reader = open_scan(path, options.named_at);
  const bool may_average = reader.count > most_unaveraged_points && !options.method;
  CloudFile file = may_average ? read_cloud(path, {.reading = options}) : CloudFile();
  const bool dense = may_average && plan_spacing({&file.cloud, 1}) < finest_unaveraged_spacing;
  if (!dense && reader.count <= max_cloud_points) {
    if (auto classified = survey_of_classes(reader, options.progress, is_ground_class)) {
      return std::move(*classified);
    }
  }
  if (!may_average) file = read_cloud(path, {.reading = options});
  ScanGround ground = find_ground({&file.cloud, 1});
  if (!dense && is_bare_ground(*file.cloud, ground)) {
    const auto is_point = [](unsigned las_class) { return !is_noise_class(las_class); };
    if (auto all = survey_of_classes(reader, options.progress, is_point)) {
      all->survey.note(0,
                       "no point is classed as ground, and all were used, since nothing "
                       "stands on them");
      return std::move(*all);
    }
  }
  ScanSurvey scan{{.file = reader.file,
                   .kind = fmt::format("{}, {} returns", reader.format, reader.count),
                   .points = std::move(ground.points)},
                  std::move(file.placed),
                  file.scale};
  scan.survey.notes.assign(scan.terrain.notes.begin() + 1, scan.terrain.notes.end());
  scan.terrain.notes.clear();
  scan.terrain.has_other_points = true;
  scan.terrain.filtered = ground.filtered;
  scan.survey.note(0, ground.filtered ? "no point is classed as ground, so a filter found it"
                                      : "its ground points were averaged and thinned");
  if (!options.fallback_unit) {
    for (Vec3& point : scan.survey.points) point = point.cwiseQuotient(file.scale);
    scan.scale = Vec3::Ones();
    if (!options.unit && !scan.terrain.stated.plan && !scan.terrain.converted) {
      scan.terrain.unit.reset();
    }
  }
  return scan;
}

}  // namespace crashreel
