#include "crashreel/formats/decks/deck_tables.hpp"

#include <algorithm>
#include <array>
#include <type_traits>

#include "crashreel/formats/decks/annotation_tables.hpp"
#include "crashreel/formats/decks/lamp_tables.hpp"

namespace crashreel {
namespace {

void read_title(const Value& title, SceneDraft& scene) { scene.spec.title = title.text(); }
void read_compare(const Value& on, SceneDraft& scene) { scene.spec.compare = on.boolean(); }

void read_traffic(const Value& side, SiteDraft& site) {
  site.spec.layout.traffic = side.choice<Traffic>(std::array{"right", "left"});
  site.stated_traffic = site.spec.layout.traffic;
}

constexpr auto all_tables = std::to_array<DeckTable>({
    {.key = "units"},
    {.key = "axes"},
    {.key = "include"},
    {.key = "crs", .read_site = read_scene_crs},
    {.key = "traffic", .read_site = read_traffic},
    {.key = "network", .repeated = true, .read_site = read_network_table},
    {.key = "road", .repeated = true, .read_site = read_road},
    {.key = "marking", .repeated = true, .read_site = read_marking},
    {.key = "area", .repeated = true, .read_site = read_area},
    {.key = "solid", .repeated = true, .read_site = read_solid},
    {.key = "barrier", .repeated = true, .read_site = read_barrier},
    {.key = "ramp", .repeated = true, .read_site = read_ramp},
    {.key = "prop", .repeated = true, .read_site = read_prop},
    {.key = "lamp", .repeated = true, .read_site = read_lamp},
    {.key = "signal", .repeated = true, .read_site = read_signal},
    {.key = "polyline", .repeated = true, .read_site = read_polyline},
    {.key = "model", .repeated = true, .read_site = read_placed_model},
    {.key = "zone", .repeated = true, .read_site = read_zone},
    {.key = "terrain", .read_site = read_terrain_table},
    {.key = "cloud", .repeated = true, .read_site = read_cloud_table},
    {.key = "vehicle", .repeated = true, .read_scene = read_vehicle},
    {.key = "debris", .repeated = true, .read_scene = read_debris},
    {.key = "label", .repeated = true, .read_scene = read_label},
    {.key = "dimension", .repeated = true, .read_scene = read_dimension},
    {.key = "title", .read_scene = read_title},
    {.key = "compare", .read_scene = read_compare},
    {.key = "light"},
    {.key = "camera"},
    {.key = "output"},
    {.key = "figure"},
});

DeckTable table_named(std::string_view key) {
  const auto* found = std::ranges::find(all_tables, key, &DeckTable::key);
  return found != all_tables.end() ? *found : DeckTable{};
}

template <class Reader, class Draft>
void read_table(const Value& root, const DeckTable& table, Reader read, Draft& draft) {
  const Value* value = root.find(table.key);
  if (value == nullptr || read == nullptr) return;
  if (!table.repeated) return read(*value, draft);
  for (const Value& item : value->items) {
    read(item, draft);
    if constexpr (std::is_same_v<Draft, SiteDraft>) {
      read_object_label(item, draft);
    } else if (table.key == "vehicle") {
      read_vehicle_label(item, draft);
    }
  }
}

}  // namespace

std::span<const DeckTable> deck_tables() { return all_tables; }
bool is_repeated_table(std::string_view key) { return table_named(key).repeated; }
bool is_site_table(std::string_view key) { return table_named(key).read_site != nullptr; }

void read_site_tables(const Value& root, SiteDraft& site) {
  for (const DeckTable& table : all_tables) {
    if (table.key == "terrain") offer_vehicle_grids(root, site.map);
    read_table(root, table, table.read_site, site);
  }
  while (!site.waiting_for_map.empty()) {
    for (const auto& place : std::exchange(site.waiting_for_map, {})) place(site);
  }
}

void read_scene_tables(const Value& root, SceneDraft& scene) {
  offer_vehicle_grids(root, scene.tape_origin.map);
  for (const DeckTable& table : all_tables) read_table(root, table, table.read_scene, scene);
}

}  // namespace crashreel
