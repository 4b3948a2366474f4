#include "crashreel/formats/terrain/scene_map.hpp"

#include <fmt/core.h>
#include <tbb/parallel_for_each.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <string_view>

#include "crashreel/formats/modules/gdal/gdal.hpp"
#include "crashreel/formats/tables/text.hpp"
#include "crashreel/formats/terrain/local_map.hpp"

namespace crashreel {
namespace {

constexpr double most_scale_error = 0.005;
constexpr const char* wgs84_degrees = "EPSG:4326";

/// A frame as PROJ takes it.
struct ProjFrame {
  std::string system = wgs84_degrees;
  Eigen::Affine2d to_system = Eigen::Affine2d::Identity();  ///< To its own units.
};

ProjFrame proj_frame(const MapFrame& frame) {
  if (frame.system.empty()) return {};
  const MapUnits units = units_of_system(frame.system);
  if (units.system.empty() || units.degrees != frame.degrees) {
    throw Error(frame.source,
                fmt::format("its coordinate system, {}, is not a map grid that PROJ knows",
                            excerpt(frame.system)),
                R"(Name the right one with `crs`, or give crs = "none" if it is on no map.)");
  }
  if (frame.degrees) return {units.system};
  const bool other_foot = std::abs(frame.unit / *units.plan - 1) < 1e-5;
  return {units.system,
          Eigen::Scaling(1 / (other_foot ? frame.unit : *units.plan)) * frame.to_system};
}

template <class Change>
void change_places(std::span<Vec3> points, const Change& change) {
  tbb::parallel_for_each(points.begin(), points.end(),
                         [&](Vec3& point) { point.head<2>() = change(in_plan(point)); });
}

void apply_affine(const Eigen::Affine2d& change, std::span<Vec3> points) {
  for (Vec3& point : points) point.head<2>() = change * in_plan(point);
}

bool on_one_grid(const MapFrame& a, const MapFrame& b) {
  return a.system == b.system && a.degrees == b.degrees && a.origin_degrees == b.origin_degrees &&
         (a.unit == b.unit || std::abs(a.unit / b.unit - 1) > 1e-5);
}

bool try_change_frame(const MapFrame& from, const MapFrame& to, std::span<Vec3> points) {
  if (on_one_grid(from, to)) {
    apply_affine(to.to_system.inverse() * from.to_system, points);
    return true;
  }
  const ProjFrame source = proj_frame(from);
  const ProjFrame target = proj_frame(to);
  if (from.origin_degrees) {
    const LocalMap local(*from.origin_degrees);
    change_places(points, [&](const Vec2& place) { return local.to_degrees(place); });
  }
  apply_affine(source.to_system, points);
  if (source.system != target.system && !gdal().transform(source.system, target.system, points)) {
    return false;
  }
  apply_affine(target.to_system.inverse(), points);
  if (to.origin_degrees) {
    const LocalMap local(*to.origin_degrees);
    change_places(points, [&](const Vec2& place) { return local(place).place; });
  }
  return true;
}

// Asking PROJ takes longer than drawing a still, so a grid that a file names in passing is taken
// to be true to scale unless it is of a kind that is made for the whole world or a continent.
bool may_be_off_scale(const std::string& system) {
  constexpr auto signs = std::to_array<std::string_view>(
      {"PROJCRS[", "\"Mercator", "Visualisation", "proj=merc", "proj=webmerc", "proj=eqc",
       "proj=laea", "proj=aea", ":3857", ":3395", ":3785", ":4087", ":3035", ":3034", ":5070"});
  return std::ranges::any_of(signs, [&](auto sign) { return system.find(sign) != system.npos; });
}

Vec2 place_in(const MapFrame& to, const MapFrame& from, const Vec2& place) {
  std::array point{at_height(place, 0)};
  change_frame(from, to, point);
  return in_plan(point[0]);
}

MapFrame first_true_frame(const std::vector<MapFrame>& offers, const MapFrame& file,
                          const Vec2& place) {
  for (const MapFrame& offer : offers) {
    if (offer.degrees || offer.system.empty()) continue;
    if (!false_scale(offer, place_in(offer, file, place))) return offer;
  }
  if (file.origin_degrees) return file;
  return {.origin_degrees = place_in({.degrees = true}, file, place), .source = file.source};
}

void refuse_false_scale(const SceneMap& map, const MapFrame& file, const Vec2& place) {
  const std::optional<double> scale = false_scale(map.frame, place);
  if (!scale) return;
  const Vec2 degrees = place_in({.degrees = true}, map.frame, place);
  const int zone = std::clamp(static_cast<int>((degrees.x() + 180) / 6) + 1, 1, 60);
  throw Error(
      map.frame.source,
      fmt::format("{} is {:.3f} times true scale where {} lies, so it cannot be the scene's grid",
                  frame_name(map.frame), *scale, file.source.file),
      fmt::format("Check that the files are of one place. If so, put crs = \"EPSG:{}\" at the "
                  "deck's top, and name a file's own system in that file's table.",
                  (degrees.y() < 0 ? 32700 : 32600) + zone));
}

}  // namespace

MapFrame frame_of(const MapUnits& units, double unit, const Source& source) {
  return {.system = units.system,
          .degrees = units.degrees,
          .unit = units.degrees ? 1 : unit,
          .source = source};
}

MapUnits named_system(const std::string& text, const Source& source) {
  if (folded(text) == "none") return {};
  MapUnits units = units_of_system(std::string(trimmed(text)));
  if (!units.system.empty()) return units;
  throw Error(source, fmt::format("{} is not a coordinate system that PROJ knows", excerpt(text)),
              R"(Give a code such as "EPSG:32630", well-known text, or a PROJ string that names )"
              "no file.");
}

std::string frame_name(const MapFrame& frame) {
  if (const auto& origin = frame.origin_degrees) {
    return fmt::format("metres east and north of latitude {:.8f}, longitude {:.8f}", origin->y(),
                       origin->x());
  }
  if (frame.system.empty()) return "degrees";
  const std::vector<std::string_view> quoted = words_of(frame.system, "\"");
  const std::string name(quoted.size() > 1 ? quoted[1] : frame.system);
  const bool own_axes = !frame.to_system.matrix().isIdentity(0);
  return own_axes || name.size() > 60 || name.starts_with('+') || name == "unknown"
             ? "the x and y of " + frame.source.file
             : name;
}

void change_frame(const MapFrame& from, const MapFrame& to, std::span<Vec3> points) {
  if (points.empty() || try_change_frame(from, to, points)) return;
  throw Error(from.source, fmt::format("its places cannot be converted to {}", frame_name(to)),
              "Check that it is of the same place as the other files, and name its true "
              "coordinate system with `crs`.");
}

void change_frame(const MapFrame& from, const MapFrame& to, std::span<Vec3> points,
                  std::span<double> headings) {
  const double step = from.degrees ? 1e-5 : 1;
  // All go in one call, since each call sets up PROJ again.
  std::vector<Vec3> both(points.begin(), points.end());
  for (std::size_t i = 0; i < points.size(); ++i) {
    const double stretch = from.degrees ? 1 / std::cos(radians(points[i].y())) : 1;
    both.emplace_back(points[i] +
                      step * Vec3(stretch * std::cos(headings[i]), std::sin(headings[i]), 0));
  }
  change_frame(from, to, both);
  for (std::size_t i = 0; i < points.size(); ++i) {
    points[i] = both[i];
    const Vec3 ahead = both[points.size() + i] - both[i];
    headings[i] += std::remainder(std::atan2(ahead.y(), ahead.x()) - headings[i], 2 * pi);
  }
}

std::optional<double> false_scale(const MapFrame& frame, const Vec2& place) {
  if (frame.system.empty() || frame.degrees) return {};
  constexpr double step = 10;
  std::array corners{at_height(place, 0), at_height(place + Vec2(step, 0), 0),
                     at_height(place + Vec2(0, step), 0)};
  const ProjFrame grid = proj_frame(frame);
  apply_affine(grid.to_system, corners);
  // A place outside its own system is on a local grid that was labelled wrongly.
  if (!gdal().transform(grid.system, "", corners)) return {};
  const LocalMap ground(in_plan(corners[0]));
  const Vec2 u = ground(in_plan(corners[1])).place / step;
  const Vec2 v = ground(in_plan(corners[2])).place / step;
  // The semi-axes of Tissot's ellipse.
  const double sum = Vec2(u.x() + v.y(), u.y() - v.x()).norm();
  const double difference = Vec2(u.x() - v.y(), u.y() + v.x()).norm();
  const double least = 2 / (sum + difference);
  const double most = 2 / std::abs(sum - difference);
  const double scale = most - 1 > 1 - least ? most : least;
  return std::abs(scale - 1) > most_scale_error ? std::optional(scale) : std::nullopt;
}

bool SceneMap::admit(const MapFrame& file, const Vec2& place) {
  if (!file.is_known()) {
    if (stated) refuse_false_scale(*this, file, place);
    if (stated && !first_place) first_place = place;
    return false;
  }
  if (!frame.is_known()) {
    const bool true_grid = !file.degrees && !file.origin_degrees &&
                           !(may_be_off_scale(file.system) && false_scale(file, place));
    frame = true_grid ? file : first_true_frame(offers, file, place);
  }
  // Two spellings of one grid leave every place where it is.
  const Vec3 step = file.degrees ? Vec3::Zero() : Vec3(100, 100, 0);
  const std::array<Vec3, 2> before{at_height(place, 0), at_height(place, 0) + step};
  std::array after = before;
  change_frame(file, frame, after);
  if (!first_place) first_place = in_plan(after[0]);
  const bool moves =
      file.degrees || (after[0] - before[0]).norm() + (after[1] - before[1]).norm() > 1e-5;
  if (stated || (moves && !on_one_grid(file, frame))) {
    refuse_false_scale(*this, file, in_plan(after[0]));
  }
  return moves;
}

std::string SceneMap::conversion_words(const MapFrame& file) const {
  if (file.origin_degrees) return "converted to " + frame_name(frame);
  const std::string from = frame_name(file);
  if (from.starts_with("the x and y")) return "converted to " + frame_name(frame);
  return fmt::format("converted from {} to {}", from, frame_name(frame));
}

}  // namespace crashreel
