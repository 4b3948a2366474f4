#include "crashreel/formats/decks/deck_loader.hpp"

#include <fmt/format.h>

#include <algorithm>
#include <set>
#include <utility>

#include "crashreel/formats/decks/camera_tables.hpp"
#include "crashreel/formats/decks/deck_tables.hpp"
#include "crashreel/formats/decks/document.hpp"
#include "crashreel/formats/decks/light_table.hpp"
#include "crashreel/formats/decks/memory_inputs.hpp"
#include "crashreel/formats/decks/output_tables.hpp"
#include "crashreel/formats/decks/path_keys.hpp"
#include "crashreel/formats/decks/road_user_keys.hpp"
#include "crashreel/formats/decks/settings.hpp"
#include "crashreel/formats/decks/toml_reader.hpp"
#include "crashreel/formats/files/input_file.hpp"
#include "crashreel/formats/tapes/record_file.hpp"

namespace crashreel {
namespace {

std::vector<Value>& vehicle_tables_of(Value& root) {
  if (root.find("vehicle") == nullptr) {
    root.items.push_back({.kind = Value::Kind::list, .key = "vehicle", .origin = root.origin});
  }
  return root.find("vehicle")->items;
}

void give_tape(Value& vehicle, const Value& tape) {
  std::erase_if(vehicle.items, [](const Value& entry) { return entry.key == "tape"; });
  vehicle.items.push_back(tape);
}

bool lacks_motion(const Value& vehicle) {
  return vehicle.find("tape") == nullptr && vehicle.find("hitch") == nullptr &&
         !has_motion_without_tape(vehicle);
}

/// Tapes go first to the deck's vehicles that have none, then become vehicles of their own.
void add_tapes(Value& root, const std::vector<Value>& tapes, const Conventions& conventions) {
  std::size_t next = 0;
  for (const Value& tape : tapes) {
    std::vector<Value>& vehicles = vehicle_tables_of(root);
    while (next < vehicles.size() && !lacks_motion(vehicles[next])) ++next;
    if (next == vehicles.size()) {
      vehicles.push_back({.key = "vehicle",
                          .origin = std::make_shared<Origin>(Origin{.conventions = conventions})});
    }
    give_tape(vehicles[next], tape);
  }
}

/// Returns the name that the vehicle had from its earlier tape, if it had no other.
std::string replace_first_tape(Value& root, const Input& tape) {
  Value& first = vehicle_tables_of(root).front();
  const Value* earlier = first.find("name") == nullptr ? first.find("tape") : nullptr;
  std::string former_name = earlier != nullptr ? tape_stem(earlier->path()) : "";
  give_tape(first, tape_value(tape));
  return former_name;
}

/// Makes the only vehicle into one for each tape, named after that tape. Returns its earlier name.
std::string repeat_only_vehicle(Value& root, const std::vector<Value>& tapes) {
  std::vector<Value>& vehicles = vehicle_tables_of(root);
  Value pattern = vehicles.front();
  const Value* name = pattern.find("name");
  const Value* earlier = pattern.find("tape");
  std::string former_name = name != nullptr      ? name->text()
                            : earlier != nullptr ? tape_stem(earlier->path())
                                                 : "";
  std::erase_if(pattern.items, [](const Value& entry) { return entry.key == "name"; });
  vehicles.clear();
  for (const Value& tape : tapes) give_tape(vehicles.emplace_back(pattern), tape);
  return former_name;
}

Fields output_fields(const Value& root) {
  return {table_or_none(root, "output"), "[output]", output_keys};
}

std::vector<std::filesystem::path> each_once(std::vector<std::filesystem::path> files) {
  std::set<std::filesystem::path> seen;
  std::erase_if(files, [&](const auto& file) { return !seen.insert(file).second; });
  return files;
}

}  // namespace

struct DeckLoader::Shared {
  Document document;  ///< Without the site's tables, which may be large.
  PreparedSite site;
  /// In place of `site` if the sun depends on the tapes. Each run then builds its own.
  std::optional<SiteSpec> unlit_site;
  ReadLog log;
  SurveyFacts survey;
  TapeOrigin tape_origin;
  std::string former_first_name;
};

struct DeckLoader::BuiltRun {
  Value root;
  SceneLookup lookup;
  ReadLog log;
  Notes warnings;
};

bool is_deck(const std::filesystem::path& input) { return extension_of(input) == ".toml"; }

bool shapes_site(const Setting& setting) {
  const std::string table = table_of(setting);
  return is_site_table(table) || table == "units" || table == "axes" || table == "light" ||
         full_key(setting) == "figure.north";
}

bool only_presents(const Setting& setting) {
  const std::string table = table_of(setting);
  return (table == "output" || table == "camera" || table == "figure") && !shapes_site(setting);
}

OutputPreview preview_output(const std::vector<Input>& decks,
                             const std::vector<Setting>& settings) {
  Value root = read_document(decks, settings).root;
  for (const Setting& setting : settings) {
    if (table_of(setting) == "output" || table_of(setting) == "camera")
      apply_setting(root, setting, {});
  }
  const Value* declared = root.find("camera");
  const bool any_declared = declared != nullptr && !declared->items.empty();
  const Fields output = output_fields(root);
  const Value cameras = wanted_cameras(output, any_declared ? declared->items.front().key : "");
  const OutputSettings untimed = read_untimed_output(output);
  return {fmt::format("{}", fmt::join(each(cameras, &Value::text), "+")), untimed.display,
          untimed.fps};
}

DeckLoader::DeckLoader(const std::vector<Input>& inputs, const std::vector<Setting>& settings,
                       const Progress& progress, TapeRole role) {
  std::vector<Input> decks;
  std::vector<Value> tapes;
  for (const Input& input : inputs) {
    if (is_site_input(input)) {
      decks.push_back(input);
    } else {
      tapes.push_back(tape_value(input));
    }
  }

  auto shared = std::make_shared<Shared>();
  Document& document = shared->document = read_document(decks, settings);
  for (const Setting& setting : settings) {
    if (shapes_site(setting)) apply_setting(document.root, setting, document.conventions);
  }
  SiteDraft site{.log = {.files = document.files, .memory_inputs = document.memory_inputs},
                 .units_stated = document.root.find("units") != nullptr,
                 .progress = progress};
  read_site_tables(document.root, site);
  if (light_waits_for_tapes(document.root, site.map)) {
    shared->unlit_site = std::exchange(site.spec, {});
  } else {
    site.spec.light = read_light(document.root, site.map, site.log.notes);
  }
  shared->site = prepare_site(std::move(site.spec));
  shared->log = std::move(site.log);
  shared->survey = site.survey;
  shared->tape_origin.map = std::move(site.map);
  if (!shared->unlit_site) {
    std::erase_if(document.root.items, [](const Value& entry) { return is_site_table(entry.key); });
  }
  if (role == TapeRole::runs && vehicle_tables_of(document.root).size() == 1) {
    shared->former_first_name = repeat_only_vehicle(document.root, tapes);
  } else {
    add_tapes(document.root, tapes, document.conventions);
  }
  shared_ = std::move(shared);
}

std::shared_ptr<const Site> DeckLoader::site() const { return shared_->site.site; }

std::shared_ptr<const DeckLoader::BuiltRun> DeckLoader::build(
    const std::vector<Setting>& settings, const std::optional<Input>& first_tape,
    bool for_plots) const {
  const Conventions& conventions = shared_->document.conventions;
  Value root = shared_->document.root;
  if (first_tape && vehicle_tables_of(root).empty())
    add_tapes(root, {tape_value(*first_tape)}, conventions);
  for (const Setting& setting : settings) {
    if (!shapes_site(setting) && !only_presents(setting)) apply_setting(root, setting, conventions);
  }
  const std::string former_name =
      first_tape ? replace_first_tape(root, *first_tape) : shared_->former_first_name;
  if (Value* vehicles = root.find("vehicle")) add_keys_of_tapes(*vehicles);

  SceneDraft draft{.spec = {.site = shared_->site},
                   .log = shared_->log,
                   .tape_origin = shared_->tape_origin,
                   .former_first_name = former_name};
  draft.spec.for_plots = for_plots;
  give_riders_their_type(root);
  read_scene_tables(root, draft);
  Notes light_notes;
  if (shared_->unlit_site) {
    draft.spec.site.emplace<SiteSpec>(*shared_->unlit_site).light =
        read_light(root, draft.tape_origin.map, light_notes);
  }
  time_arrivals_by_events(vehicle_tables_of(root), draft.spec);
  SceneLookup lookup{.vehicles = draft.vehicles()};
  BuiltScene built = build_scene(std::move(draft.spec));
  lookup.scene = std::move(built.scene);

  ReadLog& log = draft.log;
  const bool tape_was_read = log.notes.size() > shared_->log.notes.size();
  if (lookup.scene.site->ground_inferred && tape_was_read) log.notes.back() += "; ground inferred";
  log.notes.insert(log.notes.end(), light_notes.begin(), light_notes.end());
  log.notes.insert(log.notes.end(), built.notes.begin(), built.notes.end());
  std::erase_if(root.items, [](const Value& entry) { return entry.key == "vehicle"; });
  return std::make_shared<BuiltRun>(
      BuiltRun{std::move(root), std::move(lookup), std::move(log), std::move(built.warnings)});
}

Deck DeckLoader::present(const BuiltRun& run, const std::vector<Setting>& settings) const {
  auto [root, lookup, log, warnings] = run;
  for (const Setting& setting : settings) {
    if (only_presents(setting)) apply_setting(root, setting, shared_->document.conventions);
  }
  const Fields output = output_fields(root);
  Deck deck{.survey = shared_->survey, .settings = settings};
  if (root.find("units") != nullptr) deck.length_unit = shared_->document.conventions.unit;
  deck.declared_cameras = read_cameras(root, lookup, log);
  deck.cameras = choose_cameras(output, deck.declared_cameras, lookup);
  deck.cameras_chosen = output["camera"] || output["at"] || output["look_at"] || output["focal"];
  deck.output = read_output(output, lookup);
  deck.figure = read_figure_table(table_or_none(root, "figure"), lookup);
  deck.scene = std::move(lookup.scene);
  deck.files = each_once(std::move(log.files));
  deck.notes = std::move(log.notes);
  deck.memory_inputs = std::move(log.memory_inputs);
  deck.warnings = std::move(warnings);
  return deck;
}

Deck load_deck(const std::vector<std::filesystem::path>& inputs,
               const std::vector<Setting>& settings, std::vector<Tape> tapes,
               const std::vector<std::string>& deck_texts, bool for_plots,
               const Progress& progress) {
  std::vector<Input> all(inputs.begin(), inputs.end());
  for (const std::string& text : deck_texts) all.emplace_back(DeckText{text});
  for (Tape& tape : tapes) all.emplace_back(std::make_shared<const Tape>(std::move(tape)));
  return DeckLoader(all, settings, progress).load(settings, {}, for_plots);
}

}  // namespace crashreel
