#pragma once

// To add a table to decks, write its reader in a file of its own, and list it in deck_tables.cpp.

#include <filesystem>
#include <functional>
#include <map>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "crashreel/formats/decks/deck.hpp"
#include "crashreel/formats/decks/read_log.hpp"
#include "crashreel/formats/decks/scene_lookup.hpp"
#include "crashreel/formats/models/model_file.hpp"
#include "crashreel/formats/tapes/tape_file.hpp"
#include "crashreel/scenes/spec.hpp"

namespace crashreel {

/// A model of the site, with what the files beside it say of its coordinates.
struct SiteModel {
  ModelFile file{};
  MapUnits units{};
  std::optional<Vec2> origin_degrees{};
};

/// What the site's tables fill in, once for all the runs of a sweep.
struct SiteDraft {
  SiteSpec spec{};
  ReadLog log{};
  bool units_stated = false;
  SurveyFacts survey{};
  std::optional<Traffic> stated_traffic{};
  SceneMap map{};
  /// What must wait for the terrain, which has the first say in the scene's map. In deck order.
  std::vector<std::function<void(SiteDraft&)>> waiting_for_map{};
  /// The scans that give the ground if nothing else does.
  std::vector<std::shared_ptr<const Cloud>> ground_scans{};
  Progress progress{};
  /// By file and the keys that bear on reading it, so that a row of one kind of tree is read once.
  std::map<std::pair<std::filesystem::path, std::string>, SiteModel> models{};
  bool has_photographed_models = false;
  std::vector<std::size_t> ground_models{};  ///< Those of the layout's that hold the site's ground.
  std::string ground_model_file{};           ///< The last of them, for notes.
  /// By file and tilt.
  std::map<std::pair<std::filesystem::path, double>, std::shared_ptr<const Beam>> beams{};
};

/// What the other tables fill in, for each run.
struct SceneDraft {
  SceneSpec spec{};
  ReadLog log{};
  TapeOrigin tape_origin{};
  std::string former_first_name{};

  /// Of the vehicles that have been read so far.
  [[nodiscard]] VehicleNames vehicles() const {
    return {vehicle_names(spec.vehicles), former_first_name};
  }
};

/// A key at the top of a deck. One with no reader is read by the loader itself.
struct DeckTable {
  std::string_view key{};
  bool repeated = false;  ///< Written in double brackets. Its reader is called for each.
  void (*read_site)(const Value& table, SiteDraft& site) = nullptr;
  void (*read_scene)(const Value& table, SceneDraft& scene) = nullptr;
};

/// In the order in which they are read.
std::span<const DeckTable> deck_tables();
bool is_repeated_table(std::string_view key);
bool is_site_table(std::string_view key);

void read_site_tables(const Value& root, SiteDraft& site);
void read_scene_tables(const Value& root, SceneDraft& scene);

/// The model that `file` names. `up` and `front`, if not null, name its axes.
ModelFile read_vehicle_model(const Value& file, const Value* up, const Value* front, ReadLog& log);
/// Takes the file of `[terrain]` as a photographed mesh of the site.
void read_terrain_mesh(const Value& table, SiteDraft& site);
/// Gives the site the ground that was found in a scan or a mesh, or a note if that is empty.
void take_found_ground(Tin tin, bool filtered, const Source& source, SiteDraft& site);

/// The coordinate system that a `crs` key names.
MapUnits read_crs(const Value& crs);
/// Brings the last of the site's models from `frame` to the scene's map, once that is known.
void place_model_on_map(const MapFrame& frame, const Value* at, SiteDraft& site);
/// Lets files in degrees, which are read before the vehicles, take the grid of one of them.
void offer_vehicle_grids(const Value& root, SceneMap& map);

// The readers.
void read_scene_crs(const Value& crs, SiteDraft& site);
void read_network_table(const Value& table, SiteDraft& site);
void read_road(const Value& table, SiteDraft& site);
void read_marking(const Value& table, SiteDraft& site);
void read_area(const Value& table, SiteDraft& site);
void read_solid(const Value& table, SiteDraft& site);
void read_barrier(const Value& table, SiteDraft& site);
void read_ramp(const Value& table, SiteDraft& site);
void read_prop(const Value& table, SiteDraft& site);
void read_signal(const Value& table, SiteDraft& site);
void read_polyline(const Value& table, SiteDraft& site);
void read_placed_model(const Value& table, SiteDraft& site);
void read_zone(const Value& table, SiteDraft& site);
void read_terrain_table(const Value& table, SiteDraft& site);
void read_cloud_table(const Value& table, SiteDraft& site);
void read_vehicle(const Value& table, SceneDraft& scene);
void read_debris(const Value& table, SceneDraft& scene);

}  // namespace crashreel
