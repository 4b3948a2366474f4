#include "crashreel/formats/clouds/cloud_file.hpp"

#include <fmt/core.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>
#include <array>
#include <mutex>

#include "crashreel/formats/clouds/scan_colors.hpp"
#include "crashreel/formats/clouds/scan_reader.hpp"
#include "crashreel/formats/files/sha256.hpp"
#include "crashreel/formats/terrain/conversion.hpp"
#include "crashreel/scenes/clouds/ground_patch.hpp"
#include "crashreel/scenes/geometry/bounds.hpp"

namespace crashreel {
namespace {

// Lower points belong to the ground that they are measured from.
constexpr double lowest_standing = 0.1;

Error too_many_scan_points(const std::string& file) {
  return {{file},
          fmt::format("the scan has more than {} points", max_cloud_points),
          "Give its [[cloud]] a `crop` around the site, or thin it."};
}

PointClass point_class(unsigned las_class) {
  if (las_class < 2 || las_class == 12) return PointClass::unclassified;  // 12 marks overlap.
  if (is_ground_class(las_class)) return PointClass::ground;
  if (las_class <= 5) return PointClass::vegetation;
  if (las_class == 6) return PointClass::building;
  return las_class == 13 || las_class == 14 ? PointClass::wire : PointClass::other;
}

// From the file's numbers to the scene's.
struct ScanPlacement {
  Vec3 scale = Vec3::Ones();
  std::optional<MapFrame> from{};  // If it is on another grid than the scene.
  MapFrame to{};

  void apply(std::span<const ScanPoint> points, std::vector<Vec3>& places) const {
    const Vec3 factors = from ? Vec3(from->unit, from->unit, scale.z()) : scale;
    places.resize(points.size());
    for (std::size_t i = 0; i < points.size(); ++i) {
      places[i] = points[i].place.cwiseProduct(factors);
    }
    if (from) change_frame(*from, to, places);
  }
};

// A few points settle the units and the map, by the rules for any survey.
ScanPlacement place_scan(const ScanReader& reader, const Vec3& first_point, TerrainOptions options,
                         CloudFile& file) {
  Survey survey{.file = reader.file, .points = {first_point}, .units = reader.units};
  options.fallback_unit = options.fallback_unit.value_or(1);
  Terrain& placed = file.placed;
  file.scale = convert_survey(survey, options, placed);
  placed.notes = std::move(survey.notes);
  if (!placed.converted) return {file.scale};
  return {file.scale, frame_of(placed.stated, placed.stated.plan.value_or(1), {reader.file}),
          placed.map.frame};
}

struct BoundedOutline {
  const Polygon* polygon = nullptr;
  Box2 box{};

  explicit BoundedOutline(const Polygon& of) : polygon(&of), box(bounding_box(of.outline)) {}
  [[nodiscard]] bool holds(const Vec2& place) const {
    return box.contains(place) && contains(*polygon, place);
  }
};

struct ScanTally {
  ScanLevels levels{};
  Box3 bounds{};  // Before cropping.
  std::size_t kept = 0;
  std::size_t removed = 0;
  std::size_t of_other_classes = 0;
  std::vector<CloudPoint> sample{};
};

// One pass through the file, which sorts its points into those that are shown and the rest.
class ScanPass {
 public:
  ScanPass(const ScanReader& reader, const CloudOptions& options, const ScanPlacement& placement,
           const ScanPalette& palette)
      : reader_(reader),
        options_(options),
        placement_(placement),
        palette_(palette),
        remove_(options.remove.begin(), options.remove.end()) {
    if (options.crop) crop_.emplace(*options.crop);
    for_each_part(reader, options.reading.progress, [&](std::size_t part) { read_part(part); });
  }

  [[nodiscard]] const ScanTally& tally() const { return tally_; }

  void finish(CloudFile& file) {
    if (tally_.removed > 0) {
      const GroundInfill patch = patch_ground(around_outlines_.finish(), options_.remove);
      shown_.add(patch.points);
      tally_.kept += patch.points.size();
      tally_.removed -= std::min(tally_.removed, patch.scanned);
    }
    if (tally_.kept == 0) return;
    file.cloud = shown_.finish({.name = std::filesystem::path(reader_.file).filename().string(),
                                .coloring = palette_.coloring,
                                .removed = tally_.removed,
                                .classes_left_out = tally_.of_other_classes > 0},
                               false_colors(palette_.coloring, tally_.sample));
    if (tally_.of_other_classes > 0) file.hidden_ground = hidden_ground_.finish();
  }

 private:
  struct Batch {
    std::vector<CloudPoint> shown{};
    std::vector<CloudPoint> hidden_ground{};
    std::vector<CloudPoint> around_outlines{};
    ScanTally tally{};
  };

  [[nodiscard]] bool is_cropped(const Vec3& place) const {
    return place.z() < options_.lowest || place.z() > options_.highest ||
           (crop_ && !crop_->holds(in_plan(place)));
  }

  [[nodiscard]] bool is_on_given_ground(const CloudPoint& point) const {
    return options_.above &&
           (point.kind == PointClass::ground ||
            point.place.z() < options_.above->height(in_plan(point.place)) + lowest_standing);
  }

  bool is_removed(const CloudPoint& point, Batch& batch) const {
    bool near = false;
    bool inside = false;
    const Vec2 place = in_plan(point.place);
    for (const BoundedOutline& outline : remove_) {
      if (outline.box.squaredExteriorDistance(place) > ground_patch_margin * ground_patch_margin) {
        continue;
      }
      near = true;
      inside = inside || outline.holds(place);
    }
    if (near) batch.around_outlines.push_back(point);
    return inside;
  }

  void sort_point(const ScanPoint& read, const Vec3& place, Batch& batch) const {
    const bool wanted =
        options_.classes ? (*options_.classes)[read.las_class] : !is_noise_class(read.las_class);
    if (!wanted && is_noise_class(read.las_class)) return;
    if (!(place.array().abs() <= CloudBuilder::largest_coordinate).all()) {
      throw Error({reader_.file},
                  fmt::format("({:g}, {:g}, {:g}) is no place on a map", read.place.x(),
                              read.place.y(), read.place.z()),
                  "Check the scan's units, or export it again.");
    }
    batch.tally.bounds.extend(place);
    const CloudPoint point{place, palette_.color_of(read), point_class(read.las_class)};
    if (is_cropped(place) || is_on_given_ground(point)) return;
    if (!wanted) {
      ++batch.tally.of_other_classes;
      if (point.kind == PointClass::ground) batch.hidden_ground.push_back(point);
    } else if (is_removed(point, batch)) {
      ++batch.tally.removed;
    } else {
      batch.shown.push_back(point);
    }
  }

  void read_part(std::size_t part) {
    const std::size_t sample_step = reader_.count / 100'000 + 1;
    Batch batch;
    ScanTally& own = batch.tally;
    std::vector<Vec3> places;
    reader_.read(part, [&](std::span<const ScanPoint> points) {
      own.levels.add(points);
      placement_.apply(points, places);
      for (std::size_t i = 0; i < points.size(); ++i) sort_point(points[i], places[i], batch);
      own.kept += batch.shown.size();
      for (std::size_t i = 0; i < batch.shown.size(); i += sample_step) {
        own.sample.push_back(batch.shown[i]);
      }
      const auto flush = [](std::vector<CloudPoint>& sorted, CloudBuilder& builder) {
        if (!sorted.empty()) builder.add(sorted);
        sorted.clear();
      };
      flush(batch.shown, shown_);
      flush(batch.hidden_ground, hidden_ground_);
      flush(batch.around_outlines, around_outlines_);
    });
    const std::scoped_lock lock(mutex_);
    tally_.levels.add(own.levels);
    tally_.bounds.extend(own.bounds);
    tally_.kept += own.kept;
    tally_.removed += own.removed;
    tally_.of_other_classes += own.of_other_classes;
    tally_.sample.insert(tally_.sample.end(), own.sample.begin(), own.sample.end());
    if (tally_.kept + tally_.removed > max_cloud_points) throw too_many_scan_points(reader_.file);
  }

  const ScanReader& reader_;
  const CloudOptions& options_;
  const ScanPlacement& placement_;
  ScanPalette palette_;
  std::vector<BoundedOutline> remove_;
  std::optional<BoundedOutline> crop_;
  CloudBuilder shown_;
  CloudBuilder hidden_ground_;
  CloudBuilder around_outlines_;
  std::mutex mutex_;
  ScanTally tally_;
};

struct ScanStart {
  Vec3 place = Vec3::Zero();
  ScanLevels levels{};
};

// From the first part that has any points.
ScanStart start_of_scan(const ScanReader& reader) {
  std::optional<ScanStart> start;
  for (std::size_t part = 0; part < reader.parts && !start; ++part) {
    reader.read(part, [&](std::span<const ScanPoint> points) {
      if (points.empty()) return;
      if (!start) start = ScanStart{points.front().place};
      start->levels.add(points);
    });
  }
  if (!start) throw Error({reader.file}, "the scan has no points", "Export it again.");
  return *start;
}

std::string cloud_summary(const ScanReader& reader, const CloudOptions& options,
                          const CloudFile& file) {
  const Terrain& placed = file.placed;
  const bool stated = options.reading.unit || placed.stated.plan || placed.converted;
  std::string line =
      fmt::format("{}, units {}{}", reader.format, stated ? "" : "not stated and taken as ",
                  length_unit_name(*placed.unit));
  if (placed.height_unit) line += ", height units " + length_unit_name(*placed.height_unit);
  const CloudFacts& facts = file.cloud->facts();
  constexpr std::array colorings{"in their own colours", "coloured by intensity",
                                 "coloured by height"};
  line += fmt::format(": {} points shown", file.cloud->size());
  if (file.cloud->size() != reader.count) line += fmt::format(" of {} read", reader.count);
  line += fmt::format(", {}", colorings[static_cast<std::size_t>(facts.coloring)]);
  if (!options.remove.empty()) line += fmt::format("; {} removed", facts.removed);
  return located({reader.file}, line);
}

Error nothing_left_of(const ScanReader& reader, const CloudOptions& options,
                      const ScanTally& tally) {
  if (tally.bounds.isEmpty()) {
    return {{reader.file}, "every point is classed as noise", "Export the scan again."};
  }
  const Box3 in_deck(tally.bounds.min() / options.reading.fallback_unit.value_or(1),
                     tally.bounds.max() / options.reading.fallback_unit.value_or(1));
  return {options.reading.named_at, fmt::format("no point of {} is left to show", reader.file),
          fmt::format("Check `crop`, `classes` and `remove`. The scan reaches from [{:.1f}, "
                      "{:.1f}] to [{:.1f}, {:.1f}].",
                      in_deck.min().x(), in_deck.min().y(), in_deck.max().x(), in_deck.max().y())};
}

}  // namespace

CloudFile read_cloud(const std::filesystem::path& path, const CloudOptions& options) {
  const ScanReader reader = open_scan(path, options.reading.named_at);
  if (reader.count > max_cloud_points && !options.crop) throw too_many_scan_points(reader.file);
  const ScanStart start = start_of_scan(reader);
  CloudFile file;
  const ScanPlacement placement = place_scan(reader, start.place, options.reading, file);
  file.placed.files = {path};
  file.placed.files.insert(file.placed.files.end(), reader.side_files.begin(),
                           reader.side_files.end());

  std::optional<ScanPass> pass;
  const auto read = [&] {
    pass.emplace(reader, options, placement, start.levels.palette());
    // The first points may be all dark, or from a position that took no photographs.
    if (const ScanPalette palette = pass->tally().levels.palette();
        palette != start.levels.palette()) {
      pass.emplace(reader, options, placement, palette);
    }
    pass->finish(file);
  };
  // Every output records the digest, which is kept once it is worked out.
  tbb::parallel_invoke([&] { sha256_of_file(path); }, read);
  if (file.cloud) {
    file.placed.notes.insert(file.placed.notes.begin(), cloud_summary(reader, options, file));
  } else if (!options.above) {
    throw nothing_left_of(reader, options, pass->tally());
  }
  return file;
}

}  // namespace crashreel
