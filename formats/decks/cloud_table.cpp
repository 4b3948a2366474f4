// Scans in a deck, and the ground that they give a site with no terrain.

#include <fmt/core.h>

#include <utility>

#include "crashreel/formats/clouds/cloud_file.hpp"
#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/fields.hpp"
#include "crashreel/scenes/clouds/ground.hpp"

namespace crashreel {
namespace {

// Ground that was not scanned is left blank, and not made into grass.
constexpr Color unscanned_ground = rgb(0x8e8e8a);

// Three or more corners, or two opposite corners of a rectangle.
Polygon scan_outline(const Value& value) {
  Ring corners = each(value, &Value::place);
  if (corners.size() == 2) {
    const Vec2 first = corners[0];
    const Vec2 last = corners[1];
    corners = {first, {last.x(), first.y()}, last, {first.x(), last.y()}};
  }
  return checked_polygon(std::move(corners), {}, value.source());
}

void read_crop(const Value& crop, CloudOptions& options) {
  const std::vector<Value> corners = crop.list();
  if (corners.size() < 2 || corners[0].is_number()) {
    crop.reject("two opposite corners or an outline",
                "Give crop = [[x, y], [x, y]], or three or more corners.");
  }
  options.crop = scan_outline(crop);
  const std::optional<double> first = corners[0].point().z;
  const std::optional<double> second = corners[1].point().z;
  if (corners.size() == 2 && first && second && *first != *second) {
    std::tie(options.lowest, options.highest) = std::minmax(*first, *second);
  }
}

std::vector<Polygon> removed_outlines(const Value& remove) {
  const std::vector<Value> items = remove.list();
  if (items.empty()) return {};
  if (items[0].list().empty() || items[0].is_number()) {
    remove.reject("a list of outlines", "Give remove = [[[x, y], [x, y], [x, y], [x, y]], ...].");
  }
  if (items[0].list()[0].is_number()) return {scan_outline(remove)};
  return each(remove, scan_outline);
}

std::bitset<256> las_classes(const Value& list) {
  std::bitset<256> classes;
  for (const Value& item : list.list()) classes.set(item.count_in(0, 255));
  return classes;
}

void take_ground_from_scans(SiteDraft& site) {
  const auto scans = std::exchange(site.ground_scans, {});
  if (site.spec.terrain) return;
  const Source source{scans.front()->facts().name};
  ScanGround ground = find_ground(scans);
  take_found_ground(delaunay(std::move(ground.points), {}, source), ground.filtered, source, site);
}

}  // namespace

void take_found_ground(Tin tin, bool filtered, const Source& source, SiteDraft& site) {
  if (tin.triangles.empty()) {
    site.log.notes.push_back(located(source, "no ground was found in it"));
    return;
  }
  site.log.notes.push_back(
      located(source, fmt::format("the ground {}: {} points, {} triangles",
                                  filtered ? "was found by a filter" : "is that of its classes",
                                  tin.points.size(), tin.triangles.size())));
  site.survey = {tin.points.size(), tin.triangles.size(), bounds_of(tin)};
  site.spec.terrain = std::move(tin);
  site.spec.ground_filtered = filtered;
  const SiteSpec unset;
  if (site.spec.ground_color == unset.ground_color &&
      site.spec.ground_surface == unset.ground_surface) {
    site.spec.ground_color = unscanned_ground;
    site.spec.ground_surface = SurfaceKind::plain;
  }
}

void read_cloud_table(const Value& table, SiteDraft& site) {
  const Fields fields(table, "[[cloud]]",
                      {"name", "file", "units", "crs", "crop", "classes", "remove"});
  const Value& named = fields.required("file");
  CloudOptions options{.reading = {.fallback_unit = named.origin->conventions.unit,
                                   .map = site.map,
                                   .named_at = named.source(),
                                   .progress = site.progress}};
  fields.read("units", options.reading.unit, &Value::unit);
  fields.read("crs", options.reading.crs, read_crs);
  fields.read("classes", options.classes, las_classes);
  fields.read("remove", options.remove, removed_outlines);
  if (const Value* crop = fields["crop"]) read_crop(*crop, options);

  const CloudFile file = read_cloud(named.path(), options);
  site.log.add(file.placed);
  site.map = file.placed.map;
  site.spec.layout.clouds.push_back(file.cloud);
  if (site.ground_scans.empty()) site.waiting_for_map.emplace_back(take_ground_from_scans);
  const bool ground_hidden = file.hidden_ground && file.hidden_ground->size() > 0;
  site.ground_scans.push_back(ground_hidden ? file.hidden_ground : file.cloud);
}

}  // namespace crashreel
